//! A queued move starts at the first instant at which its actor is free.

use super::*;

/// It lasts so long, and has a mark with this tag at its start.
fn marked(seconds: f32, tag: u64) -> Move {
    Move::new(seconds).tag(tag).mark(0.0, tag)
}

#[test]
fn it_follows_the_present_move_at_once_and_its_windows_strike_in_that_same_step() {
    for mut bout in bouts() {
        let (a, _) = bout.boxers(healthy());
        bout.begin(a.actor, &Move::new(0.21));
        bout.queue(a.actor, &a.reaching([(0.0, 0.0), (0.02, 1.2)]).window(0.0..0.02, a.fist, Attack::new(1.0)), 0.0);
        assert_eq!(times(&bout.second()), [220]);
        assert!(!bout.combat.is_queued(a.actor));
    }
}

#[test]
fn an_input_counts_from_its_instant_and_replaces_one_that_has_not_started() {
    for mut bout in bouts() {
        let (a, _) = bout.boxers(healthy());
        for (tag, delay) in [(1, 0.013), (2, 0.02), (3, 0.05), (4, 0.06), (5, 0.5)] {
            bout.queue(a.actor, &marked(0.1, tag), delay);
        }
        assert_eq!(bout.marks(), [(1, 13), (4, 113), (5, 500)]);
        bout.queue(a.actor, &marked(0.1, 6), 0.0);
        bout.combat.clear_queue(a.actor);
        assert_eq!(bout.marks(), []);
    }
}

#[test]
fn it_waits_for_a_stun_and_its_hit_stop_and_death_drops_it() {
    for (damage, expected) in [(1.0, vec![(1, 830)]), (100.0, vec![])] {
        for mut bout in bouts() {
            let (a, b) = bout.boxers(stunnable());
            bout.begin(a.actor, &a.punch(0.1, 1.2, Attack::new(damage).hit_stop(0.03)));
            bout.begin(b.actor, &Move::new(5.0));
            bout.queue(b.actor, &marked(0.1, 1), 0.0);
            assert_eq!(bout.marks(), expected);
            assert!(!bout.combat.is_queued(b.actor));
        }
    }
}

#[test]
fn a_span_lets_it_cancel_a_move_always_or_only_after_a_hit() {
    for (reach, expected) in [(1.2, 240), (0.2, 610)] {
        for mut bout in bouts() {
            let (a, _) = bout.boxers(healthy());
            let punch = a.punch(0.1, reach, Attack::new(1.0).hit_stop(0.04));
            bout.begin(a.actor, &punch.cancellable_after_hit(0.0..0.5).cancellable(0.61..0.62));
            bout.queue(a.actor, &marked(0.1, 1), 0.0);
            assert_eq!(bout.marks(), [(1, expected)]);
        }
    }
}

#[test]
fn a_queued_weapon_of_another_group_meets_what_crosses_it_in_that_same_step() {
    for mut bout in bouts() {
        bout.world.report(SENSOR, WALL);
        let trap = bout.world.spawn(Actor::fixed().volume(Volume::sphere(0.1, SENSOR))).unwrap();
        let bird = Actor::kinematic().at(x(-22.2)).velocity(x(100.0)).volume(Volume::sphere(0.1, WALL));
        bout.victim(bird, healthy());
        bout.queue(trap, &Move::new(0.5).window(0.0..0.5, trap, Attack::new(1.0)), 0.219);
        assert_eq!(times(&bout.second()), [220]);
    }
}

#[test]
fn marks_come_back_once_with_their_times_from_the_first_instant_to_the_last() {
    for mut bout in bouts() {
        let (a, b) = bout.boxers(stunnable());
        bout.begin(a.actor, &a.punch(0.1, 1.2, Attack::new(1.0).hit_stop(0.1)).mark(0.5, 2).mark(0.15, 1));
        bout.begin(b.actor, &Move::new(1.0).mark(0.0, 10).mark(0.19, 11).mark(0.21, 12));
        bout.queue(b.actor, &Move::new(0.1).mark(0.1, 13), 0.0);
        assert_eq!(bout.marks(), [(10, 0), (1, 150), (11, 190), (2, 600), (13, 1000)]);
        assert_eq!(bout.marks(), []);
    }
}

#[test]
fn a_move_that_could_never_play_is_refused_as_it_is_queued_and_nothing_changes() {
    let mut bout = bouts().next().unwrap();
    let (a, _) = bout.boxers(healthy());
    let (plain, arrow) = (|| Move::new(1.0), Projectile::new(Attack::new(1.0), BLADE, 9.0));
    let faults = [
        (plain().invulnerable(0.5..1.5), "the end of a move's span must be within the move's duration"),
        (plain().armour(-0.1..0.5), "the start of a move's span must be finite and not negative"),
        (plain().guard(0.0..1.0, Guard::block(0.0)), "a guard's arc must be above zero"),
        (plain().guard(0.0..1.0, Guard::parry(120.0)), "at most a full turn, in radians, but is 120"),
        (plain().guard(0.0..1.0, Guard::block(1.0).facing(Vec3::Y)), "a guard's direction has length zero"),
        (plain().mark(1.1, 0), "a move's mark or shot must be within the move's duration"),
        (plain().fade(f32::NAN), "a move's fade must be finite"),
        (plain().strike_with(0.0..1.0, "Tail", Attack::new(1.0)), "has no part called \"Tail\""),
        (plain().strike_with(0.0..1.0, "Hand", Attack::new(1.0)), "only with a node that has a shape"),
        (
            plain().window(0.0..1.0, a.fist, Attack::new(1.0).hit_stop(-1.0)),
            "a hit stop must be finite and not negative",
        ),
        (plain().fires(0.5, arrow, x(0.0), x(0.0)), "a projectile's direction has length zero"),
        (plain().fires(0.5, arrow.range(0.0), x(0.0), x(1.0)), "a projectile's range must be finite and above zero"),
        (plain().fires(0.5, Projectile::new(Attack::new(1.0), SENSOR, 9.0), x(0.0), x(1.0)), "call `world.report`"),
    ];
    let before = bout.combat.clone();
    for (played, cause) in faults {
        let Fight { world, combat } = &mut bout.fight;
        let error = combat.queue(world, a.actor, &played, 1.0).unwrap_err().to_string();
        assert!(error.contains(cause) && *combat == before, "{error}");
    }
}

#[test]
fn a_fighter_is_free_with_no_move_or_one_that_can_be_cancelled_unless_he_is_frozen_stunned_or_dead() {
    for mut bout in bouts() {
        let boxer = bout.boxer(x(0.0), stunnable()).actor;
        let mut seen = vec![bout.combat.is_free(boxer)];
        let changes: [fn(&mut Bout, ActorId); 6] = [
            |it, boxer| it.begin(boxer, &Move::new(2.0).cancellable(1.0..2.0)),
            |it, _| _ = it.second(),
            |it, boxer| it.with(|combat, world| combat.hit_stop(world, boxer, 0.5)),
            |it, boxer| _ = (it.second(), it.state(boxer).hurt(1.0)),
            |it, _| _ = it.second(),
            |it, boxer| it.state(boxer).kill(),
        ];
        for change in changes {
            change(&mut bout, boxer);
            seen.push(bout.combat.is_free(boxer));
        }
        assert_eq!(seen, [true, false, true, false, false, true, false]);
    }
}

//! A hit stop begins at the instant of its hit.

use super::*;

/// A fist that goes 4 m in a second, through two balls that it meets at 0.1 s and at 0.11 s.
fn cleave(bout: &mut Bout, attack: Attack) -> (Boxer, [ActorId; 2]) {
    let boxer = bout.boxer(x(0.0), healthy());
    let (near, far) = bout.both(|it| it.enemy(x(1.0)), |it| it.enemy(x(1.04)));
    bout.begin(boxer.actor, &boxer.reaching([(0.0, 0.0), (1.0, 4.0)]).window(0.0..0.5, boxer.fist, attack));
    (boxer, [near, far])
}

#[test]
fn a_cleave_stops_at_each_victim_whether_one_step_or_two_take_them_in() {
    for mut bout in bouts() {
        let (boxer, victims) = cleave(&mut bout, Attack::new(1.0).hit_stop(0.015));
        let hits = bout.second();
        assert_eq!((victims_of(&hits), times(&hits)), (victims.into(), vec![100, 125]));
        bout.assert_at(boxer.fist, x(4.0 * 0.97));
    }
}

#[test]
fn touches_and_the_history_see_the_fist_that_a_hit_stop_has_held_back() {
    for mut bout in bouts() {
        bout.world.record_history(BLADE, 200);
        let (_, [_, far]) = cleave(&mut bout, Attack::new(1.0).hit_stop(0.3));
        for _ in 0..bout.rate / 3 {
            bout.steps(1);
            assert!(bout.world.events().iter().filter_map(|it| it.touch()).all(|it| it.seen_by(far).is_none()));
        }
        for seconds in [0.101, 0.12, 0.3] {
            let (past, ray) =
                (bout.world.past(seconds * f64::from(bout.rate)).unwrap(), Query::ray(x(5.0), -Vec3::X, 9.0, BLADE));
            assert!((past.search(&ray).nearest().unwrap().unwrap().distance - 4.5).abs() < 1e-3);
        }
    }
}

#[test]
fn a_hit_stop_holds_the_victims_stun_and_the_clip_that_he_plays() {
    for mut bout in bouts() {
        let (a, b) = bout.boxers(stunnable());
        let (body, wave) =
            (bout.volume(b.actor, 0), Clip::builder(&b.tree).keys(b.hand, [(0.0, x(0.0)), (2.0, x(2.0))]));
        bout.world.play(body, &wave.build().unwrap()).unwrap();
        bout.begin(a.actor, &a.punch(0.2, 1.2, Attack::new(1.0).hit_stop(0.25)));
        assert_eq!(times(&bout.second()), [300]);
        assert!((bout.world.clip_time(body).unwrap() - 0.75).abs() < 1e-3);
        assert!((bout.combat.state(b.actor).unwrap().stun_left() - 0.15).abs() < 1e-3);
    }
}

#[test]
fn an_arrow_freezes_its_victim_and_not_its_archer_and_a_verdict_can_change_for_how_long() {
    for mut bout in bouts() {
        let (a, b) = bout.boxers(healthy());
        bout.with(|it, world| {
            it.fire(world, a.actor, Projectile::new(Attack::new(1.0).hit_stop(0.1), BLADE, 6.8), x(0.0), Vec3::X)
        });
        let rate = bout.rate;
        bout.judged_steps(rate / 3, |hit| {
            hit.hit_stop *= 4.0;
            Verdict::Land
        });
        assert_eq!(bout.combat.hit_stop_left(a.actor), 0.0);
        assert!((bout.combat.hit_stop_left(b.actor) - (0.5 - 1.0 / 3.0)).abs() < 1e-3);
    }
}

#[test]
fn in_a_game_that_steps_the_world_itself_a_hit_stop_delays_the_move_by_as_much() {
    for mut bout in bouts() {
        let (boxer, _) = cleave(&mut bout, Attack::new(1.0).hit_stop(0.2).max_targets(1));
        for _ in 0..bout.rate {
            let dt = bout.dt();
            bout.with(|it, world| {
                it.prepare(world, dt, |_, _| {}).and_then(|()| world.step(dt)).and_then(|()| it.update(world))
            });
        }
        bout.assert_at(boxer.fist, x(4.0 * 0.8));
    }
}

#[test]
fn a_hitbox_with_no_clip_is_frozen_at_its_instant_too() {
    for mut bout in bouts() {
        let (hitbox, _) = bout.both(
            |it| it.world.spawn(Actor::fixed().volume(Volume::sphere(1.0, BLADE))).unwrap(),
            |it| it.enemy(x(1.0)),
        );
        let attack = Attack::new(1.0).hit_stop(0.05);
        bout.begin(hitbox, &Move::new(0.21).window(0.11..0.12, hitbox, attack).window(0.2..0.21, hitbox, attack));
        assert_eq!(times(&bout.second()), [110, 250]);
    }
}

#[test]
fn a_hit_stop_that_a_flinch_has_taken_does_not_hold_his_own_clip_again() {
    for mut bout in bouts() {
        let (a, b) = bout.boxers(stunnable());
        let (body, wave) =
            (bout.volume(b.actor, 0), Clip::builder(&b.tree).keys(b.hand, [(0.0, x(0.0)), (2.0, x(2.0))]));
        let wave = wave.build().unwrap();
        bout.world.play(body, &wave).unwrap();
        bout.with(|it, world| it.set_reaction(world, b.actor, Reaction::Stun, &Move::new(0.1).with_clip(&wave)));
        bout.begin(a.actor, &a.punch(0.2, 1.2, Attack::new(1.0).hit_stop(0.25)));
        bout.second();
        assert!((bout.world.clip_time(body).unwrap() - 0.65).abs() < 1e-3);
    }
}

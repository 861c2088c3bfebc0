use hitmask_gameplay::{HitOutcome, HitPhase, Poller};

use hitmask_gameplay::Verdict;

use crate::*;

#[test]
fn a_blast_of_20_over_seven_hurt_volumes_does_20_and_two_blasts_40() {
    for (blasts, left) in [(1, 80.0), (2, 60.0)] {
        let mut fight = Fight::new();
        let body = (0..7).fold(Actor::fixed(), |body, i| body.volume(Volume::sphere(0.3, BODY).at(x(i as f32 * 0.4))));
        let victim = fight.victim(body, healthy().with_stun(0.3).unwrap().with_recovery(0.5).unwrap());
        for _ in 0..blasts {
            fight.blast(Attack::new(20.0));
        }
        assert_eq!(fight.run(120, 60).len(), blasts);
        assert_eq!(fight.world.touches(victim).count(), 7 * blasts);
        assert_eq!(fight.health(victim), left);
    }
}

#[test]
fn a_blade_that_passes_a_b_and_a_again_hits_each_once_and_a_new_swing_hits_again() {
    let mut fight = Fight::new();
    let (a, b) = (fight.enemy(x(2.0)), fight.enemy(x(4.0)));
    let blade = fight.blade(x(0.0), Attack::new(10.0));
    let hits = [2.0, 4.0, 2.0, 0.0].map(|to| victims_of(&fight.swing_to(blade, x(to))));
    assert_eq!(hits, [vec![a], vec![b], vec![], vec![]]);

    fight.start(blade, Attack::new(10.0));
    assert_eq!(victims_of(&fight.swing_to(blade, x(6.0))), [a, b]);
    assert_eq!([fight.health(a), fight.health(b)], [80.0, 80.0]);
}

#[test]
fn a_swing_enabled_far_from_where_the_last_one_ended_hits_nothing_in_between() {
    let mut fight = Fight::new();
    let (_between, beyond) = (fight.enemy(x(5.0)), fight.enemy(x(12.0)));
    let blade = fight.blade(x(0.0), Attack::new(10.0));
    let edge = fight.volume(blade, 0);
    fight.swing_to(blade, x(1.0));
    fight.world.set_enabled(edge, false).unwrap();
    fight.step(TICK);

    fight.world.set_enabled(edge, true).unwrap();
    fight.start(blade, Attack::new(10.0));
    assert_eq!(fight.swing_to(blade, x(10.0)), []);
    assert_eq!(victims_of(&fight.swing_to(blade, x(14.0))), [beyond]);
}

#[test]
fn a_new_swing_does_not_hit_the_enemy_that_its_blade_was_teleported_out_of() {
    let mut fight = Fight::new();
    fight.enemy(x(0.0));
    let blade = fight.blade(x(0.0), Attack::new(10.0));
    assert_eq!(fight.step(TICK).len(), 1);
    fight.world.teleport(blade, x(9.0)).unwrap();
    fight.start(blade, Attack::new(10.0));
    assert_eq!(fight.step(TICK), []);
}

#[test]
fn the_second_swing_of_a_combo_hits_an_enemy_that_the_first_never_left() {
    for (restarts, to) in [(false, 2.1), (true, 2.1), (true, 9.0)] {
        let mut fight = Fight::new();
        let enemy = fight.enemy(x(2.0));
        let blade = fight.blade(x(0.0), Attack::new(10.0));
        assert_eq!(fight.swing_to(blade, x(2.0)).len(), 1);
        assert_eq!(fight.run(5, 60), []);

        if restarts {
            fight.world.restart(fight.volume(blade, 0), x(2.0)).unwrap();
        }
        fight.start(blade, Attack::new(15.0));
        assert_eq!(victims_of(&fight.swing_to(blade, x(to))), [enemy]);
        assert_eq!(fight.run(5, 60), []);
        assert_eq!(fight.health(enemy), 75.0);
    }
}

#[test]
fn an_arrow_stopped_by_a_wall_spares_the_enemy_behind_it() {
    for rate in RATES {
        let mut fight = Fight::new();
        let (before, _behind) = (fight.enemy(x(3.0)), fight.enemy(x(7.0)));
        fight.world.spawn(Actor::fixed().at(x(5.0)).volume(Volume::cuboid(Vec3::new(0.05, 2.0, 2.0), WALL))).unwrap();
        let arrow = Actor::kinematic().velocity(x(200.0)).volume(Volume::sphere(0.02, BLADE).stopped_by(WALL));
        fight.weapon(arrow, Attack::new(10.0));
        assert_eq!(victims_of(&fight.run(rate, rate)), [before], "at {rate} Hz");
    }
}

#[test]
fn a_hit_that_begins_and_ends_between_two_frames_lands_once() {
    let mut fight = Fight::new();
    let enemy = fight.enemy(x(2.0));
    let (mut poller, mut polled) = (Poller::new(&fight.world), healthy());
    let blade = fight.blade(x(0.0), Attack::new(10.0));
    for to in [2.0, 4.0] {
        fight.swing_to(blade, x(to));
    }
    for _ in 0..3 {
        polled.react(poller.poll().hits(enemy), BLADE, 10.0).unwrap();
        fight.step(TICK);
    }
    assert_eq!((fight.health(enemy), polled.health()), (90.0, Some(90.0)));
}

#[test]
fn a_cap_takes_the_earliest_targets_and_stays_spent_when_they_are_removed() {
    let mut fight = Fight::new();
    let [_far, middle, near] = [6.0, 4.0, 2.0].map(|at| fight.enemy(x(at)));
    let blade = fight.blade(x(0.0), Attack::new(10.0).max_targets(2));
    assert_eq!(victims_of(&fight.swing_to(blade, x(8.0))), [near, middle]);
    fight.world.despawn(near).unwrap();
    fight.step(TICK);
    assert_eq!(fight.swing_to(blade, x(0.0)), []);
}

#[test]
fn scenery_the_dead_the_invulnerable_and_the_vetoed_do_not_use_up_a_cap() {
    let mut fight = Fight::new();
    fight.world.spawn(Actor::fixed().at(x(1.0)).volume(Volume::sphere(0.2, BODY))).unwrap();
    let [dead, dodging, friend, enemy] = [2.0, 4.0, 6.0, 8.0].map(|at| fight.enemy(x(at)));
    fight.state(dead).kill();
    fight.state(dodging).set_invulnerable_for(1.0).unwrap();
    let blade = fight.blade(x(0.0), Attack::new(10.0).max_targets(1));
    fight.world.move_to(blade, x(10.0)).unwrap();
    fight.world.step(TICK).unwrap();
    let hits = fight
        .combat
        .update_judged(&fight.world, |hit| if hit.victim == friend { Verdict::Ignore } else { Verdict::Land })
        .unwrap();
    assert_eq!((victims_of(&hits), fight.health(friend)), (vec![enemy], 100.0));
}

#[test]
fn a_veto_holds_for_the_rest_of_the_swing() {
    let mut fight = Fight::new();
    fight.enemy(x(0.0));
    fight.blast(Attack::new(10.0));
    fight.world.step(TICK).unwrap();
    assert_eq!(fight.combat.update_judged(&fight.world, |_| Verdict::Ignore).unwrap(), []);
    assert_eq!(fight.run(10, 60), []);
}

#[test]
fn of_two_lethal_hits_in_one_step_only_the_earlier_lands() {
    let mut fight = Fight::new();
    let enemy = fight.enemy(x(0.0));
    let [late, early] = [-8.0, -2.0].map(|at| fight.blade(x(at), Attack::new(100.0)));
    fight.world.move_to(late, x(2.0)).unwrap();
    let hits = fight.swing_to(early, x(8.0));
    assert_eq!(hits.iter().map(|hit| (hit.attacker, hit.outcome)).collect::<Vec<_>>(), [(early, HitOutcome::Killed)]);
    assert_eq!(fight.state(enemy).phase(), HitPhase::Dead);
}

#[test]
fn an_attack_with_one_volume_leaves_the_actors_others_harmless() {
    let mut fight = Fight::new();
    let [_left, right] = [-2.0, 2.0].map(|at| fight.enemy(x(at)));
    let fists = [-2.0, 2.0].map(|at| Volume::sphere(0.1, BLADE).at(x(at)));
    let boxer = fight.world.spawn(fists.into_iter().fold(Actor::kinematic(), Actor::volume)).unwrap();
    let fist = fight.volume(boxer, 1);
    fight.combat.start_attack(&fight.world, fist, Attack::new(10.0)).unwrap();
    assert_eq!(victims_of(&fight.run(3, 60)), [right]);
}

#[test]
fn an_attack_against_some_groups_passes_over_a_victims_other_volumes() {
    let mut fight = Fight::new();
    fight.world.report(BLADE, SENSOR);
    let body = Actor::fixed().volume(Volume::sphere(0.5, BODY)).volume(Volume::sphere(5.0, SENSOR));
    let enemy = fight.victim(body, healthy());
    let blade = fight.blade(x(9.0), Attack::new(10.0).against(BODY));
    assert_eq!(fight.swing_to(blade, x(3.0)), []);
    assert_eq!(victims_of(&fight.swing_to(blade, x(0.0))), [enemy]);
}

#[test]
fn an_ended_attack_hits_nothing() {
    let mut fight = Fight::new();
    fight.enemy(x(2.0));
    let blade = fight.blade(x(0.0), Attack::new(10.0));
    assert!(fight.combat.end_attack(blade) && !fight.combat.end_attack(blade));
    assert_eq!(fight.swing_to(blade, x(2.0)), []);
}

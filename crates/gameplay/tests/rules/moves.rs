//! Moves and their windows, at every rate and phase.

use hitmask_gameplay::{Move, Verdict};
use hitmask_physics::{Error, Pose3, Quat};

use crate::stage::*;
use crate::*;

#[test]
fn a_window_hits_just_what_the_blade_passes_while_it_is_open_however_short_it_is() {
    for (beat, [opens, closes]) in beats().flat_map(|beat| [[100.0, 200.0], [150.0, 151.0]].map(|it| (beat, it))) {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        let angles = [30.0, opens - 0.2, opens + 0.2, closes - 0.2, closes + 0.2, 300.0];
        let posts = angles.map(|angle| fight.post(angle));
        fight.play(fencer, &fencer.slash([opens, closes], Attack::new(10.0)));
        let hits = fight.fight(beat, 1.1);
        assert_eq!(victims_of(&hits), posts[2..4], "{beat:?}");
        assert_near(hits[1].time, time_of(angles[3]), beat);
        assert_eq!(fight.combat.move_time(fencer.actor, 0.0), None);
    }
}

#[test]
fn each_window_of_a_double_slash_hits_once_even_when_both_fall_in_one_step() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        let giant = fight.victim(Actor::fixed().volume(Volume::sphere(3.0, BODY)), healthy());
        let double = Move::new(0.6).windows(&[0.30..0.31, 0.32..0.5], fencer.sword, Attack::new(10.0));
        fight.play(fencer, &double.window(0.6..0.6, fencer.blade, Attack::new(5.0)));
        let hits = fight.fight(beat, 0.7);
        assert_eq!((hits.len(), fight.health(giant)), (3, 75.0), "{beat:?}");
        hits.iter().zip([0.30, 0.32, 0.6]).for_each(|(hit, time)| assert_near(hit.time, time, beat));
    }
}

#[test]
fn a_sweet_spot_wins_where_it_touches_with_the_blade_and_shares_its_victims_and_cap() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        // It is just as thick as the blade, and also reaches up above it.
        let tip =
            fight.world.add_volume(fencer.sword, Volume::cuboid(Vec3::new(0.2, 0.3, 0.001), BLADE).at(x(1.8))).unwrap();
        let mut target = |angle: f32, reach: f32, height: f32| {
            fight.victim(
                Actor::fixed().at(at_angle(angle, reach).with_y(height)).volume(Volume::sphere(0.05, BODY)),
                healthy(),
            )
        };
        let targets =
            [target(110.0, 1.0, 0.0), target(130.0, 1.8, 0.0), target(150.0, 1.8, 0.25), target(170.0, 1.8, 0.0)];
        let (sour, sweet) = (Attack::new(10.0).max_targets(3), Attack::new(30.0).max_targets(3).priority(1));
        fight.play(fencer, &fencer.slash([100.0, 200.0], sour).and(tip, sweet));
        let hits: Vec<_> =
            fight.fight(beat, 1.0).iter().map(|hit| (hit.victim, hit.damage, hit.weapon_volume)).collect();
        let expected =
            [(targets[0], 10.0, Some(fencer.blade)), (targets[1], 30.0, Some(tip)), (targets[2], 30.0, Some(tip))];
        assert_eq!(hits, expected, "{beat:?}");
    }
}

#[test]
fn speed_shortens_a_move_and_cancelling_or_replacing_it_closes_its_windows() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        let posts = [120.0, 180.0].map(|angle| fight.post(angle));
        let slash = fencer.slash([100.0, 200.0], Attack::new(10.0));
        fight.combat.play(&fight.world, fencer.actor, &slash, 4.0).unwrap();
        let hits = fight.fight(beat, time_of(150.0) / 4.0);
        assert_eq!(victims_of(&hits), posts[..1], "{beat:?}");
        assert_near(hits[0].time, time_of(120.0) / 4.0, beat);
        assert_near(fight.combat.move_time_left(fencer.actor).unwrap(), 1.0 - time_of(150.0), beat);
        if beat.phase == 0.0 {
            assert!(fight.combat.cancel_move(fencer.actor) && !fight.combat.cancel_move(fencer.actor));
        } else {
            fight.play(fencer, &Move::new(1.0));
        }
        assert_eq!(fight.fight(beat, 1.0), []);
    }
}

#[test]
fn the_cut_to_a_new_move_sweeps_nothing() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        let [passed, ahead] = [45.0, -5.0].map(|angle| fight.post(angle));
        fight.play(fencer, &Move::new(1.0));
        fight.fight(beat, time_of(90.0));
        fight.play(fencer, &fencer.slash([0.0, 10.0], Attack::new(10.0)).tag(BACKHAND));
        let touches_passed = |fight: &Fight| {
            fight.world.events().iter().any(|it| it.found().is_some_and(|it| it.seen_by(passed).is_some()))
        };
        let hits = fight.fight_on(beat, 0.3, land, |fight, _| assert!(!touches_passed(fight)));
        assert_eq!(victims_of(&hits), [ahead], "{beat:?}");
    }
}

#[test]
fn a_weapon_that_the_game_moves_itself_is_swept_only_within_its_window_through_a_hit_stop_too() {
    for Beat { rate, phase } in beats() {
        let mut fight = Fight::new();
        let posts = [2.9, 3.1, 3.4, 3.6]
            .map(|at| fight.victim(Actor::fixed().at(x(at)).volume(Volume::sphere(0.01, BODY)), healthy()));
        // It is neither swept nor enabled before the move begins.
        let (fist, [knuckles]) =
            fight.world.spawn_with(Actor::kinematic(), [Volume::sphere(0.01, BLADE).disabled()]).unwrap();
        fight.step(TICK);
        fight.world.set_enabled(knuckles, true).unwrap();
        fight
            .combat
            .play(&fight.world, fist, &Move::new(0.04).window(0.03..0.035, fist, Attack::new(1.0)), 1.0)
            .unwrap();
        fight.combat.hit_stop(&fight.world, fist, phase / 20.0).unwrap();
        let (dt, mut hits) = (1.0 / rate as f32, Vec::new());
        while let Some(time) = fight.combat.move_time(fist, dt) {
            fight.world.move_to(fist, x(time * 100.0)).unwrap();
            hits.extend(fight.frame(dt, land));
        }
        assert_eq!(victims_of(&hits), posts[1..3], "{rate} Hz, {phase}");
    }
}

#[test]
fn a_wall_ends_a_window_but_not_one_that_only_the_wind_up_brushed() {
    for beat in beats() {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        for angle in [50.0, 150.0] {
            fight
                .world
                .spawn(Actor::fixed().at(at_angle(angle, 1.0)).volume(Volume::capsule(1.0, 0.005, WALL)))
                .unwrap();
        }
        let posts = [120.0, 149.0, 151.0, 190.0, 260.0].map(|angle| fight.post(angle));
        let again = time_of(250.0)..time_of(300.0);
        fight.play(
            fencer,
            &fencer.slash([100.0, 200.0], Attack::new(10.0)).window(again, fencer.blade, Attack::new(10.0)),
        );
        assert_eq!(victims_of(&fight.fight(beat, 1.0)), [posts[0], posts[1], posts[4]], "{beat:?}");
    }
}

#[test]
fn a_blade_that_is_through_a_wall_when_its_window_opens_hits_only_the_near_side() {
    let mut fight = Fight::new();
    let fencer = fight.fencer(Vec3::ZERO);
    fight.world.spawn(Actor::fixed().at(x(1.0)).volume(Volume::cuboid(Vec3::new(0.05, 3.0, 3.0), WALL))).unwrap();
    let [near, _] =
        [0.5, 1.6].map(|at| fight.victim(Actor::fixed().at(x(at)).volume(Volume::sphere(0.3, BODY)), healthy()));
    fight.play(fencer, &fencer.slash([0.0, 90.0], Attack::new(10.0)));
    assert_eq!(victims_of(&fight.fight(Beat { rate: 60, phase: 0.0 }, 1.0)), [near]);
}

#[test]
fn a_bad_move_is_refused_with_its_cause_and_leaves_the_one_that_is_playing() {
    let mut fight = Fight::new();
    let fencer = fight.fencer(Vec3::ZERO);
    fight.play(fencer, &Move::new(1.0));
    let gone = fight.world.add_volume(fencer.sword, Volume::sphere(1.0, BLADE)).unwrap();
    fight.world.remove_volume(gone).unwrap();
    let window = |start: f32, end: f32| Move::new(1.0).window(start..end, fencer.blade, Attack::new(1.0));
    let faults = [
        (window(0.5, 0.4), 1.0, "not before its start"),
        (window(f32::NAN, 0.4), 1.0, "the start of a move's window"),
        (window(0.1, f32::INFINITY), 1.0, "finite"),
        (window(0.1, 1.1), 1.0, "within the move's duration"),
        (window(0.1, 0.2), -1.0, "a move's speed"),
        (Move::new(f32::NAN), 1.0, "a move's duration"),
        (window(0.1, 0.2).and(gone, Attack::new(1.0)), 1.0, "stale handle"),
        (window(0.1, 0.2).and(fencer.blade, Attack::new(1.0).interruptible(-1.0)), 1.0, "a trade"),
        (window(0.1, 0.2).and(fencer.blade, Attack::new(1.0).from_point(Vec3::NAN)), 1.0, "comes from"),
    ];
    let before = fight.combat.clone();
    for (bad, speed, cause) in faults {
        let error = fight.combat.play(&fight.world, fencer.actor, &bad, speed).unwrap_err().to_string();
        assert!(error.contains(cause) && fight.combat == before, "{error}");
    }
    let (sum, two) = (fight.world.checksum(), [Pose3::from_rotation(Quat::IDENTITY); 2]);
    let refused = fight.combat.prepare(&mut fight.world, TICK, |_, poses| poses.extend(two));
    assert_eq!(refused, Err(Error::WrongPoseCount { nodes: 1, poses: 2 }));
    assert!(fight.combat == before && fight.world.checksum() == sum);
}

#[test]
fn a_step_that_was_not_prepared_or_has_another_length_is_an_error_until_it_is_skipped() {
    for prepared in [None, Some(TICK * 2.0)] {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        fight.play(fencer, &Move::new(1.0));
        prepared.into_iter().for_each(|dt| fight.combat.prepare(&mut fight.world, dt, animate).unwrap());
        fight.world.step(TICK).unwrap();
        assert_eq!(fight.combat.update(&fight.world), Err(Error::MovesNotPrepared));
        fight.combat.skip_to(&fight.world);
        assert_eq!((fight.combat.move_time(fencer.actor, 0.0), fight.frame(TICK, land)), (Some(TICK), vec![]));
    }
}

#[test]
fn a_move_whose_weapon_or_actor_goes_or_that_is_replaced_after_preparing_hits_nothing() {
    for change in 0..4 {
        let mut fight = Fight::new();
        let fencer = fight.fencer(Vec3::ZERO);
        fight.post(0.0);
        fight.play(fencer, &fencer.slash([0.0, 90.0], Attack::new(10.0)));
        fight.combat.prepare(&mut fight.world, TICK, animate).unwrap();
        match change {
            0 => fight.world.despawn(fencer.sword).unwrap(),
            1 => fight.world.despawn(fencer.actor).unwrap(),
            2 => fight.world.remove_volume(fencer.body).unwrap(),
            _ => fight.play(fencer, &Move::new(1.0)),
        }
        assert_eq!((fight.step(TICK), fight.frame(TICK, land)), (vec![], vec![]));
    }
}

#[test]
fn a_fight_with_moves_replays_exactly_from_a_snapshot_taken_before_or_after_preparing() {
    let mut fight = Fight::new();
    fight.world.report_contacts(BLADE, BODY | BLADE);
    fight.combat.report_clashes(true);
    let fencers = [fight.fencer(Vec3::ZERO), fight.fencer(at_angle(120.0, 1.7))];
    fencers.into_iter().for_each(|it| fight.play(it, &it.slash([20.0, 340.0], Attack::new(10.0).interruptible(0.3))));
    let mut hits = 0;
    for _ in 0..20 {
        let early = (fight.world.snapshot(), fight.combat.clone());
        fight.combat.prepare(&mut fight.world, 0.05, animate).unwrap();
        let late = (fight.world.snapshot(), fight.combat.clone());
        assert_ne!(early.1.checksum(), late.1.checksum());
        let first = (fight.step(0.05), fight.world.checksum(), fight.combat.checksum());
        for (is_prepared, (snapshot, combat)) in [(false, early), (true, late)] {
            let mut other = Fight { combat, ..Fight::new() };
            other.world.restore(&snapshot);
            let hits = if is_prepared { other.step(0.05) } else { other.frame(0.05, |_| Verdict::Land) };
            assert_eq!((hits, other.world.checksum(), other.combat.checksum()), first);
        }
        first.0.iter().for_each(|hit| fight.combat.hit_stop(&fight.world, hit.owner, 0.03).unwrap());
        hits += first.0.len();
    }
    assert!(hits >= 2, "{hits}");
}

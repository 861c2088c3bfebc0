//! Queries of the history: between steps, over several, and after restores.

use hitmask::prelude::*;
use hitmask::{Error, Query, QueryHit, Shape, VolumeState};

use crate::support::*;

fn recording(steps: u32) -> HitWorld {
    let mut world = arena();
    world.record_history(ENEMY, steps);
    world
}

fn run(world: &mut HitWorld, steps: usize) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

/// A ball of 0.2 m whose X is the time in steps.
fn runner(world: &mut HitWorld) -> ActorId {
    world.spawn(Actor::kinematic().velocity(Vec3::X / DT).volume(Volume::sphere(0.2, ENEMY))).unwrap()
}

/// Straight down onto this place.
fn from_above(place: Vec3) -> Query {
    Query::ray(place + Vec3::Y * 10.0, Vec3::NEG_Y, 20.0, ENEMY | WALL)
}

fn nearest(world: &HitWorld, time: f64, place: Vec3) -> Option<QueryHit> {
    world.past(time).unwrap().search(&from_above(place)).nearest().unwrap()
}

fn actors(hits: &[QueryHit]) -> Vec<ActorId> {
    hits.iter().map(|hit| hit.side.actor()).collect()
}

#[test]
fn a_time_before_the_history_is_clamped_and_one_to_come_is_refused() {
    let mut world = recording(5);
    runner(&mut world);
    for (steps, earliest) in [(0, 0.0), (3, 0.0), (2, 0.0), (1, 1.0), (14, 15.0)] {
        run(&mut world, steps);
        let past = world.past(-1e300).unwrap();
        assert_eq!((past.time(), past.is_clamped()), (earliest, true));
        assert!(!world.past(earliest).unwrap().is_clamped());
        assert!((nearest(&world, -3.0, Vec3::X * earliest as f32).unwrap().distance - 9.8).abs() < 1e-3);
    }
    for (time, cause) in [(20.01, "at most the count of steps"), (f64::NAN, "finite"), (f64::NEG_INFINITY, "finite")] {
        assert!(world.past(time).unwrap_err().to_string().contains(cause));
        assert!(world.past(16.0).unwrap().until(time).unwrap_err().to_string().contains(cause));
    }
    assert!(world.past(16.0).unwrap().until(15.9).unwrap_err().to_string().contains("no earlier than its start"));

    world.record_history(ENEMY, 60);
    assert_eq!(world.past(0.0).unwrap().time(), 15.0, "a longer history keeps what there is");
    world.record_history(ENEMY, 0);
    assert!(world.past(19.0).unwrap().is_clamped() && nearest(&world, 19.0, Vec3::X * 20.0).is_some());
}

#[test]
fn between_two_steps_bones_and_what_they_carry_follow_their_arcs_and_a_cut_leaves_no_trail() {
    let (mut world, tree) = (recording(9), arm());
    let (_, body) = put(&mut world, Vec3::ZERO, Volume::tree(&tree, ENEMY));
    let (shield, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.05, ENEMY));
    world.attach_to_node(shield, body, tree.find("Hand").unwrap(), Vec3::X).unwrap();
    run(&mut world, 1);
    world.pose_node(body, tree.find("Shoulder").unwrap(), yaw(120.0)).unwrap();
    run(&mut world, 1);
    world.teleport_tree(body, tree.rest_poses()).unwrap();
    run(&mut world, 3);

    let along = |degrees: f32, reach: f32| yaw(degrees) * Vec3::X * reach;
    assert!(nearest(&world, 1.25, along(30.0, 2.0)).unwrap().side.parts().contains("Hand"));
    let hit = nearest(&world, 1.75, along(90.0, 3.0)).unwrap();
    assert!(hit.side.actor() == shield && (hit.distance - 9.95).abs() < 1e-4);
    assert_eq!(nearest(&world, 2.5, along(60.0, 3.0)), None);
    assert!(nearest(&world, 2.0, along(120.0, 3.0)).is_some() && nearest(&world, 2.01, along(0.0, 3.0)).is_some());
}

#[test]
fn a_stated_spin_is_followed_and_not_cut_short() {
    let mut world = recording(9);
    let (top, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ENEMY).at(Vec3::X));
    world.spin_to(top, Vec3::ZERO, Vec3::Y * std::f32::consts::TAU).unwrap();
    run(&mut world, 2);
    assert!(nearest(&world, 0.5, Vec3::NEG_X).is_some() && nearest(&world, 1.5, Vec3::NEG_X).is_none());
}

#[test]
fn a_hit_on_an_actor_that_has_gone_says_so_and_a_shooter_that_has_gone_can_be_ignored() {
    let mut world = recording(9);
    let [shooter, target] = [1.0, 0.0].map(|y| enemy(&mut world, Vec3::Y * 3.0 * y));
    run(&mut world, 3);
    world.despawn(shooter).unwrap();
    for _ in 0..3 {
        let (past, shot) = (world.past(2.0).unwrap(), from_above(Vec3::ZERO));
        let told: Vec<_> = past.query(&shot).unwrap().iter().map(|hit| (hit.side.actor(), hit.is_gone)).collect();
        assert_eq!(told, [(shooter, true), (target, false)]);
        assert_eq!(actors(&past.query(&shot.ignoring(shooter)).unwrap()), [target]);
        run(&mut world, 1);
        // It takes the shooter's slot.
        enemy(&mut world, Vec3::Y * 3.0);
    }
}

#[test]
fn a_shooter_ignores_what_was_his_then() {
    let mut world = recording(9);
    let [driver, tank] = [1.0, 0.0].map(|y| enemy(&mut world, Vec3::Y * 3.0 * y));
    world.set_owner(driver, tank).unwrap();
    run(&mut world, 2);
    world.set_owner(driver, None).unwrap();
    run(&mut world, 2);
    let hit = |time| actors(&world.past(time).unwrap().query(&from_above(Vec3::ZERO).ignoring(driver)).unwrap());
    assert_eq!([hit(2.0), hit(3.0)], [vec![], vec![tank]]);
}

#[test]
fn a_shape_between_two_times_meets_its_targets_as_they_moved_and_walls_where_they_are() {
    let mut world = recording(20);
    let runner = runner(&mut world);
    run(&mut world, 12);
    let (wall, _) = put(&mut world, Vec3::new(5.5, 0.0, 4.0), Volume::sphere(0.5, WALL));
    let [from, to] = [-6.0, 6.0].map(|z| Vec3::new(5.5, 0.0, z));
    let rocket = Query::shape(Shape::sphere(0.1), from, ENEMY | WALL).moving_to(to);
    let flown = |from, until| world.past(from).unwrap().until(until).unwrap();

    // It goes two metres a step and he one, and they would both be at the crossing at 5.5.
    let hits = flown(2.5, 8.5).query(&rocket).unwrap();
    assert_eq!(actors(&hits), [runner, wall]);
    let early = 0.3 / 5f32.sqrt();
    assert!(
        (hits[0].fraction - (3.0 - early) / 6.0).abs() < 1e-4 && (hits[0].distance - (6.0 - 2.0 * early)).abs() < 1e-3
    );
    assert_eq!(flown(2.5, 8.5).search(&rocket).nearest().unwrap().as_ref(), hits.first());
    assert_eq!(actors(&flown(3.5, 9.5).query(&rocket).unwrap()), [wall]);

    let mine = Query::shape(Shape::sphere(0.1), Vec3::X * 7.0, ENEMY);
    assert!((flown(2.0, 12.0).query(&mine).unwrap()[0].fraction - 0.47).abs() < 1e-3);
    assert!(!flown(2.0, 6.6).search(&mine).any().unwrap() && flown(2.0, 6.8).search(&mine).any().unwrap());
    assert!(matches!(flown(2.0, 3.0).query(&from_above(Vec3::ZERO)), Err(Error::UnsupportedShape(_))));
}

#[test]
fn a_shape_between_two_times_lists_a_figure_once_with_the_parts_of_every_step() {
    let mut world = recording(20);
    put(&mut world, Vec3::ZERO, Volume::tree(&arm(), ENEMY));
    run(&mut world, 8);
    let thrust = Query::shape(Shape::sphere(0.01), Vec3::X * 4.0, ENEMY).moving_to(Vec3::ZERO);
    let [hit] = &world.past(0.0).unwrap().until(8.0).unwrap().query(&thrust).unwrap()[..] else { panic!() };
    let present = world.query(&thrust).unwrap().remove(0);
    assert_eq!(hit.side.parts().names().collect::<Vec<_>>(), ["Hand", "Elbow"]);
    assert!(
        hit.side.parts().iter().zip(present.side.parts().iter()).all(|(a, b)| (a.fraction - b.fraction).abs() < 1e-4)
    );
}

#[test]
fn a_restore_puts_the_history_back_and_clear_empties_it_and_neither_shows_in_the_checksum() {
    let (mut world, mut plain) = (recording(6), arena());
    let runner = [&mut world, &mut plain].map(runner)[0];
    [&mut world, &mut plain].into_iter().for_each(|world| run(world, 8));
    assert_eq!(world.checksum(), plain.checksum());

    let snapshot = world.snapshot();
    world.teleport(runner, Vec3::Z * 50.0).unwrap();
    run(&mut world, 9);
    for mut world in [world, HitWorld::inline()] {
        world.restore(&snapshot);
        assert!(world.past(9.0).is_err() && nearest(&world, 2.5, Vec3::X * 2.5).is_some());
        run(&mut world, 2);
        assert!(nearest(&world, 9.5, Vec3::X * 9.5).is_some());

        world.clear();
        assert!(world.past(9.5).unwrap().is_clamped() && nearest(&world, 9.5, Vec3::X * 9.5).is_none());
        self::runner(&mut world);
        run(&mut world, 3);
        assert!(nearest(&world, 11.5, Vec3::X * 1.5).is_some());
    }
}

#[test]
fn a_past_time_is_drawn_as_it_was_drawn_then() {
    let (mut world, tree) = (recording(9), arm());
    let (_, body) = put(&mut world, Vec3::Z, Volume::tree(&tree, ENEMY));
    let runner = runner(&mut world);
    enemy(&mut world, Vec3::Y * 9.0);
    put(&mut world, Vec3::Y, Volume::sphere(1.0, WALL));
    run(&mut world, 1);
    world.pose_node(body, tree.find("Elbow").unwrap(), yaw(40.0)).unwrap();
    world.set_part_enabled(body, tree.find("Hand").unwrap(), false).unwrap();
    run(&mut world, 2);
    let mut then = Vec::new();
    world.debug_lines(|line| then.push(*line));
    world.despawn(runner).unwrap();
    world.set_scale(body, 2.0).unwrap();
    run(&mut world, 2);

    let mut drawn = Vec::new();
    world.past(3.0).unwrap().debug_lines(|line| drawn.push(*line));
    drawn.sort_by_key(|line| line.volume);
    assert!(then.iter().any(|line| line.state == VolumeState::Disabled));
    assert_eq!(drawn, then);
}

#[test]
fn threads_ask_the_past_at_once_and_change_nothing() {
    let mut world = recording(40);
    runner(&mut world);
    run(&mut world, 40);
    let (world, before) = (&world, world.checksum());
    std::thread::scope(|threads| {
        for thread in 0..4u8 {
            let times = (0..40u8).map(move |step| f32::from(step) + f32::from(thread) / 4.0);
            threads
                .spawn(move || times.for_each(|time| assert!(nearest(world, time.into(), Vec3::X * time).is_some())));
        }
    });
    assert_eq!(world.checksum(), before);
}

#[test]
fn a_past_hit_is_dealt_with_the_bone_and_the_invulnerability_as_they_were() {
    let (mut world, tree) = (recording(9), arm());
    let (shooter, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, GHOST));
    let (victim, body) = put(&mut world, Vec3::ZERO, Volume::tree(&tree, ENEMY));
    world.pose_node(body, tree.find("Shoulder").unwrap(), yaw(90.0)).unwrap();
    run(&mut world, 3);
    let mut combat = Combat::new(&world);
    let state = HitState::new().with_health(100.0).unwrap();
    combat.add_victim(&world, victim, Victim::new(state).part("Hand", PartRule::multiplier(2.0))).unwrap();
    let hand = yaw(45.0) * Vec3::X * 2.0;
    let shot = nearest(&world, 0.5, hand);
    let deal = |combat: &mut Combat, world: &HitWorld| {
        combat.deal(world, shooter, Attack::new(10.0), &shot, |_| hitmask::Verdict::Land).unwrap()
    };

    let hit = deal(&mut combat, &world).remove(0);
    assert_eq!((hit.damage, hit.part.as_deref()), (20.0, Some("Hand")));
    assert!(hit.bone_pose.unwrap().translation.distance(hand) < 1e-4);
    assert!(hit.local_contact.unwrap().point.with_y(0.0).length() < 1e-4);
    combat.state_mut(victim).unwrap().set_invulnerable_for(1.0).unwrap();
    assert_eq!(deal(&mut combat, &world).len(), 1);
    world.despawn(victim).unwrap();
    assert_eq!(deal(&mut combat, &world), []);
}

//! Snapshots of a solid level, which share its fixed solids, in a game that never borrows rapier's whole world.

use hitmask::Snapshot;

use crate::kit::*;

fn level() -> HitWorld {
    let (mut world, _) = with_floor();
    for number in 0..40 {
        let post = Volume::cuboid(Vec3::new(0.2, 1.0, 0.2), WALL).solid();
        world.spawn(Actor::fixed().at(Vec3::new((number % 8) as f32, 1.0, (number / 8) as f32)).volume(post)).unwrap();
    }
    world
}

/// Edits that depend on the frame's number alone: things are thrown and removed, and posts moved, switched or felled.
fn edit(world: &mut HitWorld) {
    let mut rng = fastrand::Rng::with_seed(world.step_count());
    let mut spot = || Vec3::new(8.0 * rng.f32(), 2.5, 5.0 * rng.f32());
    let (place, aim) = (spot(), spot());
    let actors: Vec<_> = world.actors().skip(1).collect();
    let actor = actors[rng.usize(..actors.len())];
    match rng.u8(..12) {
        0..=2 => _ = world.spawn(crate_at(place).velocity((aim - place) * 9.0)).unwrap(),
        3 | 4 => world.despawn(actor).unwrap(),
        5 => world.teleport(actor, place).unwrap(),
        6 => world.set_enabled(volume(world, actor), rng.bool()).unwrap(),
        7 => world.set_shape(volume(world, actor), Shape::sphere(0.4)).unwrap(),
        8 => world
            .body_mut(actor)
            .unwrap()
            .set_body_type([RigidBodyType::Fixed, RigidBodyType::Dynamic][rng.usize(..2)], true),
        _ => {}
    }
}

/// The step's events, the checksum, rapier's handles and what its ray hits.
fn step(world: &mut HitWorld) -> String {
    world.step(DT).unwrap();
    let handles: Vec<_> = world.actors().map(|actor| (world.body_handle(actor), collider(world, actor))).collect();
    format!("{:?} {} {handles:?} {:?}", world.events(), world.checksum(), under(world, Vec3::new(3.0, 1.0, 2.0)))
}

#[test]
fn a_game_that_goes_back_in_every_frame_stays_in_step_with_one_that_never_does() {
    let mut straight = level();
    let frame = |_| {
        edit(&mut straight);
        step(&mut straight)
    };
    let expected: Vec<_> = (0..400).map(frame).collect();
    let (mut world, mut rng) = (level(), fastrand::Rng::with_seed(1));
    // Each is from between a frame's edits and its step.
    let mut saves: Vec<Snapshot> = Vec::new();
    for frame in 0..expected.len() {
        edit(&mut world);
        saves.push(world.snapshot());
        let from = frame - rng.usize(..=frame.min(3));
        // A wrong guess, and then a visit to any earlier time.
        world
            .spawn(crate_at(Vec3::Y * 9.0).velocity(Vec3::X))
            .map(|guess| rng.bool().then(|| world.despawn(guess)))
            .unwrap();
        if rng.u8(..8) == 0 {
            world.restore(&saves[rng.usize(..=frame)]);
        }
        world.restore(&saves[from]);
        for (number, expected) in expected.iter().enumerate().take(frame + 1).skip(from) {
            if number > from {
                edit(&mut world);
            }
            assert_eq!(&step(&mut world), expected, "frame {number}, replayed from {from}");
        }
    }
}

#[test]
fn a_world_whose_solids_have_all_gone_takes_new_ones_and_goes_back_to_the_old() {
    let mut world = weightless();
    let crates: Vec<_> = (0..400).map(|n| world.spawn(crate_at(Vec3::X * 0.99 * n as f32)).unwrap()).collect();
    run(&mut world, 2);
    let (full, expected) = (world.snapshot(), step(&mut world));
    crates.into_iter().for_each(|actor| world.despawn(actor).unwrap());
    run(&mut world, 2);
    let pair = [1.0, -1.0].map(|side| world.spawn(crate_at(Vec3::X * side).velocity(Vec3::X * -side)).unwrap());
    assert_eq!(run(&mut world, 90), [FOUND]);
    assert!(position(&world, pair[0]).x > 0.49);
    world.restore(&full);
    assert_eq!(step(&mut world), expected);
}

#[test]
fn a_few_touches_that_outlast_a_crowd_keep_their_masks_and_end_as_they_should() {
    let mut world = weightless();
    let zone = world.spawn(Actor::fixed().volume(Volume::cuboid(Vec3::splat(500.0), ZONE))).unwrap();
    let visitor = |n: usize| Actor::kinematic().at(Vec3::X * n as f32).volume(Volume::sphere(0.1, PLAYER));
    let mut crowd: Vec<_> = (0..300).map(|n| world.spawn(visitor(n)).unwrap()).collect();
    run(&mut world, 1);
    crowd
        .extract_if(.., |actor| position(&world, *actor).x % 50.0 != 49.0)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|actor| world.despawn(actor).unwrap());
    assert_eq!(run(&mut world, 1), [REMOVED; 294]);
    let snapshot = world.snapshot();
    for _ in 0..2 {
        assert_eq!(world.touches(zone).count(), 6);
        crowd.iter().for_each(|&actor| world.move_to(actor, Vec3::Y * 900.0 + position(&world, actor)).unwrap());
        assert_eq!((run(&mut world, 1), world.mask(zone).touching()), (vec![SEPARATED; 6], Groups::empty()));
        world.restore(&snapshot);
    }
}

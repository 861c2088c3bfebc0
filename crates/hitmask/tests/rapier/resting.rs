//! When two solids touch: the skin, rest, bounces and pauses.

use crate::kit::*;

#[test]
fn solids_touch_within_the_skin_and_triggers_have_no_margin() {
    let touch = |solid: bool, gap: f32, skin: Option<f32>| {
        let (mut world, _) = with_floor();
        skin.map(|skin| world.set_skin(skin)).transpose().unwrap();
        let ball = Volume::sphere(0.5, PLAYER);
        world
            .spawn(Actor::kinematic().at(Vec3::Y * (0.5 + gap)).volume(if solid { ball.solid() } else { ball }))
            .unwrap();
        run(&mut world, 1) == [FOUND]
    };
    assert!(touch(true, 0.02, None) && !touch(true, 0.031, None));
    assert!(touch(true, 0.09, Some(0.1)) && !touch(true, 0.002, Some(0.001)));
    assert!(touch(false, -0.001, None) && !touch(false, 0.001, None));
}

#[test]
fn every_shape_lands_and_rests_with_no_flicker_awake_or_asleep() {
    let shapes = [
        Shape::sphere(0.3),
        Shape::capsule(0.4, 0.2),
        Shape::cuboid(Vec3::new(0.5, 0.2, 0.3)),
        Shape::lozenge(0.4, 0.3, 0.1),
        SharedShape::cylinder(0.2, 0.4).into(),
    ];
    let (corners, triangles) = Cuboid::new(Vec3::new(20.0, 0.001, 20.0)).to_trimesh();
    let floors =
        [Shape::cuboid(Vec3::new(20.0, 0.1, 20.0)), Shape::half_space(Vec3::Y), Shape::mesh(corners, triangles)];
    for (floor, sleeps) in floors.iter().flat_map(|floor| [(floor, true), (floor, false)]) {
        let mut world = HitWorld::new();
        world.report(CRATE, GROUND);
        world.spawn(Actor::fixed().volume(Volume::new(floor.clone(), GROUND).solid())).unwrap();
        for (shape, x) in shapes.iter().zip([-6.0, -3.0, 0.0, 3.0, 6.0]) {
            let falling = Actor::dynamic().at(Vec3::new(x, 0.9, 1.0)).volume(Volume::new(shape.clone(), CRATE).solid());
            let actor = world.spawn(falling).unwrap();
            if !sleeps {
                *world.body_mut(actor).unwrap().activation_mut() = RigidBodyActivation::cannot_sleep();
            }
        }
        assert_eq!(run(&mut world, 400), [FOUND; 5], "{:?}", floor.view());
    }
}

#[test]
fn a_stack_and_a_rolling_ball_keep_their_touches() {
    let (mut world, _) = with_floor();
    for level in [0.5, 1.5, 2.5, 3.5, 4.5] {
        world.spawn(crate_at(Vec3::Y * level)).unwrap();
    }
    let ball = Volume::sphere(0.5, PLAYER).solid();
    world.spawn(Actor::dynamic().at(Vec3::new(3.0, 0.5, 0.0)).velocity(Vec3::X * 5.0).volume(ball)).unwrap();
    assert_eq!(run(&mut world, 400), [FOUND; 6]);
}

/// A ball that is about to bounce off the floor without loss.
fn bouncing(height: f32, speed: f32) -> (HitWorld, ActorId) {
    let (mut world, floor) = with_floor();
    world.set_gravity(Vec3::ZERO).unwrap();
    let volume = Volume::sphere(0.5, PLAYER).solid();
    let ball =
        world.spawn(Actor::dynamic().at(Vec3::Y * (0.5 + height)).velocity(Vec3::Y * -speed).volume(volume)).unwrap();
    for handle in [collider(&world, floor), collider(&world, ball)] {
        world.rapier_mut().colliders[handle].set_restitution(1.0);
    }
    (world, ball)
}

#[test]
fn each_bounce_is_one_touch_whatever_its_speed_and_timing() {
    for speed in [2.0, 7.0, 25.0, 120.0] {
        for tenth in 0..10 {
            let (mut world, ball) = bouncing(0.01 + 0.1 * tenth as f32, speed);
            assert_eq!(run(&mut world, 60), [FOUND, SEPARATED], "{speed} m/s from {tenth} dm");
            assert!(world.velocity(ball).unwrap().y > 0.0);
        }
    }
}

#[test]
fn a_contact_that_rapier_resolved_counts_though_the_solids_end_apart_and_holds_through_a_pause() {
    let mut world = weightless();
    world.spawn(Actor::fixed().volume(Volume::sphere(0.5, GROUND).solid())).unwrap();
    let glancing = Actor::dynamic().at(Vec3::Y).velocity(Vec3::new(60.0, -5.0, 0.0));
    let ball = world.spawn(glancing.volume(Volume::sphere(0.5, PLAYER).solid())).unwrap();
    world.report_contacts(PLAYER, GROUND);
    assert_eq!(run(&mut world, 1), [FOUND]);
    assert!(position(&world, ball).length() > 1.2);
    let contact = world.touches(ball).next().unwrap().contact().unwrap();
    assert!(contact.normal.abs_diff_eq(position(&world, ball).normalize(), 1e-3));
    for _ in 0..3 {
        world.step(0.0).unwrap();
        assert_eq!(world.events(), []);
    }
    assert_eq!(run(&mut world, 1), [SEPARATED]);
}

#[test]
fn a_pause_simulates_nothing_and_the_game_goes_on_as_if_there_had_been_none() {
    let play = |pauses: usize| {
        let (mut world, _) = with_floor();
        let thrown = world.spawn(crate_at(Vec3::Y * 2.0).velocity(Vec3::X * 3.0)).unwrap();
        world
            .spawn(Actor::kinematic().at(Vec3::Z * 5.0).velocity(Vec3::X).volume(Volume::sphere(0.5, WALL).solid()))
            .unwrap();
        let mut story = Vec::new();
        for _ in 0..90 {
            story.extend(run(&mut world, 1));
            let before = (world.pose(thrown), world.velocity(thrown));
            for _ in 0..pauses {
                world.step(0.0).unwrap();
                assert_eq!((world.events(), (world.pose(thrown), world.velocity(thrown))), (&[][..], before));
            }
        }
        (story, position(&world, thrown))
    };
    let (plain, paused) = (play(0), play(2));
    assert_eq!(plain.0, paused.0);
    assert!(plain.1.abs_diff_eq(paused.1, 0.01), "{plain:?} {paused:?}");
}

#[test]
fn a_pause_applies_edits_to_solids_and_publishes() {
    let (mut world, _, sleeper) = asleep();
    world.move_to(sleeper, Vec3::Y * 5.0).unwrap();
    world.step(0.0).unwrap();
    assert_eq!((world.mask(sleeper).touching(), under(&world, Vec3::Y * 5.0)), (Groups::empty(), Some(sleeper)));
    assert_eq!(run(&mut world, 120), [FOUND]);
}

#[test]
fn a_snapshot_taken_in_a_pause_keeps_the_floor() {
    let (mut world, _, sleeper) = asleep();
    world.move_to(sleeper, Vec3::Y * 2.0).unwrap();
    world.step(0.0).unwrap();
    world.restore(&world.snapshot());
    assert_eq!(run(&mut world, 120), [FOUND]);
}

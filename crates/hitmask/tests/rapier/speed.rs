//! Fast bodies and long steps.

use crate::kit::*;

#[test]
fn a_dynamic_bullet_keeps_its_speed() {
    let mut world = weightless();
    let bullet = world.spawn(Actor::dynamic().velocity(Vec3::X * 900.0)).unwrap();
    run(&mut world, 60);
    assert!((position(&world, bullet).x - 900.0).abs() < 0.01);
}

#[test]
fn a_swept_solid_is_stopped_by_a_slow_solid_whether_or_not_that_is_swept() {
    for (swept, distance) in [(false, 5.0), (true, 5.0), (true, 2.0)] {
        let mut world = weightless();
        let target = world.spawn(crate_at(Vec3::X * distance)).unwrap();
        world.set_swept(volume(&world, target), swept).unwrap();
        let tip = Volume::sphere(0.05, PLAYER).solid().swept();
        let bullet = world.spawn(Actor::dynamic().velocity(Vec3::X * 200.0).volume(tip)).unwrap();
        run(&mut world, 6);
        assert!(position(&world, bullet).x < distance + 1.0 && body(&world, target).is_ccd_enabled() == swept);
    }
}

#[test]
fn a_solid_that_is_made_small_is_swept_at_its_new_size() {
    let mut world = weightless();
    let sheet = Volume::cuboid(Vec3::new(0.001, 50.0, 50.0), WALL).solid();
    world.spawn(Actor::fixed().at(Vec3::X * 20.5).volume(sheet)).unwrap();
    let ball = world.spawn(Actor::dynamic().volume(Volume::sphere(10.0, CRATE).solid())).unwrap();
    run(&mut world, 1);
    world.set_shape(volume(&world, ball), Shape::sphere(0.02)).unwrap();
    world.set_velocity(ball, Vec3::X * 60.0).unwrap();
    run(&mut world, 30);
    assert!(position(&world, ball).x < 20.5);
}

#[test]
fn a_fast_body_that_is_caught_can_be_carried_through_a_wall() {
    let mut world = weightless();
    world
        .spawn(Actor::fixed().at(Vec3::Y * 5.0).volume(Volume::cuboid(Vec3::new(9.0, 0.1, 9.0), WALL).solid()))
        .unwrap();
    let hand = world.spawn(Actor::kinematic()).unwrap();
    let thrown = world.spawn(crate_at(Vec3::ZERO).velocity(Vec3::X * 60.0)).unwrap();
    run(&mut world, 1);
    world.attach(thrown, hand, Vec3::ZERO).unwrap();
    world.move_to(hand, Vec3::Y).unwrap();
    run(&mut world, 1);
    world.move_to(hand, Vec3::Y * 10.0).unwrap();
    run(&mut world, 1);
    assert_eq!(body(&world, thrown).translation(), Vec3::Y * 10.0);
}

#[test]
fn a_cylinder_lands_in_a_step_of_any_length() {
    for dt in [20.0, 1000.0, 1e6] {
        let (mut world, _) = with_floor();
        world.set_gravity(Vec3::ZERO).unwrap();
        let barrel = Volume::new(SharedShape::cylinder(0.5, 0.5), CRATE).solid();
        let falling = Actor::dynamic().at(Vec3::new(1.0, 25.1, 2.0)).velocity(Vec3::NEG_Y * 30.0 / dt);
        let falling = world.spawn(falling.volume(barrel)).unwrap();
        world.step(dt).unwrap();
        assert!((position(&world, falling).y - 0.5).abs() < 0.1, "{dt} s: {}", position(&world, falling));
    }
}

#[test]
fn nothing_falls_asleep_in_mid_air_in_a_long_step() {
    let mut world = HitWorld::new();
    let dropped = world.spawn(crate_at(Vec3::ZERO)).unwrap();
    let lift = world.spawn(Actor::kinematic().at(Vec3::X * 5.0).volume(Volume::sphere(0.5, WALL).solid())).unwrap();
    world.move_to(lift, Vec3::new(5.0, 1e-30, 0.0)).unwrap();
    world.step(2.0).unwrap();
    assert!(position(&world, dropped).y < -15.0 && body(&world, lift).translation().y == 1e-30);
}

#[test]
fn two_swept_balls_collide_from_any_distance() {
    for start in (0..20).map(|n| 3.0 + n as f32 * 0.087) {
        let mut world = weightless();
        let thrown = |side: f32| Actor::dynamic().at(Vec3::X * side * start).velocity(Vec3::X * side * -10.0);
        let ball = Volume::sphere(0.1, CRATE).solid().swept();
        let [left, right] = [-1.0, 1.0].map(|side| world.spawn(thrown(side).volume(ball.clone())).unwrap());
        assert_eq!(run(&mut world, 60), [FOUND], "from {start} m");
        let ends = [left, right].map(|ball| position(&world, ball).x);
        assert!((ends[0] + 0.1).abs() < 0.03 && (ends[1] - 0.1).abs() < 0.03, "from {start} m: {ends:?}");
    }
}

#[test]
fn a_fast_bat_drives_a_swept_ball_that_was_asleep() {
    let mut world = weightless();
    let ball = world.spawn(Actor::dynamic().volume(Volume::sphere(0.04, CRATE).solid().swept())).unwrap();
    run(&mut world, 200);
    assert!(body(&world, ball).is_sleeping());
    let blade = Volume::cuboid(Vec3::new(0.01, 0.3, 0.3), WALL).solid();
    let bat = world.spawn(Actor::kinematic().at(Vec3::X * -1.2).velocity(Vec3::X * 50.0).volume(blade)).unwrap();
    run(&mut world, 10);
    assert!(position(&world, ball).x > position(&world, bat).x && world.velocity(ball).unwrap().x > 49.0);
}

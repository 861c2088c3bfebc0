//! Solids that are attached to other actors.

use crate::kit::*;

fn shield() -> Actor {
    Actor::kinematic().volume(Volume::cuboid(Vec3::splat(0.5), WALL).solid())
}

#[test]
fn a_carried_solid_follows_a_falling_carrier_in_the_same_step_and_never_pushes_it() {
    let mut world = HitWorld::new();
    let carrier = world.spawn(crate_at(Vec3::ZERO).velocity(Vec3::Z * 120.0)).unwrap();
    let carried = world.spawn(shield()).unwrap();
    world.attach(carried, carrier, Vec3::X * 0.7).unwrap();
    for _ in 0..30 {
        run(&mut world, 1);
        let expected = position(&world, carrier) + Vec3::X * 0.7;
        assert_eq!((position(&world, carried), body(&world, carried).translation()), (expected, expected));
        assert_eq!(under(&world, expected + Vec3::X * 0.3), Some(carried));
    }
    assert_eq!(position(&world, carrier).x, 0.0);
}

#[test]
fn a_solid_on_a_moving_platform_pushes_what_is_in_its_way() {
    let (mut world, _) = with_floor();
    let platform = world.spawn(Actor::kinematic().velocity(Vec3::X)).unwrap();
    let plough = world.spawn(shield()).unwrap();
    world.attach(plough, platform, Vec3::Y * 0.6).unwrap();
    let pushed = world.spawn(crate_at(Vec3::new(1.5, 0.5, 0.0))).unwrap();
    run(&mut world, 180);
    assert!(position(&world, pushed).x > 3.95);
    assert!(world.mask(pushed).touching().contains(WALL));
}

#[test]
fn a_carried_solid_shares_a_teleport_and_flings_nothing() {
    let mut world = weightless();
    let carrier = world.spawn(Actor::kinematic()).unwrap();
    let carried = world.spawn(shield()).unwrap();
    world.attach(carried, carrier, Vec3::ZERO).unwrap();
    let neighbour = world.spawn(crate_at(Vec3::X * 1.005)).unwrap();
    assert_eq!(run(&mut world, 2), [FOUND]);
    world.teleport(carrier, Vec3::X * 100.0).unwrap();
    assert_eq!(run(&mut world, 1), [SEPARATED]);
    assert_eq!((world.velocity(neighbour), under(&world, Vec3::X * 100.0)), (Some(Vec3::ZERO), Some(carried)));
}

#[test]
fn a_dynamic_actor_is_held_while_carried_and_falls_and_blocks_when_let_go() {
    let (mut world, _, sleeper) = asleep();
    let hand = world.spawn(shield().at(Vec3::new(5.0, 0.5, 0.0))).unwrap();
    world.attach(sleeper, hand, Vec3::Y * 3.0).unwrap();
    run(&mut world, 200);
    assert_eq!(position(&world, sleeper), Vec3::new(5.0, 3.5, 0.0));
    world.detach(sleeper).unwrap();
    assert_eq!(run(&mut world, 120), [FOUND]);
    assert!((position(&world, sleeper).y - 1.5).abs() < 0.01);
}

#[test]
fn a_carrier_with_a_carried_solid_falls_asleep() {
    let (mut world, _, carrier) = asleep();
    let carried = world.spawn(shield().owner(carrier)).unwrap();
    world.attach(carried, carrier, Vec3::Y * 0.7).unwrap();
    assert_eq!(run(&mut world, 400), []);
    assert!(body(&world, carrier).is_sleeping());
}

#[test]
fn a_carried_solid_leaves_rapier_with_its_carrier() {
    let (mut world, _, carrier) = asleep();
    let carried = world.spawn(shield()).unwrap();
    world.attach(carried, carrier, Vec3::X * 2.0).unwrap();
    assert_eq!(run(&mut world, 1), [FOUND]);
    let its_body = world.body_handle(carrier).unwrap();
    world.rapier_mut().remove_body(its_body);
    assert_eq!(run(&mut world, 1), [REMOVED, REMOVED]);
    assert_eq!((world.contains(carried), world.rapier().bodies.len()), (false, 1));
}

#[test]
fn a_carried_bodys_colliders_never_push_its_carrier_even_if_they_are_no_volumes() {
    let mut world = weightless();
    let hero = world.spawn(crate_at(Vec3::ZERO)).unwrap();
    let (blade, _) = world.rapier_mut().insert(RigidBodyBuilder::dynamic(), ColliderBuilder::cuboid(0.5, 0.05, 0.05));
    let sword = world.spawn(Actor::from_body(blade)).unwrap();
    world.attach(sword, hero, Vec3::X * 0.7).unwrap();
    for _ in 0..60 {
        world.rapier_mut();
        run(&mut world, 1);
    }
    assert_eq!(position(&world, hero), Vec3::ZERO);
}

#[test]
fn a_carried_platform_takes_its_load_along_whatever_moves_its_carrier() {
    let carts = [
        RigidBodyBuilder::kinematic_position_based(),
        RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::X),
        RigidBodyBuilder::dynamic().gravity_scale(0.0).linvel(Vec3::X),
    ];
    for cart in carts {
        let mut world = HitWorld::new();
        let handle = world.rapier_mut().insert_body(cart);
        let cart = world.spawn(Actor::from_body(handle)).unwrap();
        let deck =
            world.spawn(Actor::kinematic().volume(Volume::cuboid(Vec3::new(5.0, 0.1, 5.0), GROUND).solid())).unwrap();
        world.attach(deck, cart, Vec3::ZERO).unwrap();
        let load = world.spawn(crate_at(Vec3::Y * 0.6)).unwrap();
        for step in 1..=180 {
            if body(&world, cart).body_type() == RigidBodyType::KinematicPositionBased {
                world.body_mut(cart).unwrap().set_next_kinematic_translation(Vec3::X * step as f32 * DT);
            }
            run(&mut world, 1);
        }
        assert!(position(&world, load).x > 2.8, "{:?}", body(&world, cart).body_type());
    }
}

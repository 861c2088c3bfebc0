//! Bodies and colliders that the user made, as actors and volumes.

use crate::kit::*;

fn adopt(world: &mut HitWorld, body: RigidBodyBuilder, collider: ColliderBuilder) -> ActorId {
    let (body, collider) = world.rapier_mut().insert(body, collider);
    world.spawn(Actor::from_body(body).volume(Volume::collider(collider, CRATE))).unwrap()
}

#[test]
fn an_adopted_body_keeps_its_kind_pose_velocity_and_mass() {
    let (mut world, _) = with_floor();
    let thrown = RigidBodyBuilder::dynamic().translation(Vec3::Y * 2.0).linvel(Vec3::X);
    let actor = adopt(&mut world, thrown, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(80.0));
    assert_eq!((world.body_kind(actor), world.velocity(actor)), (Some(BodyKind::Dynamic), Some(Vec3::X)));
    assert_eq!(position(&world, actor), Vec3::Y * 2.0);
    assert_eq!(run(&mut world, 120), [FOUND]);
    assert!((body(&world, actor).mass() - 80.0).abs() < 1e-3);
}

#[test]
fn an_adopted_sensor_is_a_trigger() {
    let (mut world, _) = with_floor();
    adopt(&mut world, RigidBodyBuilder::fixed().translation(Vec3::Y * 3.0), ColliderBuilder::ball(0.5).sensor(true));
    let falling = world.spawn(crate_at(Vec3::Y * 5.0)).unwrap();
    assert_eq!(run(&mut world, 120), [FOUND, SEPARATED, FOUND]);
    assert!(position(&world, falling).y < 0.6);
}

#[test]
fn colliders_that_are_not_given_as_volumes_block_and_do_not_report() {
    let (mut world, _) = with_floor();
    let (its_body, _) =
        world.rapier_mut().insert(RigidBodyBuilder::dynamic().translation(Vec3::Y), ColliderBuilder::ball(0.5));
    let actor = world.spawn(Actor::from_body(its_body).volume(Volume::sphere(0.1, PLAYER))).unwrap();
    assert_eq!(run(&mut world, 120), []);
    assert!((position(&world, actor).y - 0.5).abs() < 0.01);
}

#[test]
fn kinematic_bodies_that_rapier_moves_take_their_actors_along() {
    let mut world = weightless();
    world.spawn(zone_at(Vec3::X * 3.0)).unwrap();
    let belt = RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::X * 6.0);
    adopt(&mut world, belt, ColliderBuilder::ball(0.1));
    assert_eq!(run(&mut world, 60), [FOUND, SEPARATED]);

    let lift = adopt(&mut world, RigidBodyBuilder::kinematic_position_based(), ColliderBuilder::ball(0.1));
    run(&mut world, 200);
    world.body_mut(lift).unwrap().set_next_kinematic_translation(Vec3::X * 3.0);
    assert_eq!(run(&mut world, 1), [FOUND]);
}

#[test]
fn a_body_that_moves_by_velocity_does_so_again_after_it_was_carried() {
    let mut world = weightless();
    let carrier = world.spawn(Actor::kinematic()).unwrap();
    let drone = adopt(&mut world, RigidBodyBuilder::kinematic_velocity_based(), ColliderBuilder::ball(0.1));
    world.attach(drone, carrier, Vec3::Y).unwrap();
    run(&mut world, 2);
    world.detach(drone).unwrap();
    assert_eq!(body(&world, drone).body_type(), RigidBodyType::KinematicVelocityBased);
}

#[test]
fn a_body_adopted_while_disabled_reports_from_the_step_that_enables_it() {
    let mut world = weightless();
    world.spawn(zone_at(Vec3::ZERO)).unwrap();
    let (pooled, its_collider) = world.rapier_mut().insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    world.rapier_mut().bodies[pooled].set_enabled(false);
    run(&mut world, 1);
    let actor = world.spawn(Actor::from_body(pooled).volume(Volume::collider(its_collider, CRATE))).unwrap();
    assert_eq!(run(&mut world, 2), []);
    world.body_mut(actor).unwrap().set_enabled(true);
    assert_eq!(run(&mut world, 1), [FOUND]);
    assert!((body(&world, actor).mass() - std::f32::consts::PI / 6.0).abs() < 1e-3);
}

#[test]
fn what_cannot_be_adopted_is_refused_and_changes_nothing() {
    let mut world = weightless();
    let taken = world.spawn(crate_at(Vec3::ZERO)).unwrap();
    let (free, its_collider) = world.rapier_mut().insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    let own = || Volume::collider(its_collider, CRATE);
    let bad = [
        Actor::from_body(world.body_handle(taken).unwrap()),
        Actor::from_body(RigidBodyHandle::invalid()),
        Actor::from_body(free).volume(own()).volume(own()),
        Actor::from_body(free).volume(Volume::collider(collider(&world, taken), CRATE)),
        Actor::kinematic().volume(own()),
    ];
    let before = world.checksum();
    for actor in bad {
        assert!(matches!(world.spawn(actor), Err(Error::CannotAdopt(_))));
    }
    assert_eq!(world.checksum(), before);
    assert!(world.spawn(Actor::from_body(free).volume(own())).is_ok());
}

#[test]
fn a_body_that_moves_by_velocity_keeps_its_own_while_carried_and_can_be_held_and_stopped() {
    let mut world = weightless();
    let carrier = world.spawn(Actor::kinematic().velocity(Vec3::Y)).unwrap();
    let flying = RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::X).angvel(Vec3::Z);
    let drone = adopt(&mut world, flying, ColliderBuilder::ball(0.1));
    world.attach(drone, carrier, Vec3::ZERO).unwrap();
    run(&mut world, 3);
    world.set_velocity(drone, Vec3::X * 6.0).unwrap();
    world.detach(drone).unwrap();
    let here = position(&world, drone);
    world.move_to(drone, here).unwrap();
    run(&mut world, 1);
    assert_eq!(
        (position(&world, drone), world.velocity(drone), body(&world, drone).angvel()),
        (here, Some(Vec3::X * 6.0), Vec3::Z)
    );
    world.set_velocity(drone, Vec3::ZERO).unwrap();
    run(&mut world, 10);
    assert!(position(&world, drone).abs_diff_eq(here, 1e-6));
}

#[test]
fn a_contact_skin_widens_the_gap_within_which_a_solid_touches() {
    let (mut world, _) = with_floor();
    let padded = ColliderBuilder::cuboid(0.5, 0.5, 0.5).contact_skin(0.05);
    let actor = adopt(&mut world, RigidBodyBuilder::dynamic().translation(Vec3::Y * 0.7), padded);
    assert_eq!(run(&mut world, 300), [FOUND]);
    assert!(body(&world, actor).is_sleeping() && position(&world, actor).y > 0.54);
}

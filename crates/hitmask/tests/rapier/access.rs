//! Joints, ray casts and impulses, and the lookups between actors and rapier's handles.

use crate::kit::*;

#[test]
fn lookups_go_both_ways_and_end_with_the_actor() {
    let (mut world, _) = with_floor();
    let first = world.spawn(crate_at(Vec3::Y)).unwrap();
    let (its_body, its_collider) = (world.body_handle(first).unwrap(), collider(&world, first));
    assert_eq!(world.actor_of_body(its_body), Some(first));
    assert_eq!(world.volume_of_collider(its_collider), Some(volume(&world, first)));

    world.despawn(first).unwrap();
    run(&mut world, 1);
    let heir = world.spawn(crate_at(Vec3::Y)).unwrap();
    assert_eq!(heir.index(), first.index());
    assert_eq!((world.actor_of_body(its_body), world.volume_of_collider(its_collider)), (None, None));
    assert!(world.body_handle(first).is_none() && world.body_mut(first).is_none());
    assert_eq!(world.query_filter(first).unwrap_err(), Error::StaleActor(first));
    assert_eq!(world.rapier().bodies.len(), 2);
}

#[test]
fn an_actor_with_only_triggers_needs_no_body() {
    let mut world = weightless();
    world.spawn(zone_at(Vec3::ZERO)).unwrap();
    let ghost = world.spawn(Actor::kinematic().at(Vec3::X * 5.0).volume(Volume::sphere(0.5, PLAYER))).unwrap();
    world.move_to(ghost, Vec3::ZERO).unwrap();
    assert_eq!(run(&mut world, 1), [FOUND]);
    assert_eq!((world.rapier().bodies.len(), world.rapier().colliders.len()), (0, 0));
}

#[test]
fn an_impulse_wakes_a_body_and_its_actor_follows() {
    let (mut world, _, sleeper) = asleep();
    world.body_mut(sleeper).unwrap().apply_impulse(Vec3::Y * 5.0, true);
    assert_eq!(run(&mut world, 20), [SEPARATED]);
    assert_eq!(world.pose(sleeper).as_ref(), Some(body(&world, sleeper).position()));
    assert!(position(&world, sleeper).y > 1.4);
}

#[test]
fn a_joint_swings_an_actor_through_a_zone() {
    let mut world = weightless();
    world.set_gravity(Vec3::Y * -9.81).unwrap();
    world.spawn(zone_at(Vec3::Y * -3.0)).unwrap();
    let bob = world.spawn(crate_at(Vec3::X * 3.0)).unwrap();
    let its_body = world.body_handle(bob).unwrap();
    let pivot = world.rapier_mut().insert_body(RigidBodyBuilder::fixed());
    world.rapier_mut().insert_impulse_joint(
        pivot,
        its_body,
        SphericalJointBuilder::new().local_anchor2(Vec3::X * -3.0),
    );
    assert_eq!(run(&mut world, 100), [FOUND, SEPARATED]);
    assert!((position(&world, bob).length() - 3.0).abs() < 0.05);
}

#[test]
fn rapiers_rays_see_each_solid_where_the_last_step_left_it() {
    let mut world = weightless();
    for kind in [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic] {
        let actor = world.spawn(Actor::new(kind).volume(Volume::sphere(0.5, WALL).solid())).unwrap();
        for (dt, x) in [(DT, 10.0), (0.0, 20.0), (DT, 30.0)] {
            world.move_to(actor, Vec3::X * x).unwrap();
            world.set_velocity(actor, if kind == BodyKind::Fixed { Vec3::ZERO } else { Vec3::Z * 300.0 }).unwrap();
            world.step(dt).unwrap();
            assert_eq!(under(&world, Vec3::X * x), Some(actor), "{kind:?} at {x}");
        }
        world.despawn(actor).unwrap();
    }
}

#[test]
fn colliders_of_no_actor_block_and_never_report() {
    let mut world = HitWorld::new();
    world.report(Groups::all(), Groups::all());
    world.pass_through(Groups::all(), Groups::all());
    world.rapier_mut().insert_collider(ColliderBuilder::cuboid(5.0, 0.5, 5.0), None);
    let falling = world.spawn(crate_at(Vec3::Y * 3.0)).unwrap();
    assert_eq!(run(&mut world, 120), []);
    assert!((position(&world, falling).y - 1.0).abs() < 0.01);
}

#[test]
fn a_body_of_no_actor_is_simulated_in_a_world_with_no_actors() {
    let mut world = HitWorld::new();
    let (stone, _) = world.rapier_mut().insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
    run(&mut world, 60);
    assert!((world.rapier().bodies[stone].translation().y + 4.9).abs() < 0.1);
}

#[test]
fn rapiers_user_data_stays_the_users() {
    let (mut world, _) = with_floor();
    let actor = world.spawn(crate_at(Vec3::Y).user_data(7)).unwrap();
    let its_collider = collider(&world, actor);
    assert_eq!((body(&world, actor).user_data, world.rapier().colliders[its_collider].user_data), (0, 0));
    world.body_mut(actor).unwrap().user_data = u128::MAX;
    world.rapier_mut().colliders[its_collider].user_data = 42;
    world.set_shape(volume(&world, actor), Shape::sphere(0.5)).unwrap();
    world.set_groups(volume(&world, actor), PLAYER).unwrap();
    assert_eq!(run(&mut world, 60), [FOUND]);
    assert_eq!((body(&world, actor).user_data, world.rapier().colliders[its_collider].user_data), (u128::MAX, 42));
    assert_eq!(world.user_data(actor), Some(7));
}

#[test]
fn clearing_the_world_empties_rapier_and_leaves_its_handles_stale() {
    let (mut world, _, sleeper) = asleep();
    let old = world.body_handle(sleeper).unwrap();
    world.rapier_mut().insert_collider(ColliderBuilder::ball(1.0), None);
    world.clear();
    assert_eq!((world.rapier().bodies.len(), world.rapier().colliders.len()), (0, 0));
    let fresh = [0.5, 5.0].map(|y| world.spawn(crate_at(Vec3::Y * y)).unwrap());
    assert_eq!(run(&mut world, 30), []);
    assert!(world.rapier().bodies.get(old).is_none() && position(&world, fresh[0]).y < -0.5);
}

#[test]
fn a_solid_that_is_no_longer_swept_stops_paying_for_it_unless_the_user_asked() {
    let mut world = weightless();
    let [ours, theirs] = [0.0, 5.0].map(|x| world.spawn(crate_at(Vec3::X * x)).unwrap());
    world.body_mut(theirs).unwrap().enable_ccd(true);
    for swept in [true, false] {
        [ours, theirs].into_iter().for_each(|actor| world.set_swept(volume(&world, actor), swept).unwrap());
        assert_eq!([ours, theirs].map(|actor| body(&world, actor).is_ccd_enabled()), [swept, true]);
    }
}

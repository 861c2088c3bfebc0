//! What stands still falls asleep, and then costs nothing.

use crate::kit::*;

fn awake(world: &HitWorld) -> usize {
    world.rapier().islands.num_active_bodies()
}

fn statue(number: u16) -> Actor {
    let pose =
        Pose3::from_parts(Vec3::new(f32::from(number) * 7.3, 0.9, 311.7), Quat::from_rotation_y(f32::from(number)));
    Actor::kinematic().at(pose).volume(Volume::capsule(0.5, 0.4, MONSTER).solid())
}

#[test]
fn turned_kinematic_solids_fall_asleep_and_move_again_when_told() {
    let mut world = weightless();
    let statues: Vec<_> = (0..100).map(|number| world.spawn(statue(number)).unwrap()).collect();
    for shift in [Vec3::ZERO, Vec3::X] {
        let goals: Vec<_> = statues.iter().map(|&statue| (statue, position(&world, statue) + shift)).collect();
        world.move_all(goals.clone()).unwrap();
        run(&mut world, 60);
        assert_eq!(awake(&world), 0);
        assert!(goals.iter().all(|&(statue, goal)| body(&world, statue).translation() == goal));
    }
}

#[test]
fn a_pendulum_swings_on_from_a_turned_kinematic_solid() {
    let mut world = HitWorld::new();
    let post = world.spawn(statue(1)).unwrap();
    let (top, turned) = (position(&world, post), world.pose(post).unwrap().rotation);
    let bob = world.spawn(crate_at(top + turned * Vec3::X * 3.0).at(turned)).unwrap();
    let [post_body, bob_body] = [post, bob].map(|actor| world.body_handle(actor).unwrap());
    world.rapier_mut().insert_impulse_joint(
        post_body,
        bob_body,
        SphericalJointBuilder::new().local_anchor2(Vec3::X * -3.0),
    );
    run(&mut world, 200);
    assert!((position(&world, bob).distance(top) - 3.0).abs() < 0.05 && !body(&world, bob).is_sleeping());
}

#[test]
fn a_body_that_is_made_fixed_lets_the_world_rest() {
    let ways: [fn(&mut HitWorld); 3] = [
        |world| {
            let actor = world.spawn(crate_at(Vec3::ZERO).velocity(Vec3::X)).unwrap();
            run(world, 2);
            world.body_mut(actor).unwrap().set_body_type(RigidBodyType::Fixed, true);
        },
        |world| {
            let hand = world.spawn(Actor::kinematic()).unwrap();
            let rock = world.spawn(Actor::fixed().volume(Volume::sphere(0.5, WALL).solid())).unwrap();
            world.attach(rock, hand, Vec3::Y).unwrap();
            run(world, 2);
            world.detach(rock).unwrap();
        },
        |world| {
            let (rock, _) =
                world.rapier_mut().insert(RigidBodyBuilder::dynamic().linvel(Vec3::X), ColliderBuilder::ball(0.5));
            run(world, 2);
            world.rapier_mut().bodies[rock].set_body_type(RigidBodyType::Fixed, true);
            world.spawn(Actor::from_body(rock)).unwrap();
        },
    ];
    for (number, way) in ways.into_iter().enumerate() {
        let mut world = weightless();
        way(&mut world);
        run(&mut world, 3);
        assert_eq!(awake(&world), 0, "way {number}");
    }
}

#[test]
fn a_stack_whose_top_carries_a_solid_falls_asleep() {
    let (mut world, _) = with_floor();
    let stack = [0.5, 1.5, 2.5].map(|y| world.spawn(crate_at(Vec3::new(y * 0.1, y, 0.0))).unwrap());
    let flag = world.spawn(statue(1)).unwrap();
    world.attach(flag, stack[2], Vec3::Y).unwrap();
    run(&mut world, 400);
    assert_eq!(awake(&world), 0);
}

#[test]
fn an_actor_follows_a_body_that_moves_and_falls_asleep_within_one_long_step() {
    let mut world = weightless();
    let actor = world.spawn(crate_at(Vec3::ZERO).velocity(Vec3::X * 0.001)).unwrap();
    world.step(500.0).unwrap();
    assert!(position(&world, actor).x > 0.1);
    assert_eq!(position(&world, actor), body(&world, actor).translation());
}

//! Joints to disabled bodies, multibodies and soft bodies.

use crate::kit::*;

fn ball(x: f32) -> Actor {
    Actor::dynamic().at(Vec3::X * x).volume(Volume::sphere(0.3, CRATE).solid().swept())
}

/// Three balls in a row, as a multibody whose root is the first.
fn chain(world: &mut HitWorld) -> [ActorId; 3] {
    let balls = [0.0, 1.0, 2.0].map(|x| world.spawn(ball(x)).unwrap());
    for pair in balls.map(|ball| world.body_handle(ball).unwrap()).windows(2) {
        world.rapier_mut().insert_multibody_joint(
            pair[0],
            pair[1],
            SphericalJointBuilder::new().local_anchor1(Vec3::X),
        );
    }
    run(world, 3);
    balls
}

#[test]
fn a_joint_to_a_disabled_body_holds_once_both_its_bodies_are_enabled() {
    let mut world = weightless();
    let [post, door, _bystander] = [0.0, 2.0, 9.0].map(|x| world.spawn(ball(x)).unwrap());
    let [post_body, door_body] = [post, door].map(|actor| world.body_handle(actor).unwrap());
    [post, door].into_iter().for_each(|actor| world.body_mut(actor).unwrap().set_enabled(false));
    run(&mut world, 1);
    world.rapier_mut().insert_impulse_joint(
        post_body,
        door_body,
        FixedJointBuilder::new().local_anchor1(Vec3::X * 2.0),
    );
    for actor in [post, door] {
        run(&mut world, 2);
        world.body_mut(actor).unwrap().set_enabled(true);
    }
    world.set_velocity(post, Vec3::X * 2.0).unwrap();
    run(&mut world, 60);
    assert!(position(&world, door).abs_diff_eq(Vec3::X * 3.0, 0.05));
}

#[test]
fn a_link_of_a_multibody_cannot_be_moved_directly() {
    let mut world = weightless();
    let ([.., link], hand) = (chain(&mut world), world.spawn(Actor::kinematic()).unwrap());
    let refusals = [
        world.move_to(link, Vec3::Y),
        world.move_all([(link, Vec3::Y)]),
        world.spin_to(link, Vec3::Y, Vec3::Y),
        world.teleport(link, Vec3::Y),
        world.set_velocity(link, Vec3::Y),
        world.attach(link, hand, Vec3::Y),
    ];
    assert!(refusals.into_iter().all(|refusal| refusal.unwrap_err().to_string().contains("link of a multibody")));
}

#[test]
fn the_links_of_a_multibody_share_the_teleport_of_its_root() {
    for through_rapier in [false, true] {
        let mut world = weightless();
        let [root, _, last] = chain(&mut world);
        world.spawn(zone_at(Vec3::new(2.0, 0.0, 25.0))).unwrap();
        match through_rapier {
            true => world.body_mut(root).unwrap().set_translation(Vec3::Z * 50.0, true),
            false => world.teleport(root, Vec3::Z * 50.0).unwrap(),
        }
        assert_eq!(run(&mut world, 3), []);
        assert!(position(&world, last).abs_diff_eq(Vec3::new(2.0, 0.0, 50.0), 1e-3));
    }
}

#[test]
fn the_root_of_a_multibody_takes_a_velocity_and_can_be_carried() {
    let mut world = weightless();
    let [root, _, last] = chain(&mut world);
    world.set_velocity(root, Vec3::X * 6.0).unwrap();
    run(&mut world, 10);
    assert!((position(&world, last).x - 3.0).abs() < 0.01);
    let hand = world.spawn(Actor::kinematic().velocity(Vec3::Y * 6.0)).unwrap();
    world.attach(root, hand, Vec3::ZERO).unwrap();
    run(&mut world, 10);
    assert!((position(&world, last).y - 1.0).abs() < 0.01);
}

#[test]
fn a_link_that_is_disabled_or_no_longer_dynamic_loses_its_joints() {
    let changes: [fn(&mut RigidBody); 2] =
        [|body| body.set_enabled(false), |body| body.set_body_type(RigidBodyType::Fixed, true)];
    for change in changes {
        let mut world = weightless();
        let [.., last] = chain(&mut world);
        change(world.body_mut(last).unwrap());
        run(&mut world, 3);
        assert_eq!(world.rapier().multibody_joints().count(), 1);
    }
}

#[test]
fn a_soft_bodys_surface_cannot_be_a_volume_and_its_frame_cannot_be_moved() {
    let mut world = HitWorld::new();
    let cloth = world.rapier_mut().insert_soft_body(SoftBodyBuilder::cloth(Vec3::ZERO, Vec3::X, Vec3::Z, 3, 3));
    let cloth = &world.rapier().soft_bodies[cloth];
    let (frame, surface) = (cloth.root_body(), cloth.collision_mesh().unwrap().collider());
    let refusal = world.spawn(Actor::from_body(frame).volume(Volume::collider(surface, CRATE))).unwrap_err();
    assert!(refusal.to_string().contains("soft body"));
    let actor = world.spawn(Actor::from_body(frame).volume(Volume::sphere(1.0, CRATE))).unwrap();
    assert!(matches!(world.move_to(actor, Vec3::Y), Err(Error::CannotMove(..))));
    run(&mut world, 30);
    assert!(position(&world, actor).y < -1.0);
}

#[test]
fn a_multibody_joint_that_rapier_refuses_leaves_the_others_as_they_were() {
    // A second parent, a loop, and a body to itself.
    for (refused, steps_first) in [(2, 1), (3, 0), (2, 2)].into_iter().flat_map(|it| [(it, 0), (it, 2)]) {
        let mut world = weightless();
        let actors = [0.0, 2.0, -9.0, 4.0, 9.0].map(|x| world.spawn(crate_at(Vec3::X * x)).unwrap());
        let mut join = |(parent, child): (usize, usize), steps: usize| {
            let [parent, child] = [parent, child].map(|number| world.body_handle(actors[number]).unwrap());
            let joint = SphericalJointBuilder::new().local_anchor1(Vec3::X * 2.0);
            let handle = world.rapier_mut().insert_multibody_joint(parent, child, joint);
            run(&mut world, steps);
            handle
        };
        let first = join((0, 1), steps_first).unwrap();
        let second = join((1, 3), steps_first).unwrap();
        join(refused, 0);
        world.despawn(actors[4]).unwrap();
        world.set_velocity(actors[0], Vec3::Y).unwrap();
        run(&mut world, 30);
        let joints = &world.rapier().multibody_joints;
        assert_eq!([first, second].map(|joint| joints.get(joint).map(|(_, link)| link)), [Some(1), Some(2)]);
        assert_eq!(joints.multibodies().count(), 1);
        assert!((position(&world, actors[3]).y - 0.5).abs() < 0.01 && position(&world, actors[2]).y == 0.0);
        for actor in &actors[..4] {
            world.despawn(*actor).unwrap();
            run(&mut world, 2);
        }
    }
}

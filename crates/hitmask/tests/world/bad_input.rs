//! Bad input gets an error that names the cause, and changes nothing.

use hitmask::prelude::*;
use hitmask::rapier3d::prelude::SharedShape;
use hitmask::{Error, Propagation, Query, Shape, TreeNode, VolumeTree};

use crate::support::*;

#[track_caller]
fn refused<T: std::fmt::Debug>(
    world: &mut HitWorld,
    cause: &str,
    call: impl FnOnce(&mut HitWorld) -> Result<T, Error>,
) {
    let before = (world.checksum(), world.stats(), world.rapier().colliders.len());
    let message = call(world).unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not name {cause:?}");
    assert_eq!((world.checksum(), world.stats(), world.rapier().colliders.len()), before);
}

#[test]
fn a_bad_shape_is_refused_wherever_it_is_given() {
    let mut world = arena();
    let (actor, volume) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ATTACK).solid());
    let shapes = [
        ("sphere's radius", Shape::sphere(-1.0)),
        ("capsule's half length", Shape::capsule(f32::NAN, 1.0)),
        ("box's half side", Shape::cuboid(Vec3::new(1.0, f32::INFINITY, 1.0))),
        ("lozenge's radius", Shape::lozenge(1.0, 1.0, -0.1)),
        ("normal has length zero", Shape::half_space(Vec3::ZERO)),
        ("normal is not finite", Shape::half_space(Vec3::NAN)),
        ("no members", Shape::union([])),
        ("sphere's radius", Shape::union([(Pose3::IDENTITY, Shape::sphere(f32::NAN))])),
        ("vertex 3", Shape::mesh(Vec3::AXES, [[0, 1, 3]])),
        ("vertex is not finite", Shape::mesh([Vec3::X, Vec3::Y, Vec3::NAN], [[0, 1, 2]])),
        ("size", SharedShape::cone(f32::NAN, 1.0).into()),
        ("corner", SharedShape::segment(Vec3::ZERO, Vec3::NAN).into()),
    ];
    for (cause, shape) in shapes {
        let (good, bad) = (Volume::sphere(1.0, ENEMY).solid(), Volume::new(shape.clone(), ENEMY));
        refused(&mut world, cause, |world| world.spawn(Actor::dynamic().volume(good).volume(bad.clone())));
        refused(&mut world, cause, |world| world.add_volume(actor, bad));
        refused(&mut world, cause, |world| world.set_shape(volume, shape.clone()));
        refused(&mut world, cause, |world| world.query(&Query::shape(shape, Vec3::ZERO, ATTACK)));
    }
    refused(&mut world, "cannot be solid", |world| world.add_volume(actor, Volume::tree(&arm(), ENEMY).solid()));
}

#[test]
fn a_number_that_is_not_finite_is_refused() {
    let mut world = arena();
    let (actor, volume) = put(&mut world, Vec3::ZERO, Volume::tree(&arm(), ATTACK));
    let other = enemy(&mut world, Vec3::X);
    let poses = [
        ("position", Pose3::from_translation(Vec3::INFINITY)),
        ("rotation is not finite", Pose3::from_rotation(Quat::NAN)),
        ("rotation has length zero", Pose3::from_rotation(Quat::from_array([0.0; 4]))),
    ];
    for (cause, pose) in poses {
        let fine = Pose3::from_translation(Vec3::Y);
        refused(&mut world, cause, |world| world.spawn(Actor::fixed().at(pose)));
        refused(&mut world, cause, |world| world.add_volume(actor, Volume::sphere(1.0, ENEMY).at(pose)));
        refused(&mut world, cause, |world| world.move_to(actor, pose));
        refused(&mut world, cause, |world| world.teleport(actor, pose));
        refused(&mut world, cause, |world| world.move_all([(other, fine), (actor, pose)]));
        refused(&mut world, cause, |world| world.set_offset(volume, pose));
        refused(&mut world, cause, |world| world.restart(volume, pose));
        refused(&mut world, cause, |world| world.attach(other, actor, pose));
        refused(&mut world, cause, |world| world.pose_tree(volume, &[fine, fine, pose]));
    }
    for dt in [-DT, f32::NAN, f32::INFINITY] {
        refused(&mut world, "time step", |world| world.step(dt));
        refused(&mut world, "skin", |world| world.set_skin(dt));
    }
    refused(&mut world, "velocity", |world| world.set_velocity(actor, Vec3::NAN));
    refused(&mut world, "gravity", |world| world.set_gravity(Vec3::NAN));
    refused(&mut world, "turn", |world| world.spin_to(actor, Vec3::X, Vec3::NAN));
    refused(&mut world, "direction", |world| world.query(&Query::ray(Vec3::ZERO, Vec3::ZERO, 1.0, ENEMY)));
    refused(&mut world, "length", |world| world.query(&Query::ray(Vec3::ZERO, Vec3::X, f32::NAN, ENEMY)));
    refused(&mut world, "3 nodes, but 1 poses", |world| world.pose_tree(volume, &[Pose3::IDENTITY]));
}

#[test]
fn a_rotation_of_another_length_is_normalised_and_scales_nothing() {
    let mut world = arena();
    let (sword, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ATTACK).at(Vec3::X));
    let victim = enemy(&mut world, Vec3::NEG_Z);
    world.move_to(sword, yaw(90.0) * 3.0).unwrap();
    assert_eq!(step_hits(&mut world, sword), [victim]);
}

#[test]
fn a_stale_handle_is_an_error_or_nothing_even_when_its_slot_is_reused() {
    let mut world = arena();
    let (actor, volume) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ATTACK));
    let other = enemy(&mut world, Vec3::ZERO);
    world.despawn(actor).unwrap();
    for _ in 0..2 {
        refused(&mut world, "stale", |world| world.despawn(actor));
        refused(&mut world, "stale", |world| world.move_all([(other, Vec3::X), (actor, Vec3::X)]));
        refused(&mut world, "stale", |world| world.spawn(Actor::fixed().owner(actor)));
        refused(&mut world, "stale", |world| world.attach(other, actor, Vec3::ZERO));
        refused(&mut world, "stale", |world| world.set_enabled(volume, false));
        refused(&mut world, "stale", |world| world.remove_volume(volume));
        assert_eq!((world.pose(actor), world.groups(volume), world.touches(actor).count()), (None, None, 0));
        assert!(world.mask(actor).touching().is_empty());
        world.step(DT).unwrap();
        put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ATTACK));
        world.step(DT).unwrap();
    }
}

#[test]
fn there_is_no_65th_group() {
    assert_eq!(Groups::bit(63), Ok(GHOST));
    assert!(Groups::bit(64).unwrap_err().to_string().contains("64 groups"));
}

#[test]
fn nothing_can_own_or_carry_itself() {
    let mut world = arena();
    let [a, b, c] = [(); 3].map(|()| enemy(&mut world, Vec3::ZERO));
    for (lower, upper) in [(b, a), (c, b)] {
        world.set_owner(lower, upper).unwrap();
        world.attach(lower, upper, Vec3::X).unwrap();
    }
    for other in [a, c] {
        refused(&mut world, "own owner", |world| world.set_owner(a, other));
        refused(&mut world, "own carrier", |world| world.attach(a, other, Vec3::X));
    }
    refused(&mut world, "attached", |world| world.move_to(b, Vec3::X));
}

#[test]
fn a_bad_tree_names_its_node_or_its_limit() {
    let mut nodes = VolumeTree::builder();
    nodes.add(None, TreeNode::new("Head").bound(Shape::sphere(-1.0), Propagation::None));
    assert!(nodes.build().unwrap_err().to_string().contains("\"Head\": a sphere's radius"));

    let chain = |length: usize| {
        let mut nodes = VolumeTree::builder();
        let link = TreeNode::new("Link").at(Vec3::X).bound(Shape::sphere(0.1), Propagation::Continue);
        (0..length).fold(None, |parent, _| Some(nodes.add(parent, link.clone())));
        nodes.build()
    };
    assert!(chain(VolumeTree::MAX_DEPTH + 1).unwrap_err().to_string().contains("depth"));
    let (mut world, deepest) = (arena(), chain(VolumeTree::MAX_DEPTH).unwrap());
    [ATTACK, ENEMY].into_iter().for_each(|group| _ = put(&mut world, Vec3::ZERO, Volume::tree(&deepest, group)));
    assert_eq!(step(&mut world), [FOUND]);
}

#[test]
fn a_bulk_move_that_fails_leaves_nothing_for_the_next_step_and_one_that_repeats_an_actor_keeps_its_order() {
    let mut world = arena();
    let [moved, other] = [(); 2].map(|()| enemy(&mut world, Vec3::ZERO));
    world.step(DT).unwrap();
    refused(&mut world, "position", |world| world.move_all([(moved, Vec3::X), (other, Vec3::NAN)]));
    world.step(DT).unwrap();
    assert_eq!(world.stats().changed_volumes, 0);
    world.move_all([(moved, Vec3::X), (other, Vec3::Y), (moved, Vec3::Z)]).unwrap();
    assert_eq!([moved, other].map(|actor| world.pose(actor).unwrap().translation), [Vec3::Z, Vec3::Y]);
}

//! The checksum covers all that can change a later step.

use std::collections::HashMap;
use std::f32::consts::PI;

use hitmask::prelude::*;
use hitmask::rapier3d::prelude::*;
use hitmask::{Propagation, Shape, TreeNode, VolumeTree};

use crate::support::*;

fn head(name: &str, radius: f32, flag: Propagation) -> VolumeTree {
    let mut nodes = VolumeTree::builder();
    let head = nodes.add(None, TreeNode::new(name).bound(Shape::sphere(radius), flag));
    nodes.add(head, TreeNode::new("Hat").bound(Shape::sphere(0.1), Propagation::None));
    nodes.build().unwrap()
}

/// Checks that no two of these worlds have one checksum.
#[track_caller]
fn all_differ<T>(variants: impl IntoIterator<Item = T>, build: impl Fn(&mut HitWorld, T)) {
    let mut seen = HashMap::new();
    for (number, variant) in variants.into_iter().enumerate() {
        let mut world = arena();
        build(&mut world, variant);
        assert_eq!(seen.insert(world.checksum(), number), None, "variant {number} has an earlier one's checksum");
    }
}

#[test]
fn shapes_count_by_their_contents_and_not_by_their_boxes() {
    let half_square = |corner: Vec3| Shape::mesh([Vec3::X, Vec3::Y, corner], [[0, 1, 2]]);
    let with_inner = |x: f32| {
        Shape::union([
            (Pose3::IDENTITY, Shape::sphere(2.0)),
            (Pose3::from_translation(Vec3::X * x), Shape::sphere(0.1)),
        ])
    };
    let hill = |middle: f32| SharedShape::heightfield(Array2::new(2, 2, vec![0.0, middle, 0.0, 1.0]), Vec3::ONE).into();
    let shapes = [
        half_square(Vec3::ZERO),
        half_square(Vec3::X + Vec3::Y),
        with_inner(0.0),
        with_inner(1.0),
        hill(0.2),
        hill(0.3),
        Shape::cuboid(Vec3::ONE),
        SharedShape::cylinder(1.0, 1.0).into(),
        SharedShape::cone(1.0, 1.0).into(),
    ];
    all_differ(shapes, |world, shape| _ = put(world, Vec3::ZERO, Volume::new(shape, ENEMY)));
}

#[test]
fn trees_count_with_their_shapes_names_and_flags() {
    let trees = [
        head("Head", 0.1, Propagation::Continue),
        head("Head", 0.5, Propagation::Continue),
        head("Skull", 0.1, Propagation::Continue),
        head("Head", 0.1, Propagation::None),
        head("Head", 0.1, Propagation::UseObbs),
    ];
    all_differ(trees, |world, tree| _ = put(world, Vec3::ZERO, Volume::tree(&tree, ENEMY)));
}

#[test]
fn kinship_counts_even_through_a_removed_owner() {
    all_differ([(0, false), (1, false), (0, true)], |world, (archer, touches_kin)| {
        let archers = [Vec3::X, Vec3::Z].map(|at| enemy(world, at));
        let bow = world.spawn(Actor::kinematic().owner(archers[archer])).unwrap();
        let arrow = Actor::kinematic().owner(bow);
        world.spawn(if touches_kin { arrow.touches_kin() } else { arrow }).unwrap();
        world.despawn(bow).unwrap();
    });
}

#[test]
fn edits_that_no_step_has_seen_count() {
    let hand = arm().find("Hand").unwrap();
    type Edit<'a> = &'a dyn Fn(&mut HitWorld, ActorId, VolumeId) -> Result<(), hitmask::Error>;
    let edits: [Edit; 11] = [
        &|_, _, _| Ok(()),
        &|world, actor, _| world.spin_to(actor, yaw(180.0), Vec3::Y * PI),
        &|world, actor, _| world.spin_to(actor, yaw(180.0), Vec3::Y * -PI),
        &|world, actor, _| world.move_to(actor, Vec3::ZERO),
        &|world, actor, _| world.teleport(actor, Vec3::ZERO),
        &|world, _, volume| world.restart(volume, Vec3::X),
        &|world, _, volume| world.restart(volume, Vec3::Z),
        &|world, _, volume| world.pose_node(volume, hand, Vec3::Y),
        &|world, _, volume| {
            world.set_tree(volume, &arm(), Some(&[Vec3::ZERO, Vec3::X, Vec3::Y].map(Pose3::from_translation)))
        },
        &|world, _, volume| world.set_offset(volume, Vec3::Y),
        &|world, _, _| world.spawn(Actor::fixed()).and_then(|actor| world.despawn(actor)),
    ];
    all_differ(edits, |world, edit| {
        let actor =
            world.spawn(Actor::kinematic().velocity(Vec3::X).volume(Volume::tree(&arm(), ATTACK).swept())).unwrap();
        let volume = world.volumes(actor).next().unwrap();
        edit(world, actor, volume).unwrap();
    });
}

#[test]
fn rapiers_settings_count() {
    let edits: [fn(&mut PhysicsWorld, RigidBodyHandle, ColliderHandle); 13] = [
        |_, _, _| {},
        |rapier, body, _| rapier.bodies[body].set_linear_damping(1.0),
        |rapier, body, _| rapier.bodies[body].set_gravity_scale(0.5, true),
        |rapier, body, _| rapier.bodies[body].add_force(Vec3::X, true),
        |rapier, body, _| rapier.bodies[body].set_additional_mass(3.0, true),
        |rapier, body, _| rapier.bodies[body].lock_rotations(true, true),
        |rapier, _, collider| rapier.colliders[collider].set_friction(0.1),
        |rapier, _, collider| rapier.colliders[collider].set_density(2.0),
        |rapier, _, collider| rapier.colliders[collider].set_collision_groups(InteractionGroups::none()),
        |rapier, _, collider| rapier.colliders[collider].set_shape(SharedShape::ball(2.0)),
        |rapier, _, _| _ = rapier.insert_collider(ColliderBuilder::ball(1.0), None),
        |rapier, body, _| {
            _ = rapier.insert_impulse_joint(body, RigidBodyHandle::from_raw_parts(0, 0), FixedJointBuilder::new())
        },
        |rapier, _, _| rapier.integration_parameters.num_solver_iterations += 1,
    ];
    all_differ(edits, |world, edit| {
        world.spawn(Actor::dynamic()).unwrap();
        let actor = world.spawn(Actor::dynamic().volume(Volume::sphere(1.0, ENEMY).solid())).unwrap();
        let (body, volume) = (world.body_handle(actor).unwrap(), world.volumes(actor).next().unwrap());
        let collider = world.collider_handle(volume).unwrap();
        edit(world.rapier_mut(), body, collider);
    });
}

#[test]
fn a_move_to_where_an_actor_is_counts_even_before_it_has_a_velocity() {
    all_differ([false, true], |world, is_held| {
        let actor = world.spawn(Actor::kinematic()).unwrap();
        if is_held {
            world.move_to(actor, Vec3::ZERO).unwrap();
        }
    });
}

#[test]
fn every_layer_of_voxels_counts() {
    all_differ(0..=24, |world, hole| {
        let cells: Vec<_> = (0..24).filter(|&layer| layer != hole).map(|layer| IVector::Y * layer).collect();
        put(world, Vec3::ZERO, Volume::new(SharedShape::voxels(Vec3::splat(0.11), &cells), ENEMY));
    });
}

#[test]
fn the_couplings_of_a_multibody_count() {
    all_differ([None, Some(2.0), Some(3.0)], |world, ratio| {
        let rapier = world.rapier_mut();
        let (mut parent, mut joint) = (rapier.insert_body(RigidBodyBuilder::fixed()), None);
        for _ in 0..2 {
            let (link, _) = rapier.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.2));
            (joint, parent) = (rapier.insert_multibody_joint(parent, link, RevoluteJointBuilder::new(Vec3::Z)), link);
        }
        let (multibody, _) = rapier.multibody_joints.get_mut(joint.unwrap()).unwrap();
        if let Some(coeff) = ratio {
            let gears =
                MultibodyDofCoupling { link1: 1, dof1: 0, axis1: 3, link2: 2, dof2: 0, axis2: 3, coeff, offset: 0.0 };
            multibody.add_dof_coupling(gears);
        }
    });
}

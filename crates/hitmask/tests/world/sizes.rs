//! Bones that squash and stretch.

use hitmask::prelude::*;
use hitmask::{Clip, Event, NodeId, Propagation, Query, Shape, TreeNode, VolumeTree};

use crate::support::{ATTACK, DT, ENEMY, arena, put, step, touching_parts};

/// An arm that is a box from 0 to 1 m along X, with a fist of 0.1 m at its end.
fn arm() -> (VolumeTree, NodeId) {
    let (mut nodes, limb) = (VolumeTree::builder(), Shape::cuboid(Vec3::new(0.5, 0.05, 0.05)));
    let arm = nodes.add(None, TreeNode::new("Arm").bound_at(Vec3::X * 0.5, limb, Propagation::Continue));
    nodes.add(arm, TreeNode::new("Fist").at(Vec3::X).bound(Shape::sphere(0.1), Propagation::None));
    (nodes.build().unwrap(), arm)
}

/// How far along X the figure goes, to the millimetre.
fn extent(world: &HitWorld) -> Option<f32> {
    let hit = world.search(&Query::ray(Vec3::X * 10.0, Vec3::NEG_X, 20.0, ATTACK)).nearest().unwrap();
    hit.map(|hit| ((10.0 - hit.distance) * 1e3).round() / 1e3)
}

#[test]
fn a_scale_moves_and_sizes_what_is_under_its_node_until_the_next_plain_pose() {
    let (mut world, (tree, _)) = (arena(), arm());
    let (_, volume) = put(&mut world, Vec3::ZERO, Volume::tree(&tree, ATTACK));
    for (scales, expected) in
        [([2.0, 1.0], Some(2.2)), ([1.0, 3.0], Some(1.3)), ([1.0, 0.0], Some(1.0)), ([0.0, 1.0], None)]
    {
        world.pose_scaled_tree(volume, tree.rest_poses(), &scales.map(Vec3::splat)).unwrap();
        step(&mut world);
        assert_eq!(extent(&world), expected, "{scales:?}");
    }
    world.pose_tree(volume, tree.rest_poses()).unwrap();
    step(&mut world);
    assert_eq!(extent(&world), Some(1.1));
}

#[test]
fn bad_scales_are_refused_and_change_nothing() {
    let (mut world, (tree, _)) = (arena(), arm());
    let (_, volume) = put(&mut world, Vec3::ZERO, Volume::tree(&tree, ATTACK));
    let before = world.checksum();
    for scales in [&[Vec3::ONE][..], &[Vec3::ONE, Vec3::NAN]] {
        assert!(world.pose_scaled_tree(volume, tree.rest_poses(), scales).is_err());
    }
    assert_eq!(world.checksum(), before);
}

#[test]
fn a_limb_that_stretches_and_springs_back_within_a_step_touches_what_it_reaches() {
    for (place, expected) in [(2.1, Some(0.25)), (3.2, None)] {
        let (mut world, (tree, arm)) = (arena(), arm());
        let (actor, volume) = put(&mut world, Vec3::ZERO, Volume::tree(&tree, ATTACK).swept());
        put(&mut world, Vec3::X * place, Volume::sphere(0.1, ENEMY));
        let sizes = [(0.0, Vec3::ONE), (DT / 2.0, Vec3::new(3.0, 1.0, 1.0)), (DT, Vec3::ONE)];
        world.play(volume, &Clip::builder(&tree).sizes(arm, sizes).build().unwrap().once()).unwrap();
        step(&mut world);
        let fraction = world.events().iter().find_map(Event::found).map(|touch| touch.fraction());
        assert_eq!(fraction.is_some(), expected.is_some());
        assert!(fraction.zip(expected).is_none_or(|(a, b)| (a - b).abs() < 0.02), "{fraction:?}");
        assert_eq!(touching_parts(&world, actor), [""; 0]);
    }
}

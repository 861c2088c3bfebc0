//! The largest inputs that the limits allow neither hang nor overflow the stack.

use hitmask::prelude::*;
use hitmask::{Error, NodeId, Propagation, Shape, TreeNode, VolumeTree};

use crate::support::*;

/// A chain of the greatest depth, whose tip is a part, and each other node of which has this bound or none.
fn deepest_tree(bound: Option<Propagation>) -> (VolumeTree, NodeId) {
    let mut nodes = VolumeTree::builder();
    let bone = bound.into_iter().fold(TreeNode::new("Bone"), |node, flag| node.bound(Shape::sphere(1.0), flag));
    let last = (1..VolumeTree::MAX_DEPTH).fold(None, |parent, _| Some(nodes.add(parent, bone.clone())));
    let tip = nodes.add(last, TreeNode::new("Tip").bound(Shape::sphere(0.1), Propagation::None));
    (nodes.build().unwrap(), tip)
}

/// Runs on a thread with the default stack of 2 MiB.
fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn the_longest_chain_of_the_deepest_trees_is_swept() {
    on_a_small_stack(|| {
        let (mut world, (tree, tip)) = (arena(), deepest_tree(None));
        let links: Vec<_> = (0..33).map(|_| put(&mut world, Vec3::ZERO, Volume::tree(&tree, ATTACK).swept())).collect();
        let attached: Vec<_> =
            links.windows(2).map(|pair| world.attach_to_node(pair[1].0, pair[0].1, tip, Vec3::ZERO)).collect();
        assert!(attached[..31].iter().all(Result::is_ok) && matches!(attached[31], Err(Error::OverLimit { .. })));
        let target = enemy(&mut world, Vec3::X * 5.0);
        world.step(DT).unwrap();
        world.move_to(links[0].0, Vec3::X * 10.0).unwrap();
        assert_eq!(step_hits(&mut world, target).len(), 32);
    });
}

#[test]
fn two_trees_with_a_gate_at_every_level_are_swept_against_each_other() {
    on_a_small_stack(|| {
        let (mut world, (tree, _)) = (arena(), deepest_tree(Some(Propagation::UseObbs)));
        let (mover, _) = put(&mut world, Vec3::X * -5.0, Volume::tree(&tree, ATTACK).swept());
        put(&mut world, Vec3::ZERO, Volume::tree(&tree, ENEMY));
        world.move_to(mover, Vec3::X * 5.0).unwrap();
        assert_eq!(step(&mut world), [FOUND, SEPARATED]);
    });
}

#[test]
fn unions_that_share_their_members_build_at_once_and_are_refused_past_the_limit() {
    let doubled =
        |shape: Shape, _| Shape::union([Vec3::ZERO, Vec3::X].map(|at| (Pose3::from_translation(at), shape.clone())));
    let mut world = arena();
    let (_, volume) = put(&mut world, Vec3::ZERO, Volume::new((0..22).fold(Shape::sphere(1.0), doubled), ENEMY));
    let refusal = world.set_shape(volume, (0..40).fold(Shape::sphere(1.0), doubled)).unwrap_err();
    assert!(refusal.to_string().contains("nested unions"));
    put(&mut world, Vec3::X * 22.5, Volume::sphere(0.1, ATTACK));
    put(&mut world, Vec3::new(11.0, 1.5, 0.0), Volume::sphere(0.1, ATTACK));
    assert_eq!(step(&mut world), [FOUND]);
}

#[test]
fn a_very_long_chain_of_owners_changes_sides_and_is_cleared() {
    on_a_small_stack(|| {
        let mut world = arena();
        let first = world.spawn(Actor::fixed()).unwrap();
        let last = (0..100_000).fold(first, |owner, _| world.spawn(Actor::fixed().owner(owner)).unwrap());
        world.add_volume(last, Volume::sphere(1.0, ATTACK)).unwrap();
        let king = enemy(&mut world, Vec3::ZERO);
        world.set_owner(first, king).unwrap();
        assert_eq!(step(&mut world), []);
        world.clear();
        assert_eq!(world.stats().actors, 0);
    });
}

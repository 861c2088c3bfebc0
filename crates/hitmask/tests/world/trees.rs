//! Volume trees: flags, parts, poses and subtrees.

use hitmask::prelude::*;
use hitmask::{Propagation, Query, Shape, TreeNode, VolumeTree};

use crate::support::*;

/// The parts of a tree that a small ball hits at each point.
fn probe<const N: usize>(tree: &VolumeTree, points: [Vec3; N]) -> [String; N] {
    let mut world = arena();
    let (model, _) = put(&mut world, Vec3::ZERO, Volume::tree(tree, ENEMY));
    let (ball, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.01, ATTACK));
    points.map(|point| {
        world.move_to(ball, point).unwrap();
        world.step(DT).unwrap();
        touching_parts(&world, model).join(" ")
    })
}

/// A parent with a ball of radius 1 and an L-shaped mesh at y = 0.5, and a child that sticks out of it along X.
fn family(edit: impl FnOnce(TreeNode) -> TreeNode) -> VolumeTree {
    let corners = [[0.0, 0.0], [0.6, 0.0], [0.0, 0.1], [0.0, 0.6], [0.1, 0.0]].map(|[x, z]| Vec3::new(x, 0.5, z));
    let mut nodes = VolumeTree::builder();
    let parent = nodes.add(None, edit(TreeNode::new("Parent").mesh(corners, [[0, 1, 2], [0, 3, 4]])));
    nodes.add(parent, TreeNode::new("Child").at(Vec3::X).bound(Shape::sphere(0.3), Propagation::None));
    nodes.build().unwrap()
}

/// In the parent's bound alone, on its mesh, in both bounds, and in the child's alone.
const POINTS: [Vec3; 4] = [Vec3::ZERO, Vec3::new(0.05, 0.5, 0.05), Vec3::new(0.8, 0.0, 0.0), Vec3::new(1.2, 0.0, 0.0)];

#[test]
fn each_flag_passes_the_test_on_as_the_table_says() {
    let with = |flag| probe(&family(|node| node.bound(Shape::sphere(1.0), flag)), POINTS);
    assert_eq!(with(Propagation::None), ["Parent", "Parent", "Parent", ""]);
    assert_eq!(with(Propagation::UseTriangles), ["", "Parent", "Child", ""]);
    assert_eq!(with(Propagation::UseObbs), ["", "Parent", "Child", ""]);
    assert_eq!(with(Propagation::Continue), ["Parent", "Parent", "Parent Child", "Child"]);
    assert_eq!(probe(&family(|node| node), POINTS), ["", "", "Child", "Child"]);
}

#[test]
fn a_bound_for_the_own_mesh_alone_leaves_the_children_free() {
    let with = |flag| probe(&family(|node| node.bound(Shape::sphere(1.0), flag).own_mesh_only()), POINTS);
    assert_eq!(with(Propagation::UseObbs), ["", "Parent", "Child", "Child"]);
    assert_eq!(with(Propagation::None), ["Parent", "Parent", "Parent Child", "Child"]);
}

#[test]
fn a_box_at_the_cutoff_depth_counts_as_a_hit() {
    let in_the_crook = [Vec3::new(0.22, 0.5, 0.22)];
    let with = |depth| {
        probe(&family(|node| node.bound(Shape::sphere(1.0), Propagation::UseObbs).obb_depth(depth)), in_the_crook)
    };
    assert_eq!([with(0), with(1), with(9)], [["Parent"], [""], [""]]);
}

#[test]
fn a_gate_with_nothing_behind_it_is_a_part_and_a_tree_with_no_bound_is_its_triangles() {
    let only = |node: TreeNode| {
        let mut nodes = VolumeTree::builder();
        nodes.add(None, node);
        probe(&nodes.build().unwrap(), [Vec3::ZERO, Vec3::splat(1.0 / 3.0)])
    };
    assert_eq!(only(TreeNode::new("Gate").bound(Shape::sphere(0.1), Propagation::UseObbs)), ["Gate", ""]);
    assert_eq!(only(TreeNode::new("Mesh").mesh(Vec3::AXES, [[0, 1, 2]])), ["", "Mesh"]);
    assert_eq!(only(TreeNode::new("Nothing")), ["", ""]);
}

#[test]
fn a_tree_is_one_touch_whose_parts_follow_the_pose_of_its_own_actor() {
    let (mut world, arm) = (arena(), arm());
    let [(bent, volume), (straight, _)] = [(); 2].map(|()| put(&mut world, Vec3::ZERO, Volume::tree(&arm, ENEMY)));
    put(&mut world, Vec3::X, Volume::sphere(0.3, ATTACK));
    assert_eq!(step(&mut world), [FOUND, FOUND]);
    assert!(world.events()[0].touch().unwrap().seen_by(bent).unwrap().mine().parts().contains("Elbow"));
    world.pose_node(volume, arm.find("Hand").unwrap(), Vec3::Y * 0.2).unwrap();
    assert_eq!(step(&mut world), []);
    assert_eq!(
        (touching_parts(&world, bent).join(" "), touching_parts(&world, straight).join(" ")),
        ("Elbow Hand".into(), "Elbow".into())
    );
}

#[test]
fn a_part_that_is_switched_off_is_not_hit_but_its_children_are() {
    let (mut world, arm) = (arena(), arm());
    let (model, volume) = put(&mut world, Vec3::ZERO, Volume::tree(&arm, ENEMY));
    put(&mut world, Vec3::ZERO, Volume::sphere(5.0, ATTACK));
    let [elbow, hand] = ["Elbow", "Hand"].map(|name| arm.find(name).unwrap());
    world.set_part_enabled(volume, elbow, false).unwrap();
    assert_eq!((step(&mut world), touching_parts(&world, model)), (vec![FOUND], vec!["Hand".to_owned()]));
    world.set_part_enabled(volume, hand, false).unwrap();
    assert_eq!(step(&mut world), [SEPARATED]);
    world.set_part_enabled(volume, elbow, true).unwrap();
    assert_eq!((step(&mut world), touching_parts(&world, model)), (vec![FOUND], vec!["Elbow".to_owned()]));
}

#[test]
fn a_subtree_attached_to_its_node_lies_where_it_did_with_groups_of_its_own() {
    let (mut world, arm) = (arena(), arm());
    let (_, body) = put(&mut world, Vec3::Y, Volume::tree(&arm, ENEMY));
    let forearm = arm.subtree("Elbow").unwrap();
    let (claw, _) = put(&mut world, Vec3::ZERO, Volume::tree(&forearm, ATTACK));
    world.attach_to_node(claw, body, arm.find("Elbow").unwrap(), Pose3::IDENTITY).unwrap();
    let hits = world.query(&Query::shape(Shape::sphere(0.01), Vec3::new(2.0, 1.0, 0.0), ATTACK)).unwrap();
    let hand = hits[0].side.parts().iter().next().unwrap();
    assert_eq!((hand.name, forearm.source(hand.node)), ("Hand", arm.find("Hand")));
}

#[test]
fn a_touch_goes_on_while_a_shape_becomes_a_tree_and_back_and_what_the_tree_carried_is_let_go() {
    let (mut world, arm) = (arena(), arm());
    let (model, volume) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ENEMY));
    let (trap, _) = put(&mut world, Vec3::X, Volume::sphere(0.3, ATTACK));
    assert_eq!(step(&mut world), [FOUND]);
    world.set_tree(volume, &arm, None).unwrap();
    assert_eq!((step(&mut world), touching_parts(&world, model)), (vec![], vec!["Elbow".to_owned()]));
    world.attach_to_node(trap, volume, arm.find("Elbow").unwrap(), Vec3::ZERO).unwrap();
    world.set_shape(volume, Shape::sphere(1.0)).unwrap();
    assert_eq!((step(&mut world), touching_parts(&world, model), world.carrier(trap)), (vec![], vec![], None));
}

#[test]
fn a_bad_pose_anywhere_in_a_long_list_is_refused_and_changes_nothing() {
    let mut nodes = VolumeTree::builder();
    (0..9).for_each(|_| _ = nodes.add(None, TreeNode::new("Ball").bound(Shape::sphere(0.1), Propagation::None)));
    let mut world = arena();
    let (_, body) = put(&mut world, Vec3::ZERO, Volume::tree(&nodes.build().unwrap(), ENEMY));
    let faults =
        [Pose3::from_translation(Vec3::Z * f32::INFINITY), Pose3::from_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0))];
    for (place, fault) in (0..9).flat_map(|place| faults.map(|fault| (place, fault))) {
        let (before, mut poses) = (world.checksum(), [Pose3::from_translation(Vec3::X * place as f32); 9]);
        let good = std::mem::replace(&mut poses[place], fault);
        assert!(world.pose_tree(body, &poses).is_err() && world.checksum() == before, "{fault:?} at {place}");
        // The next is then the second posing of its step, and the one after that the first.
        world.pose_tree(body, &[good; 9]).unwrap();
        if fault == faults[1] {
            world.step(DT).unwrap();
        }
    }
}

//! Scaling a tree, switching off a limb, cutting to a pose and blending two.

use hitmask::prelude::*;
use hitmask::rapier3d::prelude::SharedShape;
use hitmask::{Error, Propagation, Query, Shape, TreeNode, VolumeTree, blend_poses};

use crate::support::*;

/// How far along X a ray from far out on +X first meets an enemy.
fn outer_edge(world: &HitWorld) -> f32 {
    100.0 - world.search(&Query::ray(Vec3::X * 100.0, Vec3::NEG_X, 200.0, ENEMY)).nearest().unwrap().unwrap().distance
}

#[test]
fn a_giant_plays_the_same_poses_and_what_it_holds_follows_its_hand() {
    let (mut world, tree) = (arena(), arm());
    let (_, body) = put(&mut world, Vec3::ZERO, Volume::tree(&tree, ENEMY).scaled(3.0));
    let [shoulder, hand] = ["Shoulder", "Hand"].map(|name| tree.find(name).unwrap());
    let held = world.spawn(Actor::kinematic()).unwrap();
    world.attach_to_node(held, body, hand, Vec3::Y).unwrap();
    assert!((outer_edge(&world) - 6.3).abs() < 1e-4 && world.scale(body) == Some(3.0));

    world.pose_tree(body, world.tree(body).unwrap().clone().rest_poses()).unwrap();
    world.pose_node(body, hand, Vec3::X * 2.0).unwrap();
    world.pose_node(body, hand, yaw(10.0)).unwrap();
    assert!((outer_edge(&world) - 9.3).abs() < 1e-4);
    world.set_scale(body, 0.5).unwrap();
    assert!((outer_edge(&world) - 1.55).abs() < 1e-4);
    step(&mut world);

    let (pin, _) = put(&mut world, yaw(45.0) * Vec3::X * 1.54, Volume::sphere(0.001, ATTACK).swept());
    world.pose_node(body, shoulder, yaw(90.0)).unwrap();
    assert_eq!(step_hits(&mut world, pin).len(), 1);
    assert!(world.position(held).unwrap().distance(Vec3::new(0.0, 1.0, -1.5)) < 1e-5);
    world.set_tree(body, &tree, None).unwrap();
    assert!((outer_edge(&world) - 1.05).abs() < 1e-4, "another tree keeps the volume's scale");
}

#[test]
fn every_kind_of_shape_in_a_tree_is_scaled() {
    let corners = [Vec3::new(1.0, -1.0, -1.0), Vec3::new(1.0, 1.0, -1.0), Vec3::new(1.0, 0.0, 2.0), Vec3::NEG_X];
    let faces = [[0, 1, 2], [0, 1, 3], [1, 2, 3], [2, 0, 3]];
    let bounds = [
        Shape::lozenge(0.6, 1.0, 0.4),
        Shape::union([(Pose3::from_translation(Vec3::X * 0.5), Shape::capsule(1.0, 0.5))]),
        Shape::mesh(corners, faces),
        Shape::filled_mesh(corners, faces),
        Shape::convex_hull(corners),
        SharedShape::round_cylinder(1.0, 0.7, 0.3).into(),
    ];
    let bound = |shape: Shape| TreeNode::new("Part").bound_at(Vec3::X, shape, Propagation::None);
    for node in bounds.map(bound).into_iter().chain([TreeNode::new("Skin").mesh(corners.map(|at| at + Vec3::X), faces)])
    {
        let (mut world, mut nodes) = (arena(), VolumeTree::builder());
        nodes.add(None, node.clone().at(Vec3::X));
        put(&mut world, Vec3::ZERO, Volume::tree(&nodes.build().unwrap(), ENEMY).scaled(2.5));
        assert!((outer_edge(&world) - 7.5).abs() < 2e-3, "{} for {node:?}", outer_edge(&world));
    }
}

#[test]
fn a_bad_scale_is_refused_with_its_cause_and_changes_nothing() {
    let mut world = arena();
    let (_, body) = put(&mut world, Vec3::ZERO, Volume::tree(&arm(), ENEMY));
    let (_, ball) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ENEMY));
    world.pose_tree(body, &[Pose3::from_translation(Vec3::X * 9.0); 3]).unwrap();
    let before = world.checksum();
    for bad in [-1.0, 0.0, f32::NAN, f32::INFINITY] {
        assert!(world.set_scale(body, bad).unwrap_err().to_string().contains("a volume's scale"));
        assert!(world.spawn(Actor::fixed().volume(Volume::tree(&arm(), ENEMY).scaled(bad))).is_err());
    }
    assert!(world.set_scale(body, 1e38).is_err() && world.set_scale(ball, 2.0) == Err(Error::NotATree(ball)));
    assert!(world.spawn(Actor::fixed().volume(Volume::sphere(1.0, ENEMY).scaled(2.0))).is_err());
    assert_eq!(world.checksum(), before);
}

#[test]
fn a_limb_is_switched_off_and_on_with_all_under_it_and_stays_so_at_another_scale() {
    let (mut world, tree) = (arena(), arm());
    let (figure, body) = put(&mut world, Vec3::ZERO, Volume::tree(&tree, ENEMY));
    put(&mut world, Vec3::ZERO, Volume::sphere(9.0, ATTACK));
    for (node, enabled, parts) in
        [("Hand", false, &["Elbow"][..]), ("Shoulder", false, &[]), ("Elbow", true, &["Elbow", "Hand"])]
    {
        world.set_limb_enabled(body, tree.find(node).unwrap(), enabled).unwrap();
        world.set_scale(body, world.scale(body).unwrap() * 1.1).unwrap();
        step(&mut world);
        assert_eq!(touching_parts(&world, figure), parts);
    }
}

#[test]
fn a_teleported_tree_and_its_sword_sweep_nothing_and_a_later_pose_sweeps_from_there() {
    let (mut world, tree) = (arena(), arm());
    let (_, body) = put(&mut world, Vec3::ZERO, Volume::tree(&tree, GHOST));
    let (sword, blade) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ATTACK).swept());
    world.attach_to_node(sword, body, tree.find("Hand").unwrap(), Vec3::ZERO).unwrap();
    let [_, after_the_cut] = [45.0, 110.0].map(|angle| enemy(&mut world, yaw(angle) * Vec3::X * 2.0));
    step(&mut world);
    let turned = |angle: f32| [Pose3::from_rotation(yaw(angle)), tree.rest_poses()[1], tree.rest_poses()[2]];
    world.restart_here(blade).unwrap();
    world.teleport_tree(body, &turned(90.0)).unwrap();
    world.pose_tree(body, &turned(130.0)).unwrap();
    assert_eq!(step_hits(&mut world, sword), [after_the_cut]);
}

#[test]
fn a_blend_turns_by_the_shortest_arc_and_refuses_a_bad_weight_or_count() {
    let (from, towards) = ([Pose3::from_rotation(yaw(170.0))], [Pose3::from_parts(Vec3::X * 4.0, yaw(-110.0))]);
    let mut poses = from;
    assert!(
        blend_poses(&mut poses, &[], 0.5).is_err()
            && blend_poses(&mut poses, &towards, f32::NAN).is_err()
            && poses == from
    );
    blend_poses(&mut poses, &towards, 0.25).unwrap();
    assert!(poses[0].translation == Vec3::X && (poses[0].rotation * Vec3::X).distance(yaw(190.0) * Vec3::X) < 1e-4);
}

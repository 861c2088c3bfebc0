//! Mirror images of trees.

use hitmask::prelude::*;
use hitmask::rapier3d::prelude::SharedShape;
use hitmask::{Error, Propagation, Query, Shape, TreeNode, VolumeTree, mirrored_pose};

use crate::support::Dice;

#[test]
fn a_mirrored_tree_is_hit_by_the_mirror_images_of_the_rays_that_hit_the_tree() {
    let (mut dice, mut hits) = (Dice::new(7), 0);
    let mirror = |point: Vec3| point.with_z(-point.z);
    for _ in 0..20 {
        let (corners, faces) = ([(); 4].map(|()| dice.vector(1.0)), [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]]);
        let shapes = [
            Shape::convex_hull(corners),
            Shape::filled_mesh(corners, faces),
            Shape::union([
                (dice.pose(0.5), Shape::convex_hull(corners)),
                (dice.pose(0.5), dice.bounded_shape(0.2, 0.6)),
            ]),
            SharedShape::cone(0.5, 0.3).into(),
        ];
        let mut nodes = VolumeTree::builder();
        let root = nodes.add(None, TreeNode::new("Root").at(dice.pose(1.0)));
        for shape in shapes {
            nodes
                .add(root, TreeNode::new("Part").at(dice.pose(1.0)).bound_at(dice.pose(0.5), shape, Propagation::None));
        }
        let gate = TreeNode::new("Mesh").bound(Shape::sphere(2.0), Propagation::UseTriangles);
        nodes.add(root, gate.mesh(corners, faces));
        let (tree, turned) = (nodes.build().unwrap(), dice.pose(1.0));

        let worlds =
            [(tree.clone(), turned), (tree.mirrored().unwrap(), mirrored_pose(&turned))].map(|(tree, pose)| {
                let mut world = HitWorld::inline();
                let (_, [volume]) = world.spawn_with(Actor::kinematic(), [Volume::tree(&tree, Groups::all())]).unwrap();
                world.pose_node(volume, root, pose).unwrap();
                world
            });
        for _ in 0..50 {
            let from = dice.vector(1.0).normalize() * 9.0;
            let way = dice.vector(1.5) - from;
            let [hit, image] =
                [(&worlds[0], from, way), (&worlds[1], mirror(from), mirror(way))].map(|(world, from, way)| {
                    world.search(&Query::ray(from, way, 20.0, Groups::all())).nearest().unwrap().map(|hit| hit.distance)
                });
            assert!((hit.unwrap_or(-1.0) - image.unwrap_or(-1.0)).abs() < 1e-3, "{hit:?} and {image:?}");
            hits += usize::from(hit.is_some());
        }
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn a_shape_that_cannot_be_mirrored_is_refused() {
    let mut nodes = VolumeTree::builder();
    nodes.add(None, TreeNode::new("Sail").bound(SharedShape::triangle(Vec3::X, Vec3::Y, Vec3::Z), Propagation::None));
    assert!(matches!(nodes.build().unwrap().mirrored(), Err(Error::UnsupportedShape(_))));
}

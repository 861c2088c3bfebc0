//! Rays at a scaled tree that has every kind of round shape, on nodes that are stretched and turned.
//! Each ray's hit is a point that the library has on a shape's surface, and so the page must too.

use hitmask::prelude::*;
use hitmask::record::{Names, Recording};
use hitmask::{Clip, Propagation, Query, Recorder, Shape, TreeNode, VolumeTree};

use crate::Result;
use crate::swordsman::BODY;

pub fn record() -> Result<Recording> {
    let pair = [
        (Pose3::translation(0.1, 0.0, 0.0), Shape::sphere(0.1)),
        (Pose3::rotation(Vec3::Z), Shape::capsule(0.2, 0.05)),
    ];
    let shapes = [
        Shape::sphere(0.2),
        Shape::capsule(0.2, 0.1),
        Shape::cuboid(Vec3::new(0.1, 0.2, 0.3)),
        Shape::lozenge(0.2, 0.1, 0.05),
        Shape::union(pair),
    ];
    let mut builder = VolumeTree::builder();
    let root = builder.add(None, TreeNode::new("Root"));
    let add = |(shape, x): (Shape, u8)| {
        builder.add(root, TreeNode::new("Part").at(Vec3::X * 2.0 * f32::from(x)).bound(shape, Propagation::None))
    };
    let nodes: Vec<_> = shapes.into_iter().zip(0..).map(add).collect();
    let tree = builder.build()?;
    let mut clip = Clip::builder(&tree);
    for &node in &nodes {
        clip = clip.keys(node, [(0.0, Quat::IDENTITY), (1.0, Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 0.5)))]);
        clip = clip.sizes(node, [(0.0, Vec3::new(1.5, 2.0, 0.7))]);
    }

    let mut world = HitWorld::inline();
    world.record(Recorder::last(10.0))?;
    world.record_history(BODY, 4);
    let (_, [body]) = world.spawn_with(Actor::kinematic(), [Volume::tree(&tree, BODY).scaled(1.5)])?;
    world.play(body, &clip.build()?)?;
    for step in 1..=40 {
        world.step(1.0 / 60.0)?;
        let centre = world.node_pose(body, nodes[step % nodes.len()]).ok_or("no such node")?.translation;
        let way = Vec3::new(0.2, (step as f32).sin(), (step as f32).cos());
        world.past(step as f64)?.search(&Query::ray(centre - 2.0 * way, way, 9.0, BODY)).nearest()?;
    }
    Ok(Recording::of(&world, &Names::default())?)
}

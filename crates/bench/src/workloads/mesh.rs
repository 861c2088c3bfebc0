//! One large mesh behind a gate, with small shapes passing through its surface.

use std::f32::consts::TAU;

use hitmask::{BodyKind, Pose3, Propagation, Quat, Shape, TreeNode, Vec3, VolumeTree};

use super::walk::{between, direction, seeded};
use crate::scene::{DT, Form, PROJECTILE, RED, Scene, VolumeSpec};

const RADIUS: f32 = 5.0;

/// A lumpy ball of at least this many triangles.
fn rock(triangles: usize) -> TreeNode {
    let side = (triangles as f32 / 2.0).sqrt().ceil() as u32;
    let grid = |count: u32| (0..count).flat_map(move |row| (0..count).map(move |column| (row, column)));
    let vertices = grid(side + 1).map(|(row, column)| {
        // The poles stay open, so that no triangle has zero area.
        let (down, round) = ((row + 1) as f32 / (side + 2) as f32 * TAU / 2.0, column as f32 / side as f32 * TAU);
        let lump = 0.3 * (5.0 * down).sin() * (7.0 * round).cos();
        Vec3::new(down.sin() * round.cos(), down.cos(), down.sin() * round.sin()) * (RADIUS + lump)
    });
    let corners = grid(side).map(|(row, column)| row * (side + 1) + column);
    let faces = corners.flat_map(|at| [[at, at + 1, at + side + 1], [at + 1, at + side + 2, at + side + 1]]);
    TreeNode::new("Rock").mesh(vertices.collect::<Vec<_>>(), faces.collect::<Vec<_>>())
}

/// The rock behind a gate with this flag, and 30 spheres, capsules and boxes that never leave the gate.
pub fn mesh(triangles: usize, flag: Propagation) -> Scene {
    let (mut scene, mut rng) = (Scene { reported: vec![(PROJECTILE, RED)], ..Scene::default() }, seeded());
    let mut nodes = VolumeTree::builder();
    nodes.add(None, rock(triangles).bound(Shape::sphere(RADIUS + 1.0), flag));
    let tree = Form::Tree(nodes.build().expect("the rock is a sound mesh"));
    let kit = scene.add_kit(BodyKind::Fixed, [VolumeSpec::trigger(tree, RED)]);
    scene.add_actor(kit, Pose3::IDENTITY);

    let forms = [Form::Sphere(0.2), Form::Capsule { half_length: 0.3, radius: 0.1 }, Form::Cuboid(Vec3::splat(0.2))];
    let kits = forms.map(|form| scene.add_kit(BodyKind::Kinematic, [VolumeSpec::trigger(form, PROJECTILE)]));
    let probe = |kit| (scene.add_actor(kit, Pose3::IDENTITY), direction(&mut rng), between(&mut rng, 0.0, TAU));
    let mut probes: Vec<_> = kits.into_iter().cycle().take(30).map(probe).collect();
    scene.scripts.push(Box::new(move |input| {
        for (actor, axis, angle) in &mut probes {
            *angle += DT;
            let rotation = Quat::from_axis_angle(*axis, *angle);
            let position = rotation * axis.any_orthonormal_vector() * (RADIUS + 0.9 * (6.0 * *angle).sin());
            input.place(*actor, Pose3::from_parts(position, rotation));
        }
    }));
    scene
}

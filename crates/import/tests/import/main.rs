//! Importing, through the public API.

#[cfg(feature = "aseprite")]
mod aseprite;
#[cfg(feature = "aseprite")]
mod aseprite_writer;
#[cfg(feature = "gltf")]
mod attack_markers;
mod bone_names;
mod borrowed_clips;
mod clips;
#[cfg(feature = "gltf")]
mod compression;
mod engine_names;
mod figure;
mod fitting;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gltf")]
mod gltf_faults;
mod late_clips;
mod levels;
#[cfg(feature = "gltf")]
mod misreads;
#[cfg(all(feature = "gltf", feature = "nif"))]
mod mutation;
#[cfg(feature = "nif")]
mod nif;
#[cfg(feature = "nif")]
mod nif_marks;
#[cfg(feature = "nif")]
mod nif_writer;
mod proxies;
#[cfg(all(feature = "gltf", feature = "nif"))]
mod public_models;
#[cfg(feature = "gltf")]
mod round_trip;
#[cfg(feature = "gltf")]
mod sharing;
mod shots;
mod tight_fitting;
mod turned_boxes;
mod warnings;

use hitmask_import::{Importer, Model, SceneGraph, SceneMesh, SceneNode, WarningKind};
use hitmask_physics::{Actor, HitWorld, Pose3, Query, QueryHit, Shape, ShapeView, Vec3, Volume, groups};

groups! { MODEL = 0 }

/// One of the project's own model files.
#[cfg(any(feature = "gltf", feature = "nif"))]
fn sample(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models").join(name)
}

/// A closed box between two corners.
fn box_mesh(min: impl Into<Vec3>, max: impl Into<Vec3>) -> SceneMesh {
    let ends = [min.into(), max.into()];
    let corners: Vec<_> = (0..8).map(|i| Vec3::new(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z)).collect();
    let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    SceneMesh::new(corners, faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect::<Vec<_>>())
}

/// A node whose mesh is a box with these half sides, by its scale.
fn cube(name: &str, half: impl Into<Vec3>) -> SceneNode {
    SceneNode::new(name).mesh(box_mesh(-Vec3::ONE, Vec3::ONE)).scale(half.into())
}

/// A graph of nodes, each with the index of its parent.
fn graph(nodes: impl IntoIterator<Item = (Option<usize>, SceneNode)>) -> SceneGraph {
    let mut graph = SceneGraph::new("test.model");
    for (parent, node) in nodes {
        graph.add(parent, node);
    }
    graph
}

fn import(nodes: impl IntoIterator<Item = (Option<usize>, SceneNode)>) -> Model {
    Importer::new().import(&graph(nodes)).unwrap()
}

/// A model standing in a world of its own.
struct Target(HitWorld);

impl Target {
    fn of(model: &Model) -> Self {
        Self::posed(model, model.tree().rest_poses())
    }

    fn posed(model: &Model, poses: &[Pose3]) -> Self {
        let mut world = HitWorld::inline();
        world.spawn(Actor::fixed().volume(Volume::tree(model.tree(), MODEL).posed(poses))).unwrap();
        Self(world)
    }

    /// What lies within a millimetre of a point.
    fn near(&self, point: impl Into<Vec3>) -> Vec<QueryHit> {
        self.0.query(&Query::shape(Shape::sphere(0.001), point.into(), MODEL)).unwrap()
    }

    /// The parts there, sorted.
    fn parts(&self, point: impl Into<Vec3>) -> Vec<String> {
        let hits = self.near(point);
        let mut names: Vec<_> = hits.iter().flat_map(|hit| hit.side.parts().names()).map(str::to_owned).collect();
        names.sort();
        names
    }

    fn holds(&self, point: impl Into<Vec3>) -> bool {
        !self.near(point).is_empty()
    }

    /// Asserts that the surface crosses the line from the origin to this point, just there.
    #[track_caller]
    fn ends_at(&self, point: impl Into<Vec3>) {
        let point: Vec3 = point.into();
        let step = point.normalize() * 0.01;
        assert_eq!((self.holds(point - step), self.holds(point + step)), (true, false), "at {point}");
    }
}

fn warned(model: &Model) -> Vec<(WarningKind, &str)> {
    model.warnings().iter().map(|warning| (warning.kind(), warning.node().unwrap_or(""))).collect()
}

/// The share of a model's skinned vertices that its volumes hold in a pose.
fn coverage(model: &Model, poses: &[Pose3]) -> f32 {
    let (target, frames) = (Target::posed(model, poses), model.frames(poses));
    let skins = model.meshes().iter().filter(|mesh| mesh.is_skinned());
    let held: Vec<_> = skins.flat_map(|mesh| mesh.vertices(&frames)).map(|vertex| target.holds(vertex)).collect();
    held.iter().filter(|&&is_held| is_held).count() as f32 / held.len() as f32
}

/// How far each part of a model at rest reaches along a direction of length 1.
fn reach(model: &Model, way: Vec3) -> Vec<f32> {
    let frames = model.frames(&[]);
    let reach = |(node, offset, shape): (hitmask_physics::NodeId, &Pose3, &Shape)| {
        let (half, radius) = match shape.view() {
            ShapeView::Sphere { radius } => (Vec3::ZERO, radius),
            ShapeView::Capsule { half_length, radius } => (Vec3::Y * half_length, radius),
            ShapeView::Cuboid { half_sides } => (half_sides, 0.0),
            other => panic!("{other:?}"),
        };
        let pose = frames[node.index()] * *offset;
        pose.translation.dot(way) + (pose.rotation.inverse() * way).abs().dot(half) + radius
    };
    model.tree().parts().map(reach).collect()
}

//! Stores each shape, tree and clip once. Two that were built alike are one.

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::tape::{ClipKeys, NodeKeys, Surface};
use hitmask_physics::{Pose3, Shape, VolumeTree};
use rustc_hash::FxHashMap;

use super::keys::channels;
use super::place_of;
use crate::format::{self, Content, Member, Node, Part, Place};

#[derive(Default)]
pub struct Library {
    shapes: Shelf<format::Shape>,
    trees: Shelf<format::Tree>,
    clips: Shelf<format::Clip>,
    has_flat_shapes: bool,
    has_deep_shapes: bool,
}

/// A list, and the place in it for each hash.
struct Shelf<T> {
    items: Vec<T>,
    places: FxHashMap<u64, Place>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { items: Vec::new(), places: FxHashMap::default() }
    }
}

impl<T> Shelf<T> {
    fn add(&mut self, hash: u64, item: T) -> Place {
        self.items.push(item);
        *self.places.entry(hash).or_insert(self.items.len() as Place - 1)
    }
}

fn hash_of(value: impl Summed) -> u64 {
    Checksum::of(|sum| _ = sum.add(value))
}

fn numbers(pose: &Pose3) -> format::Pose {
    let ([x, y, z], [i, j, k, w]) = (pose.translation.to_array(), pose.rotation.to_array());
    [x, y, z, i, j, k, w]
}

impl Library {
    pub fn shape(&mut self, shape: &Shape) -> Place {
        let (hash, is_flat) = (hash_of(shape), shape.is_2d());
        if let Some(&place) = self.shapes.places.get(&hash) {
            return place;
        }
        let stored = match Surface::of(shape) {
            Surface::Rounded(half, radius) => format::Shape::Rounded { half_sides: half.into(), radius, is_flat },
            Surface::HalfSpace(normal) => format::Shape::HalfSpace { normal: normal.into() },
            Surface::Mesh(vertices, triangles) => format::Shape::Mesh {
                vertices: vertices.iter().flat_map(|vertex| vertex.to_array()).collect(),
                triangles: triangles.into_iter().flatten().collect(),
                is_flat,
            },
            Surface::Lines(lines) => {
                format::Shape::Lines { points: lines.iter().flatten().flat_map(|point| point.to_array()).collect() }
            }
            Surface::Union(members) => {
                let member = |(pose, shape): &(Pose3, Shape)| Member { pose: numbers(pose), shape: self.shape(shape) };
                format::Shape::Union { members: members.iter().map(member).collect() }
            }
        };
        // A half-space is the ground of either kind of game.
        self.has_deep_shapes |= !is_flat && !matches!(stored, format::Shape::HalfSpace { .. });
        self.has_flat_shapes |= is_flat;
        self.shapes.add(hash, stored)
    }

    /// With the `scale` that it has.
    pub fn tree(&mut self, tree: &VolumeTree, scale: f32) -> Place {
        let hash = Checksum::of(|sum| _ = sum.add(tree).add_all(tree.rest_poses()));
        if let Some(&place) = self.trees.places.get(&hash) {
            return place;
        }
        let nodes = tree.nodes().zip(tree.rest_poses()).map(|(node, rest)| Node {
            name: tree.name(node).unwrap_or_default().to_owned(),
            parent: tree.parent(node).map(place_of),
            rest: numbers(rest),
        });
        let part = |(node, pose, shape)| Part { node: place_of(node), offset: numbers(pose), shape: self.shape(shape) };
        let (parts, box_kind) = (tree.parts().map(part).collect(), tree.box_kind().map(|kind| kind.to_string()));
        self.trees.add(hash, format::Tree { nodes: nodes.collect(), parts, scale, box_kind })
    }

    pub fn clip(&mut self, clip: &ClipKeys) -> Place {
        let digest = clip.digest();
        let hash = hash_of((digest, clip.name()));
        if let Some(&place) = self.clips.places.get(&hash) {
            return place;
        }
        let node = |NodeKeys { positions, rotations, sizes }| channels(&positions, &rotations, &sizes);
        let stored = format::Clip {
            name: clip.name().to_owned(),
            digest: format!("{digest:016x}"),
            duration: clip.duration(),
            frames_per_second: clip.frame_rate().map(|rate| rate.0 as f32),
            nodes: clip.nodes().map(node).collect(),
        };
        self.clips.add(hash, stored)
    }

    /// `None` for a clip that has none.
    pub fn name_of_clip(&self, clip: Place) -> Option<&str> {
        Some(self.clips.items.get(clip as usize)?.name.as_str()).filter(|name| !name.is_empty())
    }

    pub fn put_into(self, content: Content) -> Content {
        let is_flat = self.has_flat_shapes && !self.has_deep_shapes;
        Content { is_flat, shapes: self.shapes.items, trees: self.trees.items, clips: self.clips.items, ..content }
    }
}

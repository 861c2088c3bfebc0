//! Finds the mesh that an Unreal collider stands for.
//!
//! A level has many copies of one mesh. They share a name, or Blender numbers them: `Crate`, `Crate.001`. It numbers
//! their colliders too, but not always alike, so the hierarchy and the positions decide which belongs to which.

use std::collections::HashMap;
use std::ops::Range;

use glamx::{DVec3, Vec3};
use hitmask_physics::rapier3d::parry::bounding_volume::Aabb;
use hitmask_physics::rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::engine_names::without_number;
use crate::graph::{SceneGraph, split_copy_number};
use crate::limits;
use crate::math::extent;
use crate::rig::Rest;

/// A mesh's bounds are grown by this share of their diagonal, since a floor has no thickness.
const MARGIN: f64 = 0.02;

pub(super) struct Owners<'a> {
    graph: &'a SceneGraph,
    /// Each node's place in a depth-first walk, up to the end of all that is under it.
    subtrees: Vec<Range<usize>>,
    /// The nodes of each name, in the order of that walk.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// The same by the name without Blender's number.
    copies: HashMap<&'a str, Vec<usize>>,
    /// The middle of each node's mesh, in the model.
    middles: Vec<Option<Vec3>>,
    /// The bounds of the meshes, by their nodes.
    bounds: Bvh,
}

impl<'a> Owners<'a> {
    pub fn new(graph: &'a SceneGraph, rests: &[Rest]) -> Self {
        let subtrees = subtrees(graph);
        let mut walk: Vec<_> = (0..subtrees.len()).collect();
        walk.sort_by_key(|&node| subtrees[node].start);
        let (mut by_name, mut copies) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for node in walk {
            let name = graph.nodes[node].name.as_str();
            by_name.entry(name).or_default().push(node);
            copies.entry(split_copy_number(name).0).or_default().push(node);
        }
        let bounds = bounds(graph, rests);
        let middles = bounds.iter().map(|aabb| aabb.map(|aabb| aabb.center())).collect();
        let leaves = bounds.iter().enumerate().filter_map(|(node, aabb)| Some((node, (*aabb)?)));
        let bounds = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        Self { graph, subtrees, by_name, copies, middles, bounds }
    }

    /// The node that a collider stands for. `name` is the collider's own, after its prefix.
    pub fn of(&self, collider: usize, name: &str) -> Option<usize> {
        let (name, number) = split_copy_number(name);
        let mut stems = std::iter::successors(Some(name), |name| without_number(name));
        let (stem, copies) = stems.find_map(|stem| Some((stem, self.copies.get(split_copy_number(stem).0)?)))?;
        // `UCX_Crate_00.001` suggests `Crate.001`.
        let suggested = format!("{stem}{number}");
        let is_suggested = |node: &usize| self.graph.nodes[*node].name == suggested;
        let named = self.by_name.get(suggested.as_str()).map_or(&[][..], |named| self.nearest_kin(collider, named));

        let kin = self.nearest_kin(collider, copies);
        let place = |node: &usize| self.subtrees[*node].start;
        let is_kin = |node: &usize| kin.binary_search_by_key(&place(node), place).is_ok();
        let middle = self.middles[collider].unwrap_or_default();
        let point = Aabb::new(middle, middle);
        let around = self.bounds.intersect_aabb(&point).map(|node| node as usize);
        let (suggested_around, others_around): (Vec<_>, Vec<_>) = around.filter(is_kin).partition(is_suggested);

        let named_is_kin = named.iter().any(|node| self.middles[*node].is_some() && is_kin(node));
        // Blender chose any number. Without one the name is the artist's, and `Cube.001` may be no copy of `Cube`.
        let choices: [&[usize]; 4] = match (number.is_empty(), named_is_kin) {
            (true, true) => [&suggested_around, named, &others_around, kin],
            (true, false) | (false, true) => [&suggested_around, &others_around, named, kin],
            (false, false) => [&suggested_around, &others_around, kin, named],
        };
        // Of those that are equally near, the one that the file lists nearest to the collider wins.
        let remoteness = |node: &usize| {
            // The bits of numbers that are not negative are in the order of those numbers.
            let distance = self.middles[*node].map_or(f32::INFINITY, |it| it.distance_squared(middle)).to_bits();
            (distance, node.abs_diff(collider), *node)
        };
        choices.into_iter().find_map(|nodes| nodes.iter().copied().min_by_key(remoteness))
    }

    /// The candidates that are on or under the lowest of a node's ancestors that has any.
    fn nearest_kin<'c>(&self, node: usize, candidates: &'c [usize]) -> &'c [usize] {
        let under = |ancestor: usize| {
            let Range { start, end } = self.subtrees[ancestor];
            let [first, last] = [start, end].map(|at| candidates.partition_point(|&it| self.subtrees[it].start < at));
            Some(&candidates[first..last]).filter(|kin| !kin.is_empty())
        };
        let parent = |&node: &usize| self.graph.nodes[node].parent;
        std::iter::successors(parent(&node), parent).find_map(under).unwrap_or(candidates)
    }
}

fn subtrees(graph: &SceneGraph) -> Vec<Range<usize>> {
    let count = graph.nodes.len();
    let mut sizes = vec![1; count];
    for (node, parent) in (0..count).rev().filter_map(|node| Some((node, graph.nodes[node].parent?))) {
        sizes[parent] += sizes[node];
    }
    // The next free place under each node. The last entry is for the roots.
    let mut next = vec![0; count + 1];
    let subtree = |node: usize| {
        let parent = graph.nodes[node].parent.unwrap_or(count);
        let start = next[parent];
        (next[parent], next[node]) = (start + sizes[node], start + 1);
        start..start + sizes[node]
    };
    (0..count).map(subtree).collect()
}

fn bounds(graph: &SceneGraph, rests: &[Rest]) -> Vec<Option<Aabb>> {
    let mut bounds = Vec::with_capacity(rests.len());
    for (node, rest) in graph.nodes.iter().zip(rests) {
        let transforms = node.instances().map(|instance| rest.transform() * instance);
        let own = extent(transforms.flat_map(|it| node.points().map(move |point| it.transform_point3(point))));
        let own = own.filter(|(min, max)| min.is_finite() && max.is_finite()).map(|(min, max)| {
            // A mesh that is beyond the limit is refused later.
            let within_limit = |corner: DVec3| corner.map(|it| it.clamp(-limits::METRES, limits::METRES)).as_vec3();
            let margin = MARGIN * min.distance(max);
            Aabb::new(within_limit(min - margin), within_limit(max + margin))
        });
        bounds.push(own);
        // An exporter may have moved a node's mesh to a child.
        if let Some(parent) = node.parent.filter(|_| node.is_holder) {
            bounds[parent] = bounds[parent].or(own);
        }
    }
    bounds
}

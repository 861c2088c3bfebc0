//! Finds the mesh that an Unreal collider stands for.
//!
//! A level has many copies of one mesh. They share a name, or Blender numbers them: `Crate`, `Crate.001`. It numbers
//! their colliders too, but not always alike, so the hierarchy and the positions decide which belongs to which.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use glamx::DVec3;

use super::engine_names::without_number;
use crate::graph::{SceneGraph, split_copy_number};
use crate::math::extent;
use crate::rig::Rest;

/// A mesh holds a point that is within this share of its diagonal from its bounds. A floor has no thickness.
const MARGIN: f64 = 0.02;

/// How strong a copy's claim to a collider is. Each field counts only where those before it are equal.
#[derive(PartialEq, PartialOrd)]
struct Claim {
    has_mesh: bool,
    /// Whether it has the collider's number, and whether the collider lies in it. The surer of the two comes first.
    evidence: [bool; 2],
    distance: Option<Reverse<f64>>,
    /// How far apart the file lists the two.
    gap: Reverse<usize>,
}

pub(super) struct Owners<'a> {
    graph: &'a SceneGraph,
    /// Each node's place in a depth-first walk, up to the end of all that is under it.
    subtrees: Vec<Range<usize>>,
    /// The nodes of each name, in the order of that walk.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// The same by the name without Blender's number.
    copies: HashMap<&'a str, Vec<usize>>,
    /// The corners of the bounds of each node's mesh, in the model.
    bounds: Vec<Option<(DVec3, DVec3)>>,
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
        Self { graph, subtrees, by_name, copies, bounds: bounds(graph, rests) }
    }

    /// The node that a collider stands for. `name` is the collider's own, after its prefix.
    pub fn of(&self, collider: usize, name: &str) -> Option<usize> {
        let (name, number) = split_copy_number(name);
        let mut stems = std::iter::successors(Some(name), |name| without_number(name));
        let (stem, copies) = stems.find_map(|stem| Some((stem, self.copies.get(split_copy_number(stem).0)?)))?;
        // `UCX_Crate_00.001` suggests `Crate.001`.
        let suggested = format!("{stem}{number}");
        let middle = self.bounds[collider].map_or(DVec3::ZERO, |(min, max)| min.midpoint(max));
        let best = |candidates: &[usize]| {
            let claim = |&node: &usize| {
                let (holds, is_suggested) = (self.holds(node, middle), self.graph.nodes[node].name == suggested);
                // The artist chose a name with no number, and Blender any other.
                let evidence = if number.is_empty() { [is_suggested, holds] } else { [holds, is_suggested] };
                let distance = self.bounds[node].map(|(min, max)| min.midpoint(max).distance_squared(middle));
                let (distance, gap) = (distance.map(Reverse), Reverse(node.abs_diff(collider)));
                (Claim { has_mesh: distance.is_some(), evidence, distance, gap }, node)
            };
            let claims = self.nearest_kin(collider, candidates).iter().map(claim);
            claims.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, node)| node)
        };
        let copy = best(copies)?;
        match self.by_name.get(suggested.as_str()) {
            // `Cube` and `Cube.001` may be different things, so a chosen name gives way only to a mesh around it.
            Some(named) if number.is_empty() && !self.holds(copy, middle) => best(named),
            _ => Some(copy),
        }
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

    fn holds(&self, node: usize, point: DVec3) -> bool {
        self.bounds[node].is_some_and(|(min, max)| {
            point.max(min).min(max).distance_squared(point) <= MARGIN * MARGIN * min.distance_squared(max)
        })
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

fn bounds(graph: &SceneGraph, rests: &[Rest]) -> Vec<Option<(DVec3, DVec3)>> {
    let mut bounds = Vec::with_capacity(rests.len());
    for (node, rest) in graph.nodes.iter().zip(rests) {
        let transforms = node.instances().map(|instance| rest.transform() * instance);
        let own = extent(transforms.flat_map(|it| node.points().map(move |point| it.transform_point3(point))));
        bounds.push(own);
        // An exporter may have moved a node's mesh to a child.
        if let Some(parent) = node.parent.filter(|_| node.is_holder) {
            bounds[parent] = bounds[parent].or(own);
        }
    }
    bounds
}

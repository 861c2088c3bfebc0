//! Which nodes of a graph become nodes of the volume tree. A node's *place* is its index in that tree.

use crate::bounds::{Draft, Exclusion, Found, Role};
use crate::graph::{SceneGraph, SceneNode};
use crate::rig::Rest;

/// A checked graph in its rest pose, and which of its nodes the tree keeps.
pub(crate) struct Layout<'a> {
    pub graph: &'a SceneGraph,
    pub rests: Vec<Rest>,
    pub roles: Vec<Role>,
    pub exclusions: Vec<Option<Exclusion>>,
    /// Each graph node's place in the tree, if it has one.
    pub places: Vec<Option<usize>>,
    /// The graph node of each tree node.
    pub kept: Vec<usize>,
}

impl<'a> Layout<'a> {
    /// Also gives the bound of each place.
    pub fn new(graph: &'a SceneGraph, rests: Vec<Rest>, found: Found) -> (Self, Vec<Option<Draft>>) {
        let Found { roles, mut drafts, exclusions } = found;
        let kept = kept_nodes(graph, &roles, &drafts);
        let mut places = vec![None; graph.nodes.len()];
        kept.iter().enumerate().for_each(|(place, &node)| places[node] = Some(place));
        let drafts = kept.iter().map(|&node| drafts[node].take()).collect();
        (Self { graph, rests, roles, exclusions, places, kept }, drafts)
    }

    /// The parent of a node of the tree, by their places.
    pub fn parent(&self, place: usize) -> Option<usize> {
        self.places[self.graph.nodes[self.kept[place]].parent?]
    }

    pub fn node(&self, place: usize) -> &SceneNode {
        &self.graph.nodes[self.kept[place]]
    }

    pub fn name(&self, place: usize) -> &str {
        &self.node(place).name
    }

    /// For each place, whether it or one above it passes the test.
    pub fn on_or_under(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut passes: Vec<bool> = Vec::with_capacity(self.kept.len());
        for place in 0..self.kept.len() {
            passes.push(self.parent(place).is_some_and(|parent| passes[parent]) || test(place));
        }
        passes
    }

    pub fn rest(&self, place: usize) -> &Rest {
        &self.rests[self.kept[place]]
    }
}

/// Proxies stay out of the tree, unless something else depends on their node.
fn kept_nodes(graph: &SceneGraph, roles: &[Role], drafts: &[Option<Draft>]) -> Vec<usize> {
    let mut keep: Vec<_> = roles.iter().zip(drafts).map(|(role, draft)| role.keeps_mesh() || draft.is_some()).collect();
    graph.nodes.iter().flat_map(|node| node.skin.as_deref().unwrap_or(&[])).for_each(|&(joint, _)| keep[joint] = true);
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            keep[parent] |= keep[index];
        }
    }
    (0..keep.len()).filter(|&node| keep[node]).collect()
}

//! The parts of a volume tree that a touch names.

use std::fmt;

use smallvec::SmallVec;

use super::VolumeTree;
use crate::handle::NodeId;

/// The parts of a volume tree that were hit: earliest first, and otherwise in the tree's order.
#[derive(Default)]
pub struct Parts {
    tree: Option<VolumeTree>,
    hits: SmallVec<[(f32, NodeId); 6]>,
}

/// A node of a volume tree that was hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part<'a> {
    /// The node.
    pub node: NodeId,
    /// The node's name.
    pub name: &'a str,
    /// How far through the step it was first hit, from 0 to 1. It is 1 where nothing was swept.
    pub fraction: f32,
}

impl Parts {
    /// Each part, once.
    pub fn iter(&self) -> impl Iterator<Item = Part<'_>> {
        self.hits.iter().filter_map(|&(fraction, node)| {
            let name = self.tree.as_ref()?.name(node)?;
            Some(Part { node, name, fraction })
        })
    }

    /// The name of each part.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|part| part.name)
    }

    /// Whether a part of this name was hit.
    pub fn contains(&self, name: &str) -> bool {
        self.names().any(|part| part == name)
    }

    /// Whether there is none, as for a plain shape.
    pub fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    /// Notes a hit on a node. Follow the last with [`settle`](Self::settle).
    pub(crate) fn add(&mut self, tree: &VolumeTree, node: NodeId, fraction: f32) {
        self.tree.get_or_insert_with(|| tree.clone());
        self.hits.push((fraction, node));
    }

    /// Keeps the earliest hit on each node, and puts them in order.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if self.hits.len() > 1 {
            self.hits.sort_unstable_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0)));
            self.hits.dedup_by_key(|hit| hit.1);
            self.hits.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
    }

    pub(crate) fn include(&mut self, other: &Self) {
        if let Some(tree) = &other.tree {
            other.hits.iter().for_each(|&(fraction, node)| self.add(tree, node, fraction));
            self.settle();
        }
    }

    /// Includes nothing if the volume has been given another tree in between, whose nodes have other numbers.
    pub(crate) fn include_of_same_tree(&mut self, other: &Self) {
        if self.tree.as_ref().zip(other.tree.as_ref()).is_some_and(|(a, b)| a.unscaled().is_same(b.unscaled())) {
            self.include(other);
        }
    }

    pub(crate) fn map_fractions(&mut self, map: impl Fn(f32) -> f32) {
        self.hits.iter_mut().for_each(|(fraction, _)| *fraction = map(*fraction));
        self.settle();
    }

    /// Keeps the parts for which `keep` holds, given the node and its fraction.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(NodeId, f32) -> bool) {
        self.hits.retain(|&mut (fraction, node)| keep(node, fraction));
    }

    pub(crate) fn len(&self) -> usize {
        self.hits.len()
    }

    /// Drops the parts that another list lacks.
    pub(crate) fn keep_those_in(&mut self, other: &Self) {
        let mut nodes: SmallVec<[NodeId; 8]> = other.hits.iter().map(|hit| hit.1).collect();
        nodes.sort_unstable();
        self.retain(|node, _| nodes.binary_search(&node).is_ok());
    }

    /// Shows `sift` each set of parts that were hit at one fraction, and keeps those that it leaves.
    pub(crate) fn retain_by_fraction(&mut self, mut sift: impl FnMut(f32, &mut Self)) {
        for together in std::mem::take(&mut self.hits).chunk_by(|a, b| a.0 == b.0) {
            let mut left = Self { tree: self.tree.clone(), hits: together.into() };
            sift(together[0].0, &mut left);
            self.hits.extend(left.hits);
        }
    }

    /// Drops the parts that were hit after this fraction of the step.
    pub(crate) fn cut_after(&mut self, fraction: f32) {
        self.retain(|_, time| time <= fraction);
    }
}

impl Clone for Parts {
    /// Most events have no parts, and are cloned by the thousand.
    #[inline]
    fn clone(&self) -> Self {
        match &self.tree {
            None => Self::default(),
            Some(tree) => Self { tree: Some(tree.clone()), hits: SmallVec::from_slice(&self.hits) },
        }
    }
}

impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

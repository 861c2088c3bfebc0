//! Bounding volume hierarchies: trees of boxes, over a mesh's triangles or over volumes.
//!
//! Each is built once, from the top down. `geometry` walks them.

mod aabb;
mod aabb_tree;
mod box_tree;
mod forest;
mod packed_tree;
mod split;

use wide::f32x4;

pub(crate) use aabb::{Aabb, AabbItem};
pub(crate) use aabb_tree::AabbTree;
pub(crate) use box_tree::{BoxTree, Branch};
pub(crate) use forest::Forest;
pub(crate) use packed_tree::PackedTree;

/// The lowest corners of four boxes and the highest, each as its X, Y and Z.
pub(crate) type Corners = [[f32x4; 3]; 2];

/// A tree of axis-aligned boxes with four children to a node, so that one vector instruction serves all four.
pub(crate) trait Tree {
    /// Its first node, and a box around all. `None` if it is empty.
    fn root(&self) -> Option<(u32, &Aabb)>;

    /// Of boxes that hold a node's children.
    fn corners(&self, node: u32) -> Corners;

    fn child(&self, node: u32, lane: usize) -> Child<'_>;

    /// Starts to bring a child into the cache.
    #[inline(always)]
    fn prefetch(&self, _node: u32, _lane: usize) {}
}

pub(crate) enum Child<'a> {
    Node(u32),
    /// Its items' numbers. A lane that is not used has none.
    Leaf(&'a [u32]),
}

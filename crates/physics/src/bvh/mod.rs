//! Bounding volume hierarchies: trees of boxes, over a mesh's triangles or over volumes.

mod aabb_tree;
mod box_tree;

pub(crate) use aabb_tree::{Aabb, AabbItem, AabbTree, Child, Quad};
pub(crate) use box_tree::{BoxTree, Branch};

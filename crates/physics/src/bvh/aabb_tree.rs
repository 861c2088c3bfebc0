//! A tree of boxes that is quick to build, for volumes and for the members of a union.

use glamx::Vec3A;
use wide::f32x4;

use super::split::{Run, four_runs};
use super::{Aabb, AabbItem, Child, Corners, Tree};

#[derive(Clone, Debug, Default)]
pub(crate) struct AabbTree {
    /// The root is the first. There is none if there are no items.
    nodes: Vec<Quad>,
    /// The items' numbers, leaf after leaf.
    items: Vec<u32>,
    extent: Aabb,
}

/// Four children. One that is not used has an empty box.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Quad {
    corners: Corners,
    /// A node's number, or where a leaf's items start. For a leaf with one item, that item.
    starts: [u32; 4],
    /// How many items a leaf has. Zero for a node.
    counts: [u32; 4],
}

impl AabbTree {
    pub fn new(boxes: impl Iterator<Item = Aabb>, leaf_size: usize) -> Self {
        let mut tree = Self::default();
        tree.rebuild(
            &mut boxes.zip(0..).map(|(aabb, number)| AabbItem::new(number, aabb)).collect::<Vec<_>>(),
            leaf_size,
        );
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Makes it the tree of these items, in the memory that it has. The items are left in another order.
    pub fn rebuild(&mut self, items: &mut [AabbItem], leaf_size: usize) {
        let all = Run::of(items, 0..items.len());
        self.extent = all.aabb;
        self.nodes.clear();
        // With room to spare, a tree of things that move does not grow now and then.
        self.nodes.reserve(items.len() / leaf_size / 2 + 1);
        if !items.is_empty() {
            self.grow(items, all, leaf_size, 0);
        }
        self.items.clear();
        self.items.extend(items.iter().map(AabbItem::number));
    }

    fn grow(&mut self, items: &mut [AabbItem], whole: Run, leaf_size: usize, depth: u32) -> u32 {
        let runs = four_runs(items, whole, leaf_size, depth);
        let lanes = |corner: fn(&Aabb) -> Vec3A| {
            [0, 1, 2].map(|axis| f32x4::from_array(runs.each_ref().map(|run| corner(&run.aabb)[axis])))
        };
        let (number, corners) = (self.nodes.len(), [lanes(|aabb| aabb.min), lanes(|aabb| aabb.max)]);
        self.nodes.push(Quad { corners, starts: [0; 4], counts: [0; 4] });
        for (lane, run) in runs.into_iter().enumerate() {
            (self.nodes[number].starts[lane], self.nodes[number].counts[lane]) = match run.range.len() {
                count if count > leaf_size => (self.grow(items, run, leaf_size, depth + 1), 0),
                1 => (items[run.range.start].number(), 1),
                count => (run.range.start as u32, count as u32),
            };
        }
        number as u32
    }
}

impl Tree for AabbTree {
    #[inline]
    fn root(&self) -> Option<(u32, &Aabb)> {
        (!self.nodes.is_empty()).then_some((0, &self.extent))
    }

    #[inline(always)]
    fn corners(&self, node: u32) -> Corners {
        self.nodes[node as usize].corners
    }

    #[inline(always)]
    fn child(&self, node: u32, lane: usize) -> Child<'_> {
        let node = &self.nodes[node as usize];
        match (node.starts[lane], node.counts[lane]) {
            // A lane that is not used. The root is nobody's child.
            (0, 0) => Child::Leaf(&[]),
            (number, 0) => Child::Node(number),
            (_, 1) => Child::Leaf(&node.starts[lane..=lane]),
            (start, count) => Child::Leaf(&self.items[start as usize..][..count as usize]),
        }
    }
}

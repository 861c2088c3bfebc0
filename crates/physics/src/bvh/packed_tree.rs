//! The tree of a mesh's triangles, packed into cache lines. A ray through a large mesh mostly waits for memory.
//!
//! A node is one line, and gives its children's corners in ten bits each, as steps from its own lowest corner.
//! If any of its children are leaves, the next line has their triangles' numbers.
//!
//! A node has four children and a leaf four triangles, and each four are tested at once. That is faster and far smaller
//! than parry's tree.

use std::hint::black_box;

use wide::{f32x4, i32x4};

use super::split::{Run, four_runs};
use super::{Aabb, AabbItem, Child, Corners, Tree};

const LEAF_SIZE: usize = 4;
const BITS: u32 = 10;
const MOST_STEPS: i32 = (1 << BITS) - 1;

#[derive(Debug)]
pub(crate) struct PackedTree {
    lines: Vec<Line>,
    extent: Aabb,
}

/// Four rows with a lane for each child, or else a row of numbers for each child.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Line([[u32; 4]; 4]);

/// The rows of a node: its children's lowest and highest corners; its own lowest corner and its step; its children.
const LOWEST: usize = 0;
const HIGHEST: usize = 1;
const FRAME: usize = 2;
/// Each is a node's line, or if it is no more than [`LEAF_SIZE`], a leaf's count. Those lines are left empty.
const CHILDREN: usize = 3;
const ROOT: usize = LEAF_SIZE + 1;

impl PackedTree {
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let items = &mut boxes.zip(0..).map(|(aabb, number)| AabbItem::new(number, aabb)).collect::<Vec<_>>();
        let all = Run::of(items, 0..items.len());
        let mut tree = Self { lines: vec![Line::default(); ROOT], extent: all.aabb };
        tree.lines.reserve(items.len() / 5);
        tree.grow(items, all, 0);
        tree.lines.shrink_to_fit();
        tree
    }

    fn grow(&mut self, items: &mut [AabbItem], whole: Run, depth: u32) -> u32 {
        let (place, frame) = (self.lines.len(), Frame::around(&whole.aabb));
        let runs = four_runs(items, whole, LEAF_SIZE, depth);
        let [lowest, highest] =
            [Frame::below, Frame::above].map(|pack| runs.each_ref().map(|it| pack(&frame, &it.aabb)));
        self.lines.push(Line([lowest, highest, frame.row(), [0; 4]]));
        if runs.iter().any(|run| (1..=LEAF_SIZE).contains(&run.range.len())) {
            let number = |run: &Run, place: usize| items[run.range.clone()].get(place).map_or(0, AabbItem::number);
            self.lines.push(Line(runs.each_ref().map(|run| std::array::from_fn(|place| number(run, place)))));
        }
        for (lane, run) in runs.into_iter().enumerate() {
            self.lines[place].0[CHILDREN][lane] = match run.range.len() {
                count if count > LEAF_SIZE => self.grow(items, run, depth + 1),
                count => count as u32,
            };
        }
        place as u32
    }
}

impl Tree for PackedTree {
    #[inline]
    fn root(&self) -> Option<(u32, &Aabb)> {
        Some((ROOT as u32, &self.extent))
    }

    #[inline(always)]
    fn corners(&self, node: u32) -> Corners {
        let rows = &self.lines[node as usize].0;
        let [x, y, z, step] = rows[FRAME].map(|bits| f32x4::splat(f32::from_bits(bits)));
        let unpacked = |row: [u32; 4]| {
            let (row, mask) = (i32x4::from(row.map(u32::cast_signed)), i32x4::splat(MOST_STEPS));
            let along = |steps: i32x4| steps.round_float() * step;
            [x + along(row & mask), y + along((row >> BITS) & mask), z + along(row >> (2 * BITS))]
        };
        [unpacked(rows[LOWEST]), unpacked(rows[HIGHEST])]
    }

    #[inline(always)]
    fn child(&self, node: u32, lane: usize) -> Child<'_> {
        match self.lines[node as usize].0[CHILDREN][lane] {
            0 => Child::Leaf(&[]),
            count if count as usize <= LEAF_SIZE => {
                Child::Leaf(&self.lines[node as usize + 1].0[lane][..count as usize])
            }
            line => Child::Node(line),
        }
    }

    #[inline(always)]
    fn prefetch(&self, node: u32, lane: usize) {
        let line = self.lines[node as usize].0[CHILDREN][lane] as usize;
        black_box(self.lines.get(line..line + 2).map(|lines| lines[0].0[0][0] ^ lines[1].0[0][0]));
    }
}

/// A node's lowest corner, and the step in which its children's corners are counted from there.
struct Frame {
    origin: [f32; 3],
    step: f32,
}

impl Frame {
    fn around(aabb: &Aabb) -> Self {
        let size = (aabb.max.as_dvec3() - aabb.min.as_dvec3()).max_element();
        // With a step to spare, the last one is beyond the box however it is rounded.
        Self { origin: aabb.min.to_array(), step: ((size / f64::from(MOST_STEPS - 1)) as f32).max(f32::MIN_POSITIVE) }
    }

    fn row(&self) -> [u32; 4] {
        let [x, y, z] = self.origin;
        [x, y, z, self.step].map(f32::to_bits)
    }

    /// The packed corner at or below a box's lowest, as [`PackedTree::corners`] rounds it.
    fn below(&self, aabb: &Aabb) -> u32 {
        self.packed(aabb.min.to_array(), -1, |unpacked, wanted| unpacked <= wanted)
    }

    /// The same at or above its highest.
    fn above(&self, aabb: &Aabb) -> u32 {
        self.packed(aabb.max.to_array(), 1, |unpacked, wanted| unpacked >= wanted)
    }

    fn packed(&self, corner: [f32; 3], outwards: i32, is_outside: impl Fn(f32, f32) -> bool) -> u32 {
        let along = |axis: usize| {
            let (origin, wanted) = (self.origin[axis], corner[axis]);
            let mut steps = (((wanted - origin) / self.step) as i32).clamp(0, MOST_STEPS);
            while !is_outside(origin + steps as f32 * self.step, wanted)
                && (0..=MOST_STEPS).contains(&(steps + outwards))
            {
                steps += outwards;
            }
            steps.cast_unsigned() << (BITS * axis as u32)
        };
        along(0) | along(1) | along(2)
    }
}

//! A tree of axis-aligned boxes with four children to a node, so that one vector instruction serves all four.
//!
//! It is built once, top down, by the surface area heuristic over bins. `geometry` walks it.

use std::ops::Range;

use glamx::Vec3A;
use wide::f32x4;

const BINS: usize = 12;

/// Below this depth all splits are at the median, which bounds the depth whatever the boxes are.
const DEEPEST_BINNED: u32 = 24;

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
pub(crate) struct Quad {
    /// The lowest corners and the highest, each as its X, Y and Z.
    pub corners: [[f32x4; 3]; 2],
    /// A node's number, or where a leaf's items start.
    starts: [u32; 4],
    /// How many items a leaf has. Zero for a node.
    counts: [u32; 4],
}

pub(crate) enum Child<'a> {
    Node(&'a Quad),
    Leaf(&'a [u32]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Aabb {
    /// A box that holds nothing.
    fn default() -> Self {
        Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY }
    }
}

impl Aabb {
    #[inline]
    pub fn around(points: impl IntoIterator<Item = impl Into<Vec3A>>) -> Self {
        let point = |at: Vec3A| Self { min: at, max: at };
        points.into_iter().fold(Self::default(), |all, at| all.merged(point(at.into())))
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    fn half_area(&self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }
}

/// A box and its number, packed so that sorting them moves little.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AabbItem {
    min: [f32; 3],
    number: u32,
    max: [f32; 3],
}

impl AabbItem {
    #[inline]
    pub fn new(number: u32, Aabb { min, max }: Aabb) -> Self {
        Self { min: min.to_array(), number, max: max.to_array() }
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        Aabb { min: self.min.into(), max: self.max.into() }
    }

    /// Twice the centre, along one axis.
    #[inline]
    fn place(&self, axis: usize) -> f32 {
        self.min[axis] + self.max[axis]
    }
}

/// A run of items that are to become one child.
#[derive(Clone, Default)]
struct Run {
    range: Range<usize>,
    aabb: Aabb,
}

impl Run {
    fn of(items: &[AabbItem], range: Range<usize>) -> Self {
        Self { aabb: items[range.clone()].iter().map(AabbItem::aabb).fold(Aabb::default(), Aabb::merged), range }
    }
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

    #[inline]
    pub fn root(&self) -> Option<(&Quad, &Aabb)> {
        Some((self.nodes.first()?, &self.extent))
    }

    #[inline]
    pub fn child(&self, node: &Quad, lane: usize) -> Child<'_> {
        match (node.starts[lane] as usize, node.counts[lane] as usize) {
            // A lane that is not used. The root is nobody's child.
            (0, 0) => Child::Leaf(&[]),
            (number, 0) => Child::Node(&self.nodes[number]),
            (start, count) => Child::Leaf(&self.items[start..start + count]),
        }
    }

    fn grow(&mut self, items: &mut [AabbItem], whole: Run, leaf_size: usize, depth: u32) -> u32 {
        // A run that fits one node of leaves is left whole for a child, so that few nodes are half empty.
        let unit = if whole.range.len() > 4 * leaf_size { 4 * leaf_size } else { leaf_size };
        let mut runs = [whole, Run::default(), Run::default(), Run::default()];
        for used in 1..4 {
            let splittable = (0..used).filter(|&lane| runs[lane].range.len() > unit);
            let Some(lane) = splittable.max_by_key(|&lane| runs[lane].range.len()) else { break };
            [runs[lane], runs[used]] = split(items, &runs[lane], unit, depth < DEEPEST_BINNED);
        }
        let lanes = |corner: fn(&Aabb) -> Vec3A| {
            [0, 1, 2].map(|axis| f32x4::from_array(runs.each_ref().map(|run| corner(&run.aabb)[axis])))
        };
        let (number, corners) = (self.nodes.len(), [lanes(|aabb| aabb.min), lanes(|aabb| aabb.max)]);
        self.nodes.push(Quad { corners, starts: [0; 4], counts: [0; 4] });
        for (lane, run) in runs.into_iter().enumerate() {
            (self.nodes[number].starts[lane], self.nodes[number].counts[lane]) = match run.range.len() {
                count if count > leaf_size => (self.grow(items, run, leaf_size, depth + 1), 0),
                count => (run.range.start as u32, count as u32),
            };
        }
        number as u32
    }
}

impl Quad {
    pub fn aabb(&self, lane: usize) -> Aabb {
        let [min, max] = self.corners.map(|corner| corner.map(|lanes| lanes.to_array()[lane]).into());
        Aabb { min, max }
    }
}

/// Splits a run of more than `unit` items in two. A short one is split near its median, after some whole units.
fn split(items: &mut [AabbItem], run: &Run, unit: usize, by_area: bool) -> [Run; 2] {
    let (Range { start, end }, mine) = (run.range.clone(), &mut items[run.range.clone()]);
    let centres = Aabb::around(sample(mine).map(AabbItem::aabb).map(|aabb| aabb.min + aabb.max));
    let axis = (centres.max - centres.min).max_position();
    let by_area = (by_area && mine.len() > 4 * unit).then(|| split_by_area(mine, axis, &centres)).flatten();
    let count = by_area.unwrap_or_else(|| {
        let middle = mine.len().div_ceil(unit) / 2 * unit;
        mine.select_nth_unstable_by(middle, |a, b| a.place(axis).total_cmp(&b.place(axis)));
        middle
    });
    [Run::of(items, start..start + count), Run::of(items, start + count..end)]
}

/// Enough of the items to show how they lie.
fn sample(items: &[AabbItem]) -> impl Iterator<Item = &AabbItem> {
    items.iter().step_by((items.len() / 256) | 1)
}

/// Puts first the items on one side of the cheapest cut, and gives their count. `None` if no cut parts them.
fn split_by_area(items: &mut [AabbItem], axis: usize, centres: &Aabb) -> Option<usize> {
    let (lowest, scale) = (centres.min[axis], BINS as f32 / (centres.max - centres.min)[axis]);
    let bin_place = |item: &AabbItem| (item.place(axis) - lowest) * scale;
    let joined = |a: (usize, Aabb), b: (usize, Aabb)| (a.0 + b.0, a.1.merged(b.1));
    let mut bins = [(0, Aabb::default()); BINS];
    for item in sample(items) {
        let bin = &mut bins[usize::from(bin_place(item) as u8).min(BINS - 1)];
        *bin = joined(*bin, (1, item.aabb()));
    }
    let (mut below, mut above) = (bins, bins);
    for bin in 1..BINS {
        below[bin] = joined(below[bin], below[bin - 1]);
        above[BINS - 1 - bin] = joined(above[BINS - 1 - bin], above[BINS - bin]);
    }
    let cost = |(count, aabb): (usize, Aabb)| count as f32 * aabb.half_area();
    let cuts = (1..BINS).filter(|&cut| below[cut - 1].0 > 0 && above[cut].0 > 0);
    let (_, cut) = cuts.map(|cut| (cost(below[cut - 1]) + cost(above[cut]), cut)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut count = 0;
    for place in 0..items.len() {
        // Swapping every item spares a branch that cannot be predicted.
        let is_below = bin_place(&items[place]) < cut as f32;
        items.swap(count, place);
        count += usize::from(is_below);
    }
    (0 < count && count < items.len()).then_some(count)
}

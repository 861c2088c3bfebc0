//! Parts items into the four children of a node, by the surface area heuristic over bins.

use std::ops::Range;

use super::{Aabb, AabbItem};

const BINS: usize = 12;

/// Below this depth all splits are at the median, which bounds the depth whatever the boxes are.
const DEEPEST_BINNED: u32 = 24;

/// A run of items that are to become one child.
#[derive(Clone, Default)]
pub(super) struct Run {
    pub range: Range<usize>,
    pub aabb: Aabb,
}

impl Run {
    pub fn of(items: &[AabbItem], range: Range<usize>) -> Self {
        Self { aabb: items[range.clone()].iter().map(AabbItem::aabb).fold(Aabb::default(), Aabb::merged), range }
    }
}

/// The children of a node at this depth. Those that are not needed are empty.
pub(super) fn four_runs(items: &mut [AabbItem], whole: Run, leaf_size: usize, depth: u32) -> [Run; 4] {
    // A run that fits one node of leaves is left whole for a child, so that few nodes are half empty.
    let unit = if whole.range.len() > 4 * leaf_size { 4 * leaf_size } else { leaf_size };
    let mut runs = [whole, Run::default(), Run::default(), Run::default()];
    let giants = (depth == 0 && runs[0].range.len() > 4 * unit).then(|| split_off_giants(items, &runs[0])).flatten();
    let first_free = giants.map_or(1, |parted| {
        [runs[0], runs[1]] = parted;
        2
    });
    for used in first_free..4 {
        let splittable = (0..used).filter(|&lane| runs[lane].range.len() > unit);
        let Some(lane) = splittable.max_by_key(|&lane| runs[lane].range.len()) else { break };
        [runs[lane], runs[used]] = split(items, &runs[lane], unit, depth < DEEPEST_BINNED);
    }
    runs
}

/// Parts the items that cover much of a run, such as a level's ground, from the rest. `None` if there are none of
/// either.
///
/// Left among the others, one would make every node above it as large as itself.
fn split_off_giants(items: &mut [AabbItem], run: &Run) -> Option<[Run; 2]> {
    let (Range { start, end }, least) = (run.range.clone(), run.aabb.half_area() / 4.0);
    let count = put_first(&mut items[start..end], |item| item.aabb().half_area() >= least)?;
    Some([Run::of(items, start..start + count), Run::of(items, start + count..end)])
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
    put_first(items, |item| bin_place(item) < cut as f32)
}

/// Puts first the items that pass a test, and gives their count. `None` if all do, or none.
#[inline]
fn put_first(items: &mut [AabbItem], passes: impl Fn(&AabbItem) -> bool) -> Option<usize> {
    let mut count = 0;
    for place in 0..items.len() {
        // Swapping every item spares a branch that cannot be predicted.
        let is_first = passes(&items[place]);
        items.swap(count, place);
        count += usize::from(is_first);
    }
    (0 < count && count < items.len()).then_some(count)
}

//! One layer of the index: a hashed grid of like-sized boxes that look for the same groups.
//!
//! A box is filed once, in the cell of its lowest corner, so a search reaches back by the size of
//! the largest box. Where the members lie close enough together, each cell has a bucket of its own.
//! Otherwise cells share buckets, so that empty space costs nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glamx::Vec3A;

use super::NONE;
use super::index::Node;
use super::tuning::Schedule;
use crate::geometry::Bounds;
use crate::group::Groups;

/// A cell's coordinates, with an offset that is the same for all.
pub(super) type Cell = [u32; 3];

/// The cell that holds a point, as floats whose bits are its coordinates.
#[inline]
pub(super) fn cell_of(point: Vec3A, cells_per_metre: Vec3A) -> Vec3A {
    // Adding 1.5·2²³ leaves the nearest whole number in the low bits, with no conversion.
    const LIMIT: Vec3A = Vec3A::splat(4e6);
    (point * cells_per_metre).max(-LIMIT).min(LIMIT) + 12_582_912.0
}

/// Set by a search, from any thread.
#[derive(Default)]
struct Flag(AtomicBool);

pub(super) struct Layer {
    /// What its members look for, or every group for the layer that takes those who find no other.
    pub class: Groups,
    /// All the groups that members have had, and have looked for.
    pub groups: Groups,
    pub wants: Groups,
    pub members: Vec<u32>,
    /// The members that have changed in this step.
    pub moved: Vec<u32>,
    /// The first member of each bucket. The length is a power of two.
    buckets: Vec<u32>,
    /// How many buckets apart the neighbouring cells along Y and Z are. Along X they are next to each other.
    strides: [u32; 2],
    /// How many cells along each axis those strides keep apart. Infinite where cells share buckets anyway.
    laid_out_for: Vec3A,
    /// The work spent in this step on keeping the buckets right, in units of one member of a refill.
    upkeep: usize,
    /// Whether the buckets are being kept right in this step. If not, they are filled afresh before the search.
    pub linked: bool,
    pub cell_size: f32,
    /// Along Y it is zero where the cells are columns.
    cells_per_metre: Vec3A,
    /// A member that shrinks below this leaves. It is lower than usual once smaller layers have joined this one.
    least_size: f32,
    crowded: Flag,
    pub schedule: Schedule,
    /// The largest size that a member has had of late, along each axis.
    pub largest: Vec3A,
    /// A box around the lowest corners that members have had of late. It spares a flat world its third dimension.
    pub corners: Bounds,
}

impl Layer {
    const SMALLEST_CELL: f32 = 1.0 / 64.0;
    const FEWEST_BUCKETS: usize = 16;
    const NO_CORNERS: Bounds = Bounds { min: Vec3A::MAX, max: Vec3A::MIN };

    pub fn new(class: Groups, size: Vec3A) -> Self {
        let cell_size = (2.0 * size.max_element()).max(Self::SMALLEST_CELL);
        Self {
            class,
            groups: Groups::empty(),
            wants: Groups::empty(),
            members: Vec::new(),
            moved: Vec::new(),
            buckets: vec![NONE; Self::FEWEST_BUCKETS],
            strides: [5, 7],
            laid_out_for: Vec3A::INFINITY,
            upkeep: 0,
            linked: true,
            cell_size,
            cells_per_metre: Vec3A::splat(cell_size.recip()),
            least_size: Self::usual_least_size(cell_size),
            crowded: Flag::default(),
            schedule: Schedule::default(),
            largest: Vec3A::ZERO,
            corners: Self::NO_CORNERS,
        }
    }

    fn usual_least_size(cell_size: f32) -> f32 {
        if cell_size > Self::SMALLEST_CELL { cell_size / 5.0 } else { 0.0 }
    }

    /// Whether it takes those who find no other layer.
    pub fn is_shared(&self) -> bool {
        self.class == Groups::all()
    }

    /// Whether a new box of this size belongs here.
    pub fn admits(&self, size: Vec3A) -> bool {
        self.suits(size) && size.max_element() >= Self::usual_least_size(self.cell_size)
    }

    /// Whether a member of this size can stay. The range is wide, so that a box that turns can stay.
    #[inline]
    pub fn suits(&self, size: Vec3A) -> bool {
        size.cmple(Vec3A::splat(self.cell_size)).all() && size.cmpge(Vec3A::splat(self.least_size)).any()
    }

    /// Makes the layer's limits cover a member's box.
    #[inline]
    pub fn cover(&mut self, bounds: &Bounds) {
        self.largest = self.largest.max(size_rounded_up(bounds));
        self.corners = self.corners.merged(Bounds { min: bounds.min, max: bounds.min });
    }

    /// Gives up on keeping the buckets right, once that has cost as much as filling them afresh would.
    pub fn count_unlink(&mut self, walked: usize) {
        self.upkeep += 8 + 2 * walked;
        self.linked = self.upkeep <= self.members.len();
    }

    /// Begins a step. A layer that gave up on its buckets does so from the start, for as long as most of it moves.
    pub fn begin(&mut self) {
        self.linked |= 2 * self.moved.len() <= self.members.len();
        self.upkeep = 0;
        self.schedule.count(self.moved.len(), self.members.len());
        self.moved.clear();
    }

    /// Empties the buckets, and returns true, if they are out of date, too few or outgrown.
    pub fn empty_buckets_if_due(&mut self) -> bool {
        if self.linked && 2 * self.members.len() <= self.buckets.len() && self.spread().cmple(self.laid_out_for).all() {
            return false;
        }
        // With room to grow, so that a spreading crowd does not call for this in every step.
        let spread = (self.spread() * 1.0625).floor();
        let fits = spread.element_product() <= 4.0 * self.members.len() as f32;
        let wanted = (2 * self.members.len()).max(if fits { spread.element_product() as usize } else { 0 });
        let count = wanted.next_power_of_two().max(Self::FEWEST_BUCKETS);
        self.buckets.clear();
        self.buckets.resize(count, NONE);
        // The powers of the plastic number spread rows as evenly as any fixed strides can.
        let scattered = [0.569_840_3, 0.754_877_7].map(|share| (share * count as f32) as u32 | 1);
        self.strides = if fits { [(spread.x * spread.z) as u32, spread.x as u32] } else { scattered };
        self.laid_out_for = if fits { spread } else { Vec3A::INFINITY };
        true
    }

    /// How many cells the members have covered along each axis.
    fn spread(&self) -> Vec3A {
        (self.cell_as_floats(self.corners.max) - self.cell_as_floats(self.corners.min) + 1.0).max(Vec3A::ONE)
    }

    #[inline]
    fn cell_as_floats(&self, point: Vec3A) -> Vec3A {
        cell_of(point, self.cells_per_metre)
    }

    #[inline]
    fn cell(&self, point: Vec3A) -> Cell {
        self.cell_as_floats(point).to_array().map(f32::to_bits)
    }

    #[inline]
    pub fn same_cell(&self, a: Vec3A, b: Vec3A) -> bool {
        self.cell_as_floats(a) == self.cell_as_floats(b)
    }

    /// The first and last cells that can hold a box that meets `bounds`, if any can.
    #[inline]
    pub fn cells_near(&self, bounds: &Bounds) -> Option<(Cell, Cell)> {
        let (low, high) = ((bounds.min - self.largest).max(self.corners.min), bounds.max.min(self.corners.max));
        low.cmple(high).all().then(|| (self.cell(low), self.cell(high)))
    }

    /// The number of the cell at x = 0 in a row.
    #[inline]
    pub fn row(&self, y: u32, z: u32) -> u32 {
        y.wrapping_mul(self.strides[0]).wrapping_add(z.wrapping_mul(self.strides[1]))
    }

    /// The first member in the bucket of the cell at `row` plus x.
    #[inline]
    pub fn first_in(&self, cell: u32) -> u32 {
        self.buckets[self.bucket(cell)]
    }

    #[inline]
    pub fn bucket_mut(&mut self, corner: Vec3A) -> &mut u32 {
        let [x, y, z] = self.cell(corner);
        let bucket = self.bucket(self.row(y, z).wrapping_add(x));
        &mut self.buckets[bucket]
    }

    #[cfg(feature = "validate")]
    pub fn buckets(&self) -> &[u32] {
        &self.buckets
    }

    #[inline]
    fn bucket(&self, cell: u32) -> usize {
        cell as usize & (self.buckets.len() - 1)
    }

    /// Roughly how many cells are visited for a box of this size.
    pub fn cells_visited(&self, size: Vec3A) -> f32 {
        ((size + self.largest) * self.cells_per_metre + 1.0).min(self.spread()).element_product()
    }

    /// Roughly how many cells and members are visited in all, for so many cells.
    pub fn search_cost(&self, cells: f32) -> f32 {
        let members = self.members.len() as f32;
        let crowding = (members / self.cells_spanned()).max(0.25);
        2.0 + (cells * (1.0 + 2.0 * crowding)).min(members)
    }
}

/// Tuning.
impl Layer {
    pub fn cells_per_metre(&self) -> Vec3A {
        self.cells_per_metre
    }

    pub fn cells_spanned(&self) -> f32 {
        self.spread().element_product()
    }

    /// Whether its members lie in more than one cell along Y.
    pub fn spans_storeys(&self) -> bool {
        self.spread().y > 1.0
    }

    /// Whether its members lie in the XY plane, as in a 2D game, and not along the ground.
    pub fn is_upright(&self) -> bool {
        let spread = self.spread();
        spread.z == 1.0 && spread.y > 1.0
    }

    pub fn use_columns(&mut self) {
        (self.cells_per_metre.y, self.linked) = (0.0, false);
    }

    pub fn wide_cells_per_metre(&self) -> Vec3A {
        self.cells_per_metre.min(Vec3A::splat(0.5 / self.cell_size))
    }

    pub fn widen_cells(&mut self) {
        self.linked &= self.cells_per_metre == self.wide_cells_per_metre();
        self.cells_per_metre = self.wide_cells_per_metre();
    }

    /// Lets the members of a smaller layer stay here.
    pub fn make_room_for(&mut self, smaller: &Self) {
        (self.least_size, self.linked) = (self.least_size.min(smaller.least_size), false);
    }

    /// Makes the limits those of the members as they are now, so that one that was once far away is forgotten.
    pub fn shrink_limits(&mut self, nodes: &[Node]) {
        let cells = self.cells_spanned();
        let boxes = self.members.iter().map(|&slot| nodes[slot as usize].bounds());
        (self.largest, self.corners) = boxes.fold((Vec3A::ZERO, Self::NO_CORNERS), |(largest, corners), bounds| {
            (largest.max(size_rounded_up(&bounds)), corners.merged(Bounds { min: bounds.min, max: bounds.min }))
        });
        self.linked &= 2.0 * self.cells_spanned() > cells;
    }

    pub fn note_crowded(&self) {
        self.crowded.0.store(true, Relaxed);
    }

    /// Goes back to its usual cells and sizes, and returns true, if it is relaxed and a search has found it crowded.
    pub fn tighten_if_crowded(&mut self) -> bool {
        let usual = (Vec3A::splat(self.cell_size.recip()), Self::usual_least_size(self.cell_size));
        let is_due = std::mem::take(self.crowded.0.get_mut()) && (self.cells_per_metre, self.least_size) != usual;
        if is_due {
            ((self.cells_per_metre, self.least_size), self.linked) = (usual, false);
        }
        is_due
    }
}

/// Added to the box's lowest corner, it reaches the highest, however far from the origin the first is.
#[inline]
fn size_rounded_up(bounds: &Bounds) -> Vec3A {
    bounds.size() * (1.0 + 2.0 * f32::EPSILON)
}

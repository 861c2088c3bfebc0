//! Finds the cells of a heightfield, of voxels or of tiles that are in a corridor, with no tree.
//!
//! A narrow corridor marches through the cells, slab by slab. For a wide one, blocks of cells are
//! halved until they are single cells, so that the visitor can turn whole blocks away.

use glamx::{DVec3, IVec3};

use super::collection::Element;
use crate::geometry::cull::corridor::{Corridor, Visitor, place_between};
use crate::model::{Grid, GridKind};

/// A longer block is halved first, which skips the empty space between far voxels.
const LONGEST_MARCH: f64 = 512.0;

#[inline(never)]
pub(crate) fn walk<'a>(grid: &Grid, corridor: &Corridor, visitor: &mut impl Visitor<Element<'a>>) {
    // Parry rounds the corners of a heightfield's triangles.
    let rounding = 4e-7 * grid.extent.1.max(-grid.extent.0).as_dvec3();
    let corridor = Corridor::new(corridor.from, corridor.shift, corridor.half + rounding);
    let (min, max) = grid.corners(grid.cells);
    let (Some(kind), Some(stretch)) = (grid.kind(), corridor.crossing(min, max)) else { return };
    let (min, max) = corridor.corners_along(stretch);
    let cells = grid.cells_within(min, max);
    if cells[0].cmplt(cells[1]).all() {
        let is_narrow = corridor.half.max_element() <= grid.pitch.x.abs().min(grid.pitch.z.abs());
        Walk { grid, kind, corridor, is_narrow }.descend(cells, stretch, visitor);
    }
}

struct Walk<'a> {
    grid: &'a Grid,
    kind: GridKind<'a>,
    corridor: Corridor,
    is_narrow: bool,
}

impl Walk<'_> {
    /// `stretch` is where the corridor meets the block.
    fn descend<'a>(&self, [first, end]: [IVec3; 2], stretch: (f64, f64), visitor: &mut impl Visitor<Element<'a>>) {
        let counts = end.as_dvec3() - first.as_dvec3();
        let axis = counts.max_position();
        if counts[axis] == 1.0 {
            return self.visit_cell(first, stretch, visitor);
        }
        if self.is_narrow && counts[axis] <= LONGEST_MARCH {
            return self.march(first, counts, stretch, visitor);
        }
        let mut halves = [[first, end]; 2];
        let middle = first[axis].midpoint(end[axis]);
        (halves[0][1][axis], halves[1][0][axis]) = (middle, middle);
        if self.corridor.shift[axis] * self.grid.pitch[axis] < 0.0 {
            halves.reverse();
        }
        for cells in halves {
            let (min, max) = self.grid.corners(cells);
            if let Some(stretch) = self.corridor.crossing(min, max).filter(|&(enter, _)| enter <= visitor.limit())
                && !self.is_empty(cells)
                && visitor.enters(|| place_between(min, max))
            {
                self.descend(cells, stretch, visitor);
            }
        }
    }

    fn is_empty(&self, [first, end]: [IVec3; 2]) -> bool {
        matches!(self.kind, GridKind::Voxels(voxels) if voxels.voxels_in_range(first, end).next().is_none())
    }

    /// Goes through a block by slabs across its longest side.
    fn march<'a>(&self, first: IVec3, counts: DVec3, whole: (f64, f64), visitor: &mut impl Visitor<Element<'a>>) {
        // Measured in cells from the block's corner, so that cutting off a fraction finds a cell.
        let (Corridor { from, shift, half, .. }, per_metre) = (self.corridor, self.grid.pitch.recip());
        let from = (from - self.grid.origin) * per_metre - first.as_dvec3();
        let (shift, half, axis) = (shift * per_metre, half * per_metre.abs(), counts.max_position());
        let (slabs, rate) = (counts[axis] as i32, shift[axis].recip().clamp(-1e30, 1e30));
        for slab in (0..slabs).map(|count| if rate < 0.0 { slabs - 1 - count } else { count }) {
            let [low, high] = [-half[axis], 1.0 + half[axis]].map(|side| (f64::from(slab) + side - from[axis]) * rate);
            let (enter, leave) = (low.min(high).max(whole.0), low.max(high).min(whole.1));
            if enter > visitor.limit() {
                return;
            }
            if enter > leave {
                continue;
            }
            let (a, b) = (from + shift * enter, from + shift * leave);
            let [mut low, mut high] = [a.min(b) - half, a.max(b) + half]
                .map(|corner| corner.as_ivec3().clamp(IVec3::ZERO, counts.as_ivec3() - 1) + first);
            (low[axis], high[axis]) = (first[axis] + slab, first[axis] + slab);
            for x in low.x..high.x + 1 {
                for y in low.y..high.y + 1 {
                    (low.z..high.z + 1).for_each(|z| self.visit_cell(IVec3::new(x, y, z), (enter, leave), visitor));
                }
            }
        }
    }

    /// The corridor can meet the cell only along `stretch`.
    #[inline(always)]
    fn visit_cell<'a>(&self, cell: IVec3, stretch: (f64, f64), visitor: &mut impl Visitor<Element<'a>>) {
        match self.kind {
            GridKind::Voxels(voxels) => {
                if voxels.voxel_state(cell).is_some_and(|state| !state.is_empty()) {
                    let (min, max) = self.grid.corners([cell, cell + 1]);
                    let (pose, half) = place_between(min, max);
                    visitor.visit(Element::Box(pose, half));
                }
            }
            GridKind::Tiles => {
                if self.grid.has_tile(cell) {
                    let (min, max) = self.grid.corners([cell, cell + 1]);
                    let (pose, half) = place_between(min.with_z(0.0), max.with_z(0.0));
                    visitor.visit(Element::Box(pose, half));
                }
            }
            GridKind::Heights(field) => {
                let (row, column, (min, max)) =
                    (cell.z as usize, cell.x as usize, self.corridor.corners_along(stretch));
                let height = |down, along| f64::from(field.heights()[(row + down, column + along)] * field.scale().y);
                let heights = [height(0, 0), height(0, 1), height(1, 0), height(1, 1)];
                if heights.iter().all(|&height| height < min.y) || heights.iter().all(|&height| height > max.y) {
                    return;
                }
                // The numbers are those of parry's `triangle_at_id`.
                let (left, right) = field.triangles_at(row, column);
                let number = column * field.nrows() + row;
                for (triangle, number) in [(left, number), (right, number + field.nrows() * field.ncols())] {
                    if let Some(it) = triangle {
                        visitor.visit(Element::Triangle(*it.vertices(), number as u32));
                    }
                }
            }
        }
    }
}

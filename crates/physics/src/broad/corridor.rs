//! Finds the boxes that lie on a query's path.

use glamx::DVec3;

use super::index::Index;
use super::layer::Layer;
use crate::geometry::{Bounds, Path, Sweep, VolumePath, VolumeShape};
use crate::handle::VolumeSlot;
use crate::model::Shape;
use crate::table::Slot;

/// A box that slides along a line, and holds the query's shape all the way.
pub(crate) struct Corridor {
    from: DVec3,
    shift: DVec3,
    half: DVec3,
}

impl Corridor {
    pub fn new(shape: &Shape, sweep: &Sweep) -> Self {
        let (shift, in_place) = sweep.without_shift();
        let bounds = VolumePath { shape: VolumeShape::Plain(shape), path: Path::new(in_place) }.bounds();
        let (min, max) =
            bounds.map_or((DVec3::ZERO, DVec3::ZERO), |bounds| (bounds.min.as_dvec3(), bounds.max.as_dvec3()));
        Self { from: (min + max) / 2.0, shift, half: (max - min) / 2.0 }
    }

    /// The stretch of the path along which the box meets `bounds`.
    fn crossing(&self, bounds: &Bounds) -> Option<(f64, f64)> {
        let (low, high) =
            (bounds.min.as_dvec3() - self.half - self.from, bounds.max.as_dvec3() + self.half - self.from);
        (0..3).try_fold((0.0f64, 1.0f64), |(enter, leave), axis| {
            if self.shift[axis] == 0.0 {
                return (low[axis] <= 0.0 && high[axis] >= 0.0).then_some((enter, leave));
            }
            let (first, second) = (low[axis] / self.shift[axis], high[axis] / self.shift[axis]);
            Some((enter.max(first.min(second)), leave.min(first.max(second)))).filter(|(enter, leave)| enter <= leave)
        })
    }

    pub fn meets(&self, bounds: &Bounds) -> bool {
        self.crossing(bounds).is_some()
    }

    /// Adds the layer's members on the path: cell by cell, or by looking at all where that is less work.
    pub(super) fn search(&self, index: &Index, layer: &Layer, slots: &mut Vec<VolumeSlot>) {
        let typed = |slot: u32| VolumeSlot::new(slot as usize);
        let filled = Bounds { min: layer.corners.min, max: layer.corners.max + layer.largest };
        let Some((enter, leave)) = self.crossing(&filled) else { return };
        let on_path = |slot: &u32| self.meets(&index.nodes[*slot as usize].bounds());
        let stretches = (self.shift.length() * (leave - enter) / f64::from(layer.cell_size)).ceil().max(1.0);
        let stride = (leave - enter) / stretches;
        let half = (self.half + self.shift.abs() * stride / 2.0).as_vec3a();
        if stretches * f64::from(layer.search_cost(half * 2.0)) >= layer.members.len() as f64 {
            return slots.extend(layer.members.iter().copied().filter(on_path).map(typed));
        }
        for stretch in 0..stretches as u32 {
            let centre = self.from + self.shift * (enter + stride * (f64::from(stretch) + 0.5));
            let Some((low, high)) = layer.cells_near(&Bounds::around(centre.as_vec3a(), half)) else { continue };
            for row in (low[2]..=high[2]).flat_map(|z| (low[1]..=high[1]).map(move |y| layer.row(y, z))) {
                for x in low[0]..=high[0] {
                    let chain = index.chain(layer.first_in(row.wrapping_add(x)));
                    slots.extend(chain.filter(on_path).map(typed));
                }
            }
        }
    }
}

//! Finds the boxes of one layer that lie on a query's path, or along a volume that is long and thin.

use glamx::Vec3A;

use super::index::Index;
use super::layer::Layer;
use crate::geometry::{Bounds, Corridor, Visitor};

/// The part of a corridor that crosses a layer, cut into stretches of about a cell's length.
pub(super) struct Crossing {
    enter: f64,
    stride: f64,
    stretches: f64,
    /// The half sides of a box around one stretch.
    half: Vec3A,
}

impl Crossing {
    pub fn new(corridor: &Corridor, layer: &Layer) -> Option<Self> {
        let (lowest, highest) = (layer.corners.min, layer.corners.max + layer.largest);
        let (enter, leave) = corridor.crossing(lowest.as_dvec3(), highest.as_dvec3())?;
        let stretches = (corridor.shift.length() * (leave - enter) / f64::from(layer.cell_size)).ceil().max(1.0);
        let stride = (leave - enter) / stretches;
        Some(Self { enter, stride, stretches, half: (corridor.half + corridor.shift.abs() * stride / 2.0).as_vec3a() })
    }

    pub fn cells_visited(&self, layer: &Layer) -> f32 {
        self.stretches as f32 * layer.cells_visited(self.half * 2.0)
    }
}

/// Shows the visitor the layer's members in the corridor: cell by cell, or by looking at all where that is less work.
pub(super) fn search(corridor: &Corridor, index: &Index, layer: &Layer, visitor: &mut impl Visitor<u32>) {
    let Some(crossing @ Crossing { enter, stride, stretches, half }) = Crossing::new(corridor, layer) else { return };
    if layer.search_cost(crossing.cells_visited(layer)) >= layer.members.len() as f32 {
        return layer.members.iter().for_each(|&slot| visit_if_met(corridor, index, slot, visitor));
    }
    for start in (0..stretches as u32).map(|stretch| enter + stride * f64::from(stretch)) {
        if start > visitor.limit() {
            return;
        }
        let centre = corridor.from + corridor.shift * (start + stride / 2.0);
        let Some((low, high)) = layer.cells_near(&Bounds::around(centre.as_vec3a(), half)) else { continue };
        for row in (low[2]..=high[2]).flat_map(|z| (low[1]..=high[1]).map(move |y| layer.row(y, z))) {
            for slot in (low[0]..=high[0]).flat_map(|x| index.chain(layer.first_in(row.wrapping_add(x)))) {
                visit_if_met(corridor, index, slot, visitor);
            }
        }
    }
}

#[inline]
fn visit_if_met(corridor: &Corridor, index: &Index, slot: u32, visitor: &mut impl Visitor<u32>) {
    corridor.visit_if_met(index.nodes[slot as usize].bounds().into(), slot, visitor);
}

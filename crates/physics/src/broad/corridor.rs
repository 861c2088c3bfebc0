//! Finds the boxes of one layer that lie on a query's path.

use super::index::Index;
use super::layer::Layer;
use crate::geometry::{Bounds, Corridor, Visitor};

/// Shows the visitor the layer's members in the corridor: cell by cell, or by looking at all where that is less work.
pub(super) fn search(corridor: &Corridor, index: &Index, layer: &Layer, visitor: &mut impl Visitor<u32>) {
    let (lowest, highest) = (layer.corners.min, layer.corners.max + layer.largest);
    let Some((enter, leave)) = corridor.crossing(lowest.as_dvec3(), highest.as_dvec3()) else { return };
    let stretches = (corridor.shift.length() * (leave - enter) / f64::from(layer.cell_size)).ceil().max(1.0);
    let stride = (leave - enter) / stretches;
    let half = (corridor.half + corridor.shift.abs() * stride / 2.0).as_vec3a();
    if stretches * f64::from(layer.search_cost(half * 2.0)) >= layer.members.len() as f64 {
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
    if corridor.meets(index.nodes[slot as usize].bounds().into(), visitor.limit()) {
        visitor.visit(slot);
    }
}

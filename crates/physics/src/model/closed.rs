//! Whether a mesh is closed, so that it has an inside.

use glamx::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Triangles;
use crate::error::{Error, Result};

/// Vertices count as one within this share of the mesh's reach from its origin: some twenty roundings.
pub(crate) const WELD: f32 = 2e-6;

/// How the crossings of a line from a point tell whether the point is inside a closed mesh.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fill {
    /// Its triangles all face the same way: it is inside unless the line enters as often as it leaves.
    /// So where two shells overlap is inside too.
    Winding,
    /// They face any way: it is inside if the crossings are odd.
    Parity,
}

impl Fill {
    /// Refuses a mesh with an edge on which an odd number of triangles meet.
    pub fn of(triangles: Triangles<'_>, (min, max): (Vec3, Vec3)) -> Result<Self> {
        let welded = weld(triangles.vertices, WELD * max.max(-min).max_element());
        let edges = || triangles.indices.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let ends = |edge: [u32; 2]| edge.map(|vertex| welded[vertex as usize]);
        // How many more times each edge is run from its lower vertex than from its higher.
        let mut balances: FxHashMap<[u32; 2], i32> = FxHashMap::default();
        for [from, to] in edges().map(ends) {
            *balances.entry([from.min(to), from.max(to)]).or_default() += to.cmp(&from) as i32;
        }
        let is_open = |[from, to]: [u32; 2]| balances[&[from.min(to), from.max(to)]] % 2 != 0;
        if let Some(vertices) = edges().find(|&edge| is_open(ends(edge))) {
            return Err(Error::OpenMesh { vertices, ends: vertices.map(|vertex| triangles.vertices[vertex as usize]) });
        }
        Ok(if balances.values().all(|&balance| balance == 0) { Self::Winding } else { Self::Parity })
    }
}

/// For each vertex, the first that is in about the same place. Exporters split vertices along seams.
fn weld(vertices: &[Vec3], distance: f32) -> Vec<u32> {
    let cell_size = 2.0 * f64::from(distance.max(f32::MIN_POSITIVE));
    let mut firsts: FxHashMap<IVec3, u32> = FxHashMap::default();
    let first_near = |(vertex, number): (&Vec3, u32)| {
        // With cells twice the distance wide, all that is near lies in the eight cells about the nearest cell corner.
        let place = vertex.as_dvec3() / cell_size;
        let around = (0..8).map(|n| place.round().as_ivec3().saturating_sub(IVec3::new(n & 1, n >> 1 & 1, n >> 2)));
        let first = around.filter_map(|cell| firsts.get(&cell).copied()).min().unwrap_or(number);
        *firsts.entry(place.floor().as_ivec3()).or_insert(first)
    };
    vertices.iter().zip(0..).map(first_near).collect()
}

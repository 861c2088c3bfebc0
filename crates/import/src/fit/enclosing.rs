//! The fit that encloses every vertex.
//!
//! Where two parts meet, both reach to the middle of the edges between them and over the vertices that they share,
//! so that a coarse mesh leaves no gap and a bent joint stays covered.

use std::collections::BTreeMap;

use glamx::DVec3;

use super::enclose;
use super::parts::Parts;
use super::resting::RestingMesh;
use crate::bounds::Piece;
use crate::layout::Layout;

/// A part also encloses the vertices of which it carries this much.
const SHARED_WEIGHT: f32 = 0.4;

/// A shape for each part, with that part's place.
pub(super) fn fit(layout: &Layout, meshes: &[RestingMesh], parts: &Parts) -> Vec<(usize, Piece)> {
    let mut clouds = BTreeMap::new();
    meshes.iter().for_each(|mesh| share_out(mesh, parts, &mut clouds));
    let enclose = |(place, mut cloud): (usize, Vec<DVec3>)| {
        let frame = layout.rest(place).frame;
        cloud.iter_mut().for_each(|point| *point = frame.inverse_transform_point(*point));
        Some((place, enclose::tightest(&cloud, frame.rotation.inverse())?))
    };
    clouds.into_iter().filter_map(enclose).collect()
}

fn share_out(mesh: &RestingMesh, parts: &Parts, clouds: &mut BTreeMap<usize, Vec<DVec3>>) {
    let holder = |vertex: usize| parts.of_vertex(mesh, vertex);
    for (vertex, &point) in mesh.points.iter().enumerate() {
        if let Some(part) = holder(vertex) {
            clouds.entry(part).or_default().push(point);
        }
    }
    for (vertex, &point) in mesh.points.iter().enumerate() {
        let bones = mesh.mesh.bones(vertex).filter(|&(_, share)| share >= SHARED_WEIGHT);
        for part in bones.filter_map(|(bone, _)| parts.holders[bone]).filter(|&part| holder(vertex) != Some(part)) {
            clouds.entry(part).and_modify(|cloud| cloud.push(point));
        }
    }
    for (from, to) in mesh.triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        if holder(from) != holder(to) && mesh.bones[from].and(mesh.bones[to]).is_some() {
            let middle = mesh.points[from].midpoint(mesh.points[to]);
            [from, to].into_iter().filter_map(holder).for_each(|part| clouds.entry(part).or_default().push(middle));
        }
    }
}

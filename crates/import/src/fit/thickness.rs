//! Tells the skin of a limb from a sheet of cloth, by how thick it is.
//!
//! A line along a limb's normal meets the limb's far side. On a cape it meets nothing, or only the lining, however the
//! cape curves. Which way the triangles are wound makes no difference.

use glamx::DVec3;

use super::resting::RestingMesh;

/// A bone's skin is probed at this many places.
const PROBES: usize = 15;

/// Skin is thick where its far side is over this share of the root of its area away.
/// An arm gives about 0.3, a leg thirty times as long as it is wide 0.1, and a lined cape 0.03.
const THICK: f64 = 0.08;

type Triangle = [DVec3; 3];

/// For each bone, whether most of its skin is thick. Only the bones that are `asked` about are measured.
pub(super) fn thick_bones(skins: &[RestingMesh], asked: &[bool]) -> Vec<bool> {
    let mut triangles = vec![Vec::new(); asked.len()];
    for skin in skins {
        for triangle in skin.triangles() {
            let bones = triangle.map(|vertex| skin.bones[vertex]);
            let distinct = (0..3).filter(|&corner| !bones[..corner].contains(&bones[corner]));
            for bone in distinct.filter_map(|corner| bones[corner]).filter(|&bone| asked[bone]) {
                triangles[bone].push(triangle.map(|vertex| skin.points[vertex]));
            }
        }
    }
    triangles.iter().map(|triangles| is_thick(triangles)).collect()
}

fn is_thick(triangles: &[Triangle]) -> bool {
    let mut area = 0.0;
    let running_areas: Vec<f64> = triangles
        .iter()
        .map(|triangle| {
            area += normal(triangle).length() / 2.0;
            area
        })
        .collect();
    let is_thick_at = |&probe: &usize| {
        let along = area * (probe as f64 + 0.5) / PROBES as f64;
        let Some(probed) = triangles.get(running_areas.partition_point(|&so_far| so_far < along)) else { return false };
        let (from, way) = (probed.iter().sum::<DVec3>() / 3.0, normal(probed).normalize_or_zero());
        triangles.iter().filter_map(|other| crossing(from, way, other)).any(|far| far.abs() > THICK * area.sqrt())
    };
    2 * (0..PROBES).filter(is_thick_at).count() > PROBES
}

/// Its length is twice the triangle's area.
fn normal([a, b, c]: &Triangle) -> DVec3 {
    (b - a).cross(c - a)
}

/// How far along a line it crosses a triangle, forward or back.
fn crossing(from: DVec3, way: DVec3, triangle: &Triangle) -> Option<f64> {
    let ([a, b, c], normal) = (triangle.map(|corner| corner - from), normal(triangle));
    let facing = normal.dot(way);
    let shares = DVec3::new(way.dot(b.cross(c)), way.dot(c.cross(a)), way.dot(a.cross(b))) / facing;
    // The slack keeps a line from slipping between two triangles.
    (facing != 0.0 && shares.min_element() > -1e-6).then(|| normal.dot(a) / facing)
}

//! The direction in which two overlapping convex sets part soonest, by the expanding polytope algorithm.
//!
//! That is the normal of the face of their difference that is nearest to the origin. A polytope
//! within the difference is grown at its nearest face, until that face can go no further out.

use glamx::DVec3;
use smallvec::SmallVec;

/// Polyhedra need far fewer; this ends the approach to a curved surface.
const MAX_CORNERS: usize = 64;

/// Rapier's support points are in single precision, so a face is final within this share of the sets' size.
const PRECISION: f64 = 2e-7;

#[derive(Clone, Copy)]
struct Face {
    corners: [u8; 3],
    normal: DVec3,
    distance: f64,
}

/// `support(d)` gives the farthest point along `d` of the second set less the first.
/// The answer points out of the second.
pub(crate) fn least_penetration(support: impl Fn(DVec3) -> DVec3) -> DVec3 {
    let mut corners: SmallVec<[DVec3; MAX_CORNERS]> = match tetrahedron(&support) {
        Ok(corners) => corners.into_iter().collect(),
        Err(across) => return across,
    };
    let precision = PRECISION * corners[0].distance(corners[1]);
    let face = |corners: &[DVec3], numbers: [u8; 3]| {
        let [a, b, c] = numbers.map(|number| corners[usize::from(number)]);
        (b - a).cross(c - a).try_normalize().map(|normal| Face { corners: numbers, normal, distance: normal.dot(a) })
    };
    let mut faces: SmallVec<[Face; 2 * MAX_CORNERS]> =
        [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]].into_iter().filter_map(|it| face(&corners, it)).collect();
    let mut best = (f64::INFINITY, DVec3::Y);
    while let Some(&nearest) = faces.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) {
        let point = support(nearest.normal);
        let depth = point.dot(nearest.normal);
        if depth < best.0 {
            best = (depth, nearest.normal);
        }
        if best.0 - nearest.distance <= precision || corners.len() == MAX_CORNERS || faces.len() > 2 * MAX_CORNERS {
            break;
        }
        // The faces that see the new point go, and the rim of the hole is joined to it.
        let mut rim: SmallVec<[[u8; 2]; 2 * MAX_CORNERS]> = SmallVec::new();
        faces.retain(|face| {
            let sees = point.dot(face.normal) - face.distance > precision * 1e-6;
            let [a, b, c] = face.corners;
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| sees) {
                match rim.iter().position(|&edge| edge == [to, from]) {
                    Some(shared) => drop(rim.swap_remove(shared)),
                    None => rim.push([from, to]),
                }
            }
            !sees
        });
        corners.push(point);
        faces.extend(rim.iter().filter_map(|&[from, to]| face(&corners, [from, to, corners.len() as u8 - 1])));
    }
    best.1
}

/// Four points of the set, the last above the first three.
/// If the set is flat, a direction in which it has no thickness.
fn tetrahedron(support: &impl Fn(DVec3) -> DVec3) -> Result<[DVec3; 4], DVec3> {
    let spans = DVec3::AXES.map(|axis| (support(axis), support(-axis))).into_iter();
    let (a, b) = spans.max_by(|p, q| p.0.distance(p.1).total_cmp(&q.0.distance(q.1))).unwrap_or_default();
    let (along, thin) = ((b - a).try_normalize().ok_or(DVec3::Y)?, 1e-12 * a.distance(b));
    let farthest = |directions: &[DVec3]| {
        let points = directions.iter().map(|&direction| (support(direction), direction));
        let heights = points.map(|(point, direction)| ((point - a).dot(direction), point));
        heights.filter(|&(height, _)| height > thin).max_by(|p, q| p.0.total_cmp(&q.0)).map(|(_, point)| point)
    };
    let (u, v) = along.any_orthonormal_pair();
    let c = farthest(&[u, -u, v, -v]).ok_or(u)?;
    let up = along.cross(c - a).try_normalize().ok_or(u)?;
    let d = farthest(&[up, -up]).ok_or(up)?;
    Ok(if (d - a).dot(up) > 0.0 { [a, b, c, d] } else { [b, a, c, d] })
}

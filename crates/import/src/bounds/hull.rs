//! The convex hull of a collision mesh.

use glamx::DVec3;
use hitmask_physics::Shape;

use crate::limits;
use crate::math::{chord_frame, extent};

/// Artists make flat collision meshes, which have no hull. So they are made at least this share of its length thick.
const THINNEST: f64 = 1e-3;

/// `None` if the points span no length, or one beyond the limit.
pub(super) fn around(mut points: Vec<DVec3>) -> Option<Shape> {
    let frame = chord_frame(&points)?;
    let (min, max) = extent(points.iter().map(|&point| frame.inverse() * point))?;
    let (sides, reach) = (max - min, min.abs().max(max.abs()).length());
    // Single precision cannot tell points apart that are nearer than this.
    let least = (THINNEST * sides.y).max(1e-5 * reach);
    if sides.y < least.max(1e-6) || reach > limits::METRES {
        return None;
    }
    for axis in [DVec3::X, DVec3::Z].into_iter().filter(|axis| sides.dot(*axis) < least) {
        let half = frame * axis * least / 2.0;
        points = points.into_iter().flat_map(|point| [point - half, point + half]).collect();
    }
    let hull = Shape::convex_hull(points.iter().map(|point| point.as_vec3()).collect::<Vec<_>>());
    hull.check().is_ok().then_some(hull)
}

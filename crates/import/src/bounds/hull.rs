//! The convex hull of a collision mesh.

use glamx::{DVec3, Vec3};
use hitmask_physics::Shape;
use hitmask_physics::rapier3d::geometry::SharedShape;
use hitmask_physics::rapier3d::parry::transformation::try_convex_hull;

use crate::limits;
use crate::math::{chord_frame, extent};

/// Parry's hull of flat points can leave some of them out. So a hull is at least this share of its length thick.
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
    // Parry takes a thin cloud for a flat one, so the hull is found with the cloud stretched to a cube.
    let (centre, sides) = (min.midpoint(max), sides.max(DVec3::splat(least)));
    let stretched: Vec<Vec3> =
        points.iter().map(|&point| ((frame.inverse() * point - centre) / sides).as_vec3()).collect();
    let (corners, faces) = try_convex_hull(&stretched).ok()?;
    let corners = corners.iter().map(|corner| (frame * (corner.as_dvec3() * sides + centre)).as_vec3());
    SharedShape::convex_mesh(corners.collect(), &faces).map(Shape::from)
}

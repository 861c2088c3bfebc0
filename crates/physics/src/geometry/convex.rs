//! Convex pieces at one instant: the gap between two, and where they touch.

use glamx::{DPose3, DVec3};
use rapier3d::parry::shape::Shape as ParryShape;

use super::gjk::{Closest, closest};

/// A convex set, which a radius then grows.
#[derive(Clone, Copy)]
pub(super) enum Core<'a> {
    /// Half sides, any of which may be zero: a point, a segment and a rectangle are boxes too.
    Box(DVec3),
    Triangle([DVec3; 3]),
    /// A shape of rapier's that is a support map.
    Support(&'a dyn ParryShape),
    /// The normal, out of the solid side of a plane through the origin.
    HalfSpace(DVec3),
}

impl Core<'_> {
    /// The point that lies farthest in a direction. A half-space has none, and gives its origin.
    #[inline]
    fn support(&self, direction: DVec3) -> DVec3 {
        match *self {
            Self::Box(half) => DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::ZERO, half.copysign(direction)),
            Self::Triangle([a, b, c]) => {
                let farther = |p: DVec3, q: DVec3| if p.dot(direction) >= q.dot(direction) { p } else { q };
                farther(farther(a, b), c)
            }
            Self::Support(shape) => {
                let unit = direction.normalize_or(DVec3::X).as_vec3();
                shape.as_support_map().map_or(DVec3::ZERO, |map| map.local_support_point(unit).as_dvec3())
            }
            Self::HalfSpace(_) => DVec3::ZERO,
        }
    }

    /// How far the core reaches from its origin.
    pub fn reach(&self) -> f64 {
        match *self {
            Self::Box(half) => half.length(),
            Self::Triangle(corners) => corners.map(DVec3::length_squared).into_iter().fold(0.0, f64::max).sqrt(),
            Self::Support(shape) => {
                let aabb = shape.compute_local_aabb();
                aabb.mins.abs().max(aabb.maxs.abs()).as_dvec3().length()
            }
            Self::HalfSpace(_) => 0.0,
        }
    }

    /// A depth that something can surely reach inside the core.
    pub fn thickness(&self) -> f64 {
        match *self {
            Self::Box(half) => half.min_element(),
            Self::Triangle(_) => 0.0,
            Self::Support(shape) if shape.as_convex_polyhedron().is_some() => 0.0,
            Self::Support(shape) => f64::from(shape.ccd_thickness()),
            Self::HalfSpace(_) => f64::INFINITY,
        }
    }
}

/// A core at a pose in the world.
#[derive(Clone, Copy)]
pub(super) struct Posed<'a> {
    pub core: &'a Core<'a>,
    pub pose: DPose3,
}

impl Posed<'_> {
    #[inline]
    fn support(&self, direction: DVec3) -> DVec3 {
        match self.core {
            Core::Box(DVec3::ZERO) => self.pose.translation,
            core => self.pose.transform_point(core.support(self.pose.inverse_transform_vector(direction))),
        }
    }

    fn centre(&self) -> DVec3 {
        match *self.core {
            Core::Triangle([a, b, c]) => self.pose.transform_point((a + b + c) / 3.0),
            _ => self.pose.translation,
        }
    }

    fn plane_normal(&self) -> Option<DVec3> {
        match *self.core {
            Core::HalfSpace(normal) => Some(self.pose.rotation * normal),
            _ => None,
        }
    }

    /// The directions of the edges, or the axes of a core that has no list of them.
    fn edges(&self) -> [DVec3; 3] {
        let local = match *self.core {
            Core::Triangle([a, b, c]) => [b - a, c - b, a - c],
            _ => DVec3::AXES,
        };
        local.map(|edge| self.pose.rotation * edge)
    }
}

/// How far `a` lies beyond `b` along a direction out of `b`. Against a half-space, along its normal instead.
#[inline]
pub(super) fn separation(a: &Posed<'_>, b: &Posed<'_>, normal: DVec3) -> f64 {
    let normal = b.plane_normal().or(a.plane_normal().map(|normal| -normal)).unwrap_or(normal);
    (a.support(-normal) - b.support(normal)).dot(normal)
}

/// The gap between two cores. With `decide`, it is only refined until it is known to be over or under that.
#[inline]
pub(super) fn gap(a: &Posed<'_>, b: &Posed<'_>, decide: Option<f64>) -> Closest {
    let normal = match (a.plane_normal(), b.plane_normal()) {
        (None, None) => {
            return closest(a.centre() - b.centre(), decide, |direction| (a.support(-direction), b.support(direction)));
        }
        (Some(up), Some(down)) if (up + down).length() > 1e-6 => {
            // Half-spaces that do not face each other squarely meet somewhere.
            return Closest { distance: f64::MIN, floor: f64::MIN, normal: down, on_a: b.pose.translation };
        }
        (_, Some(normal)) => normal,
        (Some(normal), None) => -normal,
    };
    let distance = separation(a, b, normal);
    let on_a = if b.plane_normal().is_some() { a.support(-normal) } else { b.support(normal) + normal * distance };
    Closest { distance, floor: distance, normal, on_a }
}

/// A point that is in both pieces, or midway between them, and the normal out of `b`.
///
/// Cores that overlap have no closest points to give a normal, so `approach` is asked for one.
pub(super) fn contact(
    a: &Posed<'_>,
    b: &Posed<'_>,
    radii: [f64; 2],
    approach: impl FnOnce() -> Option<DVec3>,
) -> (DVec3, DVec3) {
    let Closest { distance, normal, on_a, .. } = gap(a, b, None);
    if distance > 0.0 {
        // The stretches that the two radii cover on the line from `a` to `b`, and the middle of what they share.
        let [in_a, in_b] = radii;
        let middle = ((distance - in_b).max(-in_a) + in_a.min(distance + in_b)) / 2.0;
        return (on_a - normal * middle, normal);
    }
    match (a.plane_normal(), b.plane_normal()) {
        (None, None) => (on_a, approach().unwrap_or_else(|| shallowest_axis(a, b))),
        (Some(_), None) => (b.support(normal), normal),
        (_, Some(_)) => (on_a, normal),
    }
}

/// The direction in which `a` leaves `b` soonest, among the separating axes of boxes and triangles.
fn shallowest_axis(a: &Posed<'_>, b: &Posed<'_>) -> DVec3 {
    let edges = [b.edges(), a.edges()];
    let edges = edges.as_flattened();
    let crosses = (0..edges.len()).flat_map(|first| (first + 1..edges.len()).map(move |second| (first, second)));
    let axes = crosses.map(|(first, second)| edges[first].cross(edges[second])).chain([a.centre() - b.centre()]);
    let scored =
        axes.filter_map(DVec3::try_normalize).flat_map(|axis| [axis, -axis]).map(|axis| (separation(a, b, axis), axis));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map_or(DVec3::Y, |best| best.1)
}

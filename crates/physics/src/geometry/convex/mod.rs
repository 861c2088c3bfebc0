//! Convex pieces at one instant: the gap between two, and where they touch.

pub(super) mod advance;
pub(super) mod boxes;
pub(super) mod epa;
pub(super) mod gjk;
pub(super) mod planar;
pub(super) mod quick;
pub(super) mod slide;
pub(super) mod spin;

use glamx::{DMat3, DPose3, DVec3, Vec2};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::Shape;

use self::boxes::{corner, gap_between_boxes, way_out};
use self::epa::least_penetration;
use self::gjk::{Closest, closest};
use self::planar::way_out_in_plane;
use crate::model::{ConvexShape, extent_of};

/// A convex set, which a radius then grows.
#[derive(Clone, Copy)]
pub(crate) enum Core<'a> {
    /// Half sides, any of which may be zero: a point, a segment and a rectangle are boxes too.
    Box(DVec3),
    Triangle([DVec3; 3]),
    /// The anticlockwise corners of a 2D piece. A segment has two.
    Polygon(&'a [Vec2]),
    /// A shape of rapier's that is a support map.
    Support(&'a ConvexShape),
    /// The same in a collider, where nothing about it has been worked out in advance.
    Borrowed(&'a dyn Shape),
    /// The normal, out of the solid side of a plane through the origin.
    HalfSpace(DVec3),
}

impl Core<'_> {
    /// The point that lies farthest in a direction. A half-space has none, and gives its origin.
    #[inline]
    fn support(&self, direction: DVec3) -> DVec3 {
        match *self {
            Self::Box(half) => corner(half, direction),
            Self::Triangle([a, b, c]) => {
                let farther = |p: DVec3, q: DVec3| if p.dot(direction) >= q.dot(direction) { p } else { q };
                farther(farther(a, b), c)
            }
            Self::Polygon(corners) => farthest_corner(corners, direction),
            Self::Support(shape) => support_point(&*shape.core, direction),
            Self::Borrowed(shape) => support_point(shape, direction),
            Self::HalfSpace(_) => DVec3::ZERO,
        }
    }

    /// How far the core reaches from its origin.
    pub fn reach(&self) -> f64 {
        match *self {
            Self::Box(half) => half.length(),
            Self::Triangle(corners) => corners.map(DVec3::length_squared).into_iter().fold(0.0, f64::max).sqrt(),
            Self::Polygon(corners) => {
                corners.iter().map(|it| it.as_dvec2().length_squared()).fold(0.0, f64::max).sqrt()
            }
            Self::Support(ConvexShape { extent: (min, max), .. }) => min.abs().max(max.abs()).as_dvec3().length(),
            Self::Borrowed(shape) => {
                let Aabb { mins, maxs } = shape.compute_local_aabb();
                mins.abs().max(maxs.abs()).as_dvec3().length()
            }
            Self::HalfSpace(_) => 0.0,
        }
    }

    /// Whether it is a hull that is not flat.
    pub fn is_hull(&self) -> bool {
        matches!(self, Self::Support(shape) if shape.core.as_convex_polyhedron().is_some_and(|it| it.faces().len() >= 4))
    }

    /// A depth that something can surely reach inside the core.
    pub fn thickness(&self) -> f64 {
        match *self {
            Self::Box(half) => half.min_element(),
            Self::Triangle(_) | Self::Polygon(_) | Self::Borrowed(_) => 0.0,
            Self::Support(shape) if shape.core.as_convex_polyhedron().is_some() => 0.0,
            Self::Support(shape) => f64::from(shape.core.ccd_thickness()),
            Self::HalfSpace(_) => f64::INFINITY,
        }
    }
}

#[inline(never)]
fn farthest_corner(corners: &[Vec2], direction: DVec3) -> DVec3 {
    let corners = corners.iter().map(|corner| corner.as_dvec2().extend(0.0));
    corners.reduce(|best, next| if next.dot(direction) > best.dot(direction) { next } else { best }).unwrap_or_default()
}

#[inline]
fn support_point(shape: &dyn Shape, direction: DVec3) -> DVec3 {
    let unit = direction.normalize_or(DVec3::X).as_vec3();
    shape.as_support_map().map_or(DVec3::ZERO, |map| map.local_support_point(unit).as_dvec3())
}

/// A core at a pose in the world.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub core: &'a Core<'a>,
    pub pose: DPose3,
}

impl Posed<'_> {
    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        match self.core {
            Core::Box(DVec3::ZERO) => self.pose.translation,
            // The commonest core is spared a call.
            &Core::Box(half) => self.pose.transform_point(corner(half, self.pose.inverse_transform_vector(direction))),
            core => self.pose.transform_point(core.support(self.pose.inverse_transform_vector(direction))),
        }
    }

    fn centre(&self) -> DVec3 {
        match *self.core {
            Core::Triangle([a, b, c]) => self.pose.transform_point((a + b + c) / 3.0),
            Core::Polygon([first, ..]) => self.pose.transform_point(first.as_dvec2().extend(0.0)),
            _ => self.pose.translation,
        }
    }

    fn plane_normal(&self) -> Option<DVec3> {
        match *self.core {
            Core::HalfSpace(normal) => Some(self.pose.rotation * normal),
            _ => None,
        }
    }

    /// The centre and the half sides of an aligned box around it. `None` for a half-space.
    #[inline]
    pub fn aligned_box(&self) -> Option<(DVec3, DVec3)> {
        let (min, max) = match *self.core {
            Core::Box(half) => (-half, half),
            Core::Support(ConvexShape { extent: (min, max), .. }) => (min.as_dvec3(), max.as_dvec3()),
            Core::Polygon(corners) => {
                let (min, max) = extent_of(corners.iter().map(|corner| corner.extend(0.0)));
                (min.as_dvec3(), max.as_dvec3())
            }
            Core::Borrowed(shape) => {
                let Aabb { mins, maxs } = shape.compute_local_aabb();
                (mins.as_dvec3(), maxs.as_dvec3())
            }
            Core::Triangle(corners) => {
                let [a, b, c] = corners.map(|corner| self.pose.transform_point(corner));
                let (min, max) = (a.min(b).min(c), a.max(b).max(c));
                return Some(((min + max) / 2.0, (max - min) / 2.0));
            }
            Core::HalfSpace(_) => return None,
        };
        Some((
            self.pose.transform_point((min + max) / 2.0),
            DMat3::from_quat(self.pose.rotation).abs() * (max - min) / 2.0,
        ))
    }

    /// The centre and the normal of each side of a box or a triangle. Other cores list none.
    pub fn faces(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let axes = match *self.core {
            Core::Box(half) => DVec3::AXES.map(|axis| Some((axis, half.dot(axis)))),
            Core::Triangle([a, b, c]) => [(b - a).cross(c - a).try_normalize().map(|axis| (axis, 0.0)), None, None],
            _ => [None; 3],
        };
        let both_ways = axes.into_iter().flatten().flat_map(|(axis, height)| [(axis, height), (-axis, height)]);
        both_ways.map(|(axis, height)| (self.centre() + self.pose.rotation * axis * height, self.pose.rotation * axis))
    }
}

/// How far `a` lies beyond `b` along a direction out of `b`. Against a half-space, along its normal instead.
#[inline]
pub(crate) fn separation(a: &Posed<'_>, b: &Posed<'_>, normal: DVec3) -> f64 {
    let normal = b.plane_normal().or(a.plane_normal().map(|normal| -normal)).unwrap_or(normal);
    (a.support(-normal) - b.support(normal)).dot(normal)
}

/// The gap between two cores. With `decide`, it is only refined until it is known to be over or under that.
#[inline]
pub(super) fn gap(a: &Posed<'_>, b: &Posed<'_>, decide: Option<f64>) -> Closest {
    let normal = match (a.plane_normal(), b.plane_normal()) {
        (None, None) => {
            if let (&Core::Box(mine), &Core::Box(theirs)) = (a.core, b.core) {
                return gap_between_boxes((mine, &a.pose), (theirs, &b.pose), decide);
            }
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

/// How two convex pieces stand to each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    /// Where they overlap, the negative of the least way that parts them.
    pub gap: f64,
    /// In both pieces, or midway between them.
    pub point: DVec3,
    /// Out of the second.
    pub normal: DVec3,
    pub cores_overlap: bool,
}

/// For two cores that are grown by these radii. If either is of a 2D shape, they part within its plane.
pub(crate) fn meeting(a: &Posed<'_>, b: &Posed<'_>, [in_a, in_b]: [f64; 2], is_2d: bool) -> Meeting {
    let Closest { distance, normal, on_a, .. } = gap(a, b, None);
    if distance > 0.0 {
        // The stretches that the two radii cover on the line from `a` to `b`, and the middle of what they share.
        let middle = ((distance - in_b).max(-in_a) + in_a.min(distance + in_b)) / 2.0;
        return Meeting { gap: distance - in_a - in_b, point: on_a - normal * middle, normal, cores_overlap: false };
    }
    let (point, normal) = match (a.core, b.core) {
        (_, Core::HalfSpace(_)) => (on_a, normal),
        (Core::HalfSpace(_), _) => (b.support(normal), normal),
        _ if is_2d => (on_a, way_out_in_plane(a, b)),
        (Core::Support(_) | Core::Borrowed(_), _) | (_, Core::Support(_) | Core::Borrowed(_)) => {
            (on_a, least_penetration(|way| b.support(way) - a.support(-way)))
        }
        (&Core::Box(mine), &Core::Box(theirs)) => {
            (on_a, way_out((mine, &a.pose), (theirs, &b.pose)).unwrap_or_else(|| shallowest_axis(a, b)))
        }
        _ => (on_a, shallowest_axis(a, b)),
    };
    Meeting { gap: separation(a, b, normal).min(0.0) - in_a - in_b, point, normal, cores_overlap: true }
}

/// The points of two cores that would be the last to touch if `a` were drawn out of `b` along the normal.
pub(crate) fn witnesses(a: &Posed<'_>, b: &Posed<'_>, normal: DVec3) -> [DVec3; 2] {
    let shift = normal * (1e-5 - separation(a, b, normal)).max(0.0);
    let apart = gap(&Posed { pose: a.pose.append_translation(shift), ..*a }, b, None);
    [apart.on_a - shift, apart.on_a - apart.normal * apart.distance.max(0.0)]
}

/// A box or a triangle in the world's frame, which is quickly measured along many axes.
struct Outline {
    /// The directions of its edges.
    edges: [DVec3; 3],
    /// A triangle's corners. For a box, its centre each time.
    corners: [DVec3; 3],
    /// A box's half sides along those edges.
    half: DVec3,
}

impl Outline {
    fn of(&Posed { core, pose }: &Posed<'_>) -> Self {
        if let Core::Triangle(corners) = core {
            let corners @ [a, b, c] = corners.map(|corner| pose.transform_point(corner));
            return Self { edges: [b - a, c - b, a - c], corners, half: DVec3::ZERO };
        }
        let axes = DMat3::from_quat(pose.rotation);
        Self {
            edges: [axes.x_axis, axes.y_axis, axes.z_axis],
            corners: [pose.translation; 3],
            half: core.support(DVec3::ONE),
        }
    }

    /// Where it begins and ends along an axis.
    #[inline]
    fn along(&self, axis: DVec3) -> (f64, f64) {
        let dots = |[a, b, c]: [DVec3; 3]| DVec3::new(a.dot(axis), b.dot(axis), c.dot(axis));
        let (corners, reach) = (dots(self.corners), dots(self.edges).abs().dot(self.half));
        (corners.min_element() - reach, corners.max_element() + reach)
    }
}

/// The direction in which `a` leaves `b` soonest, among the separating axes of boxes and triangles.
fn shallowest_axis(a: &Posed<'_>, b: &Posed<'_>) -> DVec3 {
    let (a, b) = (Outline::of(a), Outline::of(b));
    let (edges, mut best) = ([b.edges, a.edges], (f64::NEG_INFINITY, DVec3::Y));
    let edges = edges.as_flattened();
    for (first, edge) in edges.iter().enumerate() {
        for axis in edges[first + 1..].iter().filter_map(|other| edge.cross(*other).try_normalize()) {
            let (of_a, of_b) = (a.along(axis), b.along(axis));
            for (gap, axis) in [(of_a.0 - of_b.1, axis), (of_b.0 - of_a.1, -axis)] {
                best = if gap > best.0 { (gap, axis) } else { best };
            }
        }
    }
    best.1
}

//! The way out of an overlap of two 2D pieces, which must stay in their plane.
//!
//! Two convex figures part soonest across a side of one of them, so each side is tried.

use glamx::{DVec3, Vec2};

use super::{Core, Posed, separation};

/// The middle and the outward normal of each side of an anticlockwise polygon. A segment has two.
pub(crate) fn sides_of(corners: &[Vec2]) -> impl Iterator<Item = (DVec3, DVec3)> {
    corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(|(from, to)| {
        let [from, to] = [from, to].map(|corner| corner.as_dvec2());
        Some((from.midpoint(to).extend(0.0), (from - to).perp().try_normalize()?.extend(0.0)))
    })
}

impl Posed<'_> {
    /// The middle and the normal of each side of a rectangle or a polygon, in the world. Other cores list none.
    pub fn sides(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let (half, corners) = match *self.core {
            Core::Box(half) => (Some(half), &[][..]),
            Core::Polygon(corners) => (None, corners),
            _ => (None, &[][..]),
        };
        let of_box =
            [DVec3::Y, -DVec3::Y, DVec3::X, -DVec3::X].into_iter().filter_map(move |out| Some((half? * out, out)));
        of_box
            .chain(sides_of(corners))
            .map(|(middle, out)| (self.pose.transform_point(middle), self.pose.rotation * out))
    }
}

/// The direction in which `a` leaves `b` soonest.
pub(super) fn way_out_in_plane(a: &Posed<'_>, b: &Posed<'_>) -> DVec3 {
    let ways = b.sides().map(|(_, out)| out).chain(a.sides().map(|(_, out)| -out));
    let soonest =
        ways.map(|way| (separation(a, b, way), way)).reduce(|best, next| if next.0 > best.0 { next } else { best });
    soonest.map_or(DVec3::Y, |(_, way)| way)
}

//! Whether anything of what a weapon touches can be seen from one point, past some walls.
//!
//! ```text
//!            wall
//!   eye       ██      ┌─────┐       Lines of sight go to points that are in both the weapon and the
//!    o────────██      │ · · │ part  part. The first is their contact. The others are spread evenly
//!     `─────── ───────┼·  · │       through the smaller of the two, and more thickly on its surface,
//!             ██      └─────┘       so that a slot or a window of any direction lets some through.
//! ```

use glamx::DVec3;

use super::ray::Ray;
use super::still::StillShape;
use crate::event::Contact;
use crate::model::ShapeView;

/// An eye that is no deeper than this in a wall, in metres, is on its surface: a rocket that has just struck it.
const SURFACE: f64 = 0.01;

/// How far off a wall such an eye is lifted, and by how much a point must be in front of a wall to be seen.
const CLEARANCE: f64 = 1e-3;

/// The lines of sight to a whole body, and the fewest to one of its parts.
const LINES: f32 = 256.0;
const FEWEST_LINES: usize = 16;

/// The steps of a sequence of points that fills a cube evenly, however many are taken: the first three powers of the
/// root of x⁴ + x³ = 1.
const STRIDE: DVec3 = DVec3::new(0.819_172_513_396_164_4, 0.671_043_606_703_789_2, 0.549_700_477_901_970_2);

/// Points are taken in a box this many times the shape's size. Those outside the shape are put on its surface.
const SPREAD: f64 = 1.3;

/// What is seen from one point, past some walls.
pub(crate) struct Sight<'a> {
    eye: DVec3,
    walls: &'a [StillShape],
}

impl<'a> Sight<'a> {
    /// How far the eye may be moved, to lift it off the walls that it is on.
    pub const LIFT: f64 = 4.0 * SURFACE;

    pub fn new(mut eye: DVec3, walls: &'a [StillShape]) -> Self {
        for wall in walls {
            let Some((gap, contact)) = wall.gap_from(eye, SURFACE) else { continue };
            let (gap, out) =
                way_out_of_mesh(wall, eye, &contact).map_or((gap, contact.normal.as_dvec3()), |out| (-gap.abs(), out));
            if (-SURFACE..CLEARANCE).contains(&gap) {
                eye += out * (2.0 * CLEARANCE - gap);
            }
        }
        Self { eye, walls }
    }

    /// Whether some of what a weapon's shape touches of a part is in sight. The part is this share of its body.
    pub fn reaches(&self, weapon: &StillShape, part: &StillShape, share: f32) -> bool {
        let Some(shared) = weapon.shared_point(part, CLEARANCE) else { return false };
        if self.sees(shared) {
            return true;
        }
        let (small, large) =
            if weapon.envelope().ball < part.envelope().ball { (weapon, part) } else { (part, weapon) };
        let envelope = small.envelope();
        let half = (envelope.rounded.half + envelope.rounded.radius).as_dvec3().min(DVec3::splat(1e4));
        // A line of sight that left the plane would pass over every 2D wall.
        let half = if small.shape.is_2d() { half.with_z(0.0) } else { half };
        let in_box = |unit: DVec3| small.pose.transform_point(envelope.offset.translation.as_dvec3() + half * unit);

        // A convex wall that hides the corners of a box hides all that is in it.
        let corners = (0..8)
            .map(|it| in_box(DVec3::new(f64::from(it & 1), f64::from(it >> 1 & 1), f64::from(it >> 2)) * 2.0 - 1.0));
        let mut convex = self.walls.iter().filter(|wall| wall.shape.as_complex().is_none());
        if convex.any(|wall| corners.clone().all(|corner| self.hides(wall, corner))) {
            return false;
        }
        let lines = ((LINES * share) as usize).max(FEWEST_LINES);
        let spread = (0..lines).map(|it| in_box(((0.5 + STRIDE * it as f64).fract_gl() * 2.0 - 1.0) * SPREAD));
        let mut points = [self.eye].into_iter().chain(spread).filter_map(|point| small.nearest_point(point));
        points.any(|point| self.sees(point) && large.holds(point, 0.0))
    }

    fn sees(&self, point: DVec3) -> bool {
        !self.walls.iter().any(|wall| self.hides(wall, point))
    }

    fn hides(&self, wall: &StillShape, point: DVec3) -> bool {
        let ray = Ray { origin: self.eye, direction: (point - self.eye).normalize_or(DVec3::Y) };
        wall.hit_by(&ray, point.distance(self.eye) + CLEARANCE).is_some()
    }
}

/// For a point near a mesh's triangle: that triangle's outward normal, if the point is behind it and inside the mesh.
///
/// A mesh is only a surface, and need not be closed. The point is inside if the next face inwards is met from behind.
fn way_out_of_mesh(wall: &StillShape, point: DVec3, near: &Contact) -> Option<DVec3> {
    let ShapeView::Mesh { vertices, triangles } = wall.shape.view() else { return None };
    let face = |contact: &Contact| {
        let [a, b, c] = triangles.get(contact.triangle()? as usize)?.map(|it| vertices[it as usize].as_dvec3());
        Some((wall.pose.transform_point(a), wall.pose.rotation * (b - a).cross(c - a).try_normalize()?))
    };
    let (corner, out) = face(near).filter(|(corner, out)| (point - *corner).dot(*out) <= 0.0)?;
    let inwards = Ray { origin: point - out * (CLEARANCE + (point - corner).dot(out)).max(0.0), direction: -out };
    let (_, far_side) = face(&wall.hit_by(&inwards, 1e7)?.contact)?;
    (far_side.dot(out) < 0.0).then_some(out)
}

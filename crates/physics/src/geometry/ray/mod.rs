//! Rays against convex shapes and triangles, in closed form where there is one, and in double precision.

pub(super) mod cast;

use glamx::{DPose3, DVec3, Vec2, Vec3};
use rapier3d::parry::shape::{ConvexPolyhedron, TypedShape};

use super::convex::advance::TOLERANCE;
use super::convex::planar::sides_of;
use super::convex::{Core, Posed, gap};
use crate::model::faces_of;

/// Lengths that differ by less than this, in metres, are the same but for rounding.
const ROUNDING: f64 = 1e-9;

/// For a ray that enters two faces at once, in metres.
const EDGE_HANDICAP: f64 = TOLERANCE;

/// For a ray that only passes within the tolerance of a triangle, in metres. It is the larger of the two.
pub(super) const NEAR_MISS_HANDICAP: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

/// Where a ray enters something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub distance: f64,
    /// Zero if the ray starts inside.
    pub normal: DVec3,
    /// It loses to the entry into a neighbouring piece that is up to this much farther, which has the better normal.
    pub handicap: f64,
    pub triangle: Option<u32>,
}

impl Entry {
    pub const INSIDE: Self = Self::at(0.0, DVec3::ZERO);

    const fn at(distance: f64, normal: DVec3) -> Self {
        Self { distance, normal, handicap: 0.0, triangle: None }
    }
}

impl Ray {
    #[inline]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in the frame at `pose`.
    #[inline]
    pub(super) fn within(&self, pose: &DPose3) -> Self {
        Self {
            origin: pose.inverse_transform_point(self.origin),
            direction: pose.inverse_transform_vector(self.direction),
        }
    }

    /// Against a core that is grown by a radius.
    #[inline]
    pub(super) fn enter(&self, core: &Core<'_>, radius: f64) -> Option<Entry> {
        match *core {
            Core::Box(half) if radius == 0.0 && half.min_element() > TOLERANCE => self.enter_box(half),
            Core::Box(half) if radius > TOLERANCE && half.x == 0.0 && half.z == 0.0 => {
                self.enter_capsule(half.y, radius)
            }
            Core::Box(half)
                if radius == 0.0 && half.z == 0.0 && half.x.min(half.y) > TOLERANCE && self.is_in_plane() =>
            {
                self.enter_box(half)
            }
            Core::Polygon(corners) => self.enter_polygon(corners),
            Core::HalfSpace(normal) => Clip::new(self).behind(normal, 0.0).entry(),
            Core::Support(shape) if radius == 0.0 => match shape.core.as_typed_shape() {
                TypedShape::ConvexPolyhedron(hull) if shape.has_true_faces => self.enter_hull(hull),
                TypedShape::ConvexPolyhedron(hull) if !shape.has_coarse_faces => {
                    self.approach(core, 0.0).map(|it| self.on_face(hull, it))
                }
                TypedShape::Cylinder(it) if core.thickness() > TOLERANCE => {
                    self.enter_cone(it.half_height, [it.radius; 2])
                }
                TypedShape::Cone(it) if core.thickness() > TOLERANCE => {
                    self.enter_cone(it.half_height, [it.radius, 0.0])
                }
                TypedShape::Triangle(triangle) => self.enter_triangle(*triangle.vertices()),
                _ => self.approach(core, 0.0),
            },
            _ => self.approach(core, radius),
        }
    }

    #[inline]
    fn enter_box(&self, half: DVec3) -> Option<Entry> {
        // Most rays miss most boxes, which is told with no branch for each face.
        let (ahead, rate) = (half.copysign(self.direction), self.direction.recip());
        let (enters, leaves) = ((-ahead - self.origin) * rate, (ahead - self.origin) * rate);
        if rate.is_finite() && enters.max_element().max(0.0) > leaves.min_element() + 2.0 * ROUNDING {
            return None;
        }
        let mut clip = Clip::new(self);
        for (axis, half) in DVec3::AXES.into_iter().zip(half.to_array()) {
            clip = clip.behind(axis, half).behind(-axis, half);
        }
        clip.entry()
    }

    #[inline]
    fn is_in_plane(&self) -> bool {
        self.origin.z == 0.0 && self.direction.z == 0.0
    }

    /// Against a convex piece of a 2D shape.
    #[inline(never)]
    fn enter_polygon(&self, corners: &[Vec2]) -> Option<Entry> {
        let mut clip = sides_of(corners).fold(Clip::new(self), |clip, (on, out)| clip.behind(out, on.dot(out)));
        if let [from, to] = corners {
            let [from, to] = [from, to].map(|end| end.as_dvec2().extend(0.0));
            let along = (to - from).try_normalize()?;
            clip = clip.behind(along, to.dot(along)).behind(-along, -from.dot(along));
        }
        clip.behind(DVec3::Z, 0.0).behind(-DVec3::Z, 0.0).entry()
    }

    fn enter_hull(&self, hull: &ConvexPolyhedron) -> Option<Entry> {
        planes(hull).fold(Clip::new(self), |clip, (normal, height)| clip.behind(normal, height)).entry()
    }

    /// Gives an entry the normal of the face that it is on, where it has that of an edge or a corner.
    fn on_face(&self, hull: &ConvexPolyhedron, entry: Entry) -> Entry {
        let (point, is_near) = (self.at(entry.distance), |normal: DVec3| normal.dot(entry.normal) > 0.999);
        if entry.normal == DVec3::ZERO || planes(hull).any(|(normal, _)| is_near(normal)) {
            return entry;
        }
        let facing = planes(hull).filter(|(normal, _)| normal.dot(self.direction) < 0.0);
        let nearest = facing.max_by(|a, b| (a.0.dot(point) - a.1).total_cmp(&(b.0.dot(point) - b.1)));
        Entry { normal: nearest.map_or(entry.normal, |(normal, _)| normal), ..entry }
    }

    fn enter_capsule(&self, half_length: f64, radius: f64) -> Option<Entry> {
        let from_axis = |point: DVec3| point.with_y(point.y - point.y.clamp(-half_length, half_length));
        if from_axis(self.origin).length_squared() <= radius * radius {
            return Some(Entry::INSIDE);
        }
        // It enters the endless cylinder first. If that is beyond an end, it can only enter that end's ball.
        let flat = |vector: DVec3| vector.with_y(0.0);
        let mut distance = enter_round(flat(self.origin), flat(self.direction), radius)?;
        let height = self.at(distance).y;
        if height.abs() >= half_length {
            let from_centre = self.origin - DVec3::Y * half_length.copysign(height);
            distance = enter_round(from_centre, self.direction, radius)?;
        }
        Some(Entry::at(distance, from_axis(self.at(distance)).normalize_or(-self.direction)))
    }

    /// Against a cone or a cylinder along Y, with these radii at its bottom and its top.
    fn enter_cone(&self, half_height: f32, radii: [f32; 2]) -> Option<Entry> {
        let (half_height, [bottom, top]) = (f64::from(half_height), radii.map(f64::from));
        let clip = Clip::new(self).behind(DVec3::Y, half_height).behind(-DVec3::Y, half_height);
        // Measured from the point nearest to the centre, a far origin costs no precision.
        let (middle, slope) = (-self.origin.dot(self.direction), (top - bottom) / (2.0 * half_height));
        let (point, way) = (self.at(middle), self.direction);
        let (radius, widening) = ((top + bottom) / 2.0 + slope * point.y, slope * way.y);
        // It is within the side where a·t² + 2·b·t + c is not above zero.
        let a = way.x * way.x + way.z * way.z - widening * widening;
        let b = point.x * way.x + point.z * way.z - radius * widening;
        let c = point.x * point.x + point.z * point.z - radius * radius;
        let (from, until) = if a == 0.0 && b == 0.0 {
            (c <= 0.0).then_some((f64::NEG_INFINITY, f64::INFINITY))?
        } else {
            // A ray that is steeper than the side always meets it, if only at the tip.
            let square = Some(b * b - a * c).filter(|&square| square >= 0.0 || a < 0.0)?;
            let q = -(b + square.max(0.0).sqrt().copysign(b));
            let (first, last) = ((q / a).min(c / q), (q / a).max(c / q));
            // Such a ray also meets the cone's mirror image, beyond the tip.
            match (a < 0.0, way.y > 0.0) {
                (false, _) => (first, last),
                (true, true) => (f64::NEG_INFINITY, first),
                (true, false) => (last, f64::INFINITY),
            }
        };
        let outward = self.at(middle + from).with_y(0.0).normalize_or(DVec3::X);
        clip.between(middle + from, middle + until, outward.with_y(-slope).normalize()).entry()
    }

    /// Against either side of a triangle. No ray slips between two that share an edge.
    #[inline]
    pub(super) fn enter_triangle(&self, corners: [Vec3; 3]) -> Option<Entry> {
        let from_origin = |corner: Vec3| corner.as_dvec3() - self.origin;
        let (a, b, c) = (from_origin(corners[0]), from_origin(corners[1]), from_origin(corners[2]));
        let (ab, ac) = (b - a, c - a);
        // The weights of the corners at the crossing, each times `facing`.
        let across = a.cross(self.direction);
        let normal = ab.cross(ac);
        let facing = normal.dot(self.direction);
        let (to_b, to_c) = (across.dot(ac), -across.dot(ab));
        let weights = DVec3::new(facing - to_b - to_c, to_b, to_c) * facing.signum();
        let outside = -weights.min_element();
        if outside > 0.0
            && outside * outside > 2.0 * TOLERANCE * TOLERANCE * (ab.length_squared() + ac.length_squared())
        {
            return None;
        }
        let normal = normal.try_normalize()? * -facing.signum();
        let (height, closing) = (-a.dot(normal), -self.direction.dot(normal));
        if outside > 0.0 || closing < 1e-7 {
            // It passes by an edge, or lies in the plane.
            let core = Core::Triangle(corners.map(DVec3::from));
            let crossing = (closing >= 1e-7).then(|| height / closing).filter(|&distance| distance >= 0.0);
            let distance = match crossing {
                Some(distance) => (distance_to(&core, self.at(distance)).0 <= TOLERANCE).then_some(distance)?,
                None if closing < 1e-7 => self.approach(&core, 0.0)?.distance,
                None => return None,
            };
            return Some(Entry { handicap: NEAR_MISS_HANDICAP, ..Entry::at(distance, normal) });
        }
        (height >= -ROUNDING).then(|| Entry::at((height / closing).max(0.0), normal))
    }

    /// For any convex shape: goes on to the plane that parts it from the ray's point, again and again.
    #[inline(never)]
    fn approach(&self, core: &Core<'_>, radius: f64) -> Option<Entry> {
        // A thing with no thickness is hit within the tolerance.
        let reach = radius + if radius + core.thickness() < TOLERANCE && !core.is_hull() { TOLERANCE } else { 0.0 };
        let (mut entry, near) = (Entry::INSIDE, 1e-7 + 1e-7 * core.reach());
        for _ in 0..64 {
            let (distance, normal) = distance_to(core, self.at(entry.distance));
            if distance <= reach + near {
                let is_round = entry.distance > 0.0 && radius > TOLERANCE && distance > 0.0;
                return Some(Entry { normal: if is_round { normal } else { entry.normal }, ..entry });
            }
            let closing = Some(-normal.dot(self.direction)).filter(|&closing| closing > 0.0)?;
            entry = Entry::at(entry.distance + (distance - reach) / closing, normal);
        }
        None
    }
}

/// A proven distance from a core to a point, and the direction in which it holds.
fn distance_to(core: &Core<'_>, point: DVec3) -> (f64, DVec3) {
    let point = Posed { core: &Core::Box(DVec3::ZERO), pose: DPose3::from_translation(point) };
    let closest = gap(&point, &Posed { core, pose: DPose3::IDENTITY }, None);
    (closest.floor.min(closest.distance), closest.normal)
}

/// Each face's normal, and its height along that.
fn planes(hull: &ConvexPolyhedron) -> impl Iterator<Item = (DVec3, f64)> {
    faces_of(hull).filter_map(|(normal, corners)| {
        let (normal, corner) = (normal.as_dvec3(), hull.points()[*corners.first()? as usize].as_dvec3());
        Some((normal, corner.dot(normal)))
    })
}

/// The first `t`, from zero on, at which `from + way·t` is within a radius of zero.
fn enter_round(from: DVec3, way: DVec3, radius: f64) -> Option<f64> {
    let pace = way.length_squared();
    let middle = if pace > 0.0 { -from.dot(way) / pace } else { 0.0 };
    let room = Some(radius * radius - (from + way * middle).length_squared()).filter(|&room| room >= 0.0)?;
    let half = if pace > 0.0 { (room / pace).sqrt() } else { f64::INFINITY };
    (middle + half >= 0.0).then_some((middle - half).max(0.0))
}

/// The stretch of a ray that is within all of some bounds.
#[derive(Clone, Copy)]
struct Clip<'a> {
    ray: &'a Ray,
    /// Where it has entered the last of them, and the last but one.
    from: [f64; 2],
    until: f64,
    normal: DVec3,
}

impl<'a> Clip<'a> {
    #[inline]
    fn new(ray: &'a Ray) -> Self {
        Self { ray, from: [f64::NEG_INFINITY; 2], until: f64::INFINITY, normal: DVec3::ZERO }
    }

    #[inline(always)]
    fn behind(self, normal: DVec3, height: f64) -> Self {
        let (above, closing) = (self.ray.origin.dot(normal) - height, -self.ray.direction.dot(normal));
        match closing {
            0.0 if above <= 0.0 => self,
            0.0 => Self { until: f64::NEG_INFINITY, ..self },
            ..0.0 => Self { until: self.until.min(above / closing), ..self },
            _ => self.between(above / closing, f64::INFINITY, normal),
        }
    }

    #[inline(always)]
    fn between(self, from: f64, until: f64, normal: DVec3) -> Self {
        let ([last, earlier], until) = (self.from, self.until.min(until));
        if from > last {
            Self { from: [from, last], until, normal, ..self }
        } else {
            Self { from: [last, earlier.max(from)], until, ..self }
        }
    }

    #[inline]
    fn entry(self) -> Option<Entry> {
        let [distance, earlier] = self.from;
        if distance.max(0.0) > self.until + ROUNDING {
            return None;
        }
        Some(if distance < 0.0 {
            Entry::INSIDE
        } else {
            Entry {
                handicap: if distance - earlier <= ROUNDING { EDGE_HANDICAP } else { 0.0 },
                ..Entry::at(distance, self.normal)
            }
        })
    }
}

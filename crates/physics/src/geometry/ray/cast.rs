//! Rays against shapes of any kind, and against whole volumes.

use glamx::{DPose3, DVec3};

use super::{Entry, NEAR_MISS_HANDICAP, Ray};
use crate::event::Contact;
use crate::geometry::contact::Nearest;
use crate::geometry::convex::Core;
use crate::geometry::convex::advance::TOLERANCE;
use crate::geometry::cull::corridor::{Corridor, Visitor};
use crate::geometry::meshes::collection::{Collection, Element};
use crate::geometry::meshes::inside::contains;
use crate::geometry::meshes::pieces::{Piece, Placed};
use crate::geometry::motion::{Path, Sweep};
use crate::geometry::volumes::{MAX_GATE_ROUNDS, Reached, VolumePath, VolumeShape};
use crate::model::{Parts, Shape};

/// Where a ray hits a volume.
pub(crate) struct RayHit {
    pub distance: f64,
    pub contact: Contact,
    pub parts: Parts,
}

impl Ray {
    /// Holds the ray as far as `length`, with the width in which it counts as hitting.
    #[inline]
    pub fn corridor(&self, length: f64) -> Corridor {
        Corridor::new(self.origin, self.direction * length, DVec3::splat(TOLERANCE))
    }

    /// Against a shape at a pose. A hit beyond `wanted` may be left out.
    #[inline]
    pub fn hit_shape(&self, shape: &Shape, pose: &DPose3, length: f64, wanted: f64) -> Option<RayHit> {
        self.enter_shape(shape, pose, length, wanted).map(|entry| self.hit_at(entry, shape, pose))
    }

    /// Against a volume tree that stands still. All the parts on the ray are listed.
    #[inline(never)]
    pub fn hit_tree(&self, volume: &VolumePath<'_>, length: f64) -> Option<RayHit> {
        let VolumeShape::Tree(posed) = volume.shape else { return None };
        let (mut first, mut parts): (Option<RayHit>, _) = (None, Parts::default());
        volume.walk(&mut |reached| {
            if reached.is_gate {
                return self.enter_shape(reached.shape, &pose_of(reached), length, length).is_some();
            }
            if let Some((entry, node)) = self.enter_gated(reached, length).zip(reached.node) {
                parts.add(posed.tree, node, fraction_of(entry.distance, length));
                if first.as_ref().is_none_or(|first| entry.distance < first.distance) {
                    first = Some(self.hit_at(entry, reached.shape, &pose_of(reached)));
                }
            }
            false
        });
        parts.settle();
        first.map(|first| RayHit { parts, ..first })
    }

    #[inline]
    fn hit_at(&self, entry: Entry, shape: &Shape, pose: &DPose3) -> RayHit {
        let point = self.at(entry.distance).as_vec3();
        let mut contact = Contact::new(point, entry.normal.as_vec3(), 0.0, [None, entry.triangle]);
        if entry.normal == DVec3::ZERO {
            contact.normal = -self.direction.as_vec3();
            contact = self.contact_inside(shape, pose).unwrap_or(contact);
            contact.point = point;
        }
        RayHit { distance: entry.distance, contact, parts: Parts::default() }
    }

    /// For a ray that starts inside: the soonest way out.
    #[cold]
    fn contact_inside(&self, shape: &Shape, pose: &DPose3) -> Option<Contact> {
        let world = Path::new(Sweep::REST);
        let motion = &world.motion();
        let pair = [&Placed::ball(self.origin, 0.0, motion), &Placed::new(shape, *pose, motion)];
        Some(Nearest::between(pair, 0.0, 2.0 * TOLERANCE)?.contact())
    }

    /// The first point that is in a part and in all of its gates.
    fn enter_gated(&self, part: &Reached<'_>, length: f64) -> Option<Entry> {
        let count = part.with_gates().count();
        let (mut entry, mut agreed) = (Entry::INSIDE, 0);
        for reached in part.with_gates().cycle().take(count * MAX_GATE_ROUNDS) {
            let (onward, left) = (Self { origin: self.at(entry.distance), ..*self }, length - entry.distance);
            let next = onward.enter_shape(reached.shape, &pose_of(reached), left, left)?;
            if next.distance > TOLERANCE || agreed == 0 {
                (entry, agreed) = (Entry { distance: entry.distance + next.distance, ..next }, 0);
            }
            agreed += 1;
            if agreed == count {
                return Some(entry);
            }
        }
        None
    }

    #[inline]
    fn enter_shape(&self, shape: &Shape, pose: &DPose3, length: f64, wanted: f64) -> Option<Entry> {
        let local = self.within(pose);
        let entry = match Piece::of(shape) {
            Piece::Convex(core, radius) => local.enter(&core, radius),
            Piece::Filled(mesh) if contains(mesh, local.origin) => Some(Entry::INSIDE),
            Piece::Filled(mesh) => local.enter_collection(Collection::Mesh(mesh), length, wanted),
            Piece::Many(collection) => local.enter_collection(collection, length, wanted),
            Piece::Nothing => None,
        };
        entry
            .filter(|entry| entry.distance <= length)
            .map(|entry| Entry { normal: pose.rotation * entry.normal, ..entry })
    }

    #[inline(never)]
    fn enter_collection(&self, collection: Collection<'_>, length: f64, wanted: f64) -> Option<Entry> {
        let per_length = length.max(f64::MIN_POSITIVE).recip();
        let mut first = First { ray: self, length, per_length, wanted: wanted + 2.0 * NEAR_MISS_HANDICAP, entry: None };
        collection.walk(&self.corridor(length), &mut first);
        first.entry
    }
}

fn pose_of(reached: &Reached<'_>) -> DPose3 {
    reached.motion.at(1.0) * reached.offset
}

/// How far along a ray of this length a distance is, from 0 to 1.
pub(crate) fn fraction_of(distance: f64, length: f64) -> f32 {
    if length > 0.0 { (distance / length) as f32 } else { 0.0 }
}

/// Finds the first element that a ray enters.
struct First<'a> {
    ray: &'a Ray,
    length: f64,
    per_length: f64,
    /// The distance to beat.
    wanted: f64,
    entry: Option<Entry>,
}

impl Visitor<Element<'_>> for First<'_> {
    #[inline]
    fn limit(&self) -> f64 {
        (self.wanted * self.per_length).min(1.0)
    }

    #[inline(always)]
    fn visit(&mut self, element: Element<'_>) {
        let entry = match element {
            Element::Triangle(corners, number) => {
                self.ray.enter_triangle(corners).map(|entry| Entry { triangle: Some(number), ..entry })
            }
            Element::Polygon(corners, triangle) => {
                self.ray.enter(&Core::Polygon(corners), 0.0).map(|entry| Entry { triangle, ..entry })
            }
            Element::Box(pose, half) => {
                let entry = self.ray.within(&pose).enter(&Core::Box(half), 0.0);
                entry.map(|entry| Entry { normal: pose.rotation * entry.normal, ..entry })
            }
            Element::Member(offset, shape) => self.ray.enter_shape(shape, &(*offset).into(), self.length, self.wanted),
        };
        if let Some(entry) = entry {
            let rank = entry.distance + entry.handicap;
            if rank < self.wanted && entry.distance <= self.length {
                (self.wanted, self.entry) = (rank, Some(entry));
            }
        }
    }
}

//! Immediate queries: what a ray, a shape or a moving shape hits, now.

mod recent;
mod search;

use glamx::{Pose3, Vec3};

use crate::error::{Error, Result};
use crate::event::{Contact, Side};
use crate::geometry::{
    Corridor, Detail, Path, Ray, RayHit, Sweep, VolumePath, VolumeShape, first_touch, fraction_of, last_clear,
};
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, VolumeSlot};
use crate::model::{Placement, Shape, checked_pose, checked_size, checked_vector};
use crate::view::View;

pub(crate) use recent::Recent;
pub use search::Search;

/// A ray ends here at the latest, in metres.
const LONGEST_RAY: f32 = 1e7;

#[derive(Clone, Copy, Debug)]
enum Travel {
    Stand,
    Ray {
        direction: Vec3,
        length: f32,
    },
    To(Pose3),
    /// A ray that was told to move, which is refused when it is asked.
    MovingRay,
}

/// Describes a question for [`HitWorld::query`](crate::HitWorld::query) or [`search`](crate::HitWorld::search).
/// The whitelist has no bearing on it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    shape: Shape,
    pose: Pose3,
    travel: Travel,
    groups: Groups,
    ignored: Option<ActorId>,
}

impl Query {
    /// What of these groups lies on a ray. `max_distance` may be infinite.
    pub fn ray(origin: Vec3, direction: Vec3, max_distance: f32, groups: impl IntoGroups) -> Self {
        Self {
            travel: Travel::Ray { direction, length: max_distance },
            ..Self::shape(Shape::sphere(0.0), origin, groups)
        }
    }

    /// What of these groups overlaps a shape.
    pub fn shape(shape: impl Into<Shape>, place: impl Placement, groups: impl IntoGroups) -> Self {
        let pose = place.applied_to(&Pose3::IDENTITY);
        Self { shape: shape.into(), pose, travel: Travel::Stand, groups: groups.into_groups(), ignored: None }
    }

    /// Sweeps the shape to here: in a line, turning by the shortest arc. For a ray, the query is an error.
    pub fn moving_to(self, place: impl Placement) -> Self {
        let travel = match self.travel {
            Travel::Stand | Travel::To(_) => Travel::To(place.applied_to(&self.pose)),
            Travel::Ray { .. } | Travel::MovingRay => Travel::MovingRay,
        };
        Self { travel, ..self }
    }

    /// Leaves out this actor and all with the same root owner: a shooter, and the shooter's gun.
    pub fn ignoring(self, actor: ActorId) -> Self {
        Self { ignored: Some(actor), ..self }
    }

    #[inline]
    fn probe(&self) -> Result<Probe<'_>> {
        let (sweep, length) = match self.travel {
            Travel::Ray { direction, length } => {
                let origin = checked_pose(self.pose)?.translation.as_dvec3();
                let direction = checked_vector(direction, "the ray's direction")?.as_dvec3().try_normalize();
                let direction = direction.ok_or(Error::ZeroLength("the ray's direction"))?;
                let length = if length > LONGEST_RAY { LONGEST_RAY } else { checked_size(length, "the ray's length")? };
                return Ok(Probe::Ray(Ray { origin, direction }, length.into()));
            }
            Travel::MovingRay => {
                return Err(Error::UnsupportedShape("a ray cannot move: sweep a thin capsule instead"));
            }
            Travel::Stand => (Sweep::still(&checked_pose(self.pose)?), 0.0),
            Travel::To(to) => {
                let sweep = Sweep::between(&checked_pose(self.pose)?, &checked_pose(to)?);
                (sweep, self.pose.translation.distance(to.translation))
            }
        };
        self.shape.check()?;
        Ok(Probe::Shape(&self.shape, sweep, length))
    }
}

/// A query that has been checked, with the length of its path.
enum Probe<'a> {
    Ray(Ray, f64),
    Shape(&'a Shape, Sweep, f32),
}

impl Probe<'_> {
    #[inline]
    fn corridor(&self) -> Corridor {
        match self {
            Self::Ray(ray, length) => ray.corridor(*length),
            Self::Shape(shape, sweep, _) => Corridor::around(shape, sweep),
        }
    }

    fn touches(&self, view: View<'_>, volume: VolumeSlot) -> bool {
        let &Self::Shape(shape, sweep, _) = self else { return self.hit(view, volume, 1.0).is_some() };
        let mover = VolumePath { shape: VolumeShape::Plain(shape), path: Path::new(sweep) };
        first_touch(&mover, &view.poses.at_end(view.store, volume), 0.0, false).is_some()
    }

    /// Its hit on a volume. One beyond the fraction `wanted` may be left out.
    #[inline]
    fn hit(&self, View { store, poses, .. }: View<'_>, volume: VolumeSlot, wanted: f64) -> Option<QueryHit> {
        let (fraction, distance, contact, parts) = match *self {
            Self::Ray(ray, length) => {
                let RayHit { distance, contact, parts } = match store.volume(volume).shape() {
                    Some(shape) => {
                        ray.hit_shape(shape, &poses.end_of_volume(store, volume), length, wanted * length)?
                    }
                    None => ray.hit_tree(&poses.at_end(store, volume), length)?,
                };
                (fraction_of(distance, length), distance as f32, contact, parts)
            }
            Self::Shape(shape, sweep, length) => {
                let target = &poses.at_end(store, volume);
                let mover = VolumePath { shape: VolumeShape::Plain(shape), path: Path::new(sweep) };
                let (mut fraction, Detail { parts: [_, parts], contact }) = first_touch(&mover, target, 0.0, true)?;
                let mut contact = contact?;
                if !sweep.moves() {
                    fraction = 0.0;
                } else if fraction > 0.0 {
                    (fraction, contact.depth) = (last_clear(&mover, target, fraction, &contact), 0.0);
                }
                (fraction, fraction * length, contact, parts)
            }
        };
        Some(QueryHit { side: store.side(volume, parts), fraction, distance, contact })
    }
}

/// A volume that a [`Query`] hit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryHit {
    /// The volume, its actor, and the parts that were hit, nearest first.
    pub side: Side,
    /// How far along its path the query first touched it, from 0 to 1. It is 0 for a query that does not move.
    /// A shape that is moved this far stops a hair short of touching, and so is free to leave.
    pub fraction: f32,
    /// The same in metres.
    pub distance: f32,
    /// Where, with the normal pointing out of the volume.
    pub contact: Contact,
}

impl QueryHit {
    /// Nearer hits come first. Ties go by the volume, so the order owes nothing to how they were found.
    fn rank(&self) -> (u32, VolumeSlot) {
        (self.fraction.abs().to_bits(), self.side.volume.slot)
    }
}

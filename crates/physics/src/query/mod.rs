//! Immediate queries: what a ray, a shape or a moving shape hits, now or in the history.

mod checked;
mod recall;
mod recent;
mod search;
mod target;

use glamx::{Pose3, Vec3};

use crate::error::{Error, Result};
use crate::event::{Contact, Side};
use crate::geometry::Ray;
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, VolumeId};
use crate::model::{IntoVec3, Part, Placement, Shape, checked_pose, checked_size, checked_vector};
use crate::tape::{QueryNote, Tape};
use checked::{Cast, Checked};

pub(crate) use recent::Recent;
pub use search::Search;

/// Parts that a query meets within this many metres of each other are met at once.
const AT_ONCE: f32 = 1e-4;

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

/// A ray, a shape or a moving shape, with the groups that it can hit. The whitelist has no bearing on it.
///
/// Run it with [`HitWorld::search`](crate::HitWorld::search) or [`query`](crate::HitWorld::query), which is when its
/// numbers are checked.
///
/// ```
/// # use hitmask_physics::*;
/// # groups! { ENEMY = 0, WALL = 1 }
/// # let mut world = HitWorld::inline();
/// # let player = world.spawn(Actor::kinematic())?;
/// # world.spawn(Actor::fixed().at(Vec3::Z * 3.0).volume(Volume::sphere(0.5, ENEMY)))?;
/// let shot = Query::ray(Vec3::ZERO, Vec3::Z, 100.0, ENEMY | WALL).ignoring(player);
/// let blast = Query::shape(Shape::sphere(4.0), Vec3::ZERO, ENEMY);
/// let charge = Query::shape(Shape::capsule(0.5, 0.4), Vec3::ZERO, ENEMY).moving_to(Vec3::Z * 5.0);
/// for query in [shot, blast, charge] {
///     assert_eq!(world.query(&query)?.len(), 1);
/// }
/// # Ok::<(), Error>(())
/// ```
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
    /// A ray that hits volumes of these groups. `direction` need not be a unit vector, and `max_distance` may be
    /// infinite.
    pub fn ray<V: IntoVec3>(origin: V, direction: V, max_distance: f32, groups: impl IntoGroups) -> Self {
        Self {
            travel: Travel::Ray { direction: direction.into_vec3(), length: max_distance },
            ..Self::shape(Shape::sphere(0.0), origin.into_vec3(), groups)
        }
    }

    /// A shape that hits the volumes of these groups that it overlaps.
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
    fn checked(&self) -> Result<Checked<'_>> {
        let to = match self.travel {
            Travel::Ray { direction, length } => {
                let origin = checked_pose(self.pose)?.translation.as_dvec3();
                let direction = checked_vector(direction, "the ray's direction")?.as_dvec3().try_normalize();
                let direction = direction.ok_or(Error::ZeroLength("the ray's direction"))?;
                let length = if length > LONGEST_RAY { LONGEST_RAY } else { checked_size(length, "the ray's length")? };
                return Ok(Checked::Ray(Ray { origin, direction }, length.into()));
            }
            Travel::MovingRay => {
                return Err(Error::UnsupportedShape("a ray cannot move: sweep a thin capsule instead"));
            }
            Travel::Stand => self.pose,
            Travel::To(to) => to,
        };
        let ends = [checked_pose(self.pose)?, checked_pose(to)?];
        self.shape.check()?;
        Ok(Checked::Shape(Cast::new(&self.shape, ends)))
    }
}

/// A volume that a [`Query`] hit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QueryHit {
    /// The volume, its actor, and the parts that were hit, nearest first.
    pub side: Side,
    /// How far along its path the query first touched it, from 0 to 1. It is 0 for a query that does not move.
    /// A shape that is moved this far stops just short of touching, so it can move on from there.
    pub fraction: f32,
    /// The same in metres.
    pub distance: f32,
    /// Where, with the normal pointing out of the volume.
    pub contact: Contact,
    /// Whether its actor had been removed by the time that the query was asked. That can happen only in a query of the
    /// [`Past`](crate::Past).
    pub is_gone: bool,
    /// Where the query started, and how far it went in all.
    origin: Vec3,
    travel: Vec3,
    /// For a hit on the history, the times at which the query started and ended.
    times: Option<[f64; 2]>,
}

/// A hit in the past equals the hit that the same query had then.
impl PartialEq for QueryHit {
    fn eq(&self, other: &Self) -> bool {
        let numbers = |hit: &Self| (hit.fraction, hit.distance, hit.contact, hit.is_gone);
        self.side == other.side && numbers(self) == numbers(other)
    }
}

impl QueryHit {
    /// Where the query started.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The parts that are hit first: one, unless several are met at once.
    pub fn first_parts(&self) -> impl Iterator<Item = Part<'_>> {
        let first = self.side.parts.iter().next().map_or(0.0, |part| part.fraction);
        let is_at_once = move |later: f32| metres_along(self.travel, later).max(later) <= AT_ONCE;
        self.side.parts.iter().take_while(move |part| is_at_once(part.fraction - first))
    }

    /// For a hit on the history, its time in steps.
    pub(crate) fn past_time(&self) -> Option<f64> {
        self.times.map(|[from, until]| from + (until - from) * f64::from(self.fraction))
    }

    /// Nearer hits come first. Ties go by the volume, so the order does not depend on how they were found.
    fn rank(&self) -> (u32, VolumeId) {
        (self.fraction.abs().to_bits(), self.side.volume)
    }
}

/// The length of a fraction of a query's path. The path's own may be more than an `f32` holds.
#[inline]
fn metres_along(travel: Vec3, fraction: f32) -> f32 {
    (f64::from(fraction) * travel.as_dvec3().length().min(f32::MAX.into())) as f32
}

impl Tape {
    /// Notes a query that met its targets `lag` steps ago, and its nearest hit. A search of the past does so itself.
    #[cold]
    pub fn note_query(&self, query: &Query, lag: f64, nearest: Option<&QueryHit>) {
        let (shape, ends) = match query.checked() {
            Ok(Checked::Shape(cast)) => (Some(query.shape.clone()), cast.ends),
            Ok(ray) => (None, [ray.origin(), ray.origin() + ray.travel()].map(Pose3::from_translation)),
            Err(_) => return,
        };
        self.note(QueryNote { shape, ends, groups: query.groups, ignored: query.ignored, lag, hit: nearest.cloned() });
    }
}

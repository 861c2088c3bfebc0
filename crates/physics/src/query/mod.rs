//! Immediate queries: what a ray, a shape or a moving shape hits, now.

use glamx::{DVec3, Pose3, Vec3};

use crate::broad::{BroadPhase, Corridor};
use crate::error::{Error, Result};
use crate::event::{Contact, Side};
use crate::geometry::{Detail, Path, Sweep, VolumePath, VolumeShape, first_touch};
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, VolumeSlot};
use crate::model::{Placement, Shape, checked_pose, checked_size, checked_vector};
use crate::view::View;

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

/// Describes a question for [`HitWorld::query`](crate::HitWorld::query). The whitelist has no bearing on it.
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

    /// The motion, and the length of its origin's path.
    fn sweep(&self) -> Result<(Sweep, f32)> {
        let pose = checked_pose(self.pose)?;
        Ok(match self.travel {
            Travel::MovingRay => {
                return Err(Error::UnsupportedShape("a ray cannot move: sweep a thin capsule instead"));
            }
            Travel::Stand => (Sweep::still(&pose), 0.0),
            Travel::To(to) => (Sweep::between(&pose, &checked_pose(to)?), pose.translation.distance(to.translation)),
            Travel::Ray { direction, length } => {
                let direction = checked_vector(direction, "the ray's direction")?.as_dvec3().try_normalize();
                let direction: DVec3 = direction.ok_or(Error::ZeroLength("the ray's direction"))?;
                let length = if length > LONGEST_RAY { LONGEST_RAY } else { checked_size(length, "the ray's length")? };
                (Sweep::line(pose.translation.as_dvec3(), direction * f64::from(length)), length)
            }
        })
    }
}

/// A volume that a [`Query`] hit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryHit {
    /// The volume, its actor, and the parts that were hit, nearest first.
    pub side: Side,
    /// How far along its path the query first touched it, from 0 to 1. It is 0 for a query that does not move.
    pub fraction: f32,
    /// The same in metres.
    pub distance: f32,
    /// Where, with the normal pointing out of the volume.
    pub contact: Contact,
}

pub(crate) fn all_hits(view: View<'_>, broad: &BroadPhase, query: &Query) -> Result<Vec<QueryHit>> {
    let View { store, poses, .. } = view;
    query.shape.check()?;
    let (sweep, length) = query.sweep()?;
    let ignored =
        query.ignored.map(|actor| store.find_actor(actor).map(|_| store.root_owner(actor.slot))).transpose()?;
    let probe = VolumePath { shape: VolumeShape::Plain(&query.shape), path: Path::new(sweep) };
    let corridor = Corridor::new(&query.shape, &sweep);

    let mut volumes = Vec::new();
    broad.find_in(&corridor, query.groups, &mut volumes);
    // The index is as of the last step, and knows nothing of what has changed since.
    let changed = view.changed().flat_map(|actor| store.volume_slots(actor));
    let near =
        |&volume: &VolumeSlot| poses.at_end(store, volume).bounds().is_some_and(|bounds| corridor.meets(&bounds));
    let wanted = |&volume: &VolumeSlot| {
        let row = store.volume(volume);
        row.is_active() && row.groups().intersects(query.groups) && ignored != Some(store.root_owner(row.actor()))
    };
    volumes.retain(wanted);
    volumes.extend(changed.filter(wanted).filter(near));
    volumes.sort_unstable();
    volumes.dedup();

    let test = |volume: VolumeSlot| {
        let (fraction, Detail { parts: [_, parts], contact }) =
            first_touch(&probe, &poses.at_end(store, volume), 0.0, true)?;
        let fraction = if sweep.moves() { fraction } else { 0.0 };
        Some(QueryHit { side: store.side(volume, parts), fraction, distance: fraction * length, contact: contact? })
    };
    let mut hits: Vec<QueryHit> = volumes.into_iter().filter_map(test).collect();
    hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction));
    Ok(hits)
}

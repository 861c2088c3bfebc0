//! Immediate queries: what a ray, a shape or a moving shape hits, now.

use glamx::{DVec3, Pose3, Vec3};

use super::Detector;
use super::index::Index;
use super::layer::Layer;
use crate::error::{Error, Result};
use crate::event::{Contact, Side};
use crate::geometry::{Bounds, Detail, Figure, Motion, Subject};
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, NONE};
use crate::model::{Placement, Shape, checked_pose, checked_size, checked_vector};
use crate::store::Store;

/// A ray ends here at the latest, in metres.
const LONGEST_RAY: f32 = 1e7;

#[derive(Clone, Copy, Debug)]
enum Path {
    Stand,
    Ray { direction: Vec3, length: f32 },
    To(Pose3),
}

/// Describes a question for [`HitWorld::query`](crate::HitWorld::query). The whitelist has no bearing on it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    shape: Shape,
    pose: Pose3,
    path: Path,
    groups: Groups,
    ignored: Option<ActorId>,
}

impl Query {
    /// What of these groups lies on a ray. `max_distance` may be infinite.
    pub fn ray(origin: Vec3, direction: Vec3, max_distance: f32, groups: impl IntoGroups) -> Self {
        Self { path: Path::Ray { direction, length: max_distance }, ..Self::shape(Shape::sphere(0.0), origin, groups) }
    }

    /// What of these groups overlaps a shape.
    pub fn shape(shape: impl Into<Shape>, place: impl Placement, groups: impl IntoGroups) -> Self {
        let pose = place.applied_to(&Pose3::IDENTITY);
        Self { shape: shape.into(), pose, path: Path::Stand, groups: groups.into_groups(), ignored: None }
    }

    /// Sweeps the shape to here: in a line, turning by the shortest arc.
    pub fn moving_to(self, place: impl Placement) -> Self {
        Self { path: Path::To(place.applied_to(&self.pose)), ..self }
    }

    /// Leaves out this actor and all with the same root owner: a shooter, and the shooter's gun.
    pub fn ignoring(self, actor: ActorId) -> Self {
        Self { ignored: Some(actor), ..self }
    }

    /// The motion, and the length of its origin's path.
    fn motion(&self) -> Result<(Motion<'static>, f32)> {
        let pose = checked_pose(self.pose)?;
        Ok(match self.path {
            Path::Stand => (Motion::still(&pose), 0.0),
            Path::To(to) => (Motion::between(&pose, &checked_pose(to)?), pose.translation.distance(to.translation)),
            Path::Ray { direction, length } => {
                let direction = checked_vector(direction, "the ray's direction")?.as_dvec3().try_normalize();
                let direction: DVec3 = direction.ok_or(Error::ZeroLength("the ray's direction"))?;
                let length = if length > LONGEST_RAY { LONGEST_RAY } else { checked_size(length, "the ray's length")? };
                (Motion::line(pose.translation.as_dvec3(), direction * f64::from(length)), length)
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

impl Detector {
    pub fn query(&self, store: &Store, query: &Query) -> Result<Vec<QueryHit>> {
        query.shape.check()?;
        let (motion, length) = query.motion()?;
        let ignored =
            query.ignored.map(|actor| store.find_actor(actor).map(|_| store.root_owner(actor.slot))).transpose()?;
        let probe = Subject { figure: Figure::Shape(&query.shape), motion: &motion };
        let corridor = Corridor::new(&query.shape, &motion);

        let mut slots = Vec::new();
        for layer in self.index.layers.iter().filter(|layer| layer.groups.intersects(query.groups)) {
            corridor.search(&self.index, layer, &mut slots);
        }
        // The index is as of the last step, and knows nothing of what has changed since.
        let changed = store.dirty().iter().flat_map(|&actor| store.volume_slots(actor));
        let near =
            |&slot: &u32| store.standing(slot, |volume| volume.bounds()).is_some_and(|bounds| corridor.meets(&bounds));
        let wanted = |slot: &u32| {
            let volume = store.volume(*slot);
            volume.is_active()
                && volume.groups.intersects(query.groups)
                && ignored != Some(store.root_owner(volume.actor))
        };
        slots.retain(wanted);
        slots.extend(changed.filter(wanted).filter(near));
        slots.sort_unstable();
        slots.dedup();

        let test = |slot: u32| {
            let mut detail = Detail::default();
            let fraction = store.standing(slot, |volume| probe.meet(volume, 0.0, true, &mut detail))?;
            let fraction = if motion.is_still() { 0.0 } else { fraction };
            let Detail { parts: [_, parts], contact } = detail;
            Some(QueryHit { side: store.side(slot, parts), fraction, distance: fraction * length, contact: contact? })
        };
        let mut hits: Vec<QueryHit> = slots.into_iter().filter_map(test).collect();
        hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction));
        Ok(hits)
    }
}

/// A box that slides along a line, and holds the query's shape all the way.
struct Corridor {
    from: DVec3,
    shift: DVec3,
    half: DVec3,
}

impl Corridor {
    fn new(shape: &Shape, motion: &Motion<'static>) -> Self {
        let (shift, in_place) = motion.without_shift();
        let bounds = Subject { figure: Figure::Shape(shape), motion: &in_place }.bounds();
        let (min, max) =
            bounds.map_or((DVec3::ZERO, DVec3::ZERO), |bounds| (bounds.min.as_dvec3(), bounds.max.as_dvec3()));
        Self { from: (min + max) / 2.0, shift, half: (max - min) / 2.0 }
    }

    /// The stretch of the path along which the box meets `bounds`.
    fn crossing(&self, bounds: &Bounds) -> Option<(f64, f64)> {
        let (low, high) =
            (bounds.min.as_dvec3() - self.half - self.from, bounds.max.as_dvec3() + self.half - self.from);
        (0..3).try_fold((0.0f64, 1.0f64), |(enter, leave), axis| {
            if self.shift[axis] == 0.0 {
                return (low[axis] <= 0.0 && high[axis] >= 0.0).then_some((enter, leave));
            }
            let (first, second) = (low[axis] / self.shift[axis], high[axis] / self.shift[axis]);
            Some((enter.max(first.min(second)), leave.min(first.max(second)))).filter(|(enter, leave)| enter <= leave)
        })
    }

    fn meets(&self, bounds: &Bounds) -> bool {
        self.crossing(bounds).is_some()
    }

    /// Adds the layer's members on the path: cell by cell, or by looking at all where that is less work.
    fn search(&self, index: &Index, layer: &Layer, slots: &mut Vec<u32>) {
        let filled = Bounds { min: layer.corners.min, max: layer.corners.max + layer.largest };
        let Some((enter, leave)) = self.crossing(&filled) else { return };
        let on_path = |slot: &u32| self.meets(&index.nodes[*slot as usize].bounds());
        let stretches = (self.shift.length() * (leave - enter) / f64::from(layer.cell_size)).ceil().max(1.0);
        let stride = (leave - enter) / stretches;
        let half = (self.half + self.shift.abs() * stride / 2.0).as_vec3a();
        if stretches * f64::from(layer.search_cost(half * 2.0)) >= layer.members.len() as f64 {
            return slots.extend(layer.members.iter().copied().filter(on_path));
        }
        for stretch in 0..stretches as u32 {
            let centre = self.from + self.shift * (enter + stride * (f64::from(stretch) + 0.5));
            let Some((low, high)) = layer.cells_near(&Bounds::around(centre.as_vec3a(), half)) else { continue };
            for row in (low[2]..=high[2]).flat_map(|z| (low[1]..=high[1]).map(move |y| layer.row(y, z))) {
                for x in low[0]..=high[0] {
                    let some = |slot: u32| (slot != NONE).then_some(slot);
                    let chain = std::iter::successors(some(layer.first_in(row.wrapping_add(x))), |&slot| {
                        some(index.nodes[slot as usize].next)
                    });
                    slots.extend(chain.filter(on_path));
                }
            }
        }
    }
}

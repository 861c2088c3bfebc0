//! A ray or a shape that is being asked about, and its answers.

use bevy_ecs::prelude::*;
use bevy_math::Isometry3d;
use bevy_transform::components::Transform;
use hitmask::{ActorId, Contact, Error, Pose3, QueryHit, Search, Side};

use crate::events::HitSide;
use crate::flat::flattened_if;
use crate::mirror::Mirror;

/// A ray or a shape that is ready to be asked about.
/// Groups need not be [reported](crate::HitmaskPlugin::report) for that.
///
/// Each answer is an error if a number is not finite, a size or a length is negative, or a ray was made to move.
#[must_use]
pub struct HitSearch<'a, F = fn(Entity) -> bool> {
    mirror: &'a Mirror,
    entities: &'a dyn Entities,
    asked: Asked,
    keep: F,
}

struct Asked {
    query: Result<hitmask::Query, Error>,
    is_2d: bool,
    ignored: Option<Entity>,
    /// The step of the past that it is asked of.
    step: Option<f64>,
}

/// What a ray or a shape has hit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchHit {
    /// The entity, its owner and the parts of its model.
    pub side: HitSide,
    /// How far the ray or the shape had gone, in metres. Zero if it started inside.
    pub distance: f32,
    /// Where, with the normal pointing out of what was hit.
    pub contact: Contact,
}

/// Keeps the lifetimes of a Bevy query out of [`HitSearch`].
pub(crate) trait Entities {
    /// Whether it is there, enabled, and has a hitbox or a model.
    fn has(&self, entity: Entity) -> bool;

    /// Its actor. For an entity with none, such as a gun with no hitbox, an actor with the same root owner.
    fn kin(&self, entity: Entity) -> Option<ActorId>;

    /// Whether it is that ancestor, or is under it.
    fn is_under(&self, entity: Entity, ancestor: Entity) -> bool;
}

impl<'a> HitSearch<'a> {
    pub(crate) fn new(
        mirror: &'a Mirror,
        entities: &'a dyn Entities,
        query: Result<hitmask::Query, Error>,
        is_2d: bool,
    ) -> Self {
        Self { mirror, entities, asked: Asked { query, is_2d, ignored: None, step: None }, keep: |_| true }
    }

    /// Passes over the entities for which this is false.
    pub fn filter<F: FnMut(Entity) -> bool>(self, keep: F) -> HitSearch<'a, F> {
        HitSearch { mirror: self.mirror, entities: self.entities, asked: self.asked, keep }
    }
}

impl<F: FnMut(Entity) -> bool> HitSearch<'_, F> {
    /// Sweeps the shape to this place.
    pub fn moving_to(mut self, place: impl Into<Isometry3d>) -> Self {
        self.asked.query = self.asked.query.map(|query| query.moving_to(pose(place.into(), self.asked.is_2d)));
        self
    }

    /// Passes over this entity, all under it, and all with the same root [owner](crate::OwnedBy): a shooter, with his
    /// gun and his hurtboxes.
    pub fn ignoring(mut self, entity: Entity) -> Self {
        self.asked.ignored = Some(entity);
        if let Some(kin) = self.entities.kin(entity) {
            self.asked.query = self.asked.query.map(|query| query.ignoring(kin));
        }
        self
    }

    /// Meets the groups that the plugin [records](crate::HitmaskPlugin::record_history) as they were at a past time, in
    /// [steps](crate::HitQuery::step_count): 7 is the end of step 7, and 6.5 is halfway through it. A time before the
    /// history is its earliest, and one after the last step is an error.
    #[doc(alias = "rewind", alias = "lag compensation")]
    pub fn at_step(mut self, step: f64) -> Self {
        self.asked.step = Some(step);
        self
    }

    /// The first thing that it hits.
    pub fn nearest(self) -> Result<Option<SearchHit>, Error> {
        let mirror = self.mirror;
        Ok(self.run(|search| search.nearest())?.map(|hit| in_entities(mirror, &hit)))
    }

    /// Whether it hits anything, which is the fastest to ask: a line of sight.
    pub fn any(self) -> Result<bool, Error> {
        self.run(|search| search.any())
    }

    /// All that it hits, nearest first.
    pub fn all(self) -> Result<Vec<SearchHit>, Error> {
        let mirror = self.mirror;
        Ok(self.run(|search| search.all())?.iter().map(|hit| in_entities(mirror, hit)).collect())
    }

    fn run<T>(
        mut self,
        ask: impl FnOnce(Search<'_, &mut dyn FnMut(&Side) -> bool>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (Asked { query, ignored, step, .. }, world) = (self.asked, &self.mirror.world);
        let (query, past) = (query?, step.map(|step| world.past(step)).transpose()?);
        // A projectile has no entity's number, and is passed over.
        let mut keep = |side: &Side| {
            Entity::try_from_bits(side.user_data()).is_some_and(|entity| {
                self.entities.has(entity)
                    && !ignored.is_some_and(|it| self.entities.is_under(entity, it))
                    && (self.keep)(entity)
            })
        };
        ask(past.map_or_else(|| world.search(&query), |past| past.search(&query)).filter(&mut keep))
    }
}

pub(crate) fn pose(place: Isometry3d, is_2d: bool) -> Pose3 {
    let place = Transform::from_isometry(place);
    let Transform { translation, rotation, .. } = flattened_if(is_2d, &place);
    Pose3::from_parts(translation, rotation)
}

fn in_entities(mirror: &Mirror, hit: &QueryHit) -> SearchHit {
    SearchHit { side: mirror.nodes.side(&hit.side), distance: hit.distance, contact: hit.contact }
}

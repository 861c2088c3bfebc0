//! Asks about rays, shapes and touches from any system.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Isometry3d;
use bevy_shape::prelude::Ray3d;
use hitmask::{ActorId, Contact, Error, Explanation, IntoGroups, Pose3, QueryHit, Search, Side, StepStats, VolumeId};

use crate::components::{HitModel, HitShape, Hitbox, OwnedBy};
use crate::events::HitSide;
use crate::mirror::{Label, Mirror};
use crate::notices::MOST_ANCESTORS;
use crate::stretch::Stretch;

/// Asks what a ray or a shape hits, what touches an entity, and why two do not touch.
///
/// It sees the hitboxes and models where the last step left them, but for those that have since been
/// despawned or disabled.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_hitmask::prelude::*, bevy_shape::prelude::*, bevy_transform::prelude::*};
/// groups! { ENEMY = 0, WALL = 1 }
/// # #[derive(Component)] struct Gun;
///
/// fn aim(hits: HitQuery, gun: Single<(Entity, &Transform), With<Gun>>) -> Result {
///     let (gun, muzzle) = *gun;
///     let ray = Ray3d::new(muzzle.translation, muzzle.forward());
///     if let Some(hit) = hits.ray(ray, 200.0, ENEMY | WALL).ignoring(gun).nearest()? {
///         println!("{} at {} m, in the head: {}", hit.side.owner, hit.distance, hit.side.parts.contains("Head"));
///     }
///     Ok(())
/// }
/// ```
#[derive(SystemParam)]
pub struct HitQuery<'w, 's> {
    mirror: Res<'w, Mirror>,
    /// Bevy leaves disabled entities out of this.
    present: Query<'w, 's, (), HasVolumes>,
    names: Query<'w, 's, &'static Name, Allow<Disabled>>,
    links: Query<'w, 's, (Option<&'static OwnedBy>, Option<&'static ChildOf>), Allow<Disabled>>,
    models: Query<'w, 's, (), With<HitModel>>,
}

type HasVolumes = Or<(With<Hitbox>, With<HitModel>)>;

/// A ray or a shape that is ready to be asked about.
/// Groups need not be [reported](crate::HitmaskPlugin::report) for that.
///
/// Each answer is an error if a number is not finite, a size or a length is negative, or a ray was made to move.
#[must_use]
pub struct HitSearch<'a, F = fn(Entity) -> bool> {
    mirror: &'a Mirror,
    entities: &'a dyn Entities,
    query: Result<hitmask::Query, Error>,
    keep: F,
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
trait Entities {
    /// Whether it is there, enabled, and has a hitbox or a model.
    fn has(&self, entity: Entity) -> bool;

    /// Its actor. For an entity with none, such as a gun with no hitbox, an actor with the same root owner.
    fn kin(&self, entity: Entity) -> Option<ActorId>;
}

impl Entities for HitQuery<'_, '_> {
    fn has(&self, entity: Entity) -> bool {
        self.present.contains(entity)
    }

    fn kin(&self, mut entity: Entity) -> Option<ActorId> {
        let (nodes, mut is_parent) = (&self.mirror.nodes, false);
        for _ in 0..MOST_ANCESTORS {
            if let Some(node) = nodes.get(entity) {
                return Some(if is_parent { nodes.get(node.inherited.owner?)?.actor } else { node.actor });
            }
            (entity, is_parent) = match self.links.get(entity).ok()? {
                (Some(&OwnedBy(owner)), _) => (owner, false),
                (None, child_of) => (child_of?.parent(), true),
            };
        }
        None
    }
}

impl HitQuery<'_, '_> {
    /// A ray of this length, which meets these groups.
    #[doc(alias = "raycast", alias = "cast_ray")]
    pub fn ray(&self, ray: Ray3d, length: f32, groups: impl IntoGroups) -> HitSearch<'_> {
        self.search(Ok(hitmask::Query::ray(ray.origin, *ray.direction, length, groups)))
    }

    /// A shape at this place, which meets these groups. A `Vec3` or an `Isometry3d` will do as a place.
    #[doc(alias = "overlap", alias = "cast_shape")]
    pub fn shape(
        &self,
        shape: impl Into<HitShape>,
        place: impl Into<Isometry3d>,
        groups: impl IntoGroups,
    ) -> HitSearch<'_> {
        let shape = shape.into().stretched(&Stretch::NONE);
        self.search(shape.map(|shape| hitmask::Query::shape(shape, pose(place.into()), groups)))
    }

    /// What touched this entity's own hitbox or model at the end of the last step.
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = HitSide> {
        let Mirror { world, nodes, .. } = &*self.mirror;
        let touches =
            nodes.get(entity).filter(|_| self.has(entity)).into_iter().flat_map(|node| world.touches(node.actor));
        touches.map(|touch| nodes.side(world, touch.other())).filter(|side| self.has(side.entity))
    }

    /// A sentence that says why these two entities touch or do not, for a person to read. Its wording may change.
    pub fn explain(&self, a: Entity, b: Entity) -> String {
        let Mirror { world, nodes, .. } = &*self.mirror;
        let label = |entity| Label(entity, self.names.get(entity).ok());
        let of_volume = |it: VolumeId| label(world.actor_of(it).map_or(a, |actor| nodes.entity(world, actor)));
        let actor = |entity: Entity| {
            let obstacle = match nodes.get(entity) {
                _ if !self.has(entity) => "is despawned or disabled, or has no Hitbox or HitModel of its own",
                None => "has not been through a step yet",
                Some(node) if node.inherited.is_off => {
                    "is off: it or an ancestor is disabled, or has a scale of zero or a Transform that is not finite"
                }
                Some(node) if node.volumes() != [None, None] => return Ok(node.actor),
                Some(_) if self.models.contains(entity) => "has a HitModel whose file has not loaded",
                Some(_) => "has a Hitbox whose shape is not valid, or has not been through a step with it",
            };
            Err(format!("{} {obstacle}", label(entity)))
        };
        let explanation = actor(a).and_then(|a| world.explain(a, actor(b)?).map_err(|cause| cause.to_string()));
        match explanation {
            Err(obstacle) => obstacle,
            Ok(Explanation::Disabled(volume)) => {
                format!("{} is not enabled, or its shape is not valid", of_volume(volume))
            }
            Ok(Explanation::NoGroup(volume)) => format!("{} has no group", of_volume(volume)),
            Ok(Explanation::Stopped(volume)) => {
                format!("{} was stopped: teleport it, or enable it anew", of_volume(volume))
            }
            Ok(Explanation::Hidden(volume)) => format!("a wall that stops {} is in the way", of_volume(volume)),
            Ok(Explanation::SameOwner(owner)) => format!("both belong to {}", label(nodes.entity(world, owner))),
            Ok(Explanation::SameActor) => "an entity never touches itself".into(),
            Ok(Explanation::NotWhitelisted(a, b)) => {
                let [a, b] = [a, b].map(|groups| groups.indices().collect::<Vec<_>>());
                format!("the plugin reports no pair of groups {a:?} and {b:?}")
            }
            Ok(other) => other.to_string(),
        }
    }

    /// The counts of the last step. Its actors include the ancestors and the owners of hitboxes.
    pub fn stats(&self) -> StepStats {
        self.mirror.world.stats()
    }

    fn search(&self, query: Result<hitmask::Query, Error>) -> HitSearch<'_> {
        HitSearch { mirror: &self.mirror, entities: self, query, keep: |_| true }
    }
}

impl<'a> HitSearch<'a> {
    /// Passes over the entities for which this is false.
    pub fn filter<F: FnMut(Entity) -> bool>(self, keep: F) -> HitSearch<'a, F> {
        HitSearch { mirror: self.mirror, entities: self.entities, query: self.query, keep }
    }
}

impl<F: FnMut(Entity) -> bool> HitSearch<'_, F> {
    /// Sweeps the shape to this place.
    pub fn moving_to(self, place: impl Into<Isometry3d>) -> Self {
        Self { query: self.query.map(|query| query.moving_to(pose(place.into()))), ..self }
    }

    /// Passes over this entity and all with the same root [owner](crate::OwnedBy): a shooter, with his
    /// gun and his hurtboxes.
    pub fn ignoring(self, entity: Entity) -> Self {
        let Some(kin) = self.entities.kin(entity) else { return self };
        Self { query: self.query.map(|query| query.ignoring(kin)), ..self }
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
        let query = self.query?;
        let mut keep = |side: &Side| {
            let entity = Entity::from_bits(side.user_data());
            self.entities.has(entity) && (self.keep)(entity)
        };
        ask(self.mirror.world.search(&query).filter(&mut keep))
    }
}

fn pose(place: Isometry3d) -> Pose3 {
    Pose3::from_parts(place.translation.into(), place.rotation)
}

fn in_entities(mirror: &Mirror, hit: &QueryHit) -> SearchHit {
    SearchHit { side: mirror.nodes.side(&mirror.world, &hit.side), distance: hit.distance, contact: hit.contact }
}

//! Asks about rays, shapes and touches from any system.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Isometry3d;
use bevy_shape::prelude::{Ray2d, Ray3d};
#[cfg(feature = "record")]
use hitmask::record::{Names, Recording};
use hitmask::{ActorId, Error, Explanation, IntoGroups, IntoVec3, Miss, StepStats, VolumeId};

use crate::components::{HitModel, HitShape, HitSprite, Hitbox, OwnedBy};
use crate::events::HitSide;
use crate::family::MOST_ANCESTORS;
use crate::mirror::{Label, Mirror};
use crate::search::{Entities, HitSearch, pose};
use crate::stretch::Stretch;

/// Asks what a ray or a shape hits, what touches an entity, why two do not touch, and why a swing missed.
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
    models: Query<'w, 's, (), HasFile>,
}

type HasFile = Or<(With<HitModel>, With<HitSprite>)>;
type HasVolumes = Or<(With<Hitbox>, With<HitModel>, With<HitSprite>)>;

impl Entities for HitQuery<'_, '_> {
    fn has(&self, entity: Entity) -> bool {
        self.present.contains(entity)
    }

    fn is_under(&self, entity: Entity, ancestor: Entity) -> bool {
        let lineage = std::iter::successors(Some(entity), |&below| Some(self.links.get(below).ok()?.1?.parent()));
        lineage.take(MOST_ANCESTORS).any(|it| it == ancestor)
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
        self.search(Ok(hitmask::Query::ray(ray.origin, *ray.direction, length, groups)), false)
    }

    /// The same in 2D.
    pub fn ray_2d(&self, ray: Ray2d, length: f32, groups: impl IntoGroups) -> HitSearch<'_> {
        self.search(Ok(hitmask::Query::ray(ray.origin, *ray.direction, length, groups)), true)
    }

    /// A shape at this place, which meets these groups. A `Vec3` or an `Isometry3d` will do as a place. For a 2D shape,
    /// its z is ignored.
    #[doc(alias = "overlap", alias = "cast_shape")]
    pub fn shape(
        &self,
        shape: impl Into<HitShape>,
        place: impl Into<Isometry3d>,
        groups: impl IntoGroups,
    ) -> HitSearch<'_> {
        let shape: HitShape = shape.into();
        let (is_2d, made) = (shape.is_2d(), shape.stretched(&Stretch::NONE));
        self.search(made.map(|shape| hitmask::Query::shape(shape, pose(place.into(), is_2d), groups)), is_2d)
    }

    /// The entity of the bone of this name in an entity's [`HitModel`], once that is [ready](crate::HitModelReady).
    pub fn bone(&self, entity: Entity, name: &str) -> Option<Entity> {
        self.mirror.bone(entity, name)
    }

    /// How many seconds of its [`Move`](crate::Move) a fighter has played.
    pub fn move_time(&self, entity: Entity) -> Option<f32> {
        self.mirror.move_time(entity)
    }

    /// How many steps there have been. A client sends this, for a server to [look back](HitSearch::at_step) by.
    pub fn step_count(&self) -> u64 {
        self.mirror.world.step_count()
    }

    /// How far each of two entities must go along an axis so that their own hitboxes or push boxes of the groups
    /// `boxes` only abut. Each goes half the way, unless `walls` are behind one. Both are zero if they do not overlap.
    ///
    /// # Errors
    ///
    /// If the axis is not finite or has no length, or a push box is unbounded.
    pub fn push_apart(
        &self,
        pair: [Entity; 2],
        axis: impl IntoVec3,
        boxes: impl IntoGroups,
        walls: impl IntoGroups,
    ) -> Result<[f32; 2], Error> {
        let Mirror { world, nodes, .. } = &*self.mirror;
        let [Some(a), Some(b)] = pair.map(|entity| nodes.get(entity)) else { return Ok([0.0; 2]) };
        world.push_apart([a.actor, b.actor], axis, boxes, walls)
    }

    /// What touched this entity's own hitbox or model at the end of the last step.
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = HitSide> {
        let Mirror { world, nodes, .. } = &*self.mirror;
        let touches =
            nodes.get(entity).filter(|_| self.has(entity)).into_iter().flat_map(|node| world.touches(node.actor));
        touches.map(|touch| nodes.side(touch.other())).filter(|side| self.has(side.entity))
    }

    /// A sentence that says why these two entities touch or do not, for a person to read. Its wording may change.
    pub fn explain(&self, a: Entity, b: Entity) -> String {
        let Mirror { world, nodes, .. } = &*self.mirror;
        let label = |entity| Label(entity, self.names.get(entity).ok());
        let of_volume = |it: VolumeId| label(world.actor_of(it).map_or(a, |actor| nodes.entity(actor)));
        let actor = |entity: Entity| {
            let obstacle = match nodes.get(entity) {
                _ if !self.has(entity) => "is despawned or disabled, or has no Hitbox or HitModel of its own",
                None => "has not been through a step yet",
                Some(node) if node.inherited.is_off => {
                    "is off: it or an ancestor is disabled, or has a scale of zero or a Transform that is not finite"
                }
                Some(node) if node.volumes() != [None; 3] => return Ok(node.actor),
                Some(_) if self.models.contains(entity) => "has a HitModel or a HitSprite whose file has not loaded",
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
            Ok(Explanation::SameOwner(owner)) => format!("both belong to {}", label(nodes.entity(owner))),
            Ok(Explanation::SameActor) => "an entity never touches itself".into(),
            Ok(Explanation::NotWhitelisted(a, b)) => {
                let [a, b] = [a, b].map(|groups| groups.indices().collect::<Vec<_>>());
                format!("the plugin reports no pair of groups {a:?} and {b:?}")
            }
            Ok(other) => other.to_string(),
        }
    }

    /// Why a swing did not hit an entity. The answer prints as a sentence.
    ///
    /// Name the swing by its weapon, its fighter, its projectile, or the one who fired or shot it. It is their swing
    /// that has ended in the last step, or else their latest. Either entity may have been despawned since. This reads
    /// all that is recorded, so it is for debugging and not for every swing.
    ///
    /// # Errors
    ///
    /// [`Error::NothingRecorded`] unless the plugin was told to [`record`](crate::HitmaskPlugin::record).
    pub fn why_missed(&self, swinger: Entity, target: Entity) -> Result<Miss, Error> {
        self.mirror.why_missed(swinger, target)
    }

    /// All that the plugin has [recorded](crate::HitmaskPlugin::record), to be saved for `hitmask view`. It shows
    /// entities by their `Name`s, and groups by these.
    ///
    /// # Errors
    ///
    /// As for [`Recording::of`].
    #[cfg(feature = "record")]
    pub fn recording(&self, groups: &[(hitmask::Groups, &str)]) -> Result<Recording, Error> {
        let mut names = Names::default();
        groups.iter().for_each(|&(groups, name)| _ = names.group(groups, name));
        for (actor, entity, first_name) in self.mirror.nodes.cast.iter().flat_map(|cast| cast.members()) {
            let name = self.names.get(entity).ok().or(first_name);
            names.actor(actor, name.map_or_else(|| format!("entity {entity}"), ToString::to_string));
        }
        Recording::of(&self.mirror.world, &names)
    }

    /// The counts of the last step. Its actors include the ancestors and the owners of hitboxes.
    pub fn stats(&self) -> StepStats {
        self.mirror.world.stats()
    }

    fn search(&self, query: Result<hitmask::Query, Error>, is_2d: bool) -> HitSearch<'_> {
        HitSearch::new(&self.mirror, self, query, is_2d)
    }
}

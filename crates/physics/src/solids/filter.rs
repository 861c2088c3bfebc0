//! A filter for rapier's queries that sees what an actor's solids would be blocked by.

use std::sync::LazyLock;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld, QueryFilter, QueryPipeline, RigidBody, RigidBodySet};
use smallvec::SmallVec;

use super::Solids;
use crate::group::{Groups, Rules};
use crate::store::Store;

type Predicate<'a> = dyn Fn(ColliderHandle, &Collider) -> bool + 'a;

/// How far from an actor a moving body may come to carry or push it in the next move, in metres.
const PLATFORM_REACH: f32 = 0.25;

/// The speed, along or about any axis, below which a kinematic body stands still but for rounding.
const STILL: f32 = 1e-3;

static NO_BODIES: LazyLock<RigidBodySet> = LazyLock::new(RigidBodySet::new);

/// Limits rapier's queries, and so its character controller, to what blocks one actor.
///
/// It leaves out sensors, the actor itself, what is attached to it, and what it passes through.
pub struct ActorFilter<'a> {
    rapier: &'a PhysicsWorld,
    body: Option<&'a RigidBody>,
    blocks: Box<Predicate<'a>>,
}

impl ActorFilter<'_> {
    /// The filter, for any of rapier's queries.
    pub fn filter(&self) -> QueryFilter<'_> {
        QueryFilter::new().exclude_sensors().predicate(&self.blocks)
    }

    /// Rapier's queries with this filter, as its character controller takes them.
    ///
    /// The controller takes any kinematic body for a platform, and stalls up to 5 cm further from
    /// it than from a wall: outside the skin. So while no kinematic body moves near the actor, the
    /// pipeline's `bodies` are empty. For a query that filters by body type, start from [`filter`](Self::filter).
    pub fn queries(&self) -> QueryPipeline<'_> {
        let queries = self.rapier.query_pipeline_with_filter(self.filter());
        if self.is_clear_of_platforms(&queries) { QueryPipeline { bodies: &NO_BODIES, ..queries } } else { queries }
    }

    fn is_clear_of_platforms(&self, queries: &QueryPipeline<'_>) -> bool {
        let moves = |body: &RigidBody| body.linvel().abs().max(body.angvel().abs()).max_element() > STILL;
        let is_platform = |collider: &Collider| {
            let body = collider.parent().and_then(|body| self.rapier.bodies.get(body));
            body.is_some_and(|body| body.is_kinematic() && moves(body))
        };
        let own =
            self.body.into_iter().flat_map(RigidBody::colliders).filter_map(|&own| self.rapier.colliders.get(own));
        let bounds = own.map(Collider::compute_aabb).reduce(|a, b| a.merged(&b));
        bounds.is_some_and(|bounds| {
            !queries.intersect_aabb_conservative(bounds.loosened(PLATFORM_REACH)).any(|(_, near)| is_platform(near))
        })
    }
}

impl std::fmt::Debug for ActorFilter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ActorFilter").finish_non_exhaustive()
    }
}

impl Solids {
    pub fn filter<'a>(&'a self, store: &'a Store, rules: &Rules, actor: u32) -> ActorFilter<'a> {
        let active = || store.living_volumes(actor).map(|slot| store.volume(slot)).filter(|volume| volume.is_active());
        let mut passes: SmallVec<[Groups; 4]> = active()
            .filter(|volume| volume.is_solid())
            .map(|volume| rules.pass_through.partners(volume.groups))
            .collect();
        if passes.is_empty() {
            // An actor with only triggers moves as one solid with all their groups.
            passes.push(rules.pass_through.partners(active().map(|volume| volume.groups).collect()));
        }
        let blocks = move |handle: ColliderHandle, collider: &Collider| {
            let other = collider.parent().and_then(|body| self.actor_of(body));
            let groups = self.volume_of(handle).map_or(Groups::empty(), |volume| store.volume(volume).groups);
            collider.is_enabled()
                && !other.is_some_and(|other| store.move_as_one(actor, other))
                && passes.iter().any(|passed| !passed.intersects(groups))
        };
        let body = self.body(actor).and_then(|body| self.rapier.bodies.get(body));
        ActorFilter { rapier: &self.rapier, body, blocks: Box::new(blocks) }
    }
}

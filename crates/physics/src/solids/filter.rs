//! A filter for rapier's queries that sees what an actor's solids would be blocked by.

use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld, QueryFilter, QueryPipeline};
use smallvec::SmallVec;

use super::Solids;
use crate::group::{Groups, Rules};
use crate::store::Store;

type Predicate<'a> = dyn Fn(ColliderHandle, &Collider) -> bool + 'a;

/// Limits rapier's queries, and so its character controller, to what blocks one actor.
///
/// It leaves out sensors, the actor itself, what is attached to it, and what it passes through.
pub struct ActorFilter<'a> {
    rapier: &'a PhysicsWorld,
    blocks: Box<Predicate<'a>>,
}

impl ActorFilter<'_> {
    /// The filter, for any of rapier's queries.
    pub fn filter(&self) -> QueryFilter<'_> {
        QueryFilter::new().exclude_sensors().predicate(&self.blocks)
    }

    /// Rapier's queries with this filter, as its character controller takes them.
    pub fn queries(&self) -> QueryPipeline<'_> {
        self.rapier.query_pipeline_with_filter(self.filter())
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
        ActorFilter { rapier: &self.rapier, blocks: Box::new(blocks) }
    }
}

//! A filter for rapier's queries that sees what an actor's solids would be blocked by.

use std::cell::OnceCell;

use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, QueryPipeline, RigidBody};
use smallvec::SmallVec;

use super::Solids;
use super::platforms::{Candidate, Platforms};
use crate::group::Groups;
use crate::handle::ActorSlot;
use crate::view::View;

type Predicate<'a> = dyn Fn(ColliderHandle, &Collider) -> bool + 'a;

/// Limits rapier's queries, and so its character controller, to what blocks one actor.
///
/// It leaves out sensors, the actor itself, what is attached to it, what it passes through, and
/// what rapier's collision and solver groups keep from blocking it.
pub struct ActorFilter<'a> {
    solids: &'a Solids,
    view: View<'a>,
    body: Option<&'a RigidBody>,
    blocks: Box<Predicate<'a>>,
    candidate: Candidate,
    platforms: OnceCell<Option<Platforms<'a>>>,
}

impl ActorFilter<'_> {
    /// The filter, for any of rapier's queries.
    pub fn filter(&self) -> QueryFilter<'_> {
        QueryFilter::new().exclude_sensors().predicate(&self.blocks)
    }

    /// Rapier's queries with this filter, as its character controller takes them.
    ///
    /// They are made for one move of the character. Its casts find a moving kinematic solid where the coming step takes
    /// it, and the pipeline's `bodies` may hold only what the controller is to heed. For any other query, start from
    /// [`filter`](Self::filter).
    ///
    /// So a monster that flees, charges or pushes is touched, and a lift or a turntable carries the character without
    /// slipping. A solid that you have yet to move in this frame is taken to go on as it did. This needs the actor to
    /// have a solid volume: one with only triggers keeps up to 5 cm more from any kinematic solid.
    ///
    /// Like all of rapier's shape casts in a [`HitWorld`](crate::HitWorld), these are worked out in double precision,
    /// so a floor may be of any size.
    pub fn queries(&self) -> QueryPipeline<'_> {
        let queries = self.solids.rapier.query_pipeline_with_filter(self.filter());
        let make = || self.solids.platforms(self.view, self.body?, &queries, self.candidate.clone());
        let Some(Platforms { dispatcher, bodies, .. }) = self.platforms.get_or_init(make) else { return queries };
        dispatcher.rewind();
        QueryPipeline { dispatcher, bodies, ..queries }
    }
}

impl std::fmt::Debug for ActorFilter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ActorFilter").finish_non_exhaustive()
    }
}

/// Something of the actor's that can be blocked.
struct Blocked<'a> {
    passes_through: Groups,
    collider: Option<&'a Collider>,
}

impl Blocked<'_> {
    fn is_blocked_by(&self, other: &Collider, groups: Groups) -> bool {
        !self.passes_through.intersects(groups)
            && self.collider.is_none_or(|own| {
                own.collision_groups().test(other.collision_groups()) && own.solver_groups().test(other.solver_groups())
            })
    }
}

impl Solids {
    pub fn filter<'a>(&'a self, view: View<'a>, actor: ActorSlot) -> ActorFilter<'a> {
        let (own, top_carrier) = (self.blocked_parts(view, actor), view.poses.top_carrier(actor));
        let candidate = Candidate::default();
        let asked = candidate.clone();
        let blocks = move |handle: ColliderHandle, collider: &Collider| {
            asked.set(handle);
            let other = collider.parent().and_then(|body| self.actor_of(body));
            let groups = self.volume_of(handle).map_or(Groups::empty(), |volume| view.store.volume(volume).groups());
            collider.is_enabled()
                && collider.parent().and_then(|body| self.rapier.bodies.get(body)).is_none_or(RigidBody::is_enabled)
                && other.is_none_or(|other| view.poses.top_carrier(other) != top_carrier)
                && own.iter().any(|own| own.is_blocked_by(collider, groups))
        };
        ActorFilter {
            solids: self,
            view,
            body: self.body(actor),
            blocks: Box::new(blocks),
            candidate,
            platforms: OnceCell::new(),
        }
    }

    fn blocked_parts(&self, View { store, rules, .. }: View<'_>, actor: ActorSlot) -> SmallVec<[Blocked<'_>; 4]> {
        let active = || store.living_volumes(actor).filter(|&volume| store.volume(volume).is_active());
        let solids = active().filter(|&volume| store.volume(volume).is_solid()).map(|volume| Blocked {
            passes_through: rules.pass_through.partners(store.volume(volume).groups()),
            collider: self.collider_handle(volume).and_then(|handle| self.rapier.colliders.get(handle)),
        });
        let mut parts: SmallVec<_> = solids.collect();
        if parts.is_empty() {
            // An actor with only triggers moves as a solid with all their groups, or as its body's own colliders.
            let passes_through =
                rules.pass_through.partners(active().map(|volume| store.volume(volume).groups()).collect());
            let own =
                self.body(actor).into_iter().flat_map(RigidBody::colliders).map(|&own| &self.rapier.colliders[own]);
            let blocking = own.filter(|own| own.is_enabled() && !own.is_sensor());
            parts.extend(blocking.map(|own| Blocked { passes_through, collider: Some(own) }));
            if parts.is_empty() {
                parts.push(Blocked { passes_through, collider: None });
            }
        }
        parts
    }
}

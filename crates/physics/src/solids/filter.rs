//! A filter for rapier's queries that sees what an actor's solids would be blocked by.

use std::sync::LazyLock;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{
    Collider, ColliderHandle, QueryFilter, QueryPipeline, RigidBody, RigidBodyHandle, RigidBodySet, RigidBodyType,
};
use smallvec::SmallVec;

use super::Solids;
use crate::group::Groups;
use crate::handle::ActorSlot;
use crate::view::View;

type Predicate<'a> = dyn Fn(ColliderHandle, &Collider) -> bool + 'a;

/// How far from an actor a body may be, and still be met in its next move, in metres.
const REACH: f32 = 1.0;

/// The speed, along or about any axis, below which a kinematic body stands still but for rounding.
const STILL: f32 = 1e-3;

static NO_BODIES: LazyLock<RigidBodySet> = LazyLock::new(RigidBodySet::new);

/// Limits rapier's queries, and so its character controller, to what blocks one actor.
///
/// It leaves out sensors, the actor itself, what is attached to it, what it passes through, and
/// what rapier's collision and solver groups keep from blocking it.
pub struct ActorFilter<'a> {
    solids: &'a Solids,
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
    /// it than from a wall: outside the skin width. So the pipeline's `bodies` hide the kinematic bodies that
    /// stand still, and may be empty. For a query that filters by body type, start from [`filter`](Self::filter).
    pub fn queries(&self) -> QueryPipeline<'_> {
        let (solids, queries) = (self.solids, self.solids.rapier.query_pipeline_with_filter(self.filter()));
        let own = self.body.into_iter().flat_map(RigidBody::colliders).map(|&own| &queries.colliders[own]);
        let Some(bounds) = own.map(Collider::compute_aabb).reduce(|a, b| a.merged(&b)) else { return queries };
        let (mut any_standing, mut any_moving) = (false, false);
        for handle in queries.intersect_aabb_conservative(bounds.loosened(REACH)).filter_map(|(_, near)| near.parent())
        {
            let (standing, fixed) = (solids.is_standing(handle), queries.bodies[handle].is_fixed());
            (any_standing, any_moving) = (any_standing || standing, any_moving || !(standing || fixed));
        }
        // Only a mix of the two needs the copy, whose cost follows the number of bodies in the world.
        let bodies = match (any_standing, any_moving) {
            (_, false) => &NO_BODIES,
            (false, true) => queries.bodies,
            (true, true) => solids.bodies_for_controller.get_or_init(|| solids.bodies_with_standing_fixed()),
        };
        QueryPipeline { bodies, ..queries }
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
        let blocks = move |handle: ColliderHandle, collider: &Collider| {
            let other = collider.parent().and_then(|body| self.actor_of(body));
            let groups = self.volume_of(handle).map_or(Groups::empty(), |volume| view.store.volume(volume).groups());
            collider.is_enabled()
                && collider.parent().and_then(|body| self.rapier.bodies.get(body)).is_none_or(RigidBody::is_enabled)
                && other.is_none_or(|other| view.poses.top_carrier(other) != top_carrier)
                && own.iter().any(|own| own.is_blocked_by(collider, groups))
        };
        ActorFilter { solids: self, body: self.body(actor), blocks: Box::new(blocks) }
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

    /// Whether a body is kinematic, and did not move in the last step.
    fn is_standing(&self, handle: RigidBodyHandle) -> bool {
        let body = &self.rapier.bodies[handle];
        // Far from the origin, rounding alone gives a turned body more than `STILL`.
        let is_known_to = self.actor_of(handle).and_then(|actor| self.links.body(actor)?.sleep_delay).is_some();
        body.is_kinematic() && (is_known_to || body.linvel().abs().max(body.angvel().abs()).max_element() <= STILL)
    }

    fn bodies_with_standing_fixed(&self) -> RigidBodySet {
        let mut bodies = self.rapier.bodies.clone();
        for (handle, _) in self.rapier.bodies.iter().filter(|&(handle, _)| self.is_standing(handle)) {
            bodies[handle].set_body_type(RigidBodyType::Fixed, false);
        }
        bodies
    }
}

//! Pass-through as one of rapier's hooks, in front of the user's own.

use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks, SolverFlags,
};

use super::Links;
use crate::group::Rules;
use crate::store::Store;

pub(super) struct Hooks<'a> {
    pub store: &'a Store,
    pub rules: &'a Rules,
    pub links: &'a Links,
    pub users: &'a dyn PhysicsHooks,
}

impl Hooks<'_> {
    fn passes_through(&self, context: &PairFilterContext<'_>) -> Option<bool> {
        let (a, b) = (self.links.actor(context.rigid_body1?)?, self.links.actor(context.rigid_body2?)?);
        // A carried solid that pushed its carrier would push it for ever.
        if self.store.move_as_one(a, b) {
            return Some(true);
        }
        let groups = |collider| Some(self.store.volume(self.links.volume(collider)?).groups);
        Some(self.rules.pass_through.lists(groups(context.collider1)?, groups(context.collider2)?))
    }
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        if self.passes_through(context) == Some(true) {
            return None;
        }
        let hooked_by_user = |handle: ColliderHandle| {
            let ours = self
                .links
                .volume(handle)
                .and_then(|volume| self.links.collider(volume))
                .is_some_and(|link| link.hooked);
            !ours && context.colliders[handle].active_hooks().contains(ActiveHooks::FILTER_CONTACT_PAIRS)
        };
        if hooked_by_user(context.collider1) || hooked_by_user(context.collider2) {
            self.users.filter_contact_pair(context)
        } else {
            Some(SolverFlags::default())
        }
    }

    fn filter_intersection_pair(&self, context: &PairFilterContext<'_>) -> bool {
        self.users.filter_intersection_pair(context)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        self.users.modify_solver_contacts(context);
    }
}

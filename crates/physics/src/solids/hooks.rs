//! Pass-through and the skimming of meshes as one of rapier's hooks, in front of the game's own.

use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks, SolverFlags,
};

use super::Solids;
use super::links::Links;
use super::seams::only_skims;
use crate::view::View;

const FILTER: ActiveHooks = ActiveHooks::FILTER_CONTACT_PAIRS;

impl Solids {
    /// Sets or clears a collider's filter flag, unless the game has set it for its own hooks.
    pub(super) fn set_hook(&mut self, handle: ColliderHandle, wanted: bool) {
        let (ours, hooks) = (self.links.is_hooked(handle), self.rapier.colliders[handle].active_hooks());
        if ours != wanted && (ours || !hooks.contains(FILTER)) {
            self.rapier.colliders[handle].set_active_hooks(hooks ^ FILTER);
            self.links.set_hooked(handle, wanted);
        }
    }

    /// Clears all our flags, so that any which are set when the bodies are next read are the game's.
    pub(super) fn remove_hooks(&mut self) {
        for handle in self.links.take_hooked() {
            if let Some(collider) = self.rapier.colliders.get_mut(handle) {
                collider.set_active_hooks(collider.active_hooks() - FILTER);
            }
        }
    }
}

/// The hook flags that the game has set on a collider.
pub(super) fn users_flags(links: &Links, handle: ColliderHandle, flags: ActiveHooks) -> ActiveHooks {
    if links.is_hooked(handle) { flags - FILTER } else { flags }
}

pub(super) struct Hooks<'a> {
    pub view: View<'a>,
    pub links: &'a Links,
    pub users: &'a dyn PhysicsHooks,
}

impl Hooks<'_> {
    fn passes_through(&self, context: &PairFilterContext<'_>) -> Option<bool> {
        let View { store, poses, rules } = self.view;
        let (a, b) = (self.links.actor(context.rigid_body1?)?, self.links.actor(context.rigid_body2?)?);
        // A carried solid that pushed its carrier would push it for ever.
        if poses.top_carrier(a) == poses.top_carrier(b) {
            return Some(true);
        }
        let groups = |collider| Some(store.volume(self.links.volume(collider)?).groups());
        Some(rules.pass_through.lists(groups(context.collider1)?, groups(context.collider2)?))
    }
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        if self.passes_through(context) == Some(true) || only_skims(context) == Some(true) {
            return None;
        }
        let hooked_by_user = |handle: ColliderHandle| {
            users_flags(self.links, handle, context.colliders[handle].active_hooks()).contains(FILTER)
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

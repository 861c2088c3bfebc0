//! One of rapier's hooks, in front of the game's own: pass-through, and keeping rapier's sweep from where it goes
//! wrong.

use rapier3d::prelude::{
    ActiveHooks, Collider, ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks, SolverFlags,
};

use super::Solids;
use super::links::Links;
use super::sweeps::{is_left_to_us, misleads_rapiers_sweep};
use crate::handle::ActorSlot;
use crate::view::View;

const FILTER: ActiveHooks = ActiveHooks::FILTER_CONTACT_PAIRS;

impl Solids {
    /// Gives each collider of an actor's body our hook, if it needs it.
    pub(super) fn sync_hooks(&mut self, view: View<'_>, actor: ActorSlot) {
        let Some(body) = self.body_handle(actor) else { return };
        for place in 0..self.rapier.bodies[body].colliders().len() {
            self.sync_hook(view, actor, self.rapier.bodies[body].colliders()[place]);
        }
    }

    /// A hook on every collider would slow a pile by a fifth.
    pub(super) fn sync_hook(
        &mut self,
        View { store, poses, rules }: View<'_>,
        actor: ActorSlot,
        handle: ColliderHandle,
    ) {
        let passes = |volume| !rules.pass_through.partners(store.volume(volume).groups()).is_empty();
        let wanted = poses.is_attached(actor)
            || self.volume_of(handle).is_some_and(passes)
            || self.body(actor).is_some_and(|body| misleads_rapiers_sweep(body, &self.rapier.colliders[handle]));
        self.set_hook(handle, wanted);
    }

    /// Sets or clears a collider's filter flag, unless the game has set it for its own hooks.
    pub(super) fn set_hook(&mut self, handle: ColliderHandle, wanted: bool) {
        let (ours, hooks) = (self.links.is_hooked(handle), self.rapier.colliders[handle].active_hooks());
        if ours != wanted && (ours || !hooks.contains(FILTER)) {
            self.rapier.collider_mut(handle).set_active_hooks(hooks ^ FILTER);
            self.links.set_hooked(handle, wanted);
        }
    }

    /// Clears all our flags, so that any which are set when the bodies are next read are the game's.
    pub(super) fn remove_hooks(&mut self) {
        for handle in self.links.take_hooked() {
            if let Some(hooks) = self.rapier.colliders.get(handle).map(Collider::active_hooks) {
                self.rapier.collider_mut(handle).set_active_hooks(hooks - FILTER);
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
        if self.passes_through(context) == Some(true) || is_left_to_us(context) {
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

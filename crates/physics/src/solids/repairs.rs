//! Has rapier forget what it knows of some colliders and bodies, by disabling them for a step of zero.
//!
//! Rapier keeps the contacts of a collider that gets another shape: the old corners hold the body up,
//! and with fewer pieces than before its solver panics. It also keeps a body awake for ever once it
//! is made fixed. Unlike removing the thing and adding it again, this leaves the game's handles valid.

use rapier3d::prelude::{ColliderHandle, RigidBody, RigidBodyHandle};

use super::Solids;
use super::step::Callbacks;
use crate::checksum::{Checksum, Summed};
use crate::handle::ActorSlot;
use crate::view::View;

#[derive(Clone, Default)]
pub(super) struct Repairs {
    reshaped: Vec<ColliderHandle>,
    made_fixed: Vec<RigidBodyHandle>,
}

impl Repairs {
    pub fn note_reshaped(&mut self, collider: ColliderHandle) {
        if self.reshaped.last() != Some(&collider) {
            self.reshaped.push(collider);
        }
    }

    pub fn note_made_fixed(&mut self, body: RigidBodyHandle) {
        self.made_fixed.push(body);
    }

    pub fn is_empty(&self) -> bool {
        self.reshaped.is_empty() && self.made_fixed.is_empty()
    }
}

impl Summed for Repairs {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(&self.reshaped).add_all(&self.made_fixed);
    }
}

impl Solids {
    pub(super) fn repair(&mut self, view: View<'_>, callbacks: Callbacks<'_>, quarantined: &mut Vec<ActorSlot>) {
        let Repairs { mut reshaped, mut made_fixed } = std::mem::take(&mut self.ledger.repairs);
        reshaped.iter().for_each(|&collider| self.renew_thickness(collider));
        let rapier = &*self.rapier;
        reshaped.retain(|&handle| {
            rapier.colliders.get(handle).is_some_and(|collider| collider.is_enabled())
                && rapier.narrow_phase.contact_pairs_with(handle).any(|pair| !pair.manifolds().is_empty())
        });
        made_fixed.retain(|&handle| rapier.bodies.get(handle).is_some_and(|body| body.is_fixed() && body.is_enabled()));
        if reshaped.is_empty() && made_fixed.is_empty() {
            return;
        }
        self.switch(&reshaped, &made_fixed, false);
        self.run_rapier(view, 0.0, callbacks, true, quarantined);
        self.switch(&reshaped, &made_fixed, true);
        // A collider that is enabled again must not block if its body has been disabled meanwhile.
        for collider in reshaped {
            let actor = self.rapier.colliders[collider].parent().and_then(|body| self.actor_of(body));
            if let Some(actor) = actor {
                self.disable_with_body(actor, Some(collider));
            }
        }
    }

    fn switch(&mut self, colliders: &[ColliderHandle], bodies: &[RigidBodyHandle], enabled: bool) {
        colliders.iter().for_each(|&collider| self.rapier.collider_mut(collider).set_enabled(enabled));
        bodies.iter().for_each(|&body| _ = self.rapier.body_mut(body).map(|body| body.set_enabled(enabled)));
    }

    /// Rapier sweeps a body only if it moves further than it is thick, and measures that only as a
    /// collider is put on it.
    fn renew_thickness(&mut self, handle: ColliderHandle) {
        let body = self.rapier.colliders.get(handle).and_then(|collider| self.rapier.bodies.get(collider.parent()?));
        if body.is_some_and(RigidBody::is_dynamic) {
            self.rapier.reattach(handle);
        }
    }
}

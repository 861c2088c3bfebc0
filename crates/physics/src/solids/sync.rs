//! Makes rapier's bodies and colliders match the store. Each call looks at what differs, so a second one does nothing.
//!
//! Poses are left to the step, which knows how long a move takes.

use std::sync::Arc;

use rapier3d::prelude::{
    Collider, ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle, RigidBodyType, RigidBodyVelocity,
    SharedShape,
};

use super::Solids;
use super::links::BodyLink;
use super::mass::correct_mass;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::BodyKind;
use crate::view::View;

/// The type that an actor's body is to have now.
pub(super) fn wanted_type(view: View<'_>, actor: ActorSlot) -> RigidBodyType {
    if view.poses.is_attached(actor) {
        RigidBodyType::KinematicPositionBased
    } else {
        view.store.actor(actor).body_type()
    }
}

/// A collider's own switch. Rapier's `is_enabled` is also false for one whose body was disabled at the last step.
pub(super) fn is_switched_on(collider: &Collider) -> bool {
    collider.is_enabled() || {
        // Switching it on has an effect only if it is off by its own switch.
        let mut probe = collider.clone();
        probe.set_enabled(true);
        !probe.is_enabled()
    }
}

impl Solids {
    /// Brings an actor's body and all its colliders into line.
    pub fn sync(&mut self, view: View<'_>, actor: ActorSlot) {
        if view.store.actor(actor).is_simulated() {
            self.ensure_body(view, actor);
        }
        if self.body(actor).is_some() {
            let mut reweigh = self.sync_motion(view, actor);
            self.sync_carrier(view, actor);
            view.store.living_volumes(actor).for_each(|volume| reweigh |= self.sync_collider(view, volume));
            self.sync_with_colliders(view, actor, reweigh);
            self.sync_hooks(view, actor);
            if self.body(actor).is_some_and(|body| !body.is_enabled()) {
                self.disable_with_body(actor, None);
            }
        }
    }

    /// The part of [`sync`](Self::sync) that an edit of one volume calls for, at a cost that does not
    /// grow with the others.
    pub fn sync_volume(&mut self, view: View<'_>, volume: VolumeSlot) {
        let actor = view.store.volume(volume).actor();
        if let Some(handle) = self.collider_handle(volume) {
            let reweigh = self.sync_collider(view, volume);
            self.sync_with_colliders(view, actor, reweigh);
            self.disable_with_body(actor, Some(handle));
        }
    }

    /// Makes a collider for a new solid volume, and a body if its actor has none. A sync must follow.
    pub fn add_collider(&mut self, view: View<'_>, volume: VolumeSlot, shape: SharedShape) {
        let actor = view.store.volume(volume).actor();
        let body = self.ensure_body(view, actor);
        // If the game has removed the body, the next step removes the actor.
        if self.rapier.bodies.contains(body) {
            let collider = ColliderBuilder::new(shape.clone()).position(*view.poses.offset(volume));
            let handle = self.rapier.insert_collider(collider, body);
            self.links.link_collider(volume, handle, shape);
            // Rapier has added its mass to the body's.
            if let Some(link) = self.links.body_mut(actor) {
                link.weighed_colliders += 1;
            }
            self.ledger.edited = true;
        }
    }

    /// Sets the shape that the next sync gives a volume's collider.
    pub fn set_collider_shape(&mut self, volume: VolumeSlot, shape: SharedShape) {
        if let Some(link) = self.links.collider_mut(volume) {
            link.shape = shape;
            self.rapier.note_relinked(link.handle);
        }
    }

    /// Removes an actor's body, with its joints and the colliders that are still on it.
    pub fn remove_body(&mut self, view: View<'_>, actor: ActorSlot) {
        let Some(handle) = self.links.unlink_body(actor) else { return };
        view.store.volume_slots(actor).for_each(|volume| _ = self.links.unlink_collider(actor, volume));
        self.ledger.carried.remove(&actor);
        self.ledger.bullets.remove(&actor);
        self.mend_multibodies();
        self.rapier.remove_body(handle);
        self.ledger.edited = true;
    }

    fn ensure_body(&mut self, view: View<'_>, actor: ActorSlot) -> RigidBodyHandle {
        self.body_handle(actor).unwrap_or_else(|| {
            let View { store, poses, .. } = view;
            let pose = if poses.is_attached(actor) { poses.end(store, actor) } else { poses.span(actor).start };
            let handle = self.rapier.insert_body(RigidBodyBuilder::new(wanted_type(view, actor)).pose(pose));
            let link = BodyLink::new(handle, &self.rapier.bodies[handle]);
            self.links.link_body(actor, BodyLink { read_after: self.ledger.loans.all_read(), ..link });
            self.ledger.edited = true;
            self.sync_carrier(view, actor);
            handle
        })
    }

    /// The body's type and velocity. Returns whether the type has changed.
    fn sync_motion(&mut self, view: View<'_>, actor: ActorSlot) -> bool {
        let (wanted, linvel) = (wanted_type(view, actor), view.poses.velocity(actor));
        let (Some(body), Some(link)) = (self.body(actor), self.links.body(actor)) else { return false };
        let (handle, had, mut angvel) = (link.handle, body.body_type(), body.angvel());
        if had != wanted {
            if let Some(body) = self.edit_body(actor) {
                body.set_body_type(wanted, true);
            }
            if let Some(link) = self.links.body_mut(actor) {
                // Rapier writes the carrier's velocity into a carried body. A dynamic one leaves with that.
                match (had, wanted) {
                    (RigidBodyType::KinematicVelocityBased, _) => link.spin_before_carried = angvel,
                    (_, RigidBodyType::KinematicVelocityBased) => angvel = link.spin_before_carried,
                    _ => {}
                }
            }
        }
        if had != wanted && wanted == RigidBodyType::Fixed {
            self.ledger.repairs.note_made_fixed(handle);
        }
        if wanted != RigidBodyType::KinematicPositionBased {
            self.restore_sleep_delay(actor);
        }
        let body = &self.rapier.bodies[handle];
        let has_own_velocity = matches!(wanted, RigidBodyType::Dynamic | RigidBodyType::KinematicVelocityBased);
        if has_own_velocity && (body.linvel(), body.angvel()) != (linvel, angvel) {
            self.set_body_velocity(handle, RigidBodyVelocity { linvel, angvel });
        }
        if has_own_velocity && self.ledger.awake.last() != Some(&actor) {
            self.ledger.awake.push(actor);
        }
        had != wanted
    }

    /// Has the body pass through all that has the same top carrier, with colliders that are no volumes too.
    fn sync_carrier(&mut self, view: View<'_>, actor: ActorSlot) {
        let top_carrier = view.poses.is_attached(actor).then(|| view.poses.top_carrier(actor));
        let Some(link) = self.links.body_mut(actor) else { return };
        if std::mem::replace(&mut link.top_carrier, top_carrier) == top_carrier {
            return;
        }
        _ = if top_carrier.is_some() { self.ledger.carried.insert(actor) } else { self.ledger.carried.remove(&actor) };
        let body = link.handle;
        for place in 0..self.rapier.bodies[body].colliders().len() {
            let collider = self.rapier.bodies[body].colliders()[place];
            self.decide_blocking_anew(collider);
        }
    }

    /// Returns whether the body's mass may have changed.
    fn sync_collider(&mut self, view: View<'_>, volume: VolumeSlot) -> bool {
        let (row, offset) = (view.store.volume(volume), view.poses.offset(volume));
        if !row.is_alive() {
            let handle = self.links.unlink_collider(row.actor(), volume);
            self.ledger.edited |= handle.is_some();
            return handle.is_some_and(|handle| self.rapier.remove_collider(handle));
        }
        let Some(link) = self.links.collider_mut(volume) else { return false };
        let (handle, colliders) = (link.handle, &self.rapier.colliders);
        let reshaped = !Arc::ptr_eq(&link.shape.0, &colliders[handle].shared_shape().0);
        let shifted = colliders[handle].position_wrt_parent() != Some(offset);
        let switched = is_switched_on(&colliders[handle]) != row.is_enabled();
        let is_dynamic = view.store.actor(row.actor()).kind() == BodyKind::Dynamic;
        let reweighed = is_dynamic && correct_mass(&mut self.rapier, link);
        if reshaped {
            self.rapier.collider_mut(handle).set_shape(link.shape.clone());
            self.ledger.repairs.note_reshaped(handle);
        }
        if shifted {
            self.rapier.collider_mut(handle).set_position_wrt_parent(*offset);
        }
        if switched {
            self.rapier.collider_mut(handle).set_enabled(row.is_enabled());
        }

        let passes = view.rules.pass_through.partners(row.groups());
        let regrouped = std::mem::replace(&mut link.blocking, [row.groups(), passes]) != [row.groups(), passes];
        let swept = row.is_swept() && row.is_solid();
        let was_swept = std::mem::replace(&mut link.swept, swept);
        if let Some(body) = self.links.body_mut(row.actor()) {
            body.swept_solids = body.swept_solids + usize::from(swept) - usize::from(was_swept);
        }
        self.ledger.solid_groups |= row.groups();
        self.sync_hook(view, row.actor(), handle);
        if regrouped {
            self.decide_blocking_anew(handle);
        }
        if (reshaped || shifted || switched || regrouped)
            && let Some(body) = self.edit_body(row.actor()).filter(|body| body.is_dynamic())
        {
            body.wake_up(true);
        }
        reshaped || shifted || switched || reweighed
    }

    /// What follows from a body's colliders: its mass, and whether it is a bullet.
    fn sync_with_colliders(&mut self, view: View<'_>, actor: ActorSlot, reweigh: bool) {
        let (Some(body), Some(link)) = (self.body(actor), self.links.body(actor)) else { return };
        // No body passes through fixed or kinematic ones, and a bullet passes through no dynamic one either.
        let (wants_bullet, is_ours) = (link.swept_solids > 0, self.ledger.bullets.contains(&actor));
        let changes_bullet = wants_bullet != is_ours && (is_ours || !body.is_ccd_enabled());
        if reweigh || link.padded || link.weighed_colliders != body.colliders().len() || body.mass() <= 0.0 {
            self.weigh_or_put_off(view, actor);
        }
        if changes_bullet {
            _ = if wants_bullet { self.ledger.bullets.insert(actor) } else { self.ledger.bullets.remove(&actor) };
            if let Some(body) = self.edit_body(actor) {
                body.enable_ccd(wants_bullet);
            }
            self.sync_hooks(view, actor);
        }
    }

    /// Keeps one collider of a disabled body, or any, from blocking.
    ///
    /// Rapier disables a body's colliders only in the step after the body's switch is thrown, so it is thrown again.
    pub(super) fn disable_with_body(&mut self, actor: ActorSlot, only: Option<ColliderHandle>) {
        let Some(body) = self.body(actor).filter(|body| !body.is_enabled()) else { return };
        let colliders = only.as_ref().map_or(body.colliders(), std::slice::from_ref);
        if colliders.iter().any(|&collider| self.rapier.colliders.get(collider).is_some_and(Collider::is_enabled))
            && let Some(body) = self.edit_body(actor)
        {
            body.set_enabled(true);
            body.set_enabled(false);
        }
    }

    /// Has rapier decide anew what a collider blocks, even if all around it sleep.
    fn decide_blocking_anew(&mut self, handle: ColliderHandle) {
        // Rapier has no call for this, but does it for a collider that is given a shape.
        let collider = self.rapier.collider_mut(handle);
        collider.set_shape(collider.shared_shape().clone());
        self.ledger.edited = true;
    }
}

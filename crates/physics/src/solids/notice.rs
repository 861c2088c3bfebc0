//! Lends rapier's state to the user, and later finds out what was changed.
//!
//! Rapier keeps its list of changes to itself, so each body that was lent is compared with how we left it.

use std::sync::Arc;

use rapier3d::prelude::{PhysicsWorld, RigidBody};

use super::{Solids, body_kind, shape_of};
use crate::group::Rules;
use crate::model::checked_pose;
use crate::store::{ActorFlags, Geometry, Store, VolumeFlags};

impl Solids {
    pub fn lend_all(&mut self) -> &mut PhysicsWorld {
        self.pending.lent_all = true;
        if std::mem::take(&mut self.pending.any_hooked) {
            // With our hook flags taken off, any that are set at the next step are the user's.
            (0..self.links.colliders.len() as u32).for_each(|volume| self.set_hook(volume, false));
        }
        self.pending.edited = true;
        &mut self.rapier
    }

    pub fn lend_body(&mut self, actor: u32) -> Option<&mut RigidBody> {
        self.links.body(actor)?;
        // Past one entry for each body, a check of all is no more work.
        if self.pending.lent.len() > self.links.bodies.len() {
            self.pending.lent_all = true;
        } else {
            self.pending.lent.push(actor);
        }
        self.edit_body(actor)
    }

    /// Takes the user's changes into the store. Returns the actors and volumes whose bodies and colliders are gone.
    pub fn notice(&mut self, store: &mut Store, rules: &Rules) -> (Vec<u32>, Vec<u32>) {
        let mut lent = std::mem::take(&mut self.pending.lent);
        if std::mem::take(&mut self.pending.lent_all) {
            lent.clear();
            lent.extend((0..self.links.bodies.len() as u32).filter(|&actor| self.links.body(actor).is_some()));
        }
        let (mut lost_actors, mut lost_volumes) = (Vec::new(), Vec::new());
        for &actor in &lent {
            let Some(handle) = self.body(actor) else { continue };
            if !self.rapier.bodies.contains(handle) {
                lost_actors.push(actor);
                continue;
            }
            self.notice_body(store, actor);
            store.for_each_volume(actor, |store, volume| {
                if !self.notice_collider(store, rules, volume) {
                    lost_volumes.push(volume);
                }
            });
        }
        self.pending.lent = lent;
        (lost_actors, lost_volumes)
    }

    /// Takes in which colliders the user has enabled, and weighs the bodies again where that has changed.
    ///
    /// This has to follow rapier's step: until then, the colliders of a body that was enabled again all read as disabled.
    pub(super) fn notice_after_step(&mut self, store: &mut Store) {
        let mut lent = std::mem::take(&mut self.pending.lent);
        for actor in lent.drain(..) {
            if !self.body(actor).and_then(|body| self.rapier.bodies.get(body)).is_some_and(RigidBody::is_enabled) {
                continue;
            }
            let mut changed = false;
            store.for_each_volume(actor, |store, volume| {
                if let Some(collider) = self.collider(volume).and_then(|handle| self.rapier.colliders.get(handle))
                    && collider.is_enabled() != store.volume(volume).flags.contains(VolumeFlags::ENABLED)
                {
                    store.edit_volume(volume).flags.toggle(VolumeFlags::ENABLED);
                    changed = true;
                }
            });
            if changed {
                self.refresh_mass(store, actor);
            }
        }
        self.pending.lent = lent;
    }

    pub fn notice_body(&mut self, store: &mut Store, actor: u32) {
        let Some(link) = self.links.body_mut(actor) else { return };
        let Some(body) = self.rapier.bodies.get(link.handle) else { return };
        let flags = store.actor(actor).flags;
        if std::mem::replace(&mut link.synced, *body.position()) != *body.position() {
            match checked_pose(*body.position()) {
                Ok(pose) if !flags.intersects(ActorFlags::PLACED | ActorFlags::ATTACHED) => store.jump(actor, pose),
                _ => store.mark_dirty(actor),
            }
        }
        let disabled = !body.is_enabled();
        store.for_each_volume(actor, |store, volume| {
            if store.volume(volume).flags.contains(VolumeFlags::BODY_DISABLED) != disabled {
                store.edit_volume(volume).flags.set(VolumeFlags::BODY_DISABLED, disabled);
            }
        });
        let retyped = !flags.contains(ActorFlags::ATTACHED) && store.actor(actor).kind != body_kind(body);
        if retyped {
            store.edit_actor(actor).kind = body_kind(body);
        }
        if retyped || link.weighed != body.colliders().len() {
            self.refresh_mass(store, actor);
        }
    }

    /// Returns false if the volume has lost its collider, or the collider can no longer be a volume.
    fn notice_collider(&mut self, store: &mut Store, rules: &Rules, volume: u32) -> bool {
        let body = self.body(store.volume(volume).actor);
        let Some(link) = self.links.collider_mut(volume) else { return true };
        let Some(collider) = self.rapier.colliders.get(link.handle) else { return false };
        let offset =
            collider.position_wrt_parent().filter(|_| collider.parent() == body).map(|offset| checked_pose(*offset));
        let reshaped = (!Arc::ptr_eq(&link.shape.0, &collider.shared_shape().0)).then(|| shape_of(collider));
        let (Some(Ok(offset)), Ok(())) = (offset, reshaped.as_ref().map_or(Ok(()), |shape| shape.check())) else {
            // The collider is the user's again, and stays as they made it.
            self.unlink_collider(volume);
            return false;
        };
        if let Some(shape) = reshaped {
            link.shape = collider.shared_shape().clone();
            store.edit_volume(volume).geometry = Geometry::Shape(shape);
        }
        if store.volume(volume).offset != offset {
            store.edit_volume(volume).set_offset(offset);
        }
        if store.volume(volume).flags.contains(VolumeFlags::SOLID) == collider.is_sensor() {
            store.edit_volume(volume).flags.toggle(VolumeFlags::SOLID);
        }
        self.refresh_hook(store, rules, volume);
        true
    }
}

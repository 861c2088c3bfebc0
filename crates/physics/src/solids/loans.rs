//! Lends rapier's state to the game, and later finds out what was changed.
//!
//! Rapier keeps its list of changes to itself, so each body that was lent is compared with how we left it.

use std::sync::Arc;

use glamx::Vec3;
use rapier3d::prelude::{PhysicsWorld, RigidBody, RigidBodyType};

use super::Solids;
use super::sync::{is_switched_on, wanted_type};
use crate::edit::{ActorEdit, Edit, VolumeEdit};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::{Shape, Target, checked_pose, checked_size};
use crate::view::View;

#[derive(Clone, Default)]
pub(super) struct Loans {
    /// How often the whole world has been lent. A body that was last read after an earlier loan must be read again.
    count: u64,
    /// Whether the whole world has been lent since the last step.
    whole: bool,
    /// The actors whose bodies have been lent since the last step.
    bodies: Vec<ActorSlot>,
    /// What has lost its body or its collider. It takes edits as usual until the next step removes it.
    lost_actors: Vec<ActorSlot>,
    lost_volumes: Vec<VolumeSlot>,
}

impl Loans {
    #[inline]
    pub fn any(&self) -> bool {
        self.whole || !self.bodies.is_empty()
    }

    /// Whether the game may have added bodies of its own since the last step.
    pub fn is_whole(&self) -> bool {
        self.whole
    }

    /// The mark of a body that has nothing to be read.
    pub fn all_read(&self) -> Option<u64> {
        Some(self.count)
    }
}

impl Solids {
    pub fn lend_all(&mut self, view: View<'_>) -> &mut PhysicsWorld {
        self.weigh_those_put_off(view);
        (self.ledger.loans.count, self.ledger.loans.whole, self.ledger.edited) =
            (self.ledger.loans.count + 1, true, true);
        self.remove_hooks();
        self.mend_multibodies();
        self.ledger.refusals.watch(&self.rapier.multibody_joints);
        self.rapier.lend()
    }

    pub fn lend_body(&mut self, view: View<'_>, actor: ActorSlot) -> Option<&mut RigidBody> {
        self.weigh_those_put_off(view);
        self.note_lent(actor);
        self.edit_body(actor)
    }

    #[inline]
    pub fn has_unread_edits(&self, actor: ActorSlot) -> bool {
        self.ledger.loans.any()
            && self.links.body(actor).is_some_and(|link| link.read_after != self.ledger.loans.all_read())
    }

    /// The actors whose bodies the game may have changed since the last step.
    pub fn lent_actors(&self) -> impl Iterator<Item = ActorSlot> {
        let all = self.ledger.loans.whole.then(|| self.links.bodies().map(|(actor, _)| actor));
        all.into_iter().flatten().chain(self.ledger.loans.bodies.iter().copied().filter(|_| !self.ledger.loans.whole))
    }

    /// The type that the game has given an actor's body, if that has yet to be read.
    pub fn unread_type(&self, view: View<'_>, actor: ActorSlot) -> Option<RigidBodyType> {
        let body = self.body(actor).filter(|_| self.has_unread_edits(actor))?;
        Some(body.body_type()).filter(|&body_type| body_type != wanted_type(view, actor))
    }

    /// The velocity of a lent body, unless it is one that we move.
    pub fn unread_velocity(&self, view: View<'_>, actor: ActorSlot) -> Option<Vec3> {
        let body = self.body(actor).filter(|_| self.has_unread_edits(actor) && !view.poses.is_attached(actor))?;
        match body.body_type() {
            RigidBodyType::KinematicPositionBased => None,
            RigidBodyType::Fixed => Some(Vec3::ZERO),
            _ => Some(body.linvel()),
        }
    }

    /// Lists what the game has changed about one actor's body and colliders. Apply it all before the next `sync`.
    pub fn read_user_edits(&mut self, view: View<'_>, actor: ActorSlot, edits: &mut Vec<Edit>) {
        let (body_type, velocity) = (self.unread_type(view, actor), self.unread_velocity(view, actor));
        let Some(link) = self.links.body_mut(actor) else { return };
        link.read_after = self.ledger.loans.all_read();
        if let Some(body) = self.rapier.bodies.get(link.handle) {
            let (pose, target) = (*body.position(), *body.next_position());
            let jump = Target::from_change(&std::mem::replace(&mut link.pose, pose), &pose);
            // Setting a body's position sets its next position too.
            let old_target = link.read_target.filter(|_| jump.is_none()).unwrap_or(pose);
            let glide = Target::from_change(&old_target, &target)
                .filter(|_| body.body_type() == RigidBodyType::KinematicPositionBased);
            let attached = view.poses.is_attached(actor);
            link.read_target = (target != pose).then_some(target);
            let switched = std::mem::replace(&mut link.enabled, body.is_enabled()) != body.is_enabled();
            if body_type == Some(RigidBodyType::Fixed) {
                self.ledger.repairs.note_made_fixed(link.handle);
            }
            let changes = [
                body_type.map(ActorEdit::BodyType),
                velocity
                    .filter(|&now| body_type.is_some() || now != view.poses.velocity(actor))
                    .map(ActorEdit::Velocity),
                jump.map(ActorEdit::Jump),
                // An attached actor stays with its carrier, and a jump has the step put its body back.
                glide.map(if attached { ActorEdit::Jump } else { ActorEdit::Move }),
                switched.then_some(ActorEdit::BodyEnabled(link.enabled)),
            ];
            edits.extend(changes.into_iter().flatten().map(|edit| Edit::Actor(actor, edit)));
        } else {
            self.ledger.loans.lost_actors.push(actor);
        }
        for volume in view.store.living_volumes(actor) {
            if self.links.collider(volume).is_some() && self.read_collider(view, volume, edits).is_none() {
                // If the collider is still there, it is the game's again and stays as it is.
                if let Some(handle) = self.links.unlink_collider(actor, volume) {
                    self.rapier.note_relinked(handle);
                }
                self.ledger.loans.lost_volumes.push(volume);
            }
        }
    }

    /// The removals of what has lost its body or its collider.
    pub fn take_removals(&mut self) -> Vec<Edit> {
        let volumes = self.ledger.loans.lost_volumes.drain(..).map(|volume| Edit::Volume(volume, VolumeEdit::Remove));
        volumes
            .chain(self.ledger.loans.lost_actors.drain(..).map(|actor| Edit::Actor(actor, ActorEdit::Remove)))
            .collect()
    }

    /// Has a body read again before its actor is next edited or stepped.
    pub(super) fn note_lent(&mut self, actor: ActorSlot) {
        let Some(link) = self.links.body_mut(actor) else { return };
        link.read_after = None;
        if !std::mem::replace(&mut link.lent, true) {
            self.ledger.loans.bodies.push(actor);
        }
    }

    pub(super) fn end_loans(&mut self) {
        self.ledger.loans.whole = false;
        for actor in self.ledger.loans.bodies.drain(..) {
            if let Some(link) = self.links.body_mut(actor) {
                link.lent = false;
            }
        }
    }

    /// `None` if the volume has lost its collider, or the collider can no longer be a volume.
    fn read_collider(&mut self, view: View<'_>, volume: VolumeSlot, edits: &mut Vec<Edit>) -> Option<()> {
        let row = view.store.volume(volume);
        let (body, link) = (self.body_handle(row.actor()), self.links.collider_mut(volume)?);
        let collider = self.rapier.colliders.get(link.handle).filter(|collider| collider.parent() == body)?;
        let offset = checked_pose(*collider.position_wrt_parent()?).ok()?;
        let reshaped = !Arc::ptr_eq(&link.shape.0, &collider.shared_shape().0);
        let shape = reshaped.then(|| Shape::from(collider.shared_shape().clone()));
        shape.as_ref().map(Shape::check).transpose().ok()?;
        if reshaped {
            link.shape = collider.shared_shape().clone();
            self.ledger.repairs.note_reshaped(link.handle);
        }
        let (enabled, solid) = (is_switched_on(collider), !collider.is_sensor());
        let skin = checked_size(collider.contact_skin(), "a contact skin").unwrap_or(0.0);
        let changes = [
            shape.map(VolumeEdit::Shape),
            Target::from_change(view.poses.offset(volume), &offset).map(VolumeEdit::Offset),
            (enabled != row.is_enabled()).then_some(VolumeEdit::Enabled(enabled)),
            (solid != row.is_solid()).then_some(VolumeEdit::Solid(solid)),
            (skin != row.contact_skin()).then_some(VolumeEdit::ContactSkin(skin)),
        ];
        edits.extend(changes.into_iter().flatten().map(|edit| Edit::Volume(volume, edit)));
        if reshaped {
            self.rapier.note_relinked(link.handle);
        }
        Some(())
    }
}

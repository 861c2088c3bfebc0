//! Poses on their way into rapier before its step, and out of it afterwards.

use glamx::{Pose3, Vec3};
use rapier3d::prelude::{RigidBodyType, RigidBodyVelocity};

use super::sync::wanted_type;
use super::{Solids, Stepped};
use crate::handle::ActorSlot;
use crate::model::{checked_pose, is_near};
use crate::poses::{BodyMove, Driver};
use crate::view::View;

/// How far a carried body may lag behind a carrier that is about to fall asleep, in metres or in a quaternion's parts.
const SETTLING_LAG: f32 = 1e-3;

/// Half the time for which a body must be slow to fall asleep, by default, in seconds.
const LONG_STEP: f32 = 0.25;

/// A body that rapier moves, but that the game has placed. It gets this velocity back after the step.
pub(super) struct Held {
    actor: ActorSlot,
    velocity: RigidBodyVelocity<f32>,
}

impl Solids {
    /// Gives rapier the moves of this step.
    pub(super) fn push_moves(&mut self, view: View<'_>, dt: f32, held: &mut Vec<Held>) {
        let View { store, poses, .. } = view;
        for actor in poses.moved_or_held() {
            let Some(link) = self.links.body(actor) else { continue };
            let end = poses.end(store, actor);
            if wanted_type(view, actor) == RigidBodyType::KinematicPositionBased {
                if poses.has_jumped(actor) {
                    self.put_body(actor, if poses.is_attached(actor) { end } else { poses.span(actor).start });
                }
                self.glide(actor, end, dt);
            } else {
                if poses.is_rotation_placed(actor) && store.actor(actor).is_simulated() {
                    held.push(Held { actor, velocity: *self.rapier.bodies[link.handle].vels() });
                }
                self.put_body(actor, end);
            }
        }
    }

    /// Sends each carried body to where its carrier's velocity is about to take it, so that it takes its load along.
    pub(super) fn anticipate_carriers(&mut self, view: View<'_>, dt: f32) {
        let carried = std::mem::take(&mut self.ledger.carried);
        for &actor in &carried {
            let top = view.poses.top_carrier(actor);
            let is_moved_by_rapier = view.poses.driver(view.store, top) == Driver::Rapier && !self.is_settling(top);
            if let Some(carrier) =
                self.body(top).filter(|body| is_moved_by_rapier && body.is_enabled() && body.is_moving())
            {
                let relative = carrier.position().inv_mul(&view.poses.end(view.store, actor));
                if let Ok(predicted) = checked_pose(carrier.predict_position_using_velocity(dt) * relative) {
                    self.glide(actor, predicted, dt);
                }
            }
        }
        self.ledger.carried = carried;
    }

    /// Keeps a body that is not yet known to be slow from falling asleep in one long step.
    ///
    /// Rapier measures how far a body went in the last step against the length of this one, and would
    /// stop it in mid-air.
    pub(super) fn keep_awake_for(&mut self, dt: f32) {
        for link in self.ledger.awake.iter().filter(|_| dt > LONG_STEP).filter_map(|&actor| self.links.body(actor)) {
            let body = self.rapier.body_mut(link.handle).filter(|body| body.is_dynamic() && !body.is_sleeping());
            if let Some(slow_for) = body.map(|body| &mut body.activation_mut().time_since_can_sleep) {
                *slow_for = if *slow_for == 0.0 { LONG_STEP - dt } else { *slow_for };
            }
        }
    }

    /// Puts the kinematic bodies that rapier may have left behind where they were sent.
    ///
    /// That is one which it has quarantined, and in a long step one so slow that it has fallen asleep.
    pub(super) fn finish_glides(&mut self, view: View<'_>, dt: f32, quarantined: &[ActorSlot]) {
        let sent =
            (dt > LONG_STEP).then(|| view.poses.moved().iter().chain(&self.ledger.carried)).into_iter().flatten();
        for actor in sent.chain(quarantined).copied().collect::<Vec<_>>() {
            let Some(link) = self.links.body_mut(actor).filter(|link| link.gliding) else { continue };
            let (pose, body) = (link.pose, &self.rapier.bodies[link.handle]);
            link.gliding = body.is_enabled() && !body.is_sleeping();
            self.put_with_colliders(actor, &pose);
        }
    }

    /// Lists where rapier's step has left the bodies that it moves.
    pub(super) fn pull_moves(&mut self, view: View<'_>, dt: f32, stepped: &mut Stepped) {
        for &Held { actor, velocity } in &stepped.held {
            let (Some(handle), Some(body)) = (self.body_handle(actor), self.body(actor)) else { continue };
            // Gravity would otherwise build up in a body that is held for many steps.
            let linvel =
                if view.poses.driver(view.store, actor) == Driver::Placed { velocity.linvel } else { body.linvel() };
            self.set_body_velocity(handle, RigidBodyVelocity { linvel, ..velocity });
        }
        let mut awake = std::mem::take(&mut self.ledger.awake);
        if dt > LONG_STEP {
            // Any body may have been woken, moved and put to sleep again within the one step.
            awake.clear();
            awake.extend(self.links.bodies().map(|(actor, _)| actor));
        }
        // A body that has fallen asleep has lost its velocity.
        let were_awake = awake.len();
        awake.extend(self.rapier.islands.active_bodies().filter_map(|body| self.links.actor(body)));
        let same = awake[..were_awake] == awake[were_awake..];
        for &actor in &awake[if same { were_awake } else { 0 }..] {
            stepped.moves.extend(self.pull_move(view, actor));
        }
        awake.drain(..were_awake);
        for &actor in &awake {
            self.let_rest(actor);
        }
        // Rapier lists a body that was woken just now only from its next step.
        awake.extend(stepped.held.iter().map(|held| held.actor));
        self.ledger.awake = awake;
    }

    /// Puts the bodies that were held or are carried where their actors have ended, for rapier's queries too.
    pub fn end_step(&mut self, view: View<'_>, stepped: &Stepped) {
        stepped.held.iter().for_each(|held| self.put_with_colliders(held.actor, &view.poses.span(held.actor).end));
        let carried = std::mem::take(&mut self.ledger.carried);
        for &actor in carried.iter().filter(|_| stepped.simulated) {
            let (Some(link), end) = (self.links.body(actor), &view.poses.span(actor).end) else { continue };
            // Putting a body somewhere wakes all that is near it, so its carrier would never fall asleep.
            let may_lag = |top: ActorSlot| self.is_settling(top) && is_near(&link.pose, end, SETTLING_LAG);
            if link.pose != *end && !link.top_carrier.is_some_and(may_lag) {
                self.put_with_colliders(actor, end);
            }
        }
        self.ledger.carried = carried;
    }

    /// Puts a kinematic body where its actor ends a step whose motion was changed after rapier had run.
    pub fn follow_revision(&mut self, view: View<'_>, actor: ActorSlot) {
        if self.links.body(actor).is_some() && wanted_type(view, actor) == RigidBodyType::KinematicPositionBased {
            self.put_with_colliders(actor, &view.poses.span(actor).end);
        }
    }

    /// Sets a body's pose, with no velocity on the way.
    pub(super) fn put_body(&mut self, actor: ActorSlot, pose: Pose3) {
        let Some(link) = self.links.body_mut(actor).filter(|_| pose.is_finite()) else { return };
        (link.pose, link.read_target) = (pose, None);
        if self.body(actor).is_some_and(|body| *body.position() != pose || *body.next_position() != pose)
            && let Some(body) = self.edit_body(actor)
        {
            body.set_position(pose, true);
        }
    }

    /// Gives a kinematic body that we have let sleep at once its own delay again.
    pub(super) fn restore_sleep_delay(&mut self, actor: ActorSlot) {
        if let Some(delay) = self.links.body_mut(actor).and_then(|link| link.sleep_delay.take())
            && let Some(body) = self.edit_body(actor)
        {
            body.activation_mut().time_until_sleep = delay;
        }
    }

    /// Has a kinematic body move to `end` during the step, so that it pushes and carries what it meets.
    fn glide(&mut self, actor: ActorSlot, end: Pose3, dt: f32) {
        let Some(link) = self.links.body_mut(actor).filter(|_| end.is_finite()) else { return };
        // Rapier drops the next position of a multibody's root.
        if dt == 0.0
            || !link.enabled
            || (self.ledger.has_rigs && self.rapier.multibody_joints.rigid_body_link(link.handle).is_some())
        {
            return self.put_body(actor, end);
        }
        if link.pose == end && link.read_target.is_none() {
            return;
        }
        (link.pose, link.read_target, link.gliding) = (end, None, true);
        if let Some(body) = self.rapier.body_mut(link.handle) {
            // Two opposite quaternions are one rotation, but rapier turns the long way round from the farther.
            if body.rotation().dot(end.rotation) < 0.0 {
                body.set_position(Pose3 { rotation: -body.position().rotation, ..*body.position() }, true);
            }
            body.set_next_kinematic_position(end);
        }
        self.ledger.edited = true;
        if link.sleep_delay.is_some() {
            self.restore_sleep_delay(actor);
        }
    }

    fn pull_move(&mut self, view: View<'_>, actor: ActorSlot) -> Option<BodyMove> {
        let View { store, poses, .. } = view;
        let link = store.actor(actor).is_simulated().then(|| self.links.body_mut(actor))??;
        let body = self.rapier.bodies.get(link.handle)?;
        let pose = match poses.driver(store, actor) {
            Driver::Rapier if std::mem::replace(&mut link.pose, *body.position()) != link.pose => {
                let mut pose = checked_pose(link.pose).ok();
                if poses.is_rotation_placed(actor) {
                    pose.iter_mut().for_each(|pose| pose.rotation = poses.span(actor).end.rotation);
                }
                pose
            }
            // A carried dynamic body takes on its carrier's velocity. One that goes by velocity keeps its own.
            Driver::Carrier if store.actor(actor).body_type() != RigidBodyType::Dynamic => return None,
            _ => None,
        };
        Some(BodyMove { actor, pose, velocity: body.linvel() })
    }

    /// Sees to it that an awake body which stands still can fall asleep.
    fn let_rest(&mut self, actor: ActorSlot) {
        let Some(link) = self.links.body_mut(actor) else { return };
        if std::mem::take(&mut link.gliding) {
            return;
        }
        let body = &self.rapier.bodies[link.handle];
        if body.is_fixed() {
            // It was made fixed before it was adopted. The solver has moved it by its rounding.
            self.ledger.repairs.note_made_fixed(link.handle);
            link.pose = *body.position();
        } else if body.body_type() == RigidBodyType::KinematicPositionBased
            && body.is_moving()
            && link.sleep_delay.is_none()
        {
            // Rapier lets it sleep only at a velocity of exactly zero, and for a turned body its sums
            // give a little more.
            let body = self.rapier.body_mut(link.handle);
            link.sleep_delay = body.map(|body| std::mem::take(&mut body.activation_mut().time_until_sleep));
        }
    }

    /// Whether a dynamic body is slow enough to fall asleep.
    fn is_settling(&self, actor: ActorSlot) -> bool {
        self.body(actor).is_some_and(|body| body.is_dynamic() && body.activation().time_since_can_sleep > 0.0)
    }

    fn put_with_colliders(&mut self, actor: ActorSlot, pose: &Pose3) {
        let is_there = self.body(actor).is_none_or(|body| body.position() == pose);
        self.put_body(actor, *pose);
        if let Some(body) = self.body_handle(actor).filter(|_| !is_there && pose.is_finite()) {
            self.rapier.bring_colliders(body, pose, Vec3::ZERO);
        }
    }
}

//! Moves a crowd of kinematic solids without stepping rapier, while nothing is there for them to push.
//!
//! Rapier's step would solve nothing, and yet take most of the frame. Here each body is only given its pose,
//! its velocity and its place in the tree, which is all that queries and the character controller read.

use std::f32::consts::FRAC_PI_4;

use glamx::{Pose3, Vec3};
use rapier3d::prelude::{ActiveCollisionTypes, RigidBody, RigidBodyType, RigidBodyVelocity};

use super::Solids;
use crate::checksum::{Checksum, Summed};
use crate::handle::ActorSlot;
use crate::view::View;

/// The step that ends a coast is slower than others, so one begins only after so many steps with no edit.
const QUIET_STEPS: u32 = 16;

/// With fewer movers, or where they are under a sixteenth of the colliders, rapier's step is cheap.
const FEWEST_MOVERS: usize = 64;

/// Rapier's tree only grows as things move, so it is refitted every so many steps.
const STEPS_PER_REFIT: u32 = 4;

/// The pairs that rapier tests, if it is asked to, where no body is dynamic.
const WITHOUT_DYNAMIC: ActiveCollisionTypes = ActiveCollisionTypes::KINEMATIC_KINEMATIC
    .union(ActiveCollisionTypes::KINEMATIC_FIXED)
    .union(ActiveCollisionTypes::FIXED_FIXED);

#[derive(Clone, Default)]
pub(super) struct Coast {
    is_on: bool,
    /// Since the last edit. While it is on, the steps in which something has moved since the last refit.
    steps: u32,
    /// For how many steps on end too few have moved.
    /// Only rapier's step puts bodies to sleep, so a long lull ends the coast.
    lull: u32,
    /// The actors whose bodies have a velocity.
    moving: Vec<ActorSlot>,
}

impl Summed for Coast {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.is_on).add([self.steps, self.lull]);
    }
}

impl Solids {
    /// Makes this step's moves and returns true, unless it takes a step of rapier.
    pub(super) fn coast(&mut self, view: View<'_>, dt: f32) -> bool {
        self.ledger.coast.lull =
            if self.ledger.coast.is_on && !self.has_crowd(view) { self.ledger.coast.lull + 1 } else { 0 };
        self.ledger.edited |= self.ledger.coast.lull > QUIET_STEPS;
        if self.ledger.edited || dt == 0.0 {
            (self.ledger.coast.is_on, self.ledger.coast.steps) = (false, 0);
        } else if !self.ledger.coast.is_on {
            self.ledger.coast.steps = (self.ledger.coast.steps + 1) % QUIET_STEPS;
            self.ledger.coast.is_on = self.ledger.coast.steps == 0 && self.has_crowd(view) && self.can_coast();
            self.ledger.coast.moving.clear();
            self.ledger.coast.moving.extend(self.ledger.awake.iter().filter(|_| self.ledger.coast.is_on));
        }
        if !self.ledger.coast.is_on {
            return false;
        }

        let (View { store, poses, .. }, mut moving) = (view, std::mem::take(&mut self.ledger.coast.moving));
        let had_any = !moving.is_empty();
        for actor in moving.drain(..).filter(|&actor| !poses.has_moved(actor)) {
            if let Some(body) = self.edit_body(actor) {
                set_kinematic_velocity(body, RigidBodyVelocity::zero());
            }
        }
        moving.extend(poses.moved().iter().filter(|&&actor| self.links.body(actor).is_some()));
        for &actor in &moving {
            let end = poses.end(store, actor);
            let jumped_to = || if poses.is_attached(actor) { end } else { poses.span(actor).start };
            self.coast_to(actor, poses.has_jumped(actor).then(jumped_to), &end, dt);
        }
        if had_any || !moving.is_empty() {
            self.refit_if_due();
        }
        // Those were no edits: a step of rapier has nothing to take in that queries need.
        (self.ledger.coast.moving, self.ledger.edited) = (moving, false);
        true
    }

    fn has_crowd(&self, view: View<'_>) -> bool {
        view.poses.moved().iter().filter(|&&actor| self.links.body(actor).is_some()).nth(FEWEST_MOVERS - 1).is_some()
    }

    /// Whether that pays, and a step of rapier would do nothing but move kinematic bodies.
    fn can_coast(&self) -> bool {
        let rapier = &*self.rapier;
        let is_passive = |body_type| matches!(body_type, RigidBodyType::Fixed | RigidBodyType::KinematicPositionBased);
        self.ledger.awake.len() >= FEWEST_MOVERS.max(rapier.colliders.len() / 16)
            && !self.ledger.has_rigs
            && rapier.impulse_joints.is_empty()
            && rapier.contact_pairs().next().is_none()
            && rapier.narrow_phase.intersection_pairs().next().is_none()
            && rapier.bodies.iter().all(|(handle, body)| {
                // Only rapier would stop a body of the game's own.
                is_passive(body.body_type()) && (self.actor_of(handle).is_some() || !body.is_moving())
            })
            && rapier.colliders.iter().all(|(_, it)| !it.active_collision_types().intersects(WITHOUT_DYNAMIC))
    }

    /// Puts a body at `end`, with the velocity that takes it there from where it is or has jumped to.
    fn coast_to(&mut self, actor: ActorSlot, jumped_to: Option<Pose3>, end: &Pose3, dt: f32) {
        self.restore_sleep_delay(actor);
        let Some(link) = self.links.body_mut(actor).filter(|_| end.is_finite()) else { return };
        let Some(body) = self.rapier.body_mut(link.handle) else { return };
        let start = jumped_to.unwrap_or(link.pose);
        (link.pose, link.read_target) = (*end, None);
        let velocity = link.enabled.then(|| velocity_between(&start, end, body.local_center_of_mass(), dt)).flatten();
        set_kinematic_velocity(body, velocity.unwrap_or_default());
        body.set_position(*end, true);
        // Its boxes reach ahead, so that the next few steps need no new ones.
        self.rapier.bring_colliders(link.handle, end, (end.translation - start.translation) * STEPS_PER_REFIT as f32);
    }

    fn refit_if_due(&mut self) {
        self.ledger.coast.steps = (self.ledger.coast.steps + 1) % STEPS_PER_REFIT;
        if self.ledger.coast.steps == 0 {
            self.rapier.refit_tree();
        }
    }
}

/// What rapier's `interpolate_velocity` gives, in a third of the time. `None` if it is zero or not finite.
#[inline]
fn velocity_between(start: &Pose3, end: &Pose3, centre_of_mass: Vec3, dt: f32) -> Option<RigidBodyVelocity<f32>> {
    let turn = end.rotation * start.rotation.conjugate();
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let angle = match turn.xyz().length_squared() {
        // The arc sine's series.
        small @ ..0.01 => turn.xyz() * (2.0 + small * (1.0 / 3.0 + small * 0.15)),
        // Rapier caps it so.
        _ => turn.to_scaled_axis().clamp_length_max(FRAC_PI_4),
    };
    let mut shift = end.translation - start.translation;
    if centre_of_mass != Vec3::ZERO {
        shift += end.rotation * centre_of_mass - start.rotation * centre_of_mass;
    }
    let velocity = RigidBodyVelocity::<f32> { linvel: shift / dt, angvel: angle / dt };
    (start != end && velocity.linvel.is_finite() && velocity.angvel.is_finite()).then_some(velocity)
}

/// Rapier takes a velocity only for a body that goes by velocity, so for that moment it is one.
fn set_kinematic_velocity(body: &mut RigidBody, velocity: RigidBodyVelocity<f32>) {
    if body.is_kinematic() && *body.vels() != velocity {
        body.set_body_type(RigidBodyType::KinematicVelocityBased, false);
        body.set_vels(velocity, false);
        body.set_body_type(RigidBodyType::KinematicPositionBased, false);
    }
}

//! Bodies with joints. In a multibody only the root has a pose and a velocity of its own: the links follow from it.

use rapier3d::prelude::{
    ImpulseJointHandle, JointEnabled, Multibody, MultibodyLinkId, RigidBodyHandle, RigidBodyVelocity,
};

use super::Solids;
use crate::edit::{ActorEdit, Edit};
use crate::handle::ActorSlot;
use crate::model::{Target, is_near};
use crate::view::View;

/// A link that its joints put further than this from where it was, in metres or in a quaternion's parts, has jumped.
const LEAST_JUMP: f32 = 1e-3;

impl Solids {
    /// Why the actor cannot be moved, given a velocity or attached, if it cannot.
    pub fn obstacle_to_moving(&self, actor: ActorSlot) -> Option<&'static str> {
        if self.body(actor)?.is_soft_frame() {
            return Some("its body follows the particles of a soft body");
        }
        let is_below_root = self.multibody_link(self.body_handle(actor)?)?.id > 0;
        is_below_root.then_some("its body is a link of a multibody: move the root, or drive the joints")
    }

    /// The jumps of the links whose root has jumped, or whose joints the game has changed.
    ///
    /// Rapier puts them in their new places as its step begins, and that is not to be swept.
    pub fn multibody_jumps(&mut self, view: View<'_>) -> Vec<Edit> {
        let mut jumps = Vec::new();
        if self.ledger.loans.any() {
            self.mend_multibodies();
            self.remove_unsound_multibody_joints();
            self.ledger.has_rigs = self.rapier.multibody_joints.multibodies().next().is_some()
                || self.rapier.soft_bodies().next().is_some();
        }
        let roots = self.ledger.has_rigs.then(|| self.rapier.multibody_joints.multibodies().map(Multibody::root));
        let roots: Vec<_> = roots.into_iter().flatten().map(|root| root.rigid_body_handle()).collect();
        for root in roots {
            let jumped = self.actor_of(root).filter(|&actor| view.poses.has_jumped(actor));
            if let Some(actor) = jumped {
                self.put_body(actor, view.poses.start(view.store, actor));
            }
            if jumped.is_some() || self.ledger.loans.any() {
                self.list_jumps(root, &mut jumps);
            }
        }
        jumps
    }

    pub(super) fn multibody_link(&self, body: RigidBodyHandle) -> Option<&MultibodyLinkId> {
        self.rapier.multibody_joints.rigid_body_link(body)
    }

    pub(super) fn set_body_velocity(&mut self, body: RigidBodyHandle, velocity: RigidBodyVelocity<f32>) {
        if let Some(body) = self.rapier.body_mut(body) {
            body.set_vels(velocity, true);
        }
        self.ledger.edited = true;
        // A free root has its velocity in the multibody's first six coordinates, and rapier reads no other.
        if let Some(&link) = self.multibody_link(body).filter(|link| link.id == 0)
            && let Some(multibody) = self.rapier.multibody_joints_mut().get_multibody_mut(link.multibody)
            && multibody.root().joint().ndofs() == 6
        {
            let coordinates = [velocity.linvel.to_array(), velocity.angvel.to_array()];
            multibody.generalized_velocity_mut().as_mut_slice()[..6].copy_from_slice(coordinates.as_flattened());
        }
    }

    /// Switches off the joints to disabled bodies for one step, and returns them.
    ///
    /// Rapier leaves such a joint on if it is new, and turns it on with either of its bodies. Its solver then panics.
    pub(super) fn suspend_joints(&mut self) -> Vec<ImpulseJointHandle> {
        let is_disabled = |body: RigidBodyHandle| self.rapier.bodies.get(body).is_some_and(|body| !body.is_enabled());
        let joints = self.rapier.impulse_joints.iter().filter(|(_, joint)| {
            joint.data.enabled != JointEnabled::Disabled && (is_disabled(joint.body1()) || is_disabled(joint.body2()))
        });
        let joints: Vec<_> = joints.map(|(handle, _)| handle).collect();
        self.switch_joints(&joints, JointEnabled::Disabled);
        joints
    }

    /// Leaves suspended joints for rapier to turn on with their bodies.
    pub(super) fn resume_joints(&mut self, joints: &[ImpulseJointHandle]) {
        self.switch_joints(joints, JointEnabled::DisabledByAttachedBody);
    }

    fn switch_joints(&mut self, joints: &[ImpulseJointHandle], state: JointEnabled) {
        for &handle in joints {
            if let Some(joint) = self.rapier.impulse_joints_mut().get_mut(handle, false) {
                joint.data.enabled = state;
            }
        }
    }

    /// Removes the multibody joints that would make rapier panic.
    fn remove_unsound_multibody_joints(&mut self) {
        let bodies = &self.rapier.bodies;
        let unsound = self.rapier.multibody_joints.iter().filter(|(_, _, multibody, link)| {
            let (child, parent) =
                (&bodies[link.rigid_body_handle()], link.parent_id().and_then(|id| multibody.link(id)));
            let parent = parent.map(|parent| &bodies[parent.rigid_body_handle()]);
            !child.is_dynamic() || !child.is_enabled() || parent.is_some_and(|parent| !parent.is_enabled())
        });
        for joint in unsound.map(|(joint, ..)| joint).collect::<Vec<_>>() {
            tracing::warn!(?joint, "removed a multibody joint: its bodies must be enabled, and its child dynamic");
            self.rapier.multibody_joints_mut().remove(joint, true);
        }
    }

    fn list_jumps(&self, root: RigidBodyHandle, jumps: &mut Vec<Edit>) {
        let multibody =
            self.multibody_link(root).and_then(|link| self.rapier.multibody_joints.get_multibody(link.multibody));
        let Some(mut multibody) = multibody.cloned() else { return };
        multibody.forward_kinematics(&self.rapier.bodies, true);
        for link in multibody.links().skip(1) {
            let (was, is) = (self.rapier.bodies[link.rigid_body_handle()].position(), link.local_to_world());
            let stays = is_near(was, is, LEAST_JUMP);
            let jump = self.actor_of(link.rigid_body_handle()).zip(Target::from_change(was, is)).filter(|_| !stays);
            jumps.extend(jump.map(|(actor, target)| Edit::Actor(actor, ActorEdit::Jump(target))));
        }
    }
}

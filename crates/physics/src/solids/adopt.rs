//! Takes the game's own bodies and colliders as actors and volumes.

use glamx::Pose3;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle, RigidBodyType};

use super::Solids;
use super::links::BodyLink;
use super::sync::is_switched_on;
use crate::error::{Error, Result};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::{Shape, Volume};

impl Solids {
    /// The type and pose of a body that no actor has yet.
    pub fn describe_body(&self, handle: RigidBodyHandle) -> Result<(RigidBodyType, Pose3)> {
        let body =
            self.rapier.bodies.get(handle).ok_or(Error::CannotAdopt("the body is not in the world's rapier state"))?;
        if self.actor_of(handle).is_some() {
            return Err(Error::CannotAdopt("the body is an actor already"));
        }
        Ok((body.body_type(), *body.position()))
    }

    /// Gives a volume's description the state of a collider of `body` that no volume has yet, and returns its shape.
    pub fn describe_collider(
        &self,
        handle: ColliderHandle,
        body: Option<RigidBodyHandle>,
        volume: &mut Volume,
    ) -> Result<Shape> {
        let collider = self
            .rapier
            .colliders
            .get(handle)
            .ok_or(Error::CannotAdopt("the collider is not in the world's rapier state"))?;
        let offset = collider.position_wrt_parent().filter(|_| collider.parent() == body);
        let offset = offset.ok_or(Error::CannotAdopt("the collider is not on this actor's body"))?;
        if self.volume_of(handle).is_some() {
            return Err(Error::CannotAdopt("the collider is a volume already"));
        }
        if collider.deformable_mesh_ref().is_some() {
            return Err(Error::CannotAdopt(
                "the collider is a soft body's surface, which deforms: attach triggers to the body's frame",
            ));
        }
        (volume.offset, volume.solid, volume.enabled) = (*offset, !collider.is_sensor(), is_switched_on(collider));
        Ok(collider.shared_shape().clone().into())
    }

    /// Links a body that was described. The rest of its state is then read like any change by the game.
    pub fn adopt_body(&mut self, actor: ActorSlot, handle: RigidBodyHandle) {
        self.links.link_body(actor, BodyLink::new(handle, &self.rapier.bodies[handle]));
        self.note_lent(actor);
    }

    /// Links a collider that was described. The rest of its state is then read like any change by the game.
    pub fn adopt_collider(&mut self, actor: ActorSlot, volume: VolumeSlot, handle: ColliderHandle) {
        self.links.link_collider(volume, handle, self.rapier.colliders[handle].shared_shape().clone());
        self.rapier.note_relinked(handle);
        self.note_lent(actor);
    }
}

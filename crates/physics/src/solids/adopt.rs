//! Describes the user's own bodies and colliders as actors and volumes.

use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};

use super::{Solids, body_kind, shape_of};
use crate::error::{Error, Result};
use crate::model::{Actor, Shape, Volume};

impl Solids {
    /// Gives an actor's description the kind and pose of a body that no actor has yet.
    pub fn describe_body(&self, handle: RigidBodyHandle, actor: &mut Actor) -> Result<()> {
        let body =
            self.rapier.bodies.get(handle).ok_or(Error::CannotAdopt("the body is not in the world's rapier state"))?;
        if self.actor_of(handle).is_some() {
            return Err(Error::CannotAdopt("the body is an actor already"));
        }
        (actor.kind, actor.pose, actor.velocity) = (body_kind(body), *body.position(), Default::default());
        Ok(())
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
        (volume.offset, volume.solid, volume.enabled) = (*offset, !collider.is_sensor(), collider.is_enabled());
        Ok(shape_of(collider))
    }
}

//! Access to the rapier world underneath.

use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBody, RigidBodyHandle};

use super::HitWorld;
use crate::error::Result;
use crate::handle::{ActorId, VolumeId};
use crate::solids::ActorFilter;
use crate::state::view;

impl HitWorld {
    /// Rapier's world, for ray casts and other queries. It holds the solids as of the last step, and no triggers.
    pub fn rapier(&self) -> &PhysicsWorld {
        self.state.solids.rapier()
    }

    /// Rapier's world, for joints and for bodies of your own. Leave the stepping to [`step`](Self::step).
    ///
    /// The next step checks every body for what you changed: a moved body teleports its actor, and
    /// a removed one despawns it. The next snapshot copies them all. For one body, [`body_mut`](Self::body_mut) is
    /// cheaper. Colliders that belong to no actor block and never report, and rapier's `user_data` is all yours.
    ///
    /// What you change is noticed at the next step, or before your next edit of that actor, so the later of the two
    /// wins:
    ///
    /// | You | The actor |
    /// |---|---|
    /// | Set the body's position | Teleports |
    /// | Give a kinematic body its next position or a velocity | Moves, and is swept |
    /// | Remove the body | Is despawned |
    /// | Change the body's type | Changes its kind |
    /// | Disable the body or a collider | Loses those touches as `Disabled`. A disabled body's joints are suspended |
    /// | Give either a number that is not finite | The same, since rapier disables it |
    /// | Reshape or shift a collider, or make it a sensor | Has its volume changed to match |
    /// | Remove a collider | Loses that volume |
    ///
    /// Rapier's collision and solver groups decide what blocks, and have no bearing on what is reported.
    ///
    /// # Multibodies
    ///
    /// Only the root can be moved, given a velocity or attached. For another link, or a soft body's frame, those calls
    /// give [`Error::CannotMove`](crate::Error::CannotMove). The links share the root's teleports. A link that is
    /// disabled or ceases to be dynamic loses its multibody joints, with a warning. If rapier refuses a multibody
    /// joint, because the child has a parent or it would close a loop, the others stay as they were: use an impulse
    /// joint there.
    ///
    /// # Hooks
    ///
    /// [`pass_through`](Self::pass_through) is a contact filter in front of the hooks that you give
    /// [`step_with`](Self::step_with). It is set only on the colliders that need it: those that can pass through
    /// something, are attached or are swept, and a level's meshes, unions and voxels. Your filter is called for the
    /// colliders on which you set rapier's flag, unless the pair passes through.
    pub fn rapier_mut(&mut self) -> &mut PhysicsWorld {
        self.state.solids.lend_all(view!(self.state))
    }

    /// One actor's body, for impulses and the like. The next step checks only this body for changes.
    pub fn body_mut(&mut self, actor: ActorId) -> Option<&mut RigidBody> {
        self.contains(actor).then(|| self.state.solids.lend_body(view!(self.state), actor.slot))?
    }

    /// The actor's rapier body. A dynamic actor always has one. Any other has none until it has a solid volume, unless
    /// it was made with [`Actor::from_body`](crate::Actor::from_body).
    pub fn body_handle(&self, actor: ActorId) -> Option<RigidBodyHandle> {
        self.contains(actor).then(|| self.state.solids.body_handle(actor.slot))?
    }

    /// The rapier collider of a solid volume.
    pub fn collider_handle(&self, volume: VolumeId) -> Option<ColliderHandle> {
        self.volume(volume).and_then(|_| self.state.solids.collider_handle(volume.slot))
    }

    /// The actor that a rapier body belongs to.
    pub fn actor_of_body(&self, body: RigidBodyHandle) -> Option<ActorId> {
        self.state.solids.actor_of(body).map(|slot| self.state.store.actor_id(slot))
    }

    /// The volume that a rapier collider belongs to.
    pub fn volume_of_collider(&self, collider: ColliderHandle) -> Option<VolumeId> {
        self.state.solids.volume_of(collider).map(|slot| self.state.store.volume_id(slot))
    }

    /// A filter for rapier's queries and character controller that sees only what blocks this actor.
    ///
    /// # Errors
    ///
    /// [`Error::StaleActor`](crate::Error::StaleActor) if it has been removed.
    pub fn query_filter(&self, actor: ActorId) -> Result<ActorFilter<'_>> {
        self.state.store.find_actor(actor)?;
        Ok(self.state.solids.filter(self.state.view(), actor.slot))
    }
}

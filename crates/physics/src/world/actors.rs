//! Spawning and removing actors, their owners and their attachments.

use glamx::Pose3;
use smallvec::SmallVec;

use super::HitWorld;
use crate::edit::ActorEdit;
use crate::error::Result;
use crate::handle::{ActorId, NodeId, VolumeId};
use crate::model::{Actor, BodyKind, Placement, Volume, checked_pose};
use crate::poses::Mount;
use crate::state::State;

impl HitWorld {
    /// Adds an actor. Its touches are found by the next step.
    pub fn spawn(&mut self, actor: Actor) -> Result<ActorId> {
        let slot = self.state.spawn(actor)?;
        self.publisher.add_actor(slot);
        Ok(self.state.store.actor_id(slot))
    }

    /// Like [`spawn`](Self::spawn), with these volumes after any that the actor has, and gives their handles too.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { BLADE = 0 }
    /// # let mut world = HitWorld::inline();
    /// let (sword, [blade, tip]) = world.spawn_with(
    ///     Actor::kinematic(),
    ///     [Volume::capsule(0.4, 0.03, BLADE), Volume::sphere(0.05, BLADE).at(Vec3::Y * 0.4)],
    /// )?;
    /// assert!(world.volumes(sword).eq([blade, tip]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn spawn_with<const N: usize>(
        &mut self,
        actor: Actor,
        volumes: [Volume; N],
    ) -> Result<(ActorId, [VolumeId; N])> {
        let earlier = actor.volumes.len();
        let actor = self.spawn(volumes.into_iter().fold(actor, Actor::volume))?;
        let handles: SmallVec<[VolumeId; N]> = self.volumes(actor).skip(earlier).collect();
        Ok((actor, std::array::from_fn(|place| handles[place])))
    }

    /// Removes an actor, its rapier body and all that is attached to it. The next step reports its touches lost.
    pub fn despawn(&mut self, actor: ActorId) -> Result<()> {
        self.state.store.find_actor(actor)?;
        self.state.edit_actor(actor.slot, ActorEdit::Remove);
        Ok(())
    }

    /// Whether the actor is in the world.
    pub fn contains(&self, actor: ActorId) -> bool {
        self.state.store.find_actor(actor).is_ok()
    }

    /// Every actor in the world.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.state.store.actors().map(|slot| self.state.store.actor_id(slot))
    }

    /// What moves the actor when it is not attached.
    pub fn body_kind(&self, actor: ActorId) -> Option<BodyKind> {
        Some(self.state.store.find_actor(actor).ok()?.kind())
    }

    /// The number that the actor's events carry.
    pub fn user_data(&self, actor: ActorId) -> Option<u64> {
        Some(self.state.store.find_actor(actor).ok()?.user_data())
    }

    /// Sets the number that the actor's events carry from now on.
    pub fn set_user_data(&mut self, actor: ActorId, user_data: u64) -> Result<()> {
        let State { store, touches, history, .. } = &mut self.state;
        store.find_actor(actor)?;
        store.set_user_data(actor.slot, user_data);
        // The history looks only at what has moved or been edited.
        if history.is_on() {
            store.mark_edited(actor.slot);
        }
        touches.refresh_sides(store, actor.slot);
        Ok(())
    }

    /// The actor's owner, even one that has been removed.
    pub fn owner(&self, actor: ActorId) -> Option<ActorId> {
        self.contains(actor).then(|| self.state.store.owner(actor.slot))?
    }

    /// Gives the actor another owner, or none: a deflected arrow. What it owns changes sides with it.
    pub fn set_owner(&mut self, actor: ActorId, owner: impl Into<Option<ActorId>>) -> Result<()> {
        let State { store, touches, .. } = &mut self.state;
        let owner = owner.into();
        owner.into_iter().chain([actor]).try_for_each(|id| store.find_actor(id).map(drop))?;
        store.set_owner(actor, owner)?.into_iter().for_each(|slot| touches.refresh_sides(store, slot));
        Ok(())
    }

    /// Has `actor` follow `carrier` at an offset, in the same step, and be removed with it.
    ///
    /// Attaching is a teleport; attaching again to the same carrier moves the offset. The solids of
    /// a carrier and of all that it carries do not block each other, and a dynamic actor is kinematic while it is carried.
    /// Touches go by owners alone, so give a sword its wielder as owner too.
    pub fn attach(&mut self, actor: ActorId, carrier: ActorId, offset: impl Placement) -> Result<()> {
        self.state.store.find_actor(carrier)?;
        self.attach_to(actor, Mount { carrier: carrier.slot, bone: None }, offset)
    }

    /// Like [`attach`](Self::attach), to a node of a tree volume: a sword in a hand.
    pub fn attach_to_node(
        &mut self,
        actor: ActorId,
        volume: VolumeId,
        node: NodeId,
        offset: impl Placement,
    ) -> Result<()> {
        self.find_tree(volume)?.check(node)?;
        let carrier = self.state.store.volume(volume.slot).actor();
        self.attach_to(actor, Mount { carrier, bone: Some((volume.slot, node)) }, offset)
    }

    /// Leaves an attached actor where it is. It is no error if it is not attached.
    ///
    /// A dynamic actor leaves at the velocity at which it was carried, unless it was given one while attached.
    pub fn detach(&mut self, actor: ActorId) -> Result<()> {
        self.state.store.find_actor(actor)?;
        if self.state.poses.is_attached(actor.slot) {
            self.state.edit_actor(actor.slot, ActorEdit::Detach);
        }
        Ok(())
    }

    /// The actor that this one is attached to.
    pub fn carrier(&self, actor: ActorId) -> Option<ActorId> {
        let carrier = self.contains(actor).then(|| self.state.poses.carrier(actor.slot))??;
        Some(self.state.store.actor_id(carrier))
    }

    fn attach_to(&mut self, actor: ActorId, mount: Mount, offset: impl Placement) -> Result<()> {
        let State { store, poses, .. } = &self.state;
        store.find_actor(actor)?;
        let offset = checked_pose(offset.applied_to(&poses.offset_on(actor.slot, mount).unwrap_or(Pose3::IDENTITY)))?;
        poses.check_attach(store, actor.slot, mount.carrier)?;
        self.check_movable(actor)?;
        self.state.edit_actor(actor.slot, ActorEdit::Attach(mount, offset));
        Ok(())
    }
}

//! Spawning and removing actors, their owners and their attachments.

use glamx::{Pose3, Vec3};
use smallvec::SmallVec;

use super::volumes::Checked;
use super::{HitWorld, State};
use crate::error::{Error, Result};
use crate::handle::{ActorId, NodeId, VolumeId};
use crate::model::{Actor, BodyKind, Placement, checked_pose, checked_vector};

impl HitWorld {
    /// Adds an actor. Its touches are found by the next step.
    pub fn spawn(&mut self, mut actor: Actor) -> Result<ActorId> {
        let state = &mut self.state;
        if let Some(body) = actor.body {
            state.solids.describe_body(body, &mut actor)?;
        }
        actor.pose = checked_pose(actor.pose)?;
        if checked_vector(actor.velocity, "the velocity")? != Vec3::ZERO && actor.kind == BodyKind::Fixed {
            return Err(Error::FixedVelocity);
        }
        actor.owner.map(|owner| state.store.find_actor(owner)).transpose()?;
        let mut volumes = SmallVec::<[Checked; 2]>::new();
        for volume in actor.volumes.drain(..) {
            volumes.push(state.check_volume(volume, actor.body, &volumes)?);
        }

        let slot = state.store.add_actor(&actor);
        match actor.body {
            Some(body) => state.solids.link_body(&mut state.store, slot, body),
            None if actor.kind == BodyKind::Dynamic => drop(state.solids.ensure_body(&mut state.store, slot)),
            None => {}
        }
        volumes.into_iter().fold(None, |last, volume| Some(state.add_volume(slot, last, volume, true)));
        state.solids.notice_body(&mut state.store, slot);
        state.solids.refresh_mass(&state.store, slot);
        if actor.velocity != Vec3::ZERO {
            state.set_velocity(slot, actor.velocity);
        }
        Ok(state.store.actor_id(slot))
    }

    /// Removes an actor, its rapier body and all that is attached to it. The next step reports its touches lost.
    pub fn despawn(&mut self, actor: ActorId) -> Result<()> {
        self.state.store.find_actor(actor)?;
        self.state.remove_actor(actor.slot);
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
        Some(self.state.store.find_actor(actor).ok()?.kind)
    }

    /// The number that the actor's events carry.
    pub fn user_data(&self, actor: ActorId) -> Option<u64> {
        Some(self.state.store.find_actor(actor).ok()?.user_data)
    }

    /// Sets the number that the actor's events carry from now on.
    pub fn set_user_data(&mut self, actor: ActorId, user_data: u64) -> Result<()> {
        let State { store, touches, .. } = &mut self.state;
        store.find_actor(actor)?;
        store.set_user_data(actor.slot, user_data);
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
        let changed = store.set_owner(actor.slot, owner)?;
        changed.into_iter().chain([actor.slot]).for_each(|slot| touches.refresh_sides(store, slot));
        Ok(())
    }

    /// Has `actor` follow `carrier` at an offset, in the same step, and be removed with it.
    ///
    /// Attaching is a teleport; attaching again to the same carrier moves the offset. The solids of
    /// one assembly do not block each other, and a dynamic actor is kinematic while it is carried.
    /// Touches go by owners alone, so give a sword its wielder as owner too.
    pub fn attach(&mut self, actor: ActorId, carrier: ActorId, offset: impl Placement) -> Result<()> {
        self.state.store.find_actor(carrier)?;
        self.state.attach(actor, carrier.slot, None, offset)
    }

    /// Like [`attach`](Self::attach), to a node of a tree volume: a sword in a hand.
    pub fn attach_to_node(
        &mut self,
        actor: ActorId,
        volume: VolumeId,
        node: NodeId,
        offset: impl Placement,
    ) -> Result<()> {
        let row = self.state.store.find_volume(volume)?;
        row.tree().ok_or(Error::NotATree(volume))?.check(node)?;
        self.state.attach(actor, row.actor, Some((volume.slot, node)), offset)
    }

    /// Leaves an attached actor where it is. It is no error if it is not attached.
    pub fn detach(&mut self, actor: ActorId) -> Result<()> {
        if self.state.store.find_actor(actor)?.attachment().is_some() {
            self.state.detach(actor.slot);
        }
        Ok(())
    }

    /// The actor that this one is attached to.
    pub fn carrier(&self, actor: ActorId) -> Option<ActorId> {
        let attachment = self.state.store.find_actor(actor).ok()?.attachment()?;
        Some(self.state.store.actor_id(attachment.carrier))
    }
}

impl State {
    fn attach(
        &mut self,
        actor: ActorId,
        carrier: u32,
        node: Option<(u32, NodeId)>,
        offset: impl Placement,
    ) -> Result<()> {
        let held = self
            .store
            .find_actor(actor)?
            .attachment()
            .filter(|held| (held.carrier, held.node) == (carrier, node))
            .copied();
        let offset = checked_pose(offset.applied_to(&held.map_or(Pose3::IDENTITY, |held| held.offset)))?;
        self.store.attach(actor.slot, carrier, node, offset)?;
        if held.is_none() {
            self.solids.refresh_attachment(&self.store, &self.rules, actor.slot);
        }
        Ok(())
    }

    pub(super) fn detach(&mut self, slot: u32) {
        self.store.detach(slot);
        self.solids.refresh_attachment(&self.store, &self.rules, slot);
    }

    /// Removes an actor, if it is still there, and all that it carries.
    pub(super) fn remove_actor(&mut self, slot: u32) {
        if !self.store.actor(slot).is_alive() {
            return;
        }
        while let Some(&cargo) = self.store.actor(slot).cargo().last() {
            self.remove_actor(cargo);
        }
        self.solids.remove_body(&self.store, slot);
        self.store.remove_actor(slot);
    }
}

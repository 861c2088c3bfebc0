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
    /// Adds an actor. Queries see it at once, and the next step finds its touches.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { PLAYER = 0 }
    /// # let mut world = HitWorld::inline();
    /// let player = world.spawn(Actor::kinematic().at(Vec3::Y).volume(Volume::capsule(0.5, 0.4, PLAYER)))?;
    /// assert_eq!(world.position(player), Some(Vec3::Y));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::NotFinite`](crate::Error::NotFinite) or [`Error::ZeroLength`](crate::Error::ZeroLength) for a bad
    ///   pose or velocity.
    /// - [`Error::FixedVelocity`](crate::Error::FixedVelocity) if a fixed actor has a velocity.
    /// - [`Error::StaleActor`](crate::Error::StaleActor) if its owner has been removed.
    /// - [`Error::CannotAdopt`](crate::Error::CannotAdopt) if the body given to [`Actor::from_body`] is missing, or is
    ///   an actor already.
    /// - Any error of [`add_volume`](Self::add_volume), for each of its volumes.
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
    ///
    /// # Errors
    ///
    /// As for [`spawn`](Self::spawn).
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
    ///
    /// # Errors
    ///
    /// [`Error::StaleActor`](crate::Error::StaleActor) if it has been removed already.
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
    ///
    /// # Errors
    ///
    /// [`Error::StaleActor`](crate::Error::StaleActor) if it has been removed.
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

    /// The top of an actor's chain of owners, which is the actor itself if it has no owner.
    pub fn root_owner(&self, actor: ActorId) -> Option<ActorId> {
        self.contains(actor).then(|| self.state.store.root_owner(actor.slot))
    }

    /// Gives the actor another owner, or none, as when an arrow is deflected. The actors that it owns get the new root
    /// owner too.
    ///
    /// # Errors
    ///
    /// [`Error::StaleActor`](crate::Error::StaleActor) if either has been removed, and
    /// [`Error::OwnsItself`](crate::Error::OwnsItself) if the owners would form a circle.
    pub fn set_owner(&mut self, actor: ActorId, owner: impl Into<Option<ActorId>>) -> Result<()> {
        let State { store, touches, .. } = &mut self.state;
        let owner = owner.into();
        owner.into_iter().chain([actor]).try_for_each(|id| store.find_actor(id).map(drop))?;
        store.set_owner(actor, owner)?.into_iter().for_each(|slot| touches.refresh_sides(store, slot));
        Ok(())
    }

    /// Makes `actor` follow `carrier` at an offset, in the same step, and be removed with it.
    ///
    /// Attaching is a teleport; attaching again to the same carrier moves the offset. The solids of a carrier and of
    /// all that it carries do not block each other, and a dynamic actor is kinematic while it is carried.
    ///
    /// An attached actor can still touch its carrier. To prevent that, make the carrier its owner too:
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { BODY = 0, SHIELD = 1 }
    /// # let mut world = HitWorld::inline();
    /// let knight = world.spawn(Actor::kinematic().volume(Volume::capsule(0.5, 0.4, BODY)))?;
    /// let shield = world.spawn(Actor::kinematic().owner(knight).volume(Volume::sphere(0.3, SHIELD)))?;
    /// world.attach(shield, knight, Vec3::Z * 0.5)?;
    ///
    /// world.move_to(knight, Vec3::X)?;
    /// assert_eq!(world.position(shield), Some(Vec3::new(1.0, 0.0, 0.5)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// An attached actor teleports when its carrier does. An impulse does nothing to it, and a velocity that it is
    /// given takes effect when it is [detached](Self::detach).
    ///
    /// # Errors
    ///
    /// - [`Error::StaleActor`](crate::Error::StaleActor) if either has been removed.
    /// - [`Error::NotFinite`](crate::Error::NotFinite) or [`Error::ZeroLength`](crate::Error::ZeroLength) for a bad
    ///   offset.
    /// - [`Error::CarriesItself`](crate::Error::CarriesItself) if the carriers would form a circle, and
    ///   [`Error::OverLimit`](crate::Error::OverLimit) for a chain of over 32.
    /// - [`Error::CannotMove`](crate::Error::CannotMove) if only rapier can move the actor's body, as with a link of a
    ///   multibody.
    pub fn attach(&mut self, actor: ActorId, carrier: ActorId, offset: impl Placement) -> Result<()> {
        self.state.store.find_actor(carrier)?;
        self.attach_to(actor, Mount { carrier: carrier.slot, bone: None }, offset)
    }

    /// Like [`attach`](Self::attach), to a node of a tree volume: a sword in a hand. The offset is in the node's axes.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { BODY = 0, BLADE = 1 }
    /// # let mut world = HitWorld::inline();
    /// # let mut nodes = VolumeTree::builder();
    /// # nodes.add(None, TreeNode::new("Hand.R").at(Vec3::X).bound(Shape::sphere(0.1), Propagation::None));
    /// # let figure = nodes.build()?;
    /// let (knight, [body]) = world.spawn_with(Actor::kinematic(), [Volume::tree(&figure, BODY)])?;
    /// let sword = world.spawn(Actor::kinematic().owner(knight).volume(Volume::capsule(0.5, 0.02, BLADE)))?;
    /// let hand = figure.find("Hand.R").expect("the figure has this bone");
    /// world.attach_to_node(sword, body, hand, Vec3::Y * 0.5)?;
    /// # assert_eq!(world.position(sword), Some(Vec3::new(1.0, 0.5, 0.0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`attach`](Self::attach), and [`Error::StaleVolume`](crate::Error::StaleVolume),
    /// [`Error::NotATree`](crate::Error::NotATree) or [`Error::NoSuchNode`](crate::Error::NoSuchNode) if there is no
    /// such node to follow.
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

    /// Like [`attach_to_node`](Self::attach_to_node), but the actor is let go, and not removed, when its carrier or
    /// that volume is: a weapon that is dropped, or a fighter who is held.
    ///
    /// # Errors
    ///
    /// As for [`attach_to_node`](Self::attach_to_node).
    pub fn attach_loosely(
        &mut self,
        actor: ActorId,
        volume: VolumeId,
        node: NodeId,
        offset: impl Placement,
    ) -> Result<()> {
        self.attach_to_node(actor, volume, node, offset)?;
        self.state.poses.set_loose(actor.slot, true);
        Ok(())
    }

    /// Leaves an attached actor where it is. It is no error if it is not attached.
    ///
    /// A dynamic actor leaves at the velocity at which it was carried, unless it was given one while attached.
    ///
    /// # Errors
    ///
    /// [`Error::StaleActor`](crate::Error::StaleActor) if it has been removed.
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

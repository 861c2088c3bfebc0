//! The links between actors and bodies, and between volumes and colliders.

use glamx::{Pose3, Vec3};
use rapier3d::prelude::{ColliderHandle, RigidBody, RigidBodyHandle, SharedShape};

use super::mass::MassOverride;
use super::sparse::Sparse;
use crate::group::Groups;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::tables::{Table, slot};

#[derive(Clone)]
pub(super) struct BodyLink {
    pub handle: RigidBodyHandle,
    /// The body's pose and switch as we last set or read them. Any others are the game's doing.
    pub pose: Pose3,
    pub enabled: bool,
    /// The next position that the game has given a kinematic body, once we have read it.
    pub read_target: Option<Pose3>,
    /// The number of the loan after which it was last read. See `Loans`.
    pub read_after: Option<u64>,
    /// Whether it is in the list of lent bodies.
    pub lent: bool,
    /// The actor's top carrier when rapier last decided what it blocks. `None` if it was not attached.
    pub top_carrier: Option<ActorSlot>,
    /// The angular velocity that a body which goes by velocity had when it was attached.
    pub spin_before_carried: Vec3,
    /// Whether we have given it mass because its colliders have none.
    pub padded: bool,
    /// How many colliders it had when we last looked at its mass.
    pub weighed_colliders: usize,
    pub swept_solids: usize,
    /// Whether it was given a next position for the step that is running.
    pub gliding: bool,
    /// For a kinematic body that stands still, its own delay before sleep. It has none until it moves again.
    pub sleep_delay: Option<f32>,
}

impl BodyLink {
    pub fn new(handle: RigidBodyHandle, body: &RigidBody) -> Self {
        Self {
            handle,
            pose: *body.position(),
            enabled: body.is_enabled(),
            read_target: None,
            read_after: None,
            lent: false,
            top_carrier: None,
            spin_before_carried: Vec3::ZERO,
            padded: false,
            weighed_colliders: 0,
            swept_solids: 0,
            gliding: false,
            sleep_delay: None,
        }
    }
}

#[derive(Clone)]
pub(super) struct ColliderLink {
    pub handle: ColliderHandle,
    /// The volume's shape as rapier is to have it.
    pub shape: SharedShape,
    /// The volume's groups, and those that it passed through, when rapier last decided what it blocks.
    pub blocking: [Groups; 2],
    /// Whether it counts among its body's swept solids.
    pub swept: bool,
    pub mass: Option<Box<MassOverride>>,
}

slot! {
    /// The index in one of rapier's handles. It is reused, so a row by it also holds the whole handle.
    RapierIndex
}

impl From<RigidBodyHandle> for RapierIndex {
    fn from(handle: RigidBodyHandle) -> Self {
        Self(handle.into_raw_parts().0)
    }
}

impl From<ColliderHandle> for RapierIndex {
    fn from(handle: ColliderHandle) -> Self {
        Self(handle.into_raw_parts().0)
    }
}

#[derive(Default)]
pub(super) struct Links {
    pub bodies: Sparse<ActorSlot, BodyLink>,
    pub colliders: Sparse<VolumeSlot, ColliderLink>,
    has_had_bodies: bool,
    actors: Table<RapierIndex, Option<(RigidBodyHandle, ActorSlot)>>,
    volumes: Table<RapierIndex, Option<(ColliderHandle, VolumeSlot)>>,
    /// The colliders whose contact filter flag is set for us alone, and not for the game's hooks.
    hooked: Table<RapierIndex, Option<ColliderHandle>>,
}

impl Links {
    pub fn has_had_bodies(&self) -> bool {
        self.has_had_bodies
    }

    /// A copy of all but the rows by actor and by volume.
    pub fn copy_without_rows(&self) -> Self {
        Self {
            bodies: Sparse::default(),
            colliders: Sparse::default(),
            has_had_bodies: self.has_had_bodies,
            actors: self.actors.clone(),
            volumes: self.volumes.clone(),
            hooked: self.hooked.clone(),
        }
    }

    #[inline]
    pub fn body(&self, actor: ActorSlot) -> Option<&BodyLink> {
        self.bodies.value(actor)
    }

    #[inline]
    pub fn body_mut(&mut self, actor: ActorSlot) -> Option<&mut BodyLink> {
        self.bodies.value_mut(actor)
    }

    pub fn bodies(&self) -> impl Iterator<Item = (ActorSlot, &BodyLink)> {
        self.bodies.values()
    }

    pub fn collider(&self, volume: VolumeSlot) -> Option<&ColliderLink> {
        self.colliders.value(volume)
    }

    pub fn collider_mut(&mut self, volume: VolumeSlot) -> Option<&mut ColliderLink> {
        self.colliders.value_mut(volume)
    }

    #[inline]
    pub fn actor(&self, body: RigidBodyHandle) -> Option<ActorSlot> {
        self.actors.value(body.into()).filter(|(known, _)| *known == body).map(|&(_, actor)| actor)
    }

    #[inline]
    pub fn volume(&self, collider: ColliderHandle) -> Option<VolumeSlot> {
        self.volumes.value(collider.into()).filter(|(known, _)| *known == collider).map(|&(_, volume)| volume)
    }

    pub fn link_body(&mut self, actor: ActorSlot, link: BodyLink) {
        *self.actors.row(link.handle.into()) = Some((link.handle, actor));
        self.bodies.insert(actor, link);
        self.has_had_bodies = true;
    }

    pub fn unlink_body(&mut self, actor: ActorSlot) -> Option<RigidBodyHandle> {
        let handle = self.bodies.take(actor)?.handle;
        self.actors[handle.into()].take_if(|(known, _)| *known == handle);
        Some(handle)
    }

    pub fn link_collider(&mut self, volume: VolumeSlot, handle: ColliderHandle, shape: SharedShape) {
        *self.volumes.row(handle.into()) = Some((handle, volume));
        let blocking = [Groups::empty(); 2];
        self.colliders.insert(volume, ColliderLink { handle, shape, blocking, swept: false, mass: None });
    }

    pub fn unlink_collider(&mut self, actor: ActorSlot, volume: VolumeSlot) -> Option<ColliderHandle> {
        let ColliderLink { handle, swept, .. } = self.colliders.take(volume)?;
        self.volumes[handle.into()].take_if(|(known, _)| *known == handle);
        if let Some(body) = self.body_mut(actor) {
            body.swept_solids -= usize::from(swept);
        }
        Some(handle)
    }

    pub fn is_hooked(&self, collider: ColliderHandle) -> bool {
        self.hooked.value(collider.into()) == Some(&collider)
    }

    pub fn set_hooked(&mut self, collider: ColliderHandle, hooked: bool) {
        *self.hooked.row(collider.into()) = hooked.then_some(collider);
    }

    /// Forgets every hook flag of ours, and gives the colliders that had one.
    pub fn take_hooked(&mut self) -> Vec<ColliderHandle> {
        std::mem::take(&mut self.hooked).values().map(|(_, &collider)| collider).collect()
    }
}

//! The links between actors and bodies, and between volumes and colliders.

use std::sync::Arc;

use glamx::{Pose3, Vec3};
use rapier3d::prelude::{ColliderHandle, RigidBody, RigidBodyHandle, SharedShape};

use super::mass::MassOverride;
use super::sparse::Sparse;
use crate::checksum::{Checksum, Summed};
use crate::group::Groups;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::tables::{SavedRow, SavedTable, Slot, Table, slot};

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
    pub(super) RapierIndex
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
    bodies: Sparse<ActorSlot, BodyLink>,
    colliders: Sparse<VolumeSlot, ColliderLink>,
    has_had_bodies: bool,
    actors: Table<RapierIndex, Option<(RigidBodyHandle, ActorSlot)>>,
    volumes: Table<RapierIndex, Option<(ColliderHandle, VolumeSlot)>>,
    /// The colliders whose contact filter flag is set for us alone, and not for the game's hooks.
    hooked: Arc<Hooked>,
}

type Hooked = Table<RapierIndex, Option<ColliderHandle>>;

/// The tables by rapier's handles follow from these.
pub(super) struct SavedLinks {
    bodies: SavedTable<ActorSlot, BodyLink>,
    colliders: SavedTable<VolumeSlot, ColliderLink>,
    has_had_bodies: bool,
    hooked: Arc<Hooked>,
}

impl Links {
    pub fn has_had_bodies(&self) -> bool {
        self.has_had_bodies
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
        // If the game has removed a body that had this slot, a restore must link that one again.
        if let Some((_, displaced)) = self.actors.row(link.handle.into()).replace((link.handle, actor)) {
            self.bodies.value_mut(displaced);
        }
        self.bodies.insert(actor, link);
        self.has_had_bodies = true;
    }

    pub fn unlink_body(&mut self, actor: ActorSlot) -> Option<RigidBodyHandle> {
        let handle = self.bodies.take(actor)?.handle;
        self.actors[handle.into()].take_if(|(known, _)| *known == handle);
        Some(handle)
    }

    pub fn link_collider(&mut self, volume: VolumeSlot, handle: ColliderHandle, shape: SharedShape) {
        if let Some((_, displaced)) = self.volumes.row(handle.into()).replace((handle, volume)) {
            self.colliders.value_mut(displaced);
        }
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
        *Arc::make_mut(&mut self.hooked).row(collider.into()) = hooked.then_some(collider);
    }

    /// Forgets every hook flag of ours, and gives the colliders that had one.
    pub fn take_hooked(&mut self) -> Vec<ColliderHandle> {
        std::mem::take(&mut self.hooked).values().map(|(_, &collider)| collider).collect()
    }
}

impl Links {
    pub fn save(&self) -> SavedLinks {
        SavedLinks {
            bodies: self.bodies.save(),
            colliders: self.colliders.save(),
            has_had_bodies: self.has_had_bodies,
            hooked: Arc::clone(&self.hooked),
        }
    }

    pub fn restore(&mut self, saved: &SavedLinks) {
        restore_with_reverse(
            &mut self.bodies,
            &saved.bodies,
            &mut self.actors,
            |link| link.handle,
            |it| it.into_raw_parts().1,
        );
        restore_with_reverse(
            &mut self.colliders,
            &saved.colliders,
            &mut self.volumes,
            |link| link.handle,
            |it| it.into_raw_parts().1,
        );
        (self.has_had_bodies, self.hooked) = (saved.has_had_bodies, Arc::clone(&saved.hooked));
    }
}

/// Restores a table of links, and the table that leads back from their handles.
fn restore_with_reverse<S: Slot + Ord, L: Clone + SavedRow, H: Copy + PartialEq + Into<RapierIndex>>(
    links: &mut Sparse<S, L>,
    saved: &SavedTable<S, L>,
    reverse: &mut Table<RapierIndex, Option<(H, S)>>,
    handle_of: fn(&L) -> H,
    generation: fn(H) -> u32,
) {
    let written = links.restore(saved);
    for (slot, old) in written.iter().filter_map(|(slot, old)| Some((*slot, handle_of(old.as_ref()?)))) {
        reverse[old.into()].take_if(|known| *known == (old, slot));
    }
    for (slot, handle) in written.iter().filter_map(|&(slot, _)| Some((slot, handle_of(links.value(slot)?)))) {
        // Of two handles for one of rapier's slots, the older is stale.
        let row = reverse.row(handle.into());
        if row.is_none_or(|(known, _)| generation(known) <= generation(handle)) {
            *row = Some((handle, slot));
        }
    }
}

impl Summed for SavedLinks {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.bodies).add(&self.colliders);
    }
}

/// Its other fields follow from the store and the body, once the game's edits have been read.
impl Summed for BodyLink {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.handle).add(self.spin_before_carried).add(self.padded).add(self.sleep_delay);
    }
}

impl Summed for ColliderLink {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.handle).add(self.mass.as_deref());
    }
}

impl SavedRow for BodyLink {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        sum.add(self).add(self.pose).add(self.read_target).add(self.read_after).add(self.top_carrier);
        sum.add([self.enabled, self.lent, self.gliding]).add([self.weighed_colliders, self.swept_solids]);
    }
}

impl SavedRow for ColliderLink {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        sum.add(self).add(Arc::as_ptr(&self.shape.0).addr()).add(self.blocking).add(self.swept);
    }
}

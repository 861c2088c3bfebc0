//! Actors and volumes by handle: what they are, who owns them, and which have been edited since the last step.
//!
//! Where they are is kept in `poses`. The setters here trust their input, which the world has checked.

mod owners;
mod removals;
mod rows;
mod saved;
#[cfg(feature = "validate")]
mod validate;

use std::num::NonZeroU32;

use rapier3d::dynamics::RigidBodyType;
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::event::Side;
use crate::group::Groups;
use crate::handle::{ActorId, ActorSlot, NodeId, VolumeId, VolumeSlot};
use crate::model::{Actor, Parts, Shape, Volume, VolumeTree};
use crate::tables::{self, ChangedSinceQuery, FreeList, Shadow, Slot, Table};
use owners::Owners;
use removals::Removals;
use rows::VolumeFlags;

pub(crate) use rows::{ActorRow, Geometry, VolumeRow};
pub(crate) use saved::SavedStore;

#[derive(Default)]
pub(crate) struct Store {
    actors: Table<ActorSlot, ActorRow>,
    volumes: Table<VolumeSlot, VolumeRow>,
    owners: Owners,
    /// The slots to use again, from the back.
    free_actors: FreeList<ActorSlot>,
    free_volumes: FreeList<VolumeSlot>,
    ledger: Ledger,
    removals: Removals,
    repeats: ChangedSinceQuery,
    /// The edited actors and their volumes are pending in these. Any other change is noted at once.
    actor_shadow: Shadow<ActorSlot, ActorRow>,
    volume_shadow: Shadow<VolumeSlot, VolumeRow>,
}

/// The lists and counts, which a snapshot copies whole.
#[derive(Clone, Default)]
struct Ledger {
    /// The actors that were added, removed or changed since the last step, or whose volumes were.
    edited: Vec<ActorSlot>,
    /// The generation of a new row. It is above that of every handle that was issued before the last [`Store::shrink`].
    first_generation: Option<NonZeroU32>,
    living_actors: usize,
    living_volumes: usize,
    swept_volumes: usize,
}

impl Ledger {
    fn first_generation(&self) -> NonZeroU32 {
        self.first_generation.unwrap_or(NonZeroU32::MIN)
    }
}

/// Reading.
impl Store {
    #[inline]
    pub fn actor(&self, actor: ActorSlot) -> &ActorRow {
        &self.actors[actor]
    }

    #[inline]
    pub fn volume(&self, volume: VolumeSlot) -> &VolumeRow {
        &self.volumes[volume]
    }

    #[inline]
    pub fn actor_id(&self, slot: ActorSlot) -> ActorId {
        ActorId { slot, generation: self.actors[slot].generation }
    }

    #[inline]
    pub fn volume_id(&self, slot: VolumeSlot) -> VolumeId {
        VolumeId { slot, generation: self.volumes[slot].generation }
    }

    #[inline]
    pub fn find_actor(&self, id: ActorId) -> Result<&ActorRow> {
        match self.actors.get(id.slot) {
            Some(row) if row.generation == id.generation && row.alive => Ok(row),
            _ => Err(Error::StaleActor(id)),
        }
    }

    #[inline]
    pub fn find_volume(&self, id: VolumeId) -> Result<&VolumeRow> {
        match self.volumes.get(id.slot) {
            Some(row) if row.generation == id.generation && row.is_alive() => Ok(row),
            _ => Err(Error::StaleVolume(id)),
        }
    }

    /// The living actors.
    pub fn actors(&self) -> impl Iterator<Item = ActorSlot> {
        self.actors.iter().filter(|(_, row)| row.alive).map(|(slot, _)| slot)
    }

    /// An actor's volumes, with those removed since the last step.
    #[inline]
    pub fn volume_slots(&self, actor: ActorSlot) -> impl Iterator<Item = VolumeSlot> {
        std::iter::successors(self.actors[actor].first_volume.some(), |&slot| self.volumes[slot].next.some())
    }

    pub fn living_volumes(&self, actor: ActorSlot) -> impl Iterator<Item = VolumeSlot> {
        self.volume_slots(actor).filter(|&slot| self.volumes[slot].is_alive())
    }

    pub fn edited(&self) -> &[ActorSlot] {
        &self.ledger.edited
    }

    /// The volumes of the edited actors, with those removed since the last step.
    pub fn edited_volumes(&self) -> impl Iterator<Item = VolumeSlot> {
        self.ledger.edited.iter().flat_map(|&actor| self.volume_slots(actor))
    }

    /// The actors that were removed since the last step.
    pub fn removed(&self) -> impl Iterator<Item = ActorSlot> {
        self.ledger.edited.iter().copied().filter(|&actor| !self.actors[actor].alive)
    }

    /// The number of the last step's list of removals, and the handles in it with those that were removed since.
    pub fn removals(&self) -> (u64, impl Iterator<Item = ActorId>, impl Iterator<Item = VolumeId>) {
        let Removals { serial, actors, volumes } = &self.removals;
        let later_volumes =
            self.edited_volumes().filter(|&it| !self.volumes[it].is_alive()).map(|it| self.volume_id(it));
        let later_actors = self.removed().map(|actor| self.actor_id(actor));
        (*serial, actors.iter().copied().chain(later_actors), volumes.iter().copied().chain(later_volumes))
    }

    /// How many actors and volumes are alive.
    pub fn counts(&self) -> (usize, usize) {
        (self.ledger.living_actors, self.ledger.living_volumes)
    }

    /// How many slots there are for actors and for volumes, with the free ones.
    pub fn slot_counts(&self) -> (usize, usize) {
        (self.actors.len(), self.volumes.len())
    }

    pub fn has_swept_volumes(&self) -> bool {
        self.ledger.swept_volumes > 0
    }

    #[inline]
    pub fn owner(&self, actor: ActorSlot) -> Option<ActorId> {
        self.owners.owner(actor)
    }

    #[inline]
    pub fn root_owner(&self, actor: ActorSlot) -> ActorId {
        self.owners.root(self.actor_id(actor))
    }

    /// Whether two different actors have the same root owner, and neither is let touch its kin.
    #[inline(always)]
    pub fn are_kin(&self, a: ActorSlot, b: ActorSlot) -> bool {
        (self.owners.is_owned(a) || self.owners.is_owned(b))
            && self.root_owner(a) == self.root_owner(b)
            && !(self.actors[a].touches_kin || self.actors[b].touches_kin)
    }

    /// The edited actors that have been edited again.
    pub fn repeats(&self) -> &ChangedSinceQuery {
        &self.repeats
    }

    /// A volume and its actor as an event names them.
    #[inline]
    pub fn side(&self, volume: VolumeSlot, parts: Parts) -> Side {
        let VolumeRow { actor, groups, .. } = self.volumes[volume];
        Side {
            actor: self.actor_id(actor),
            volume: self.volume_id(volume),
            groups,
            user_data: self.actors[actor].user_data,
            owner: self.owner(actor),
            root_owner: self.root_owner(actor),
            parts,
        }
    }
}

/// Changing actors.
impl Store {
    /// Adds an actor, with no volumes yet.
    pub fn add_actor(&mut self, actor: &Actor, body_type: RigidBodyType) -> ActorSlot {
        let row = ActorRow {
            user_data: actor.user_data,
            generation: self.ledger.first_generation(),
            first_volume: VolumeSlot::NONE,
            last_volume: VolumeSlot::NONE,
            body_type,
            alive: true,
            touches_kin: actor.touches_kin,
            edited: false,
        };
        let slot = if let Some(slot) = self.free_actors.pop() {
            self.actors[slot] = ActorRow { generation: self.actors[slot].generation, ..row };
            slot
        } else {
            self.actors.push(row)
        };
        self.ledger.living_actors += 1;
        self.mark_edited(slot);
        if actor.owner.is_some() {
            self.owners.set(self.actor_id(slot), actor.owner);
        }
        slot
    }

    pub fn remove_actor(&mut self, actor: ActorSlot) {
        self.for_each_volume(actor, Self::remove_volume);
        self.owners.remove(actor);
        self.actors[actor].alive = false;
        self.ledger.living_actors -= 1;
        self.mark_edited(actor);
    }

    pub fn set_user_data(&mut self, actor: ActorSlot, user_data: u64) {
        self.actors[actor].user_data = user_data;
        self.actor_shadow.note(actor);
    }

    pub fn set_body_type(&mut self, actor: ActorSlot, body_type: RigidBodyType) {
        self.actors[actor].body_type = body_type;
        self.actor_shadow.note(actor);
    }

    pub fn set_body_enabled(&mut self, actor: ActorSlot, enabled: bool) {
        self.for_each_volume(actor, |store, volume| store.set_flag(volume, VolumeFlags::BODY_DISABLED, !enabled));
    }

    /// Gives an actor a living owner, or none. Returns the actor and all that it owns, which change sides with it.
    pub fn set_owner(&mut self, actor: ActorId, owner: Option<ActorId>) -> Result<SmallVec<[ActorSlot; 8]>> {
        if owner.is_some_and(|owner| self.owners.is_at_or_above(actor.slot, owner.slot)) {
            return Err(Error::OwnsItself(actor));
        }
        self.owners.set(actor, owner);
        let changed = self.owners.with_belongings(actor.slot);
        changed.iter().for_each(|&actor| self.mark_edited(actor));
        Ok(changed)
    }

    /// Lets an actor's stopped volumes find touches again.
    pub fn resume_volumes(&mut self, actor: ActorSlot) {
        self.for_each_volume(actor, Self::resume);
    }

    /// Has the next step test all the pairs of this actor again.
    pub fn mark_edited(&mut self, actor: ActorSlot) {
        if !std::mem::replace(&mut self.actors[actor].edited, true) {
            tables::push(&mut self.ledger.edited, actor);
        } else {
            self.repeats.note(actor, self.actors.len());
        }
    }

    fn for_each_volume(&mut self, actor: ActorSlot, mut visit: impl FnMut(&mut Self, VolumeSlot)) {
        let mut next = self.actors[actor].first_volume;
        while let Some(volume) = next.some() {
            if self.volumes[volume].is_alive() {
                visit(self, volume);
            }
            next = self.volumes[volume].next;
        }
    }
}

/// Changing volumes.
impl Store {
    /// Adds a volume after the actor's others.
    pub fn add_volume(
        &mut self,
        actor: ActorSlot,
        volume: &Volume,
        geometry: Geometry,
        body_enabled: bool,
    ) -> VolumeSlot {
        let mut row = VolumeRow::new(actor, volume, geometry);
        row.flags.set(VolumeFlags::BODY_DISABLED, !body_enabled);
        self.ledger.living_volumes += 1;
        self.ledger.swept_volumes += usize::from(row.is_swept());
        let slot = if let Some(slot) = self.free_volumes.pop() {
            self.volumes[slot] = VolumeRow { generation: self.volumes[slot].generation, ..row };
            slot
        } else {
            self.volumes.push(VolumeRow { generation: self.ledger.first_generation(), ..row })
        };
        self.append(actor, slot);
        self.mark_edited(actor);
        slot
    }

    /// Counts a volume as there from the start of the coming step, so that it is swept from its actor's spawn pose.
    pub fn backdate(&mut self, volume: VolumeSlot) {
        self.volumes[volume].end_step();
    }

    pub fn remove_volume(&mut self, volume: VolumeSlot) {
        self.set_swept(volume, false);
        self.set_flag(volume, VolumeFlags::ALIVE, false);
        self.ledger.living_volumes -= 1;
    }

    pub fn set_enabled(&mut self, volume: VolumeSlot, enabled: bool) {
        self.set_flag(volume, VolumeFlags::ENABLED, enabled);
    }

    pub fn set_solid(&mut self, volume: VolumeSlot, solid: bool) {
        self.set_flag(volume, VolumeFlags::SOLID, solid);
    }

    pub fn set_swept(&mut self, volume: VolumeSlot, swept: bool) {
        self.ledger.swept_volumes =
            self.ledger.swept_volumes + usize::from(swept) - usize::from(self.volumes[volume].is_swept());
        self.set_flag(volume, VolumeFlags::SWEPT, swept);
    }

    pub fn set_groups(&mut self, volume: VolumeSlot, groups: Groups) {
        if std::mem::replace(&mut self.volumes[volume].groups, groups) != groups {
            self.set_flag(volume, VolumeFlags::REGROUPED, true);
        }
    }

    pub fn set_contact_skin(&mut self, volume: VolumeSlot, contact_skin: f32) {
        self.edit_volume(volume).rare.get_or_insert_default().contact_skin = contact_skin;
    }

    pub fn set_geometry(&mut self, volume: VolumeSlot, geometry: Geometry) {
        self.edit_volume(volume).geometry = geometry;
    }

    /// Gives a tree volume the same tree at another scale. The nodes that are switched off stay so.
    pub fn rescale(&mut self, volume: VolumeSlot, tree: VolumeTree) {
        if let Geometry::Tree(switched) = &mut self.edit_volume(volume).geometry {
            switched.tree = tree;
        }
    }

    /// Switches a node of a tree volume on or off.
    pub fn switch_node(&mut self, volume: VolumeSlot, node: NodeId, on: bool) {
        let Geometry::Tree(switched) = &mut self.edit_volume(volume).geometry else { return };
        match switched.off.binary_search(&node) {
            Ok(place) if on => drop(switched.off.remove(place)),
            Err(place) if !on => switched.off.insert(place, node),
            _ => {}
        }
    }

    /// Has the next step end the volume's touches, and look for new ones.
    pub fn restart(&mut self, volume: VolumeSlot) {
        self.set_flag(volume, VolumeFlags::RESTARTED, true);
        self.resume(volume);
    }

    /// Lets a stopped volume find touches again.
    pub fn resume(&mut self, volume: VolumeSlot) {
        self.set_flag(volume, VolumeFlags::STOPPED, false);
    }

    /// Keeps a volume from finding new touches. Unlike an edit, this needs no new tests.
    pub fn stop(&mut self, volume: VolumeSlot) {
        self.volumes[volume].flags.insert(VolumeFlags::STOPPED);
        self.volume_shadow.note(volume);
    }

    /// Marks a volume as armed for the running step. An `eager` one is swept even if it was only just enabled.
    pub fn arm(&mut self, volume: VolumeSlot, eager: bool) {
        let row = &mut self.volumes[volume];
        row.flags.insert(VolumeFlags::ARMED);
        if eager && row.is_active() {
            row.flags.insert(VolumeFlags::WAS_ACTIVE);
        }
    }

    /// Marks a volume as watched for the running step, and tells whether it was not yet.
    pub fn watch(&mut self, volume: VolumeSlot) -> bool {
        // A stopped volume has no touches to show what it rests in, so its pairs are tested again.
        if self.volumes[volume].is_stopped() {
            self.mark_edited(self.volumes[volume].actor);
        }
        let flags = &mut self.volumes[volume].flags;
        !std::mem::replace(flags, *flags | VolumeFlags::WATCHED).contains(VolumeFlags::WATCHED)
    }

    pub fn disarm(&mut self, volume: VolumeSlot) {
        self.volumes[volume].flags.remove(VolumeFlags::ARMED | VolumeFlags::WATCHED);
    }

    fn set_flag(&mut self, volume: VolumeSlot, flag: VolumeFlags, on: bool) {
        if self.volumes[volume].flags.contains(flag) != on {
            self.edit_volume(volume).flags.set(flag, on);
        }
    }

    fn edit_volume(&mut self, volume: VolumeSlot) -> &mut VolumeRow {
        self.mark_edited(self.volumes[volume].actor);
        &mut self.volumes[volume]
    }

    fn append(&mut self, actor: ActorSlot, volume: VolumeSlot) {
        match std::mem::replace(&mut self.actors[actor].last_volume, volume).some() {
            Some(last) => self.volumes[last].next = volume,
            None => self.actors[actor].first_volume = volume,
        }
    }
}

/// The end of a step.
impl Store {
    /// Drops the list of removals and skips a number past its own and `issued`, so that readers check
    /// all their handles.
    pub fn drop_removals(&mut self, issued: u64) {
        self.removals = Removals { serial: self.removals.serial.max(issued) + 2, ..Removals::default() };
    }

    /// Forgets the edits, and frees the slots of what was removed.
    pub fn end_step(&mut self) {
        let (old_actors, old_volumes) = (self.free_actors.len(), self.free_volumes.len());
        self.note_edited();
        self.removals.begin_list();
        for place in 0..self.ledger.edited.len() {
            self.end_step_of(self.ledger.edited[place]);
        }
        self.ledger.edited.clear();
        self.repeats.end_watch();
        // Later handles must not depend on the order in which things were removed between two steps.
        self.free_actors.sort_from(old_actors);
        self.free_volumes.sort_from(old_volumes);
    }

    /// Drops the rows of a store in which all slots are free, and returns true. Old handles stay stale.
    pub fn shrink(&mut self) -> bool {
        let is_empty = (self.free_actors.len(), self.free_volumes.len()) == (self.actors.len(), self.volumes.len());
        if is_empty {
            let generations = self.actors.iter().map(|(_, row)| row.generation);
            let highest = generations.chain(self.volumes.iter().map(|(_, row)| row.generation)).max();
            let ledger = Ledger { first_generation: highest.max(self.ledger.first_generation), ..Ledger::default() };
            *self = Self { ledger, ..Self::default() };
        }
        is_empty
    }

    fn end_step_of(&mut self, actor: ActorSlot) {
        let row = &mut self.actors[actor];
        let mut next = std::mem::replace(&mut row.first_volume, VolumeSlot::NONE);
        (row.last_volume, row.edited) = (VolumeSlot::NONE, false);
        if !row.alive {
            self.removals.actors.push(ActorId { slot: actor, generation: row.generation });
            retire(&mut row.generation, actor, &mut self.free_actors);
        }
        while let Some(volume) = next.some() {
            let row = &mut self.volumes[volume];
            next = std::mem::replace(&mut row.next, VolumeSlot::NONE);
            if row.is_alive() {
                row.end_step();
                self.append(actor, volume);
            } else {
                // A free slot must not keep a mesh or a tree in memory.
                (row.geometry, row.rare) = (Geometry::Shape(Shape::sphere(0.0)), None);
                self.removals.volumes.push(VolumeId { slot: volume, generation: row.generation });
                retire(&mut row.generation, volume, &mut self.free_volumes);
            }
        }
    }
}

/// Frees a slot for its next generation. One that has run out of generations is never used again.
fn retire<S: Slot + Ord>(generation: &mut NonZeroU32, slot: S, free: &mut FreeList<S>) {
    if let Some(next) = generation.checked_add(1) {
        *generation = next;
        free.push(slot);
    }
}

//! Actors and volumes by handle, and what has changed about them since the last step.
//!
//! A removed actor or volume keeps its slot until the next step has reported the removal. So
//! within a step a slot number names one thing, and the other modules work with slot numbers.

mod attachment;
mod moves;
mod ownership;
mod restart;
mod rows;
mod sweep;

use std::num::NonZeroU32;
use std::sync::Arc;

use glamx::Pose3;

use crate::error::{Error, Result};
use crate::event::Side;
use crate::handle::{ActorId, NONE, VolumeId};
use crate::model::{Actor, Parts, TreePose};
use crate::table;

pub(crate) use rows::{ActorFlags, ActorRow, Geometry, VolumeFlags, VolumeRow};

#[derive(Clone, Default)]
pub(crate) struct Store {
    actors: Vec<ActorRow>,
    volumes: Vec<VolumeRow>,
    free_actors: Vec<u32>,
    free_volumes: Vec<u32>,
    /// The actors that have changed in any way. Every pair with one of their volumes is tested again.
    dirty: Vec<u32>,
    /// The dirty actors that are attached.
    carried: Vec<u32>,
    /// The dirty actors with more to settle than a move.
    edited: Vec<u32>,
    /// The kinematic actors that have, or had, a velocity.
    drifting: Vec<u32>,
    living_actors: usize,
    living_volumes: usize,
    swept_volumes: usize,
}

impl Store {
    #[inline]
    pub fn actor(&self, slot: u32) -> &ActorRow {
        &self.actors[slot as usize]
    }

    #[inline]
    pub fn volume(&self, slot: u32) -> &VolumeRow {
        &self.volumes[slot as usize]
    }

    /// Brings into the cache what a test of these volumes reads. Safe code cannot prefetch, so it reads them.
    pub fn fetch(&self, volumes: &[u32]) {
        let rows = volumes.iter().map(|&slot| self.volume(slot));
        let ends = rows.clone().fold(0, |sum, row| sum ^ row.offset.rotation.x.to_bits() ^ row.actor);
        let actors = rows.map(|row| self.actor(row.actor));
        std::hint::black_box(actors.fold(ends, |sum, row| {
            sum ^ row.start.translation.x.to_bits() ^ row.pose.translation.x.to_bits() ^ u32::from(row.flags.bits())
        }));
    }

    #[inline]
    pub fn actor_id(&self, slot: u32) -> ActorId {
        ActorId { slot, generation: self.actor(slot).generation }
    }

    #[inline]
    pub fn volume_id(&self, slot: u32) -> VolumeId {
        VolumeId { slot, generation: self.volume(slot).generation }
    }

    #[inline]
    pub fn find_actor(&self, id: ActorId) -> Result<&ActorRow> {
        match self.actors.get(id.index()) {
            Some(row) if row.generation == id.generation && row.is_alive() => Ok(row),
            _ => Err(Error::StaleActor(id)),
        }
    }

    #[inline]
    pub fn find_volume(&self, id: VolumeId) -> Result<&VolumeRow> {
        match self.volumes.get(id.index()) {
            Some(row) if row.generation == id.generation && row.is_alive() => Ok(row),
            _ => Err(Error::StaleVolume(id)),
        }
    }

    /// The slots of the living actors.
    pub fn actors(&self) -> impl Iterator<Item = u32> {
        (0..self.actors.len() as u32).filter(|&slot| self.actor(slot).is_alive())
    }

    /// The slots of an actor's volumes, with those removed since the last step.
    #[inline]
    pub fn volume_slots(&self, actor: u32) -> impl Iterator<Item = u32> {
        let some = |slot: u32| (slot != NONE).then_some(slot);
        std::iter::successors(some(self.actor(actor).first_volume), move |&slot| some(self.volume(slot).next))
    }

    pub fn living_volumes(&self, actor: u32) -> impl Iterator<Item = u32> {
        self.volume_slots(actor).filter(|&slot| self.volume(slot).is_alive())
    }

    pub fn dirty(&self) -> &[u32] {
        &self.dirty
    }

    pub fn edited(&self) -> &[u32] {
        &self.edited
    }

    /// How many actors and volumes are alive.
    pub fn counts(&self) -> (usize, usize) {
        (self.living_actors, self.living_volumes)
    }

    pub fn has_swept_volumes(&self) -> bool {
        self.swept_volumes > 0
    }

    /// A volume and its actor as an event names them.
    #[inline]
    pub fn side(&self, volume: u32, parts: Parts) -> Side {
        let row = self.volume(volume);
        let actor = self.actor(row.actor);
        Side {
            actor: self.actor_id(row.actor),
            volume: self.volume_id(volume),
            groups: row.groups,
            user_data: actor.user_data,
            owner: actor.ownership().map(|ownership| ownership.owner),
            root_owner: self.root_owner(row.actor),
            parts,
        }
    }

    /// Adds an actor, with no volumes yet, from a description that has been checked.
    pub fn add_actor(&mut self, actor: &Actor) -> u32 {
        let mut row = ActorRow::new(actor);
        let slot = if let Some(slot) = self.free_actors.pop() {
            row.generation = self.actor(slot).generation;
            self.actors[slot as usize] = row;
            slot
        } else {
            table::push(&mut self.actors, row);
            self.actors.len() as u32 - 1
        };
        self.living_actors += 1;
        self.mark_edited(slot);
        if let Some(owner) = actor.owner {
            self.link_owner(slot, Some(owner));
        }
        slot
    }

    /// Adds a volume after `last`, which is the actor's last one if it has any.
    pub fn add_volume(&mut self, actor: u32, last: Option<u32>, mut row: VolumeRow) -> u32 {
        row.actor = actor;
        self.living_volumes += 1;
        self.swept_volumes += usize::from(row.is_swept());
        let slot = if let Some(slot) = self.free_volumes.pop() {
            row.generation = self.volume(slot).generation;
            self.volumes[slot as usize] = row;
            slot
        } else {
            table::push(&mut self.volumes, row);
            self.volumes.len() as u32 - 1
        };
        *self.link_after(actor, last) = slot;
        self.mark_edited(actor);
        slot
    }

    fn link_after(&mut self, actor: u32, volume: Option<u32>) -> &mut u32 {
        match volume {
            Some(volume) => &mut self.volumes[volume as usize].next,
            None => &mut self.actors[actor as usize].first_volume,
        }
    }

    /// Removes one actor and its volumes. What it carries is the caller's to remove.
    pub fn remove_actor(&mut self, slot: u32) {
        self.detach(slot);
        self.for_each_volume(slot, Self::remove_volume);
        self.edit_actor(slot).flags.remove(ActorFlags::ALIVE);
        self.living_actors -= 1;
    }

    pub fn remove_volume(&mut self, slot: u32) {
        self.set_swept(slot, false);
        self.edit_volume(slot).flags.remove(VolumeFlags::ALIVE);
        self.living_volumes -= 1;
    }

    pub fn set_swept(&mut self, slot: u32, swept: bool) {
        self.swept_volumes = self.swept_volumes + usize::from(swept) - usize::from(self.volume(slot).is_swept());
        self.edit_volume(slot).flags.set(VolumeFlags::SWEPT, swept);
    }

    /// Calls `visit` with each living volume of an actor.
    pub fn for_each_volume(&mut self, actor: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut slot = self.actor(actor).first_volume;
        while slot != NONE {
            if self.volume(slot).is_alive() {
                visit(self, slot);
            }
            slot = self.volume(slot).next;
        }
    }

    /// Gives an actor to change, and has the next step look at it.
    pub fn edit_actor(&mut self, slot: u32) -> &mut ActorRow {
        self.mark_edited(slot);
        &mut self.actors[slot as usize]
    }

    /// Gives a volume to change, and has the next step look at it.
    pub fn edit_volume(&mut self, slot: u32) -> &mut VolumeRow {
        self.mark_edited(self.volume(slot).actor);
        &mut self.volumes[slot as usize]
    }

    /// Changes a tree's pose, and has the next step look at it if that succeeds. `None` for a plain shape.
    pub fn edit_tree(&mut self, slot: u32, edit: impl FnOnce(&mut TreePose) -> Result<()>) -> Option<Result<()>> {
        let result = edit(self.volumes[slot as usize].tree_mut()?);
        Some(result.map(|()| self.mark_edited(self.volume(slot).actor)))
    }

    pub fn set_user_data(&mut self, slot: u32, user_data: u64) {
        self.actors[slot as usize].user_data = user_data;
    }

    /// Keeps a volume from finding new touches. Unlike an edit, this needs no new tests.
    pub fn stop(&mut self, volume: u32) {
        self.volumes[volume as usize].flags.insert(VolumeFlags::STOPPED);
    }

    /// Has the next step test this actor, and all that it carries, again.
    #[inline]
    pub fn mark_dirty(&mut self, slot: u32) {
        let row = &mut self.actors[slot as usize];
        if !row.flags.contains(ActorFlags::DIRTY) {
            row.flags.insert(ActorFlags::DIRTY);
            table::push(&mut self.dirty, slot);
            if row.flags.intersects(ActorFlags::ATTACHED | ActorFlags::CARRIER) {
                self.mark_attachments_dirty(slot);
            }
        }
    }

    fn mark_edited(&mut self, slot: u32) {
        self.mark_dirty(slot);
        let row = &mut self.actors[slot as usize];
        if !row.flags.contains(ActorFlags::EDITED) {
            row.flags.insert(ActorFlags::EDITED);
            table::push(&mut self.edited, slot);
        }
    }

    pub fn mark_all_edited(&mut self) {
        for slot in 0..self.actors.len() as u32 {
            if self.actor(slot).is_alive() {
                self.mark_edited(slot);
            }
        }
    }

    /// Ends a step: the poses become those that the next one starts from, and removed slots are freed.
    pub fn settle(&mut self) {
        if self.edited.iter().any(|&slot| !self.actor(slot).is_alive()) {
            self.drifting.retain(|&slot| self.actors[slot as usize].is_alive());
        }
        for index in 0..self.edited.len() {
            self.settle_edits(self.edited[index]);
        }
        for &slot in &self.dirty {
            let row = &mut self.actors[slot as usize];
            row.start = row.pose;
            row.flags.remove(ActorFlags::FOR_ONE_STEP);
        }
        self.dirty.clear();
        self.edited.clear();
        self.carried.clear();
    }

    fn settle_edits(&mut self, actor: u32) {
        let (mut last, mut slot) = (None, self.actor(actor).first_volume);
        while slot != NONE {
            let next = self.volume(slot).next;
            let row = &mut self.volumes[slot as usize];
            if row.is_alive() {
                row.settle();
                last = Some(slot);
            } else {
                row.release();
                retire(&mut row.generation, slot, &mut self.free_volumes);
                *self.link_after(actor, last) = next;
            }
            slot = next;
        }
        let row = &mut self.actors[actor as usize];
        row.settle();
        if !row.is_alive() {
            retire(&mut row.generation, actor, &mut self.free_actors);
        }
    }

    /// Gives every actor a mask of its own, for a copy of the store in another world.
    pub fn renew_masks(&mut self) {
        self.actors.iter_mut().for_each(|row| row.mask = Arc::default());
    }

    /// A volume's pose in the world, with every edit so far.
    pub fn volume_pose(&self, slot: u32) -> Pose3 {
        let row = self.volume(slot);
        self.pose(row.actor) * row.offset
    }
}

/// Frees a slot for its next generation. One that has run out of generations is never used again.
fn retire(generation: &mut NonZeroU32, slot: u32, free: &mut Vec<u32>) {
    if let Some(next) = generation.checked_add(1) {
        *generation = next;
        free.push(slot);
    }
}

//! The store in a snapshot.

use super::owners::SavedOwners;
use super::rows::VolumeFlags;
use super::{ActorRow, Ledger, Store, VolumeRow};
use crate::checksum::{Checksum, Summed};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::tables::{SavedFreeList, SavedRow, SavedTable, Slot, Table};

pub(crate) struct SavedStore {
    actors: SavedTable<ActorSlot, ActorRow>,
    volumes: SavedTable<VolumeSlot, VolumeRow>,
    owners: SavedOwners,
    free_actors: SavedFreeList<ActorSlot>,
    free_volumes: SavedFreeList<VolumeSlot>,
    ledger: Ledger,
    /// The number of its last list of removals. A restore drops the list itself.
    removals: u64,
}

impl Store {
    pub fn save(&self) -> SavedStore {
        let (actors, volumes) = (&self.actors, &self.volumes);
        let edited = self.edited().iter().copied();
        SavedStore {
            actors: self.actor_shadow.save(actors.len(), edited, |slot| actors.get(slot).cloned()),
            volumes: self.volume_shadow.save(volumes.len(), self.edited_volumes(), |slot| volumes.get(slot).cloned()),
            owners: self.owners.save(),
            free_actors: self.free_actors.save(),
            free_volumes: self.free_volumes.save(),
            ledger: self.ledger.clone(),
            removals: self.removals.serial,
        }
    }

    pub fn restore(&mut self, saved: &SavedStore) {
        self.note_edited();
        let actors = self.actor_shadow.restore(&saved.actors, self.actors.len(), []);
        write_rows(&mut self.actors, actors);
        let volumes = self.volume_shadow.restore(&saved.volumes, self.volumes.len(), []);
        write_rows(&mut self.volumes, volumes);
        self.owners.restore(&saved.owners);
        self.free_actors.restore(&saved.free_actors);
        self.free_volumes.restore(&saved.free_volumes);
        self.ledger.clone_from(&saved.ledger);
        self.drop_removals(saved.removals);
        self.repeats.end_watch();
    }

    /// Tells the shadows of the edited actors and their volumes. Call it before the list of them is emptied.
    pub(super) fn note_edited(&mut self) {
        self.actor_shadow.note_all(self.ledger.edited.iter().copied());
        // It is taken out while the store is read.
        let mut volume_shadow = std::mem::take(&mut self.volume_shadow);
        volume_shadow.note_all(self.edited_volumes());
        self.volume_shadow = volume_shadow;
    }
}

/// These tables have no gaps, so they end at the first slot with no row.
fn write_rows<S: Slot, T: Clone>(table: &mut Table<S, T>, rows: Vec<(S, Option<&T>)>) {
    for (slot, row) in rows {
        match (row, table.get_mut(slot)) {
            (Some(row), Some(live)) => live.clone_from(row),
            (Some(row), None) => drop(table.push(row.clone())),
            (None, _) => return table.truncate(slot),
        }
    }
}

impl Summed for SavedStore {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.actors).add(&self.volumes).add(&self.owners);
        // With the rows' generations, these decide the handles of what is added later.
        sum.add(self.ledger.first_generation().get());
        sum.add(&self.free_actors).add(&self.free_volumes);
    }
}

impl Summed for ActorRow {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.generation.get());
        if self.alive {
            sum.add(self.user_data).add(self.body_type as u8).add(self.touches_kin).add(self.first_volume);
        }
    }
}

impl Summed for VolumeRow {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.generation.get()).add(self.next);
        if self.is_alive() {
            sum.add(self.actor).add((self.flags - VolumeFlags::REGROUPED).bits());
            self.add_settings_to(sum);
        }
    }
}

impl SavedRow for ActorRow {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        let Self { user_data, generation, first_volume, last_volume, body_type, alive, touches_kin, edited } = *self;
        sum.add(user_data).add(generation.get()).add([first_volume, last_volume]).add(body_type as u8);
        sum.add([alive, touches_kin, edited]);
    }
}

impl SavedRow for VolumeRow {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        sum.add(self.generation.get()).add(self.next).add(self.actor).add(self.flags.bits());
        self.add_settings_to(sum);
    }
}

//! Each actor's atomic mask, and which of them the board has been given.
//!
//! A [`Mask`] follows one actor for life. Handles are issued again after a restore, so an actor is
//! told by its cell and not by its handle, and a snapshot keeps the cells. Two worlds must never write
//! one cell, so a world that restores another's snapshot makes a copy of each, and remembers it for the next time.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::mask::{Mask, MaskCell};
use super::mask_change::MaskChange;
#[cfg(feature = "validate")]
use crate::checksum::Checksum;
use crate::handle::{ActorId, ActorSlot};
use crate::tables::{SavedRow, SavedTable, Shadow, Slot, Table};

#[derive(Default)]
pub(super) struct Cells {
    /// Tells one world from another by its address.
    world: Arc<()>,
    cells: Table<ActorSlot, Option<Arc<MaskCell>>>,
    /// Whether the board has the cell. It is given one only when the actor first touches.
    announced: Table<ActorSlot, bool>,
    /// For the actors that were spawned in another world.
    originals: Table<ActorSlot, Option<Original>>,
    copies: Copies,
    shadow: Shadow<ActorSlot, SavedCell>,
}

/// The cell that an actor was spawned with, and the world in which that was.
#[derive(Clone)]
struct Original {
    cell: Arc<MaskCell>,
    world: Arc<()>,
}

/// This world's copies of other worlds' cells.
#[derive(Default)]
struct Copies {
    /// By the address of the original, which the `Weak` keeps from reuse.
    by_address: FxHashMap<usize, (Weak<MaskCell>, Arc<MaskCell>)>,
    /// How many were left when those whose originals are gone were last dropped.
    kept: usize,
}

pub(crate) struct SavedCells(SavedTable<ActorSlot, SavedCell>);

/// It names no copy, so that it means the same in every world.
struct SavedCell {
    original: Original,
    announced: bool,
}

impl Cells {
    pub fn add(&mut self, actor: ActorSlot) {
        *self.cells.row(actor) = Some(Arc::default());
        *self.announced.row(actor) = false;
        self.shadow.note(actor);
    }

    pub fn shrink(&mut self) {
        *self = Self { world: Arc::clone(&self.world), copies: std::mem::take(&mut self.copies), ..Self::default() };
    }

    pub fn mask(&self, actor: ActorSlot) -> Mask {
        self.cells.value(actor).cloned().map(Mask).unwrap_or_default()
    }

    pub fn save(&self) -> SavedCells {
        SavedCells(self.shadow.save(self.cells.len(), [], |actor| {
            let cell = self.cells.value(actor)?;
            let own = || Original { cell: Arc::clone(cell), world: Arc::clone(&self.world) };
            let original = self.originals.value(actor).cloned().unwrap_or_else(own);
            Some(SavedCell { original, announced: self.announced[actor] })
        }))
    }

    /// Adds to a step's batch the cells that the board has yet to get, and the removed actors that it has to drop.
    pub fn announce(&mut self, batch: &mut Batch, removed: impl Iterator<Item = ActorId>) {
        let Self { cells, announced, originals, shadow, .. } = self;
        for &MaskChange { actor, .. } in &batch.masks {
            if !std::mem::replace(&mut announced[actor.slot], true) {
                batch.arrivals.extend(cells[actor.slot].clone().map(|cell| (actor, cell)));
                shadow.note(actor.slot);
            }
        }
        for actor in removed {
            (cells[actor.slot], _) = (None, originals.take(actor.slot));
            batch.departures.extend(announced[actor.slot].then_some(actor));
            shadow.note(actor.slot);
        }
    }

    /// Goes back to saved cells, and writes the batch that gives new `masks` to those that differ and to
    /// these `actors`.
    pub fn restore(
        &mut self,
        saved: &SavedCells,
        mut actors: Vec<ActorSlot>,
        masks: impl Fn(ActorSlot) -> MaskChange,
        batch: &mut Batch,
    ) {
        for (actor, row) in self.shadow.restore(&saved.0, self.cells.len(), []) {
            let original = row.map(|row| &row.original);
            let foreign = original.filter(|original| !Arc::ptr_eq(&original.world, &self.world));
            let copy = foreign.map(|original| self.copies.of(&original.cell));
            *self.cells.row(actor) = copy.or_else(|| original.map(|original| Arc::clone(&original.cell)));
            *self.announced.row(actor) = row.is_some_and(|row| row.announced);
            self.originals.set(actor, foreign.cloned());
            actors.push(actor);
        }
        // Saving checks every live row against the snapshot's.
        #[cfg(feature = "validate")]
        self.save();

        actors.sort_unstable();
        actors.dedup();
        batch.restores = true;
        batch.replaced.extend(actors.iter().map(|actor| actor.index()));
        for (change, cell) in actors.into_iter().filter_map(|it| self.cells.value(it).map(|cell| (masks(it), cell))) {
            if self.announced[change.actor.slot] {
                batch.arrivals.push((change.actor, Arc::clone(cell)));
                batch.masks.push(change);
            } else {
                batch.idle.push(change.actor);
            }
        }
    }

    /// Checks that exactly these actors have cells, and that the cells show these masks once they are `published`.
    #[cfg(feature = "validate")]
    pub fn validate(&self, masks: impl Iterator<Item = MaskChange>, published: bool) {
        let mut count = 0;
        for MaskChange { actor, touching, combined, .. } in masks {
            let cell = self.cells.value(actor.slot).expect("each actor has a cell");
            assert!(touching.is_empty() || self.announced[actor.slot], "{actor} touches unannounced");
            assert!(
                !published || (cell.touching(), cell.combined()) == (touching, combined),
                "{actor}'s mask is wrong"
            );
            count += 1;
        }
        assert_eq!(self.cells.values().count(), count);
    }
}

impl Copies {
    /// The copy that this world has used for a cell before, or else a new one.
    fn of(&mut self, original: &Arc<MaskCell>) -> Arc<MaskCell> {
        if self.by_address.len() > 2 * self.kept {
            self.by_address.retain(|_, (original, _)| original.strong_count() > 0);
            self.kept = self.by_address.len();
        }
        let entry = self.by_address.entry(Arc::as_ptr(original).addr());
        Arc::clone(&entry.or_insert_with(|| (Arc::downgrade(original), Arc::default())).1)
    }
}

impl SavedRow for SavedCell {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        let Original { cell, world } = &self.original;
        sum.add([Arc::as_ptr(cell).addr(), Arc::as_ptr(world).addr()]).add(self.announced);
    }
}

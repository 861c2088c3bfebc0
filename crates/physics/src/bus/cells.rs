//! Each actor's atomic mask, and which of them the board has been given.
//!
//! A [`Mask`] follows one actor for life. Handles are issued again after a restore, so an actor is
//! told by its cell and not by its handle, and a snapshot keeps the cells. Two worlds must never write
//! one cell, so a world that restores another's snapshot makes a copy of each, and remembers it for the next time.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::mask::{Mask, MaskCell};
use crate::handle::{ActorId, ActorSlot};
use crate::mask_change::MaskChange;
use crate::table::Table;

#[derive(Default)]
pub(super) struct Cells {
    current: SavedCells,
    /// This world's copies of other worlds' cells, by the address of the original, which the `Weak` keeps from reuse.
    copies: FxHashMap<usize, (Weak<MaskCell>, Arc<MaskCell>)>,
}

#[derive(Clone, Default)]
pub(crate) struct SavedCells {
    /// Tells one world from another by its address.
    world: Arc<()>,
    cells: Table<ActorSlot, Option<Arc<MaskCell>>>,
    /// Whether the board has the cell. It is given one only when the actor first touches.
    announced: Table<ActorSlot, bool>,
    /// For an actor that was spawned in another world, the cell that it was given there.
    originals: Table<ActorSlot, Option<Arc<MaskCell>>>,
}

impl SavedCells {
    /// The cell that the actor was spawned with, in whichever world.
    fn original(&self, actor: ActorSlot) -> Option<&Arc<MaskCell>> {
        self.originals.value(actor).or(self.cells.value(actor))
    }
}

impl Cells {
    pub fn add(&mut self, actor: ActorSlot) {
        *self.current.cells.row(actor) = Some(Arc::default());
        *self.current.announced.row(actor) = false;
    }

    pub fn shrink(&mut self) {
        self.current = SavedCells { world: Arc::clone(&self.current.world), ..SavedCells::default() };
    }

    pub fn mask(&self, actor: ActorSlot) -> Mask {
        self.current.cells.value(actor).cloned().map(Mask).unwrap_or_default()
    }

    pub fn save(&self) -> SavedCells {
        self.current.clone()
    }

    /// Adds to a step's batch the cells that the board has yet to get, and the removed actors that it has to drop.
    pub fn announce(&mut self, batch: &mut Batch, removed: impl Iterator<Item = ActorId>) {
        let SavedCells { cells, announced, originals, .. } = &mut self.current;
        for &MaskChange { actor, .. } in &batch.masks {
            if !std::mem::replace(&mut announced[actor.slot], true) {
                batch.arrivals.extend(cells[actor.slot].clone().map(|cell| (actor, cell)));
            }
        }
        for actor in removed {
            (cells[actor.slot], _) = (None, originals.take(actor.slot));
            batch.departures.extend(announced[actor.slot].then_some(actor));
        }
    }

    /// Goes back to saved cells, and writes the batch that gives them these masks.
    pub fn restore(&mut self, saved: &SavedCells, masks: impl Iterator<Item = MaskChange>, batch: &mut Batch) {
        let is_own = Arc::ptr_eq(&saved.world, &self.current.world);
        self.current = if is_own { saved.clone() } else { self.copy_of(saved) };
        batch.restores = true;
        for change in masks {
            let actor = change.actor;
            if self.current.announced[actor.slot] {
                batch.arrivals.extend(self.current.cells[actor.slot].clone().map(|cell| (actor, cell)));
                batch.masks.push(change);
            } else {
                batch.idle.push(actor);
            }
        }
    }

    /// Another world's cells as this world's: the ones that it has used for the same actors before, or else new ones.
    fn copy_of(&mut self, foreign: &SavedCells) -> SavedCells {
        self.copies.retain(|_, (original, _)| original.strong_count() > 0);
        let mut own = SavedCells { world: Arc::clone(&self.current.world), ..foreign.clone() };
        for (actor, _) in foreign.cells.values() {
            let Some(original) = foreign.original(actor) else { continue };
            // One of this world's own actors can come back in another world's snapshot.
            let is_here = self.current.original(actor).is_some_and(|known| Arc::ptr_eq(known, original));
            own.cells[actor] = if is_here {
                self.current.cells[actor].clone()
            } else {
                let copy = self.copies.entry(Arc::as_ptr(original).addr());
                Some(Arc::clone(&copy.or_insert_with(|| (Arc::downgrade(original), Arc::default())).1))
            };
            *own.originals.row(actor) = Some(Arc::clone(original));
        }
        own
    }

    /// Checks that exactly these actors have cells, and that the cells show these masks once they are `published`.
    #[cfg(feature = "validate")]
    pub fn validate(&self, masks: impl Iterator<Item = MaskChange>, published: bool) {
        let mut count = 0;
        for MaskChange { actor, touching, combined, .. } in masks {
            let cell = self.current.cells.value(actor.slot).expect("each actor has a cell");
            assert!(touching.is_empty() || self.current.announced[actor.slot], "{actor} touches unannounced");
            assert!(
                !published || (cell.touching(), cell.combined()) == (touching, combined),
                "{actor}'s mask is wrong"
            );
            count += 1;
        }
        assert_eq!(self.current.cells.values().count(), count);
    }
}

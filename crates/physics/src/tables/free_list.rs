//! A stack of free slots. A snapshot shares the part of it that has not changed, however long it once grew.

use std::ops::Deref;

use super::{SavedRow, SavedTable, Shadow, Slot, slot};
use crate::checksum::{Checksum, Summed};

const PAGE: usize = 64;

slot! {
    PageNumber
}

pub(crate) struct FreeList<S> {
    slots: Vec<S>,
    shadow: Shadow<PageNumber, Page<S>>,
}

pub(crate) struct SavedFreeList<S> {
    pages: SavedTable<PageNumber, Page<S>>,
    len: usize,
}

/// Only the last can have fewer than [`PAGE`] slots.
struct Page<S>(Box<[S]>);

impl<S> Default for FreeList<S> {
    fn default() -> Self {
        Self { slots: Vec::new(), shadow: Shadow::default() }
    }
}

impl<S> Deref for FreeList<S> {
    type Target = [S];

    fn deref(&self) -> &[S] {
        &self.slots
    }
}

impl<S: Slot + Ord> FreeList<S> {
    pub fn push(&mut self, slot: S) {
        self.shadow.note(PageNumber::new(self.slots.len() / PAGE));
        self.slots.push(slot);
    }

    pub fn pop(&mut self) -> Option<S> {
        let slot = self.slots.pop()?;
        self.shadow.note(PageNumber::new(self.slots.len() / PAGE));
        Some(slot)
    }

    /// Sorts the slots from this place on. They must have been pushed since it was last saved.
    pub fn sort_from(&mut self, place: usize) {
        self.slots[place..].sort_unstable();
    }

    pub fn save(&self) -> SavedFreeList<S> {
        let read = |page: PageNumber| self.slots.chunks(PAGE).nth(page.index()).map(|slots| Page(slots.into()));
        SavedFreeList { pages: self.shadow.save(self.slots.len().div_ceil(PAGE), [], read), len: self.slots.len() }
    }

    pub fn restore(&mut self, saved: &SavedFreeList<S>) {
        let pages = self.shadow.restore(&saved.pages, self.slots.len().div_ceil(PAGE), []);
        self.slots.resize(saved.len, S::new(0));
        for (number, Page(slots)) in pages.into_iter().filter_map(|(number, page)| Some((number, page?))) {
            self.slots[number.index() * PAGE..][..slots.len()].copy_from_slice(slots);
        }
    }
}

impl<S: Slot> Summed for SavedFreeList<S> {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.pages);
    }
}

impl<S: Slot> Summed for Page<S> {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(self.0.iter().map(|slot| slot.index()));
    }
}

impl<S: Slot> SavedRow for Page<S> {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        sum.add(self);
    }
}

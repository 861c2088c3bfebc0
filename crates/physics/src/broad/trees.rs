//! Trees of the index's boxes, for games that ask many queries. A long ray crosses them much sooner than the grids.
//!
//! One tree has the level, which is the volumes of fixed actors, and is kept. The other has the rest,
//! and is built anew in each step, but only while there are enough queries to repay that.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::index::Index;
use crate::bvh::{AabbItem, AabbTree};
use crate::geometry::{Corridor, Visitor};
use crate::handle::VolumeSlot;
use crate::model::BodyKind;
use crate::store::Store;
use crate::tables::{self, Slot};

/// A query through the trees saves about as much as it costs to put this many boxes into one.
const BOXES_PER_QUERY: usize = 8;

/// How many queries a step are expected of a game that has just asked its first.
const FIRST_GUESS: usize = 512;

#[derive(Default)]
pub(super) struct Trees {
    /// From the first query on.
    built: OnceLock<Built>,
    /// Since the last step. Counting stops once there are enough, so that threads do not fight over it.
    queries: AtomicUsize,
}

#[derive(Default)]
struct Built {
    level: AabbTree,
    /// By volume slot: whether the level's tree has it where it is.
    in_level: Vec<bool>,
    level_count: usize,
    /// How many volumes have joined or left the level since its tree was built.
    level_changes: usize,
    rest: AabbTree,
    /// Whether the two trees have every volume. If not, queries use the grids.
    is_whole: bool,
    /// How many queries in a step repay building the rest's tree.
    worthwhile: usize,
    items: Vec<AabbItem>,
}

impl Trees {
    /// Takes in the changes of a step, once the index has.
    pub fn update(&mut self, index: &Index, store: &Store) {
        let queries = std::mem::take(self.queries.get_mut());
        let Some(built) = self.built.get_mut() else { return };
        built.note_moved(index);
        // What has left the index is still in the trees, which only costs a test.
        if !built.is_whole {
            built.renew(index, store, queries);
        }
    }

    /// Takes in further changes of the same step.
    pub fn revise(&mut self, index: &Index, store: &Store) {
        let Some(built) = self.built.get_mut() else { return };
        let was_whole = built.is_whole;
        built.note_moved(index);
        if was_whole && !built.is_whole {
            built.renew(index, store, usize::MAX / BOXES_PER_QUERY);
        }
    }

    /// Takes in a restore, once the index has. The store now has slots for so many `volumes`.
    pub fn restore(&mut self, index: &Index, volumes: usize) {
        let Some(built) = self.built.get_mut() else { return };
        built.note_moved(index);
        // Either tree may hold a slot that the store no longer has.
        built.is_whole = false;
        if built.in_level.len() > volumes {
            self.built.take();
        }
    }

    /// Shows the visitor the volumes in the corridor, and returns true, unless the trees are out of date.
    #[inline]
    pub fn find_in(&self, index: &Index, store: &Store, corridor: &Corridor, visitor: &mut impl Visitor<u32>) -> bool {
        let built = self.built.get_or_init(|| Built::new(index, store));
        if self.queries.load(Relaxed) < built.worthwhile * 2 {
            self.queries.fetch_add(1, Relaxed);
        }
        if built.is_whole {
            corridor.walk(&built.level, visitor);
            corridor.walk(&built.rest, visitor);
        }
        built.is_whole
    }
}

impl Built {
    #[cold]
    fn new(index: &Index, store: &Store) -> Self {
        let mut built = Self::default();
        built.renew_level(index, store);
        built.renew(index, store, FIRST_GUESS);
        built
    }

    fn note_moved(&mut self, index: &Index) {
        for &slot in index.layers.iter().flat_map(|layer| &layer.moved) {
            self.is_whole = false;
            if self.in_level.get_mut(slot as usize).is_some_and(std::mem::take) {
                (self.level_count, self.level_changes) = (self.level_count - 1, self.level_changes + 1);
            }
        }
    }

    fn renew(&mut self, index: &Index, store: &Store, queries: usize) {
        let filed: usize = index.layers.iter().map(|layer| layer.members.len()).sum();
        // The level is only looked through, which costs far less.
        self.worthwhile = 1 + (filed.saturating_sub(self.level_count) + filed / 64) / BOXES_PER_QUERY;
        // A new level may be what makes the rest so many, so with many queries it is worth a look in any case.
        if queries < self.worthwhile.min(FIRST_GUESS) {
            return;
        }
        self.collect(index, |built, slot| !built.has_in_level(slot));
        let joined = self.items.iter().filter(|item| is_fixed(store, item.number())).count();
        if joined + self.level_changes > 64 + self.level_count / 16 {
            self.renew_level(index, store);
            self.collect(index, |built, slot| !built.has_in_level(slot));
        }
        self.is_whole = self.items.len() <= BOXES_PER_QUERY * queries;
        if self.is_whole {
            self.rest.rebuild(&mut self.items, 1);
        }
    }

    fn renew_level(&mut self, index: &Index, store: &Store) {
        self.collect(index, |_, slot| is_fixed(store, slot));
        self.in_level.clear();
        self.items.iter().for_each(|item| *tables::row(&mut self.in_level, item.number() as usize) = true);
        (self.level_count, self.level_changes) = (self.items.len(), 0);
        self.level.rebuild(&mut std::mem::take(&mut self.items), 1);
    }

    fn has_in_level(&self, slot: u32) -> bool {
        self.in_level.get(slot as usize) == Some(&true)
    }

    fn collect(&mut self, index: &Index, wanted: impl Fn(&Self, u32) -> bool) {
        let mut items = std::mem::take(&mut self.items);
        let slots = index.layers.iter().flat_map(|layer| &layer.members).filter(|&&slot| wanted(self, slot));
        items.clear();
        items.extend(slots.map(|&slot| AabbItem::new(slot, index.nodes[slot as usize].bounds().into())));
        self.items = items;
    }
}

fn is_fixed(store: &Store, slot: u32) -> bool {
    store.actor(store.volume(VolumeSlot::new(slot as usize)).actor()).kind() == BodyKind::Fixed
}

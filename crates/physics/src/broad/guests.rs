//! Counts the volumes in the shared layers, so that a kind of which there are many gets a layer of its own after all.
//!
//! In a shared layer, kinds that the whitelist keeps apart search each other in vain.

use rustc_hash::FxHashMap;

use crate::group::Groups;

#[derive(Default)]
pub(super) struct Guests {
    /// By volume slot: the groups that it looks for.
    kinds: FxHashMap<u32, Groups>,
    counts: FxHashMap<Groups, usize>,
}

impl Guests {
    pub fn count(&self, wants: Groups) -> usize {
        self.counts.get(&wants).copied().unwrap_or(0)
    }

    pub fn add(&mut self, slot: u32, wants: Groups) {
        self.kinds.insert(slot, wants);
        *self.counts.entry(wants).or_default() += 1;
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(wants) = self.kinds.remove(&slot) else { return };
        match self.count(wants) {
            1 => self.counts.remove(&wants),
            count => self.counts.insert(wants, count - 1),
        };
    }
}

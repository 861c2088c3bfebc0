//! A table in which few slots have a value, and whose values are found without looking at the empty rows.

use crate::tables::{self, Slot, Table};

pub(super) struct Sparse<S, T> {
    rows: Table<S, Option<T>>,
    /// A bit for each slot that has a value.
    filled: Vec<u64>,
}

impl<S, T> Default for Sparse<S, T> {
    fn default() -> Self {
        Self { rows: Table::default(), filled: Vec::new() }
    }
}

impl<S: Slot, T: Clone> Sparse<S, T> {
    #[inline]
    pub fn value(&self, slot: S) -> Option<&T> {
        self.rows.value(slot)
    }

    #[inline]
    pub fn value_mut(&mut self, slot: S) -> Option<&mut T> {
        self.rows.value_mut(slot)
    }

    pub fn insert(&mut self, slot: S, value: T) {
        *self.rows.row(slot) = Some(value);
        *tables::row(&mut self.filled, slot.index() / 64) |= 1 << (slot.index() % 64);
    }

    pub fn take(&mut self, slot: S) -> Option<T> {
        let value = self.rows.take(slot)?;
        self.filled[slot.index() / 64] &= !(1 << (slot.index() % 64));
        Some(value)
    }

    /// In the order of the slots.
    pub fn values(&self) -> impl Iterator<Item = (S, &T)> {
        filled_slots(&self.filled).filter_map(|slot| Some((slot, self.rows.value(slot)?)))
    }

    pub fn save(&self) -> Vec<(S, T)> {
        self.values().map(|(slot, value)| (slot, value.clone())).collect()
    }

    pub fn restore(&mut self, saved: &[(S, T)]) {
        filled_slots(&self.filled).for_each(|slot: S| self.rows[slot] = None);
        self.filled.fill(0);
        saved.iter().for_each(|(slot, value)| self.insert(*slot, value.clone()));
    }
}

fn filled_slots<S: Slot>(filled: &[u64]) -> impl Iterator<Item = S> {
    filled.iter().enumerate().filter(|&(_, &bits)| bits != 0).flat_map(|(word, &bits)| {
        let without_lowest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        let lowest = move |bits: u64| S::new(64 * word + bits.trailing_zeros() as usize);
        std::iter::successors(Some(bits), without_lowest).map(lowest)
    })
}

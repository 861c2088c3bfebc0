//! A table in which few slots have a value, and whose values are found without looking at the empty rows.

use crate::tables::{self, SavedRow, SavedTable, Shadow, Slot, Table};

pub(super) struct Sparse<S, T> {
    rows: Table<S, Option<T>>,
    /// A bit for each slot that has a value.
    filled: Vec<u64>,
    shadow: Shadow<S, T>,
}

impl<S, T> Default for Sparse<S, T> {
    fn default() -> Self {
        Self { rows: Table::default(), filled: Vec::new(), shadow: Shadow::default() }
    }
}

impl<S: Slot + Ord, T: Clone + SavedRow> Sparse<S, T> {
    #[inline]
    pub fn value(&self, slot: S) -> Option<&T> {
        self.rows.value(slot)
    }

    #[inline]
    pub fn value_mut(&mut self, slot: S) -> Option<&mut T> {
        let value = self.rows.value_mut(slot)?;
        self.shadow.note(slot);
        Some(value)
    }

    pub fn insert(&mut self, slot: S, value: T) {
        self.shadow.note(slot);
        self.replace(slot, Some(value));
    }

    pub fn take(&mut self, slot: S) -> Option<T> {
        self.value_mut(slot)?;
        self.replace(slot, None)
    }

    /// In the order of the slots.
    pub fn values(&self) -> impl Iterator<Item = (S, &T)> {
        filled_slots(&self.filled).filter_map(|slot| Some((slot, self.rows.value(slot)?)))
    }

    pub fn save(&self) -> SavedTable<S, T> {
        self.shadow.save(self.rows.len(), [], |slot| self.rows.value(slot).cloned())
    }

    /// Returns the slots that it has written, each with the value that it had.
    pub fn restore(&mut self, saved: &SavedTable<S, T>) -> Vec<(S, Option<T>)> {
        let rows = self.shadow.restore(saved, self.rows.len(), []);
        rows.into_iter().map(|(slot, value)| (slot, self.replace(slot, value.cloned()))).collect()
    }

    fn replace(&mut self, slot: S, value: Option<T>) -> Option<T> {
        let (word, bit) = (tables::row(&mut self.filled, slot.index() / 64), slot.index() % 64);
        *word = *word & !(1 << bit) | u64::from(value.is_some()) << bit;
        std::mem::replace(self.rows.row(slot), value)
    }
}

fn filled_slots<S: Slot>(filled: &[u64]) -> impl Iterator<Item = S> {
    filled.iter().enumerate().filter(|&(_, &bits)| bits != 0).flat_map(|(word, &bits)| {
        let without_lowest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        let lowest = move |bits: u64| S::new(64 * word + bits.trailing_zeros() as usize);
        std::iter::successors(Some(bits), without_lowest).map(lowest)
    })
}

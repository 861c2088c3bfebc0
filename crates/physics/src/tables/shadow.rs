//! Keeps a live table and its saved versions in step, at a cost that follows the rows that have changed.
//!
//! A table's *shadow* is the version that was last saved or restored, and the slots whose rows have changed since.
//! There is none until the first snapshot, checksum or restore, and until then noting a change does nothing.
//!
//! The table's owner must [`note`](Shadow::note) every row that it changes. It may put that off for the rows that it
//! lists anyway, such as the moved actors, until it empties the list. Meanwhile it passes them in as `pending`.

use parking_lot::Mutex;

use super::SavedTable;
#[cfg(feature = "validate")]
use crate::checksum::Checksum;
use crate::tables::{Slot, Table};

/// A row of a [`SavedTable`].
pub(crate) trait SavedRow {
    /// Adds all that a restore must bring back, including what the world's checksum leaves out.
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum);
}

/// The lock is for saving, which any number of threads may do at once. Nothing else has to take it.
pub(crate) struct Shadow<S, T>(Mutex<Option<Version<S, T>>>);

struct Version<S, T> {
    rows: SavedTable<S, T>,
    /// The slots whose live rows may differ from `rows`, each once.
    changed: Vec<S>,
    is_changed: Table<S, bool>,
}

impl<S, T> Default for Shadow<S, T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<S: Slot + Ord, T: SavedRow> Shadow<S, T> {
    /// For a live table that holds exactly these rows.
    pub fn of(rows: &SavedTable<S, T>) -> Self {
        Self(Mutex::new(Some(Version { rows: rows.clone(), ..Version::all_changed(0) })))
    }

    #[inline]
    pub fn note(&mut self, slot: S) {
        self.note_all([slot]);
    }

    #[inline]
    pub fn note_all(&mut self, slots: impl IntoIterator<Item = S>) {
        if let Some(version) = self.0.get_mut() {
            version.note_all(slots);
        }
    }

    /// Saves a table of `len` slots. `read` copies a live row, or gives `None` for one that holds nothing.
    pub fn save(
        &self,
        len: usize,
        pending: impl IntoIterator<Item = S>,
        read: impl Fn(S) -> Option<T>,
    ) -> SavedTable<S, T> {
        let mut version = self.0.lock();
        let version = version.get_or_insert_with(|| Version::all_changed(len));
        let changed = version.take_changed(pending);
        version.rows = version.rows.with(&changed, &read);
        #[cfg(feature = "validate")]
        validate(&version.rows, len, read);
        version.rows.clone()
    }

    /// Lists, in order, the rows to write into a table of `len` slots to make it the `saved` one. `None` empties a row.
    #[must_use]
    pub fn restore<'a>(
        &mut self,
        saved: &'a SavedTable<S, T>,
        len: usize,
        pending: impl IntoIterator<Item = S>,
    ) -> Vec<(S, Option<&'a T>)> {
        let version = self.0.get_mut().get_or_insert_with(|| Version::all_changed(len));
        let mut rows = saved.unshared_with(&std::mem::replace(&mut version.rows, saved.clone()));
        let mut changed = version.take_changed(pending);
        changed.retain(|slot| rows.binary_search_by_key(slot, |&(slot, _)| slot).is_err());
        rows.extend(changed.into_iter().map(|slot| (slot, saved.get(slot))));
        rows.sort_by_key(|&(slot, _)| slot);
        rows
    }
}

impl<S: Slot + Ord, T> Version<S, T> {
    fn all_changed(len: usize) -> Self {
        let mut version = Self { rows: SavedTable::default(), changed: Vec::new(), is_changed: Table::default() };
        version.note_all((0..len).map(S::new));
        version
    }

    #[inline(never)]
    fn note_all(&mut self, slots: impl IntoIterator<Item = S>) {
        self.changed.extend(slots.into_iter().filter(|&slot| !std::mem::replace(self.is_changed.row(slot), true)));
    }

    /// Empties the list of changed slots, and gives them in order with the pending ones.
    fn take_changed(&mut self, pending: impl IntoIterator<Item = S>) -> Vec<S> {
        self.note_all(pending);
        self.changed.iter().for_each(|&slot| self.is_changed[slot] = false);
        self.changed.sort_unstable();
        std::mem::take(&mut self.changed)
    }
}

/// Checks a saved table against a plain copy of every live row.
#[cfg(feature = "validate")]
fn validate<S: Slot, T: SavedRow>(saved: &SavedTable<S, T>, len: usize, read: impl Fn(S) -> Option<T>) {
    let hash = |row: &T| Checksum::of(|sum| row.add_every_field_to(sum));
    let (name, mut rows) = (std::any::type_name::<T>(), saved.unshared_with(&SavedTable::default()).into_iter());
    for (index, live) in (0..len).filter_map(|index| Some((index, read(S::new(index))?))) {
        let saved = rows.next().map(|(slot, row)| (slot.index(), row.map(hash)));
        assert_eq!(saved, Some((index, Some(hash(&live)))), "a {name} has changed unnoted");
    }
    assert!(rows.next().is_none(), "a {name} has gone unnoted");
}

//! Tables with a row for each actor or each volume.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// The number of a row. Each kind of table has its own type of slot, so that one cannot be taken for another.
pub(crate) trait Slot: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares a type of [`Slot`].
macro_rules! slot {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        impl $crate::tables::Slot for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub(crate) use slot;

#[derive(Clone, Debug)]
pub(crate) struct Table<S, T> {
    rows: Vec<T>,
    slot: PhantomData<fn(S)>,
}

impl<S, T> Default for Table<S, T> {
    fn default() -> Self {
        Self { rows: Vec::new(), slot: PhantomData }
    }
}

impl<S: Slot, T> Table<S, T> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    pub fn get(&self, slot: S) -> Option<&T> {
        self.rows.get(slot.index())
    }

    #[inline]
    pub fn get_mut(&mut self, slot: S) -> Option<&mut T> {
        self.rows.get_mut(slot.index())
    }

    pub fn push(&mut self, row: T) -> S {
        push(&mut self.rows, row);
        S::new(self.rows.len() - 1)
    }

    /// Appends a row to a table whose size swings from step to step, which then settles in fewer allocations.
    pub fn push_doubling(&mut self, row: T) {
        self.rows.push(row);
    }

    /// Drops the rows from this slot on.
    pub fn truncate(&mut self, end: S) {
        self.rows.truncate(end.index());
    }

    /// The row of this slot, after adding default rows up to it.
    #[inline]
    pub fn row(&mut self, slot: S) -> &mut T
    where
        T: Default,
    {
        row(&mut self.rows, slot.index())
    }

    pub fn iter(&self) -> impl Iterator<Item = (S, &T)> {
        self.rows.iter().enumerate().map(|(index, row)| (S::new(index), row))
    }
}

/// A table in which few slots have a value. It is only as long as the highest of them needs.
impl<S: Slot, T> Table<S, Option<T>> {
    #[inline]
    pub fn value(&self, slot: S) -> Option<&T> {
        self.get(slot)?.as_ref()
    }

    #[inline]
    pub fn value_mut(&mut self, slot: S) -> Option<&mut T> {
        self.get_mut(slot)?.as_mut()
    }

    /// Grows the table only for a value.
    pub fn set(&mut self, slot: S, value: Option<T>) {
        match value {
            Some(_) => *self.row(slot) = value,
            None => drop(self.take(slot)),
        }
    }

    pub fn take(&mut self, slot: S) -> Option<T> {
        self.get_mut(slot)?.take()
    }

    pub fn values(&self) -> impl Iterator<Item = (S, &T)> {
        self.iter().filter_map(|(slot, row)| Some((slot, row.as_ref()?)))
    }
}

impl<S: Slot, T> Index<S> for Table<S, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: S) -> &T {
        &self.rows[slot.index()]
    }
}

impl<S: Slot, T> IndexMut<S> for Table<S, T> {
    #[inline]
    fn index_mut(&mut self, slot: S) -> &mut T {
        &mut self.rows[slot.index()]
    }
}

/// Makes room for `len` rows, growing by a sixteenth: doubling would nearly double the bytes per actor.
#[inline]
fn make_room<T>(rows: &mut Vec<T>, len: usize) {
    if len > rows.capacity() {
        rows.reserve_exact(len - rows.len() + len / 16 + 16);
    }
}

/// Appends to a list that can come to hold every actor or volume.
#[inline]
pub(crate) fn push<T>(rows: &mut Vec<T>, row: T) {
    make_room(rows, rows.len() + 1);
    rows.push(row);
}

/// The row at `index`, after adding default rows up to it.
#[inline]
pub(crate) fn row<T: Default>(rows: &mut Vec<T>, index: usize) -> &mut T {
    if index >= rows.len() {
        make_room(rows, index + 1);
        rows.resize_with(index + 1, T::default);
    }
    &mut rows[index]
}

//! A table as a snapshot keeps it: read-only, and sharing with other snapshots every row that has not changed.
//!
//! It is a tree in which each hexadecimal digit of a slot picks one of sixteen children. A new version makes new
//! nodes only above the rows that have changed. So two versions differ only where their pointers do, and each node
//! can remember the checksum of the rows below it.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use crate::checksum::{Checksum, Summed};
use crate::tables::Slot;

const DIGIT_BITS: u32 = 4;
const CHILDREN: usize = 1 << DIGIT_BITS;

pub(crate) struct SavedTable<S, T> {
    root: Link<T>,
    slot: PhantomData<fn(S)>,
}

/// `None` where there are no rows.
type Link<T> = Option<Arc<Node<T>>>;

struct Node<T> {
    content: Content<T>,
    /// The sum of the hashes of its rows, from when it is first asked for.
    sum: OnceLock<u64>,
}

enum Content<T> {
    Row(T),
    Branch([Link<T>; CHILDREN]),
}

/// The slots below one node: `first`, and all that differ from it only in the lowest `bits`.
#[derive(Clone, Copy)]
struct Reach {
    first: usize,
    bits: u32,
}

impl Reach {
    const ALL: Self = Self { first: 0, bits: u32::BITS };

    /// Which child has this slot.
    fn digit(self, slot: impl Slot) -> usize {
        (slot.index() >> (self.bits - DIGIT_BITS)) % CHILDREN
    }

    fn child(self, digit: usize) -> Self {
        let bits = self.bits - DIGIT_BITS;
        Self { first: self.first | digit << bits, bits }
    }
}

impl<S, T> Default for SavedTable<S, T> {
    fn default() -> Self {
        Self { root: None, slot: PhantomData }
    }
}

impl<S, T> Clone for SavedTable<S, T> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), slot: PhantomData }
    }
}

impl<S: Slot, T> SavedTable<S, T> {
    pub fn get(&self, slot: S) -> Option<&T> {
        let (mut link, mut reach) = (&self.root, Reach::ALL);
        while reach.bits > 0 {
            let digit = reach.digit(slot);
            (link, reach) = (child(link, digit), reach.child(digit));
        }
        row(link)
    }

    /// A version that has what `read` gives for these slots, which must be in order.
    pub(super) fn with(&self, slots: &[S], read: &impl Fn(S) -> Option<T>) -> Self {
        let root = if slots.is_empty() { self.root.clone() } else { rewrite(&self.root, Reach::ALL, slots, read) };
        Self { root, slot: PhantomData }
    }

    /// In order, the slots whose rows `other` does not share, with this version's row.
    pub(super) fn unshared_with(&self, other: &Self) -> Vec<(S, Option<&T>)> {
        let mut rows = Vec::new();
        list_unshared(&self.root, &other.root, Reach::ALL, &mut rows);
        rows
    }
}

/// Only the rows that no earlier checksum has covered are hashed.
impl<S: Slot, T: Summed> Summed for SavedTable<S, T> {
    fn add_to(&self, sum: &mut Checksum) {
        let total = sum_below(&self.root, Reach::ALL);
        #[cfg(feature = "validate")]
        {
            let rows = self.unshared_with(&Self::default());
            let hashes = rows.into_iter().filter_map(|(slot, row)| Some(hash_row(slot.index(), row?)));
            assert_eq!(total, hashes.fold(0, u64::wrapping_add), "a remembered sum is out of date");
        }
        sum.add(total);
    }
}

fn row<T>(link: &Link<T>) -> Option<&T> {
    match &link.as_ref()?.content {
        Content::Row(row) => Some(row),
        Content::Branch(_) => None,
    }
}

fn child<T>(link: &Link<T>, digit: usize) -> &Link<T> {
    match link.as_ref().map(|node| &node.content) {
        Some(Content::Branch(children)) => &children[digit],
        _ => &None,
    }
}

fn rewrite<S: Slot, T>(old: &Link<T>, reach: Reach, mut slots: &[S], read: &impl Fn(S) -> Option<T>) -> Link<T> {
    let content = if reach.bits == 0 {
        Content::Row(read(S::new(reach.first))?)
    } else {
        let children: [Link<T>; CHILDREN] = std::array::from_fn(|digit| {
            let count = slots.iter().take_while(|&&slot| reach.digit(slot) == digit).count();
            let below;
            (below, slots) = slots.split_at(count);
            let old = child(old, digit);
            if below.is_empty() { old.clone() } else { rewrite(old, reach.child(digit), below, read) }
        });
        if children.iter().all(Option::is_none) {
            return None;
        }
        Content::Branch(children)
    };
    Some(Arc::new(Node { content, sum: OnceLock::new() }))
}

fn list_unshared<'a, S: Slot, T>(mine: &'a Link<T>, other: &Link<T>, reach: Reach, rows: &mut Vec<(S, Option<&'a T>)>) {
    if mine.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr) {
        return;
    }
    if reach.bits == 0 {
        return rows.push((S::new(reach.first), row(mine)));
    }
    for digit in 0..CHILDREN {
        list_unshared(child(mine, digit), child(other, digit), reach.child(digit), rows);
    }
}

#[inline]
fn sum_below<T: Summed>(link: &Link<T>, reach: Reach) -> u64 {
    let Some(node) = link else { return 0 };
    *node.sum.get_or_init(|| match &node.content {
        Content::Row(row) => hash_row(reach.first, row),
        Content::Branch(children) => {
            let sums = children.iter().enumerate().map(|(digit, child)| sum_below(child, reach.child(digit)));
            sums.fold(0, u64::wrapping_add)
        }
    })
}

fn hash_row(index: usize, row: &impl Summed) -> u64 {
    Checksum::of(|sum| (index, row).add_to(sum))
}

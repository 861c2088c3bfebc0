//! Containers with a row for each actor or volume, live and as snapshots keep them.

mod changed_since_query;
mod children;
mod free_list;
mod saved_table;
mod shadow;
mod table;

pub(crate) use changed_since_query::ChangedSinceQuery;
pub(crate) use children::{Children, with_descendants};
pub(crate) use free_list::{FreeList, SavedFreeList};
pub(crate) use saved_table::SavedTable;
pub(crate) use shadow::{SavedRow, Shadow};
pub(crate) use table::{Slot, Table, push, row, slot};

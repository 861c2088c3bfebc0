//! Some records of one step, to be found by their volumes or by their boxes.

use super::Record;
use crate::bvh::AabbTree;
use crate::geometry::{Corridor, Visitor};
use crate::handle::VolumeSlot;

pub(crate) struct StepRecords {
    /// In the order of their slots.
    records: Box<[Record]>,
    tree: AabbTree,
}

impl StepRecords {
    pub(super) fn new(mut records: Vec<Record>) -> Self {
        records.sort_unstable_by_key(|record| record.side().volume.slot);
        let tree =
            if records.is_empty() { AabbTree::default() } else { AabbTree::new(records.iter().map(Record::aabb), 1) };
        Self { records: records.into(), tree }
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    pub(super) fn get(&self, volume: VolumeSlot) -> Option<&Record> {
        Some(&self.records[self.records.binary_search_by_key(&volume, |record| record.side().volume.slot).ok()?])
    }

    /// Shows the visitor the places, among the [records](Self::records), of those that may be in the corridor.
    #[inline]
    pub fn find_in(&self, corridor: &Corridor, visitor: &mut impl Visitor<u32>) {
        corridor.walk(&self.tree, visitor);
    }
}

//! The handles that the last step retired, so that `Combat` can forget them without checking all that it holds.

use crate::handle::{ActorId, VolumeId};

/// It decides nothing in a step, and is no part of the checksum.
#[derive(Default)]
pub(crate) struct Removals {
    /// Counts the lists so far. Whoever has not seen the one before this has missed some removals.
    pub serial: u64,
    pub actors: Vec<ActorId>,
    pub volumes: Vec<VolumeId>,
}

impl Removals {
    pub(super) fn begin_list(&mut self) {
        self.serial += 1;
        self.actors.clear();
        self.volumes.clear();
    }
}

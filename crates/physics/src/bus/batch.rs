//! What one step hands to the publisher: finished deltas, which need no access to the world.

use std::sync::Arc;

use super::mask::MaskCell;
use super::mask_change::MaskChange;
use crate::event::Event;
use crate::handle::ActorId;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clock {
    pub step: u64,
    /// Simulated seconds.
    pub time: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub clock: Clock,
    pub events: Vec<Event>,
    /// Filled only while someone asks for them.
    pub persists: Vec<Event>,
    /// The actors that the publisher has not heard of before.
    pub arrivals: Vec<(ActorId, Arc<MaskCell>)>,
    pub masks: Vec<MaskChange>,
    /// The actors that the publisher has heard of, and that are now removed.
    pub departures: Vec<ActorId>,
    /// This batch goes back to a snapshot, and drops every edge and event that has yet to be read.
    pub restores: bool,
    /// In a restore, the actors' slots that it publishes anew.
    /// Whoever was in one is gone, unless it arrives or is idle.
    pub replaced: Vec<usize>,
    /// The actors in those slots that live and had never touched.
    pub idle: Vec<ActorId>,
}

impl Batch {
    pub fn reset(&mut self, clock: Clock) {
        self.clock = clock;
        self.events.clear();
        self.persists.clear();
        self.arrivals.clear();
        self.masks.clear();
        self.departures.clear();
        self.restores = false;
        self.replaced.clear();
        self.idle.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty() && self.persists.is_empty() && self.departures.is_empty()
    }
}

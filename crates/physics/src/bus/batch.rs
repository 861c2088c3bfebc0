//! What one step hands to the publisher: finished deltas, which need no access to the world.

use std::sync::Arc;

use crate::event::Event;
use crate::group::Groups;
use crate::handle::ActorId;
use crate::mask::MaskCell;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clock {
    pub step: u64,
    /// Simulated seconds.
    pub time: f64,
}

/// One actor's masks, as a [`Reader`](crate::Reader) takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MaskChange {
    /// The actor. It replaces any earlier one with the same [`ActorId::index`].
    pub actor: ActorId,
    /// The groups of the other actors' volumes that touch it.
    pub touching: Groups,
    /// The groups of both volumes of each of its touches.
    pub combined: Groups,
    /// The groups that some other actor has begun to touch it with, since the last take.
    pub entered: Groups,
    /// The groups that some other actor has ceased to touch it with, since the last take.
    pub exited: Groups,
    /// Whether some of its events did not fit the reader's list.
    pub overflowed: bool,
    /// Whether it has left the world, in which case its masks are empty.
    pub removed: bool,
}

impl MaskChange {
    pub(crate) fn empty(actor: ActorId) -> Self {
        let none = Groups::empty();
        Self { actor, touching: none, combined: none, entered: none, exited: none, overflowed: false, removed: false }
    }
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
    /// This batch replaces all that was published: whoever is neither among its arrivals nor idle is gone.
    pub restores: bool,
    /// In a restore, the actors that live and had never touched.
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
        self.idle.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty() && self.persists.is_empty() && self.departures.is_empty()
    }
}

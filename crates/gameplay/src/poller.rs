//! The per-frame poller.

use hitmask_physics::{Bus, Reader};

use crate::frame::Frame;

/// Gives gameplay a [`Frame`] of masks whenever it asks, on any thread and at any rate.
///
/// Each poller has its own edges: none takes them from another. One that never polls holds a bounded amount of memory.
#[derive(Debug)]
pub struct Poller {
    reader: Reader,
    frame: Frame,
}

impl Poller {
    /// How many events a poller from [`Poller::new`] keeps between two polls.
    pub const DEFAULT_EVENT_CAPACITY: usize = 1 << 14;

    /// A poller for a world, or for its [`Bus`]. Its first frame has what is touching now, with no edges for that.
    pub fn new(world: &impl AsRef<Bus>) -> Self {
        Self::with_event_capacity(world, Self::DEFAULT_EVENT_CAPACITY)
    }

    /// A poller that keeps up to this many events between two polls. Masks never overflow, even with none.
    pub fn with_event_capacity(world: &impl AsRef<Bus>, capacity: usize) -> Self {
        Self { reader: world.as_ref().reader(capacity), frame: Frame::default() }
    }

    /// Takes all that has been published since the last poll, at a cost that follows how much that is.
    pub fn poll(&mut self) -> &Frame {
        self.frame.refresh(&mut self.reader);
        &self.frame
    }

    /// The frame of the last poll.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }
}

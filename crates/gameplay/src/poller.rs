//! The per-frame poller.

use hitmask_physics::{Bus, Reader};

use crate::frame::Frame;

/// Gives gameplay a [`Frame`] of masks whenever it asks, on any thread and at any rate.
///
/// Each poller sees everything since its own last poll, whatever other pollers have read. One that never polls holds a
/// bounded amount of memory.
///
/// ```
/// # use hitmask_gameplay::*;
/// # use hitmask_physics::*;
/// # groups! { PLAYER = 0, TRAP = 1 }
/// # let mut world = HitWorld::inline();
/// let mut poller = Poller::new(&world);
/// world.report(PLAYER, TRAP);
/// world.spawn(Actor::fixed().volume(Volume::sphere(1.0, TRAP)))?;
/// let player = world.spawn(Actor::kinematic().volume(Volume::sphere(0.5, PLAYER)))?;
///
/// world.step(1.0 / 60.0)?;
/// assert!(poller.poll().hits(player).entered(TRAP));
///
/// world.step(1.0 / 60.0)?;
/// let hits = poller.poll().hits(player);
/// assert!(hits.touching(TRAP) && !hits.entered(TRAP));
/// # Ok::<(), Error>(())
/// ```
///
/// It keeps one entry for each actor, at the most that the world has held at once, and a
/// [bounded list](Self::DEFAULT_EVENT_CAPACITY) of events.
#[derive(Debug)]
pub struct Poller {
    reader: Reader,
    frame: Frame,
}

impl Poller {
    /// How many events a poller from [`Poller::new`] keeps between two polls.
    pub const DEFAULT_EVENT_CAPACITY: usize = 1 << 14;

    /// A poller for a world, or for its [`Bus`]. Touches that hold already show in `touching`, but not in `entered`.
    pub fn new(world: &impl AsRef<Bus>) -> Self {
        Self::with_event_capacity(world, Self::DEFAULT_EVENT_CAPACITY)
    }

    /// A poller that keeps up to this many events between two polls. Masks never overflow, even with none.
    pub fn with_event_capacity(world: &impl AsRef<Bus>, capacity: usize) -> Self {
        Self { reader: world.as_ref().reader(capacity), frame: Frame::default() }
    }

    /// Takes all that has been published since the last poll. The cost depends on how much changed, not on the world's
    /// size.
    pub fn poll(&mut self) -> &Frame {
        self.frame.refresh(&mut self.reader);
        &self.frame
    }

    /// The frame of the last poll.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }
}

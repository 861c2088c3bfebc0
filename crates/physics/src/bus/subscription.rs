//! Channels of events: listeners that send, and never wait.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::{Bus, Filter, Listener};
use crate::event::Event;

/// A bounded channel of events, which ends when it is dropped.
///
/// It never holds up a step. While it is full, new events are dropped and counted in
/// [`missed`](Self::missed), except that a `Restored` pushes out the oldest.
#[derive(Debug)]
#[must_use = "the subscription ends when it is dropped"]
pub struct Subscription {
    events: Receiver<Event>,
    missed: Arc<AtomicU64>,
    _listener: Listener,
}

impl Subscription {
    /// How many unread events [`Bus::subscribe`] has room for.
    pub const DEFAULT_CAPACITY: usize = 1 << 16;

    pub(super) fn open(bus: &Bus, filter: Filter, capacity: usize) -> Self {
        // A bounded channel would allocate all of its capacity at once.
        // There is one sender, so a check of the length is as good.
        let (sender, events) = crossbeam_channel::unbounded();
        let missed = Arc::<AtomicU64>::default();
        let (oldest, count) = (events.clone(), Arc::clone(&missed));
        let listener = bus.listen(filter, move |event| {
            if sender.len() >= capacity.max(1) {
                let is_restore = matches!(event, Event::Restored { .. });
                if !is_restore || oldest.try_recv().is_ok() {
                    count.fetch_add(1, Ordering::Release);
                }
                if !is_restore {
                    return;
                }
            }
            // `oldest` keeps the channel open, so this cannot fail.
            let _ = sender.send(event.clone());
        });
        Self { events, missed, _listener: listener }
    }

    /// The events that have arrived, without waiting for more.
    pub fn try_iter(&self) -> impl Iterator<Item = Event> {
        self.events.try_iter()
    }

    /// Waits for the next event. `None` once the world is dropped and all its events are read.
    ///
    /// On WebAssembly without threads nothing could arrive meanwhile, so there it is `None` whenever none has arrived.
    pub fn recv(&self) -> Option<Event> {
        if cfg!(all(target_family = "wasm", not(target_feature = "atomics"))) {
            return self.events.try_recv().ok();
        }
        self.events.recv().ok()
    }

    /// Like [`recv`](Self::recv), but also `None` if nothing arrives in time.
    ///
    /// On `wasm32-unknown-unknown` there is no clock to wait by, so there it returns at once.
    pub fn recv_timeout(&self, timeout: Duration) -> Option<Event> {
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return self.events.try_recv().ok();
        }
        self.events.recv_timeout(timeout).ok()
    }

    /// How many events have been dropped in all, because the channel was full.
    pub fn missed(&self) -> u64 {
        self.missed.load(Ordering::Acquire)
    }
}

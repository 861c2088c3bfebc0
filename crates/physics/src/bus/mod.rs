//! Publishing: one batch a step, into the masks, the readers and the listeners.
//!
//! The `publisher` takes each batch to the callback thread, or publishes it on the spot. Publishing
//! writes the `board` under its lock, and then serves the `audience` of listeners with no lock held.

mod audience;
mod batch;
mod board;
mod cells;
mod filter;
mod listeners;
mod mask;
mod mask_change;
mod publisher;
mod reader;
mod subscription;
mod sync;

use std::sync::Arc;

pub use board::Changes;
pub use filter::Filter;
pub use listeners::Listener;
pub use mask::Mask;
pub use mask_change::MaskChange;
pub use reader::Reader;
pub use subscription::Subscription;

pub(crate) use batch::Clock;
pub(crate) use cells::SavedCells;
pub(crate) use publisher::Publisher;

use crate::event::Event;
use batch::Batch;
use board::Board;
use listeners::Listeners;

#[derive(Default)]
struct Shared {
    board: Board,
    listeners: Listeners,
}

impl Shared {
    fn publish(&self, batch: &Arc<Batch>) {
        let _span = tracing::debug_span!("publish", step = batch.clock.step).entered();
        self.board.publish(batch);
        if tracing::enabled!(tracing::Level::TRACE) {
            batch.events.iter().for_each(|event| tracing::trace!(?event, "touch"));
        }
        self.listeners.serve(batch);
    }
}

/// Takes a world's touches to their readers. With it, any thread can start to poll, listen or subscribe. Cloning is
/// cheap.
#[derive(Clone)]
pub struct Bus(Arc<Shared>);

impl Bus {
    /// Runs a closure on each event that passes the filter, until the returned guard is dropped.
    ///
    /// It runs on the callback thread, or inside `step` in an inline world, after the masks show
    /// the event's step. No lock is held, so it may read masks, poll, subscribe and drop guards.
    /// The event's actors may be gone. A slow closure slows `step`, and misses nothing. One that
    /// panics is removed, and [`Listener::panic`] tells why.
    ///
    /// `step` waits for it, so it must not wait for a lock that is held around `step`.
    pub fn listen(&self, filter: Filter, listener: impl FnMut(&Event) + Send + 'static) -> Listener {
        Listeners::add(&self.0, filter, Box::new(listener))
    }

    /// Opens a channel that holds up to [`Subscription::DEFAULT_CAPACITY`] unread events.
    pub fn subscribe(&self, filter: Filter) -> Subscription {
        self.subscribe_with_capacity(filter, Subscription::DEFAULT_CAPACITY)
    }

    /// Opens a channel that holds up to `capacity` unread events, and at least one.
    pub fn subscribe_with_capacity(&self, filter: Filter, capacity: usize) -> Subscription {
        Subscription::open(self, filter, capacity)
    }

    /// Starts to collect changes for a poller, keeping up to `event_capacity` events between two takes.
    #[doc(hidden)]
    pub fn reader(&self, event_capacity: usize) -> Reader {
        Reader::open(Arc::clone(&self.0), event_capacity)
    }
}

impl AsRef<Bus> for Bus {
    fn as_ref(&self) -> &Bus {
        self
    }
}

impl std::fmt::Debug for Bus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bus").finish_non_exhaustive()
    }
}

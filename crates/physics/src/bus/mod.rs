//! Publishing: one batch a step, into the masks, the readers and the listeners.
//!
//! The `publisher` takes each batch to the callback thread, or publishes it on the spot. Publishing
//! writes the `board` under its lock, and then serves the `audience` of listeners with no lock held.
//!
//! The test `loom` of this crate compiles the masks and the pollers' inboxes over loom, which explores the orders of a
//! publisher and its readers. The channel and the listeners are outside that model. The test `threads` of `hitmask`
//! covers them, and runs one stepping thread against several pollers.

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
///
/// Each step hands its events and mask changes to the world's callback thread, as one *batch*. That thread *publishes*
/// the batch: it writes the masks, adds the `entered` and `exited` bits and the events to each poller, and then runs
/// the listeners. A step with nothing to publish wakes no thread. A poll and a publish share one lock, which a poll
/// holds while it swaps buffers and clears an entry for each changed actor.
///
/// # Tracing
///
/// The library prints nothing. Through `tracing`, each step has a debug span `step` that holds `solids`, `detect` and
/// `compare`. Each batch has a span `publish`, with a trace event for each `Found` and `Lost`. The callback thread,
/// `hitmask-callbacks`, uses the global subscriber.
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
    /// `step` waits for it, so it must not wait for a lock that is held around `step`, such as a mutex around the
    /// world. To change the world, send yourself a message.
    ///
    /// - Bind the guard to a name, such as `_sounds`: `let _ =` drops it at once.
    /// - Listeners are served one at a time, oldest first. One whose filter names an actor costs only that actor's
    ///   events, so every actor can have its own. Any other looks at every event.
    /// - One that starts while two volumes touch gets their `Lost` without its `Found`.
    /// - A panic is also traced as an error. On the web, or with `panic = "abort"`, it cannot be caught and ends the
    ///   program.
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

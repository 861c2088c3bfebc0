//! The closures that are run on each event.
//!
//! The publisher takes the whole list out of its lock while it serves a batch, and puts back those
//! that have not ended. So a closure neither runs nor drops under the lock.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;

use super::{Batch, Filter, Shared};
use crate::event::Event;

type Closure = Box<dyn FnMut(&Event) + Send>;

#[derive(Debug, Default)]
struct Status {
    ended: AtomicBool,
    panic: OnceLock<String>,
}

struct Entry {
    filter: Filter,
    closure: Closure,
    status: Arc<Status>,
}

#[derive(Default)]
struct List {
    entries: Vec<Entry>,
    closed: bool,
}

#[derive(Default)]
pub(super) struct Listeners {
    list: Mutex<List>,
    asking_for_persists: AtomicUsize,
}

/// Keeps a listener running. Dropping it ends the listener, and never waits: a call that has begun runs to its end.
#[derive(Debug)]
#[must_use = "the listener ends when this guard is dropped"]
pub struct Listener {
    shared: Weak<Shared>,
    status: Arc<Status>,
}

impl Listener {
    /// The message of the panic that ended this listener, if one has.
    pub fn panic(&self) -> Option<&str> {
        self.status.panic.get().map(String::as_str)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.status.ended.store(true, Ordering::Release);
        if let Some(shared) = self.shared.upgrade() {
            // If the publisher has the entry, it finds the flag when it takes the lock to put it back.
            let ended = take_ended(&mut shared.listeners.list.lock().entries);
            shared.listeners.discard(ended);
        }
    }
}

impl Listeners {
    pub fn add(shared: &Arc<Shared>, filter: Filter, closure: Closure) -> Listener {
        let status = Arc::<Status>::default();
        let entry = Entry { filter, closure, status: Arc::clone(&status) };
        let mut list = shared.listeners.list.lock();
        if !list.closed {
            shared.listeners.asking_for_persists.fetch_add(filter.persists.into(), Ordering::Relaxed);
            list.entries.push(entry);
        }
        Listener { shared: Arc::downgrade(shared), status }
    }

    pub fn want_persists(&self) -> bool {
        self.asking_for_persists.load(Ordering::Relaxed) > 0
    }

    pub fn serve(&self, batch: &Batch) {
        let mut entries = std::mem::take(&mut self.list.lock().entries);
        for entry in &mut entries {
            if let Err(payload) = catch_unwind(AssertUnwindSafe(|| entry.serve(batch))) {
                entry.status.report(payload);
            }
        }
        let ended = {
            let mut list = self.list.lock();
            entries.append(&mut list.entries);
            list.entries = entries;
            take_ended(&mut list.entries)
        };
        self.discard(ended);
    }

    /// Drops every closure for good, which also tells subscribers that nothing more will come.
    pub fn close(&self) {
        let list = std::mem::replace(&mut *self.list.lock(), List { entries: Vec::new(), closed: true });
        self.discard(list.entries);
    }

    fn discard(&self, entries: Vec<Entry>) {
        for Entry { filter, closure, status } in entries {
            self.asking_for_persists.fetch_sub(filter.persists.into(), Ordering::Relaxed);
            if let Err(payload) = catch_unwind(AssertUnwindSafe(|| drop(closure))) {
                status.report(payload);
            }
        }
    }
}

fn take_ended(entries: &mut Vec<Entry>) -> Vec<Entry> {
    entries.extract_if(.., |entry| entry.status.has_ended()).collect()
}

impl Entry {
    fn serve(&mut self, batch: &Batch) {
        let persists = if self.filter.persists { &batch.persists[..] } else { &[] };
        for event in batch.events.iter().chain(persists).take_while(|_| !self.status.has_ended()) {
            if let Event::Restored { step, touches } = event {
                let touches = touches.iter().filter(|touch| self.filter.passes(touch)).cloned().collect();
                (self.closure)(&Event::Restored { step: *step, touches });
            } else if event.touch().is_some_and(|touch| self.filter.passes(touch)) {
                (self.closure)(event);
            }
        }
    }
}

impl Status {
    fn has_ended(&self) -> bool {
        self.ended.load(Ordering::Acquire)
    }

    fn report(&self, payload: Box<dyn Any + Send>) {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let message = self.panic.get_or_init(|| text.unwrap_or("a panic with no message").to_owned());
        tracing::error!(panic = message, "a listener panicked, and is removed");
        self.ended.store(true, Ordering::Release);
        // The payload is the user's too, and dropping it may panic in turn.
        if let Err(another) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            std::mem::forget(another);
        }
    }
}

//! The start and the end of listeners, from any thread.
//!
//! The publisher takes the whole audience out of its lock while it serves a batch. It then puts it back, with
//! those that were added meanwhile and without those that ended. So a closure neither runs nor drops under the lock.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::audience::{Audience, Closure, Entry, Key, Status};
use super::{Batch, Filter, Shared};

#[derive(Default)]
struct List {
    audience: Audience,
    /// Present while the publisher has the audience: those in it whose guards have been dropped since.
    ended: Option<Vec<Key>>,
    next_serial: u64,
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
    key: Key,
    status: Arc<Status>,
}

impl Listener {
    /// The message of the panic that ended this listener, if one has.
    pub fn panic(&self) -> Option<&str> {
        self.status.panic()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.status.end();
        if let Some(shared) = self.shared.upgrade() {
            let entry = shared.listeners.list.lock().remove(self.key);
            if let Some(entry) = entry {
                shared.listeners.discard(entry);
            }
        }
    }
}

impl List {
    /// Takes a listener out, or leaves that to the publisher if it has the listener.
    fn remove(&mut self, key: Key) -> Option<Entry> {
        let entry = self.audience.remove(key);
        if let (None, Some(ended)) = (&entry, &mut self.ended) {
            ended.push(key);
        }
        entry
    }

    fn lend(&mut self) -> Audience {
        self.ended = Some(Vec::new());
        std::mem::take(&mut self.audience)
    }

    /// Takes the audience back, and returns those in it that have panicked or ended.
    fn take_back(&mut self, audience: Audience, panicked: Vec<Key>) -> Vec<(Key, Entry)> {
        let added = std::mem::replace(&mut self.audience, audience);
        added.into_entries().for_each(|(key, entry)| self.audience.insert(key, entry));
        let ended = self.ended.take().into_iter().flatten().chain(panicked);
        ended.filter_map(|key| Some((key, self.audience.remove(key)?))).collect()
    }
}

impl Listeners {
    pub fn add(shared: &Arc<Shared>, filter: Filter, closure: Closure) -> Listener {
        let status = Arc::<Status>::default();
        let entry = Entry { filter, closure, status: Arc::clone(&status) };
        let mut list = shared.listeners.list.lock();
        let key = Key { actor: filter.actor, serial: list.next_serial };
        list.next_serial += 1;
        if !list.closed {
            shared.listeners.asking_for_persists.fetch_add(filter.persists.into(), Ordering::Relaxed);
            list.audience.insert(key, entry);
        }
        Listener { shared: Arc::downgrade(shared), key, status }
    }

    pub fn want_persists(&self) -> bool {
        self.asking_for_persists.load(Ordering::Relaxed) > 0
    }

    pub fn serve(&self, batch: &Batch) {
        let (mut audience, mut panicked) = (self.list.lock().lend(), Vec::new());
        audience.serve(batch, &mut panicked);
        let ended = self.list.lock().take_back(audience, panicked);
        self.discard_oldest_first(ended);
    }

    /// Drops every closure for good, which also tells subscribers that nothing more will come.
    pub fn close(&self) {
        let audience = {
            let mut list = self.list.lock();
            list.closed = true;
            std::mem::take(&mut list.audience)
        };
        self.discard_oldest_first(audience.into_entries().collect());
    }

    fn discard_oldest_first(&self, mut entries: Vec<(Key, Entry)>) {
        entries.sort_unstable_by_key(|(key, _)| key.serial);
        entries.into_iter().for_each(|(_, entry)| self.discard(entry));
    }

    fn discard(&self, Entry { filter, closure, status }: Entry) {
        self.asking_for_persists.fetch_sub(filter.persists.into(), Ordering::Relaxed);
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| drop(closure))) {
            status.report(payload);
        }
    }
}

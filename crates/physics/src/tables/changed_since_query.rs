//! The actors that change again between two steps, after a query has noted where they are.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::handle::ActorSlot;

/// Notes nothing until a query watches it, so a game that does not query between its moves does not pay.
#[derive(Default)]
pub(crate) struct ChangedSinceQuery {
    watched: AtomicBool,
    actors: Vec<ActorSlot>,
}

impl ChangedSinceQuery {
    /// `actors` is how many the world has room for. A list that grows much longer is given up, and the watch with it.
    #[inline]
    pub fn note(&mut self, actor: ActorSlot, actors: usize) {
        if *self.watched.get_mut() {
            self.actors.push(actor);
            if self.actors.len() > 1024 + 2 * actors {
                self.end_watch();
            }
        }
    }

    pub fn end_watch(&mut self) {
        *self.watched.get_mut() = false;
        self.actors.clear();
    }

    pub fn watch(&self) {
        self.watched.store(true, Relaxed);
    }

    /// All that have changed again since the watch began. `None` if there is no watch.
    pub fn list(&self) -> Option<&[ActorSlot]> {
        self.watched.load(Relaxed).then_some(&self.actors)
    }
}

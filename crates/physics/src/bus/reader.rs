//! The receiving end of the board, on which pollers are built.

use std::sync::Arc;

use super::{Changes, Shared};

/// Collects what is published until it is taken. Most games use the poller that is built on it.
///
/// Readers never take anything from each other. One that is never read holds at most an entry for
/// each actor slot, and its capacity of events.
pub struct Reader {
    shared: Arc<Shared>,
    inbox: usize,
}

impl Reader {
    pub(super) fn open(shared: Arc<Shared>, event_capacity: usize) -> Self {
        Self { inbox: shared.board.open(event_capacity), shared }
    }

    /// Replaces `changes` with all that was published since the last take, reusing its memory.
    pub fn take(&mut self, changes: &mut Changes) {
        self.shared.board.take(self.inbox, changes);
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.shared.board.close(self.inbox);
    }
}

impl std::fmt::Debug for Reader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

//! The world's end of the bus: takes each batch to the callback thread, or publishes it inline.

use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::{Batch, Bus, Clock, Shared};
use crate::event::Event;

const MAX_IN_FLIGHT: usize = 2;

/// The most batches that are kept for reuse. A game that keeps copies of frames can hold on to any number.
const MAX_KEPT: usize = 16;

/// How often a waiting step yields before it sleeps: for some hundreds of microseconds.
const PATIENCE: usize = 1000;

pub(crate) struct Courier {
    pub bus: Bus,
    thread: Option<CallbackThread>,
    /// The newest is last. Each is filled again once the thread and the readers have let go of it.
    batches: Vec<Arc<Batch>>,
    sent: u64,
    in_flight: usize,
}

struct CallbackThread {
    batches: Sender<Arc<Batch>>,
    published: Receiver<()>,
    handle: JoinHandle<()>,
}

impl CallbackThread {
    fn spawn(shared: Arc<Shared>) -> std::io::Result<Self> {
        let (batches, inbox) = bounded::<Arc<Batch>>(MAX_IN_FLIGHT);
        let (done, published) = bounded(MAX_IN_FLIGHT);
        let handle = std::thread::Builder::new().name("hitmask-callbacks".into()).spawn(move || {
            for batch in inbox {
                shared.publish(&batch);
                drop(batch);
                // Nobody waits once the world is gone.
                let _ = done.send(());
            }
            shared.listeners.close();
        })?;
        Ok(Self { batches, published, handle })
    }
}

impl Courier {
    pub fn new(threaded: bool) -> Self {
        let shared = Arc::<Shared>::default();
        let spawn = || {
            let spawned = CallbackThread::spawn(Arc::clone(&shared));
            spawned.inspect_err(|error| tracing::warn!(%error, "no callback thread: delivering inline")).ok()
        };
        Self { thread: threaded.then(spawn).flatten(), bus: Bus(shared), batches: Vec::new(), sent: 0, in_flight: 0 }
    }

    /// The events of the newest batch.
    pub fn events(&self) -> &[Event] {
        self.batches.last().filter(|batch| !batch.restores).map_or(&[], |batch| &batch.events)
    }

    pub fn wants_persists(&self) -> bool {
        self.bus.0.listeners.want_persists()
    }

    /// Has `fill` write a batch, and sends it on its way. Waits only while two are in flight.
    pub fn send(&mut self, clock: Clock, fill: impl FnOnce(&mut Batch)) {
        let free = self.batches.iter_mut().rposition(|batch| Arc::get_mut(batch).is_some());
        let mut batch = free.map_or_else(Arc::default, |index| self.batches.remove(index));
        if let Some(batch) = Arc::get_mut(&mut batch) {
            batch.reset(clock);
            fill(batch);
        }
        if batch.is_empty() {
            self.bus.0.board.tick(self.sent, clock);
        } else {
            self.sent += 1;
            self.wait_until(MAX_IN_FLIGHT - 1);
            match &self.thread {
                Some(thread) if thread.batches.send(Arc::clone(&batch)).is_ok() => self.in_flight += 1,
                _ => self.bus.0.publish(&batch),
            }
        }
        if self.batches.len() == MAX_KEPT {
            self.batches.remove(0);
        }
        self.batches.push(batch);
    }

    /// Waits until every batch is published and its listeners have run.
    pub fn wait(&mut self) {
        self.wait_until(0);
    }

    fn wait_until(&mut self, in_flight: usize) {
        let Some(thread) = &self.thread else { return };
        while self.in_flight > in_flight {
            // Most batches are published sooner than this thread could sleep and be woken.
            (0..PATIENCE).take_while(|_| thread.published.is_empty()).for_each(|_| std::thread::yield_now());
            // An error means that the thread is gone, and then there is nothing to wait for.
            let _ = thread.published.recv();
            self.in_flight -= 1;
        }
    }
}

impl Drop for Courier {
    fn drop(&mut self) {
        let Some(CallbackThread { batches, published, handle }) = self.thread.take() else {
            return self.bus.0.listeners.close();
        };
        drop((batches, published));
        // A listener may hold the last reference to the world, and a thread cannot join itself.
        if handle.thread().id() != std::thread::current().id() && handle.join().is_err() {
            tracing::error!("the callback thread panicked");
        }
    }
}

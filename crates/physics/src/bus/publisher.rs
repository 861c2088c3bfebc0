//! The world's end of the bus: takes each batch to the callback thread, or publishes it inline.

use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::cells::{Cells, SavedCells};
use super::mask_change::MaskChange;
use super::{Batch, Bus, Clock, Mask, Shared};
use crate::event::{Event, Touch};
use crate::handle::{ActorId, ActorSlot};

const MAX_IN_FLIGHT: usize = 2;

/// The most batches that are kept for reuse. A game that keeps copies of frames can hold on to any number.
const MAX_KEPT: usize = 16;

/// How often a waiting step yields before it sleeps: for some hundreds of microseconds.
const PATIENCE: usize = 1000;

pub(crate) struct Publisher {
    bus: Bus,
    cells: Cells,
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

impl Publisher {
    pub fn new(threaded: bool) -> Self {
        let shared = Arc::<Shared>::default();
        let spawn = || {
            let spawned = CallbackThread::spawn(Arc::clone(&shared));
            spawned.inspect_err(|error| tracing::warn!(%error, "no callback thread: delivering inline")).ok()
        };
        Self {
            thread: threaded.then(spawn).flatten(),
            bus: Bus(shared),
            cells: Cells::default(),
            batches: Vec::new(),
            sent: 0,
            in_flight: 0,
        }
    }

    pub fn bus(&self) -> &Bus {
        &self.bus
    }

    /// Gives a new actor its mask.
    pub fn add_actor(&mut self, actor: ActorSlot) {
        self.cells.add(actor);
    }

    /// Drops the rows of masks, in a world whose actors have all been removed and reported so.
    pub fn shrink(&mut self) {
        self.cells.shrink();
    }

    pub fn mask(&self, actor: ActorSlot) -> Mask {
        self.cells.mask(actor)
    }

    /// The events of the newest batch.
    pub fn events(&self) -> &[Event] {
        self.batches.last().filter(|batch| !batch.restores).map_or(&[], |batch| &batch.events)
    }

    /// Sends the events and the changes of masks that `write` lists for a step, and the actors that it `removed`.
    ///
    /// `write` returns the touches that hold after the step.
    pub fn send_step<'a, T: Iterator<Item = &'a Touch>>(
        &mut self,
        clock: Clock,
        removed: impl Iterator<Item = ActorId>,
        write: impl FnOnce(&mut Vec<Event>, &mut Vec<MaskChange>) -> T,
    ) {
        let wants_persists = self.bus.0.listeners.want_persists();
        self.send(clock, |cells, batch| {
            let touches = write(&mut batch.events, &mut batch.masks);
            if wants_persists {
                let older = touches.filter(|touch| touch.step < clock.step);
                batch.persists.extend(older.map(|touch| Event::Persists(Touch { step: clock.step, ..touch.clone() })));
            }
            cells.announce(batch, removed);
        });
    }

    /// What a snapshot keeps, so that a restore can give its actors their masks again.
    pub fn save_cells(&self) -> SavedCells {
        self.cells.save()
    }

    /// Replaces all that was published with these touches, and with the actors' `masks`.
    ///
    /// `touching` must have every actor that touched before the restore, or does after it.
    pub fn send_restore(
        &mut self,
        clock: Clock,
        saved: &SavedCells,
        touching: Vec<ActorSlot>,
        masks: impl Fn(ActorSlot) -> MaskChange,
        touches: Arc<[Touch]>,
    ) {
        self.wait();
        self.send(clock, |cells, batch| {
            cells.restore(saved, touching, masks, batch);
            batch.events.push(Event::Restored { step: clock.step, touches });
        });
        self.wait();
    }

    #[cfg(feature = "validate")]
    pub fn validate(&self, masks: impl Iterator<Item = MaskChange>) {
        self.cells.validate(masks, self.in_flight == 0);
    }

    /// Has `fill` write a batch, and sends it on its way. Waits only while two are in flight.
    fn send(&mut self, clock: Clock, fill: impl FnOnce(&mut Cells, &mut Batch)) {
        let free = self.batches.iter_mut().rposition(|batch| Arc::get_mut(batch).is_some());
        let mut batch = free.map_or_else(Arc::default, |index| self.batches.remove(index));
        if let Some(batch) = Arc::get_mut(&mut batch) {
            batch.reset(clock);
            fill(&mut self.cells, batch);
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

impl Drop for Publisher {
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

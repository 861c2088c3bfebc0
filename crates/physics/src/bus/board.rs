//! The publishing protocol.
//!
//! Under one lock, the publisher stores each actor's atomic masks and ORs the edges into every
//! reader's inbox. A reader takes its inbox under the same lock, so it never sees half a step, and
//! sees each edge once. A single mask is read with no lock at all.

use std::sync::Arc;

use super::batch::{Batch, Clock};
use super::mask::MaskCell;
use super::mask_change::MaskChange;
use super::sync::Mutex;
use crate::event::Event;
use crate::handle::ActorId;
use crate::tables;

/// All that was published between two takes of a [`Reader`](crate::Reader), in whole steps.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    clock: Clock,
    masks: Vec<MaskChange>,
    /// The events are those of this batch if there has been only one, and are copied out when a second comes.
    only_batch: Option<Arc<Batch>>,
    events: Vec<Event>,
    overflowed: bool,
    restored: bool,
}

impl Changes {
    /// The last step that is included.
    pub fn step(&self) -> u64 {
        self.clock.step
    }

    /// The simulated seconds up to the end of that step.
    pub fn time(&self) -> f64 {
        self.clock.time
    }

    /// One entry for each actor that had an event or was removed. A first take has every actor that is touching.
    pub fn masks(&self) -> &[MaskChange] {
        &self.masks
    }

    /// The `Found` and `Lost` events in order, up to the reader's capacity.
    pub fn events(&self) -> &[Event] {
        self.only_batch.as_ref().map_or(&self.events, |batch| &batch.events)
    }

    /// Whether later events did not fit. The masks are complete all the same.
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// Whether the world went back to a snapshot, which dropped the edges and events from before.
    pub fn restored(&self) -> bool {
        self.restored
    }

    fn clear_events(&mut self) {
        self.only_batch = None;
        self.events.clear();
        self.overflowed = false;
    }
}

#[derive(Default)]
struct Inbox {
    changes: Changes,
    /// By actor slot: one more than its place in `changes.masks`, or zero.
    places: Vec<u32>,
    event_capacity: usize,
}

impl Inbox {
    fn entry(&mut self, actor: ActorId) -> &mut MaskChange {
        let (place, masks) = (tables::row(&mut self.places, actor.index()), &mut self.changes.masks);
        if *place == 0 {
            masks.push(MaskChange::empty(actor));
            *place = masks.len() as u32;
        }
        let entry = &mut masks[*place as usize - 1];
        if entry.actor != actor || entry.removed {
            *entry = MaskChange::empty(actor);
        }
        entry
    }

    fn depart(&mut self, actor: ActorId) {
        *self.entry(actor) = MaskChange { removed: true, ..MaskChange::empty(actor) };
    }

    fn receive(&mut self, batch: &Arc<Batch>) {
        for change in &batch.masks {
            let entry = self.entry(change.actor);
            (entry.touching, entry.combined) = (change.touching, change.combined);
            entry.entered |= change.entered;
            entry.exited |= change.exited;
        }
        if !batch.restores && !batch.events.is_empty() {
            self.receive_events(batch);
        }
        batch.departures.iter().for_each(|&actor| self.depart(actor));
    }

    fn receive_events(&mut self, batch: &Arc<Batch>) {
        let changes = &mut self.changes;
        if changes.events().is_empty() && batch.events.len() <= self.event_capacity {
            changes.only_batch = Some(Arc::clone(batch));
            return;
        }
        if let Some(earlier) = changes.only_batch.take() {
            changes.events.extend_from_slice(&earlier.events);
        }
        let room = self.event_capacity - changes.events.len();
        let (kept, dropped) = batch.events.split_at(room.min(batch.events.len()));
        changes.events.extend_from_slice(kept);
        changes.overflowed |= !dropped.is_empty();
        for side in dropped.iter().filter_map(Event::touch).flat_map(|touch| touch.sides()) {
            self.entry(side.actor()).overflowed = true;
        }
    }
}

#[derive(Default)]
struct State {
    /// By slot, the actors that have ever touched.
    actors: Vec<Option<(ActorId, Arc<MaskCell>)>>,
    inboxes: Vec<Option<Inbox>>,
    clock: Clock,
    published: u64,
    /// The clock of a step with nothing to publish, which counts once this many batches are in.
    quiet: Option<(u64, Clock)>,
}

#[derive(Default)]
pub(super) struct Board(Mutex<State>);

impl Board {
    pub fn publish(&self, batch: &Arc<Batch>) {
        let state = &mut *self.0.lock();
        if batch.restores {
            state.forget_replaced(batch);
        }
        for (actor, cell) in &batch.arrivals {
            *tables::row(&mut state.actors, actor.index()) = Some((*actor, Arc::clone(cell)));
        }
        for change in &batch.masks {
            if let Some(Some((_, cell))) = state.actors.get(change.actor.index()) {
                cell.store(change.touching, change.combined);
            }
        }
        for actor in &batch.departures {
            empty(state.actors.get_mut(actor.index()).and_then(Option::take));
        }
        state.inboxes.iter_mut().flatten().for_each(|inbox| inbox.receive(batch));
        state.published += 1;
        state.clock = batch.clock;
        state.catch_up();
    }

    /// Moves the clock on for a step with nothing to publish, once the `sent` batches before it are in.
    pub fn tick(&self, sent: u64, clock: Clock) {
        let state = &mut *self.0.lock();
        state.quiet = Some((sent, clock));
        state.catch_up();
    }

    /// Opens an inbox that starts with the current masks and no edges, and gives its number.
    pub fn open(&self, event_capacity: usize) -> usize {
        let state = &mut *self.0.lock();
        let mut inbox = Inbox { event_capacity, ..Inbox::default() };
        for (actor, cell) in state.actors.iter().flatten().filter(|(_, cell)| !cell.touching().is_empty()) {
            let entry = inbox.entry(*actor);
            (entry.touching, entry.combined) = (cell.touching(), cell.combined());
        }
        let number = state.inboxes.iter().position(Option::is_none).unwrap_or(state.inboxes.len());
        *tables::row(&mut state.inboxes, number) = Some(inbox);
        number
    }

    pub fn close(&self, number: usize) {
        self.0.lock().inboxes[number] = None;
    }

    /// Swaps an inbox's contents into `changes`, whose buffers it keeps for the next ones.
    pub fn take(&self, number: usize, changes: &mut Changes) {
        changes.masks.clear();
        changes.clear_events();
        changes.restored = false;
        let state = &mut *self.0.lock();
        if let Some(inbox) = &mut state.inboxes[number] {
            std::mem::swap(changes, &mut inbox.changes);
            changes.masks.iter().for_each(|change| inbox.places[change.actor.index()] = 0);
        }
        changes.clock = state.clock;
    }
}

impl State {
    fn catch_up(&mut self) {
        if let Some((_, clock)) = self.quiet.take_if(|(sent, _)| *sent == self.published) {
            self.clock = clock;
        }
    }

    /// Drops every pending edge, and the actors in the slots that a restore replaces.
    fn forget_replaced(&mut self, restore: &Batch) {
        for inbox in self.inboxes.iter_mut().flatten() {
            inbox.changes.clear_events();
            inbox.changes.restored = true;
            for change in &mut inbox.changes.masks {
                *change = MaskChange { removed: change.removed, ..MaskChange::empty(change.actor) };
            }
            let known = restore.replaced.iter().filter_map(|&slot| self.actors.get(slot)?.as_ref());
            known.for_each(|&(actor, _)| inbox.depart(actor));
            for &actor in &restore.idle {
                // A reader that has known it touch is to see its masks go empty, and not take it for removed.
                if inbox.places.get(actor.index()).is_some_and(|&place| place != 0) {
                    *inbox.entry(actor) = MaskChange::empty(actor);
                }
            }
        }
        // The masks of those who stay go straight to their restored values, never through empty.
        for (actor, cell) in &restore.arrivals {
            if let Some(entry) = self.actors.get_mut(actor.index()) {
                entry.take_if(|(_, known)| Arc::ptr_eq(known, cell));
            }
        }
        restore.replaced.iter().for_each(|&slot| empty(self.actors.get_mut(slot).and_then(Option::take)));
    }
}

fn empty(actor: Option<(ActorId, Arc<MaskCell>)>) {
    if let Some((_, cell)) = actor {
        cell.store(Default::default(), Default::default());
    }
}

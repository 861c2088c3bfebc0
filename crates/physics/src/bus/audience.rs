//! The listeners of a bus, filed by the actor that each one's filter names.
//!
//! A batch is served one listener at a time, oldest first, and each hears its events in order. A listener that
//! names an actor is shown only that actor's events, and costs nothing in a batch that has none.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::{Batch, Filter};
use crate::event::{Event, Touch};
use crate::handle::ActorId;

pub(super) type Closure = Box<dyn FnMut(&Event) + Send>;

/// Where a listener is filed. Those of one actor sort together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub actor: Option<ActorId>,
    /// How many listeners the bus had been given before this one.
    pub serial: u64,
}

/// What a listener shares with its guard.
#[derive(Debug, Default)]
pub(super) struct Status {
    ended: AtomicBool,
    panic: OnceLock<String>,
}

pub(super) struct Entry {
    pub filter: Filter,
    pub closure: Closure,
    pub status: Arc<Status>,
}

/// A reason to serve a listener.
#[derive(Clone, Copy)]
struct Call {
    listener: Key,
    /// The place of one of its actor's touches in the batch, or `None` if it is served whatever the touches are.
    touch: Option<usize>,
}

#[derive(Default)]
pub(super) struct Audience {
    entries: BTreeMap<Key, Entry>,
    /// Kept between batches only for its memory.
    calls: Vec<Call>,
}

impl Audience {
    pub fn insert(&mut self, key: Key, entry: Entry) {
        self.entries.insert(key, entry);
    }

    pub fn remove(&mut self, key: Key) -> Option<Entry> {
        self.entries.remove(&key)
    }

    pub fn into_entries(self) -> impl Iterator<Item = (Key, Entry)> {
        self.entries.into_iter()
    }

    /// Runs the closures on a batch, and adds those that panic to `panicked`.
    pub fn serve(&mut self, batch: &Batch, panicked: &mut Vec<Key>) {
        self.list_calls(batch);
        for calls in self.calls.chunk_by(|a, b| a.listener == b.listener) {
            let key = calls[0].listener;
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            let served = catch_unwind(AssertUnwindSafe(|| match key.actor {
                Some(_) => entry.serve(batch, calls.iter().filter_map(|call| call.touch)),
                None => entry.serve(batch, 0..touch_count(batch)),
            }));
            if let Err(payload) = served {
                entry.status.report(payload);
                panicked.push(key);
            }
        }
    }

    /// Lists who is to be served, in order.
    fn list_calls(&mut self, batch: &Batch) {
        let Self { entries, calls } = self;
        calls.clear();
        // Everyone hears of a restore.
        let always = entries.keys().take_while(|key| key.actor.is_none() || batch.restores);
        calls.extend(always.map(|&listener| Call { listener, touch: None }));
        if entries.last_key_value().is_none_or(|(key, _)| key.actor.is_none()) {
            return;
        }
        for place in 0..touch_count(batch) {
            // Two volumes of one actor never touch, so no listener is listed twice for one touch.
            for side in touch_at(batch, place).into_iter().flat_map(Touch::sides) {
                let actor = Some(side.actor);
                let named = entries.range(Key { actor, serial: 0 }..).take_while(|(key, _)| key.actor == actor);
                calls.extend(named.map(|(&listener, _)| Call { listener, touch: Some(place) }));
            }
        }
        calls.sort_unstable_by_key(|call| (call.listener.serial, call.touch));
    }
}

/// The step and the touches of a batch that is a restore, which has no other event.
fn restored(batch: &Batch) -> Option<(u64, &[Touch])> {
    match batch.events.first()? {
        Event::Restored { step, touches } => Some((*step, touches)),
        _ => None,
    }
}

/// A batch's touches are those of its events and then of its `Persists`, or else those that it restores.
fn touch_count(batch: &Batch) -> usize {
    restored(batch).map_or(batch.events.len() + batch.persists.len(), |(_, touches)| touches.len())
}

fn touch_at(batch: &Batch, place: usize) -> Option<&Touch> {
    restored(batch).map_or_else(|| event_at(batch, place).touch(), |(_, touches)| touches.get(place))
}

fn event_at(batch: &Batch, place: usize) -> &Event {
    batch.events.get(place).unwrap_or_else(|| &batch.persists[place - batch.events.len()])
}

impl Entry {
    /// Tells the closure of those touches, at these places in the batch, that pass its filter.
    fn serve(&mut self, batch: &Batch, places: impl Iterator<Item = usize>) {
        let Self { filter, closure, status } = self;
        if let Some((step, touches)) = restored(batch) {
            let touches = places.map(|place| &touches[place]).filter(|touch| filter.passes(touch)).cloned().collect();
            if !status.has_ended() {
                closure(&Event::Restored { step, touches });
            }
            return;
        }
        let wanted = places.take_while(|&place| !status.has_ended() && (filter.persists || place < batch.events.len()));
        let events = wanted.map(|place| event_at(batch, place));
        events.filter(|event| event.touch().is_some_and(|touch| filter.passes(touch))).for_each(closure);
    }
}

impl Status {
    pub fn end(&self) {
        self.ended.store(true, Ordering::Release);
    }

    fn has_ended(&self) -> bool {
        self.ended.load(Ordering::Acquire)
    }

    pub fn panic(&self) -> Option<&str> {
        self.panic.get().map(String::as_str)
    }

    /// Ends the listener because of this panic.
    pub fn report(&self, payload: Box<dyn Any + Send>) {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let message = self.panic.get_or_init(|| text.unwrap_or("a panic with no message").to_owned());
        tracing::error!(panic = message, "a listener panicked, and is removed");
        self.end();
        // The payload is the user's too, and dropping it may panic in turn.
        if let Err(another) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            std::mem::forget(another);
        }
    }
}

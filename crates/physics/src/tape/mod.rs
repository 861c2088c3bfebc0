//! The last seconds of a world, as [`HitWorld::record`](crate::HitWorld::record) keeps them. `Combat::why_missed` and
//! the recording's file are built on this, and a game does not need it.
//!
//! ```text
//! base     what each volume was before the first step
//! steps    │ entries │ entries │ entries │   an entry for each volume that the step changed, and its events
//! notes              ▲ ▲       ▲             what combat and queries had to tell, each after some step
//! ```
//!
//! Nothing here is read by a step, so it changes no result. Writing is made cheap, and all the work is left to the
//! [`Replay`] that reads it. The history is no use for this: it serves queries, so it indexes every step, and it is
//! only of some groups.
//!
//! An *instant* counts steps from the start of the tape: 6.5 is halfway through its seventh step, and 7 is the end of it.

mod approach;
mod entry;
mod least_gap;
mod motion;
mod notes;
mod replay;
mod writer;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::event::{Event, Side};
use crate::group::Groups;
use crate::handle::{ActorSlot, NodeId, VolumeId, VolumeSlot};
use crate::rules::PairTable;
use crate::state::State;
use entry::Entry;
use notes::Notes;
use writer::Writer;

pub use crate::animation::{ClipKeys, ClipRun, NodeKeys};
pub use crate::model::Surface;
pub use approach::{Approach, Striker};
pub use entry::{Seat, Traits};
pub use motion::{Posing, StepMotion};
pub use notes::{Note, QueryNote};
pub use replay::{Replay, TapedTouch};

/// What a volume in the base takes: its entry with its share of the map, its traits, and what the writer knows of it.
const BYTES_AT_REST: usize = 2 * size_of::<Entry>() + size_of::<Traits>() + 64;

/// The instant at a fraction of a step. A step's very start is a hair after the end of the one before, since an edit
/// or a cut can lie between the two.
pub fn instant(step: usize, fraction: f32) -> f64 {
    step as f64 + f64::from(fraction.max(1e-6))
}

/// How much of a world's past to [record](crate::HitWorld::record).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias = "replay", alias = "debugger")]
pub struct Recorder {
    seconds: f32,
    bytes: usize,
}

impl Recorder {
    /// The last so many simulated seconds, within 64 MB.
    pub const fn last(seconds: f32) -> Self {
        Self { seconds, bytes: 64_000_000 }
    }

    /// Sets the most memory that it takes. It then keeps fewer seconds if it must, but always the last step.
    ///
    /// A mesh or a clip counts from when the world lets go of it, since until then the two share it.
    pub const fn within(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let (what, expected) = ("the time that is recorded", "above zero");
        if self.seconds > 0.0 { Ok(self) } else { Err(Error::BadNumber { what, expected, value: self.seconds }) }
    }
}

/// What a world has recorded.
pub struct Tape {
    limits: Recorder,
    /// Tells it from every other tape, and from itself before it began anew.
    identity: Arc<()>,
    base: BTreeMap<VolumeSlot, Entry>,
    steps: VecDeque<Step>,
    /// Those of the `steps`.
    bytes: usize,
    /// How many steps it has ever been given. Those that a restore has taken back count too.
    written: u64,
    /// False if the world may not be as the last step left it, so that the next must have every volume.
    is_followed: bool,
    notes: Mutex<Notes>,
    writer: Writer,
}

struct Step {
    /// Its number among those that were [written](Tape::written), and the world's number for it.
    serial: u64,
    number: u64,
    /// The world's hash of its touches so far.
    fingerprint: u64,
    /// The world's seconds at its two ends.
    seconds: [f64; 2],
    whitelist: Arc<PairTable>,
    /// The groups that the history had, and for how many steps before this one.
    history: (Groups, u64),
    entries: Vec<Entry>,
    /// Beside the `entries`, so that the oldest step can be dropped without reading those.
    slots: Vec<VolumeSlot>,
    /// The attached actors that had motion of their own. The next step looks again, since they may then only ride.
    unsettled: Vec<ActorSlot>,
    events: Vec<TouchEdge>,
    bytes: usize,
}

/// A touch that begins or ends.
#[derive(Clone, Copy)]
struct TouchEdge {
    sides: [TouchSide; 2],
    fraction: f32,
    begins: bool,
}

/// A volume, its groups, and its node that was met first.
pub type TouchSide = (VolumeId, Groups, Option<NodeId>);

fn touch_side(side: &Side) -> TouchSide {
    (side.volume, side.groups, side.parts.iter().next().map(|part| part.node))
}

/// Where a tape had got to as a snapshot was taken.
#[derive(Clone)]
pub(crate) struct Mark {
    tape: Arc<()>,
    step: u64,
    notes: u64,
    is_followed: bool,
}

impl Tape {
    pub(crate) fn new(limits: Recorder) -> Self {
        Self {
            limits,
            identity: Arc::new(()),
            base: BTreeMap::new(),
            steps: VecDeque::new(),
            bytes: 0,
            written: 0,
            is_followed: false,
            notes: Mutex::default(),
            writer: Writer::default(),
        }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.bytes + self.base.len() * BYTES_AT_REST + self.notes.lock().bytes()
    }

    /// Adds a note after the last step, or before the first.
    pub fn note(&self, note: impl Note) {
        self.notes.lock().add(self.steps.back().map_or(0, |last| last.number), note, self.limits.bytes);
    }

    pub(crate) fn set_limits(&mut self, limits: Recorder) {
        self.limits = limits;
        self.drop_old_steps();
    }

    pub(crate) fn begin_anew(&mut self) {
        *self = Self::new(self.limits);
    }

    /// Adds the motion of a step that is about to end.
    pub(crate) fn add_motion(&mut self, state: &State, dt: f32) {
        let (view, State { clock, history, .. }, last) = (state.view(), state, self.steps.back());
        let same_whitelist = last.map(|last| &last.whitelist).filter(|it| ***it == view.rules.whitelist).cloned();
        let (room, oldest) = (last.map_or(0, |it| it.entries.len()), self.steps.front().map_or(0, |it| it.serial));
        self.written += 1;
        let mut step = Step {
            serial: self.written,
            number: clock.step,
            fingerprint: 0,
            seconds: [last.map_or(clock.time - f64::from(dt), |last| last.seconds[1]), clock.time],
            bytes: size_of::<Step>() + if same_whitelist.is_some() { 0 } else { size_of::<PairTable>() },
            whitelist: same_whitelist.unwrap_or_else(|| Arc::new(view.rules.whitelist.clone())),
            history: (history.groups(), history.earliest().map_or(0, |earliest| clock.step - earliest)),
            entries: Vec::with_capacity(room),
            slots: Vec::with_capacity(room),
            unsettled: Vec::new(),
            events: Vec::new(),
        };
        match last.filter(|_| self.is_followed) {
            Some(last) => {
                let unsettled = last.unsettled.iter().copied().filter(|&actor| !view.has_changed(actor));
                self.writer.write(view, view.changed().chain(unsettled), &mut step, oldest);
            }
            None => self.writer.write_all(view, &mut step, oldest),
        }
        self.is_followed = true;
        if step.entries.len() < step.entries.capacity() * 3 / 4 {
            step.entries.shrink_to_fit();
            step.slots.shrink_to_fit();
        }
        step.bytes += step.entries.capacity() * size_of::<Entry>() + step.slots.capacity() * size_of::<VolumeSlot>();
        step.bytes += step.unsettled.capacity() * size_of::<ActorSlot>();
        self.bytes += step.bytes;
        self.steps.push_back(step);
    }

    /// Adds the events of that step, once it has ended.
    pub(crate) fn add_events(&mut self, state: &State, events: &[Event]) {
        let Some(step) = self.steps.back_mut() else { return };
        step.fingerprint = state.fingerprints[1];
        step.events.reserve_exact(events.len());
        step.events.extend(events.iter().filter_map(|event| {
            let (touch, begins) = (event.touch()?, event.found().is_some());
            let fraction = if begins { touch.fraction } else { touch.parted };
            Some(TouchEdge { sides: touch.sides.each_ref().map(touch_side), fraction, begins })
        }));
        let bytes = step.events.capacity() * size_of::<TouchEdge>();
        (step.bytes, self.bytes) = (step.bytes + bytes, self.bytes + bytes);
        self.drop_old_steps();
    }

    pub(crate) fn mark(&self) -> Option<Mark> {
        let (step, notes) = (self.steps.back()?.serial, self.notes.lock().count());
        Some(Mark { tape: self.identity.clone(), step, notes, is_followed: self.is_followed })
    }

    /// Takes back all since a snapshot, to which the world has gone. Without the snapshot's step it begins anew.
    pub(crate) fn go_back_to(&mut self, state: &State, mark: Option<&Mark>) {
        let mark = mark.filter(|mark| Arc::ptr_eq(&mark.tape, &self.identity));
        let place = self.steps.binary_search_by_key(&state.clock.step, |it| it.number).ok();
        let place = place.filter(|&place| self.steps[place].fingerprint == state.fingerprints[1]);
        let Some((mark, place)) = mark.zip(place) else { return self.begin_anew() };
        self.bytes -= self.steps.drain(place + 1..).map(|step| step.bytes).sum::<usize>();
        // If not, its step has been taken back and played again since, with the same touches.
        self.is_followed = self.steps[place].serial == mark.step && mark.is_followed;
        self.notes.get_mut().go_back_to(state.clock.step, self.is_followed.then_some(mark.notes));
        self.writer.distrust();
    }

    fn drop_old_steps(&mut self) {
        while let (Some(next), Some(last)) = (self.steps.get(1), self.steps.back()) {
            // A hair short counts, since the steps that are meant to fill the time are rounded.
            let is_long_enough = last.seconds[1] - next.seconds[0] >= f64::from(self.limits.seconds) * (1.0 - 1e-6);
            if !is_long_enough && self.bytes() <= self.limits.bytes {
                return;
            }
            let Some(oldest) = self.steps.pop_front() else { return };
            self.bytes -= oldest.bytes;
            self.notes.get_mut().drop_until(oldest.number);
            keep_at_rest(&mut self.base, oldest, &self.steps[0].slots);
        }
    }
}

/// Moves to the base those entries of a step that the next does not replace.
fn keep_at_rest(base: &mut BTreeMap<VolumeSlot, Entry>, step: Step, replaced: &[VolumeSlot]) {
    if step.slots == replaced {
        return;
    }
    let replaced: FxHashSet<VolumeSlot> = replaced.iter().copied().collect();
    for (slot, entry) in step.slots.into_iter().zip(step.entries).filter(|(slot, _)| !replaced.contains(slot)) {
        _ = if entry.traits().is_some() { base.insert(slot, entry) } else { base.remove(&slot) };
    }
}

//! What the narrow phase found in one step, in no particular order.

use rustc_hash::FxHashMap;

use super::{TouchSlot, Touches, key};
use crate::geometry::Detail;
use crate::handle::{ActorSlot, Pair, VolumeSlot};

/// A pair that was not touching, and has met.
pub(crate) struct Meeting {
    pub pair: Pair,
    /// The first and the last fraction of the step at which it touches.
    pub fraction: f32,
    pub until: f32,
    /// Whether it is still touching at the end of the step.
    pub lasts: bool,
    /// Its place in [`Findings::details`], which holds what met in the step and then what touches at the end.
    pub details: Option<u32>,
}

/// A volume has met one that stops it.
pub(crate) struct Stopping {
    pub fraction: f32,
    pub volume: VolumeSlot,
    pub by: VolumeSlot,
}

#[derive(Default)]
pub(crate) struct Findings {
    /// The touches that go on.
    pub kept: Vec<TouchSlot>,
    /// The parts and contacts of those kept touches that have any.
    pub kept_details: Vec<(TouchSlot, Detail)>,
    pub meetings: Vec<Meeting>,
    pub details: Vec<[Detail; 2]>,
    /// The swept touches that end, and the last fraction of the step at which they held.
    pub partings: Vec<(TouchSlot, f32)>,
    pub stops: Vec<Stopping>,
    /// When each volume that was stopped in this step was. Filled by [`note_stopped`](Self::note_stopped).
    pub stopped: FxHashMap<VolumeSlot, f32>,
    /// The pairs in which a watched volume may have touched, each with the span in which it may. Some come twice.
    pub watched: Vec<(Pair, [f32; 2])>,
    /// Whether a volume that walls stop was in a pair that is reported, so that cover may matter.
    pub minds_walls: bool,
    /// The actors that the next step must test again even if they do not change, since their cover may have.
    pub retest: Vec<ActorSlot>,
    /// How many pairs had an exact test.
    pub tests: usize,
}

impl Findings {
    pub fn clear(&mut self) {
        self.kept.clear();
        self.kept_details.clear();
        self.meetings.clear();
        self.details.clear();
        self.partings.clear();
        self.stops.clear();
        self.stopped.clear();
        self.watched.clear();
        self.retest.clear();
        (self.tests, self.minds_walls) = (0, false);
    }

    #[cfg(feature = "parallel")]
    pub fn append(&mut self, other: &mut Self) {
        let base = self.details.len() as u32;
        let rebased = |meeting: Meeting| Meeting { details: meeting.details.map(|index| base + index), ..meeting };
        self.meetings.extend(other.meetings.drain(..).map(rebased));
        self.kept.append(&mut other.kept);
        self.kept_details.append(&mut other.kept_details);
        self.details.append(&mut other.details);
        self.partings.append(&mut other.partings);
        self.stops.append(&mut other.stops);
        self.watched.append(&mut other.watched);
        self.retest.append(&mut other.retest);
        self.minds_walls |= std::mem::take(&mut other.minds_walls);
        self.tests += std::mem::take(&mut other.tests);
    }

    /// Drops all that was found of some pairs, so that they can be tested again.
    pub fn forget(&mut self, touches: &Touches, is_stale: impl Fn(Pair) -> bool) {
        self.kept.retain(|&touch| !is_stale(touches.pair(touch)));
        self.kept_details.retain(|it| !is_stale(touches.pair(it.0)));
        self.partings.retain(|it| !is_stale(touches.pair(it.0)));
        self.meetings.retain(|meeting| !is_stale(meeting.pair));
        self.stops.retain(|stop| !is_stale([stop.volume, stop.by]));
    }

    /// Works out when each volume was stopped.
    pub fn note_stopped(&mut self) {
        self.stopped.clear();
        self.stops.sort_unstable_by_key(|stop| (stop.fraction.to_bits(), stop.volume, stop.by));
        for &Stopping { fraction, volume, by } in &self.stops {
            // What was stopped earlier never got here to stop another.
            if self.stopped.get(&by).is_none_or(|&earlier| earlier >= fraction) {
                self.stopped.entry(volume).or_insert(fraction);
            }
        }
    }

    /// Drops what lies past a stop, and puts the meetings in an order that does not depend on how they were found.
    pub fn finish(&mut self) {
        if !self.stopped.is_empty() {
            let mut meetings = std::mem::take(&mut self.meetings);
            meetings.retain_mut(|meeting| self.cut_at_stop(meeting));
            self.meetings = meetings;
        }
        // Fractions are not negative, so their bits are in their order.
        self.meetings.sort_unstable_by_key(|meeting| {
            u128::from(meeting.fraction.to_bits()) << 64 | u128::from(key(meeting.pair))
        });
        // The index may offer a pair twice.
        self.meetings.dedup_by_key(|meeting| meeting.pair);
    }

    /// When the first of a pair was stopped in this step, or 1.
    pub fn stop_of(&self, pair: Pair) -> f32 {
        pair.iter().filter_map(|volume| self.stopped.get(volume).copied()).fold(1.0, f32::min)
    }

    /// Tells whether anything of the meeting is left.
    fn cut_at_stop(&mut self, meeting: &mut Meeting) -> bool {
        let stop = self.stop_of(meeting.pair);
        meeting.until = meeting.until.min(stop);
        if let Some(index) = meeting.details.filter(|_| stop < 1.0) {
            let [met, at_end] = &mut self.details[index as usize];
            met.parts.iter_mut().for_each(|parts| parts.cut_after(stop));
            at_end.clone_from(met);
        }
        meeting.fraction <= stop
    }
}

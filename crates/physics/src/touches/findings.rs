//! What detection found in one step, in no particular order.

use super::{Pair, key};
use crate::geometry::Detail;

/// A pair that was not touching, and has met.
pub(crate) struct Meeting {
    pub pair: Pair,
    pub fraction: f32,
    /// Whether it is still touching at the end of the step.
    pub lasts: bool,
    /// Its place in [`Findings::details`], which holds what met in the step and then what touches at the end.
    pub details: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Findings {
    /// The touches that go on.
    pub kept: Vec<u32>,
    /// The parts and contacts of those kept touches that have any.
    pub kept_details: Vec<(u32, Detail)>,
    pub meetings: Vec<Meeting>,
    pub details: Vec<[Detail; 2]>,
    /// A volume, and when it met a group that stops it.
    pub stops: Vec<(u32, f32)>,
    /// How many pairs had an exact test.
    pub tests: usize,
}

impl Findings {
    pub fn clear(&mut self) {
        self.kept.clear();
        self.kept_details.clear();
        self.meetings.clear();
        self.details.clear();
        self.stops.clear();
        self.tests = 0;
    }

    #[cfg(feature = "parallel")]
    pub fn absorb(&mut self, other: &mut Self) {
        let base = self.details.len() as u32;
        let rebased = |meeting: Meeting| Meeting { details: meeting.details.map(|index| base + index), ..meeting };
        self.meetings.extend(other.meetings.drain(..).map(rebased));
        self.kept.append(&mut other.kept);
        self.kept_details.append(&mut other.kept_details);
        self.details.append(&mut other.details);
        self.stops.append(&mut other.stops);
        self.tests += std::mem::take(&mut other.tests);
    }

    /// Drops what lies past a stop, and puts the meetings in an order that owes nothing to how they were found.
    pub fn finish(&mut self) {
        self.stops.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.stops.dedup_by_key(|stop| stop.0);
        if !self.stops.is_empty() {
            let stop_of = |volume: u32| {
                self.stops.binary_search_by_key(&volume, |stop| stop.0).map_or(1.0, |index| self.stops[index].1)
            };
            self.meetings.retain(|meeting| {
                let stop = stop_of(meeting.pair[0]).min(stop_of(meeting.pair[1]));
                if let Some(index) = meeting.details.filter(|_| stop < 1.0) {
                    self.details[index as usize][0].parts.iter_mut().for_each(|parts| parts.cut_after(stop));
                }
                meeting.fraction <= stop
            });
        }
        // Fractions are not negative, so their bits are in their order.
        self.meetings.sort_unstable_by_key(|meeting| {
            u128::from(meeting.fraction.to_bits()) << 64 | u128::from(key(meeting.pair))
        });
        // The index may offer a pair twice.
        self.meetings.dedup_by_key(|meeting| meeting.pair);
    }
}

//! The one rule for the edge of a span of time: a span includes its start, and not its end.
//!
//! Durations and steps are rounded to `f32`, so an edge that is meant to fall on the end of a step falls a hair to one
//! side of it. Such an edge counts as on the end, and what starts there belongs to the next step.

use std::ops::Range;

use super::clock::Timeline;
use crate::hit_state::{ROUNDING, deadline};

/// Times that differ by less than this, in seconds, are one instant: a millimetre at the speed of a slow sword.
pub(super) const INSTANT: f64 = 2e-4;

/// A wait that ends within this many seconds of the end of a span ends with it.
pub(super) const EDGE: f64 = 5e-5;

/// The world's times at the two ends of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub start: f64,
    pub end: f64,
}

impl Step {
    pub fn time_at(self, fraction: f32) -> f64 {
        (self.end - f64::from(1.0 - fraction) * (self.end - self.start)).max(self.start)
    }

    /// The fractions of a span of times. In a step of no length, any span has all of it.
    pub fn fractions(self, from: f64, until: f64) -> Range<f32> {
        let last = if until < self.end { self.fraction(until) } else { 1.0 };
        self.fraction(from).min(last)..last
    }

    /// What is due after this time is due at its very end, and is left to the next step.
    pub fn last_instant(self) -> f64 {
        self.end - EDGE / 4.0
    }

    pub fn fraction(self, time: f64) -> f32 {
        if time > self.start { ((time - self.start) / (self.end - self.start)).min(1.0) as f32 } else { 0.0 }
    }
}

/// The world's times between which a swing is open in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Opening {
    pub from: f64,
    pub until: f64,
    /// Whether it closes then. If not, it goes on in the next step.
    closes: bool,
}

impl Opening {
    /// Of a live attack.
    pub fn throughout(step: Step) -> Self {
        Self { from: step.start, until: step.end, closes: false }
    }

    /// Of a window in a move of this duration, whose time runs so. One of no length is open for one instant.
    pub fn of_window(
        window: &Range<f32>,
        has_opened: bool,
        duration: f32,
        timeline: Timeline,
        step: Step,
    ) -> Option<Self> {
        let (before, after) = (timeline.origin, timeline.at(step.end));
        let has_reached = |time: f64, edge: f32| time >= deadline(0.0, edge);
        let within_step =
            |edge: f32| (after > f64::from(edge) * (1.0 + ROUNDING)).then(|| timeline.reaches(edge.into(), step.start));
        if has_reached(before, window.end) {
            return (!has_opened).then_some(Self { from: step.start, until: step.start, closes: true });
        }
        let from = match within_step(window.start) {
            _ if has_reached(before, window.start) => step.start,
            Some(time) => time.min(step.end),
            // There is no next step for it to open in.
            None if has_reached(after, duration) => step.end,
            None => return None,
        };
        let until = within_step(window.end).map_or(step.end, |time| time.clamp(from, step.end));
        Some(Self { from, until, closes: has_reached(after, window.end) })
    }

    pub fn has_closed_by(self, time: f64) -> bool {
        self.closes && self.until <= time
    }

    /// Whether a touch that begins at this time, which is not before it opens, is within it.
    pub fn includes_touch(self, time: f64) -> bool {
        if self.closes { time <= self.from || is_before_end(time, self.until) } else { time <= self.until }
    }
}

/// Whether a time, such as the end of an invulnerability or of a re-hit interval, is within a span that has this end.
pub(super) fn is_before_end(time: f64, end: f64) -> bool {
    time < end - EDGE
}

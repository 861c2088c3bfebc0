//! Sweeps of pieces that spin through many turns in a step, at a cost that does not grow with the turns.
//!
//! Each turn repeats the one before, but for whatever else moves. So if one turn misses by more
//! than all else moves in some stretch of time, every turn in that stretch misses.

use std::f64::consts::TAU;

use super::Core;
use super::advance::{Convex, Window, advance_to_touch};

/// After so many stretches the rest is swept turn by turn, which bounds the cost of a long near miss.
const MAX_STRETCHES: usize = 96;

/// Up to so many turns are simply swept.
const FEW_TURNS: f64 = 2.0;

/// A frame of one of two pieces that turns many times.
pub(crate) struct Spin {
    /// The share of the step that one turn takes.
    period: f64,
    /// How fast the pieces could close in on each other without it.
    drift: f64,
}

impl Spin {
    #[inline]
    pub fn of(pair: [&Convex<'_>; 2]) -> Option<Self> {
        let turns = pair.map(|piece| piece.motion.first_turn_squared());
        let (side, fastest) = if turns[1] > turns[0] { (1, turns[1]) } else { (0, turns[0]) };
        if fastest <= (FEW_TURNS * TAU) * (FEW_TURNS * TAU) {
            return None;
        }
        // A half-space that turns has points of any speed.
        let is_turning_plane =
            |piece: &&Convex<'_>| matches!(piece.core, Core::HalfSpace(_)) && piece.motion.direction_pace().speed > 0.0;
        let drift = pair[side].motion.speed_without_first_turn(pair[side].reach()) + pair[1 - side].pace().speed;
        // Any shorter period would be lost in the rounding of the time.
        Some(Self { period: TAU / fastest.sqrt(), drift })
            .filter(|it| it.period > 1e-9 && !pair.iter().any(is_turning_plane))
    }

    pub fn first_touch(&self, a: &Convex<'_>, b: &Convex<'_>, mut left: Window, generous: bool) -> Option<f64> {
        let mut stretch = left.until - left.from;
        for _ in 0..MAX_STRETCHES {
            stretch = stretch.min(left.until - left.from);
            if left.until - left.from <= FEW_TURNS * self.period {
                break;
            } else if stretch <= FEW_TURNS * self.period {
                let touch = advance_to_touch(a, b, Window { until: left.from + stretch, ..left }, generous);
                if touch.is_some() {
                    return touch;
                }
            } else {
                let turn =
                    Window { until: left.from + self.period, margin: left.margin + self.drift * stretch, ..left };
                if advance_to_touch(a, b, turn, true).is_some() {
                    stretch = (stretch / 4.0).max(self.period);
                    continue;
                }
            }
            (left.from, stretch) = ((left.from + stretch).min(left.until), 2.0 * stretch);
        }
        advance_to_touch(a, b, left, generous)
    }
}

//! The least gap between two things over a stretch of their motion.
//!
//! A search by samples would step over a narrow dip, as when a fast blade passes a finger. So a sweep with a margin
//! tells where they come nearer than the best gap so far, and only there is the gap narrowed down. When the sweep finds
//! no such place, the best is the least.
//!
//! ```text
//! gap   ╲      ╱‾‾╲   ╱
//!        ╲_●__╱┄┄┄┄╲┄╱┄┄┄  the margin: just under the best so far, ●
//!                   V      what the sweep finds, and the next round narrows
//! ```

/// A gap is the least if none is smaller by this many metres, and by this share of it.
const PRECISION: f32 = 1e-4;

/// The margin of the first sweep, in metres. It finds when there is anything to measure.
const WIDEST: f32 = 1e9;

/// Each round ends in a deeper dip than the last, so this is only reached among very many.
const MOST_ROUNDS: u8 = 32;

/// How often a round divides its stretch by the golden ratio.
const NARROWINGS: u8 = 20;

/// A place along the motion, and the gap there.
#[derive(Clone, Copy)]
pub(super) struct Low {
    pub place: f32,
    pub gap: f32,
}

/// Where the `gap` is least, if that is under `least`.
///
/// `within` gives the first and the last place at which the gap is within a margin.
pub(super) fn lower_than(
    mut least: f32,
    within: impl Fn(f32) -> Option<[f32; 2]>,
    gap: impl Fn(f32) -> f32,
) -> Option<Low> {
    let mut lowest = None;
    for _ in 0..MOST_ROUNDS {
        let margin = (least * (1.0 - PRECISION) - PRECISION).clamp(0.0, WIDEST);
        let Some(low) = within(margin).map(|sides| narrow(sides, &gap)).filter(|low| low.gap < least) else { break };
        (least, lowest) = (low.gap, Some(low));
    }
    lowest
}

/// The bottom of a dip between two places, by a golden-section search from the lower of them.
fn narrow(mut sides: [f32; 2], gap: impl Fn(f32) -> f32) -> Low {
    let at = |place: f32| Low { place, gap: gap(place) };
    let [first, last] = sides.map(at);
    let mut low = if last.gap < first.gap { last } else { first };
    for _ in 0..NARROWINGS {
        let wider = usize::from(sides[1] - low.place > low.place - sides[0]);
        match at(low.place + (sides[wider] - low.place) * 0.382) {
            lower if lower.gap < low.gap => (sides[1 - wider], low) = (low.place, lower),
            higher => sides[wider] = higher.place,
        }
    }
    low
}

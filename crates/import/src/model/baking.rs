//! Follows a curve with keys that are joined by lines or shortest arcs.

use crate::error::{Problem, Result};
use crate::limits;

/// The keys stay within this of the curve: in metres, and in radians.
const TOLERANCE: f32 = 1e-4;

/// The time between two of the curve's own keys is halved at most this often.
const MOST_HALVINGS: u32 = 7;

/// A value that a clip can hold keys of.
pub(super) trait Keyed: Clone {
    /// How far it is from the value at this share of the way between two keys.
    fn miss(&self, from: &Self, to: &Self, share: f32) -> f32;
}

/// Counts the keys of a model's clips, and those that are tried for them.
#[derive(Default)]
pub(super) struct Budget(usize);

impl Budget {
    pub fn spend(&mut self, keys: usize) -> Result<()> {
        self.0 = self.0.saturating_add(keys);
        if self.0 <= limits::KEYS {
            Ok(())
        } else {
            Err(Problem::over_limit("the number of keys in its clips", limits::KEYS))
        }
    }
}

/// Keys for a curve that is smooth between these times, and may jump at them. A sample costs as much as `cost` keys.
pub(super) fn bake<T: Keyed>(
    times: &[f32],
    sample: impl Fn(f32) -> T,
    cost: usize,
    budget: &mut Budget,
) -> Result<Vec<(f32, T)>> {
    budget.spend(times.len().saturating_mul(cost))?;
    let mut keys: Vec<(f32, T)> = times.first().map(|&first| (first, sample(first.next_down()))).into_iter().collect();
    for &time in times {
        let (before, after) = (sample(time.next_down()), sample(time));
        // A fast curve moves a little even in the least time, which is no jump.
        let earlier = sample(time.next_down().next_down());
        let jumps = after.miss(&before, &before, 0.0) > TOLERANCE + 4.0 * before.miss(&earlier, &earlier, 0.0);
        // The ends that are yet to be reached, nearest last, each with how often its stretch has been halved.
        let mut ends = vec![(time, if jumps { before } else { after.clone() }, 0)];
        while let Some(((from, start), (until, end, halvings))) = keys.last().zip(ends.pop()) {
            let at = |share: f32| from * (1.0 - share) + until * share;
            let strays = |share: f32| sample(at(share)).miss(start, &end, share) > TOLERANCE;
            if halvings < MOST_HALVINGS
                && *from < at(0.5)
                && at(0.5) < until
                && [0.5, 0.25, 0.75].into_iter().any(strays)
            {
                budget.spend(cost)?;
                let middle = (at(0.5), sample(at(0.5)), halvings + 1);
                ends.extend([(until, end, halvings + 1), middle]);
            } else {
                keys.push((until, end));
            }
        }
        keys.extend(jumps.then_some((time, after)));
    }
    Ok(keys)
}

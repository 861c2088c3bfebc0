//! How far an actor is from the straight line between its two poses, during one step.

use glamx::Vec3;

/// Nearer to the line than this many metres, an actor is on it.
const NOTHING: f32 = 1e-6;

/// It goes straight from key to key, and is on the line at both ends of the step.
pub(crate) struct Detour {
    /// Fractions of the step, in order, from 0 to 1.
    keys: Box<[(f32, Vec3)]>,
    farthest: f32,
}

impl Detour {
    /// Of one that has gone so far by each of these fractions, the last of which is 1. `None` if that is straight.
    pub fn new(gone: &[(f32, Vec3)]) -> Option<Self> {
        let whole = gone.last()?.1;
        let keys = || gone.iter().map(|&(fraction, gone)| (fraction, gone - whole * fraction));
        let farthest = keys().map(|key| key.1.length()).fold(0.0, f32::max);
        (farthest > NOTHING).then(|| Self { keys: [(0.0, Vec3::ZERO)].into_iter().chain(keys()).collect(), farthest })
    }

    pub fn farthest(&self) -> f32 {
        self.farthest
    }

    /// The fractions within the step at which it changes its direction.
    pub fn bends(&self) -> impl Iterator<Item = f32> {
        self.keys.iter().map(|key| key.0).filter(|fraction| 0.0 < *fraction && *fraction < 1.0)
    }

    pub fn at(&self, fraction: f32) -> Vec3 {
        let next = self.keys.partition_point(|key| key.0 <= fraction);
        let Some(&[(from, first), (until, last)]) = self.keys.get(next.saturating_sub(1)..=next) else {
            return Vec3::ZERO;
        };
        first.lerp(last, (fraction - from) / (until - from))
    }
}

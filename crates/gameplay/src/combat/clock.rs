//! An actor's own time, which can run faster or slower than the world's, or stand still.

use hitmask_physics::checksum::{Checksum, Summed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clock {
    pub scale: f32,
    /// For how many more of the world's seconds it stands still, whatever its scale.
    pub frozen_for: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { scale: 1.0, frozen_for: 0.0 }
    }
}

impl Clock {
    /// How a time of the actor's that is `own` when the world's is `now` runs on, at `speed` times the scale.
    pub fn timeline(self, now: f64, own: f64, speed: f32) -> Timeline {
        Timeline { origin: own, from: now + self.frozen_for, rate: f64::from(self.scale) * f64::from(speed) }
    }
}

impl Summed for Clock {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.scale).add(self.frozen_for);
    }
}

/// A time that stands at `origin` until the world's time is `from`, and then runs at `rate`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timeline {
    pub origin: f64,
    pub from: f64,
    pub rate: f64,
}

impl Timeline {
    /// The world's own time, to the last bit.
    pub const WORLD: Self = Self { origin: 0.0, from: 0.0, rate: 1.0 };

    /// Its time when the world's is this.
    pub fn at(self, world_time: f64) -> f64 {
        self.origin + (world_time - self.from).max(0.0) * self.rate
    }

    /// The world's first time, from `earliest` on, at which it has reached this time. Infinite if it never does.
    pub fn reaches(self, time: f64, earliest: f64) -> f64 {
        if time <= self.at(earliest) { earliest } else { (self.from + (time - self.origin) / self.rate).max(earliest) }
    }
}

impl Summed for Timeline {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add([self.origin, self.from, self.rate]);
    }
}

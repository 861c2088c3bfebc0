//! An actor's own time, which can run faster or slower than the world's, or stand still.

use hitmask_physics::checksum::{Checksum, Summed};

use super::edges::Step;

/// What is left of a hit stop is dropped below this, in seconds: it is only the rounding of the steps.
const LEAST_STOP: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clock {
    pub scale: f32,
    /// For how many of the world's seconds after the last step it stands still, whatever its scale.
    pub frozen_for: f64,
    /// A hit stop that could not begin within the step that is being played, and so begins as that ends.
    pub owed: f32,
    /// The world's time of its last hit stop in that step, and its own then.
    stopped_at: Option<[f64; 2]>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { scale: 1.0, frozen_for: 0.0, owed: 0.0, stopped_at: None }
    }
}

impl Clock {
    /// In a step from `start`: how a time that is `own` when the world's is `now` runs on, at `speed` times the scale.
    pub fn timeline(self, start: f64, [now, own]: [f64; 2], speed: f32) -> Timeline {
        Timeline { origin: own, from: now.max(start + self.frozen_for), rate: f64::from(self.scale) * f64::from(speed) }
    }

    /// How the time of the actor's hit state runs. It is the world's when the step starts.
    pub fn of_state(self, start: f64) -> Timeline {
        self.timeline(start, self.stopped_at.unwrap_or([start; 2]), 1.0)
    }

    /// Freezes it at an instant of the step that is being played.
    pub fn freeze(&mut self, start: f64, now: f64, seconds: f32) {
        self.stopped_at = Some([now, self.of_state(start).at(now)]);
        self.frozen_for = self.frozen_for.max(now - start + f64::from(seconds));
    }

    pub fn end_step(&mut self, Step { start, end }: Step) {
        let left = Some(self.frozen_for - (end - start)).filter(|&left| left > LEAST_STOP).unwrap_or(0.0);
        *self = Self { scale: self.scale, frozen_for: left.max(self.owed.into()), ..Self::default() };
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

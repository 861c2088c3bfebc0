//! What a clip of frame data knows of its frames.
//!
//! A step of one frame ends just on the cut to the next, and rounding would put it on either side. So a time that is
//! near a cut is moved onto it: a clip *starts* on the far side, and *arrives* on the near side. After a step, a figure
//! then has the boxes of the frame that the step played.

use crate::checksum::{Checksum, Summed};

/// A time within this many seconds of a cut is on it.
pub(super) const NEAR: f64 = 5e-5;

/// A clip that has arrived at a cut is this many seconds short of it.
const SHORT: f64 = 1e-9;

/// A game's frames in a second, for times that are written in frames.
///
/// ```
/// # use hitmask_physics::FrameRate;
/// const FPS: FrameRate = FrameRate(60);
/// assert_eq!((FPS.seconds(15), FPS.span(0..30), FPS.frames(0.1)), (0.25, 0.0..0.5, 6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "fps")]
pub struct FrameRate(pub u32);

impl FrameRate {
    /// How long so many frames last. One frame is the step to take.
    pub const fn seconds(self, frames: u32) -> f32 {
        frames as f32 / self.0 as f32
    }

    /// The seconds of these frames, which count from 0, for a window or a span of a move.
    pub const fn span(self, frames: std::ops::Range<u32>) -> std::ops::Range<f32> {
        self.seconds(frames.start)..self.seconds(frames.end)
    }

    /// The nearest whole number of frames.
    pub fn frames(self, seconds: f32) -> u32 {
        (seconds * self.0 as f32).round() as u32
    }
}

/// How far a figure that plays frame data is into one of the game's frames, in its clip's seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beat {
    /// How long ago that frame began.
    pub elapsed: f64,
    /// How long a frame lasts.
    pub length: f64,
}

impl Beat {
    /// The beat so many seconds earlier.
    #[must_use]
    pub fn before(self, seconds: f64) -> Self {
        Self::at(self.elapsed - seconds, self.length)
    }

    fn at(time: f64, length: f64) -> Self {
        Self { elapsed: ((time + NEAR).rem_euclid(length) - NEAR).max(0.0), length }
    }
}

#[derive(Clone)]
pub(super) struct Frames {
    pub rate: FrameRate,
    /// When each set of boxes begins, and its sprite. The first begins at zero.
    pub cuts: Box<[(f32, u32)]>,
    pub duration: f32,
}

impl Frames {
    /// The time from which a clip plays that is started, or goes on, at this one. It may be in a later loop.
    pub fn start(&self, time: f64) -> f64 {
        self.cut_near(time).map_or(time, |cut| cut.max(time))
    }

    /// The time at which a clip stands that has run from one time to another.
    pub fn arrival(&self, from: f64, to: f64) -> f64 {
        self.cut_near(to).filter(|&cut| cut - SHORT >= from).map_or(to, |cut| cut - SHORT)
    }

    pub fn beat(&self, time: f64) -> Beat {
        Beat::at(time, f64::from(self.rate.0).recip())
    }

    pub fn sprite(&self, time: f64) -> u32 {
        self.cuts[self.cuts.partition_point(|cut| f64::from(cut.0) <= time).max(1) - 1].1
    }

    /// Those of the stretch between two times.
    pub fn between(&self, [from, until]: [f32; 2]) -> Self {
        let inner = self.cuts.iter().filter(|cut| from < cut.0 && cut.0 < until).map(|cut| (cut.0 - from, cut.1));
        Self {
            cuts: [(0.0, self.sprite(from.into()))].into_iter().chain(inner).collect(),
            duration: until - from,
            ..*self
        }
    }

    fn cut_near(&self, time: f64) -> Option<f64> {
        let duration = f64::from(self.duration);
        let lap = ((time + NEAR) / duration).floor() * duration;
        let last = self.cuts.partition_point(|cut| f64::from(cut.0) <= time + NEAR - lap).checked_sub(1)?;
        Some(lap + f64::from(self.cuts[last].0)).filter(|cut| time - cut < NEAR)
    }
}

impl Summed for Frames {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.rate.0).add_all(&self.cuts);
    }
}

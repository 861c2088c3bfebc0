//! How a clip is to be played, and how far it has got.

use std::sync::Arc;

use super::{Clip, ClipSpan};
use crate::checksum::{Checksum, Summed};
use crate::error::{Error, Result};
use crate::model::{VolumeTree, checked_size};

/// A step plays at most this many loops of a clip, which bounds its work. More would only repeat them.
const MOST_LOOPS: f64 = 8.0;

/// A time that is given in single precision has been reached within this share of it.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// A clip, and how [`HitWorld::play`](crate::HitWorld::play) is to play it. A `&Clip` converts to it, and plays from
/// its start at its own speed.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Playback<'a> {
    clip: &'a Clip,
    time: f32,
    speed: f32,
    delay: f32,
    until: f32,
}

impl<'a> From<&'a Clip> for Playback<'a> {
    fn from(clip: &'a Clip) -> Self {
        Self { clip, time: 0.0, speed: 1.0, delay: 0.0, until: f32::INFINITY }
    }
}

impl Playback<'_> {
    /// Starts so many seconds into the clip.
    pub fn starting_at(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// Plays it so many times as fast. At zero it stands still.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Holds the first pose for so many of the world's seconds.
    pub fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    /// Stops at this time of the clip, and holds that pose. For a clip that loops, it may be several loops on.
    pub fn until(self, time: f32) -> Self {
        Self { until: time, ..self }
    }
}

/// A clip that a volume is playing.
#[derive(Clone)]
pub(crate) struct Playhead {
    /// What the running step plays. Between steps both of its times are the present.
    span: ClipSpan,
    speed: f32,
    delay: f64,
    until: f64,
}

impl Playhead {
    /// For a tree volume that may be playing a clip `before` it.
    pub fn new(playback: Playback<'_>, tree: &VolumeTree, before: Option<&Self>) -> Result<Self> {
        let Playback { clip, time, speed, delay, until } = playback;
        let (time, speed) = (checked_size(time, "a clip's start")?, checked_size(speed, "a clip's speed")?);
        let delay = checked_size(delay, "a clip's delay")?.into();
        if until.is_nan() || until < time {
            return Err(Error::BadNumber { what: "a clip's end", expected: "no earlier than its start", value: until });
        }
        let fitted = match before.filter(|before| Arc::ptr_eq(&before.span.clip.keys, clip.keys())) {
            Some(before) => before.span.clip.clone(),
            None => clip.fitted_to(tree.unscaled())?,
        };
        let (loops, duration) = (clip.loops(), f64::from(clip.duration()));
        let [time, until] = [time, until].map(f64::from);
        let (time, until) = if loops {
            (time % duration, until - (time - time % duration))
        } else {
            (time.min(duration), until.min(duration))
        };
        let span = ClipSpan { clip: fitted, loops, scale: tree.scale(), times: [time; 2], fractions: [0.0, 1.0] };
        Ok(Self { span, speed, delay, until })
    }

    #[inline]
    pub fn span(&self) -> &ClipSpan {
        &self.span
    }

    pub fn time(&self) -> f32 {
        self.span.times[1] as f32
    }

    /// Whether a later step can move it on.
    pub fn is_running(&self) -> bool {
        self.speed > 0.0 && self.span.times[1] < self.until
    }

    pub fn set_scale(&mut self, scale: f32) {
        self.span.scale = scale;
    }

    /// Works out what a step of `dt` plays, and tells whether that moves anything.
    pub fn advance(&mut self, dt: f32) -> bool {
        let (dt, from, speed) = (f64::from(dt), self.span.times[1], f64::from(self.speed));
        let wait = self.delay.min(dt);
        self.delay -= wait;
        if wait >= dt || !self.is_running() {
            return false;
        }
        let reach = from + (dt - wait) * speed;
        let mut to = if reach >= self.until * (1.0 - ROUNDING) { self.until } else { reach };
        let stops_after = if reach > self.until * (1.0 + ROUNDING) { wait + (to - from) / speed } else { dt };
        let duration = f64::from(self.span.clip.keys.duration);
        if self.span.loops && to - from > MOST_LOOPS * duration {
            let (played, left) = (from + (MOST_LOOPS - 1.0) * duration + (to - from) % duration, self.until - to);
            (to, self.until) = (played, played + left);
        }
        (self.span.times, self.span.fractions) = ([from, to], [(wait / dt) as f32, (stops_after / dt) as f32]);
        to != from
    }

    pub fn end_step(&mut self) {
        let lap = self.span.lap_start(self.span.times[1]);
        (self.span.times, self.span.fractions) = ([self.span.times[1] - lap; 2], [0.0, 1.0]);
        self.until -= lap;
    }
}

impl Summed for Playhead {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.span).add(self.speed).add([self.delay, self.until]);
    }
}

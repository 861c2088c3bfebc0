//! How far a tree has got in playing a clip.

use std::sync::Arc;

use glamx::{Vec2, Vec3};

use super::fade::Fade;
use super::frames::NEAR;
use super::{Beat, ClipSpan, Figure, Playback};
use crate::checksum::{Checksum, Summed};
use crate::error::{Error, Result};
use crate::model::{VolumeTree, checked_size};

/// A step plays at most this many loops of a clip, which bounds its work. More would only repeat them.
const MOST_LOOPS: f64 = 8.0;

/// A time that is given in single precision has been reached within this share of it.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// A clip that is given anew within this many seconds of where it was has only been retimed, and keeps its fade.
const SAME_TIME: f64 = 1e-3;

/// A fraction of a step of `dt` seconds.
#[derive(Clone, Copy)]
pub(crate) struct InStep {
    pub fraction: f32,
    pub dt: f32,
}

/// A clip that a volume is playing.
#[derive(Clone)]
pub(crate) struct Playhead {
    /// What the running step plays of the clip. Between steps both of its times are the present.
    span: ClipSpan,
    speed: f32,
    delay: f64,
    until: f64,
    fade: Option<Box<Fade>>,
}

impl Playhead {
    /// For a tree volume that may be playing a clip `before` it. Its `present` pose is asked for only to fade from.
    pub fn new(
        playback: Playback<'_>,
        tree: &VolumeTree,
        before: Option<&Self>,
        present: impl FnOnce() -> Figure,
    ) -> Result<Self> {
        let Playback { clip, time, speed, delay, until, fade } = playback;
        let (time, speed) = (checked_size(time, "a clip's start")?, checked_size(speed, "a clip's speed")?);
        let (delay, fade) = (checked_size(delay, "a clip's delay")?.into(), checked_size(fade, "a clip's fade")?);
        if until.is_nan() || until < time {
            return Err(Error::BadNumber { what: "a clip's end", expected: "no earlier than its start", value: until });
        }
        let before = before.filter(|before| Arc::ptr_eq(&before.span.clip.keys, clip.keys()));
        let fitted = match before {
            Some(before) => before.span.clip.clone(),
            None => clip.fitted_to(tree.unscaled())?,
        };
        let (loops, [mut time, mut until]) = (clip.loops(), [time, until].map(f64::from));
        if let Some(frames) = &clip.keys().frames {
            time = frames.start(time);
            until = frames.arrival(time, until).max(time);
        }
        let lap = if loops { time - time % f64::from(clip.duration()) } else { 0.0 };
        let span = ClipSpan { loops, ..ClipSpan::resting(fitted, tree.scale(), time - lap) };
        let mut playhead = Self { span, speed, delay, until: until - lap, fade: None };
        if fade > 0.0 {
            playhead.fade_from(&present(), fade);
            return Ok(playhead);
        }
        if let Some(before) = before.filter(|it| it.fade.is_some() && (it.span.times[1] - time).abs() < SAME_TIME) {
            playhead.fade.clone_from(&before.fade);
        }
        playhead.end_at_latest();
        Ok(playhead)
    }

    /// Takes on a playback of its own clip from the time at which it stands, as a move gives in every step. That costs
    /// less than a [new](Self::new) playhead. False, with nothing changed, for a playback that needs one.
    #[inline]
    pub fn carry_on(&mut self, playback: Playback<'_>, tree: &VolumeTree) -> bool {
        let (Playback { clip, time, speed, delay, until, fade }, span) = (playback, &mut self.span);
        let (keys, times) = (&span.clip.keys, [f64::from(time); 2]);
        let goes_on = Arc::ptr_eq(keys, clip.keys()) && span.times == times && span.scale == tree.scale();
        let was_plain = self.fade.is_none() && !span.loops && span.before.is_none() && span.veer == Vec2::X;
        let is_plain = fade == 0.0 && !clip.loops() && keys.frames.is_none();
        let is_size = |value: f32| (0.0..f32::INFINITY).contains(&value);
        let is_valid = is_size(speed) && is_size(delay) && time <= until && time <= keys.duration;
        if !(goes_on && was_plain && is_plain && is_valid) {
            return false;
        }
        (self.speed, self.delay, self.until) = (speed, delay.into(), until.min(keys.duration).into());
        (span.times, span.fractions) = (times, [0.0, 1.0]);
        true
    }

    /// One that has taken a whole step to go between two poses that the game gave.
    pub fn between(tree: &VolumeTree, figures: [&Figure; 2], dt: f32) -> Self {
        let span = Figure::span_between(figures, tree, dt);
        Self { until: span.times[1], span, speed: 0.0, delay: 0.0, fade: None }
    }

    /// What the tree plays in the running step.
    #[inline]
    pub fn span(&self) -> &ClipSpan {
        self.fade.as_ref().map_or(&self.span, |fade| fade.span())
    }

    pub fn time(&self) -> f32 {
        (self.span.times[1] as f32).min(self.span.clip.keys.duration)
    }

    /// Whether a later step can move it on.
    pub fn is_running(&self) -> bool {
        self.speed > 0.0 && self.span.times[1] < self.until
    }

    pub fn set_scale(&mut self, scale: f32) {
        self.span.scale = scale;
        self.show_fade();
    }

    /// Has it stand still for at least so many seconds.
    pub fn wait(&mut self, seconds: f32) {
        self.delay = self.delay.max(seconds.into());
    }

    pub fn drop_delay(&mut self) {
        self.delay = 0.0;
    }

    pub fn stop(&mut self) {
        self.speed = 0.0;
    }

    /// Turns its root motion so that the clip as a whole heads this way, in the volume's space.
    pub fn head_for(&mut self, way: Vec3) {
        let keys = &self.span.clip.keys;
        let travel = keys.travel_between([0.0, keys.duration]);
        let whole = travel.last().zip(travel.first()).map_or(Vec3::ZERO, |(last, first)| last.1 - first.1);
        let [from, to] = [whole, way].map(|way| Vec2::new(way.x, way.z).try_normalize());
        self.span.veer = from.zip(to).map_or(Vec2::X, |(from, to)| Vec2::new(from.dot(to), from.perp_dot(to)));
        self.show_fade();
    }

    /// Has it blend from a pose into its clip over so many of the clip's seconds.
    pub fn fade_from(&mut self, present: &Figure, seconds: f32) {
        self.fade = (seconds > 0.0 && self.span.clip.keys.frames.is_none())
            .then(|| Box::new(Fade::new(present, &self.span, seconds)));
        self.end_at_latest();
    }

    /// Works out what a step plays from an instant of it on, and tells whether that moves anything.
    pub fn advance(&mut self, InStep { fraction, dt }: InStep) -> bool {
        let (dt, speed) = (f64::from(dt), f64::from(self.speed));
        let begin = dt * f64::from(fraction);
        let start = dt.min(begin + self.delay);
        self.delay = (self.delay - (dt - begin)).max(0.0);
        if start >= dt || !self.is_running() {
            return false;
        }
        if self.span.clip.keys.frames.is_some() {
            // A hit stop that is meant to end with the step must not let the next frame in.
            if start > begin && dt - start < NEAR {
                return false;
            }
            self.cross_cut();
        }
        let from = self.span.times[1];
        let reach = from + (dt - start) * speed;
        let mut to = if reach >= self.until * (1.0 - ROUNDING) { self.until } else { reach };
        let stop = if reach > self.until * (1.0 + ROUNDING) { start + (to - from) / speed } else { dt };
        let duration = f64::from(self.span.clip.keys.duration);
        if self.span.loops && to - from > MOST_LOOPS * duration {
            let (played, left) = (from + (MOST_LOOPS - 1.0) * duration + (to - from) % duration, self.until - to);
            (to, self.until) = (played, played + left);
        }
        to = self.span.clip.keys.frames.as_ref().map_or(to, |frames| frames.arrival(from, to));
        (self.span.times, self.span.fractions) = ([from, to], [(start / dt) as f32, (stop / dt) as f32]);
        self.show_fade();
        to != from
    }

    /// Takes frame data that has arrived at a cut across it.
    #[cold]
    fn cross_cut(&mut self) {
        let Some(frames) = &self.span.clip.keys.frames else { return };
        let time = frames.start(self.span.times[1]).min(self.until);
        let lap = self.span.lap_start(time);
        (self.span.times, self.until) = ([time - lap; 2], self.until - lap);
    }

    /// For frame data, how far it is into a frame at a fraction of the running step.
    pub fn beat(&self, fraction: f32) -> Option<Beat> {
        Some(self.span.clip.keys.frames.as_ref()?.beat(self.span.time_at(fraction)))
    }

    /// Has frame data go on from so far into the frame that it is in, so that its cuts stay on a figure's beat.
    pub fn keep(&mut self, beat: Beat) {
        let Some(frames) = &self.span.clip.keys.frames else { return };
        let time = self.span.times[1];
        self.span.times = [(frames.start(time - frames.beat(time).elapsed).max(0.0) + beat.elapsed).min(self.until); 2];
        self.end_step();
    }

    /// For frame data, the number of its present sprite.
    pub fn sprite(&self) -> Option<u32> {
        let time = self.span.times[1];
        Some(self.span.clip.keys.frames.as_ref()?.sprite(time - self.span.lap_start(time)))
    }

    /// Has it take over from an `earlier` one within the running step, and play the rest of it.
    pub fn follow(&mut self, earlier: &Self, at: InStep) {
        self.span.follow(earlier.span(), at.fraction);
        self.advance(at);
        self.show_fade();
    }

    /// As it stood at an instant of the running step.
    pub fn rewound(&self, InStep { fraction, dt }: InStep) -> Self {
        let runs_from = if self.delay > 0.0 { 1.0 } else { self.span.fractions[0] };
        let mut then = Self { delay: self.delay + f64::from((runs_from - fraction).max(0.0) * dt), ..self.clone() };
        let time = self.span.time_at(fraction);
        let frames = self.span.clip.keys.frames.as_ref().filter(|_| time < self.span.times[1]);
        then.span.times[1] = frames.map_or(time, |frames| frames.start(time));
        then.end_step();
        then
    }

    pub fn end_step(&mut self) {
        let lap = self.span.lap_start(self.span.times[1]);
        if self.fade.is_some() {
            self.fade.take_if(|fade| fade.end() <= self.span.times[1]);
            self.fade.iter_mut().for_each(|fade| fade.shift(-lap));
        }
        self.span.stand();
        self.until -= lap;
        self.show_fade();
    }

    /// A clip that does not loop ends with its last key, or with its fade if that is longer.
    #[inline]
    fn end_at_latest(&mut self) {
        if !self.span.loops {
            let end = f64::from(self.span.clip.keys.duration).max(self.fade.as_ref().map_or(0.0, |fade| fade.end()));
            let end = self.span.clip.keys.frames.as_ref().map_or(end, |frames| frames.arrival(0.0, end));
            (self.span.times, self.until) = (self.span.times.map(|time| time.min(end)), self.until.min(end));
        }
        self.show_fade();
    }

    #[inline]
    fn show_fade(&mut self) {
        if let Some(fade) = &mut self.fade {
            fade.show(&self.span);
        }
    }
}

impl Summed for Playhead {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.span).add(self.speed).add([self.delay, self.until]).add(self.fade.as_deref());
    }
}

//! The first time at which two moving convex pieces touch, by conservative advancement.
//!
//! Along a fixed direction, each point's path strays from its chord by no more than its
//! acceleration allows. So the separation at both ends of a stretch of time bounds it throughout,
//! by a parabola, and time can safely advance to where that parabola falls to contact. The bound is
//! exact for motion in a line, and needs few rounds even where a turning blade grazes.
//!
//! Each advance aims at an overlap of [`TOLERANCE`], and only a true overlap is a hit. So a sweep
//! never invents a touch, and can miss only a graze that is shallower than that.

use glamx::{DPose3, DVec3};

use super::convex::{Core, Posed, contact, gap, separation};
use super::motion::{Motion, Pace};
use super::quick::quick_overlap_precise;
use crate::event::Contact;
use crate::model::Rounded;

/// The depth, in metres, that a graze must reach for a sweep to be sure of it.
pub(super) const TOLERANCE: f64 = 2e-5;

/// The tolerance grows by this much of the acceleration, which bounds the rounds of any sweep.
const TOLERANCE_PER_ACCELERATION: f64 = 1e-8;

/// Only reached where coordinates are so large that time cannot advance.
const MAX_ROUNDS: usize = 50_000;

/// A convex piece, fixed in a moving frame.
#[derive(Clone, Copy)]
pub(super) struct Convex<'a> {
    pub core: Core<'a>,
    pub radius: f64,
    pub offset: DPose3,
    pub motion: &'a Motion<'a>,
}

/// A stretch of the step, and the gap that counts as touching.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub from: f64,
    pub until: f64,
    pub margin: f64,
}

impl Convex<'_> {
    #[inline]
    fn at(&self, time: f64) -> Posed<'_> {
        Posed { core: &self.core, pose: self.motion.at(time) * self.offset }
    }

    fn pace(&self) -> Pace {
        self.motion.pace(self.offset.translation.length() + self.core.reach())
    }

    fn rounded(&self) -> Option<Rounded> {
        match self.core {
            Core::Box(half) => Some(Rounded { half: half.as_vec3(), radius: self.radius as f32 }),
            _ => None,
        }
    }
}

/// Bounds the second derivative of the separation.
fn acceleration(a: &Convex<'_>, b: &Convex<'_>) -> f64 {
    let (pace_a, pace_b) = (a.pace(), b.pace());
    let mut acceleration = pace_a.acceleration + pace_b.acceleration;
    // A half-space is measured along its own normal, which turns with it.
    if let Some(plane) = [b, a].into_iter().find(|piece| matches!(piece.core, Core::HalfSpace(_))) {
        let (normal, speed) = (plane.motion.direction_pace(), pace_a.speed + pace_b.speed);
        let apart = a.at(0.0).pose.translation.distance(b.at(0.0).pose.translation);
        let farthest = apart + a.core.reach() + b.core.reach() + speed;
        acceleration += normal.acceleration * farthest + 2.0 * normal.speed * speed;
    }
    acceleration
}

fn overlap(a: &Convex<'_>, b: &Convex<'_>, time: f64, margin: f64) -> bool {
    let (posed_a, posed_b) = (a.at(time), b.at(time));
    if let (Some(rounded_a), Some(rounded_b)) = (a.rounded(), b.rounded())
        && let Some(answer) = quick_overlap_precise(rounded_a, &posed_a.pose, rounded_b, &posed_b.pose, margin)
    {
        return answer;
    }
    let reach = a.radius + b.radius + margin;
    gap(&posed_a, &posed_b, Some(reach)).distance <= reach
}

/// The first time in the window at which the pieces touch. With `generous`, no graze is missed, and a near miss may count.
pub(super) fn first_touch(a: &Convex<'_>, b: &Convex<'_>, window: Window, generous: bool) -> Option<f64> {
    let planes = matches!((a.core, b.core), (Core::HalfSpace(_), Core::HalfSpace(_)));
    if window.from >= window.until || planes || (a.motion.is_still() && b.motion.is_still()) {
        let margin = window.margin + if generous { TOLERANCE } else { 0.0 };
        return overlap(a, b, window.from, margin).then_some(window.from);
    }
    let acceleration = acceleration(a, b);
    let tolerance = TOLERANCE + TOLERANCE_PER_ACCELERATION * acceleration;
    let mut reach = a.radius + b.radius + window.margin;
    // Pieces with no thickness, such as a ray and a triangle, overlap for only an instant.
    if reach + a.core.thickness() + b.core.thickness() < 2.0 * tolerance {
        reach += 2.0 * tolerance;
    }
    if generous {
        reach += 2.0 * tolerance;
    }

    let (mut time, mut stride) = (window.from, 1.0f64);
    for _ in 0..MAX_ROUNDS {
        let now = gap(&a.at(time), &b.at(time), None);
        let room = now.floor - reach + tolerance;
        if now.distance <= reach || room <= tolerance / 16.0 {
            return Some(time);
        }
        if time >= window.until {
            return None;
        }
        stride = stride.min(window.until - time);
        let later = separation(&a.at(time + stride), &b.at(time + stride), now.normal);
        let advance = safe_advance(room, (now.floor - later) / stride, acceleration, stride);
        if advance >= window.until - time {
            return (later <= reach && overlap(a, b, window.until, reach - a.radius - b.radius))
                .then_some(window.until);
        }
        if advance.is_nan() {
            return None;
        }
        time += advance;
        stride = if acceleration > 0.0 { (2.0 * advance).max(stride / 2.0) } else { 1.0 };
    }
    None
}

/// The first root of `room - closing·t - acceleration·t·(stride - t)/2`, or `stride` if it has none before.
fn safe_advance(room: f64, closing: f64, acceleration: f64, stride: f64) -> f64 {
    let slope = closing + acceleration * stride / 2.0;
    let discriminant = slope * slope - 2.0 * acceleration * room;
    if slope <= 0.0 || discriminant < 0.0 {
        return stride;
    }
    (2.0 * room / (slope + discriminant.sqrt())).min(stride)
}

/// The gap between two pieces at this time: zero or less where they overlap.
pub(super) fn distance_at(a: &Convex<'_>, b: &Convex<'_>, time: f64) -> f64 {
    gap(&a.at(time), &b.at(time), None).distance - a.radius - b.radius
}

/// Where two pieces that touch at this time do so. The normal points out of `b`.
pub(super) fn contact_at(a: &Convex<'_>, b: &Convex<'_>, time: f64) -> Contact {
    // Just before a swept hit the cores were apart, and had a normal.
    let approach = || {
        let speed = a.pace().speed + b.pace().speed;
        let earlier = [4.0, 64.0].map(|tolerances| time - tolerances * TOLERANCE / speed);
        let gaps = earlier.into_iter().filter(|&time| time >= 0.0).map(|time| gap(&a.at(time), &b.at(time), None));
        gaps.filter(|gap| gap.distance > 0.0).map(|gap| gap.normal).next()
    };
    let (point, normal): (DVec3, DVec3) = contact(&a.at(time), &b.at(time), [a.radius, b.radius], approach);
    Contact { point: point.as_vec3(), normal: normal.as_vec3() }
}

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

use super::quick::quick_overlap_precise;
use super::spin::Spin;
use super::{Core, Posed, gap, separation};
use crate::geometry::cull::corridor::Corridor;
use crate::geometry::motion::{Motion, Pace};
use crate::model::Rounded;

/// The depth, in metres, that a graze must reach for a sweep to be sure of it.
pub(crate) const TOLERANCE: f64 = 2e-5;

/// The tolerance grows by this much of the acceleration over the window, which bounds the rounds of any sweep.
const TOLERANCE_PER_ACCELERATION: f64 = 1e-8;

/// A stretch counts as straight if its acceleration times its length squared is below this share of the tolerance.
/// It then strays by a sixteenth of that tolerance.
const STRAIGHT: f64 = 1.0 / 2.0;

/// The most, in metres, by which pieces with no thickness are thickened so that a sweep cannot step over them.
const MOST_THICKENING: f64 = 1e-3;

/// Only reached where coordinates are so large that time cannot advance.
const MAX_ROUNDS: usize = 50_000;

/// A convex piece, fixed in a moving frame.
#[derive(Clone, Copy)]
pub(crate) struct Convex<'a> {
    pub core: Core<'a>,
    pub radius: f64,
    pub offset: DPose3,
    pub motion: &'a Motion<'a>,
}

/// A stretch of the step, and the gap that counts as touching.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub from: f64,
    pub until: f64,
    pub margin: f64,
}

impl Window {
    /// A single instant.
    pub fn at(time: f64, margin: f64) -> Self {
        Self { from: time, until: time, margin }
    }

    /// Multiplied out, since the standard library leaves the rounding of `powi` to the platform.
    #[inline]
    fn length_squared(self) -> f64 {
        (self.until - self.from) * (self.until - self.from)
    }
}

impl Convex<'_> {
    #[inline]
    pub fn at(&self, time: f64) -> Posed<'_> {
        Posed { core: &self.core, pose: self.motion.at(time) * self.offset }
    }

    #[inline(always)]
    fn at_both(&self, times: [f64; 2]) -> [Posed<'_>; 2] {
        let [first, last] = self.motion.at_both(times);
        [self.in_frame(&first), self.in_frame(&last)]
    }

    #[inline(always)]
    fn in_frame(&self, frame: &DPose3) -> Posed<'_> {
        // A rotation that was single precision is 10⁻⁷ off unit length, which moves the face of a 1 km box by more than
        // the tolerance. The gap and the separation would then disagree, and time could not advance.
        let DPose3 { translation, rotation, .. } = *frame * self.offset;
        let rotation = rotation * (1.5 - 0.5 * rotation.length_squared());
        Posed { core: &self.core, pose: DPose3::from_parts(translation, rotation) }
    }

    pub fn any_point(&self, time: f64) -> DVec3 {
        self.at(time).support(DVec3::Y)
    }

    /// In the frame at `offset` from `motion`, a corridor that holds all that the piece may touch within the window.
    pub fn corridor(&self, motion: &Motion<'_>, offset: &DPose3, window: Window) -> Option<Corridor> {
        let times = [window.from, window.until.max(window.from)];
        let (posed, frames) = (self.at_both(times), motion.at_both(times));
        let box_at = |end: usize| {
            Posed { pose: (frames[end] * *offset).inverse() * posed[end].pose, ..posed[end] }.aligned_box()
        };
        let (from, half) = box_at(0)?;
        let reach = self.radius + window.margin + 3.0 * TOLERANCE;
        if window.from >= window.until {
            return Some(Corridor::new(from, DVec3::ZERO, half + reach));
        }
        let (to, last_half) = box_at(1)?;
        let frame = Convex { core: Core::Box(DVec3::ZERO), radius: 0.0, offset: *offset, motion };
        let acceleration = acceleration_seen_from(&frame, self);
        // A path strays from its chord by at most an eighth of its acceleration.
        let stray = acceleration * (window.length_squared() / 8.0 + 3.0 * TOLERANCE_PER_ACCELERATION);
        Some(Corridor::new(from, to - from, half.max(last_half) + reach + stray))
    }

    /// How far its core reaches from its frame's origin.
    pub fn reach(&self) -> f64 {
        self.offset.translation.length() + self.core.reach()
    }

    pub fn pace(&self) -> Pace {
        self.motion.pace(self.reach())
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
    // A half-space is measured along its own normal, which turns with it.
    match (a.core, b.core) {
        (_, Core::HalfSpace(_)) => acceleration_seen_from(b, a),
        (Core::HalfSpace(_), _) => acceleration_seen_from(a, b),
        _ => a.pace().acceleration + b.pace().acceleration,
    }
}

/// Bounds the acceleration of a piece's points, in the frame of another's origin and axes.
fn acceleration_seen_from(frame: &Convex<'_>, piece: &Convex<'_>) -> f64 {
    let (of_frame, of_piece, of_axes) = (frame.pace(), piece.pace(), frame.motion.direction_pace());
    let speed = of_frame.speed + of_piece.speed;
    let farthest = frame.at(0.0).pose.translation.distance(piece.at(0.0).pose.translation) + piece.core.reach() + speed;
    of_frame.acceleration + of_piece.acceleration + of_axes.acceleration * farthest + 2.0 * of_axes.speed * speed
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

/// The first time in the window at which the pieces touch.
/// With `generous`, no graze is missed, and a near miss may count.
pub(crate) fn first_touch(a: &Convex<'_>, b: &Convex<'_>, window: Window, generous: bool) -> Option<f64> {
    match Spin::of([a, b]) {
        Some(spin) => spin.first_touch(a, b, window, generous),
        None => advance_to_touch(a, b, window, generous),
    }
}

/// The same as [`first_touch`], through every turn of a spin.
pub(crate) fn advance_to_touch(a: &Convex<'_>, b: &Convex<'_>, window: Window, generous: bool) -> Option<f64> {
    let planes = matches!((a.core, b.core), (Core::HalfSpace(_), Core::HalfSpace(_)));
    if window.from >= window.until || planes || (a.motion.is_still() && b.motion.is_still()) {
        let margin = window.margin + if generous { TOLERANCE } else { 0.0 };
        return overlap(a, b, window.from, margin).then_some(window.from);
    }
    let acceleration = acceleration(a, b);
    let tolerance = TOLERANCE + TOLERANCE_PER_ACCELERATION * acceleration * window.length_squared();
    let mut reach = a.radius + b.radius + window.margin;
    // Pieces with no thickness, such as a ray and a triangle, overlap for only an instant.
    if reach + a.core.thickness() + b.core.thickness() < (2.0 * tolerance).min(MOST_THICKENING) {
        reach += (2.0 * tolerance).min(MOST_THICKENING);
    }
    if generous {
        reach += 2.0 * tolerance;
    }

    let (mut time, mut stride) = (window.from, 1.0f64);
    let mut straight: Option<Straight<'_>> = None;
    for _ in 0..MAX_ROUNDS {
        stride = stride.min(window.until - time);
        let posed = match straight.as_ref().filter(|it| time < it.times[1]) {
            Some(known) => {
                stride = stride.min(known.times[1] - time);
                known.at_both([time, time + stride])
            }
            None => {
                let (times, is_short) = ([time, time + stride], acceleration * stride * stride < STRAIGHT * tolerance);
                let posed = [a.at_both(times), b.at_both(times)];
                straight = if is_short && acceleration > 0.0 { Some(Straight { times, posed }) } else { None };
                posed
            }
        };
        let [[a_now, a_later], [b_now, b_later]] = posed;
        let now = gap(&a_now, &b_now, None);
        let room = now.floor - reach + tolerance;
        if now.distance <= reach || room <= tolerance / 16.0 {
            return Some(time);
        }
        if time >= window.until {
            return None;
        }
        let later = separation(&a_later, &b_later, now.normal);
        let closing = (now.floor - later) / stride;
        let advance = safe_advance(room, closing, acceleration, stride);
        if advance >= window.until - time {
            return (later <= reach && overlap(a, b, window.until, reach - a.radius - b.radius))
                .then_some(window.until);
        }
        if advance.is_nan() {
            return None;
        }
        time += advance;
        stride = match room / closing - advance {
            _ if acceleration == 0.0 => 1.0,
            // They will touch within this stride. The shorter the next, the closer its parabola fits.
            left if closing > 0.0 && left + advance < stride => (1.5 * left).max(advance / 64.0).min(stride),
            _ => (2.0 * advance).max(stride / 2.0),
        };
    }
    None
}

/// Both pieces at the ends of a stretch of time which is so short that they go straight in it. Within it they are posed
/// from these, at a fraction of the cost of composing their chains.
struct Straight<'a> {
    times: [f64; 2],
    posed: [[Posed<'a>; 2]; 2],
}

impl<'a> Straight<'a> {
    #[inline]
    fn at_both(&self, times: [f64; 2]) -> [[Posed<'a>; 2]; 2] {
        let shares = times.map(|time| (time - self.times[0]) / (self.times[1] - self.times[0]));
        self.posed.map(|[first, last]| {
            shares.map(|share| {
                let translation = first.pose.translation.lerp(last.pose.translation, share);
                Posed {
                    pose: DPose3::from_parts(translation, first.pose.rotation.lerp(last.pose.rotation, share)),
                    ..first
                }
            })
        })
    }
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

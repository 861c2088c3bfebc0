//! The commonest sweep: a sphere that slides past a shape that does not turn.
//!
//! The distance from a point on a line to a convex shape is a convex function of time, so each of
//! Newton's steps is a safe advance. As in `advance`, they aim at an overlap of the tolerance.

use glamx::{DVec3, Pose3, Vec3};

use super::advance::TOLERANCE;
use crate::model::Rounded;

/// A graze at the very edge can take more, and is left to the general sweep.
const MAX_ROUNDS: usize = 24;

/// A shape at an offset from a frame that moves in a line.
pub(crate) struct Slide<'a> {
    pub shape: Rounded,
    pub offset: &'a Pose3,
    pub from: Vec3,
    pub to: &'a Pose3,
}

impl Slide<'_> {
    #[inline]
    fn shift(&self) -> DVec3 {
        self.to.translation.as_dvec3() - self.from.as_dvec3()
    }

    #[inline]
    fn start(&self) -> DVec3 {
        self.from.as_dvec3() + (self.to.rotation * self.offset.translation).as_dvec3()
    }
}

/// The fraction of the step at which they first touch, if they do. The outer `None` leaves it to the general sweep.
#[inline]
pub(crate) fn quick_slide(a: &Slide<'_>, b: &Slide<'_>) -> Option<Option<f32>> {
    let (ball, target) = if a.shape.half == Vec3::ZERO { (a, b) } else { (b, a) };
    let reach = f64::from(ball.shape.radius) + f64::from(target.shape.radius);
    let (mut start, mut shift) = (ball.start() - target.start(), ball.shift() - target.shift());
    if ball.shape.half != Vec3::ZERO || reach < 2.0 * TOLERANCE || shift == DVec3::ZERO {
        return None;
    }
    if target.shape.half != Vec3::ZERO {
        let to_target = (target.to.rotation.as_dquat() * target.offset.rotation.as_dquat()).conjugate();
        (start, shift) = (to_target * start, to_target * shift);
    }
    let (half, mut time) = (target.shape.half.as_dvec3(), 0.0);
    for _ in 0..MAX_ROUNDS {
        let point = start + shift * time;
        let gap = point - point.max(-half).min(half);
        let distance = gap.length();
        if distance <= reach {
            return Some(Some(time as f32));
        }
        let closing = -gap.dot(shift);
        time += (distance - reach + TOLERANCE) * distance / closing;
        if closing <= 0.0 || time > 1.0 {
            return Some(None);
        }
    }
    None
}

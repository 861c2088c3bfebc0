//! The commonest sweep: a sphere that slides past a shape that does not turn.
//!
//! Past another sphere that is a quadratic. Otherwise the distance is a convex function of time, so
//! each of Newton's steps is a safe advance. As in `advance`, they aim at an overlap of the tolerance.

use glamx::{DVec3, Pose3, Vec3};

use super::advance::TOLERANCE;
use crate::geometry::motion::rotate::rotate;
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
        self.from.as_dvec3() + rotate(self.to.rotation, self.offset.translation.into()).as_dvec3()
    }
}

/// What became of a pair in a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Verdict {
    pub meets: bool,
    /// Whether they touch at the end.
    pub lasts: bool,
    /// The first and the last fraction of the step at which they touch.
    pub from: f32,
    pub until: f32,
}

impl Verdict {
    /// For a pair that is only tested at its end poses.
    #[inline]
    pub fn at_end(touching: bool) -> Self {
        Self { meets: touching, lasts: touching, from: 1.0, until: 1.0 }
    }
}

/// `None` leaves it to the general sweep.
#[inline(always)]
pub(crate) fn quick_slide(a: &Slide<'_>, b: &Slide<'_>) -> Option<Verdict> {
    let (ball, target) = if a.shape.half == Vec3::ZERO { (a, b) } else { (b, a) };
    let reach = f64::from(ball.shape.radius) + f64::from(target.shape.radius);
    let (start, shift) = (ball.start() - target.start(), ball.shift() - target.shift());
    if ball.shape.half != Vec3::ZERO || reach < 2.0 * TOLERANCE || shift == DVec3::ZERO {
        return None;
    }
    if target.shape.half == Vec3::ZERO {
        return Some(past_sphere(start, shift, reach));
    }
    let to_target = (target.to.rotation.as_dquat() * target.offset.rotation.as_dquat()).conjugate();
    past_box(to_target * start, to_target * shift, target.shape.half.as_dvec3(), reach)
}

#[inline(always)]
fn past_sphere(start: DVec3, shift: DVec3, reach: f64) -> Verdict {
    let per_time = shift.length_squared().recip();
    let nearest = -start.dot(shift) * per_time;
    let within = |time: f64| reach * reach - (start + shift * time).length_squared();
    let inside = (within(nearest) * per_time).max(0.0).sqrt();
    let [from, until] = [nearest - inside, nearest + inside].map(|time| (time.clamp(0.0, 1.0) as f32).abs());
    let lasts = within(1.0) >= 0.0;
    Verdict { meets: lasts | (within(nearest.clamp(0.0, 1.0)) > 0.0), lasts, from, until }
}

fn past_box(start: DVec3, shift: DVec3, half: DVec3, reach: f64) -> Option<Verdict> {
    let outside = |point: DVec3| point - point.max(-half).min(half);
    let first_touch = |start: DVec3, shift: DVec3| {
        let mut time = 0.0;
        for _ in 0..MAX_ROUNDS {
            let gap = outside(start + shift * time);
            let (distance, closing) = (gap.length(), -gap.dot(shift));
            if distance <= reach {
                return Some(Some(time as f32));
            }
            time += (distance - reach + TOLERANCE) * distance / closing;
            if closing <= 0.0 || time > 1.0 {
                return Some(None);
            }
        }
        None
    };
    let lasts = outside(start + shift).length() <= reach;
    let Some(from) = first_touch(start, shift)? else { return Some(Verdict::at_end(lasts)) };
    let until = first_touch(start + shift, -shift)?.map_or(from, |before_end| from.max(1.0 - before_end));
    Some(Verdict { meets: true, lasts, from, until })
}

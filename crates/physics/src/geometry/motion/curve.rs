//! A long chain's motion as one polynomial, for a blade that is swept against several parts.
//!
//! The polynomial goes through the chain's poses at evenly spaced times. There are so many of those that, in between,
//! no point of the blade is off by more than [`MOST_ERROR`].

use glamx::{DPose3, DQuat, DVec3};
use wide::f64x2;

use super::Motion;
use crate::geometry::convex::advance::TOLERANCE;

/// In metres.
const MOST_ERROR: f64 = TOLERANCE / 64.0;

const MOST_POSES: usize = 10;

/// A shorter chain is quicker to compose.
const FEWEST_FRAMES: usize = 6;

/// In Newton's form.
#[derive(Debug)]
pub(crate) struct Curve {
    /// The forward differences of the position and the rotation, each over the factorial of its order.
    terms: [[f64; 7]; MOST_POSES],
    count: usize,
}

impl Curve {
    /// For the points within `reach` of the frame's origin. `None` for a short chain, and for one that turns too far.
    pub(in crate::geometry) fn of(motion: &Motion<'_>, reach: impl FnOnce() -> f64) -> Option<Self> {
        if motion.path.len() < FEWEST_FRAMES {
            return None;
        }
        let count = poses_needed(motion, reach())?;
        let (mut terms, spacing) = ([[0.0; 7]; MOST_POSES], 1.0 / (count - 1) as f64);
        for (two, first) in terms[..count].as_chunks_mut::<2>().0.iter_mut().zip((0..).step_by(2)) {
            *two = motion.at_both([first, first + 1].map(|number| f64::from(number) * spacing)).map(|pose| {
                let (DVec3 { x, y, z }, [i, j, k, w]) = (pose.translation, pose.rotation.to_array());
                [x, y, z, i, j, k, w]
            });
        }
        for order in 1..count {
            let share = 1.0 / order as f64;
            for place in (order..count).rev() {
                terms[place] = std::array::from_fn(|it| (terms[place][it] - terms[place - 1][it]) * share);
            }
        }
        Some(Self { terms, count })
    }

    /// At two times from 0 to 1.
    pub(super) fn at_both(&self, times: f64x2) -> [DPose3; 2] {
        let (steps, mut sums) = (times * (self.count - 1) as f64, [f64x2::ZERO; 7]);
        for (order, term) in self.terms[..self.count].iter().enumerate().rev() {
            let factor = steps - f64::from(order as u8);
            sums = std::array::from_fn(|it| sums[it] * factor + term[it]);
        }
        [0, 1].map(|lane| {
            let [x, y, z, i, j, k, w] = sums.map(|sum| sum.to_array()[lane]);
            DPose3::from_parts(DVec3::new(x, y, z), DQuat::from_xyzw(i, j, k, w))
        })
    }
}

/// Through `n` poses that are `h` apart, a polynomial is off by at most hⁿ / 4n times the nth derivative.
///
/// Where the frames turn by `t` in all, that derivative is at most tⁿ times the chain's length, plus n·tⁿ⁻¹ times the
/// sum of their shifts.
fn poses_needed(motion: &Motion<'_>, reach: f64) -> Option<usize> {
    let (turn, shift) = motion
        .frames()
        .fold((0.0, 0.0), |(turn, shift), frame| (turn + frame.turn.angle, shift + frame.shift.abs().element_sum()));
    // Nothing turns the position of the outermost frame, which may be far from the origin.
    let inner_frames = motion.frames().take(motion.frames().count() - 1);
    let length = reach + shift + inner_frames.map(|frame| frame.start.translation.abs().element_sum()).sum::<f64>();
    (4..=MOST_POSES).step_by(2).find(|&count| {
        let (n, spacing) = (count as f64, 1.0 / (count - 1) as f64);
        let power = (1..count).fold(spacing, |product, _| product * turn * spacing);
        power * (turn * length + n * shift) / (4.0 * n) <= MOST_ERROR
    })
}

#[cfg(test)]
mod tests {
    use glamx::{Pose3, Quat, Vec3};

    use super::*;
    use crate::geometry::motion::{Path, Sweep};

    /// Ten bones far from the origin, each of which turns by this angle.
    fn arm(angle: f32, axis_of: impl Fn(f32) -> Vec3) -> Path {
        let start = Pose3::from_translation(Vec3::X * 5000.0);
        let mut path = Path::new(Sweep::between(&start, &Pose3::from_translation(start.translation + Vec3::Z * 0.1)));
        for bone in 0..10u8 {
            let turned = Quat::from_axis_angle(axis_of(bone.into()).normalize(), angle);
            path.push(Sweep::between(
                &Pose3::from_translation(Vec3::Y * 0.2),
                &Pose3::from_parts(Vec3::Y * 0.21, turned),
            ));
        }
        path
    }

    #[test]
    fn a_curve_keeps_to_its_chain_and_one_that_turns_too_far_has_none() {
        let axes: [fn(f32) -> Vec3; 2] = [|_| Vec3::X, |bone| Vec3::new(bone.sin(), 0.3, bone.cos())];
        for (angle, axis_of) in [0.001, 0.01, 0.05, 0.1, 0.19].into_iter().flat_map(|it| axes.map(|axis| (it, axis))) {
            let path = arm(angle, axis_of);
            let curve = Curve::of(&path.motion(), || 1.0).unwrap();
            for time in (0..=200).map(|it| f64::from(it) / 200.0) {
                let [fitted, exact] = [curve.at_both(time.into())[0], path.motion().at(time)];
                let error = fitted.transform_point(DVec3::Y).distance(exact.transform_point(DVec3::Y));
                assert!(error <= MOST_ERROR, "{error} m at {time}, with bones that turn by {angle}");
            }
        }
        assert!(Curve::of(&arm(0.5, axes[0]).motion(), || 1.0).is_none());
    }
}

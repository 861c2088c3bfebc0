//! A frame's pose part of the way through its motion, in single precision.

use glamx::{Pose3, Vec4};

use super::{Path, Sweep};

/// Up to this value of 1 - cos θ, with θ between the two quaternions, the series below is exact to within rounding.
const SERIES_LIMIT: f32 = 0.05;

/// A frame's pose at this fraction of its way, as a sweep has it.
#[inline]
pub(crate) fn pose_between([start, end]: &[Pose3; 2], fraction: f32) -> Pose3 {
    if fraction == 1.0 || start == end {
        return *end;
    }
    if fraction == 0.0 {
        return *start;
    }
    let dot = start.rotation.dot(end.rotation);
    let gap = 1.0 - dot.abs();
    if gap > SERIES_LIMIT {
        return Path::new(Sweep::between(start, end)).pose_at(fraction);
    }
    // The weight of an end with the share s is sin(sθ) / sin θ. In powers of the gap, its first term is s,
    // and term i is the one before it times gap (i² - s²) / (2i² + i).
    let shares = Vec4::new(1.0 - fraction, fraction, 0.0, 0.0);
    let factor = |i: f32| (i * i - shares * shares) * (1.0 / (2.0 * i * i + i)) * gap;
    let weights = shares * (1.0 + factor(1.0) * (1.0 + factor(2.0) * (1.0 + factor(3.0) * (1.0 + factor(4.0)))));
    let rotation = match start.rotation == end.rotation {
        true => end.rotation,
        false => start.rotation * weights.x + end.rotation * weights.y.copysign(dot),
    };
    let from = start.translation.as_dvec3();
    Pose3::from_parts((from + (end.translation.as_dvec3() - from) * f64::from(fraction)).as_vec3(), rotation)
}

//! A sphere or a capsule against a sphere, capsule, box or lozenge: one closed form, in vector instructions.
//!
//! In the box's frame, the squared distance from a point on the segment to the box is convex, and
//! its slope is linear between the six places where the segment crosses the plane of a face. Those
//! and the two ends fill eight lanes, and the minimum lies between two of them.

use glamx::{Pose3, Vec3A};
use wide::f32x8;

use crate::model::Rounded;

/// Whether the shapes are within `margin`. `None` if neither is a sphere or a capsule, or if rounding leaves it open.
#[inline]
pub(crate) fn quick_overlap(a: Rounded, pose_a: &Pose3, b: Rounded, pose_b: &Pose3, margin: f32) -> Option<bool> {
    // The shorter segment is the probe: it is cheaper and rounds less.
    let swap = !a.is_segment() || (b.is_segment() && b.half.y < a.half.y);
    let (probe, probe_pose, target, target_pose) = if swap { (b, pose_b, a, pose_a) } else { (a, pose_a, b, pose_b) };
    if !probe.is_segment() {
        return None;
    }
    let to_target = target_pose.rotation.conjugate();
    let centre = to_target * Vec3A::from(probe_pose.translation - target_pose.translation);
    let half = Vec3A::from(target.half);
    let reach = probe.radius + target.radius + margin;
    let outside = |point: Vec3A| point - point.max(-half).min(half);
    if probe.half.y == 0.0 {
        let gap = outside(centre).length_squared();
        return gap.is_finite().then_some(gap <= reach * reach);
    }

    let arm = to_target * (probe_pose.rotation * Vec3A::new(0.0, probe.half.y, 0.0));
    let gap = outside(centre + arm * nearest_along(centre, arm, half));
    let distance = gap.length();
    if distance <= reach {
        return Some(true);
    }
    // A near point proves an overlap. A miss takes a direction that separates.
    let separation = centre.dot(gap) - arm.dot(gap).abs() - half.dot(gap.abs());
    (separation > reach * distance).then_some(false)
}

/// The `t` from -1 to 1 at which `centre + t·arm` is nearest to the box.
#[inline]
fn nearest_along(centre: Vec3A, arm: Vec3A, half: Vec3A) -> f32 {
    let arm_or_one = Vec3A::select(arm.cmpeq(Vec3A::ZERO), Vec3A::ONE, arm);
    let (low, high) = ((-half - centre) / arm_or_one, (half - centre) / arm_or_one);
    let places = f32x8::from_array([low.x, low.y, low.z, -1.0, high.x, high.y, high.z, 1.0]);
    let places = places.fast_max(-f32x8::ONE).fast_min(f32x8::ONE);
    let slopes = (0..3).fold(f32x8::ZERO, |slopes, axis| {
        let (point, half) = (places * arm[axis] + centre[axis], f32x8::splat(half[axis]));
        slopes + (point - point.fast_max(-half).fast_min(half)) * arm[axis]
    });
    let (falling, rising) = (slopes.simd_le(f32x8::ZERO), slopes.simd_gt(f32x8::ZERO));
    let before = falling.select(places, -f32x8::ONE).reduce_max();
    let after = rising.select(places, f32x8::ONE).reduce_min();
    let fall = -falling.select(slopes, f32x8::splat(-1e30)).reduce_max();
    let rise = rising.select(slopes, f32x8::splat(1e30)).reduce_min();
    before + (after - before) * fall / (fall + rise)
}

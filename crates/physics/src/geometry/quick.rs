//! Closed forms for spheres, capsules, boxes and lozenges, which are all boxes grown by a radius.
//!
//! A sphere or a capsule against any of them is one test, in vector instructions. In the box's frame,
//! the squared distance from a point on the segment to the box is convex, and
//! its slope is linear between the six places where the segment crosses the plane of a face. Those
//! and the two ends fill eight lanes, and the minimum lies between two of them.

use glamx::{DMat3, DPose3, DVec3, Pose3, Vec3A};
use wide::f32x8;

use crate::model::Rounded;

/// Whether the shapes are within `margin`. `None` where the closed form leaves it open.
#[inline]
pub(crate) fn quick_overlap(a: Rounded, pose_a: &Pose3, b: Rounded, pose_b: &Pose3, margin: f32) -> Option<bool> {
    // The shorter segment is the probe: it is cheaper and rounds less.
    let swap = !a.is_segment() || (b.is_segment() && b.half.y < a.half.y);
    let (probe, probe_pose, target, target_pose) = if swap { (b, pose_b, a, pose_a) } else { (a, pose_a, b, pose_b) };
    if !probe.is_segment() {
        return boxes_overlap(a, pose_a, b, pose_b, a.radius + b.radius + margin);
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

/// The same for poses in double precision, which keep it however far they are from the origin.
#[inline]
pub(super) fn quick_overlap_precise(
    a: Rounded,
    pose_a: &DPose3,
    b: Rounded,
    pose_b: &DPose3,
    margin: f64,
) -> Option<bool> {
    let relative = pose_a.append_translation(-pose_b.translation).into();
    quick_overlap(a, &relative, b, &Pose3::from_rotation(pose_b.rotation.as_quat()), margin as f32)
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

/// The fifteen separating axes of two boxes. Boxes that are apart may still be within a `reach` above zero.
fn boxes_overlap(a: Rounded, pose_a: &Pose3, b: Rounded, pose_b: &Pose3, reach: f32) -> Option<bool> {
    // In double precision, edges that are all but parallel still give a sound axis.
    let to_a = pose_a.rotation.as_dquat().conjugate();
    let centre = to_a * (pose_b.translation.as_dvec3() - pose_a.translation.as_dvec3());
    let axes = DMat3::from_quat((to_a * pose_b.rotation.as_dquat()).normalize());
    let (half_a, half_b, spans) = (a.half.as_dvec3(), b.half.as_dvec3(), axes.abs());
    let (rows, row_spans) = (axes.transpose(), spans.transpose());

    let mut gaps = (centre.abs() - half_a - spans * half_b).max((rows * centre).abs() - half_b - row_spans * half_a);
    for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        // A's axis `i` crossed with each of B's.
        let span = row_spans.col(i);
        let of_b = DVec3::new(
            half_b.y * span.z + half_b.z * span.y,
            half_b.z * span.x + half_b.x * span.z,
            half_b.x * span.y + half_b.y * span.x,
        );
        let of_a = row_spans.col(k) * half_a[j] + row_spans.col(j) * half_a[k];
        gaps = gaps.max((rows.col(j) * centre[k] - rows.col(k) * centre[j]).abs() - of_a - of_b);
    }
    let (gap, rounding) = (gaps.max_element(), 1e-14 * (half_a + half_b).element_sum());
    // Two flat boxes in one plane have separating axes that are not among the fifteen.
    let both_flat = half_a.min_element() == 0.0 && half_b.min_element() == 0.0;
    if gap > f64::from(reach) + rounding { Some(false) } else { (gap <= rounding && !both_flat).then_some(true) }
}

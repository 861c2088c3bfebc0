//! Closed forms for spheres, capsules, boxes and lozenges, which are all boxes grown by a radius.
//!
//! A sphere or a capsule against any of them is one test, in vector instructions. In the box's frame,
//! the squared distance from a point on the segment to the box is convex, and
//! its slope is linear between the six places where the segment crosses the plane of a face. Those
//! and the two ends fill eight lanes, and the minimum lies between two of them.

use glamx::{DMat3, DPose3, DVec2, DVec3, Pose3, Quat, Vec3, Vec3A};
use wide::{f32x4, f32x8};

use crate::geometry::motion::rotate::{compose, rotate};
use crate::model::Rounded;

/// A shape's rotation, and its position relative to some point nearby: far from the origin, that keeps the precision.
#[derive(Clone, Copy)]
struct Near {
    shape: Rounded,
    rotation: Quat,
    position: Vec3A,
}

/// Whether two shapes, each at an offset from a pose, are within `margin`. `None` where the closed form leaves it open.
#[inline]
pub(crate) fn quick_overlap_at_offsets(
    a: (Rounded, &Pose3, &Pose3),
    b: (Rounded, &Pose3, &Pose3),
    margin: f32,
) -> Option<bool> {
    let origin = Vec3A::from(b.1.translation);
    let is_centred_ball =
        |(shape, _, offset): (Rounded, &Pose3, &Pose3)| shape.half == Vec3::ZERO && offset.translation == Vec3::ZERO;
    if is_centred_ball(a) && is_centred_ball(b) {
        let (apart, reach) = (a.1.translation.distance_squared(b.1.translation), a.0.radius + b.0.radius + margin);
        return apart.is_finite().then_some(apart <= reach * reach);
    }
    let near = |(shape, pose, offset): (Rounded, &Pose3, &Pose3)| Near {
        shape,
        rotation: compose(pose.rotation, offset.rotation),
        position: (Vec3A::from(pose.translation) - origin) + rotate(pose.rotation, offset.translation.into()),
    };
    quick_overlap(near(a), near(b), margin)
}

/// The same for poses in double precision.
#[inline]
pub(crate) fn quick_overlap_precise(
    a: Rounded,
    pose_a: &DPose3,
    b: Rounded,
    pose_b: &DPose3,
    margin: f64,
) -> Option<bool> {
    let near = |shape, pose: &DPose3| Near {
        shape,
        rotation: pose.rotation.as_quat(),
        position: (pose.translation - pose_b.translation).as_vec3a(),
    };
    quick_overlap(near(a, pose_a), near(b, pose_b), margin as f32)
}

#[inline(always)]
fn quick_overlap(a: Near, b: Near, margin: f32) -> Option<bool> {
    let reach = a.shape.radius + b.shape.radius + margin;
    // A segment is the probe before a box, and the smaller before the larger: that is cheaper and rounds less.
    let rank = |near: &Near| (!near.shape.is_segment(), near.shape.half.length_squared());
    let (probe, target) = if rank(&b) < rank(&a) { (b, a) } else { (a, b) };
    let (to_target, half) = (target.rotation.conjugate(), Vec3A::from(target.shape.half));
    let centre = rotate(to_target, probe.position - target.position);
    let outside = |point: Vec3A| point - point.max(-half).min(half);
    let (from_centre, probe_reach) = (outside(centre).length_squared(), probe.shape.half.length());
    if !from_centre.is_finite() {
        return None;
    }
    // The probe's centre alone settles a sphere, and most of the rest.
    let is_near = from_centre <= reach * reach;
    if (probe_reach == 0.0) | is_near | (from_centre > (reach + probe_reach) * (reach + probe_reach)) {
        return Some(is_near);
    }
    if !probe.shape.is_segment() {
        return boxes_overlap(&a, &b, reach);
    }

    let arm = rotate(to_target, rotate(probe.rotation, probe.shape.half.into()));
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
pub(crate) fn nearest_along(centre: Vec3A, arm: Vec3A, half: Vec3A) -> f32 {
    let arm_or_one = Vec3A::select(arm.cmpeq(Vec3A::ZERO), Vec3A::ONE, arm);
    let (low, high) = ((-half - centre) / arm_or_one, (half - centre) / arm_or_one);
    let places = f32x8::from_array([low.x, low.y, low.z, -1.0, high.x, high.y, high.z, 1.0]);
    let places = places.fast_max(-f32x8::ONE).fast_min(f32x8::ONE);
    let slopes = (0..3).fold(f32x8::ZERO, |slopes, axis| {
        let (point, half) = (places * arm[axis] + centre[axis], f32x8::splat(half[axis]));
        slopes + (point - point.fast_max(-half).fast_min(half)) * arm[axis]
    });
    let (falling, rising) = (slopes.simd_le(f32x8::ZERO), slopes.simd_gt(f32x8::ZERO));
    // The last place at which it falls and the first at which it rises, and how steeply.
    let [before, after, fall, rise] = greatest_of_each([
        falling.select(places, -f32x8::ONE),
        rising.select(-places, -f32x8::ONE),
        falling.select(slopes, f32x8::splat(-1e30)),
        rising.select(-slopes, f32x8::splat(-1e30)),
    ]);
    let (after, fall, rise) = (-after, -fall, -rise);
    before + (after - before) * fall / (fall + rise)
}

/// The greatest lane of each of four vectors that hold no NaN. Together they cost little more than one.
#[inline(always)]
fn greatest_of_each([a, b, c, d]: [f32x8; 4]) -> [f32; 4] {
    let halved = |lanes: f32x8| {
        let [a, b, c, d, e, f, g, h] = lanes.to_array();
        f32x4::from([a, b, c, d]).fast_max(f32x4::from([e, f, g, h]))
    };
    let [a, b, c, d] = f32x4::transpose([halved(a), halved(b), halved(c), halved(d)]);
    a.fast_max(b).fast_max(c.fast_max(d)).to_array()
}

/// The fifteen separating axes of two boxes. Boxes that are apart may still be within a `reach` above zero.
#[inline(never)]
fn boxes_overlap(a: &Near, b: &Near, reach: f32) -> Option<bool> {
    // In double precision, edges that are all but parallel still give a sound axis.
    let to_a = a.rotation.as_dquat().conjugate();
    let centre = to_a * (b.position.as_dvec3() - a.position.as_dvec3());
    let axes = DMat3::from_quat((to_a * b.rotation.as_dquat()).normalize());
    let (half_a, half_b, spans) = (a.shape.half.as_dvec3(), b.shape.half.as_dvec3(), axes.abs());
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
    // Two flat boxes in one plane can have separating axes that are not among the fifteen, unless both lie across Z.
    let are_rectangles = half_a.z == 0.0 && half_b.z == 0.0 && axes.z_axis.truncate() == DVec2::ZERO;
    let both_flat = half_a.min_element() == 0.0 && half_b.min_element() == 0.0 && !are_rectangles;
    if gap > f64::from(reach) + rounding { Some(false) } else { (gap <= rounding && !both_flat).then_some(true) }
}

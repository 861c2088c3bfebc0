//! The gap between two boxes, of which either may be flat, a segment or a point: the cores of the commonest shapes.
//!
//! It is measured in the frame of one of them, where that one needs no rotating.

use glamx::{DMat3, DPose3, DVec3};

use super::gjk::{Closest, PRECISION, closest};

/// Each round settles one more face of the box, and most segments need one or two.
const MAX_ROUNDS: usize = 6;

/// The point of a box with these half sides that lies farthest in a direction.
#[inline(always)]
pub(crate) fn corner(half: DVec3, direction: DVec3) -> DVec3 {
    DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::ZERO, half.copysign(direction))
}

/// Whether a box with these half sides is a point, or a segment along Y.
#[inline]
fn is_segment(half: DVec3) -> bool {
    half.x == 0.0 && half.z == 0.0
}

/// For two boxes, each as its half sides and its pose. See [`gap`](super::gap).
pub(crate) fn gap_between_boxes(a: (DVec3, &DPose3), b: (DVec3, &DPose3), decide: Option<f64>) -> Closest {
    let swapped = is_segment(b.0) && !is_segment(a.0);
    let ((inner_half, inner), (half, frame)) = if swapped { (b, a) } else { (a, b) };
    let into_frame = frame.rotation.conjugate();
    let (centre, axes) =
        (into_frame * (inner.translation - frame.translation), DMat3::from_quat(into_frame * inner.rotation));

    let by_segment = is_segment(inner_half).then(|| from_segment(centre, axes.y_axis * inner_half.y, half)).flatten();
    let Closest { distance, floor, normal, on_a } = by_segment.unwrap_or_else(|| {
        let rows = axes.transpose();
        closest(centre, decide, |way| (centre + axes * corner(inner_half, rows * -way), corner(half, way)))
    });
    // Where they overlap the point is in both, and the distance is zero.
    let (normal, on_a) = if swapped { (-normal, on_a - normal * distance.min(f64::MAX)) } else { (normal, on_a) };
    Closest { distance, floor, normal: frame.rotation * normal, on_a: frame.transform_point(on_a) }
}

/// From the segment `centre ± arm` to a box at the origin. `None` if the answer is not proven.
///
/// The squared distance along the segment is a convex curve of quadratic pieces, whose lowest point
/// Newton's method finds.
#[inline]
fn from_segment(centre: DVec3, arm: DVec3, half: DVec3) -> Option<Closest> {
    if let Some(on_a) = middle_within(centre, arm, half) {
        return Some(Closest { distance: 0.0, floor: f64::NEG_INFINITY, normal: DVec3::Y, on_a });
    }
    let (mut along, mut bracket) =
        ((-centre.dot(arm) / (arm.length_squared() + f64::MIN_POSITIVE)).clamp(-1.0, 1.0), [-2.0, 2.0]);
    for _ in 0..MAX_ROUNDS {
        let point = centre + arm * along;
        let outside = point - point.max(-half).min(half);
        let (distance, slope) = (outside.length(), outside.dot(arm));
        if distance < 1e3 * PRECISION {
            return None;
        }
        // How much nearer than this point the segment's nearer end is, along the same direction.
        let doubt = (slope.abs() + along * slope) / distance;
        if doubt <= PRECISION {
            return Some(Closest { distance, floor: distance - doubt, normal: outside / distance, on_a: point });
        }
        bracket[usize::from(slope > 0.0)] = along;
        let curvature = DVec3::select(outside.cmpeq(DVec3::ZERO), DVec3::ZERO, arm).length_squared();
        let next = (along - slope / curvature).clamp(-1.0, 1.0);
        along = if bracket[0] < next && next < bracket[1] {
            next
        } else {
            bracket[0].max(-1.0).midpoint(bracket[1].min(1.0))
        };
    }
    None
}

/// The middle of the stretch of the segment `centre ± arm` that is inside a box at the origin, if there is one.
#[inline]
fn middle_within(centre: DVec3, arm: DVec3, half: DVec3) -> Option<DVec3> {
    let per_arm = arm.recip().clamp(DVec3::splat(-1e200), DVec3::splat(1e200));
    let (low, high) = ((-half - centre) * per_arm, (half - centre) * per_arm);
    let (enter, leave) = (low.min(high).max_element().max(-1.0), low.max(high).min_element().min(1.0));
    (enter < leave).then(|| centre + arm * enter.midpoint(leave))
}

/// For a segment that is in a box, as either side: the direction in which the first side leaves the second soonest.
pub(crate) fn way_out(a: (DVec3, &DPose3), b: (DVec3, &DPose3)) -> Option<DVec3> {
    let ((length, segment), (half, frame), sign) = if is_segment(b.0) { (b, a, -1.0) } else { (a, b, 1.0) };
    if !is_segment(length) || length.y == 0.0 || half.min_element() == 0.0 {
        return None;
    }
    let into_frame = frame.rotation.conjugate();
    let (centre, along) =
        (into_frame * (segment.translation - frame.translation), into_frame * (segment.rotation * DVec3::Y));
    // The box's faces, and its edges crossed with the segment.
    let across = DVec3::AXES.into_iter().filter_map(|edge| edge.cross(along).try_normalize());
    let gap = |axis: DVec3| centre.dot(axis).abs() - along.dot(axis).abs() * length.y - half.dot(axis.abs());
    let axes = [DVec3::Z, DVec3::Y, DVec3::X].into_iter().chain(across).map(|axis| (gap(axis), axis));
    let (_, axis) = axes.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    Some(frame.rotation * axis * if centre.dot(axis) < 0.0 { -sign } else { sign })
}

//! Splitting scaled, mirrored and sheared transforms into a rotation and the rest.

use glamx::{Affine3A, BVec3, DAffine3, DMat3, DPose3, DQuat, DVec3, Pose3, Quat};

use crate::portable::cbrt;

pub(crate) fn columns(matrix: &DMat3) -> [DVec3; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis]
}

pub(crate) fn affine(pose: &DPose3) -> DAffine3 {
    DAffine3::from_rotation_translation(pose.rotation, pose.translation)
}

pub(crate) fn narrow(pose: &DPose3) -> Pose3 {
    Pose3::from_parts(pose.translation.as_vec3(), pose.rotation.normalize().as_quat())
}

pub(crate) fn widen(pose: &Pose3) -> DPose3 {
    DPose3::from_parts(pose.translation.as_dvec3(), pose.rotation.as_dquat())
}

pub(crate) fn narrow_affine(transform: &DAffine3) -> Affine3A {
    Affine3A::from_mat3_translation(transform.matrix3.as_mat3(), transform.translation.as_vec3())
}

pub(crate) fn widen_affine(transform: &Affine3A) -> DAffine3 {
    DAffine3::from_mat3_translation(transform.matrix3.as_dmat3(), transform.translation.as_dvec3())
}

/// The least and greatest coordinates of some points, if there are any.
pub(crate) fn extent(points: impl IntoIterator<Item = DVec3>) -> Option<(DVec3, DVec3)> {
    points.into_iter().map(|point| (point, point)).reduce(|(min, max), (point, _)| (min.min(point), max.max(point)))
}

/// Bits 0, 1 and 2 of a corner's index say whether it is at `max` along X, Y and Z.
pub(crate) fn box_corners(min: DVec3, max: DVec3) -> [DVec3; 8] {
    std::array::from_fn(|index| DVec3::select(BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), max, min))
}

/// The line between two points that are about as far apart as any.
pub(crate) fn longest_chord(points: &[DVec3]) -> DVec3 {
    let furthest = |from: DVec3| {
        let by_distance = |a: &DVec3, b: &DVec3| a.distance_squared(from).total_cmp(&b.distance_squared(from));
        points.iter().copied().max_by(by_distance).unwrap_or(from)
    };
    let end = furthest(DVec3::ZERO);
    furthest(end) - end
}

/// The frame whose Y is along the points' longest chord, and whose X is along the longest across that.
pub(crate) fn chord_frame(points: &[DVec3]) -> Option<DQuat> {
    let long = longest_chord(points).try_normalize()?;
    let across: Vec<_> = points.iter().map(|point| point.reject_from_normalized(long)).collect();
    Some(frame_along(long, longest_chord(&across)))
}

/// The rotation whose Y is along `y`, and whose X is as near `x` as it can be. Either may be zero.
pub(crate) fn frame_along(y: DVec3, x: DVec3) -> DQuat {
    let y = y.normalize_or(DVec3::Y);
    let across = x.normalize_or_zero().reject_from_normalized(y);
    let x = if across.length_squared() > 1e-18 { across.normalize() } else { y.any_orthonormal_vector() };
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize()
}

/// The rotation nearest to a matrix, or to its negative if it mirrors: the polar decomposition.
pub(crate) fn nearest_rotation(matrix: &DMat3) -> DQuat {
    let mut current = *matrix * cbrt(matrix.determinant()).recip();
    for _ in 0..40 {
        if !current.is_finite() || !current.determinant().is_normal() {
            break;
        }
        let next = (current + current.inverse().transpose()) * 0.5;
        if next.abs_diff_eq(current, 1e-9) {
            return DQuat::from_mat3(&next).normalize();
        }
        current = next;
    }
    // A flattened matrix has no such rotation, and any that follows its axes will do.
    frame_along(matrix.y_axis, matrix.x_axis)
}

/// Whether a matrix keeps angles, to within the noise that exporters leave in scales.
pub(crate) fn is_uniform(matrix: &DMat3) -> bool {
    let products = matrix.transpose() * *matrix;
    let square = products.x_axis.x;
    products.abs_diff_eq(DMat3::IDENTITY * square, square * 1e-3)
}

/// The rotation at a share of the way along the shortest arc between two. Unlike glam's, it is exact to rounding.
pub(crate) fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    let [from, to] = [from, to].map(|it| it.as_dquat().normalize());
    from.slerp(to, share.into()).as_quat()
}

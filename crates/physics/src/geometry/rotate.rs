//! Rotation of a vector, for the hottest loops.

use glamx::{DPose3, Quat, Vec3A, Vec4};

/// Glam's formula sums across lanes twice. This one never does, and has about half the latency.
#[inline(always)]
pub(super) fn rotate(rotation: Quat, vector: Vec3A) -> Vec3A {
    let axis = Vec3A::from_vec4(Vec4::from(rotation));
    let across = (axis + axis).cross(vector);
    (vector + across * rotation.w) + axis.cross(across)
}

/// Most offsets do not turn.
#[inline(always)]
pub(super) fn compose(outer: Quat, inner: Quat) -> Quat {
    if inner == Quat::IDENTITY { outer } else { outer * inner }
}

/// One pose within another, in fewer operations than glam takes.
#[inline(always)]
pub(super) fn compose_precise(outer: &DPose3, inner: &DPose3) -> DPose3 {
    let axis = outer.rotation.xyz();
    let across = (axis + axis).cross(inner.translation);
    let turned = (inner.translation + across * outer.rotation.w) + axis.cross(across);
    DPose3::from_parts(outer.translation + turned, outer.rotation * inner.rotation)
}

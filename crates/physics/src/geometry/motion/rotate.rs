//! Rotation of a vector, for the hottest loops.

use glamx::{Quat, Vec3A, Vec4};

/// Glam's formula sums across lanes twice. This one never does, and has about half the latency.
#[inline(always)]
pub(crate) fn rotate(rotation: Quat, vector: Vec3A) -> Vec3A {
    let axis = Vec3A::from_vec4(Vec4::from(rotation));
    let across = (axis + axis).cross(vector);
    (vector + across * rotation.w) + axis.cross(across)
}

/// Most offsets do not turn.
#[inline(always)]
pub(crate) fn compose(outer: Quat, inner: Quat) -> Quat {
    if inner == Quat::IDENTITY { outer } else { outer * inner }
}

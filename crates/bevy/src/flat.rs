//! Transforms as a 2D game means them, where z only orders the sprites.

use bevy_math::{Mat3, Quat, Vec2, Vec3};
use bevy_transform::components::Transform;

/// What a transform does in the XY plane. It has no z, and no negative scale: a flip is half a turn about Y, which is
/// how the library has it.
#[inline]
pub(crate) fn flattened(transform: &Transform) -> Transform {
    let Transform { translation, rotation, scale } = *transform;
    if rotation.x == 0.0 && rotation.y == 0.0 && scale.x >= 0.0 && scale.y >= 0.0 {
        return Transform { translation: translation.with_z(0.0), rotation, scale: scale.with_z(scale.x) };
    }
    let turned = Mat3::from_quat(rotation.normalize());
    let [right, up] = [turned.x_axis * scale.x, turned.y_axis * scale.y].map(Vec3::truncate);
    let (sin, cos) = (Vec2::new(up.y, -up.x).to_angle() / 2.0).sin_cos();
    let is_flipped = right.perp_dot(up) < 0.0;
    Transform {
        translation: translation.with_z(0.0),
        rotation: if is_flipped { Quat::from_xyzw(-sin, cos, 0.0, 0.0) } else { Quat::from_xyzw(0.0, 0.0, sin, cos) },
        scale: Vec3::new(right.length(), up.length(), right.length()),
    }
}

/// A transform as the game means it: [`flattened`] in 2D, and as it is in 3D.
#[inline(always)]
pub(crate) fn flattened_if(is_flat: bool, transform: &Transform) -> Transform {
    if is_flat { flattened(transform) } else { *transform }
}

/// How a transform is mirrored, as bits. A change in them is a flip, which is a cut and no turn.
#[inline]
pub(crate) fn mirroring(transform: &Transform, flattened: Option<&Transform>) -> u8 {
    let is_turned_over = flattened.is_some_and(|it| it.rotation.z == 0.0 && it.rotation.w == 0.0);
    transform.scale.cmplt(Vec3::ZERO).bitmask() as u8 | u8::from(is_turned_over) << 3
}

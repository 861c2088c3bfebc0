//! Positions, directions and angles as a 2D game gives them.

use glamx::{DVec2, Pose2, Pose3, Quat, Rot2, Vec2, Vec3};

use super::Placement;

/// A point or a direction: a `Vec3`, or a `Vec2` in the XY plane.
pub trait IntoVec3: Copy {
    /// Whether it is a type of the plane.
    const IS_2D: bool;

    /// The same in three dimensions.
    fn into_vec3(self) -> Vec3;
}

impl IntoVec3 for Vec3 {
    const IS_2D: bool = false;

    #[inline]
    fn into_vec3(self) -> Vec3 {
        self
    }
}

impl IntoVec3 for Vec2 {
    const IS_2D: bool = true;

    #[inline]
    fn into_vec3(self) -> Vec3 {
        self.extend(0.0)
    }
}

/// A turn of any size: a `Vec3`, which is an axis times an angle in radians, or in 2D an anticlockwise `f32`.
pub trait Turn {
    /// The axis times the angle.
    fn scaled_axis(self) -> Vec3;
}

impl Turn for Vec3 {
    fn scaled_axis(self) -> Vec3 {
        self
    }
}

impl Turn for f32 {
    fn scaled_axis(self) -> Vec3 {
        Vec3::new(0.0, 0.0, self)
    }
}

/// Which way along X a figure faces. A 2D figure is authored facing right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Facing {
    /// Towards +X.
    #[default]
    Right,
    /// Towards -X.
    Left,
}

impl Facing {
    /// Of a figure with this rotation. To face left is to be turned half round about Y, which mirrors the XY plane.
    ///
    /// A 3D figure, whose front is its +Z, stands side-on, and faces the way that this points.
    #[inline]
    pub(crate) fn of(rotation: Quat) -> Self {
        // The parts along X and Z of where its own +Z points.
        let [x, y, z, w] = rotation.to_array();
        let (x, z) = (2.0 * (x * z + y * w), (z * z + w * w) - (x * x + y * y));
        if (if z.abs() >= x.abs() { z } else { x }) < 0.0 { Self::Left } else { Self::Right }
    }
}

/// The pose of a figure that faces the other way. Nothing is rounded, so what lay in the plane stays in it.
pub(crate) fn flipped(pose: &Pose3) -> Pose3 {
    let [x, y, z, w] = pose.rotation.to_array();
    // It turns back by the way that it came, so that two flips give the same numbers.
    let sign = if Facing::of(pose.rotation) == Facing::Right { 1.0 } else { -1.0 };
    Pose3::from_parts(pose.translation, Quat::from_xyzw(-z, w, x, -y) * sign)
}

/// Where a pose is in the plane, and by what angle it is turned, whichever way it faces.
pub(crate) fn in_plane(pose: &Pose3) -> Pose2 {
    let up = (pose.rotation * Vec3::Y).truncate().normalize_or(Vec2::Y);
    Pose2::from_parts(pose.translation.truncate(), Rot2::from_cos_sin_unchecked(up.y, -up.x))
}

impl Placement for Vec2 {
    #[inline]
    fn applied_to(self, current: &Pose3) -> Pose3 {
        self.extend(0.0).applied_to(current)
    }

    #[inline]
    fn gives_rotation(&self) -> bool {
        false
    }
}

/// An anticlockwise angle in the plane. The [`Facing`] stays as it was.
impl Placement for Rot2 {
    #[inline]
    fn applied_to(self, current: &Pose3) -> Pose3 {
        let is_unit = (self.length_squared() - 1.0).abs() < 1e-6;
        let Some(Vec2 { x: re, y: im }) = (if is_unit { Some(Vec2::new(self.re, self.im)) } else { normalized(self) })
        else {
            // As a quaternion it has the same fault, for which the pose is refused.
            return Pose3::from_parts(current.translation, Quat::from_xyzw(0.0, 0.0, self.im, self.re));
        };
        // Of the cosine and the sine of half the angle, the larger is found first, since its formula does not cancel.
        let sum = 1.0 + re.abs();
        let larger = (0.5 * sum).sqrt();
        let smaller = im / sum * larger;
        // Which is which is as good as random in a crowd, so they are picked with no branch.
        let [cos, sin] = [[larger, smaller], [smaller, larger]][usize::from(re < 0.0)];
        let rotation = match Facing::of(current.rotation) {
            Facing::Right => Quat::from_xyzw(0.0, 0.0, sin, cos),
            Facing::Left => Quat::from_xyzw(-sin, cos, 0.0, 0.0),
        };
        Pose3::from_parts(current.translation, rotation)
    }

    #[inline]
    fn gives_position(&self) -> bool {
        false
    }
}

#[cold]
fn normalized(rotation: Rot2) -> Option<Vec2> {
    DVec2::new(rotation.re.into(), rotation.im.into()).try_normalize().map(|unit| unit.as_vec2())
}

/// A position and an angle in the plane. The [`Facing`] stays as it was.
impl Placement for Pose2 {
    #[inline]
    fn applied_to(self, current: &Pose3) -> Pose3 {
        self.translation.applied_to(&self.rotation.applied_to(current))
    }
}

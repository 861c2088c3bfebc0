//! Takes the scale out of transforms.
//!
//! The library's poses are rigid. So each `Transform` is split into a pose, which moves an actor, and a *stretch*,
//! which is built into that entity's shapes and into the positions of its children.

use bevy_math::{Mat3, Quat, Vec3};
use bevy_transform::components::Transform;
use hitmask::Pose3;

/// Scales that differ by less than this share are one scale. Animation rounds a constant scale anew in each frame.
const ROUNDING: f32 = 1e-5;

/// A scale counts as even if its sides differ by less than this share, as they do in exported rigs.
const UNEVENNESS: f32 = 1e-3;

/// What takes an entity's own space into its rigid frame. Any mirror in it is along Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch(Mat3);

impl Stretch {
    pub const NONE: Self = Self(Mat3::IDENTITY);

    /// For a child with this transform: its pose in this entity's rigid frame, and its own stretch.
    pub fn place(&self, child: &Transform) -> (Pose3, Self) {
        let position = self.0 * child.translation;
        if let Some(scale) = self.plain_scale(child.scale) {
            return (Pose3::from_parts(position, child.rotation), Self(Mat3::from_diagonal(child.scale * scale)));
        }
        let whole = self.0 * Mat3::from_quat(child.rotation.normalize()) * Mat3::from_diagonal(child.scale);
        let rotation = rigid_part(&whole).unwrap_or(child.rotation.normalize());
        (Pose3::from_parts(position, rotation), Self(Mat3::from_quat(rotation).transpose() * whole))
    }

    /// This stretch as one number, if a child of this scale can turn under it and keep its own stretch.
    pub fn plain_scale(&self, child_scale: Vec3) -> Option<f32> {
        let scale = self.0.x_axis.x;
        let is_plain = self.is_same(&Self(Mat3::IDENTITY * scale)) && scale >= 0.0 && child_scale.min_element() >= 0.0;
        is_plain.then_some(scale)
    }

    pub fn matrix(&self) -> Mat3 {
        self.0
    }

    /// How many times as long each axis becomes.
    pub fn scale(&self) -> Vec3 {
        Vec3::new(self.0.x_axis.length(), self.0.y_axis.length(), self.0.z_axis.length())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let columns = |it: &Self| [it.0.x_axis, it.0.y_axis, it.0.z_axis];
        columns(self).into_iter().zip(columns(other)).all(|(mine, theirs)| is_same_scale(mine, theirs))
    }

    /// Whether it shrinks everything to a point, which is how games often hide a thing.
    pub fn is_zero(&self) -> bool {
        self.0 == Mat3::ZERO
    }

    pub fn is_finite(&self) -> bool {
        self.scale().is_finite()
    }

    pub fn is_mirrored(&self) -> bool {
        self.0.z_axis.z < 0.0
    }

    /// Whether the axes are no longer at right angles.
    pub fn is_slanted(&self) -> bool {
        let [x, y, z] = [self.0.x_axis, self.0.y_axis, self.0.z_axis].map(Vec3::normalize_or_zero);
        [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > UNEVENNESS)
    }

    /// Whether it keeps a sphere round.
    pub fn is_even(&self) -> bool {
        let scale = self.scale();
        !self.is_slanted() && is_even(scale.min_element(), scale.max_element())
    }

    /// Whether it keeps a cylinder along Y round.
    pub fn is_even_around_y(&self) -> bool {
        let scale = self.scale();
        !self.is_slanted() && is_even(scale.x, scale.z)
    }

    /// Whether it keeps a circle in the XY plane round.
    pub fn is_even_around_z(&self) -> bool {
        let scale = self.scale();
        !self.is_slanted() && is_even(scale.x, scale.y)
    }
}

#[inline]
pub(crate) fn is_same_scale(a: Vec3, b: Vec3) -> bool {
    a == b || a.abs_diff_eq(b, ROUNDING * a.abs().max_element())
}

fn is_even(a: f32, b: f32) -> bool {
    (a - b).abs() <= UNEVENNESS * a.max(b)
}

/// The rotation that takes X where the matrix does, and Y as near to that as it can. `None` if either is flattened.
fn rigid_part(matrix: &Mat3) -> Option<Quat> {
    let x = matrix.x_axis.try_normalize()?;
    let y = matrix.y_axis.reject_from_normalized(x).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize())
}

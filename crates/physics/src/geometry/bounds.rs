//! Axis-aligned boxes around shapes, at rest and in motion. They never fall short.

use glamx::{DPose3, Mat3A, Pose3, Vec3, Vec3A};

use super::motion::Motion;
use crate::model::{Rounded, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    /// Stands in for infinity, and leaves room for sums.
    const FAR: f32 = f32::MAX / 8.0;

    const EVERYTHING: Self = Self { min: Vec3A::splat(-Self::FAR), max: Vec3A::splat(Self::FAR) };

    #[inline]
    pub fn around(centre: Vec3A, half: Vec3A) -> Self {
        // Padding covers the rounding here, in the index and in the exact tests.
        let half = half + (centre.abs() + half) * 2e-6 + 1e-4;
        let clamp = |corner: Vec3A| corner.max(Self::EVERYTHING.min).min(Self::EVERYTHING.max);
        Self { min: clamp(centre - half), max: clamp(centre + half) }
    }

    /// Around a shape at `offset` from `pose`.
    #[inline]
    pub fn of_rounded(Rounded { half, radius }: Rounded, pose: &Pose3, offset: &Pose3) -> Self {
        let centre = Vec3A::from(pose.translation) + pose.rotation * Vec3A::from(offset.translation);
        let turned = if half == Vec3::ZERO {
            Vec3A::ZERO
        } else if half.x == 0.0 && half.z == 0.0 {
            (pose.rotation * offset.rotation * Vec3A::from(half)).abs()
        } else {
            Mat3A::from_quat(pose.rotation * offset.rotation).abs() * Vec3A::from(half)
        };
        // Rounding in a rotation moves a point by a share of its distance, along any axis.
        let slack = (offset.translation.abs() + half).element_sum() * 2e-6;
        Self::around(centre, turned + (radius + slack))
    }

    /// Around every place that a shape takes during the step.
    pub(super) fn along(shape: &Shape, offset: &DPose3, motion: &Motion<'_>) -> Self {
        let (rounded, offset) = match (shape.rounded(), shape.extent()) {
            (Some(rounded), _) => (rounded, *offset),
            (None, Some((min, max))) => {
                let (min, max) = (min / 2.0, max / 2.0);
                (Rounded { half: max - min, radius: 0.0 }, offset.prepend_translation((min + max).as_dvec3()))
            }
            (None, None) => return Self::EVERYTHING,
        };
        let at = |time: f64| Self::of_rounded(rounded, &(motion.at(time) * offset).into(), &Pose3::IDENTITY);
        if motion.is_still() {
            return at(0.0);
        }
        // A path strays from its chord by at most an eighth of its acceleration.
        let reach = offset.translation.length() + rounded.half.as_dvec3().length();
        at(0.0).merged(at(1.0)).grown((motion.pace(reach).acceleration / 8.0) as f32)
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self { min: (self.min - by).max(Self::EVERYTHING.min), max: (self.max + by).min(Self::EVERYTHING.max) }
    }

    #[inline]
    pub fn size(&self) -> Vec3A {
        self.max - self.min
    }
}

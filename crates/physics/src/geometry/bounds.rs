//! Axis-aligned boxes around shapes, at rest and in motion. They never fall short.

use glamx::{DPose3, Mat3A, Pose3, Vec3A};

use super::motion::Motion;
use super::slide::Slide;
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
    #[inline(always)]
    pub fn of_rounded(shape: Rounded, pose: &Pose3, offset: &Pose3) -> Self {
        let (centre, half) = centre_and_half(shape, pose, offset);
        Self::around(centre, half)
    }

    #[inline(always)]
    pub fn of_slide(slide: &Slide<'_>) -> Self {
        let (centre, half) = centre_and_half(slide.shape, slide.to, slide.offset);
        let back = Vec3A::from(slide.from) * 0.5 - Vec3A::from(slide.to.translation) * 0.5;
        Self::around(centre + back, half + back.abs())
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

#[inline(always)]
fn centre_and_half(Rounded { half, radius }: Rounded, pose: &Pose3, offset: &Pose3) -> (Vec3A, Vec3A) {
    // Rounding in a rotation moves a point by a share of its distance, along any axis.
    const SLACK: f32 = 2e-6;
    let (mut centre, mut reach) = (Vec3A::from(pose.translation), Vec3A::splat(radius));
    let (arm, half) = (Vec3A::from(offset.translation), Vec3A::from(half));
    if arm != Vec3A::ZERO {
        centre += pose.rotation * arm;
        reach += arm.abs().element_sum() * SLACK;
    }
    if half != Vec3A::ZERO {
        let rotation = pose.rotation * offset.rotation;
        let is_segment = half.x == 0.0 && half.z == 0.0;
        let turned = if is_segment { (rotation * half).abs() } else { Mat3A::from_quat(rotation).abs() * half };
        reach += turned + half.element_sum() * SLACK;
    }
    (centre, reach)
}

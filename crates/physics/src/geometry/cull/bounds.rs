//! Axis-aligned boxes around shapes, at rest and in motion. They never fall short.

use glamx::{DPose3, Mat3A, Pose3, Quat, Vec3A};

use crate::bvh::Aabb;
use crate::geometry::convex::slide::Slide;
use crate::geometry::motion::Motion;
use crate::geometry::motion::rotate::{compose, rotate};
use crate::model::{Envelope, Rounded, Shape};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl From<Bounds> for Aabb {
    #[inline]
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self { min, max }
    }
}

impl Bounds {
    /// Stands in for infinity, and leaves room for sums.
    const FAR: f32 = f32::MAX / 8.0;

    const EVERYTHING: Self = Self { min: Vec3A::splat(-Self::FAR), max: Vec3A::splat(Self::FAR) };

    /// Holds nothing, and changes no box that it is merged with.
    pub const EMPTY: Self = Self { min: Vec3A::splat(Self::FAR), max: Vec3A::splat(-Self::FAR) };

    /// Padding covers the rounding here, in the index and in the exact tests.
    #[inline(always)]
    fn padding(magnitude: Vec3A) -> Vec3A {
        magnitude * 3e-6 + 1e-4
    }

    #[inline(always)]
    fn clamped(min: Vec3A, max: Vec3A) -> Self {
        let clamp = |corner: Vec3A| corner.max(Self::EVERYTHING.min).min(Self::EVERYTHING.max);
        Self { min: clamp(min), max: clamp(max) }
    }

    /// The box with these corners, or everything if one is NaN.
    #[inline(always)]
    pub fn between(min: Vec3A, max: Vec3A) -> Self {
        if min.cmple(max).all() { Self::clamped(min, max) } else { Self::EVERYTHING }
    }

    pub fn around(centre: Vec3A, half: Vec3A) -> Self {
        let half = half + Self::padding(centre.abs() + half);
        Self::clamped(centre - half, centre + half)
    }

    /// Around a shape at `offset` from `pose`.
    #[inline(always)]
    pub fn of_rounded(shape: Rounded, pose: &Pose3, offset: &Pose3) -> Self {
        let origin = Vec3A::from(pose.translation);
        Self::of_rounded_between(shape, pose.rotation, offset, origin, origin)
    }

    #[inline(always)]
    pub fn of_slide(slide: &Slide<'_>) -> Self {
        let (from, to) = (Vec3A::from(slide.from), Vec3A::from(slide.to.translation));
        Self::of_rounded_between(slide.shape, slide.to.rotation, slide.offset, from.min(to), from.max(to))
    }

    /// Around a shape whose frame has its origin anywhere from `low` to `high`.
    #[inline(always)]
    fn of_rounded_between(shape: Rounded, rotation: Quat, offset: &Pose3, low: Vec3A, high: Vec3A) -> Self {
        let (arm, half) = (Vec3A::from(offset.translation), Vec3A::from(shape.half));
        if arm.abs() + half == Vec3A::ZERO {
            let reach = Self::padding((-low).max(high) + shape.radius) + shape.radius;
            return Self::clamped(low - reach, high + reach);
        }
        // Rounding in a rotation moves a point by a share of its distance, along any axis.
        let size = (arm.abs() + half).element_sum() + shape.radius;
        let reach = Self::padding((-low).max(high) + size) + shape.radius;
        let (mut min, mut max) = (low - reach, high + reach);
        if arm != Vec3A::ZERO {
            let arm = rotate(rotation, arm);
            (min, max) = (min + arm, max + arm);
        }
        if half != Vec3A::ZERO {
            let rotation = compose(rotation, offset.rotation);
            let turned =
                if shape.is_segment() { rotate(rotation, half).abs() } else { Mat3A::from_quat(rotation).abs() * half };
            (min, max) = (min - turned, max + turned);
        }
        Self::clamped(min, max)
    }

    /// Around every place that a shape takes during the step.
    pub(in crate::geometry) fn along(shape: &Shape, offset: &DPose3, motion: &Motion<'_>) -> Self {
        let Envelope { offset: centre, rounded, .. } = Envelope::new(shape, &Pose3::IDENTITY);
        if rounded.radius == f32::INFINITY {
            return Self::EVERYTHING;
        }
        let offset = offset.prepend_translation(centre.translation.as_dvec3());
        let ends = motion.at_both([0.0, 1.0]);
        let at = |end: usize| Self::of_rounded(rounded, &(ends[end] * offset).into(), &Pose3::IDENTITY);
        if motion.is_still() {
            return at(0);
        }
        // A path strays from its chord by at most an eighth of its acceleration.
        let reach = offset.translation.length() + rounded.half.as_dvec3().length();
        at(0).merged(at(1)).grown((motion.pace(reach).acceleration / 8.0) as f32)
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self { min: (self.min - by).max(Self::EVERYTHING.min), max: (self.max + by).min(Self::EVERYTHING.max) }
    }

    /// So many times as large, about the origin.
    #[inline]
    pub fn scaled(self, by: f32) -> Self {
        Self::clamped(self.min * by, self.max * by)
    }

    #[inline]
    pub fn size(&self) -> Vec3A {
        self.max - self.min
    }
}

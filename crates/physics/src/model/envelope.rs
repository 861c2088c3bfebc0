//! A simple shape around any shape, for the tests that only have to rule a touch out.

use glamx::{Pose3, Vec3};

use super::{Rounded, Shape};

/// A rounded box that holds a shape. For a sphere, capsule, box or lozenge it is the shape itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    /// The box's pose in the frame that the shape is fixed in.
    pub offset: Pose3,
    /// Its radius is infinite if no box holds the shape.
    pub rounded: Rounded,
    /// The radius of a ball around it.
    pub ball: f32,
    /// How far it reaches from the frame's origin.
    pub reach: f32,
}

impl Envelope {
    /// Around a point at the frame's origin.
    pub const POINT: Self = Self::of_ball(0.0);

    pub const fn of_ball(radius: f32) -> Self {
        Self { offset: Pose3::IDENTITY, rounded: Rounded { half: Vec3::ZERO, radius }, ball: radius, reach: radius }
    }

    /// A rounded box at the frame's origin.
    #[inline(always)]
    pub fn of_rounded(rounded: Rounded) -> Self {
        let ball = rounded.half.length() + rounded.radius;
        Self { offset: Pose3::IDENTITY, rounded, ball, reach: ball }
    }

    /// The box with these corners.
    #[inline]
    pub fn of_box(min: Vec3, max: Vec3) -> Self {
        let (centre, half) = (min / 2.0 + max / 2.0, max / 2.0 - min / 2.0);
        let (offset, ball) = (Pose3::from_translation(centre), half.length());
        Self { offset, rounded: Rounded { half, radius: 0.0 }, ball, reach: ball + centre.length() }
    }

    /// Around a shape at this offset from a frame.
    #[inline]
    pub fn new(shape: &Shape, offset: &Pose3) -> Self {
        let (rounded, offset) = match shape.rounded() {
            Some(rounded) => (rounded, *offset),
            None => {
                let Some((min, max)) = shape.extent() else { return Self::of_ball(f32::INFINITY) };
                let (min, max) = (min / 2.0, max / 2.0);
                (Rounded { half: max - min, radius: 0.0 }, offset.prepend_translation(min + max))
            }
        };
        let ball = rounded.half.length() + rounded.radius;
        Self { offset, rounded, ball, reach: ball + offset.translation.length() }
    }
}

//! A box or a capsule on trial, and the small changes that the search makes to it.

use glamx::{DAffine3, DPose3, DVec3, Mat3A, Quat, Vec3};

use crate::bounds::{Piece, Primitive};
use crate::math::{box_corners, frame_along};

/// No side is thinner than this share of the longest.
const THINNEST: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// A capsule lies along Y.
    pub is_capsule: bool,
    pub centre: Vec3,
    pub rotation: Quat,
    /// Half the sides of the box around it.
    pub half: Vec3,
}

/// One way to change a trial. Each has an axis of the trial's own.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// Moves one face, and leaves the opposite one.
    Face(Vec3),
    /// Moves both faces.
    Grow(Vec3),
    Shift(Vec3),
    Turn(Vec3),
}

impl Trial {
    /// The same, with sides that its kind allows.
    pub fn squared(mut self) -> Self {
        self.half = self.half.max(Vec3::splat(self.half.max_element() * THINNEST));
        if self.is_capsule {
            let radius = self.half.x.midpoint(self.half.z);
            self.half = Vec3::new(radius, self.half.y.max(radius), radius);
        }
        self
    }

    /// `amount` is a share of its size, and may be negative.
    pub fn changed(mut self, change: Change, amount: f32) -> Self {
        // A long side moves further than a short one, but not in proportion, or it would overshoot its joint.
        let step = |axis: Vec3| amount * (self.half.dot(axis.abs()) * self.half.element_sum() / 3.0).sqrt();
        let (axis, growth, shift) = match change {
            Change::Face(axis) => (axis, step(axis) / 2.0, step(axis) / 2.0),
            Change::Grow(axis) => (axis, step(axis) / 2.0, 0.0),
            Change::Shift(axis) => (axis, 0.0, step(axis) / 2.0),
            Change::Turn(axis) => {
                return Self {
                    rotation: (self.rotation * Quat::from_scaled_axis(axis * amount * 0.6)).normalize(),
                    ..self
                };
            }
        };
        self.centre += self.rotation * axis * shift;
        self.half += growth * if self.is_capsule && axis.y == 0.0 { Vec3::new(1.0, 0.0, 1.0) } else { axis.abs() };
        self.squared()
    }

    /// The half sides of the box that it is within `radius` of, and that radius.
    fn core(&self) -> (Vec3, f32) {
        if self.is_capsule { (self.half - self.half.x, self.half.x) } else { (self.half, 0.0) }
    }

    pub fn corners(&self) -> [DVec3; 8] {
        let (centre, rotation, half) = (self.centre.as_dvec3(), self.rotation.as_dquat(), self.half.as_dvec3());
        box_corners(-half, half).map(|corner| centre + rotation * corner)
    }

    /// How far it reaches out of a box.
    pub fn overhang(&self, room: &Self) -> f32 {
        let ((core, radius), into_room) = (self.core(), room.rotation.inverse());
        let reach = Mat3A::from_quat(into_room * self.rotation).abs() * core + radius;
        ((into_room * (self.centre - room.centre)).abs() + reach - room.half).max_element().max(0.0)
    }

    /// The piece that it stands for, moved by a transform that keeps lengths and may mirror.
    pub fn piece(&self, moved: &DAffine3) -> Piece {
        let axis = |axis: Vec3| moved.matrix3 * (self.rotation * axis).as_dvec3();
        let pose = DPose3::from_parts(
            moved.transform_point3(self.centre.as_dvec3()),
            frame_along(axis(Vec3::Y), axis(Vec3::X)),
        );
        let (core, radius) = self.core();
        let (primitive, half) = match self.is_capsule {
            false => (Primitive::Box, core.as_dvec3()),
            true if core.y < radius * 0.01 => (Primitive::Sphere, DVec3::ZERO),
            true => (Primitive::Capsule, core.as_dvec3()),
        };
        Piece { primitive, pose, half, radius: radius.into() }
    }

    /// The trial nearest to an artist's piece. A lozenge counts as its box.
    pub fn of_piece(piece: &Piece) -> Self {
        Self {
            is_capsule: matches!(piece.primitive, Primitive::Sphere | Primitive::Capsule),
            centre: piece.pose.translation.as_vec3(),
            rotation: piece.pose.rotation.as_quat(),
            half: (piece.half + piece.radius).as_vec3(),
        }
    }
}

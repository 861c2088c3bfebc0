//! The convex pieces that bounds are made of, and how a box or a stored shape becomes one.

use glamx::{DAffine3, DPose3, DVec3, Pose3};
use hitmask_physics::{Shape, ShapeView};

use super::name::Primitive;
use super::proxy_box::ProxyBox;
use crate::error::{Problem, ProblemKind, Result};
use crate::math::{affine, columns, frame_along, narrow, widen};

/// Everything within `radius` of a box, or for a half-space everything below the XZ plane of `pose`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub primitive: Primitive,
    pub pose: DPose3,
    pub half: DVec3,
    pub radius: f64,
}

impl Piece {
    /// The shape that a proxy stands for. `None` if it has no size.
    pub fn of_box(primitive: Primitive, proxy: &ProxyBox) -> Option<Self> {
        let &ProxyBox { ref transform, min, max } = proxy;
        let axes = columns(&transform.matrix3);
        let half = DVec3::from_array(axes.map(DVec3::length)) * (max - min) / 2.0;
        // Sides that differ by rounding alone keep the order X, Y, Z.
        let mut order = [0, 1, 2];
        order.sort_by(|&i, &j| (half[j] as f32).total_cmp(&(half[i] as f32)));
        let [a, b, c] = order.map(|axis| half[axis]);
        let [long, middle, _] = order.map(|axis| axes[axis]);
        let centre = transform.transform_point3((min + max) / 2.0);
        let (rotation, half, radius) = match primitive {
            Primitive::Sphere => (frame_along(DVec3::Y, DVec3::X), DVec3::ZERO, a),
            Primitive::Capsule if a - b <= a * 1e-6 => return Self::of_box(Primitive::Sphere, proxy),
            Primitive::Capsule => (frame_along(long, middle), DVec3::Y * (a - b), b),
            Primitive::Box => (box_frame(axes, order), half, 0.0),
            Primitive::Lozenge => {
                let flat = frame_along(long, middle) * DVec3::Z;
                (frame_along(flat, long), DVec3::new(a - c, 0.0, b - c).max(DVec3::ZERO), c)
            }
            Primitive::HalfSpace => return (a > 0.0).then(|| Self::on_face(transform, min, max, order[2])),
        };
        Self { primitive, pose: DPose3::from_parts(centre, rotation), half, radius }.sized()
    }

    /// The half-space that lies on the face across `axis` which is nearer the box's own origin.
    fn on_face(transform: &DAffine3, min: DVec3, max: DVec3, axis: usize) -> Self {
        let is_upper = max[axis].abs() < min[axis].abs() - (max[axis] - min[axis]) * 1e-5;
        let mut point = (min + max) / 2.0;
        point[axis] = if is_upper { max[axis] } else { min[axis] };
        let normal = plane_normal(transform, axis) * if is_upper { -1.0 } else { 1.0 };
        Self::half_space(transform.transform_point3(point), normal)
    }

    fn half_space(point: DVec3, normal: DVec3) -> Self {
        let pose = DPose3::from_parts(point, frame_along(normal, DVec3::X));
        Self { primitive: Primitive::HalfSpace, pose, half: DVec3::ZERO, radius: 0.0 }
    }

    /// The members of a stored shape under a transform. One that has no size is `None`.
    pub fn of_shape(shape: &Shape, transform: &DAffine3, pieces: &mut Vec<Option<Self>>) -> Result<()> {
        let axes = columns(&transform.matrix3);
        let scales = DVec3::from_array(axes.map(DVec3::length));
        let (primitive, half, radius) = match shape.view() {
            ShapeView::Sphere { radius } => (Primitive::Sphere, [0.0; 3], radius),
            ShapeView::Capsule { half_length, radius } => (Primitive::Capsule, [0.0, half_length, 0.0], radius),
            ShapeView::Cuboid { half_sides } => (Primitive::Box, half_sides.to_array(), 0.0),
            ShapeView::Lozenge { half_x, half_z, radius } => (Primitive::Lozenge, [half_x, 0.0, half_z], radius),
            ShapeView::HalfSpace { normal } => {
                let upright = *transform * DAffine3::from_quat(frame_along(normal.as_dvec3(), DVec3::X));
                let piece = Self::half_space(transform.translation, plane_normal(&upright, 1));
                pieces.push((scales != DVec3::ZERO).then_some(piece));
                return Ok(());
            }
            ShapeView::Union(members) => {
                let placed = |pose: &Pose3| *transform * affine(&widen(pose));
                return members.iter().try_for_each(|(pose, member)| Self::of_shape(member, &placed(pose), pieces));
            }
            _ => return Err(Problem::new(ProblemKind::Unsupported, "its bound is a mesh or one of rapier's shapes")),
        };
        let pose = DPose3::from_parts(transform.translation, frame_along(axes[1], axes[0]));
        let half = DVec3::from_array(half.map(f64::from)) * scales;
        pieces.push(Self { primitive, pose, half, radius: f64::from(radius) * scales.max_element() }.sized());
        Ok(())
    }

    fn sized(self) -> Option<Self> {
        ((self.half.max_element() + self.radius) as f32 > 0.0).then_some(self)
    }

    pub fn moved(&self, by: &DPose3) -> Self {
        Self { pose: *by * self.pose, ..*self }
    }

    /// How far a point is outside the piece; negative inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        let local = self.pose.inverse_transform_point(point);
        if self.primitive == Primitive::HalfSpace {
            return local.y;
        }
        let beyond = local.abs() - self.half;
        beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0) - self.radius
    }

    pub fn shape(&self) -> (Pose3, Shape) {
        let (half, radius) = (self.half.as_vec3(), self.radius as f32);
        let shape = match self.primitive {
            Primitive::Sphere => Shape::sphere(radius),
            Primitive::Capsule => Shape::capsule(half.y, radius),
            Primitive::Box => Shape::cuboid(half),
            Primitive::Lozenge => Shape::lozenge(half.x, half.z, radius),
            Primitive::HalfSpace => Shape::half_space(glamx::Vec3::Y),
        };
        (narrow(&self.pose), shape)
    }
}

/// The box's own axes. If shear has bent them, the longest side keeps its direction.
fn box_frame(axes: [DVec3; 3], [long, middle, short]: [usize; 3]) -> glamx::DQuat {
    let frame = frame_along(axes[long], axes[middle]);
    let mut square = [DVec3::ZERO; 3];
    (square[long], square[middle]) = (frame * DVec3::Y, frame * DVec3::X);
    square[short] = square[(short + 1) % 3].cross(square[(short + 2) % 3]);
    frame_along(square[1], square[0])
}

/// The normal of the planes across a local axis, towards greater local coordinates, mirrored or not.
fn plane_normal(transform: &DAffine3, axis: usize) -> DVec3 {
    let axes = columns(&transform.matrix3);
    let normal = axes[(axis + 1) % 3].cross(axes[(axis + 2) % 3]).normalize_or(axes[axis]);
    if normal.dot(axes[axis]) < 0.0 { -normal } else { normal }
}

/// How far a point is outside the nearest of some pieces.
pub(crate) fn distance(pieces: &[Piece], point: DVec3) -> f64 {
    pieces.iter().map(|piece| piece.distance(point)).fold(f64::INFINITY, f64::min)
}

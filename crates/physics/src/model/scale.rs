//! Shapes at another size.

use glamx::{Pose3, Vec2, Vec3};
use rapier3d::geometry::SharedShape;

use super::{Complex, ConvexShape, Shape, ShapeView};
use crate::error::{Error, Result};

/// A pose whose position is so many times as far from its frame's origin.
#[inline]
pub(crate) fn scaled_pose(pose: &Pose3, scale: f32) -> Pose3 {
    Pose3::from_parts(pose.translation * scale, pose.rotation)
}

pub(crate) fn checked_scale(scale: f32) -> Result<f32> {
    let fault = Error::BadNumber { what: "a volume's scale", expected: "finite and above zero", value: scale };
    (scale.is_finite() && scale > 0.0).then_some(scale).ok_or(fault)
}

impl Shape {
    /// The shape so many times as large, about its origin. Like any shape, it has yet to be checked.
    pub(super) fn scaled(&self, scale: f32) -> Self {
        let points = |points: &[Vec3]| points.iter().map(|&point| point * scale).collect::<Vec<_>>();
        match (self.view(), self.as_complex()) {
            // Rapier would leave the rounded border of such a shape as it is.
            (_, Some(Complex::Rapier { tested, .. })) => tested.scaled(scale),
            (_, Some(Complex::Convex(ConvexShape { core, radius, .. }))) => {
                let convex = scaled_by_rapier(core, scale).and_then(|core| ConvexShape::new(core, radius * scale));
                Self::complex(convex.map(Complex::Convex))
            }
            (ShapeView::Polygon(_) | ShapeView::Chain(_) | ShapeView::Tiles { .. }, _) => {
                self.stretched_2d(Vec2::splat(scale))
            }
            (ShapeView::Circle { radius }, _) => Self::circle(radius * scale),
            (ShapeView::Capsule2d { half_length, radius }, _) => Self::capsule_2d(half_length * scale, radius * scale),
            (ShapeView::Rectangle { half_sides }, _) => Self::rectangle(half_sides * scale),
            (ShapeView::Rapier(grid), _) => {
                scaled_by_rapier(grid, scale).map_or_else(|it| Self::complex(Err(it)), Self::from)
            }
            (ShapeView::Sphere { radius }, _) => Self::sphere(radius * scale),
            (ShapeView::Capsule { half_length, radius }, _) => Self::capsule(half_length * scale, radius * scale),
            (ShapeView::Cuboid { half_sides }, _) => Self::cuboid(half_sides * scale),
            (ShapeView::Lozenge { half_x, half_z, radius }, _) => {
                Self::lozenge(half_x * scale, half_z * scale, radius * scale)
            }
            (ShapeView::Union(members), _) => {
                Self::union(members.iter().map(|(pose, member)| (scaled_pose(pose, scale), member.scaled(scale))))
            }
            (ShapeView::Mesh { vertices, triangles }, _) => Self::mesh(points(vertices), triangles),
            (ShapeView::FilledMesh { vertices, triangles }, _) => Self::filled_mesh(points(vertices), triangles),
            (ShapeView::HalfSpace { .. } | ShapeView::Invalid(_), _) => self.clone(),
        }
    }

    /// A polygon, a chain or tiles, stretched along X and Y. Any other shape is left as it is.
    pub(super) fn stretched_2d(&self, by: Vec2) -> Self {
        match self.as_complex() {
            Some(Complex::Figure2d(figure)) => figure.stretched(by),
            Some(Complex::Grid(tiles)) if self.is_2d() => Self::complex(tiles.stretched(by).map(Complex::Grid)),
            _ => self.clone(),
        }
    }
}

fn scaled_by_rapier(shape: &SharedShape, scale: f32) -> Result<SharedShape> {
    // The subdivisions are only for a scale that is not uniform.
    let scaled =
        shape.scale_dyn(Vec3::splat(scale), 8).ok_or(Error::UnsupportedShape("rapier cannot scale this shape"))?;
    Ok(SharedShape(scaled.into()))
}

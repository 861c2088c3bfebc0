//! Rapier's shapes, taken apart into the forms that detection tests exactly.

use glamx::{Pose3, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::shape::{Shape as ParryShape, TypedShape};

use super::{Complex, ConvexShape, Grid, Mesh, Shape};
use crate::error::{Error, Result};

impl From<SharedShape> for Shape {
    fn from(original: SharedShape) -> Self {
        match original.as_typed_shape() {
            TypedShape::Ball(ball) => Self::sphere(ball.radius),
            TypedShape::Cuboid(cuboid) => Self::cuboid(cuboid.half_extents),
            TypedShape::HalfSpace(half_space) => Self::half_space(half_space.normal),
            TypedShape::Capsule(capsule)
                if capsule.segment.a == -capsule.segment.b && capsule.segment.b == Vec3::Y * capsule.segment.b.y =>
            {
                Self::capsule(capsule.segment.b.y.abs(), capsule.radius)
            }
            _ => Self::complex(tested_form(&original).and_then(|tested| {
                tested.check()?;
                Ok(Complex::Rapier { original, tested })
            })),
        }
    }
}

fn tested_form(shape: &SharedShape) -> Result<Shape> {
    fn convex(core: impl ParryShape, radius: f32) -> Result<Shape> {
        convex_shared(SharedShape::new(core), radius)
    }
    match shape.as_typed_shape() {
        TypedShape::Capsule(capsule) => convex(capsule.segment, capsule.radius),
        TypedShape::RoundCuboid(round) => convex(round.inner_shape, round.border_radius),
        TypedShape::RoundTriangle(round) => convex(round.inner_shape, round.border_radius),
        TypedShape::RoundCylinder(round) => convex(round.inner_shape, round.border_radius),
        TypedShape::RoundCone(round) => convex(round.inner_shape, round.border_radius),
        TypedShape::RoundConvexPolyhedron(round) => convex(round.inner_shape.clone(), round.border_radius),
        TypedShape::TriMesh(_) => {
            Ok(Shape::complex(Mesh::in_collider(shape.clone()).map(Mesh::with_aligned_boxes).map(Complex::Mesh)))
        }
        TypedShape::HeightField(field) => Ok(Shape::complex(Grid::of_heights(shape, field).map(Complex::Grid))),
        TypedShape::Voxels(voxels) => Ok(Shape::complex(Grid::of_voxels(shape, voxels).map(Complex::Grid))),
        TypedShape::Polyline(line) => {
            let segments = line.segments().map(|segment| Ok((Pose3::IDENTITY, convex(segment, 0.0)?)));
            Ok(Shape::union(segments.collect::<Result<Vec<_>>>()?))
        }
        TypedShape::Compound(compound) => {
            Ok(Shape::union(compound.shapes().iter().map(|(pose, member)| (*pose, member.clone().into()))))
        }
        _ if shape.as_support_map().is_some() => convex_shared(shape.clone(), 0.0),
        _ => Err(Error::UnsupportedShape("a custom rapier shape must be a support map")),
    }
}

fn convex_shared(core: SharedShape, radius: f32) -> Result<Shape> {
    Ok(Shape::complex(ConvexShape::new(core, radius).map(Complex::Convex)))
}

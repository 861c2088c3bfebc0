//! Rapier's shapes, taken apart into the forms that detection tests exactly.

use glamx::{Pose3, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::shape::{Shape as ParryShape, TypedShape};

use super::{Complex, Shape, checked_size, checked_vector};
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
        TypedShape::TriMesh(mesh) => Ok(Shape::mesh(mesh.vertices(), mesh.indices())),
        TypedShape::HeightField(field) => {
            let vertices: Vec<Vec3> =
                field.triangles().flat_map(|triangle| [triangle.a, triangle.b, triangle.c]).collect();
            let triangles: Vec<_> =
                (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
            Ok(Shape::mesh(vertices, triangles))
        }
        TypedShape::Polyline(line) => {
            let segments = line.segments().map(|segment| Ok((Pose3::IDENTITY, convex(segment, 0.0)?)));
            Ok(Shape::union(segments.collect::<Result<Vec<_>>>()?))
        }
        TypedShape::Compound(compound) => {
            Ok(Shape::union(compound.shapes().iter().map(|(pose, member)| (*pose, member.clone().into()))))
        }
        TypedShape::Voxels(voxels) => {
            let cube = Shape::cuboid(voxels.voxel_size() / 2.0);
            let filled = voxels.voxels().filter(|voxel| !voxel.state.is_empty());
            Ok(Shape::union(filled.map(|voxel| (Pose3::from_translation(voxel.center), cube.clone()))))
        }
        _ if shape.as_support_map().is_some() => convex_shared(shape.clone(), 0.0),
        _ => Err(Error::UnsupportedShape("a custom rapier shape must be a support map")),
    }
}

fn convex_shared(core: SharedShape, radius: f32) -> Result<Shape> {
    checked_size(radius, "a rounded shape's radius")?;
    // A bounding box drops a NaN among corners, so look at the corners themselves.
    let corners: &[Vec3] = match core.as_typed_shape() {
        TypedShape::Segment(segment) => &[segment.a, segment.b],
        TypedShape::Triangle(triangle) => &[triangle.a, triangle.b, triangle.c],
        TypedShape::ConvexPolyhedron(hull) => hull.points(),
        _ => &[],
    };
    corners.iter().try_for_each(|&corner| checked_vector(corner, "a rapier shape's corner").map(drop))?;
    for half_side in core.compute_local_aabb().half_extents().to_array() {
        checked_size(half_side, "a rapier shape's size")?;
    }
    Ok(Shape::complex(Ok(Complex::Convex { core, radius })))
}

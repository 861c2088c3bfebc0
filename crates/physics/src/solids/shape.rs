//! Our shapes as rapier's, for the colliders of solid volumes.

use glamx::Pose3;
use rapier3d::prelude::SharedShape;

use crate::error::{Error, Result};
use crate::model::{Mesh, Shape, ShapeView};

/// How far a solid may reach from its origin, in metres. Far beyond it, parry's squares overflow and it panics.
const MAX_REACH: usize = 1_000_000_000;

const NOT_CONVEX: Error = Error::UnsupportedShape("the members of a solid union must be convex and bounded");

/// For a shape that has been checked: the same shape for a solid volume to keep, and what rapier blocks with.
///
/// The two share a mesh's vertices and triangles.
pub(crate) fn solid_shapes(shape: &Shape) -> Result<(Shape, SharedShape)> {
    if shape.extent().is_some_and(|(min, max)| max.max(-min).max_element() > MAX_REACH as f32) {
        return Err(Error::OverLimit { what: "a solid's half size in metres", limit: MAX_REACH });
    }
    let shape = shape.as_mesh().filter(|mesh| mesh.collider().is_none()).map_or(shape, Mesh::solid_twin);
    Ok((shape.clone(), collider_shape(shape)?))
}

fn collider_shape(shape: &Shape) -> Result<SharedShape> {
    Ok(match shape.view() {
        ShapeView::Sphere { radius } => SharedShape::ball(radius),
        ShapeView::Capsule { half_length, radius } => SharedShape::capsule_y(half_length, radius),
        ShapeView::Cuboid { half_sides: half } => SharedShape::cuboid(half.x, half.y, half.z),
        ShapeView::Lozenge { half_x, half_z, radius } => SharedShape::round_cuboid(half_x, 0.0, half_z, radius),
        ShapeView::HalfSpace { normal } => SharedShape::halfspace(normal),
        ShapeView::Rapier(shape) => match shape.as_heightfield() {
            // Parry finds no triangle near anything in a heightfield that is mirrored, or scaled flat.
            Some(field) if field.scale().min_element() <= 0.0 => {
                let (vertices, triangles) = field.to_trimesh();
                SharedShape::trimesh(vertices, triangles).unwrap_or_else(|_| shape.clone())
            }
            _ => shape.clone(),
        },
        // Only a member of a union has no collider by now.
        ShapeView::Mesh { .. } | ShapeView::FilledMesh { .. } => {
            shape.as_mesh().and_then(Mesh::collider).ok_or(NOT_CONVEX)?.clone()
        }
        ShapeView::Union(_) => {
            let mut members = Vec::new();
            flatten(shape, Pose3::IDENTITY, &mut members)?;
            SharedShape::compound(members)
        }
        ShapeView::Circle { .. }
        | ShapeView::Capsule2d { .. }
        | ShapeView::Rectangle { .. }
        | ShapeView::Polygon(_)
        | ShapeView::Chain(_)
        | ShapeView::Tiles { .. } => {
            return Err(Error::UnsupportedShape("a 2D shape cannot be solid: nothing is simulated in 2D"));
        }
        ShapeView::Invalid(error) => return Err(error.clone()),
    })
}

fn flatten(shape: &Shape, pose: Pose3, members: &mut Vec<(Pose3, SharedShape)>) -> Result<()> {
    if let ShapeView::Union(inner) = shape.view() {
        return inner.iter().try_for_each(|(offset, member)| flatten(member, pose * *offset, members));
    }
    let whole = [(Pose3::IDENTITY, collider_shape(shape)?)];
    // Rapier's compounds do not nest.
    for (offset, member) in whole[0].1.as_compound().map_or(&whole[..], |compound| compound.shapes()) {
        if member.as_support_map().is_none() {
            return Err(NOT_CONVEX);
        }
        members.push((pose * *offset, member.clone()));
    }
    Ok(())
}

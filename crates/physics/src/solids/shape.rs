//! Our shapes as rapier's, for the colliders of solid volumes.

use glamx::Pose3;
use rapier3d::prelude::{SharedShape, TriMeshFlags};

use crate::error::{Error, Result};
use crate::model::{Shape, ShapeView};

/// How far a solid may reach from its origin, in metres. Far beyond it, parry's squares overflow and it panics.
const MAX_REACH: usize = 1_000_000_000;

/// The shape that rapier blocks with, for a shape that has been checked.
pub(crate) fn collider_shape(shape: &Shape) -> Result<SharedShape> {
    if shape.extent().is_some_and(|(min, max)| max.max(-min).max_element() > MAX_REACH as f32) {
        return Err(Error::OverLimit { what: "a solid's half size in metres", limit: MAX_REACH });
    }
    Ok(match shape.view() {
        ShapeView::Sphere { radius } => SharedShape::ball(radius),
        ShapeView::Capsule { half_length, radius } => SharedShape::capsule_y(half_length, radius),
        ShapeView::Cuboid { half_sides: half } => SharedShape::cuboid(half.x, half.y, half.z),
        ShapeView::Lozenge { half_x, half_z, radius } => SharedShape::round_cuboid(half_x, 0.0, half_z, radius),
        ShapeView::HalfSpace { normal } => SharedShape::halfspace(normal),
        ShapeView::Rapier(shape) => shape.clone(),
        ShapeView::Mesh { vertices, triangles } => {
            SharedShape::trimesh_with_flags(vertices.to_vec(), triangles.to_vec(), TriMeshFlags::empty())
                .map_err(|_| Error::UnsupportedShape("rapier refuses this mesh as a solid"))?
        }
        ShapeView::Union(_) => {
            let mut members = Vec::new();
            flatten(shape, Pose3::IDENTITY, &mut members)?;
            SharedShape::compound(members)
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
            return Err(Error::UnsupportedShape("the members of a solid union must be convex and bounded"));
        }
        members.push((pose * *offset, member.clone()));
    }
    Ok(())
}

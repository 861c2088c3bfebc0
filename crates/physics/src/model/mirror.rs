//! Mirror images of poses, shapes and trees, along Z.

use glamx::{Pose3, Quat, Vec3};

use super::{Shape, ShapeView};
use crate::error::{Error, Result};

pub(super) fn mirrored_point(point: Vec3) -> Vec3 {
    point.with_z(-point.z)
}

/// The pose that a node of a [mirrored](crate::VolumeTree::mirrored) tree has where the original has this one.
pub fn mirrored_pose(pose: &Pose3) -> Pose3 {
    let [x, y, z, w] = pose.rotation.to_array();
    Pose3::from_parts(mirrored_point(pose.translation), Quat::from_xyzw(-x, -y, z, w))
}

/// Each is wound the other way, so that its outside stays outside.
pub(super) fn mirrored_triangles<T: FromIterator<[u32; 3]>>(triangles: &[[u32; 3]]) -> T {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

impl Shape {
    pub(super) fn mirrored(&self) -> Result<Self> {
        let points = |points: &[Vec3]| points.iter().copied().map(mirrored_point).collect::<Vec<_>>();
        let turned = mirrored_triangles::<Vec<_>>;
        Ok(match self.view() {
            ShapeView::HalfSpace { normal } => Self::half_space(mirrored_point(normal)),
            ShapeView::Union(members) => {
                let members = members.iter().map(|(pose, member)| Ok((mirrored_pose(pose), member.mirrored()?)));
                Self::union(members.collect::<Result<Vec<_>>>()?)
            }
            ShapeView::Mesh { vertices, triangles } => Self::mesh(points(vertices), turned(triangles)),
            ShapeView::FilledMesh { vertices, triangles } => Self::filled_mesh(points(vertices), turned(triangles)),
            ShapeView::Rapier(shape) => match shape.as_convex_polyhedron() {
                Some(hull) => Self::convex_hull(points(hull.points())),
                None if shape.as_cylinder().is_some() || shape.as_cone().is_some() => self.clone(),
                None => return Err(Error::UnsupportedShape("this shape of rapier's cannot be mirrored")),
            },
            // The rest are their own mirror images.
            _ => self.clone(),
        })
    }
}

//! A whole model as one surface of triangles.

use glamx::{Pose3, Vec3};
use hitmask_physics::rapier3d::parry::shape::{Ball, Capsule, Cuboid};
use hitmask_physics::{Propagation, Shape, ShapeView};

use super::Model;
use crate::bounds::BoundOrigin;

/// A sphere or a capsule gets this many faces around it.
const ROUND_FACES: u32 = 24;

/// Vertices, and three indices into them for each triangle.
#[derive(Clone, Debug, Default)]
pub(super) struct Surface {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    pub fn add(&mut self, pose: &Pose3, vertices: &[Vec3], triangles: &[[u32; 3]]) {
        let first = self.vertices.len() as u32;
        self.triangles.extend(triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        self.vertices.extend(vertices.iter().map(|&vertex| pose.transform_point(vertex)));
    }

    /// Adds the faces of a shape that an engine's name gave.
    pub fn add_collider(&mut self, pose: &Pose3, shape: &Shape) {
        let (vertices, triangles) = match shape.view() {
            ShapeView::Union(members) => {
                return members.iter().for_each(|(offset, member)| self.add_collider(&(*pose * *offset), member));
            }
            ShapeView::Sphere { radius } => Ball::new(radius).to_trimesh(ROUND_FACES, ROUND_FACES / 2),
            ShapeView::Capsule { half_length, radius } => {
                Capsule::new_y(half_length, radius).to_trimesh(ROUND_FACES, ROUND_FACES / 2)
            }
            ShapeView::Cuboid { half_sides } => Cuboid::new(half_sides).to_trimesh(),
            ShapeView::Rapier(shape) => shape.as_convex_polyhedron().map(|hull| hull.to_trimesh()).unwrap_or_default(),
            _ => return,
        };
        self.add(pose, &vertices, &triangles);
    }

    /// `None` if it has no triangles.
    pub fn into_shape(self) -> Option<Shape> {
        (!self.triangles.is_empty()).then(|| Shape::mesh(self.vertices, self.triangles))
    }
}

impl Model {
    /// The unskinned meshes in the rest pose as one shape, for a solid volume such as a level.
    /// `None` if there are none.
    ///
    /// Meshes that the file keeps from colliding are left out, and colliders by an engine's names count by their faces.
    /// Each call builds the shape anew.
    pub fn solid(&self) -> Option<Shape> {
        let frames = self.frames(self.tree.rest_poses());
        let mut surface = Surface::default();
        for mesh in self.meshes.iter().filter(|mesh| mesh.is_solid) {
            surface.add(&frames[mesh.place], &mesh.vertices, &mesh.triangles);
        }
        for (frame, bound) in frames.iter().zip(&self.bounds) {
            let named =
                bound.iter().filter(|it| it.origin == BoundOrigin::EngineName && it.flag == Propagation::Continue);
            named.for_each(|bound| surface.add_collider(&(*frame * bound.offset), &bound.shape));
        }
        surface.into_shape()
    }
}

//! The peers on rapier3d, and a scene's shapes and poses in its terms.

#[path = "index.rs"]
pub mod index;
#[path = "sensors.rs"]
pub mod sensors;

use hitmask::{Pose3, Vec3};
use rapier3d as rapier;
use rapier3d::prelude::SharedShape;

use crate::scene::Form;

pub fn shape(form: &Form) -> SharedShape {
    match *form {
        Form::Sphere(radius) => SharedShape::ball(radius),
        Form::Capsule { half_length, radius } => SharedShape::capsule_y(half_length, radius),
        Form::Cuboid(half) => SharedShape::cuboid(half.x, half.y, half.z),
        Form::Mesh(ref vertices, ref triangles) => {
            SharedShape::trimesh(vertices.to_vec(), triangles.to_vec()).expect("the mesh has triangles")
        }
        Form::Tree(_) => unreachable!("peers are given parts in place of trees"),
        Form::Circle(_) | Form::Rectangle(_) => unreachable!("a 2D scene is run by rapier2d"),
    }
}

fn position(pose: &Pose3) -> Pose3 {
    *pose
}

fn vector(vector: Vec3) -> Vec3 {
    vector
}

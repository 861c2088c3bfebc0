//! The peers on rapier2d, and a scene's shapes and poses in its terms.

#[allow(dead_code, reason = "no 2D workload runs `OneCast`")]
#[path = "index.rs"]
pub mod index;
#[path = "sensors.rs"]
pub mod sensors;

use hitmask::{Vec2, Vec3};
use rapier2d as rapier;
use rapier2d::prelude::SharedShape;

use crate::scene::{Form, in_plane as position};

fn shape(form: &Form) -> SharedShape {
    match *form {
        Form::Circle(radius) => SharedShape::ball(radius),
        Form::Rectangle(half) => SharedShape::cuboid(half.x, half.y),
        _ => unreachable!("a 3D scene is run by rapier3d"),
    }
}

fn vector(vector: Vec3) -> Vec2 {
    vector.truncate()
}

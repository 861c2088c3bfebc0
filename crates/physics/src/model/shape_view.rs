//! What a shape is, for a renderer or a tool to look at.

use glamx::{Pose3, Vec2, Vec3};
use rapier3d::geometry::SharedShape;

use super::Shape;
use crate::error::Error;

/// What a [`Shape`] is, and its sizes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ShapeView<'a> {
    /// A sphere.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A capsule along Y.
    Capsule {
        /// Half the length of its segment.
        half_length: f32,
        /// Its radius.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// Half its sides.
        half_sides: Vec3,
    },
    /// A rounded rectangle in the XZ plane.
    Lozenge {
        /// Half the rectangle's side along X.
        half_x: f32,
        /// Half the rectangle's side along Z.
        half_z: f32,
        /// How far the shape reaches from the rectangle.
        radius: f32,
    },
    /// One side of a plane through the origin.
    HalfSpace {
        /// Points out of the solid side.
        normal: Vec3,
    },
    /// A circle.
    Circle {
        /// Its radius.
        radius: f32,
    },
    /// A 2D capsule along Y.
    Capsule2d {
        /// Half the length of its segment.
        half_length: f32,
        /// Its radius.
        radius: f32,
    },
    /// A rectangle.
    Rectangle {
        /// Half its sides.
        half_sides: Vec2,
    },
    /// A filled polygon, whose corners go anticlockwise.
    Polygon(&'a [Vec2]),
    /// A line through these points.
    Chain(&'a [Vec2]),
    /// A grid of tiles.
    Tiles {
        /// The sides of one.
        size: Vec2,
    },
    /// Several shapes, each with its pose.
    Union(&'a [(Pose3, Shape)]),
    /// A surface of triangles.
    Mesh {
        /// The corners.
        vertices: &'a [Vec3],
        /// Three indices into `vertices` each.
        triangles: &'a [[u32; 3]],
    },
    /// A closed surface of triangles, and all that it encloses.
    FilledMesh {
        /// The corners.
        vertices: &'a [Vec3],
        /// Three indices into `vertices` each.
        triangles: &'a [[u32; 3]],
    },
    /// A convex hull, or another of rapier's shapes.
    Rapier(&'a SharedShape),
    /// A shape of many points or members that was built from bad input.
    Invalid(&'a Error),
}

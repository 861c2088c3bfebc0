//! The shape of a hitbox, and what scale does to it.

use bevy_math::{IVec2, Mat2, Mat3, Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_shape::prelude::*;
use hitmask::Shape;
use hitmask::rapier3d::geometry::SharedShape;

use crate::stretch::Stretch;

/// The shape of a [`Hitbox`](crate::Hitbox). Each of these primitives of Bevy's converts to it.
///
/// Boxes, planes, hulls and meshes take any scale exactly. A round shape cannot be squashed: under an uneven scale it
/// takes the largest, with a warning. A cylinder or a cone can still be scaled along its axis.
///
/// A 2D shape lies in the XY plane, whatever the z of its entity and of that one's ancestors.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub enum HitShape {
    /// A sphere.
    Sphere(Sphere),
    /// A capsule along Y.
    Capsule(Capsule3d),
    /// A box.
    Cuboid(Cuboid),
    /// A cylinder along Y.
    Cylinder(Cylinder),
    /// A cone with its tip up Y.
    Cone(Cone),
    /// A plane and everything behind it.
    HalfSpace(InfinitePlane3d),
    /// The convex hull of these points.
    Hull(Vec<Vec3>),
    /// Triangles.
    Mesh {
        /// Their corners.
        vertices: Vec<Vec3>,
        /// Three indices into `vertices` each.
        triangles: Vec<[u32; 3]>,
        /// Whether all that the mesh encloses counts too, as for a lake. It must then be closed.
        filled: bool,
    },
    /// In 2D: a circle.
    Circle(Circle),
    /// In 2D: a rectangle.
    Rectangle(Rectangle),
    /// In 2D: a capsule along Y.
    Capsule2d(Capsule2d),
    /// In 2D: a line and everything behind it.
    HalfPlane(Plane2d),
    /// In 2D: the inside of these corners, convex or not. Bevy's polygons, triangles and rhombuses convert to it.
    Polygon(Vec<Vec2>),
    /// In 2D: the segments between these points. Bevy's segments and polylines convert to it.
    Chain(Vec<Vec2>),
    /// In 2D: cells of a grid, with no seams between them. Cell (0, 0) has its lowest corner at the origin.
    Tiles {
        /// The width and the height of a cell.
        size: Vec2,
        /// The cells that are there.
        filled: Vec<IVec2>,
    },
}

macro_rules! from_primitives {
    ($($primitive:ty => $convert:expr),*) => {$(
        impl From<$primitive> for HitShape {
            fn from(primitive: $primitive) -> Self {
                let convert: fn($primitive) -> Self = $convert;
                convert(primitive)
            }
        }
    )*};
}

from_primitives!(
    Sphere => Self::Sphere,
    Capsule3d => Self::Capsule,
    Cuboid => Self::Cuboid,
    Cylinder => Self::Cylinder,
    Cone => Self::Cone,
    InfinitePlane3d => Self::HalfSpace,
    Circle => Self::Circle,
    Rectangle => Self::Rectangle,
    Capsule2d => Self::Capsule2d,
    Plane2d => Self::HalfPlane,
    Polygon => |it| Self::Polygon(it.vertices),
    ConvexPolygon => |it| Self::Polygon(it.vertices().into()),
    RegularPolygon => |it| Self::Polygon(it.vertices(0.0).into_iter().collect()),
    Triangle2d => |it| Self::Polygon(it.vertices.into()),
    Rhombus => |it| Self::Polygon([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| way * it.half_diagonals).into()),
    Segment2d => |it| Self::Chain(it.vertices.into()),
    Polyline2d => |it| Self::Chain(it.vertices)
);

impl Default for HitShape {
    fn default() -> Self {
        Sphere::default().into()
    }
}

impl HitShape {
    pub(crate) fn is_2d(&self) -> bool {
        use HitShape::{Capsule2d, Chain, Circle, HalfPlane, Polygon, Rectangle, Tiles};
        matches!(self, Circle(_) | Rectangle(_) | Capsule2d(_) | HalfPlane(_) | Polygon(_) | Chain(_) | Tiles { .. })
    }

    /// Whether the shape can take this stretch exactly.
    pub(crate) fn can_take(&self, stretch: &Stretch) -> bool {
        match self {
            Self::Sphere(_) | Self::Capsule(_) => stretch.is_even(),
            Self::Cylinder(_) | Self::Cone(_) => stretch.is_even_around_y(),
            Self::Circle(_) | Self::Capsule2d(_) => stretch.is_even_around_z(),
            Self::Tiles { .. } => !stretch.is_slanted(),
            _ => true,
        }
    }

    /// The library's shape, stretched.
    pub(crate) fn stretched(&self, stretch: &Stretch) -> Result<Shape, hitmask::Error> {
        let (matrix, scale) = (stretch.matrix(), stretch.scale());
        let across = scale.x.max(scale.z);
        let points = |points: &[Vec3]| points.iter().map(|&point| matrix * point).collect::<Vec<_>>();
        let (in_plane, widest) = (Mat2::from_mat3(matrix), scale.x.max(scale.y));
        let points_2d = |points: &[Vec2]| points.iter().map(|&point| in_plane * point).collect::<Vec<_>>();
        let shape = match self {
            Self::Sphere(sphere) => Shape::sphere(sphere.radius * scale.max_element()),
            Self::Capsule(capsule) => {
                Shape::capsule(capsule.half_length * scale.y, capsule.radius * scale.max_element())
            }
            Self::Cuboid(cuboid) => stretched_box(cuboid.half_size, stretch),
            Self::Cylinder(Cylinder { radius, half_height }) => SharedShape::cylinder(
                checked_size(half_height * scale.y, "a cylinder's half height")?,
                checked_size(radius * across, "a cylinder's radius")?,
            )
            .into(),
            Self::Cone(Cone { radius, height }) => SharedShape::cone(
                checked_size(height * scale.y, "a cone's height")? / 2.0,
                checked_size(radius * across, "a cone's radius")?,
            )
            .into(),
            Self::HalfSpace(plane) => Shape::half_space(stretched_normal(*plane.normal, matrix)),
            Self::Hull(hull) => Shape::convex_hull(points(hull)),
            Self::Mesh { vertices, triangles, filled: false } => Shape::mesh(points(vertices), &triangles[..]),
            Self::Mesh { vertices, triangles, filled: true } => Shape::filled_mesh(points(vertices), &triangles[..]),
            Self::Circle(circle) => Shape::circle(circle.radius * widest),
            &Self::Rectangle(Rectangle { half_size }) if stretch.is_slanted() && half_size.min_element() > 0.0 => {
                Shape::polygon(points_2d(
                    &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|it| half_size * Vec2::from(it)),
                ))
            }
            Self::Rectangle(rectangle) => Shape::rectangle(rectangle.half_size * scale.truncate()),
            Self::Capsule2d(capsule) => Shape::capsule_2d(capsule.half_length * scale.y, capsule.radius * widest),
            Self::HalfPlane(line) => Shape::half_space(stretched_normal(line.normal.extend(0.0), matrix).truncate()),
            Self::Polygon(corners) => Shape::polygon(points_2d(corners)),
            Self::Chain(points) => Shape::chain(points_2d(points)),
            Self::Tiles { size, filled } => Shape::tiles(size * scale.truncate(), filled.iter().copied()),
        };
        shape.check().map(|()| shape)
    }
}

/// A box that is turned under an uneven scale is slanted, and so becomes a hull.
fn stretched_box(half_size: Vec3, stretch: &Stretch) -> Shape {
    let upright = Shape::cuboid(half_size * stretch.scale());
    if !stretch.is_slanted() || upright.check().is_err() {
        return upright;
    }
    let signs = |corner: usize| Vec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
    let hull = Shape::convex_hull(std::array::from_fn::<_, 8, _>(|it| stretch.matrix() * (half_size * signs(it))));
    // A box with no thickness has no hull.
    if hull.check().is_ok() { hull } else { upright }
}

/// The cofactors stand in for the inverse, which a plane that is scaled flat does not have.
fn stretched_normal(normal: Vec3, matrix: Mat3) -> Vec3 {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal * matrix.determinant().signum()
}

/// Rapier panics on a cylinder's negative size, even on a negative zero.
fn checked_size(value: f32, what: &'static str) -> Result<f32, hitmask::Error> {
    let fault = hitmask::Error::BadNumber { what, expected: "finite and not negative", value };
    (value.is_finite() && value >= 0.0).then_some(value.abs()).ok_or(fault)
}

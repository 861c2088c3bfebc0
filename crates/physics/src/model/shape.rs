//! Shapes. Building one never fails: a bad one keeps its fault, which is reported where it is used.

use std::sync::{Arc, OnceLock};

use glamx::{Pose3, Vec2, Vec3};
use rapier3d::geometry::SharedShape;

use super::{
    ConvexShape, Figure2d, Grid, GridSource, IntoVec3, Mesh, ShapeView, Triangles, checked_pose, checked_size,
    checked_vector,
};
use crate::bvh::{Aabb, AabbTree};
use crate::error::{Error, Result};

/// The deepest that unions may nest.
const MAX_NESTING: usize = 64;

/// The most shapes that nested unions may come to. Forty unions, each of the last one twice, would come to 10¹².
const MAX_NESTED_SHAPES: usize = 1 << 22;

/// The geometry of a volume, or of a bound in a volume tree. Cloning is cheap, and shares any mesh.
///
/// Building one never fails: a bad shape gives its error where it is used, or from [`check`](Self::check). Any of
/// rapier's shapes converts with `From<SharedShape>`.
///
/// ```
/// # use hitmask_physics::*;
/// # groups! { GROUND = 0 }
/// # let mut world = HitWorld::inline();
/// let ramp = Shape::mesh([Vec3::ZERO, Vec3::X, Vec3::new(0.0, 1.0, 2.0)], [[0, 1, 2]]);
/// world.spawn(Actor::fixed().volume(Volume::new(ramp, GROUND).solid()))?;
///
/// assert!(Shape::sphere(-1.0).check().is_err());
/// # Ok::<(), Error>(())
/// ```
///
/// # Rapier's shapes
///
/// Cylinders, cones, heightfields and voxels come from rapier. Its meshes and heightfields have no inside. A custom
/// shape must be a support map.
///
/// Heightfields and voxels are tested in rapier's own buffers, with no tree of boxes. Edit them through
/// [`rapier_mut`](crate::HitWorld::rapier_mut), where you may even remove every voxel. A heightfield whose scale is
/// negative or zero is given to rapier as a mesh, since rapier cannot block with such a heightfield.
#[derive(Clone, Debug)]
pub struct Shape(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Sphere(f32),
    Capsule {
        half_length: f32,
        radius: f32,
    },
    Cuboid(Vec3),
    Lozenge {
        half_x: f32,
        half_z: f32,
        radius: f32,
    },
    HalfSpace(Vec3),
    /// A circle, a 2D capsule or a rectangle: everything in the plane within `radius` of a rectangle.
    Flat {
        half: Vec2,
        radius: f32,
    },
    Complex(Arc<Shared>),
}

#[derive(Debug)]
struct Shared {
    complex: Complex,
    is_2d: bool,
    /// The checksum of `complex`, from when it is first asked for.
    digest: OnceLock<u64>,
}

#[derive(Debug)]
pub(crate) enum Complex {
    Convex(ConvexShape),
    Union(Union),
    Mesh(Mesh),
    Grid(Grid),
    Figure2d(Figure2d),
    /// One of rapier's shapes, kept to be a collider, and the shape that stands for it in tests.
    Rapier {
        original: SharedShape,
        tested: Shape,
    },
    Invalid(Error),
}

#[derive(Debug)]
pub(crate) struct Union {
    pub members: Vec<(Pose3, Shape)>,
    /// Absent for a few members, and where one is unbounded.
    pub boxes: Option<AabbTree>,
    /// Absent where a member is unbounded.
    pub extent: Option<(Vec3, Vec3)>,
    nesting: usize,
    /// How many shapes it holds at any depth, not counting unions.
    shapes: usize,
}

/// Everything within `radius` of a box. Spheres, capsules, boxes and lozenges are all of this form.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounded {
    pub half: Vec3,
    pub radius: f32,
}

impl Rounded {
    /// Whether the box is a point, or a segment along Y.
    #[inline]
    pub fn is_segment(&self) -> bool {
        self.half.x == 0.0 && self.half.z == 0.0
    }
}

impl PartialEq for Shared {
    /// Only with itself: comparing two meshes would take too long.
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Shape {
    /// Whether they have the same numbers, or one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// A sphere about the origin.
    pub fn sphere(radius: f32) -> Self {
        Self(Form::Sphere(radius))
    }

    /// Everything within `radius` of a segment that runs `half_length` up and down Y.
    pub fn capsule(half_length: f32, radius: f32) -> Self {
        Self(Form::Capsule { half_length, radius })
    }

    /// A box with these half sides.
    pub fn cuboid(half_sides: Vec3) -> Self {
        Self(Form::Cuboid(half_sides))
    }

    /// Everything within `radius` of a rectangle with these half sides in the XZ plane.
    pub fn lozenge(half_x: f32, half_z: f32, radius: f32) -> Self {
        Self(Form::Lozenge { half_x, half_z, radius })
    }

    /// Everything behind a plane through the origin. The normal points out of the solid side.
    pub fn half_space(normal: impl IntoVec3) -> Self {
        let normal = normal.into_vec3();
        let unit = normal.as_dvec3().try_normalize();
        Self(Form::HalfSpace(unit.map_or(normal, |unit| unit.as_vec3())))
    }

    /// A 2D circle about the origin.
    pub fn circle(radius: f32) -> Self {
        Self::capsule_2d(0.0, radius)
    }

    /// Everything in the plane within `radius` of a segment that runs `half_length` up and down Y.
    pub fn capsule_2d(half_length: f32, radius: f32) -> Self {
        Self(Form::Flat { half: Vec2::new(0.0, half_length), radius })
    }

    /// A 2D rectangle with these half sides.
    pub fn rectangle(half_sides: Vec2) -> Self {
        Self(Form::Flat { half: half_sides, radius: 0.0 })
    }

    /// Several shapes that count as one.
    ///
    /// Unions can nest 64 deep, with 4,194,304 shapes in all. A solid union must be of convex, bounded members.
    pub fn union(members: impl IntoIterator<Item = (Pose3, Shape)>) -> Self {
        Self::complex(union(members.into_iter()).map(Complex::Union))
    }

    /// A surface of triangles: what is wholly inside a closed mesh does not touch it.
    ///
    /// Its tree of boxes is built in the first step in which its volume is enabled and has a group, so a solid with no
    /// group costs only what rapier needs. A solid mesh and its collider share one copy of the triangles, as do all
    /// solids that are made from one `Shape`.
    ///
    /// Bodies slide and roll over the inner edges of a solid mesh or heightfield, however its triangles face. They can
    /// still catch on an edge where two separate solids meet.
    pub fn mesh(vertices: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        Self::complex(Mesh::new(vertices.into(), triangles.into()).map(Mesh::with_aligned_boxes).map(Complex::Mesh))
    }

    /// A closed mesh with all that it encloses, concave or not: a cave, a lake or a cloud.
    ///
    /// Vertices in the same place count as one, and its triangles may face any way. A mesh with a hole gives
    /// [`Error::OpenMesh`]. As a solid it blocks only at its surface.
    ///
    /// *Closed* means that an even number of triangles meet on each edge. Vertices count as one within about 2 parts in
    /// a million of how far the mesh extends from its origin, so seams that an exporter split are closed.
    ///
    /// A mesh may have several closed surfaces. If each has all its triangles wound the same way, those that overlap
    /// are joined, and one that faces inward is a hollow. Otherwise a point is inside if an odd number of surfaces
    /// enclose it.
    #[doc(alias = "zone")]
    pub fn filled_mesh(vertices: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        let mesh = Mesh::new(vertices.into(), triangles.into()).and_then(Mesh::filled);
        Self::complex(mesh.map(Mesh::with_aligned_boxes).map(Complex::Mesh))
    }

    pub(crate) fn complex(complex: Result<Complex>) -> Self {
        let complex = complex.unwrap_or_else(Complex::Invalid);
        let is_2d = match &complex {
            Complex::Figure2d(_) | Complex::Grid(Grid { source: GridSource::Tiles(_), .. }) => true,
            Complex::Union(union) => union.members.iter().any(|(_, member)| member.is_2d()),
            _ => false,
        };
        Self(Form::Complex(Arc::new(Shared { complex, is_2d, digest: OnceLock::new() })))
    }

    /// Whether it is for 2D games: it lies in the XY plane, its contacts stay in that, and it cannot be solid.
    #[inline]
    pub fn is_2d(&self) -> bool {
        match &self.0 {
            Form::Flat { .. } => true,
            Form::Complex(shared) => shared.is_2d,
            _ => false,
        }
    }

    /// What the shape is, and its sizes.
    pub fn view(&self) -> ShapeView<'_> {
        match self.0 {
            Form::Sphere(radius) => ShapeView::Sphere { radius },
            Form::Capsule { half_length, radius } => ShapeView::Capsule { half_length, radius },
            Form::Cuboid(half_sides) => ShapeView::Cuboid { half_sides },
            Form::Lozenge { half_x, half_z, radius } => ShapeView::Lozenge { half_x, half_z, radius },
            Form::HalfSpace(normal) => ShapeView::HalfSpace { normal },
            Form::Flat { half: Vec2::ZERO, radius } => ShapeView::Circle { radius },
            Form::Flat { half: half_sides, radius: 0.0 } => ShapeView::Rectangle { half_sides },
            Form::Flat { half, radius } => ShapeView::Capsule2d { half_length: half.y, radius },
            Form::Complex(ref shared) => match &shared.complex {
                Complex::Figure2d(figure) if figure.is_chain() => ShapeView::Chain(&figure.points),
                Complex::Figure2d(figure) => ShapeView::Polygon(&figure.points),
                Complex::Grid(Grid { source: GridSource::Tiles(_), pitch, .. }) => {
                    ShapeView::Tiles { size: pitch.truncate().as_vec2() }
                }
                Complex::Union(union) => ShapeView::Union(&union.members),
                Complex::Mesh(mesh) => match (mesh.fill, mesh.triangles()) {
                    (None, Triangles { vertices, indices }) => ShapeView::Mesh { vertices, triangles: indices },
                    (_, Triangles { vertices, indices }) => ShapeView::FilledMesh { vertices, triangles: indices },
                },
                Complex::Convex(ConvexShape { core: original, .. })
                | Complex::Grid(Grid { source: GridSource::Rapier(original), .. })
                | Complex::Rapier { original, .. } => ShapeView::Rapier(original),
                Complex::Invalid(error) => ShapeView::Invalid(error),
            },
        }
    }

    /// Checks the shape, as adding it to a world would. A solid must also be a shape that rapier can block with.
    ///
    /// # Errors
    ///
    /// - [`Error::BadNumber`] for a size that is negative or not finite.
    /// - [`Error::NotFinite`] or [`Error::ZeroLength`] for a bad vertex, normal or pose.
    /// - [`Error::BadVertexIndex`] if a triangle names a missing vertex, and [`Error::OpenMesh`] for a hole in a filled
    ///   mesh.
    /// - [`Error::UnsupportedShape`] for an empty mesh or union, a flat hull, a polygon with no area or with sides that
    ///   cross, or a rapier shape that cannot be tested.
    /// - [`Error::OverLimit`] for unions that nest too deeply, or too many shapes, corners or tiles.
    pub fn check(&self) -> Result<()> {
        let sizes = |sizes: &[(f32, &'static str)]| {
            sizes.iter().try_for_each(|&(size, what)| checked_size(size, what).map(drop))
        };
        match self.0 {
            Form::Sphere(radius) => sizes(&[(radius, "a sphere's radius")]),
            Form::Capsule { half_length, radius } => {
                sizes(&[(half_length, "a capsule's half length"), (radius, "a capsule's radius")])
            }
            Form::Cuboid(half) => sizes(&half.to_array().map(|side| (side, "a box's half side"))),
            Form::Lozenge { half_x, half_z, radius } => sizes(&[
                (half_x, "a lozenge's half side"),
                (half_z, "a lozenge's half side"),
                (radius, "a lozenge's radius"),
            ]),
            Form::Flat { half, radius } => sizes(&[
                (half.x, "a rectangle's half side"),
                (half.y, if radius == 0.0 { "a rectangle's half side" } else { "a capsule's half length" }),
                (radius, if half.y == 0.0 { "a circle's radius" } else { "a capsule's radius" }),
            ]),
            Form::HalfSpace(Vec3::ZERO) => Err(Error::ZeroLength("a half-space's normal")),
            Form::HalfSpace(normal) => checked_vector(normal, "a half-space's normal").map(drop),
            Form::Complex(ref shared) => match &shared.complex {
                Complex::Invalid(error) => Err(error.clone()),
                _ => Ok(()),
            },
        }
    }

    #[inline(always)]
    pub(crate) fn rounded(&self) -> Option<Rounded> {
        let (half, radius) = match self.0 {
            Form::Sphere(radius) => (Vec3::ZERO, radius),
            Form::Capsule { half_length, radius } => (Vec3::new(0.0, half_length, 0.0), radius),
            Form::Cuboid(half) => (half, 0.0),
            Form::Lozenge { half_x, half_z, radius } => (Vec3::new(half_x, 0.0, half_z), radius),
            Form::Flat { half, radius } => (half.extend(0.0), radius),
            Form::HalfSpace(_) | Form::Complex(_) => return None,
        };
        Some(Rounded { half, radius })
    }

    pub(crate) fn plane_normal(&self) -> Option<Vec3> {
        match self.0 {
            Form::HalfSpace(normal) => Some(normal),
            _ => None,
        }
    }

    pub(crate) fn as_complex(&self) -> Option<&Complex> {
        match &self.0 {
            Form::Complex(shared) => Some(&shared.complex),
            _ => None,
        }
    }

    /// For a complex shape, the checksum that `compute` gives. It is called once for all clones of the shape.
    pub(super) fn digest(&self, compute: impl FnOnce(&Complex) -> u64) -> Option<u64> {
        match &self.0 {
            Form::Complex(shared) => Some(*shared.digest.get_or_init(|| compute(&shared.complex))),
            _ => None,
        }
    }

    /// The corners of a box around the shape in its own frame. `None` if it is unbounded.
    pub(crate) fn extent(&self) -> Option<(Vec3, Vec3)> {
        if let Some(Rounded { half, radius }) = self.rounded() {
            return Some((-half - radius, half + radius));
        }
        match self.as_complex()? {
            Complex::Convex(ConvexShape { extent: (min, max), radius, .. }) => Some((min - radius, max + radius)),
            Complex::Grid(grid) => Some(grid.extent),
            Complex::Mesh(mesh) => Some(mesh.extent),
            Complex::Figure2d(figure) => Some(figure.extent),
            Complex::Rapier { tested, .. } => tested.extent(),
            Complex::Union(union) => union.extent,
            Complex::Invalid(_) => None,
        }
    }

    pub(crate) fn as_mesh(&self) -> Option<&Mesh> {
        match self.as_complex()? {
            Complex::Mesh(mesh) => Some(mesh),
            Complex::Rapier { tested, .. } => tested.as_mesh(),
            _ => None,
        }
    }

    fn as_union(&self) -> Option<&Union> {
        match self.as_complex()? {
            Complex::Union(union) => Some(union),
            Complex::Rapier { tested, .. } => tested.as_union(),
            _ => None,
        }
    }
}

fn union(members: impl Iterator<Item = (Pose3, Shape)>) -> Result<Union> {
    let members = members
        .map(|(pose, shape)| shape.check().and(checked_pose(pose)).map(|pose| (pose, shape)))
        .collect::<Result<Vec<_>>>()?;
    let inner = || members.iter().map(|(_, shape)| shape.as_union());
    let deepest = inner().map(|union| union.map_or(0, |union| union.nesting)).max();
    let nesting = 1 + deepest.ok_or(Error::UnsupportedShape("a union with no members"))?;
    if nesting > MAX_NESTING {
        return Err(Error::OverLimit { what: "the nesting of unions", limit: MAX_NESTING });
    }
    let shapes = inner().map(|union| union.map_or(1, |union| union.shapes)).fold(0, usize::saturating_add);
    if nesting > 1 && shapes > MAX_NESTED_SHAPES {
        return Err(Error::OverLimit { what: "the number of shapes in nested unions", limit: MAX_NESTED_SHAPES });
    }
    let corners: Option<Vec<_>> = members.iter().map(member_corners).collect();
    let extent = corners.as_ref().map(|corners| extent_of(corners.iter().flatten().copied()));
    let boxes =
        corners.filter(|corners| corners.len() > 8).map(|corners| AabbTree::new(corners.into_iter().map(padded), 1));
    Ok(Union { members, boxes, extent, nesting, shapes })
}

/// A box around corners that have been rounded.
fn padded(corners: [Vec3; 8]) -> Aabb {
    let Aabb { min, max } = Aabb::around(corners);
    let padding = 1e-6 * max.max(-min).max_element().min(f32::MAX);
    Aabb { min: min - padding, max: max + padding }
}

fn member_corners((pose, shape): &(Pose3, Shape)) -> Option<[Vec3; 8]> {
    shape.extent().map(|(min, max)| box_corners(pose, min, max))
}

pub(crate) fn box_corners(pose: &Pose3, min: Vec3, max: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|corner| {
        let upper = glamx::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        pose.transform_point(Vec3::select(upper, max, min))
    })
}

pub(crate) fn extent_of(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)))
}

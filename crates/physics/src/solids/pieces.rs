//! Rapier's shapes, taken apart into convex pieces that our own geometry can measure in double precision.
//!
//! This works on a collider's shape as it is, since not every collider is a volume, and uses the trees that rapier has.

use glamx::{DPose3, DVec3, Pose3, Vec3};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::shape::{Cuboid, HeightFieldFlags, Shape, TriMeshFlags, TypedShape, VoxelType};

use crate::geometry::{Core, Meeting, Posed, meeting, witnesses};

/// Two shapes that are thinner than this together, in metres, are held apart as if they were this thick.
///
/// Rapier lets a body sink by 5 mm. One that is thinner would come out at the other side, and fall.
pub(super) const LEAST_THICKNESS: f32 = 0.008;

/// A box with more pieces than this in it is worth halving.
const CROWD: usize = 16;

/// A convex core that is grown by a radius.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub core: Core<'a>,
    pub radius: f64,
}

impl<'a> Piece<'a> {
    /// `None` unless the shape is convex.
    pub fn of(shape: &'a dyn Shape) -> Option<Self> {
        let (core, radius) = match shape.as_typed_shape() {
            TypedShape::Ball(ball) => (Core::Box(DVec3::ZERO), ball.radius),
            TypedShape::Cuboid(cuboid) => (Core::Box(cuboid.half_extents.as_dvec3()), 0.0),
            TypedShape::Triangle(triangle) => (Core::Triangle(triangle.vertices().map(DVec3::from)), 0.0),
            TypedShape::HalfSpace(half_space) => (Core::HalfSpace(half_space.normal.as_dvec3()), 0.0),
            TypedShape::Capsule(it) if it.segment.a == -it.segment.b && it.segment.b.with_y(0.0) == Vec3::ZERO => {
                (Core::Box(it.segment.b.abs().as_dvec3()), it.radius)
            }
            TypedShape::Capsule(it) => (Core::Borrowed(&it.segment), it.radius),
            TypedShape::RoundCuboid(it) => (Core::Box(it.inner_shape.half_extents.as_dvec3()), it.border_radius),
            TypedShape::RoundTriangle(it) => (Core::Borrowed(&it.inner_shape), it.border_radius),
            TypedShape::RoundCylinder(it) => (Core::Borrowed(&it.inner_shape), it.border_radius),
            TypedShape::RoundCone(it) => (Core::Borrowed(&it.inner_shape), it.border_radius),
            TypedShape::RoundConvexPolyhedron(it) => (Core::Borrowed(&it.inner_shape), it.border_radius),
            _ => (Core::Borrowed(shape.as_support_map().map(|_| shape)?), 0.0),
        };
        Some(Self { core, radius: radius.into() })
    }

    pub fn at(&self, pose: DPose3) -> Posed<'_> {
        Posed { core: &self.core, pose }
    }
}

/// Two pieces at one instant.
pub(super) struct Gap<'a> {
    pub meeting: Meeting,
    posed: [Posed<'a>; 2],
    radii: [f64; 2],
}

impl<'a> Gap<'a> {
    /// In the frame of `a`, with `b` at a pose.
    pub fn between(a: &'a Piece<'a>, b: &'a Piece<'a>, pose: DPose3) -> Self {
        let (posed, radii) = ([a.at(DPose3::IDENTITY), b.at(pose)], [a.radius, b.radius]);
        Self { meeting: meeting(&posed[0], &posed[1], radii, false), posed, radii }
    }

    /// As parry gives them: the nearest or deepest point of each piece and the normal out of it, in its own frame.
    pub fn points_and_normals(&self) -> [(Vec3, Vec3); 2] {
        let normal = self.meeting.normal;
        let points = witnesses(&self.posed[0], &self.posed[1], normal);
        [(0, -normal), (1, normal)].map(|(side, out)| {
            let (point, pose) = (points[side] + out * self.radii[side], &self.posed[side].pose);
            (pose.inverse_transform_point(point).as_vec3(), pose.inverse_transform_vector(out).as_vec3())
        })
    }
}

/// A convex shape within another, or the whole of one.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub shape: &'a dyn Shape,
    pub offset: Option<&'a Pose3>,
    pub number: u32,
}

impl Part<'_> {
    /// In the frame of the whole.
    pub fn pose(&self) -> Pose3 {
        self.offset.copied().unwrap_or_default()
    }
}

/// Shows at least those parts of a shape that are in a box, which is in the shape's frame.
pub(super) fn visit_parts(shape: &dyn Shape, within: &Aabb, visit: &mut dyn FnMut(Part<'_>)) {
    if let Some(composite) = shape.as_composite_shape() {
        for number in composite.bvh().intersect_aabb(within) {
            composite.map_part_at(number, &mut |offset, shape, _| visit(Part { shape, offset, number }));
        }
    } else if let Some(field) = shape.as_heightfield() {
        field.map_elements_in_local_aabb(within, &mut |number, shape| visit(Part { shape, offset: None, number }));
    } else if let Some(voxels) = shape.as_voxels() {
        let (cube, within) = (Cuboid::new(voxels.voxel_size() / 2.0), voxels.local_aabb().intersection(within));
        let all = within.iter().flat_map(|within| voxels.voxels_intersecting_local_aabb(within));
        for voxel in all.filter(|voxel| voxel.state.voxel_type() != VoxelType::Interior) {
            let (offset, number) = (Pose3::from_translation(voxel.center), voxel.linear_id.flat_id() as u32);
            visit(Part { shape: &cube, offset: Some(&offset), number });
        }
    } else {
        visit(Part { shape, offset: None, number: 0 });
    }
}

/// Whether many of a shape's parts may be in a box. That is told without going through them.
pub(super) fn is_crowded(shape: &dyn Shape, within: &Aabb) -> bool {
    let cells = |size: Vec3| {
        let common = shape.compute_local_aabb().intersection(within);
        common.map_or(0.0, |common| (common.extents() / size + 1.0).element_product())
    };
    match shape.as_typed_shape() {
        TypedShape::HeightField(it) => cells(Vec3::new(it.cell_width(), f32::MAX, it.cell_height())) > CROWD as f32,
        TypedShape::Voxels(it) => cells(it.voxel_size()) > (CROWD * CROWD) as f32,
        _ => shape.as_composite_shape().is_some_and(|it| it.bvh().intersect_aabb(within).nth(CROWD).is_some()),
    }
}

/// Whether the game has asked rapier for contacts at only the fronts of a shape's triangles.
pub(super) fn is_one_sided(shape: &dyn Shape) -> bool {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            mesh.flags().contains(TriMeshFlags::FIX_INTERNAL_EDGES)
                && !mesh.flags().contains(TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)
        }
        TypedShape::HeightField(field) => field.flags().contains(HeightFieldFlags::FIX_INTERNAL_EDGES),
        _ => false,
    }
}

/// Half the least width of a shape's thinnest piece.
pub(super) fn thickness(shape: &dyn Shape) -> f32 {
    match shape.as_typed_shape() {
        TypedShape::Cylinder(it) => it.radius.min(it.half_height),
        TypedShape::Cone(it) => it.radius.min(it.half_height) / 2.0,
        TypedShape::Voxels(it) => it.voxel_size().min_element() / 2.0,
        TypedShape::Compound(it) => it.shapes().iter().map(|(_, it)| thickness(&**it)).fold(f32::MAX, f32::min),
        _ => shape.ccd_thickness(),
    }
}

/// The gap that two shapes are to keep because they are thin, in metres. For most it is none.
#[inline]
pub(super) fn padding(a: &dyn Shape, b: &dyn Shape) -> f32 {
    // Measuring one of these takes a pass through its corners or members, so it is done only beside a thin shape.
    let is_slow =
        |shape: &dyn Shape| matches!(shape.as_typed_shape(), TypedShape::Compound(_) | TypedShape::ConvexPolyhedron(_));
    let (first, second) = if is_slow(a) { (b, a) } else { (a, b) };
    let left = if is_slow(first) { 0.0 } else { LEAST_THICKNESS - thickness(first) };
    if left > 0.0 { (left - thickness(second)).max(0.0) } else { 0.0 }
}

/// A box around `shape` at a pose, with a margin.
pub(super) fn box_around(shape: &dyn Shape, pose: &Pose3, margin: f32) -> Aabb {
    shape.compute_aabb(pose).loosened(margin.max(0.0))
}

/// The length of the diagonal of a shape's box.
pub(super) fn size(shape: &dyn Shape) -> f32 {
    shape.compute_local_aabb().extents().length()
}

//! Rapier's convex shapes, and hulls of points.

use std::collections::BTreeSet;

use glamx::{DMat3, DVec3, IVec3, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::shape::{ConvexPolyhedron, TypedShape};
use rapier3d::parry::transformation::try_convex_hull;

use super::{Shape, checked_size, checked_vector};
use crate::error::{Error, Result};

/// Points lie in one plane if they are within this share of their spread from it.
const FLAT: f64 = 1e-5;

/// A face is bent if a corner is off its plane by this share of the hull's size.
const BENT: f32 = 0.1;

/// The fineness of each coarser hull that is tried. See [`outermost`].
const COARSE_GRIDS: [i32; 4] = [6, 3, 2, 1];

/// A support map of rapier's, grown by a radius.
#[derive(Debug)]
pub(crate) struct ConvexShape {
    pub core: SharedShape,
    pub radius: f32,
    /// Of the core.
    pub extent: (Vec3, Vec3),
    /// Whether it is a hull that the planes of its faces bound exactly.
    /// Parry merges faces that are nearly in one plane.
    pub has_true_faces: bool,
    /// Whether it is a hull whose faces are those of only some of its points.
    pub has_coarse_faces: bool,
}

impl ConvexShape {
    pub fn new(core: SharedShape, radius: f32) -> Result<Self> {
        checked_size(radius, "a rounded shape's radius")?;
        // A bounding box drops a NaN among corners, so look at the corners themselves.
        let corners: &[Vec3] = match core.as_typed_shape() {
            TypedShape::Segment(segment) => &[segment.a, segment.b],
            TypedShape::Triangle(triangle) => &[triangle.a, triangle.b, triangle.c],
            TypedShape::ConvexPolyhedron(hull) => hull.points(),
            _ => &[],
        };
        corners.iter().try_for_each(|&corner| checked_vector(corner, "a rapier shape's corner").map(drop))?;
        let aabb = core.compute_local_aabb();
        for half_side in aabb.half_extents().to_array() {
            checked_size(half_side, "a rapier shape's size")?;
        }
        let rounding = 1e-6 * aabb.maxs.max(-aabb.mins).max_element();
        let has_coarse_faces = core.as_convex_polyhedron().is_some_and(|hull| is_coarse(hull, rounding));
        let has_true_faces = !has_coarse_faces
            && core.as_convex_polyhedron().is_some_and(|hull| {
                hull.faces().len() >= 4
                    && is_closed_by_its_faces(hull)
                    && faces_of(hull).all(|face| unevenness(hull, face) <= rounding)
            });
        Ok(Self { core, radius, extent: (aabb.mins, aabb.maxs), has_true_faces, has_coarse_faces })
    }
}

/// Parry drops slivers from a hull, which can leave a gap between its planes.
fn is_closed_by_its_faces(hull: &ConvexPolyhedron) -> bool {
    let corners = hull.vertices().iter().filter(|vertex| vertex.num_adj_faces_or_edge > 0).count();
    corners + hull.faces().len() == 2 + hull.edges_adj_to_face().len() / 2
}

/// Whether most of a hull's points are no face's corners, and some of those are in front of a face.
fn is_coarse(hull: &ConvexPolyhedron, rounding: f32) -> bool {
    let loose = || hull.points().iter().zip(hull.vertices()).filter(|(_, vertex)| vertex.num_adj_faces_or_edge == 0);
    let is_outside = |point: &Vec3| {
        faces_of(hull).any(|(normal, corners)| (point - hull.points()[corners[0] as usize]).dot(normal) > rounding)
    };
    2 * loose().count() >= hull.points().len() && loose().any(|(point, _)| is_outside(point))
}

/// Each face's normal, and the numbers of its corners.
pub(crate) fn faces_of(hull: &ConvexPolyhedron) -> impl Iterator<Item = (Vec3, &[u32])> {
    hull.faces().iter().map(|face| {
        let corners = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
        (face.normal, &corners[..face.num_vertices_or_edges as usize])
    })
}

impl Shape {
    /// The smallest convex shape that holds these points: at least four, and not all in one plane.
    pub fn convex_hull(points: impl AsRef<[Vec3]>) -> Self {
        hull_of(points.as_ref()).map_or_else(|error| Self::complex(Err(error)), Self::from)
    }
}

fn hull_of(points: &[Vec3]) -> Result<SharedShape> {
    points.iter().try_for_each(|&point| checked_vector(point, "a hull's point").map(drop))?;
    if points.len() < 4 {
        return Err(Error::UnsupportedShape("a convex hull needs at least four points"));
    }
    // Parry takes a thin cloud for a flat one and loses points, so the hull is found with the cloud
    // stretched to a cube.
    let (first, stretch) = (points[0].as_dvec3(), spans(points)?);
    let squeeze = stretch.inverse();
    let stretched: Vec<Vec3> = points.iter().map(|point| (squeeze * (point.as_dvec3() - first)).as_vec3()).collect();
    let unstretched = |corner: &Vec3| (first + stretch * corner.as_dvec3()).as_vec3();
    let with_faces_of = |chosen: &[Vec3], others: &[Vec3]| {
        let (corners, faces) = try_convex_hull(chosen).ok()?;
        SharedShape::convex_mesh(corners.iter().map(unstretched).chain(others.iter().copied()).collect(), &faces)
    };
    // Parry merges faces that are within 1.5° of each other, and so loses a finely curved surface. The faces are then
    // those of a coarser hull. The shape is no coarser for it, since that is given by its points, which are all kept.
    let coarser = COARSE_GRIDS.into_iter().filter_map(|grid| with_faces_of(&outermost(&stretched, grid), points));
    let is_sound = |hull: &SharedShape| hull.as_convex_polyhedron().is_some_and(has_flat_faces);
    // A needle has no flat faces at any coarseness, and keeps its own.
    let has_faces = |hull: &SharedShape| hull.as_convex_polyhedron().is_some_and(|hull| !hull.faces().is_empty());
    let own = with_faces_of(&stretched, &[]);
    let sound = own.iter().cloned().chain(coarser).find(is_sound);
    sound
        .or(own.filter(has_faces))
        .ok_or(Error::UnsupportedShape("the points of a convex hull are too close together or too far apart"))
}

/// Whether parry has left a hull any faces, without which it panics, and none that bends round it.
fn has_flat_faces(hull: &ConvexPolyhedron) -> bool {
    let bend = BENT * hull.local_aabb().extents().length();
    !hull.faces().is_empty() && faces_of(hull).all(|face| unevenness(hull, face) <= bend)
}

/// How far a face's corners are from its plane.
fn unevenness(hull: &ConvexPolyhedron, (normal, corners): (Vec3, &[u32])) -> f32 {
    let height = |corner: &u32| hull.points()[*corner as usize].dot(normal);
    corners.iter().map(|corner| (height(corner) - height(&corners[0])).abs()).fold(0.0, f32::max)
}

/// The points that lie farthest towards the crossings of a grid on a cube, which has so many cells along half a side.
fn outermost(points: &[Vec3], grid: i32) -> Vec<Vec3> {
    let line = || -grid..=grid;
    let all = line().flat_map(|x| line().flat_map(move |y| line().map(move |z| IVec3::new(x, y, z))));
    let farthest = |direction: IVec3| {
        let direction = direction.as_vec3();
        (0..points.len()).max_by(|&a, &b| points[a].dot(direction).total_cmp(&points[b].dot(direction)))
    };
    let numbers: BTreeSet<usize> = all.filter(|it| it.abs().max_element() == grid).filter_map(farthest).collect();
    numbers.into_iter().map(|number| points[number]).collect()
}

/// Three right-handed axes at right angles, each as long as the points reach along it from the first of them.
fn spans(points: &[Vec3]) -> Result<DMat3> {
    let mut axes = [DVec3::ZERO; 3];
    for number in 0..3 {
        let offsets = points.iter().map(|point| point.as_dvec3() - points[0].as_dvec3());
        let across = offsets.map(|offset| axes[..number].iter().fold(offset, |rest, &axis| rest.reject_from(axis)));
        axes[number] = across.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        if axes[number].length() <= FLAT * axes[0].length() {
            return Err(Error::UnsupportedShape("the points of a convex hull all lie in one plane"));
        }
    }
    let [x, y, z] = axes;
    Ok(DMat3::from_cols(x, y, z * x.cross(y).dot(z).signum()))
}

//! Shapes as surfaces, for a renderer that knows only a few kinds.

use std::f32::consts::{PI, TAU};

use glamx::{IVec3, Pose3, Vec3};
use rapier3d::parry::shape::Cuboid;

use super::grid::all_voxels;
use super::{Complex, ConvexShape, Figure2d, Grid, GridKind, Pieces, Rounded, Shape, ShapeView};

/// A round convex shape of rapier's is drawn with so many meridians, and half as many parallels.
const MERIDIANS: u8 = 24;

/// What a shape looks like.
pub enum Surface<'a> {
    /// All within a radius of a box with these half sides.
    Rounded(Vec3, f32),
    /// One side of a plane through the origin, with the normal that points out of it.
    HalfSpace(Vec3),
    /// Vertices, and triangles of those.
    Mesh(Vec<Vec3>, Vec<[u32; 3]>),
    /// Lines, each from a point to another.
    Lines(Vec<[Vec3; 2]>),
    /// Several shapes.
    Union(&'a [(Pose3, Shape)]),
}

impl<'a> Surface<'a> {
    /// That of a shape.
    pub fn of(shape: &'a Shape) -> Self {
        if let Some(Rounded { half, radius }) = shape.rounded() {
            return Self::Rounded(half, radius);
        }
        if let ShapeView::Mesh { vertices, triangles } | ShapeView::FilledMesh { vertices, triangles } = shape.view() {
            return Self::Mesh(vertices.to_vec(), triangles.to_vec());
        }
        match shape.as_complex() {
            Some(Complex::Convex(convex)) => of_convex(convex),
            Some(Complex::Mesh(mesh)) => of_triangles(mesh.triangles().iter()),
            Some(Complex::Grid(grid)) => of_grid(grid),
            Some(Complex::Figure2d(figure)) => of_figure(figure),
            Some(Complex::Union(union)) => Self::Union(&union.members),
            Some(Complex::Rapier { tested, .. }) => Self::of(tested),
            Some(Complex::Invalid(_)) | None => shape.plane_normal().map_or(Self::Union(&[]), Self::HalfSpace),
        }
    }
}

fn of_triangles(triangles: impl Iterator<Item = [Vec3; 3]>) -> Surface<'static> {
    let vertices: Vec<Vec3> = triangles.flatten().collect();
    let triangles = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Surface::Mesh(vertices, triangles)
}

/// The corners go round it.
fn halves([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

fn of_convex(ConvexShape { core, radius, .. }: &ConvexShape) -> Surface<'static> {
    if let Some((vertices, triangles)) =
        core.as_convex_polyhedron().filter(|_| *radius == 0.0).map(|it| it.to_trimesh())
    {
        return Surface::Mesh(vertices, triangles);
    }
    let Some(support) = core.as_support_map() else { return Surface::Union(&[]) };
    // Each direction on a globe gives the shape's furthest point that way. The parallels keep off the poles and the
    // equator, where a cylinder's furthest point is a whole face or edge.
    let parallels = MERIDIANS / 2;
    let point = |(meridian, parallel): (u8, u8)| {
        let (sin, cos) = (TAU * f32::from(meridian) / f32::from(MERIDIANS)).sin_cos();
        let (ring, height) =
            (PI * (f32::from(parallel) - 0.5).clamp(0.0, parallels.into()) / f32::from(parallels)).sin_cos();
        let direction = Vec3::new(cos * ring, height, sin * ring);
        support.local_support_point(direction) + direction * *radius
    };
    let cells = (0..MERIDIANS).flat_map(|meridian| (0..=parallels).map(move |parallel| (meridian, parallel)));
    of_triangles(cells.flat_map(|(m, p)| halves([(m, p), (m + 1, p), (m + 1, p + 1), (m, p + 1)].map(point))))
}

fn of_grid(grid: &Grid) -> Surface<'static> {
    match grid.kind() {
        Some(GridKind::Heights(field)) => of_triangles(field.triangles().map(|triangle| *triangle.vertices())),
        Some(GridKind::Voxels(voxels)) => {
            let (corners, faces) = Cuboid::new(voxels.voxel_size() / 2.0).to_trimesh();
            let (corners, faces) = (&corners, &faces);
            let outer = all_voxels(voxels).filter(|voxel| !voxel.state.free_faces().is_empty());
            let cube = |centre: Vec3| faces.iter().map(move |face| face.map(|it| corners[it as usize] + centre));
            of_triangles(outer.flat_map(|voxel| cube(voxel.center)))
        }
        Some(GridKind::Tiles) => {
            let [first, end] = grid.cells;
            let cells = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| IVec3::new(x, y, 0)));
            let corners = [IVec3::ZERO, IVec3::X, IVec3::X + IVec3::Y, IVec3::Y];
            let tile = |cell: IVec3| halves(corners.map(|it| (grid.pitch * (cell + it).as_dvec3()).as_vec3()));
            of_triangles(cells.filter(|&cell| grid.has_tile(cell)).flat_map(tile))
        }
        None => Surface::Union(&[]),
    }
}

fn of_figure(Figure2d { points, pieces, .. }: &Figure2d) -> Surface<'static> {
    let in_space = |corners: [glamx::Vec2; 3]| corners.map(|corner| corner.extend(0.0));
    match pieces {
        Pieces::Triangles(triangles, _) => of_triangles(triangles.iter().copied().map(in_space)),
        Pieces::Whole if points.len() > 2 => {
            of_triangles(points[1..].array_windows().map(|&[b, c]| in_space([points[0], b, c])))
        }
        Pieces::Whole | Pieces::Segments(_) => {
            Surface::Lines(points.array_windows().map(|ends| ends.map(|end| end.extend(0.0))).collect())
        }
    }
}

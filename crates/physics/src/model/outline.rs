//! Shapes as lines, for any renderer.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use glamx::{IVec3, Pose3, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::shape::TypedShape;

use super::{Complex, Grid, GridKind, Rounded, Shape};

/// Lines in a quarter of a circle.
const ARC_LINES: u32 = 6;

/// A half-space is drawn as a grid that reaches this many metres from its origin.
const PLANE_REACH: i8 = 5;

type Draw<'a> = dyn FnMut(Vec3, Vec3) + 'a;

impl Shape {
    /// Calls `line` with the two ends of each line in a wire drawing of the shape at this pose.
    pub fn outline(&self, pose: &Pose3, mut line: impl FnMut(Vec3, Vec3)) {
        self.draw(pose, &mut line);
    }

    fn draw(&self, pose: &Pose3, line: &mut Draw<'_>) {
        let mut placed = |a: Vec3, b: Vec3| line(pose.transform_point(a), pose.transform_point(b));
        if let Some(rounded) = self.rounded() {
            return draw_rounded(rounded, if self.is_2d() { 2..3 } else { 0..3 }, &mut placed);
        }
        if let Some(normal) = self.plane_normal() {
            return draw_plane(normal, &mut placed);
        }
        match self.as_complex() {
            Some(Complex::Convex(convex)) => draw_convex(&convex.core, convex.radius, &mut placed),
            Some(Complex::Mesh(mesh)) => {
                mesh.triangles().iter().for_each(|corners| draw_triangle(corners, &mut placed))
            }
            Some(Complex::Grid(grid)) => match grid.kind() {
                Some(GridKind::Heights(field)) => {
                    field.triangles().for_each(|triangle| draw_triangle(*triangle.vertices(), &mut placed));
                }
                Some(GridKind::Voxels(voxels)) => {
                    let cube = Self::cuboid(voxels.voxel_size() / 2.0);
                    super::grid::all_voxels(voxels)
                        .for_each(|voxel| cube.draw(&pose.prepend_translation(voxel.center), line));
                }
                Some(GridKind::Tiles) => draw_tiles(grid, &mut placed),
                None => {}
            },
            Some(Complex::Figure2d(figure)) if figure.is_chain() => {
                figure.points.array_windows().for_each(|[from, to]| placed(from.extend(0.0), to.extend(0.0)));
            }
            Some(Complex::Figure2d(figure)) => draw_loop(figure.points.iter().map(|it| it.extend(0.0)), &mut placed),
            Some(Complex::Union(union)) => {
                union.members.iter().for_each(|(offset, member)| member.draw(&(*pose * *offset), line));
            }
            Some(Complex::Rapier { tested, .. }) => tested.draw(pose, line),
            Some(Complex::Invalid(_)) | None => {}
        }
    }
}

fn draw_triangle([a, b, c]: [Vec3; 3], line: &mut Draw<'_>) {
    [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| line(from, to));
}

/// Draws the sides of tiles that no other tile covers.
fn draw_tiles(grid: &Grid, line: &mut Draw<'_>) {
    let [first, end] = grid.cells;
    let is_filled = |cell: IVec3| cell.cmpge(first).all() && cell.cmplt(end).all() && grid.has_tile(cell);
    let corner = |cell: IVec3| (grid.pitch * cell.as_dvec3()).as_vec3();
    for cell in (first.y..=end.y).flat_map(|y| (first.x..=end.x).map(move |x| IVec3::new(x, y, 0))) {
        for (across, along) in [(IVec3::X, IVec3::Y), (IVec3::Y, IVec3::X)] {
            if is_filled(cell) != is_filled(cell - across) {
                line(corner(cell), corner(cell + along));
            }
        }
    }
}

/// Draws the section of a rounded box in the plane of each face across these `axes`: a rectangle with round corners.
fn draw_rounded(Rounded { half, radius }: Rounded, axes: Range<usize>, line: &mut Draw<'_>) {
    let arc_lines = if radius > 0.0 { ARC_LINES } else { 1 };
    for axis in axes {
        let [across, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        let faces: &[f32] = if half[axis] > 0.0 { &[-1.0, 1.0] } else { &[0.0] };
        for face in faces {
            let quarters = [(u, v), (v, -u), (-u, -v), (-v, u)];
            let points = quarters.into_iter().flat_map(|(from, to)| {
                (0..=arc_lines).map(move |index| {
                    let (sin, cos) = (FRAC_PI_2 * index as f32 / arc_lines as f32).sin_cos();
                    half * (across * face + from + to) + (from * cos + to * sin) * radius
                })
            });
            draw_loop(points, line);
        }
    }
}

fn draw_loop(points: impl Iterator<Item = Vec3> + Clone, line: &mut Draw<'_>) {
    let pairs = points.clone().zip(points.cycle().skip(1));
    pairs.filter(|(a, b)| a != b).for_each(|(a, b)| line(a, b));
}

fn draw_plane(normal: Vec3, line: &mut Draw<'_>) {
    let (u, v) = normal.any_orthonormal_pair();
    let reach = f32::from(PLANE_REACH);
    for offset in (-PLANE_REACH..=PLANE_REACH).map(f32::from) {
        line(u * offset - v * reach, u * offset + v * reach);
        line(v * offset - u * reach, v * offset + u * reach);
    }
    line(Vec3::ZERO, normal);
}

/// Draws a polyhedron's edges, and any other convex shape's silhouettes along the three axes.
fn draw_convex(core: &SharedShape, radius: f32, line: &mut Draw<'_>) {
    if let TypedShape::ConvexPolyhedron(hull) = core.as_typed_shape() {
        for edge in hull.edges() {
            let [a, b] = [0, 1].map(|end| hull.points()[edge.vertices[end] as usize]);
            line(a, b);
        }
    } else if let Some(support) = core.as_support_map() {
        for axis in 0..3 {
            let points = (0..4 * ARC_LINES).map(|index| {
                let (sin, cos) = (FRAC_PI_2 * index as f32 / ARC_LINES as f32).sin_cos();
                let direction = Vec3::AXES[axis] * cos + Vec3::AXES[(axis + 1) % 3] * sin;
                support.local_support_point(direction) + direction * radius
            });
            draw_loop(points, line);
        }
    }
}

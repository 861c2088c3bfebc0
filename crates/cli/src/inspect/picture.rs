//! Flattens a model and its volumes into the polygons of one view.

use std::collections::HashSet;
use std::f32::consts::TAU;

use hitmask::{Pose3, Shape, ShapeView, Vec3};

use super::report::{Report, hull_corners};

/// The side of a view, in pixels.
pub const SIDE: f32 = 400.0;

const BORDER: f32 = 16.0;

/// A model with more triangles than this is drawn on a coarser grid, which keeps the file small.
const FINE_TRIANGLES: usize = 30_000;

/// Across, then down, in pixels.
pub type Pixel = [f32; 2];

/// What all three views show, in the model's space.
pub struct Framing {
    triangles: Vec<[Vec3; 3]>,
    centre: Vec3,
    pub pixels_per_metre: f32,
}

impl Framing {
    pub fn new(report: &Report) -> Self {
        let mut triangles = Vec::new();
        for mesh in report.model.meshes() {
            let vertices: Vec<_> = mesh.vertices(&report.frames).collect();
            triangles.extend(mesh.triangles().iter().map(|triangle| triangle.map(|index| vertices[index as usize])));
        }
        let shapes = report.nodes.iter().flat_map(|node| report.shapes(node));
        let ways = || Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let reaches = shapes.flat_map(|(pose, shape)| ways().map(move |way| furthest(&pose, shape, way)));
        let points = triangles.iter().flatten().copied().chain(reaches).map(|point| (point, point));
        let (min, max) = points.reduce(|(min, max), (point, _)| (min.min(point), max.max(point))).unwrap_or_default();
        let size = Some((max - min).max_element()).filter(|&size| size > 1e-9).unwrap_or(2.0);
        Self { triangles, centre: min.midpoint(max), pixels_per_metre: (SIDE - 2.0 * BORDER) / size }
    }
}

/// The point of a shape that reaches furthest one way. A half-space has none, and gives its origin.
fn furthest(pose: &Pose3, shape: &Shape, way: Vec3) -> Vec3 {
    if let Some(corners) = hull_corners(shape) {
        let corners = corners.iter().map(|&corner| pose.transform_point(corner));
        return corners.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or(pose.translation);
    }
    let (half, radius) = match shape.view() {
        ShapeView::Sphere { radius } => (Vec3::ZERO, radius),
        ShapeView::Capsule { half_length, radius } => (Vec3::Y * half_length, radius),
        ShapeView::Cuboid { half_sides } => (half_sides, 0.0),
        ShapeView::Lozenge { half_x, half_z, radius } => (Vec3::new(half_x, 0.0, half_z), radius),
        _ => (Vec3::ZERO, 0.0),
    };
    pose.transform_point(half * (pose.rotation.inverse() * way).signum()) + way * radius
}

pub struct View<'a> {
    pub framing: &'a Framing,
    pub right: Vec3,
    pub up: Vec3,
}

impl View<'_> {
    fn pixel(&self, point: Vec3) -> Pixel {
        let offset = (point - self.framing.centre) * self.framing.pixels_per_metre;
        [SIDE / 2.0 + offset.dot(self.right), SIDE / 2.0 - offset.dot(self.up)]
    }

    /// The triangles from back to front, each with how squarely it faces the eye, from 0 to 1.
    pub fn faces(&self) -> Vec<([Pixel; 3], f32)> {
        let eye = self.right.cross(self.up);
        let mut triangles: Vec<_> = self.framing.triangles.iter().collect();
        let nearness = |corners: &[Vec3; 3]| corners.iter().sum::<Vec3>().dot(eye);
        triangles.sort_by(|a, b| nearness(b).total_cmp(&nearness(a)));
        let cell = if triangles.len() > FINE_TRIANGLES { 3.0 } else { 0.1 };
        let mut drawn = HashSet::new();
        let face = |&[a, b, c]: &[Vec3; 3]| {
            let mut cells = [a, b, c].map(|corner| self.pixel(corner).map(|along| (along / cell).round() as i32));
            cells.sort_unstable();
            let is_seen = cells[0] != cells[1] && cells[1] != cells[2] && drawn.insert(cells);
            let facing = (b - a).cross(c - a).normalize_or_zero().dot(eye).abs();
            is_seen.then(|| (cells.map(|corner| corner.map(|along| along as f32 * cell)), facing))
        };
        let mut faces: Vec<_> = triangles.into_iter().filter_map(face).collect();
        faces.reverse();
        faces
    }

    /// The outline of a shape. For a half-space, its cut with the plane of the view through the framing's centre.
    pub fn silhouette(&self, pose: &Pose3, shape: &Shape) -> Vec<Pixel> {
        if let ShapeView::HalfSpace { normal } = shape.view() {
            return self.section(pose.translation, pose.rotation * normal);
        }
        const STEPS: u8 = 48;
        let way = |step: u8| {
            let (sin, cos) = ((f32::from(step) + 0.5) * TAU / f32::from(STEPS)).sin_cos();
            self.right * cos + self.up * sin
        };
        let mut outline: Vec<_> = (0..STEPS).map(|step| self.pixel(furthest(pose, shape, way(step)))).collect();
        outline.dedup();
        outline
    }

    fn section(&self, origin: Vec3, normal: Vec3) -> Vec<Pixel> {
        let reach = SIDE / 2.0 / self.framing.pixels_per_metre;
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let corners = corners.map(|(x, y)| self.framing.centre + (self.right * x + self.up * y) * reach);
        let mut outline = Vec::new();
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % 4];
            let (before, after) = ((from - origin).dot(normal), (to - origin).dot(normal));
            outline.extend((before <= 0.0).then_some(from));
            outline.extend(((before <= 0.0) != (after <= 0.0)).then(|| from.lerp(to, before / (before - after))));
        }
        outline.into_iter().map(|point| self.pixel(point)).collect()
    }

    /// A box's edges, without which its outline is hard to read. Round shapes have none.
    pub fn edges(&self, pose: &Pose3, shape: &Shape) -> Vec<[Pixel; 2]> {
        let mut edges = Vec::new();
        if matches!(shape.view(), ShapeView::Cuboid { .. }) {
            shape.outline(pose, |from, to| {
                let edge = [self.pixel(from), self.pixel(to)];
                if !edges.contains(&edge) && !edges.contains(&[edge[1], edge[0]]) {
                    edges.push(edge);
                }
            });
        }
        edges
    }
}

//! Grids of parallel shots at the figure, and what each shot really meets.

use std::f32::consts::TAU;

use glamx::{Mat3, Pose3, Quat, Vec2, Vec3};

use crate::fit::parts::Parts;
use crate::fit::resting::RestingMesh;

/// Views of the rest pose. Each other pose gets one.
const REST_VIEWS: usize = 16;

/// Shots come from between these heights, in radians above the horizon, as most in a game do.
const LOWEST: f32 = -0.3;
const HIGHEST: f32 = 0.6;

/// The most shots across a view, however thin the figure is.
const MOST_ACROSS: f32 = 200.0;

/// A view reaches this share of the figure's size beyond it, as its volumes may.
const MARGIN: f32 = 0.25;

pub(super) struct View<'a> {
    /// Each node's pose in the model.
    pub frames: &'a [Pose3],
    /// Its columns are right, up, and the way that the shots fly.
    axes: Mat3,
    /// The first shot's place, along those axes.
    corner: Vec3,
    spacing: f32,
    columns: usize,
    rows: usize,
    /// The number of its first shot among those of all views.
    first: usize,
}

pub(super) struct Views<'a> {
    pub views: Vec<View<'a>>,
    /// For each shot, the bone whose skin it meets first.
    pub struck: Vec<Option<u16>>,
}

impl<'a> Views<'a> {
    /// The first of the `poses` is the rest pose. About `shots` in each view meet a surface of this `area`.
    pub fn shoot(meshes: &[RestingMesh], parts: &Parts, poses: &'a [Vec<Pose3>], area: f64, shots: usize) -> Self {
        // On average, a surface shows a quarter of its area.
        let spacing = (area / 4.0 / shots as f64).sqrt() as f32;
        let mut all = Self { views: Vec::new(), struck: Vec::new() };
        for (pose, frames) in poses.iter().enumerate() {
            let posed: Vec<Vec<Vec3>> = meshes.iter().map(|mesh| mesh.mesh.vertices(frames).collect()).collect();
            for _ in 0..if pose == 0 { REST_VIEWS } else { 1 } {
                let axes = direction(all.views.len());
                let seen: Vec<Vec<Vec3>> =
                    posed.iter().map(|mesh| mesh.iter().map(|&it| axes.transpose() * it).collect()).collect();
                let view = View::around(frames, axes, seen.iter().flatten().copied(), spacing, all.struck.len());
                let mut nearest = vec![(f32::INFINITY, None); view.columns * view.rows];
                meshes.iter().zip(&seen).for_each(|(mesh, points)| view.draw(mesh, points, parts, &mut nearest));
                all.struck.extend(nearest.into_iter().map(|(_, bone)| bone));
                all.views.push(view);
            }
        }
        all
    }
}

/// The axes of a view. Irrational steps spread any number of views evenly, and favour no axis of the model.
fn direction(index: usize) -> Mat3 {
    let step = |ratio: f32| (0.5 + index as f32 * ratio).fract();
    let (around, height) = (TAU * step(0.618_034), LOWEST + (HIGHEST - LOWEST) * step(0.414_213_57));
    Mat3::from_quat(Quat::from_rotation_y(around) * Quat::from_rotation_x(height))
}

impl<'a> View<'a> {
    fn around(frames: &'a [Pose3], axes: Mat3, points: impl Iterator<Item = Vec3>, spacing: f32, first: usize) -> Self {
        let (min, max) = points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
        let margin = MARGIN * (max - min).max_element();
        let size = (max - min).truncate() + 2.0 * margin;
        let spacing = spacing.max(size.max_element() / MOST_ACROSS);
        let [columns, rows] = (size / spacing).to_array().map(|count| count as usize + 1);
        Self { frames, axes, corner: min - margin, spacing, columns, rows, first }
    }

    pub fn flight(&self) -> Vec3 {
        self.axes.z_axis
    }

    /// The numbers and the origins of the shots that pass within the bounds of some points of the model.
    pub fn shots_near(&self, points: [Vec3; 8]) -> impl Iterator<Item = (usize, Vec3)> {
        let cells = points.map(|point| self.on_grid(self.axes.transpose() * point).truncate());
        let (min, max) = cells.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &cell| (min.min(cell), max.max(cell)));
        between(min.y, max.y, self.rows).flat_map(move |row| {
            between(min.x, max.x, self.columns).map(move |column| {
                let origin = self.corner + Vec3::new(column as f32, row as f32, 0.0) * self.spacing;
                (self.first + row * self.columns + column, self.axes * origin)
            })
        })
    }

    fn on_grid(&self, seen: Vec3) -> Vec3 {
        (seen - self.corner) / self.spacing
    }

    /// Keeps, for each shot, the depth and the bone of the nearest triangle. `points` are along the view's axes.
    fn draw(&self, mesh: &RestingMesh, points: &[Vec3], parts: &Parts, nearest: &mut [(f32, Option<u16>)]) {
        let points: Vec<_> = points.iter().map(|&point| self.on_grid(point)).collect();
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| points[vertex]);
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            let area = (b - a).truncate().perp_dot((c - a).truncate());
            for row in between(min.y, max.y, self.rows) {
                for column in between(min.x, max.x, self.columns) {
                    let [to_a, to_b, to_c] = [a, b, c].map(|it| it.truncate() - Vec2::new(column as f32, row as f32));
                    let shares = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / area;
                    let (depth, cell) =
                        (shares.dot(Vec3::new(a.z, b.z, c.z)), &mut nearest[row * self.columns + column]);
                    if shares.min_element() >= 0.0 && depth < cell.0 {
                        let bone =
                            mesh.bones[triangle[shares.max_position()]].filter(|&it| parts.holders[it].is_some());
                        *cell = bone.map_or(*cell, |bone| (depth, Some(bone as u16)));
                    }
                }
            }
        }
    }
}

/// The whole numbers from `low` to `high` that are under `count`.
fn between(low: f32, high: f32, count: usize) -> std::ops::Range<usize> {
    low.ceil() as usize..((high + 1.0) as usize).min(count)
}

//! A flat-shaded 3D canvas with shadows. Lighting is done here, so it needs no shader.

use std::f32::consts::{FRAC_PI_2, TAU};

use hitmask::{Pose3, Quat, Shape, ShapeView, Vec3};
use macroquad::camera::{Camera, Camera3D, set_camera, set_default_camera};
use macroquad::color::Color;
use macroquad::math::{Mat4, Vec2};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::window::{clear_background, screen_height, screen_width};

/// From the point that the camera looks at, to the camera.
const VIEW: Vec3 = Vec3::new(0.0, 7.0, 8.8);
const TO_SUN: Vec3 = Vec3::new(-0.48, 0.8, 0.36);
const BACKGROUND: Color = Color::from_hex(0x35593f);
const SHADOW: Color = Color::from_hex(0x3c5a47);
/// Macroquad cuts a draw call short at 5,000 indices.
const BATCH: usize = 3 * 1600;

/// How a surface is drawn.
#[derive(Clone, Copy)]
pub enum Paint {
    /// Shaded by the sun, and casting a shadow.
    Lit(Color),
    /// Its own colour, which may be translucent.
    Glow(Color),
    /// The ground, under the shadows.
    Ground(Color),
    /// A translucent pattern over the ground and its shadows.
    Decal(Color),
}

pub fn at(place: Vec3) -> Pose3 {
    Pose3::from_translation(place)
}

pub fn mix(a: Color, b: Color, share: f32) -> Color {
    Color::from_vec(a.to_vec().lerp(b.to_vec(), share.clamp(0.0, 1.0)))
}

/// A number from 0 to 1 that looks random, and is the same for the same seed.
pub fn noise(seed: i32) -> f32 {
    let mixed = seed.cast_unsigned().wrapping_mul(0x9e37_79b9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

/// Macroquad has another version of glam.
fn convert(point: Vec3) -> macroquad::math::Vec3 {
    point.to_array().into()
}

#[derive(Default)]
pub struct Canvas {
    eye: Vec3,
    to_screen: Mat4,
    ground: Vec<Vertex>,
    shadows: Vec<Vertex>,
    decals: Vec<Vertex>,
    solids: Vec<Vertex>,
    glows: Vec<Vertex>,
}

impl Canvas {
    pub fn begin(&mut self, focus: Vec3) {
        self.eye = focus + VIEW;
        let (position, target, up) = (convert(self.eye), convert(focus), convert(Vec3::Y));
        let camera = Camera3D { position, target, up, z_near: 1.0, z_far: 100.0, ..Camera3D::default() };
        self.to_screen = camera.matrix();
        clear_background(BACKGROUND);
        set_camera(&camera);
    }

    /// Draws all that was added, and leaves macroquad ready for 2D.
    pub fn present(&mut self) {
        for layer in [&mut self.solids, &mut self.shadows, &mut self.ground, &mut self.decals, &mut self.glows] {
            for batch in layer.chunks(BATCH) {
                draw_mesh(&Mesh {
                    vertices: batch.to_vec(),
                    indices: (0..batch.len() as u16).collect(),
                    texture: None,
                });
            }
            layer.clear();
        }
        set_default_camera();
    }

    /// Where a point is in the window, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.to_screen * convert(point).extend(1.0);
        let half = Vec2::new(screen_width(), screen_height()) / 2.0;
        (clip.w > 1.0).then(|| half + half * Vec2::new(clip.x, -clip.y) / clip.w)
    }

    pub fn triangle(&mut self, corners: [Vec3; 3], paint: Paint) {
        let Some(normal) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() else { return };
        let add = |layer: &mut Vec<Vertex>, corners: [Vec3; 3], color| {
            layer.extend(corners.map(|corner| Vertex::new2(convert(corner), Vec2::ZERO, color)));
        };
        match paint {
            Paint::Ground(color) => add(&mut self.ground, corners, color),
            Paint::Decal(color) => add(&mut self.decals, corners.map(|corner| corner + Vec3::Y * 0.016), color),
            Paint::Glow(color) => add(&mut self.glows, corners, color),
            Paint::Lit(color) => {
                // Only the side that faces the camera shows, so winding does not matter.
                let normal = normal * normal.dot(self.eye - corners[0]).signum();
                let light = Vec3::new(0.5, 0.52, 0.62) + Vec3::new(0.62, 0.56, 0.42) * normal.dot(TO_SUN).max(0.0);
                let [r, g, b] = (Vec3::new(color.r, color.g, color.b) * light).min(Vec3::ONE).to_array();
                add(&mut self.solids, corners, Color::new(r, g, b, 1.0));
                if corners.iter().any(|corner| corner.y > 0.15) {
                    let cast = |corner: Vec3| (corner - TO_SUN * corner.y.max(0.0) / TO_SUN.y).with_y(0.008);
                    add(&mut self.shadows, corners.map(cast), SHADOW);
                }
            }
        }
    }

    pub fn quad(&mut self, [a, b, c, d]: [Vec3; 4], paint: Paint) {
        self.triangle([a, b, c], paint);
        self.triangle([a, c, d], paint);
    }

    /// A level rectangle between two opposite corners.
    pub fn tile(&mut self, from: Vec3, to: Vec3, paint: Paint) {
        self.quad([from, from.with_x(to.x), to, from.with_z(to.z)], paint);
    }

    /// Everything within `radius` of a box: a box, a sphere, a capsule or a lozenge.
    pub fn rounded(&mut self, pose: Pose3, half: Vec3, radius: f32, paint: Paint) {
        let steps: u8 = if radius > 0.13 { 3 } else { 1 + u8::from(radius > 0.06) };
        let arc =
            |quarter: f32| (0..=steps).map(move |step| (quarter + f32::from(step) / f32::from(steps)) * FRAC_PI_2);
        let around: Vec<(Vec3, Vec3)> = ([(0.0, 1.0, 1.0), (1.0, -1.0, 1.0), (2.0, -1.0, -1.0), (3.0, 1.0, -1.0)]
            .iter())
        .flat_map(|&(quarter, x, z)| {
            arc(quarter).map(move |it| (Vec3::new(x, 0.0, z), Vec3::new(it.cos(), 0.0, it.sin())))
        })
        .collect();
        let ring = |(side, latitude): (f32, f32)| -> Vec<Vec3> {
            let (up, out) = latitude.sin_cos();
            let point =
                |&(corner, way): &(Vec3, Vec3)| corner.with_y(side) * half + (way * out + Vec3::Y * up) * radius;
            around.iter().map(|it| pose * point(it)).collect()
        };
        let rings: Vec<_> = arc(-1.0).map(|it| (-1.0, it)).chain(arc(0.0).map(|it| (1.0, it))).map(ring).collect();
        for (low, high) in rings.iter().zip(&rings[1..]) {
            for (here, next) in (0..around.len()).map(|here| (here, (here + 1) % around.len())) {
                self.quad([low[here], low[next], high[next], high[here]], paint);
            }
        }
        for end in [&rings[0], &rings[rings.len() - 1]] {
            self.quad([0, 1, 2, 3].map(|quarter| end[quarter * usize::from(steps + 1)]), paint);
        }
    }

    pub fn cuboid(&mut self, pose: Pose3, half: Vec3, paint: Paint) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * half);
            self.quad([u + v, u - v, -u - v, v - u].map(|corner| pose * (out * side + corner)), paint);
        }
    }

    pub fn ball(&mut self, centre: Vec3, radius: f32, paint: Paint) {
        self.rounded(at(centre), Vec3::ZERO, radius, paint);
    }

    /// A pyramid that stands on the pose's origin.
    pub fn spike(&mut self, pose: Pose3, radius: f32, height: f32, paint: Paint) {
        let base = |index: u8| pose * (Quat::from_rotation_y(f32::from(index) * TAU / 6.0) * Vec3::X * radius);
        (0..6).for_each(|index| self.triangle([base(index), base(index + 1), pose * (Vec3::Y * height)], paint));
    }

    pub fn shape(&mut self, pose: Pose3, shape: &Shape, paint: Paint) {
        match shape.view() {
            ShapeView::Sphere { radius } => self.rounded(pose, Vec3::ZERO, radius, paint),
            ShapeView::Capsule { half_length, radius } => self.rounded(pose, Vec3::Y * half_length, radius, paint),
            ShapeView::Cuboid { half_sides } => self.cuboid(pose, half_sides, paint),
            ShapeView::Lozenge { half_x, half_z, radius } => {
                self.rounded(pose, Vec3::new(half_x, 0.0, half_z), radius, paint)
            }
            ShapeView::Union(members) => {
                members.iter().for_each(|(offset, member)| self.shape(pose * *offset, member, paint))
            }
            ShapeView::Mesh { vertices, triangles } | ShapeView::FilledMesh { vertices, triangles } => {
                triangles.iter().for_each(|it| self.triangle(it.map(|index| pose * vertices[index as usize]), paint));
            }
            // A half-space has no surface to draw. The overlay shows it.
            _ => {}
        }
    }
}

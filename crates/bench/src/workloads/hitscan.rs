//! Guns in a level: hilly terrain, turned boxes, a few walkers, and many long rays from eye height.

use std::f32::consts::TAU;
use std::sync::Arc;

use hitmask::{BodyKind, Pose3, Quat, Vec3};

use super::Figure;
use super::walk::{Field, Walker, between, seeded};
use crate::scene::{BLUE, Form, Netcode, RED, Ray, Scene, VolumeSpec};

const EYE_HEIGHT: f32 = 1.7;
const RAY_LENGTH: f32 = 200.0;
const WALKERS: usize = 64;

/// The terrain's cells are this wide, in metres, and it has this many triangles for each box and each ray.
const CELL: f32 = 2.0;
const TRIANGLES_PER_BOX: usize = 100;
const TRIANGLES_PER_RAY: usize = 250;

fn on_ground(at: Vec3, height: f32) -> Vec3 {
    let hills = 8.0 * (at.x / 70.0).sin() * (at.z / 90.0).cos() + 0.6 * (at.x / 9.0 + at.z / 13.0).sin();
    at.with_y(hills + height)
}

fn terrain(side: u32) -> Form {
    let place = |index: u32| (index as f32 - side as f32 / 2.0) * CELL;
    let grid = |count: u32| (0..count).flat_map(move |row| (0..count).map(move |column| (row, column)));
    let vertices = grid(side + 1).map(|(row, column)| on_ground(Vec3::new(place(column), 0.0, place(row)), 0.0));
    let corners = grid(side).map(|(row, column)| row * (side + 1) + column);
    let triangles = corners.flat_map(|at| [[at, at + side + 1, at + 1], [at + 1, at + side + 1, at + side + 2]]);
    Form::Mesh(Arc::from_iter(vertices), Arc::from_iter(triangles))
}

/// At 500,000 triangles it is a kilometre square, with 5,000 boxes and 2,000 rays a frame.
pub fn hitscan(triangles: usize, solid: bool) -> Scene {
    level(triangles, solid, None)
}

/// The same with animated figures for walkers, whose rays go where the netcode says.
pub fn among_figures(triangles: usize, figure: &Figure, netcode: Netcode) -> Scene {
    Scene { netcode, ..level(triangles, false, Some(figure.clone())) }
}

fn level(triangles: usize, solid: bool, figure: Option<Figure>) -> Scene {
    let (mut scene, mut rng) = (Scene::default(), seeded());
    let side = (triangles as f32 / 2.0).sqrt().ceil();
    let field = Field { centre: Vec3::ZERO, half_side: side * CELL / 2.0 };
    let mut add_fixed = |form, pose| {
        let kit = scene.add_kit(BodyKind::Fixed, [VolumeSpec { solid, ..VolumeSpec::trigger(form, BLUE) }]);
        scene.add_actor(kit, pose);
    };
    add_fixed(terrain(side as u32), Pose3::IDENTITY);
    for _ in 0..triangles / TRIANGLES_PER_BOX {
        let half = Vec3::from_array([(); 3].map(|()| between(&mut rng, 0.5, 3.0)));
        let turn = Quat::from_rotation_y(between(&mut rng, 0.0, TAU));
        add_fixed(Form::Cuboid(half), Pose3::from_parts(on_ground(field.point(&mut rng), half.y / 2.0), turn));
    }

    // A figure's origin is at its feet, and a capsule's in its middle.
    let capsule = (Form::Capsule { half_length: 0.5, radius: 0.4 }, 0.9);
    let (body, height) = figure.as_ref().map_or(capsule, |figure| (Form::Tree(figure.tree().clone()), 0.0));
    let kit = scene.add_kit(BodyKind::Kinematic, [VolumeSpec::trigger(body, RED)]);
    let standing =
        move |walker: &Walker| Pose3 { translation: on_ground(walker.pose().translation, height), ..walker.pose() };
    let walkers = (0..WALKERS).map(|_| Walker::new(field, &mut rng));
    let mut walkers: Vec<_> = walkers.map(|walker| (scene.add_actor(kit, standing(&walker)), walker)).collect();
    scene.scripts.extend(figure.map(|figure| figure.animate(WALKERS)));
    scene.scripts.push(Box::new(move |input| {
        for (actor, walker) in &mut walkers {
            walker.walk(&mut rng);
            input.place(*actor, standing(walker));
        }
        for _ in 0..triangles.div_ceil(TRIANGLES_PER_RAY) {
            let (heading, pitch) = (between(&mut rng, 0.0, TAU), between(&mut rng, -5.0, 5.0).to_radians());
            let direction = Quat::from_rotation_y(heading) * Quat::from_rotation_x(pitch) * Vec3::Z;
            input.rays.push(Ray {
                origin: on_ground(field.point(&mut rng), EYE_HEIGHT),
                direction,
                length: RAY_LENGTH,
            });
        }
    }));
    scene
}

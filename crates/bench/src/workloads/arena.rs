//! The arena, where two teams of walkers meet among boxes, and the scenes that vary it.

use fastrand::Rng;
use hitmask::{BodyKind, Pose3, Quat, Vec2, Vec3};

use super::walk::{self, Field, Gait, Walker, between, seeded};
use crate::scene::{BLUE, BLUE_ATTACK, BODIES, DT, Form, PROJECTILE, RED, RED_ATTACK, Scene, VolumeSpec, ZONE};

/// Square metres for each walker.
pub const AREA_EACH: f32 = 16.0;

/// A scene with a walker in each of these fields, in alternate teams.
pub fn teams(fields: impl IntoIterator<Item = Field>, gait: Gait, rng: &mut Rng) -> Scene {
    let reported = vec![(RED_ATTACK, BLUE), (BLUE_ATTACK, RED), (ZONE, BODIES)];
    let mut scene = Scene { reported, askers: BODIES, ..Scene::default() };
    let kits = [(RED, RED_ATTACK), (BLUE, BLUE_ATTACK)].map(|(body, attack)| {
        let body = VolumeSpec::trigger(Form::Capsule { half_length: 0.5, radius: 0.4 }, body);
        let attack = VolumeSpec { offset: Vec3::Z * 0.8, ..VolumeSpec::trigger(Form::Sphere(0.6), attack) };
        scene.add_kit(BodyKind::Kinematic, [body, attack])
    });
    let walkers = fields.into_iter().zip(kits.into_iter().cycle()).map(|(field, kit)| {
        let walker = Walker::new(field, rng);
        (scene.add_actor(kit, walker.pose()), walker)
    });
    let script = walk::script(walkers.collect(), gait, rng.fork());
    scene.scripts.push(script);
    scene
}

/// Adds fixed boxes, 3 m high, whose other half sides are in this range.
pub fn add_boxes(scene: &mut Scene, count: usize, field: Field, (low, high): (f32, f32), rng: &mut Rng) {
    for _ in 0..count {
        let half_sides = Vec3::new(between(rng, low, high), 1.5, between(rng, low, high));
        add_zone(scene, half_sides, field.point(rng));
    }
}

pub fn add_zone(scene: &mut Scene, half_sides: Vec3, position: Vec3) {
    let kit = scene.add_kit(BodyKind::Fixed, [VolumeSpec::trigger(Form::Cuboid(half_sides), ZONE)]);
    scene.add_actor(kit, Pose3::from_translation(position));
}

pub fn with_gait(walkers: usize, gait: Gait) -> Scene {
    let (field, mut rng) = (Field::holding(walkers, AREA_EACH), seeded());
    let mut scene = teams(std::iter::repeat_n(field, walkers), gait, &mut rng);
    add_boxes(&mut scene, walkers / 10, field, (1.0, 3.0), &mut rng);
    scene
}

pub fn arena(walkers: usize) -> Scene {
    with_gait(walkers, Walker::walk)
}

/// The arena on rolling ground, with a call for each move.
pub fn hills(walkers: usize) -> Scene {
    let lift = |Pose3 { translation: at, .. }: &mut Pose3| at.y = 20.0 * (at.x / 30.0).sin() * (at.z / 40.0).cos();
    let mut scene = Scene { moves_singly: true, ..arena(walkers) };
    scene.actors.iter_mut().for_each(|actor| lift(&mut actor.pose));
    scene.scripts.push(Box::new(move |input| input.poses.iter_mut().for_each(lift)));
    scene
}

/// The arena seen from above, as a 2D game: circles among rectangles.
pub fn flat(walkers: usize) -> Scene {
    // A quarter turn about X takes the ground to the XY plane, and turns about Y to turns about Z.
    let lay = |point: Vec3| Vec3::new(point.x, -point.z, 0.0);
    let lay_pose = move |pose: &mut Pose3| {
        *pose = Pose3::from_parts(lay(pose.translation), Quat::from_xyzw(0.0, 0.0, pose.rotation.y, pose.rotation.w));
    };
    let mut scene = Scene { is_2d: true, ..arena(walkers) };
    for volume in scene.kits.iter_mut().flat_map(|kit| &mut kit.volumes) {
        volume.offset = lay(volume.offset);
        volume.form = match volume.form {
            Form::Sphere(radius) | Form::Capsule { radius, .. } => Form::Circle(radius),
            Form::Cuboid(half_sides) => Form::Rectangle(Vec2::new(half_sides.x, half_sides.z)),
            _ => unreachable!("the arena has no other shapes"),
        };
    }
    scene.actors.iter_mut().for_each(|actor| lay_pose(&mut actor.pose));
    scene.scripts.push(Box::new(move |input| input.poses.iter_mut().for_each(lay_pose)));
    scene
}

/// The arena with solid capsules.
pub fn solid(walkers: usize) -> Scene {
    let mut scene = arena(walkers);
    for volume in scene.kits.iter_mut().flat_map(|kit| &mut kit.volumes) {
        volume.solid = BODIES.contains(volume.group);
    }
    scene
}

/// The arena with five large zones.
pub fn mixed(walkers: usize) -> Scene {
    let (mut scene, mut rng) = (arena(walkers), seeded().fork());
    for _ in 0..5 {
        let half_sides = Vec3::from_array(std::array::from_fn(|_| between(&mut rng, 30.0, 60.0)));
        add_zone(&mut scene, half_sides, Field::holding(walkers, AREA_EACH).point(&mut rng));
    }
    scene
}

/// Fixed boxes, and a walker for each thousand of them.
pub fn idle(boxes: usize) -> Scene {
    let (field, mut rng) = (Field::holding(boxes, 25.0), seeded());
    let mut scene = teams(std::iter::repeat_n(field, boxes.div_ceil(1000)), Walker::walk, &mut rng);
    add_boxes(&mut scene, boxes, field, (0.5, 1.5), &mut rng);
    scene
}

/// The arena with its touches, in which nothing moves.
pub fn still(walkers: usize) -> Scene {
    Scene { scripts: Vec::new(), ..arena(walkers) }
}

/// Actors of one volume each, in groups that are reported, which move and never touch.
pub fn apart(actors: usize) -> Scene {
    let mut scene = Scene { reported: vec![(ZONE, RED)], ..Scene::default() };
    let kits = [ZONE, RED].map(|group| [VolumeSpec::trigger(Form::Sphere(0.5), group)]);
    let kits = kits.map(|volumes| scene.add_kit(BodyKind::Kinematic, volumes));
    let (columns, mut rng) = (actors.isqrt(), seeded());
    let walkers = (0..actors).map(|index| {
        let centre = Vec3::new((index % columns) as f32, 0.0, (index / columns) as f32) * 4.0;
        let walker = Walker::new(Field { centre, half_side: 1.0 }, &mut rng);
        (scene.add_actor(kits[index % 2], walker.pose()), walker)
    });
    let script = walk::script(walkers.collect(), Walker::walk, rng);
    scene.scripts.push(script);
    scene
}

/// The frames for which a projectile flies.
const FLIGHT: usize = 10;

/// The arena, where each frame a projectile for every 20 walkers is fired, and as many are removed.
pub fn churn(walkers: usize) -> Scene {
    let (mut scene, mut rng) = (arena(walkers), seeded().fork());
    scene.reported.push((PROJECTILE, BODIES));
    // So the index holds only bodies, and a peer that works by queries spawns and removes for free.
    scene.askers = BODIES.complement();
    let kit = scene.add_kit(BodyKind::Kinematic, [VolumeSpec::trigger(Form::Sphere(0.1), PROJECTILE)]);
    let (first, volley, volleys) = (scene.actors.len(), walkers.div_ceil(20), FLIGHT + 2);
    for _ in 0..volley * volleys {
        let projectile = scene.add_actor(kit, Pose3::IDENTITY);
        scene.actors[projectile].present = false;
    }
    let field = Field::holding(walkers, AREA_EACH);
    let mut flights = vec![(Vec3::ZERO, Vec3::ZERO); volley * volleys];
    let mut frame = 0;
    scene.scripts.push(Box::new(move |input| {
        for age in 0..=FLIGHT.min(frame) {
            let start = (frame - age) % volleys * volley;
            for (actor, (position, velocity)) in (first + start..).zip(&mut flights[start..start + volley]) {
                if age == 0 {
                    let heading = walk::direction(&mut rng).with_y(0.0).normalize_or(Vec3::X);
                    (*position, *velocity) = (field.point(&mut rng), heading * between(&mut rng, 20.0, 40.0));
                    input.spawns.push((actor, Pose3::from_translation(*position)));
                } else if age == FLIGHT {
                    input.removals.push(actor);
                } else {
                    *position += *velocity * DT;
                    input.place(actor, Pose3::from_translation(*position));
                }
            }
        }
        frame += 1;
    }));
    scene
}

//! Small fast spheres and slow targets, bouncing in a cube.

use hitmask::{BodyKind, Pose3, Vec3};

use super::walk::{between, direction, in_cube, seeded};
use crate::scene::{DT, Form, PROJECTILE, RED, Scene, VolumeSpec};

/// A target for every 40 spheres, in a cube of 20 m for 20,000 spheres.
pub fn swarm(spheres: usize, swept: bool) -> Scene {
    let mut scene = Scene { reported: vec![(PROJECTILE, RED)], askers: PROJECTILE, ..Scene::default() };
    let (half_side, mut rng) = (10.0 * (spheres as f32 / 20_000.0).cbrt(), seeded());
    let sphere = VolumeSpec { swept, ..VolumeSpec::trigger(Form::Sphere(0.1), PROJECTILE) };
    let target = VolumeSpec::trigger(Form::Sphere(0.5), RED);
    let mut flights = Vec::new();
    for (volume, count, slowest, fastest) in [(sphere, spheres, 20.0, 40.0), (target, spheres.div_ceil(40), 1.0, 3.0)] {
        let kit = scene.add_kit(BodyKind::Kinematic, [volume]);
        for _ in 0..count {
            let position = in_cube(&mut rng, half_side);
            scene.add_actor(kit, Pose3::from_translation(position));
            flights.push((position, direction(&mut rng) * between(&mut rng, slowest, fastest)));
        }
    }
    scene.scripts.push(Box::new(move |input| {
        for (actor, (position, velocity)) in flights.iter_mut().enumerate() {
            let leaving = (*position + *velocity * DT).abs().cmpgt(Vec3::splat(half_side));
            *velocity = Vec3::select(leaving, -*velocity, *velocity);
            *position += *velocity * DT;
            input.place(actor, Pose3::from_translation(*position));
        }
    }));
    scene
}

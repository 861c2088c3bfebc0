//! Scenes that are hard on a spatial index.

use std::iter::repeat_n;

use hitmask::{BodyKind, Vec3};

use super::arena::{self, AREA_EACH, add_boxes, teams};
use super::walk::{self, Field, Walker, between, in_cube, seeded};
use crate::scene::{Form, RED, Scene, VolumeSpec, ZONE};

/// Four fifths of the walkers crowd two to a square metre, and the rest roam a field 2 km wide around them.
pub fn clump(walkers: usize) -> Scene {
    let crowd = walkers * 4 / 5;
    let outskirts = Field { centre: Vec3::ZERO, half_side: 1000.0 };
    let fields = repeat_n(Field::holding(crowd, 0.5), crowd).chain(repeat_n(outskirts, walkers - crowd));
    teams(fields, Walker::walk, &mut seeded())
}

/// Camps of ten walkers and a box, scattered through a cube of 20 km.
pub fn sparse(walkers: usize) -> Scene {
    let mut rng = seeded();
    let camp = |_| Field { centre: in_cube(&mut rng, 10_000.0), ..Field::holding(10, AREA_EACH) };
    let camps: Vec<Field> = (0..walkers.div_ceil(10)).map(camp).collect();
    let mut scene = teams(camps.iter().flat_map(|&camp| repeat_n(camp, 10)), Walker::walk, &mut rng);
    camps.into_iter().for_each(|camp| add_boxes(&mut scene, 1, camp, (1.0, 3.0), &mut rng));
    scene
}

/// The arena, where every walker is somewhere else in every frame.
pub fn teleport(walkers: usize) -> Scene {
    arena::with_gait(walkers, Walker::teleport)
}

/// Walking spheres from 1 cm to 1 km across, on both sides of the reported pair. Most are small, as in a game.
pub fn sizes(actors: usize) -> Scene {
    let mut scene = Scene { reported: vec![(ZONE, RED)], askers: RED, ..Scene::default() };
    let (field, mut rng) = (Field::holding(actors, 100.0), seeded());
    let walkers = (0..actors).map(|index| {
        let decade = [0.4, 0.75, 0.97, 0.997].partition_point(|&share| share <= index as f32 / actors as f32);
        let last_two = index + 2 >= actors;
        let across = if last_two { 1000.0 } else { 0.01 * 10f32.powf(decade as f32 + between(&mut rng, 0.0, 1.0)) };
        let volume = VolumeSpec::trigger(Form::Sphere(across / 2.0), [ZONE, RED][index % 2]);
        let (kit, walker) = (scene.add_kit(BodyKind::Kinematic, [volume]), Walker::new(field, &mut rng));
        (scene.add_actor(kit, walker.pose()), walker)
    });
    let script = walk::script(walkers.collect(), Walker::walk, rng);
    scene.scripts.push(script);
    scene
}

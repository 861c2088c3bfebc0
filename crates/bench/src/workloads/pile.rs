//! Dynamic bodies dropped on a floor, with a few triggers among them. The solver is nearly all of the cost.

use hitmask::{BodyKind, Groups, Pose3, Vec3};

use super::arena::add_boxes;
use super::walk::{Field, in_cube, seeded};
use crate::scene::{Form, RED, Scene, VolumeSpec, ZONE};

const LAYERS: usize = 5;
const SPACING: f32 = 1.25;

/// Unit boxes and balls, and a trigger box for every 40 of them.
pub fn pile(bodies: usize) -> Scene {
    let (mut scene, mut rng) = (Scene { reported: vec![(ZONE, RED)], ..Scene::default() }, seeded());
    let solid = |form, group| [VolumeSpec { solid: true, ..VolumeSpec::trigger(form, group) }];
    let floor = scene.add_kit(BodyKind::Fixed, solid(Form::Cuboid(Vec3::new(200.0, 1.0, 200.0)), Groups::empty()));
    scene.add_actor(floor, Pose3::from_translation(Vec3::NEG_Y));

    let forms = [Form::Cuboid(Vec3::splat(0.5)), Form::Sphere(0.5)];
    let kits = forms.map(|form| scene.add_kit(BodyKind::Dynamic, solid(form, RED)));
    let columns = bodies.div_ceil(LAYERS).isqrt();
    let half_side = columns as f32 * SPACING / 2.0;
    for index in 0..bodies {
        let cell = [index % columns, index / (columns * columns), index / columns % columns].map(|at| at as f32);
        let position = Vec3::from_array(cell) * SPACING + Vec3::new(-half_side, 1.0, -half_side);
        scene.add_actor(kits[rng.usize(..2)], Pose3::from_translation(position + in_cube(&mut rng, 0.1)));
    }
    add_boxes(&mut scene, bodies.div_ceil(40), Field { centre: Vec3::Y * 1.5, half_side }, (1.0, 3.0), &mut rng);
    scene
}

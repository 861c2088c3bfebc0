//! A runner in a closed hall, and two shots at where a lagging player saw his head: a miss, and then a hit.

use hitmask::prelude::*;
use hitmask::record::{Names, Recording};
use hitmask::{Query, Recorder, Verdict};

use crate::Result;
use crate::swordsman::{BODY, Soldier, WALL};

groups! { CONTROLLER = 3 }

const LAG: u32 = 12;
const EYE: Vec3 = Vec3::new(0.0, 1.68, -9.0);

pub fn record() -> Result<Recording> {
    let (model, mut world, mut names) = (Soldier::load()?.model, HitWorld::inline(), Names::default());
    world.record(Recorder::last(10.0))?;
    world.record_history(BODY, 30);
    let mut combat = Combat::new(&world);
    let slab = |half_sides: [f32; 3], at: [f32; 3]| Volume::cuboid(half_sides.into(), WALL).at(Vec3::from(at));
    let hall = [
        slab([9.0, 0.1, 12.0], [0.0, -0.1, 0.0]),
        slab([9.0, 0.1, 12.0], [0.0, 2.6, 0.0]),
        slab([9.0, 1.3, 0.1], [0.0, 1.3, 3.0]),
    ];
    names.actor(world.spawn_with(Actor::fixed(), hall)?.0, "Hall");
    let figure = Volume::tree(model.tree(), BODY);
    let sniper = world.spawn(Actor::kinematic().at(EYE.with_y(0.0)).volume(figure.clone()))?;
    let controller = Volume::capsule(0.55, 0.4, CONTROLLER).at(Vec3::Y * 0.95);
    let feet = |step: u32| Vec3::X * (step as f32 * 0.07 - 4.0);
    let (runner, [body, _]) =
        world.spawn_with(Actor::kinematic().at(feet(0)).at(Quat::from_rotation_y(1.57)), [figure, controller])?;
    world.play(body, model.clip("Walk").ok_or("no such clip")?)?;
    combat.add_victim(&world, runner, HitState::new().with_health(100.0)?.with_stun(0.3)?)?;
    combat.set_lag(&world, sniper, LAG)?;
    names.actor(sniper, "Sniper");
    names.actor(runner, "Runner");

    for step in 1..=120 {
        world.move_to(runner, feet(step))?;
        combat.step(&mut world, 1.0 / 60.0, |_| Verdict::Land)?;
        if let Some((_, error)) = [(50, 0.36), (90, 0.1)].into_iter().find(|(when, _)| *when == step) {
            let aim = feet(step - LAG) + Vec3::new(error, 1.68, 0.0) - EYE;
            combat.shoot(&world, sniper, Query::ray(EYE, aim, 100.0, BODY | WALL), Attack::new(40.0), |_| {
                Verdict::Land
            })?;
        }
    }
    Ok(Recording::of(&world, &names)?)
}

//! A fast sword swing at only 15 steps a second: it misses nobody, hits each enemy once, and a shield blocks it.

use hitmask::prelude::*;
use hitmask::{Error, HitOutcome, Move};

groups! { BLADE = 0, ENEMY = 1 }

fn main() -> Result<(), Error> {
    let mut world = HitWorld::new();
    world.report(BLADE, ENEMY);
    let mut combat = Combat::new(&world);
    let state = HitState::new().with_health(50.0)?.with_stun(0.3)?;

    // Two hurt volumes, and still one hit a swing.
    let goblin = Actor::fixed().at(Vec3::new(0.9, 0.0, -0.9));
    let goblin = world.spawn(goblin.volume(Volume::sphere(0.15, ENEMY)).volume(Volume::capsule(0.5, 0.1, ENEMY)))?;
    combat.add_victim(&world, goblin, state.clone())?;

    // The shield is on the side that the blade comes from.
    let knight = world.spawn(Actor::fixed().at(Vec3::new(-0.3, 0.0, -1.2)).volume(Volume::capsule(0.5, 0.2, ENEMY)))?;
    let shield = world.add_volume(knight, Volume::cuboid(Vec3::new(0.02, 0.4, 0.3), ENEMY).at(Vec3::X * 0.3))?;
    combat.add_victim(&world, knight, Victim::new(state).volume(shield, PartRule::block()))?;

    // The sword turns about its hilt. While the move's window is open, it is tested along its whole arc.
    let edge = Volume::cuboid(Vec3::new(0.7, 0.03, 0.01), BLADE).at(Vec3::X * 0.9);
    let sword = world.spawn(Actor::kinematic().volume(edge))?;
    combat.play(&world, sword, &Move::new(0.2).window(0.02..0.12, sword, Attack::new(20.0)), 1.0)?;

    let (dt, mut outcomes) = (1.0 / 15.0, Vec::new());
    while let Some(seconds) = combat.move_time(sword, dt) {
        // There is no skeleton to animate, so the game puts the sword where the move will be after this step.
        world.move_to(sword, Quat::from_rotation_y(seconds * 1200_f32.to_radians()))?;
        combat.prepare(&mut world, dt, |_, _| {})?;
        world.step(dt)?;
        for hit in combat.update(&world)? {
            println!("{:.3} s: {} is {:?}, for {} damage", hit.time, hit.victim, hit.outcome, hit.damage);
            outcomes.push((hit.victim, hit.outcome));
        }
    }

    assert_eq!(outcomes, [(goblin, HitOutcome::Hurt), (knight, HitOutcome::Blocked)]);
    assert_eq!(combat.state(goblin).map(|state| (state.phase(), state.health())), Some((HitPhase::Hit, Some(30.0))));
    Ok(())
}

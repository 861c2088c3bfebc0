//! A pressure plate holds a door open for as long as anything stands on it.
//!
//! There is no counter of who is on the plate: a bit of `touching` stays set until its last toucher has gone.

use hitmask::prelude::*;

groups! { PLATE = 0, PLAYER = 1, CRATE = 2, GROUND = 3 }

fn main() -> Result<(), hitmask::Error> {
    let mut world = HitWorld::new();
    world.report(PLATE, PLAYER | CRATE);
    world.spawn(Actor::fixed().volume(Volume::half_space(Vec3::Y, GROUND).solid()))?;
    let plate = world.spawn(Actor::fixed().volume(Volume::cuboid(Vec3::new(1.0, 0.05, 1.0), PLATE)))?;
    let player = world.spawn(Actor::kinematic().at(Vec3::Y * 0.85).volume(Volume::capsule(0.5, 0.35, PLAYER)))?;
    let mut poller = Poller::new(&world);
    let mut door_is_open_after = |world: &mut HitWorld, seconds: u32| {
        (0..60 * seconds).try_for_each(|_| world.step(1.0 / 60.0))?;
        Ok(poller.poll().hits(plate).touching(PLAYER | CRATE))
    };

    assert!(door_is_open_after(&mut world, 1)?, "the player stands on the plate");

    let cube = Volume::cuboid(Vec3::splat(0.25), CRATE).solid();
    let weight = world.spawn(Actor::dynamic().at(Vec3::new(0.7, 1.0, 0.0)).volume(cube))?;
    world.set_velocity(player, Vec3::NEG_X)?;
    assert!(door_is_open_after(&mut world, 10)?, "the player has left a crate there, which is now asleep");

    world.despawn(weight)?;
    assert!(!door_is_open_after(&mut world, 1)?, "the crate is smashed");
    println!("The door stayed open for the player, then for the crate, and shut when that was smashed.");
    Ok(())
}

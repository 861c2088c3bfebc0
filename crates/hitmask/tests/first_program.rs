//! The first program that a user writes.

use hitmask::prelude::*;

groups! { PLAYER_SKILL = 5, MONSTER = 6 }

#[test]
fn a_skill_moved_into_a_plant_enters_its_mask() -> Result<(), hitmask::Error> {
    let mut world = HitWorld::new();
    world.report(PLAYER_SKILL, MONSTER);
    let plant = world.spawn(Actor::fixed().volume(Volume::sphere(0.5, MONSTER)))?;
    let skill = world.spawn(Actor::kinematic().at(Vec3::X * 3.0).volume(Volume::sphere(0.2, PLAYER_SKILL)))?;
    let mut poller = Poller::new(&world);

    world.move_to(skill, Vec3::X * 0.5)?;
    world.step(1.0 / 60.0)?;
    assert!(poller.poll().hits(plant).entered(PLAYER_SKILL));
    Ok(())
}

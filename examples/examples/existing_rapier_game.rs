//! Adds hitmask to a game that already runs on rapier, with its character controller.
//!
//! The hero walks into a monster, dodge-rolls through it, and reaches a checkpoint.

use hitmask::prelude::*;
use hitmask::rapier3d::control::KinematicCharacterController;
use hitmask::rapier3d::prelude::*;

groups! { HERO = 0, MONSTER = 1, CHECKPOINT = 2 }

const DT: f32 = 1.0 / 60.0;

/// The game's own level, as it was before hitmask. Gives the hero and the monster.
fn build_level(rapier: &mut PhysicsWorld) -> [(RigidBodyHandle, ColliderHandle); 2] {
    rapier.insert_collider(ColliderBuilder::cuboid(8.0, 0.5, 8.0).translation(Vec3::Y * -0.5), None);
    [0.0, 2.0].map(|x| {
        let body = RigidBodyBuilder::kinematic_position_based().translation(Vec3::new(x, 0.92, 0.0));
        rapier.insert(body, ColliderBuilder::capsule_y(0.5, 0.4))
    })
}

fn walk(world: &mut HitWorld, hero: ActorId, speed: f32) -> Result<(), hitmask::Error> {
    let pose = world.pose(hero).ok_or(hitmask::Error::StaleActor(hero))?;
    let (shape, wish) = (Capsule::new_y(0.5, 0.4), Vec3::new(speed, -1.0, 0.0) * DT);
    let controller = KinematicCharacterController::default();
    // The filter leaves out the hero, and whatever the hero passes through.
    let moved = controller.move_shape(DT, &world.query_filter(hero)?.queries(), &shape, &pose, wish, |_| {});
    world.move_to(hero, pose.translation + moved.translation)?;
    // This takes the place of rapier's own step.
    world.step(DT)
}

fn main() -> Result<(), hitmask::Error> {
    let mut world = HitWorld::new();
    world.report(HERO, MONSTER | CHECKPOINT);
    let [hero, monster] = build_level(world.rapier_mut());
    let hero = world.spawn(Actor::from_body(hero.0).volume(Volume::collider(hero.1, HERO)))?;
    world.spawn(Actor::from_body(monster.0).volume(Volume::collider(monster.1, MONSTER)))?;
    world.spawn(Actor::fixed().at(Vec3::new(4.0, 1.0, 0.0)).volume(Volume::sphere(1.0, CHECKPOINT)))?;
    let mut poller = Poller::new(&world);
    // Rapier's queries see a collider from the first step after it was added.
    world.step(0.0)?;

    (0..45).try_for_each(|_| walk(&mut world, hero, 2.0))?;
    assert_eq!(poller.poll().hits(hero).touching_mask(), MONSTER, "the monster blocks the way");

    world.pass_through(HERO, MONSTER);
    (0..30).try_for_each(|_| walk(&mut world, hero, 6.0))?;
    world.block(HERO, MONSTER);
    let hits = poller.poll().hits(hero);
    assert!(hits.exited(MONSTER) && hits.entered(CHECKPOINT));
    println!("The hero bumped the monster, rolled through it and reached the checkpoint.");
    Ok(())
}

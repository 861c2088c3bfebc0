//! Hitmask beside an ECS (hecs): an arrow hurts the first goblin in its way, and is used up.
//!
//! Each entity has its actor as a component, and each actor has its entity as user data.

use hecs::{Entity, World};
use hitmask::prelude::*;
use hitmask::{Error, Frame};

groups! { ARROW = 0, GOBLIN = 1 }

struct Health(i32);
struct Power(i32);

fn spawn(ecs: &mut World, world: &mut HitWorld, actor: Actor, part: impl hecs::Component) -> Result<Entity, Error> {
    let entity = ecs.reserve_entity();
    let actor = world.spawn(actor.user_data(entity.to_bits().get()))?;
    ecs.spawn_at(entity, (actor, part));
    Ok(entity)
}

/// Hurts each victim by the power of what has hit it. Gives the spent arrows and the dead.
fn damage_system(ecs: &World, frame: &Frame) -> Vec<Entity> {
    let mut gone = Vec::new();
    for (victim, &actor, health) in &mut ecs.query::<(Entity, &ActorId, &mut Health)>() {
        for arrow in frame.hits(actor).found().filter_map(|touch| Entity::from_bits(touch.other().user_data())) {
            health.0 -= ecs.get::<&Power>(arrow).map_or(0, |power| power.0);
            gone.push(arrow);
        }
        gone.extend((health.0 <= 0).then_some(victim));
    }
    gone
}

fn despawn_system(ecs: &mut World, world: &mut HitWorld, gone: Vec<Entity>) -> Result<(), Error> {
    for entity in gone {
        if let Ok(actor) = ecs.remove_one::<ActorId>(entity) {
            world.despawn(actor)?;
            ecs.despawn(entity).expect("it had a component");
        }
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let (mut ecs, mut world) = (World::new(), HitWorld::new());
    world.report(ARROW, GOBLIN);
    let goblin = |x: f32| Actor::kinematic().at(Vec3::X * x).volume(Volume::capsule(0.4, 0.3, GOBLIN));
    let near = spawn(&mut ecs, &mut world, goblin(5.0), Health(30))?;
    let far = spawn(&mut ecs, &mut world, goblin(8.0), Health(30))?;
    for x in [0.0, -3.0, -6.0] {
        let tip = Volume::sphere(0.05, ARROW).stopped_by(GOBLIN);
        spawn(
            &mut ecs,
            &mut world,
            Actor::kinematic().at(Vec3::X * x).velocity(Vec3::X * 60.0).volume(tip),
            Power(20),
        )?;
    }

    let mut poller = Poller::new(&world);
    for _ in 0..30 {
        world.step(1.0 / 60.0)?;
        let gone = damage_system(&ecs, poller.poll());
        despawn_system(&mut ecs, &mut world, gone)?;
    }
    assert!(!ecs.contains(near));
    assert_eq!(ecs.get::<&Health>(far).map(|health| health.0), Ok(10));
    assert_eq!(world.actors().count(), 1);
    println!("Two arrows killed the near goblin, and the third hurt the far one.");
    Ok(())
}

//! The system that makes a step, and delivers what came of it.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_time::Time;
use bevy_transform::components::Transform;

use crate::components::{HitModel, HitTimeScale, Hitbox, Hurtable, Move, Teleport, Tracked};
use crate::mirror::{Mirror, Outcome, TouchEvent};
use crate::notices;

type Edited = Or<(Changed<Hitbox>, Changed<HitModel>, Changed<Hurtable>, Changed<HitTimeScale>)>;
type Moved = (With<Tracked>, Changed<Transform>);
type Changes<'w, 's, 'a> = (Query<'w, 's, Entity, Edited>, Query<'w, 's, (Entity, &'a Transform), Moved>);

/// It has the whole world, so that observers run within it and find masks, health and
/// [`HitQuery`](crate::HitQuery) up to date.
pub(crate) fn step(world: &mut World, changes: &mut SystemState<Changes<'static, 'static, 'static>>) -> Result {
    let notices = notices::take(world);
    let dt = world.get_resource::<Time>().map_or(0.0, Time::delta_secs);
    let outcome = world.resource_scope(|world, mut mirror: Mut<Mirror>| -> Result<Outcome> {
        let (edited, moved) = changes.get(world)?;
        mirror.follow(world, &notices, edited.iter(), moved.iter());
        Ok(mirror.step(world, dt)?)
    })?;

    // Any of these writes may run an observer of the game's, which may despawn anything.
    for &entity in notices.teleported_to.keys() {
        edit(world, entity, |found| found.remove::<Teleport>());
    }
    for entity in outcome.to_track {
        edit(world, entity, |found| found.insert(Tracked));
    }
    for entity in outcome.proxies {
        edit(world, entity, |found| found.insert(Visibility::Hidden));
    }
    for entity in outcome.ended_moves {
        edit(world, entity, |found| found.remove::<Move>());
    }

    for event in outcome.touches {
        match event {
            TouchEvent::Found(found) => deliver(world, found),
            TouchEvent::Lost(lost) => deliver(world, lost),
        }
    }
    outcome.hits.into_iter().for_each(|hit| deliver(world, hit));
    outcome.stops.into_iter().for_each(|stop| deliver(world, stop));
    Ok(())
}

fn edit(
    world: &mut World,
    entity: Entity,
    edit: impl for<'a, 'w> FnOnce(&'a mut EntityWorldMut<'w>) -> &'a mut EntityWorldMut<'w>,
) {
    if let Ok(mut found) = world.get_entity_mut(entity) {
        edit(&mut found);
    }
}

/// Observers are not told about an entity that is gone, so that they can act on their target without checking.
fn deliver<E>(world: &mut World, event: E)
where
    E: for<'a> EntityEvent<Trigger<'a>: Default> + Message + Clone,
{
    if world.get_entity(event.event_target()).is_ok() {
        world.trigger(event.clone());
        world.flush();
    }
    world.write_message(event);
}

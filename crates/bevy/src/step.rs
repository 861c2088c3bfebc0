//! The system that makes a step and delivers what came of it, and those that show moves between steps.

use bevy_camera::visibility::Visibility;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_time::Time;
use bevy_transform::components::Transform;

use crate::components::{
    HitLag, HitModel, HitProgress, HitSprite, HitTeam, HitTimeScale, HitWeapon, Hitbox, Hurtable, Move, QueuedMove,
    Teleport,
};
use crate::mirror::{Mirror, MoveChange, Outcome, TouchEvent};
use crate::{notices, propagate};

type Edited = Or<(
    Changed<Hitbox>,
    Changed<HitModel>,
    Changed<HitSprite>,
    Changed<Hurtable>,
    Changed<HitTimeScale>,
    Changed<HitTeam>,
    Changed<HitLag>,
)>;
type Moved = (With<HitProgress>, Changed<Transform>);
/// The plugin's own writes are not marked as changes.
type Loaded = (Changed<HitProgress>, Allow<Disabled>);
type Changes<'w, 's, 'a> = (
    Query<'w, 's, Entity, Edited>,
    Query<'w, 's, (Entity, &'a Transform), Moved>,
    Query<'w, 's, (Entity, Ref<'a, HitProgress>), Loaded>,
);

/// It has the whole world, so that observers run within it and find masks, health and
/// [`HitQuery`](crate::HitQuery) up to date.
pub(crate) fn step(
    world: &mut World,
    changes: &mut SystemState<Changes<'static, 'static, 'static>>,
    placed: &mut propagate::Placed,
) -> Result {
    let mut notices = notices::take(world);
    let dt = world.get_resource::<Time>().map_or(0.0, Time::delta_secs);
    let (outcome, is_after_propagation) = world.resource_scope(|world, mut mirror: Mut<Mirror>| -> Result<_> {
        let (edited, moved, loaded) = changes.get(world)?;
        for (entity, _) in loaded.iter().filter(|(_, progress)| progress.0.is_some() || !progress.is_added()) {
            notices.note_loaded(entity);
        }
        mirror.follow(world, &notices, edited.iter(), moved.iter());
        Ok((mirror.step(world, &notices, dt)?, mirror.is_after_animation))
    })?;

    // Any of these writes may run an observer of the game's, which may despawn anything.
    let may_move = outcome.may_move_entities();
    notices.teleported_to.keys().for_each(|&entity| edit(world, entity, |found| found.remove::<Teleport>()));
    apply(world, outcome);
    if is_after_propagation && may_move {
        propagate::since(world, notices::last_step(world), placed);
    }
    Ok(())
}

fn apply(world: &mut World, outcome: Outcome) {
    for entity in outcome.to_track {
        edit(world, entity, |found| found.insert_if_new(HitProgress::default()));
    }
    for entity in outcome.weapons {
        edit(world, entity, |found| found.insert_if_new(HitWeapon));
    }
    for entity in outcome.proxies {
        edit(world, entity, |found| found.insert(Visibility::Hidden));
    }
    for (entity, bundle) in outcome.launched {
        edit(world, entity, |found| found.insert(bundle));
    }
    outcome.moves.into_iter().for_each(|(entity, change)| change_move(world, entity, change));

    outcome.ready.into_iter().for_each(|ready| deliver(world, ready));
    for event in outcome.touches {
        match event {
            TouchEvent::Found(found) => deliver(world, found),
            TouchEvent::Lost(lost) => deliver(world, lost),
        }
    }
    outcome.hits.into_iter().for_each(|hit| deliver(world, hit));
    outcome.stops.into_iter().for_each(|stop| deliver(world, stop));
    outcome.marks.into_iter().for_each(|mark| deliver(world, mark));
    outcome.landed.into_iter().for_each(|entity| _ = world.try_despawn(entity));
}

/// What an observer has given the fighter since the step is newer, and stays.
fn change_move(world: &mut World, entity: Entity, change: MoveChange) {
    let is_new = |world: &World| notices::has_new_moves(world, entity);
    match change {
        MoveChange::Ended if !is_new(world)[0] => edit(world, entity, |found| found.remove::<Move>()),
        MoveChange::Dequeued if !is_new(world)[1] => edit(world, entity, |found| found.remove::<QueuedMove>()),
        MoveChange::Started(next) if !is_new(world)[0] => notices::start_queued_move(world, entity, *next),
        _ => {}
    }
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

/// Bevy has advanced its animations, and has yet to pose anything by them.
pub(crate) fn keep_animations_in_time(world: &mut World) {
    world.resource_scope(|world, mut mirror: Mut<Mirror>| mirror.keep_animations_in_time(world));
}

/// Bevy has posed its figures, and has yet to propagate their transforms.
pub(crate) fn pose_bones(world: &mut World) {
    world.resource_scope(|world, mut mirror: Mut<Mirror>| mirror.pose_bones(world));
}

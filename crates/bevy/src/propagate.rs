//! Places what has been spawned or moved within a step, which comes after Bevy has propagated the frame's transforms.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

use crate::family::with_ancestors;

pub(crate) type Placed = QueryState<(Entity, Ref<'static, Transform>, Option<Ref<'static, ChildOf>>)>;

/// Sets the `GlobalTransform` of each entity whose place or parent has changed since this tick, and of all under those.
pub(crate) fn since(world: &mut World, tick: Tick, placed: &mut Placed) {
    let now = world.change_tick();
    let is_new = |changed: Tick| changed.is_newer_than(tick, now);
    let moved = placed.iter(world).filter(|(_, transform, parent)| {
        is_new(transform.last_changed()) || parent.as_ref().is_some_and(|it| is_new(it.last_changed()))
    });
    let moved: EntityHashSet = moved.map(|(entity, ..)| entity).collect();
    let is_topmost = |&entity: &Entity| with_ancestors(world, entity).skip(1).all(|above| !moved.contains(&above));
    let mut open: Vec<Entity> = moved.iter().copied().filter(is_topmost).collect();
    while let Some(entity) = open.pop() {
        let above = world.get::<ChildOf>(entity).and_then(|it| world.get::<GlobalTransform>(it.parent()));
        let place = world.get::<Transform>(entity).map(|&local| above.copied().unwrap_or_default() * local);
        if let Some((mut global, place)) = world.get_mut::<GlobalTransform>(entity).zip(place) {
            global.set_if_neq(place);
            open.extend(world.get::<Children>(entity).into_iter().flatten());
        }
    }
}

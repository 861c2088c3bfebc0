//! Walks up and down Bevy's hierarchy, which may have cycles.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;

use crate::components::Hurtable;

/// More ancestors than this are taken for a cycle of `ChildOf`, which Bevy allows.
pub(crate) const MOST_ANCESTORS: usize = 4096;

/// A fighter and all under it, nearest first, but for the other victims and what is under those.
pub(crate) fn own_family(world: &World, fighter: Entity) -> impl Iterator<Item = Entity> {
    let mut open = VecDeque::from([fighter]);
    std::iter::from_fn(move || {
        let children = world.get::<Children>(*open.front()?).into_iter().flatten();
        open.extend(children.filter(|&&child| child != fighter && world.get::<Hurtable>(child).is_none()));
        open.pop_front()
    })
}

/// The entity, its parent, and so on upwards. It ends after [`MOST_ANCESTORS`].
pub(crate) fn with_ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&below| Some(world.get::<ChildOf>(below)?.parent())).take(MOST_ANCESTORS)
}

//! Gives the moves of a cloned fighter his own cloned weapons.
//!
//! Bevy maps a component's entities as it copies that, when the fighter's descendants have no clones yet.

use bevy_ecs::entity::{ComponentCloneCtx, EntityHashMap, SourceComponent};
use bevy_ecs::prelude::*;

use crate::components::{Move, QueuedMove};
use crate::family::with_ancestors;
use crate::notices;

/// Copies a move once its fighter's children have their clones. [`map_deep_weapons`] does the rest.
pub(crate) fn clone_with_weapons<C: Component + Clone>(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    let Some(mut component) = source.read::<C>().cloned() else { return };
    let (original, clone) = (context.source(), context.target());
    context.queue_deferred(move |world, mut mapper| {
        C::map_entities(&mut component, &mut mapper);
        world.entity_mut(clone).insert(component);
        notices::note_clone(world, [original, clone]);
    });
}

/// Swaps each weapon that is still the original's for the entity in the same place under the clone.
pub(crate) fn map_deep_weapons(world: &mut World, [original, clone]: [Entity; 2]) {
    let moves = world.get::<Move>(clone).into_iter().chain(world.get::<QueuedMove>(clone).map(|it| &it.next));
    let weapons = moves.flat_map(|it| &it.windows).map(|window| window.weapon);
    let mut twins: EntityHashMap<Entity> =
        weapons.filter_map(|it| Some((it, twin(world, it, [original, clone])?))).collect();
    if let Some(mut fighter) = world.get_entity_mut(clone).ok().filter(|_| !twins.is_empty()) {
        fighter.modify_component(|it: &mut Move| Component::map_entities(it, &mut twins));
        fighter.modify_component(|it: &mut QueuedMove| Component::map_entities(it, &mut twins));
    }
}

fn twin(world: &World, weapon: Entity, [original, clone]: [Entity; 2]) -> Option<Entity> {
    let lineage: Vec<Entity> = with_ancestors(world, weapon).collect();
    let lineage = &lineage[..=lineage.iter().position(|&it| it == original)?];
    lineage.windows(2).rev().try_fold(clone, |above, pair| {
        let place = world.get::<Children>(pair[1])?.iter().position(|child| child == pair[0])?;
        world.get::<Children>(above)?.get(place).copied()
    })
}

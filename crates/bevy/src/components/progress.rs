//! What a saved scene needs to go on with a fight.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::prelude::*;
use hitmask::{ActorId, HitState, SavedFighter};
use serde::{Deserialize, Serialize};

/// How far this entity's move and stun have run, and whom its swings have hit. Save it with the rest of a scene.
///
/// The plugin keeps it on every entity that it follows, which includes the ancestors and the bones of hitboxes. When a
/// scene writes it, the entity goes on from that state, and jumps to its place with no sweep.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[component(on_insert = crate::notices::note_loading, map_entities)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hitmask"]
pub struct HitProgress(pub(crate) Option<Box<Progress>>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Progress {
    /// While it is stunned or recovering.
    pub state: Option<HitState>,
    pub fighter: Option<SavedFighter>,
    /// The bits of the entity of each actor that `fighter` names.
    pub entities: Vec<(ActorId, u64)>,
    /// The tags by which `fighter` knows its `Move` and its `QueuedMove`.
    pub moves: (Option<u64>, Option<u64>),
    /// The node of the animation graph that its `Move` keeps in time.
    pub animation: Option<u32>,
}

impl MapEntities for HitProgress {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        for (_, bits) in self.0.iter_mut().flat_map(|progress| &mut progress.entities) {
            *bits = Entity::try_from_bits(*bits).map_or(*bits, |entity| mapper.get_mapped(entity).to_bits());
        }
    }
}

/// The game has given the entity a new attack or move. A scene that is saved before the next step must start that anew.
pub(super) fn forget_swings(mut world: DeferredWorld, HookContext { entity, relationship_hook_mode, .. }: HookContext) {
    if !matches!(relationship_hook_mode, RelationshipHookMode::Skip)
        && !crate::notices::is_starting_queued_move(&world, entity)
        && let Some(mut progress) = world.get_mut::<HitProgress>(entity)
    {
        progress.bypass_change_detection().0.iter_mut().for_each(|progress| progress.fighter = None);
    }
}

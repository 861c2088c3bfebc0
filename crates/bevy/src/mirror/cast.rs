//! Which entity each actor of a recording was. An entity that is despawned takes its `Name` with it, so that is copied.

use std::collections::{BTreeMap, VecDeque};

use bevy_ecs::prelude::*;
use hitmask::{ActorId, HitWorld};

/// So many actors that have left the world are remembered.
const MOST_DEPARTED: usize = 10_000;

#[derive(Default)]
pub(crate) struct Cast {
    members: BTreeMap<ActorId, (Entity, Option<Name>)>,
    /// Those whose names are yet to be read.
    arrived: Vec<ActorId>,
    /// Earliest first.
    departed: VecDeque<ActorId>,
}

impl Cast {
    pub(super) fn arrive(&mut self, actor: ActorId, entity: Entity) {
        self.members.insert(actor, (entity, None));
        self.arrived.push(actor);
    }

    pub(super) fn depart(&mut self, actor: ActorId) {
        self.departed.push_back(actor);
        if self.departed.len() > MOST_DEPARTED {
            self.departed.pop_front().map(|oldest| self.members.remove(&oldest));
        }
    }

    pub(super) fn read_names(&mut self, ecs: &World) {
        for actor in self.arrived.drain(..) {
            self.members.entry(actor).and_modify(|(entity, name)| *name = ecs.get::<Name>(*entity).cloned());
        }
    }

    /// An entity's actor: the one in the world, or else one that it has had.
    pub fn actor(&self, world: &HitWorld, entity: Entity) -> Option<ActorId> {
        let its_actors = self.members.iter().filter(|(_, member)| member.0 == entity).map(|(&actor, _)| actor);
        its_actors.max_by_key(|&actor| world.contains(actor))
    }

    /// Each actor, its entity, and the name that this had as it came.
    #[cfg(feature = "record")]
    pub fn members(&self) -> impl Iterator<Item = (ActorId, Entity, Option<&Name>)> {
        self.members.iter().map(|(&actor, (entity, name))| (actor, *entity, name.as_ref()))
    }
}

//! The entities that wait to be refreshed.

use std::collections::VecDeque;

use bevy_ecs::entity::{Entity, EntityHashSet};

/// Each entity waits at most once, in the order of its coming, and can be taken out of turn.
#[derive(Default)]
pub(super) struct Queue {
    /// This may still list entities that have been taken.
    order: VecDeque<Entity>,
    waiting: EntityHashSet,
}

impl Queue {
    pub fn push(&mut self, entity: Entity) {
        if self.waiting.insert(entity) {
            self.order.push_back(entity);
        }
    }

    #[inline]
    pub fn extend(&mut self, entities: impl IntoIterator<Item = Entity>) {
        entities.into_iter().for_each(|entity| self.push(entity));
    }

    /// The entity whose turn it is. The caller must [`take`](Self::take) it.
    pub fn next(&mut self) -> Option<Entity> {
        std::iter::from_fn(|| self.order.pop_front()).find(|entity| self.waiting.contains(entity))
    }

    /// Returns whether it was waiting.
    pub fn take(&mut self, entity: Entity) -> bool {
        self.waiting.remove(&entity)
    }
}

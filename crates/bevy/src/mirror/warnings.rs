//! Warnings about entities, each given once.

use std::fmt;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

/// A kind of mistake. An entity is warned of each only once, since the same mistake tends to recur in every frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Transform,
    Hierarchy,
    Owner,
    Shape,
    UnevenScale,
    Bone,
    Hurtable,
    UnmatchedPart,
    Attack,
    Move,
    TimeScale,
    Verdict,
    Order,
    SpriteClip,
}

#[derive(Default)]
pub(super) struct Warnings(EntityHashMap<Vec<Fault>>);

impl Warnings {
    pub fn warn(&mut self, ecs: &World, entity: Entity, fault: Fault, what: impl fmt::Display) {
        let given = self.0.entry(entity).or_default();
        if !given.contains(&fault) {
            given.push(fault);
            tracing::warn!("{}: {what}", Label(entity, ecs.get::<Name>(entity)));
        }
    }

    pub fn forget(&mut self, entity: Entity) {
        self.0.remove(&entity);
    }
}

/// Prints an entity by its name, if it has one.
pub(crate) struct Label<'a>(pub Entity, pub Option<&'a Name>);

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Some(name) => write!(f, "{:?} ({})", name.as_str(), self.0),
            None => write!(f, "entity {}", self.0),
        }
    }
}

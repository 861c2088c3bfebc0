//! Keeps a [`HitWorld`] in step with Bevy's entities.
//!
//! Each entity with one of the plugin's components has a *node*, which is one kinematic actor. So has each of its
//! ancestors and its owner. A child's actor is attached to its parent's, and given its local `Transform`, so a sweep
//! follows the arc of every joint above it.
//!
//! An entity that has only moved takes a *shortcut*: one lookup and one call. For any other change it is *refreshed*:
//! its components are compared with what its node has, and what differs is set. There are two passes. The first puts
//! what is new or teleported where its sweep starts, while all else is still where the last step left it. The second
//! moves everything to where it is now.

mod binding;
mod fights;
mod hitbox;
mod model;
mod nodes;
mod outcome;
mod placing;
mod queue;
mod refresh;
mod warnings;

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::{HitWorld, Poller};

use crate::components::HitMasks;
use crate::notices::Notices;
use fights::Fights;
use model::Bones;
use nodes::Nodes;
use placing::Shortcuts;
use queue::Queue;
use refresh::Refreshed;
use warnings::Warnings;

pub(crate) use fights::Judge;
pub(crate) use outcome::{Outcome, TouchEvent};
pub(crate) use warnings::Label;

#[derive(Resource)]
pub(crate) struct Mirror {
    pub world: HitWorld,
    pub nodes: Nodes,
    poller: Poller,
    shortcuts: Shortcuts,
    bones: Bones,
    fights: Fights,
    warnings: Warnings,
    to_refresh: Queue,
    /// The entities whose parents or owners form a cycle. A change to any other entity may break it.
    in_cycles: EntityIndexSet,
    /// The entities whose `HitMasks` may be out of date though their actors' masks have not changed.
    stale_masks: Vec<Entity>,
    outcome: Outcome,
}

impl Mirror {
    pub fn new(world: HitWorld, judge: Option<Judge>) -> Self {
        Self {
            // Events are read from the world, so the poller keeps none.
            poller: Poller::with_event_capacity(&world, 0),
            fights: Fights::new(&world, judge),
            world,
            nodes: Nodes::default(),
            shortcuts: Shortcuts::default(),
            bones: Bones::default(),
            warnings: Warnings::default(),
            to_refresh: Queue::default(),
            in_cycles: EntityIndexSet::default(),
            stale_masks: Vec::new(),
            outcome: Outcome::default(),
        }
    }

    /// Takes in all that the game has done since the last step.
    pub fn follow<'a>(
        &mut self,
        ecs: &World,
        notices: &Notices,
        edited: impl Iterator<Item = Entity>,
        moved: impl Iterator<Item = (Entity, &'a Transform)>,
    ) {
        self.first_pass(ecs, notices, edited);
        moved.for_each(|(entity, transform)| {
            if !self.shortcuts.try_move(&mut self.world, entity, transform) && self.nodes.get(entity).is_some() {
                self.to_refresh.push(entity);
            }
            self.to_refresh.extend(self.bones.pose(&mut self.world, entity, transform));
        });
        self.second_pass(ecs);

        self.fights.follow(ecs, notices, &self.world, &self.nodes, &mut self.warnings);
        for entity in self.nodes.release_unused(&mut self.world) {
            self.shortcuts.set(entity, None);
            self.warnings.forget(entity);
            self.stale_masks.push(entity);
        }
    }

    /// Steps the world, and writes the masks and the health that have changed. That runs no observer.
    pub fn step(&mut self, ecs: &mut World, dt: f32) -> Result<Outcome, hitmask::Error> {
        let hits = self.fights.step(ecs, &mut self.world, dt, &self.nodes, &mut self.warnings)?;
        self.fights.write_victims(ecs);
        self.write_masks(ecs);
        let mut outcome =
            Outcome { hits, ended_moves: self.fights.take_ended_moves(), ..std::mem::take(&mut self.outcome) };
        outcome.add_touches(&self.world, &self.nodes);
        self.nodes.forget_released();
        Ok(outcome)
    }

    fn write_masks(&mut self, ecs: &mut World) {
        let (frame, nodes, stale) = (self.poller.poll(), &self.nodes, std::mem::take(&mut self.stale_masks));
        let of_node = |entity| nodes.get(entity).map(|node| HitMasks::of(frame.hits(node.actor))).unwrap_or_default();
        let mut write = |entity, masks: HitMasks| ecs.get_mut::<HitMasks>(entity).map(|mut it| it.set_if_neq(masks));
        stale.into_iter().for_each(|entity| _ = write(entity, of_node(entity)));
        for hits in frame.changed() {
            let (entity, masks) = (nodes.entity(&self.world, hits.actor()), HitMasks::of(hits));
            write(entity, masks);
            // An edge lasts one step.
            self.stale_masks.extend(masks.has_edges().then_some(entity));
        }
    }
}

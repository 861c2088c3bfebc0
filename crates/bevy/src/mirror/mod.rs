//! Keeps a [`HitWorld`] in step with Bevy's entities.
//!
//! Each entity with one of the plugin's components has a *node*, which is one kinematic actor. So has each of its
//! ancestors and its owner. A child's actor is attached to its parent's, and given its local `Transform`, so a sweep
//! follows the arc of every joint above it. An entity that is a bone of a model is attached to that model's tree
//! instead, so that it follows a move's clip too.
//!
//! An entity that has only moved takes a *shortcut*: one lookup and one call. For any other change it is *refreshed*:
//! its components are compared with what its node has, and what differs is set. There are two passes. The first puts
//! what is new or teleported where its sweep starts, while all else is still where the last step left it. The second
//! moves everything to where it is now.

mod arriving;
mod binding;
mod bones;
mod cast;
mod cuts;
mod fights;
mod hitbox;
mod model;
mod nodes;
mod outcome;
mod owners;
mod placing;
mod queue;
mod refresh;
mod rig;
mod sprite;
mod warnings;

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use hitmask::{Error, HitWorld, Miss, MissCause, Poller};

use crate::components::{HitMasks, HitSpriteFrame};
use crate::edges::Edges;
use crate::notices::Notices;
use bones::Bones;
use fights::{Fights, Stage};
use nodes::Nodes;
use placing::Shortcuts;
use queue::Queue;
use refresh::Refreshed;
use warnings::Warnings;

pub(crate) use fights::Judge;
pub(crate) use outcome::{MoveChange, Outcome, TouchEvent};
pub(crate) use warnings::Label;

#[derive(Resource)]
pub(crate) struct Mirror {
    pub world: HitWorld,
    pub nodes: Nodes,
    /// Whether the step comes after Bevy has animated and propagated the frame that it is for.
    pub is_after_animation: bool,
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
    /// The entities whose hitboxes are on for this step alone, having been so only between two steps.
    blinking: EntityIndexSet,
    /// The entities that have frame data.
    sprites: EntityIndexSet,
    outcome: Outcome,
}

impl Mirror {
    pub fn new(world: HitWorld, judge: Option<Judge>, is_after_animation: bool, records: bool) -> Self {
        Self {
            // Events are read from the world, so the poller keeps none.
            poller: Poller::with_event_capacity(&world, 0),
            fights: Fights::new(&world, judge),
            world,
            is_after_animation,
            nodes: Nodes::new(records),
            shortcuts: Shortcuts::default(),
            bones: Bones::default(),
            warnings: Warnings::default(),
            to_refresh: Queue::default(),
            in_cycles: EntityIndexSet::default(),
            stale_masks: Vec::new(),
            blinking: EntityIndexSet::default(),
            sprites: EntityIndexSet::default(),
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
        self.add_rigs(ecs, notices);

        let stage = Stage { ecs, world: &self.world, nodes: &self.nodes };
        self.fights.follow(stage, notices, &mut self.warnings, &mut self.outcome);
        for entity in self.nodes.release_unused(&mut self.world) {
            self.shortcuts.set(entity, None);
            self.warnings.forget(entity);
            self.stale_masks.push(entity);
        }
    }

    pub fn has_moves(&self) -> bool {
        self.fights.has_moves()
    }

    /// Whether the entity's model has found its scene.
    pub fn has_bones(&self, entity: Entity) -> bool {
        self.nodes.get(entity).and_then(|node| node.model.as_ref()).is_some_and(|model| !model.bones().is_empty())
    }

    /// The entity of the bone of this name in an entity's model.
    pub fn bone(&self, entity: Entity, name: &str) -> Option<Entity> {
        let model = self.nodes.get(entity)?.model.as_ref()?;
        model.bone(model.skeleton.figure.model.tree().find(name)?)
    }

    pub fn move_time(&self, entity: Entity) -> Option<f32> {
        self.fights.move_time(self.nodes.get(entity)?.actor)
    }

    pub fn why_missed(&self, swinger: Entity, target: Entity) -> Result<Miss, Error> {
        let cast = self.nodes.cast.as_ref().ok_or(Error::NothingRecorded)?;
        let Some(swinger) = cast.actor(&self.world, swinger) else { return Ok(MissCause::NoSwing.into()) };
        let about = |entity: Entity| match cast.actor(&self.world, entity) {
            Some(actor) => self.fights.why_missed(&self.world, swinger, actor),
            None => Ok(MissCause::NoHurtbox.into()),
        };
        let mut answer = about(target)?;
        // The library knows the hitboxes under an entity as that entity's only if it is a victim.
        if answer.cause == MissCause::NoHurtbox {
            let rank = |miss: &Miss| (miss.cause == MissCause::NoHurtbox, miss.gap.unwrap_or(f32::INFINITY));
            let below = self.nodes.with_descendants(target, |_| true).into_iter();
            for miss in below.filter(|&it| self.nodes[it].volumes() != [None; 3]).map(about) {
                answer = Some(miss?).filter(|miss| rank(miss) < rank(&answer)).unwrap_or(answer);
            }
        }
        Ok(answer)
    }

    pub fn keep_animations_in_time(&mut self, ecs: &mut World) {
        self.fights.keep_animations_in_time(ecs);
    }

    pub fn pose_bones(&mut self, ecs: &mut World) {
        self.fights.pose_bones(ecs, &mut self.bones);
    }

    /// Steps the world, and writes the components that have changed. That runs no observer.
    pub fn step(&mut self, ecs: &mut World, notices: &Notices, dt: f32) -> Result<Outcome, Error> {
        let Self { world, nodes, fights, bones, warnings, outcome, .. } = self;
        fights.step(ecs, world, nodes, (&notices.orders, dt), warnings, outcome)?;
        fights.conclude(ecs, world, nodes, bones, outcome);
        if self.is_after_animation {
            outcome.has_posed = fights.correct_bones(ecs, bones);
        }
        self.write_masks(ecs);
        self.write_sprite_frames(ecs);
        let mut outcome = std::mem::take(&mut self.outcome);
        outcome.add_touches(&self.world, &self.nodes);
        self.nodes.forget_released();
        self.nodes.cast.iter_mut().for_each(|cast| cast.read_names(ecs));
        Ok(outcome)
    }

    fn write_masks(&mut self, ecs: &mut World) {
        let (frame, nodes, stale) = (self.poller.poll(), &self.nodes, std::mem::take(&mut self.stale_masks));
        ecs.resource_scope(|ecs, mut edges: Mut<Edges>| {
            let mut write =
                |entity, masks: HitMasks| ecs.get_mut::<HitMasks>(entity).map(|mut it| it.set_if_neq(masks));
            edges.begin_step();
            for entity in stale {
                let masks = nodes.get(entity).map(|node| HitMasks::of(frame.hits(node.actor)));
                write(entity, masks.unwrap_or_default());
                masks.is_none().then(|| edges.forget(entity));
            }
            for hits in frame.changed() {
                let (entity, masks) = (nodes.entity(hits.actor()), HitMasks::of(hits));
                if write(entity, masks).is_some() && masks.has_edges() {
                    // The next step clears `entered` and `exited`.
                    self.stale_masks.push(entity);
                    edges.note(entity, &masks);
                }
            }
        });
    }

    fn write_sprite_frames(&mut self, ecs: &mut World) {
        self.sprites.retain(|&entity| {
            let number =
                self.nodes.get(entity).filter(|node| node.sprite.is_some()).map(|node| self.world.sprite(node.actor));
            if let Some((mut frame, number)) = ecs.get_mut::<HitSpriteFrame>(entity).zip(number.flatten()) {
                frame.set_if_neq(HitSpriteFrame(number as usize));
            }
            number.is_some()
        });
    }
}

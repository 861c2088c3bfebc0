//! Gives victims, attacks and moves to the library's `Combat`, and takes its hits.

mod drawing;
mod flights;
mod hits;
mod making;
mod moves;
mod saving;
mod victims;

use std::sync::Arc;

use bevy_ecs::entity::{EntityHashSet, EntityIndexMap};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use hitmask::{ActorId, Combat, Error, HitWorld, Miss, Query, Verdict};

use super::Outcome;
use super::bones::Bones;
use super::nodes::Nodes;
use super::warnings::{Fault, Warnings};
use crate::commands::Order;
use crate::components::{Attack, HitLag, HitModel, HitProgress, HitSprite, HitTeam, HitTimeScale, Hitbox};
use crate::events::{Hit, MarkReached};
use crate::notices::Notices;
use flights::Flights;
use hits::Teller;
use moves::Moves;
use saving::Saves;
use victims::Victims;

pub(super) use making::animations_to_cast;

pub(crate) type Judge = Arc<dyn Fn(&mut Hit, &World) -> Verdict + Send + Sync>;

pub(super) struct Fights {
    combat: Combat,
    judge: Option<Judge>,
    /// The entities that have been refreshed for this step.
    noted: EntityIndexMap<Noted>,
    victims: Victims,
    /// The entities whose `Attack` has been started.
    attackers: EntityHashSet,
    /// The entities whose actors have a team or a lag.
    enrolled: EntityHashSet,
    moves: Moves,
    flights: Flights,
    saves: Saves,
}

#[derive(Clone, Copy, Default)]
struct Noted {
    has_new_hurtboxes: bool,
    has_new_swing: bool,
}

/// What a change to combat has to read.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub ecs: &'a World,
    pub world: &'a HitWorld,
    pub nodes: &'a Nodes,
}

/// One entity on the stage.
#[derive(Clone, Copy)]
struct Fighter<'a> {
    stage: Stage<'a>,
    entity: Entity,
    actor: ActorId,
}

impl Fights {
    pub fn new(world: &HitWorld, judge: Option<Judge>) -> Self {
        Self {
            combat: Combat::new(world),
            judge,
            noted: EntityIndexMap::default(),
            victims: Victims::default(),
            attackers: EntityHashSet::default(),
            enrolled: EntityHashSet::default(),
            moves: Moves::default(),
            flights: Flights::default(),
            saves: Saves::default(),
        }
    }

    /// Any of the entity's components may have changed.
    pub fn note(&mut self, entity: Entity) {
        self.noted.entry(entity).or_default();
    }

    /// A hurtbox of this victim has come, gone or been renamed.
    pub fn note_hurtboxes(&mut self, victim: Entity) {
        self.noted.entry(victim).or_default().has_new_hurtboxes = true;
    }

    /// The entity's hitbox has been switched on.
    pub fn note_new_swing(&mut self, entity: Entity) {
        self.noted.entry(entity).or_default().has_new_swing = true;
    }

    pub fn move_time(&self, actor: ActorId) -> Option<f32> {
        self.combat.move_time(actor, 0.0)
    }

    pub fn why_missed(&self, world: &HitWorld, swinger: ActorId, target: ActorId) -> Result<Miss, Error> {
        self.combat.why_missed(world, swinger, target)
    }

    /// Has combat match the noted entities. Every node must be up to date.
    pub fn follow(&mut self, stage: Stage<'_>, notices: &Notices, warnings: &mut Warnings, outcome: &mut Outcome) {
        let ecs = stage.ecs;
        notices.old_clips.iter().for_each(|&clip| self.moves.bakery.forget(clip));
        self.with_new_moves(notices).into_iter().for_each(|(entity, _)| self.note(entity));
        let noted = std::mem::take(&mut self.noted);
        for (&entity, noted) in &noted {
            let Some(it) = stage.fighter(entity) else { continue };
            let loaded = ecs.get::<HitProgress>(entity).filter(|_| notices.loaded.contains(&entity));
            if let Err(cause) = self.set_victim(it, noted.has_new_hurtboxes, loaded) {
                warnings.warn(ecs, entity, Fault::Hurtable, format_args!("its Hurtable is not used: {cause}"));
            }
            loaded.into_iter().for_each(|progress| self.saves.begin_load(entity, progress));
            if let Err(cause) = self.set_attack(it, noted.has_new_swing || notices.attacks.contains(&entity)) {
                warnings.warn(ecs, entity, Fault::Attack, format_args!("its Attack hits nothing: {cause}"));
            }
            for cause in self.set_moves(it, notices) {
                warnings.warn(ecs, entity, Fault::Move, format_args!("its Move is not played: {cause}"));
            }
        }
        self.finish_loads(stage, warnings);
        self.disarm_hurtboxes(stage, outcome);
        for it in noted.keys().filter_map(|&entity| stage.fighter(entity)) {
            if let Err(cause) = self.set_settings(it) {
                warnings.warn(ecs, it.entity, Fault::TimeScale, format_args!("its HitTimeScale is not used: {cause}"));
            }
        }
        self.moves.follow_animations(ecs, &mut self.combat);
        self.moves.follow_bones(stage, &mut self.combat);
    }

    /// Carries out the orders, steps the world, and lands its hits.
    pub fn step(
        &mut self,
        ecs: &mut World,
        world: &mut HitWorld,
        nodes: &mut Nodes,
        (orders, dt): (&[(Entity, Order)], f32),
        warnings: &mut Warnings,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let mut hits = Vec::new();
        self.flights.end_despawned(ecs, world);
        for &(entity, order) in orders {
            match self.carry_out(ecs, world, nodes, (entity, order), warnings) {
                Ok(dealt) => hits.extend(dealt),
                Err(cause) => {
                    warnings.warn(ecs, entity, Fault::Order, format_args!("a command for it did nothing: {cause}"))
                }
            }
        }
        self.flights.adopt(ecs, world, nodes, &self.combat, &[], outcome);

        let Self { combat, judge, victims, moves, saves, .. } = self;
        let mut teller = Teller { ecs, nodes, victims, moves, saves, judge: judge.as_ref(), warnings };
        let landed = combat.step(world, dt, |hit| teller.judge(hit))?;
        self.flights.adopt(ecs, world, nodes, &self.combat, &landed, outcome);

        let Self { combat, victims, moves, saves, .. } = self;
        let teller = Teller { ecs, nodes, victims, moves, saves, judge: None, warnings };
        outcome.hits.extend(hits.iter().chain(&landed).map(|hit| teller.in_entities(hit)));
        let marks =
            combat.marks().iter().map(|it| MarkReached { entity: nodes.entity(it.actor), tag: it.tag, time: it.time });
        outcome.marks.extend(marks);
        for hit in &outcome.hits {
            self.victims.note_hit(Stage { ecs, world, nodes }, hit.victim, warnings);
        }
        Ok(())
    }

    /// Writes what the step has changed, and lists what must wait for observers.
    pub fn conclude(
        &mut self,
        ecs: &mut World,
        world: &HitWorld,
        nodes: &mut Nodes,
        bones: &mut Bones,
        outcome: &mut Outcome,
    ) {
        let now = ecs.get_resource::<Time>().map_or(0.0, Time::elapsed_secs_f64);
        self.moves.conclude(world, &self.combat, (bones, now), outcome);
        self.flights.conclude(ecs, world, nodes, outcome);
        self.saves.note_all(self.victims.unsettled().chain(self.moves.fighters()));
        self.victims.write(ecs, &self.combat).into_iter().for_each(|edited| self.note(edited));
        self.write_progress(ecs, world, nodes);
    }

    fn carry_out(
        &mut self,
        ecs: &World,
        world: &mut HitWorld,
        nodes: &Nodes,
        (entity, order): (Entity, Order),
        warnings: &mut Warnings,
    ) -> Result<Vec<hitmask::Hit>, Error> {
        let Some(node) = nodes.get(entity) else { return Ok(Vec::new()) };
        let placed = |it: hitmask::Vec3| if node.is_flat { it.with_z(0.0) } else { it };
        let Self { combat, judge, victims, moves, saves, .. } = self;
        match order {
            Order::Shoot { from, direction, range, groups, attack } => {
                let ray = Query::ray(placed(from), placed(direction), range, groups);
                let mut teller = Teller { ecs, nodes, victims, moves, saves, judge: judge.as_ref(), warnings };
                return combat.shoot(world, node.actor, ray, attack.for_combat(), |hit| teller.judge(hit));
            }
            Order::Fire { projectile, from, direction } => {
                combat.fire(world, node.actor, projectile.for_combat(), placed(from), placed(direction))?;
            }
            Order::HitStop(seconds) => {
                combat.hit_stop(world, node.actor, seconds)?;
                saves.note_all([entity]);
            }
        }
        Ok(Vec::new())
    }

    fn set_attack(&mut self, it: Fighter<'_>, is_new_swing: bool) -> Result<(), String> {
        let Stage { ecs, world, nodes } = it.stage;
        let (attack, weapon) = (ecs.get::<Attack>(it.entity), nodes[it.entity].weapon());
        if (attack.is_none() || is_new_swing) && self.attackers.remove(&it.entity) {
            // It may have been started before its sprite had loaded.
            [weapon, it.actor.into()].into_iter().for_each(|weapon| _ = self.combat.end_attack(weapon));
            self.saves.note_if_saved(ecs, it.entity);
        }
        let Some(attack) = attack.filter(|_| !self.attackers.contains(&it.entity)) else { return Ok(()) };
        if !is_weapon(ecs, it.entity) {
            return Err("the same entity needs a Hitbox, a HitModel or a HitSprite".into());
        }
        let is_off = || world.volumes(it.actor).all(|volume| world.is_enabled(volume) == Some(false));
        match self.combat.start_attack(world, weapon, attack.for_combat()) {
            Ok(()) => _ = self.attackers.insert(it.entity),
            // Its groups may change before it is switched on, which starts a swing anyway.
            Err(Error::NotReported { .. }) if is_off() => {}
            Err(cause) => return Err(cause.to_string()),
        }
        Ok(())
    }

    fn set_settings(
        &mut self,
        Fighter { stage: Stage { ecs, world, .. }, entity, actor }: Fighter<'_>,
    ) -> Result<(), Error> {
        let (team, lag) = (ecs.get::<HitTeam>(entity).map(|it| it.0), ecs.get::<HitLag>(entity).map(|it| it.0));
        let is_enrolled = team.is_some() || lag.is_some();
        if self.enrolled.remove(&entity) || is_enrolled {
            self.enrolled.extend(is_enrolled.then_some(entity));
            self.combat.set_team(world, actor, team)?;
            self.combat.set_lag(world, actor, lag.unwrap_or(0))?;
        }
        let scale = ecs.get::<HitTimeScale>(entity).map_or(1.0, |scale| scale.0);
        if scale == self.combat.time_scale(actor) { Ok(()) } else { self.combat.set_time_scale(world, actor, scale) }
    }
}

impl<'a> Stage<'a> {
    fn fighter(self, entity: Entity) -> Option<Fighter<'a>> {
        Some(Fighter { stage: self, entity, actor: self.nodes.get(entity)?.actor })
    }
}

fn is_weapon(ecs: &World, entity: Entity) -> bool {
    ecs.get_entity(entity)
        .is_ok_and(|it| it.contains::<Hitbox>() || it.contains::<HitModel>() || it.contains::<HitSprite>())
}

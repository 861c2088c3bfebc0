//! Gives victims, attacks and moves to the library's `Combat`, and takes its hits.

use std::sync::Arc;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityIndexMap, EntityIndexSet};
use bevy_ecs::prelude::*;
use hitmask::{ActorId, Combat, Error, HitPhase, HitWorld, PartRule, Verdict, Victim, VolumeId};

use super::Label;
use super::nodes::Nodes;
use super::warnings::{Fault, Warnings};
use crate::components::{Attack, HitModel, HitTimeScale, Hitbox, Hurtable, HurtablePart, Move};
use crate::events::Hit;
use crate::notices::Notices;

pub(crate) type Judge = Arc<dyn Fn(&mut Hit, &World) -> Verdict + Send + Sync>;

pub(super) struct Fights {
    combat: Combat,
    judge: Option<Judge>,
    /// The entities that have been refreshed for this step.
    noted: EntityIndexMap<Noted>,
    victims: EntityHashMap<KnownVictim>,
    /// The victims whose health or phase may differ from their components'. The rest cost a step nothing.
    unsettled: EntityIndexSet,
    /// The entities whose `Attack` has been started.
    attackers: EntityHashSet,
    playing: EntityIndexMap<ActorId>,
}

#[derive(Clone, Copy, Default)]
struct Noted {
    has_new_hurtboxes: bool,
    has_new_swing: bool,
}

struct KnownVictim {
    actor: ActorId,
    /// The component as it was last read or written.
    hurtable: Hurtable,
    /// Whether the names of its parts have been checked.
    /// That waits for a hit, since its model may be loading till then.
    is_checked: bool,
}

/// What a change to one entity's part in combat has to read.
#[derive(Clone, Copy)]
struct Fighter<'a> {
    ecs: &'a World,
    world: &'a HitWorld,
    nodes: &'a Nodes,
    entity: Entity,
    actor: ActorId,
}

impl Fights {
    pub fn new(world: &HitWorld, judge: Option<Judge>) -> Self {
        Self {
            combat: Combat::new(world),
            judge,
            noted: EntityIndexMap::default(),
            victims: EntityHashMap::default(),
            unsettled: EntityIndexSet::default(),
            attackers: EntityHashSet::default(),
            playing: EntityIndexMap::default(),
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

    /// Has combat match the noted entities. Every node must be up to date.
    pub fn follow(&mut self, ecs: &World, notices: &Notices, world: &HitWorld, nodes: &Nodes, warnings: &mut Warnings) {
        for (entity, noted) in std::mem::take(&mut self.noted) {
            let Some(node) = nodes.get(entity) else { continue };
            let it = Fighter { ecs, world, nodes, entity, actor: node.actor };
            if let Err(cause) = self.set_victim(it, noted.has_new_hurtboxes) {
                warnings.warn(ecs, entity, Fault::Hurtable, format_args!("its Hurtable is not used: {cause}"));
            }
            if let Err(cause) = self.set_attack(it, noted.has_new_swing || notices.attacks.contains(&entity)) {
                warnings.warn(ecs, entity, Fault::Attack, format_args!("its Attack hits nothing: {cause}"));
            }
            if let Err(cause) = self.set_move(it, notices.moves.contains(&entity)) {
                warnings.warn(ecs, entity, Fault::Move, format_args!("its Move is not played: {cause}"));
            }
            let scale = ecs.get::<HitTimeScale>(entity).map_or(1.0, |scale| scale.0);
            if scale != self.combat.time_scale(it.actor)
                && let Err(cause) = self.combat.set_time_scale(world, it.actor, scale)
            {
                warnings.warn(ecs, entity, Fault::TimeScale, format_args!("its HitTimeScale is not used: {cause}"));
            }
        }
    }

    /// Steps the world, and lands its hits.
    pub fn step(
        &mut self,
        ecs: &World,
        world: &mut HitWorld,
        dt: f32,
        nodes: &Nodes,
        warnings: &mut Warnings,
    ) -> Result<Vec<Hit>, Error> {
        // Bevy has posed the figures already.
        self.combat.prepare(world, dt, |_, _| {})?;
        world.step(dt)?;
        let world = &*world;
        let hits = self.combat.update_judged(world, |hit| {
            let Some(judge) = &self.judge else { return Verdict::Land };
            let mut judged = in_entities(hit, ecs, world, nodes);
            let (victim, verdict) = (judged.victim, judge(&mut judged, ecs));
            let mut checked = |number: f32| {
                let is_valid = number.is_finite() && number >= 0.0;
                if !is_valid {
                    let what =
                        format_args!("the judge gave a hit on it a damage or a stun of {number}, which counts as none");
                    warnings.warn(ecs, victim, Fault::Verdict, what);
                }
                is_valid.then_some(number)
            };
            (hit.damage, hit.stun) = (checked(judged.damage).unwrap_or(0.0), judged.stun.and_then(checked));
            verdict
        })?;

        let hits: Vec<Hit> = hits.iter().map(|hit| in_entities(hit, ecs, world, nodes)).collect();
        for &Hit { victim: entity, .. } in &hits {
            self.unsettled.insert(entity);
            if let Some(known) = self.victims.get_mut(&entity).filter(|known| !known.is_checked) {
                known.is_checked = true;
                let unmatched =
                    Fighter { ecs, world, nodes, entity, actor: known.actor }.unmatched_parts(&known.hurtable);
                if !unmatched.is_empty() {
                    warnings.warn(
                        ecs,
                        entity,
                        Fault::UnmatchedPart,
                        format_args!("it has no part named {unmatched:?}"),
                    );
                }
            }
        }
        Ok(hits)
    }

    /// Writes the health and the phase of each victim for which they have changed.
    pub fn write_victims(&mut self, ecs: &mut World) {
        self.unsettled.retain(|&entity| {
            let Some(known) = self.victims.get_mut(&entity) else { return false };
            let Some((health, phase)) = self.combat.state(known.actor).map(Hurtable::outcome_of) else { return false };
            (known.hurtable.health, known.hurtable.phase) = (health, phase);
            if let Some(mut hurtable) =
                ecs.get_mut::<Hurtable>(entity).filter(|it| (it.health, it.phase) != (health, phase))
            {
                (hurtable.health, hurtable.phase) = (health, phase);
            }
            !matches!(phase, HitPhase::Idle | HitPhase::Dead)
        });
    }

    /// The entities whose moves have ended, were parried or could not be played.
    pub fn take_ended_moves(&mut self) -> Vec<Entity> {
        let mut ended = Vec::new();
        self.playing.retain(|&entity, &mut actor| {
            let goes_on = self.combat.move_time_left(actor).is_some();
            ended.extend((!goes_on).then_some(entity));
            goes_on
        });
        ended
    }

    fn set_victim(&mut self, it: Fighter<'_>, has_new_hurtboxes: bool) -> Result<(), Error> {
        let Some(hurtable) = it.ecs.get::<Hurtable>(it.entity) else {
            if self.victims.remove(&it.entity).is_some() {
                self.combat.remove_victim(it.actor);
            }
            return Ok(());
        };
        let known = self.victims.get(&it.entity);
        if !has_new_hurtboxes && known.is_some_and(|known| known.hurtable == *hurtable) {
            return Ok(());
        }
        self.unsettled.insert(it.entity);
        let result = self.set_rules(it, hurtable, has_new_hurtboxes);
        if result.is_err()
            && let Some(earlier) = self.victims.get(&it.entity).map(|known| known.hurtable.clone())
        {
            self.set_rules(it, &earlier, has_new_hurtboxes)?;
        }
        result
    }

    fn set_rules(&mut self, it: Fighter<'_>, hurtable: &Hurtable, has_new_hurtboxes: bool) -> Result<(), Error> {
        let state = hurtable.state(self.combat.state(it.actor))?;
        let with_same_parts = self.victims.get(&it.entity).filter(|known| known.hurtable.parts == hurtable.parts);
        let is_checked = with_same_parts.is_some_and(|known| known.is_checked);
        match self.combat.state_mut(it.actor) {
            Some(old) if with_same_parts.is_some() && !has_new_hurtboxes => *old = state,
            _ => {
                let victim =
                    hurtable.parts.iter().fold(Victim::new(state), |victim, part| victim.part(&part.name, part.rule()));
                let victim = it.hurtboxes().into_iter().fold(victim, |victim, (volume, name)| {
                    let part = hurtable.parts.iter().rfind(|part| Some(&*part.name) == name);
                    victim.volume(volume, part.map_or(PartRule::multiplier(1.0), HurtablePart::rule))
                });
                self.combat.add_victim(it.world, it.actor, victim)?;
            }
        }
        self.victims.insert(it.entity, KnownVictim { actor: it.actor, hurtable: hurtable.clone(), is_checked });
        Ok(())
    }

    fn set_attack(&mut self, it: Fighter<'_>, is_new_swing: bool) -> Result<(), String> {
        let attack = it.ecs.get::<Attack>(it.entity);
        if (attack.is_none() || is_new_swing) && self.attackers.remove(&it.entity) {
            self.combat.end_attack(it.actor);
        }
        let Some(attack) = attack.filter(|_| !self.attackers.contains(&it.entity)) else { return Ok(()) };
        if !is_weapon(it.ecs, it.entity) {
            return Err("the same entity needs a Hitbox or a HitModel".into());
        }
        let is_off = || it.world.volumes(it.actor).all(|volume| it.world.is_enabled(volume) == Some(false));
        match self.combat.start_attack(it.world, it.actor, attack.for_combat()) {
            Ok(()) => _ = self.attackers.insert(it.entity),
            // Its groups may change before it is switched on, which starts a swing anyway.
            Err(Error::NotReported { .. }) if is_off() => {}
            Err(cause) => return Err(cause.to_string()),
        }
        Ok(())
    }

    fn set_move(&mut self, it: Fighter<'_>, is_inserted: bool) -> Result<(), String> {
        let wanted = it.ecs.get::<Move>(it.entity);
        if (wanted.is_none() || is_inserted) && self.playing.swap_remove(&it.entity).is_some() {
            self.combat.cancel_move(it.actor);
        }
        let Some(wanted) = wanted.filter(|_| !self.playing.contains_key(&it.entity)) else { return Ok(()) };
        // Listed even if it cannot be played, so that it is removed like any move that is over.
        self.playing.insert(it.entity, it.actor);
        let mut played = hitmask::Move::new(wanted.duration).tag(wanted.tag);
        for window in &wanted.windows {
            let weapon = it.nodes.get(window.weapon).filter(|_| is_weapon(it.ecs, window.weapon)).ok_or_else(|| {
                format!("its weapon, {}, has no Hitbox or HitModel", Label(window.weapon, it.ecs.get(window.weapon)))
            })?;
            played = played.window(window.start..window.end, weapon.actor, window.attack.for_combat());
        }
        self.combat.play(it.world, it.actor, &played, wanted.speed).map_err(|cause| cause.to_string())
    }
}

impl<'a> Fighter<'a> {
    /// Each volume of a victim, with the name of its entity if that is under the victim.
    fn hurtboxes(&self) -> Vec<(VolumeId, Option<&'a str>)> {
        let entities = self.nodes.with_descendants(self.entity, |node| node.inherited.victim == Some(self.entity));
        let volumes = entities.into_iter().flat_map(|entity| {
            let name = self.ecs.get::<Name>(entity).filter(|_| entity != self.entity).map(Name::as_str);
            self.nodes[entity].volumes().into_iter().flatten().map(move |volume| (volume, name))
        });
        volumes.collect()
    }

    fn unmatched_parts<'b>(&self, hurtable: &'b Hurtable) -> Vec<&'b str> {
        let hurtboxes = self.hurtboxes();
        let has_part = |wanted: &str| {
            hurtboxes.iter().any(|&(volume, name)| {
                let in_tree =
                    |tree: &hitmask::VolumeTree| tree.parts().any(|(node, ..)| tree.name(node) == Some(wanted));
                name == Some(wanted) || self.world.tree(volume).is_some_and(in_tree)
            })
        };
        hurtable.parts.iter().map(|part| &*part.name).filter(|name| !has_part(name)).collect()
    }
}

fn is_weapon(ecs: &World, entity: Entity) -> bool {
    ecs.get_entity(entity).is_ok_and(|it| it.contains::<Hitbox>() || it.contains::<HitModel>())
}

fn in_entities(hit: &hitmask::Hit, ecs: &World, world: &HitWorld, nodes: &Nodes) -> Hit {
    let victim = nodes.entity(world, hit.victim);
    let hurtbox = world.actor_of(hit.volume).map_or(victim, |actor| nodes.entity(world, actor));
    let name = || Some(ecs.get::<Name>(hurtbox).filter(|_| hurtbox != victim)?.to_string());
    Hit {
        victim,
        hurtbox,
        part: hit.part.clone().or_else(name),
        weapon: nodes.entity(world, hit.attacker),
        owner: nodes.entity(world, hit.owner),
        tag: hit.tag,
        damage: hit.damage,
        absorbed: hit.absorbed,
        stun: hit.stun,
        outcome: hit.outcome,
        contact: hit.contact,
        weapon_velocity: hit.weapon_velocity,
        victim_move: hit.victim_move,
    }
}

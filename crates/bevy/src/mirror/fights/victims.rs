//! Each `Hurtable` as a victim, and which of the hitboxes under it are its hurtboxes.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityIndexSet};
use bevy_ecs::prelude::*;
use hitmask::{ActorId, Combat, Error, Groups, HitPhase, HitState, PartRule, Victim, VolumeId, VolumeTree};
use rustc_hash::FxHashMap;

use super::{Fighter, Fights, Stage};
use crate::components::{Attack, HitProgress, HitWeapon, Hurtable, HurtablePart};
use crate::family::with_ancestors;
use crate::mirror::Outcome;
use crate::mirror::warnings::{Fault, Warnings};

#[derive(Default)]
pub(super) struct Victims {
    known: EntityHashMap<KnownVictim>,
    /// The victims whose health or phase may differ from their components'. The rest cost a step nothing.
    unsettled: EntityIndexSet,
    /// The entity of each hurtbox, and its victim.
    bearers: FxHashMap<VolumeId, (Entity, Entity)>,
    /// The entities that this step's moves have named as weapons, which have no `HitWeapon` yet.
    pub new_weapons: EntityHashSet,
}

struct KnownVictim {
    actor: ActorId,
    /// The component as it was last read or written.
    hurtable: Hurtable,
    hurtboxes: Vec<VolumeId>,
    /// Whether the names of its parts have been checked.
    /// That waits for a hit, since its model may be loading till then.
    is_checked: bool,
    /// Whether its component has a bad number, so that `hurtable` is an earlier one.
    is_refused: bool,
}

/// A volume on or under a victim.
struct Hurtbox<'a> {
    volume: VolumeId,
    entity: Entity,
    /// Its entity's, if that is under the victim.
    name: Option<&'a str>,
}

impl Victims {
    pub fn bearer(&self, volume: VolumeId) -> Option<Entity> {
        self.bearers.get(&volume).map(|bearer| bearer.0)
    }

    pub fn unsettled(&self) -> impl Iterator<Item = Entity> {
        self.unsettled.iter().copied()
    }

    pub fn note_hit(&mut self, stage: Stage<'_>, entity: Entity, warnings: &mut Warnings) {
        self.unsettled.insert(entity);
        let Some(known) = self.known.get_mut(&entity).filter(|known| !known.is_checked) else { return };
        known.is_checked = true;
        let all = volumes_under(stage, entity);
        let has_part = |wanted: &str| {
            let in_tree = |tree: &VolumeTree| tree.parts().any(|(node, ..)| tree.name(node) == Some(wanted));
            all.iter().any(|it| it.name == Some(wanted) || stage.world.tree(it.volume).is_some_and(in_tree))
        };
        let unmatched: Vec<_> =
            known.hurtable.parts.iter().map(|it| &*it.name).filter(|name| !has_part(name)).collect();
        if !unmatched.is_empty() {
            warnings.warn(stage.ecs, entity, Fault::UnmatchedPart, format_args!("it has no part named {unmatched:?}"));
        }
    }

    /// Writes the health and the phase of each victim for which they have changed. Gives those that the game has edited
    /// unseen, as it can while they are disabled.
    pub fn write(&mut self, ecs: &mut World, combat: &Combat) -> Vec<Entity> {
        let mut edited = Vec::new();
        self.unsettled.retain(|&entity| {
            let Some(known) = self.known.get_mut(&entity) else { return false };
            let Some((health, phase)) = combat.state(known.actor).map(Hurtable::outcome_of) else { return false };
            let Some(mut hurtable) = ecs.get_mut::<Hurtable>(entity) else { return false };
            if hurtable.health != known.hurtable.health && !known.is_refused {
                edited.push(entity);
                return false;
            }
            (known.hurtable.health, known.hurtable.phase) = (health, phase);
            if (hurtable.health, hurtable.phase) != (health, phase) {
                (hurtable.health, hurtable.phase) = (health, phase);
            }
            !matches!(phase, HitPhase::Idle | HitPhase::Dead)
        });
        edited
    }

    fn remove(&mut self, entity: Entity) -> Option<KnownVictim> {
        let known = self.known.remove(&entity)?;
        // Another victim may have taken one since.
        let is_taken = |bearer: &(Entity, Entity)| bearer.1 != entity;
        for volume in &known.hurtboxes {
            if !self.bearers.get(volume).is_some_and(is_taken) {
                self.bearers.remove(volume);
            }
        }
        Some(known)
    }
}

impl Fights {
    /// A victim that has been `loaded` takes its stun from that, and not from what it was doing.
    pub(super) fn set_victim(
        &mut self,
        it: Fighter<'_>,
        has_new_hurtboxes: bool,
        loaded: Option<&HitProgress>,
    ) -> Result<(), Error> {
        let Some(hurtable) = it.stage.ecs.get::<Hurtable>(it.entity) else {
            if self.victims.remove(it.entity).is_some() {
                self.combat.remove_victim(it.actor);
            }
            return Ok(());
        };
        let known = self.victims.known.get(&it.entity);
        if !has_new_hurtboxes && loaded.is_none() && known.is_some_and(|known| known.hurtable == *hurtable) {
            return Ok(());
        }
        self.victims.unsettled.insert(it.entity);
        let saved = loaded.map(|progress| progress.0.as_ref().and_then(|it| it.state.clone()));
        let earlier = saved.unwrap_or_else(|| self.combat.state(it.actor).cloned());
        let result = self.set_rules(it, hurtable, earlier.as_ref(), has_new_hurtboxes);
        if result.is_err()
            && let Some(rules) = self.victims.known.get(&it.entity).map(|known| known.hurtable.clone())
        {
            self.set_rules(it, &rules, earlier.as_ref(), has_new_hurtboxes)?;
        }
        self.victims.known.get_mut(&it.entity).into_iter().for_each(|known| known.is_refused = result.is_err());
        result
    }

    /// Takes the weapons that moves have newly named from their holders' hurtboxes.
    pub(super) fn disarm_hurtboxes(&mut self, stage: Stage<'_>, outcome: &mut Outcome) {
        let weapons: Vec<Entity> = self.victims.new_weapons.iter().copied().collect();
        for holder in weapons.iter().filter_map(|&it| stage.fighter(stage.nodes.get(it)?.inherited.victim?)) {
            // Any fault in its rules has been told of.
            _ = self.set_victim(holder, true, None);
        }
        outcome.weapons.extend(self.victims.new_weapons.drain());
    }

    fn set_rules(
        &mut self,
        it: Fighter<'_>,
        hurtable: &Hurtable,
        earlier: Option<&HitState>,
        has_new_hurtboxes: bool,
    ) -> Result<(), Error> {
        let state = hurtable.state(earlier)?;
        let with_same_parts =
            self.victims.known.get_mut(&it.entity).filter(|known| known.hurtable.parts == hurtable.parts);
        let is_checked = with_same_parts.as_ref().is_some_and(|known| known.is_checked);
        if let Some((known, old)) = with_same_parts.filter(|_| !has_new_hurtboxes).zip(self.combat.state_mut(it.actor))
        {
            (known.hurtable, *old) = (hurtable.clone(), state);
            return Ok(());
        }
        let hurtboxes = self.hurtboxes(it, hurtable);
        let victim =
            hurtable.parts.iter().fold(Victim::new(state), |victim, part| victim.part(&part.name, part.rule()));
        let victim = hurtboxes.iter().fold(victim, |victim, hurtbox| {
            let part = hurtable.parts.iter().rfind(|part| Some(&*part.name) == hurtbox.name);
            victim.volume(hurtbox.volume, part.map_or(PartRule::multiplier(1.0), HurtablePart::rule))
        });
        self.combat.add_victim(it.stage.world, it.actor, victim)?;
        self.victims.remove(it.entity);
        self.victims.bearers.extend(hurtboxes.iter().map(|hurtbox| (hurtbox.volume, (hurtbox.entity, it.entity))));
        let (hurtable, hurtboxes) = (hurtable.clone(), hurtboxes.iter().map(|it| it.volume).collect());
        self.victims
            .known
            .insert(it.entity, KnownVictim { actor: it.actor, hurtable, hurtboxes, is_checked, is_refused: false });
        Ok(())
    }

    /// See [`HitWeapon`] for the rule.
    fn hurtboxes<'a>(&self, it: Fighter<'a>, hurtable: &Hurtable) -> Vec<Hurtbox<'a>> {
        let (Stage { ecs, world, nodes }, mut all) = (it.stage, volumes_under(it.stage, it.entity));
        let is_marked = |entity| ecs.get::<HitWeapon>(entity).is_some() || self.victims.new_weapons.contains(&entity);
        let is_weapon = |hurtbox: &Hurtbox<'_>| {
            let mut above = with_ancestors(ecs, hurtbox.entity).skip(1).take_while(|&above| above != it.entity);
            let is_on_a_model = |bone| {
                nodes
                    .get(bone)
                    .and_then(|node| node.seat)
                    .is_some_and(|(tree, _)| world.groups(tree) != Some(Groups::empty()))
            };
            hurtbox.entity != it.entity
                && !hurtable.parts.iter().any(|part| Some(&*part.name) == hurtbox.name)
                && (is_marked(hurtbox.entity)
                    || ecs.get::<Attack>(hurtbox.entity).is_some()
                    || above.any(is_on_a_model))
        };
        let groups = |hurtbox: &Hurtbox<'_>| world.groups(hurtbox.volume).unwrap_or_default();
        let body: Groups = all.iter().filter(|it| !is_weapon(it)).map(groups).collect();
        // A spiky slime may have no hitbox but the one that it attacks with.
        all.retain(|it| !is_weapon(it) || groups(it).intersects(body) || (body.is_empty() && !is_marked(it.entity)));
        all
    }
}

fn volumes_under(Stage { ecs, nodes, .. }: Stage<'_>, victim: Entity) -> Vec<Hurtbox<'_>> {
    let entities = nodes.with_descendants(victim, |node| node.inherited.victim == Some(victim));
    let volumes = entities.into_iter().flat_map(|entity| {
        let name = ecs.get::<Name>(entity).filter(|_| entity != victim).map(Name::as_str);
        nodes[entity].volumes().into_iter().flatten().map(move |volume| Hurtbox { volume, entity, name })
    });
    volumes.collect()
}

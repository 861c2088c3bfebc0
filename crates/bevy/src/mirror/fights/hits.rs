//! The library's hits in terms of entities, for the game's judge and its observers.

use bevy_ecs::prelude::*;
use hitmask::{HitOutcome, Verdict};

use super::Judge;
use super::moves::Moves;
use super::saving::Saves;
use super::victims::Victims;
use crate::components::InFlight;
use crate::events::Hit;
use crate::mirror::nodes::Nodes;
use crate::mirror::warnings::{Fault, Warnings};

/// What it takes to tell of a hit while the library has its world to itself.
pub(super) struct Teller<'a> {
    pub ecs: &'a World,
    pub nodes: &'a Nodes,
    pub victims: &'a Victims,
    pub moves: &'a Moves,
    pub saves: &'a mut Saves,
    pub judge: Option<&'a Judge>,
    pub warnings: &'a mut Warnings,
}

impl Teller<'_> {
    pub fn judge(&mut self, hit: &mut hitmask::Hit) -> Verdict {
        // Even a hit that is vetoed is remembered by its swing.
        self.saves.note_all([hit.attacker, hit.owner].into_iter().filter_map(|actor| self.nodes.find(actor)));
        let Some(judge) = self.judge else { return Verdict::Land };
        let mut judged = self.in_entities(hit);
        let (victim, verdict) = (judged.victim, judge(&mut judged, self.ecs));
        let mut checked = |number: f32| {
            let is_valid = number.is_finite() && number >= 0.0;
            if !is_valid {
                let what =
                    format_args!("the judge gave a hit on it a damage or a time of {number}, which counts as none");
                self.warnings.warn(self.ecs, victim, Fault::Verdict, what);
            }
            is_valid.then_some(number)
        };
        [hit.damage, hit.hit_stop] = [judged.damage, judged.hit_stop].map(|number| checked(number).unwrap_or(0.0));
        hit.stun = judged.stun.and_then(checked);
        if judged.outcome == HitOutcome::Hurt && matches!(hit.outcome, HitOutcome::Blocked | HitOutcome::Parried) {
            hit.outcome = HitOutcome::Hurt;
        }
        verdict
    }

    pub fn in_entities(&self, hit: &hitmask::Hit) -> Hit {
        let Self { ecs, nodes, .. } = *self;
        let victim = nodes.entity(hit.victim);
        let hurtbox = self.victims.bearer(hit.volume).unwrap_or(victim);
        let name = || Some(ecs.get::<Name>(hurtbox).filter(|_| hurtbox != victim)?.to_string());
        let model = nodes.get(hurtbox).and_then(|node| node.model.as_ref()).filter(|model| model.volume == hit.volume);
        // A judge can be asked about a projectile in the step that fires it, before it has an entity.
        let weapon = nodes.find(hit.attacker).unwrap_or_else(|| nodes.entity(hit.owner));
        let firer = ecs.get::<InFlight>(weapon).map(|it| it.owner);
        Hit {
            victim,
            hurtbox,
            part: hit.part.clone().or_else(name),
            bone: model.zip(hit.node).and_then(|(model, node)| model.bone(node)),
            weapon,
            owner: nodes.owner_of(firer.unwrap_or(weapon), hit.owner),
            tag: hit.tag,
            damage: hit.damage,
            absorbed: hit.absorbed,
            stun: hit.stun,
            hit_stop: hit.hit_stop,
            outcome: hit.outcome,
            time: hit.time,
            contact: hit.contact,
            weapon_velocity: hit.weapon_velocity,
            victim_move: hit.victim_move.map(|progress| self.moves.with_games_tag(victim, progress)),
        }
    }
}

//! Who wields a weapon, and what his stun or his death ends.

use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, HitWorld};

use super::Combat;
use super::action::{Action, ActionId};
use super::edges::INSTANT;
use crate::hit_state::{HitPhase, HitState};

/// An actor, its carrier, and so on upwards.
fn carriers(world: &HitWorld, actor: ActorId) -> impl Iterator<Item = ActorId> {
    std::iter::successors(Some(actor), |&below| world.carrier(below))
}

impl Combat {
    /// Who holds an action's weapon: the actor that plays the move, or else the nearest of the weapon's actor and its
    /// carriers that is a victim or the weapon's owner.
    pub(super) fn holder(&self, world: &HitWorld, action: ActionId) -> Option<ActorId> {
        let actor = match action {
            ActionId::Move(actor) => return Some(actor),
            ActionId::Attack(weapon) => world.actor_of_weapon(weapon).ok()?,
        };
        carriers(world, actor).find(|&it| self.holds(world, it, actor))
    }

    /// Whether `other` is this weapon, whoever holds it, or a carrier between the two. What carries the holder is not:
    /// one who climbs a giant can strike him.
    pub(super) fn is_in_hand_with(&self, world: &HitWorld, weapon: ActorId, other: ActorId) -> bool {
        carriers(world, weapon).find(|&it| it == other || self.holds(world, it, weapon)) == Some(other)
    }

    /// Whether a carrier of a weapon counts as holding it.
    fn holds(&self, world: &HitWorld, carrier: ActorId, weapon: ActorId) -> bool {
        self.victims.get(carrier).is_some() || world.owner(weapon) == Some(carrier)
    }

    /// The victim whose fall can end an action. For an interruptible attack that nobody holds, it is the nearest owner.
    pub(super) fn wielder(&self, world: &HitWorld, id: ActionId, action: &Action) -> Option<ActorId> {
        self.holder(world, id).filter(|&holder| self.victims.get(holder).is_some()).or_else(|| {
            let ActionId::Attack(weapon) = id else { return None };
            let mut owners = std::iter::successors(world.actor_of_weapon(weapon).ok(), |&below| world.owner(below));
            action.is_interruptible().then(|| owners.find(|&actor| self.victims.get(actor).is_some()))?
        })
    }

    /// The actor's phase, if it is stunned or dead.
    pub(super) fn fallen_phase(&self, actor: ActorId) -> Option<HitPhase> {
        self.state(actor).map(HitState::phase).filter(|phase| matches!(phase, HitPhase::Hit | HitPhase::Dead))
    }

    /// The time at which an action counts as interrupted, if its wielder is down as he begins it. A trade is for a blow
    /// that was under way when he fell, so this one is dated back until its time for a trade is well over.
    pub(super) fn fall_before_start(&self, world: &HitWorld, id: ActionId, action: &Action) -> Option<f64> {
        let time = self.fall_between_steps(world, id, action)?;
        let has_just_fallen = self.just_felled.contains(&self.wielder(world, id, action)?);
        Some(if has_just_fallen { time } else { time - 2.0 * f64::from(action.trade.unwrap_or(0.0)) })
    }

    /// The time at which an action ends whose wielder is stunned or dead between two steps. It gets no last instant to
    /// trade in.
    fn fall_between_steps(&self, world: &HitWorld, id: ActionId, action: &Action) -> Option<f64> {
        let phase = self.fallen_phase(self.wielder(world, id, action)?)?;
        let is_reaction = action.playing.as_ref().is_some_and(|playing| playing.reacts_to == Some(phase));
        (action.is_ended_by(phase) && !is_reaction).then_some(self.time - 2.0 * INSTANT)
    }

    /// Ends every such action, and gives the actors whose moves are cut off.
    pub(super) fn interrupt_the_fallen(&mut self, world: &HitWorld) -> Vec<ActorId> {
        let fallen = |(&id, action): (&ActionId, &Action)| Some((id, self.fall_between_steps(world, id, action)?));
        let all: Vec<_> =
            self.victims.has_fallen().then(|| self.actions.iter().filter_map(fallen)).into_iter().flatten().collect();
        for &(id, time) in &all {
            self.action_mut(id).into_iter().for_each(|action| _ = action.interrupted_at.get_or_insert(time));
        }
        all.into_iter().filter_map(|(id, _)| if let ActionId::Move(actor) = id { Some(actor) } else { None }).collect()
    }
}

impl Action {
    /// Whether it ends when its wielder comes into this phase.
    pub(super) fn is_ended_by(&self, phase: HitPhase) -> bool {
        phase == HitPhase::Dead || (phase == HitPhase::Hit && (self.playing.is_some() || self.is_interruptible()))
    }
}

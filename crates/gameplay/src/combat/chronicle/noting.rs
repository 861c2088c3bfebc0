//! Takes a step's notes as it is played. Each call does nothing in a world that does not record.

use std::sync::Arc;

use hitmask_physics::encounter::Arena;
use hitmask_physics::tape::Tape;
use hitmask_physics::{ActorId, HitWorld};

use super::notes::{ActionNote, MoveNote, Span, StepNotes, StrikeNote, VictimNote};
use super::{Condition, MissCause};
use crate::combat::action::{Action, ActionId, SwingId};
use crate::combat::edges::{INSTANT, Step};
use crate::combat::marks::MarkKind;
use crate::combat::spans::Effect;
use crate::combat::{Combat, Hit};
use crate::hit_state::HitPhase;

impl Step {
    /// The part of it that lies between two of the world's times.
    pub(in crate::combat) fn span(self, from: f64, until: f64) -> Span {
        let fractions = self.fractions(from, until.max(from));
        [fractions.start, fractions.end]
    }
}

impl StepNotes {
    /// Leaves out one that has no time within the step.
    fn add_condition(&mut self, actor: ActorId, condition: Condition, step: Step, times: [f64; 2]) {
        let span = step.span(times[0], times[1]);
        self.conditions
            .extend((times[0].max(step.start) < times[1] && span[0] < span[1]).then_some((actor, condition, span)));
    }
}

impl Combat {
    /// Call it as a round begins.
    #[inline]
    pub(in crate::combat) fn note_start_of_step(&mut self, world: &HitWorld, step: Step) {
        self.take_notes(world, |combat, notes| {
            for (&actor, agenda) in &combat.agendas {
                notes.add_condition(
                    actor,
                    Condition::HitStop,
                    step,
                    [step.start, step.start + agenda.clock.frozen_for],
                );
            }
            for (actor, state) in combat.victims.running().filter(|it| it.1.phase() == HitPhase::Hit) {
                let until = combat.victims_timeline(actor).reaches(state.stunned_until(), step.start);
                notes.add_condition(actor, Condition::Stun, step, [step.start, until]);
            }
        });
    }

    #[inline]
    pub(in crate::combat) fn note_hit(&mut self, world: &HitWorld, step: Step, swing: SwingId, hit: &Hit) {
        self.take_notes(world, |_, notes| notes.hits.push((swing, step.fraction(hit.time), hit.clone())));
    }

    #[inline]
    pub(in crate::combat) fn note_hit_stop(
        &mut self,
        world: &HitWorld,
        actor: ActorId,
        (step, now): (Step, f64),
        seconds: f32,
    ) {
        self.take_notes(world, |_, notes| {
            notes.add_condition(actor, Condition::HitStop, step, [now, now + f64::from(seconds)])
        });
    }

    /// For an actor's move that is about to be given a new plan `now`, or to be replaced.
    #[inline]
    pub(in crate::combat) fn note_turn(
        &mut self,
        world: &HitWorld,
        actor: ActorId,
        (step, now): (Step, f64),
        ends: bool,
    ) {
        self.take_notes(world, |combat, notes| {
            let Some((action, playing)) = combat.move_of(actor) else { return };
            if ends || playing.plan.is_some_and(|plan| !plan.is_fixed) {
                combat.note_action(world, notes, (ActionId::Move(actor), action), (step, now), ends);
            }
        });
    }

    /// Puts the notes on the tape. Call it before the clocks are run on.
    #[inline]
    pub(in crate::combat) fn note_end_of_step(&mut self, world: &HitWorld, step: Step) {
        self.take_notes(world, |combat, notes| {
            for (&id, action) in &combat.actions {
                let ends = step.end > action.cut_off() || action.flight.as_ref().is_some_and(|it| it.has_landed);
                combat.note_action(world, notes, (id, action), (step, step.end), ends);
            }
            combat.note_victims(notes, step);
            // Steps that were skipped have no place on it.
            let (notes, is_next) = (notes.take(), world.step_count() == combat.step + 1);
            if let Some(tape) = Tape::of(world).filter(|_| is_next) {
                tape.note(notes);
            }
        });
    }

    #[inline]
    fn take_notes(&mut self, world: &HitWorld, take: impl FnOnce(&Self, &mut StepNotes)) {
        if Tape::of(world).is_some() {
            let mut notes = std::mem::take(&mut self.scratch.notes);
            take(self, &mut notes);
            self.scratch.notes = notes;
        }
    }

    /// What an action has done since it was last planned.
    fn note_action(
        &self,
        world: &HitWorld,
        notes: &mut StepNotes,
        (id, action): (ActionId, &Action),
        (step, now): (Step, f64),
        ends: bool,
    ) {
        let (earlier_strikes, mut next_weapon) = (notes.strikes.len(), None);
        for (place, swing) in action.swings.iter().enumerate() {
            // A clash that is lost ends an action just before the instant of that clash.
            let cut_off = action.cut_off() + action.ended_at.map_or(0.0, |_| 2.0 * INSTANT);
            let is_reached = |from: f64| from <= now && (swing.has_opened || from <= cut_off);
            let Some(opening) = action.opening(swing, step).filter(|it| is_reached(it.from)) else {
                next_weapon = next_weapon.or(swing.strikes.first().filter(|_| !swing.has_opened).map(|it| it.weapon));
                continue;
            };
            let Some(actor) = self.holder(world, id).or_else(|| id.root_owner(world)) else { continue };
            let stops = swing.stopped.iter().filter_map(|stop| stop.1.filter(|_| swing.window.is_some()));
            let stopped_at = stops.fold(f64::INFINITY, f64::min);
            for (number, strike) in swing.strikes.iter().enumerate() {
                // A stun has ended this strike, and its move goes on only for another's trade.
                let live_until = action.live_until(strike.attack.trade);
                if swing.has_opened && live_until < opening.from.min(action.cut_off()) {
                    continue;
                }
                let until = now.min(live_until - INSTANT);
                let closes = match stopped_at <= opening.until.min(until) {
                    true => Some(MissCause::StoppedByWall),
                    false => opening.has_closed_by(until).then_some(MissCause::Short),
                };
                let tree = strike.part.and_then(|_| strike.volumes(world).next());
                notes.strikes.push(StrikeNote {
                    swing: place as u32,
                    actor,
                    weapon: strike.weapon,
                    part: strike.part,
                    against: tree.map_or(strike.attack.against, |tree| strike.groups_for_part(world, tree)),
                    lag: self.lag_of(id),
                    span: step.span(opening.from, opening.until.min(until).min(stopped_at)),
                    is_new: !swing.has_opened && number == 0,
                    closes,
                });
            }
        }
        let played = action.playing.as_ref().and_then(|playing| {
            let (ActionId::Move(actor), plan) = (id, playing.plan?) else { return None };
            let until = now.min(action.cut_off() - INSTANT).min(plan.reaches(playing.duration));
            for (span, effect) in playing.script.iter().flat_map(|_| self.spans(actor)) {
                notes.add_condition(actor, effect.into(), step, [span.start, span.end.min(until)]);
            }
            let will_fire = |(time, kind)| matches!(kind, MarkKind::Shot(_)) && time > until + INSTANT;
            let next_weapon = next_weapon.or_else(|| playing.marks_ahead(plan).any(will_fire).then(|| actor.into()));
            Some(MoveNote {
                tag: playing.tag,
                tree: playing.clip.as_ref().and_then(|(_, trees)| trees.first().copied()),
                span: step.span(plan.since, until),
                times: [plan.timeline.origin, plan.timeline.at(until)].map(|time| time as f32),
                runs_from: step.fraction(plan.timeline.from),
                is_new: playing.is_new,
                next_weapon,
            })
        });
        let (strikes, ending) =
            (notes.strikes.len() - earlier_strikes, ends.then(|| self.ending(world, id, action, now)));
        notes.actions.push(ActionNote { id, strikes: strikes as u32, played, ending });
    }

    /// What has ended an action.
    fn ending(&self, world: &HitWorld, id: ActionId, action: &Action, now: f64) -> MissCause {
        let has_fallen = action.ended_at.is_none_or(|time| time + INSTANT > action.cut_off());
        match &action.flight {
            Some(flight) if flight.has_landed && action.swings[0].stopped.is_empty() => MissCause::UsedUp,
            Some(flight) if flight.has_landed => MissCause::StoppedByWall,
            _ if action.cut_off() > now => MissCause::Cancelled,
            _ if has_fallen => match self.wielder(world, id, action).and_then(|it| self.fallen_phase(it)) {
                Some(HitPhase::Dead) => MissCause::WielderKilled,
                _ => MissCause::WielderStunned,
            },
            Some(_) => MissCause::OutOfRange,
            None => MissCause::Parried,
        }
    }

    fn note_victims(&self, notes: &mut StepNotes, step: Step) {
        for (actor, state) in self.victims.running().filter(|it| it.1.phase() != HitPhase::Dead) {
            let reaches = |time: f64| self.victims_timeline(actor).reaches(time, step.start);
            let [stun_ends, recovery_ends] = [state.stunned_until(), state.recovering_until()].map(reaches);
            if stun_ends > step.start {
                let stun = notes.hits.iter().find(|(.., hit)| hit.victim == actor && hit.stun.is_some());
                notes.add_condition(actor, Condition::Stun, step, [stun.map_or(step.start, |it| it.2.time), stun_ends]);
            }
            notes.add_condition(actor, Condition::Invulnerable, step, [stun_ends, recovery_ends]);
            notes.add_condition(actor, Condition::Invulnerable, step, [step.start, reaches(state.granted_until())]);
        }
        // Only a victim that is running can have changed.
        if self.victims.running().next().is_some() || self.victims.iter().len() != notes.victims.len() {
            let all = self.victims().map(|(actor, state)| VictimNote {
                actor,
                health: state.health(),
                is_dead: state.phase() == HitPhase::Dead,
            });
            notes.unshared += renew(&mut notes.victims, all) + renew(&mut notes.bearers, self.victims.bearers());
        }
    }
}

/// Replaces a shared list if it differs, and gives the bytes that this took.
fn renew<T: Copy + PartialEq>(shared: &mut Arc<[T]>, present: impl Iterator<Item = T>) -> usize {
    let present: Vec<T> = present.collect();
    if **shared == *present {
        return 0;
    }
    *shared = present.into();
    size_of_val(&**shared)
}

impl ActionId {
    /// For a live attack, that of its weapon.
    fn root_owner(self, world: &HitWorld) -> Option<ActorId> {
        let Self::Attack(weapon) = self else { return None };
        world.root_owner(world.actor_of_weapon(weapon).ok()?)
    }
}

impl From<Effect> for Condition {
    fn from(effect: Effect) -> Self {
        match effect {
            Effect::Invulnerable => Self::Invulnerable,
            Effect::Guard(guard) if guard.parries => Self::Parry,
            Effect::Guard(_) => Self::Block,
            Effect::Armour => Self::Armour,
            Effect::Cancel { .. } => Self::Cancellable,
        }
    }
}

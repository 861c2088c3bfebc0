//! When an actor's move next changes, and the change itself. It may be at any instant of a step.
//!
//! ```text
//! the move     ████ slash ████░░░░░░░██████│██ roll ███│████ flinch ████│
//!                             ▲ hit stop   ▲ cancelled ▲ stunned        ▲ back to the game's clip
//! ```
//!
//! A *turn* is one such change. Nothing here touches the world: `directing` then has that follow.

use hitmask_physics::encounter::Beat;
use hitmask_physics::{ActorId, HitWorld};

use super::Combat;
use super::action::{Action, ActionId};
use super::edges::{EDGE, Step};
use super::marks::MarkKind;
use super::spans::{Effect, holds};
use crate::hit_state::HitPhase;

impl Combat {
    /// The world's first time, from `now` on, at which the actor has a turn to take, if nothing hits it before.
    pub(super) fn next_turn(&self, actor: ActorId, now: f64) -> Option<f64> {
        let of_move = self.move_of(actor).map_or(f64::INFINITY, |(action, playing)| {
            let plan = self.plan_of(actor, playing);
            let shot = playing.marks_ahead(plan).find(|(_, kind)| matches!(kind, MarkKind::Shot(_)));
            // A figure with no clip to go back to holds its last pose by itself.
            let end = if playing.has_clip_waiting { self.move_ends(actor) } else { action.cut_off() };
            shot.map_or(end, |(time, _)| time.min(end))
        });
        let of_agenda = match self.agendas.get(&actor) {
            Some(agenda) if agenda.reaction.is_some() => self.move_ends(actor),
            Some(_) => self.next_start(actor, now).map_or(f64::INFINITY, |(_, time)| time),
            None => f64::INFINITY,
        };
        Some(of_move.min(of_agenda).max(now)).filter(|time| time.is_finite())
    }

    /// Makes the changes that are due `now`. The actor's move then has no plan, unless that is fixed.
    ///
    /// A move of frame data that starts on a `beat` counts that frame as its first.
    pub(super) fn take_turn(&mut self, world: &HitWorld, actor: ActorId, step: Step, now: f64, beat: Option<Beat>) {
        let (id, is_over) = (ActionId::Move(actor), self.move_ends(actor) <= now);
        let has_reaction = self.agendas.get(&actor).is_some_and(|agenda| agenda.reaction.is_some());
        let input = self.next_start(actor, now).filter(|&(_, time)| time <= now && !has_reaction);
        self.note_dodges(world, actor, now);
        self.note_turn(world, actor, (step, now), is_over || input.is_some());
        if let Some(mut action) = self.take_action(id) {
            self.pass_marks(actor, &mut action, now);
            let plan = action.playing.as_ref().and_then(|playing| playing.plan);
            if !is_over && input.is_none() {
                plan.is_some_and(|plan| !plan.is_fixed).then(|| action.advance(step, now));
                return self.put_action(id, action);
            }
            self.note_ended(actor, &action);
            if let Some(playing) = action.playing.filter(|playing| plan.is_some() && playing.clip.is_some()) {
                // The world has been told to play on.
                self.agenda_mut(actor).to_return.get_or_insert((playing.figure, 0.0));
            }
        }
        let mut next = match input {
            Some((place, _)) => self.agenda_mut(actor).inputs.drain(..=place).next_back().map(|input| input.action),
            None if has_reaction => self.agenda_mut(actor).reaction.take().map(|action| *action),
            None => None,
        };
        if let Some((playing, beat)) = next.as_mut().and_then(|action| action.playing.as_mut()).zip(beat)
            && playing.clip.as_ref().is_some_and(|(clip, _)| clip.frame_rate().is_some())
        {
            playing.time = (beat.elapsed * f64::from(playing.speed)).min(playing.duration.into());
        }
        next.into_iter().for_each(|action| self.put_action(id, action));
    }

    /// The world's time at which the actor's move ends, by its length or by what has cut it off. Long ago if it has
    /// none.
    fn move_ends(&self, actor: ActorId) -> f64 {
        let Some((action, playing)) = self.move_of(actor) else { return f64::NEG_INFINITY };
        let plan = self.plan_of(actor, playing);
        // A move that has not been played at all has its instant, however short it is.
        let is_kept = plan.is_fixed || (playing.is_new && playing.plan.is_none());
        action.cut_off().min(if is_kept { f64::INFINITY } else { action.runs_out(playing, plan) })
    }

    /// Which of the actor's inputs starts next, and when.
    fn next_start(&self, actor: ActorId, now: f64) -> Option<(usize, f64)> {
        let inputs = &self.agendas.get(&actor)?.inputs;
        // One that comes at the very instant at which another could start replaces that.
        let comes = |place: usize| inputs.get(place).map_or(f64::INFINITY, |input| self.time + input.delay);
        let mut starts =
            (0..inputs.len()).filter_map(|place| Some((place, self.free_from(actor, comes(place).max(now))?)));
        let (place, time) = starts.find(|&(place, time)| time < comes(place + 1) - EDGE)?;
        (!self.scratch.is_open || self.can_start_within_step(&inputs[place].action)).then_some((place, time))
    }

    /// The game's callback can pose a move with no clip only for a whole step.
    fn can_start_within_step(&self, action: &Action) -> bool {
        !self.scratch.has_callback
            || action.swings.is_empty()
            || action.playing.as_ref().is_some_and(|it| it.clip.is_some())
    }

    /// The first time from this one on at which the actor is free. `None` if no time will make it so.
    fn free_from(&self, actor: ActorId, time: f64) -> Option<f64> {
        let (clock, state) = (self.clock(actor), self.state(actor));
        if state.is_some_and(|state| state.phase() == HitPhase::Dead) || self.grabs.contains_key(&actor) {
            return None;
        }
        let time = time.max(self.time + clock.frozen_for);
        let time = state.map_or(time, |state| clock.of_state(self.time).reaches(state.stunned_until(), time));
        Some(self.move_lets_go(actor, time))
    }

    /// The first time from this one on at which the actor has no move, or one that can be cancelled.
    pub(super) fn move_lets_go(&self, actor: ActorId, time: f64) -> f64 {
        let Some((_, playing)) = self.move_of(actor) else { return time };
        let cancels = self.spans(actor).filter_map(|(span, effect)| {
            let is_allowed = matches!(effect, Effect::Cancel { needs_hit } if playing.has_hit || !needs_hit);
            let first = span.start.max(time);
            (is_allowed && holds(&span, first) && playing.plan.is_none_or(|plan| !plan.is_fixed)).then_some(first)
        });
        cancels.fold(self.move_ends(actor).max(time), f64::min)
    }

    /// Keeps what its move's invulnerable spans have covered until `now`, for the hits that come late.
    pub(super) fn note_dodges(&mut self, world: &HitWorld, actor: ActorId, now: f64) {
        let dodges = self.spans(actor).filter(|(span, effect)| *effect == Effect::Invulnerable && span.start <= now);
        let covered: smallvec::SmallVec<[_; 2]> =
            dodges.map(|(span, _)| span.start..span.end.min(now + EDGE)).collect();
        for span in covered.into_iter().filter(|span| !span.is_empty()) {
            self.victims.note_dodge(actor, span, super::past::horizon(world));
        }
    }
}

//! Plays a step's hits in order of time, since each may use up a cap, kill, start a recovery or end a swing.
//!
//! All that falls within one instant is taken together: clashes first, and then hits, nearest to their source first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hitmask_physics::{ActorId, HitWorld};

use super::action::{Action, ActionId};
use super::contests::{Contest, Field, Lead, OpenStrike, Opponent, strikes_of};
use super::edges::{INSTANT, Step};
use super::landing::{Judge, evade, settle};
use super::victims::Life;
use super::{Combat, Hit, HitOutcome, Verdict};
use crate::error::Result;
use crate::hit_state::{HitPhase, HitState};

/// Bounds the work of an absurdly long step with a hazard in it.
const MOST_REHITS_IN_A_STEP: u32 = 1000;

/// Memory that the steps reuse. It is no part of a combat's state.
#[derive(Default)]
pub(super) struct Scratch {
    open: Vec<OpenStrike>,
    leads: Vec<Lead>,
    contests: Vec<Contest>,
    /// The bits of a time, which sort as it does since it is not negative, and a contest that is due then.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    /// The contests of one instant, each with how near to its source it is.
    together: Vec<(f32, usize)>,
    /// The actions that a clash has ended in this instant.
    beaten: Vec<ActionId>,
    /// Each live attack by its wielder, from the step's first stun or death on.
    wielded: Vec<(ActorId, ActionId)>,
    /// What has been changed, as it was before, in case a verdict is refused.
    old_actions: Vec<(ActionId, Action)>,
    old_states: Vec<(ActorId, HitState)>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Scratch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

/// The playing of one step.
struct Round<'a, 'j> {
    combat: &'a mut Combat,
    world: &'a HitWorld,
    step: Step,
    judge: &'a mut Judge<'j>,
    scratch: &'a mut Scratch,
    has_listed_wielders: bool,
    /// The time of the last hit. Those of one instant are listed in their own order, and never go back.
    now: f64,
    hits: Vec<Hit>,
}

impl Combat {
    pub(super) fn resolve(&mut self, world: &HitWorld, step: Step, judge: &mut Judge<'_>) -> Result<Vec<Hit>> {
        if self.actions.is_empty() || world.last_step().encounters().len() == 0 {
            return Ok(Vec::new());
        }
        let (mut scratch, hits) = (std::mem::take(&mut self.scratch), Vec::new());
        let mut round = Round {
            combat: self,
            world,
            step,
            judge,
            scratch: &mut scratch,
            has_listed_wielders: false,
            now: step.start,
            hits,
        };
        let result = round.play().map(|()| round.hits);
        for (id, old) in scratch.old_actions.drain(..) {
            self.actions
                .entry(id)
                .and_modify(|action| if result.is_ok() { action.is_saved = false } else { *action = old });
        }
        for (actor, old) in scratch.old_states.drain(..).rev().filter(|_| result.is_err()) {
            self.victims.lend(actor, step.start).into_iter().for_each(|state| state.clone_from(&old));
        }
        scratch.open.clear();
        scratch.leads.clear();
        scratch.contests.clear();
        scratch.queue.clear();
        scratch.wielded.clear();
        self.scratch = scratch;
        result
    }
}

/// The [`Field`] of a round, made so that its scratch can be borrowed beside it.
macro_rules! field {
    ($round:expr) => {
        Field { combat: &*$round.combat, world: $round.world, step: $round.step }
    };
}

impl Round<'_, '_> {
    fn play(&mut self) -> Result<()> {
        field!(self).list_open_strikes(&mut self.scratch.open);
        self.note_stops();
        field!(self).list_contests(&self.scratch.open, &mut self.scratch.leads, &mut self.scratch.contests);
        (0..self.scratch.contests.len()).for_each(|contest| self.schedule(contest, self.step.start));
        while let Some(instant) = self.take_next_instant() {
            for turn in 0..self.scratch.together.len() {
                let contest = self.scratch.together[turn].1;
                let opponent = self.leads(contest)[0].opponent;
                if matches!(opponent, Opponent::Victim(_)) {
                    self.end_the_beaten(instant);
                }
                // An earlier hit may have put this one off.
                let due = self.next_time(contest, instant).filter(|&time| time <= instant + INSTANT);
                if let Some(time) = due {
                    self.now = self.now.max(time);
                    self.scratch.contests[contest].tries += 1;
                    match opponent {
                        Opponent::Victim(victim) => self.land(contest, victim, time)?,
                        Opponent::Swing(_) => self.clash(contest, time),
                    }
                }
                self.schedule(contest, due.unwrap_or(instant));
            }
            self.end_the_beaten(instant);
        }
        Ok(())
    }

    /// Notes when each swing's weapons meet what stops them.
    fn note_stops(&mut self) {
        let open = std::mem::take(&mut self.scratch.open);
        for encounter in self.world.last_step().encounters().filter(|it| it.is_with_wall()) {
            for &strike in strikes_of(&open, encounter.mine()) {
                let free_until = field!(self).look_up(strike).1.free_until(encounter);
                let span = self.step.fractions(strike.opening.from, strike.opening.until);
                let stop = (free_until > strike.opening.from).then(|| encounter.stop(span.start..=span.end)).flatten();
                if let Some(time) =
                    stop.map(|it| self.step.time_at(it).max(strike.opening.from)).filter(|&it| it < free_until)
                {
                    // Nor does a wall end anything at the very instant at which it is met.
                    let last = time + (self.step.end - self.step.start) * f64::from(f32::EPSILON);
                    self.action_mut(strike.swing.action).swings[strike.swing.place]
                        .note_stop(encounter.mine().volume(), last);
                }
            }
        }
        self.scratch.open = open;
    }

    /// Lists the contests that are due first, in the order in which they are played, and gives that time.
    fn take_next_instant(&mut self) -> Option<f64> {
        let (field, Scratch { queue, contests, leads, together, .. }) = (field!(self), &mut *self.scratch);
        let mut instant = None;
        together.clear();
        while let Some(&Reverse((bits, contest))) = queue.peek()
            && instant.is_none_or(|first| f64::from_bits(bits) <= first + INSTANT)
        {
            queue.pop();
            if contests[contest].due.take_if(|due| due.to_bits() == bits).is_some() {
                instant.get_or_insert(f64::from_bits(bits));
                together.push((0.0, contest));
            }
        }
        if together.len() > 1 {
            for (nearness, contest) in &mut *together {
                *nearness = field.nearness(&mut leads[contests[*contest].leads.clone()], instant?);
            }
            together.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
        instant
    }

    fn leads(&self, contest: usize) -> &[Lead] {
        &self.scratch.leads[self.scratch.contests[contest].leads.clone()]
    }

    fn next_time(&mut self, contest: usize, now: f64) -> Option<f64> {
        let (field, Contest { leads, tries, .. }) = (field!(self), &self.scratch.contests[contest]);
        let leads = self.scratch.leads[leads.clone()].iter_mut().filter(|_| *tries < MOST_REHITS_IN_A_STEP);
        leads.filter_map(|lead| field.due(lead, now)).reduce(f64::min)
    }

    fn schedule(&mut self, contest: usize, now: f64) {
        let due = self.next_time(contest, now);
        self.scratch.contests[contest].due = due;
        self.scratch.queue.extend(due.map(|time| Reverse((time.to_bits(), contest))));
    }

    fn action_mut(&mut self, id: ActionId) -> &mut Action {
        let action = self.combat.actions.get_mut(&id).expect("no action is removed while a step is played");
        if !action.is_saved {
            self.scratch.old_actions.push((id, action.clone()));
            action.is_saved = true;
        }
        action
    }

    fn land(&mut self, contest: usize, victim: Life, time: f64) -> Result<()> {
        let (field, now) = (field!(self), self.now);
        let leads = &mut self.scratch.leads[self.scratch.contests[contest].leads.clone()];
        let Some((open, hit, touched_at)) = field.propose(leads, victim, time, now) else { return Ok(()) };
        let (action, _, &strike) = field.look_up(open);
        let own_time = action.timeline().map_or(now, |timeline| timeline.at(time));
        if self.combat.open_to(victim.actor, strike.attack.damage, touched_at).is_some_and(|open| open > touched_at) {
            self.hits.extend(evade(hit, self.judge));
            self.action_mut(open.swing.action).swings[open.swing.place].note_evaded(victim);
            return Ok(());
        }

        let victims_time = self.combat.victims_timeline(victim.actor).at(now.max(touched_at));
        let Some(state) = self.combat.victims.lend(victim.actor, now) else { return Ok(()) };
        self.scratch.old_states.push((victim.actor, state.clone()));
        state.advance_to(victims_time);
        let was_recovering_later = state.has_recovery_ahead();
        let hit = settle(hit, state, self.judge)?;
        let phase = state.phase();

        let action = self.action_mut(open.swing.action);
        action.swings[open.swing.place].note(&strike.attack, victim, own_time, hit.is_some());
        let Some(hit) = hit else { return Ok(()) };
        if hit.outcome == HitOutcome::Parried {
            action.parried_at.get_or_insert(now);
        }
        if phase == HitPhase::Dead || (phase == HitPhase::Hit && hit.stun.is_some()) {
            self.interrupt(victim.actor, phase);
        }
        if hit.stun.is_some() && was_recovering_later {
            self.schedule_again(victim);
        }
        self.hits.push(hit);
        Ok(())
    }

    /// A new stun delays the victim's invulnerability, so the contests that were waiting for its end may be due sooner.
    fn schedule_again(&mut self, victim: Life) {
        let Scratch { contests, leads, .. } = &*self.scratch;
        let before = |or_at: bool| {
            let wanted = Opponent::Victim(victim);
            contests.partition_point(|it| {
                leads[it.leads.start].opponent < wanted || (or_at && leads[it.leads.start].opponent == wanted)
            })
        };
        for contest in before(false)..before(true) {
            if self.scratch.contests[contest].due.is_none_or(|due| due > self.now + INSTANT) {
                self.schedule(contest, self.now);
            }
        }
    }

    /// Ends what a victim's coming into this phase does.
    fn interrupt(&mut self, victim: ActorId, phase: HitPhase) {
        if !std::mem::replace(&mut self.has_listed_wielders, true) {
            let wielded =
                self.combat.actions.iter().filter_map(|(&id, it)| Some((self.combat.wielder(self.world, id, it)?, id)));
            self.scratch.wielded.extend(wielded);
            self.scratch.wielded.sort_unstable();
        }
        let first = self.scratch.wielded.partition_point(|it| it.0 < victim);
        for place in first..self.scratch.wielded.partition_point(|it| it.0 <= victim) {
            let (id, now) = (self.scratch.wielded[place].1, self.now);
            if self.combat.actions[&id].is_ended_by(phase) {
                self.action_mut(id).interrupted_at.get_or_insert(now);
            }
        }
    }

    /// Tells each side of the other, and notes those that the game says are parried.
    fn clash(&mut self, contest: usize, time: f64) {
        let (field, now) = (field!(self), self.now);
        let leads = &mut self.scratch.leads[self.scratch.contests[contest].leads.clone()];
        let Some([(mine, my_hit), (theirs, their_hit)]) = field.propose_clash(leads, time, now) else { return };
        for (id, other, hit) in [(mine, theirs, my_hit), (theirs, mine, their_hit)] {
            let verdict = (self.judge)(&mut hit.clone());
            self.action_mut(id.action).swings[id.place].clashed.insert(other);
            self.scratch.beaten.extend((verdict == Verdict::Parry).then_some(id.action));
            self.hits.extend((verdict != Verdict::Ignore).then_some(hit));
        }
    }

    /// Once all the clashes of an instant are settled, ends the actions that lost them, before they can hit in it.
    fn end_the_beaten(&mut self, instant: f64) {
        while let Some(id) = self.scratch.beaten.pop() {
            self.action_mut(id).parried_at = Some(instant - 2.0 * INSTANT);
        }
    }
}

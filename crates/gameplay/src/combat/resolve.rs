//! Plays a step's hits in order of time, since each may use up a cap, kill, start a recovery or end a swing.

use std::collections::{BTreeMap, BTreeSet};

use hitmask_physics::{ActorId, HitWorld};

use super::action::{Action, MOMENT, Source, SwingId};
use super::landing::{Judge, Parties, deciding, evaded, geometry, settle};
use super::meetings::{Meeting, Meetings, Pair, Target};
use super::{Combat, Hit, HitOutcome, Verdict};
use crate::error::Result;
use crate::hit_state::{HitPhase, HitState};

/// Bounds the work of an absurdly long step with a hazard in it.
const MOST_REHITS_IN_A_STEP: u32 = 1000;

/// When a pair is next due to hit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// Times are never negative, so their bits sort as they do.
    time_bits: u64,
    pair: Pair,
}

/// The playing of one step.
struct Round<'a, 'j> {
    combat: &'a mut Combat,
    world: &'a HitWorld,
    meetings: &'a Meetings<'a>,
    judge: &'a mut Judge<'j>,
    queue: BTreeSet<Turn>,
    /// For each victim, the pairs that its recovery holds up.
    /// A stun puts the recovery off, and so gives them another look.
    held_up: BTreeMap<ActorId, Vec<Pair>>,
    /// For each victim, the actions that end if it is stunned or dies.
    wielded: BTreeMap<ActorId, Vec<Source>>,
    hits: Vec<Hit>,
    /// What has been changed, as it was before, in case a verdict is refused.
    old_actions: BTreeMap<Source, Action>,
    old_states: BTreeMap<ActorId, HitState>,
}

impl Combat {
    pub(super) fn resolve(
        &mut self,
        world: &HitWorld,
        meetings: &Meetings<'_>,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<Hit>> {
        let (queue, held_up, wielded, hits, old_actions, old_states) = Default::default();
        let mut round =
            Round { combat: self, world, meetings, judge, queue, held_up, wielded, hits, old_actions, old_states };
        round.note_interruptions();
        round.note_stops();
        let played = round.play();
        let Round { hits, old_actions, old_states, .. } = round;
        played.map(|()| hits).inspect_err(|_| {
            self.actions.extend(old_actions);
            self.victims.put_back(old_states);
        })
    }

    /// The victim whose stun or death interrupts an action: the one that plays the move, or else the
    /// weapon's nearest owner or carrier.
    fn wielder(&self, world: &HitWorld, source: Source) -> Option<ActorId> {
        let actor = match source {
            Source::Move(actor) => return Some(actor),
            Source::Attack(weapon) => weapon.actor(world).ok(),
        };
        let owners = std::iter::successors(actor, |&below| world.owner(below));
        let carriers = std::iter::successors(actor, |&below| world.carrier(below));
        owners.chain(carriers).find(|&actor| self.victims.get(actor).is_some())
    }
}

fn is_down(state: &HitState) -> bool {
    matches!(state.phase(), HitPhase::Hit | HitPhase::Dead)
}

impl Round<'_, '_> {
    /// Lists who wields what, and interrupts the actions of those who are down as the step begins.
    fn note_interruptions(&mut self) {
        let minding =
            self.combat.actions.iter().filter(|(_, action)| action.strikes().any(|it| it.attack.trade.is_some()));
        for (&source, _) in minding {
            if let Some(wielder) = self.combat.wielder(self.world, source) {
                self.wielded.entry(wielder).or_default().push(source);
            }
        }
        let down = self.wielded.keys().filter(|&&wielder| self.combat.state(wielder).is_some_and(is_down));
        down.copied().collect::<Vec<_>>().into_iter().for_each(|wielder| self.interrupt(wielder, self.combat.time));
    }

    /// Closes the windows whose weapons have met what stops them.
    fn note_stops(&mut self) {
        for &(stroke, fraction) in &self.world.strokes().stops {
            let (Some((id, _)), time) = (self.combat.stroke(stroke), self.combat.time_at(self.world, fraction)) else {
                continue;
            };
            if let Some(action) = self.action_mut(id.source) {
                let stopped_at = &mut action.swings[id.place].stopped_at;
                *stopped_at = Some(stopped_at.map_or(time, |earlier| earlier.min(time)));
            }
        }
    }

    fn interrupt(&mut self, wielder: ActorId, time: f64) {
        for source in self.wielded.remove(&wielder).into_iter().flatten() {
            if let Some(action) = self.action_mut(source) {
                action.interrupted_at.get_or_insert(time);
            }
        }
    }

    fn action_mut(&mut self, source: Source) -> Option<&mut Action> {
        let action = self.combat.actions.get_mut(&source)?;
        self.old_actions.entry(source).or_insert_with(|| action.clone());
        Some(action)
    }

    fn play(&mut self) -> Result<()> {
        self.meetings.keys().for_each(|&pair| self.schedule(pair, self.combat.time));
        let mut tries = BTreeMap::<Pair, u32>::new();
        while let Some(Turn { time_bits, pair }) = self.queue.pop_first() {
            let now = f64::from_bits(time_bits);
            // An earlier hit may have put this one off.
            if self.next_time(pair, now) == Some(now) {
                let tried = tries.entry(pair).or_default();
                *tried += 1;
                if *tried > MOST_REHITS_IN_A_STEP {
                    continue;
                }
                match pair.1 {
                    Target::Victim(victim) => self.land(pair, victim, now).transpose().map(drop)?,
                    Target::Swing(other, strike) => _ = self.clash(pair, (other, strike), now),
                }
            }
            self.schedule(pair, now);
        }
        Ok(())
    }

    fn schedule(&mut self, pair: Pair, now: f64) {
        let time = self.next_time(pair, now);
        self.queue.extend(time.map(|time| Turn { time_bits: time.to_bits(), pair }));
        if let Target::Victim(victim) = pair.1 {
            let first_chance = self.meetings[&pair]
                .iter()
                .filter_map(|it| self.chance(pair, it, now))
                .map(|[from, _]| from)
                .reduce(f64::min);
            let is_recovering = |chance: f64| self.combat.recovery_delays(victim, chance);
            if first_chance.is_some_and(|chance| time != Some(chance) && is_recovering(chance)) {
                self.held_up.entry(victim).or_default().push(pair);
            }
        }
    }

    fn next_time(&self, pair: Pair, now: f64) -> Option<f64> {
        self.meetings[&pair].iter().filter_map(|meeting| self.due(pair, meeting, now)).reduce(f64::min)
    }

    /// The times, from `now` on, between which the swing is ready and touches in this meeting.
    /// Invulnerability has no bearing.
    fn chance(&self, (id, target): Pair, meeting: &Meeting<'_>, now: f64) -> Option<[f64; 2]> {
        let action = self.combat.actions.get(&id.source)?;
        let (swing, until) = (&action.swings[id.place], meeting.until.min(action.live_until(id.place, meeting.strike)));
        let [from, until] = match target {
            Target::Victim(victim) => {
                let ready = swing.ready_for(&swing.strikes[meeting.strike].attack, victim)?;
                [action.timeline()?.reaches(ready, now.max(meeting.from)), until]
            }
            Target::Swing(other, strike) => {
                let theirs = self.combat.actions.get(&other.source)?;
                // A swing that was started anew has forgotten the other, and clashes with it again.
                let is_new = !swing.clashed.contains(&other) || !theirs.swings[other.place].clashed.contains(&id);
                let [opens, closes] =
                    theirs.open_span(other.place, [self.combat.time, self.world.time()]).filter(|_| is_new)?;
                [now.max(meeting.from).max(opens), until.min(closes).min(theirs.live_until(other.place, strike))]
            }
        };
        (from <= until).then_some([from, until])
    }

    /// The first time, from `now` on, at which this meeting has a hit, an evasion or a clash to tell of.
    fn due(&self, pair @ (id, target): Pair, meeting: &Meeting<'_>, now: f64) -> Option<f64> {
        let [from, until] = self.chance(pair, meeting, now)?;
        let Target::Victim(victim) = target else { return Some(from) };
        let swing = &self.combat.actions[&id.source].swings[id.place];
        let open = self.combat.open_to(victim, swing.strikes[meeting.strike].attack.damage, from)?;
        let tells_of_evasion = self.combat.reports_evasions && !swing.has_evaded(victim);
        Some(if tells_of_evasion { from } else { open }).filter(|&time| time <= until)
    }

    /// `None` if there turns out to be nothing to land.
    fn land(&mut self, pair @ (id, _): Pair, victim: ActorId, now: f64) -> Option<Result<()>> {
        let (met, action) = (&self.meetings[&pair], self.combat.actions.get(&id.source)?);
        let (strikes, own_time) = (&action.swings[id.place].strikes, action.timeline()?.at(now));
        // Of the weapons that touch at this moment, the one with the highest priority strikes.
        let touching = met
            .iter()
            .filter_map(|it| Some((it.strike, self.due(pair, it, now).filter(|&time| time <= now + MOMENT)?)));
        let (place, touched) = touching
            .min_by(|a, b| strikes[b.0].attack.priority.cmp(&strikes[a.0].attack.priority).then(a.1.total_cmp(&b.1)))?;
        let strike = strikes[place];
        let meeting = deciding(met.iter().copied().filter(|it| it.strike == place), &strike.attack, touched)?;
        let is_evaded = self.combat.open_to(victim, strike.attack.damage, touched)? > touched;

        self.old_states.entry(victim).or_insert(self.combat.state(victim)?.clone());
        let victims_time = self.combat.victims_timeline(victim).at(now);
        let victim_move = self.combat.move_progress(victim, now);
        let state = self.combat.victims.state_at(victim, victims_time)?;
        let sides = [meeting.evidence.mine()?, meeting.evidence.struck()];
        let hit =
            Hit { victim_move, ..Parties::of_sides(&strike, sides, victim).propose(self.world, &meeting, state, now) };
        if is_evaded {
            self.hits.push(evaded(hit));
            self.action_mut(id.source)?.swings[id.place].note_evaded(victim);
            return None;
        }
        let hit = match settle(hit, state, self.judge) {
            Ok(hit) => hit,
            Err(error) => return Some(Err(error)),
        };
        let is_down = is_down(state);

        let action = self.action_mut(id.source)?;
        action.swings[id.place].note(&strike.attack, victim, own_time, hit.is_some());
        let hit = hit?;
        action.is_parried |= hit.outcome == HitOutcome::Parried;
        if is_down {
            self.interrupt(victim, now);
        }
        let woken = hit.stun.and_then(|_| self.held_up.remove(&victim)).into_iter().flatten();
        self.queue.extend(woken.map(|pair| Turn { time_bits: now.to_bits(), pair }));
        self.hits.push(hit);
        None
    }

    /// Tells each side of the other, and ends those that the game says are parried.
    fn clash(&mut self, pair @ (id, _): Pair, (other, their_strike): (SwingId, usize), now: f64) -> Option<()> {
        let meeting = self.meetings[&pair].iter().find(|meeting| self.due(pair, meeting, now) == Some(now))?;
        let [mine, theirs] = [meeting.evidence.mine()?, meeting.evidence.struck()];
        let impact = geometry(self.world, meeting).1;
        let views = [
            ((id, meeting.strike), other, [mine, theirs], impact),
            ((other, their_strike), id, [theirs, mine], impact.map(|it| it.reversed())),
        ];
        for ((id, strike), other, sides, impact) in views {
            let strike = self.combat.actions.get(&id.source)?.swings[id.place].strikes[strike];
            let parties = Parties::of_sides(&strike, sides, sides[1].root_owner());
            let hit = parties.record(None, (impact.map(|impact| impact.contact), impact), HitOutcome::Clashed, now);
            let verdict = (self.judge)(&mut hit.clone());
            let action = self.action_mut(id.source)?;
            action.swings[id.place].clashed.insert(other);
            action.is_parried |= verdict == Verdict::Parry;
            self.hits.extend((verdict != Verdict::Ignore).then_some(hit));
        }
        Some(())
    }
}

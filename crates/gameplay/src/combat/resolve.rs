//! Plays a step's hits in order of time, since each may use up a cap, kill, or start a recovery.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use hitmask_physics::ActorId;

use super::meetings::{Meeting, Meetings, Pair};
use super::{Combat, Hit, HitOutcome, Weapon};
use crate::damage::Damage;
use crate::hit_state::HitState;

/// Bounds the work of an absurdly long step with a hazard in it.
const MOST_REHITS_IN_A_STEP: u32 = 1000;

/// When a pair is next due to hit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// Times are never negative, so their bits sort as they do.
    time_bits: u64,
    pair: Pair,
}

impl Combat {
    pub(super) fn resolve(&mut self, meetings: &Meetings<'_>, mut allow: impl FnMut(&Hit) -> bool) -> Vec<Hit> {
        let turns = meetings.keys().filter_map(|&pair| self.next_turn(pair, meetings, self.time));
        let mut queue: BTreeSet<Turn> = turns.collect();
        let mut tries = BTreeMap::<Pair, u32>::new();
        let waiting = self.waiting(meetings);
        // The victims that have been stunned since the attacks that wait for them last had a look.
        let mut stunned = BTreeSet::<ActorId>::new();
        let mut hits = Vec::new();
        while let Some(turn) = queue.pop_first() {
            let (pair @ (weapon, victim), now) = (turn.pair, f64::from_bits(turn.time_bits));
            // An earlier hit may have put this one off.
            if self.next_turn(pair, meetings, now) == Some(turn) {
                let tried = tries.entry(pair).or_default();
                *tried += 1;
                if *tried > MOST_REHITS_IN_A_STEP {
                    continue;
                }
                let was_invulnerable = self.victims.state_at(victim, now).is_some_and(|state| state.is_invulnerable());
                let hit = self.land(pair, &meetings[&pair], now, &mut allow);
                if hit.is_some() && self.swings[&weapon].attack.damage.stuns {
                    stunned.insert(victim);
                }
                if was_invulnerable && stunned.remove(&victim) {
                    // A stun cuts a recovery short, so the attacks that wait for its end get another look.
                    let theirs = waiting[waiting.partition_point(|other| other.1 < victim)..].iter();
                    let others = theirs.take_while(|other| other.1 == victim).filter(|&&other| other != pair);
                    queue.extend(others.map(|&pair| Turn { pair, ..turn }));
                }
                hits.extend(hit);
            }
            queue.extend(self.next_turn(pair, meetings, now));
        }
        hits
    }

    /// The pairs that a recovery could hold up, sorted by victim.
    ///
    /// That leaves out attacks that ignore invulnerability, and those that a granted invulnerability outlasts.
    fn waiting(&self, meetings: &Meetings<'_>) -> Vec<Pair> {
        let can_wait = |&(&(weapon, victim), met): &(&Pair, &Vec<Meeting>)| {
            let outlasts_grant = |state: &HitState| met.iter().any(|meeting| state.granted_until() <= meeting.until);
            !self.swings[&weapon].attack.damage.ignores_invulnerability
                && self.state(victim).is_some_and(outlasts_grant)
        };
        let mut pairs: Vec<Pair> = meetings.iter().filter(can_wait).map(|(&pair, _)| pair).collect();
        pairs.sort_unstable_by_key(|&(_, victim)| victim);
        pairs
    }

    fn next_turn(&self, pair: Pair, meetings: &Meetings<'_>, now: f64) -> Option<Turn> {
        let (swing, state) = (self.swings.get(&pair.0)?, self.state(pair.1)?);
        let ready = swing.ready_for(pair.1, now)?;
        let due = |meeting: &Meeting| {
            state.open_to(swing.attack.damage, ready.max(meeting.from)).filter(|&time| time <= meeting.until)
        };
        let time = meetings.get(&pair)?.iter().filter_map(due).reduce(f64::min)?;
        Some(Turn { time_bits: time.to_bits(), pair })
    }

    fn land(&mut self, pair: Pair, met: &[Meeting], time: f64, allow: impl FnOnce(&Hit) -> bool) -> Option<Hit> {
        let (swing, state) = (self.swings.get_mut(&pair.0)?, self.victims.state_at(pair.1, time)?);
        let meeting = deciding(met, time)?;
        let amount = (swing.attack.damage.amount * meeting.rule.multiplier).min(f32::MAX);
        let outcome = match (meeting.rule.blocks, state.would_die_of(amount)) {
            (true, _) => HitOutcome::Blocked,
            (false, true) => HitOutcome::Killed,
            (false, false) => HitOutcome::Hurt,
        };
        let hit = describe(pair, meeting, amount, outcome, time);
        let allowed = allow(&hit);
        swing.note(hit.victim, time, allowed);
        if allowed && outcome != HitOutcome::Blocked {
            state.take(Damage { amount, ..swing.attack.damage });
        }
        allowed.then_some(hit)
    }
}

/// The part that decides a hit at this time. Only what is touched then can block; what is struck later can raise the priority.
fn deciding<'a>(met: &[Meeting<'a>], time: f64) -> Option<Meeting<'a>> {
    let open = || met.iter().copied().filter(|meeting| meeting.until >= time);
    let first = open().filter(|meeting| meeting.from <= time).min_by(precedence)?;
    if first.rule.blocks {
        return Some(first);
    }
    open().filter(|meeting| !meeting.rule.blocks).min_by(precedence)
}

/// Highest priority first, then earliest, then a block, then the greater damage.
fn precedence(a: &Meeting, b: &Meeting) -> Ordering {
    (b.rule.priority.cmp(&a.rule.priority))
        .then(a.from.total_cmp(&b.from))
        .then(b.rule.blocks.cmp(&a.rule.blocks))
        .then(b.rule.multiplier.total_cmp(&a.rule.multiplier))
}

fn describe((weapon, victim): (Weapon, ActorId), meeting: Meeting, damage: f32, outcome: HitOutcome, time: f64) -> Hit {
    let Meeting { touch, part, .. } = meeting;
    Hit {
        weapon,
        attacker: touch.mine().actor(),
        owner: touch.mine().root_owner(),
        victim,
        volume: touch.other().volume(),
        node: part.map(|part| part.node),
        part: part.map(|part| part.name.to_owned()),
        contact: touch.contact(),
        damage,
        outcome,
        time,
    }
}

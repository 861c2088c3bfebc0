//! All that is due in a round, and when.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use hitmask_physics::ActorId;
use hitmask_physics::encounter::Arena;

use crate::combat::action::{Action, ActionId};
use crate::combat::chronicle::Refusal;
use crate::combat::contests::{
    Contest, Field, Lead, OpenStrike, Opponent, Pairing, Refusals, open_strikes, strikes_of,
};
use crate::combat::edges::{INSTANT, Step};
use crate::combat::victims::Life;

/// Bounds the work of an absurdly long step with a hazard in it.
const MOST_REHITS_IN_A_STEP: u32 = 1000;

/// The same with reactions that set each other off. Further turns of an actor wait for the next step.
const MOST_TURNS_IN_A_STEP: u32 = 256;

/// Earliest first. A time is kept as its bits, which sort as it does since it is not negative.
type Queue<T> = BinaryHeap<Reverse<(u64, T)>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Event {
    /// By its place among the stops.
    Stop(usize),
    Turn(ActorId),
    /// A projectile stands from the time with these bits on.
    Halt(ActorId, u64),
}

/// A weapon meets a wall, unless the motion of either is changed first.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub strike: OpenStrike,
    pub encounter: usize,
    pub time: f64,
}

/// Its memory is reused.
#[derive(Default)]
pub(in crate::combat) struct Board {
    /// In the order of their [ranks](OpenStrike::rank).
    open: Vec<OpenStrike>,
    leads: Vec<Lead>,
    /// The first so many are in the order of their pairings. The rest were added after a turn.
    pub(super) contests: Vec<Contest>,
    first_contests: usize,
    later_contests: BTreeMap<Pairing, usize>,
    queue: Queue<usize>,
    pub(super) stops: Vec<Stop>,
    pub(super) events: Queue<Event>,
    /// The contests of one instant, each with how near to its source it is.
    pub(super) together: Vec<(f32, usize)>,
    /// The actions that a clash has ended in this instant.
    pub(super) beaten: Vec<ActionId>,
    /// The actors that this instant may have given a turn, each with the seconds of its hit stop.
    pub(super) stirred: Vec<(ActorId, f32)>,
    /// Empty unless the world records.
    pub(super) refusals: Vec<Refusal>,
    /// How many turns each actor has taken.
    turns: BTreeMap<ActorId, u32>,
    /// Each live attack by its wielder, from the step's first stun or death on.
    pub(super) wielded: Option<Vec<(ActorId, ActionId)>>,
}

impl Board {
    pub(super) fn clear(&mut self) {
        self.open.clear();
        self.leads.clear();
        self.contests.clear();
        self.later_contests.clear();
        self.queue.clear();
        self.stops.clear();
        self.events.clear();
        self.beaten.clear();
        self.stirred.clear();
        self.turns.clear();
        self.refusals.clear();
        (self.first_contests, self.wielded) = (0, None);
    }

    pub(super) fn list_open_strikes(&mut self, field: Field<'_>) {
        for (&id, action) in &field.combat.actions {
            open_strikes(id, action, field.step, |strike| self.open.push(strike));
        }
        self.open.sort_unstable_by_key(OpenStrike::rank);
    }

    pub(super) fn add_open_strikes(&mut self, id: ActionId, action: &Action, step: Step) {
        open_strikes(id, action, step, |strike| {
            self.open.insert(self.open.partition_point(|it| it.rank() < strike.rank()), strike);
        });
    }

    pub(super) fn remove_open_strikes(&mut self, id: ActionId, action: &Action, step: Step) {
        open_strikes(id, action, step, |strike| {
            _ = self.open.binary_search_by_key(&strike.rank(), OpenStrike::rank).map(|place| self.open.remove(place));
        });
    }

    /// Schedules the stops and the contests that the encounters at these places lead to, from `now` on.
    pub(super) fn take_in(&mut self, field: Field<'_>, places: Range<usize>, now: f64) {
        self.schedule_stops(field, places.clone(), now);
        let (mut first, are_first) = (self.leads.len(), self.contests.is_empty());
        field.list_leads(
            &self.open,
            (places, now),
            &mut self.leads,
            &mut Refusals::of(field.world, &mut self.refusals),
        );
        let end = self.leads.len();
        while first < end {
            let pairing = self.leads[first].pairing();
            let leads = first..first + self.leads[first..end].partition_point(|lead| lead.pairing() == pairing);
            first = leads.end;
            let contest = match (!are_first).then(|| self.find(pairing)).flatten() {
                Some(contest) => {
                    self.contests[contest].leads = self.join(field, self.contests[contest].leads.clone(), leads);
                    contest
                }
                None => {
                    self.later_contests.extend((!are_first).then_some((pairing, self.contests.len())));
                    self.first_contests += usize::from(are_first);
                    self.contests.push(Contest { pairing, leads, due: None, tries: 0 });
                    self.contests.len() - 1
                }
            };
            self.schedule(field, contest, now);
        }
    }

    /// When the first contest is due.
    pub(super) fn next_contest(&mut self) -> Option<f64> {
        while let Some(&Reverse((bits, contest))) = self.queue.peek() {
            if let Some(due) = self.contests[contest].due.filter(|due| due.to_bits() == bits) {
                return Some(due);
            }
            self.queue.pop();
        }
        None
    }

    /// Lists the contests of an instant, in the order in which they are played.
    pub(super) fn gather(&mut self, field: Field<'_>, instant: f64) {
        self.together.clear();
        while self.next_contest().is_some_and(|time| time <= instant + INSTANT)
            && let Some(Reverse((_, contest))) = self.queue.pop()
        {
            self.contests[contest].due = None;
            self.together.push((0.0, contest));
        }
        if self.together.len() > 1 {
            for (nearness, contest) in &mut self.together {
                *nearness = field.nearness(&mut self.leads[self.contests[*contest].leads.clone()], instant);
            }
            let pairing = |contest: usize| self.contests[contest].pairing;
            self.together.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| pairing(a.1).cmp(&pairing(b.1))));
        }
    }

    /// Counts a turn of an actor, and tells whether it may take it.
    pub(super) fn allows_turn(&mut self, actor: ActorId) -> bool {
        let turns = self.turns.entry(actor).or_default();
        *turns += 1;
        *turns <= MOST_TURNS_IN_A_STEP
    }

    pub(super) fn leads_mut(&mut self, contest: usize) -> &mut [Lead] {
        &mut self.leads[self.contests[contest].leads.clone()]
    }

    pub(super) fn next_time(&mut self, field: Field<'_>, contest: usize, now: f64) -> Option<f64> {
        let may_go_on = self.contests[contest].tries < MOST_REHITS_IN_A_STEP;
        let refusals = &mut Refusals::of(field.world, &mut self.refusals);
        self.leads[self.contests[contest].leads.clone()]
            .iter_mut()
            .filter(|_| may_go_on)
            .filter_map(|lead| field.due(lead, now, refusals))
            .reduce(f64::min)
    }

    pub(super) fn schedule(&mut self, field: Field<'_>, contest: usize, now: f64) {
        let due = self.next_time(field, contest, now);
        self.contests[contest].due = due;
        self.queue.extend(due.map(|time| Reverse((time.to_bits(), contest))));
    }

    /// A new stun delays the victim's invulnerability, so the contests that were waiting for its end may be due sooner.
    pub(super) fn schedule_again(&mut self, field: Field<'_>, victim: Life, now: f64) {
        let (wanted, first) = (Opponent::Victim(victim), &self.contests[..self.first_contests]);
        let of_first =
            first.partition_point(|it| it.pairing.0 < wanted)..first.partition_point(|it| it.pairing.0 <= wanted);
        let of_later =
            self.later_contests.iter().filter(|(pairing, _)| pairing.0 == wanted).map(|(_, &contest)| contest);
        for contest in of_first.chain(of_later).collect::<Vec<_>>() {
            if self.contests[contest].due.is_none_or(|due| due > now + INSTANT) {
                self.schedule(field, contest, now);
            }
        }
    }

    fn find(&self, pairing: Pairing) -> Option<usize> {
        let first = self.contests[..self.first_contests].binary_search_by_key(&pairing, |it| it.pairing);
        first.ok().or_else(|| self.later_contests.get(&pairing).copied())
    }

    /// One list of a contest's new leads, and of its old ones that are not out of date.
    fn join(&mut self, field: Field<'_>, old: Range<usize>, new: Range<usize>) -> Range<usize> {
        let (first, step) = (self.leads.len(), field.world.last_step());
        for place in old {
            let is_current = step.encounter(self.leads[place].encounter).is_some_and(|it| !it.is_out_of_date());
            self.leads.extend_from_within(place..place + usize::from(is_current));
        }
        if self.leads.len() == first {
            return new;
        }
        self.leads.extend_from_within(new);
        first..self.leads.len()
    }

    fn schedule_stops(&mut self, field: Field<'_>, places: Range<usize>, now: f64) {
        let (step, encounters) = (field.step, field.world.last_step());
        for (place, encounter) in places.filter_map(|place| Some((place, encounters.encounter(place)?))) {
            let is_wall = encounter.is_with_wall() && encounter.suits_lag(0) && !encounter.is_out_of_date();
            for &strike in is_wall.then(|| strikes_of(&self.open, encounter)).into_iter().flatten() {
                let (from, free_until) = (strike.opening.from.max(now), field.look_up(strike).1.free_until(encounter));
                let span = step.fractions(from, strike.opening.until);
                let stop =
                    (free_until > from && from <= strike.opening.until).then(|| encounter.stop(span.start..=span.end));
                if let Some(time) = stop.flatten().map(|fraction| step.time_at(fraction).max(from)) {
                    // It must be known before any hit of its instant is played.
                    self.events
                        .push(Reverse(((time - INSTANT).max(step.start).to_bits(), Event::Stop(self.stops.len()))));
                    self.stops.push(Stop { strike, encounter: place, time });
                }
            }
        }
    }
}

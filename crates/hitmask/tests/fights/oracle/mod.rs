//! The rules of a fight, played plainly: at each of 7,200 ticks a second it poses everything and measures every gap.

mod actors;
mod parts;

use hitmask::{HitOutcome, Verdict};

use crate::Blow;
use crate::plan::{BEAT, Input, LENGTH, Plan, Tick, verdict};
use crate::solids::Solid;
use actors::{Fighter, Swing, Weapon};
use parts::{Approach, BLUR, Body, Struck};

/// Of two things that happen within so many ticks, the oracle does not say which was first.
pub const CLOSE: Tick = 8;

/// Which way a run decides what is too close to call.
#[derive(Clone, Copy, PartialEq)]
pub enum Lean {
    Generous,
    Strict,
}

impl Lean {
    /// The largest gap that is a touch, in metres.
    fn margin(self) -> f64 {
        if self == Self::Generous { 2e-4 } else { -2e-4 }
    }

    /// The ticks by which a swing outlasts what ends it.
    fn grace(self) -> Tick {
        if self == Self::Generous { CLOSE } else { 0 }
    }
}

#[derive(Debug)]
pub struct Expected {
    pub blow: Blow,
    /// It may be on any of these.
    pub parts: Vec<&'static str>,
    pub tick: Tick,
}

/// A swing that touches a victim whom it may hit.
struct Candidate {
    swing: usize,
    victim: usize,
    struck: Struck,
    /// Whether the touch began since the last tick, as opposed to a window that opens or a wait that ends.
    is_fresh: bool,
}

struct Oracle<'a> {
    plan: &'a Plan,
    lean: Lean,
    now: Tick,
    fighters: Vec<Fighter<'a>>,
    swings: Vec<Swing<'a>>,
    hits: Vec<Expected>,
    /// The last tick at which anything was struck, and the first that was too close to call.
    last_event: Tick,
    doubt: Tick,
}

/// The hits of a fight, and the first tick from which they are in doubt.
pub fn play(plan: &Plan, lean: Lean) -> (Vec<Expected>, Tick) {
    let fighters = plan.fighters.iter().map(Fighter::new).collect();
    let (swings, hits) = (Vec::new(), Vec::new());
    let mut oracle = Oracle { plan, lean, now: 0, fighters, swings, hits, last_event: -LENGTH, doubt: LENGTH };
    while oracle.now < oracle.doubt {
        // What is only due at a beat comes after the game's inputs, as a span does not include its end.
        oracle.settle(oracle.now % BEAT == 0);
        if oracle.now % plan.step == 0 {
            oracle.leave_off_ended_moves();
        }
        if oracle.now % BEAT == 0 {
            let now = oracle.now;
            plan.inputs.iter().filter(|input| input.0 == now).for_each(|(_, input)| oracle.give(input));
            oracle.settle(false);
        }
        oracle.now += 1;
    }
    (oracle.hits, oracle.doubt)
}

impl<'a> Oracle<'a> {
    fn give(&mut self, input: &'a Input) {
        let now = self.now;
        match input {
            &Input::Slash(wielder, ref slash) => {
                self.swings.retain(|swing| swing.weapon.wielder() != Some(wielder));
                let fighter = &mut self.fighters[wielder];
                let is_fallen = fighter.is_dead() || now < fighter.stunned_until;
                let weapon = Weapon::Sword { wielder, is_in_move: true };
                let swings = slash
                    .windows
                    .iter()
                    .map(|(span, harm)| Swing::new(weapon, *harm, now + span.start..now + span.end));
                self.swings.extend(swings);
                // One who is down still has his time for a trade.
                if !is_fallen || slash.windows.iter().any(|(_, harm)| harm.trade.is_some()) {
                    fighter.posed_by = Some((slash, now..Tick::MAX));
                } else if let Some((_, span)) = &mut fighter.posed_by {
                    span.end = span.end.min(now);
                }
                self.end_if_fallen(wielder, now - 1);
            }
            &Input::Brandish(wielder, harm) => {
                self.swings.retain(|swing| swing.weapon.wielder() != Some(wielder));
                self.swings.push(Swing::new(Weapon::Sword { wielder, is_in_move: false }, harm, now..Tick::MAX));
                self.end_if_fallen(wielder, now - 1);
            }
            &Input::Dodge(fighter, length) => self.fighters[fighter].granted_until = now + length,
            Input::Release(loose) => {
                self.swings.push(Swing::new(Weapon::Loose(loose, now), loose.harm, now..Tick::MAX))
            }
        }
    }

    /// A move that a stun, a death or a parry has ended holds the pose that it has at the end of that step.
    fn leave_off_ended_moves(&mut self) {
        for (number, fighter) in self.fighters.iter_mut().enumerate() {
            let last = self.swings.iter().filter(|it| it.weapon.wielder() == Some(number)).map(|it| it.last).max();
            if let Some((_, span)) = fighter.posed_by.as_mut().filter(|_| last.is_some_and(|last| last < self.now)) {
                span.end = span.end.min(self.now);
            }
        }
    }

    /// Death ends what a fighter holds, and a stun ends his move and what is interruptible.
    fn end_if_fallen(&mut self, wielder: usize, last: Tick) {
        let fighter = &self.fighters[wielder];
        for swing in self.swings.iter_mut().filter(|swing| swing.weapon.wielder() == Some(wielder)) {
            let flinches = matches!(swing.weapon, Weapon::Sword { is_in_move: true, .. }) || swing.harm.trade.is_some();
            if fighter.is_dead() || (flinches && self.now < fighter.stunned_until) {
                swing.last = swing.last.min(last + swing.harm.trade.unwrap_or(0));
            }
        }
    }

    /// Ends a whole move, or one live attack.
    fn parry(&mut self, parried: usize, last: Tick) {
        let wielder = self.swings[parried].weapon.wielder();
        for (number, swing) in self.swings.iter_mut().enumerate() {
            if number == parried || (wielder.is_some() && swing.weapon.wielder() == wielder) {
                swing.last = swing.last.min(last);
            }
        }
    }

    fn live_swings(&self) -> Vec<usize> {
        (0..self.swings.len()).filter(|&swing| self.swings[swing].is_live(self.now, self.lean)).collect()
    }

    fn doubt_if(&mut self, is_doubtful: bool) {
        if is_doubtful {
            self.doubt = self.doubt.min(self.now);
        }
    }

    /// Plays one tick: walls, then clashes, and then hits, the nearest to its source first.
    fn settle(&mut self, only_fresh: bool) {
        if self.live_swings().is_empty() {
            return;
        }
        let (bodies, blades): (Vec<Body>, Vec<Solid>) = self.fighters.iter().map(|it| it.place(self.now)).unzip();
        for swing in self.live_swings().into_iter().filter(|_| self.plan.has_wall) {
            let weapon = self.swings[swing].weapon.place(&blades, self.now);
            let is_judged = self.swings[swing].meet_wall(&weapon, self.now, self.lean);
            self.doubt_if(!is_judged);
        }
        self.clash(&blades);
        let mut candidates = self.candidates(&bodies, &blades);
        candidates.retain(|candidate| candidate.is_fresh || !only_fresh);
        candidates.sort_by(|a, b| a.struck.nearness.total_cmp(&b.struck.nearness));
        for [a, b] in candidates.array_windows() {
            self.doubt_if(a.is_fresh || b.is_fresh || b.struck.nearness - a.struck.nearness < BLUR);
        }
        if !candidates.is_empty() {
            self.note_event();
        }
        candidates.into_iter().for_each(|candidate| self.land(candidate));
    }

    fn note_event(&mut self) {
        let last = std::mem::replace(&mut self.last_event, self.now);
        self.doubt_if(self.now - last <= CLOSE);
    }

    fn clash(&mut self, blades: &[Solid]) {
        let swords =
            self.live_swings().into_iter().filter_map(|swing| Some((swing, self.swings[swing].weapon.wielder()?)));
        let swords: Vec<(usize, usize)> = swords.collect();
        for (&mine, &theirs) in swords.iter().flat_map(|a| swords.iter().map(move |b| (a, b))) {
            let tags = [mine, theirs].map(|(swing, _)| self.swings[swing].harm.tag);
            let is_new = tags[0] < tags[1] && mine.1 != theirs.1 && !self.swings[mine.0].clashed.contains(&tags[1]);
            if is_new && blades[mine.1].gap_to(&blades[theirs.1]) <= self.lean.margin() {
                self.swings[mine.0].clashed.push(tags[1]);
                self.note_event();
                for (swing, attack, victim) in [(mine.0, tags[0], theirs.1), (theirs.0, tags[1], mine.1)] {
                    self.list(Blow { attack, victim, outcome: HitOutcome::Clashed, damage: 0.0 }, Vec::new());
                    if verdict(attack) == Verdict::Parry {
                        self.parry(swing, self.now - 1 + self.lean.grace());
                    }
                }
            }
        }
    }

    fn candidates(&mut self, bodies: &[Body], blades: &[Solid]) -> Vec<Candidate> {
        let (now, mut all) = (self.now, Vec::new());
        for number in self.live_swings() {
            let swing = &mut self.swings[number];
            let (weapon, wielder) = (swing.weapon.place(blades, now), swing.weapon.wielder());
            let source = wielder.map_or(weapon.pose.translation, |wielder| parts::middle(&bodies[wielder]));
            let passes_shields = wielder.is_none() && swing.harm.rehit.is_some();
            for (victim, (fighter, body)) in self.fighters.iter().zip(bodies).enumerate() {
                let is_spared =
                    fighter.is_invulnerable(now) && (swing.met[victim].has_evaded || !self.plan.reports_evasions);
                if fighter.is_dead() || is_spared || !swing.may_hit(victim, now) {
                    continue;
                }
                // A move cuts to its first pose at a beat, which is no approach.
                let is_fresh = swing.met[victim].clear_at == Some(now - 1);
                let approach = Approach {
                    weapon: &weapon,
                    source,
                    body,
                    passes_shields,
                    has_wall: self.plan.has_wall,
                    lean: self.lean,
                };
                match approach.strike(is_fresh) {
                    Some(struck) => all.push(Candidate { swing: number, victim, struck, is_fresh }),
                    None => swing.met[victim].clear_at = Some(now),
                }
            }
        }
        all
    }

    fn land(&mut self, Candidate { swing: number, victim, struck, is_fresh }: Candidate) {
        self.doubt_if(struck.is_doubtful);
        let (now, swing, fighter) = (self.now, &mut self.swings[number], &mut self.fighters[victim]);
        let (harm, verdict) = (swing.harm, verdict(swing.harm.tag));
        let mut blow = Blow { attack: harm.tag, victim, outcome: HitOutcome::Blocked, damage: 0.0 };
        // An earlier hit of this tick may have changed either.
        if fighter.is_dead() || !swing.may_hit(victim, now) {
            return;
        }
        let met = &mut swing.met[victim];
        if fighter.is_invulnerable(now) {
            if self.plan.reports_evasions && !std::mem::replace(&mut met.has_evaded, true) {
                self.list(Blow { outcome: HitOutcome::Evaded, ..blow }, struck.parts);
            }
            return;
        }

        // A fresh touch was made at some time since the last tick.
        let time = now - Tick::from(is_fresh && self.lean == Lean::Generous);
        (met.again_at, met.has_evaded) = (harm.rehit.map_or(Tick::MAX, |wait| time + wait), false);
        met.is_target |= verdict != Verdict::Ignore;
        if verdict == Verdict::Parry {
            blow.outcome = HitOutcome::Parried;
            self.parry(number, now + self.lean.grace());
        } else if verdict == Verdict::Land && !struck.rule.blocks() {
            blow.damage = harm.damage * struck.rule.multiplier;
            fighter.health -= blow.damage;
            blow.outcome = if fighter.is_dead() { HitOutcome::Killed } else { HitOutcome::Hurt };
            if harm.stuns {
                fighter.stunned_until = fighter.stunned_until.max(time + fighter.plan.stun);
                fighter.recovering_until = fighter.stunned_until + fighter.plan.recovery;
            }
            if harm.stuns || fighter.is_dead() {
                self.end_if_fallen(victim, now + self.lean.grace());
            }
        }
        self.list(blow, struck.parts);
    }

    fn list(&mut self, blow: Blow, parts: Vec<&'static str>) {
        if verdict(blow.attack) != Verdict::Ignore {
            self.hits.push(Expected { blow, parts, tick: self.now });
        }
    }
}

//! The rules of a fight, played plainly: at each of 28,800 ticks a second it poses everything and measures every gap.

mod fighters;
mod landing;
mod parts;
mod swings;

use hitmask::rapier3d::glamx::DVec3;
use hitmask::{HitOutcome, Verdict};

use crate::Blow;
use crate::plan::{BEAT, Input, LENGTH, Plan, Slash, Tick, verdict};
use crate::solids::Solid;
use fighters::{Fighter, Playing};
use parts::{Approach, BLUR, Body, Struck};
use swings::{Swing, Weapon};

/// Of two things that happen within so many ticks, the oracle does not say which was first.
pub const CLOSE: Tick = 32;

/// What a fighter begins when he is down has ended at this tick, so that it has no time for a trade.
const LONG_AGO: Tick = -LENGTH;

/// Which way a run decides what is too close to call.
#[derive(Clone, Copy, PartialEq)]
pub enum Lean {
    Generous,
    Strict,
}

impl Lean {
    /// The largest gap that is a touch, in metres.
    fn margin(self) -> f64 {
        if self == Self::Generous { 5e-4 } else { -5e-4 }
    }

    /// The ticks by which a swing outlasts what ends it: about the fifth of a millisecond that is one instant.
    fn grace(self) -> Tick {
        if self == Self::Generous { 7 } else { 3 }
    }
}

#[derive(Clone, Debug)]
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
    /// The direction that it comes from in the victim's frame, unless it passes guards.
    from: Option<DVec3>,
}

#[derive(Clone)]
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
        if oracle.now % BEAT != 0 {
            oracle.take_turns();
        }
        oracle.settle(oracle.now % BEAT == 0);
        if oracle.now % BEAT == 0 {
            oracle.take_turns();
            oracle.settle(false);
        }
        oracle.pass_tick();
    }
    (oracle.hits, oracle.doubt)
}

impl<'a> Oracle<'a> {
    /// Takes this tick's inputs, and ends and starts the moves that are due.
    fn take_turns(&mut self) {
        let (plan, now) = (self.plan, self.now);
        plan.inputs.iter().filter(|input| input.0 == now).for_each(|(_, input)| self.give(input));
        for number in 0..self.fighters.len() {
            let fighter = &mut self.fighters[number];
            if fighter.has_move_that_is_over(now) {
                fighter.end_move(fighter.playing.as_ref().is_some_and(|playing| playing.started_at < now));
                self.swings.retain(|swing| !swing.weapon.is_in_move_of(number));
            }
            let next = if !fighter.is_to_flinch {
                fighter.is_free(now).then(|| fighter.queued.take()).flatten()
            } else if fighter.playing.is_none() {
                fighter.is_to_flinch = false;
                fighter.plan.flinch.as_ref()
            } else {
                None
            };
            next.into_iter().for_each(|slash| self.start(number, slash));
        }
    }

    fn pass_tick(&mut self) {
        for (number, fighter) in self.fighters.iter_mut().enumerate() {
            let frozen =
                self.swings.iter_mut().filter(|it| it.weapon.is_in_move_of(number) && self.now < fighter.frozen_until);
            frozen.for_each(|swing| swing.delay(self.now));
            fighter.pass_tick(self.now);
        }
        self.now += 1;
    }

    fn start(&mut self, wielder: usize, slash: &'a Slash) {
        let (now, weapon) = (self.now, Weapon::Sword { wielder, is_in_move: true });
        self.swings.retain(|swing| !swing.weapon.is_in_move_of(wielder));
        self.swings.extend(
            slash.windows.iter().map(|(span, harm)| Swing::new(weapon, *harm, now + span.start..now + span.end)),
        );
        self.fighters[wielder].playing =
            Some(Playing { slash, started_at: now, played: 0, last: Tick::MAX, has_hit: false });
    }

    fn give(&mut self, input: &'a Input) {
        let now = self.now;
        match input {
            &Input::Slash(wielder, ref slash) => {
                let fighter = &mut self.fighters[wielder];
                fighter.end_move(fighter.playing.is_some());
                fighter.is_to_flinch = false;
                self.start(wielder, slash);
                self.end_if_fallen(wielder, LONG_AGO, true);
            }
            &Input::Queue(fighter, ref slash) => self.fighters[fighter].queued = Some(slash),
            &Input::Brandish(wielder, harm) => {
                self.swings.retain(|swing| swing.weapon.wielder() != Some(wielder));
                self.swings.push(Swing::new(Weapon::Sword { wielder, is_in_move: false }, harm, now..Tick::MAX));
                self.end_if_fallen(wielder, LONG_AGO, false);
            }
            &Input::Dodge(fighter, length) => self.fighters[fighter].granted_until = now + length,
            Input::Release(loose) => {
                self.swings.push(Swing::new(Weapon::Loose(loose, now), loose.harm, now..Tick::MAX))
            }
        }
    }

    /// Death ends what a fighter holds, and a stun ends his move and what is interruptible.
    fn end_if_fallen(&mut self, wielder: usize, last: Tick, with_move: bool) {
        let fighter = &mut self.fighters[wielder];
        let is_down = with_move && (fighter.is_dead() || self.now < fighter.stunned_until);
        if let Some(playing) = fighter.playing.as_mut().filter(|_| is_down) {
            let trade = playing.slash.windows.iter().filter_map(|(_, harm)| harm.trade).max();
            playing.last = playing.last.min(last + trade.unwrap_or(0));
        }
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
        let mover = wielder.filter(|&it| self.swings[parried].weapon.is_in_move_of(it));
        if let Some(playing) = mover.and_then(|it| self.fighters[it].playing.as_mut()) {
            playing.last = playing.last.min(last);
        }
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
            let wielder_x =
                self.swings[swing].weapon.wielder().map(|it| self.fighters[it].pose(self.now).translation.x);
            let is_judged = self.swings[swing].meet_wall(&weapon, wielder_x, self.now, self.lean);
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
            self.doubt_if(self.clone().strikes_more_within_an_instant(&candidates));
        }
        candidates.into_iter().for_each(|candidate| self.land(candidate));
    }

    /// Whether a clash or another hit would follow at once, if these did not land. It would be simultaneous with them,
    /// though a hit stop or a stun keeps the oracle from ever seeing it.
    fn strikes_more_within_an_instant(mut self, known: &[Candidate]) -> bool {
        let listed = self.hits.len();
        (0..Lean::Generous.grace()).any(|_| {
            self.pass_tick();
            let (bodies, blades): (Vec<Body>, Vec<Solid>) = self.fighters.iter().map(|it| it.place(self.now)).unzip();
            self.clash(&blades);
            let is_new = |it: &Candidate| known.iter().all(|old| (old.swing, old.victim) != (it.swing, it.victim));
            self.hits.len() > listed || self.candidates(&bodies, &blades).iter().any(is_new)
        })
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
                        self.parry(swing, self.now - 1);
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
            let passes_shields = swing.harm.is_unblockable || (wielder.is_none() && swing.harm.rehit.is_some());
            let team = wielder.and_then(|wielder| self.plan.fighters[wielder].team);
            for (victim, (fighter, body)) in self.fighters.iter().zip(bodies).enumerate() {
                let is_spared =
                    fighter.is_invulnerable(now) && (swing.met[victim].has_evaded || !self.plan.reports_evasions);
                let is_teammate = team.is_some() && team == fighter.plan.team;
                if fighter.is_dead() || is_spared || is_teammate || !swing.may_hit(victim, now) {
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
                let from = match swing.weapon {
                    Weapon::Loose(loose, _) if loose.velocity != DVec3::ZERO => -loose.velocity,
                    _ => source - fighter.pose(now).translation,
                };
                let from = (!passes_shields).then(|| fighter.pose(now).rotation.inverse() * from);
                match approach.strike(is_fresh) {
                    Some(struck) => all.push(Candidate { swing: number, victim, struck, is_fresh, from }),
                    None => swing.met[victim].clear_at = Some(now),
                }
            }
        }
        all
    }

    fn list(&mut self, blow: Blow, parts: Vec<&'static str>) {
        if verdict(blow.attack) != Verdict::Ignore {
            self.hits.push(Expected { blow, parts, tick: self.now });
        }
    }
}

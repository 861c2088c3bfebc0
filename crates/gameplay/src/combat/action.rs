//! An action: a live attack with its one swing, or a move that is playing with a swing for each window.

use std::sync::Arc;

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, Clip, HitWorld, Vec3, VolumeId, Weapon};
use smallvec::SmallVec;

use super::Move;
use super::clock::Timeline;
use super::edges::{INSTANT, Opening, Step};
use super::frames::onto_frame;
use super::marks::MarkKind;
use super::moves::{Script, Window};
use super::projectiles::Flight;
use super::spans::Effect;
use super::swing::{Strike, Swing};
use crate::error::{Result, checked_amount};
use crate::hit_state::{HitPhase, deadline};

/// What an action is kept under. A weapon has one attack at a time, and an actor one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ActionId {
    Attack(Weapon),
    Move(ActorId),
}

impl ActionId {
    /// The weapon of a live attack, if that is a whole actor, as a projectile is.
    pub fn projectile(self) -> Option<ActorId> {
        if let Self::Attack(Weapon::Actor(actor)) = self { Some(actor) } else { None }
    }

    pub fn is_in(self, world: &HitWorld) -> bool {
        match self {
            Self::Attack(weapon) => world.actor_of_weapon(weapon).is_ok(),
            Self::Move(actor) => world.contains(actor),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SwingId {
    pub action: ActionId,
    /// Its place among the action's swings.
    pub place: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Action {
    pub swings: SmallVec<[Swing; 1]>,
    pub playing: Option<Playing>,
    /// For a projectile that combat has fired.
    pub flight: Option<Box<Flight>>,
    /// Its wielder's as it began, in case he is removed.
    pub team: Option<u32>,
    /// The world's time at which its wielder's stun or death ended it. Its attacks go on for their time for a trade.
    pub interrupted_at: Option<f64>,
    /// The longest of those times.
    pub trade: Option<f32>,
    /// The world's time at which it was parried, or at which its flight ends.
    pub ended_at: Option<f64>,
    /// Whether the journal has a copy of it to go back to.
    pub is_saved: bool,
}

/// A move, and how far it has got.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Playing {
    pub tag: u64,
    pub duration: f32,
    pub speed: f32,
    pub fade: f32,
    /// Its clip, and the trees that it poses.
    pub clip: Option<(Clip, SmallVec<[VolumeId; 3]>)>,
    /// The actor that has those trees.
    pub figure: ActorId,
    pub script: Option<Arc<Script>>,
    /// For a reaction: the way that its root motion goes, in its actor's frame.
    pub heading: Option<Vec3>,
    /// For a flinch or a fall: the phase that its actor was in as it began, which does not end it.
    pub reacts_to: Option<HitPhase>,
    /// As of the last step's end, or else of its plan's start.
    pub time: f64,
    pub marks_passed: usize,
    /// Until any of it has been played.
    pub is_new: bool,
    pub has_hit: bool,
    /// Whether a clip of the game's own waits for its end.
    pub has_clip_waiting: bool,
    /// Once the coming step is prepared.
    pub plan: Option<Plan>,
}

/// How a move's time runs in the rest of a step, if nothing changes that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    pub timeline: Timeline,
    /// The world's time from which it holds.
    pub since: f64,
    /// Whether the game has posed the figure or the weapon for the whole step, so that it cannot be changed.
    pub is_fixed: bool,
}

impl Plan {
    /// The world's time at which the move reaches this time of its own, or has by the plan's start.
    pub fn reaches(self, time: f32) -> f64 {
        if self.timeline.origin >= deadline(0.0, time) {
            self.since
        } else {
            self.timeline.reaches(time.into(), self.since)
        }
    }
}

impl Action {
    pub fn attack(strike: Strike) -> Self {
        Self::new([Swing::new([strike], None)].into(), None)
    }

    /// A move that this actor has yet to start, with all of it checked.
    pub fn of_move(world: &HitWorld, actor: ActorId, played: &Move, speed: f32) -> Result<Self> {
        world.actor_of_weapon(actor.into())?;
        played.check_numbers()?;
        let (figure, mut swings) = (world.actor_of_weapon(played.figure.unwrap_or(actor).into())?, SmallVec::new());
        for Window { span, strikes } in &played.windows {
            let strikes = strikes.iter().map(|strike| Strike::of_move(world, figure, strike));
            swings.push(Swing::new(strikes.collect::<Result<SmallVec<[_; 1]>>>()?, Some(span.clone())));
        }
        let playing = Playing {
            tag: played.tag,
            duration: played.duration,
            speed: checked_amount(speed, "a move's speed")?,
            fade: played.fade,
            clip: played.clip.as_ref().map(|clip| Ok((clip.clone(), world.trees_for(figure, clip)?))).transpose()?,
            figure,
            script: played.script.clone(),
            heading: None,
            reacts_to: None,
            time: 0.0,
            marks_passed: 0,
            is_new: true,
            has_hit: false,
            has_clip_waiting: false,
            plan: None,
        };
        for (_, kind) in playing.marks_ahead(Plan { timeline: Timeline::WORLD, since: 0.0, is_fixed: false }) {
            if let MarkKind::Shot(launch) = kind {
                launch.projectile.check_reported(world, actor)?;
            }
        }
        for span in played.script.iter().flat_map(|script| &script.spans) {
            if let Effect::Guard(guard) = span.effect {
                guard.check_for(world, actor)?;
            }
        }
        Ok(Self::new(swings, Some(playing)))
    }

    fn new(swings: SmallVec<[Swing; 1]>, playing: Option<Playing>) -> Self {
        let trades = swings.iter().flat_map(|swing| &swing.strikes).filter_map(|strike| strike.attack.trade);
        let trade = trades.reduce(f32::max);
        Self { swings, playing, flight: None, team: None, interrupted_at: None, trade, ended_at: None, is_saved: false }
    }

    /// Whether any of its attacks is [interruptible](super::Attack::interruptible).
    pub fn is_interruptible(&self) -> bool {
        self.trade.is_some()
    }

    /// How its swings' own time runs in this step. `None` for a move that was played after the step was prepared.
    pub fn timeline(&self) -> Option<Timeline> {
        self.playing.as_ref().map_or(Some(Timeline::WORLD), |playing| Some(playing.plan?.timeline))
    }

    /// When one of its swings is open in what is left of a step, if it is.
    pub fn opening(&self, swing: &Swing, step: Step) -> Option<Opening> {
        let Some((window, playing)) = swing.window.as_ref().zip(self.playing.as_ref()) else {
            return Some(Opening::throughout(step));
        };
        let Plan { timeline, since, .. } = playing.plan?;
        Opening::of_window(window, swing.has_opened, playing.duration, timeline, Step { start: since, ..step })
            .filter(|_| !swing.is_closed_by_wall())
    }

    /// Moves it on to an instant of a step, and drops its plan.
    #[inline]
    pub fn advance(&mut self, step: Step, now: f64) {
        for place in 0..self.swings.len() {
            let swing = &self.swings[place];
            self.swings[place].has_opened =
                swing.has_opened || self.opening(swing, step).is_some_and(|opening| opening.from <= now);
        }
        if let Some(playing) = &mut self.playing
            && let Some(plan) = playing.plan.take()
        {
            let (time, rate) = (plan.timeline.at(now), playing.clip.as_ref().and_then(|(clip, _)| clip.frame_rate()));
            (playing.time, playing.is_new) = (rate.map_or(time, |rate| onto_frame(time, rate)), false);
        }
    }

    /// Has it end at this time of the world's, unless it ends earlier.
    pub fn end_at(&mut self, time: f64) {
        self.ended_at = Some(self.ended_at.map_or(time, |earlier| earlier.min(time)));
    }

    /// The world's last time at which an attack with this time for a trade can hit, for all that has happened so far.
    /// Nothing is ended at the very instant of a parry, a stun or a death, so that equal blows trade.
    pub fn live_until(&self, trade: Option<f32>) -> f64 {
        let traded = self.interrupted_at.map(|time| time + f64::from(trade.unwrap_or(0.0)));
        traded.into_iter().chain(self.ended_at).fold(f64::INFINITY, f64::min) + INSTANT
    }

    /// The world's time after which a parry, a stun or a death has ended all of it. It may be infinite.
    pub fn cut_off(&self) -> f64 {
        self.live_until(self.trade)
    }

    /// The world's time at which a move that keeps to this plan has run its length.
    pub fn runs_out(&self, playing: &Playing, plan: Plan) -> f64 {
        // A window that opens at the very end still has its instant.
        let is_last = |swing: &Swing| swing.window.as_ref().is_some_and(|it| it.start >= playing.duration);
        plan.reaches(playing.duration) + if self.swings.iter().any(is_last) { 2.0 * INSTANT } else { 0.0 }
    }

    /// Whether it has come to any end by the end of a step.
    pub fn is_over(&self, end: f64) -> bool {
        end > self.cut_off()
            || self.playing.as_ref().is_some_and(|it| !it.is_new && it.time >= deadline(0.0, it.duration))
            || self.flight.as_ref().is_some_and(|flight| flight.has_landed)
    }
}

impl Summed for ActionId {
    fn add_to(&self, sum: &mut Checksum) {
        match self {
            Self::Attack(weapon) => sum.add(false).add(weapon),
            Self::Move(actor) => sum.add(true).add(actor),
        };
    }
}

impl Summed for SwingId {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.action).add(self.place);
    }
}

impl Summed for Action {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(&self.swings).add([self.interrupted_at, self.ended_at]).add(self.playing.as_ref());
        sum.add(self.flight.as_deref()).add(self.team);
    }
}

impl Summed for Playing {
    fn add_to(&self, sum: &mut Checksum) {
        let Self { tag, duration, speed, fade, clip, script, heading, reacts_to, time, marks_passed, plan, .. } = self;
        sum.add(tag).add([duration, speed, fade]).add(script.as_deref()).add(heading).add(time).add(marks_passed);
        sum.add(reacts_to.map(|phase| phase as u8)).add([self.is_new, self.has_hit, self.has_clip_waiting]);
        sum.add(plan.map(|plan| (plan.timeline, plan.is_fixed))).add(self.figure);
        sum.add(clip.as_ref().map(|(clip, _)| clip)).add_all(clip.iter().flat_map(|(_, trees)| trees));
    }
}

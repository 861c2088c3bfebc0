//! An action: a live attack with its one swing, or a move that is playing with a swing for each window.

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::{ActorId, Clip, HitWorld, VolumeId, Weapon};
use smallvec::SmallVec;

use super::Move;
use super::clock::Timeline;
use super::edges::{INSTANT, Opening, Step};
use super::swing::{Strike, Swing};
use crate::hit_state::{HitPhase, deadline};

/// What an action is kept under. A weapon has one attack at a time, and an actor one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ActionId {
    Attack(Weapon),
    Move(ActorId),
}

impl ActionId {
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
    /// The world's time at which its wielder's stun or death ended it. Its attacks go on for their time for a trade.
    pub interrupted_at: Option<f64>,
    /// The longest of those times.
    trade: Option<f32>,
    /// The world's time at which it was parried.
    pub parried_at: Option<f64>,
    /// Whether the step that is being played has a copy of it to go back to.
    pub is_saved: bool,
}

/// A move, and how far it has got.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Playing {
    pub tag: u64,
    pub duration: f32,
    pub speed: f32,
    /// Its clip, and the trees that it poses.
    pub clip: Option<(Clip, SmallVec<[VolumeId; 2]>)>,
    pub time: f64,
    /// Until its first step has run.
    pub is_new: bool,
    /// For a flinch or a fall: the phase that its actor was in as it began, which does not end it.
    pub reacts_to: Option<HitPhase>,
    /// How its time runs through the coming step, once that is prepared.
    pub timeline: Option<Timeline>,
}

impl Action {
    pub fn attack(strike: Strike) -> Self {
        Self::new([Swing::new([strike], None)].into(), None)
    }

    pub fn playing(played: &Move, player: ActorId, playing: Playing) -> Self {
        let swings =
            played.windows.iter().map(|window| Swing::new(window.strikes_by(player), Some(window.span.clone())));
        Self::new(swings.collect(), Some(playing))
    }

    fn new(swings: SmallVec<[Swing; 1]>, playing: Option<Playing>) -> Self {
        let trades = swings.iter().flat_map(|swing| &swing.strikes).filter_map(|strike| strike.attack.trade);
        let trade = trades.reduce(f32::max);
        Self { swings, playing, interrupted_at: None, trade, parried_at: None, is_saved: false }
    }

    /// Whether any of its attacks is [interruptible](super::Attack::interruptible).
    pub fn is_interruptible(&self) -> bool {
        self.trade.is_some()
    }

    /// How its swings' own time runs in this step. `None` for a move that was played after the step was prepared.
    pub fn timeline(&self) -> Option<Timeline> {
        self.playing.as_ref().map_or(Some(Timeline::WORLD), |playing| playing.timeline)
    }

    /// When one of its swings is open in a step, if it is.
    pub fn opening(&self, swing: &Swing, step: Step) -> Option<Opening> {
        let Some((window, playing)) = swing.window.as_ref().zip(self.playing.as_ref()) else {
            return Some(Opening::throughout(step));
        };
        Opening::of_window(window, swing.has_opened, playing.duration, playing.timeline?, step)
            .filter(|_| !swing.is_closed_by_wall())
    }

    /// The world's last time at which an attack with this time for a trade can hit, for all that has happened so far.
    /// Nothing is ended at the very instant of a parry, a stun or a death, so that equal blows trade.
    pub fn live_until(&self, trade: Option<f32>) -> f64 {
        let traded = self.interrupted_at.map(|time| time + f64::from(trade.unwrap_or(0.0)));
        traded.into_iter().chain(self.parried_at).fold(f64::INFINITY, f64::min) + INSTANT
    }

    /// Whether a parry, a stun or a death has ended it by this time of the world's.
    pub fn is_cut_off(&self, now: f64) -> bool {
        now > self.live_until(self.trade)
    }

    /// Whether it has come to any end by then.
    pub fn is_over(&self, now: f64) -> bool {
        self.is_cut_off(now)
            || self.playing.as_ref().is_some_and(|it| !it.is_new && it.time >= deadline(0.0, it.duration))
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
        sum.add_all(&self.swings).add([self.interrupted_at, self.parried_at]).add(self.playing.as_ref());
    }
}

impl Summed for Playing {
    fn add_to(&self, sum: &mut Checksum) {
        let Self { tag, duration, speed, clip, time, is_new, reacts_to, timeline } = self;
        sum.add(tag).add([duration, speed]).add(time).add(is_new).add(reacts_to.map(|phase| phase as u8)).add(timeline);
        sum.add(clip.as_ref().map(|(clip, _)| clip)).add_all(clip.iter().flat_map(|(_, trees)| trees));
    }
}

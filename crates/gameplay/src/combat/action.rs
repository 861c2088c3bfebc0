//! An action: a live attack with its one swing, or a move that is playing with a swing for each window.

use std::ops::Range;

use hitmask_physics::{ActorId, HitWorld};
use smallvec::SmallVec;

use super::clock::Timeline;
use super::swing::{Strike, Swing};
use super::{Move, Weapon};
use crate::checksum::Checksum;
use crate::hit_state::deadline;

/// Times that differ by less than this, in seconds, are one moment: a millimetre at the speed of a slow sword.
pub(super) const MOMENT: f64 = 2e-4;

/// What an action is kept under. A weapon has one attack at a time, and an actor one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Attack(Weapon),
    Move(ActorId),
}

impl Source {
    pub fn is_in(self, world: &HitWorld) -> bool {
        match self {
            Self::Attack(weapon) => weapon.actor(world).is_ok(),
            Self::Move(actor) => world.contains(actor),
        }
    }

    pub fn add_to(self, sum: &mut Checksum) {
        match self {
            Self::Attack(weapon) => weapon.add_to(sum),
            Self::Move(actor) => sum.numbers([2, actor.to_bits()]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SwingId {
    pub source: Source,
    /// Its place among the action's swings.
    pub place: usize,
}

impl SwingId {
    pub fn add_to(self, sum: &mut Checksum) {
        self.source.add_to(sum);
        sum.count(self.place);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Action {
    pub swings: SmallVec<[Swing; 1]>,
    pub playback: Option<Playback>,
    /// The world's time at which its wielder was stunned or died, if any of its attacks minds that.
    pub interrupted_at: Option<f64>,
    pub is_parried: bool,
}

/// How far a move has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Playback {
    pub tag: u64,
    pub duration: f32,
    pub speed: f32,
    pub time: f64,
    /// Until its first step has run.
    pub is_new: bool,
    /// How its time runs through the coming step, once that is prepared.
    pub timeline: Option<Timeline>,
}

impl Action {
    pub fn attack(strike: Strike) -> Self {
        Self { swings: [Swing::new([strike], None)].into(), playback: None, interrupted_at: None, is_parried: false }
    }

    pub fn playing(&Move { duration, tag, ref windows }: &Move, player: ActorId, speed: f32) -> Self {
        let swings =
            windows.iter().map(|window| Swing::new(window.strikes_by(player), Some(window.span.clone()))).collect();
        let playback = Playback { tag, duration, speed, time: 0.0, is_new: true, timeline: None };
        Self { swings, playback: Some(playback), interrupted_at: None, is_parried: false }
    }

    /// How its swings' own time runs in this step. `None` for a move that was played after the step was prepared.
    pub fn timeline(&self) -> Option<Timeline> {
        self.playback.map_or(Some(Timeline::WORLD), |playback| playback.timeline)
    }

    /// The world's times between which a swing is open, in a step between these two. `None` if it is not.
    pub fn open_span(&self, place: usize, step: [f64; 2]) -> Option<[f64; 2]> {
        let window = self.swings[place].window.as_ref().zip(self.playback);
        window.map_or(Some(step), |(window, playback)| playback.open_span(window, step))
    }

    /// The world's last time at which one strike of a swing can hit, for all that has happened so far.
    pub fn live_until(&self, place: usize, strike: usize) -> f64 {
        let swing = &self.swings[place];
        let trade = self.interrupted_at.zip(swing.strikes[strike].attack.trade);
        let traded_until = trade.map_or(f64::INFINITY, |(time, seconds)| time + f64::from(seconds) + MOMENT);
        if self.is_parried { f64::NEG_INFINITY } else { traded_until.min(swing.stopped_at.unwrap_or(f64::INFINITY)) }
    }

    pub fn strikes(&self) -> impl Iterator<Item = &Strike> {
        self.swings.iter().flat_map(|swing| &swing.strikes)
    }

    /// Whether it has come to its end by this time of the world's.
    pub fn is_over(&self, now: f64) -> bool {
        let has_traded = |time: f64| {
            self.strikes().all(|strike| strike.attack.trade.is_some_and(|seconds| deadline(time, seconds) <= now))
        };
        self.is_parried
            || self.interrupted_at.is_some_and(has_traded)
            || self.playback.is_some_and(|playback| !playback.is_new && playback.ends_by(playback.time))
    }

    pub fn add_to(&self, sum: &mut Checksum) {
        sum.count(self.swings.len());
        self.swings.iter().for_each(|swing| swing.add_to(sum));
        sum.optional(self.interrupted_at);
        if let Some(Playback { tag, duration, speed, time, is_new, timeline }) = self.playback {
            sum.numbers([tag, is_new.into(), timeline.is_some().into()]);
            sum.floats([duration.into(), speed.into(), time]);
            if let Some(timeline) = timeline {
                timeline.add_to(sum);
            }
        }
    }
}

impl Playback {
    /// The world's times between which a window is open, in a step from `start` to `end`. `None` if it is not.
    pub fn open_span(&self, window: &Range<f32>, [start, end]: [f64; 2]) -> Option<[f64; 2]> {
        let (timeline, [opens, closes]) = (self.timeline?, [window.start, window.end].map(f64::from));
        // A window that opens as the move ends must not be lost to the rounding of the steps.
        let has_opened = opens <= timeline.at(end) || self.ends_by(timeline.at(end));
        (has_opened && (closes > timeline.origin || self.is_new))
            .then(|| [opens, closes].map(|edge| timeline.reaches(edge, start).min(end)))
    }

    fn ends_by(&self, time: f64) -> bool {
        time >= deadline(0.0, self.duration)
    }
}

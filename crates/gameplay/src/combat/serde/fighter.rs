//! The stored form of what one actor is doing in a fight. It holds no time of any world.

use hitmask_physics::serde::{Loaded, Versioned};
use hitmask_physics::{ActorId, stored_as};
use serde::{Deserialize, Serialize};

use crate::combat::Attack;
use crate::error::{checked_amount, require};

/// What one actor is doing in a fight, for a saved game: from [`Combat::save_fighter`](crate::Combat::save_fighter).
///
/// It has the actor's move and how far that has got, its queue, its hit stop and time scale, its live attacks, and whom
/// each swing has hit.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedFighter(pub(super) StoredFighter);

impl SavedFighter {
    /// The actors that its swings have met or clashed with, whose new handles a load asks for. Some may come twice.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        let StoredFighter { playing, attacks, .. } = &self.0;
        let all = playing.iter().map(|it| &it.progress).chain(attacks.iter().map(|it| &it.progress));
        all.flat_map(|progress| &progress.swings).flat_map(|StoredSwing { met, clashed, .. }| {
            met.iter().map(|it| it.victim).chain(clashed.iter().map(|it| it.actor))
        })
    }
}

stored_as!(SavedFighter: StoredFighter as Versioned);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Fighter", deny_unknown_fields)]
pub(super) struct StoredFighter {
    pub hit_stop_left: f32,
    pub time_scale: f32,
    pub playing: Option<StoredPlay>,
    /// A reaction that is yet to start.
    pub reaction: Option<StoredPlay>,
    pub queue: Vec<StoredInput>,
    pub attacks: Vec<StoredLiveAttack>,
}

/// The move itself is the game's to give back. It is known by its tag, its duration and its count of swings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Play", deny_unknown_fields)]
pub(super) struct StoredPlay {
    pub tag: u64,
    pub duration: f32,
    pub speed: f32,
    pub time: f64,
    pub is_new: bool,
    pub marks_passed: u32,
    pub has_hit: bool,
    pub is_reaction: bool,
    pub heading: Option<[f32; 3]>,
    pub progress: StoredProgress,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Input", deny_unknown_fields)]
pub(super) struct StoredInput {
    pub delay: f32,
    pub play: StoredPlay,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "LiveAttack", deny_unknown_fields)]
pub(super) struct StoredLiveAttack {
    /// The weapon's place among the actor's volumes. `None` for all of the actor.
    pub volume: Option<u32>,
    pub attack: Attack,
    pub is_projectile: bool,
    pub sticks_for: Option<f32>,
    pub progress: StoredProgress,
}

/// What a move and a live attack have in common. Its times are in seconds from the save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Progress", deny_unknown_fields)]
pub(super) struct StoredProgress {
    pub interrupted_at: Option<f64>,
    pub ends_at: Option<f64>,
    pub team: Option<u32>,
    pub swings: Vec<StoredSwing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Swing", deny_unknown_fields)]
pub(super) struct StoredSwing {
    pub has_opened: bool,
    /// For a window.
    pub is_closed_by_wall: bool,
    pub targets: u32,
    pub met: Vec<StoredMet>,
    pub clashed: Vec<StoredClash>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Met", deny_unknown_fields)]
pub(super) struct StoredMet {
    pub victim: ActorId,
    /// The seconds of the swing's own time until it may hit him again. `None` for never.
    pub wait: Option<f64>,
    pub is_target: bool,
    pub has_evaded: bool,
}

/// A window of another actor's move, or else a live attack of that actor or of one of its volumes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Clash", deny_unknown_fields)]
pub(super) struct StoredClash {
    pub actor: ActorId,
    pub window: Option<u32>,
    pub volume: Option<u32>,
}

impl StoredFighter {
    fn of(saved: &SavedFighter) -> Self {
        saved.0.clone()
    }

    fn load(self) -> Loaded<SavedFighter> {
        checked_amount(self.hit_stop_left, "a hit stop")?;
        checked_amount(self.time_scale, "a time scale")?;
        self.queue.iter().try_for_each(|input| checked_amount(input.delay, "an input's delay").map(drop))?;
        for play in self.playing.iter().chain(&self.reaction).chain(self.queue.iter().map(|input| &input.play)) {
            checked_amount(play.speed, "a move's speed")?;
            checked_amount(play.time as f32, "the time into a move")?;
            play.heading.iter().flatten().try_for_each(|&it| check_finite(it.into(), "a reaction's heading"))?;
            play.progress.check()?;
        }
        for attack in &self.attacks {
            attack.sticks_for.map(|it| checked_amount(it, "the time for which a projectile sticks")).transpose()?;
            attack.progress.check()?;
            if attack.progress.swings.len() != 1 {
                return Err("a live attack must have one swing".into());
            }
        }
        Ok(SavedFighter(self))
    }
}

impl StoredProgress {
    fn check(&self) -> Loaded<()> {
        let waits = self.swings.iter().flat_map(|swing| &swing.met).filter_map(|met| met.wait);
        waits
            .chain(self.interrupted_at)
            .chain(self.ends_at)
            .try_for_each(|time| check_finite(time, "a time of a swing"))
    }
}

fn check_finite(number: f64, what: &'static str) -> Loaded<()> {
    Ok(require(number.is_finite(), number as f32, what, "finite").map(drop)?)
}

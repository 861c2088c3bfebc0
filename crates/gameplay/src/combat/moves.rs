//! The description of a move: when, in an animation's time, which volumes strike with which attack.

use std::ops::Range;

use hitmask_physics::{ActorId, Clip, VolumeId, Weapon};

use super::Attack;
use super::swing::Strike;
use crate::error::{Result, checked_amount, require};

/// An action such as a slash or a dodge: its animation, and the *windows* in which a weapon strikes.
///
/// Each window is one swing, and so hits each victim once. Outside its windows a move hits nothing.
/// [`Combat::play`](crate::Combat::play) checks its numbers and plays it.
///
/// ```
/// # use hitmask_gameplay::{Attack, Move};
/// # use hitmask_physics::*;
/// # groups! { BLADE = 0 }
/// # let mut world = HitWorld::inline();
/// # let (_, [blade, tip]) = world.spawn_with(Actor::kinematic(), [0.1, 0.2].map(|it| Volume::sphere(it, BLADE)))?;
/// let double_slash = Move::new(1.2)
///     .window(0.3..0.45, blade, Attack::new(10.0))
///     .window(0.7..0.85, blade, Attack::new(15.0))
///     .and(tip, Attack::new(25.0).priority(1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[doc(alias = "active frames", alias = "frame data")]
pub struct Move {
    pub(super) duration: f32,
    pub(super) tag: u64,
    pub(super) windows: Vec<Window>,
    pub(super) clip: Option<Clip>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Window {
    pub span: Range<f32>,
    pub strikes: Vec<PlannedStrike>,
}

/// One weapon of a window, and what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PlannedStrike {
    /// `None` for the actor that plays the move. A move that is written by hand cannot know any handle.
    pub weapon: Option<Weapon>,
    pub attack: Attack,
}

impl Window {
    /// Its strikes when this actor plays the move.
    pub fn strikes_by(&self, player: ActorId) -> impl Iterator<Item = Strike> {
        self.strikes.iter().map(move |it| Strike { weapon: it.weapon.unwrap_or(player.into()), attack: it.attack })
    }
}

impl Move {
    /// A move that poses its actor's tree by a clip, lasts as long as the clip, and never loops. With no windows added,
    /// it can be a dodge or a parry.
    ///
    /// A stored move does not hold its clip: give it back with [`with_clip`](Self::with_clip).
    pub fn of(clip: &Clip) -> Self {
        Self::new(clip.duration()).with_clip(clip)
    }

    /// A move of `duration` seconds with no clip, for a figure or a weapon that the game animates itself.
    pub fn new(duration: f32) -> Self {
        Self { duration, tag: 0, windows: Vec::new(), clip: None }
    }

    /// Has it pose its actor's tree by this clip, and keeps its duration. A shorter clip holds its last pose.
    pub fn with_clip(self, clip: &Clip) -> Self {
        Self { clip: Some(clip.once()), ..self }
    }

    /// Sets a number that tells this move from others, in a [`MoveProgress`] or a [`Cue`].
    pub fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    /// Adds a window in which this weapon strikes.
    pub fn window(mut self, seconds: Range<f32>, weapon: impl Into<Weapon>, attack: Attack) -> Self {
        let strike = PlannedStrike { weapon: Some(weapon.into()), attack };
        self.windows.push(Window { span: seconds, strikes: vec![strike] });
        self
    }

    /// Adds a [`window`](Self::window) for each span, as an imported clip's `attack_windows` lists them.
    ///
    /// An empty list adds none, so a clip with no marked windows gives a move that never hits.
    pub fn windows(self, spans: &[Range<f32>], weapon: impl Into<Weapon>, attack: Attack) -> Self {
        let weapon = weapon.into();
        spans.iter().fold(self, |it, span| it.window(span.clone(), weapon, attack))
    }

    /// Adds another weapon to the last window. The two share one swing, so only one of them hits each victim.
    ///
    /// The weapon that touches a victim first hits it, and [`Attack::priority`] settles a tie. If the move has no
    /// window yet, this adds one that spans all of it.
    #[doc(alias = "sweet spot")]
    pub fn and(mut self, weapon: impl Into<Weapon>, attack: Attack) -> Self {
        let whole = 0.0..self.duration;
        let Some(last) = self.windows.last_mut() else { return self.window(whole, weapon, attack) };
        last.strikes.push(PlannedStrike { weapon: Some(weapon.into()), attack });
        self
    }

    /// Gives this weapon to each strike that was deserialised without one. Without this call, such a strike's weapon is
    /// the actor that plays the move.
    #[cfg(feature = "serde")]
    pub fn wielding(mut self, weapon: impl Into<Weapon>) -> Self {
        let weapon = weapon.into();
        for strike in self.windows.iter_mut().flat_map(|window| &mut window.strikes) {
            strike.weapon.get_or_insert(weapon);
        }
        self
    }

    pub(super) fn check_numbers(&self) -> Result<()> {
        checked_amount(self.duration, "a move's duration")?;
        for Window { span: Range { start, end }, strikes } in &self.windows {
            checked_amount(*start, "the start of a move's window")?;
            require(
                end.is_finite() && end >= start,
                *end,
                "the end of a move's window",
                "finite and not before its start",
            )?;
            require(*end <= self.duration, *end, "the end of a move's window", "within the move's duration")?;
            strikes.iter().try_for_each(|strike| strike.attack.check())?;
        }
        Ok(())
    }
}

/// What [`Combat::prepare`](crate::Combat::prepare) asks the game for: a tree's poses at one time of its actor's move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// The actor that plays the move.
    pub actor: ActorId,
    /// One of its tree volumes.
    pub volume: VolumeId,
    /// The move's [`tag`](Move::tag).
    pub tag: u64,
    /// The seconds into the move's animation, from zero to its duration.
    ///
    /// A clip that loops is back at its first pose by then, so sample one from `Clip::once`.
    pub time: f32,
}

/// Which move an actor was playing at some instant, and how far it had got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveProgress {
    /// The move's [`tag`](Move::tag).
    pub tag: u64,
    /// The seconds into the move's animation.
    pub time: f32,
}

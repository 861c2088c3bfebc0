//! The description of a move: the whole timeline of an action, as plain data.

use std::ops::Range;
use std::sync::Arc;

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::{ActorId, Clip, IntoVec3, VolumeId, Weapon};

use super::marks::{MarkKind, PlannedMark};
use super::projectiles::Launch;
use super::spans::{Effect, Span};
use super::{Attack, Guard, Projectile};
use crate::error::{Result, checked_amount, require};

/// An action such as a slash or a dodge: its animation, the *windows* in which a weapon strikes, the *spans* in which
/// its actor is protected or can cancel it, and its *marks*.
///
/// Each window is one swing, and so hits each victim once. Outside its windows a move hits nothing. A window or a span
/// includes its start and not its end. [`Combat::queue`](crate::Combat::queue) checks its numbers and plays it.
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
    /// The actor whose trees it poses, if that is not the one that plays it.
    pub(super) figure: Option<ActorId>,
    pub(super) fade: f32,
    pub(super) script: Option<Arc<Script>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Window {
    pub span: Range<f32>,
    pub strikes: Vec<PlannedStrike>,
}

/// One weapon of a window, and what it does.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct PlannedStrike {
    /// `None` for the actor that plays the move, or its hit boxes if it has frame data. A move that is written by hand
    /// cannot know any handle.
    pub weapon: Option<Weapon>,
    /// The name of the one node of that actor that strikes.
    pub part: Option<String>,
    pub attack: Attack,
}

/// Its spans, and its marks in order of time. Every playing of the move shares them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Script {
    pub spans: Vec<Span>,
    pub marks: Vec<PlannedMark>,
}

impl Move {
    /// A move that poses its actor's tree by a clip, lasts as long as the clip, and never loops. Afterwards the tree
    /// goes back to the clip that it was [playing](hitmask_physics::HitWorld::play), unless its actor is dead.
    ///
    /// A stored move does not hold its clip: give it back with [`with_clip`](Self::with_clip).
    pub fn of(clip: &Clip) -> Self {
        Self::new(clip.duration()).with_clip(clip)
    }

    /// A move of `duration` seconds with no clip, for a figure or a weapon that the game animates itself.
    pub fn new(duration: f32) -> Self {
        Self { duration, tag: 0, windows: Vec::new(), clip: None, figure: None, fade: 0.0, script: None }
    }

    /// Has it pose its actor's tree by this clip, and keeps its duration. A shorter clip holds its last pose.
    pub fn with_clip(self, clip: &Clip) -> Self {
        Self { clip: Some(clip.once()), ..self }
    }

    /// Has its clip pose the trees of another actor, whose parts then strike too: a model that the fighter carries.
    /// Like the clip, this is not stored.
    pub fn posing(self, figure: ActorId) -> Self {
        Self { figure: Some(figure), ..self }
    }

    /// Has its clip blend in from the figure's present pose over so many of its seconds, and blend back afterwards.
    /// Without it, both are cuts.
    #[doc(alias = "crossfade", alias = "blend")]
    pub fn fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// Sets a number that tells this move from others, in a [`MoveProgress`] or a [`Cue`].
    pub fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    /// Adds a window in which this weapon strikes.
    pub fn window(mut self, seconds: Range<f32>, weapon: impl Into<Weapon>, attack: Attack) -> Self {
        let strike = PlannedStrike { weapon: Some(weapon.into()), part: None, attack };
        self.windows.push(Window { span: seconds, strikes: vec![strike] });
        self
    }

    /// Adds a window in which the node of this name in its actor's own tree strikes: a kick or a bite.
    ///
    /// It needs no `report`, and changes no mask. It hits the tree's own groups and those that are reported with them,
    /// or else the groups that the attack is [`against`](Attack::against).
    #[doc(alias = "kick", alias = "unarmed")]
    pub fn strike_with(mut self, seconds: Range<f32>, part: impl Into<String>, attack: Attack) -> Self {
        let strike = PlannedStrike { weapon: None, part: Some(part.into()), attack };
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
        last.strikes.push(PlannedStrike { weapon: Some(weapon.into()), part: None, attack });
        self
    }

    /// Gives this weapon to each strike that was deserialised without one. Without this call, such a strike's weapon is
    /// the actor that plays the move, or its hit boxes.
    #[cfg(feature = "serde")]
    pub fn wielding(mut self, weapon: impl Into<Weapon>) -> Self {
        let weapon = weapon.into();
        for strike in self.windows.iter_mut().flat_map(|window| &mut window.strikes).filter(|it| it.part.is_none()) {
            strike.weapon.get_or_insert(weapon);
        }
        self
    }

    /// Has its actor evade during a span: a dodge. A swing that still touches as the span ends lands then.
    #[doc(alias = "i-frames")]
    pub fn invulnerable(self, seconds: Range<f32>) -> Self {
        self.span(seconds, Effect::Invulnerable)
    }

    /// Has its actor block or parry during a span.
    pub fn guard(self, seconds: Range<f32>, guard: Guard) -> Self {
        self.span(seconds, Effect::Guard(guard))
    }

    /// Has its actor take damage and no stun during a span, so that the move goes on.
    #[doc(alias = "armor", alias = "poise")]
    pub fn armour(self, seconds: Range<f32>) -> Self {
        self.span(seconds, Effect::Armour)
    }

    /// Lets a [queued](crate::Combat::queue) move take over during a span.
    pub fn cancellable(self, seconds: Range<f32>) -> Self {
        self.span(seconds, Effect::Cancel { needs_hit: false })
    }

    /// The same, but only once it has hit a victim, or been blocked by one: a combo.
    pub fn cancellable_after_hit(self, seconds: Range<f32>) -> Self {
        self.span(seconds, Effect::Cancel { needs_hit: true })
    }

    /// Has [`Combat::marks`](crate::Combat::marks) tell when it reaches this time, for a footstep or a sound.
    #[doc(alias = "notify", alias = "animation event")]
    pub fn mark(self, seconds: f32, tag: u64) -> Self {
        self.with_mark(seconds, MarkKind::Event(tag))
    }

    /// Has it [fire](crate::Combat::fire) a projectile at this time. The point and the direction are in its actor's
    /// frame.
    pub fn fires<V: IntoVec3>(self, seconds: f32, projectile: Projectile, from: V, direction: V) -> Self {
        let [from, direction] = [from, direction].map(V::into_vec3);
        self.with_mark(seconds, MarkKind::Shot(Launch { projectile, from, direction }))
    }

    pub(super) fn span(mut self, seconds: Range<f32>, effect: Effect) -> Self {
        Arc::make_mut(self.script.get_or_insert_default()).spans.push(Span { seconds, effect });
        self
    }

    fn with_mark(mut self, time: f32, kind: MarkKind) -> Self {
        let marks = &mut Arc::make_mut(self.script.get_or_insert_default()).marks;
        // Of one instant, the events come before the shots, as they do in a stored move.
        let rank = |mark: &PlannedMark| (mark.time, matches!(mark.kind, MarkKind::Shot(_)));
        let mark = PlannedMark { time, kind };
        marks.insert(marks.partition_point(|earlier| rank(earlier) <= rank(&mark)), mark);
        self
    }

    pub(super) fn check_numbers(&self) -> Result<()> {
        checked_amount(self.duration, "a move's duration")?;
        checked_amount(self.fade, "a move's fade")?;
        for Window { span, strikes } in &self.windows {
            self.check_range(span, ["the start of a move's window", "the end of a move's window"])?;
            strikes.iter().try_for_each(|strike| strike.attack.check())?;
        }
        let Some(Script { spans, marks }) = self.script.as_deref() else { return Ok(()) };
        for Span { seconds, effect } in spans {
            self.check_range(seconds, ["the start of a move's span", "the end of a move's span"])?;
            if let Effect::Guard(guard) = effect {
                guard.check()?;
            }
        }
        for &PlannedMark { time, kind } in marks {
            self.check_range(&(time..time), ["the time of a move's mark or shot"; 2])?;
            if let MarkKind::Shot(launch) = kind {
                launch.check()?;
            }
        }
        Ok(())
    }

    fn check_range(&self, &Range { start, end }: &Range<f32>, [of_start, of_end]: [&'static str; 2]) -> Result<()> {
        checked_amount(start, of_start)?;
        require(end.is_finite() && end >= start, end, of_end, "finite and not before its start")?;
        require(end <= self.duration, end, of_end, "within the move's duration").map(drop)
    }
}

impl Summed for Script {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(&self.spans).add_all(&self.marks);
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

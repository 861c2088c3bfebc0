//! Moves: the whole timeline of an action.

use std::ops::Range;

use bevy_animation::AnimationClip;
use bevy_asset::Handle;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use hitmask::IntoVec3;

use super::timeline::{MoveClip, MoveKick, MoveMark, MoveShot, MoveSpan, MoveWindow, SpanEffect};
use super::{Attack, HitProgress, Projectile};
use crate::cloning::clone_with_weapons;

/// An action such as a slash or a dodge: its animation, and when in that it strikes, guards or can be cancelled.
///
/// Insert it on a fighter to play it at once, or a [`QueuedMove`] to play it when he is free. The plugin removes it
/// when it ends, is parried, or its fighter is stunned or dies. Inserting another replaces it, and removing it cancels
/// it.
///
/// ```
/// # use {bevy_animation::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*, bevy_hitmask::prelude::*};
/// fn slash(mut commands: Commands, knight: Entity, sword: Entity, clip: Handle<AnimationClip>) {
///     commands.entity(knight).insert(Move::of(clip).window(0.2..0.4, sword, Attack::new(15.0).hit_stop(0.08)));
/// }
/// ```
///
/// Its times are seconds of its animation. If one is out of order or past the end, a weapon has no hitbox, or its clip
/// moves none of the fighter's bones, it is removed with a warning.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(immutable, on_insert = super::progress::forget_swings, clone_behavior = Custom(clone_with_weapons::<Self>))]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(HitProgress)]
#[type_path = "bevy_hitmask"]
#[doc(alias = "active frames")]
#[non_exhaustive]
#[must_use]
pub struct Move {
    /// How many seconds of the animation it lasts. Infinite for as long as its clip.
    pub duration: f32,
    /// How fast it is played.
    pub speed: f32,
    /// A number that tells a [judge](crate::HitmaskPlugin::judge) which move a victim is playing.
    pub tag: u64,
    /// Each is one swing, and so hits each victim once.
    #[entities]
    pub windows: Vec<MoveWindow>,
    /// What poses its fighter.
    pub clip: Option<MoveClip>,
    /// Over how many seconds its clip blends in, and out again.
    pub fade: f32,
    /// The windows in which a part of the fighter's own model strikes.
    pub kicks: Vec<MoveKick>,
    /// The attack of each run of hit boxes in its frame data.
    pub striking: Vec<Attack>,
    /// When its fighter is protected, or can cancel it.
    pub spans: Vec<MoveSpan>,
    /// When it tells the game something.
    pub marks: Vec<MoveMark>,
    /// When it fires a projectile.
    pub shots: Vec<MoveShot>,
}

impl Default for Move {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl Move {
    /// A move that plays a [`Handle<AnimationClip>`] once, or the clip of this name in its fighter's
    /// [`HitSprite`](crate::HitSprite). It waits until that has loaded.
    ///
    /// The plugin sweeps the clip itself, exactly at any frame rate, and poses the bones that it animates, over
    /// whatever the `AnimationPlayer` shows. If you start the same clip on that player in the same frame, as for its
    /// events or for a blend, the plugin keeps that animation in time instead. Pausing the player pauses the move.
    pub fn of(clip: impl Into<MoveClip>) -> Self {
        Self { clip: Some(clip.into()), ..Self::new(f32::INFINITY) }
    }

    /// A move that lasts so many seconds, and names no clip.
    ///
    /// If you start an animation that does not repeat on its fighter in the same frame, that is its clip. The
    /// animation's pauses and speed are then the move's, and stopping it cancels the move. Otherwise you move its
    /// weapons yourself.
    pub fn new(duration: f32) -> Self {
        Self {
            duration,
            speed: 1.0,
            tag: 0,
            windows: Vec::new(),
            clip: None,
            fade: 0.0,
            kicks: Vec::new(),
            striking: Vec::new(),
            spans: Vec::new(),
            marks: Vec::new(),
            shots: Vec::new(),
        }
    }

    /// Adds a window in which this weapon strikes.
    pub fn window(mut self, seconds: Range<f32>, weapon: Entity, attack: Attack) -> Self {
        self.windows.push(MoveWindow { start: seconds.start, end: seconds.end, weapon, attack });
        self
    }

    /// Adds a window in which the part of this name in the fighter's [`HitModel`](crate::HitModel) strikes: a kick.
    pub fn strike_with(mut self, seconds: Range<f32>, part: impl Into<String>, attack: Attack) -> Self {
        self.kicks.push(MoveKick { start: seconds.start, end: seconds.end, part: part.into(), attack });
        self
    }

    /// Has each run of frames with hit boxes strike. The attacks go to those in order, and the last to all that are
    /// left.
    pub fn striking(self, attacks: impl IntoIterator<Item = Attack>) -> Self {
        Self { striking: attacks.into_iter().collect(), ..self }
    }

    /// Has its fighter evade during a span: a dodge.
    pub fn invulnerable(self, seconds: Range<f32>) -> Self {
        self.span(seconds, SpanEffect::Invulnerable)
    }

    /// Has its fighter block what comes from within an arc, in radians, about a direction in his own frame. A glTF
    /// figure's front is `Vec3::Z`, and a sprite's is `Vec2::X`.
    pub fn block(self, seconds: Range<f32>, front: impl IntoVec3, arc: f32) -> Self {
        self.span(seconds, SpanEffect::Block { front: front.into_vec3(), arc })
    }

    /// Like [`block`](Self::block), but it also ends the attacker's move.
    pub fn parry(self, seconds: Range<f32>, front: impl IntoVec3, arc: f32) -> Self {
        self.span(seconds, SpanEffect::Parry { front: front.into_vec3(), arc })
    }

    /// Has its fighter take damage and no stun during a span, so that the move goes on.
    pub fn armour(self, seconds: Range<f32>) -> Self {
        self.span(seconds, SpanEffect::Armour)
    }

    /// Lets a [`QueuedMove`] take over during a span.
    pub fn cancellable(self, seconds: Range<f32>) -> Self {
        self.span(seconds, SpanEffect::Cancellable)
    }

    /// The same, but only once it has hit a victim, or been blocked by one: a combo.
    pub fn cancellable_after_hit(self, seconds: Range<f32>) -> Self {
        self.span(seconds, SpanEffect::CancellableAfterHit)
    }

    /// Has a [`MarkReached`](crate::MarkReached) tell when it gets to this time, for a footstep or a sound.
    pub fn mark(mut self, seconds: f32, tag: u64) -> Self {
        self.marks.push(MoveMark { time: seconds, tag });
        self
    }

    /// Has it fire a projectile at this time. The point and the direction are in its fighter's frame, without his
    /// scale.
    pub fn fires<V: IntoVec3>(mut self, seconds: f32, projectile: Projectile, from: V, direction: V) -> Self {
        self.shots.push(MoveShot {
            time: seconds,
            projectile,
            from: from.into_vec3(),
            direction: direction.into_vec3(),
        });
        self
    }

    /// Has its clip blend in from the fighter's present pose over so many seconds, and out again afterwards. Without
    /// it, both are cuts.
    pub fn fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// Plays it, and its animation, so many times as fast.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the number in [`Hit::victim_move`](crate::Hit::victim_move).
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn animation(&self) -> Option<&Handle<AnimationClip>> {
        if let Some(MoveClip::Animation(clip)) = &self.clip { Some(clip) } else { None }
    }

    fn span(mut self, seconds: Range<f32>, effect: SpanEffect) -> Self {
        self.spans.push(MoveSpan { start: seconds.start, end: seconds.end, effect });
        self
    }
}

/// A [`Move`] that starts at the first instant at which its fighter is free: not stunned or frozen, and with no move or
/// one that can be cancelled. Insert it as the button is pressed.
///
/// The plugin then swaps it for that `Move`. Inserting another replaces it, and death or removing it drops it.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[component(immutable, on_insert = super::progress::forget_swings, clone_behavior = Custom(clone_with_weapons::<Self>))]
#[component(map_entities)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(HitProgress)]
#[type_path = "bevy_hitmask"]
#[doc(alias = "input buffer")]
#[non_exhaustive]
#[must_use]
pub struct QueuedMove {
    /// The move.
    pub next: Move,
    /// How many seconds after the last step it can first start.
    pub delay: f32,
}

impl QueuedMove {
    /// Queues this move.
    pub fn new(next: Move) -> Self {
        Self { next, delay: 0.0 }
    }

    /// Has it wait until so many seconds after the last step: for an input whose instant is known.
    pub fn after(self, seconds: f32) -> Self {
        Self { delay: seconds, ..self }
    }
}

impl MapEntities for QueuedMove {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.next.windows.map_entities(mapper);
    }
}

/// How fast this entity's [`Move`], its animation, and its stun and recovery run.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
pub struct HitTimeScale(pub f32);

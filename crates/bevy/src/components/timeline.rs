//! What a [`Move`](crate::Move) is made of. Its own calls add each of these.

use bevy_animation::AnimationClip;
use bevy_asset::Handle;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use hitmask::Guard;

use super::{Attack, Projectile};

/// What poses the fighter of a [`Move`](crate::Move).
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub enum MoveClip {
    /// One of Bevy's clips.
    Animation(Handle<AnimationClip>),
    /// The clip of this name in his [`HitSprite`](crate::HitSprite).
    Frames(String),
}

impl From<Handle<AnimationClip>> for MoveClip {
    fn from(clip: Handle<AnimationClip>) -> Self {
        Self::Animation(clip)
    }
}

impl From<&str> for MoveClip {
    fn from(name: &str) -> Self {
        Self::Frames(name.into())
    }
}

/// A span of a [`Move`](crate::Move) in which a weapon strikes.
#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct MoveWindow {
    /// The second of the animation at which it opens.
    pub start: f32,
    /// The second at which it closes.
    pub end: f32,
    /// The entity with the hitbox or the model that strikes. It is swept while the window is open.
    #[entities]
    pub weapon: Entity,
    /// What it does.
    pub attack: Attack,
}

/// A span of a [`Move`](crate::Move) in which a part of its fighter's model strikes.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct MoveKick {
    /// The second of the animation at which it opens.
    pub start: f32,
    /// The second at which it closes.
    pub end: f32,
    /// The name of the bone that strikes.
    pub part: String,
    /// What it does.
    pub attack: Attack,
}

/// A span of a [`Move`](crate::Move) in which its fighter is protected, or can cancel it.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct MoveSpan {
    /// The second of the animation at which it begins.
    pub start: f32,
    /// The second at which it ends.
    pub end: f32,
    /// What holds in it.
    pub effect: SpanEffect,
}

/// What holds during a [`MoveSpan`]. The calls of [`Move`](crate::Move) with the same names describe each.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
#[expect(missing_docs, reason = "the calls that make them have the descriptions")]
pub enum SpanEffect {
    Invulnerable,
    Block { front: Vec3, arc: f32 },
    Parry { front: Vec3, arc: f32 },
    Armour,
    Cancellable,
    CancellableAfterHit,
}

impl MoveSpan {
    pub(crate) fn add_to(&self, made: hitmask::Move) -> hitmask::Move {
        let seconds = self.start..self.end;
        match self.effect {
            SpanEffect::Invulnerable => made.invulnerable(seconds),
            SpanEffect::Block { front, arc } => made.guard(seconds, Guard::block(arc).facing(front)),
            SpanEffect::Parry { front, arc } => made.guard(seconds, Guard::parry(arc).facing(front)),
            SpanEffect::Armour => made.armour(seconds),
            SpanEffect::Cancellable => made.cancellable(seconds),
            SpanEffect::CancellableAfterHit => made.cancellable_after_hit(seconds),
        }
    }
}

/// A time at which a [`Move`](crate::Move) gives a [`MarkReached`](crate::MarkReached).
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct MoveMark {
    /// The second of the animation.
    pub time: f32,
    /// The number that the event carries.
    pub tag: u64,
}

/// A time at which a [`Move`](crate::Move) fires a projectile.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct MoveShot {
    /// The second of the animation.
    pub time: f32,
    /// What it fires.
    pub projectile: Projectile,
    /// Where that starts, in the fighter's frame.
    pub from: Vec3,
    /// Which way it flies, in the same frame.
    pub direction: Vec3,
}

//! What a game puts on its entities: plain, reflected data.
//!
//! Each type's path is `bevy_hitmask::Name`, wherever its file is, because saved scenes hold that path.

mod attack;
mod groups;
mod hitbox;
mod hurtable;
mod masks;
mod model;
mod moves;
mod progress;
mod projectile;
mod relations;
mod shape;
mod sprite;
mod timeline;

pub use attack::Attack;
pub use groups::HitGroups;
pub use hitbox::Hitbox;
pub use hurtable::{Hurtable, HurtablePart};
pub use masks::HitMasks;
pub use model::HitModel;
pub use moves::{HitTimeScale, Move, QueuedMove};
pub use progress::HitProgress;
pub use projectile::{InFlight, Projectile};
pub use relations::{HitLag, HitTeam, HitWeapon, OwnedBy, Teleport};
pub use shape::HitShape;
pub use sprite::{HitSprite, HitSpriteFrame};
pub use timeline::{MoveClip, MoveKick, MoveMark, MoveShot, MoveSpan, MoveWindow, SpanEffect};

pub(crate) use progress::Progress;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

/// Marks an entity that has been given one of the [`HitCommands`](crate::HitCommands), and so needs an actor.
#[derive(Component, Default)]
#[require(HitProgress)]
pub(crate) struct Commanded;

/// The `Transform` of a hitbox that was spawned with none. It equals the identity, but its zeros are negative.
///
/// That tells it from a hitbox that was put at the origin on purpose, whose first sweep does start there.
const UNPLACED: Transform = Transform::from_translation(Vec3::splat(-0.0));

pub(crate) fn is_unplaced(transform: &Transform) -> bool {
    transform.translation.to_array().map(f32::to_bits) == UNPLACED.translation.to_array().map(f32::to_bits)
}

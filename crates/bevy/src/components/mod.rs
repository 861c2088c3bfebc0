//! What a game puts on its entities: plain, reflected data.
//!
//! Each type's path is `bevy_hitmask::Name`, wherever its file is, because saved scenes hold that path.

mod attack;
mod groups;
mod hitbox;
mod hurtable;
mod masks;
mod model;
mod relations;
mod shape;

pub use attack::{Attack, HitTimeScale, Move, MoveWindow};
pub use groups::HitGroups;
pub use hitbox::Hitbox;
pub use hurtable::{Hurtable, HurtablePart};
pub use masks::HitMasks;
pub use model::HitModel;
pub use relations::{OwnedBy, Teleport};
pub use shape::HitShape;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

/// Marks an entity that has an actor, so that its changes are noticed.
#[derive(Component, Default)]
#[component(on_insert = crate::notices::note_loading)]
pub(crate) struct Tracked;

/// The `Transform` of a hitbox that was spawned with none. It equals the identity, but its zeros are negative.
///
/// That tells it from a hitbox that was put at the origin on purpose, whose first sweep does start there.
const UNPLACED: Transform = Transform::from_translation(Vec3::splat(-0.0));

pub(crate) fn is_unplaced(transform: &Transform) -> bool {
    transform.translation.to_array().map(f32::to_bits) == UNPLACED.translation.to_array().map(f32::to_bits)
}

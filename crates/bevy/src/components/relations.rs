//! Whose an entity is, and moves that are not swept.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

/// Makes this entity another's: an arrow, and the archer who shot it.
///
/// Entities with the same root owner never touch, and a [`Hit`](crate::Hit) names that root. Both still hold after the
/// owner is despawned. The owner can be any entity.
///
/// Without this, an entity is owned by its nearest ancestor that has a [`Hurtable`](crate::Hurtable), a
/// [`HitModel`](crate::HitModel) or an `OwnedBy`, so a sword in a hand needs none. One that is itself `Hurtable` is
/// nobody's, so a rider is not the horse's. To opt out, name the entity itself.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[component(immutable)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
pub struct OwnedBy(#[entities] pub Entity);

/// Has the entity, and all under it, jump to its new place and pose with no sweep. The next step removes it.
///
/// Insert it with the new `Transform`, or after that is set. A further move before the step is swept from there.
/// It also serves for a cut from one animation to another.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_hitmask::prelude::*, bevy_transform::prelude::*};
/// fn respawn(mut commands: Commands, player: Entity) {
///     commands.entity(player).insert((Transform::from_xyz(0.0, 0.0, 40.0), Teleport));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[component(storage = "SparseSet")]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitmask"]
pub struct Teleport;

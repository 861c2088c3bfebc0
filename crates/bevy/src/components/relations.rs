//! Whose an entity is, which side it is on, and moves that are not swept.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use super::HitProgress;

/// Makes this entity another's: an arrow, and the archer who shot it.
///
/// Entities with the same root owner never touch, and a [`Hit`](crate::Hit) names that root. Both still hold after the
/// owner is despawned. The owner can be any entity.
///
/// Without this, an entity is owned by its nearest ancestor that has a [`Hurtable`](crate::Hurtable), an `OwnedBy` or
/// the [`HitModel`](crate::HitModel) of a figure, so a sword in a hand needs none. One that leaves its parent with an
/// [`Attack`](crate::Attack) keeps its owner, as a thrown spear does. One that is itself `Hurtable` is nobody's, so a
/// rider is not the horse's. To opt out, name the entity itself.
///
/// An owner that is not `Hurtable`, such as a physics body, is also kin to the one `Hurtable` under it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[component(immutable)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
pub struct OwnedBy(#[entities] pub Entity);

/// Puts this entity on a team, with all that it holds, owns or fires. An attack passes through its own team, unless it
/// has [`friendly_fire`](crate::Attack::friendly_fire).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(HitProgress)]
#[type_path = "bevy_hitmask"]
pub struct HitTeam(pub u32);

/// Has this entity's moves and [shots](crate::HitCommands::shoot) meet their victims as they were so many steps ago: as
/// its player saw them. Only the groups that the plugin [records](crate::HitmaskPlugin::record_history) are taken back.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[doc(alias = "lag compensation")]
pub struct HitLag(pub u32);

/// Marks a hitbox under a [`Hurtable`](crate::Hurtable) as a weapon, through which nothing hurts its holder.
///
/// The plugin adds it to each weapon that a [`Move`](crate::Move) names. A hitbox with an [`Attack`](crate::Attack), or
/// under a bone of a model, counts as one too. A weapon is still a hurtbox if it shares a group with its holder's other
/// hurtboxes, as a fist may, or is named as one of his parts.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitmask"]
pub struct HitWeapon;

/// Has the entity, and all under it, jump to its new place and pose with no sweep. The next step removes it.
///
/// Insert it with the new `Transform`, and a further move before the step is swept from there. If the `Transform` is
/// changed both before and after it is inserted, the longer of those two moves is the jump. It also serves for a cut
/// from one animation to another.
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

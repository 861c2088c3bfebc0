//! What a step tells the game. Each is both an observer event and a message.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use hitmask::{Contact, Groups, HitOutcome, LostReason, MoveProgress, Parts};

/// One side of a touch, or what a query has hit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitSide {
    /// The entity with the hitbox or the model. It may have been despawned since.
    pub entity: Entity,
    /// Its root [owner](crate::OwnedBy): the knight, for his sword or for a hurtbox under him.
    /// The entity itself if it has none.
    pub owner: Entity,
    /// Its groups.
    pub groups: Groups,
    /// The parts of a model that were met, earliest first.
    pub parts: Parts,
}

/// Two entities have begun to touch. It is told twice, once from each side, and a [`TouchLost`] always follows.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_hitmask::prelude::*, bevy_shape::prelude::*};
/// # groups! { COIN = 0 }
/// fn spawn_coin(mut commands: Commands) {
///     commands.spawn(Hitbox::new(Sphere::new(0.3), COIN)).observe(|touch: On<TouchFound>, mut commands: Commands| {
///         println!("{} has picked up a coin", touch.other.owner);
///         commands.entity(touch.entity).despawn();
///     });
/// }
/// ```
#[derive(EntityEvent, Message, Clone, Debug, PartialEq)]
#[doc(alias = "CollisionStart", alias = "OnTriggerEnter")]
#[non_exhaustive]
pub struct TouchFound {
    /// The entity that it is seen from, whose observers are told.
    pub entity: Entity,
    /// That entity's side.
    pub mine: HitSide,
    /// What it touches.
    pub other: HitSide,
    /// Where, with the normal pointing out of the other side, if
    /// [contacts](crate::HitmaskPlugin::report_contacts) are reported.
    pub contact: Option<Contact>,
    /// How far through the step it began, from 0 to 1. It is 1 where nothing was swept.
    pub fraction: f32,
}

/// Two entities have ceased to touch, for whatever reason. It is told twice, once from each side.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq)]
#[doc(alias = "CollisionEnd", alias = "OnTriggerExit")]
#[non_exhaustive]
pub struct TouchLost {
    /// The entity that it is seen from, whose observers are told.
    pub entity: Entity,
    /// That entity's side.
    pub mine: HitSide,
    /// What it touched.
    pub other: HitSide,
    /// Why it ended.
    pub reason: LostReason,
}

/// An [`Attack`](crate::Attack) has landed on a [`Hurtable`](crate::Hurtable) entity, whose health shows it already.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity that was hit, whose observers are told.
    #[event_target]
    pub victim: Entity,
    /// The entity whose hitbox or model was struck: the victim, or one under it.
    pub hurtbox: Entity,
    /// The name of the bone that was struck, or else the `Name` of a hurtbox under the victim.
    pub part: Option<String>,
    /// The entity of that bone, if the model's scene has been spawned: where to hang an arrow or a wound.
    pub bone: Option<Entity>,
    /// The entity that struck: the arrow. For a [shot](crate::HitCommands::shoot), the shooter.
    pub weapon: Entity,
    /// The weapon's root [owner](crate::OwnedBy), even if despawned: the archer. The weapon itself if it has none.
    pub owner: Entity,
    /// The attack's [`tag`](crate::Attack::tag).
    pub tag: u64,
    /// The attack's damage times the part's multiplier. Zero for a block or a parry.
    pub damage: f32,
    /// The damage that a block or a parry kept from the victim.
    pub absorbed: f32,
    /// For how many seconds it stuns, if it does.
    pub stun: Option<f32>,
    /// For how many seconds it freezes its wielder and its victim.
    pub hit_stop: f32,
    /// What came of it.
    pub outcome: HitOutcome,
    /// When it landed, in seconds since the plugin's first step. It may lie within the step.
    pub time: f64,
    /// Where, with the normal pointing out of the victim.
    pub contact: Option<Contact>,
    /// The velocity of the weapon at the contact, in metres a second.
    pub weapon_velocity: Option<Vec3>,
    /// The [`Move`](crate::Move) that the victim was playing at that instant, and how far it had got.
    pub victim_move: Option<MoveProgress>,
}

/// A swept hitbox has met a group that it is [stopped by](crate::Hitbox::stopped_by).
/// Its entity moves on until the game acts.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepStopped {
    /// The entity that was stopped, whose observers are told.
    pub entity: Entity,
    /// What stopped it.
    pub by: HitSide,
    /// Where, with the normal pointing out of that.
    pub contact: Contact,
    /// Where in the world the entity was, a hair before they touched.
    pub position: Vec3,
    /// The seconds of the step that were left, for a ricochet.
    pub time_left: f32,
}

/// A [`Move`](crate::Move) has reached one of its [marks](crate::Move::mark).
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MarkReached {
    /// The fighter, whose observers are told.
    pub entity: Entity,
    /// The mark's number.
    pub tag: u64,
    /// When, in seconds since the plugin's first step. It may lie within the step.
    pub time: f64,
}

/// A [`HitModel`](crate::HitModel) can be hit, and follows the bones of its scene. It is told again after either is
/// reloaded.
///
/// It waits for the scene of a `WorldAssetRoot`, so [`HitQuery::bone`](crate::HitQuery::bone) then finds a hand to put
/// a sword in.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HitModelReady {
    /// The entity with the model, whose observers are told.
    pub entity: Entity,
}

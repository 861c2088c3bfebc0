//! Hitboxes and hurtboxes for 2D and 3D games in Bevy, beside any physics engine.
//!
//! Add the [`HitmaskPlugin`], and say which pairs of groups matter. A [`Hitbox`] or a [`HitModel`] then follows its
//! entity's `Transform`, and reports what it touches. With an [`Attack`] it hits what is [`Hurtable`].
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_shape::prelude::*, bevy_transform::prelude::*};
//! use bevy_hitmask::prelude::*;
//!
//! groups! { ARROW = 0, ENEMY = 1 }
//!
//! let mut app = App::new();
//! app.add_plugins(HitmaskPlugin::default().report(ARROW, ENEMY));
//!
//! let world = app.world_mut();
//! let troll = world.spawn((Hitbox::new(Capsule3d::new(0.4, 1.2), ENEMY), Hurtable::health(100.0))).id();
//! let tip = Hitbox::new(Sphere::new(0.02), ARROW).swept();
//! let mut arrow = world.spawn((Transform::from_xyz(-50.0, 0.0, 0.0), tip, Attack::new(20.0)));
//! arrow.get_mut::<Transform>().unwrap().translation.x = 50.0;
//!
//! app.update();
//! assert_eq!(app.world().get::<Hurtable>(troll).unwrap().health, 80.0);
//! ```
//!
//! | To learn | Use |
//! |---|---|
//! | What hit whom | [`Hit`] |
//! | What began or ceased to touch | [`TouchFound`] and [`TouchLost`], or [`HitMasks`] |
//! | How to swing a sword, or to shoot | [`Move`] and [`HitCommands`] |
//! | Boxes for each frame of a sprite | [`HitSprite`] |
//! | What a ray or a shape hits, or why two entities do not touch | [`HitQuery`] |
//! | Why a swing missed | [`HitmaskPlugin::record`] and [`HitQuery::why_missed`] |
//!
//! The feature `gizmos` adds `HitGizmosPlugin`, which draws every volume, and `record` adds `HitQuery::recording`.

#![forbid(unsafe_code)]

mod animation;
mod assets;
mod cloning;
mod commands;
mod components;
mod edges;
mod events;
mod family;
mod flat;
#[cfg(feature = "gizmos")]
mod gizmos;
mod mirror;
mod notices;
mod plugin;
mod propagate;
mod proxies;
mod query;
mod search;
mod step;
mod stretch;

/// The library under the plugin, for its importer and for the types that events carry.
pub use hitmask;

pub use assets::{HitModelAsset, HitModelFit, HitModelSettings, HitSpriteAsset, HitSpriteSettings};
pub use commands::HitCommands;
pub use components::{
    Attack, HitGroups, HitLag, HitMasks, HitModel, HitProgress, HitShape, HitSprite, HitSpriteFrame, HitTeam,
    HitTimeScale, HitWeapon, Hitbox, Hurtable, HurtablePart, InFlight, Move, MoveClip, MoveKick, MoveMark, MoveShot,
    MoveSpan, MoveWindow, OwnedBy, Projectile, QueuedMove, SpanEffect, Teleport,
};
pub use events::{Hit, HitModelReady, HitSide, MarkReached, SweepStopped, TouchFound, TouchLost};
#[cfg(feature = "gizmos")]
pub use gizmos::{HitGizmos, HitGizmosPlugin};
pub use plugin::{HitmaskPlugin, HitmaskSystems};
pub use query::HitQuery;
pub use search::{HitSearch, SearchHit};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;

/// What most games need. No name here clashes with Bevy's prelude or with avian's.
pub mod prelude {
    pub use hitmask::{Groups, HitOutcome, HitPhase, LostReason, Recorder, Verdict, groups};

    pub use crate::{
        Attack, Hit, HitCommands, HitLag, HitMasks, HitModel, HitModelReady, HitQuery, HitShape, HitSprite,
        HitSpriteFrame, HitTeam, HitTimeScale, HitWeapon, Hitbox, HitmaskPlugin, HitmaskSystems, Hurtable, InFlight,
        MarkReached, Move, OwnedBy, Projectile, QueuedMove, SweepStopped, Teleport, TouchFound, TouchLost,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{HitGizmos, HitGizmosPlugin};
}

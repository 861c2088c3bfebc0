//! Frame data on an entity.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use hitmask::IntoGroups;

use super::{HitGroups, HitMasks, HitProgress, UNPLACED};
use crate::assets::HitSpriteAsset;

/// The hurt, hit and push boxes of each frame of a figure, from an Aseprite file or from code.
///
/// Put it on the fighter's own entity, beside his [`Hurtable`](crate::Hurtable). It plays its [`clip`](Self::clip), but
/// for while a [`Move::of`](crate::Move::of) plays another, and [`HitSpriteFrame`] tells which picture to draw. To have
/// him face left, give him a negative `scale.x`.
///
/// ```
/// # use {bevy_asset::prelude::*, bevy_ecs::prelude::*, bevy_hitmask::prelude::*};
/// groups! { HURT = 0, HIT = 1, PUSH = 2 }
///
/// fn spawn_boxer(mut commands: Commands, assets: Res<AssetServer>) {
///     let boxes = HitSprite::new(assets.load("boxer.aseprite"), HURT, HIT, PUSH);
///     commands.spawn((boxes, Hurtable::health(100.0), Move::of("jab").striking([Attack::new(5.0)])));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform = UNPLACED, HitMasks, HitProgress, HitSpriteFrame)]
#[type_path = "bevy_hitmask"]
#[doc(alias = "frame data", alias = "aseprite")]
#[non_exhaustive]
#[must_use]
pub struct HitSprite {
    /// Its frame data. It touches nothing until that has loaded.
    pub frames: Handle<HitSpriteAsset>,
    /// The groups of its hurt boxes.
    pub hurt: HitGroups,
    /// The groups of its hit boxes.
    pub hit: HitGroups,
    /// The groups of its push boxes.
    pub push: HitGroups,
    /// The name of the clip that it plays between moves, such as a walk. `None` for its first.
    pub clip: Option<String>,
}

impl HitSprite {
    /// A figure that plays its first clip.
    pub fn new(
        frames: Handle<HitSpriteAsset>,
        hurt: impl IntoGroups,
        hit: impl IntoGroups,
        push: impl IntoGroups,
    ) -> Self {
        Self { frames, hurt: HitGroups::of(hurt), hit: HitGroups::of(hit), push: HitGroups::of(push), clip: None }
    }
}

/// The number of the picture that a [`HitSprite`]'s boxes belong to, as of the last step: an Aseprite file's frame,
/// from 0. Copy it to your `TextureAtlas`. The plugin writes it only when it changes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitmask"]
pub struct HitSpriteFrame(pub usize);

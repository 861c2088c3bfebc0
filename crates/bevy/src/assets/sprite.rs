//! Frame data as an asset.

use bevy_asset::{Asset, AssetPath, AssetServer, Handle};
use bevy_ecs::error::Result;
use bevy_reflect::TypePath;
use hitmask::import::Importer;
use hitmask::{FrameData, FrameRate};
use serde::{Deserialize, Serialize};

use super::{Beside, Imported};
use crate::components::HitSprite;

/// The boxes of each frame of a figure, for a [`HitSprite`].
///
/// The asset server loads it from an Aseprite file, with a unit for each pixel and its origin at the bottom of the
/// canvas. [`FrameData`] that you have built yourself converts to it.
#[derive(Asset, TypePath, Clone, Debug)]
#[type_path = "bevy_hitmask"]
pub struct HitSpriteAsset(pub(crate) std::sync::Arc<FrameData>);

impl HitSpriteAsset {
    /// Its clips and their boxes.
    pub fn frame_data(&self) -> &FrameData {
        &self.0
    }
}

impl From<FrameData> for HitSpriteAsset {
    fn from(data: FrameData) -> Self {
        Self(data.into())
    }
}

/// The loader's settings for a [`HitSpriteAsset`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HitSpriteSettings {
    /// The game's steps in a second, to whole frames of which each duration is rounded. `None` keeps the milliseconds.
    pub frame_rate: Option<u32>,
}

impl HitSpriteSettings {
    /// Loads a file with these settings, as [`HitModelSettings::load`](crate::HitModelSettings::load) does.
    pub fn load<'a>(self, server: &AssetServer, path: impl Into<AssetPath<'a>>) -> Handle<HitSpriteAsset> {
        super::sharing::load(server, path.into(), self)
    }
}

impl Imported for HitSpriteAsset {
    type Settings = HitSpriteSettings;
    type Holder = HitSprite;

    fn handle(holder: &HitSprite) -> &Handle<Self> {
        &holder.frames
    }

    fn import(name: &str, bytes: &[u8], _: &Beside, settings: &HitSpriteSettings) -> Result<(Self, Vec<String>)> {
        let importer = settings.frame_rate.map(FrameRate).into_iter().fold(Importer::new(), Importer::frame_rate);
        let sprite = importer.load_sprite_bytes(name, bytes)?;
        Ok((sprite.frame_data().clone().into(), sprite.warnings().iter().map(ToString::to_string).collect()))
    }
}

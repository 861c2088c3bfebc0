//! A model's volumes on an entity.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use hitmask::IntoGroups;

use super::{HitGroups, HitMasks, HitProgress, UNPLACED};
use crate::assets::HitModelAsset;

/// The volumes of a model file, as one hitbox with named parts.
///
/// Put it on the entity that the same file's scene is spawned under. The parts then follow that scene's bones, whatever
/// moves them, and the model's proxy boxes are hidden. With no scene, as for a level on a server, the model is at rest.
///
/// ```
/// # use {bevy_asset::prelude::*, bevy_ecs::prelude::*, bevy_hitmask::prelude::*};
/// # use bevy_world_serialization::prelude::*;
/// groups! { ENEMY = 0 }
///
/// fn spawn_soldier(mut commands: Commands, assets: Res<AssetServer>) {
///     let scene = WorldAssetRoot(assets.load("soldier.glb#Scene0"));
///     commands.spawn((scene, HitModel::new(assets.load("soldier.glb"), ENEMY)));
/// }
/// ```
///
/// It touches nothing until the file has loaded.
/// It can be mirrored, but takes one scale: under an uneven one it takes the largest, with a warning.
///
/// Each node follows the entity with the same path of names. A limb is switched off while its bone is `Disabled`,
/// scaled to zero or despawned.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform = UNPLACED, HitMasks, HitProgress)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
#[must_use]
pub struct HitModel {
    /// The file, loaded with no label.
    pub model: Handle<HitModelAsset>,
    /// The groups of all its parts.
    pub groups: HitGroups,
    /// Whether it is tested along its whole motion. A model that is only struck does not need that.
    pub swept: bool,
    /// The groups that stop it, as for [`Hitbox::stopped_by`](crate::Hitbox::stopped_by).
    pub stopped_by: HitGroups,
    /// Whether it touches anything.
    pub enabled: bool,
}

impl Default for HitModel {
    fn default() -> Self {
        Self::new(Handle::default(), HitGroups::empty())
    }
}

impl HitModel {
    /// An enabled model.
    pub fn new(model: Handle<HitModelAsset>, groups: impl IntoGroups) -> Self {
        Self { model, groups: HitGroups::of(groups), swept: false, stopped_by: HitGroups::empty(), enabled: true }
    }

    /// Tests it along its whole motion, as a weapon needs.
    pub fn swept(self) -> Self {
        Self { swept: true, ..self }
    }

    /// Sweeps it, and has it find nothing new once it has met one of these groups.
    pub fn stopped_by(self, groups: impl IntoGroups) -> Self {
        Self { stopped_by: HitGroups::of(groups), ..self.swept() }
    }
}

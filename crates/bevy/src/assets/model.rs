//! A model's volumes as an asset.

use std::sync::{Arc, OnceLock};

use bevy_asset::{Asset, AssetPath, AssetServer, Handle};
use bevy_ecs::error::Result;
use bevy_reflect::TypePath;
use hitmask::import::{CollisionNames, Fit, ImportError, Importer, Model, WarningKind};
use hitmask::{Error, VolumeTree};
use serde::{Deserialize, Serialize};

use super::{Beside, Imported};
use crate::components::HitModel;

/// Each scene of a file is imported, in case it is the one that the game shows.
const MOST_SCENES: usize = 64;

/// The volumes of a model file, for a [`HitModel`].
///
/// The asset server loads it from a `.glb` or a `.gltf` file, and logs the importer's warnings. The volumes are the
/// model's proxies. A figure with none is [fitted](Fit::new), and any other's meshes are hit as they are.
/// [`HitModelSettings`] has the options, and a `Model` that you have imported yourself converts to it.
#[derive(Asset, TypePath, Clone, Debug)]
#[type_path = "bevy_hitmask"]
pub struct HitModelAsset {
    /// The scene that the file opens with is the first.
    pub(crate) scenes: Vec<Arc<Figure>>,
}

/// One scene's model, with what is worked out from it once.
#[derive(Debug)]
pub(crate) struct Figure {
    pub model: Model,
    /// Whether it is a body that can hold things, as opposed to a level.
    pub is_body: bool,
    mirrored: OnceLock<Result<VolumeTree, Error>>,
}

impl Figure {
    pub fn new(model: Model) -> Arc<Self> {
        let can_move = !model.clips().is_empty() || model.meshes().iter().any(|mesh| mesh.is_skinned());
        let is_body = can_move && model.tree().nodes().any(|node| model.bound(node).is_some());
        Arc::new(Self { model, is_body, mirrored: OnceLock::new() })
    }

    pub fn tree(&self, is_mirrored: bool) -> Result<&VolumeTree, Error> {
        if !is_mirrored {
            return Ok(self.model.tree());
        }
        self.mirrored.get_or_init(|| self.model.tree().mirrored()).as_ref().map_err(Error::clone)
    }
}

impl HitModelAsset {
    /// The imported model, with its clips' attack windows and its custom properties.
    pub fn model(&self) -> &Model {
        &self.scenes[0].model
    }
}

impl From<Model> for HitModelAsset {
    fn from(model: Model) -> Self {
        Self { scenes: vec![Figure::new(model)] }
    }
}

/// The loader's settings for a [`HitModelAsset`]. To change a model's size, scale its entity.
///
/// ```
/// # use {bevy_asset::prelude::*, bevy_hitmask::*};
/// fn load_knight(assets: &AssetServer) -> Handle<HitModelAsset> {
///     let mut settings = HitModelSettings::default();
///     settings.skip.push("Cape".into());
///     settings.load(assets, "knight.glb")
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HitModelSettings {
    /// How a model with no proxies gets its volumes.
    pub fit: HitModelFit,
    /// The bones and meshes that a fit leaves out, with all under them.
    pub skip: Vec<String>,
    /// Whether a fit gives volumes to unskinned meshes too, such as a helmet.
    pub rigid_meshes: bool,
    /// Whether a model that has proxies is fitted too, on the bones that have none.
    pub keep_proxies: bool,
    /// Whether Godot's collision names are read, such as `Wall-col`.
    pub godot_names: bool,
    /// Whether Unreal's are, such as `UCX_Crate_00`. A file can have only one engine's.
    pub unreal_names: bool,
}

/// Which volumes are fitted to a model's skin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HitModelFit {
    /// Tight ones, unless the model [is scenery](Model::is_scenery).
    #[default]
    Automatic,
    /// [Tight ones](Fit::new).
    Tight,
    /// [Ones that enclose the skin](Fit::enclosing).
    Enclosing,
    /// None: its unskinned meshes are hit as they are.
    None,
}

impl HitModelSettings {
    /// Loads a file with these settings. Unlike Bevy's `with_settings`, this also holds for a file whose `.meta` file
    /// names Bevy's glTF loader. As with any asset, the first load of a path decides its settings.
    pub fn load<'a>(self, server: &AssetServer, path: impl Into<AssetPath<'a>>) -> Handle<HitModelAsset> {
        super::sharing::load(server, path.into(), self)
    }

    fn import(&self, load: impl Fn(Importer) -> Result<Model, ImportError>) -> Result<Model, ImportError> {
        let names = self.godot_names.then_some(CollisionNames::Godot);
        let importer = Importer::new().names(names.or(self.unreal_names.then_some(CollisionNames::Unreal)));
        let fit = match self.fit {
            HitModelFit::None => return load(importer),
            HitModelFit::Automatic if !self.rigid_meshes => match load(importer.clone())? {
                plain if plain.is_scenery() => return Ok(plain),
                _ => Fit::new(),
            },
            HitModelFit::Automatic | HitModelFit::Tight => Fit::new(),
            HitModelFit::Enclosing => Fit::enclosing(),
        };
        let fit = fit.rigid_meshes(self.rigid_meshes).keep_proxies(self.keep_proxies);
        load(importer.fit(self.skip.iter().fold(fit, Fit::skip)))
    }
}

impl Imported for HitModelAsset {
    type Settings = HitModelSettings;
    type Holder = HitModel;

    fn handle(holder: &HitModel) -> &Handle<Self> {
        &holder.model
    }

    fn files_beside(bytes: &[u8]) -> Vec<String> {
        Importer::buffer_files(bytes)
    }

    fn import(name: &str, bytes: &[u8], beside: &Beside, settings: &HitModelSettings) -> Result<(Self, Vec<String>)> {
        if settings.godot_names && settings.unreal_names {
            return Err(format!("{name}: its settings ask for both Godot's and Unreal's names").into());
        }
        let import = |scene| settings.import(|importer| importer.scene(scene).load_with_files(name, bytes, beside));
        let others = Importer::other_scenes(bytes);
        if others.len() >= MOST_SCENES {
            return Err(format!("{name}: it has over {MOST_SCENES} scenes").into());
        }
        let first = import(None)?;
        // Each scene warns that the meshes of the others are not read, which here they are.
        let warnings = first.warnings().iter().filter(|it| others.is_empty() || it.kind() != WarningKind::Untested);
        let mut warnings: Vec<_> = warnings.map(ToString::to_string).collect();
        let mut asset = Self::from(first);
        for scene in others {
            match import(Some(scene)) {
                Ok(model) => asset.scenes.push(Figure::new(model)),
                Err(cause) => warnings.push(format!("scene {scene} cannot be hit: {cause}")),
            }
        }
        Ok((asset, warnings))
    }
}

//! Loads a model's volumes through Bevy's asset server.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use bevy_tasks::{AsyncComputeTaskPool, TaskPool};
use hitmask::import::{Fit, Importer, Model};

/// The volumes of a model file, for a [`HitModel`](crate::HitModel).
///
/// The asset server loads it from a `.glb` or a `.gltf` file, and logs the importer's warnings. The volumes are the
/// model's proxies. A skinned model with none is [fitted](Fit::new), and any other's meshes are hit as they are.
///
/// For other options, import the model yourself, and add it to `Assets<HitModelAsset>` with `.into()`.
#[derive(Asset, TypePath, Clone, Debug)]
#[type_path = "bevy_hitmask"]
pub struct HitModelAsset(pub(crate) Arc<Model>);

impl HitModelAsset {
    /// The imported model, with its clips' attack windows and its custom properties.
    pub fn model(&self) -> &Model {
        &self.0
    }
}

impl From<Model> for HitModelAsset {
    fn from(model: Model) -> Self {
        Self(Arc::new(model))
    }
}

/// It claims no file extension, which leaves `.glb` to Bevy's own loader. Bevy finds it by the type of the handle.
#[derive(TypePath)]
#[type_path = "bevy_hitmask"]
pub(crate) struct HitModelLoader;

impl AssetLoader for HitModelLoader {
    type Asset = HitModelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<HitModelAsset, BevyError> {
        let (mut bytes, mut files) = (Vec::new(), HashMap::new());
        reader.read_to_end(&mut bytes).await?;
        for file in Importer::buffer_files(&bytes) {
            let path = context.path().resolve_embed(&AssetPath::from_path(Path::new(&file)));
            files.insert(file, context.read_asset_bytes(path).await?);
        }
        // A fit can take a second, in which the threads that read files must go on loading the game's other assets.
        let name = context.path().to_string();
        let import = async move { Importer::new().fit(Fit::new()).load_with_files(&name, &bytes, &files) };
        let model = AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(import).await?;
        for warning in model.warnings() {
            tracing::warn!("{}: {warning}", context.path());
        }
        Ok(model.into())
    }
}

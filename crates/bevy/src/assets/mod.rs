//! Loads hit volumes through Bevy's asset server, from files that Bevy's own loaders read too.

mod model;
mod sharing;
mod sprite;

use std::marker::PhantomData;

use bevy_app::{App, PostUpdate};
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetEventSystems, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_tasks::{AsyncComputeTaskPool, TaskPool};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::notices;
use crate::plugin::HitmaskSystems;

pub use model::{HitModelAsset, HitModelFit, HitModelSettings};
pub use sprite::{HitSpriteAsset, HitSpriteSettings};

pub(crate) use model::Figure;

/// The files beside a model that it needs, by the names that it gives them.
type Beside = std::collections::HashMap<String, Vec<u8>>;

/// An asset that the library's importer makes.
trait Imported: Asset + Sized {
    type Settings: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static;
    /// The component that holds it.
    type Holder: Component;

    fn handle(holder: &Self::Holder) -> &Handle<Self>;

    /// The other files that this one needs, relative to its folder.
    fn files_beside(_bytes: &[u8]) -> Vec<String> {
        Vec::new()
    }

    /// Gives the importer's warnings too.
    fn import(name: &str, bytes: &[u8], beside: &Beside, settings: &Self::Settings) -> Result<(Self, Vec<String>)>;
}

/// It claims no file extension, which leaves `.glb` to Bevy's own loader. Bevy finds it by the type of the handle.
#[derive(TypePath)]
#[type_path = "bevy_hitmask"]
struct HitLoader<A>(PhantomData<A>);

impl<A: Imported> AssetLoader for HitLoader<A> {
    type Asset = A;
    type Settings = A::Settings;
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, settings: &A::Settings, context: &mut LoadContext<'_>) -> Result<A> {
        let (mut bytes, mut beside) = (Vec::new(), Beside::new());
        reader.read_to_end(&mut bytes).await?;
        for file in A::files_beside(&bytes) {
            let path = path_beside(context.path(), &file);
            beside.insert(file, context.read_asset_bytes(path).await?);
        }
        import(context.path().to_string(), bytes, beside, settings.clone()).await
    }
}

fn path_beside(path: &AssetPath<'_>, file: &str) -> AssetPath<'static> {
    path.resolve_embed(&AssetPath::from_path(std::path::Path::new(file)))
}

async fn import<A: Imported>(name: String, bytes: Vec<u8>, beside: Beside, settings: A::Settings) -> Result<A> {
    // A fit can take a second, in which the threads that read files must go on loading the game's other assets.
    let label = name.clone();
    let import = async move { A::import(&name, &bytes, &beside, &settings) };
    let (asset, warnings) = AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(import).await?;
    warnings.iter().for_each(|warning| tracing::warn!("{label}: {warning}"));
    Ok(asset)
}

/// Does nothing if there is no asset server, as in a game that has only shapes, or if it has been done.
pub(crate) fn register(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Assets<HitModelAsset>>() {
        register_kind::<HitModelAsset>(app);
        register_kind::<HitSpriteAsset>(app);
        app.add_systems(PostUpdate, notices::read_clip_events.after(AssetEventSystems).before(HitmaskSystems));
    }
}

fn register_kind<A: Imported>(app: &mut App) {
    let after_events = (notices::read_asset_events::<A>, sharing::reload_for_other_loaders::<A>);
    app.init_asset::<A>()
        .init_asset::<sharing::Request<A>>()
        .register_asset_loader(HitLoader::<A>(PhantomData))
        .add_systems(
            PostUpdate,
            (
                sharing::load_despite_meta::<A>.before(AssetEventSystems),
                after_events.after(AssetEventSystems).before(HitmaskSystems),
            ),
        );
}

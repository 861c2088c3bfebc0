//! Makes up for what Bevy's asset server does not do when two loaders read one file.

use std::path::Path;

use bevy_asset::io::ErasedAssetReader;
use bevy_asset::{Asset, AssetEvent, AssetId, AssetPath, AssetServer, AssetServerMode, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{IoTaskPool, Task};
use rustc_hash::FxHashMap;

use super::{Beside, HitLoader, Imported, import, path_beside};

/// Tells the plugin of a load and its settings. It is an asset, since only those can be sent through an asset server.
#[derive(Asset, TypePath)]
pub(super) struct Request<A: Imported> {
    handle: Handle<A>,
    settings: A::Settings,
    /// Keeps this request alive until it has been read.
    _own: std::sync::Arc<std::sync::OnceLock<Handle<Request<A>>>>,
}

/// Loads a file with these settings, whether or not it has a `.meta` file.
pub(super) fn load<A: Imported>(server: &AssetServer, path: AssetPath<'_>, settings: A::Settings) -> Handle<A> {
    let (for_loader, own) = (settings.clone(), std::sync::Arc::default());
    let handle = server.load_builder().with_settings(move |it: &mut A::Settings| *it = for_loader.clone()).load(path);
    let request = Request { handle: handle.clone(), settings, _own: std::sync::Arc::clone(&own) };
    own.get_or_init(|| server.add(request));
    handle
}

/// For each file that is loading: its import, if a `.meta` file turns out to call for one. `None` once that is over.
type Imports<A> = FxHashMap<AssetId<A>, Option<Task<Result<Option<A>>>>>;

/// A `.meta` file names one loader, and Bevy then runs no other on its file. So the plugin imports such a file itself.
pub(super) fn load_despite_meta<A: Imported>(
    server: Res<AssetServer>,
    (mut assets, mut requests): (ResMut<Assets<A>>, ResMut<Assets<Request<A>>>),
    holders: Query<&A::Holder, Changed<A::Holder>>,
    mut imports: Local<Imports<A>>,
) {
    let requested: Vec<_> = requests.ids().collect();
    let requested: Vec<_> = requested.into_iter().filter_map(|id| requests.remove(id)).collect();
    let held = holders.iter().map(|holder| (A::handle(holder), None));
    for (handle, settings) in requested.iter().map(|it| (&it.handle, Some(&it.settings))).chain(held) {
        if let Some(path) = handle.path().filter(|_| !assets.contains(handle)) {
            imports.entry(handle.id()).or_insert_with(|| {
                let import = import_if_taken(server.clone(), path.clone(), settings.cloned().unwrap_or_default());
                Some(IoTaskPool::get().spawn(import))
            });
        }
    }
    imports.retain(|&id, import| {
        match import.as_mut().and_then(check_ready).inspect(|_| *import = None) {
            // This fails only if the game has dropped the handle since.
            Some(Ok(Some(asset))) => _ = assets.insert(id, asset),
            Some(Err(cause)) => tracing::error!("{cause}"),
            Some(Ok(None)) | None => {}
        }
        !assets.contains(id) && server.is_managed(id)
    });
}

/// `None` unless the file has a `.meta` file for another loader.
async fn import_if_taken<A: Imported>(
    server: AssetServer,
    path: AssetPath<'static>,
    settings: A::Settings,
) -> Result<Option<A>> {
    let Ok(source) = server.get_source(path.source()) else { return Ok(None) };
    let reader = if server.mode() == AssetServerMode::Processed { source.processed_reader()? } else { source.reader() };
    let meta = reader.read_meta_bytes(path.path()).await;
    if meta.ok().is_none_or(|meta| String::from_utf8_lossy(&meta).contains(HitLoader::<A>::type_path())) {
        return Ok(None);
    }
    let (bytes, mut beside) = (read(reader, path.path()).await?, Beside::new());
    for file in A::files_beside(&bytes) {
        let bytes = read(reader, path_beside(&path, &file).path()).await?;
        beside.insert(file, bytes);
    }
    import(path.to_string(), bytes, beside, settings).await.map(Some)
}

async fn read(reader: &dyn ErasedAssetReader, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read(path).await?.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// Bevy reloads a file's labelled assets, such as its scene, only if nothing holds the file itself. Our asset does.
pub(super) fn reload_for_other_loaders<A: Imported>(
    mut events: MessageReader<AssetEvent<A>>,
    server: Res<AssetServer>,
) {
    for event in events.read() {
        if let &AssetEvent::Modified { id } = event
            && let Some(path) = server.get_path(id).map(AssetPath::into_owned)
            && server.get_path_ids(&path).len() == 1
        {
            let server = server.clone();
            let reload = async move {
                // A server may have no other loader, and Bevy logs any fault of one that it has.
                if server.get_path_asset_loader(&path).await.is_ok() {
                    _ = server.load_builder().load_untyped_async(path).await;
                }
            };
            IoTaskPool::get().spawn(reload).detach();
        }
    }
}

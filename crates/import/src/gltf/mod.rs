//! Reads `.glb` and `.gltf` files into a scene graph.

mod accessors;
pub(crate) mod attacks;
mod buffers;
mod clips;
mod container;
mod document;
mod draco;
pub(crate) mod export;
mod extensions;
mod extras;
mod hierarchy;
mod instances;
mod json;
mod mesh;
mod meshopt;
mod nodes;
mod primitive;

use self::accessors::Accessors;
use self::buffers::Buffers;
use self::document::Document;
use self::hierarchy::Hierarchy;
use crate::error::Result;
use crate::file::Beside;
use crate::graph::SceneGraph;

pub(crate) fn read(name: &str, file: &[u8], beside: Beside<'_>, scene: Option<usize>) -> Result<SceneGraph> {
    let (text, binary) = container::split(file)?;
    let document = &Document::parse(file, text)?;
    let mut graph = SceneGraph::new(name);
    graph.warnings = extensions::check(document)?;
    let hierarchy = &Hierarchy::of(document, scene)?;
    let mut accessors = Accessors::new(document, Buffers::new(document, binary, beside, file.len()));
    nodes::read(document, hierarchy, &mut accessors, &mut graph)?;
    clips::read(document, hierarchy, &mut accessors, &mut graph)?;
    attacks::read(&mut graph);
    Ok(graph)
}

/// The files that hold its buffers, relative to its folder.
/// A file that cannot be parsed has none: reading it gives the error.
pub(crate) fn buffer_files(file: &[u8]) -> Vec<String> {
    let document = container::split(file).and_then(|(text, _)| Document::parse(file, text));
    let buffers = document.map(|document| document.buffers).unwrap_or_default();
    let needed = buffers.iter().filter(|buffer| !buffer.is_fallback());
    needed.filter_map(|buffer| buffers::relative_path(buffer.uri.as_deref()?)).collect()
}

pub(crate) fn other_scenes(file: &[u8]) -> Vec<usize> {
    let document = container::split(file).and_then(|(text, _)| Document::parse(file, text));
    let others = document.map(|it| (0..it.scenes.len()).filter(|&scene| scene != it.scene.unwrap_or(0)).collect());
    others.unwrap_or_default()
}

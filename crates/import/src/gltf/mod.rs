//! Reads `.glb` and `.gltf` files into a scene graph.

mod accessors;
mod buffers;
mod clips;
mod container;
mod document;
pub(crate) mod export;
mod extensions;
mod extras;
mod hierarchy;
mod instances;
mod json;
mod mesh;
mod nodes;

use std::path::Path;

use self::accessors::Accessors;
use self::buffers::Buffers;
use self::document::Document;
use self::hierarchy::Hierarchy;
use crate::error::Result;
use crate::graph::SceneGraph;

pub(crate) fn read(name: &str, file: &[u8], folder: Option<&Path>) -> Result<SceneGraph> {
    let (text, binary) = container::split(file)?;
    let document = &Document::parse(file, text)?;
    let mut graph = SceneGraph::new(name);
    graph.warnings = extensions::check(document)?;
    let hierarchy = &Hierarchy::of(document)?;
    let mut accessors = Accessors::new(document, Buffers::new(document, binary, folder, file.len()));
    nodes::read(document, hierarchy, &mut accessors, &mut graph)?;
    clips::read(document, hierarchy, &mut accessors, &mut graph)?;
    Ok(graph)
}

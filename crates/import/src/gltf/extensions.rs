//! Decides which of a file's extensions can be passed over, which need a warning, and which keep it from loading.

use std::collections::BTreeSet;

use super::document::Document;
use super::{draco, meshopt};
use crate::error::{Problem, ProblemKind, Quoted, Result};
use crate::warning::{Warning, WarningKind};

/// An extension with one of these in its name has no bearing on geometry, or is read.
const HARMLESS: [&str; 17] = [
    "material",
    "texture",
    "light",
    "image",
    "technique",
    "audio",
    "xmp",
    draco::EXTENSION,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    "GODOT_single_root",
    "EXT_mesh_gpu_instancing",
    "KHR_animation_pointer",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_node_selectability",
    "KHR_node_hoverability",
];

/// An extension with one of these in its name describes colliders.
const COLLIDERS: [&str; 5] = ["physics", "collider", "collision", "implicit_shapes", "rigid_bodies"];

fn describes_colliders(name: &str) -> bool {
    COLLIDERS.iter().any(|word| name.contains(word))
}

fn is_harmless(name: &str) -> bool {
    HARMLESS.iter().any(|word| name.contains(word))
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| Quoted(name).to_string()).collect::<Vec<_>>().join(", ")
}

/// Refuses a file that cannot be read without some extension. Otherwise warns of those that are left unread.
pub(super) fn check(document: &Document) -> Result<Vec<Warning>> {
    let required: Vec<_> = document.extensions_required.iter().filter(|name| !is_harmless(name)).collect();
    if !required.is_empty() {
        let names = listed(required.into_iter().map(String::as_str));
        let message = format!("the required extension {names} is not supported: export without it");
        return Err(Problem::new(ProblemKind::Unsupported, message));
    }
    let on_nodes = document.nodes.iter().flat_map(|node| node.extensions.others.keys());
    let used: BTreeSet<&str> = document.extensions_used.iter().chain(on_nodes).map(String::as_str).collect();
    let unread = used.into_iter().filter(|name| !is_harmless(name));
    let (colliders, others): (Vec<_>, Vec<_>) = unread.partition(|name| describes_colliders(name));
    let warning = |names: Vec<&str>, what: &str| {
        (!names.is_empty())
            .then(|| Warning::on_model(WarningKind::UnreadExtension, format!("{what}: {}", listed(names))))
    };
    let mend = "Model the colliders as boxes with ABV names, or name them as Godot or Unreal does.";
    let colliders = warning(colliders, "the colliders of these extensions are not read").map(|it| it.mended_by(mend));
    Ok(colliders
        .into_iter()
        .chain(warning(others, "these extensions may bear on geometry, and are not read"))
        .collect())
}

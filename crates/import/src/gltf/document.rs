//! The JSON of a glTF file.
//!
//! Only the lists that bear on geometry are parsed, so nothing in a material or a texture can keep a
//! model from loading.

use std::collections::BTreeMap;

use gltf::json;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::json::TopLevel;
use super::meshopt::Meshopt;
use super::primitive::Mesh;
use crate::error::{Problem, ProblemKind, Quoted, Result};
use crate::limits;

/// The most entries in a list other than the nodes. Each key track of each clip takes an accessor or two.
const LIST_ENTRIES: usize = 2_000_000;

pub(super) struct Document {
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<RootList>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<json::Skin>,
    pub animations: Vec<Animation>,
    pub accessors: Vec<json::Accessor>,
    pub views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

// The gltf crate's own types for these drop extensions, and refuse valid files: a scene with no nodes, and a channel
// with no node.
#[derive(Deserialize)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Option<Vec<usize>>,
    pub matrix: Option<[f32; 16]>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub extras: Option<Box<RawValue>>,
    #[serde(default, deserialize_with = "or_default")]
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(flatten)]
    pub others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    /// Accessors, by what they hold for each instance.
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    pub byte_offset: Option<u64>,
    pub byte_length: u64,
    pub byte_stride: Option<usize>,
    #[serde(default, deserialize_with = "or_default")]
    pub extensions: MeshoptExtension<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub byte_length: u64,
    #[serde(default, deserialize_with = "or_default")]
    extensions: MeshoptExtension<Fallback>,
}

impl Buffer {
    /// Whether it only repeats what compressed views hold. Such a buffer may have no data, or may not be shipped.
    pub fn is_fallback(&self) -> bool {
        self.extensions.meshopt.as_ref().is_some_and(|it| it.fallback)
    }
}

#[derive(Deserialize)]
struct Fallback {
    #[serde(default)]
    fallback: bool,
}

#[derive(Deserialize)]
pub(super) struct MeshoptExtension<T> {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<T>,
}

impl<T> Default for MeshoptExtension<T> {
    fn default() -> Self {
        Self { meshopt: None }
    }
}

/// A scene.
#[derive(Deserialize)]
pub(super) struct RootList {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Animation {
    pub name: Option<String>,
    #[serde(default)]
    pub channels: Vec<Channel>,
    #[serde(default)]
    pub samplers: Vec<json::animation::Sampler>,
    pub extras: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<usize>,
    pub path: String,
    #[serde(default, deserialize_with = "or_default")]
    pub extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Pointer>,
}

#[derive(Deserialize)]
pub(super) struct Pointer {
    pub pointer: String,
}

/// Some exporters write `null` for what they leave out.
pub(super) fn or_default<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// An entry of one of the document's lists.
pub(super) fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| Problem::malformed(format_args!("there is no {what} {index}: the file has {}", list.len())))
}

impl Document {
    /// A node's name, or its number if it has none.
    pub fn node_name(&self, index: usize) -> String {
        self.nodes[index].name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node {index}"))
    }

    /// `text` lies within `file`.
    pub fn parse(file: &[u8], text: &[u8]) -> Result<Self> {
        let fields = TopLevel::parse(file, text)?;
        let not_gltf = || Problem::new(ProblemKind::Unsupported, "the JSON is not glTF: it has no \"asset\"");
        let asset: json::Asset = fields.value("asset")?.ok_or_else(not_gltf)?;
        let needed = asset.min_version.filter(|version| version.parse().is_ok_and(|version: f32| version > 2.0));
        if let Some(version) = needed.or(Some(asset.version).filter(|version| !version.starts_with("2."))) {
            let message = format!("glTF version {} is not supported: export as glTF 2.0", Quoted(&version));
            return Err(Problem::new(ProblemKind::Unsupported, message));
        }
        Ok(Self {
            // This list only gives warnings, so a damaged one need not keep the model from loading.
            extensions_used: fields.list("extensionsUsed", LIST_ENTRIES).unwrap_or_default(),
            extensions_required: fields.list("extensionsRequired", LIST_ENTRIES)?,
            scene: fields.value("scene")?,
            scenes: fields.list("scenes", LIST_ENTRIES)?,
            nodes: fields.list("nodes", limits::NODES)?,
            meshes: fields.list("meshes", LIST_ENTRIES)?,
            skins: fields.list("skins", LIST_ENTRIES)?,
            animations: fields.list("animations", limits::NODES)?,
            accessors: fields.list("accessors", LIST_ENTRIES)?,
            views: fields.list("bufferViews", LIST_ENTRIES)?,
            buffers: fields.list("buffers", LIST_ENTRIES)?,
        })
    }
}

//! The JSON of a glTF file.
//!
//! Only the lists that bear on geometry are parsed, an entry at a time. So nothing in a material or a texture can
//! keep a model from loading, and a fault is given with its entry and its byte.

use std::collections::BTreeMap;

use gltf::json;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::{Problem, ProblemKind, Quoted, Result};
use crate::limits;

/// The most entries in a list other than the nodes. Each key track of each clip takes an accessor or two.
const LIST_ENTRIES: usize = 2_000_000;

/// A required extension with one of these in its name has no bearing on geometry, or is supported.
const HARMLESS: [&str; 12] = [
    "material",
    "texture",
    "light",
    "image",
    "technique",
    "audio",
    "xmp",
    "KHR_animation_pointer",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_node_selectability",
    "KHR_node_hoverability",
];

pub(super) struct Document {
    pub scene: Option<usize>,
    pub scenes: Vec<RootList>,
    pub nodes: Vec<json::Node>,
    pub meshes: Vec<json::Mesh>,
    pub skins: Vec<json::Skin>,
    pub animations: Vec<Animation>,
    pub accessors: Vec<json::Accessor>,
    pub views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
}

// The gltf crate's own types for these refuse valid files: a scene with no nodes, and a channel with no node.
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
}

/// An entry of one of the document's lists.
pub(super) fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| Problem::malformed(format_args!("there is no {what} {index}: the file has {}", list.len())))
}

/// Splits a file into its JSON and, for a `.glb`, its binary chunk.
pub(super) fn split(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !file.starts_with(b"glTF") {
        return Ok((file.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(file), None));
    }
    let cut_short = |end: usize| Problem::malformed("the file is truncated: it ends too soon").at_byte(end);
    let word = |at: usize| {
        let bytes = file.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| cut_short(file.len()))?;
        Ok::<_, Problem>(u32::from_le_bytes(*bytes) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        let message = format!("glTF version {version} is not supported: export as glTF 2.0");
        return Err(Problem::new(ProblemKind::Unsupported, message).at_byte(4));
    }
    let whole = file.get(..length).ok_or_else(|| cut_short(file.len()))?;
    // `gltf::Glb` panics on a length under 12, and refuses the chunks of extensions.
    let chunk = |at: usize| {
        let contents = whole.get(at + 8..).and_then(|rest| rest.get(..word(at).ok()?));
        let contents = contents.ok_or_else(|| Problem::malformed("a chunk runs past the file's end").at_byte(at))?;
        Ok::<_, Problem>((&whole[at + 4..at + 8], contents))
    };
    let (b"JSON", text) = chunk(12)? else {
        return Err(Problem::malformed("the first chunk is not JSON").at_byte(16));
    };
    let next = 20 + text.len();
    let binary = (next < length).then(|| chunk(next)).transpose()?.filter(|(kind, _)| kind == b"BIN\0");
    let padding = text.iter().rev().take_while(|&&byte| byte == 0).count();
    Ok((&text[..text.len() - padding], binary.map(|(_, contents)| contents)))
}

struct TopLevel<'a> {
    file: &'a [u8],
    fields: BTreeMap<String, &'a RawValue>,
}

impl Document {
    /// A node's name, or its number if it has none.
    pub fn node_name(&self, index: usize) -> String {
        self.nodes[index].name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node {index}"))
    }

    /// `text` lies within `file`.
    pub fn parse(file: &[u8], text: &[u8]) -> Result<Self> {
        let fields = TopLevel { file, fields: parse_within(file, text, "the JSON")? };
        let not_gltf = || Problem::new(ProblemKind::Unsupported, "the JSON is not glTF: it has no \"asset\"");
        let asset: json::Asset = fields.value("asset")?.ok_or_else(not_gltf)?;
        if !asset.version.starts_with("2.") {
            let message = format!("glTF version {} is not supported: export as glTF 2.0", Quoted(&asset.version));
            return Err(Problem::new(ProblemKind::Unsupported, message));
        }
        check_extensions(&fields.list::<String>("extensionsRequired", LIST_ENTRIES)?)?;
        Ok(Self {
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

impl<'a> TopLevel<'a> {
    fn value<T: Deserialize<'a>>(&self, key: &str) -> Result<Option<T>> {
        self.fields.get(key).map(|raw| parse_within(self.file, raw.get().as_bytes(), key)).transpose()
    }

    fn list<T: Deserialize<'a>>(&self, key: &str, limit: usize) -> Result<Vec<T>> {
        let entries: Vec<&RawValue> = self.value(key)?.unwrap_or_default();
        if entries.len() > limit {
            return Err(Problem::over_limit(&format!("the number of {key}"), limit));
        }
        let parse = |(index, raw): (usize, &'a RawValue)| {
            parse_within(self.file, raw.get().as_bytes(), format_args!("{key}[{index}]"))
        };
        entries.into_iter().enumerate().map(parse).collect()
    }
}

fn parse_within<'a, T: Deserialize<'a>>(file: &[u8], text: &'a [u8], what: impl std::fmt::Display) -> Result<T> {
    serde_json::from_slice(text).map_err(|error| {
        let lines = text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
        let offset =
            text.as_ptr().addr() - file.as_ptr().addr() + lines.map(<[u8]>::len).sum::<usize>() + error.column();
        // The error's own line and column count from the start of the entry, which would mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = if error.is_eof() { "the file is truncated" } else { cause };
        Problem::malformed(format_args!("cannot read {what}: {cause:.300}")).at_byte(offset)
    })
}

fn check_extensions(required: &[String]) -> Result<()> {
    let is_harmless = |name: &str| HARMLESS.iter().any(|word| name.contains(word));
    let unsupported: Vec<_> =
        required.iter().filter(|name| !is_harmless(name)).map(|name| Quoted(name).to_string()).collect();
    if unsupported.is_empty() {
        return Ok(());
    }
    let message = format!("the required extension {} is not supported: export without it", unsupported.join(", "));
    Err(Problem::new(ProblemKind::Unsupported, message))
}

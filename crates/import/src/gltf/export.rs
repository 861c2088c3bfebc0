//! Writes a glTF file again as one `.glb`, with a proxy box for each fitted bound.
//!
//! Entries are copied as raw text, and new ones are appended. So every index in the file keeps its meaning, and what
//! this crate does not read comes through as it was. Only meshopt's views are unpacked, since Blender 4 cannot read
//! them.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::buffers::Buffers;
use super::document::{Buffer, Document};
use super::{container, meshopt};
use crate::error::{Problem, Quoted, Result};
use crate::file::Beside;
use crate::fit::FittedBox;
use crate::warning::{Warning, WarningKind};

/// Two triangles for each face, wound outward. Bits 0, 1 and 2 of a corner's number say its side along X, Y and Z.
const BOX_TRIANGLES: [u8; 36] =
    [0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5];

const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;

/// How image files start, and their types.
const IMAGE_TYPES: [(&[u8], &str); 4] =
    [(b"\x89PNG", "image/png"), (b"\xFF\xD8", "image/jpeg"), (b"RIFF", "image/webp"), (b"\xABKTX", "image/ktx2")];

/// A JSON object whose values stay as they were written until they are set.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct RawObject(BTreeMap<String, Box<RawValue>>);

impl RawObject {
    fn get<T: serde::de::DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        let value = self.0.get(key).map(|raw| serde_json::from_str::<Option<T>>(raw.get())).transpose();
        Ok(value
            .map_err(|error| Problem::malformed(format_args!("cannot read {key}: {error}")))?
            .flatten()
            .unwrap_or_default())
    }

    fn set(&mut self, key: &str, value: impl serde::Serialize) {
        self.0.insert(key.to_owned(), to_raw_value(&value).expect("JSON with text for keys can be written"));
    }
}

/// The lists that get new entries, and the new file's one buffer.
struct Writer {
    views: Vec<RawObject>,
    accessors: Vec<RawObject>,
    materials: Vec<RawObject>,
    meshes: Vec<RawObject>,
    nodes: Vec<RawObject>,
    binary: Vec<u8>,
}

/// What is added to a file.
pub(crate) struct Additions {
    pub boxes: Vec<FittedBox>,
    /// The names of the empties that mark attack windows.
    pub markers: Vec<String>,
    /// The node that those go under, by its number in the file.
    pub root: usize,
}

/// The new file, and a warning for each texture that could not be put into it.
pub(crate) fn with(additions: &Additions, file: &[u8], folder: &Path) -> Result<(Vec<u8>, Vec<Warning>)> {
    let (text, binary) = container::split(file)?;
    let document = &Document::parse(file, text)?;
    let mut buffers = Buffers::new(document, binary, Beside::Folder(folder), file.len());
    let mut top: RawObject = serde_json::from_slice(text).map_err(Problem::malformed)?;
    let mut writer = Writer {
        views: top.get("bufferViews")?,
        accessors: top.get("accessors")?,
        materials: top.get("materials")?,
        meshes: top.get("meshes")?,
        nodes: top.get("nodes")?,
        binary: Vec::new(),
    };
    writer.join_buffers(document, &mut buffers)?;
    let mut images: Vec<RawObject> = top.get("images")?;
    let warnings = writer.embed_images(&mut images, &mut buffers)?;
    writer.add_boxes(&additions.boxes)?;
    let markers: Vec<_> = additions.markers.iter().map(|name| json!({ "name": name })).collect();
    writer.add_nodes(additions.root, markers)?;
    forget_meshopt(&mut top, document);

    let mut buffer = top.get::<Vec<RawObject>>("buffers")?.into_iter().next().unwrap_or_default();
    buffer.0.remove("uri");
    if document.buffers.first().is_some_and(Buffer::is_fallback) {
        buffer.0.remove("extensions");
    }
    buffer.set("byteLength", writer.binary.len());
    let Writer { views, accessors, materials, meshes, nodes, binary } = writer;
    let lists = [
        ("buffers", vec![buffer]),
        ("bufferViews", views),
        ("accessors", accessors),
        ("images", images),
        ("materials", materials),
        ("meshes", meshes),
        ("nodes", nodes),
    ];
    lists.into_iter().filter(|(_, list)| !list.is_empty()).for_each(|(key, list)| top.set(key, list));
    Ok((container::join(serde_json::to_vec(&top).map_err(Problem::malformed)?, binary)?, warnings))
}

/// Takes meshopt out of the lists of extensions.
fn forget_meshopt(top: &mut RawObject, document: &Document) {
    let is_meshopt = |name: &String| meshopt::EXTENSIONS.contains(&name.as_str());
    let lists = [("extensionsUsed", &document.extensions_used), ("extensionsRequired", &document.extensions_required)];
    for (key, names) in lists.into_iter().filter(|(_, names)| names.iter().any(is_meshopt)) {
        let others: Vec<_> = names.iter().filter(|name| !is_meshopt(name)).collect();
        if others.is_empty() { drop(top.0.remove(key)) } else { top.set(key, others) }
    }
}

/// Appends an entry, and gives its index.
fn push(list: &mut Vec<RawObject>, entry: Value) -> usize {
    let mut object = RawObject::default();
    entry.as_object().into_iter().flatten().for_each(|(key, value)| object.set(key, value));
    list.push(object);
    list.len() - 1
}

impl Writer {
    /// Appends bytes to the buffer, and gives their offset.
    fn append(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(offset, 0);
        self.binary.extend_from_slice(bytes);
        offset
    }

    fn add_view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.append(bytes);
        push(&mut self.views, json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    /// A `.glb` holds one buffer. The first keeps its place, and views of the others follow them into it.
    fn join_buffers(&mut self, document: &Document, buffers: &mut Buffers) -> Result<()> {
        let mut starts = Vec::new();
        for (index, buffer) in document.buffers.iter().enumerate() {
            // A buffer after the first that has no URI is a fallback too, whether or not it says so.
            let is_needed = !buffer.is_fallback() && (index == 0 || buffer.uri.is_some());
            starts.push(if is_needed { Some(self.append(buffers.buffer(index)?) as u64) } else { None });
        }
        for (index, view) in document.views.iter().enumerate() {
            let offset = if view.extensions.meshopt.is_some() {
                let mut extensions: RawObject = self.views[index].get("extensions")?;
                extensions.0.retain(|name, _| !meshopt::EXTENSIONS.contains(&name.as_str()));
                match extensions.0.is_empty() {
                    true => drop(self.views[index].0.remove("extensions")),
                    false => self.views[index].set("extensions", extensions),
                }
                let (bytes, _) = buffers.view(index)?;
                self.views[index].set("byteLength", bytes.len());
                self.append(bytes) as u64
            } else if view.buffer == 0 && starts.first() == Some(&Some(0)) {
                continue;
            } else {
                let lacking = || Problem::malformed(format_args!("buffer view {index} has no data"));
                let start = starts.get(view.buffer).copied().flatten().ok_or_else(lacking)?;
                start.saturating_add(view.byte_offset.unwrap_or(0))
            };
            self.views[index].set("buffer", 0);
            self.views[index].set("byteOffset", offset);
        }
        Ok(())
    }

    /// Moves the textures that lie beside the model into the file, so that it can be saved in any folder.
    fn embed_images(&mut self, images: &mut [RawObject], buffers: &mut Buffers) -> Result<Vec<Warning>> {
        let mut warnings = Vec::new();
        for image in images {
            let uri: String = image.get("uri")?;
            if uri.is_empty() || uri.starts_with("data:") {
                continue;
            }
            let typed = buffers.fetch(&uri, "texture").and_then(|bytes| {
                let kind = IMAGE_TYPES.iter().find(|(start, _)| bytes.starts_with(start));
                let unknown =
                    || Problem::malformed(format_args!("texture {} is of no type that glTF embeds", Quoted(&uri)));
                Ok((kind.ok_or_else(unknown)?.1, bytes))
            });
            match typed {
                Ok((kind, bytes)) => {
                    image.0.remove("uri");
                    image.set("mimeType", kind);
                    image.set("bufferView", self.add_view(&bytes));
                }
                Err(problem) => {
                    warnings.push(Warning::on_model(WarningKind::LinkedTexture, format!("{problem}. It stays a link")))
                }
            }
        }
        Ok(warnings)
    }

    fn add_boxes(&mut self, boxes: &[FittedBox]) -> Result<()> {
        // The figure shows through its boxes.
        let colour = json!({ "baseColorFactor": [0.0, 0.45, 0.7, 0.3], "metallicFactor": 0.0 });
        let material =
            push(&mut self.materials, json!({ "name": "ABV", "alphaMode": "BLEND", "pbrMetallicRoughness": colour }));
        let view = self.add_view(&BOX_TRIANGLES);
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_BYTE, "count": BOX_TRIANGLES.len(), "type": "SCALAR" });
        let indices = push(&mut self.accessors, indices);
        for FittedBox { name, parent, pose, corners } in boxes {
            let view = self.add_view(
                &corners.iter().flat_map(|corner| corner.to_array()).flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
            );
            let [min, max] = [glamx::Vec3::min, glamx::Vec3::max]
                .map(|pick| corners.iter().copied().fold(corners[0], pick).to_array());
            let positions = json!({ "bufferView": view, "componentType": FLOAT, "count": 8, "type": "VEC3", "min": min, "max": max });
            let positions = push(&mut self.accessors, positions);
            let primitive =
                json!({ "attributes": { "POSITION": positions }, "indices": indices, "material": material });
            let mesh = push(&mut self.meshes, json!({ "name": name, "primitives": [primitive] }));
            let (translation, rotation) = (pose.translation.to_array(), pose.rotation.to_array());
            let node = json!({ "name": name, "mesh": mesh, "translation": translation, "rotation": rotation });
            self.add_nodes(*parent, vec![node])?;
        }
        Ok(())
    }

    fn add_nodes(&mut self, parent: usize, nodes: Vec<Value>) -> Result<()> {
        if !nodes.is_empty() {
            let mut children: Vec<Value> = self.nodes[parent].get("children")?;
            children.extend(nodes.into_iter().map(|node| Value::from(push(&mut self.nodes, node))));
            self.nodes[parent].set("children", children);
        }
        Ok(())
    }
}

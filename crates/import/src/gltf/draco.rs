//! Unpacks a primitive that `KHR_draco_mesh_compression` holds.
//!
//! Its accessors have no data, and only state counts and types. A stream of a few bytes can claim any size, so the
//! decoder is held to those counts, which have been checked against the limits.

use std::collections::BTreeMap;
use std::sync::Arc;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute};
use gltf::json::validation::Checked;

use super::buffers::Buffers;
use super::document::{Document, entry};
use super::primitive::{Draco, Primitive};
use crate::error::{Problem, ProblemKind, Result};
use crate::limits;

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

/// A stream may hold this many bytes a vertex of attributes that its primitive does not list.
const UNLISTED_BYTES: usize = 64;

pub(super) struct Unpacked {
    /// Three for each triangle, whatever the primitive's mode.
    pub indices: Arc<[u32]>,
    /// The positions, joints and weights, by their names in glTF.
    pub attributes: BTreeMap<String, Arc<[f32]>>,
}

pub(super) fn unpack(
    document: &Document,
    primitive: &Primitive,
    draco: &Draco,
    buffers: &mut Buffers,
) -> Result<Unpacked> {
    let mesh = decode(ceilings(document, primitive, buffers.room())?, draco.buffer_view, buffers)?;
    let fault = |what: String| Problem::malformed(format_args!("{} {what}", stream_in(draco.buffer_view)));
    let mut attributes = BTreeMap::new();
    for (name, &id) in &draco.attributes {
        let Some((width, &accessor)) = width_of(name).zip(primitive.attributes.get(name)) else { continue };
        let attribute = mesh.attribute_by_unique_id(id).filter(|it| usize::from(it.num_components()) == width);
        let attribute = attribute.ok_or_else(|| fault(format!("has no attribute {id} that could be its {name}")))?;
        buffers.count_unpacked(mesh.num_points() * width * size_of::<f32>())?;
        let mut numbers = attribute.read_f32s(mesh.num_points(), width);
        if let Some(greatest) = greatest(attribute).filter(|_| document.accessors[accessor].normalized) {
            numbers.iter_mut().for_each(|number| *number = (*number / greatest).max(-1.0));
        }
        attributes.insert(name.clone(), numbers.into());
    }
    // An attribute that the stream lacks is read from its accessor, which would give zeros if it has no data.
    let has_plain_data = |&at: &usize| document.accessors[at].buffer_view.is_some();
    if !attributes.contains_key("POSITION") && !primitive.attributes.get("POSITION").is_some_and(has_plain_data) {
        return Err(fault("has no positions".to_owned()));
    }
    buffers.count_unpacked(size_of_val(mesh.faces()))?;
    Ok(Unpacked { indices: mesh.faces().as_flattened().iter().map(|point| point.0).collect(), attributes })
}

fn stream_in(view: usize) -> String {
    format!("the Draco stream in buffer view {view}")
}

/// The most that a primitive's stream may unpack to. `room` is how many more bytes the model may have.
fn ceilings(document: &Document, primitive: &Primitive, room: usize) -> Result<DecodeLimits> {
    let mut vertex_bytes = 0_usize;
    for &accessor in primitive.attributes.values() {
        let kind = entry(&document.accessors, accessor, "accessor")?.type_;
        let width = if let Checked::Valid(kind) = kind { kind.multiplicity() } else { 0 };
        vertex_bytes += width * size_of::<f32>();
    }
    let triangles = primitive.most_triangles(document)?.min(limits::TRIANGLES);
    // The encoder splits vertices along seams, and some exporters state the count from before it did.
    let vertices = primitive.stated_vertices(document)?.max(3 * triangles);
    let as_stated = vertices.saturating_mul(vertex_bytes + UNLISTED_BYTES);
    let bytes = as_stated.min(limits::TRIANGLES.saturating_mul(vertex_bytes)).min(room);
    Ok(DecodeLimits::default().with_max_faces(triangles as u64).with_max_decoded_bytes(bytes as u64))
}

fn decode(ceilings: DecodeLimits, view: usize, buffers: &mut Buffers) -> Result<Mesh> {
    let (stream, _) = buffers.view(view)?;
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(ceilings), &mut mesh).map_err(|error| {
        let (kind, what) = match error.kind() {
            ErrorKind::LimitExceeded => (ProblemKind::OverLimit, "holds more than its accessors or the limits allow"),
            _ => (ProblemKind::Malformed, "is damaged, or of a version that is not read"),
        };
        Problem::new(kind, format_args!("{} {what}: {:.200}", stream_in(view), error.message()))
    })?;
    if mesh.num_points() > limits::TRIANGLES {
        return Err(Problem::over_limit("the number of vertices", limits::TRIANGLES));
    }
    // Normals and the like were unpacked too, though they are not kept.
    let attributes = (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size());
    buffers.count_unpacked(attributes.sum())?;
    Ok(mesh)
}

/// How many numbers each vertex has of an attribute, if it is one that is read.
fn width_of(name: &str) -> Option<usize> {
    match name.split_once('_') {
        None if name == "POSITION" => Some(3),
        Some(("JOINTS" | "WEIGHTS", _)) => Some(4),
        _ => None,
    }
}

/// The value that stands for 1 in an attribute of normalised integers.
fn greatest(attribute: &PointAttribute) -> Option<f32> {
    match attribute.data_type() {
        DataType::Int8 => Some(i8::MAX.into()),
        DataType::Uint8 => Some(u8::MAX.into()),
        DataType::Int16 => Some(i16::MAX.into()),
        DataType::Uint16 => Some(u16::MAX.into()),
        _ => None,
    }
}

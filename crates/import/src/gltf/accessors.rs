//! Decodes accessors, checking each count and offset against the bytes that back it.
//!
//! The gltf crate's readers trust those numbers, and panic on a file that lies.

use std::collections::HashMap;
use std::sync::Arc;

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::validation::Checked;

use super::buffers::{Buffers, size};
use super::document::{Document, entry};
use super::draco::{self, Unpacked};
use super::primitive::{Draco, Primitive};
use crate::error::{Problem, ProblemKind, Result};

/// Accessors may overlap and be used many times, so that a small file could ask for any amount of work.
/// It is granted this many numbers, and `NUMBERS_PER_BYTE` more for each of its bytes.
const FREE_NUMBERS: usize = 4_000_000;
const NUMBERS_PER_BYTE: usize = 16;

/// Unpacked bytes earn fewer, since a small file can have very many of them.
const NUMBERS_PER_UNPACKED_BYTE: usize = 2;

/// Where the elements of an accessor lie in a buffer view.
#[derive(Clone, Copy)]
struct Run {
    view: usize,
    offset: usize,
    count: usize,
    width: usize,
    component: ComponentType,
}

/// An accessor's numbers, and the first element that is not finite.
type Decoded = (Arc<[f32]>, Option<usize>);

/// Each accessor and each Draco stream is decoded once, however many meshes and clips share it.
pub(super) struct Accessors<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    decoded: HashMap<(usize, usize), Decoded>,
    indices: HashMap<usize, Arc<[u32]>>,
    streams: HashMap<&'a Draco, Arc<Unpacked>>,
    spent: usize,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        Self { document, buffers, decoded: HashMap::new(), indices: HashMap::new(), streams: HashMap::new(), spent: 0 }
    }

    /// Counts work against what a file of this size can need.
    pub fn spend(&mut self, numbers: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(numbers);
        let for_read = self.buffers.bytes_read.saturating_mul(NUMBERS_PER_BYTE);
        let for_unpacked = self.buffers.bytes_unpacked * NUMBERS_PER_UNPACKED_BYTE;
        if self.spent > for_read.saturating_add(for_unpacked + FREE_NUMBERS) {
            return Err(Problem::new(ProblemKind::OverLimit, "its accessors count far more data than the file holds"));
        }
        Ok(())
    }

    /// An accessor whose elements are `width` finite numbers each, with normalised integers scaled to their range.
    pub fn floats(&mut self, index: usize, width: usize) -> Result<Arc<[f32]>> {
        match self.any_floats(index, width)? {
            (numbers, None) => Ok(numbers),
            (_, Some(element)) => {
                Err(Problem::malformed(format_args!("element {element} of accessor {index} is not finite")))
            }
        }
    }

    /// The same, but numbers may be infinite or NaN. Also gives the first element that holds such a one.
    pub fn any_floats(&mut self, index: usize, width: usize) -> Result<Decoded> {
        if let Some(decoded) = self.decoded.get(&(index, width)) {
            return Ok(decoded.clone());
        }
        let normalized = entry(&self.document.accessors, index, "accessor")?.normalized;
        let numbers: Arc<[f32]> =
            self.read(index, width, |component, bytes| float(component, bytes, normalized))?.into();
        let first_bad = numbers.iter().position(|number| !number.is_finite()).map(|at| at / width);
        self.decoded.insert((index, width), (numbers.clone(), first_bad));
        Ok((numbers, first_bad))
    }

    /// An accessor of vertex indices.
    pub fn indices(&mut self, index: usize) -> Result<Arc<[u32]>> {
        if !self.indices.contains_key(&index) {
            let indices = self.read(index, 1, integer)?;
            self.indices.insert(index, indices.into());
        }
        Ok(self.indices[&index].clone())
    }

    /// What a primitive's Draco stream holds, if it has one.
    pub fn draco(&mut self, primitive: &'a Primitive) -> Result<Option<Arc<Unpacked>>> {
        let Some(stream) = &primitive.extensions.draco else { return Ok(None) };
        if !self.streams.contains_key(stream) {
            let unpacked = draco::unpack(self.document, primitive, stream, &mut self.buffers)?;
            self.streams.insert(stream, unpacked.into());
        }
        Ok(Some(self.streams[stream].clone()))
    }

    fn read<T: Copy + Default>(
        &mut self,
        index: usize,
        width: usize,
        decode: impl Fn(ComponentType, &[u8]) -> T + Copy,
    ) -> Result<Vec<T>> {
        let accessor = entry(&self.document.accessors, index, "accessor")?;
        let fault = |what: &str| Problem::malformed(format_args!("accessor {index} {what}"));
        let (Checked::Valid(component), Checked::Valid(kind)) = (accessor.component_type, accessor.type_) else {
            return Err(fault("has an unknown type"));
        };
        if kind.multiplicity() != width {
            return Err(fault(&format!("has {} numbers an element, where {width} are needed", kind.multiplicity())));
        }
        let offset = size(accessor.byte_offset.map_or(0, |offset| offset.0));
        let mut run = Run { view: 0, offset, count: size(accessor.count.0), width, component: component.0 };
        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                run.view = view.value();
                self.run(index, run, decode)?
            }
            None => {
                self.spend(run.count.saturating_mul(width))?;
                vec![T::default(); run.count * width]
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let places =
                self.run(index, sparse_indices(sparse).ok_or_else(|| fault("has an unknown type"))?, integer)?;
            let (view, offset) = (sparse.values.buffer_view.value(), size(sparse.values.byte_offset.0));
            let values = self.run(index, Run { view, offset, count: places.len(), ..run }, decode)?;
            for (place, value) in places.into_iter().zip(values.chunks_exact(width)) {
                let element = numbers.chunks_exact_mut(width).nth(place as usize);
                element.ok_or_else(|| fault("has a sparse index beyond its count"))?.copy_from_slice(value);
            }
        }
        Ok(numbers)
    }

    fn run<T>(&mut self, accessor: usize, run: Run, decode: impl Fn(ComponentType, &[u8]) -> T) -> Result<Vec<T>> {
        let Run { view, offset, count, width, component } = run;
        let element = width * component.size();
        let (bytes, stride) = self.buffers.view(view)?;
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(element);
        let end = count.saturating_sub(1).saturating_mul(stride).saturating_add(offset).saturating_add(element);
        if count > 0 && (stride < element || end > bytes.len()) {
            let message = format!("accessor {accessor} counts {count} elements, which buffer view {view} cannot hold");
            return Err(Problem::malformed(message));
        }
        self.spend(count * width)?;
        let (bytes, _) = self.buffers.view(view)?;
        let elements = (0..count).map(|index| &bytes[offset + index * stride..][..element]);
        Ok(elements
            .flat_map(|bytes| bytes.chunks_exact(component.size()))
            .map(|bytes| decode(component, bytes))
            .collect())
    }
}

fn sparse_indices(sparse: &Sparse) -> Option<Run> {
    let Checked::Valid(component) = sparse.indices.component_type else { return None };
    let (view, offset) = (sparse.indices.buffer_view.value(), size(sparse.indices.byte_offset.0));
    Some(Run { view, offset, count: size(sparse.count.0), width: 1, component: component.0 })
}

fn bits(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
}

fn integer(component: ComponentType, bytes: &[u8]) -> u32 {
    if component == ComponentType::F32 { f32::from_bits(bits(bytes)) as u32 } else { bits(bytes) }
}

fn float(component: ComponentType, bytes: &[u8], normalized: bool) -> f32 {
    let bits = bits(bytes);
    let (value, greatest) = match component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), 127.0),
        ComponentType::U8 => (bits as f32, 255.0),
        ComponentType::I16 => (f32::from(bits as i16), 32_767.0),
        ComponentType::U16 => (bits as f32, 65_535.0),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if normalized { (value / greatest).max(-1.0) } else { value }
}

//! Unpacks a buffer view that `EXT_meshopt_compression` or `KHR_meshopt_compression` holds.
//!
//! The decoders trust the count and the stride that they are given, so those are checked here first.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

/// The extension's two names. Khronos's adds to the older one.
pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// No stream unpacks to more than this many times its size: a byte can stand for 256 words that do not change.
const BEST_RATIO: usize = 1024;

/// Where a view's stream lies, and what it holds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

const DAMAGED: &str = "is damaged, or of a version that is not read";

impl Meshopt {
    pub fn unpacked_size(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// The view's bytes, or what is wrong with the stream.
    pub fn unpack(&self, stream: &[u8]) -> Result<Vec<u8>, &'static str> {
        let Self { count, byte_stride: stride, .. } = *self;
        let is_allowed = match (self.mode, self.filter) {
            (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count.is_multiple_of(3),
            (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
            (Mode::Triangles | Mode::Indices, _) => false,
            (Mode::Attributes, Filter::None | Filter::Exponential) => {
                (4..=256).contains(&stride) && stride.is_multiple_of(4)
            }
            (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
            (Mode::Attributes, Filter::Quaternion) => stride == 8,
        };
        if !is_allowed {
            return Err("has a stride, a count or a filter that its mode does not allow");
        }
        // Indices take at least a byte for each triangle.
        let most = match self.mode {
            Mode::Attributes => stream.len().saturating_mul(BEST_RATIO) / stride,
            Mode::Triangles | Mode::Indices => stream.len().saturating_mul(3),
        };
        if count > most {
            return Err("is too short for its count");
        }
        match self.mode {
            Mode::Attributes => self.attributes(stream),
            Mode::Triangles => self.indices(|indices| indexcodec::decode_index_buffer(indices, stream)),
            Mode::Indices => self.indices(|indices| indexcodec::decode_index_sequence(indices, stream)),
        }
    }

    fn indices(
        &self,
        decode: impl Fn(&mut [u32]) -> Result<(), indexcodec::DecodeError>,
    ) -> Result<Vec<u8>, &'static str> {
        let mut indices = vec![0; self.count];
        decode(&mut indices).map_err(|_| DAMAGED)?;
        Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(self.byte_stride)).collect())
    }

    fn attributes(&self, stream: &[u8]) -> Result<Vec<u8>, &'static str> {
        use vertexfilter::*;

        let mut unpacked = vec![0; self.unpacked_size()];
        let bytes = &mut unpacked[..];
        vertexcodec::decode_vertex_buffer(bytes, self.count, self.byte_stride, stream).map_err(|_| DAMAGED)?;
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => filter(bytes, i8::from_le_bytes, decode_filter_oct8, i8::to_le_bytes),
            (Filter::Octahedral, _) => filter(bytes, i16::from_le_bytes, decode_filter_oct16, i16::to_le_bytes),
            (Filter::Quaternion, _) => filter(bytes, i16::from_le_bytes, decode_filter_quat, i16::to_le_bytes),
            (Filter::Exponential, _) => filter(bytes, u32::from_le_bytes, decode_filter_exp, u32::to_le_bytes),
            (Filter::Color, 4) => decode_filter_color8(bytes),
            (Filter::Color, _) => filter(bytes, u16::from_le_bytes, decode_filter_color16, u16::to_le_bytes),
        }
        Ok(unpacked)
    }
}

/// Applies a filter that works on numbers to the bytes that hold them.
fn filter<T, const N: usize>(bytes: &mut [u8], read: fn([u8; N]) -> T, apply: fn(&mut [T]), write: fn(T) -> [u8; N]) {
    let (words, _) = bytes.as_chunks_mut();
    let mut numbers: Vec<T> = words.iter().copied().map(read).collect();
    apply(&mut numbers);
    words.iter_mut().zip(numbers).for_each(|(word, number)| *word = write(number));
}

//! Finds the chunks of an Aseprite file that bear on boxes, and has `aseprite-loader` parse those.
//!
//! Its own walk parses every chunk, and refuses files that Aseprite saves: those with a palette of over 256 colours, or
//! with one that changes between frames.

use std::collections::HashMap;

use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunk_type::ChunkType;
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::slice::SliceChunk;
use aseprite_loader::binary::chunks::tags::Tag;
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::header::{Header, parse_header};

use crate::error::{Problem, Result};

const FILE_HEADER: usize = 128;
const FRAME_HEADER: usize = 16;
const CHUNK_HEADER: usize = 6;
const FRAME_MARK: [u8; 2] = [0xFA, 0xF1];

const WANTED: [(ChunkType, &str); 5] = [
    (ChunkType::Layer, "layer"),
    (ChunkType::Cel, "cel"),
    (ChunkType::Tags, "list of tags"),
    (ChunkType::Slice, "slice"),
    (ChunkType::Tileset, "tile set"),
];

pub(super) struct Document<'a> {
    pub header: Header,
    /// How many milliseconds each frame lasts. There is at least one.
    pub durations: Vec<u16>,
    pub layers: Vec<LayerChunk<'a>>,
    /// By layer and frame.
    pub cels: HashMap<(u16, u16), CelChunk<'a>>,
    pub tags: Vec<Tag<'a>>,
    pub slices: Vec<SliceChunk<'a>>,
    pub tile_sets: Vec<TilesetChunk<'a>>,
}

impl<'a> Document<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let (_, header) = parse_header(bytes).map_err(|_| Problem::malformed("the header is damaged or cut short"))?;
        if header.frames == 0 {
            return Err(Problem::malformed("the header says that there are no frames"));
        }
        let (durations, layers, cels, tags, slices, tile_sets) = Default::default();
        let (mut document, mut start) =
            (Self { header, durations, layers, cels, tags, slices, tile_sets }, FILE_HEADER);
        for frame in 0..header.frames {
            let block = block_at(bytes, start, FRAME_HEADER).filter(|block| block[4..6] == FRAME_MARK);
            let damaged =
                || Problem::malformed(format_args!("frame {} of {} is damaged or cut short", frame + 1, header.frames));
            let block = block.ok_or_else(|| damaged().at_byte(start))?;
            document.read_frame(frame, &bytes[..start + block.len()], start)?;
            start += block.len();
        }
        Ok(document)
    }

    /// `bytes` end with the frame, which begins at `start`.
    fn read_frame(&mut self, frame: u16, bytes: &'a [u8], start: usize) -> Result<()> {
        // The oldest files give one speed for all their frames.
        #[expect(deprecated)]
        let duration = [word_at(bytes, start + 8), self.header.speed].into_iter().find(|&duration| duration > 0);
        self.durations.push(duration.unwrap_or(1));
        let mut start = start + FRAME_HEADER;
        while start < bytes.len() {
            let damaged =
                |what| Problem::malformed(format_args!("a {what} in frame {} is damaged", frame + 1)).at_byte(start);
            let chunk = block_at(bytes, start, CHUNK_HEADER).ok_or_else(|| damaged("chunk"))?;
            if let Some((_, what)) = WANTED.iter().find(|(kind, _)| *kind as u16 == word_at(chunk, 4)) {
                match parse_chunk(chunk).map_err(|_| damaged(what))?.1 {
                    Chunk::Layer(layer) => self.layers.push(layer),
                    Chunk::Cel(cel) => _ = self.cels.insert((cel.layer_index, frame), cel),
                    Chunk::Tags(list) => self.tags.extend(list.tags),
                    Chunk::Slice(slice) => self.slices.push(slice),
                    Chunk::Tileset(tiles) => self.tile_sets.push(tiles),
                    _ => {}
                }
            }
            start += chunk.len();
        }
        Ok(())
    }
}

/// A frame or a chunk, which begins with its own length. `None` if that is under `least`, or goes past the end.
fn block_at(bytes: &[u8], start: usize, least: usize) -> Option<&[u8]> {
    let rest = bytes.get(start..)?;
    rest.get(..u32::from_le_bytes(*rest.first_chunk()?) as usize).filter(|block| block.len() >= least)
}

fn word_at(bytes: &[u8], start: usize) -> u16 {
    u16::from_le_bytes([bytes[start], bytes[start + 1]])
}

//! The boxes that an artist has painted on a layer: one around each patch of paint.

use std::io::Read;

use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::tileset::TilesetFlags;
use aseprite_loader::binary::color_depth::ColorDepth;
use flate2::read::ZlibDecoder;

use super::Pixels;
use super::chunks::Document;
use crate::error::{Problem, ProblemKind, Result};
use crate::file::too_large;

/// The patches of a cel that is no link. `room` is how many more bytes may be unpacked.
pub(super) fn patches(
    document: &Document<'_>,
    layer: &LayerChunk<'_>,
    cel: &CelChunk<'_>,
    room: &mut usize,
) -> Result<Vec<Pixels>> {
    let (mut paint, cell) = match cel.content {
        CelContent::Image(ref image) => {
            let (depth, clear) = (document.header.color_depth, document.header.transparent_index);
            let unknown = || Problem::malformed(format_args!("no image has {} bits to a pixel", depth.bpp()));
            let cells =
                Cells { size: [image.width, image.height], bytes_each: depth.pixel_size().ok_or_else(unknown)? };
            // A colour's last byte is its alpha.
            let clear = if depth == ColorDepth::Indexed { clear } else { 0 };
            (cells.paint(image.data, image.compressed, room, |pixel| pixel.last() != Some(&clear))?, [1, 1])
        }
        CelContent::CompressedTilemap { width, height, bits_per_tile: 32, bitmask_tile_id, data, .. } => {
            let tiles = document.tile_sets.iter().find(|tiles| Some(tiles.id) == layer.tileset_index);
            let tiles = tiles.ok_or_else(|| Problem::malformed("its tile set is missing"))?;
            let empty = if tiles.flags.contains(TilesetFlags::TILE_0_EMPTY) { 0 } else { bitmask_tile_id };
            let is_tile =
                |tile: &[u8]| tile.first_chunk().is_some_and(|&it| u32::from_le_bytes(it) & bitmask_tile_id != empty);
            let cells = Cells { size: [width, height], bytes_each: 4 };
            (cells.paint(data, true, room, is_tile)?, [tiles.width, tiles.height])
        }
        _ => return Err(Problem::new(ProblemKind::Unsupported, "its cel is of a kind that cannot be read as boxes")),
    };
    let in_canvas = |cells: [usize; 2]| {
        [0, 1].map(|axis| i64::from([cel.x, cel.y][axis]) + cells[axis] as i64 * i64::from(cell[axis]))
    };
    Ok(paint
        .take_patches()
        .into_iter()
        .map(|[first, end]| Pixels { first: in_canvas(first), end: in_canvas(end) })
        .collect())
}

/// The layout of a cel's pixels or tiles.
struct Cells {
    size: [u16; 2],
    bytes_each: usize,
}

impl Cells {
    fn paint(
        &self,
        data: &[u8],
        is_packed: bool,
        room: &mut usize,
        is_painted: impl Fn(&[u8]) -> bool,
    ) -> Result<Paint> {
        let [width, height] = self.size.map(usize::from);
        let length =
            (width * height).checked_mul(self.bytes_each).filter(|length| length <= room).ok_or_else(too_large)?;
        *room -= length;
        let mut unpacked = Vec::new();
        if is_packed {
            let read = ZlibDecoder::new(data).take(length as u64).read_to_end(&mut unpacked);
            read.map_err(|cause| Problem::malformed(format_args!("its cel cannot be unpacked: {cause}")))?;
        }
        let bytes = if is_packed { &unpacked } else { data }.get(..length);
        let bytes = bytes.ok_or_else(|| Problem::malformed("its cel has fewer pixels than its size says"))?;
        Ok(Paint { width, height, cells: bytes.chunks(self.bytes_each).map(is_painted).collect() })
    }
}

/// Which cells are painted, row after row.
struct Paint {
    width: usize,
    height: usize,
    cells: Vec<bool>,
}

impl Paint {
    /// The first cell of the box around each patch, and the one past its last. Cells that meet at a corner are joined.
    fn take_patches(&mut self) -> Vec<[[usize; 2]; 2]> {
        let (mut patches, mut edge) = (Vec::new(), std::collections::VecDeque::new());
        for start in 0..self.cells.len() {
            edge.extend(std::mem::take(&mut self.cells[start]).then_some([start % self.width, start / self.width]));
            let mut patch = None;
            while let Some([x, y]) = edge.pop_front() {
                let [first, end] = patch.unwrap_or([[x, y]; 2]);
                patch = Some([[first[0].min(x), first[1].min(y)], [end[0].max(x + 1), end[1].max(y + 1)]]);
                for y in y.saturating_sub(1)..self.height.min(y + 2) {
                    let near = x.saturating_sub(1)..self.width.min(x + 2);
                    edge.extend(near.filter(|x| std::mem::take(&mut self.cells[y * self.width + x])).map(|x| [x, y]));
                }
            }
            patches.extend(patch);
        }
        patches
    }
}

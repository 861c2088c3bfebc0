//! Heightfields, voxels and tiles, which are tested as the grids that they are. Rapier's stay in its own buffers.

use std::sync::Arc;

use glamx::{DVec3, IVec2, IVec3, Vec2, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::shape::{HeightField, VoxelData, Voxels};

use super::{checked_size, checked_vector};
use crate::error::{Error, Result};

/// The most tiles in the rectangle around those that are filled: 32 MB.
const MOST_TILES: usize = 1 << 28;

/// How far a tile's column or row may be from zero.
const FARTHEST_TILE: usize = 1 << 24;

#[derive(Debug)]
pub(crate) struct Grid {
    pub source: GridSource,
    /// The first cell, and the one past the last. A heightfield is one cell high, and tiles are one deep.
    pub cells: [IVec3; 2],
    /// Where cell zero begins, and how far the next is from it along each axis. That is negative if it is mirrored.
    pub origin: DVec3,
    pub pitch: DVec3,
    pub extent: (Vec3, Vec3),
}

#[derive(Clone, Debug)]
pub(crate) enum GridSource {
    Rapier(SharedShape),
    /// A bit for each cell, row after row.
    Tiles(Arc<[u64]>),
}

#[derive(Clone, Copy)]
pub(crate) enum GridKind<'a> {
    Tiles,
    Heights(&'a HeightField),
    Voxels(&'a Voxels),
}

/// Every voxel that is filled. Parry's `voxels` rounds its range, and so leaves out the last layer at most sizes.
pub(crate) fn all_voxels(voxels: &Voxels) -> impl Iterator<Item = VoxelData> {
    voxels.voxels_in_range(IVec3::MIN, IVec3::MAX)
}

impl Grid {
    pub fn of_heights(shape: &SharedShape, field: &HeightField) -> Result<Self> {
        let scale = checked_vector(field.scale(), "a heightfield's scale")?;
        let heights = || field.heights().data().iter().map(|height| height * scale.y);
        if !heights().all(f32::is_finite) {
            return Err(Error::NotFinite("a heightfield's height"));
        }
        let (lowest, highest) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        let counts = IVec3::new(field.ncols() as i32, 1, field.nrows() as i32);
        let size = scale.as_dvec3().with_y(f64::from(highest) - f64::from(lowest));
        Ok(Self::new(
            GridSource::Rapier(shape.clone()),
            [IVec3::ZERO, counts],
            (-size / 2.0).with_y(lowest.into()),
            size / counts.as_dvec3(),
        ))
    }

    pub fn of_voxels(shape: &SharedShape, voxels: &Voxels) -> Result<Self> {
        let size = voxels.voxel_size();
        size.to_array().into_iter().try_for_each(|side| checked_size(side, "a voxel's side").map(drop))?;
        // Parry's own bounds are those of whole chunks. The last voxel may have been dug out, and one may be put back.
        let blocks = all_voxels(voxels).map(|voxel| [voxel.grid_coords, voxel.grid_coords + 1]);
        let cells = blocks.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        Ok(Self::new(GridSource::Rapier(shape.clone()), cells, DVec3::ZERO, size.as_dvec3()))
    }

    pub fn of_tiles(size: Vec2, filled: &[IVec2]) -> Result<Self> {
        if filled.iter().any(|tile| tile.x.unsigned_abs().max(tile.y.unsigned_abs()) as usize > FARTHEST_TILE) {
            return Err(Error::OverLimit { what: "the column or the row of a tile", limit: FARTHEST_TILE });
        }
        let blocks = filled.iter().map(|&tile| [tile, tile + 1]);
        let [first, end] = blocks.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let (cells, count) = ([first.extend(0), end.extend(1)], (end.x - first.x) as u64 * (end.y - first.y) as u64);
        if count > MOST_TILES as u64 {
            return Err(Error::OverLimit { what: "the number of tiles in a grid, empty ones too", limit: MOST_TILES });
        }
        let mut bits = vec![0u64; count.div_ceil(64) as usize];
        for place in filled.iter().map(|tile| place_in(cells, tile.extend(0))) {
            bits[place / 64] |= 1 << (place % 64);
        }
        Self::of_bits(GridSource::Tiles(bits.into()), cells, size)
    }

    /// For tiles: the same ones, stretched along X and Y.
    pub fn stretched(&self, by: Vec2) -> Result<Self> {
        Self::of_bits(self.source.clone(), self.cells, self.pitch.truncate().as_vec2() * by)
    }

    fn of_bits(source: GridSource, cells: [IVec3; 2], size: Vec2) -> Result<Self> {
        if let Some(value) = size.to_array().into_iter().find(|side| !(side.is_finite() && *side > 0.0)) {
            return Err(Error::BadNumber { what: "a tile's side", expected: "finite and above zero", value });
        }
        // The cells have a depth, so that a walk through them is the same as through voxels. The tiles have none.
        let pitch = size.extend(size.y).as_dvec3();
        let grid = Self::new(source, cells, DVec3::Z * pitch.z / -2.0, pitch);
        let (min, max) = grid.extent;
        checked_vector(max - min, "the size of a grid of tiles")?;
        Ok(Self { extent: (min.with_z(0.0), max.with_z(0.0)), ..grid })
    }

    /// For a cell within a grid of tiles.
    #[inline]
    pub fn has_tile(&self, cell: IVec3) -> bool {
        let place = place_in(self.cells, cell);
        matches!(&self.source, GridSource::Tiles(bits) if bits[place / 64] >> (place % 64) & 1 == 1)
    }

    fn new(source: GridSource, cells: [IVec3; 2], origin: DVec3, pitch: DVec3) -> Self {
        let grid = Self { source, cells, origin, pitch, extent: Default::default() };
        let (min, max) = grid.corners(cells);
        Self { extent: (min.as_vec3(), max.as_vec3()), ..grid }
    }

    pub fn kind(&self) -> Option<GridKind<'_>> {
        let GridSource::Rapier(shape) = &self.source else { return Some(GridKind::Tiles) };
        shape.as_heightfield().map(GridKind::Heights).or_else(|| shape.as_voxels().map(GridKind::Voxels))
    }

    /// The lowest and the highest corner of a block of cells.
    #[inline]
    pub fn corners(&self, [first, end]: [IVec3; 2]) -> (DVec3, DVec3) {
        let (a, b) = (self.origin + self.pitch * first.as_dvec3(), self.origin + self.pitch * end.as_dvec3());
        (a.min(b), a.max(b))
    }

    /// A block that has every cell that a box meets. It is empty if there is none.
    pub fn cells_within(&self, min: DVec3, max: DVec3) -> [IVec3; 2] {
        let (a, b) = ((min - self.origin) / self.pitch, (max - self.origin) / self.pitch);
        let flat = self.pitch.cmpeq(DVec3::ZERO);
        let first = IVec3::select(flat, IVec3::MIN, a.min(b).floor().as_ivec3());
        let end = IVec3::select(flat, IVec3::MAX, (a.max(b).floor() + 1.0).as_ivec3());
        [first.max(self.cells[0]), end.min(self.cells[1])]
    }
}

/// A tile's place among the bits of a grid with these cells.
#[inline]
fn place_in([first, end]: [IVec3; 2], tile: IVec3) -> usize {
    (tile.y - first.y) as usize * (end.x - first.x) as usize + (tile.x - first.x) as usize
}

//! Heightfields and voxels, which are tested in rapier's own buffers, as the grids that they are.

use glamx::{DVec3, IVec3, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::shape::{HeightField, VoxelData, Voxels};

use super::{checked_size, checked_vector};
use crate::error::{Error, Result};

#[derive(Debug)]
pub(crate) struct Grid {
    pub shape: SharedShape,
    /// The first cell, and the one past the last. A heightfield is one cell high.
    pub cells: [IVec3; 2],
    /// Where cell zero begins, and how far the next is from it along each axis. That is negative if it is mirrored.
    pub origin: DVec3,
    pub pitch: DVec3,
    pub extent: (Vec3, Vec3),
}

#[derive(Clone, Copy)]
pub(crate) enum GridKind<'a> {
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
        Ok(Self::new(shape, [IVec3::ZERO, counts], (-size / 2.0).with_y(lowest.into()), size / counts.as_dvec3()))
    }

    pub fn of_voxels(shape: &SharedShape, voxels: &Voxels) -> Result<Self> {
        let size = voxels.voxel_size();
        size.to_array().into_iter().try_for_each(|side| checked_size(side, "a voxel's side").map(drop))?;
        // Parry's own bounds are those of whole chunks. The last voxel may have been dug out, and one may be put back.
        let blocks = all_voxels(voxels).map(|voxel| [voxel.grid_coords, voxel.grid_coords + 1]);
        let cells = blocks.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        Ok(Self::new(shape, cells, DVec3::ZERO, size.as_dvec3()))
    }

    fn new(shape: &SharedShape, cells: [IVec3; 2], origin: DVec3, pitch: DVec3) -> Self {
        let grid = Self { shape: shape.clone(), cells, origin, pitch, extent: Default::default() };
        let (min, max) = grid.corners(cells);
        Self { extent: (min.as_vec3(), max.as_vec3()), ..grid }
    }

    pub fn kind(&self) -> Option<GridKind<'_>> {
        self.shape.as_heightfield().map(GridKind::Heights).or_else(|| self.shape.as_voxels().map(GridKind::Voxels))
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

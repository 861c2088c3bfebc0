//! A node's bound: the draft that the import works on, and the finished one that a model gives out.

use glamx::Pose3;
use hitmask_physics::{Propagation, Shape};

use super::piece::Piece;
use crate::error::Result;
use crate::rig::check_reach;

/// The bound of one node of a [`Model`](crate::Model).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bound {
    /// Its shape: a union if several proxies make it.
    pub shape: Shape,
    /// Its pose relative to the node.
    pub offset: Pose3,
    /// The flag as it was authored.
    pub flag: Propagation,
    /// Whether it has the `t` connection, and so belongs to the node's own mesh alone.
    pub own_mesh_only: bool,
    /// Where it came from.
    pub origin: BoundOrigin,
}

/// Where a [`Bound`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoundOrigin {
    /// One or more `ABV` boxes.
    Proxy,
    /// The file or the graph holds it as a shape.
    Stored,
    /// It was fitted to the skin.
    Fitted,
    /// One of Godot's or Unreal's collision names.
    EngineName,
}

/// A node's bound, in its rigid frame.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    /// These two have at least one member between them.
    pub pieces: Vec<Piece>,
    pub hulls: Vec<Shape>,
    pub flag: Propagation,
    pub own_mesh_only: bool,
    pub origin: BoundOrigin,
}

impl Draft {
    pub fn new(pieces: Vec<Piece>, flag: Propagation, origin: BoundOrigin) -> Self {
        Self { pieces, hulls: Vec::new(), flag, own_mesh_only: false, origin }
    }

    /// Half the longest side of its largest piece.
    pub fn size(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.half.max_element() + piece.radius).fold(0.0, f64::max)
    }

    pub fn is_gate(&self) -> bool {
        matches!(self.flag, Propagation::UseTriangles | Propagation::UseObbs)
    }

    pub fn finish(&self) -> Result<Bound> {
        let sizes = |piece: &Piece| [piece.pose.translation.length(), piece.half.length(), piece.radius];
        check_reach(self.pieces.iter().flat_map(sizes), "the size of its bound")?;
        let hulls = self.hulls.iter().map(|hull| (Pose3::IDENTITY, hull.clone()));
        let members: Vec<_> = self.pieces.iter().map(Piece::shape).chain(hulls).collect();
        let (offset, shape) = match <[_; 1]>::try_from(members) {
            Ok([only]) => only,
            Err(members) => (Pose3::IDENTITY, Shape::union(members)),
        };
        Ok(Bound { shape, offset, flag: self.flag, own_mesh_only: self.own_mesh_only, origin: self.origin })
    }
}

//! Whether, when and where two things meet. Nothing here knows of actors or groups.
//!
//! Every shape comes apart into convex pieces, each a core grown by a radius. A test at one
//! instant is a sweep in which nothing moves, so both kinds share one path:
//! `volumes` walks trees, `pieces` and `collection` take meshes, grids and unions apart, `advance` finds the
//! time, `gjk` measures the gap, and `contact` and `epa` say where. `quick` and `slide` answer the common
//! cases without any of that, and rays have tests of their own in `ray` and `ray_cast`.
//!
//! Before all that, `cull` rules out most parts of a tree, by their `rough` motion in single precision.

mod contact;
mod convex;
mod cover;
mod cull;
mod impact;
mod meshes;
mod motion;
mod ray;
mod volumes;

pub(crate) use cull::bounds::Bounds;
pub(crate) use cull::corridor::{Corridor, Visitor};
pub use impact::Impact;

pub(crate) use convex::quick::quick_overlap_at_offsets;
pub(crate) use convex::slide::{Slide, Verdict, quick_slide};
pub(crate) use cover::Sight;
pub(crate) use cull::rough::{RoughPath, product};
pub(crate) use cull::rough_volume::RoughVolume;
pub(crate) use cull::{Chance, Probe};
pub(crate) use motion::{Path, Sweep};
pub(crate) use ray::Ray;
pub(crate) use ray::cast::{RayHit, fraction_of};
pub(crate) use volumes::{
    Detail, PosedTree, VolumePath, VolumeShape, distance, first_touch, last_clear, last_touch, touching_span,
};

//! Whether, when and where two things meet. Nothing here knows of actors or groups.
//!
//! Every shape comes apart into convex pieces, each a core grown by a radius. A test at one
//! instant is a sweep in which nothing moves, so both kinds share one path:
//! `volumes` walks trees, `pieces` walks meshes and unions, `advance` finds the time, and `gjk`
//! measures the gap. `quick` and `slide` answer the common cases without any of that.

mod advance;
mod bounds;
mod convex;
mod gjk;
mod motion;
mod pieces;
mod quick;
mod rotate;
mod slide;
mod volumes;

pub(crate) use bounds::Bounds;
pub(crate) use motion::{Path, Sweep};
pub(crate) use quick::quick_overlap_at_offsets;
pub(crate) use slide::{Slide, Verdict, quick_slide};
pub(crate) use volumes::{Detail, PosedTree, VolumePath, VolumeShape, distance, first_touch, last_touch};

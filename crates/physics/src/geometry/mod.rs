//! Whether, when and where two things meet. Nothing here knows of actors or groups.
//!
//! Every shape comes apart into convex pieces, each a core grown by a radius. A test at one instant is a sweep in which
//! nothing moves, so both kinds share one path:
//!
//! ```text
//! motion    how frames move: one line and one arc each
//! cull      rules out most parts of a tree, in single precision
//! volumes   walks the trees that are left, through their gates
//! meshes    takes meshes, grids and unions apart
//! convex    finds when two pieces first touch, and the gap between them
//! contact   says where, and impact how fast
//! ```
//!
//! Rays have tests of their own in `ray`. `cover` asks what can be seen past walls, and `parting` how far
//! push boxes must slide, of shapes that are `still`.

mod contact;
mod convex;
mod cover;
mod cull;
mod impact;
mod meshes;
mod motion;
mod parting;
mod ray;
mod still;
mod volumes;

pub use impact::Impact;

pub(crate) use convex::advance::Window;
pub(crate) use convex::quick::quick_overlap_at_offsets;
pub(crate) use convex::slide::{Slide, Verdict, quick_slide};
pub(crate) use convex::{Core, Meeting, Posed, meeting, separation, witnesses};
pub(crate) use cover::Sight;
pub(crate) use cull::baked::{BakedCapsule, BoundsX4, FrameBounds, LocalProbe};
pub(crate) use cull::bounds::Bounds;
pub(crate) use cull::corridor::{Corridor, Each, Visitor};
pub(crate) use cull::rough::{RoughPath, is_identity, product};
pub(crate) use cull::rough_volume::RoughVolume;
pub(crate) use cull::{Chance, Probe};
pub(crate) use motion::blend::pose_between;
pub(crate) use motion::{Path, Sweep};
pub(crate) use ray::Ray;
pub(crate) use ray::cast::{RayHit, fraction_of};
pub(crate) use still::StillShape;
pub(crate) use volumes::{
    Detail, PosedTree, VolumePath, VolumeShape, distance, first_time, first_touch, last_clear, last_time,
    parts_touching,
};

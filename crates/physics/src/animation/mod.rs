//! Clips, and how far a tree has got in playing one.
//!
//! Between two keys every bone goes in a line and by the shortest arc, which is just what a sweep follows. So a step
//! that is cut at a clip's keys is exact at any rate.
//!
//! ```text
//! Clip ── keys ──┐
//!                ├── FittedClip ── ClipSpan ── Playhead
//! VolumeTree ────┘   boxes, made    the stretch  speed, delay, end and fade:
//!                    once and       that one     what a volume keeps
//!                    shared         step plays   from step to step
//! ```

mod builder;
mod clip;
mod extras;
mod fade;
mod fitted;
mod frame_data;
mod frames;
mod keys;
mod playback;
mod playhead;
mod runs;
mod span;
#[cfg(test)]
pub(crate) mod tests;

pub use builder::ClipBuilder;
pub use clip::Clip;
pub use extras::{Extra, Extras};
pub use frame_data::{Boxes, FrameBox, FrameData, HeldBoxes};
pub use frames::{Beat, FrameRate};
pub use keys::NodeKeys;
pub use playback::Playback;
pub use runs::{ClipKeys, ClipRun};

pub(crate) use fade::Figure;
pub(crate) use playhead::{InStep, Playhead};
pub(crate) use span::{Bends, ClipSpan, Stretch};

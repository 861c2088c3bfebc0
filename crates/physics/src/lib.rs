//! The core of hitmask: groups, actors, volumes, touch detection and the bus, over rapier3d.
//!
//! Games depend on the `hitmask` crate, which re-exports all of this beside the poller and combat.
//! Start at [`HitWorld`].

#![forbid(unsafe_code)]

mod animation;
mod broad;
mod bus;
mod bvh;
pub mod checksum;
mod cover;
mod edit;
pub mod encounter;
mod error;
mod event;
mod geometry;
mod group;
mod handle;
mod history;
mod model;
mod narrow;
mod poses;
mod query;
mod rules;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod serde;
mod solids;
mod state;
mod store;
mod tables;
pub mod tape;
mod touches;
mod tracks;
mod view;
mod world;

pub use animation::{Boxes, Clip, ClipBuilder, Extra, Extras, FrameBox, FrameData, FrameRate, HeldBoxes, Playback};
pub use bus::{Bus, Filter, Listener, Mask, Subscription};
// What is hidden here is for the gameplay crate's poller, and no part of the public API.
#[doc(hidden)]
pub use bus::{Changes, MaskChange, Reader};
pub use encounter::Stop;
pub use error::Error;
pub use event::{Contact, Event, LostReason, Side, Touch, TouchView};
pub use group::{Groups, IntoGroups};
pub use handle::{ActorId, NodeId, VolumeId, Weapon};
pub use model::{
    Actor, BodyKind, BoxKind, Facing, IntoVec3, Part, Parts, Placement, Propagation, Shape, ShapeView, TreeBuilder,
    TreeNode, Turn, Volume, VolumeTree, blend_poses, mirrored_pose,
};
pub use narrow::Explanation;
pub use poses::RootMotion;
pub use query::{Query, QueryHit, Search};
pub use solids::ActorFilter;
pub use tape::Recorder;
pub use world::{DebugLine, HitWorld, Past, Snapshot, StepStats, VolumeState};

pub use glamx::{Pose2, Pose3, Quat, Rot2, Vec2, Vec3};
/// The version of rapier that the world is built on.
pub use rapier3d;

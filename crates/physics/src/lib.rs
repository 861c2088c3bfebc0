//! The core of hitmask: groups, actors, volumes, touch detection and the bus, over rapier3d.
//!
//! Games depend on the `hitmask` crate, which re-exports all of this beside the poller and combat.
//! Start at [`HitWorld`].

#![forbid(unsafe_code)]

mod bus;
mod detect;
mod error;
mod event;
mod geometry;
mod group;
mod handle;
mod mask;
mod model;
mod solids;
mod store;
mod sync;
mod table;
mod touches;
mod world;

pub use bus::{Bus, Filter, Listener, Subscription};
// What the gameplay crate builds its poller on. No part of the public API.
#[doc(hidden)]
pub use bus::{Changes, MaskChange, Reader};
pub use detect::{Explanation, Query, QueryHit};
pub use error::Error;
pub use event::{Contact, Event, LostReason, Side, Touch, TouchView};
pub use group::{Groups, IntoGroups};
pub use handle::{ActorId, NodeId, VolumeId};
pub use mask::Mask;
pub use model::{
    Actor, BodyKind, Part, Parts, Placement, Propagation, Shape, ShapeView, TreeBuilder, TreeNode, Volume, VolumeTree,
};
pub use solids::ActorFilter;
pub use world::{DebugLine, HitWorld, Snapshot, StepStats, VolumeState};

pub use glamx::{Pose3, Quat, Vec3};
/// The version of rapier that the world is built on.
pub use rapier3d;

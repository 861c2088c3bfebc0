//! A trigger event bus for games, on rapier3d.
//!
//! Volumes carry bit [`Groups`], and a whitelist says which pairs of groups matter. Each step of a
//! [`HitWorld`] publishes its touches into per-actor atomic masks, and gameplay reads those through a [`Poller`].

#![forbid(unsafe_code)]

pub use hitmask_gameplay::*;
#[cfg(feature = "import")]
pub use hitmask_import as import;
pub use hitmask_physics::*;

/// What most programs need. No name here clashes with rapier's prelude, or with an ECS's `World`.
pub mod prelude {
    pub use crate::{Actor, ActorId, Groups, HitWorld, Poller, Pose3, Quat, Vec3, Volume, VolumeId, groups};
    pub use crate::{Attack, Combat, Damage, HitPhase, HitState, PartRule, Victim};
}

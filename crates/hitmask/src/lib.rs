//! Hitboxes, hurtboxes and trigger zones for 2D and 3D games, on rapier3d.
//!
//! An [`Actor`] is a thing in a [`HitWorld`], and its [`Volume`]s are its shapes. Each volume has [`Groups`], and
//! [`HitWorld::report`] says which pairs of groups matter. After a step, a [`Poller`] tells what touched each actor.
//!
//! ```
//! use hitmask::prelude::*;
//!
//! groups! { ARROW = 0, ENEMY = 1 }
//!
//! let mut world = HitWorld::new();
//! let mut poller = Poller::new(&world);
//! world.report(ARROW, ENEMY);
//! let troll = world.spawn(Actor::fixed().at(Vec3::X * 2.0).volume(Volume::sphere(0.5, ENEMY)))?;
//! world.spawn(Actor::kinematic().velocity(Vec3::X * 300.0).volume(Volume::sphere(0.01, ARROW).swept()))?;
//!
//! world.step(1.0 / 60.0)?;
//! assert!(poller.poll().hits(troll).entered(ARROW));
//! # Ok::<(), hitmask::Error>(())
//! ```
//!
//! | For | Start at |
//! |---|---|
//! | Damage, stuns and melee | [`Combat`] and [`Move`] |
//! | A hitscan gun, or a line of sight | [`Combat::shoot`] or [`HitWorld::search`] |
//! | Hurtboxes on a skeleton, and its animations | [`VolumeTree`] and [`Clip`] |
//! | A 2D game, or boxes for each frame | [`Shape::circle`], [`HitWorld::set_facing`] and [`FrameData`] |
//! | Why a swing missed | [`HitWorld::record`] and [`Combat::why_missed`] |
//! | Lag compensation, or rollback | [`HitWorld::past`] or [`HitWorld::snapshot`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `gltf`, `nif`, `aseprite` | `hitmask::import`, with that file format |
//! | `import` | The same with no file format, for an engine's own loader |
//! | `record` | `hitmask::record`, which saves what a world has recorded, for the viewer |
//! | `parallel` | Large steps on rayon's threads, with the same events |
//! | `serde` | `Serialize` and `Deserialize` for groups, handles, hit states, attacks, moves, victims, fighters and hits |
//! | `enhanced-determinism` | The same results on every platform. It turns off glam's SIMD for the whole program |

#![forbid(unsafe_code)]

#[cfg(feature = "serde")]
pub use hitmask_gameplay::SavedFighter;
pub use hitmask_gameplay::{
    Attack, Combat, Cue, Damage, Frame, Guard, Hit, HitOutcome, HitPhase, HitState, Hits, Mark, Miss, MissCause, Move,
    MoveFrames, MoveProgress, PartRule, Poller, Projectile, Reaction, Verdict, Victim, Weapon,
};
#[cfg(feature = "import")]
pub use hitmask_import as import;
pub use hitmask_physics::{
    Actor, ActorFilter, ActorId, BodyKind, BoxKind, Boxes, Bus, Clip, ClipBuilder, Contact, DebugLine, Error, Event,
    Explanation, Extra, Extras, Facing, Filter, FrameBox, FrameData, FrameRate, Groups, HeldBoxes, HitWorld,
    IntoGroups, IntoVec3, Listener, LostReason, Mask, NodeId, Part, Parts, Past, Placement, Playback, Pose2, Pose3,
    Propagation, Quat, Query, QueryHit, Recorder, RootMotion, Rot2, Search, Shape, ShapeView, Side, Snapshot,
    StepStats, Stop, Subscription, Touch, TouchView, TreeBuilder, TreeNode, Turn, Vec2, Vec3, Volume, VolumeId,
    VolumeState, VolumeTree, blend_poses, groups, mirrored_pose, rapier3d,
};
#[cfg(feature = "record")]
pub use hitmask_record as record;

/// What most programs need. No name here clashes with the preludes of rapier or Bevy.
///
/// [`Shape`] and [`Query`] would, so import those by name.
pub mod prelude {
    #[cfg(feature = "import")]
    pub use crate::import::Importer;
    #[cfg(feature = "record")]
    pub use crate::record::{Names, Recording};
    pub use crate::{Actor, ActorId, Groups, HitWorld, Poller, Pose3, Quat, Recorder, Vec3, Volume, VolumeId, groups};
    pub use crate::{Attack, Combat, Damage, HitPhase, HitState, Move, PartRule, Projectile, Verdict, Victim};
}

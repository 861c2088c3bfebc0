//! The gameplay side of hitmask: poll the masks each frame, and turn touches into hits.
//!
//! A simple game needs only a [`Poller`], and perhaps a [`HitState`] for each enemy. [`Combat`] adds
//! moves, swings, parts and blocks. Games depend on the `hitmask` crate, which re-exports all of this.
//! There is no geometry here.

#![forbid(unsafe_code)]

mod combat;
mod damage;
mod error;
mod frame;
mod hit_state;
mod poller;

#[cfg(feature = "serde")]
pub use combat::SavedFighter;
pub use combat::{
    Attack, Combat, Cue, Guard, Hit, HitOutcome, Mark, Miss, MissCause, Move, MoveFrames, MoveProgress, PartRule,
    Projectile, Reaction, Verdict, Victim, chronicle,
};
pub use damage::Damage;
pub use frame::{Frame, Hits};
pub use hit_state::{HitPhase, HitState};
pub use hitmask_physics::Weapon;
pub use poller::Poller;

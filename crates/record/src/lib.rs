//! Saves what a world has [recorded](hitmask_physics::HitWorld::record) as a file, which `hitmask view` makes a web
//! page of.
//!
//! ```
//! # use hitmask_physics::*;
//! # use hitmask_record::{Names, Recording};
//! # groups! { BODY = 0 }
//! # let mut world = HitWorld::inline();
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("fight.hitmask");
//! world.record(Recorder::last(10.0))?;
//! let troll = world.spawn(Actor::fixed().volume(Volume::sphere(0.5, BODY)))?;
//! world.step(1.0 / 60.0)?;
//!
//! let mut names = Names::default();
//! names.actor(troll, "Troll").group(BODY, "body");
//! Recording::of(&world, &names)?.save(path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A recording holds results and not calls, so it needs neither the game nor this version of the library.

#![forbid(unsafe_code)]

mod error;
mod export;
mod file;
mod format;
mod names;
mod writing;

pub use error::{Fault, RecordingError};
pub use file::Recording;
pub use names::Names;
#[doc(hidden)]
pub use writing::write_whole;

//! Rapier as a peer. `sensors.rs` and `index.rs` are compiled once for each dimension, so that rapier2d is set up
//! exactly as rapier3d is.

#![allow(clippy::duplicate_mod, reason = "one source serves both dimensions")]

pub mod in_2d;
pub mod in_3d;
pub mod rays;

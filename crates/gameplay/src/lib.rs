//! The gameplay side of hitmask: poll the masks each frame.
//!
//! Games depend on the `hitmask` crate, which re-exports all of this. There is no geometry here.

#![forbid(unsafe_code)]

mod frame;
mod poller;

pub use frame::{Frame, Hits};
pub use poller::Poller;

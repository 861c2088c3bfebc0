//! The stored forms of attacks, moves, victims, fighters and hits. The physics crate's `serde` module has the rules for
//! them.

mod attack;
mod fighter;
mod hit;
mod moves;
mod saving;
mod script;
mod victim;

pub use fighter::SavedFighter;

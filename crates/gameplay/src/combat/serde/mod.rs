//! The stored forms of attacks, moves, victims and hits. The physics crate's `stored` module has the rules for them.

mod attack;
mod hit;
mod moves;
mod victim;

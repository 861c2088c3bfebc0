//! Meshes, grids and unions, which are tested one convex piece at a time.

pub(super) mod cells;
pub(super) mod collection;
pub(super) mod inside;
pub(super) mod pieces;
mod sieve;

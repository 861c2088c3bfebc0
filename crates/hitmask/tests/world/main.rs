//! The rules of touches, masks, trees, sweeps, queries and snapshots, through the public API.

mod attachments;
mod bad_input;
mod checksums;
mod clips;
mod cover;
mod crowds;
mod debug;
mod edits;
mod figures;
#[cfg(feature = "gltf")]
mod knight;
mod limits;
mod mirrors;
mod model;
mod oracle;
#[cfg(feature = "parallel")]
mod parallel;
mod past;
mod queries;
mod random_figures;
mod random_shapes;
mod random_surfaces;
mod random_sweeps;
mod random_trees;
mod random_worlds;
mod rollback;
mod searches;
mod shapes;
mod sizes;
mod snapshots;
mod spins;
mod support;
mod surfaces;
mod sweeps;
mod touches;
mod trees;

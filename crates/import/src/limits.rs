//! The largest model that is imported. Anything beyond is refused with an error that names the limit.

use hitmask_physics::VolumeTree;

/// The most bytes in a model's file, its buffers and all that is unpacked from them, together: 1 GiB.
pub const FILE_BYTES: usize = 1 << 30;

/// The most nodes in a model, proxies included.
pub const NODES: usize = VolumeTree::MAX_NODES;

/// The longest chain of nodes, each the child of the one before.
pub const DEPTH: usize = VolumeTree::MAX_DEPTH;

/// The most triangles in a model, and the most vertices. A mesh counts once for each node that shows it.
pub const TRIANGLES: usize = 10_000_000;

/// The most keys in all of a model's clips, once splines and scales have been baked. A track that never changes has
/// none.
pub const KEYS: usize = 20_000_000;

/// The most bytes in a node's name.
pub const NAME_BYTES: usize = 1024;

/// The largest coordinate or size in metres, after scaling.
pub const METRES: f64 = 1e9;

/// The most boxes in a sprite's frames, counting each slice and each layer of boxes in every frame. It is also the most
/// that its clips play in all.
pub const SPRITE_BOXES: usize = 1_000_000;

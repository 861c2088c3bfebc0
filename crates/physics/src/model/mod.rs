//! What a user describes: actors, volumes, shapes and volume trees. Nothing here knows of a world.

mod actor;
mod closed;
mod convex;
mod envelope;
mod flat;
mod from_rapier;
mod grid;
mod mesh;
mod mirror;
mod outline;
mod parts;
mod plane;
mod pose;
mod scale;
mod shape;
mod shape_checksum;
mod shape_view;
mod sizes;
mod skeleton;
mod surface;
mod tree;
mod tree_builder;
mod tree_reach;
mod volume;

pub use actor::{Actor, BodyKind};
pub use mirror::mirrored_pose;
pub use parts::{Part, Parts};
pub use plane::{Facing, IntoVec3, Turn};
pub use pose::{Placement, blend_poses};
pub use shape::Shape;
pub use shape_view::ShapeView;
pub use surface::Surface;
pub use tree::{BoxKind, VolumeTree};
pub use tree_builder::{Propagation, TreeBuilder, TreeNode};
pub use volume::Volume;

pub(crate) use closed::{Fill, WELD};
pub(crate) use convex::{ConvexShape, faces_of};
pub(crate) use envelope::Envelope;
pub(crate) use flat::{Figure2d, Pieces};
pub(crate) use grid::{Grid, GridKind, GridSource};
pub(crate) use mesh::{Mesh, MeshSearch, Triangles};
pub(crate) use plane::{flipped, in_plane};
pub(crate) use pose::{
    Target, are_clean, checked_pose, checked_size, checked_vector, is_clean, is_near, padded_position,
};
pub(crate) use scale::{checked_scale, scaled_pose};
pub(crate) use shape::{Complex, Rounded, Union, box_corners, extent_of};
pub(crate) use sizes::{Sizes, checked_node_size};
pub(crate) use skeleton::Skeleton;
pub(crate) use tree::{Item, Role};
pub(crate) use tree_reach::{LIMB_SLACK, TreeReach};
pub(crate) use volume::Source;

//! Turns models into hitmask volume trees: from `ABV` proxy boxes, from stored bounds, or fitted to a skin.
//!
//! An [`Importer`] reads a glTF or NIF file, or a [`SceneGraph`] that an engine's own loader filled,
//! and gives a [`Model`]. The file formats are behind the features `gltf` and `nif`.
//!
//! A [`Fit`] makes hurtboxes for a figure that has none, and a [`Level`] spawns a model's objects as actors. With
//! the feature `aseprite`, a `Sprite` has the boxes of each frame of a 2D figure.
//!
//! ```
//! use hitmask_import::{Importer, SceneGraph, SceneMesh, SceneNode};
//! use hitmask_physics::Vec3;
//!
//! let mut scene = SceneGraph::new("figure");
//! let head = scene.add(None, SceneNode::new("Head").at(Vec3::Y * 1.7));
//! let corners = SceneMesh::new([Vec3::splat(-0.1), Vec3::splat(0.1)], []);
//! scene.add(head, SceneNode::new("ABV SnN").mesh(corners));
//!
//! let model = Importer::new().import(&scene)?;
//! let (part, _, _) = model.tree().parts().next().unwrap();
//! assert_eq!(model.tree().name(part), Some("Head"));
//! # Ok::<(), hitmask_import::ImportError>(())
//! ```

#![forbid(unsafe_code)]

mod advice;
#[cfg(feature = "aseprite")]
mod aseprite;
mod assemble;
mod bounds;
mod error;
mod file;
mod fit;
#[cfg(feature = "gltf")]
mod fitted_file;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod graph;
mod importer;
mod layout;
mod level;
pub mod limits;
mod math;
mod model;
#[cfg(feature = "nif")]
mod nif;
mod portable;
mod rig;
mod warning;

#[cfg(feature = "aseprite")]
pub use aseprite::{Sprite, SpriteFrame};
pub use bounds::{Bound, BoundOrigin, CollisionNames};
pub use error::{ImportError, Problem, ProblemKind};
pub use fit::Fit;
#[cfg(feature = "gltf")]
pub use fitted_file::FittedFile;
pub use graph::{Interpolation, SceneGraph, SceneMesh, SceneNode, Track};
pub use hitmask_physics::{Clip, Extras};
pub use importer::Importer;
pub use level::Level;
pub use model::{BorrowedClips, Model, ModelMesh, ModelObject, Proxy};
pub use warning::{Warning, WarningKind};

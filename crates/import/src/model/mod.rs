//! What an import gives.

mod baking;
mod borrowed;
mod clip;
mod mesh;
mod objects;
mod skeleton;
mod solid;

use glamx::{Pose3, Quat, Vec3};
use hitmask_physics::{Clip, NodeId, VolumeTree};

use crate::Extras;
use crate::bounds::Bound;
use crate::graph::Track;
use crate::warning::Warning;

pub use borrowed::BorrowedClips;
pub(crate) use clip::make_clips;
pub use mesh::ModelMesh;
pub(crate) use mesh::bake_meshes;
pub use objects::ModelObject;
pub(crate) use skeleton::Skeleton;

/// An imported model: a volume tree, the clips that pose it, and the meshes that it stands for.
///
/// All scale is baked in, so every pose here is rigid and in metres. An [`Importer`](crate::Importer) makes it, and
/// reports any fault in the file.
///
/// ```
/// # use hitmask_import::*;
/// # use hitmask_physics::*;
/// # groups! { BODY = 0 }
/// # #[cfg(feature = "gltf")] {
/// # let mut world = HitWorld::inline();
/// let model = Importer::new().load("tests/models/soldier.glb")?;
/// for warning in model.warnings() {
///     eprintln!("{warning}");
/// }
/// let (_soldier, [body]) = world.spawn_with(Actor::kinematic(), [Volume::tree(model.tree(), BODY)])?;
///
/// let head = model.tree().find("Head").ok_or("no such bone")?;
/// assert!(world.node_pose(body, head).is_some_and(|pose| pose.translation.y > 1.5));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    /// The path or name that it was loaded by.
    pub(crate) file: String,
    pub(crate) tree: VolumeTree,
    pub(crate) skeleton: Skeleton,
    // These five have one entry for each node of the tree.
    pub(crate) ids: Vec<NodeId>,
    pub(crate) bounds: Vec<Option<Bound>>,
    /// Whether the node only holds the mesh of its parent.
    pub(crate) holders: Vec<bool>,
    pub(crate) file_indices: Vec<usize>,
    pub(crate) extras: Vec<Extras>,
    pub(crate) proxies: Vec<Proxy>,
    pub(crate) meshes: Vec<ModelMesh>,
    pub(crate) clips: Vec<Clip>,
    /// Those of each clip as the file has them, for another model to borrow.
    pub(crate) tracks: Vec<Vec<Track>>,
    pub(crate) warnings: Vec<Warning>,
}

impl Model {
    /// The volume tree, for `Volume::tree`. It has a node for each of the model's nodes, but not for proxies.
    ///
    /// A node with no name is called by its number, as in `node 7`.
    pub fn tree(&self) -> &VolumeTree {
        &self.tree
    }

    /// What is probably not as the artist meant it.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The nodes that are there only for collision, such as `ABV` boxes. A renderer should hide them.
    pub fn proxies(&self) -> &[Proxy] {
        &self.proxies
    }

    /// The clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The first clip of this name.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name() == name)
    }

    /// The meshes, once for each node that shows them. Those that only outline a bound are left out.
    pub fn meshes(&self) -> &[ModelMesh] {
        &self.meshes
    }

    /// A node's custom properties.
    pub fn extras(&self, node: NodeId) -> Option<&Extras> {
        self.extras.get(node.index())
    }

    /// A node's bound as it was authored or fitted, even if the flags above it keep it from being tested.
    pub fn bound(&self, node: NodeId) -> Option<&Bound> {
        self.bounds.get(node.index())?.as_ref()
    }

    /// Each node's pose in the model, from poses relative to the parents, such as a [`Clip`] gives.
    ///
    /// Nodes beyond the end of `poses` are at rest.
    pub fn frames(&self, poses: &[Pose3]) -> Vec<Pose3> {
        let mut frames: Vec<Pose3> = Vec::with_capacity(self.ids.len());
        for (&node, link) in self.ids.iter().zip(self.skeleton.links.iter()) {
            let pose = *poses.get(node.index()).unwrap_or(&link.rest);
            frames.push(self.tree.parent(node).map_or(pose, |parent| frames[parent.index()] * pose));
        }
        frames
    }

    /// The node that shows one of this model's [`meshes`](Self::meshes).
    pub fn node_of(&self, mesh: &ModelMesh) -> Option<NodeId> {
        self.ids.get(mesh.place).copied()
    }

    /// A node's number in its file: the glTF node, the NIF block, or what `SceneGraph::add` returned.
    pub fn file_index(&self, node: NodeId) -> Option<usize> {
        self.file_indices.get(node.index()).copied()
    }

    /// The pose for `HitWorld::pose_node`, from a local position and rotation as an engine's own animation gives them.
    ///
    /// This allows for the scales and mirrors above the node, which the engine applies and the tree has baked in.
    pub fn local_pose(&self, node: NodeId, translation: Vec3, rotation: Quat) -> Option<Pose3> {
        let link = self.skeleton.links.get(node.index())?;
        Some(Pose3::from_parts(link.position(translation), link.rotation(rotation)))
    }

    /// The scale for `HitWorld::pose_scaled_tree`, from an engine's local scale: how many times its scale at rest that
    /// is. Signs are ignored.
    pub fn local_scale(&self, node: NodeId, scale: Vec3) -> Option<Vec3> {
        let rest = self.skeleton.rest_scale(node.index())?;
        // What is flat at rest has no size to compare with, and rounding is no change.
        let factor = Vec3::select(rest.cmpgt(Vec3::ZERO), scale.abs() / rest, Vec3::ONE);
        Some(if factor.abs_diff_eq(Vec3::ONE, 1e-5) { Vec3::ONE } else { factor })
    }

    /// Whether it is mostly scenery, and so should not be [fitted](crate::Fit): it has no skin, or as much surface that
    /// no bone carries. A level with a skinned flag in it is.
    pub fn is_scenery(&self) -> bool {
        let mut is_carried = vec![false; self.ids.len()];
        self.meshes.iter().flat_map(ModelMesh::joints).for_each(|joint| is_carried[joint] = true);
        for &node in &self.ids {
            is_carried[node.index()] |= self.tree.parent(node).is_some_and(|parent| is_carried[parent.index()]);
        }
        let frames = self.frames(&[]);
        let area_of = |is_counted: &dyn Fn(&ModelMesh) -> bool| {
            self.meshes.iter().filter(|mesh| is_counted(mesh)).map(|mesh| mesh.area(&frames)).sum::<f64>()
        };
        !is_carried.contains(&true)
            || area_of(&|mesh| !mesh.is_skinned() && !is_carried[mesh.place]) >= area_of(&ModelMesh::is_skinned)
    }

    fn name_at(&self, place: usize) -> &str {
        self.tree.name(self.ids[place]).unwrap_or_default()
    }

    fn mesh_at(&self, place: usize) -> Option<&ModelMesh> {
        self.meshes.binary_search_by_key(&place, |mesh| mesh.place).ok().map(|index| &self.meshes[index])
    }
}

/// A node that is there for collision alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proxy {
    /// The node's name, which need not be unique.
    pub name: String,
    /// Its number in its file: the glTF node, the NIF block, or what `SceneGraph::add` returned.
    pub file_index: usize,
}

impl Proxy {
    /// Whether a name is meant for an `ABV` proxy, so that a renderer can hide its node before the model is imported.
    pub fn is_abv_name(name: &str) -> bool {
        crate::bounds::after_prefix(name).next().is_some()
    }
}

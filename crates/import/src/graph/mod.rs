//! The plain scene graph that every file format is read into.

mod check;
mod track;

use std::ops::Range;
use std::sync::Arc;

use glamx::{Affine3A, DAffine3, DMat3, DQuat, DVec3, Mat4, Pose3, Vec3};
use hitmask_physics::{Placement, Propagation, Shape};

use crate::Extras;
use crate::math::{nearest_rotation, widen_affine};
use crate::warning::Warning;

pub(crate) use track::Property;
pub use track::{Interpolation, Track};

/// A model as an engine's own loader sees it: nodes, meshes, skins and clips, with Y up.
///
/// Nothing is checked until [`Importer::import`](crate::Importer::import).
#[derive(Clone, Debug)]
pub struct SceneGraph {
    pub(crate) name: String,
    pub(crate) nodes: Vec<SceneNode>,
    pub(crate) clips: Vec<SceneClip>,
    /// What a file's reader had to leave out.
    pub(crate) warnings: Vec<Warning>,
}

impl SceneGraph {
    /// An empty graph. Errors give `name` as its file.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), nodes: Vec::new(), clips: Vec::new(), warnings: Vec::new() }
    }

    /// Adds a node under an earlier one, or as a root with `None`. Returns its index, which counts from 0.
    pub fn add(&mut self, parent: impl Into<Option<usize>>, node: SceneNode) -> usize {
        self.nodes.push(SceneNode { parent: parent.into(), ..node });
        self.nodes.len() - 1
    }

    /// Adds a clip, which lasts until its last key.
    pub fn add_clip(&mut self, name: impl Into<String>, tracks: impl IntoIterator<Item = Track>) {
        self.clips.push(SceneClip { name: name.into(), tracks: tracks.into_iter().collect(), ..SceneClip::default() });
    }

    /// The number by which the file, or the engine, knows a node.
    pub(crate) fn file_index(&self, node: usize) -> usize {
        self.nodes[node].file_index.unwrap_or(node)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SceneClip {
    pub name: String,
    pub tracks: Vec<Track>,
    /// From the first to the last of the keys that are in no track, such as a shape key's.
    pub other_keys: Option<Range<f32>>,
    pub extras: Extras,
    pub attack_windows: Vec<Range<f32>>,
}

impl SceneClip {
    pub fn duration(&self) -> f32 {
        let ends = self.tracks.iter().filter_map(|track| track.times.last().copied());
        ends.chain(self.other_keys.as_ref().map(|keys| keys.end)).fold(0.0, f32::max)
    }

    /// Notes the times of keys that move no node. The clip lasts at least until the last of them.
    #[cfg(feature = "gltf")]
    pub fn add_other_keys(&mut self, times: &[f32]) {
        if let Some((&first, &last)) = times.first().zip(times.last()) {
            let keys = self.other_keys.get_or_insert(first..last);
            *keys = keys.start.min(first)..keys.end.max(last);
        }
    }
}

/// Each joint's node, and the matrix that takes the mesh into that joint's space.
pub(crate) type Skin = Arc<[(usize, Mat4)]>;

/// One node of a [`SceneGraph`]. Its name says whether it is a proxy.
#[derive(Clone, Debug)]
#[must_use]
pub struct SceneNode {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) pose: Pose3,
    /// What acts before the rotation: the scale, and any shear.
    pub(crate) stretch: DMat3,
    pub(crate) mesh: Option<SceneMesh>,
    /// Where the node shows its mesh, in its own space. With `None` it shows it once, as it is.
    pub(crate) instances: Option<Arc<[Affine3A]>>,
    pub(crate) skin: Option<Skin>,
    pub(crate) bound: Option<(Pose3, Shape, Propagation)>,
    pub(crate) file_index: Option<usize>,
    /// The node may only be there to hold its parent's mesh, as exporters split one object into two nodes.
    pub(crate) is_holder: bool,
    /// Only the meshes under such nodes make the solid. In a model with no bound, only they are tested.
    pub(crate) is_collision_root: bool,
    /// The file says that its mesh, its bound and any proxy that it is do not collide.
    pub(crate) has_no_collision: bool,
    pub(crate) extras: Extras,
}

impl SceneNode {
    /// A node at its parent's origin.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            parent: None,
            pose: Pose3::IDENTITY,
            stretch: DMat3::IDENTITY,
            mesh: None,
            instances: None,
            skin: None,
            bound: None,
            file_index: None,
            is_holder: false,
            is_collision_root: false,
            has_no_collision: false,
            extras: Extras::default(),
        }
    }

    /// Sets the position, the rotation or both, relative to the parent.
    pub fn at(mut self, place: impl Placement) -> Self {
        self.pose = place.applied_to(&self.pose);
        self
    }

    /// Sets the scale along the node's own axes. It may be uneven, or negative.
    pub fn scale(mut self, scale: Vec3) -> Self {
        self.stretch = DMat3::from_diagonal(scale.as_dvec3());
        self
    }

    /// Sets position, rotation and scale at once, from a 4×4 matrix stored by columns.
    pub fn matrix(mut self, columns: [f32; 16]) -> Self {
        let transform = DAffine3::from_mat4(Mat4::from_cols_array(&columns).as_dmat4());
        let linear = transform.matrix3;
        // A mirror is put down to X, as modelling tools do.
        let unmirror = DMat3::from_diagonal(DVec3::new(linear.determinant().signum(), 1.0, 1.0));
        let rotation = if linear.is_finite() { nearest_rotation(&(linear * unmirror)) } else { DQuat::IDENTITY };
        self.pose = Pose3::from_parts(transform.translation.as_vec3(), rotation.as_quat());
        self.stretch = DMat3::from_quat(self.rotation().inverse()) * linear;
        self
    }

    /// Gives the node a mesh. Join a mesh's primitives into one first.
    pub fn mesh(mut self, mesh: SceneMesh) -> Self {
        self.mesh = Some(mesh);
        self
    }

    /// Makes the node's mesh a skinned one. Each joint is a node's index and its inverse bind matrix, by columns.
    ///
    /// The joints may be nodes that are added later.
    pub fn skin(mut self, joints: impl IntoIterator<Item = (usize, [f32; 16])>) -> Self {
        self.skin = Some(joints.into_iter().map(|(node, matrix)| (node, Mat4::from_cols_array(&matrix))).collect());
        self
    }

    /// Gives the node a ready-made bound in its own space, scale included. Proxies linked to it are then ignored.
    ///
    /// The shape may be a sphere, capsule, box, lozenge or half-space, or a union of those.
    pub fn bound(mut self, place: impl Placement, shape: Shape, flag: Propagation) -> Self {
        self.bound = Some((place.applied_to(&Pose3::IDENTITY), shape, flag));
        self
    }

    /// The vertices of its mesh, if it has one.
    pub(crate) fn points(&self) -> impl Iterator<Item = DVec3> {
        self.mesh.iter().flat_map(|mesh| mesh.vertices.iter().map(|vertex| vertex.as_dvec3()))
    }

    /// A transform for each time that it shows its mesh.
    pub(crate) fn instances(&self) -> impl ExactSizeIterator<Item = DAffine3> {
        self.instances.as_deref().unwrap_or(&[Affine3A::IDENTITY]).iter().map(widen_affine)
    }

    pub(crate) fn rotation(&self) -> DQuat {
        self.pose.rotation.as_dquat().normalize()
    }
}

/// Vertices and triangles for a [`SceneNode`]. Cloning shares them.
#[derive(Clone, Debug)]
#[must_use]
pub struct SceneMesh {
    pub(crate) vertices: Arc<[Vec3]>,
    pub(crate) triangles: Arc<[[u32; 3]]>,
    /// Empty, or one for each vertex.
    pub(crate) weights: Arc<[[(u16, f32); 4]]>,
    pub(crate) name: Option<Arc<str>>,
}

impl SceneMesh {
    /// A mesh with no weights. A proxy's mesh needs no triangles, since only its vertices' bounds count.
    pub fn new(vertices: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        Self { vertices: vertices.into(), triangles: triangles.into(), weights: Arc::new([]), name: None }
    }

    /// Gives the mesh a name of its own. Only [`CollisionNames::Godot`](crate::CollisionNames::Godot) reads it.
    pub fn name(mut self, name: &str) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Gives each vertex four joints, by their place in the node's [`skin`](SceneNode::skin), with their weights.
    pub fn weights(mut self, weights: impl Into<Arc<[[(u16, f32); 4]]>>) -> Self {
        self.weights = weights.into();
        self
    }
}

/// Splits off the number that Blender gives a copy, if a name has one: `Crate.001` gives `Crate` and `.001`.
pub(crate) fn split_copy_number(name: &str) -> (&str, &str) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = stem.strip_suffix('.').filter(|_| name.len() - stem.len() >= 3);
    name.split_at(stem.unwrap_or(name).len())
}

/// The triangles of a strip, all wound one way, without the degenerate ones that join its runs.
#[cfg(any(feature = "gltf", feature = "nif"))]
pub(crate) fn strip_triangles(strip: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let wound = |(index, run): (usize, &[u32])| [run[0], run[1 + index % 2], run[2 - index % 2]];
    strip.windows(3).enumerate().map(wound).filter(|[a, b, c]| a != b && b != c && c != a)
}

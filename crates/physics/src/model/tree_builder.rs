//! Builds volume trees, and decides once which bounds and meshes the propagation flags let be tested.

use std::sync::{Arc, OnceLock};

use glamx::{Pose3, Vec3};
use rustc_hash::FxHashMap;

use super::mirror::{mirrored_point, mirrored_pose, mirrored_triangles};
use super::tree::{BoxKind, Definition, Sources};
use super::{Complex, Envelope, Item, Mesh, Placement, Role, Shape, TreeReach, VolumeTree, checked_pose, scaled_pose};
use crate::bvh::BoxTree;
use crate::error::{Error, Result};
use crate::handle::NodeId;

/// What happens when a node's bound is missed or overlapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Propagation {
    /// `N`: an overlap hits this part. Nothing under it is tested.
    None,
    /// `T`: a gate. An overlap is no hit, but lets the node's mesh and children be tested, triangle by triangle.
    UseTriangles,
    /// `O`: the same gate, with a tree of oriented boxes over each mesh.
    UseObbs,
    /// `C`: an overlap hits this part. The children are tested either way.
    Continue,
}

impl Propagation {
    fn is_gate(self) -> bool {
        matches!(self, Self::UseTriangles | Self::UseObbs)
    }
}

#[derive(Clone, Debug)]
struct Bound {
    shape: Shape,
    offset: Pose3,
    flag: Propagation,
}

#[derive(Clone, Debug)]
struct Surface {
    vertices: Arc<[Vec3]>,
    triangles: Arc<[[u32; 3]]>,
}

/// Describes one node of a volume tree.
#[derive(Clone, Debug)]
#[must_use]
pub struct TreeNode {
    pub(super) name: String,
    pub(super) pose: Pose3,
    bound: Option<Bound>,
    mesh: Option<Surface>,
    own_mesh_only: bool,
    obb_depth: Option<u32>,
}

impl TreeNode {
    /// A node at its parent's origin, which passes every test on to its children.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            pose: Pose3::IDENTITY,
            bound: None,
            mesh: None,
            own_mesh_only: false,
            obb_depth: None,
        }
    }

    /// Sets the rest pose, relative to the parent.
    pub fn at(mut self, place: impl Placement) -> Self {
        self.pose = place.applied_to(&self.pose);
        self
    }

    /// Gives the node a bound at its origin.
    pub fn bound(self, shape: impl Into<Shape>, flag: Propagation) -> Self {
        self.bound_at(Pose3::IDENTITY, shape, flag)
    }

    /// Gives the node a bound, placed relative to the node.
    pub fn bound_at(mut self, place: impl Placement, shape: impl Into<Shape>, flag: Propagation) -> Self {
        self.bound = Some(Bound { shape: shape.into(), offset: place.applied_to(&Pose3::IDENTITY), flag });
        self
    }

    /// Gives the node a mesh, which is tested where the nearest bound on or above the node is a gate.
    ///
    /// Nodes that are given the same two `Arc`s share one tree of boxes.
    pub fn mesh(mut self, vertices: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        let surface = Surface { vertices: vertices.into(), triangles: triangles.into() };
        self.mesh = (!surface.triangles.is_empty()).then_some(surface);
        self
    }

    /// Makes the bound belong to this node's mesh alone: the children are tested as if it were not there.
    pub fn own_mesh_only(mut self) -> Self {
        self.own_mesh_only = true;
        self
    }

    /// Makes a box at this depth count as a hit, in this node's mesh and those behind its `UseObbs` gate.
    ///
    /// Depth 0 is the one box around a whole mesh.
    pub fn obb_depth(mut self, depth: u32) -> Self {
        self.obb_depth = Some(depth);
        self
    }

    pub(super) fn scaled(&self, scale: f32) -> Result<Self> {
        let bound = self.bound.as_ref().map(|Bound { shape, offset, flag }| Bound {
            shape: shape.scaled(scale),
            offset: scaled_pose(offset, scale),
            flag: *flag,
        });
        let mesh = self
            .mesh
            .clone()
            .map(|mesh| Surface { vertices: mesh.vertices.iter().map(|&at| at * scale).collect(), ..mesh });
        Self { name: self.name.clone(), pose: scaled_pose(&self.pose, scale), bound, mesh, ..*self }.checked()
    }

    pub(super) fn mirrored(&self) -> Result<Self> {
        let bound = self.bound.as_ref().map(|Bound { shape, offset, flag }| {
            Ok(Bound { shape: shape.mirrored()?, offset: mirrored_pose(offset), flag: *flag })
        });
        let mesh = self.mesh.as_ref().map(|Surface { vertices, triangles }| Surface {
            vertices: vertices.iter().copied().map(mirrored_point).collect(),
            triangles: mirrored_triangles(triangles),
        });
        let (name, pose) = (self.name.clone(), mirrored_pose(&self.pose));
        Self { name, pose, bound: bound.transpose()?, mesh, ..*self }.checked()
    }

    fn checked(mut self) -> Result<Self> {
        let mut check = || {
            self.pose = checked_pose(self.pose)?;
            if let Some(bound) = &mut self.bound {
                bound.offset = checked_pose(bound.offset)?;
                bound.shape.check()?;
            }
            let mesh = self.mesh.clone();
            mesh.map_or(Ok(()), |mesh| Mesh::new(mesh.vertices, mesh.triangles).map(drop))
        };
        match check() {
            Ok(()) => Ok(self),
            Err(cause) => Err(Error::InNode { name: self.name, cause: Box::new(cause) }),
        }
    }
}

/// Collects the nodes of a [`VolumeTree`], parents first.
#[derive(Clone, Debug, Default)]
pub struct TreeBuilder {
    nodes: Vec<(Option<NodeId>, TreeNode)>,
    box_kind: Option<BoxKind>,
}

impl TreeBuilder {
    pub(crate) fn for_boxes(self, kind: BoxKind) -> Self {
        Self { box_kind: Some(kind), ..self }
    }

    /// Adds a node under `parent`, or as a root with `None`. A tree may have many roots.
    pub fn add(&mut self, parent: impl Into<Option<NodeId>>, node: TreeNode) -> NodeId {
        // Past the limit the id means nothing, and `build` fails.
        let id = NodeId(u16::try_from(self.nodes.len()).unwrap_or(u16::MAX));
        self.nodes.push((parent.into(), node));
        id
    }

    /// Checks the nodes and makes the tree.
    ///
    /// A gate with no mesh on or under it, and no bound under it, acts as [`Propagation::None`].
    /// A tree with no bound at all is all triangles, as under one [`Propagation::UseObbs`] gate.
    ///
    /// # Errors
    ///
    /// - [`Error::InNode`], which names the node, for a bad pose, bound or mesh.
    /// - [`Error::NoSuchNode`] if a node's parent was not added before it.
    /// - [`Error::OverLimit`] beyond [`VolumeTree::MAX_NODES`] or [`VolumeTree::MAX_DEPTH`].
    pub fn build(self) -> Result<VolumeTree> {
        if self.nodes.len() > VolumeTree::MAX_NODES {
            return Err(Error::OverLimit {
                what: "the number of nodes in a volume tree",
                limit: VolumeTree::MAX_NODES,
            });
        }
        let mut depths: Vec<usize> = Vec::with_capacity(self.nodes.len());
        for (parent, _) in &self.nodes {
            let above = parent.map_or(Ok(0), |id| depths.get(id.index()).copied().ok_or(Error::NoSuchNode(id)))?;
            if above == VolumeTree::MAX_DEPTH {
                return Err(Error::OverLimit { what: "the depth of a volume tree", limit: VolumeTree::MAX_DEPTH });
            }
            depths.push(above + 1);
        }
        let (parents, nodes): (Vec<_>, Vec<_>) = self.nodes.into_iter().unzip();
        let nodes = nodes.into_iter().map(TreeNode::checked).collect::<Result<Vec<_>>>()?;
        Ok(compile(nodes, parents, None, None, self.box_kind))
    }
}

/// How meshes are tested at some place in the tree.
#[derive(Clone, Copy)]
enum Meshes {
    Untested,
    Triangles,
    Boxes(Option<u32>),
}

struct Compiler<'a> {
    nodes: &'a [TreeNode],
    children: Vec<Vec<NodeId>>,
    /// Whether any node strictly under this one has a bound or a mesh.
    filled_under: Vec<bool>,
    /// By the addresses of a mesh's vertices and triangles.
    box_trees: FxHashMap<(*const Vec3, *const [u32; 3]), Arc<BoxTree>>,
    items: Vec<Item>,
}

/// Makes a tree of nodes that have been checked.
pub(super) fn compile(
    nodes: Vec<TreeNode>,
    parents: Vec<Option<NodeId>>,
    sources: Option<Sources>,
    scaled_from: Option<(VolumeTree, f32)>,
    box_kind: Option<BoxKind>,
) -> VolumeTree {
    let mut compiler = Compiler {
        nodes: &nodes,
        children: vec![Vec::new(); nodes.len()],
        filled_under: vec![false; nodes.len()],
        box_trees: FxHashMap::default(),
        items: Vec::new(),
    };
    let mut roots = Vec::new();
    for (index, parent) in parents.iter().enumerate() {
        parent.map_or(&mut roots, |id| &mut compiler.children[id.index()]).push(NodeId(index as u16));
    }
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = parents[index] {
            compiler.filled_under[parent.index()] |=
                compiler.filled_under[index] || node.bound.is_some() || node.mesh.is_some();
        }
    }
    let has_bounds = nodes.iter().any(|node| node.bound.is_some());
    let meshes = if has_bounds { Meshes::Untested } else { Meshes::Boxes(None) };
    roots.into_iter().for_each(|root| compiler.node(root, meshes));
    let mut items = compiler.items;
    let rest: Vec<Pose3> = nodes.iter().map(|node| node.pose).collect();
    let reach = TreeReach::new(&mut items, &rest);
    VolumeTree(Arc::new(Definition {
        box_kind,
        nodes,
        parents,
        sources,
        rest,
        items,
        reach,
        scaled_from,
        digest: OnceLock::new(),
    }))
}

impl Compiler<'_> {
    fn node(&mut self, id: NodeId, inherited: Meshes) {
        let node = &self.nodes[id.index()];
        let joint = self.open(id, Role::Joint);
        let mut for_children = Some(inherited);
        match &node.bound {
            None => self.mesh(id, inherited),
            Some(bound) => {
                let guards = node.mesh.is_some() || (!node.own_mesh_only && self.filled_under[id.index()]);
                if bound.flag.is_gate() && guards {
                    let meshes = match bound.flag {
                        Propagation::UseTriangles => Meshes::Triangles,
                        _ => Meshes::Boxes(node.obb_depth),
                    };
                    let gate = self.open(id, Role::Gate(bound.offset, bound.shape.clone()));
                    self.mesh(id, meshes);
                    if !node.own_mesh_only {
                        self.children(id, meshes);
                        for_children = None;
                    }
                    self.close(gate);
                } else {
                    self.open(id, Role::Part(bound.offset, bound.shape.clone()));
                    if !node.own_mesh_only {
                        for_children = (bound.flag == Propagation::Continue).then_some(Meshes::Untested);
                    }
                }
            }
        }
        if let Some(meshes) = for_children {
            self.children(id, meshes);
        }
        self.close(joint);
    }

    fn children(&mut self, id: NodeId, meshes: Meshes) {
        for child in std::mem::take(&mut self.children[id.index()]) {
            self.node(child, meshes);
        }
    }

    fn mesh(&mut self, id: NodeId, meshes: Meshes) {
        let node = &self.nodes[id.index()];
        let Some(Surface { vertices, triangles }) = node.mesh.clone() else { return };
        let key = (vertices.as_ptr(), triangles.as_ptr());
        let mesh = match meshes {
            Meshes::Untested => return,
            Meshes::Triangles => Mesh::new(vertices, triangles),
            Meshes::Boxes(depth) => Mesh::new(vertices, triangles).map(|mesh| {
                let build = || Arc::new(BoxTree::new(&mesh.triangles().iter().collect::<Vec<_>>()));
                let boxes = self.box_trees.entry(key).or_insert_with(build).clone();
                mesh.with_oriented_boxes(boxes, node.obb_depth.or(depth))
            }),
        };
        self.open(id, Role::Part(Pose3::IDENTITY, Shape::complex(mesh.map(Complex::Mesh))));
    }

    fn open(&mut self, node: NodeId, role: Role) -> usize {
        let envelope = match &role {
            Role::Joint => Envelope::POINT,
            Role::Gate(offset, shape) | Role::Part(offset, shape) => Envelope::new(shape, offset),
        };
        self.items.push(Item { node, role, within: 0, envelope });
        self.items.len() - 1
    }

    /// Ends a joint or a gate. One with nothing to test in it is dropped, and so never posed.
    fn close(&mut self, index: usize) {
        match self.items.len() - index - 1 {
            0 => self.items.truncate(index),
            within => self.items[index].within = within,
        }
    }
}

//! The definition of a volume tree, which any number of volumes share.

use std::sync::{Arc, OnceLock};

use glamx::Pose3;
use smallvec::SmallVec;

use super::tree_builder::compile;
use super::{Envelope, Shape, TreeBuilder, TreeNode, TreeReach, are_clean, checked_pose, checked_scale};
use crate::checksum::{Checksum, Summed};
use crate::error::{Error, Result};
use crate::handle::NodeId;

/// A skeleton of named nodes that together are one volume: usually a character's hurtboxes.
///
/// A node's shape is its *bound*. Its [`Propagation`](crate::Propagation) makes that either a *part*, which can be hit,
/// or a *gate*, which must be overlapped for what lies under it to be tested. Cloning shares the definition, and each
/// volume that is made of it has its own poses.
///
/// ```
/// use hitmask_physics::{Propagation, Shape, TreeNode, Vec3, VolumeTree};
///
/// let mut nodes = VolumeTree::builder();
/// let torso = nodes.add(None, TreeNode::new("Torso").bound(Shape::capsule(0.3, 0.2), Propagation::Continue));
/// let head = nodes.add(torso, TreeNode::new("Head").at(Vec3::Y * 0.6).bound(Shape::sphere(0.12), Propagation::None));
/// let figure = nodes.build()?;
/// assert_eq!(figure.find("Head"), Some(head));
/// # Ok::<(), hitmask_physics::Error>(())
/// ```
///
/// A touch with a tree gives one `Found`, which lists every part that was met in its step, earliest first. While the
/// touch lasts there are no more events, even if other parts come to be hit:
/// [`HitWorld::touches`](crate::HitWorld::touches) has the current ones.
///
/// A part is hit only at an instant when its gates are overlapped too, so make a gate large enough for every pose.
/// Between two trees, each part and its gates must overlap the other part and its gates.
///
/// # Cost
///
/// A figure needs no gate to be cheap. Until something comes within reach of its limbs, it costs one box and a copy of
/// the poses that you give it. Then its bones' poses in the world are worked out once for all that is near, limbs that
/// are out of reach are skipped, and only the parts that may touch get an exact test. Of two trees that meet, the
/// smaller one's poses are worked out again for each pair. A clip is sampled only for the parts that something comes
/// near.
///
/// Gates save time in front of meshes, and in large trees such as a building, since nothing behind a missed gate is
/// posed.
#[derive(Clone)]
pub struct VolumeTree(pub(super) Arc<Definition>);

/// What one of the three trees of [`FrameData`](crate::FrameData) is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum BoxKind {
    /// The figure can be hit there.
    Hurt,
    /// It strikes there.
    Hit,
    /// It keeps other fighters away.
    Push,
}

impl std::fmt::Display for BoxKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Hurt => "hurt",
            Self::Hit => "hit",
            Self::Push => "push",
        })
    }
}

pub(super) struct Definition {
    pub box_kind: Option<BoxKind>,
    pub nodes: Vec<TreeNode>,
    pub parents: Vec<Option<NodeId>>,
    /// `None` for a whole tree.
    pub sources: Option<Sources>,
    pub rest: Vec<Pose3>,
    pub items: Vec<Item>,
    pub reach: TreeReach,
    /// For a tree that was made from another at a scale: that one, and the scale.
    pub scaled_from: Option<(VolumeTree, f32)>,
    /// The checksum of the rest, from when it is first asked for.
    pub digest: OnceLock<u64>,
}

/// What a subtree was taken from.
#[derive(Clone, PartialEq)]
pub(super) struct Sources {
    /// For each of its nodes, that of the whole tree.
    nodes: Vec<NodeId>,
    /// How many nodes the whole tree has.
    count: usize,
}

/// One instruction of the walk through a tree, which is a flat list in depth-first order.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub node: NodeId,
    pub role: Role,
    /// How many of the items that follow are inside this one.
    pub within: usize,
    /// Around its shape. For a joint it is a point, or else the ball that its items can reach: see [`TreeReach`].
    pub envelope: Envelope,
}

#[derive(Clone, Debug)]
pub(crate) enum Role {
    /// The items within are in the node's frame.
    Joint,
    /// The items within are tested only if this shape is overlapped.
    Gate(Pose3, Shape),
    /// An overlap with this shape hits the node.
    Part(Pose3, Shape),
}

impl VolumeTree {
    /// The most nodes that a tree can have.
    pub const MAX_NODES: usize = u16::MAX as usize;

    /// The longest chain of nodes that a tree can have.
    pub const MAX_DEPTH: usize = 256;

    /// Starts a tree with no nodes.
    pub fn builder() -> TreeBuilder {
        TreeBuilder::default()
    }

    /// Every node, parents first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.0.nodes.len() as u16).map(NodeId)
    }

    /// The first node of this name.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes().find(|&node| self.name(node) == Some(name))
    }

    /// A node's name.
    pub fn name(&self, node: NodeId) -> Option<&str> {
        Some(&self.0.nodes.get(node.index())?.name)
    }

    /// What its shapes are for, if it is a tree of [`FrameData`](crate::FrameData).
    #[inline]
    pub fn box_kind(&self) -> Option<BoxKind> {
        self.0.box_kind
    }

    /// A node's parent.
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        *self.0.parents.get(node.index())?
    }

    /// Each node's rest pose relative to its parent, by [`NodeId::index`].
    pub fn rest_poses(&self) -> &[Pose3] {
        &self.0.rest
    }

    /// Checks that these are one valid pose for each node, as [`pose_tree`](crate::HitWorld::pose_tree) takes them.
    ///
    /// # Errors
    ///
    /// [`Error::WrongPoseCount`], or [`Error::NotFinite`] or [`Error::ZeroLength`] for a bad pose.
    pub fn check_poses(&self, poses: &[Pose3]) -> Result<()> {
        match self.0.nodes.len() {
            nodes if nodes != poses.len() => Err(Error::WrongPoseCount { nodes, poses: poses.len() }),
            _ if are_clean(poses) => Ok(()),
            _ => poses.iter().try_for_each(|pose| checked_pose(*pose).map(drop)),
        }
    }

    /// The shapes whose overlap hits a node, each with its pose relative to that node.
    pub fn parts(&self) -> impl Iterator<Item = (NodeId, &Pose3, &Shape)> {
        self.items().iter().filter_map(|item| match &item.role {
            Role::Part(offset, shape) => Some((item.node, offset, shape)),
            _ => None,
        })
    }

    /// The bounds that act as gates, each with its pose relative to its node.
    pub fn gates(&self) -> impl Iterator<Item = (NodeId, &Pose3, &Shape)> {
        self.items().iter().filter_map(|item| match &item.role {
            Role::Gate(offset, shape) => Some((item.node, offset, shape)),
            _ => None,
        })
    }

    /// The first node of this name and all under it, as a tree of its own with that node at the origin.
    pub fn subtree(&self, name: &str) -> Option<Self> {
        let root = self.find(name)?;
        let mut new_ids = vec![None; self.0.nodes.len()];
        let (mut nodes, mut parents, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for old in self.nodes() {
            let parent = self.parent(old).and_then(|parent| new_ids[parent.index()]);
            if old == root || parent.is_some() {
                new_ids[old.index()] = Some(NodeId(nodes.len() as u16));
                nodes.push(self.0.nodes[old.index()].clone());
                parents.push(parent);
                sources.extend(self.source(old));
            }
        }
        nodes[0].pose = Pose3::IDENTITY;
        Some(compile(
            nodes,
            parents,
            Some(Sources { nodes: sources, count: self.source_count() }),
            None,
            self.0.box_kind,
        ))
    }

    /// The node of the whole tree that this node of a subtree stands for. In a whole tree, the node itself.
    pub fn source(&self, node: NodeId) -> Option<NodeId> {
        (node.index() < self.0.nodes.len()).then(|| self.sources().map_or(node, |sources| sources[node.index()]))
    }

    /// Each node's [`source`](Self::source). `None` for a whole tree.
    #[inline]
    pub(crate) fn sources(&self) -> Option<&[NodeId]> {
        Some(&self.0.sources.as_ref()?.nodes)
    }

    /// How many nodes the whole tree has.
    pub(crate) fn source_count(&self) -> usize {
        self.0.sources.as_ref().map_or(self.0.nodes.len(), |sources| sources.count)
    }

    pub(crate) fn is_2d(&self) -> bool {
        self.parts().next().is_some_and(|(.., shape)| shape.is_2d())
    }

    pub(crate) fn parents(&self) -> &[Option<NodeId>] {
        &self.0.parents
    }

    /// A node, its parent, and so on up to a root.
    #[inline]
    pub(crate) fn with_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let parents = &self.0.parents[..];
        std::iter::successors(Some(node), |node| parents[node.index()])
    }

    /// How many times as large it is as the tree that the game gave.
    #[inline]
    pub(crate) fn scale(&self) -> f32 {
        self.0.scaled_from.as_ref().map_or(1.0, |(_, scale)| *scale)
    }

    /// The tree that the game gave.
    pub(crate) fn unscaled(&self) -> &Self {
        self.0.scaled_from.as_ref().map_or(self, |(tree, _)| tree)
    }

    /// Its mirror image along Z, for a figure that is drawn with a negative scale. Give it poses through
    /// [`mirrored_pose`](crate::mirrored_pose).
    ///
    /// # Errors
    ///
    /// [`Error::UnsupportedShape`] if it has a shape of rapier's other than a hull, a cylinder or a cone.
    pub fn mirrored(&self) -> Result<Self> {
        let Definition { nodes, parents, sources, .. } = &*self.0;
        let nodes = nodes.iter().map(|node| node.mirrored()).collect::<Result<_>>()?;
        Ok(compile(nodes, parents.clone(), sources.clone(), None, self.0.box_kind))
    }

    /// The tree that the game gave, so many times as large.
    pub(crate) fn at_scale(&self, scale: f32) -> Result<Self> {
        let unscaled = self.unscaled().clone();
        if checked_scale(scale)? == 1.0 {
            return Ok(unscaled);
        }
        let Definition { nodes, parents, sources, .. } = &*unscaled.0;
        let nodes = nodes.iter().map(|node| node.scaled(scale)).collect::<Result<_>>()?;
        Ok(compile(nodes, parents.clone(), sources.clone(), Some((unscaled.clone(), scale)), self.0.box_kind))
    }

    /// A node's parts, by their numbers among the items.
    pub(crate) fn parts_of(&self, node: NodeId) -> SmallVec<[u32; 2]> {
        let is_its = |item: &Item| item.node == node && matches!(item.role, Role::Part(..));
        self.items().iter().zip(0..).filter(|(item, _)| is_its(item)).map(|(_, number)| number).collect()
    }

    /// The [indices](NodeId::index) of the nodes whose poses move a shape, parents first.
    pub(crate) fn joints(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.reach.joints.iter().map(|node| node.index())
    }

    /// Visits the joints that these parts hang from, or all, parents first.
    #[inline]
    pub(crate) fn joints_of(&self, only: Option<&[u32]>, mut visit: impl FnMut(NodeId)) {
        let Some(only) = only else { return self.0.reach.joints.iter().copied().for_each(visit) };
        let (items, mut next) = (self.items(), 0);
        for &part in only {
            while next < part as usize {
                let item = &items[next];
                let holds_it = part as usize <= next + item.within;
                if holds_it && matches!(item.role, Role::Joint) {
                    visit(item.node);
                }
                next += if holds_it { 1 } else { 1 + item.within };
            }
        }
    }

    /// Whether the two have the same nodes and shapes, even if they were built apart.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        self.is_same(other) || (self.digest() == other.digest() && self.0.sources == other.0.sources)
    }

    fn digest(&self) -> u64 {
        let Definition { nodes, parents, items, digest, .. } = &*self.0;
        *digest.get_or_init(|| {
            Checksum::of(|sum| {
                sum.add_all(nodes.iter().map(|node| node.name.as_str()))
                    .add_all(parents)
                    .add_all(items)
                    .add(self.scale())
                    .add(self.0.box_kind.map(|kind| kind as u8));
            })
        })
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn check(&self, node: NodeId) -> Result<()> {
        self.name(node).map(drop).ok_or(Error::NoSuchNode(node))
    }

    #[inline]
    pub(crate) fn items(&self) -> &[Item] {
        &self.0.items
    }

    #[inline]
    pub(crate) fn reach(&self) -> &TreeReach {
        &self.0.reach
    }
}

impl std::fmt::Debug for VolumeTree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "VolumeTree({} nodes)", self.0.nodes.len())
    }
}

impl Summed for VolumeTree {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.digest());
    }
}

impl Summed for Item {
    fn add_to(&self, sum: &mut Checksum) {
        let bound = match &self.role {
            Role::Joint => None,
            Role::Gate(offset, shape) | Role::Part(offset, shape) => Some((offset, shape)),
        };
        sum.add(self.node).add(self.within).add(bound);
    }
}

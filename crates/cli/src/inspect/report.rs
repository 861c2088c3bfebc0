//! What the text, the JSON and the picture all show: a model in one pose.

use std::path::Path;

use hitmask::import::{BorrowedClips, Bound, BoundOrigin, Clip, Model, ModelMesh, Warning};
use hitmask::{NodeId, Pose3, Propagation, Shape, ShapeView, Vec3};

/// What the flags around a bound make of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActsAs {
    Part,
    Gate,
    Untested,
}

pub struct Node<'a> {
    pub id: NodeId,
    pub name: &'a str,
    pub parent: Option<NodeId>,
    pub depth: usize,
    pub bound: Option<&'a Bound>,
    pub acts_as: ActsAs,
    pub mesh: Option<&'a ModelMesh>,
    pub mesh_is_tested: bool,
}

pub struct Report<'a> {
    pub file: &'a Path,
    pub model: &'a Model,
    /// The model's own, or those that it borrows.
    pub clips: &'a [Clip],
    pub borrowed: Option<&'a BorrowedClips>,
    /// The model's, and any about the clips that it borrows.
    pub warnings: Vec<&'a Warning>,
    pub moment: Option<(&'a Clip, f32)>,
    /// Each node's pose in the model.
    pub frames: Vec<Pose3>,
    /// Each node's bound in the model, at its size in the clip.
    bounds: Vec<Option<(Pose3, Shape)>>,
    /// Depth first.
    pub nodes: Vec<Node<'a>>,
}

impl<'a> Report<'a> {
    /// The model at rest.
    pub fn new(file: &'a Path, model: &'a Model, borrowed: Option<&'a BorrowedClips>) -> Self {
        let clips = borrowed.map_or(model.clips(), BorrowedClips::clips);
        let warnings = model.warnings().iter().collect();
        let frames = model.frames(&[]);
        let bounds = placed_bounds(model, &frames, &[]);
        Self { file, model, clips, borrowed, warnings, moment: None, frames, bounds, nodes: nodes(model) }
    }

    pub fn pose(&mut self, clip: &'a Clip, time: f32) {
        let (mut poses, mut sizes) = (Vec::new(), Vec::new());
        clip.sample(time, &mut poses);
        clip.sample_sizes(time, &mut sizes);
        (self.moment, self.frames) = (Some((clip, time)), self.model.frames(&poses));
        self.bounds = placed_bounds(self.model, &self.frames, &sizes);
    }

    /// The shapes of a node's bound, each with its pose in the model.
    pub fn shapes(&self, node: &Node<'a>) -> Vec<(Pose3, &Shape)> {
        let &Some((pose, ref bound)) = &self.bounds[node.id.index()] else { return Vec::new() };
        match bound.view() {
            ShapeView::Union(members) => members.iter().map(|(offset, shape)| (pose * *offset, shape)).collect(),
            _ => vec![(pose, bound)],
        }
    }

    pub fn triangles(&self) -> usize {
        self.model.meshes().iter().map(|mesh| mesh.triangles().len()).sum()
    }
}

/// Any node that has no size in the list has its own.
fn placed_bounds(model: &Model, frames: &[Pose3], sizes: &[Vec3]) -> Vec<Option<(Pose3, Shape)>> {
    let place = |node: NodeId| {
        let Bound { offset, shape, .. } = model.bound(node)?;
        let size = sizes.get(node.index()).filter(|&&size| size != Vec3::ONE);
        let (offset, shape) =
            size.map_or_else(|| (*offset, shape.clone()), |&size| shape.on_node_of_size(offset, size));
        Some((frames[node.index()] * offset, shape))
    };
    model.tree().nodes().map(place).collect()
}

fn nodes(model: &Model) -> Vec<Node<'_>> {
    let tree = model.tree();
    let mut nodes: Vec<Node> = Vec::new();
    for id in tree.nodes() {
        let (name, parent, bound) = (tree.name(id).unwrap_or_default(), tree.parent(id), model.bound(id));
        let depth = parent.map_or(0, |parent| nodes[parent.index()].depth + 1);
        nodes.push(Node {
            id,
            name,
            parent,
            depth,
            bound,
            acts_as: ActsAs::Untested,
            mesh: None,
            mesh_is_tested: false,
        });
    }
    for (id, mesh) in model.meshes().iter().filter_map(|mesh| Some((model.node_of(mesh)?, mesh))) {
        nodes[id.index()].mesh = Some(mesh);
    }
    tree.gates().for_each(|(id, ..)| nodes[id.index()].acts_as = ActsAs::Gate);
    for (id, _, shape) in tree.parts() {
        match shape.view() {
            ShapeView::Mesh { .. } => nodes[id.index()].mesh_is_tested = true,
            _ => nodes[id.index()].acts_as = ActsAs::Part,
        }
    }
    nodes
}

/// The letter that stands for a flag in a proxy's name.
pub fn letter(flag: Propagation) -> &'static str {
    match flag {
        Propagation::None => "N",
        Propagation::UseTriangles => "T",
        Propagation::UseObbs => "O",
        Propagation::Continue => "C",
    }
}

pub fn origin(bound: &Bound) -> &'static str {
    match bound.origin {
        BoundOrigin::Proxy => "proxy",
        BoundOrigin::Fitted => "fitted",
        BoundOrigin::EngineName => "engine name",
        _ => "stored",
    }
}

/// The corners of a shape that is a convex hull.
pub fn hull_corners(shape: &Shape) -> Option<&[Vec3]> {
    let ShapeView::Rapier(shape) = shape.view() else { return None };
    Some(shape.as_convex_polyhedron()?.points())
}

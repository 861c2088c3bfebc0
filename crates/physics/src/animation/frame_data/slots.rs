//! Gives each box of each frame a node, so that frame data is an ordinary clip of an ordinary tree.
//!
//! A node is a *slot*: it has a shape of unit size, which each frame places and sizes, or sizes to nothing. So a figure
//! needs only as many nodes as its fullest frame has boxes, however many frames there are.

use glamx::{Pose3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{Boxes, FrameBox};
use crate::checksum::{Checksum, Summed};
use crate::error::{Error, Result};
use crate::model::{BoxKind, Propagation, Shape, ShapeView, TreeNode, VolumeTree, checked_node_size, checked_pose};

/// Each frame has a key for each slot that it changes, and each test of a figure sizes them all.
const MOST_SLOTS: usize = 1024;

/// Hurt and hit boxes are smaller by this many metres on each side, and by this share of their size. That is more than
/// any sweep's tolerance and the rounding of a time, so two that abut never touch.
const INSET: f32 = 1e-4;
const INSET_SHARE: f32 = 1e-4;

#[derive(Default)]
pub(super) struct Slots {
    /// In the order of the trees' nodes.
    all: Vec<Slot>,
    /// The slots that could hold one box: by its kind, its name, and the checksum of its unit shape.
    alike: FxHashMap<(Option<BoxKind>, String, u64), Vec<usize>>,
}

struct Slot {
    name: String,
    /// `None` for a point.
    shape: Option<(BoxKind, Shape)>,
    /// Where it was first used.
    rest: Pose3,
}

/// A slot's number, and its pose and size in one frame.
pub(super) type Filled = (usize, Pose3, Vec3);

impl Slots {
    /// Gives each point of a frame its slot. They come first, so that a search by name finds a point before a box.
    pub fn add_points(&mut self, frame: &Boxes) -> Result<()> {
        frame.points().try_for_each(|(name, pose)| self.take(name, None, pose, &[]).map(drop))
    }

    /// The slots that a frame fills. More are made if it needs them.
    pub fn fill(&mut self, frame: &Boxes) -> Result<Vec<Filled>> {
        let mut filled = Vec::new();
        for FrameBox { kind, name, pose, shape } in frame.iter() {
            let (unit, size) = unit_and_size(*kind, shape).map_err(|cause| in_node(name, cause))?;
            let (slot, pose) = self.take(name, Some((*kind, unit)), pose, &filled)?;
            filled.push((slot, pose, size));
        }
        for (name, pose) in frame.points() {
            let (slot, pose) = self.take(name, None, pose, &[])?;
            filled.retain(|earlier| earlier.0 != slot);
            filled.push((slot, pose, Vec3::ZERO));
        }
        Ok(filled)
    }

    /// Each of the three trees has every node, so that one clip plays on them all, but only its own kind of shapes.
    pub fn tree(&self, kind: BoxKind) -> Result<VolumeTree> {
        let mut nodes = VolumeTree::builder().for_boxes(kind);
        for Slot { name, shape, rest } in &self.all {
            let node = TreeNode::new(name).at(*rest);
            match shape {
                Some((own, shape)) if *own == kind => nodes.add(None, node.bound(shape.clone(), Propagation::None)),
                _ => nodes.add(None, node),
            };
        }
        nodes.build()
    }

    /// A slot that is not `taken` yet, and the pose once it is checked.
    fn take(
        &mut self,
        name: &str,
        shape: Option<(BoxKind, Shape)>,
        pose: &Pose3,
        taken: &[Filled],
    ) -> Result<(usize, Pose3)> {
        let pose = checked_pose(*pose).map_err(|cause| in_node(name, cause))?;
        let digest = Checksum::of(|sum| shape.as_ref().map(|(_, shape)| shape).add_to(sum));
        let alike = self.alike.entry((shape.as_ref().map(|(kind, _)| *kind), name.to_owned(), digest)).or_default();
        if let Some(&free) = alike.iter().find(|&&slot| taken.iter().all(|it| it.0 != slot)) {
            return Ok((free, pose));
        }
        if self.all.len() == MOST_SLOTS {
            return Err(Error::OverLimit {
                what: "the number of different boxes and points in frame data",
                limit: MOST_SLOTS,
            });
        }
        alike.push(self.all.len());
        self.all.push(Slot { name: name.to_owned(), shape, rest: pose });
        Ok((self.all.len() - 1, pose))
    }
}

/// A shape that boxes of all sizes can share, and this one's size. Any other shape is its own unit.
fn unit_and_size(kind: BoxKind, shape: &Shape) -> Result<(Shape, Vec3)> {
    shape.check()?;
    let inset = |half: Vec3| match kind {
        BoxKind::Push => half,
        BoxKind::Hurt | BoxKind::Hit => (half * (1.0 - INSET_SHARE) - INSET).max(Vec3::ZERO),
    };
    let (unit, size) = match shape.view() {
        ShapeView::Rectangle { half_sides } => (Shape::rectangle(Vec2::ONE), inset(half_sides.extend(0.0))),
        ShapeView::Cuboid { half_sides } => (Shape::cuboid(Vec3::ONE), inset(half_sides)),
        ShapeView::Circle { radius } => (Shape::circle(1.0), Vec3::splat(radius)),
        ShapeView::Sphere { radius } => (Shape::sphere(1.0), Vec3::splat(radius)),
        _ => (shape.clone(), Vec3::ONE),
    };
    Ok((unit, checked_node_size(size)?))
}

fn in_node(name: &str, cause: Error) -> Error {
    Error::InNode { name: name.to_owned(), cause: Box::new(cause) }
}

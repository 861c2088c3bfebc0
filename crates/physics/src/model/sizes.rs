//! Nodes whose shapes are larger or smaller than their tree defines them, as when a cartoon's fist swells.
//!
//! A *size* is a factor along each of a node's own axes, about its origin. It is what is left of a scale once that has
//! moved the nodes under it, so the bones themselves stay rigid.

use glamx::{Pose3, Vec3};

use super::{Envelope, Item, Role, Rounded, Shape, ShapeView, VolumeTree};
use crate::checksum::{Checksum, Summed};
use crate::error::{Error, Result};
use crate::handle::NodeId;

/// A node that is no larger than this along any axis has been scaled to nothing, and its shapes are off.
const NOTHING: f32 = 1e-4;

/// No size may be larger, so that no shape overflows.
const LARGEST: f32 = 1e6;

/// Each node's size at the two ends of a stretch of time, by [`NodeId::index`].
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Sizes(pub [Vec<Vec3>; 2]);

pub(crate) fn checked_node_size(size: Vec3) -> Result<Vec3> {
    match size.abs().to_array().into_iter().find(|factor| !(0.0..=LARGEST).contains(factor)) {
        Some(value) => {
            Err(Error::BadNumber { what: "a node's scale", expected: "finite and at most a million", value })
        }
        None => Ok(size.abs()),
    }
}

/// By how much a size stretches each axis of a frame that is turned so.
fn along_axes(size: Vec3, frame: &Pose3) -> Vec3 {
    Vec3::from_array(Vec3::AXES.map(|axis| (size * (frame.rotation * axis)).length()))
}

impl VolumeTree {
    /// Moves each node by the scales of those above it, and gives each node's size. There is a scale for each pose.
    pub(crate) fn apply_scales(&self, poses: &mut [Pose3], scales: &[Vec3]) -> Result<Vec<Vec3>> {
        let mut sizes: Vec<Vec3> = Vec::with_capacity(poses.len());
        for ((node, pose), &scale) in self.nodes().zip(poses).zip(scales) {
            let above = self.parent(node).map_or(Vec3::ONE, |parent| sizes[parent.index()]);
            pose.translation *= above;
            let inherited = if above == Vec3::ONE { above } else { along_axes(above, pose) };
            sizes.push(checked_node_size(inherited * scale)?);
        }
        Ok(sizes)
    }
}

impl Sizes {
    /// The size at which a node's shapes are tested: halfway between its two. `None` if that is nothing.
    #[inline]
    pub fn of(&self, node: NodeId) -> Option<Vec3> {
        Some(self.0[0][node.index()].midpoint(self.0[1][node.index()])).filter(|size| size.max_element() > NOTHING)
    }

    /// The most, in metres, that any point of a tree's shapes moves from the one end to the other.
    pub fn change(&self, tree: &VolumeTree) -> f32 {
        most_change(tree, |node| self.0[1][node] - self.0[0][node])
    }

    /// The same, from the tree's own sizes to either end.
    pub fn excess(&self, tree: &VolumeTree) -> f32 {
        most_change(tree, |node| (self.0[0][node] - 1.0).abs().max((self.0[1][node] - 1.0).abs()))
    }

    /// An item with an envelope that holds its shape at both ends, and in between.
    pub fn around(&self, item: &Item) -> Item {
        let (mut sized, [first, last]) = (item.clone(), self.0.each_ref().map(|sizes| sizes[item.node.index()]));
        if let (Role::Gate(offset, shape) | Role::Part(offset, shape), false) =
            (&item.role, [first, last] == [Vec3::ONE; 2])
        {
            let (most, centres) = (first.max(last).max_element(), [first, last].map(|size| offset.translation * size));
            let own = shape
                .rounded()
                .unwrap_or(Rounded { half: Vec3::ZERO, radius: Envelope::new(shape, &Pose3::IDENTITY).reach });
            let rounded =
                Rounded { half: own.half * most, radius: own.radius * most + centres[0].distance(centres[1]) };
            let ball = rounded.half.length() + rounded.radius;
            let offset = Pose3::from_parts(centres[1], offset.rotation);
            sized.envelope = Envelope { offset, rounded, ball, reach: ball + centres[1].length() };
        }
        sized
    }
}

fn most_change(tree: &VolumeTree, change_of: impl Fn(usize) -> Vec3) -> f32 {
    let of_item = |item: &Item| {
        let (Role::Gate(offset, shape) | Role::Part(offset, shape)) = &item.role else { return None };
        let change = Some(change_of(item.node.index()).abs().max_element()).filter(|&change| change > 0.0)?;
        Some(change * (offset.translation.length() + Envelope::new(shape, &Pose3::IDENTITY).reach))
    };
    tree.items().iter().filter_map(of_item).fold(0.0, f32::max)
}

impl Summed for Sizes {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(&self.0[0]).add_all(&self.0[1]);
    }
}

impl Shape {
    /// The shape's offset and the shape, as they are tested on a node of this [size](crate::Clip::sample_sizes).
    ///
    /// A shape keeps its kind and its rotation. Each of its own axes grows as the size stretches that axis, and a round
    /// shape's radius by the most of the axes that it is round in.
    pub fn on_node_of_size(&self, offset: &Pose3, size: Vec3) -> (Pose3, Self) {
        let by = along_axes(size, offset);
        let points = |points: &[Vec3]| points.iter().map(|&point| point * by).collect::<Vec<_>>();
        let shape = match self.view() {
            ShapeView::Capsule { half_length, radius } => {
                let (tip, radius) = ((half_length + radius) * by.y, radius * by.x.max(by.z));
                Self::capsule((tip - radius).max(0.0), radius)
            }
            ShapeView::Cuboid { half_sides } => Self::cuboid(half_sides * by),
            ShapeView::Lozenge { half_x, half_z, radius } => Self::lozenge(half_x * by.x, half_z * by.z, radius * by.y),
            ShapeView::Union(members) => Self::union(members.iter().map(|(pose, it)| it.on_node_of_size(pose, by))),
            ShapeView::Mesh { vertices, triangles } => Self::mesh(points(vertices), triangles),
            ShapeView::FilledMesh { vertices, triangles } => Self::filled_mesh(points(vertices), triangles),
            ShapeView::Circle { radius } => Self::circle(radius * by.x.max(by.y)),
            ShapeView::Capsule2d { half_length, radius } => {
                Self::capsule_2d(((half_length + radius) * by.y - radius * by.x).max(0.0), radius * by.x)
            }
            ShapeView::Rectangle { half_sides } => Self::rectangle(half_sides * by.truncate()),
            ShapeView::Polygon(_) | ShapeView::Chain(_) | ShapeView::Tiles { .. } => self.stretched_2d(by.truncate()),
            _ => self.scaled(by.max_element()),
        };
        (Pose3::from_parts(offset.translation * size, offset.rotation), shape)
    }
}

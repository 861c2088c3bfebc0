//! A binary tree of oriented boxes over the triangles of a mesh in a volume tree.
//!
//! Each box follows the principal axes of the corners under it, unless the plain axes give a
//! smaller one. Pieces are split at the median along the box's longest side.

use glamx::{DMat3, DVec3, Mat3, Pose3, Quat, Vec3};
use rapier3d::parry::math::MatExt;

use crate::model::{box_corners, extent_of};

#[derive(Debug)]
pub(crate) struct BoxTree {
    /// In depth-first order, so that a node's first child follows it.
    nodes: Vec<OrientedBox>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct OrientedBox {
    pub pose: Pose3,
    pub half: Vec3,
    pub branch: Branch,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Branch {
    Piece(u32),
    /// The children are the next node and this one.
    Fork(u32),
}

impl BoxTree {
    /// Builds the tree over at least one triangle.
    pub fn new(pieces: &[[Vec3; 3]]) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(2 * pieces.len()) };
        let mut order: Vec<u32> = (0..pieces.len() as u32).collect();
        tree.grow(pieces, &mut order);
        tree
    }

    #[inline]
    pub fn node(&self, index: usize) -> &OrientedBox {
        &self.nodes[index]
    }

    /// The corners of an axis-aligned box around the boxes down to this depth.
    pub fn extent(&self, depth: Option<u32>) -> (Vec3, Vec3) {
        let mut corners = Vec::new();
        let mut open = vec![(0, 0)];
        while let Some((index, level)) = open.pop() {
            let node = self.node(index);
            match node.branch {
                Branch::Fork(second) if depth != Some(level) => {
                    open.extend([(index + 1, level + 1), (second as usize, level + 1)]);
                }
                _ => corners.extend(box_corners(&node.pose, -node.half, node.half)),
            }
        }
        extent_of(corners.into_iter())
    }

    fn grow(&mut self, pieces: &[[Vec3; 3]], order: &mut [u32]) {
        let (pose, half) = fit(order.iter().flat_map(|&piece| pieces[piece as usize]));
        let index = self.nodes.len();
        self.nodes.push(OrientedBox { pose, half, branch: Branch::Piece(order[0]) });
        if order.len() == 1 {
            return;
        }
        let axis = pose.rotation * Vec3::AXES[half.max_position()];
        let along = |piece: &u32| pieces[*piece as usize].iter().sum::<Vec3>().dot(axis);
        let middle = order.len() / 2;
        order.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)).then(a.cmp(b)));
        let (first, second) = order.split_at_mut(middle);
        self.grow(pieces, first);
        self.nodes[index].branch = Branch::Fork(self.nodes.len() as u32);
        self.grow(pieces, second);
    }
}

fn fit(points: impl Iterator<Item = Vec3> + Clone) -> (Pose3, Vec3) {
    let around = |rotation: Quat| {
        let inverse = Mat3::from_quat(rotation.inverse());
        let (min, max) = extent_of(points.clone().map(|point| inverse * point));
        // Padding beyond rounding error keeps every piece inside, so the tree never changes a result.
        let padding = 1e-6 + 2e-6 * min.abs().max(max.abs()).max_element();
        let (min, max) = (min / 2.0, max / 2.0);
        (Pose3::from_parts(rotation * (min + max), rotation), max - min + padding)
    };
    let area = |half: Vec3| half.x * half.y + half.y * half.z + half.z * half.x;
    let aligned = around(Quat::IDENTITY);
    match principal_axes(points.clone()).map(around) {
        Some(oriented) if area(oriented.1) < area(aligned.1) => oriented,
        _ => aligned,
    }
}

fn principal_axes(points: impl Iterator<Item = Vec3> + Clone) -> Option<Quat> {
    let points = points.map(|point| point.as_dvec3());
    let (sum, count) = points.clone().fold((DVec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    let spread = points
        .map(|point| point - sum / count)
        .fold(DMat3::ZERO, |spread, d| spread + DMat3::from_cols(d * d.x, d * d.y, d * d.z));
    let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
    let axes = (trace > 0.0).then(|| (spread / trace).symmetric_eigen().eigenvectors)?;
    let x = axes.z_axis.try_normalize()?;
    let z = x.cross(axes.y_axis).try_normalize()?;
    Some(glamx::DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize().as_quat())
}

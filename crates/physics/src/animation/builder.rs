//! Makes a clip from keys.

use std::ops::Range;

use glamx::{Pose3, Vec3};

use super::clip::Labels;
use super::keys::{Keys, NodeKeys};
use super::{Clip, Extras};
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::model::{Placement, Target, VolumeTree, checked_node_size, checked_size};

/// No key may put a node further than this from its parent, in metres, or the way between two could overflow.
const FARTHEST: f32 = 1e18;

/// Collects the keys of a [`Clip`]. Start one with [`Clip::builder`].
///
/// Between two keys a node goes in a line, and turns by the shortest arc. Two keys at one time make a *cut*: a jump
/// that sweeps nothing. A node holds its first and last keys beyond them, and one with no keys stays at rest.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClipBuilder {
    tree: VolumeTree,
    nodes: Vec<NodeKeys>,
    duration: Option<f32>,
    labels: Labels,
    /// The first fault in what it was given.
    fault: Option<Error>,
}

impl ClipBuilder {
    pub(super) fn new(tree: &VolumeTree) -> Self {
        let nodes = vec![NodeKeys::default(); tree.nodes().len()];
        Self { tree: tree.clone(), nodes, duration: None, labels: Labels::default(), fault: None }
    }

    /// Adds keys for one node, after any that it has. Each is a time in seconds, and a position, a rotation or both,
    /// relative to the node's parent.
    pub fn keys(mut self, node: NodeId, keys: impl IntoIterator<Item = (f32, impl Placement)>) -> Self {
        let added =
            self.tree.check(node).and_then(|()| keys.into_iter().try_for_each(|(at, key)| self.add(node, at, key)));
        Self { fault: self.fault.or(added.err()), ..self }
    }

    /// Adds a key for every node at one time, as [`pose_tree`](crate::HitWorld::pose_tree) takes them.
    pub fn poses(mut self, time: f32, poses: &[Pose3]) -> Self {
        let added = match self.nodes.len() {
            nodes if nodes != poses.len() => Err(Error::WrongPoseCount { nodes, poses: poses.len() }),
            _ => self.tree.nodes().zip(poses).try_for_each(|(node, &pose)| self.add(node, time, pose)),
        };
        Self { fault: self.fault.or(added.err()), ..self }
    }

    /// The same with a scale for each node, as [`pose_scaled_tree`](crate::HitWorld::pose_scaled_tree) takes them.
    pub fn scaled_poses(self, time: f32, poses: &[Pose3], scales: &[Vec3]) -> Self {
        let (tree, mut moved) = (self.tree.clone(), poses.to_vec());
        let sizes = match [poses.len(), scales.len()].into_iter().find(|&count| count != self.nodes.len()) {
            Some(poses) => Err(Error::WrongPoseCount { nodes: self.nodes.len(), poses }),
            None => tree.apply_scales(&mut moved, scales),
        };
        match sizes {
            Ok(sizes) => tree
                .nodes()
                .zip(sizes)
                .fold(self.poses(time, &moved), |clip, (node, size)| clip.sizes(node, [(time, size)])),
            Err(cause) => Self { fault: self.fault.or(Some(cause)), ..self },
        }
    }

    /// Adds keys for the size of one node's own shapes: how many times as large they are along each of its axes. At
    /// zero they are off. The nodes under it have sizes and positions of their own.
    pub fn sizes(mut self, node: NodeId, keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        let added = self.tree.check(node).and_then(|()| {
            let sizes = &mut self.nodes[node.index()].sizes;
            let added = keys.into_iter().try_for_each(|(time, size)| push(sizes, time, checked_node_size(size)?));
            added.map_err(|cause| self.in_node(node, cause))
        });
        Self { fault: self.fault.or(added.err()), ..self }
    }

    /// Sets how many seconds it lasts. The default is the time of its last key.
    pub fn duration(self, seconds: f32) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// Sets its [`name`](Clip::name).
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.labels.name = name.into();
        self
    }

    /// Sets its [`attack_windows`](Clip::attack_windows).
    pub fn attack_windows(mut self, windows: impl Into<Vec<Range<f32>>>) -> Self {
        self.labels.attack_windows = windows.into();
        self
    }

    /// Sets its [`extras`](Clip::extras).
    pub fn extras(mut self, extras: Extras) -> Self {
        self.labels.extras = extras;
        self
    }

    /// Makes the clip.
    ///
    /// # Errors
    ///
    /// - [`Error::InNode`] for a key whose time is not finite or is before that of the last, or that is no valid pose
    ///   or size.
    /// - [`Error::NoSuchNode`] or [`Error::WrongPoseCount`] for keys that are not for this tree.
    /// - [`Error::BadNumber`] for a duration that is negative or not finite.
    pub fn build(self) -> Result<Clip> {
        self.fault.map_or(Ok(()), Err)?;
        let ends = self.nodes.iter().flat_map(|it| {
            [
                it.positions.last().map(|key| key.0),
                it.rotations.last().map(|key| key.0),
                it.sizes.last().map(|key| key.0),
            ]
        });
        let duration = self.duration.unwrap_or_else(|| ends.flatten().fold(0.0, f32::max));
        let keys = Keys::new(
            self.tree.parents(),
            self.tree.rest_poses(),
            checked_size(duration, "a clip's duration")?,
            &self.nodes,
            &[],
        );
        Ok(Clip::new(keys, self.labels))
    }

    fn add(&mut self, node: NodeId, time: f32, key: impl Placement) -> Result<()> {
        let NodeKeys { positions, rotations, .. } = &mut self.nodes[node.index()];
        let added = Target::new(key, &Pose3::IDENTITY).and_then(|Target { pose, gives_position, gives_rotation }| {
            let value = pose.translation.abs().max_element();
            if value > FARTHEST {
                return Err(Error::BadNumber { what: "a key's position", expected: "within 10¹⁸ m", value });
            }
            gives_position.then(|| push(positions, time, pose.translation)).transpose()?;
            gives_rotation.then(|| push(rotations, time, pose.rotation)).transpose().map(drop)
        });
        added.map_err(|cause| self.in_node(node, cause))
    }

    fn in_node(&self, node: NodeId, cause: Error) -> Error {
        Error::InNode { name: self.tree.name(node).unwrap_or_default().to_owned(), cause: Box::new(cause) }
    }
}

fn push<T>(keys: &mut Vec<(f32, T)>, time: f32, value: T) -> Result<()> {
    let expected = match keys.last() {
        _ if !time.is_finite() => "finite",
        Some(last) if time < last.0 => "no earlier than that of the key before it",
        _ => {
            keys.push((time, value));
            return Ok(());
        }
    };
    Err(Error::BadNumber { what: "the time of a key", expected, value: time })
}

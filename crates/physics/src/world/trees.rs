//! Posing volume trees, and switching their parts.

use glamx::Pose3;

use super::HitWorld;
use crate::error::{Error, Result};
use crate::handle::{NodeId, VolumeId};
use crate::model::{Placement, TreePose, VolumeTree};

impl HitWorld {
    /// The definition of a volume that is a tree.
    pub fn tree(&self, volume: VolumeId) -> Option<&VolumeTree> {
        Some(&self.volume(volume)?.tree()?.tree)
    }

    /// A node's pose in the world, with every move so far.
    pub fn node_pose(&self, volume: VolumeId, node: NodeId) -> Option<Pose3> {
        self.volume(volume)?.tree()?.check(node).ok()?;
        Some(self.state.store.node_pose(volume.slot, node))
    }

    /// Sets where a node is, relative to its parent, at the end of the next step.
    pub fn pose_node(&mut self, volume: VolumeId, node: NodeId, place: impl Placement) -> Result<()> {
        self.edit_tree(volume, |tree| {
            let current = tree.poses.get(node.index()).ok_or(Error::NoSuchNode(node))?;
            tree.set(node, place.applied_to(current))
        })
    }

    /// Sets every node's pose relative to its parent, by [`NodeId::index`].
    pub fn pose_tree(&mut self, volume: VolumeId, poses: &[Pose3]) -> Result<()> {
        self.edit_tree(volume, |tree| tree.set_all(poses))
    }

    /// Switches one node's bound and mesh off or on for this volume alone: a broken shield.
    ///
    /// The node's children stay as they are, unless it is their gate: one that is off lets nothing through.
    pub fn set_part_enabled(&mut self, volume: VolumeId, node: NodeId, enabled: bool) -> Result<()> {
        self.edit_tree(volume, |tree| tree.switch(node, enabled))
    }

    fn edit_tree(&mut self, volume: VolumeId, edit: impl FnOnce(&mut TreePose) -> Result<()>) -> Result<()> {
        self.state.store.find_volume(volume)?;
        self.state.store.edit_tree(volume.slot, edit).ok_or(Error::NotATree(volume))?
    }
}

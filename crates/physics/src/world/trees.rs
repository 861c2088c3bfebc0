//! Posing volume trees, and switching their parts.

use glamx::Pose3;

use super::HitWorld;
use crate::error::{Error, Result};
use crate::handle::{NodeId, VolumeId};
use crate::model::{Placement, VolumeTree, checked_pose};
use crate::state::State;

impl HitWorld {
    /// The definition of a volume that is a tree.
    pub fn tree(&self, volume: VolumeId) -> Option<&VolumeTree> {
        self.volume(volume)?.tree()
    }

    /// A node's pose in the world, with every move so far.
    pub fn node_pose(&self, volume: VolumeId, node: NodeId) -> Option<Pose3> {
        self.volume(volume)?.tree()?.check(node).ok()?;
        Some(self.state.poses.node_pose(&self.state.store, volume.slot, node))
    }

    /// Sets where a node is, relative to its parent, at the end of the next step.
    pub fn pose_node(&mut self, volume: VolumeId, node: NodeId, place: impl Placement) -> Result<()> {
        self.find_tree(volume)?.check(node)?;
        let State { store, poses, .. } = &mut self.state;
        let bones = poses.bones(volume.slot).ok_or(Error::NotATree(volume))?;
        let pose = checked_pose(place.applied_to(&bones.end()[node.index()]))?;
        poses.pose_bone(store, volume.slot, node, pose);
        Ok(())
    }

    /// Sets every node's pose relative to its parent, by [`NodeId::index`].
    pub fn pose_tree(&mut self, volume: VolumeId, poses: &[Pose3]) -> Result<()> {
        self.state.store.find_volume(volume)?;
        self.state.poses.pose_bones(&self.state.store, volume.slot, poses)
    }

    /// Switches one node's bound and mesh off or on for this volume alone: a broken shield.
    ///
    /// The node's children stay as they are, unless it is their gate: one that is off lets nothing through.
    pub fn set_part_enabled(&mut self, volume: VolumeId, node: NodeId, enabled: bool) -> Result<()> {
        self.find_tree(volume)?.check(node)?;
        self.state.store.switch_node(volume.slot, node, enabled);
        Ok(())
    }

    pub(super) fn find_tree(&self, volume: VolumeId) -> Result<&VolumeTree> {
        self.state.store.find_volume(volume)?.tree().ok_or(Error::NotATree(volume))
    }
}

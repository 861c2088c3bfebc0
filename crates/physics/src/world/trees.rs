//! Posing volume trees, playing clips on them, and switching their parts.

use glamx::{Pose3, Vec3};
use smallvec::smallvec;

use super::{Arena, HitWorld};
use crate::animation::Playback;
use crate::error::{Error, Result};
use crate::geometry::{Path, PosedTree, VolumePath, VolumeShape};
use crate::handle::{ActorId, NodeId, VolumeId, Weapon};
use crate::model::{Placement, VolumeTree, checked_pose, checked_size, scaled_pose};
use crate::poses::{Bones, Cut, RootMotion, RootRule};
use crate::state::State;
use crate::tracks::Frames;

impl HitWorld {
    /// The definition of a volume that is a tree, as it was given: the volume's scale has no bearing on it.
    pub fn tree(&self, volume: VolumeId) -> Option<&VolumeTree> {
        Some(self.volume(volume)?.tree()?.unscaled())
    }

    /// A node's pose in the world, with every move so far.
    pub fn node_pose(&self, volume: VolumeId, node: NodeId) -> Option<Pose3> {
        self.volume(volume)?.tree()?.check(node).ok()?;
        Some(self.state.poses.node_pose(&self.state.store, volume.slot, node))
    }

    /// Has a tree play a [`Clip`](crate::Clip) as the world steps, from a cut to its first pose. It loops, unless it
    /// came from [`once`](crate::Clip::once). A [`Playback`] sets its speed, its start, its end and its fade.
    ///
    /// Sweeps, queries and the history follow it from key to key, so its hurtboxes are exact at any step rate. While
    /// nothing is near the tree, it is not sampled. It plays until the tree is given another clip, or a pose.
    ///
    /// Given an actor, it plays on each of its trees that the clip fits, as [frame data](crate::FrameData) must.
    ///
    /// It is swept exactly for up to 8 loops in a step. The jump at the end of a loop sweeps nothing.
    ///
    /// # Errors
    ///
    /// - [`Error::ClipDoesNotFit`] if the clip was made for a tree with other nodes.
    /// - [`Error::BadNumber`] if a number of the playback is negative or not finite, or it ends before it starts.
    /// - [`Error::NotATree`] or [`Error::NothingToPose`] if there is no tree, and an error if it has been removed.
    #[doc(alias = "animate")]
    pub fn play<'a>(&mut self, figure: impl Into<Weapon>, playback: impl Into<Playback<'a>>) -> Result<()> {
        let (figure, playback) = (figure.into(), playback.into());
        let actor = self.actor_of_weapon(figure)?;
        let trees = match figure {
            Weapon::Volume(volume) => smallvec![volume],
            Weapon::Actor(_) => self.trees_for(actor, playback.clip)?,
        };
        let State { store, poses, .. } = &mut self.state;
        trees.iter().try_for_each(|volume| poses.play(store, volume.slot, Cut::own(playback), None))
    }

    /// The number of the [sprite](crate::Boxes::sprite) to draw an actor with: that of the frame which the last step
    /// played. `None` if it plays no frame data.
    #[doc(alias = "frame")]
    pub fn sprite(&self, actor: ActorId) -> Option<u32> {
        self.volumes(actor).find_map(|volume| self.state.poses.bones(volume.slot)?.playhead()?.sprite())
    }

    /// How many seconds into its clip a tree is, to draw it by. `None` if it plays none.
    pub fn clip_time(&self, volume: VolumeId) -> Option<f32> {
        Some(self.volume(volume).and_then(|_| self.state.poses.bones(volume.slot))?.playhead()?.time())
    }

    /// Replaces `poses` with each node's present pose relative to its parent, to draw the tree by. Unlike a clip's own
    /// samples, they show fades too.
    ///
    /// # Errors
    ///
    /// If the volume has been removed or is no tree.
    pub fn tree_poses(&self, volume: VolumeId, poses: &mut Vec<Pose3>) -> Result<()> {
        let (tree, bones) =
            (self.find_tree(volume)?, self.state.poses.bones(volume.slot).ok_or(Error::NotATree(volume))?);
        *poses = bones.figure(1.0, tree.scale()).poses;
        Ok(())
    }

    /// Sets what becomes of the [root motion](crate::Clip::with_root_motion) of the clips that a tree plays.
    ///
    /// # Errors
    ///
    /// If the volume has been removed or is no tree, or a radius is negative or not finite.
    pub fn set_root_motion(&mut self, volume: VolumeId, motion: RootMotion) -> Result<()> {
        let tree = self.find_tree(volume)?;
        if let RootMotion::StoppedBy { radius, .. } = motion {
            checked_size(radius, "the radius for root motion")?;
        }
        let rest = tree.rest_poses();
        let posed = PosedTree { tree, off: &[], start: rest, end: rest, sizes: None, stretch: None, only: None };
        let path = Path::first(&Pose3::IDENTITY, &Pose3::IDENTITY, None);
        let height =
            VolumePath { shape: VolumeShape::Tree(posed), path }.bounds().map_or(0.0, |it| it.min.y.midpoint(it.max.y));
        self.state.poses.set_root_rule(volume.slot, RootRule { motion, height });
        Ok(())
    }

    /// How far a tree's [root motion](crate::Clip::with_root_motion) went in the last step, in the world.
    pub fn root_motion(&self, volume: VolumeId) -> Option<Vec3> {
        self.volume(volume)?.tree().map(|_| self.state.poses.travelled(volume.slot))
    }

    /// Sets where a node is, relative to its parent, at the end of the next step.
    ///
    /// # Errors
    ///
    /// If the volume has been removed or is no tree, the tree has no such node, or the pose is not valid.
    pub fn pose_node(&mut self, volume: VolumeId, node: NodeId, place: impl Placement) -> Result<()> {
        let tree = self.find_tree(volume)?;
        let scale = tree.check(node).map(|()| tree.scale())?;
        let State { store, poses, .. } = &mut self.state;
        let current = poses.bones(volume.slot).ok_or(Error::NotATree(volume))?.pose(node);
        let unscaled = scaled_pose(&current, scale.recip());
        let given = place.applied_to(&unscaled);
        // A position that stays must not be rounded by scaling it there and back.
        let position =
            if given.translation == unscaled.translation { current.translation } else { given.translation * scale };
        let pose = checked_pose(Pose3::from_parts(position, given.rotation))?;
        poses.pose_bone(store, volume.slot, node, pose);
        Ok(())
    }

    /// Sets every node's pose relative to its parent, by [`NodeId::index`], for the end of the next step.
    ///
    /// It ends any clip that the tree was [playing](Self::play), and sweeps from where that had got to.
    ///
    /// # Errors
    ///
    /// If the volume has been removed or is no tree, a pose is not valid, or there is not exactly one for each node.
    pub fn pose_tree(&mut self, volume: VolumeId, poses: &[Pose3]) -> Result<()> {
        self.state.store.find_volume(volume)?;
        self.state.poses.pose_bones(&self.state.store, volume.slot, poses, None)
    }

    /// Like [`pose_tree`](Self::pose_tree), with a scale for each node as an engine has it.
    ///
    /// A scale moves the nodes under its node, and sizes the parts on them all. A part that is scaled to nothing is
    /// off. The next `pose_tree` takes the scales back to 1.
    ///
    /// A part that changes its size is swept at sizes 2 mm apart, at most 32 in a step. Under an uneven scale a shape
    /// keeps its kind, and a radius takes the largest factor of the axes that it is round in.
    ///
    /// # Errors
    ///
    /// As for [`pose_tree`](Self::pose_tree), and if there is not one finite scale for each node.
    #[doc(alias = "squash", alias = "stretch")]
    pub fn pose_scaled_tree(&mut self, volume: VolumeId, poses: &[Pose3], scales: &[Vec3]) -> Result<()> {
        let tree = self.find_tree(volume)?;
        tree.check_poses(poses)?;
        if scales.len() != poses.len() {
            return Err(Error::WrongPoseCount { nodes: poses.len(), poses: scales.len() });
        }
        let mut poses = poses.iter().map(|&pose| checked_pose(pose)).collect::<Result<Vec<_>>>()?;
        let sizes = tree.apply_scales(&mut poses, scales)?;
        self.state.poses.pose_bones(&self.state.store, volume.slot, &poses, Some(sizes))
    }

    /// Like [`pose_tree`](Self::pose_tree), but with no sweep: a cut from one clip to another.
    ///
    /// Actors that are attached to its nodes are teleported too. Poses that are given later, before the same step, are
    /// swept to from these.
    ///
    /// # Errors
    ///
    /// As for [`pose_tree`](Self::pose_tree).
    #[doc(alias = "cut", alias = "snap")]
    pub fn teleport_tree(&mut self, volume: VolumeId, poses: &[Pose3]) -> Result<()> {
        let mut poses = poses.to_vec();
        Bones::make_fit(self.find_tree(volume)?, &mut poses)?;
        self.state.poses.reset_sizes(&self.state.store, volume.slot);
        self.state.teleport_tree(volume.slot, &poses);
        Ok(())
    }

    /// How many times as large as its definition a tree volume is.
    pub fn scale(&self, volume: VolumeId) -> Option<f32> {
        Some(self.volume(volume)?.tree()?.scale())
    }

    /// Scales a tree volume about its origin, as for a giant. At a `scale` of 1 it has its definition's size.
    ///
    /// Poses are still given at the definition's size, so the same clips play. Actors on its nodes follow them, and
    /// keep their own size and offset. In the next step the parts have their new size, and the bones sweep to their new
    /// places. The tree is built again at that size, which for large meshes takes a while.
    ///
    /// # Errors
    ///
    /// If the volume has been removed or is no tree, or the scale is not finite and above zero.
    pub fn set_scale(&mut self, volume: VolumeId, scale: f32) -> Result<()> {
        let old = self.find_tree(volume)?;
        if scale == old.scale() {
            return Ok(());
        }
        let (tree, bones) = (old.at_scale(scale)?, self.state.poses.bones(volume.slot).ok_or(Error::NotATree(volume))?);
        if bones.playhead().is_some() {
            self.state.store.rescale(volume.slot, tree);
            self.state.poses.rescale_clip(&self.state.store, volume.slot, scale);
            return Ok(());
        }
        let mut poses: Vec<Pose3> = bones.end().iter().map(|pose| scaled_pose(pose, old.scale().recip())).collect();
        Bones::make_fit(&tree, &mut poses)?;
        self.state.rescale(volume.slot, tree, &poses);
        Ok(())
    }

    /// Switches a node and all under it off or on for this volume alone: a severed arm.
    ///
    /// # Errors
    ///
    /// If the volume has been removed or is no tree, or the tree has no such node.
    #[doc(alias = "dismember")]
    pub fn set_limb_enabled(&mut self, volume: VolumeId, limb: NodeId, enabled: bool) -> Result<()> {
        let tree = self.find_tree(volume)?.clone();
        tree.check(limb)?;
        let nodes = tree.nodes().filter(|&node| tree.with_ancestors(node).any(|above| above == limb));
        nodes.for_each(|node| self.state.store.switch_node(volume.slot, node, enabled));
        Ok(())
    }

    /// Switches one node's bound and mesh off or on for this volume alone: a broken shield.
    ///
    /// The node's children stay as they are, unless it is their gate: one that is off lets nothing through.
    ///
    /// # Errors
    ///
    /// If the volume has been removed or is no tree, or the tree has no such node.
    pub fn set_part_enabled(&mut self, volume: VolumeId, node: NodeId, enabled: bool) -> Result<()> {
        self.find_tree(volume)?.check(node)?;
        self.state.store.switch_node(volume.slot, node, enabled);
        Ok(())
    }

    pub(super) fn find_tree(&self, volume: VolumeId) -> Result<&VolumeTree> {
        self.state.store.find_volume(volume)?.tree().ok_or(Error::NotATree(volume))
    }
}

//! How a volume moves relative to its actor: its offset, its bones, and where a restart sweeps it from.

use glamx::Pose3;

use super::Poses;
use super::chain::Link;
use crate::checksum::Checksum;
use crate::error::{Error, Result};
use crate::geometry::product;
use crate::handle::{ActorSlot, NodeId, VolumeSlot};
use crate::model::{Target, VolumeTree, are_clean, checked_pose, is_near, scaled_pose};
use crate::store::Store;

/// A restart from within this of its actor's pose, in metres and in a quaternion's parts, is from that pose.
const SAME_POSE: f32 = 1e-3;

/// Each node of a tree relative to its parent, by [`NodeId::index`].
#[derive(Clone, Debug)]
pub(crate) struct Bones {
    /// Empty while no bone has been posed since the last step.
    start: Vec<Pose3>,
    end: Vec<Pose3>,
    /// The [stretch](crate::model::TreeReach::stretch) of each, where it is known.
    stretches: [Option<f32>; 2],
}

impl Bones {
    /// The tree in these poses, or else at rest.
    pub fn new(tree: &VolumeTree, poses: Option<&[Pose3]>) -> Result<Self> {
        let mut bones = Self { start: Vec::new(), end: tree.rest_poses().to_vec(), stretches: [Some(0.0); 2] };
        poses.map(|poses| bones.set_all(tree, poses)).transpose()?;
        bones.stand();
        Ok(bones)
    }

    /// The same slice as [`end`](Self::end) if no bone has been posed.
    #[inline]
    pub fn start(&self) -> &[Pose3] {
        if self.start.is_empty() { &self.end } else { &self.start }
    }

    #[inline]
    pub fn end(&self) -> &[Pose3] {
        &self.end
    }

    /// The most that they stretch the tree during the step, if that is known.
    #[inline]
    pub fn stretch(&self) -> Option<f32> {
        Some(self.stretches[0]?.max(self.stretches[1]?))
    }

    /// Has the step start from the end poses.
    fn stand(&mut self) {
        self.start.clear();
        self.stretches[0] = self.stretches[1];
    }

    fn set(&mut self, node: NodeId, pose: Pose3) {
        if self.start.is_empty() {
            self.start.extend_from_slice(&self.end);
        }
        if std::mem::replace(&mut self.end[node.index()], pose).translation != pose.translation {
            self.stretches[1] = None;
        }
    }

    fn set_all(&mut self, tree: &VolumeTree, poses: &[Pose3]) -> Result<()> {
        // Copying first and checking the copy waits for memory only once. It goes after any start poses.
        let spare = self.start.len();
        self.start.extend_from_slice(poses);
        Self::make_fit(tree, &mut self.start[spare..]).inspect_err(|_| self.start.truncate(spare))?;
        self.end_at_spare(tree, spare);
        Ok(())
    }

    /// Takes the poses that follow the first `spare` start poses for the end.
    #[inline]
    fn end_at_spare(&mut self, tree: &VolumeTree, spare: usize) {
        if spare > 0 {
            self.end.clear();
            self.end.extend(self.start.drain(spare..));
        } else {
            std::mem::swap(&mut self.start, &mut self.end);
        }
        self.stretches[1] = Some(tree.reach().stretch(&self.end));
    }

    /// Checks the poses that a game gives for a tree, and brings them to its scale.
    #[inline]
    pub fn make_fit(tree: &VolumeTree, poses: &mut [Pose3]) -> Result<()> {
        if poses.len() != tree.nodes().len() {
            return Err(Error::WrongPoseCount { nodes: tree.nodes().len(), poses: poses.len() });
        }
        if tree.scale() != 1.0 {
            poses.iter_mut().for_each(|pose| *pose = scaled_pose(pose, tree.scale()));
        }
        if are_clean(poses) {
            Ok(())
        } else {
            poses.iter_mut().try_for_each(|pose| checked_pose(*pose).map(|it| *pose = it))
        }
    }
}

/// Where the actor of a restarted volume is taken to begin the step.
#[derive(Clone)]
pub(super) enum Restart {
    /// With each link of its chain at one of these poses, so that a held sword follows the arm's arc from there.
    Links(Vec<Pose3>),
    /// At this pose in the world. It is attached, and nothing is known of where its carriers and bones were then.
    Pose(Pose3),
}

/// What few volumes need.
#[derive(Clone, Default)]
pub(super) struct VolumeMotion {
    bones: Option<Bones>,
    /// The offset at the start of the step, if it has been set since.
    start_offset: Option<Pose3>,
    restart: Option<Restart>,
    /// Whether it is in the list of moved volumes.
    listed: bool,
}

impl VolumeMotion {
    pub fn end_step(&mut self) {
        self.start_from_here();
        (self.restart, self.listed) = (None, false);
    }

    /// Adds it to a checksum, for a volume that ends the step at this offset.
    pub fn add_with_offset_to(&self, offset: &Pose3, sum: &mut Checksum) {
        sum.add(offset).add(self.start_offset.filter(|start| start != offset));
        if let Some(bones) = &self.bones {
            sum.add_all(bones.end()).add_all(if bones.start() == bones.end() { &[] } else { bones.start() });
        }
        match &self.restart {
            None => sum.add(0u8),
            Some(Restart::Links(links)) => sum.add(1u8).add_all(links),
            Some(Restart::Pose(pose)) => sum.add(2u8).add(pose),
        };
    }

    #[cfg(feature = "validate")]
    pub fn add_every_field_to(&self, offset: &Pose3, sum: &mut Checksum) {
        self.add_with_offset_to(offset, sum);
        sum.add(self.listed).add(self.start_offset);
        sum.add(self.bones.as_ref().map(|bones| (bones.start.len(), bones.stretches)));
    }

    fn start_from_here(&mut self) {
        self.start_offset = None;
        self.bones.iter_mut().for_each(Bones::stand);
    }
}

/// Offsets and bones.
impl Poses {
    pub fn add_volume(&mut self, volume: VolumeSlot, offset: Pose3, bones: Option<Bones>) {
        *self.offsets.row(volume) = offset;
        self.replace_bones(volume, bones);
    }

    pub fn remove_volume(&mut self, volume: VolumeSlot) {
        self.volume_motions.take(volume);
        self.volume_shadow.note(volume);
    }

    #[inline]
    pub fn offset(&self, volume: VolumeSlot) -> &Pose3 {
        &self.offsets[volume]
    }

    /// A volume's pose in the world, with every edit so far.
    pub fn volume_pose(&self, store: &Store, volume: VolumeSlot) -> Pose3 {
        self.end(store, store.volume(volume).actor()) * self.offsets[volume]
    }

    #[inline]
    pub fn bones(&self, volume: VolumeSlot) -> Option<&Bones> {
        self.volume_motions.value(volume)?.bones.as_ref()
    }

    pub fn set_offset(&mut self, store: &Store, volume: VolumeSlot, target: &Target) {
        let (before, after) = (self.offsets[volume], target.over(&self.offsets[volume]));
        if after != before {
            self.offsets[volume] = after;
            self.move_volume(store, volume).start_offset.get_or_insert(before);
        }
    }

    /// Gives a volume other bones, or none, which stand still in the coming step.
    pub fn replace_bones(&mut self, volume: VolumeSlot, bones: Option<Bones>) {
        self.volume_shadow.note(volume);
        if bones.is_some() || self.bones(volume).is_some() {
            self.volume_motions.row(volume).get_or_insert_default().bones = bones;
        }
    }

    pub fn pose_bone(&mut self, store: &Store, volume: VolumeSlot, node: NodeId, pose: Pose3) {
        self.move_volume(store, volume).bones.iter_mut().for_each(|bones| bones.set(node, pose));
    }

    pub fn pose_bones(&mut self, store: &Store, volume: VolumeSlot, poses: &[Pose3]) -> Result<()> {
        let bones = self.volume_motions.value_mut(volume).and_then(|motion| motion.bones.as_mut());
        let (bones, tree) = bones.zip(store.volume(volume).tree()).ok_or(Error::NotATree(store.volume_id(volume)))?;
        bones.set_all(tree, poses)?;
        self.move_volume(store, volume);
        Ok(())
    }

    /// Ends a tree's step at poses that have been [made to fit](Bones::make_fit) it.
    pub fn put_bones(&mut self, store: &Store, volume: VolumeSlot, poses: &[Pose3]) {
        if let Some((bones, tree)) = self.move_volume(store, volume).bones.as_mut().zip(store.volume(volume).tree()) {
            let spare = bones.start.len();
            bones.start.extend_from_slice(poses);
            bones.end_at_spare(tree, spare);
        }
    }

    /// For a tree that has other lengths at rest now.
    pub fn forget_start_stretch(&mut self, volume: VolumeSlot) {
        let bones = self.volume_motions.value_mut(volume).and_then(|motion| motion.bones.as_mut());
        if let Some(bones) = bones {
            bones.stretches[0] = None;
        }
        self.volume_shadow.note(volume);
    }

    /// Has a tree's bones start the step at their end poses.
    pub fn stand_bones(&mut self, store: &Store, volume: VolumeSlot) {
        self.move_volume(store, volume).bones.iter_mut().for_each(Bones::stand);
        self.attached_to_bones(store, volume).into_iter().for_each(|actor| self.renew_restarts(store, actor));
    }

    /// Whether the volume has been shifted, posed or restarted since the last step.
    #[inline]
    pub(super) fn has_own_motion(&self, volume: VolumeSlot) -> bool {
        self.volume_motions.value(volume).is_some_and(|motion| motion.listed)
    }

    #[inline]
    pub(super) fn offset_link(&self, volume: VolumeSlot, stands: bool) -> Link<'_> {
        let start = self.volume_motions.value(volume).and_then(|motion| motion.start_offset.as_ref());
        Link::new(start.unwrap_or(&self.offsets[volume]), &self.offsets[volume], stands)
    }

    fn move_volume(&mut self, store: &Store, volume: VolumeSlot) -> &mut VolumeMotion {
        self.mark_moved(store.volume(volume).actor());
        let motion = self.volume_motions.row(volume).get_or_insert_default();
        if !std::mem::replace(&mut motion.listed, true) {
            self.moved_volumes.push(volume);
        }
        motion
    }
}

/// Restarts.
impl Poses {
    /// Has the coming step sweep a volume from its present offset and bones, with its actor at `from` or
    /// where it is now.
    pub fn restart(&mut self, store: &Store, volume: VolumeSlot, from: Option<&Target>) {
        let actor = store.volume(volume).actor();
        let now = self.end(store, actor);
        let restart = match from.map(|from| from.over(&now)) {
            Some(from) if !self.is_attached(actor) => Restart::Links(vec![from]),
            Some(from) if !is_near(&from, &now, SAME_POSE) => Restart::Pose(from),
            _ => self.restart_from_here(store, actor),
        };
        let motion = self.move_volume(store, volume);
        motion.start_from_here();
        motion.restart = Some(restart);
    }

    pub(super) fn restart_of(&self, volume: VolumeSlot) -> Option<&Restart> {
        self.volume_motions.value(volume)?.restart.as_ref()
    }

    /// Takes the restarts of a teleported actor, and of all that it carries, along with it.
    pub(super) fn teleport_restarts(&mut self, store: &Store, actor: ActorSlot, target: &Target) {
        self.change_restarts(store, actor, |poses, below, restart| match restart {
            Restart::Links(links) => links[0] = target.over(&links[0]),
            Restart::Pose(_) => *restart = poses.restart_from_here(store, below),
        });
    }

    /// Has the restarts of an actor that was just attached, and of all that it carries, begin where they are now.
    pub(super) fn renew_restarts(&mut self, store: &Store, actor: ActorSlot) {
        self.change_restarts(store, actor, |poses, below, restart| *restart = poses.restart_from_here(store, below));
    }

    /// Makes one link of the first `count`, for an actor that is let go and for all that it carries.
    pub(super) fn shorten_restarts(&mut self, store: &Store, actor: ActorSlot, count: usize) {
        self.change_restarts(store, actor, |_, _, restart| {
            if let Restart::Links(links) = restart {
                links[count - 1] = product(&links[..count]);
                links.drain(..count - 1);
            }
        });
    }

    fn restart_from_here(&self, store: &Store, actor: ActorSlot) -> Restart {
        Restart::Links(self.chain(store, actor).links().map(|link| *link.end).collect())
    }

    fn change_restarts(&mut self, store: &Store, top: ActorSlot, change: impl Fn(&Self, ActorSlot, &mut Restart)) {
        for actor in self.with_attached(top) {
            for volume in store.living_volumes(actor) {
                let restart = self.volume_motions.value_mut(volume).and_then(|motion| motion.restart.take());
                if let Some(mut restart) = restart {
                    change(self, actor, &mut restart);
                    self.move_volume(store, volume).restart = Some(restart);
                }
            }
        }
    }
}

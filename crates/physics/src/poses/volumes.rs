//! How a volume moves relative to its actor: its offset and its bones.

use glamx::{Pose3, Vec3};

use super::chain::ends;
use super::restarts::Restart;
use super::{Bones, Poses, RootRule};
use crate::checksum::Checksum;
use crate::error::{Error, Result};
use crate::handle::{NodeId, VolumeSlot};
use crate::model::Target;
use crate::store::Store;

/// What few volumes need.
#[derive(Clone, Default)]
pub(super) struct VolumeMotion {
    pub bones: Option<Bones>,
    /// The offset at the start of the step, if it has been set since.
    start_offset: Option<Pose3>,
    pub restart: Option<Restart>,
    /// Whether it is in the list of moved volumes.
    listed: bool,
    /// Whether it is in the list of playing volumes.
    pub is_playing: bool,
    pub root_rule: RootRule,
    /// Its root motion in the running step, or else in the last.
    pub travelled: Vec3,
}

impl VolumeMotion {
    pub fn end_step(&mut self) {
        self.start_from_here();
        self.bones.iter_mut().filter_map(Bones::playhead_mut).for_each(|playhead| playhead.end_step());
        (self.restart, self.listed) = (None, false);
    }

    /// Adds it to a checksum, for a volume that ends the step at this offset.
    pub fn add_with_offset_to(&self, offset: &Pose3, sum: &mut Checksum) {
        sum.add(offset).add(self.start_offset.filter(|start| start != offset));
        self.bones.iter().for_each(|bones| _ = sum.add(bones).add(self.root_rule).add(self.travelled));
        match &self.restart {
            None => sum.add(0u8),
            Some(Restart::Links(links)) => sum.add(1u8).add_all(links),
            Some(Restart::Pose(pose)) => sum.add(2u8).add(pose),
        };
    }

    #[cfg(feature = "validate")]
    pub fn add_every_field_to(&self, offset: &Pose3, sum: &mut Checksum) {
        self.add_with_offset_to(offset, sum);
        sum.add([self.listed, self.is_playing]).add(self.start_offset);
        self.bones.iter().for_each(|bones| bones.add_hidden_fields_to(sum));
    }

    pub fn start_from_here(&mut self) {
        self.start_offset = None;
        self.bones.iter_mut().for_each(Bones::stand);
    }
}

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
        if self.clip(volume).is_some() {
            self.stop_clip(store, volume);
        }
        self.move_volume(store, volume).bones.iter_mut().for_each(|bones| bones.set(node, pose));
    }

    pub fn pose_bones(
        &mut self,
        store: &Store,
        volume: VolumeSlot,
        poses: &[Pose3],
        sizes: Option<Vec<Vec3>>,
    ) -> Result<()> {
        if let Some(tree) = self.clip(volume).and_then(|_| store.volume(volume).tree()) {
            Bones::make_fit(tree, &mut poses.to_vec())?;
            self.stop_clip(store, volume);
        }
        let bones = self.volume_motions.value_mut(volume).and_then(|motion| motion.bones.as_mut());
        let (bones, tree) = bones.zip(store.volume(volume).tree()).ok_or(Error::NotATree(store.volume_id(volume)))?;
        bones.set_all(tree, poses)?;
        bones.set_sizes(sizes);
        self.move_volume(store, volume);
        Ok(())
    }

    /// Ends a tree's step at poses that have been [made to fit](Bones::make_fit) it.
    pub fn put_bones(&mut self, store: &Store, volume: VolumeSlot, poses: &[Pose3]) {
        if let Some((bones, tree)) = self.move_volume(store, volume).bones.as_mut().zip(store.volume(volume).tree()) {
            bones.put(tree, poses);
        }
    }

    /// Gives each node of a tree its own size again.
    pub fn reset_sizes(&mut self, store: &Store, volume: VolumeSlot) {
        self.move_volume(store, volume).bones.iter_mut().for_each(|bones| bones.set_sizes(None));
    }

    /// For a tree that has other lengths at rest now.
    pub fn forget_start_stretch(&mut self, volume: VolumeSlot) {
        let bones = self.volume_motions.value_mut(volume).and_then(|motion| motion.bones.as_mut());
        if let Some(bones) = bones {
            bones.forget_start_stretch();
        }
        self.volume_shadow.note(volume);
    }

    /// Has a tree's bones start the step at their end poses.
    pub fn stand_bones(&mut self, store: &Store, volume: VolumeSlot) {
        self.move_volume(store, volume).bones.iter_mut().for_each(Bones::stand);
        let carrier = store.volume(volume).actor();
        for place in 0..self.attached_to(carrier).len() {
            let actor = self.attached_to(carrier)[place];
            if self.tree_that_holds(actor) == Some(volume) {
                self.renew_restarts(store, actor);
            }
        }
    }

    /// Whether the volume has been shifted, posed or restarted since the last step.
    #[inline]
    pub(super) fn has_own_motion(&self, volume: VolumeSlot) -> bool {
        self.volume_motions.value(volume).is_some_and(|motion| motion.listed)
    }

    #[inline]
    pub(super) fn offset_ends(&self, volume: VolumeSlot, stands: bool) -> [&Pose3; 2] {
        let start = self.volume_motions.value(volume).and_then(|motion| motion.start_offset.as_ref());
        ends(start.unwrap_or(&self.offsets[volume]), &self.offsets[volume], stands)
    }

    #[inline]
    pub(super) fn move_volume(&mut self, store: &Store, volume: VolumeSlot) -> &mut VolumeMotion {
        self.mark_moved(store.volume(volume).actor());
        let motion = self.volume_motions.row(volume).get_or_insert_default();
        if !std::mem::replace(&mut motion.listed, true) {
            self.moved_volumes.push(volume);
        }
        motion
    }
}

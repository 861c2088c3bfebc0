//! Volumes that only ride on a bone, as most swords do. The tape keeps no motion of their own.

use glamx::Pose3;

use super::{Bones, Poses};
use crate::handle::{NodeId, VolumeSlot};
use crate::store::Store;

impl Poses {
    /// The tree, the node and its actor's pose on that node, if a volume's track in this step is that node's.
    #[inline]
    pub fn seat_of(&self, store: &Store, volume: VolumeSlot) -> Option<(VolumeSlot, NodeId, &Pose3)> {
        let row = store.volume(volume);
        let attachment = self.attachments.of(row.actor())?;
        let (tree, node) = attachment.mount.bone?;
        let only_rides = attachment.start_offset == attachment.offset
            && (row.was_active() || !row.is_active())
            && row.shape().is_some()
            && !self.has_own_motion(volume)
            && !self.has_jumped(row.actor())
            && !self.attachments.is_carried(attachment.mount.carrier)
            && store.volume(tree).was_active()
            && self.restart_of(tree).is_none();
        only_rides.then_some((tree, node, &attachment.offset))
    }

    /// Its actor's two poses, if a volume's track in this step is one arc between them, with an offset that stays and
    /// no sizes from the game.
    #[inline]
    pub fn single_arc(&self, store: &Store, volume: VolumeSlot) -> Option<[&Pose3; 2]> {
        let (row, [start_offset, offset]) = (store.volume(volume), self.offset_ends(volume, false));
        let (actor, span) = (row.actor(), &self.spans[row.actor()]);
        let is_single = row.was_active()
            && (std::ptr::eq(start_offset, offset) || start_offset == offset)
            && !self.attachments.is_carried(actor)
            && !self.has_jumped(actor)
            && self.restart_of(volume).is_none()
            && self.spins.value(actor).is_none()
            && self.detour(actor).is_none()
            && self.bones(volume).and_then(Bones::sizes).is_none();
        is_single.then_some([&span.start, &span.end])
    }
}

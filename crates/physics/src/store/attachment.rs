//! Actors that are carried by another actor, or by a node of its tree.

use glamx::Pose3;

use super::{ActorFlags, Store};
use crate::error::{Error, Result};
use crate::handle::NodeId;

/// The longest chain of actors that carry one another.
const MAX_CHAIN: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub carrier: u32,
    /// The carrier's tree volume, and its node.
    pub node: Option<(u32, NodeId)>,
    pub offset: Pose3,
    pub(super) start_offset: Pose3,
}

impl Store {
    /// An actor's pose, with every edit so far.
    #[inline]
    pub fn pose(&self, slot: u32) -> Pose3 {
        let row = self.actor(slot);
        match row.flags.contains(ActorFlags::ATTACHED | ActorFlags::DIRTY).then(|| row.attachment()) {
            Some(Some(attachment)) => self.carried_pose(attachment),
            _ => row.pose,
        }
    }

    fn carried_pose(&self, attachment: &Attachment) -> Pose3 {
        let base = match attachment.node {
            Some((volume, node)) => self.node_pose(volume, node),
            None => self.pose(attachment.carrier),
        };
        let pose = base * attachment.offset;
        Pose3::from_parts(pose.translation, pose.rotation.normalize())
    }

    /// The pose in the world of a node that the volume's tree has.
    pub fn node_pose(&self, volume: u32, node: NodeId) -> Pose3 {
        self.volume_pose(volume) * self.volume(volume).tree().map_or(Pose3::IDENTITY, |tree| tree.pose_in_volume(node))
    }

    /// The actor, its carrier, and so on upwards.
    pub fn carriers(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(slot), |&slot| Some(self.actor(slot).attachment()?.carrier))
    }

    /// Whether both are parts of one assembly of attached actors, or the same actor.
    pub fn move_as_one(&self, a: u32, b: u32) -> bool {
        self.carriers(a).last() == self.carriers(b).last()
    }

    /// The actors that are attached to the nodes of a volume.
    pub fn cargo_on_nodes(&self, volume: u32) -> Vec<u32> {
        let held_by = |cargo: u32| Some(self.actor(cargo).attachment()?.node?.0);
        self.actor(self.volume(volume).actor)
            .cargo()
            .iter()
            .copied()
            .filter(|&cargo| held_by(cargo) == Some(volume))
            .collect()
    }

    fn cargo_depth(&self, slot: u32) -> usize {
        1 + self.actor(slot).cargo().iter().map(|&cargo| self.cargo_depth(cargo)).max().unwrap_or(0)
    }

    pub fn attach(&mut self, slot: u32, carrier: u32, node: Option<(u32, NodeId)>, offset: Pose3) -> Result<()> {
        if self.carriers(carrier).any(|above| above == slot) {
            return Err(Error::CarriesItself(self.actor_id(slot)));
        }
        if self.carriers(carrier).count() + self.cargo_depth(slot) > MAX_CHAIN {
            return Err(Error::OverLimit { what: "the chain of attached actors", limit: MAX_CHAIN });
        }
        if let Some(held) = &mut self.edit_actor(slot).extra_mut().attachment
            && (held.carrier, held.node) == (carrier, node)
        {
            held.offset = offset;
            return Ok(());
        }
        self.detach(slot);
        self.mark_teleported(slot);
        let row = &mut self.actors[slot as usize];
        row.flags.insert(ActorFlags::ATTACHED | ActorFlags::PICKED_UP);
        row.extra_mut().attachment = Some(Attachment { carrier, node, offset, start_offset: offset });
        self.carried.push(slot);
        let carrier = &mut self.actors[carrier as usize];
        carrier.flags.insert(ActorFlags::CARRIER);
        carrier.extra_mut().cargo.push(slot);
        Ok(())
    }

    /// Leaves an attached actor where its carrier has it now.
    pub fn detach(&mut self, slot: u32) {
        let Some(&Attachment { carrier, .. }) = self.actor(slot).attachment() else { return };
        let (start, pose) = (self.start_pose(slot), self.pose(slot));
        let cargo = &mut self.actors[carrier as usize].extra_mut().cargo;
        if let Some(place) = cargo.iter().rposition(|&cargo| cargo == slot) {
            cargo.swap_remove(place);
        }
        let row = self.edit_actor(slot);
        let moved = std::mem::replace(&mut row.pose, pose) != pose || row.start != pose;
        if row.flags.contains(ActorFlags::TELEPORTED) {
            row.start = start;
        }
        // Its body has yet to hear of where the carrier has taken it.
        row.flags.set(ActorFlags::PLACED, moved);
        row.flags.remove(ActorFlags::ATTACHED);
        row.extra_mut().attachment = None;
    }

    #[inline(never)]
    pub(super) fn mark_attachments_dirty(&mut self, slot: u32) {
        if self.actor(slot).flags.contains(ActorFlags::ATTACHED) {
            self.carried.push(slot);
        }
        for index in 0..self.actor(slot).cargo().len() {
            self.mark_dirty(self.actor(slot).cargo()[index]);
        }
    }

    /// The attached actors whose carriers may have moved in this step.
    pub fn carried(&self) -> &[u32] {
        &self.carried
    }

    /// Brings the stored poses of attached actors up to date.
    pub fn follow_carriers(&mut self) {
        for &slot in &self.carried {
            let pose = self.pose(slot);
            self.actors[slot as usize].pose = pose;
        }
    }
}

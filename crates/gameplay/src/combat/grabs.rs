//! One fighter holds another to a bone.

use hitmask_physics::{ActorId, Error, HitWorld, NodeId, Placement, VolumeId};

use super::Combat;
use crate::error::Result;

impl Combat {
    /// Holds a victim to a node of another fighter's tree, at an offset in that node's axes, and ends the victim's
    /// move.
    ///
    /// He starts no queued move while he is held. He is let go, and never removed, when the grabber is stunned, dies or
    /// is despawned. To let him go yourself, as in a throw, call [`HitWorld::detach`].
    ///
    /// # Errors
    ///
    /// As for [`HitWorld::attach_to_node`], and if the world's last step has had no update.
    #[doc(alias = "throw")]
    pub fn grab(
        &mut self,
        world: &mut HitWorld,
        victim: ActorId,
        tree: VolumeId,
        node: NodeId,
        offset: impl Placement,
    ) -> Result<()> {
        self.check_lag(world, 0)?;
        let grabber = world.actor_of(tree).ok_or(Error::StaleVolume(tree))?;
        world.attach_loosely(victim, tree, node, offset)?;
        self.cancel_move(victim);
        self.agendas.get_mut(&victim).into_iter().for_each(|agenda| agenda.dropped_at = None);
        self.grabs.insert(victim, grabber);
        Ok(())
    }

    /// Those whom this actor holds.
    pub(super) fn held_by(&self, grabber: ActorId) -> Vec<ActorId> {
        self.grabs.iter().filter(|grab| *grab.1 == grabber).map(|grab| *grab.0).collect()
    }

    /// Whether a grab still holds this victim.
    pub(super) fn is_grabbed(&self, world: &HitWorld, victim: ActorId) -> bool {
        self.grabs.get(&victim).is_some_and(|&grabber| {
            let is_dropped = self.agendas.get(&victim).is_some_and(|agenda| agenda.dropped_at.is_some());
            world.carrier(victim) == Some(grabber) && self.fallen_phase(grabber).is_none() && !is_dropped
        })
    }

    /// Lets go of those whose grabbers have fallen, each where he was at that instant.
    pub(super) fn end_grabs(&mut self, world: &mut HitWorld) -> Result<()> {
        let ended: Vec<ActorId> = self.grabs.keys().copied().filter(|&it| !self.is_grabbed(world, it)).collect();
        for victim in ended {
            let pose = self.agendas.get_mut(&victim).and_then(|agenda| agenda.dropped_at.take()).flatten();
            if self.grabs.remove(&victim) == world.carrier(victim) {
                world.detach(victim)?;
                pose.filter(|pose| pose.is_finite()).map(|pose| world.teleport(victim, pose)).transpose()?;
            }
        }
        Ok(())
    }
}

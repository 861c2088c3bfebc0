//! Where a restart sweeps a volume from.

use glamx::Pose3;

use super::Poses;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::{Target, flipped, is_near};
use crate::store::Store;

/// A restart from within this of its actor's pose, in metres and in a quaternion's parts, is from that pose.
const SAME_POSE: f32 = 1e-3;

/// Where the actor of a restarted volume is taken to begin the step.
#[derive(Clone)]
pub(super) enum Restart {
    /// With each link of its chain at one of these poses, so that a held sword follows the arm's arc from there.
    Links(Vec<Pose3>),
    /// At this pose in the world. It is attached, but its chain has not been there, so it goes straight from there.
    Pose(Pose3),
}

impl Poses {
    /// Has the coming step sweep a volume from its present offset and bones, with its actor at `from` or
    /// where it is now.
    pub fn restart(&mut self, store: &Store, volume: VolumeSlot, from: Option<&Target>) {
        let actor = store.volume(volume).actor();
        let now = self.end(store, actor);
        let restart = match from.map(|from| from.over(&now)) {
            None => self.restart_from_here(store, actor),
            Some(from) if !self.is_attached(actor) => Restart::Links(vec![from]),
            Some(from) if is_near(&from, &now, SAME_POSE) => self.restart_from_here(store, actor),
            Some(from) if is_near(&from, &self.start(store, actor), SAME_POSE) => self.restart_from(store, actor, 0),
            Some(from) => Restart::Pose(from),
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

    /// Mirrors the restarts of an actor that has been flipped, and of all that it carries.
    pub(super) fn flip_restarts(&mut self, store: &Store, actor: ActorSlot) {
        let own = self.chain(store, actor).len() - 1;
        self.change_restarts(store, actor, |poses, below, restart| match restart {
            Restart::Links(links) => links[own] = flipped(&links[own]),
            Restart::Pose(_) => *restart = poses.restart_from_here(store, below),
        });
    }

    /// Has the restarts of an actor that was just attached, and of all that it carries, begin where they are now.
    pub(super) fn renew_restarts(&mut self, store: &Store, actor: ActorSlot) {
        self.change_restarts(store, actor, |poses, below, restart| *restart = poses.restart_from_here(store, below));
    }

    /// Makes one link of the chain of an actor that is about to be let go, for it and for all that it carries.
    pub(super) fn shorten_restarts(&mut self, store: &Store, actor: ActorSlot) {
        self.change_restarts(store, actor, |poses, _, restart| {
            if let Restart::Links(links) = restart {
                let chain = poses.chain(store, actor);
                links[chain.len() - 1] = chain.pose_from(&links[..chain.len()]);
                links.drain(..chain.len() - 1);
            }
        });
    }

    fn restart_from_here(&self, store: &Store, actor: ActorSlot) -> Restart {
        self.restart_from(store, actor, 1)
    }

    /// From where the actor's chain starts the step, as side 0, or from where it ends it.
    fn restart_from(&self, store: &Store, actor: ActorSlot, side: usize) -> Restart {
        Restart::Links(self.chain(store, actor).hinges().map(|hinge| *hinge.given(side)).collect())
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

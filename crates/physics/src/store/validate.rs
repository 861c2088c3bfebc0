//! The store's invariants between two steps.

use super::Store;
use crate::handle::VolumeSlot;

impl Store {
    pub fn validate(&self) {
        assert!(self.ledger.edited.is_empty() && self.actors.iter().all(|(_, row)| !row.edited), "a step left an edit");
        let (mut volumes, mut swept) = (0, 0);
        for actor in self.actors() {
            for volume in self.volume_slots(actor) {
                let row = self.volume(volume);
                assert!(row.is_alive() && row.actor == actor, "{volume:?} is in the wrong list");
                assert!(!row.is_restarted() && row.was_active() == row.is_active(), "{volume:?} missed a step's end");
                assert!(row.is_active() || !row.is_stopped(), "{volume:?} is disabled, and still stopped");
                assert!(row.tree().is_none() || !row.is_solid(), "{volume:?} is a solid tree");
                (volumes, swept) = (volumes + 1, swept + usize::from(row.is_swept()));
            }
            assert_eq!(self.volume_slots(actor).last().unwrap_or(VolumeSlot::NONE), self.actor(actor).last_volume);
        }
        assert_eq!((self.counts(), self.ledger.swept_volumes), ((self.actors().count(), volumes), swept));
        assert!(self.free_actors.iter().all(|&actor| !self.actor(actor).is_alive()));
        assert!(self.free_volumes.iter().all(|&volume| !self.volume(volume).is_alive()));
        assert_eq!(self.ledger.living_actors + self.free_actors.len(), self.actors.len(), "an actor's slot has leaked");
        assert_eq!(
            self.ledger.living_volumes + self.free_volumes.len(),
            self.volumes.len(),
            "a volume's slot has leaked"
        );
        self.owners.validate(self);
    }
}

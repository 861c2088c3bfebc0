//! The invariants of the poses between two steps.

use glamx::Vec3;

use super::{Bones, Driver, Poses};
use crate::model::{BodyKind, is_clean};
use crate::store::Store;

impl Poses {
    pub fn validate(&self, store: &Store) {
        assert!(self.moved.is_empty() && self.held.is_empty() && self.moved_volumes.is_empty());
        assert_eq!(self.spins.values().count(), 0, "a spin has outlasted its step");
        assert_eq!(self.courses.values().count(), 0, "a course has outlasted its step");
        assert_eq!(self.velocities.iter().filter(|(_, velocity)| velocity.listed).count(), self.drifting.len());
        self.attachments.validate(self, store);
        for actor in store.actors() {
            let (span, velocity) = (self.spans[actor], self.velocity(actor));
            assert!(self.is_untouched(actor), "{actor:?} missed a step's end");
            assert!(store.actor(actor).kind() != BodyKind::Fixed || velocity == Vec3::ZERO, "{actor:?} is fixed");
            match self.driver(store, actor) {
                // It hangs from a clip, or offsets that are each finite add up to a pose that is not.
                Driver::Carrier if !span.end.is_finite() => continue,
                Driver::Carrier => assert_eq!(span.end, self.chain(store, actor).end(), "{actor:?} lags"),
                Driver::Velocity => assert!(self.velocities[actor].listed, "{actor:?} has a velocity, and stands"),
                Driver::Rest | Driver::Placed | Driver::Rapier => {}
            }
            assert!(span.start == span.end && is_clean(&span.end), "{actor:?} is at {:?}", span.end);
            for volume in store.living_volumes(actor) {
                let nodes = store.volume(volume).tree().map(|tree| tree.nodes().len());
                let count = |bones: &Bones| bones.clip().map_or(bones.end().len(), |clip| clip.tree().nodes().len());
                let is_running = self.bones(volume).and_then(Bones::playhead).is_some_and(|it| it.is_running());
                assert!(!is_running || self.playing.contains(&volume), "{volume:?} has a clip, and stands");
                assert_eq!(self.bones(volume).map(count), nodes, "{volume:?} has the wrong bones");
                assert!(!self.has_own_motion(volume), "{volume:?} missed a step's end");
            }
        }
        assert!(self.volume_motions.values().all(|(volume, _)| store.volume(volume).is_alive()));
    }
}

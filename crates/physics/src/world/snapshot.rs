//! Snapshots for rollback, and a checksum to compare peers by.

use std::sync::Arc;

use super::HitWorld;
use crate::bus::SavedCells;
use crate::state::{SavedState, State};
use crate::tape::{Mark, Tape};

/// A world's whole state, in memory. Cloning is cheap.
#[derive(Clone)]
pub struct Snapshot {
    state: Arc<SavedState>,
    cells: Arc<SavedCells>,
    tape: Option<Mark>,
}

impl Snapshot {
    /// How many steps had run.
    pub fn step_count(&self) -> u64 {
        self.state.clock.step
    }

    /// The [`HitWorld::checksum`] of the state that it holds.
    pub fn checksum(&self) -> u64 {
        self.state.checksum()
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("step", &self.step_count()).finish_non_exhaustive()
    }
}

impl HitWorld {
    /// Saves everything that decides later steps, for [`restore`](Self::restore): actors, rapier's state, touches, the
    /// whitelist, the pass-through pairs, handles, the clock and the edits since the last step.
    ///
    /// Actors, volumes and fixed solids that have not changed are shared with earlier snapshots. The rest of rapier's
    /// state and the touches are copied. A `Combat` is not included: clone it at the same time.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # let mut world = HitWorld::inline();
    /// let ball = world.spawn(Actor::kinematic().velocity(Vec3::X))?;
    /// let saved = world.snapshot();
    /// world.step(1.0)?;
    ///
    /// world.restore(&saved);
    /// assert_eq!(world.position(ball), Some(Vec3::ZERO));
    /// assert_eq!(world.checksum(), saved.checksum());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn snapshot(&self) -> Snapshot {
        let tape = self.tape.as_deref().and_then(Tape::mark);
        Snapshot { state: Arc::new(self.state.save()), cells: Arc::new(self.publisher.save_cells()), tape }
    }

    /// Goes back to a snapshot, from this world or another. The same calls then give the same events again.
    ///
    /// Steps that are waiting are published first. Then pollers drop what they have not read, masks show the restored
    /// touches, and listeners are given [`Event::Restored`](crate::Event::Restored). Handles that were issued since the
    /// snapshot may be issued again, but their old [`Mask`](crate::Mask)s stay empty.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let touching = self.state.restore(&snapshot.state);
        self.scratch.forget_last_step();
        self.tape.iter_mut().for_each(|tape| tape.go_back_to(&self.state, snapshot.tape.as_ref()));
        let State { clock, store, touches, .. } = &self.state;
        let masks = |actor| touches.masks(store.actor_id(actor));
        self.publisher.send_restore(*clock, &snapshot.cells, touching, masks, touches.iter().cloned().collect());
        // An actor that was removed keeps its masks until a step has reported that.
        #[cfg(feature = "validate")]
        self.publisher.validate(store.actors().chain(store.removed()).map(masks));
    }

    /// A hash of all that can change a later step, to check that two peers are in sync. It leaves out the history.
    ///
    /// It does not depend on memory addresses or thread timing, so peers on the same versions of hitmask, rapier and
    /// parry can compare it.
    pub fn checksum(&self) -> u64 {
        self.state.checksum()
    }
}

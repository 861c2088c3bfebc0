//! The state in a snapshot, and its checksum.
//!
//! Each table with a row for every actor or volume is saved through its [`Shadow`](crate::tables::Shadow), so only the
//! rows that have changed are copied, hashed or put back. All else is copied whole.

use super::State;
use crate::broad::SavedBroadPhase;
use crate::bus::Clock;
use crate::checksum::Checksum;
use crate::encounter::Arming;
use crate::handle::ActorSlot;
use crate::history::History;
use crate::poses::SavedPoses;
use crate::rules::Rules;
use crate::solids::SavedSolids;
use crate::store::SavedStore;
use crate::touches::SavedTouches;

pub(crate) struct SavedState {
    pub clock: Clock,
    fingerprints: [u64; 2],
    rules: Rules,
    rules_changed: bool,
    store: SavedStore,
    poses: SavedPoses,
    solids: SavedSolids,
    broad: SavedBroadPhase,
    touches: SavedTouches,
    arming: Arming,
    history: History,
}

impl State {
    pub fn save(&self) -> SavedState {
        let Self { clock, fingerprints, rules, rules_changed, store, poses, solids, broad, touches, arming, history } =
            self;
        SavedState {
            clock: *clock,
            fingerprints: *fingerprints,
            rules: rules.clone(),
            rules_changed: *rules_changed,
            store: store.save(),
            poses: poses.save(store),
            solids: solids.save(),
            broad: broad.save(),
            touches: touches.save(),
            arming: arming.clone(),
            history: history.clone(),
        }
    }

    /// Returns the actors whose masks may have changed, some more than once.
    pub fn restore(&mut self, saved: &SavedState) -> Vec<ActorSlot> {
        let SavedState {
            clock,
            fingerprints,
            rules,
            rules_changed,
            store,
            poses,
            solids,
            broad,
            touches,
            arming,
            history,
        } = saved;
        (self.clock, self.fingerprints, self.rules_changed) = (*clock, *fingerprints, *rules_changed);
        self.rules.clone_from(rules);
        self.store.restore(store);
        self.poses.restore(poses, &self.store);
        self.solids.restore(solids);
        self.broad.restore(broad, self.store.slot_counts().1);
        self.arming.clone_from(arming);
        self.history.clone_from(history);
        let touching = self.touches.restore(touches);
        // Saving checks every live row against its shadow, which is now the snapshot's table.
        #[cfg(feature = "validate")]
        assert_eq!([self.checksum(), self.save().checksum()], [saved.checksum(); 2], "a restore has missed something");
        touching
    }

    /// It equals the [checksum](SavedState::checksum) of a saved state, and copies only the rows that have changed.
    pub fn checksum(&self) -> u64 {
        let Self { clock, rules, store, poses, solids, touches, arming, .. } = self;
        let (store, poses) = (store.save(), poses.save(store));
        Checksum::of(|sum| {
            sum.add(clock.step).add(clock.time).add(rules).add(&store).add(poses).add(touches).add(arming);
            sum.add(solids);
        })
    }
}

impl SavedState {
    pub fn checksum(&self) -> u64 {
        let Self { clock, rules, store, poses, solids, touches, arming, .. } = self;
        Checksum::of(|sum| {
            sum.add(clock.step).add(clock.time).add(rules).add(store).add(poses).add(touches).add(arming);
            sum.add(solids);
        })
    }
}

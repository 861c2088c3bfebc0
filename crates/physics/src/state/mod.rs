//! All that a snapshot keeps, and the operations that keep its parts in step with each other.
//!
//! `spawn` adds things, `edits` changes them, `step` runs the phases, `revise` changes a step that is open, and `saved`
//! makes and restores snapshots. The world checks the game's input first.

mod edits;
mod revise;
mod root_motion;
mod saved;
mod spawn;
mod step;

use crate::broad::BroadPhase;
use crate::bus::Clock;
use crate::encounter::Arming;
use crate::history::History;
use crate::poses::Poses;
use crate::rules::Rules;
use crate::solids::Solids;
use crate::store::Store;
use crate::touches::Touches;
use crate::view::View;

pub(crate) use saved::SavedState;
pub(crate) use step::Scratch;

#[derive(Default)]
pub(crate) struct State {
    pub clock: Clock,
    /// Hashes of all steps so far but the last, and of all.
    /// Two histories with other touches or times have other hashes.
    pub fingerprints: [u64; 2],
    pub rules: Rules,
    /// The whitelist, the pairs with contacts or the skin have changed, so every pair must be tested again.
    pub rules_changed: bool,
    pub store: Store,
    pub poses: Poses,
    pub solids: Solids,
    pub broad: BroadPhase,
    pub touches: Touches,
    pub arming: Arming,
    /// It changes no later step, and is no part of the checksum.
    pub history: History,
}

/// The [`View`] of a state, made so that the state's other parts can be borrowed beside it.
macro_rules! view {
    ($state:expr) => {
        $crate::view::View { store: &$state.store, poses: &$state.poses, rules: &$state.rules }
    };
}

pub(crate) use view;

impl State {
    pub fn view(&self) -> View<'_> {
        view!(self)
    }

    /// Panics if an invariant does not hold. It walks the whole world.
    #[cfg(feature = "validate")]
    fn validate(&self, publisher: &crate::bus::Publisher) {
        // The benchmark's tests run worlds that are too large for it, and have no way to turn a feature off.
        static IS_OFF: std::sync::LazyLock<bool> =
            std::sync::LazyLock::new(|| std::env::var_os("HITMASK_NO_VALIDATOR").is_some());
        if *IS_OFF {
            return;
        }
        self.store.validate();
        self.poses.validate(&self.store);
        self.solids.validate(self.view());
        self.broad.validate(self.view());
        self.touches.validate(self.view());
        publisher.validate(self.store.actors().map(|actor| self.touches.masks(self.store.actor_id(actor))));
    }
}

//! The world's actors and rules, as the phases of a step read them.

use crate::handle::{ActorSlot, Pair};
use crate::poses::Poses;
use crate::rules::{Candidate, Obstacles, Rules};
use crate::store::{Store, VolumeRow};

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub store: &'a Store,
    pub poses: &'a Poses,
    pub rules: &'a Rules,
}

impl View<'_> {
    /// Whether an actor has moved or been edited since the last step. Only the pairs of such actors are tested.
    #[inline]
    pub fn has_changed(self, actor: ActorSlot) -> bool {
        self.poses.has_moved(actor) || self.store.actor(actor).is_edited()
    }

    /// The actors that have changed, each once.
    pub fn changed(self) -> impl Iterator<Item = ActorSlot> {
        let only_edited = self.store.edited().iter().filter(move |&&actor| !self.poses.has_moved(actor));
        self.poses.moved().iter().chain(only_edited).copied()
    }

    #[inline(always)]
    pub fn obstacles(self, [a, b]: Pair) -> Obstacles {
        let candidate =
            |row: &VolumeRow| Candidate { actor: row.actor(), groups: row.groups(), active: row.is_active() };
        let (a, b) = (candidate(self.store.volume(a)), candidate(self.store.volume(b)));
        self.rules.obstacles(
            a,
            b,
            #[inline(always)]
            || self.store.are_kin(a.actor, b.actor),
        )
    }

    /// The gap within which two volumes touch: none, unless both are solid.
    pub fn margin(self, pair: Pair, touching: bool) -> f32 {
        let [a, b] = pair.map(|volume| self.store.volume(volume));
        if a.is_solid() && b.is_solid() {
            self.rules.solid_margin(touching) + a.contact_skin() + b.contact_skin()
        } else {
            0.0
        }
    }
}

//! The touches in a snapshot. They are copied whole, but with the rows of only those actors that touch.

use super::{ActorTouches, Touches};
use crate::checksum::{Checksum, Summed};
use crate::handle::ActorSlot;

pub(crate) struct SavedTouches {
    /// With no rows by actor.
    table: Touches,
    /// An actor is here once for each of its touches.
    by_actor: Vec<(ActorSlot, ActorTouches)>,
}

impl Touches {
    pub fn save(&self) -> SavedTouches {
        let mut table = Self::default();
        table.copy_table(self);
        SavedTouches { table, by_actor: self.actors().map(|actor| (actor, self.row(actor))).collect() }
    }

    /// Returns the actors that touched before or do now, some more than once. No other's masks have changed.
    pub fn restore(&mut self, saved: &SavedTouches) -> Vec<ActorSlot> {
        let mut actors: Vec<ActorSlot> = self.actors().collect();
        actors.iter().for_each(|&actor| self.by_actor[actor] = ActorTouches::default());
        self.copy_table(&saved.table);
        for &(actor, row) in &saved.by_actor {
            *self.by_actor.row(actor) = row;
            actors.push(actor);
        }
        actors
    }

    /// Both actors of each touch.
    fn actors(&self) -> impl Iterator<Item = ActorSlot> {
        self.links.iter().filter(|(_, link)| link.live).flat_map(|(_, link)| link.actors)
    }

    fn copy_table(&mut self, from: &Self) {
        let Self { links, touches, free, by_pair, comparison, by_actor: _, ending: _ } = from;
        (self.links, self.touches, self.comparison) = (links.clone(), touches.clone(), *comparison);
        self.free.clone_from(free);
        self.by_pair.clone_from(by_pair);
    }
}

impl Summed for SavedTouches {
    fn add_to(&self, sum: &mut Checksum) {
        self.table.add_to(sum);
    }
}

//! The touches in a snapshot. They are copied whole, but with the rows of only those actors that touch.

use super::{ActorTouches, TouchSlot, Touches, key};
use crate::checksum::{Checksum, Summed};
use crate::handle::ActorSlot;
use crate::tables::Slot;

/// So many rows cost a snapshot too little to be worth closing up.
const FEW_ROWS: usize = 64;

pub(crate) struct SavedTouches {
    /// With no rows by actor or by pair.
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
        self.by_pair.clear();
        self.copy_table(&saved.table);
        let live = self.links.iter().filter(|(_, link)| link.live);
        self.by_pair.extend(live.map(|(slot, link)| (key(link.volumes), slot)));
        for &(actor, row) in &saved.by_actor {
            *self.by_actor.row(actor) = row;
            actors.push(actor);
        }
        actors
    }

    /// Closes up the table once it is mostly gaps, so that a snapshot costs the touches that there are now.
    ///
    /// That gives touches other slots, so call it only between steps.
    pub fn close_gaps(&mut self) {
        let (len, rows) = (self.len(), self.links.len());
        if rows > FEW_ROWS + 4 * len {
            self.free.retain(|slot| slot.index() < len);
            for slot in (len..rows).map(TouchSlot::new) {
                if let Some(gap) = self.free.pop_if(|_| self.links[slot].live) {
                    self.shift(slot, gap);
                }
            }
            self.links.truncate(TouchSlot::new(len));
            self.touches.truncate(TouchSlot::new(len));
        }
    }

    fn shift(&mut self, from: TouchSlot, to: TouchSlot) {
        let link = self.links[from];
        (self.links[to], self.touches[to]) = (link, self.touches.take(from));
        self.by_pair.insert(key(link.volumes), to);
        for (side, actor) in link.actors.into_iter().enumerate() {
            match self.links.get_mut(link.previous[side]) {
                Some(previous) => previous.next[previous.side_of(actor)] = to,
                None => self.by_actor[actor].first = to,
            }
            if let Some(next) = self.links.get_mut(link.next[side]) {
                next.previous[next.side_of(actor)] = to;
            }
        }
    }

    /// Both actors of each touch.
    fn actors(&self) -> impl Iterator<Item = ActorSlot> {
        self.links.iter().filter(|(_, link)| link.live).flat_map(|(_, link)| link.actors)
    }

    fn copy_table(&mut self, from: &Self) {
        let Self { links, touches, free, comparison, by_pair: _, by_actor: _, ending: _ } = from;
        (self.links, self.touches, self.comparison) = (links.clone(), touches.clone(), *comparison);
        self.free.clone_from(free);
    }
}

impl Summed for SavedTouches {
    fn add_to(&self, sum: &mut Checksum) {
        self.table.add_to(sum);
    }
}

//! The table of current touches, and the events and mask edges that come from comparing two steps.
//!
//! Only pairs with a changed actor are tested in a step, and only those can end, so the cost
//! follows what changed and not the size of the table.

mod compare;
mod findings;
mod saved;
#[cfg(feature = "validate")]
mod validate;

use rustc_hash::FxHashMap;

use crate::bus::MaskChange;
use crate::checksum::{Checksum, Summed};
use crate::event::{Side, Touch, TouchView};
use crate::group::Groups;
use crate::handle::{ActorId, ActorSlot, Pair};
use crate::rules::Rules;
use crate::store::Store;
use crate::tables::{Slot, Table, slot};

pub(crate) use findings::{Findings, Meeting, Stopping};
pub(crate) use saved::SavedTouches;

slot! {
    /// A touch's row in the table.
    pub(crate) TouchSlot
}

impl TouchSlot {
    /// The end of a list. No table has this row.
    const NONE: Self = Self(u32::MAX);
}

/// The part of a touch that the searches read. Each touch is in the lists of both its actors.
#[derive(Clone, Copy)]
struct Link {
    volumes: Pair,
    actors: [ActorSlot; 2],
    groups: [Groups; 2],
    next: [TouchSlot; 2],
    previous: [TouchSlot; 2],
    /// The last comparison that has dealt with it.
    seen: u32,
    live: bool,
}

impl Link {
    #[inline]
    fn side_of(&self, actor: ActorSlot) -> usize {
        usize::from(self.actors[1] == actor)
    }
}

#[derive(Clone, Copy)]
struct ActorTouches {
    first: TouchSlot,
    count: u32,
    /// Its place in the list of mask changes that is being written.
    change: Option<u32>,
    touching: Groups,
    combined: Groups,
}

impl Default for ActorTouches {
    fn default() -> Self {
        Self { first: TouchSlot::NONE, count: 0, change: None, touching: Groups::empty(), combined: Groups::empty() }
    }
}

#[derive(Default)]
pub(crate) struct Touches {
    links: Table<TouchSlot, Link>,
    /// Beside `links`; `None` where that is not live.
    touches: Table<TouchSlot, Option<Touch>>,
    free: Vec<TouchSlot>,
    by_pair: FxHashMap<u64, TouchSlot>,
    by_actor: Table<ActorSlot, ActorTouches>,
    comparison: u32,
    /// Scratch: the touches that end in this step, by their keys.
    ending: Vec<(u64, TouchSlot)>,
}

/// A number for a pair, in the order of the pairs.
#[inline]
fn key([low, high]: Pair) -> u64 {
    (low.index() as u64) << 32 | high.index() as u64
}

impl Touches {
    pub fn len(&self) -> usize {
        self.by_pair.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Touch> {
        self.touches.values().map(|(_, touch)| touch)
    }

    #[inline]
    pub fn find(&self, pair: Pair) -> Option<TouchSlot> {
        self.by_pair.get(&key(pair)).copied()
    }

    pub fn pair(&self, touch: TouchSlot) -> Pair {
        self.links[touch].volumes
    }

    /// The groups that a touch was found with.
    pub fn groups(&self, touch: TouchSlot) -> [Groups; 2] {
        self.links[touch].groups
    }

    /// An actor's touches, newest first.
    pub fn of(&self, actor: ActorSlot) -> impl Iterator<Item = TouchView<'_>> {
        self.list(actor).filter_map(move |(slot, link)| {
            Some(TouchView { touch: self.touches.value(slot)?, mine: link.side_of(actor) })
        })
    }

    /// An actor's masks, with no edges.
    pub fn masks(&self, actor: ActorId) -> MaskChange {
        let ActorTouches { touching, combined, .. } = self.row(actor.slot);
        MaskChange { touching, combined, ..MaskChange::empty(actor) }
    }

    /// Copies an actor's user data and owners into its touches again, and drops the parts of a tree that
    /// it no longer has.
    pub fn refresh_sides(&mut self, store: &Store, actor: ActorSlot) {
        let mut slot = self.row(actor).first;
        while let Some(link) = self.links.get(slot) {
            let side = link.side_of(actor);
            if let Some(touch) = self.touches.value_mut(slot) {
                let old = &mut touch.sides[side];
                let parts = store.volume(link.volumes[side]).tree().map(|_| std::mem::take(&mut old.parts));
                *old = Side { groups: old.groups, ..store.side(link.volumes[side], parts.unwrap_or_default()) };
            }
            slot = link.next[side];
        }
    }

    /// Takes the contact from each touch whose pair is whitelisted, but no longer with contacts.
    pub fn drop_unwanted_contacts(&mut self, rules: &Rules) {
        for (slot, &Link { groups: [a, b], .. }) in self.links.iter() {
            if rules.whitelist.lists(a, b) && !rules.contacts.lists(a, b) {
                self.touches[slot].iter_mut().for_each(|touch| touch.contact = None);
            }
        }
    }

    #[inline]
    fn row(&self, actor: ActorSlot) -> ActorTouches {
        self.by_actor.get(actor).copied().unwrap_or_default()
    }

    #[inline]
    fn list(&self, actor: ActorSlot) -> impl Iterator<Item = (TouchSlot, &Link)> {
        let at = |slot: TouchSlot| Some((slot, self.links.get(slot)?));
        std::iter::successors(at(self.row(actor).first), move |(_, link)| at(link.next[link.side_of(actor)]))
    }

    /// Of the `wanted` groups of each actor, those with which it does not touch the other.
    fn not_shared(&self, actors: [ActorSlot; 2], mut wanted: [Groups; 2]) -> [Groups; 2] {
        let shorter = usize::from(self.row(actors[1]).count < self.row(actors[0]).count);
        for (_, link) in self.list(actors[shorter]) {
            let first = link.side_of(actors[0]);
            if link.actors[first] == actors[0] && link.actors[1 - first] == actors[1] {
                wanted = [wanted[0] - link.groups[first], wanted[1] - link.groups[1 - first]];
                if (wanted[0] | wanted[1]).is_empty() {
                    break;
                }
            }
        }
        wanted
    }

    fn insert(&mut self, touch: Touch) {
        let slot = self.free.pop().unwrap_or(TouchSlot::new(self.links.len()));
        let [a, b] = &touch.sides;
        let mut link = Link {
            volumes: [a.volume.slot, b.volume.slot],
            actors: [a.actor.slot, b.actor.slot],
            groups: [a.groups, b.groups],
            next: [TouchSlot::NONE; 2],
            previous: [TouchSlot::NONE; 2],
            seen: self.comparison,
            live: true,
        };
        for (side, actor) in link.actors.into_iter().enumerate() {
            let row = self.by_actor.row(actor);
            link.next[side] = std::mem::replace(&mut row.first, slot);
            row.count += 1;
            row.touching |= link.groups[1 - side];
            row.combined |= a.groups | b.groups;
            if let Some(next) = self.links.get_mut(link.next[side]) {
                next.previous[next.side_of(actor)] = slot;
            }
        }
        self.by_pair.insert(key(link.volumes), slot);
        if let Some(place) = self.links.get_mut(slot) {
            (*place, self.touches[slot]) = (link, Some(touch));
        } else {
            self.links.push_doubling(link);
            self.touches.push_doubling(Some(touch));
        }
    }

    /// Takes a touch out. The actors' masks keep its groups until they are recounted.
    fn remove(&mut self, slot: TouchSlot) -> Option<Touch> {
        self.links[slot].live = false;
        let link = self.links[slot];
        for (side, actor) in link.actors.into_iter().enumerate() {
            let row = &mut self.by_actor[actor];
            row.count -= 1;
            match self.links.get_mut(link.previous[side]) {
                Some(previous) => previous.next[previous.side_of(actor)] = link.next[side],
                None => row.first = link.next[side],
            }
            if let Some(next) = self.links.get_mut(link.next[side]) {
                next.previous[next.side_of(actor)] = link.previous[side];
            }
        }
        self.by_pair.remove(&key(link.volumes));
        self.free.push(slot);
        self.touches.take(slot)
    }

    /// Drops from an actor's masks the groups that have left.
    /// A crowded zone stops as soon as it has seen each of its groups.
    fn recount(&mut self, actor: ActorSlot) -> (Groups, Groups) {
        let row = self.row(actor);
        let mut masks = (Groups::empty(), Groups::empty());
        for (_, link) in self.list(actor) {
            masks = (masks.0 | link.groups[1 - link.side_of(actor)], masks.1 | link.groups[0] | link.groups[1]);
            if masks == (row.touching, row.combined) {
                break;
            }
        }
        let row = &mut self.by_actor[actor];
        (row.touching, row.combined) = masks;
        masks
    }
}

impl Summed for Touches {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(self.iter());
    }
}

impl Summed for Touch {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.step)
            .add(self.fraction)
            .add(self.contact.map(|contact| ([contact.point, contact.normal], contact.depth)));
        for side in &self.sides {
            sum.add(side.volume).add(side.groups).add_all(side.parts.iter().map(|part| (part.node, part.fraction)));
        }
    }
}

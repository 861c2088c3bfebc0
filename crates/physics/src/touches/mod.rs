//! The table of current touches, and the events and mask edges that come from comparing two steps.
//!
//! Only pairs with a changed actor are tested in a step, and only those can end, so the cost
//! follows what changed and not the size of the table.

mod compare;
mod findings;

use rustc_hash::FxHashMap;

use crate::event::{Touch, TouchView};
use crate::group::Groups;
use crate::handle::NONE;
use crate::table;

pub(crate) use findings::{Findings, Meeting, Stop};

/// Two volume slots, the lower first.
pub(crate) type Pair = [u32; 2];

/// The part of a touch that the searches read. Each touch is in the lists of both its actors.
#[derive(Clone, Copy)]
struct Link {
    volumes: Pair,
    actors: [u32; 2],
    groups: [Groups; 2],
    next: [u32; 2],
    previous: [u32; 2],
    /// The last comparison that has dealt with it.
    seen: u32,
    live: bool,
}

impl Link {
    #[inline]
    fn side_of(&self, actor: u32) -> usize {
        usize::from(self.actors[1] == actor)
    }
}

#[derive(Clone, Copy)]
struct ActorTouches {
    first: u32,
    count: u32,
    /// Its place in the masks of the batch that is being written.
    change: u32,
    /// Whether the publisher has its mask.
    announced: bool,
    touching: Groups,
    combined: Groups,
}

impl Default for ActorTouches {
    fn default() -> Self {
        Self {
            first: NONE,
            count: 0,
            change: NONE,
            announced: false,
            touching: Groups::empty(),
            combined: Groups::empty(),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Touches {
    links: Vec<Link>,
    /// Beside `links`; `None` where that is not live.
    touches: Vec<Option<Touch>>,
    free: Vec<u32>,
    by_pair: FxHashMap<u64, u32>,
    by_actor: Vec<ActorTouches>,
    comparison: u32,
    /// Scratch: the touches that end in this step.
    ending: Vec<(u64, u32)>,
}

#[inline]
fn key([low, high]: Pair) -> u64 {
    u64::from(low) << 32 | u64::from(high)
}

impl Touches {
    pub fn len(&self) -> usize {
        self.by_pair.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Touch> {
        self.touches.iter().flatten()
    }

    #[inline]
    pub fn find(&self, pair: Pair) -> Option<u32> {
        self.by_pair.get(&key(pair)).copied()
    }

    /// The groups that a touch was found with.
    pub fn groups(&self, touch: u32) -> [Groups; 2] {
        self.links[touch as usize].groups
    }

    /// An actor's touches, newest first.
    pub fn of(&self, actor: u32) -> impl Iterator<Item = TouchView<'_>> {
        self.list(actor).filter_map(move |(index, link)| {
            Some(TouchView { touch: self.touches[index as usize].as_ref()?, mine: link.side_of(actor) })
        })
    }

    #[inline]
    fn row(&self, actor: u32) -> ActorTouches {
        self.by_actor.get(actor as usize).copied().unwrap_or_default()
    }

    #[inline]
    fn list(&self, actor: u32) -> impl Iterator<Item = (u32, &Link)> {
        let at = |index: u32| Some((index, self.links.get(index as usize)?));
        std::iter::successors(at(self.row(actor).first), move |(_, link)| at(link.next[link.side_of(actor)]))
    }

    /// Of the `wanted` groups of each actor, those with which it does not touch the other.
    fn not_shared(&self, actors: [u32; 2], mut wanted: [Groups; 2]) -> [Groups; 2] {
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
        let index = self.free.pop().unwrap_or(self.links.len() as u32);
        let [a, b] = &touch.sides;
        let mut link = Link {
            volumes: [a.volume.slot, b.volume.slot],
            actors: [a.actor.slot, b.actor.slot],
            groups: [a.groups, b.groups],
            next: [NONE; 2],
            previous: [NONE; 2],
            seen: self.comparison,
            live: true,
        };
        for (side, actor) in link.actors.into_iter().enumerate() {
            let row = table::row(&mut self.by_actor, actor as usize);
            link.next[side] = std::mem::replace(&mut row.first, index);
            row.count += 1;
            row.touching |= link.groups[1 - side];
            row.combined |= a.groups | b.groups;
            if let Some(next) = self.links.get_mut(link.next[side] as usize) {
                next.previous[next.side_of(actor)] = index;
            }
        }
        self.by_pair.insert(key(link.volumes), index);
        if let Some(place) = self.links.get_mut(index as usize) {
            (*place, self.touches[index as usize]) = (link, Some(touch));
        } else {
            self.links.push(link);
            self.touches.push(Some(touch));
        }
    }

    /// Takes a touch out. The actors' masks keep its groups until they are recounted.
    fn remove(&mut self, index: u32) -> Option<Touch> {
        self.links[index as usize].live = false;
        let link = self.links[index as usize];
        for (side, actor) in link.actors.into_iter().enumerate() {
            let row = &mut self.by_actor[actor as usize];
            row.count -= 1;
            match self.links.get_mut(link.previous[side] as usize) {
                Some(previous) => previous.next[previous.side_of(actor)] = link.next[side],
                None => row.first = link.next[side],
            }
            if let Some(next) = self.links.get_mut(link.next[side] as usize) {
                next.previous[next.side_of(actor)] = link.previous[side];
            }
        }
        self.by_pair.remove(&key(link.volumes));
        self.free.push(index);
        self.touches[index as usize].take()
    }

    /// Drops from an actor's masks the groups that have left. A crowded zone stops as soon as it has seen each of its groups.
    fn recount(&mut self, actor: u32) -> (Groups, Groups) {
        let row = self.row(actor);
        let mut masks = (Groups::empty(), Groups::empty());
        for (_, link) in self.list(actor) {
            masks = (masks.0 | link.groups[1 - link.side_of(actor)], masks.1 | link.groups[0] | link.groups[1]);
            if masks == (row.touching, row.combined) {
                break;
            }
        }
        let row = &mut self.by_actor[actor as usize];
        (row.touching, row.combined) = masks;
        masks
    }
}

//! Compares a step's findings with the table, and writes the difference into a batch.
//!
//! With G(A, B) as the groups of B's volumes that touch A: a `Found` enters those of its groups
//! that G lacked before the step, and a `Lost` exits those that G lacks after it.

use std::sync::Arc;

use super::{Findings, Link, Touches, key};
use crate::bus::{Batch, MaskChange};
use crate::event::{Event, LostReason, Side, Touch};
use crate::geometry::Detail;
use crate::group::{Groups, Rules};
use crate::handle::NONE;
use crate::store::Store;
use crate::table;

impl Touches {
    pub fn compare(&mut self, store: &Store, rules: &Rules, findings: &mut Findings, batch: &mut Batch) {
        self.comparison = self.comparison.wrapping_add(1);
        self.keep(findings);
        self.collect_ending(store, findings.kept.len());
        self.fetch(store, findings);

        for meeting in &findings.meetings {
            self.add_edges(store, meeting.pair, None, batch, |change| &mut change.entered);
        }
        for place in 0..self.ending.len() {
            let index = self.ending[place].1;
            let reason = lost_reason(store, rules, &self.links[index as usize]);
            if let Some(touch) = self.remove(index) {
                batch.events.push(Event::Lost(Touch { step: batch.clock.step, ..touch }, reason));
            }
        }
        let first_found = batch.events.len();
        self.begin(store, findings, batch);
        for (place, meeting) in findings.meetings.iter().enumerate().filter(|(_, meeting)| !meeting.lasts) {
            self.add_edges(store, meeting.pair, None, batch, |change| &mut change.exited);
            let passed = batch.events[first_found + place].touch().cloned();
            batch.events.extend(
                passed.map(|touch| Event::Lost(Touch { parted: meeting.until, ..touch }, LostReason::Separated)),
            );
        }
        for place in 0..first_found {
            if let Some(Touch { sides: [a, b], .. }) = batch.events[place].touch() {
                let (pair, groups) = ([a.volume.slot, b.volume.slot], [a.groups, b.groups]);
                self.add_edges(store, pair, Some(groups), batch, |change| &mut change.exited);
            }
        }
        self.finish_masks(store, batch);
    }

    /// Brings into the cache what the events of this step will read, all at once and not one miss after another.
    fn fetch(&self, store: &Store, findings: &Findings) {
        let met = findings.meetings.iter().flat_map(|meeting| meeting.pair);
        let ended = self.ending.iter().flat_map(|&(_, index)| self.links[index as usize].volumes);
        let actors = met.chain(ended).map(|volume| store.volume(volume).actor);
        let rows = actors.fold(0, |sum, actor| sum ^ u64::from(self.row(actor).count) ^ store.actor(actor).user_data);
        let touches = self.ending.iter().filter_map(|&(_, index)| self.touches[index as usize].as_ref());
        std::hint::black_box(
            touches.fold(rows, |sum, touch| sum ^ touch.step ^ touch.sides[0].user_data ^ touch.sides[1].user_data),
        );
    }

    fn keep(&mut self, findings: &mut Findings) {
        for &index in &findings.kept {
            self.links[index as usize].seen = self.comparison;
        }
        let mut details = std::mem::take(&mut findings.kept_details);
        for (index, detail) in details.drain(..) {
            let stopped = findings.stop_of(self.links[index as usize].volumes) < 1.0;
            if let Some(touch) = self.touches[index as usize].as_mut().filter(|_| !stopped) {
                touch.set_detail(detail);
            }
        }
        findings.kept_details = details;
        for &(index, until) in &findings.partings {
            if let Some(touch) = &mut self.touches[index as usize] {
                touch.parted = until.min(findings.stop_of(self.links[index as usize].volumes));
            }
        }
    }

    /// Finds the touches that were tested and not kept, from whichever side has less to look through.
    fn collect_ending(&mut self, store: &Store, kept: usize) {
        let mut ending = std::mem::take(&mut self.ending);
        ending.clear();
        let unseen = |(_, link): &(u32, &Link)| link.seen != self.comparison && link.live;
        let entry = |(index, link): (u32, &Link)| (key(link.volumes), index);
        if self.links.len() < 2 * store.dirty().len() + 8 * kept {
            let tested = |(_, link): &(u32, &Link)| link.actors.iter().any(|&actor| store.actor(actor).is_dirty());
            ending.extend((0..).zip(&self.links).filter(unseen).filter(tested).map(entry));
        } else {
            ending.extend(store.dirty().iter().flat_map(|&actor| self.list(actor)).filter(unseen).map(entry));
        }
        ending.sort_unstable();
        ending.dedup();
        self.ending = ending;
    }

    fn begin(&mut self, store: &Store, findings: &mut Findings, batch: &mut Batch) {
        for meeting in &findings.meetings {
            // The event tells what met in the step, and the table keeps what touches at its end.
            let mut found = |which: usize| {
                let detail = meeting.details.map(|index| &mut findings.details[index as usize][which]);
                let Detail { parts: [a, b], contact } = detail.map(std::mem::take).unwrap_or_default();
                let sides = [store.side(meeting.pair[0], a), store.side(meeting.pair[1], b)];
                Touch { step: batch.clock.step, fraction: meeting.fraction, parted: 0.0, sides, contact }
            };
            if meeting.lasts {
                self.insert(found(1));
            }
            batch.events.push(Event::Found(found(0)));
        }
    }

    /// Gives each living actor of a pair the other's groups as an edge, less those that the table has between them now.
    fn add_edges(
        &mut self,
        store: &Store,
        pair: [u32; 2],
        old_groups: Option<[Groups; 2]>,
        batch: &mut Batch,
        edge: impl Fn(&mut MaskChange) -> &mut Groups,
    ) {
        let volumes = pair.map(|volume| store.volume(volume));
        let actors = volumes.map(|volume| volume.actor);
        let mut groups = old_groups.unwrap_or(volumes.map(|volume| volume.groups));
        if !volumes.iter().any(|volume| volume.is_restarted()) {
            groups = self.not_shared(actors, groups);
        }
        for (actor, others) in [(actors[0], groups[1]), (actors[1], groups[0])] {
            let row = table::row(&mut self.by_actor, actor as usize);
            if row.change == NONE {
                row.change = batch.masks.len() as u32;
                batch.masks.push(MaskChange::empty(store.actor_id(actor)));
                if !std::mem::replace(&mut row.announced, true) {
                    batch.arrivals.push((store.actor_id(actor), Arc::clone(&store.actor(actor).mask)));
                }
            }
            *edge(&mut batch.masks[row.change as usize]) |= others;
        }
    }

    fn finish_masks(&mut self, store: &Store, batch: &mut Batch) {
        for change in &mut batch.masks {
            self.by_actor[change.actor.index()].change = NONE;
            (change.touching, change.combined) = self.recount(change.actor.slot);
        }
        for &actor in store.edited().iter().filter(|&&actor| !store.actor(actor).is_alive()) {
            if self.by_actor.get_mut(actor as usize).is_some_and(|row| std::mem::take(row).announced) {
                batch.departures.push(store.actor_id(actor));
            }
        }
    }

    /// Adds a `Persists` for each touch that is older than the batch's step.
    pub fn list_persisting(&self, batch: &mut Batch) {
        let step = batch.clock.step;
        let older = self.iter().filter(|touch| touch.step < step);
        batch.persists.extend(older.map(|touch| Event::Persists(Touch { step, ..touch.clone() })));
    }

    /// Writes a batch that replaces all that was published with this table.
    pub fn restate(&self, store: &Store, batch: &mut Batch) {
        batch.restores = true;
        batch.idle.extend(store.actors().filter(|&slot| !self.row(slot).announced).map(|slot| store.actor_id(slot)));
        for (slot, row) in (0..).zip(&self.by_actor).filter(|(_, row)| row.announced) {
            let actor = store.actor_id(slot);
            batch.arrivals.push((actor, Arc::clone(&store.actor(slot).mask)));
            batch.masks.push(MaskChange { touching: row.touching, combined: row.combined, ..MaskChange::empty(actor) });
        }
        batch.events.push(Event::Restored { step: batch.clock.step, touches: self.iter().cloned().collect() });
    }

    /// Copies an actor's user data and owners into its touches again, and drops the parts of a tree that it no longer has.
    pub fn refresh_sides(&mut self, store: &Store, actor: u32) {
        let mut index = self.row(actor).first;
        while let Some(link) = self.links.get(index as usize) {
            let side = link.side_of(actor);
            if let Some(touch) = &mut self.touches[index as usize] {
                let old = &mut touch.sides[side];
                let parts = store.volume(link.volumes[side]).tree().map(|_| std::mem::take(&mut old.parts));
                *old = Side { groups: old.groups, ..store.side(link.volumes[side], parts.unwrap_or_default()) };
            }
            index = link.next[side];
        }
    }
}

impl Touch {
    fn set_detail(&mut self, Detail { parts, contact }: Detail) {
        [self.sides[0].parts, self.sides[1].parts] = parts;
        self.contact = contact;
    }
}

fn lost_reason(store: &Store, rules: &Rules, link: &Link) -> LostReason {
    let [a, b] = link.volumes.map(|volume| store.volume(volume));
    if !a.is_alive() || !b.is_alive() {
        LostReason::Removed
    } else if !a.is_active() || !b.is_active() || a.is_restarted() || b.is_restarted() {
        LostReason::Disabled
    } else if [a.groups, b.groups] != link.groups
        || !rules.whitelist.lists(a.groups, b.groups)
        || store.are_kin(a.actor, b.actor)
    {
        LostReason::Filtered
    } else {
        LostReason::Separated
    }
}

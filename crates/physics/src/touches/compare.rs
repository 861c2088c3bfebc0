//! Compares a step's findings with the table, and writes the difference as events and changes of masks.
//!
//! With G(A, B) as the groups of B's volumes that touch A: a `Found` enters those of its groups
//! that G lacked before the step, and a `Lost` exits those that G lacks after it.

use super::{Findings, Link, TouchSlot, Touches, key};
use crate::bus::MaskChange;
use crate::event::{Event, LostReason, Touch};
use crate::geometry::Detail;
use crate::group::Groups;
use crate::handle::Pair;
use crate::rules::Obstacles;
use crate::store::Store;
use crate::view::View;

impl Touches {
    /// Brings the table up to this `step`. The two lists must be empty.
    pub fn compare(
        &mut self,
        view: View<'_>,
        step: u64,
        findings: &mut Findings,
        events: &mut Vec<Event>,
        masks: &mut Vec<MaskChange>,
    ) {
        let store = view.store;
        self.comparison = self.comparison.wrapping_add(1);
        self.keep(findings);
        self.collect_ending(view, findings.kept.len());
        self.prefetch(store, findings);

        for meeting in &findings.meetings {
            self.add_edges(store, meeting.pair, None, masks, |change| &mut change.entered);
        }
        for place in 0..self.ending.len() {
            let slot = self.ending[place].1;
            let reason = lost_reason(view, &self.links[slot]);
            if let Some(touch) = self.remove(slot) {
                events.push(Event::Lost(Touch { step, ..touch }, reason));
            }
        }
        let first_found = events.len();
        self.begin(store, step, findings, events);
        for (place, meeting) in findings.meetings.iter().enumerate().filter(|(_, meeting)| !meeting.lasts) {
            self.add_edges(store, meeting.pair, None, masks, |change| &mut change.exited);
            let passed = events[first_found + place].touch().cloned();
            events.extend(
                passed.map(|touch| Event::Lost(Touch { parted: meeting.until, ..touch }, LostReason::Separated)),
            );
        }
        // The rows of the touches that ended may have been filled again, so their groups are read from the events.
        for Touch { sides: [a, b], .. } in events[..first_found].iter().filter_map(Event::touch) {
            let (pair, groups) = ([a.volume.slot, b.volume.slot], [a.groups, b.groups]);
            self.add_edges(store, pair, Some(groups), masks, |change| &mut change.exited);
        }
        for change in masks {
            self.by_actor[change.actor.slot].change = None;
            (change.touching, change.combined) = self.recount(change.actor.slot);
        }
    }

    /// A hash of the touches that the last comparison began and ended, on top of an `earlier` one.
    pub fn fingerprint(&self, earlier: u64, findings: &Findings) -> u64 {
        let began = findings.meetings.iter().map(|met| key(met.pair) ^ u64::from(met.fraction.to_bits()) << 16);
        let ended = self.ending.iter().map(|&(key, _)| !key);
        // It runs on every event, and has only to tell two steps apart: one multiplication will do.
        began
            .chain(ended)
            .fold(earlier, |hash, value| (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Brings into the cache what the events of this step will read, all at once and not one miss after another.
    fn prefetch(&self, store: &Store, findings: &Findings) {
        let met = findings.meetings.iter().flat_map(|meeting| meeting.pair);
        let ended = self.ending.iter().flat_map(|&(_, slot)| self.links[slot].volumes);
        let actors = met.chain(ended).map(|volume| store.volume(volume).actor());
        let rows = actors.fold(0, |sum, actor| sum ^ u64::from(self.row(actor).count) ^ store.actor(actor).user_data());
        let touches = self.ending.iter().filter_map(|&(_, slot)| self.touches.value(slot));
        std::hint::black_box(
            touches.fold(rows, |sum, touch| sum ^ touch.step ^ touch.sides[0].user_data ^ touch.sides[1].user_data),
        );
    }

    fn keep(&mut self, findings: &mut Findings) {
        for &slot in &findings.kept {
            self.links[slot].seen = self.comparison;
        }
        let mut details = std::mem::take(&mut findings.kept_details);
        for (slot, Detail { parts, contact }) in details.drain(..) {
            let stopped = findings.stop_of(self.links[slot].volumes) < 1.0;
            if let Some(touch) = self.touches.value_mut(slot).filter(|_| !stopped) {
                [touch.sides[0].parts, touch.sides[1].parts] = parts;
                touch.contact = contact;
            }
        }
        findings.kept_details = details;
        for &(slot, until) in &findings.partings {
            if let Some(touch) = self.touches.value_mut(slot) {
                touch.parted = until.min(findings.stop_of(self.links[slot].volumes));
            }
        }
    }

    /// Finds the touches that were tested and not kept, from whichever side has less to look through.
    fn collect_ending(&mut self, view: View<'_>, kept: usize) {
        let mut ending = std::mem::take(&mut self.ending);
        ending.clear();
        let unseen = |(_, link): &(TouchSlot, &Link)| link.seen != self.comparison && link.live;
        let entry = |(slot, link): (TouchSlot, &Link)| (key(link.volumes), slot);
        if self.links.len() < 2 * (view.poses.moved().len() + view.store.edited().len()) + 8 * kept {
            let tested = |(_, link): &(TouchSlot, &Link)| link.actors.iter().any(|&actor| view.has_changed(actor));
            ending.extend(self.links.iter().filter(unseen).filter(tested).map(entry));
        } else {
            ending.extend(view.changed().flat_map(|actor| self.list(actor)).filter(unseen).map(entry));
        }
        ending.sort_unstable();
        ending.dedup();
        self.ending = ending;
    }

    fn begin(&mut self, store: &Store, step: u64, findings: &mut Findings, events: &mut Vec<Event>) {
        for meeting in &findings.meetings {
            // The event tells what met in the step, and the table keeps what touches at its end.
            let mut found = |which: usize| {
                let detail = meeting.details.map(|index| &mut findings.details[index as usize][which]);
                let Detail { parts: [a, b], contact } = detail.map(std::mem::take).unwrap_or_default();
                let sides = [store.side(meeting.pair[0], a), store.side(meeting.pair[1], b)];
                Touch { step, fraction: meeting.fraction, parted: 0.0, sides, contact }
            };
            if meeting.lasts {
                self.insert(found(1));
            }
            events.push(Event::Found(found(0)));
        }
    }

    /// Gives each actor of a pair the other's groups as an edge, less those that the table has between them now.
    fn add_edges(
        &mut self,
        store: &Store,
        pair: Pair,
        old_groups: Option<[Groups; 2]>,
        masks: &mut Vec<MaskChange>,
        edge: impl Fn(&mut MaskChange) -> &mut Groups,
    ) {
        let volumes = pair.map(|volume| store.volume(volume));
        let actors = volumes.map(|volume| volume.actor());
        let mut groups = old_groups.unwrap_or(volumes.map(|volume| volume.groups()));
        if !volumes.iter().any(|volume| volume.is_restarted()) {
            groups = self.not_shared(actors, groups);
        }
        for (actor, others) in [(actors[0], groups[1]), (actors[1], groups[0])] {
            let place = *self.by_actor.row(actor).change.get_or_insert_with(|| {
                masks.push(MaskChange::empty(store.actor_id(actor)));
                masks.len() as u32 - 1
            });
            *edge(&mut masks[place as usize]) |= others;
        }
    }
}

fn lost_reason(view: View<'_>, link: &Link) -> LostReason {
    let ([a, b], obstacles) = (link.volumes.map(|volume| view.store.volume(volume)), view.obstacles(link.volumes));
    if !a.is_alive() || !b.is_alive() {
        LostReason::Removed
    } else if obstacles.contains(Obstacles::DISABLED) || a.is_restarted() || b.is_restarted() {
        LostReason::Disabled
    } else if !obstacles.is_empty() || [a.groups(), b.groups()] != link.groups {
        LostReason::Filtered
    } else {
        LostReason::Separated
    }
}

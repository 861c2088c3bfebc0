//! Changes how some actors move in the rest of an open step.
//!
//! Each change finds those actors' encounters anew at once. The index, the history and the touches take in all the
//! changes together as the step ends, and only for the actors that were changed.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Scratch, State, view};
use crate::broad::{bounds_in_motion, can_touch, wants};
use crate::bvh::{AabbItem, Forest};
use crate::edit::ActorEdit;
use crate::encounter::Stroke;
use crate::geometry::Corridor;
use crate::group::Groups;
use crate::handle::{ActorSlot, Pair, VolumeSlot};
use crate::poses::Planned;
use crate::query::Recent;
use crate::tables::Slot;

/// What has been changed in the open step.
#[derive(Default)]
pub(super) struct Revision {
    /// The actors whose encounters are yet to be found anew.
    pending: Vec<ActorSlot>,
    /// All so far, with what they carry; their volumes' new boxes; and the pairs in which those overlap another.
    actors: FxHashSet<ActorSlot>,
    pub boxes: Forest,
    pairs: Vec<Pair>,
    /// What takes it all back.
    planned: Vec<Planned>,
    launched: Vec<ActorSlot>,
    halted: Vec<ActorSlot>,
}

impl Scratch {
    pub fn note_revised(&mut self, actor: ActorSlot) {
        self.revision.pending.push(actor);
    }

    /// Call it before a tree's clip is changed.
    pub fn note_replayed(&mut self, state: &State, volume: VolumeSlot) {
        self.revision.planned.push(state.poses.planned(volume));
        self.note_revised(state.store.volume(volume).actor());
    }
}

impl State {
    pub fn arm_within(&mut self, volume: VolumeSlot, stroke: Stroke, scratch: &mut Scratch) {
        let groups = scratch.armed.add(&mut self.store, &self.rules, volume, stroke);
        self.broad.widen(view!(self), groups, &mut scratch.broad);
        scratch.note_revised(self.store.volume(volume).actor());
    }

    /// Has an actor that was just spawned set off at its velocity at this fraction of a step of `dt`.
    pub fn launch(&mut self, actor: ActorSlot, fraction: f32, dt: f32, scratch: &mut Scratch) {
        let way = self.poses.velocity(actor) * dt * (1.0 - fraction);
        self.poses.set_course(actor, &[(fraction, glamx::Vec3::ZERO), (1.0, way)]);
        self.store.living_volumes(actor).for_each(|volume| scratch.armed.note_launch(volume, fraction));
        scratch.revision.launched.push(actor);
        scratch.note_revised(actor);
    }

    pub fn halt(&mut self, actor: ActorSlot, fraction: f32, scratch: &mut Scratch) {
        self.poses.halt(actor, fraction);
        scratch.revision.halted.push(actor);
        scratch.note_revised(actor);
    }

    /// Takes back every change to the open step.
    pub fn undo_revisions(&mut self, recent: &Recent, scratch: &mut Scratch) {
        let Revision { pending, actors, planned, launched, halted, .. } = &mut scratch.revision;
        planned.drain(..).rev().for_each(|planned| self.poses.go_back_to(planned));
        halted.drain(..).for_each(|actor| self.poses.drop_course(actor));
        launched.drain(..).for_each(|actor| self.edit_actor(actor, ActorEdit::Remove));
        pending.extend(&*actors);
        self.renew_encounters(0.0, recent, scratch);
    }

    /// Finds the encounters of what has been changed since the last call, from this fraction on, and gives their
    /// places.
    pub fn renew_encounters(&mut self, from: f32, recent: &Recent, scratch: &mut Scratch) -> Range<usize> {
        let volumes = self.move_pending(recent, scratch);
        let Scratch { revision: Revision { boxes, pairs, .. }, armed, kept, narrow, .. } = scratch;
        let (first_pair, first_encounter, store) = (pairs.len(), kept.encounter_count(), &self.store);
        let found = |&volume: &VolumeSlot| Some((volume, bounds_in_motion(self.view(), volume)?));
        let volumes: SmallVec<[_; 8]> = volumes.iter().filter_map(found).collect();
        boxes.extend(volumes.iter().map(|&(volume, bounds)| AabbItem::new(volume.index() as u32, bounds.into())));
        boxes.count_search();

        let (around, has_aims) = (self.surroundings(boxes, &narrow.findings), armed.aims().len() > 0);
        for &(volume, bounds) in &volumes {
            armed.aims_of(volume).for_each(|aim| kept.search(around, aim, from));
            let row = Some(store.volume(volume)).filter(|row| can_touch(row));
            let Some(row) = row else { continue };
            let groups = [if has_aims { Groups::all() } else { wants(&self.rules, row) }, row.groups()];
            for other in around.near(&Corridor::standing(bounds), groups) {
                pairs.extend((other != volume).then(|| volume.paired_with(other)));
                if has_aims && volumes.binary_search_by_key(&other, |it| it.0).is_err() {
                    let of_parts = armed.aims_of(other).filter(|(aim, _)| aim.lag == 0);
                    of_parts.for_each(|aim| kept.keep_aimed(around, aim, volume, from));
                }
            }
        }
        let (tests, new) = (self.narrow(armed), &mut pairs[first_pair..]);
        new.sort_unstable();
        for pair in new.chunk_by(|a, b| a == b).map(|same| same[0]) {
            let is_watched = pair.iter().any(|&volume| store.volume(volume).is_watched());
            if is_watched && tests.is_reported(pair).is_some() && !tests.is_ruled_out_by_clips(pair) {
                kept.keep_pair(tests, &narrow.findings, pair, [from, 1.0]);
            }
        }
        first_encounter..kept.encounter_count()
    }

    /// Works out where the pending actors and all that they carry end the step, and gives their volumes in order.
    fn move_pending(&mut self, recent: &Recent, scratch: &mut Scratch) -> SmallVec<[VolumeSlot; 8]> {
        let (Revision { pending, actors, .. }, mut volumes) = (&mut scratch.revision, SmallVec::new());
        pending.sort_unstable();
        pending.dedup();
        for top in pending.drain(..) {
            self.apply_root_motion(top, recent);
            for actor in self.poses.with_attached(top) {
                if self.store.actor(actor).is_alive() {
                    self.poses.note_revised(&self.store, actor, |it| self.solids.body_handle(it).is_some());
                }
                scratch.kept.retire(&self.store, actor);
                volumes.extend(self.store.living_volumes(actor));
                actors.insert(actor);
            }
        }
        volumes.sort_unstable();
        volumes.dedup();
        volumes.iter().for_each(|volume| _ = scratch.narrow.findings.stopped.remove(volume));
        volumes
    }

    /// Brings the index, the history, rapier and the findings up to date with the changes.
    pub(super) fn take_in_revisions(&mut self, scratch: &mut Scratch) {
        let Revision { actors, boxes, pairs, planned, launched, halted, .. } = &mut scratch.revision;
        if actors.is_empty() {
            return;
        }
        let mut in_order: Vec<ActorSlot> = actors.iter().copied().collect();
        in_order.sort_unstable();
        in_order.iter().for_each(|&actor| self.solids.follow_revision(view!(self), actor));
        self.broad.revise(view!(self), &in_order, &mut scratch.broad);
        self.history.revise(view!(self), &in_order, &mut scratch.maker);
        let is_stale = |pair: Pair| pair.iter().any(|&volume| actors.contains(&self.store.volume(volume).actor()));
        self.narrow(&scratch.armed).revise(is_stale, pairs, &mut scratch.narrow);
        actors.clear();
        boxes.clear();
        pairs.clear();
        planned.clear();
        launched.clear();
        halted.clear();
    }
}

//! A step, phase by phase.

use tracing::debug_span;

use super::revise::Revision;
use super::{State, view};
use crate::broad;
use crate::bus::Publisher;
use crate::bvh::Forest;
use crate::edit::ActorEdit;
use crate::encounter::{Armed, KeptStep, LastStep, Surroundings};
use crate::handle::ActorSlot;
use crate::history::RecordMaker;
use crate::narrow::{self, NarrowPhase};
use crate::query::Recent;
use crate::solids::{Callbacks, Stepped};
use crate::touches::Findings;

/// Memory that steps reuse. No later step depends on what is in it.
#[derive(Default)]
pub(crate) struct Scratch {
    lent: Vec<ActorSlot>,
    travellers: Vec<ActorSlot>,
    stepped: Stepped,
    pub(super) broad: broad::Scratch<narrow::Scratch>,
    pub(super) narrow: narrow::Scratch,
    pub(super) armed: Armed,
    pub(super) kept: KeptStep,
    pub(super) maker: RecordMaker,
    pub(super) revision: Revision,
    changed_volumes: usize,
}

impl Scratch {
    pub fn last_step<'a>(&'a self, state: &'a State) -> LastStep<'a> {
        LastStep { state, kept: &self.kept, armed: &self.armed }
    }

    /// Drops what it keeps of the last step, for a world that has gone back to a snapshot.
    pub fn forget_last_step(&mut self) {
        self.kept.clear();
    }

    /// How many volumes had changed in the last step, and how many pairs it tested.
    pub fn counts(&self) -> (usize, usize) {
        (self.changed_volumes, self.narrow.findings.tests)
    }
}

impl State {
    /// Decides how everything moves, and finds what touches. Until [`end_step`](Self::end_step), the step is *open*.
    pub fn begin_step(&mut self, dt: f32, callbacks: Callbacks<'_>, recent: &Recent, scratch: &mut Scratch) {
        self.clock.step += 1;
        self.clock.time += f64::from(dt);
        self.arming.begin_step(&mut self.store, &self.rules, &mut scratch.armed);
        debug_span!("solids").in_scope(|| self.simulate(dt, callbacks, recent, scratch));
        if self.history.is_on() {
            debug_span!("history").in_scope(|| self.history.record(view!(self), self.clock, dt, &mut scratch.maker));
        }
        self.detect(dt, scratch);
    }

    /// Reports the touches of an open step, and makes its end the start of the next.
    pub fn end_step(&mut self, scratch: &mut Scratch, publisher: &mut Publisher) {
        self.take_in_revisions(scratch);
        self.publish(scratch, publisher);
        let earlier = self.fingerprints[1];
        self.fingerprints =
            [earlier, self.touches.fingerprint(earlier ^ self.clock.time.to_bits(), &scratch.narrow.findings)];
    }

    /// Removes every actor and all that is in rapier, and publishes every `Lost`.
    pub fn clear(&mut self, scratch: &mut Scratch, publisher: &mut Publisher) {
        self.solids.clear();
        (self.arming, scratch.armed) = Default::default();
        self.store.actors().for_each(|actor| self.poses.set_loose(actor, false));
        let tops: Vec<ActorSlot> = self.store.actors().filter(|&actor| !self.poses.is_attached(actor)).collect();
        tops.into_iter().for_each(|actor| self.edit_actor(actor, ActorEdit::Remove));
        self.detect(0.0, scratch);
        self.publish(scratch, publisher);
        (self.broad, self.history) = (Default::default(), self.history.emptied());
        let issued = self.store.removals().0;
        // Snapshots of the next level are not to copy this one's tables.
        if self.store.shrink() {
            (self.poses, self.touches) = Default::default();
            publisher.shrink();
        }
        self.store.drop_removals(issued);
    }

    /// Decides every actor's end pose.
    fn simulate(&mut self, dt: f32, callbacks: Callbacks<'_>, recent: &Recent, scratch: &mut Scratch) {
        let Scratch { lent, travellers, stepped, .. } = scratch;
        lent.extend(self.solids.lent_actors());
        lent.drain(..).for_each(|actor| self.read_user_edits(actor));
        self.solids.take_removals().into_iter().for_each(|edit| self.edit(edit));
        self.solids.multibody_jumps(view!(self)).into_iter().for_each(|edit| self.edit(edit));

        self.poses.apply_velocities(&self.store, dt);
        self.poses.advance_clips(&self.store, dt, travellers);
        travellers.drain(..).for_each(|actor| self.apply_root_motion(actor, recent));
        self.solids.step(view!(self), dt, callbacks, stepped);
        stepped.quarantined.iter().for_each(|&actor| self.read_user_edits(actor));
        self.poses.take_moves(&self.store, &stepped.moves, |actor| self.solids.body_handle(actor).is_some());
        self.solids.end_step(view!(self), stepped);
        for &actor in stepped.retest.iter().filter(|&&actor| !self.poses.has_moved(actor)) {
            self.store.mark_edited(actor);
        }
    }

    fn detect(&mut self, dt: f32, scratch: &mut Scratch) {
        if std::mem::take(&mut self.rules_changed) {
            self.store.actors().collect::<Vec<_>>().into_iter().for_each(|actor| self.store.mark_edited(actor));
            self.touches.drop_unwanted_contacts(&self.rules);
        }
        let _span = debug_span!("detect").entered();
        self.broad.update(view!(self), scratch.armed.groups(&self.store, &self.rules), &mut scratch.broad);
        scratch.changed_volumes = self.broad.changed_volumes();
        let narrow = self.narrow(&scratch.armed);
        narrow.run(&self.broad, &mut scratch.broad, &mut scratch.narrow);
        scratch.kept.keep(narrow, &mut scratch.narrow.findings, dt);
        let around = self.surroundings(&scratch.revision.boxes, &scratch.narrow.findings);
        scratch.armed.aims().for_each(|aim| scratch.kept.search(around, aim, 0.0));
    }

    pub(super) fn narrow<'a>(&'a self, armed: &'a Armed) -> NarrowPhase<'a> {
        NarrowPhase { view: self.view(), touches: &self.touches, resolved: self.solids.resolved(), armed }
    }

    pub(super) fn surroundings<'a>(&'a self, revised: &'a Forest, findings: &'a Findings) -> Surroundings<'a> {
        Surroundings { view: self.view(), broad: &self.broad, revised, history: &self.history, findings }
    }

    fn publish(&mut self, scratch: &mut Scratch, publisher: &mut Publisher) {
        let view = view!(self);
        self.narrow(&scratch.armed).conclude(&self.broad, &mut scratch.narrow.findings);
        scratch.kept.keep_stops(view, &scratch.narrow.findings);
        let (touches, findings, step) = (&mut self.touches, &mut scratch.narrow.findings, self.clock.step);
        publisher.send_step(
            self.clock,
            view.store.removed().map(|actor| view.store.actor_id(actor)),
            |events, masks| {
                debug_span!("compare").in_scope(|| touches.compare(view, step, findings, events, masks));
                touches.iter()
            },
        );
        findings.stopped.keys().for_each(|&volume| self.store.stop(volume));
        self.touches.close_gaps();
        scratch.armed.end_step(&mut self.store);
        self.store.end_step();
        self.poses.end_step();
        #[cfg(all(feature = "validate", not(test)))]
        self.validate(publisher);
        #[cfg(all(feature = "validate", test))]
        crate::animation::tests::uncounted(|| self.validate(publisher));
        findings.retest.sort_unstable();
        findings.retest.iter().for_each(|&actor| self.store.mark_edited(actor));
    }
}

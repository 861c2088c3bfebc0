//! Finds which pairs of volumes touch, among those where something has changed.
//!
//! 1. The box of each volume of a changed actor is brought up to date in the `index`.
//! 2. The `plan` lists the pairs of the index's layers that the whitelist cares about, and which
//!    side of each is the cheaper one to ask from.
//! 3. The `search` finds the pairs of boxes that overlap, and the `judge` tests their shapes.
//!
//! What is found depends on none of the index's choices, and is sorted before anyone sees it.

mod explain;
mod index;
mod judge;
mod layer;
mod plan;
mod query;
mod search;

use crate::geometry::Bounds;
use crate::group::{Groups, Rules};
use crate::store::{ActorFlags, Store, VolumeRow};
use crate::touches::{Findings, Pair, Touches};
use index::Index;
use judge::Judge;
use plan::Job;
use search::Search;

pub use explain::Explanation;
pub use query::{Query, QueryHit};

pub(crate) use explain::explain;

/// The state of detection that a snapshot keeps.
#[derive(Clone, Default)]
pub(crate) struct Detector {
    index: Index,
    /// The groups that some swept volume looks for: only their boxes need to cover their motion.
    swept_against: Groups,
}

/// Memory that detection reuses from step to step.
#[derive(Default)]
pub(crate) struct Workspace {
    pub findings: Findings,
    /// How many volumes had changed.
    pub changed: usize,
    jobs: Vec<Job>,
    search: Search,
}

/// What detection reads.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub store: &'a Store,
    pub rules: &'a Rules,
    pub touches: &'a Touches,
    /// The solids that rapier pushed apart in this step, in order. They touch wherever they are now.
    pub resolved: &'a [Pair],
}

impl Detector {
    pub fn detect(&mut self, scene: Scene<'_>, work: &mut Workspace) {
        work.findings.clear();
        self.refile(scene);
        work.changed = self.index.moved_count();
        plan::plan(&self.index, &mut work.jobs);

        let judge = Judge(scene);
        for job in &work.jobs {
            work.search.run(&self.index, job, |pair| judge.test(pair, &mut work.findings));
        }
        for &pair in scene.resolved {
            judge.test(pair, &mut work.findings);
        }
        work.findings.finish();
        self.index.settle();
    }

    fn refile(&mut self, Scene { store, rules, .. }: Scene<'_>) {
        if !store.has_swept_volumes() {
            self.swept_against = Groups::empty();
        }
        for slot in store.edited().iter().flat_map(|&actor| store.volume_slots(actor)) {
            let volume = store.volume(slot);
            if volume.is_swept() {
                self.swept_against |= wants(rules, volume);
            }
        }
        for &actor in store.dirty() {
            let edited = store.actor(actor).flags.contains(ActorFlags::EDITED);
            for slot in store.volume_slots(actor) {
                let volume = store.volume(slot);
                let swept = volume.is_swept() || volume.groups.intersects(self.swept_against);
                match bounds(store, rules, slot, swept) {
                    Some(bounds) if !edited && self.index.shift(slot, bounds) => {}
                    Some(bounds) => self.index.file(slot, bounds, volume.groups, wants(rules, volume)),
                    None => self.index.remove(slot),
                }
            }
        }
    }
}

/// The groups that a volume is to be tested against.
fn wants(rules: &Rules, volume: &VolumeRow) -> Groups {
    let stopped_by = if volume.is_swept() { volume.stopped_by() } else { Groups::empty() };
    rules.whitelist.partners(volume.groups) | stopped_by
}

/// A box around the volume at its end pose, or along its motion. `None` if it can touch nothing.
#[inline]
fn bounds(store: &Store, rules: &Rules, slot: u32, swept: bool) -> Option<Bounds> {
    let volume = store.volume(slot);
    if !volume.is_active() || volume.groups.is_empty() {
        return None;
    }
    let rounded = volume.shape().and_then(|shape| shape.rounded());
    let bounds = match (rounded, swept) {
        (Some(rounded), false) => Bounds::of_rounded(rounded, &store.actor(volume.actor).pose, &volume.offset),
        (Some(rounded), true) if let Some((from, to)) = store.slide(volume) => {
            Bounds::of_rounded(rounded, to, &volume.offset).merged(Bounds::of_rounded(rounded, from, &volume.offset))
        }
        (_, true) => store.moving(slot, |subject| subject.bounds())?,
        (None, false) => store.standing(slot, |subject| subject.bounds())?,
    };
    Some(if volume.is_solid() { bounds.grown(rules.solid_margin(true) / 2.0) } else { bounds })
}

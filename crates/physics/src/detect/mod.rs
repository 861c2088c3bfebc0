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
mod measure;
#[cfg(feature = "parallel")]
mod parallel;
mod plan;
mod query;
mod search;

use crate::group::{Groups, Rules};
use crate::store::Store;
use crate::touches::{Findings, Pair, Touches};
use index::Index;
use judge::Judge;
use measure::{Measured, wants};
use plan::Job;
use search::{BATCH, Search};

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
    measured: Measured,
    jobs: Vec<Job>,
    search: Search,
    #[cfg(feature = "parallel")]
    crew: parallel::Crew,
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
        self.index.begin();
        self.note_swept(scene);
        self.refile(scene, work);
        self.index.finish();
        work.changed = self.index.moved_count();
        plan::plan(&self.index, &mut work.jobs);
        self.search(scene, work);
        scene.resolved.chunks(BATCH).for_each(|pairs| Judge(scene).test(pairs, &mut work.findings));
        work.findings.finish();
    }

    fn note_swept(&mut self, Scene { store, rules, .. }: Scene<'_>) {
        if !store.has_swept_volumes() {
            self.swept_against = Groups::empty();
            return;
        }
        let edited = store.edited().iter().flat_map(|&actor| store.volume_slots(actor)).map(|slot| store.volume(slot));
        self.swept_against |= edited.filter(|volume| volume.is_swept()).map(|volume| wants(rules, volume)).collect();
    }

    fn refile(&mut self, scene: Scene<'_>, work: &mut Workspace) {
        #[cfg(feature = "parallel")]
        if work.crew.refile(scene, self.swept_against, &mut self.index) {
            return;
        }
        for actors in scene.store.dirty().chunks(64) {
            work.measured.measure(scene, self.swept_against, actors);
            work.measured.file(scene, &mut self.index);
        }
    }

    fn search(&self, scene: Scene<'_>, work: &mut Workspace) {
        #[cfg(feature = "parallel")]
        if work.crew.search(scene, &self.index, &work.jobs, &mut work.findings) {
            return;
        }
        for job in &work.jobs {
            work.search.run(&self.index, job, job.askers(&self.index), &mut |pairs| {
                Judge(scene).test(pairs, &mut work.findings)
            });
        }
    }
}

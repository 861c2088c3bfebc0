//! Spreads the measuring and the search of a large step over rayon's threads.
//!
//! Workers take small shares from a counter, so a late one costs little. Who takes which share
//! varies from run to run, and shows in nothing: findings are sorted before they are used.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Scene;
use super::index::Index;
use super::judge::Judge;
use super::measure::Measured;
use super::plan::Job;
use super::search::Search;
use crate::group::Groups;
use crate::touches::Findings;

/// With fewer actors to measure or askers to search for, waking threads costs more than it saves.
const LEAST_WORK: usize = 16_384;

const SHARE: usize = 1024;

/// Apart in memory, so that no two write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    search: Search,
    findings: Findings,
}

#[derive(Default)]
pub(super) struct Crew {
    workers: Vec<Worker>,
    /// The boxes of two stretches of actors: one is filed while the next is measured.
    measured: [Measured; 2],
}

fn is_worth_it(work: usize) -> bool {
    work >= LEAST_WORK && rayon::current_num_threads() > 1
}

impl Crew {
    /// Brings the index up to date, or returns false if that is better done on one thread.
    pub fn refile(&mut self, scene: Scene<'_>, swept_against: Groups, index: &mut Index) -> bool {
        let dirty = scene.store.dirty();
        if !is_worth_it(dirty.len()) {
            return false;
        }
        let [ready, next] = &mut self.measured;
        rayon::scope(|_| {
            for actors in dirty.chunks(2 * SHARE).chain([&[][..]]) {
                rayon::join(|| ready.file(scene, index), || next.measure(scene, swept_against, actors));
                std::mem::swap(ready, next);
            }
        });
        true
    }

    /// Runs the jobs, or returns false if that is better done on one thread.
    pub fn search(&mut self, scene: Scene<'_>, index: &Index, jobs: &[Job], findings: &mut Findings) -> bool {
        if !is_worth_it(jobs.iter().map(|job| job.askers(index).len()).sum()) {
            return false;
        }
        self.workers.resize_with(rayon::current_num_threads(), Worker::default);
        let taken = AtomicUsize::new(0);
        self.workers.par_iter_mut().for_each(|Worker { search, findings }| {
            let mut mine = taken.fetch_add(1, Ordering::Relaxed);
            let shares = jobs.iter().flat_map(|job| job.askers(index).chunks(SHARE).map(move |askers| (job, askers)));
            for (number, (job, askers)) in shares.enumerate() {
                if number == mine {
                    search.run(index, job, askers, &mut |pairs| Judge(scene).test(pairs, findings));
                    mine = taken.fetch_add(1, Ordering::Relaxed);
                }
            }
        });
        self.workers.iter_mut().for_each(|worker| findings.absorb(&mut worker.findings));
        true
    }
}

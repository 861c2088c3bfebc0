//! Spreads the measuring and the search of a large step over rayon's threads.
//!
//! Workers take small shares from a counter, so a late one costs little. Who takes which share
//! varies from run to run, and shows in nothing: findings are sorted before they are used.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::index::Index;
use super::measure::{Measured, Pass};
use super::plan::Job;
use super::search::{Corridors, PairSearch};
use super::{PairTester, Sink};
use crate::handle::ActorSlot;

/// With fewer actors to measure or searchers to search for, waking threads costs more than it saves.
const LEAST_WORK: usize = 16_384;

const SHARE: usize = 1024;

/// Apart in memory, so that no two write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Worker<S> {
    search: PairSearch,
    sink: S,
}

#[derive(Default)]
pub(super) struct Workers<S> {
    workers: Vec<Worker<S>>,
    /// The boxes of two stretches of actors: one is filed while the next is measured.
    measured: [Measured; 2],
}

fn is_worth_it(work: usize) -> bool {
    work >= LEAST_WORK && rayon::current_num_threads() > 1
}

impl<S: Sink> Workers<S> {
    /// Brings the index up to date, or returns false if that is better done on one thread.
    pub fn refile(&mut self, pass: Pass<'_>, actors: &[ActorSlot], index: &mut Index) -> bool {
        if !is_worth_it(actors.len()) {
            return false;
        }
        let [ready, next] = &mut self.measured;
        rayon::scope(|_| {
            for actors in actors.chunks(2 * SHARE).chain([&[][..]]) {
                rayon::join(|| ready.file(pass, index), || next.measure(pass, actors));
                std::mem::swap(ready, next);
            }
        });
        true
    }

    /// Runs the jobs, or returns false if that is better done on one thread.
    pub fn search(
        &mut self,
        index: &Index,
        corridors: &Corridors<'_>,
        jobs: &[Job],
        sink: &mut S,
        tester: &impl PairTester<S>,
    ) -> bool {
        if !is_worth_it(jobs.iter().map(|job| job.searchers(index).len()).sum()) {
            return false;
        }
        self.workers.resize_with(rayon::current_num_threads(), Worker::default);
        let taken = AtomicUsize::new(0);
        self.workers.par_iter_mut().for_each(|Worker { search, sink }| {
            let mut mine = taken.fetch_add(1, Ordering::Relaxed);
            let shares =
                jobs.iter().flat_map(|job| job.searchers(index).chunks(SHARE).map(move |searchers| (job, searchers)));
            for (number, (job, searchers)) in shares.enumerate() {
                if number == mine {
                    search.run(index, corridors, job, searchers, &mut |pairs| tester.test(pairs, sink));
                    mine = taken.fetch_add(1, Ordering::Relaxed);
                }
            }
            tester.finish(sink);
        });
        self.workers.iter_mut().for_each(|worker| sink.absorb(&mut worker.sink));
        true
    }
}

//! The broad phase: finds the pairs of volumes whose boxes overlap, among those where something has changed.
//!
//! 1. The box of each volume of a changed actor is brought up to date in the `index`.
//! 2. The `plan` lists the pairs of the index's layers that the whitelist cares about, and which
//!    side of each is the cheaper one to search from.
//! 3. The `search` finds the pairs of boxes that overlap, and hands them on in batches. A volume that
//!    is long and thin searches along its `corridor` instead.
//!
//! It is a cache: no result depends on how it has filed things, or on the order of the pairs.
//! Inside it, a volume goes by the bare number of its slot, which shares buffers with the numbers of cells.

mod corridor;
mod guests;
mod index;
mod layer;
mod measure;
#[cfg(feature = "parallel")]
mod parallel;
mod plan;
mod saved;
mod search;
mod trees;
mod tuning;

use crate::geometry::{Corridor, Visitor};
use crate::group::Groups;
use crate::handle::{ActorSlot, Pair, VolumeSlot};
use crate::store::Store;
use crate::tables::{Shadow, Slot};
use crate::view::View;
use index::Index;
use measure::Measured;
use plan::Job;
use saved::SavedBox;
use search::PairSearch;
use trees::Trees;
use tuning::Census;

pub(crate) use measure::{bounds_in_motion, can_touch, wants};
pub(crate) use saved::SavedBroadPhase;
pub(crate) use search::BATCH;

/// The end of a bucket's chain, or no layer.
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct BroadPhase {
    index: Index,
    trees: Trees,
    /// The groups that some swept volume looks for: only their boxes need to cover their motion.
    swept_against: Groups,
    /// The same for the volumes that are watched in the running step.
    watched_against: Groups,
    shadow: Shadow<VolumeSlot, SavedBox>,
}

/// Memory that the broad phase reuses from step to step. `S` collects what is found in the pairs.
#[derive(Default)]
pub(crate) struct Scratch<S> {
    measured: Measured,
    census: Census,
    jobs: Vec<Job>,
    search: PairSearch,
    #[cfg(feature = "parallel")]
    workers: parallel::Workers<S>,
    #[cfg(not(feature = "parallel"))]
    sink: std::marker::PhantomData<S>,
}

/// Collects what is found in the pairs. With threads, each has its own, and they are merged at the end.
pub(crate) trait Sink: Default + Send {
    /// Moves all that `other` holds into this one.
    #[cfg(feature = "parallel")]
    fn absorb(&mut self, other: &mut Self);
}

/// Is given the pairs, and writes what it finds in them into a sink.
pub(crate) trait PairTester<S>: Sync {
    /// A pair may come twice.
    fn test(&self, pairs: &[Pair], sink: &mut S);

    /// No more pairs will come for this sink.
    fn finish(&self, sink: &mut S);
}

impl BroadPhase {
    /// Brings the boxes of the changed actors up to date. Those of the `watched` groups cover their motion.
    pub fn update<S: Sink>(&mut self, view: View<'_>, watched: Groups, scratch: &mut Scratch<S>) {
        self.index.begin();
        self.index.tune(&mut scratch.census);
        self.note_swept(view);
        self.watched_against = watched;
        self.file(view, [view.poses.moved(), view.store.edited()], scratch);
        self.trees.update(&self.index, view.store);
        self.shadow.note_all(view.changed().flat_map(|actor| view.store.volume_slots(actor)));
    }

    /// Brings the boxes of some actors up to date once more in the same step.
    pub fn revise<S: Sink>(&mut self, view: View<'_>, actors: &[ActorSlot], scratch: &mut Scratch<S>) {
        self.note_swept(view);
        self.file(view, [actors; 2], scratch);
        self.trees.revise(&self.index, view.store);
        self.shadow.note_all(actors.iter().flat_map(|&actor| view.store.volume_slots(actor)));
    }

    /// Has the boxes of these groups cover their motion in the running step, for a volume that is watched only now.
    pub fn widen<S: Sink>(&mut self, view: View<'_>, groups: Groups, scratch: &mut Scratch<S>) {
        if !(self.swept_against | self.watched_against).contains(groups) {
            self.watched_against |= groups;
            self.revise(view, &view.changed().collect::<Vec<_>>(), scratch);
        }
    }

    /// Files those of the first actors that have only moved, and those of the second that have been edited.
    #[inline]
    fn file<S: Sink>(&mut self, view: View<'_>, actors: [&[ActorSlot]; 2], scratch: &mut Scratch<S>) {
        for (actors, edited) in actors.into_iter().zip([false, true]) {
            let pass = measure::Pass { view, swept_against: self.swept_against | self.watched_against, edited };
            #[cfg(feature = "parallel")]
            if scratch.workers.refile(pass, actors, &mut self.index) {
                continue;
            }
            for actors in actors.chunks(64) {
                scratch.measured.measure(pass, actors);
                scratch.measured.file(pass, &mut self.index);
            }
        }
        self.index.finish();
    }

    /// How many active volumes the last update found changed.
    pub fn changed_volumes(&self) -> usize {
        self.index.moved_count()
    }

    /// Gives the tester, in batches, the pairs in which a volume has changed.
    pub fn find_pairs<S: Sink>(
        &self,
        view: View<'_>,
        scratch: &mut Scratch<S>,
        sink: &mut S,
        tester: &impl PairTester<S>,
    ) {
        let corridors = &|slot: u32| {
            measure::corridor(view, VolumeSlot::new(slot as usize), self.swept_against | self.watched_against)
        };
        plan::plan(&self.index, corridors, &mut scratch.jobs);
        #[cfg(feature = "parallel")]
        if scratch.workers.search(&self.index, corridors, &scratch.jobs, sink, tester) {
            return;
        }
        for job in &scratch.jobs {
            scratch
                .search
                .run(&self.index, corridors, job, job.searchers(&self.index), &mut |pairs| tester.test(pairs, sink));
        }
        tester.finish(sink);
    }

    /// Shows the visitor the slots of the volumes that were in the corridor at the last step: at least
    /// those of these groups.
    #[inline]
    pub fn find_in(&self, store: &Store, corridor: &Corridor, groups: Groups, visitor: &mut impl Visitor<u32>) {
        if !self.trees.find_in(&self.index, store, corridor, visitor) {
            self.find_near(corridor, [groups, Groups::empty()], visitor);
        }
    }

    /// The same, by the grids alone: at least the volumes of these `groups`, and those that look for any of
    /// the groups that are `sought`.
    pub fn find_near(&self, corridor: &Corridor, [groups, sought]: [Groups; 2], visitor: &mut impl Visitor<u32>) {
        for layer in self.index.layers.iter().filter(|it| it.groups.intersects(groups) || it.wants.intersects(sought)) {
            corridor::search(corridor, &self.index, layer, visitor);
        }
    }

    fn note_swept(&mut self, View { store, rules, .. }: View<'_>) {
        if !store.has_swept_volumes() {
            self.swept_against = Groups::empty();
            return;
        }
        let edited = store.edited_volumes().map(|slot| store.volume(slot));
        self.swept_against |= edited.filter(|volume| volume.is_swept()).map(|volume| wants(rules, volume)).collect();
    }

    #[cfg(feature = "validate")]
    pub fn validate(&self, view: View<'_>) {
        use crate::tracks::Segment;

        let View { store, poses, rules } = view;
        let mut filed = 0;
        for volume in store.actors().flat_map(|actor| store.living_volumes(actor)) {
            let row = store.volume(volume);
            let bounds = measure::can_touch(row)
                .then(|| Segment::new(&poses.at_end(store, volume)).cut([1.0; 2]).pose_bones(None).path(None).bounds())
                .flatten();
            // A tree may stay filed while all its parts are switched off, though its box has nothing to hold.
            let is_filed = self.index.has(volume);
            assert!(is_filed || bounds.is_none(), "{volume:?} can touch, and is not filed");
            assert!(!is_filed || measure::can_touch(row), "{volume:?} is filed, and cannot touch");
            filed += usize::from(is_filed);
            self.index.validate_volume(volume, bounds, row.groups(), wants(rules, row));
            assert!(!row.is_swept() || self.swept_against.contains(wants(rules, row)), "{volume:?} sweeps unseen");
        }
        self.index.validate(filed);
    }
}

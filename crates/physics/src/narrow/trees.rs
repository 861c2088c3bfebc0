//! The pairs with a volume tree in them, unless a clip moves either side.
//! They wait until all are known, so that each tree is composed once for all of its pairs.

use super::NarrowPhase;
use super::general::Culled;
use crate::geometry::{Chance, Probe, RoughVolume};
use crate::handle::{Pair, VolumeSlot};
use crate::store::Store;
use crate::touches::Findings;
use crate::view::View;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    /// Of two trees, the larger.
    tree: VolumeSlot,
    other: VolumeSlot,
    reported: bool,
}

/// A shape of each side of a pair that may touch, by their numbers among their trees' items.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Near {
    /// The pair's place among those of its tree.
    pair: u32,
    of_tree: u32,
    of_other: u32,
    chance: Chance,
}

#[derive(Default)]
pub(super) struct TreePairs {
    waiting: Vec<Waiting>,
    /// For one tree: the shapes that are set against it, and beside each its pair and its number.
    probes: Vec<Probe>,
    sources: Vec<[u32; 2]>,
    near: Vec<Near>,
    /// For one pair: the shapes of its tree and of its other side that may touch in the step, and at its end.
    shortlists: [[Vec<u32>; 2]; 2],
}

impl TreePairs {
    /// Keeps a pair for later and returns true, if it has a tree.
    #[inline]
    pub fn defer(&mut self, store: &Store, pair: Pair, reported: bool) -> bool {
        let sizes = pair.map(|volume| store.volume(volume).tree().map(|tree| tree.items().len()));
        let larger = usize::from(sizes[1] > sizes[0]);
        self.waiting.extend(sizes[larger].map(|_| Waiting { tree: pair[larger], other: pair[1 - larger], reported }));
        sizes[larger].is_some()
    }

    pub fn test_all(&mut self, narrow: NarrowPhase<'_>, findings: &mut Findings) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.sort_unstable();
        waiting.dedup();
        for pairs in waiting.chunk_by(|a, b| a.tree == b.tree) {
            self.find_near(narrow, pairs);
            self.test_near(narrow, pairs, findings);
        }
        waiting.clear();
        self.waiting = waiting;
    }

    /// For the pairs of one tree.
    fn find_near(&mut self, narrow: NarrowPhase<'_>, pairs: &[Waiting]) {
        let View { store, poses, .. } = narrow.view;
        let Self { probes, sources, near, .. } = self;
        let is_swept = |pair: &Waiting| narrow.swept_span([pair.tree, pair.other]).is_some();
        let tree: RoughVolume<'_> = poses.rough(store, pairs[0].tree, pairs.iter().any(is_swept));
        probes.clear();
        sources.clear();
        near.clear();
        for (pair, place) in pairs.iter().zip(0..) {
            poses.rough(store, pair.other, is_swept(pair)).probes(
                &tree.path,
                || tree.as_one_shape(),
                |number, probe| {
                    probes.push(probe);
                    sources.push([place, number]);
                },
            );
        }
        tree.cull(probes, |probe, of_tree, chance| {
            let [pair, of_other] = sources[probe];
            near.push(Near { pair, of_tree, of_other, chance });
        });
        near.sort_unstable();
    }

    fn test_near(&mut self, narrow: NarrowPhase<'_>, pairs: &[Waiting], findings: &mut Findings) {
        for near in self.near.chunk_by(|a, b| a.pair == b.pair) {
            for (lists, least) in self.shortlists.iter_mut().zip([Chance::OnTheWay, Chance::Anytime]) {
                let sides: [fn(&Near) -> u32; 2] = [|near| near.of_tree, |near| near.of_other];
                for (list, side) in lists.iter_mut().zip(sides) {
                    list.clear();
                    list.extend(near.iter().filter(|near| near.chance >= least).map(side));
                    list.sort_unstable();
                    list.dedup();
                }
            }
            let Waiting { tree, other, reported } = pairs[near[0].pair as usize];
            let [in_step, at_end] = self.shortlists.each_ref().map(|[of_tree, of_other]| {
                if tree < other { [&of_tree[..], &of_other[..]] } else { [&of_other[..], &of_tree[..]] }
            });
            narrow.test_exactly(tree.paired_with(other), reported, Some(Culled { in_step, at_end }), findings);
        }
    }
}

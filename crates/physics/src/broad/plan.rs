//! Chooses, for each pair of layers that can touch, the cheapest way to find the pairs in which something moved.

use super::index::Index;
use super::layer::Layer;
use super::search::{Corridors, thin_crossing};

/// Which members of one layer search another, and which of their finds count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Searchers {
    /// Every member searches, and a pair counts if either side has moved.
    All,
    /// The moved members search, and every find counts.
    Moved,
    /// The moved members search, and only finds at rest count: the other side's moved members have searched already.
    MovedForResting,
    /// The moved members search their own layer, and two that have moved count once.
    MovedAmongThemselves,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub from: usize,
    pub into: usize,
    pub who: Searchers,
}

impl Job {
    pub fn searchers<'a>(&self, index: &'a Index) -> &'a [u32] {
        let layer = &index.layers[self.from];
        if self.who == Searchers::All { &layer.members } else { &layer.moved }
    }
}

pub(super) fn plan(index: &Index, corridors: &Corridors<'_>, jobs: &mut Vec<Job>) {
    jobs.clear();
    for (first, a) in index.layers.iter().enumerate().filter(|(_, layer)| !layer.moved.is_empty()) {
        for (second, b) in index.layers.iter().enumerate() {
            let planned = second < first && !b.moved.is_empty();
            if planned || b.members.is_empty() || !(a.wants.intersects(b.groups) || b.wants.intersects(a.groups)) {
                continue;
            }
            let forth = |who| Job { from: first, into: second, who };
            let back = |who| Job { from: second, into: first, who };
            if first == second {
                jobs.push(forth(Searchers::MovedAmongThemselves));
                continue;
            }
            let cost = |searchers: &[u32], from: &Layer, into: &Layer| {
                let cells = into.cells_visited(from.largest);
                // A few of them show whether they are long and thin.
                let samples = searchers.iter().step_by(searchers.len() / 3 + 1);
                let thin = |&searcher: &u32| thin_crossing(corridors, searcher, cells, into).map(|(_, cells)| cells);
                let cells = samples.map(|searcher| thin(searcher).unwrap_or(cells)).fold(0.0, f32::max);
                searchers.len() as f32 * into.search_cost(cells)
            };
            let (all_a, all_b) = (cost(&a.members, a, b), cost(&b.members, b, a));
            if cost(&a.moved, a, b) + cost(&b.moved, b, a) <= all_a.min(all_b) {
                jobs.extend([forth(Searchers::Moved), back(Searchers::MovedForResting)]);
            } else {
                jobs.push(if all_a <= all_b { forth(Searchers::All) } else { back(Searchers::All) });
            }
        }
    }
}

//! Finds the pairs of boxes that overlap.
//!
//! Whether a bucket is empty, a box overlaps or a chain goes on is as good as random, and a wrong
//! guess at a branch costs more than the test. So the work goes in passes over small buffers. One
//! pass reads from all over memory and writes in order, so that the reads overlap. The next keeps
//! what is wanted, by writing every entry and counting only those.

use super::NONE;
use super::corridor::{self, Crossing};
use super::index::{Index, Node};
use super::layer::{Cell, Layer};
use super::plan::{Job, Searchers};
use crate::geometry::{Corridor, Visitor};
use crate::handle::{Pair, VolumeSlot};
use crate::tables::Slot;

/// The most pairs that are handed on at once.
pub(crate) const BATCH: usize = 256;

/// A box of fewer cells is not worth a corridor.
const MANY_CELLS: f32 = 64.0;

/// A layer is crowded if its searchers test this many boxes in vain for each cell that they look in.
const CROWDED: usize = 8;

/// Gives a corridor that holds the volume in this slot, if one can.
pub(super) type Corridors<'a> = dyn Fn(u32) -> Option<Corridor> + Sync + 'a;

/// A searcher's corridor and how many cells of a layer it visits, if that is far fewer than its box's `cells`.
pub(super) fn thin_crossing(
    corridors: &Corridors<'_>,
    searcher: u32,
    cells: f32,
    layer: &Layer,
) -> Option<(Corridor, f32)> {
    let corridor = (cells > MANY_CELLS).then(|| corridors(searcher))??;
    let fewer = Crossing::new(&corridor, layer).map_or(0.0, |crossing| crossing.cells_visited(layer));
    (2.0 * fewer < cells).then_some((corridor, fewer))
}

/// Pairs of a searcher, which is the volume whose box is looked for, and a cell or another volume.
struct Buffer {
    pairs: Box<[[u32; 2]; BATCH]>,
    len: usize,
}

impl Default for Buffer {
    fn default() -> Self {
        Self { pairs: Box::new([[0; 2]; BATCH]), len: 0 }
    }
}

#[derive(Default)]
pub(super) struct PairSearch {
    /// Each searcher with a cell to look in.
    cells: Buffer,
    /// Each searcher with the next member of a bucket to test.
    chains: Buffer,
    /// Beside `chains`: whether they overlap, and the member after.
    results: Buffer,
    overlaps: Buffer,
    /// In the job that is running: how many cells have been looked in, and how many boxes in them did not overlap.
    looks: usize,
    misses: usize,
}

/// Collects what a searcher's corridor meets.
struct AlongCorridor<'a, 'b> {
    searcher: u32,
    overlaps: &'a mut Buffer,
    hand_on: &'a mut HandOn<'b>,
}

impl Visitor<u32> for AlongCorridor<'_, '_> {
    fn limit(&self) -> f64 {
        1.0
    }

    fn visit(&mut self, other: u32) {
        // Neighbouring stretches share cells, so what is found twice is mostly found again soon.
        let (len, pair) = (self.overlaps.make_room(1, self.hand_on), [self.searcher, other]);
        if !self.overlaps.pairs[len.saturating_sub(8)..len].contains(&pair) {
            (self.overlaps.pairs[len], self.overlaps.len) = (pair, len + 1);
        }
    }
}

type HandOn<'a> = dyn FnMut(&mut Buffer) + 'a;

impl PairSearch {
    /// Calls `found` with the pairs of these searchers that the job is for, the lower slot first.
    /// A pair may come twice.
    pub fn run(
        &mut self,
        index: &Index,
        corridors: &Corridors<'_>,
        job: &Job,
        searchers: &[u32],
        found: &mut dyn FnMut(&[Pair]),
    ) {
        if index.layers[job.into].is_upright() {
            self.run_in_squares::<1, 2>(index, corridors, job, searchers, found);
        } else {
            self.run_in_squares::<2, 1>(index, corridors, job, searchers, found);
        }
    }

    /// Looks in squares of four cells, which lie along X and the axis `ALONG`, and are stacked along `ACROSS`.
    fn run_in_squares<const ALONG: usize, const ACROSS: usize>(
        &mut self,
        index: &Index,
        corridors: &Corridors<'_>,
        job: &Job,
        searchers: &[u32],
        found: &mut dyn FnMut(&[Pair]),
    ) {
        let (layer, nodes) = (&index.layers[job.into], &index.nodes[..]);
        let mut pairs = [[VolumeSlot::NONE; 2]; BATCH];
        let mut hand_on = |overlaps: &mut Buffer| found(overlaps.take_counting(index, job.who, &mut pairs));
        let mut len = 0;
        (self.looks, self.misses) = (0, 0);
        for &searcher in searchers {
            let Some((low, high)) = layer.cells_near(&nodes[searcher as usize].bounds()) else { continue };
            let [low, high] = [low, high].map(|cell| [cell[0], cell[ACROSS], cell[ALONG]]);
            let [wide, tall, deep] = [0, 1, 2].map(|axis| u64::from(high[axis] - low[axis] + 1));
            let row = |y, z| if ALONG == 2 { layer.row(y, z) } else { layer.row(z, y) };
            // Most searchers span one or two cells each way, so squares make the work predictable.
            let mut look_at_square = |search: &mut Self, [x, y, z]: Cell| {
                if len + 4 > BATCH {
                    search.look_in(layer, nodes, std::mem::take(&mut len), &mut hand_on);
                }
                for (row, wanted) in [(row(y, z), true), (row(y, z + 1), z < high[2])] {
                    for (x, wanted) in [(x, wanted), (x + 1, wanted & (x < high[0]))] {
                        search.cells.pairs[len % BATCH] = [searcher, row.wrapping_add(x)];
                        len += usize::from(wanted);
                    }
                }
            };
            if (wide <= 2) & (tall == 1) & (deep <= 2) {
                look_at_square(self, low);
                continue;
            }
            let cells = (wide * tall).saturating_mul(deep);
            if let Some((corridor, _)) = thin_crossing(corridors, searcher, cells as f32, layer) {
                let mut visitor = AlongCorridor { searcher, overlaps: &mut self.overlaps, hand_on: &mut hand_on };
                corridor::search(&corridor, index, layer, &mut visitor);
            } else if cells > layer.members.len() as u64 {
                self.scan(nodes, searcher, &layer.members, &mut hand_on);
            } else {
                for y in low[1]..high[1] + 1 {
                    for z in (0..deep.div_ceil(2) as u32).map(|square| low[2] + 2 * square) {
                        for x in (0..wide.div_ceil(2) as u32).map(|square| low[0] + 2 * square) {
                            look_at_square(self, [x, y, z]);
                        }
                    }
                }
            }
        }
        self.look_in(layer, nodes, len, &mut hand_on);
        if self.overlaps.len > 0 {
            hand_on(&mut self.overlaps);
        }
        if self.misses > CROWDED * (self.looks + BATCH) {
            layer.note_crowded();
        }
    }

    /// Tests one box against every member, where that is less work than its cells.
    #[inline(never)]
    fn scan(&mut self, nodes: &[Node], searcher: u32, members: &[u32], hand_on: &mut HandOn<'_>) {
        for members in members.chunks(BATCH) {
            let mut met = self.overlaps.make_room(members.len(), hand_on);
            for &other in members {
                self.overlaps.pairs[met % BATCH] = [searcher, other];
                met += usize::from(nodes[other as usize].meets(&nodes[searcher as usize]));
            }
            self.overlaps.len = met;
        }
    }

    /// Tests each of `count` searchers against all in its cell's bucket.
    #[inline(never)]
    fn look_in(&mut self, layer: &Layer, nodes: &[Node], count: usize, hand_on: &mut HandOn<'_>) {
        let (cells, chains, results) =
            (&mut self.cells.pairs[..count], &mut *self.chains.pairs, &mut *self.results.pairs);
        cells.iter_mut().for_each(|[_, cell]| *cell = layer.first_in(*cell));
        let mut len = 0;
        for &[searcher, first] in &*cells {
            chains[len % BATCH] = [searcher, first];
            len += usize::from(first != NONE);
        }
        self.looks += count;
        while len > 0 {
            for (result, &[searcher, other]) in results.iter_mut().zip(&chains[..len]) {
                let node = &nodes[other as usize];
                *result = [node.meets(&nodes[searcher as usize]).into(), node.next];
            }
            let mut met = self.overlaps.make_room(len, hand_on);
            let (overlaps, tested) = (&mut *self.overlaps.pairs, met + len);
            for (place, &[meets, next]) in results[..std::mem::take(&mut len)].iter().enumerate() {
                let pair = chains[place % BATCH];
                overlaps[met % BATCH] = pair;
                met += meets as usize;
                chains[len % BATCH] = [pair[0], next];
                len += usize::from(next != NONE);
            }
            self.misses += tested - met;
            self.overlaps.len = met;
        }
    }
}

impl Buffer {
    /// Hands the pairs on if there is no room for so many more, and returns how many it then holds.
    #[inline]
    fn make_room(&mut self, more: usize, hand_on: &mut HandOn<'_>) -> usize {
        if self.len + more > BATCH {
            hand_on(self);
        }
        self.len
    }

    /// Empties the buffer, and gives those of its pairs that count for these searchers.
    fn take_counting<'a>(&mut self, index: &Index, who: Searchers, pairs: &'a mut [Pair; BATCH]) -> &'a [Pair] {
        let moved = |slot: u32| index.nodes[slot as usize].moved_in == index.step;
        let mut kept = 0;
        for place in 0..std::mem::take(&mut self.len) {
            let [searcher, other] = self.pairs[place];
            pairs[kept] = VolumeSlot::new(searcher as usize).paired_with(VolumeSlot::new(other as usize));
            kept += usize::from(match who {
                Searchers::All => moved(searcher) | moved(other),
                Searchers::Moved => true,
                Searchers::MovedForResting => !moved(other),
                Searchers::MovedAmongThemselves => (other > searcher) | !moved(other),
            });
        }
        &pairs[..kept]
    }
}

//! Finds the pairs of boxes that overlap.
//!
//! Whether a bucket is empty, a box overlaps or a chain goes on is as good as random, and a wrong
//! guess at a branch costs more than the test. So the work goes in passes over small buffers. One
//! pass reads from all over memory and writes in order, so that the reads overlap. The next keeps
//! what is wanted, by writing every entry and counting only those.

use super::index::{Index, Node};
use super::layer::Layer;
use super::plan::{Asking, Job};
use crate::handle::NONE;
use crate::touches::Pair;

/// The most pairs that are handed on at once.
pub(super) const BATCH: usize = 256;

/// Pairs of an asker and another volume.
struct Buffer {
    pairs: Box<[Pair; BATCH]>,
    len: usize,
}

impl Default for Buffer {
    fn default() -> Self {
        Self { pairs: Box::new([[0; 2]; BATCH]), len: 0 }
    }
}

#[derive(Default)]
pub(super) struct Search {
    /// Each asker with a cell to look in.
    cells: Buffer,
    /// Each asker with the next member of a bucket to test.
    chains: Buffer,
    /// Beside `chains`: whether they overlap, and the member after.
    results: Buffer,
    overlaps: Buffer,
}

type HandOn<'a> = dyn FnMut(&mut Buffer) + 'a;

impl Search {
    /// Calls `found` with the pairs of these askers that the job is for, the lower slot first. A pair may come twice.
    pub fn run(&mut self, index: &Index, job: &Job, askers: &[u32], found: &mut dyn FnMut(&[Pair])) {
        let (layer, nodes) = (&index.layers[job.into], &index.nodes[..]);
        let mut hand_on = |overlaps: &mut Buffer| found(overlaps.take_counting(index, job.asking));
        let mut len = 0;
        for &asker in askers {
            let Some((low, high)) = layer.cells_near(&nodes[asker as usize].bounds()) else { continue };
            let [wide, tall, deep] = [0, 1, 2].map(|axis| u64::from(high[axis] - low[axis] + 1));
            if (wide * tall).saturating_mul(deep) > layer.members.len() as u64 {
                self.scan(nodes, asker, &layer.members, &mut hand_on);
                continue;
            }
            // Most askers span one or two cells along the ground, so squares of four make the loops predictable.
            for y in low[1]..high[1] + 1 {
                for z in (0..deep.div_ceil(2) as u32).map(|square| low[2] + 2 * square) {
                    let rows = [(layer.row(y, z), true), (layer.row(y, z + 1), z < high[2])];
                    for x in (0..wide.div_ceil(2) as u32).map(|square| low[0] + 2 * square) {
                        if len + 4 > BATCH {
                            self.look_in(layer, nodes, std::mem::take(&mut len), &mut hand_on);
                        }
                        for (row, wanted) in rows {
                            for (x, wanted) in [(x, wanted), (x + 1, wanted & (x < high[0]))] {
                                self.cells.pairs[len % BATCH] = [asker, row.wrapping_add(x)];
                                len += usize::from(wanted);
                            }
                        }
                    }
                }
            }
        }
        self.look_in(layer, nodes, len, &mut hand_on);
        if self.overlaps.len > 0 {
            hand_on(&mut self.overlaps);
        }
    }

    /// Tests one box against every member, where that is less work than its cells.
    #[inline(never)]
    fn scan(&mut self, nodes: &[Node], asker: u32, members: &[u32], hand_on: &mut HandOn<'_>) {
        for members in members.chunks(BATCH) {
            let mut met = self.overlaps.make_room(members.len(), hand_on);
            for &other in members {
                self.overlaps.pairs[met % BATCH] = [asker, other];
                met += usize::from(nodes[other as usize].meets(&nodes[asker as usize]));
            }
            self.overlaps.len = met;
        }
    }

    /// Tests each of `count` askers against all in its cell's bucket.
    #[inline(never)]
    fn look_in(&mut self, layer: &Layer, nodes: &[Node], count: usize, hand_on: &mut HandOn<'_>) {
        let (cells, chains, results) =
            (&mut self.cells.pairs[..count], &mut *self.chains.pairs, &mut *self.results.pairs);
        cells.iter_mut().for_each(|[_, cell]| *cell = layer.first_in(*cell));
        let mut len = 0;
        for &[asker, first] in &*cells {
            chains[len % BATCH] = [asker, first];
            len += usize::from(first != NONE);
        }
        while len > 0 {
            for (result, &[asker, other]) in results.iter_mut().zip(&chains[..len]) {
                let node = &nodes[other as usize];
                *result = [node.meets(&nodes[asker as usize]).into(), node.next];
            }
            let mut met = self.overlaps.make_room(len, hand_on);
            let overlaps = &mut *self.overlaps.pairs;
            for (place, &[meets, next]) in results[..std::mem::take(&mut len)].iter().enumerate() {
                let pair = chains[place % BATCH];
                overlaps[met % BATCH] = pair;
                met += meets as usize;
                chains[len % BATCH] = [pair[0], next];
                len += usize::from(next != NONE);
            }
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

    /// Empties the buffer, and gives those of its pairs that count for this way of asking.
    fn take_counting(&mut self, index: &Index, asking: Asking) -> &[Pair] {
        let moved = |slot: u32| index.nodes[slot as usize].moved_in == index.step;
        let mut kept = 0;
        for place in 0..std::mem::take(&mut self.len) {
            let [asker, other] = self.pairs[place];
            self.pairs[kept] = [asker.min(other), asker.max(other)];
            kept += usize::from(match asking {
                Asking::All => moved(asker) | moved(other),
                Asking::Moved => true,
                Asking::MovedForResting => !moved(other),
                Asking::MovedAmongThemselves => (other > asker) | !moved(other),
            });
        }
        &self.pairs[..kept]
    }
}

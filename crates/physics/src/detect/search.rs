//! Finds the pairs of boxes that overlap.
//!
//! Whether a bucket is empty, a box overlaps or a chain goes on is as good as random, and a wrong
//! guess at a branch costs more than the test. So the work goes in passes over small buffers, each
//! of which writes every result and only counts those that are wanted.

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
    /// Each asker with the next member of a bucket to test, and with the one after.
    chains: Buffer,
    further: Buffer,
    overlaps: Buffer,
}

impl Search {
    /// Calls `found` with the pairs of these askers that the job is for, the lower slot first. A pair may come twice.
    pub fn run(&mut self, index: &Index, job: &Job, askers: &[u32], found: &mut dyn FnMut(&[Pair])) {
        let layer = &index.layers[job.into];
        let mut hand_on = |overlaps: &mut Buffer| found(overlaps.take_counting(index, job.asking));
        let mut len = 0;
        for &asker in askers {
            let node = &index.nodes[asker as usize];
            let Some((low, high)) = layer.cells_near(&node.bounds()) else { continue };
            let [wide, tall, deep] = [0, 1, 2].map(|axis| u64::from(high[axis] - low[axis] + 1));
            if (wide * tall).saturating_mul(deep) > layer.members.len() as u64 {
                self.scan(&index.nodes, asker, &layer.members, &mut hand_on);
                continue;
            }
            for z in low[2]..high[2] + 1 {
                for y in low[1]..high[1] + 1 {
                    let row = Layer::row(y, z);
                    for x in low[0]..high[0] + 1 {
                        let first = layer.first_in(row, x);
                        self.chains.pairs[len % BATCH] = [asker, first];
                        len += usize::from(first != NONE);
                        while len == BATCH {
                            len = self.follow(&index.nodes, len, &mut hand_on);
                        }
                    }
                }
            }
        }
        while len > 0 {
            len = self.follow(&index.nodes, len, &mut hand_on);
        }
        if self.overlaps.len > 0 {
            hand_on(&mut self.overlaps);
        }
    }

    /// Tests one box against every member, where that is less work than its cells.
    fn scan(&mut self, nodes: &[Node], asker: u32, members: &[u32], hand_on: &mut dyn FnMut(&mut Buffer)) {
        for members in members.chunks(BATCH) {
            let mut met = self.overlaps.make_room(members.len(), hand_on);
            for &other in members {
                self.overlaps.pairs[met % BATCH] = [asker, other];
                met += usize::from(nodes[other as usize].meets(&nodes[asker as usize]));
            }
            self.overlaps.len = met;
        }
    }

    /// Moves each of `len` chains along by one, and returns how many go on.
    #[inline(never)]
    fn follow(&mut self, nodes: &[Node], len: usize, hand_on: &mut dyn FnMut(&mut Buffer)) -> usize {
        let (mut met, mut going_on) = (self.overlaps.make_room(len, hand_on), 0);
        let (overlaps, further) = (&mut *self.overlaps.pairs, &mut *self.further.pairs);
        for &[asker, other] in &self.chains.pairs[..len] {
            let node = &nodes[other as usize];
            overlaps[met % BATCH] = [asker, other];
            met += usize::from(node.meets(&nodes[asker as usize]));
            further[going_on % BATCH] = [asker, node.next];
            going_on += usize::from(node.next != NONE);
        }
        self.overlaps.len = met;
        std::mem::swap(&mut self.chains, &mut self.further);
        going_on
    }
}

impl Buffer {
    /// Hands the pairs on if there is no room for so many more, and returns how many it then holds.
    #[inline]
    fn make_room(&mut self, more: usize, hand_on: &mut dyn FnMut(&mut Buffer)) -> usize {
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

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

const BUFFER: usize = 512;

/// Pairs of an asker and another volume.
struct Buffer {
    pairs: Box<[Pair; BUFFER]>,
    len: usize,
}

impl Default for Buffer {
    fn default() -> Self {
        Self { pairs: Box::new([[0; 2]; BUFFER]), len: 0 }
    }
}

impl Buffer {
    #[inline]
    fn push_if(&mut self, wanted: bool, pair: Pair) {
        self.pairs[self.len % BUFFER] = pair;
        self.len += usize::from(wanted);
    }
}

#[derive(Default)]
pub(super) struct Search {
    /// Each asker with the next member of a bucket to test.
    chains: Buffer,
    overlaps: Buffer,
}

impl Search {
    /// Calls `found` with each pair that the job is for, the lower slot first. A pair may come twice.
    pub fn run(&mut self, index: &Index, job: &Job, mut found: impl FnMut(Pair)) {
        let layer = &index.layers[job.into];
        let mut offer = |[asker, other]: Pair| {
            let moved = |slot: u32| index.nodes[slot as usize].moved_in == index.step;
            let counts = match job.asking {
                Asking::All => moved(asker) || moved(other),
                Asking::Moved => true,
                Asking::MovedForResting => !moved(other),
                Asking::MovedAmongThemselves => other > asker || !moved(other),
            };
            if counts {
                found([asker.min(other), asker.max(other)]);
            }
        };
        for &asker in job.askers(index) {
            let node = &index.nodes[asker as usize];
            let Some((low, high)) = layer.cells_near(&node.bounds()) else { continue };
            let [wide, tall, deep] = [0, 1, 2].map(|axis| u64::from(high[axis] - low[axis] + 1));
            if (wide * tall).saturating_mul(deep) > layer.members.len() as u64 {
                let meets = |&&other: &&u32| node.meets(&index.nodes[other as usize]);
                layer.members.iter().filter(meets).for_each(|&other| offer([asker, other]));
                continue;
            }
            for z in low[2]..high[2] + 1 {
                for y in low[1]..high[1] + 1 {
                    let row = Layer::row(y, z);
                    for x in low[0]..high[0] + 1 {
                        let first = layer.buckets[layer.bucket_in_row(row, x)];
                        self.chains.push_if(first != NONE, [asker, first]);
                        if self.chains.len == BUFFER {
                            self.follow(&index.nodes, &mut offer);
                        }
                    }
                }
            }
        }
        while self.chains.len > 0 {
            self.follow(&index.nodes, &mut offer);
        }
    }

    /// Moves all chains along, until at least half of the buffer is free.
    #[inline(never)]
    fn follow(&mut self, nodes: &[Node], offer: &mut impl FnMut(Pair)) {
        loop {
            for place in 0..std::mem::take(&mut self.chains.len) {
                let [asker, other] = self.chains.pairs[place % BUFFER];
                let node = &nodes[other as usize];
                self.overlaps.push_if(node.meets(&nodes[asker as usize]), [asker, other]);
                self.chains.push_if(node.next != NONE, [asker, node.next]);
            }
            let overlaps = std::mem::take(&mut self.overlaps.len);
            self.overlaps.pairs[..overlaps].iter().copied().for_each(&mut *offer);
            if self.chains.len <= BUFFER / 2 {
                return;
            }
        }
    }
}

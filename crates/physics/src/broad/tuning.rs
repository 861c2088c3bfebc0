//! Fits the layers to how their members lie, now and then.
//!
//! A layer starts with cubic cells of twice its members' size, which is safe however they crowd. Where they
//! lie far apart, three things make searches cheaper: the layer can join the next larger one, its cells can
//! become columns, so that a crowd on hills is as flat as one on a plain, and they can be twice as wide.
//! A search that finds such a *relaxed* layer crowded says so, and it goes back to how it started.

use glamx::Vec3A;

use super::index::Index;
use super::layer::{Layer, cell_of};

/// A layer with fewer members costs little however it is laid out.
const FEWEST: usize = 64;

/// A layer is relaxed only if a member then shares its cell with at most so many others, on average.
const MOST_NEIGHBOURS: f32 = 2.0;

/// Wider cells hold more boxes that are tested in vain. They pay only if even wider ones, by this factor, would be sparse.
const WIDENING_MARGIN: f32 = 0.6;

/// A layer is looked at when its members have each moved so many times: soon at first, and then seldom.
const FIRST_WAIT: usize = 1;
const LONGEST_WAIT: usize = 64;

/// Once anything in a layer has moved, each step counts as a move of at least one in so many of its members.
const LEAST_SHARE: usize = 8;

/// When a layer is next to be looked at.
pub(super) struct Schedule {
    moves: usize,
    wait: usize,
    /// How many cells the members spanned when it was last looked at.
    cells: f32,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { moves: 0, wait: FIRST_WAIT, cells: f32::INFINITY }
    }
}

impl Schedule {
    pub fn count(&mut self, moves: usize, members: usize) {
        if self.moves + moves > 0 {
            self.moves += moves.max(members / LEAST_SHARE);
        }
    }

    /// A layer that has suddenly spread may only have a stray member, so it is looked at soon again.
    fn is_due(&mut self, members: usize, cells: f32) -> bool {
        if cells > 4.0 * self.cells {
            self.wait = FIRST_WAIT;
        }
        members > 0 && self.moves >= self.wait * members
    }

    fn note_looked_at(&mut self, cells: f32) {
        *self = Self { moves: 0, wait: (2 * self.wait).min(LONGEST_WAIT), cells };
    }
}

/// How many boxes fall into each of some hashed cells. Its memory is reused.
#[derive(Default)]
pub(super) struct Census(Vec<u32>);

impl Census {
    /// Whether the members of these layers would have few neighbours in cells of this size.
    fn is_sparse(&mut self, index: &Index, layers: &[&Layer], cells_per_metre: Vec3A) -> bool {
        let count: usize = layers.iter().map(|layer| layer.members.len()).sum();
        let bits = (2 * count).next_power_of_two().ilog2();
        self.0.clear();
        self.0.resize(1 << bits, 0);
        let mut allowed = (MOST_NEIGHBOURS * count as f32 / 2.0) as usize;
        layers.iter().flat_map(|layer| &layer.members).all(|&slot| {
            let cell = cell_of(index.nodes[slot as usize].bounds().min, cells_per_metre).to_array().map(f32::to_bits);
            let hash = cell.iter().fold(0u64, |hash, &it| (hash ^ u64::from(it)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let earlier = &mut self.0[(hash >> (64 - bits)) as usize];
            *earlier += 1;
            allowed.checked_sub(*earlier as usize - 1).map(|left| allowed = left).is_some()
        })
    }
}

impl Index {
    /// Call it as a step begins, before anything has moved.
    pub fn tune(&mut self, census: &mut Census) {
        for number in 0..self.layers.len() {
            let layer = &mut self.layers[number];
            if layer.tighten_if_crowded() {
                layer.schedule = Schedule { wait: LONGEST_WAIT, ..Schedule::default() };
                self.refile_misfits(number);
            } else if layer.schedule.is_due(layer.members.len(), layer.cells_spanned()) {
                layer.shrink_limits(&self.nodes);
                layer.schedule.note_looked_at(layer.cells_spanned());
                self.relax(number, census);
            }
        }
    }

    fn relax(&mut self, number: usize, census: &mut Census) {
        let layer = &self.layers[number];
        if layer.members.len() < FEWEST || layer.is_shared() {
            return;
        }
        let larger = self.layers.iter().enumerate().filter(|(_, other)| {
            other.class == layer.class && other.cell_size > layer.cell_size && !other.members.is_empty()
        });
        // The members of a much fuller layer have not moved enough to pay for counting them.
        let host = larger.min_by(|a, b| a.1.cell_size.total_cmp(&b.1.cell_size)).filter(|(_, host)| {
            host.members.len() <= 8 * layer.members.len()
                && census.is_sparse(self, &[layer, host], host.cells_per_metre())
        });
        if let Some((host, _)) = host {
            self.merge(number, host);
            self.relax(host, census);
        } else if layer.spans_storeys() && census.is_sparse(self, &[layer], layer.cells_per_metre().with_y(0.0)) {
            self.layers[number].use_columns();
        } else if census.is_sparse(self, &[layer], layer.wide_cells_per_metre() * WIDENING_MARGIN) {
            self.layers[number].widen_cells();
        }
    }
}

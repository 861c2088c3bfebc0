//! The per-actor masks that a peer's events are delivered into.
//!
//! They are the least that gives `touching`, `entered` and `exited`: plain arrays, with no atomics, no lock, no
//! handles to check and no list of events.

use hitmask::Groups;
use rustc_hash::FxHashMap;

use super::Outcome;
use crate::scene::{GROUP_COUNT, Scene};

/// One side of a touch: whose masks it goes to, and its group. It fits a peer's user data.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(pub u32);

impl Tag {
    pub fn new(actor: usize, group: Groups) -> Self {
        Self((actor as u32) << 3 | (group.bits().trailing_zeros() & 7))
    }

    fn actor(self) -> usize {
        self.0 as usize >> 3
    }

    fn group(self) -> usize {
        self.0 as usize & 7
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    touchers: [u32; GROUP_COUNT],
    touching: u8,
    entered: u8,
    exited: u8,
}

pub struct Masks {
    rows: Vec<Row>,
    found: Vec<[Tag; 2]>,
    lost: Vec<[Tag; 2]>,
    /// Where actors are parts of figures: how many parts make each touch, since a touch of a figure is one event.
    parts_in_touch: Option<FxHashMap<[Tag; 2], u32>>,
}

impl Masks {
    pub fn new(scene: &Scene) -> Self {
        let has_figures = scene.actors.iter().enumerate().any(|(index, actor)| actor.whole != index);
        let rows = vec![Row::default(); scene.actors.len()];
        Self { rows, found: Vec::new(), lost: Vec::new(), parts_in_touch: has_figures.then(FxHashMap::default) }
    }

    #[inline]
    pub fn note(&mut self, a: Tag, b: Tag, found: bool) {
        if found { &mut self.found } else { &mut self.lost }.push([a.min(b), a.max(b)]);
    }

    /// Writes what has been noted into the masks. Finds go first, so that crossing between two parts is no event.
    pub fn deliver(&mut self) {
        if let Some(parts) = &mut self.parts_in_touch {
            self.found.retain(|&pair| *parts.entry(pair).and_modify(|count| *count += 1).or_insert(1) == 1);
            self.lost.retain(|&pair| {
                let last = *parts.entry(pair).and_modify(|count| *count -= 1).or_default() == 0;
                last && parts.remove(&pair).is_some()
            });
        }
        for (mine, other) in self.found.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            let row = &mut self.rows[mine.actor()];
            row.touchers[other.group()] += 1;
            row.touching |= 1 << other.group();
            row.entered |= 1 << other.group();
        }
        for (mine, other) in self.lost.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            let row = &mut self.rows[mine.actor()];
            row.touchers[other.group()] -= 1;
            row.touching &= !(u8::from(row.touchers[other.group()] == 0) << other.group());
            row.exited |= 1 << other.group();
        }
    }

    /// Takes the edges of the frame.
    pub fn read(&mut self) -> Outcome {
        let events = (self.found.len() + self.lost.len()) as u64;
        for side in self.found.drain(..).chain(self.lost.drain(..)).flatten() {
            let row = std::hint::black_box(&mut self.rows[side.actor()]);
            (row.entered, row.exited) = (0, 0);
        }
        Outcome { events, digest: None }
    }
}

//! The tables of pairs of groups, and the one answer to "may these two volumes touch?".

use crate::checksum::{Checksum, Summed};
use crate::group::Groups;
use crate::handle::ActorSlot;

/// A set of unordered pairs of groups.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PairTable {
    partners: [Groups; 64],
}

impl Default for PairTable {
    fn default() -> Self {
        Self { partners: [Groups::empty(); 64] }
    }
}

impl PairTable {
    /// Adds or removes every pair of a group in `a` and a group in `b`, and tells whether that changed anything.
    pub fn set(&mut self, a: Groups, b: Groups, listed: bool) -> bool {
        let before = self.partners;
        for (side, other) in [(a, b), (b, a)] {
            for bit in side.indices() {
                self.partners[bit].set(other, listed);
            }
        }
        self.partners != before
    }

    /// The groups that are paired with any of these.
    #[inline]
    pub fn partners(&self, groups: Groups) -> Groups {
        groups.indices().map(|bit| self.partners[bit]).collect()
    }

    #[inline]
    pub fn lists(&self, a: Groups, b: Groups) -> bool {
        self.partners(a).intersects(b)
    }
}

/// The tables and settings that decide which volumes touch and which block.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub whitelist: PairTable,
    pub pass_through: PairTable,
    /// The pairs whose touches carry a point and a normal.
    pub contacts: PairTable,
    /// The gap within which two solids begin to touch.
    pub skin: f32,
}

/// What the rules need to know of a volume.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub actor: ActorSlot,
    pub groups: Groups,
    /// Whether it is in the world and enabled.
    pub active: bool,
}

bitflags::bitflags! {
    /// What keeps two volumes from touching, wherever they are.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Obstacles: u8 {
        const SAME_ACTOR = 1;
        const NOT_WHITELISTED = 1 << 1;
        const DISABLED = 1 << 2;
        const KIN = 1 << 3;
    }
}

impl Rules {
    /// How far beyond the skin two solids stay in touch, so that jitter does not flicker.
    const SKIN_HOLD: f32 = 0.001;

    /// Two volumes may touch if this is empty. Two of one actor, the commonest pair of all, get no other answer.
    #[inline(always)]
    pub fn obstacles(&self, a: Candidate, b: Candidate, are_kin: impl FnOnce() -> bool) -> Obstacles {
        if a.actor == b.actor {
            return Obstacles::SAME_ACTOR;
        }
        let mut obstacles = Obstacles::empty();
        obstacles.set(Obstacles::NOT_WHITELISTED, !self.whitelist.lists(a.groups, b.groups));
        obstacles.set(Obstacles::DISABLED, !(a.active & b.active));
        obstacles.set(Obstacles::KIN, are_kin());
        obstacles
    }

    /// The gap within which two solids touch: a little wider if they are `touching` already.
    pub fn solid_margin(&self, touching: bool) -> f32 {
        self.skin + if touching { Self::SKIN_HOLD } else { 0.0 }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            whitelist: PairTable::default(),
            pass_through: PairTable::default(),
            contacts: PairTable::default(),
            skin: 0.029,
        }
    }
}

impl Summed for Rules {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add([&self.whitelist, &self.pass_through, &self.contacts].map(|table| &table.partners)).add(self.skin);
    }
}

//! What a hit does to its victim.

use crate::checksum::Checksum;
use crate::error::{Result, checked_amount};

/// An amount of harm, and how it is dealt. A plain `f32` converts to damage that stuns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Damage {
    pub(crate) amount: f32,
    pub(crate) stuns: bool,
    pub(crate) ignores_invulnerability: bool,
}

impl Damage {
    /// Damage that stuns, and spares the invulnerable. The amount is checked where it is used.
    pub const fn new(amount: f32) -> Self {
        Self { amount, stuns: true, ignores_invulnerability: false }
    }

    /// Takes health and leaves the victim's phase alone, unless it kills: poison.
    pub const fn without_stun(mut self) -> Self {
        self.stuns = false;
        self
    }

    /// Lands on a victim that is recovering or has been granted invulnerability: a pit of lava.
    pub const fn ignoring_invulnerability(mut self) -> Self {
        self.ignores_invulnerability = true;
        self
    }

    pub(crate) fn checked(self) -> Result<Self> {
        checked_amount(self.amount, "the damage").map(|_| self)
    }

    pub(crate) fn add_to(self, sum: &mut Checksum) {
        sum.floats([self.amount]);
        sum.numbers([self.stuns, self.ignores_invulnerability].map(u64::from));
    }
}

impl From<f32> for Damage {
    fn from(amount: f32) -> Self {
        Self::new(amount)
    }
}

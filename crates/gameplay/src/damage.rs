//! What a hit does to its victim.

use hitmask_physics::checksum::{Checksum, Summed};

use crate::error::{Result, checked_amount};

/// An amount of harm, and how it is dealt. A plain `f32` converts to damage that stuns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Damage {
    pub(crate) amount: f32,
    pub(crate) stuns: bool,
    /// In place of the victim's own.
    pub(crate) stun_seconds: Option<f32>,
    pub(crate) ignores_invulnerability: bool,
}

impl Damage {
    /// Damage that stuns, and spares the invulnerable. The amount is checked where it is used.
    pub const fn new(amount: f32) -> Self {
        Self { amount, stuns: true, stun_seconds: None, ignores_invulnerability: false }
    }

    /// Takes health and leaves the victim's phase alone, unless it kills: poison.
    pub const fn without_stun(mut self) -> Self {
        (self.stuns, self.stun_seconds) = (false, None);
        self
    }

    /// Stuns for this long, in place of the victim's own time: a heavy blow.
    pub const fn stunning_for(mut self, seconds: f32) -> Self {
        (self.stuns, self.stun_seconds) = (true, Some(seconds));
        self
    }

    /// Lands on a victim that is recovering or has been granted invulnerability: a pit of lava.
    pub const fn ignoring_invulnerability(mut self) -> Self {
        self.ignores_invulnerability = true;
        self
    }

    pub(crate) fn checked(self) -> Result<Self> {
        self.stun_seconds.map(|seconds| checked_amount(seconds, "the stun")).transpose()?;
        checked_amount(self.amount, "the damage").map(|_| self)
    }
}

impl Summed for Damage {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.amount).add(self.stun_seconds).add([self.stuns, self.ignores_invulnerability]);
    }
}

impl From<f32> for Damage {
    fn from(amount: f32) -> Self {
        Self::new(amount)
    }
}

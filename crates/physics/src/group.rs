//! The 64 groups.

use crate::error::{Error, Result};

bitflags::bitflags! {
    /// A set of groups, one bit each. Name them with [`groups!`](crate::groups).
    #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Groups: u64 {
        const _ = !0;
    }
}

impl Groups {
    /// The group at this bit, for groups that are only known at run time.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchGroup`] from bit 64 on.
    pub fn bit(bit: u32) -> Result<Self> {
        1u64.checked_shl(bit).map(Self::from_bits_retain).ok_or(Error::NoSuchGroup(bit))
    }

    /// The bits that are set, lowest first.
    pub fn indices(self) -> impl Iterator<Item = usize> {
        ones(self.bits())
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

impl std::fmt::Debug for Groups {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Groups({:#b})", self.bits())
    }
}

/// [`Groups`], or a `bitflags!` type of your own with up to 64 bits.
pub trait IntoGroups {
    /// The same bits as a set of groups.
    fn into_groups(self) -> Groups;
}

impl<F: bitflags::Flags<Bits: Into<u64>>> IntoGroups for F {
    #[inline]
    fn into_groups(self) -> Groups {
        Groups::from_bits_retain(self.bits().into())
    }
}

/// Declares a [`Groups`] constant for each name, at the bit that you choose.
///
/// ```
/// hitmask_physics::groups! { PLAYER_SKILL = 5, pub MONSTER = 6 }
/// assert_eq!((PLAYER_SKILL | MONSTER).bits(), 0b0110_0000);
/// ```
///
/// A 65th group does not compile:
///
/// ```compile_fail
/// hitmask_physics::groups! { ONE_TOO_MANY = 64 }
/// ```
#[macro_export]
macro_rules! groups {
    ($($(#[$meta:meta])* $vis:vis $name:ident = $bit:expr),* $(,)?) => {$(
        $(#[$meta])*
        $vis const $name: $crate::Groups = {
            let bit: u32 = $bit;
            assert!(bit < 64, concat!(stringify!($name), ": there are 64 groups, bits 0 to 63"));
            $crate::Groups::from_bits_retain(1 << bit)
        };
        const _: $crate::Groups = $name;
    )*};
}

//! The handles by which users name actors, volumes and the nodes of trees, and the slots behind them.
//!
//! A handle is a slot, which is the number of a row, and the generation of the thing in that row.
//! A removed thing keeps its slot until a step has reported the removal, so within a step a slot is enough.

use std::fmt;
use std::num::NonZeroU32;

use crate::tables::{Slot, slot};

/// Two volumes, the lower slot first.
pub(crate) type Pair = [VolumeSlot; 2];

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $slot:ident, $noun:literal) => {
        slot!(pub(crate) $slot);

        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) slot: $slot,
            pub(crate) generation: NonZeroU32,
        }

        impl $name {
            /// The handle as a number, never zero, to keep in another system's user data.
            pub fn to_bits(self) -> u64 {
                u64::from(self.generation.get()) << 32 | u64::from(self.slot.0)
            }

            /// The handle that gave these bits, or `None` if they are not those of any handle.
            pub fn from_bits(bits: u64) -> Option<Self> {
                let generation = NonZeroU32::new((bits >> 32) as u32)?;
                Some(Self { slot: $slot(bits as u32), generation })
            }

            /// A small number for indexing your own tables. It is reused after a removal.
            #[inline]
            pub fn index(self) -> usize {
                self.slot.index()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}v{}", $noun, self.slot.0, self.generation)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

handle! {
    /// Names an actor. Once that is removed the handle is *stale*: it does not come to name a later actor.
    ActorId, ActorSlot, "actor"
}

handle! {
    /// Names a volume. Once that is removed the handle is *stale*: it does not come to name a later volume.
    VolumeId, VolumeSlot, "volume"
}

impl VolumeSlot {
    /// The end of a linked list of volumes. It takes half the room of an `Option`.
    pub const NONE: Self = Self(u32::MAX);

    /// `None` at the end of a list.
    #[inline]
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }

    #[inline]
    pub fn paired_with(self, other: Self) -> Pair {
        [self.min(other), self.max(other)]
    }
}

/// Names a node of a [`VolumeTree`](crate::VolumeTree).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u16);

impl NodeId {
    /// The node's place in its tree's lists of poses. A parent comes before its children.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node {}", self.0)
    }
}

/// All of an actor, or one volume: usually what strikes. An `ActorId` or a `VolumeId` converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Weapon {
    /// Every volume of an actor: a sword, an arrow, a blast.
    Actor(ActorId),
    /// One volume: a fist.
    Volume(VolumeId),
}

impl From<ActorId> for Weapon {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

impl From<VolumeId> for Weapon {
    fn from(volume: VolumeId) -> Self {
        Self::Volume(volume)
    }
}

impl std::fmt::Display for Weapon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Actor(actor) => std::fmt::Display::fmt(actor, f),
            Self::Volume(volume) => std::fmt::Display::fmt(volume, f),
        }
    }
}

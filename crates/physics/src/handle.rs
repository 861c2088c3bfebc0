//! The handles by which users name actors, volumes and the nodes of trees.

use std::fmt;
use std::num::NonZeroU32;

/// The end of a list that is linked by slot numbers.
pub(crate) const NONE: u32 = u32::MAX;

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) slot: u32,
            pub(crate) generation: NonZeroU32,
        }

        impl $name {
            /// The handle as a number, never zero, to keep in another system's user data.
            pub fn to_bits(self) -> u64 {
                u64::from(self.generation.get()) << 32 | u64::from(self.slot)
            }

            /// The handle that gave these bits, or `None` if no handle can have.
            pub fn from_bits(bits: u64) -> Option<Self> {
                let generation = NonZeroU32::new((bits >> 32) as u32)?;
                Some(Self { slot: bits as u32, generation })
            }

            /// A small number for indexing your own tables. It is reused after a removal.
            #[inline]
            pub fn index(self) -> usize {
                self.slot as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}v{}", $noun, self.slot, self.generation)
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
    /// Names an actor. After the actor's removal it is stale, and names no other.
    ActorId, "actor"
}

handle! {
    /// Names a volume of an actor. After the volume's removal it is stale, and names no other.
    VolumeId, "volume"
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

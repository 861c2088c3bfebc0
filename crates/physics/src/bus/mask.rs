//! An actor's atomic masks, and the handle that reads them from any thread.

use std::sync::Arc;

use super::sync::{AtomicU64, Ordering};
use crate::group::Groups;

/// Written only by the publisher.
#[derive(Debug, Default)]
pub(crate) struct MaskCell {
    touching: AtomicU64,
    combined: AtomicU64,
}

impl MaskCell {
    #[inline]
    pub fn store(&self, touching: Groups, combined: Groups) {
        self.touching.store(touching.bits(), Ordering::Release);
        self.combined.store(combined.bits(), Ordering::Release);
    }

    #[inline]
    pub fn touching(&self) -> Groups {
        Groups::from_bits_retain(self.touching.load(Ordering::Acquire))
    }

    #[inline]
    pub fn combined(&self) -> Groups {
        Groups::from_bits_retain(self.combined.load(Ordering::Acquire))
    }
}

/// Reads one actor's mask with one atomic load, from any thread, even while a step runs.
///
/// From the step that removes the actor it reads empty, whatever becomes of the actor's slot.
/// Two handles read one after the other may show different steps: poll for a consistent frame.
#[derive(Clone, Debug, Default)]
pub struct Mask(pub(crate) Arc<MaskCell>);

impl Mask {
    /// The groups of the other actors' volumes that touch this actor.
    #[inline]
    pub fn touching(&self) -> Groups {
        self.0.touching()
    }

    /// The groups of both volumes of each touch, ORed together, as is usual with PhysX. Empty when nothing touches.
    #[inline]
    pub fn combined(&self) -> Groups {
        self.0.combined()
    }
}

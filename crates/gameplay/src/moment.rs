//! A time in simulated seconds that can be set through a shared reference.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The present of a [`HitState`](crate::HitState). It clones, compares and prints as an `f64` does.
///
/// `Combat` brings a victim's time up to date only when the victim is read, which may be through `&self`.
/// Threads that read one `Combat` together all set the same value, so no ordering is needed.
#[derive(Default)]
pub(crate) struct Moment(AtomicU64);

impl Moment {
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    pub fn set(&self, time: f64) {
        self.0.store(time.to_bits(), Relaxed);
    }
}

impl Clone for Moment {
    fn clone(&self) -> Self {
        Self(AtomicU64::new(self.0.load(Relaxed)))
    }
}

impl PartialEq for Moment {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl std::fmt::Debug for Moment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(f)
    }
}

//! The primitives of the publishing protocol. Its model check compiles the same source over loom's.

pub(crate) use parking_lot::Mutex;
pub(crate) use std::sync::atomic::{AtomicU64, Ordering};

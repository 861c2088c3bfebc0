//! Model-checks the publishing protocol: the library's own source, compiled over loom's lock and atomics.
//!
//! Loom runs each test in every order of its threads, and with every value that the memory model lets a load return.

// The included files hold more than these tests call.
#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../../src/bus/batch.rs"]
mod batch;
#[path = "../../src/bus/board.rs"]
mod board;
#[path = "../../src/bus/mask.rs"]
mod mask;
#[path = "../../src/bus/mask_change.rs"]
mod mask_change;
#[path = "../../src/tables/table.rs"]
mod tables;

mod protocol;

// What the included files import from the rest of the library is plain data.
use hitmask_physics as event;
use hitmask_physics as group;
use hitmask_physics as handle;

mod sync {
    pub use loom::sync::atomic::{AtomicU64, Ordering};

    /// Loom's mutex, with the calls of parking_lot's.
    #[derive(Default)]
    pub struct Mutex<T>(loom::sync::Mutex<T>);

    impl<T> Mutex<T> {
        pub fn lock(&self) -> loom::sync::MutexGuard<'_, T> {
            self.0.lock().unwrap()
        }
    }
}

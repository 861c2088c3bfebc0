//! What others have to tell beside the motion. The tape keeps it in order, and does not look into it.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

use glamx::Pose3;

use crate::group::Groups;
use crate::handle::ActorId;
use crate::model::Shape;
use crate::query::QueryHit;

/// Something that a [`Tape`](super::Tape) can keep.
pub trait Note: Any + Send + Sync {
    /// The memory that it holds, beyond its own size.
    fn bytes(&self) -> usize;
}

/// A query that was asked.
#[non_exhaustive]
pub struct QueryNote {
    /// `None` for a ray.
    pub shape: Option<Shape>,
    /// Where it starts, and where it ends if nothing stops it.
    pub ends: [Pose3; 2],
    /// The groups that it can hit.
    pub groups: Groups,
    /// The actor that it ignores: its shooter.
    pub ignored: Option<ActorId>,
    /// How many steps before the last one's end it met its targets.
    pub lag: f64,
    /// Its nearest hit.
    pub hit: Option<QueryHit>,
}

impl Note for QueryNote {
    fn bytes(&self) -> usize {
        0
    }
}

#[derive(Default)]
pub(super) struct Notes {
    kept: VecDeque<Kept>,
    bytes: usize,
    /// How many there have ever been.
    count: u64,
}

struct Kept {
    serial: u64,
    /// The world's number for the step that it follows. Zero before the tape's first.
    step: u64,
    bytes: usize,
    note: Arc<dyn Any + Send + Sync>,
}

impl Notes {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// Older steps make room for it as the next step ends. Without steps, the notes alone must stay within the `limit`.
    pub fn add(&mut self, step: u64, note: impl Note, limit: usize) {
        let bytes = size_of::<Kept>() + size_of_val(&note) + note.bytes();
        while self.bytes + bytes > limit
            && let Some(oldest) = self.kept.pop_front()
        {
            self.bytes -= oldest.bytes;
        }
        self.kept.push_back(Kept { serial: self.count, step, bytes, note: Arc::new(note) });
        (self.bytes, self.count) = (self.bytes + bytes, self.count + 1);
    }

    /// Drops those that follow this step or an earlier one.
    pub fn drop_until(&mut self, step: u64) {
        while let Some(oldest) = self.kept.pop_front_if(|it| it.step <= step) {
            self.bytes -= oldest.bytes;
        }
    }

    /// Drops those that follow a later step, and any that have been added since it had this [`count`](Self::count).
    pub fn go_back_to(&mut self, step: u64, count: Option<u64>) {
        while let Some(newest) =
            self.kept.pop_back_if(|it| it.step > step || count.is_some_and(|it_had| it.serial >= it_had))
        {
            self.bytes -= newest.bytes;
        }
    }

    /// Each with the step that it follows.
    pub fn all(&self) -> impl Iterator<Item = (u64, Arc<dyn Any + Send + Sync>)> {
        self.kept.iter().map(|it| (it.step, it.note.clone()))
    }
}

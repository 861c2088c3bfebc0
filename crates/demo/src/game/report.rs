//! What the game tells whoever shows it: each change of state, and the mask that caused it.

use hitmask::HitOutcome;
use hitmask::prelude::*;

#[derive(Clone, Debug)]
pub struct Report {
    pub who: String,
    pub change: Change,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Change {
    /// Something that reads on from the name, such as "is pulled".
    Did(&'static str),
    Phase {
        from: HitPhase,
        to: HitPhase,
        blow: Option<Blow>,
    },
}

/// A hit that has landed, or been turned aside.
#[derive(Clone, Debug)]
pub struct Blow {
    pub victim: ActorId,
    pub outcome: HitOutcome,
    pub part: Option<String>,
    pub point: Vec3,
    pub damage: f32,
    pub health: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Cause {
    Entered(Groups),
    Exited(Groups),
    Touching(Groups),
    /// A phase ran out, while these groups touched.
    Timer(Groups),
}

impl Report {
    pub fn did(who: &str, what: &'static str, cause: Cause) -> Self {
        Self { who: who.to_owned(), change: Change::Did(what), cause }
    }
}

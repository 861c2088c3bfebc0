//! The fights on a world's tape: each move, each swing, and what came of it. A recording's file is made from this, and
//! a game needs only [`Combat::why_missed`](crate::Combat::why_missed).
//!
//! ```text
//! noting     while a step is played: which strikes were open, what hit, and what each rule refused
//! notes      that, on the tape, step by step
//! assembly   when it is asked for: the steps' notes are joined into whole moves and swings
//! why        finds where the weapon first touched on the tape, and looks up the rule that refused it then
//! ```
//!
//! Times are *instants* of the [tape](hitmask_physics::tape).

mod assembly;
mod miss;
mod notes;
mod noting;
mod why;

use std::collections::{BTreeMap, BTreeSet};

use hitmask_physics::tape::{QueryNote, Replay, Striker};
use hitmask_physics::{ActorId, Groups, QueryHit, VolumeId, Weapon};

use super::Hit;
use notes::MoveNote;

pub use miss::{Miss, MissCause};

pub(super) use notes::{DealtNote, Refusal, StepNotes};

/// The share of a step by which two instants may differ and be one.
const HAIR: f64 = 1e-3;

/// All that combat has noted on a tape.
#[non_exhaustive]
pub struct Chronicle<'a> {
    replay: &'a Replay<'a>,
    /// In the order in which they were first noted, as are the other lists.
    pub moves: Vec<PastMove>,
    /// The swings and the shots.
    pub swings: Vec<PastSwing<'a>>,
    /// Each fighter's conditions, with their first and last instants. Two of one kind never overlap.
    pub conditions: Vec<(ActorId, Condition, [f64; 2])>,
    /// Each victim's health, at the end of the first step and of each step that changed it.
    pub healths: Vec<(ActorId, f64, f32)>,
    /// All who have been victims, and the last victim of each volume that has had a rule.
    victims: BTreeSet<ActorId>,
    bearers: BTreeMap<VolumeId, ActorId>,
}

/// What a fighter can be in for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// By a span of his move, by a grant, or as he recovers.
    Invulnerable,
    /// He guards, and blocks.
    Block,
    /// He guards, and parries.
    Parry,
    /// He takes no stun.
    Armour,
    /// A queued move may take over.
    Cancellable,
    /// He is stunned.
    Stun,
    /// He is frozen.
    HitStop,
    /// He is dead.
    Dead,
}

/// A move that was played.
#[non_exhaustive]
pub struct PastMove {
    /// Who played it.
    pub actor: ActorId,
    /// Its tag.
    pub tag: u64,
    /// A tree that its clip posed.
    pub tree: Option<VolumeId>,
    /// The first instant and the last.
    pub instants: [f64; 2],
    /// Each with its step.
    stretches: Vec<(usize, MoveNote)>,
}

/// A window, a live attack, or a shot.
#[non_exhaustive]
pub struct PastSwing<'a> {
    /// Its wielder, or the root owner of a weapon that nobody holds. `None` for a query that ignores nobody.
    pub actor: Option<ActorId>,
    /// The first instant at which it could hit, and the last.
    pub instants: [f64; 2],
    /// What strikes, each with the groups that it is for.
    pub strikers: Vec<(Striker, Groups)>,
    /// Its hits, each with its instant.
    pub hits: Vec<(f64, &'a Hit)>,
    /// For a shot: its query, if that is known.
    pub query: Option<&'a QueryNote>,
    /// For a shot: the nearest thing that it met.
    pub first_met: Option<&'a QueryHit>,
    kind: SwingKind,
    weapons: Vec<Weapon>,
    /// What has ended it: [`MissCause::Short`] if it ran its length. `None` while it goes on.
    ending: Option<MissCause>,
    /// In the order in which the rules gave them.
    refusals: Vec<(ActorId, MissCause, [f64; 2])>,
}

#[derive(Clone, Copy, PartialEq)]
enum SwingKind {
    /// Of the move at this place.
    Window(usize),
    /// The same, but the move ended before it opened.
    Unopened(usize),
    LiveAttack,
    /// A query of the past, to whose hits nothing was dealt.
    Query,
    /// With the groups that its attack is for.
    Shot(Groups),
}

impl Chronicle<'_> {
    /// The victim that a hit on a volume of this actor is a hit on.
    pub fn victim_of(&self, volume: VolumeId, actor: ActorId) -> Option<ActorId> {
        self.bearers.get(&volume).or(self.victims.get(&actor)).copied()
    }
}

impl PastSwing<'_> {
    /// Whether it is a query, to whose hits combat dealt nothing.
    pub fn is_only_query(&self) -> bool {
        self.kind == SwingKind::Query
    }
}

impl PastMove {
    /// Its own seconds at an instant.
    fn time_at(&self, instant: f64) -> f32 {
        let begun = self.stretches.partition_point(|(step, note)| *step as f64 + f64::from(note.span[0]) < instant);
        let (step, MoveNote { span, times, runs_from, .. }) = self.stretches[begun.saturating_sub(1)];
        let (fraction, from) = ((instant - step as f64) as f32, runs_from.max(span[0]));
        let share = if span[1] > from { ((fraction - from) / (span[1] - from)).clamp(0.0, 1.0) } else { 0.0 };
        times[0] + (times[1] - times[0]) * share
    }
}

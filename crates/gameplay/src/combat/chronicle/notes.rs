//! What combat puts on the world's tape. Each note stands alone, since the tape drops old ones.
//!
//! A *span* here is two fractions of the note's step.

use std::sync::Arc;

use hitmask_physics::tape::Note;
use hitmask_physics::{ActorId, Groups, NodeId, QueryHit, VolumeId, Weapon};

use super::{Condition, MissCause};
use crate::combat::Hit;
use crate::combat::action::{ActionId, SwingId};

pub(in crate::combat) type Span = [f32; 2];

/// All of one step.
#[derive(Default)]
pub(in crate::combat) struct StepNotes {
    /// In the order in which they were played.
    pub(super) actions: Vec<ActionNote>,
    /// Those of each action in turn.
    pub(super) strikes: Vec<StrikeNote>,
    pub refusals: Vec<Refusal>,
    pub(super) hits: Vec<(SwingId, f32, Hit)>,
    pub(super) conditions: Vec<(ActorId, Condition, Span)>,
    /// At the step's end: every victim, and the victim of each volume that has a rule. Each list is shared with the
    /// step before until it changes.
    pub(super) victims: Arc<[VictimNote]>,
    pub(super) bearers: Arc<[(VolumeId, ActorId)]>,
    /// The bytes of those that are not shared.
    pub(super) unshared: usize,
}

/// What an action did while it kept to one plan.
#[derive(Clone, Copy)]
pub(super) struct ActionNote {
    pub id: ActionId,
    /// How many notes its strikes have.
    pub strikes: u32,
    /// `None` for a live attack, and for a move that had no time in the step.
    pub played: Option<MoveNote>,
    /// If it is over then: what that means for a window that has not closed.
    pub ending: Option<MissCause>,
}

#[derive(Clone, Copy)]
pub(super) struct MoveNote {
    pub tag: u64,
    /// A tree that its clip poses.
    pub tree: Option<VolumeId>,
    pub span: Span,
    /// The move's own seconds at the two ends. It holds the first until the fraction `runs_from`.
    pub times: [f32; 2],
    pub runs_from: f32,
    pub is_new: bool,
    /// The weapon of the first window that has yet to open, or else its actor if it has yet to fire.
    pub next_weapon: Option<Weapon>,
}

/// A stretch in which one strike of a swing could hit.
#[derive(Clone, Copy)]
pub(super) struct StrikeNote {
    /// Its swing's place in the action.
    pub swing: u32,
    /// Its holder, or else its weapon's root owner.
    pub actor: ActorId,
    pub weapon: Weapon,
    pub part: Option<NodeId>,
    /// The groups that it can hit. For a part, they need not be reported.
    pub against: Groups,
    pub lag: u32,
    pub span: Span,
    /// Whether its swing begins with it.
    pub is_new: bool,
    /// If its window closes then: [`MissCause::Short`] for one that has run its length.
    pub closes: Option<MissCause>,
}

/// A rule would let no touch between a swing and an actor count during a span. They need not have touched.
#[derive(Clone, Copy)]
pub(in crate::combat) struct Refusal {
    pub swing: SwingId,
    pub target: ActorId,
    pub cause: MissCause,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct VictimNote {
    pub actor: ActorId,
    pub health: Option<f32>,
    pub is_dead: bool,
}

/// An attack was dealt to a query's hits, between two steps.
pub(in crate::combat) struct DealtNote {
    pub attacker: ActorId,
    /// The groups that the attack is for.
    pub against: Groups,
    /// The nearest of the query's hits.
    pub first: Option<QueryHit>,
    pub hits: Vec<Hit>,
    pub refusals: Vec<(ActorId, MissCause)>,
    /// [`MissCause::Short`], unless something kept it from being dealt at all.
    pub ending: MissCause,
}

impl StepNotes {
    /// Gives lists with no spare room, and keeps its own for the next step.
    pub(super) fn take(&mut self) -> Self {
        fn drained<T>(list: &mut Vec<T>) -> Vec<T> {
            let mut exact = Vec::with_capacity(list.len());
            exact.append(list);
            exact
        }
        Self {
            actions: drained(&mut self.actions),
            strikes: drained(&mut self.strikes),
            refusals: drained(&mut self.refusals),
            hits: drained(&mut self.hits),
            conditions: drained(&mut self.conditions),
            victims: self.victims.clone(),
            bearers: self.bearers.clone(),
            unshared: std::mem::take(&mut self.unshared),
        }
    }

    /// How long each list is, to [go back to](Self::truncate).
    pub fn lengths(&self) -> [usize; 5] {
        let Self { actions, strikes, refusals, hits, conditions, .. } = self;
        [actions.len(), strikes.len(), refusals.len(), hits.len(), conditions.len()]
    }

    pub fn truncate(&mut self, [actions, strikes, refusals, hits, conditions]: [usize; 5]) {
        self.actions.truncate(actions);
        self.strikes.truncate(strikes);
        self.refusals.truncate(refusals);
        self.hits.truncate(hits);
        self.conditions.truncate(conditions);
    }
}

fn bytes_of<T>(list: &[T]) -> usize {
    size_of_val(list)
}

fn bytes_of_name(hit: &Hit) -> usize {
    hit.part.as_ref().map_or(0, String::len)
}

impl Note for StepNotes {
    fn bytes(&self) -> usize {
        let Self { actions, strikes, refusals, hits, conditions, unshared, .. } = self;
        let names: usize = hits.iter().map(|(.., hit)| bytes_of_name(hit)).sum();
        let of_swings = bytes_of(strikes) + bytes_of(refusals) + bytes_of(hits) + names;
        of_swings + bytes_of(actions) + bytes_of(conditions) + unshared
    }
}

impl Note for DealtNote {
    fn bytes(&self) -> usize {
        bytes_of(&self.hits) + bytes_of(&self.refusals) + self.hits.iter().map(bytes_of_name).sum::<usize>()
    }
}

//! Where everything is at the start and at the end of the coming step, and what moves it.
//!
//! Each actor has a start pose and an end pose, and a [`Driver`] that decides the end. An attached
//! actor's poses come from its `chain` of carriers, bones and offsets. A volume adds its offset and,
//! if it is a tree, its `bones`, which the game poses or one of the `clips` moves. Root motion gives an actor
//! one of the `courses`. `paths` puts all that together for a sweep.
//!
//! Moves only record what the game has asked for, so their order matters only where one replaces another.

mod attachments;
mod bones;
mod carried;
mod chain;
mod clips;
mod courses;
mod moves;
mod paths;
mod release;
mod restarts;
mod revisions;
mod riders;
mod saved;
#[cfg(feature = "validate")]
mod validate;
mod volumes;

use glamx::{Pose3, Vec3};

use crate::handle::{ActorSlot, VolumeSlot};
use crate::store::Store;
use crate::tables::{self, ChangedSinceQuery, Shadow, Table};
use attachments::Attachments;
use courses::Course;
use saved::{SavedActor, SavedVolume};
use volumes::VolumeMotion;

pub use courses::RootMotion;

pub(crate) use attachments::Mount;
pub(crate) use bones::Bones;
pub(crate) use clips::Cut;
pub(crate) use courses::RootRule;
pub(crate) use moves::BodyMove;
pub(crate) use revisions::Planned;
pub(crate) use saved::SavedPoses;

/// What decides where an actor ends the coming step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    /// Nothing: it stays where it is.
    Rest,
    /// The game has given it a position.
    Placed,
    /// Its constant velocity.
    Velocity,
    /// The actor that it is attached to.
    Carrier,
    /// Rapier's simulation.
    Rapier,
}

/// An actor's poses at the two ends of the coming step: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Span {
    pub start: Pose3,
    pub end: Pose3,
}

impl Span {
    /// Stands in for the poses of an actor that hangs from a clip, which are sampled only when they are asked for.
    /// It is marked by a NaN, and not by a flag, so that the hottest loops need read nothing else.
    const UNSAMPLED: Self = {
        let pose = Pose3 { translation: Vec3::NAN, ..Pose3::IDENTITY };
        Self { start: pose, end: pose }
    };

    /// The end pose, if it is stored.
    #[inline(always)]
    pub fn known_end(&self) -> Option<&Pose3> {
        (!self.end.translation.x.is_nan()).then_some(&self.end)
    }
}

/// How much of its end pose the game has given an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Placed {
    #[default]
    Nothing,
    Rotation,
    Pose,
}

/// What has happened to an actor since the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Status {
    placed: Placed,
    /// It or a carrier was teleported or attached, so its offsets and the bones that the game poses stand at their
    /// ends.
    has_jumped: bool,
    /// Whether it is in the list of that name.
    moved: bool,
}

#[derive(Clone, Copy, Default)]
struct Velocity {
    value: Vec3,
    /// Whether the slot is in the list of drifting actors.
    listed: bool,
}

#[derive(Default)]
pub(crate) struct Poses {
    spans: Table<ActorSlot, Span>,
    statuses: Table<ActorSlot, Status>,
    /// Only as long as the last actor with a velocity needs. Rapier has a copy for the bodies that it moves.
    velocities: Table<ActorSlot, Velocity>,
    /// The turn that a move of this step states, as an axis times an angle.
    spins: Table<ActorSlot, Option<Vec3>>,
    /// Only while a step runs.
    courses: Table<ActorSlot, Option<Course>>,
    attachments: Attachments,
    /// Each volume's pose relative to its actor, at the end of the step.
    offsets: Table<VolumeSlot, Pose3>,
    volume_motions: Table<VolumeSlot, Option<Box<VolumeMotion>>>,

    /// The actors that have moved since the last step, or whose carriers, bones or volumes have.
    moved: Vec<ActorSlot>,
    repeats: ChangedSinceQuery,
    /// The actors that were placed where they already stood. They need no new tests, but their velocity must not act.
    held: Vec<ActorSlot>,
    /// The kinematic actors that have a constant velocity, or had one in the last step.
    drifting: Vec<ActorSlot>,
    /// The trees whose clips are running, or were in the last step.
    playing: Vec<VolumeSlot>,
    /// The volumes that have a start of their own in this step.
    moved_volumes: Vec<VolumeSlot>,
    /// Whether the spans of attached actors are up to date, as they are from rapier's step to the end of ours.
    carried_are_current: bool,
    /// What has moved or is held is pending in these. Any other change is noted at once.
    actor_shadow: Shadow<ActorSlot, SavedActor>,
    volume_shadow: Shadow<VolumeSlot, SavedVolume>,
}

impl Poses {
    pub fn add_actor(&mut self, actor: ActorSlot, pose: Pose3) {
        *self.spans.row(actor) = Span { start: pose, end: pose };
        *self.statuses.row(actor) = Status::default();
        self.actor_shadow.note(actor);
    }

    /// Forgets an actor. What is attached to it must have been removed first.
    pub fn remove_actor(&mut self, actor: ActorSlot) {
        self.attachments.remove(actor);
        if let Some(velocity) = self.velocities.get_mut(actor) {
            velocity.value = Vec3::ZERO;
        }
        self.actor_shadow.note(actor);
    }

    #[inline]
    pub fn driver(&self, store: &Store, actor: ActorSlot) -> Driver {
        if self.is_attached(actor) {
            Driver::Carrier
        } else if self.statuses[actor].placed == Placed::Pose {
            Driver::Placed
        } else if store.actor(actor).is_simulated() {
            Driver::Rapier
        } else if self.velocity(actor) != Vec3::ZERO {
            Driver::Velocity
        } else {
            Driver::Rest
        }
    }

    /// An actor's pose at the end of the coming step, with every edit so far.
    #[inline]
    pub fn end(&self, store: &Store, actor: ActorSlot) -> Pose3 {
        let is_stale = !self.carried_are_current && self.statuses[actor].moved && self.is_attached(actor);
        match self.spans[actor].known_end() {
            Some(end) if !is_stale => *end,
            _ => self.end_of_chain(store, actor),
        }
    }

    /// Where an actor's sweep starts, with every edit so far.
    pub fn start(&self, store: &Store, actor: ActorSlot) -> Pose3 {
        self.chain(store, actor).start()
    }

    /// The stored poses. An attached actor's end is right only after [`take_moves`](Self::take_moves), if it is
    /// [known](Span::known_end).
    #[inline]
    pub fn span(&self, actor: ActorSlot) -> &Span {
        &self.spans[actor]
    }

    #[inline]
    pub fn velocity(&self, actor: ActorSlot) -> Vec3 {
        self.velocities.get(actor).map_or(Vec3::ZERO, |velocity| velocity.value)
    }

    #[inline]
    pub fn has_moved(&self, actor: ActorSlot) -> bool {
        self.statuses[actor].moved
    }

    /// Whether the game has given the actor at least a rotation for the coming step.
    pub fn is_rotation_placed(&self, actor: ActorSlot) -> bool {
        self.statuses[actor].placed >= Placed::Rotation
    }

    /// Whether the actor, or a carrier of it, has been teleported or attached since the last step.
    pub fn has_jumped(&self, actor: ActorSlot) -> bool {
        self.statuses[actor].has_jumped
    }

    pub fn moved(&self) -> &[ActorSlot] {
        &self.moved
    }

    /// The moved actors that have moved again.
    pub fn repeats(&self) -> &ChangedSinceQuery {
        &self.repeats
    }

    /// The actors that have moved or been placed, each once.
    pub fn moved_or_held(&self) -> impl Iterator<Item = ActorSlot> {
        self.moved.iter().chain(self.held.iter().filter(|&&actor| !self.has_moved(actor))).copied()
    }

    /// Makes the end poses those that the next step starts from.
    pub fn end_step(&mut self) {
        self.note_moves();
        if !self.spins.is_empty() || !self.courses.is_empty() || !self.attachments.is_empty() {
            for &actor in &self.moved {
                self.spins.take(actor);
                self.courses.take(actor);
                self.attachments.end_step(actor);
            }
        }
        for list in [&mut self.moved, &mut self.held] {
            for &actor in &*list {
                let span = &mut self.spans[actor];
                span.start = span.end;
                self.statuses[actor] = Status::default();
            }
            list.clear();
        }
        for volume in self.moved_volumes.drain(..) {
            if let Some(motion) = self.volume_motions.value_mut(volume) {
                motion.end_step();
            }
        }
        self.carried_are_current = false;
        self.repeats.end_watch();
    }

    /// Has the next step test this actor again, and all that it carries.
    #[inline(always)]
    fn mark_moved(&mut self, actor: ActorSlot) {
        if !std::mem::replace(&mut self.statuses[actor].moved, true) {
            tables::push(&mut self.moved, actor);
            if !self.attached_to(actor).is_empty() {
                self.mark_attached_moved(actor);
            }
        } else {
            self.repeats.note(actor, self.statuses.len());
        }
    }

    #[inline(never)]
    fn mark_attached_moved(&mut self, carrier: ActorSlot) {
        for place in 0..self.attached_to(carrier).len() {
            self.mark_moved(self.attached_to(carrier)[place]);
        }
    }
}

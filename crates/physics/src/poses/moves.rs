//! What sets an actor's end pose: moves, spins, teleports, its velocity and rapier.

use glamx::{Pose3, Quat, Vec3};

use super::{Driver, Placed, Poses, Span, Status};
use crate::geometry::RoughPath;
use crate::handle::ActorSlot;
use crate::model::{Target, flipped};
use crate::store::Store;
use crate::tables;

/// Where rapier's step has left a body, and how fast it is.
pub(crate) struct BodyMove {
    pub actor: ActorSlot,
    /// `None` if it has not moved.
    pub pose: Option<Pose3>,
    pub velocity: Vec3,
}

/// A point in the lists of moves, to which [`Poses::undo_places`] can go back.
pub(crate) struct Checkpoint {
    moved: usize,
    held: usize,
}

impl Poses {
    /// Sets where an actor that is not attached ends the coming step.
    #[inline(always)]
    pub fn place(&mut self, actor: ActorSlot, target: &Target) {
        let was_untouched = self.is_untouched(actor);
        self.note_placed(actor, target);
        if target.gives_rotation {
            self.spins.take(actor);
        }
        let end = &mut self.spans[actor].end;
        let pose = target.over(end);
        // A game may set every pose in every frame: those that stay must not be tested again.
        if *end != pose {
            *end = pose;
            self.mark_moved(actor);
        } else if was_untouched {
            tables::push(&mut self.held, actor);
        }
    }

    /// Whether the actor has been neither moved nor placed since the last step.
    #[inline]
    pub fn is_untouched(&self, actor: ActorSlot) -> bool {
        !self.statuses[actor].moved && self.statuses[actor].placed == Placed::Nothing
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { moved: self.moved.len(), held: self.held.len() }
    }

    /// Takes back each [`place`](Self::place) since the checkpoint. They must all have been of untouched actors.
    #[cold]
    pub fn undo_places(&mut self, checkpoint: Checkpoint) {
        for actor in self.moved.drain(checkpoint.moved..).chain(self.held.drain(checkpoint.held..)) {
            self.spans[actor].end = self.spans[actor].start;
            self.statuses[actor] = Status::default();
        }
    }

    /// The actor's pose, but with the rotation that it has after turning by `turn` from the start of the step.
    pub fn turned_by(&self, actor: ActorSlot, turn: Vec3) -> Pose3 {
        let Span { start, end } = self.spans[actor];
        // The length of a vast turn would overflow in single precision.
        let rotation: Quat = glamx::DQuat::from_scaled_axis(turn.as_dvec3()).as_quat();
        Pose3::from_parts(end.translation, (rotation * start.rotation).normalize())
    }

    /// Has an actor that was just placed get there by this turn.
    pub fn set_spin(&mut self, actor: ActorSlot, turn: Vec3) {
        *self.spins.row(actor) = Some(turn);
        self.mark_moved(actor);
    }

    /// Has an actor start and end the coming step at the target.
    pub fn teleport(&mut self, store: &Store, actor: ActorSlot, target: &Target) {
        self.jump(store, actor, target);
        self.note_placed(actor, target);
    }

    /// Has an actor start the coming step at the target, and leaves its velocity acting from there.
    pub fn jump(&mut self, store: &Store, actor: ActorSlot, target: &Target) {
        self.mark_moved(actor);
        if self.is_attached(actor) {
            // Only its body can have jumped, and the step puts that back.
            return;
        }
        let pose = target.over(&self.spans[actor].end);
        self.spans[actor] = Span { start: pose, end: pose };
        self.spins.take(actor);
        if target.gives_position {
            self.statuses[actor].placed = Placed::Nothing;
        }
        self.mark_jumped(actor);
        self.teleport_restarts(store, actor, target);
    }

    /// Has an actor face the other way from the start of the coming step, and keeps the rest of its motion.
    pub fn flip(&mut self, store: &Store, actor: ActorSlot) {
        self.mark_moved(actor);
        if !self.attachments.flip(actor) {
            let Span { start, end } = &self.spans[actor];
            self.spans[actor] = Span { start: flipped(start), end: flipped(end) };
        }
        self.flip_restarts(store, actor);
    }

    pub fn set_velocity(&mut self, store: &Store, actor: ActorSlot, velocity: Vec3) {
        self.attachments.note_thrown(actor);
        self.store_velocity(actor, velocity);
        // Even for the same velocity: the actor may join the list below, or have been given another type of body.
        self.actor_shadow.note(actor);
        if velocity != Vec3::ZERO
            && !store.actor(actor).is_simulated()
            && !std::mem::replace(&mut self.velocities[actor].listed, true)
        {
            self.drifting.push(actor);
        }
    }

    /// Moves each actor whose driver is its velocity.
    pub fn apply_velocities(&mut self, store: &Store, dt: f32) {
        let mut drifting = std::mem::take(&mut self.drifting);
        drifting.retain(|&actor| {
            let (velocity, before) = (self.velocity(actor), self.spans[actor].end.translation);
            let after = before + velocity * dt;
            if self.driver(store, actor) == Driver::Velocity && after != before && after.is_finite() {
                self.spans[actor].end.translation = after;
                self.mark_moved(actor);
            }
            if velocity == Vec3::ZERO {
                self.velocities[actor].listed = false;
                self.actor_shadow.note(actor);
            }
            velocity != Vec3::ZERO
        });
        self.drifting = drifting;
    }

    /// Takes in rapier's step. Every end pose is then final, so this is where attached actors follow their carriers.
    pub fn take_moves(&mut self, store: &Store, moves: &[BodyMove], has_body: impl Fn(ActorSlot) -> bool) {
        for &BodyMove { actor, pose, velocity } in moves {
            if !self.attachments.is_thrown(actor) {
                self.store_velocity(actor, velocity);
            }
            if let Some(pose) = pose {
                self.spans[actor].end = pose;
                self.mark_moved(actor);
            }
        }
        self.attachments.clear_paths();
        for place in 0..if self.attachments.is_empty() { 0 } else { self.moved.len() } {
            if self.is_attached(self.moved[place]) {
                self.follow_carrier(store, self.moved[place], &has_body);
            }
        }
        self.carried_are_current = true;
    }

    /// A swept actor's rough path is kept as well, so that its chain is composed only once in the step.
    pub(super) fn follow_carrier(&mut self, store: &Store, actor: ActorSlot, has_body: impl Fn(ActorSlot) -> bool) {
        if self.hangs_from_clip(actor) && !has_body(actor) {
            self.spans[actor] = Span::UNSAMPLED;
            return;
        }
        let (end, path) = self.with_chain(store, actor, |chain| {
            // The path of one that was just let go is composed of other frames, and so ends with other rounding.
            let keeps_path = !chain.is_played
                && self.attachments.release_of(chain.top).is_none()
                && store.living_volumes(actor).any(|volume| store.volume(volume).needs_path());
            let path: Option<RoughPath> = keeps_path.then(|| self.carried_path(chain));
            (path.as_ref().map_or_else(|| chain.end(), RoughPath::end), path)
        });
        self.spans[actor].end = end;
        if let Some(path) = path {
            self.attachments.keep_path(actor, path);
        }
    }

    /// Marks an actor, and all that it carries, as having jumped.
    pub(super) fn mark_jumped(&mut self, actor: ActorSlot) {
        self.with_attached(actor).into_iter().for_each(|below| self.statuses[below].has_jumped = true);
    }

    #[inline]
    fn note_placed(&mut self, actor: ActorSlot, target: &Target) {
        let placed = &mut self.statuses[actor].placed;
        *placed = (*placed).max(if target.gives_position { Placed::Pose } else { Placed::Rotation });
    }

    fn store_velocity(&mut self, actor: ActorSlot, velocity: Vec3) {
        if self.velocity(actor) != velocity {
            self.velocities.row(actor).value = velocity;
            self.actor_shadow.note(actor);
        }
    }
}

//! What is pending for one actor: its hit stop, its inputs, and what a hit or the end of a move has left to do.

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::{ActorId, HitWorld, Pose3};

use super::action::Action;
use super::clock::Clock;
use super::edges::{EDGE, Step};
use super::projectiles::Launch;
use super::{Combat, Move};
use crate::error::{Result, checked_amount};

/// Most actors have none.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Agenda {
    pub clock: Clock,
    /// In order of time. Each replaces the one before it as it comes.
    pub inputs: Vec<Input>,
    /// It starts as soon as the present move has ended, before any input.
    pub reaction: Option<Box<Action>>,
    /// If its figure is yet to be given back after a move: that figure, and the seconds of the fade.
    pub to_return: Option<(ActorId, f32)>,
    /// What its move has released, and is yet to be fired.
    pub shots: Vec<Launch>,
    /// If its grabber has fallen: where it was at that instant, if that is known.
    pub dropped_at: Option<Option<Pose3>>,
}

/// A queued move.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Input {
    /// How many seconds after the last step it comes. Zero once it has.
    pub delay: f64,
    pub action: Action,
}

impl Agenda {
    /// Whether it has a move to start or a shot to fire, for which a step must be prepared.
    pub fn needs_prepare(&self) -> bool {
        !self.inputs.is_empty() || self.reaction.is_some() || !self.shots.is_empty()
    }

    /// Tells whether anything is left of it.
    pub fn end_step(&mut self, step: Step) -> bool {
        self.clock.end_step(step);
        self.inputs.iter_mut().for_each(|input| input.delay = (input.delay - (step.end - step.start)).max(0.0));
        let come = self.inputs.partition_point(|input| input.delay == 0.0);
        self.inputs.drain(..come.saturating_sub(1));
        *self != Self::default()
    }
}

impl Combat {
    /// Starts a move at the first instant at which the actor is *free*, which may lie within a step. A later call
    /// replaces it, and the actor's death drops it.
    ///
    /// An actor is free when it is not stunned, frozen by a hit stop, grabbed or dead, and its present move has ended
    /// or is [cancellable](Move::cancellable). At a `speed` of 2 the move takes half as long.
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # use hitmask_physics::*;
    /// # let mut world = HitWorld::inline();
    /// # let mut combat = Combat::new(&world);
    /// # let knight = world.spawn(Actor::kinematic())?;
    /// let (slash, roll) = (Move::new(0.9).cancellable(0.25..0.9), Move::new(0.6).invulnerable(0.0..0.4));
    /// combat.play(&world, knight, &slash, 1.0)?;
    /// combat.queue(&world, knight, &roll.tag(7), 1.0)?;
    ///
    /// combat.step(&mut world, 0.3, |_| Verdict::Land)?;
    /// assert!(combat.playing(knight).is_some_and(|it| it.tag == 7 && (it.time - 0.05).abs() < 1e-6));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`play`](Self::play).
    #[doc(alias = "input buffer")]
    pub fn queue(&mut self, world: &HitWorld, actor: ActorId, next: &Move, speed: f32) -> Result<()> {
        self.queue_after(world, actor, next, speed, 0.0)
    }

    /// As if [`queue`](Self::queue) were called `delay` seconds into the coming step: for an input whose instant is
    /// known. Until then, an earlier one stays queued.
    ///
    /// # Errors
    ///
    /// As for [`play`](Self::play), and if the delay is negative or not finite.
    pub fn queue_after(&mut self, world: &HitWorld, actor: ActorId, next: &Move, speed: f32, delay: f32) -> Result<()> {
        self.check_lag(world, 0)?;
        let (delay, action) =
            (checked_amount(delay, "an input's delay")?.into(), Action::of_move(world, actor, next, speed)?);
        let inputs = &mut self.agenda_mut(actor).inputs;
        inputs.retain(|input| input.delay != delay);
        inputs.insert(inputs.partition_point(|input| input.delay < delay), Input { delay, action });
        Ok(())
    }

    /// Whether the actor is [free](Self::queue) now: to let him walk, or to have his AI choose a move.
    pub fn is_free(&self, actor: ActorId) -> bool {
        let is_held = self.clock(actor).frozen_for > 0.0 || self.grabs.contains_key(&actor);
        !is_held && self.fallen_phase(actor).is_none() && self.move_lets_go(actor, self.time) <= self.time + EDGE
    }

    /// Whether the actor has a move that is queued and has not started.
    pub fn is_queued(&self, actor: ActorId) -> bool {
        self.agendas.get(&actor).is_some_and(|agenda| !agenda.inputs.is_empty())
    }

    /// Drops what the actor has queued, as when an input has grown stale.
    pub fn clear_queue(&mut self, actor: ActorId) {
        self.agendas.get_mut(&actor).into_iter().for_each(|agenda| agenda.inputs.clear());
    }
}

impl Summed for Agenda {
    fn add_to(&self, sum: &mut Checksum) {
        let Self { clock, inputs, reaction, to_return, shots, dropped_at } = self;
        sum.add(clock).add_all(inputs.iter().map(|input| (input.delay, &input.action))).add(reaction.as_deref());
        sum.add(to_return).add_all(shots).add(dropped_at);
    }
}

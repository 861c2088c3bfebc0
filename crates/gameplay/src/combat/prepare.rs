//! Before a step: starts the moves that are due, and tells the world how all will go if nothing is hit.

use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, Error, HitWorld, Pose3, VolumeId};

use super::action::{Action, ActionId, Plan, Playing};
use super::agenda::Agenda;
use super::clock::Timeline;
use super::edges::Step;
use super::posing::{Asking, Posing};
use super::{Combat, Cue};
use crate::error::{Result, checked_amount};

impl Combat {
    /// Readies the world for a step of `dt`: poses the actors that play moves, and arms the weapons that can strike.
    /// Call it last before that step. [`step`](Self::step) does so, unless you have.
    ///
    /// A move that was made [of a clip](crate::Move::of) poses its actor itself. For any other, `animate` is asked for
    /// the poses of each of the actor's trees, at one or more of the move's times. A new move starts in its first pose,
    /// with no sweep from the pose before.
    ///
    /// To pose a figure or move a weapon yourself, leave the list empty, and pose it for
    /// [`move_time`](Self::move_time). The weapon then follows one arc for the whole step, which at a low step rate can
    /// be well off a fast animation.
    ///
    /// `animate` is asked for the start and the end of each window, and for every 1/60 s of the move, at most 64 times
    /// in a step.
    ///
    /// # Errors
    ///
    /// If `dt` is negative or not finite, the poses are not one valid pose for each node of their tree, or the world's
    /// last step has had no [`update`](Self::update).
    pub fn prepare(
        &mut self,
        world: &mut HitWorld,
        dt: f32,
        mut animate: impl FnMut(Cue, &mut Vec<Pose3>),
    ) -> Result<()> {
        self.check_lag(world, 0)?;
        let step = Step { start: self.time, end: self.time + f64::from(checked_amount(dt, "the time step")?) };
        if self.prepared_until.take().is_some() {
            self.actions.values_mut().filter_map(|action| action.playing.as_mut()).for_each(|it| it.plan = None);
        }
        // All that can fail comes first.
        let posings = self.all_or_nothing(|combat| {
            combat.take_first_turns(world, step);
            combat.ask_for_poses(world, step, &mut animate)
        })?;
        self.tidy(world)?;
        let posed: Vec<ActorId> = posings.iter().map(|posing| posing.0).collect();
        let mut next = self.agendas.keys().next().copied();
        while let Some(actor) = next {
            self.direct_agenda(&mut world.director(), actor, step.start)?;
            next = self.agendas.range(actor..).nth(1).map(|(&actor, _)| actor);
        }

        posings.into_iter().try_for_each(|(_, volume, posing)| posing.apply(world, volume))?;

        let (director, mut actions) = (&mut world.director(), std::mem::take(&mut self.actions));
        let directed =
            actions.iter_mut().filter(|(_, action)| action.cut_off() >= step.start).try_for_each(|(&id, action)| {
                let plan = match (id, &action.playing) {
                    (ActionId::Move(actor), Some(playing)) if playing.clip.is_some() => {
                        Some(self.plan_from(step.start, actor, playing))
                    }
                    (ActionId::Move(actor), Some(playing)) => {
                        let plan = Plan {
                            is_fixed: posed.binary_search(&actor).is_ok(),
                            ..self.plan_from(step.start, actor, playing)
                        };
                        let is_even = !plan.is_fixed && self.is_posed_by_game(director.world(), actor, action);
                        Some(if is_even { even_plan(plan, playing, step) } else { plan })
                    }
                    _ => None,
                };
                action.direct(director, plan, step, self.lag_of(id))
            });
        self.actions = actions;
        self.prepared_until = Some(step.end);
        self.scratch.has_callback = true;
        directed
    }

    /// An error if something needed a [`prepare`](Self::prepare), and the world's last step is not the one prepared.
    pub(super) fn check_prepared(&self, world: &HitWorld) -> Result<()> {
        let needs_it = || {
            self.actions.values().any(|action| action.playing.is_some() || action.flight.is_some())
                || self.agendas.values().any(Agenda::needs_prepare)
                || !(self.spent.is_empty() && self.grabs.is_empty())
        };
        if self.prepared_until != Some(world.time()) && needs_it() { Err(Error::MovesNotPrepared) } else { Ok(()) }
    }

    /// Removes or sticks the projectiles that have ended, and lets go of those whose grabbers have fallen.
    pub(super) fn tidy(&mut self, world: &mut HitWorld) -> Result<()> {
        self.clear_projectiles(world)?;
        self.end_grabs(world)
    }

    /// Ends the moves of those who have fallen between two steps, and starts those that are due.
    fn take_first_turns(&mut self, world: &HitWorld, step: Step) {
        let mut actors = self.interrupt_the_fallen(world);
        if !self.agendas.is_empty() {
            self.begin_victims_step(world);
            actors.extend(self.agendas.keys());
        }
        for actor in actors.into_iter().filter(|&actor| world.contains(actor)) {
            if self.next_turn(actor, step.start).is_some_and(|time| time <= step.start) {
                self.take_turn(world, actor, step, step.start, None);
            }
        }
    }

    /// In the order of the actors.
    fn ask_for_poses(
        &self,
        world: &HitWorld,
        step: Step,
        animate: &mut impl FnMut(Cue, &mut Vec<Pose3>),
    ) -> Result<Vec<(ActorId, VolumeId, Posing)>> {
        let mut posings = Vec::new();
        for (actor, action, playing) in self.moves().filter(|(.., playing)| playing.clip.is_none()) {
            let timeline = self.plan_from(step.start, actor, playing).timeline;
            let asking = Asking { actor, action, playing, timeline, step };
            for volume in world.volumes(actor) {
                posings.extend(asking.ask(world, volume, animate)?.map(|posing| (actor, volume, posing)));
            }
        }
        posings.sort_by_key(|posing| posing.0);
        Ok(posings)
    }

    /// Whether the game has itself moved a weapon of this move for the coming step. A victim's walk does not count.
    fn is_posed_by_game(&self, world: &HitWorld, actor: ActorId, action: &Action) -> bool {
        let walker = self.victims.get(actor).map(|_| actor);
        let mut volumes = action.swings.iter().flat_map(|swing| &swing.strikes).flat_map(|it| it.volumes(world));
        volumes.any(|volume| world.is_posed_by_game(volume, walker))
    }
}

/// The game's poses go evenly from one end of a step to the other, whenever a hit stop or the move ends in it.
fn even_plan(plan: Plan, playing: &Playing, Step { start, end }: Step) -> Plan {
    let reached = plan.timeline.at(end).min(playing.duration.into());
    let even = Timeline { from: start, rate: (reached - playing.time) / (end - start), ..plan.timeline };
    Plan { timeline: if end > start { even } else { plan.timeline }, is_fixed: true, ..plan }
}

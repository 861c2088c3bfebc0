//! Each actor's own time in combat: its scale, and hit stop.

use hitmask_physics::{ActorId, HitWorld};

use super::Combat;
use super::action::ActionId;
use super::clock::{Clock, Timeline};
use super::edges::Step;
use crate::damage::Damage;
use crate::error::{Result, checked_amount};

/// What is left of a hit stop is dropped below this, in seconds: it is only the rounding of the steps.
const LEAST_STOP: f64 = 1e-7;

impl Combat {
    /// How fast the actor's stun, invulnerability and moves run: 1 unless it has been set. A hit stop does not change
    /// it.
    pub fn time_scale(&self, actor: ActorId) -> f32 {
        self.clock(actor).scale
    }

    /// Multiplies the speed of the actor's stun, invulnerability and moves by `scale` from now on. At zero they stand
    /// still.
    ///
    /// Its velocity is not changed, and the re-hit interval of an attack outside a move keeps to the world's time.
    ///
    /// # Errors
    ///
    /// If the scale is negative or not finite, the actor is stale, or a step has had no update yet.
    #[doc(alias = "slow motion", alias = "haste")]
    pub fn set_time_scale(&mut self, world: &HitWorld, actor: ActorId, scale: f32) -> Result<()> {
        let scale = checked_amount(scale, "a time scale")?;
        self.edit_clock(world, actor, |clock| clock.scale = scale)
    }

    /// Freezes the actor's move, stun and invulnerability for this many of the world's seconds. A longer hit stop that
    /// is already running is kept.
    ///
    /// Unlike a time scale of zero, it can end within a step, so it delays the actor by the same time at any step rate.
    /// The actor's velocity is not changed.
    ///
    /// # Errors
    ///
    /// If `seconds` is negative or not finite, the actor has been removed, or the world's last step has had no update.
    /// A hit's [`owner`](crate::Hit::owner) may have been removed, if the hit came from a projectile.
    #[doc(alias = "hitlag", alias = "freeze")]
    pub fn hit_stop(&mut self, world: &HitWorld, actor: ActorId, seconds: f32) -> Result<()> {
        let seconds = f64::from(checked_amount(seconds, "a hit stop")?);
        self.edit_clock(world, actor, |clock| clock.frozen_for = clock.frozen_for.max(seconds))
    }

    /// For how many more of the world's seconds the actor's hit stop lasts.
    pub fn hit_stop_left(&self, actor: ActorId) -> f32 {
        self.clock(actor).frozen_for as f32
    }

    fn edit_clock(&mut self, world: &HitWorld, actor: ActorId, edit: impl FnOnce(&mut Clock)) -> Result<()> {
        self.check_lag(world, 0)?;
        world.actor_of_weapon(actor.into())?;
        edit(self.clocks.entry(actor).or_default());
        Ok(())
    }

    pub(super) fn clock(&self, actor: ActorId) -> Clock {
        self.clocks.get(&actor).copied().unwrap_or_default()
    }

    /// How the time in a victim's state runs through the step. It is the world's when the step begins.
    pub(super) fn victims_timeline(&self, victim: ActorId) -> Timeline {
        self.clocks.get(&victim).map_or(Timeline::WORLD, |clock| clock.timeline(self.time, self.time, 1.0))
    }

    /// The world's first time, from `time` on, at which this damage would land on a victim. `None` if it is dead.
    pub(super) fn open_to(&self, victim: ActorId, damage: Damage, time: f64) -> Option<f64> {
        let timeline = self.victims_timeline(victim);
        Some(timeline.reaches(self.state(victim)?.open_to(damage, timeline.at(time))?, time))
    }

    /// Resets the victims' clocks to the start of a step, and notes their grants and revivals for late hits.
    pub(super) fn begin_victims_step(&mut self, world: &HitWorld) {
        let (clocks, start) = (&self.clocks, self.time);
        self.victims.begin_step(start, |actor, state, past| {
            let timeline = clocks.get(&actor).map_or(Timeline::WORLD, |clock| clock.timeline(start, start, 1.0));
            let horizon = || world.past(0.0).map_or(start, |earliest| earliest.seconds());
            past.note_phase(state.phase(), start);
            past.note_grant(start, timeline.reaches(state.granted_until(), start), horizon);
        });
    }

    /// Moves each swing, each move and each victim on to the end of a step, and drops the actions that are over.
    pub(super) fn run_clocks(&mut self, world: &HitWorld, step @ Step { start, end }: Step) {
        let (was_prepared, Self { clocks, victims, actions, .. }) = (self.prepared_until.take() == Some(end), self);
        victims
            .end_step(end, |actor| clocks.get(&actor).map_or(end, |clock| clock.timeline(start, start, 1.0).at(end)));
        actions.retain(|&id, action| {
            if let (ActionId::Move(actor), Some(playing), false) = (id, &mut action.playing, was_prepared) {
                // Steps that were skipped had no plan, and the move has gone on through them all the same.
                let clock = clocks.get(&actor).copied().unwrap_or_default();
                playing.timeline = Some(clock.timeline(start, playing.time, playing.speed));
            }
            for place in 0..action.swings.len() {
                let has_opened =
                    action.swings[place].has_opened || action.opening(&action.swings[place], step).is_some();
                action.swings[place].has_opened = has_opened;
                action.swings[place].end_step(world);
            }
            if let (ActionId::Move(actor), Some(playing)) = (id, &mut action.playing) {
                if let Some(timeline) = playing.timeline.take() {
                    (playing.time, playing.is_new) = (timeline.at(end), false);
                }
                playing.reacts_to.take_if(|phase| victims.get(actor).is_none_or(|it| it.state.phase() != *phase));
            }
            id.is_in(world) && !action.is_over(end)
        });
        clocks.retain(|&actor, clock| {
            clock.frozen_for = Some(clock.frozen_for - (end - start)).filter(|&left| left > LEAST_STOP).unwrap_or(0.0);
            *clock != Clock::default() && world.contains(actor)
        });
    }
}

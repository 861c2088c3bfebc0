//! Each actor's own time in combat: its scale, and hit stop.

use hitmask_physics::{ActorId, HitWorld};

use super::action::Source;
use super::clock::{Clock, Timeline};
use super::{Combat, Weapon};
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
        Weapon::Actor(actor).actor(world)?;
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

    /// Whether a victim that is met at this time of the world's would be in its recovery, once any grant has run out.
    pub(super) fn recovery_delays(&self, victim: ActorId, time: f64) -> bool {
        self.state(victim).is_some_and(|state| state.recovery_delays(self.victims_timeline(victim).at(time)))
    }

    /// Moves each move and each actor with a clock of its own on to this time of the world's.
    pub(super) fn run_clocks(&mut self, world: &HitWorld) {
        let (start, end, was_prepared) =
            (self.time, world.time(), self.prepared.take().is_some_and(|it| it.until == world.time()));
        for (source, action) in self.actions.iter_mut().rev() {
            let (Source::Move(actor), Some(playback)) = (source, &mut action.playback) else { break };
            // Steps that were skipped had no plan, and the move has gone on through them all the same.
            let clock = self.clocks.get(actor).copied().unwrap_or_default();
            let unplanned = (!was_prepared).then(|| clock.timeline(start, playback.time, playback.speed));
            if let Some(timeline) = unplanned.or(playback.timeline.take()) {
                (playback.time, playback.is_new, playback.timeline) = (timeline.at(end), false, None);
            }
        }
        self.clocks.retain(|&actor, clock| {
            // Its state goes back to the world's time, with as long to run in each phase as it has in its own.
            let own_time = clock.timeline(start, start, 1.0).at(end);
            if let Some(state) = self.victims.state_at(actor, own_time) {
                state.set_clock(end);
            }
            clock.frozen_for = Some(clock.frozen_for - (end - start)).filter(|&left| left > LEAST_STOP).unwrap_or(0.0);
            *clock != Clock::default() && world.contains(actor)
        });
    }
}

//! Stepping, and the clock.

use rapier3d::prelude::{EventHandler, PhysicsHooks};

use super::{Director, HitWorld};
use crate::error::Result;
use crate::model::checked_size;
use crate::solids::Callbacks;

impl HitWorld {
    /// Advances by `dt` seconds, and reports the touches of the poses at the end, and those of swept volumes on the
    /// way.
    ///
    /// When it returns, the masks show this step and its listeners have run. A step of zero, for a paused game,
    /// simulates nothing, but brings touches, masks and events up to date with the edits.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # groups! { BULLET = 0, ENEMY = 1 }
    /// # let mut world = HitWorld::inline();
    /// world.report(BULLET, ENEMY);
    /// world.spawn(Actor::fixed().at(Vec3::X * 5.0).volume(Volume::sphere(0.5, ENEMY)))?;
    /// world.spawn(Actor::kinematic().velocity(Vec3::X * 600.0).volume(Volume::sphere(0.01, BULLET).swept()))?;
    ///
    /// world.step(1.0 / 60.0)?;
    /// assert!(matches!(world.events(), [Event::Found(_), Event::Lost(..)])); // It went right through.
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::BadNumber`](crate::Error::BadNumber) if `dt` is negative or not finite.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_with(dt, &(), &())
    }

    /// Like [`step`](Self::step), with your own hooks and event handler for rapier.
    ///
    /// # Errors
    ///
    /// As for [`step`](Self::step).
    pub fn step_with(&mut self, dt: f32, hooks: &dyn PhysicsHooks, events: &dyn EventHandler) -> Result<()> {
        self.run_step(dt, (hooks, events), |_| {})?;
        self.wait();
        Ok(())
    }

    /// Like [`step`](Self::step), but returns while the callback thread is still publishing.
    ///
    /// Up to two steps can be in flight; a third waits for the first. The world's own
    /// [`events`](Self::events) and [`touches`](Self::touches) show the step at once.
    ///
    /// # Errors
    ///
    /// As for [`step`](Self::step).
    pub fn step_no_wait(&mut self, dt: f32) -> Result<()> {
        self.run_step(dt, (&(), &()), |_| {})
    }

    /// `direct` is called while the step is open.
    pub(super) fn run_step<T>(
        &mut self,
        dt: f32,
        callbacks: Callbacks<'_>,
        direct: impl FnOnce(&mut Director<'_>) -> T,
    ) -> Result<T> {
        let dt = checked_size(dt, "the time step")?;
        let _span = tracing::debug_span!("step", step = self.state.clock.step + 1, dt).entered();
        self.state.begin_step(dt, callbacks, &self.recent, &mut self.scratch);
        Ok(direct(&mut Director::of_open_step(self, dt)))
    }

    /// Waits until every step so far is published and its listeners have run.
    pub fn wait(&mut self) {
        self.publisher.wait();
    }

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.state.clock.step
    }

    /// The simulated seconds so far: the sum of every `dt`.
    pub fn time(&self) -> f64 {
        self.state.clock.time
    }

    /// Unloads a level: removes every actor and all that is in rapier, and publishes every `Lost` at once.
    ///
    /// The whitelist, the pass-through pairs, pollers, listeners and the clock are kept.
    pub fn clear(&mut self) {
        self.state.clear(&mut self.scratch, &mut self.publisher);
        self.tape.iter_mut().for_each(|tape| tape.begin_anew());
        self.wait();
    }
}

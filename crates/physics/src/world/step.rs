//! Stepping: edits and rapier first, then detection, comparison and publishing.

use rapier3d::prelude::{EventHandler, PhysicsHooks};
use tracing::debug_span;

use super::{HitWorld, State};
use crate::detect::Scene;
use crate::error::Result;
use crate::model::checked_size;

impl HitWorld {
    /// Advances by `dt` seconds, and reports the touches of the poses at the end.
    ///
    /// When it returns, the masks show this step and its listeners have run. A step of zero, for a
    /// paused game, simulates nothing but applies edits and publishes.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_with(dt, &(), &())
    }

    /// Like [`step`](Self::step), with your own hooks and event handler for rapier.
    pub fn step_with(&mut self, dt: f32, hooks: &dyn PhysicsHooks, events: &dyn EventHandler) -> Result<()> {
        self.step_no_wait_with(dt, hooks, events)?;
        self.wait();
        Ok(())
    }

    /// Like [`step`](Self::step), but returns while the callback thread is still publishing.
    ///
    /// Up to two steps can be in flight; a third waits for the first. The world's own
    /// [`events`](Self::events) and [`touches`](Self::touches) show the step at once.
    pub fn step_no_wait(&mut self, dt: f32) -> Result<()> {
        self.step_no_wait_with(dt, &(), &())
    }

    /// Like [`step_no_wait`](Self::step_no_wait), with your own hooks and event handler for rapier.
    pub fn step_no_wait_with(&mut self, dt: f32, hooks: &dyn PhysicsHooks, events: &dyn EventHandler) -> Result<()> {
        checked_size(dt, "the time step")?;
        self.state.clock.step += 1;
        self.state.clock.time += f64::from(dt);
        let _span = debug_span!("step", step = self.state.clock.step, dt).entered();
        debug_span!("solids").in_scope(|| self.simulate(dt, hooks, events));
        self.detect_and_publish();
        Ok(())
    }

    /// Waits until every step so far is published and its listeners have run.
    pub fn wait(&mut self) {
        self.courier.wait();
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
    /// The tables, pollers, listeners and the clock are kept.
    pub fn clear(&mut self) {
        let State { store, solids, .. } = &mut self.state;
        solids.clear();
        let actors: Vec<u32> = store.actors().collect();
        actors.into_iter().for_each(|actor| store.remove_actor(actor));
        self.detect_and_publish();
        self.state.detector = Default::default();
        self.wait();
    }

    fn simulate(&mut self, dt: f32, hooks: &dyn PhysicsHooks, events: &dyn EventHandler) {
        let (lost_actors, lost_volumes) = self.state.solids.notice(&mut self.state.store, &self.state.rules);
        lost_volumes.into_iter().for_each(|volume| self.state.remove_volume(volume));
        lost_actors.into_iter().for_each(|actor| self.state.remove_actor(actor));
        let State { store, solids, rules, .. } = &mut self.state;
        store.drift(dt);
        store.follow_carriers();
        solids.step(store, rules, dt, hooks, events);
    }

    fn detect_and_publish(&mut self) {
        let State { clock, rules, rules_changed, store, solids, detector, touches } = &mut self.state;
        if std::mem::take(rules_changed) {
            store.mark_all_edited();
        }
        let scene = Scene { store, rules, touches, resolved: solids.resolved() };
        debug_span!("detect").in_scope(|| detector.detect(scene, &mut self.workspace));

        let (findings, wants_persists) = (&mut self.workspace.findings, self.courier.wants_persists());
        self.courier.send(*clock, |batch| {
            let _span = debug_span!("compare").entered();
            touches.compare(store, rules, findings, batch);
            if wants_persists {
                touches.list_persisting(batch);
            }
        });
        findings.stopped.keys().for_each(|&volume| store.stop(volume));
        store.settle();
    }
}

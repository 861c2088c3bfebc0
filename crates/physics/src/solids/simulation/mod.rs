//! Rapier's world with our settings, and able to be cloned.

use std::ops::{Deref, DerefMut};

use rapier3d::prelude::PhysicsWorld;

use super::dispatcher::Dispatcher;

/// The speed at which rapier caps its bodies, in metres a second. Its own 400 would slow a rifle's bullet.
const MAX_SPEED: f32 = 100_000.0;

pub(super) struct Simulation(PhysicsWorld);

impl Default for Simulation {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::default();
        rapier.integration_parameters.normalized_max_linear_velocity = MAX_SPEED;
        rapier.narrow_phase.set_query_dispatcher(Dispatcher);
        // Rapier renumbers its islands in its first step that has a length, and panics there if a
        // body has come and gone in steps of zero. So that step is taken while it is empty.
        rapier.step();
        Self(rapier)
    }
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        // The pipelines hold only scratch memory and caches, which must not outlive the state that they were made for.
        Self(PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: self.integration_parameters,
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            multibody_joints: self.multibody_joints.clone(),
            soft_bodies: self.soft_bodies.clone(),
            ..PhysicsWorld::default()
        })
    }
}

impl Simulation {
    /// Clears the marks of the bodies that were fast in the last step.
    ///
    /// Rapier renews a mark only while its body is dynamic.
    /// A thrown thing that is caught would keep it, and stop at walls.
    pub fn forget_fast_bodies(&mut self) {
        let PhysicsWorld { physics_pipeline, ccd_solver, islands, bodies, .. } = &mut self.0;
        if physics_pipeline.counters.ccd.num_substeps > 0 {
            ccd_solver.update_ccd_active_flags(islands, bodies, 0.0, true);
        }
    }

    /// Removes things one by one, so that the game's handles go stale and do not come to name new ones.
    pub fn remove_all(&mut self) {
        let soft_bodies: Vec<_> = self.soft_bodies().map(|(handle, _)| handle).collect();
        soft_bodies.into_iter().for_each(|handle| drop(self.remove_soft_body(handle)));
        let bodies: Vec<_> = self.bodies.iter().map(|(handle, _)| handle).collect();
        bodies.into_iter().for_each(|handle| drop(self.remove_body(handle)));
        let colliders: Vec<_> = self.colliders.iter().map(|(handle, _)| handle).collect();
        colliders.into_iter().for_each(|handle| drop(self.remove_collider(handle)));
    }
}

impl Deref for Simulation {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl DerefMut for Simulation {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}

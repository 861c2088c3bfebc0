//! Stops the fast bodies that rapier's step has let through something.
//!
//! Rapier sweeps only some shapes against some others, never one bullet against another, and nothing that it already
//! touches. So after its step each fast body is swept again, along the path that it has taken, and that path is cut
//! short at its first `impact`. It keeps its velocity, and rapier's next step finds the contact and answers it.
//!
//! | A dynamic body and | Are swept if | At an impact |
//! |---|---|---|
//! | A fixed or a slow kinematic one | It is fast | It stops, or rides along |
//! | A fast kinematic one | It is fast, or either is a bullet | It rides along |
//! | Another dynamic one | Either is fast, and either is a bullet | Both stop if both are fast, or the fast one rides
//! along |
//!
//! A path that has changed may now cross another, so it is swept again, for a few rounds.

mod blocking;
mod impact;
mod movers;
mod path;
mod scene;

use glamx::{DVec3, Pose3, Vec3};
use rapier3d::parry::shape::{Shape, ShapeType};
use rapier3d::prelude::{Collider, PairFilterContext, PhysicsHooks, RigidBody, RigidBodyHandle, RigidBodyVelocity};

use super::Solids;
use super::hooks::Hooks;
use crate::view::View;
use movers::{Mover, Movers};
use scene::{Scene, Starts};

/// Whether rapier's own sweep can go wrong with a collider, so that a hook must ask [`is_left_to_us`].
///
/// A heap of dynamic unions is spared the hook: only a bullet is swept against those, and has one itself.
pub(super) fn misleads_rapiers_sweep(body: &RigidBody, collider: &Collider) -> bool {
    if body.is_dynamic() { body.is_ccd_enabled() } else { has_seams(collider.shape()) }
}

/// Whether rapier is about to sweep a fast body against something that it would wrongly stop it at.
///
/// It trips over the joins between a shape's pieces, and takes what moves to stand where it ends the step.
/// It asks the contact filter first, and only then has a dynamic body a next pose that differs from its present one.
pub(super) fn is_left_to_us(context: &PairFilterContext<'_>) -> bool {
    let [body, other] = [context.rigid_body1, context.rigid_body2].map(|it| it.map(|it| &context.bodies[it]));
    let target = &context.colliders[context.collider2];
    body.is_some_and(|body| body.is_dynamic() && body.next_position() != body.position())
        && (has_seams(target.shape()) || other.is_some_and(|other| !other.is_fixed()))
        && !(target.is_sensor() || context.colliders[context.collider1].is_sensor())
}

fn has_seams(shape: &dyn Shape) -> bool {
    matches!(shape.shape_type(), ShapeType::TriMesh | ShapeType::Voxels | ShapeType::Compound)
}

/// Memory that steps reuse.
#[derive(Default)]
pub(super) struct Sweeper {
    starts: Starts,
    movers: Movers,
}

impl Solids {
    /// Call it before rapier's step.
    pub(super) fn note_starts(&mut self) {
        let (bodies, links, strays) = (&self.rapier.bodies, &self.links, &mut self.ledger.strays);
        if self.ledger.loans.is_whole() {
            strays.clear();
            strays.extend(bodies.iter().filter(|(_, body)| body.is_dynamic()).map(|(handle, _)| handle));
        }
        strays.retain(|&handle| bodies.contains(handle) && links.actor(handle).is_none());
        self.sweeper.starts.clear();
        self.sweeper.starts.extend(strays.iter().map(|&handle| (handle, *bodies[handle].position())));
        if self.ledger.loans.is_whole() {
            let bullets = strays.iter().map(|&handle| &bodies[handle]).filter(|body| body.is_ccd_enabled());
            let colliders: Vec<_> = bullets.flat_map(RigidBody::colliders).copied().collect();
            colliders.into_iter().for_each(|collider| self.set_hook(collider, true));
        }
    }

    /// Call it after rapier's step, before its moves are read.
    pub(super) fn stop_fast_bodies(&mut self, view: View<'_>, users: &dyn PhysicsHooks, dt: f32) {
        // The game may have switched rapier's sweeps off.
        if self.rapier.integration_parameters.max_ccd_substeps == 0 {
            return;
        }
        let mut movers = std::mem::take(&mut self.sweeper.movers);
        let hooks = Hooks { view, links: &self.links, users };
        movers.sweep(&Scene { solids: self, hooks, starts: &self.sweeper.starts, dt });
        movers.iter().filter(|mover| mover.push != DVec3::ZERO).for_each(|mover| self.push_back(mover));
        movers.iter().filter(|mover| mover.is_stopped).for_each(|mover| self.put_at_end(mover, &movers));
        self.sweeper.movers = movers;
    }

    /// A link's velocity follows from its multibody's, so only a root takes a push.
    fn push_back(&mut self, mover: &Mover) {
        let RigidBodyVelocity { linvel, angvel } = *self.rapier.bodies[mover.handle].vels();
        self.set_body_velocity(mover.handle, RigidBodyVelocity { linvel: linvel + mover.push.as_vec3(), angvel });
    }

    fn put_at_end(&mut self, mover: &Mover, movers: &Movers) {
        let links = self.links_of(mover.handle);
        if links.is_empty() {
            return self.place(mover.handle, mover.path.rounded_at(1.0));
        }
        // A link has no pose of its own, so the one that is held back furthest takes its whole multibody along.
        let setback = |it: &Mover| it.path.centre_at(1.0).as_vec3() - self.rapier.bodies[it.handle].center_of_mass();
        let stopped = || links.iter().filter_map(|&link| movers.get(link)).filter(|it| it.is_stopped);
        if stopped().next().is_some_and(|first| first.handle == mover.handle)
            && let Some(shift) = stopped().map(setback).max_by(|a, b| a.length().total_cmp(&b.length()))
        {
            for link in links {
                self.place(link, self.rapier.bodies[link].position().append_translation(shift));
            }
        }
    }

    fn place(&mut self, handle: RigidBodyHandle, pose: Pose3) {
        let Some(body) = self.rapier.body_mut(handle).filter(|_| pose.is_finite()) else { return };
        body.set_position(pose, true);
        self.rapier.bring_colliders(handle, &pose, Vec3::ZERO);
        self.ledger.awake.extend(self.links.actor(handle));
    }

    /// The bodies of the multibody that this one is in, from its root. None if it is in no multibody.
    fn links_of(&self, handle: RigidBodyHandle) -> Vec<RigidBodyHandle> {
        let multibody = self.multibody_link(handle).map(|link| &self.rapier.multibody_joints[link.multibody]);
        multibody.into_iter().flat_map(|it| it.links()).map(|link| link.rigid_body_handle()).collect()
    }
}

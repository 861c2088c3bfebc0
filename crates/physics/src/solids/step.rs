//! One step of rapier: our moves go in, and its moves and resolved contacts come out.

use rapier3d::prelude::{EventHandler, PhysicsHooks, PhysicsWorld, RigidBody, RigidBodyHandle};

use super::Solids;
use super::hooks::Hooks;
use super::moves::Held;
use crate::handle::ActorSlot;
use crate::model::BodyKind;
use crate::poses::BodyMove;
use crate::view::View;

/// The game's own hooks and event handler for rapier.
pub(crate) type Callbacks<'a> = (&'a dyn PhysicsHooks, &'a dyn EventHandler);

/// What a step of rapier gives back. Its memory is reused.
#[derive(Default)]
pub(crate) struct Stepped {
    pub moves: Vec<BodyMove>,
    /// The actors of which rapier has disabled a body or a collider, because its state was not finite.
    pub quarantined: Vec<ActorSlot>,
    /// The actors to test again even if they have not moved, since a contact that rapier resolved begins or ends.
    pub retest: Vec<ActorSlot>,
    pub(super) held: Vec<Held>,
    /// Whether rapier ran at all.
    pub(super) simulated: bool,
}

impl Solids {
    /// The game's edits through rapier must all have been read. Follow it with [`end_step`](Self::end_step).
    pub fn step(&mut self, view: View<'_>, dt: f32, callbacks: Callbacks<'_>, stepped: &mut Stepped) {
        let Stepped { moves, quarantined, retest, held, .. } = stepped;
        moves.clear();
        quarantined.clear();
        retest.clear();
        held.clear();
        self.weigh_those_put_off(view);
        self.expire_resolved(view, dt, retest);
        // Only the game, or a repair, can have left a joint to a disabled body on.
        let checks_joints = self.loans.any() || !self.repairs.is_empty();
        self.edited |= !self.repairs.is_empty();
        self.repair(view, callbacks, quarantined);
        if self.coast(view, dt) {
            stepped.simulated = false;
            return;
        }
        if self.links.has_had_bodies() {
            self.push_moves(view, dt, held);
        }
        let at_rest = self.rapier.islands.num_active_bodies() == 0 && self.rapier.soft_bodies().next().is_none();
        stepped.simulated = self.edited || !at_rest;
        if !stepped.simulated {
            return self.end_loans();
        }
        self.anticipate_carriers(view, dt);
        self.keep_awake_for(dt);
        let targets = self.make_slow_bullets_targets(dt);
        self.run_rapier(view, dt, callbacks, checks_joints, &mut stepped.quarantined);
        targets.into_iter().for_each(|body| self.rapier.bodies[body].enable_ccd(true));
        // Rapier takes in some changes only in a step that has a length.
        self.edited = dt == 0.0 && !self.rapier.bodies.is_empty();

        self.finish_glides(view, dt, &stepped.quarantined);
        self.pull_moves(view, dt, stepped);
        self.weigh_lent(view);
        self.end_loans();
        stepped.quarantined.iter().for_each(|&actor| self.note_lent(actor));
        if dt > 0.0 {
            self.collect_resolved(view, &mut stepped.retest);
        }
    }

    pub(super) fn run_rapier(
        &mut self,
        view: View<'_>,
        dt: f32,
        (hooks, events): Callbacks<'_>,
        checks_joints: bool,
        quarantined: &mut Vec<ActorSlot>,
    ) {
        let suspended = if checks_joints { self.suspend_joints() } else { Vec::new() };
        self.bodies_for_controller.take();
        self.rapier.integration_parameters.dt = dt;
        let hooks = Hooks { view, links: &self.links, users: hooks };
        let mut step = |rapier: &mut PhysicsWorld| {
            rapier.step_with_events(&hooks, events);
            let (bodies, colliders) = (rapier.quarantine().bodies(), rapier.quarantine().colliders());
            let parents = colliders.iter().filter_map(|&collider| rapier.colliders.get(collider)?.parent());
            quarantined.extend(bodies.iter().copied().chain(parents).filter_map(|body| self.links.actor(body)));
        };
        step(&mut self.rapier);
        // A step of zero can return while rapier still has its tree out to optimise it. Queries and
        // snapshots would then find no collider at all. Another such step puts the tree back.
        if dt == 0.0 && self.rapier.query_pipeline().bvh.is_empty() {
            step(&mut self.rapier);
        }
        self.rapier.forget_fast_bodies();
        self.resume_joints(&suspended);
    }

    /// Rapier never sweeps one bullet against another. So while any is fast, the slow ones are no bullets.
    /// Returns those.
    fn make_slow_bullets_targets(&mut self, dt: f32) -> Vec<RigidBodyHandle> {
        let is_fast = |body: &RigidBody| {
            let thicknesses = body.colliders().iter().map(|&own| self.rapier.colliders[own].shape().ccd_thickness());
            body.is_moving() && body.linvel().length() * dt > 0.5 * thicknesses.fold(f32::INFINITY, f32::min)
        };
        let bullets = || {
            let bodies = self.bullets.iter().filter_map(|&actor| self.body_handle(actor).zip(self.body(actor)));
            bodies.filter(|(_, body)| body.is_dynamic() && body.is_ccd_enabled())
        };
        if !bullets().any(|(_, body)| is_fast(body)) {
            return Vec::new();
        }
        let slow: Vec<_> = bullets().filter(|(_, body)| !is_fast(body)).map(|(handle, _)| handle).collect();
        slow.iter().for_each(|&body| self.rapier.bodies[body].enable_ccd(false));
        slow
    }

    /// The last step's contacts end with the next step that simulates, or when one side is changed.
    fn expire_resolved(&mut self, view: View<'_>, dt: f32, retest: &mut Vec<ActorSlot>) {
        let actor_of = |volume| view.store.volume(volume).actor();
        if dt > 0.0 {
            retest.extend(self.resolved.drain(..).map(|[volume, _]| actor_of(volume)));
        } else {
            self.resolved.retain(|pair| pair.iter().all(|&volume| !view.has_changed(actor_of(volume))));
        }
    }

    fn collect_resolved(&mut self, View { store, rules, .. }: View<'_>, retest: &mut Vec<ActorSlot>) {
        if !rules.whitelist.lists(self.solid_groups, self.solid_groups) {
            return;
        }
        let dynamic = self.awake.iter().filter(|&&actor| store.actor(actor).kind() == BodyKind::Dynamic);
        for volume in dynamic.flat_map(|&actor| store.living_volumes(actor)) {
            let wants = rules.whitelist.partners(store.volume(volume).groups());
            let Some(link) = self.links.collider(volume).filter(|_| wants.intersects(self.solid_groups)) else {
                continue;
            };
            for contact in self.rapier.narrow_phase.contact_pairs_with(link.handle) {
                let other = if contact.collider1 == link.handle { contact.collider2 } else { contact.collider1 };
                if let Some(other) = self.links.volume(other)
                    && wants.intersects(store.volume(other).groups())
                    && contact.has_any_active_contact()
                    && contact.total_impulse_magnitude() > 0.0
                {
                    self.resolved.push(volume.paired_with(other));
                }
            }
        }
        self.resolved.sort_unstable();
        self.resolved.dedup();
        retest.extend(self.resolved.iter().map(|&[volume, _]| store.volume(volume).actor()));
    }
}

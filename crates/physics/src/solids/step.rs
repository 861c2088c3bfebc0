//! One step of rapier: our moves go in, and its moves and resolved contacts come out.

use rapier3d::prelude::{EventHandler, PhysicsHooks};

use super::Solids;
use super::hooks::Hooks;
use super::moves::Held;
use super::refusals::Refusals;
use super::simulation::Simulation;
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
        if dt > 0.0 {
            self.ledger.last_dt = Some(dt);
        }
        self.weigh_those_put_off(view);
        self.expire_resolved(view, dt, retest);
        // Only the game, or a repair, can have left a joint to a disabled body on.
        let checks_joints = self.ledger.loans.any() || !self.ledger.repairs.is_empty();
        self.ledger.edited |= !self.ledger.repairs.is_empty();
        self.repair(view, callbacks, quarantined);
        if self.coast(view, dt) {
            stepped.simulated = false;
            return;
        }
        if self.links.has_had_bodies() {
            self.push_moves(view, dt, held);
        }
        let at_rest = self.rapier.islands.num_active_bodies() == 0 && self.rapier.soft_bodies().next().is_none();
        stepped.simulated = self.ledger.edited || !at_rest;
        if !stepped.simulated {
            return self.end_loans();
        }
        self.anticipate_carriers(view, dt);
        self.keep_awake_for(dt);
        self.note_starts();
        self.run_rapier(view, dt, callbacks, checks_joints, &mut stepped.quarantined);
        if dt > 0.0 {
            self.stop_fast_bodies(view, callbacks.0, dt);
        }
        // Rapier takes in some changes only in a step that has a length.
        self.ledger.edited = dt == 0.0 && !self.rapier.bodies.is_empty();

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
        self.ledger.refusals = Refusals::default();
        let suspended = if checks_joints { self.suspend_joints() } else { Vec::new() };
        let hooks = Hooks { view, links: &self.links, users: hooks };
        let mut step = |rapier: &mut Simulation| {
            rapier.step(dt, &hooks, events);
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
        self.resume_joints(&suspended);
    }

    /// The last step's contacts end with the next step that simulates, or when one side is changed.
    fn expire_resolved(&mut self, view: View<'_>, dt: f32, retest: &mut Vec<ActorSlot>) {
        let actor_of = |volume| view.store.volume(volume).actor();
        if dt > 0.0 {
            retest.extend(self.ledger.resolved.drain(..).map(|[volume, _]| actor_of(volume)));
        } else {
            self.ledger.resolved.retain(|pair| pair.iter().all(|&volume| !view.has_changed(actor_of(volume))));
        }
    }

    fn collect_resolved(&mut self, View { store, rules, .. }: View<'_>, retest: &mut Vec<ActorSlot>) {
        if !rules.whitelist.lists(self.ledger.solid_groups, self.ledger.solid_groups) {
            return;
        }
        let dynamic = self.ledger.awake.iter().filter(|&&actor| store.actor(actor).kind() == BodyKind::Dynamic);
        for volume in dynamic.flat_map(|&actor| store.living_volumes(actor)) {
            let wants = rules.whitelist.partners(store.volume(volume).groups());
            let Some(link) = self.links.collider(volume).filter(|_| wants.intersects(self.ledger.solid_groups)) else {
                continue;
            };
            for contact in self.rapier.narrow_phase.contact_pairs_with(link.handle) {
                let other = if contact.collider1 == link.handle { contact.collider2 } else { contact.collider1 };
                if let Some(other) = self.links.volume(other)
                    && wants.intersects(store.volume(other).groups())
                    && contact.has_any_active_contact()
                    && contact.total_impulse_magnitude() > 0.0
                {
                    self.ledger.resolved.push(volume.paired_with(other));
                }
            }
        }
        self.ledger.resolved.sort_unstable();
        self.ledger.resolved.dedup();
        retest.extend(self.ledger.resolved.iter().map(|&[volume, _]| store.volume(volume).actor()));
    }
}

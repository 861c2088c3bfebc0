//! One step of rapier: our moves go in, and its moves and resolved contacts come out.

use rapier3d::prelude::{EventHandler, PhysicsHooks, RigidBodyType, RigidBodyVelocity};

use super::Solids;
use super::hooks::Hooks;
use crate::group::Rules;
use crate::model::checked_pose;
use crate::store::{ActorFlags, Store};

impl Solids {
    pub fn step(
        &mut self,
        store: &mut Store,
        rules: &Rules,
        dt: f32,
        hooks: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) {
        self.review_resolved(store, dt);
        let pinned = self.push_moves(store, dt);
        let at_rest = self.rapier.islands.num_active_bodies() == 0 && self.rapier.soft_bodies().next().is_none();
        // Rapier takes in some changes only in a step that has a length.
        if !std::mem::take(&mut self.pending.edited) && at_rest {
            return;
        }
        self.pending.edited = dt == 0.0 && !self.rapier.bodies.is_empty();
        self.rapier.integration_parameters.dt = dt;
        let hooks = Hooks { store, rules, links: &self.links, users: hooks };
        self.rapier.step_with_events(&hooks, events);
        // A step of zero can return while rapier still has its tree out to optimise it. Queries and
        // snapshots would then find no collider at all. Another such step puts the tree back.
        if dt == 0.0 && self.rapier.query_pipeline().bvh.is_empty() {
            self.rapier.step_with_events(&hooks, events);
        }
        self.notice_after_step(store);
        self.pull_moves(store);
        store.follow_carriers();

        for (actor, velocity) in pinned {
            self.put_at_end_pose(store, actor);
            // Gravity would otherwise build up in a body that is held for many steps.
            self.edit_body(actor).into_iter().for_each(|body| body.set_vels(velocity, false));
        }
        store.carried().iter().for_each(|&actor| self.put_at_end_pose(store, actor));
        if dt > 0.0 {
            self.collect_resolved(store, rules);
        }
    }

    /// The last step's contacts end with the next step that simulates, or when one side is changed.
    fn review_resolved(&mut self, store: &mut Store, dt: f32) {
        if dt > 0.0 {
            for [volume, _] in self.pending.resolved.drain(..) {
                store.mark_dirty(store.volume(volume).actor);
            }
        } else {
            self.pending
                .resolved
                .retain(|pair| pair.iter().all(|&volume| !store.actor(store.volume(volume).actor).is_dirty()));
        }
    }

    /// Gives rapier the moves of this step. Returns the actors that it would move on from where they were placed, with their velocities.
    fn push_moves(&mut self, store: &Store, dt: f32) -> Vec<(u32, RigidBodyVelocity<f32>)> {
        let mut pinned = Vec::new();
        if self.links.bodies.is_empty() {
            return pinned;
        }
        for &actor in store.dirty() {
            let row = store.actor(actor);
            if !row.flags.contains(ActorFlags::HAS_BODY)
                || !row.flags.intersects(ActorFlags::PLACED | ActorFlags::ATTACHED)
            {
                continue;
            }
            let Some(body) = self.edit_body(actor) else { continue };
            let glides = body.body_type() == RigidBodyType::KinematicPositionBased && dt > 0.0;
            if !glides || (row.flags.contains(ActorFlags::ATTACHED | ActorFlags::TELEPORTED)) {
                body.set_position(row.pose, true);
            } else {
                if row.flags.contains(ActorFlags::TELEPORTED) {
                    body.set_position(row.start, true);
                }
                body.set_next_kinematic_position(row.pose);
            }
            if !glides && !body.is_fixed() || !body.is_enabled() {
                pinned.push((actor, *body.vels()));
            }
            if let Some(link) = self.links.body_mut(actor) {
                link.synced = row.pose;
            }
        }
        pinned
    }

    fn pull_moves(&mut self, store: &mut Store) {
        let mut awake = std::mem::take(&mut self.pending.awake);
        // A body may have moved in the step in which it fell asleep.
        let were_awake = awake.len();
        awake.extend(self.rapier.islands.active_bodies().filter_map(|body| self.links.actor(body)));
        let same = awake[..were_awake] == awake[were_awake..];
        for &actor in &awake[if same { were_awake } else { 0 }..] {
            if store.actor(actor).flags.intersects(ActorFlags::PLACED | ActorFlags::ATTACHED) {
                continue;
            }
            let Some(link) = self.links.body_mut(actor) else { continue };
            let Some(&pose) = self.rapier.bodies.get(link.handle).map(|body| body.position()) else { continue };
            if std::mem::replace(&mut link.synced, pose) != pose
                && let Ok(pose) = checked_pose(pose)
            {
                store.advance(actor, pose);
            }
        }
        awake.drain(..were_awake);
        self.pending.awake = awake;
    }

    /// Puts a body that was placed or is carried where its actor is, for rapier's queries too.
    fn put_at_end_pose(&mut self, store: &Store, actor: u32) {
        let (row, rapier) = (store.actor(actor), &mut self.rapier);
        let follows = row.flags.intersects(ActorFlags::PLACED | ActorFlags::ATTACHED);
        let Some(link) = self.links.body_mut(actor).filter(|_| follows) else { return };
        link.synced = row.pose;
        if rapier.bodies.get(link.handle).is_none_or(|body| *body.position() == row.pose) {
            return;
        }
        self.pending.edited = true;
        rapier.bodies[link.handle].set_position(row.pose, true);
        for &handle in rapier.bodies[link.handle].colliders() {
            let Some(collider) = rapier.colliders.get_mut(handle) else { continue };
            collider.set_position(row.pose * collider.position_wrt_parent().copied().unwrap_or_default());
            let bounds = collider.compute_broad_phase_aabb(&rapier.integration_parameters, &rapier.bodies);
            if collider.is_enabled() && bounds.mins.is_finite() && bounds.maxs.is_finite() {
                rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, bounds);
            }
        }
    }

    fn collect_resolved(&mut self, store: &mut Store, rules: &Rules) {
        let pending = &mut self.pending;
        if !rules.whitelist.lists(pending.solid_groups, pending.solid_groups) {
            return;
        }
        let dynamic = |actor: &&u32| store.actor(**actor).kind == crate::model::BodyKind::Dynamic;
        for volume in pending.awake.iter().filter(dynamic).flat_map(|&actor| store.living_volumes(actor)) {
            let wants = rules.whitelist.partners(store.volume(volume).groups);
            let Some(link) = self.links.collider(volume).filter(|_| wants.intersects(pending.solid_groups)) else {
                continue;
            };
            for contact in self.rapier.narrow_phase.contact_pairs_with(link.handle) {
                let other = if contact.collider1 == link.handle { contact.collider2 } else { contact.collider1 };
                if let Some(other) = self.links.volume(other)
                    && wants.intersects(store.volume(other).groups)
                    && contact.has_any_active_contact()
                    && contact.total_impulse_magnitude() > 0.0
                {
                    pending.resolved.push([volume.min(other), volume.max(other)]);
                }
            }
        }
        pending.resolved.sort_unstable();
        pending.resolved.dedup();
        for &[volume, _] in &pending.resolved {
            store.mark_dirty(store.volume(volume).actor);
        }
        store.follow_carriers();
    }
}

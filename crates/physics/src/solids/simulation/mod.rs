//! Rapier's world with our settings, behind calls that keep track of what changes in it.
//!
//! Rapier can only copy its world whole, and most of a level never changes. To save only the rest, we must know:
//!
//! - which bodies and colliders we have `touched` since rapier's last step;
//! - which ones are `movable`, so that rapier may change them by itself;
//! - the `layout`: which were added and removed, for that decides the handles of later ones.
//!
//! So it can be read freely, but is written only through the calls here. The exception is [`Simulation::lend`],
//! after which nothing is known until the next step.

mod layout;
mod listed;
mod saved;

use std::ops::Deref;

use glamx::{Pose3, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{
    Collider, ColliderHandle, ColliderSet, EventHandler, ImpulseJointSet, MultibodyJointSet, PhysicsHooks,
    PhysicsWorld, RigidBody, RigidBodyHandle,
};

use super::dispatcher::Dispatcher;
use layout::Change;
use listed::{HandleSet, relist_bodies, relist_colliders};
use saved::Saves;

pub(super) use saved::{SavedRows, SavedSimulation};

/// The speed at which rapier caps its bodies, in metres a second. Its own 400 would slow a rifle's bullet.
const MAX_SPEED: f32 = 100_000.0;

/// By how much rapier's tree pads a collider's box, in its units of length: by default, and at most if it adapts that.
const TREE_MARGINS: [f32; 2] = [0.04, 0.25];

/// Rapier's tables for up to this many colliders are too small to be worth dropping.
const FEW_SLOTS: usize = 256;

pub(super) struct Simulation {
    world: PhysicsWorld,
    touched: Touched,
    /// The bodies that a step has seen as other than fixed. One that is made fixed can stay among rapier's awake ones.
    movable: HandleSet<RigidBodyHandle>,
    /// Whether anything at all may have changed since the last step.
    is_lent: bool,
    /// The most colliders that a step has seen since rapier's tables were new.
    most_colliders: usize,
    saves: Saves,
}

/// What has been borrowed for writing since rapier's last step.
#[derive(Default)]
struct Touched {
    bodies: HandleSet<RigidBodyHandle>,
    colliders: HandleSet<ColliderHandle>,
    /// Whether any collider has been removed.
    has_removals: bool,
}

impl Default for Simulation {
    fn default() -> Self {
        Self {
            world: new_world(),
            touched: Touched::default(),
            movable: HandleSet::default(),
            is_lent: false,
            most_colliders: 0,
            saves: Saves::default(),
        }
    }
}

fn new_world() -> PhysicsWorld {
    let mut world = PhysicsWorld::default();
    world.integration_parameters.normalized_max_linear_velocity = MAX_SPEED;
    world.narrow_phase.set_query_dispatcher(Dispatcher);
    // Rapier renumbers its islands in its first step that has a length, and panics there if a
    // body has come and gone in steps of zero. So that step is taken while it is empty.
    world.step();
    world
}

impl Deref for Simulation {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.world
    }
}

/// Changing one thing.
impl Simulation {
    /// Rapier counts a body as changed once it is borrowed like this, so look at it first.
    #[inline]
    pub fn body_mut(&mut self, handle: RigidBodyHandle) -> Option<&mut RigidBody> {
        Some(self.body_and_colliders(handle)?.0)
    }

    #[inline]
    pub fn body_and_colliders(&mut self, handle: RigidBodyHandle) -> Option<(&mut RigidBody, &ColliderSet)> {
        let body = self.world.bodies.get_mut(handle)?;
        self.touched.bodies.insert(handle);
        self.saves.note_body(handle);
        Some((body, &self.world.colliders))
    }

    /// The collider must exist.
    #[inline]
    pub fn collider_mut(&mut self, handle: ColliderHandle) -> &mut Collider {
        // Rapier's step passes some of a collider's changes on to its body.
        self.world.colliders[handle].parent().map(|parent| self.body_mut(parent));
        self.touched.colliders.insert(handle);
        self.saves.note_collider(handle);
        &mut self.world.colliders[handle]
    }

    /// Has the next snapshot or checksum read a collider again, because its link has changed.
    pub fn note_relinked(&mut self, handle: ColliderHandle) {
        self.saves.note_collider(handle);
    }

    pub fn impulse_joints_mut(&mut self) -> &mut ImpulseJointSet {
        self.saves.note_change();
        &mut self.world.impulse_joints
    }

    pub fn multibody_joints_mut(&mut self) -> &mut MultibodyJointSet {
        self.saves.note_change();
        &mut self.world.multibody_joints
    }

    /// Wakes every body.
    pub fn set_gravity(&mut self, gravity: Vec3) {
        self.saves.note_change();
        self.world.gravity = gravity;
        self.world.wake_up_all(true);
    }

    /// Takes a collider off its body and puts it on again.
    pub fn reattach(&mut self, handle: ColliderHandle) {
        let collider = self.collider_mut(handle);
        let (parent, offset) = (collider.parent(), collider.position_wrt_parent().copied().unwrap_or_default());
        let PhysicsWorld { colliders, bodies, .. } = &mut self.world;
        colliders.set_parent(handle, None, bodies);
        colliders.set_parent(handle, parent, bodies);
        colliders[handle].set_position_wrt_parent(offset);
    }
}

/// Adding and removing.
impl Simulation {
    pub fn insert_body(&mut self, body: impl Into<RigidBody>) -> RigidBodyHandle {
        let handle = self.world.insert_body(body);
        self.saves.record(Change::InsertBody);
        self.body_mut(handle);
        handle
    }

    pub fn insert_collider(&mut self, collider: impl Into<Collider>, body: RigidBodyHandle) -> ColliderHandle {
        let handle = self.world.insert_collider(collider, Some(body));
        self.saves.record(Change::InsertCollider);
        self.collider_mut(handle);
        handle
    }

    /// Removes a body with its joints and colliders, if it is still there.
    pub fn remove_body(&mut self, handle: RigidBodyHandle) {
        let Some(body) = self.world.remove_body(handle) else { return };
        self.saves.record(Change::RemoveBody(handle));
        self.saves.note_body(handle);
        self.touched.bodies.remove(handle);
        self.movable.remove(handle);
        body.colliders().iter().for_each(|&collider| self.note_removed(collider));
    }

    /// Returns whether it was still there.
    pub fn remove_collider(&mut self, handle: ColliderHandle) -> bool {
        let Some(collider) = self.world.remove_collider(handle) else { return false };
        collider.parent().map(|parent| self.body_mut(parent));
        self.note_removed(handle);
        true
    }

    fn note_removed(&mut self, handle: ColliderHandle) {
        self.saves.record(Change::RemoveCollider(handle));
        self.saves.note_collider(handle);
        self.touched.colliders.remove(handle);
        self.touched.has_removals = true;
    }

    /// Removes things one by one, so that the game's handles go stale and do not come to name new ones.
    pub fn remove_all(&mut self) {
        let world = self.lend();
        let soft_bodies: Vec<_> = world.soft_bodies().map(|(handle, _)| handle).collect();
        soft_bodies.into_iter().for_each(|handle| drop(world.remove_soft_body(handle)));
        // The slot that is freed last is used first, and rapier's tables are as long as the highest slot in use.
        let colliders: Vec<_> = world.colliders.iter().map(|(handle, _)| handle).collect();
        let bodies: Vec<_> = world.bodies.iter().map(|(handle, _)| handle).collect();
        bodies.into_iter().rev().for_each(|handle| drop(world.remove_body(handle)));
        colliders.into_iter().rev().for_each(|handle| drop(world.remove_collider(handle)));
    }
}

/// Rapier's tree of boxes.
impl Simulation {
    /// Puts a body's colliders at its new pose, so that rapier's queries see them there before its next step.
    ///
    /// If a box must be renewed, it also covers a shift by `ahead`, or by its own size if that is less.
    #[inline]
    pub fn bring_colliders(&mut self, body: RigidBodyHandle, pose: &Pose3, ahead: Vec3) {
        let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, narrow_phase, .. } = &mut self.world;
        let adapts = broad_phase.adaptive_change_detection_margin;
        let margin = TREE_MARGINS[usize::from(adapts)] * integration_parameters.length_unit;
        let prediction = integration_parameters.prediction_distance();
        for &handle in bodies[body].colliders() {
            self.touched.colliders.insert(handle);
            self.saves.note_collider(handle);
            let collider = &mut colliders[handle];
            let offset = collider.position_wrt_parent().filter(|&offset| *offset != Pose3::IDENTITY);
            collider.set_position(offset.map_or(*pose, |offset| *pose * *offset));
            // Rapier's own box for it reaches further only by a soft body's or a soft sweep's margin, which no
            // query needs.
            let (is_enabled, bounds) = (collider.is_enabled(), collider.compute_collision_aabb(prediction / 2.0));
            let tree = broad_phase
                .as_query_pipeline(narrow_phase.query_dispatcher(), bodies, colliders, Default::default())
                .bvh;
            // Parry pads a leaf by the margin, but not the nodes above it. So only what is within it can be found.
            let padded = bounds.loosened(margin);
            if is_enabled && !tree.leaf_node(handle.into_raw_parts().0).is_some_and(|leaf| leaf.contains_aabb(&padded))
            {
                let bounds = padded.merged(&bounds.translated(ahead.max(-bounds.extents()).min(bounds.extents())));
                if bounds.mins.is_finite() && bounds.maxs.is_finite() {
                    broad_phase.set_aabb(integration_parameters, handle, bounds);
                }
            }
        }
    }

    /// Shrinks the tree's nodes to their leaves. No two colliders may be such that rapier tests them.
    pub fn refit_tree(&mut self) {
        self.saves.note_change();
        let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, .. } = &mut self.world;
        broad_phase.update(integration_parameters, colliders, bodies, &[], &[], &mut Vec::new());
    }
}

/// Changing everything.
impl Simulation {
    pub fn lend(&mut self) -> &mut PhysicsWorld {
        if !std::mem::replace(&mut self.is_lent, true) {
            relist_colliders(&mut self.world.colliders, self.touched.colliders.sorted());
        }
        self.saves.forget();
        &mut self.world
    }

    pub fn step(&mut self, dt: f32, hooks: &dyn PhysicsHooks, events: &dyn EventHandler) {
        self.list_changes();
        self.world.integration_parameters.dt = dt;
        self.world.step_with_events(hooks, events);
        self.saves.note_change();
        // Rapier sets the velocity of a multibody's root, even if that is fixed.
        for (_, _, multibody, _) in self.world.multibody_joints.iter() {
            self.saves.note_body(multibody.root().rigid_body_handle());
        }
        self.forget_fast_bodies();
        self.drop_unused_tables();
        // Rapier then edits bodies and colliders as the game would.
        let quarantine = self.world.quarantine();
        self.is_lent = !(quarantine.bodies().is_empty() && quarantine.colliders().is_empty())
            || self.world.soft_bodies().next().is_some();
        if self.is_lent {
            self.saves.forget();
        }
    }

    /// Tells rapier what has changed since its last step. See [`listed`].
    fn list_changes(&mut self) {
        let Self { world: PhysicsWorld { bodies, colliders, .. }, touched, movable, saves, .. } = self;
        if self.is_lent {
            saves.forget();
            colliders.take_modified().iter().for_each(|&handle| touched.colliders.insert_if_in(colliders, handle));
            movable.retain(|handle| bodies.contains(handle));
            // This lists them all.
            bodies.iter_mut().filter(|(_, body)| !body.is_fixed()).for_each(|(handle, _)| movable.insert(handle));
        } else {
            relist_bodies(bodies, touched.bodies.sorted());
            for handle in touched.bodies.iter() {
                if movable.contains(handle) {
                    continue;
                }
                // The step changes it and its colliders once more.
                saves.note_body(handle);
                bodies[handle].colliders().iter().for_each(|&collider| saves.note_collider(collider));
                if !bodies[handle].is_fixed() {
                    movable.insert(handle);
                }
            }
        }
        relist_colliders(colliders, touched.colliders.sorted());
        if std::mem::take(&mut touched.has_removals) {
            saves.record(Change::Step);
        }
        touched.bodies.clear();
        touched.colliders.clear();
    }

    /// Clears the marks of the bodies that were fast in the last step.
    ///
    /// Rapier renews a mark only while its body is dynamic.
    /// A thrown thing that is caught would keep it, and stop at walls.
    fn forget_fast_bodies(&mut self) {
        let PhysicsWorld { physics_pipeline, ccd_solver, islands, bodies, .. } = &mut self.world;
        if physics_pipeline.counters.ccd.num_substeps > 0 {
            ccd_solver.update_ccd_active_flags(islands, bodies, 0.0, true);
        }
    }

    /// Rapier's tables never shrink, and a snapshot copies them. So they are replaced once all colliders are gone.
    fn drop_unused_tables(&mut self) {
        self.most_colliders = self.most_colliders.max(self.world.colliders.len());
        if self.most_colliders > FEW_SLOTS && self.world.colliders.is_empty() {
            let PhysicsWorld { mut broad_phase, narrow_phase, .. } = new_world();
            broad_phase.adaptive_change_detection_margin = self.world.broad_phase.adaptive_change_detection_margin;
            (self.world.broad_phase, self.world.narrow_phase, self.most_colliders) = (broad_phase, narrow_phase, 0);
        }
    }
}

//! Which of rapier's slots are in use, and which handles it will give out next.
//!
//! A body can be written into its slot, but a slot can be filled or freed only by rapier's own calls, and those cannot
//! be undone. So a layout is an old copy of rapier's sets, with the list of the insertions and removals since. Going
//! forward replays that list. Going back past one of them starts again from the copy.

use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, ColliderSet, PhysicsWorld, RigidBodyHandle, RigidBodySet};

use super::listed::{blank_body, blank_collider};
use super::saved::SavedRows;

/// A list may grow to this length, plus one for every few bodies and colliders. Then a new copy is cheaper.
const FEW_CHANGES: usize = 256;

#[derive(Clone)]
pub(super) struct Layout {
    base: Arc<Base>,
    changes: Vec<Change>,
}

struct Base {
    bodies: RigidBodySet,
    colliders: ColliderSet,
    /// What is in their slots.
    rows: SavedRows,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    InsertBody,
    InsertCollider,
    RemoveBody(RigidBodyHandle),
    RemoveCollider(ColliderHandle),
    /// A step has emptied rapier's list of removed colliders.
    Step,
}

impl Layout {
    pub fn of(world: &PhysicsWorld, rows: SavedRows) -> Self {
        let base = Base { bodies: world.bodies.clone(), colliders: world.colliders.clone(), rows };
        Self { base: Arc::new(base), changes: Vec::new() }
    }

    /// Returns false if the layout is no longer worth keeping.
    pub fn record(&mut self, change: Change) -> bool {
        self.changes.push(change);
        self.changes.len() <= FEW_CHANGES + (self.base.bodies.len() + self.base.colliders.len()) / 8
    }

    /// Gives this layout to a world that has the `present` one, with anything in the slots that it fills.
    ///
    /// If that took the old copy, it returns what the other slots now hold.
    pub fn impose(&self, world: &mut PhysicsWorld, present: Option<&Self>) -> Option<&SavedRows> {
        let present = present.filter(|present| Arc::ptr_eq(&present.base, &self.base));
        let ahead = present.and_then(|present| self.changes.strip_prefix(&present.changes[..]));
        if ahead.is_none() {
            (world.bodies, world.colliders) = (self.base.bodies.clone(), self.base.colliders.clone());
        }
        replay(ahead.unwrap_or(&self.changes), world);
        ahead.is_none().then_some(&self.base.rows)
    }
}

fn replay(changes: &[Change], PhysicsWorld { bodies, colliders, .. }: &mut PhysicsWorld) {
    if changes.is_empty() {
        return;
    }
    // What is removed is first made blank, so that it has nothing in the rest of the world.
    let PhysicsWorld { islands, impulse_joints, multibody_joints, soft_bodies, .. } = &mut PhysicsWorld::default();
    for &change in changes {
        match change {
            Change::InsertBody => _ = bodies.insert(blank_body()),
            Change::InsertCollider => _ = colliders.insert(blank_collider()),
            Change::RemoveBody(handle) => {
                bodies[handle] = blank_body();
                bodies.remove(handle, islands, colliders, impulse_joints, multibody_joints, soft_bodies, false);
            }
            Change::RemoveCollider(handle) => {
                colliders[handle] = blank_collider();
                colliders.remove(handle, islands, bodies, soft_bodies, false);
            }
            Change::Step => _ = colliders.take_removed(),
        }
    }
}

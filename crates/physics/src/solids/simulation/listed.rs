//! Rapier's lists of the bodies and colliders that have changed, which its next step works through in order.
//!
//! That order decides results, but the lists cannot be read, and so cannot be saved. Instead we keep sets of our own,
//! and write rapier's lists anew from them before each step, in the order of the handles.

use std::sync::LazyLock;

use rapier3d::prelude::{
    Collider, ColliderBuilder, ColliderHandle, ColliderSet, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RigidBodySet,
};

use crate::solids::links::RapierIndex;
use crate::tables::Table;

/// A fixed body and a collider with no body, which rapier has not marked as listed. Only its step clears that mark.
static BLANKS: LazyLock<(RigidBody, Collider)> = LazyLock::new(|| {
    let mut world = PhysicsWorld::default();
    let body = world.insert_body(RigidBodyBuilder::fixed());
    let collider = world.insert_collider(ColliderBuilder::ball(1.0), None);
    world.step();
    (world.bodies[body].clone(), world.colliders[collider].clone())
});

pub(super) fn blank_body() -> RigidBody {
    BLANKS.0.clone()
}

pub(super) fn blank_collider() -> Collider {
    BLANKS.1.clone()
}

/// Rapier lists a body when it is borrowed, unless it is marked as listed. So a blank stands in for a moment.
pub(super) fn relist_bodies(bodies: &mut RigidBodySet, handles: &[RigidBodyHandle]) {
    // This empties the list, and would add each body that it came to.
    drop(bodies.iter_mut());
    for &handle in handles {
        let body = std::mem::replace(&mut bodies[handle], blank_body());
        bodies[handle] = body;
    }
}

/// The same for colliders. The game may have removed some.
pub(super) fn relist_colliders(colliders: &mut ColliderSet, handles: &[ColliderHandle]) {
    drop(colliders.iter_mut());
    for &handle in handles {
        if let Some(collider) = colliders.get_mut(handle).map(|it| std::mem::replace(it, blank_collider())) {
            colliders[handle] = collider;
        }
    }
}

/// A set of rapier's handles, with at most one for each slot.
pub(super) struct HandleSet<H> {
    handles: Vec<H>,
    /// Each handle's place in the list.
    places: Table<RapierIndex, Option<u32>>,
}

impl<H> Default for HandleSet<H> {
    fn default() -> Self {
        Self { handles: Vec::new(), places: Table::default() }
    }
}

impl<H: Copy + PartialEq + Into<RapierIndex>> HandleSet<H> {
    pub fn iter(&self) -> impl Iterator<Item = H> {
        self.handles.iter().copied()
    }

    #[inline]
    pub fn contains(&self, handle: H) -> bool {
        self.places.value(handle.into()).is_some_and(|&place| self.handles[place as usize] == handle)
    }

    /// It takes the place of any older handle for its slot.
    #[inline(always)]
    pub fn insert(&mut self, handle: H) {
        if !self.contains(handle) {
            self.insert_new(handle);
        }
    }

    fn insert_new(&mut self, handle: H) {
        match self.places.row(handle.into()) {
            Some(place) => self.handles[*place as usize] = handle,
            place => {
                *place = Some(self.handles.len() as u32);
                self.handles.push(handle);
            }
        }
    }

    pub fn remove(&mut self, handle: H) {
        let Some(place) = self.places.take(handle.into()) else { return };
        self.handles.swap_remove(place as usize);
        if let Some(&moved) = self.handles.get(place as usize) {
            self.places[moved.into()] = Some(place);
        }
    }

    pub fn retain(&mut self, keeps: impl Fn(H) -> bool) {
        let gone: Vec<H> = self.iter().filter(|&handle| !keeps(handle)).collect();
        gone.into_iter().for_each(|handle| self.remove(handle));
    }

    pub fn clear(&mut self) {
        self.handles.drain(..).for_each(|handle| self.places[handle.into()] = None);
    }

    pub fn replace(&mut self, handles: &[H]) {
        self.clear();
        handles.iter().for_each(|&handle| self.insert(handle));
    }

    /// In the order of their slots.
    pub fn sorted(&mut self) -> &[H] {
        self.handles.sort_unstable_by_key(|&handle| handle.into());
        (0..).zip(&self.handles).for_each(|(place, &handle)| self.places[handle.into()] = Some(place));
        &self.handles
    }
}

impl HandleSet<ColliderHandle> {
    /// Leaves out a stale handle, which would take the place of the one that now has its slot.
    pub fn insert_if_in(&mut self, colliders: &ColliderSet, handle: ColliderHandle) {
        if colliders.contains(handle) {
            self.insert(handle);
        }
    }
}

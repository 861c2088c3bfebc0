//! Rapier's world in a snapshot.
//!
//! Its bodies and colliders are rows of [`SavedTable`]s, so those that are fixed and unchanged are shared. The rest of
//! it is copied whole: the tree of boxes, the contacts, the islands and the joints.

use std::sync::Arc;

use parking_lot::Mutex;
use rapier3d::prelude::{ActiveHooks, Collider, ColliderHandle, PhysicsWorld, RigidBody, RigidBodyHandle};

use super::Simulation;
use super::layout::{Change, Layout};
use crate::checksum::{Checksum, Summed};
use crate::solids::hooks::users_flags;
use crate::solids::links::{Links, RapierIndex};
use crate::tables::{SavedRow, SavedTable, Shadow, Slot};

pub(in crate::solids) struct SavedSimulation {
    pub rows: SavedRows,
    /// With no bodies and no colliders.
    pub rest: PhysicsWorld,
    layout: Layout,
    touched_bodies: Vec<RigidBodyHandle>,
    touched_colliders: Vec<ColliderHandle>,
    has_removals: bool,
    movable: Vec<RigidBodyHandle>,
    is_lent: bool,
    most_colliders: usize,
}

#[derive(Clone)]
pub(in crate::solids) struct SavedRows {
    bodies: SavedTable<RapierIndex, SavedBody>,
    colliders: SavedTable<RapierIndex, SavedCollider>,
}

struct SavedBody(RigidBodyHandle, RigidBody);

struct SavedCollider {
    handle: ColliderHandle,
    collider: Collider,
    /// For the checksum: the flags that are the game's, and whether the store has already hashed its shape.
    users_hooks: ActiveHooks,
    has_volumes_shape: bool,
}

/// What lets the next snapshot share with the last.
#[derive(Default)]
pub(super) struct Saves {
    bodies: Shadow<RapierIndex, SavedBody>,
    colliders: Shadow<RapierIndex, SavedCollider>,
    /// The lock is for saving, which any number of threads may do at once.
    latest: Mutex<Latest>,
}

#[derive(Default)]
struct Latest {
    /// The live world's, from its first snapshot on.
    layout: Option<Layout>,
    /// These two are kept only until anything changes.
    rows: Option<SavedRows>,
    whole: Option<Arc<SavedSimulation>>,
    /// Whether the shadows have been filled, so that the slots need not be counted.
    has_shadows: bool,
}

impl Saves {
    #[inline]
    pub fn note_change(&mut self) {
        let latest = self.latest.get_mut();
        if latest.rows.is_some() {
            (latest.rows, latest.whole) = (None, None);
        }
    }

    #[inline]
    pub fn note_body(&mut self, handle: RigidBodyHandle) {
        self.note_change();
        self.bodies.note(handle.into());
    }

    #[inline]
    pub fn note_collider(&mut self, handle: ColliderHandle) {
        self.note_change();
        self.colliders.note(handle.into());
    }

    pub fn record(&mut self, change: Change) {
        self.latest.get_mut().layout.take_if(|layout| !layout.record(change));
    }

    /// For a world in which anything may have changed.
    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

impl Simulation {
    /// The bodies and colliders alone.
    pub fn save_rows(&self, links: &Links) -> SavedRows {
        self.rows(&mut self.saves.latest.lock(), links)
    }

    pub fn save(&self, links: &Links) -> Arc<SavedSimulation> {
        let latest = &mut *self.saves.latest.lock();
        let rows = self.rows(latest, links);
        Arc::clone(latest.whole.get_or_insert_with(|| {
            let layout = latest.layout.clone().unwrap_or_else(|| Layout::of(&self.world, rows.clone()));
            // A copy of a lent world also holds rapier's lists, and so is good for that moment alone.
            latest.layout = (!self.is_lent).then(|| layout.clone());
            Arc::new(SavedSimulation {
                rows,
                rest: copy_rest(&self.world),
                layout,
                touched_bodies: self.touched.bodies.iter().collect(),
                touched_colliders: self.touched.colliders.iter().collect(),
                has_removals: self.touched.has_removals,
                movable: self.movable.iter().collect(),
                is_lent: self.is_lent,
                most_colliders: self.most_colliders,
            })
        }))
    }

    pub fn restore(&mut self, saved: &Arc<SavedSimulation>) {
        let present = std::mem::take(self.saves.latest.get_mut());
        if present.whole.as_ref().is_some_and(|whole| Arc::ptr_eq(whole, saved)) {
            *self.saves.latest.get_mut() = present;
            return;
        }
        let (bodies, colliders) = self.movable_slots(present.rows.is_none());
        self.saves.bodies.note_all(bodies);
        self.saves.colliders.note_all(colliders);
        if let Some(rows) = saved.layout.impose(&mut self.world, present.layout.as_ref()) {
            (self.saves.bodies, self.saves.colliders) = (Shadow::of(&rows.bodies), Shadow::of(&rows.colliders));
        }
        let PhysicsWorld { mut bodies, mut colliders, .. } = std::mem::replace(&mut self.world, copy_rest(&saved.rest));
        for SavedBody(handle, body) in self.saves.bodies.restore(&saved.rows.bodies, 0, []).iter().flat_map(|it| it.1) {
            bodies[*handle].clone_from(body);
        }
        for row in self.saves.colliders.restore(&saved.rows.colliders, 0, []).iter().flat_map(|it| it.1) {
            colliders[row.handle].clone_from(&row.collider);
        }
        if !saved.is_lent {
            // Those writes were listed. The next step lists what it needs to.
            drop((bodies.iter_mut(), colliders.iter_mut()));
        }
        (self.world.bodies, self.world.colliders) = (bodies, colliders);
        self.touched.bodies.replace(&saved.touched_bodies);
        self.touched.colliders.replace(&saved.touched_colliders);
        self.movable.replace(&saved.movable);
        (self.touched.has_removals, self.is_lent) = (saved.has_removals, saved.is_lent);
        self.most_colliders = saved.most_colliders;
        *self.saves.latest.get_mut() = Latest {
            layout: (!saved.is_lent).then(|| saved.layout.clone()),
            rows: Some(saved.rows.clone()),
            whole: Some(Arc::clone(saved)),
            has_shadows: true,
        };
    }

    fn rows(&self, latest: &mut Latest, links: &Links) -> SavedRows {
        // The validator is to see any change that has not been noted.
        if let Some(rows) = latest.rows.as_ref().filter(|_| !cfg!(feature = "validate")) {
            return rows.clone();
        }
        let PhysicsWorld { bodies, colliders, .. } = &self.world;
        let (movable_bodies, movable_colliders) = self.movable_slots(latest.rows.is_none());
        let counts = || [slot_count(bodies.iter()), slot_count(colliders.iter())];
        let [body_slots, collider_slots] =
            if latest.has_shadows && !cfg!(feature = "validate") { [0; 2] } else { counts() };
        latest.has_shadows = true;
        let rows = SavedRows {
            bodies: self.saves.bodies.save(body_slots, movable_bodies, |slot| {
                bodies.get_unknown_gen(slot.index() as u32).map(|(body, handle)| SavedBody(handle, body.clone()))
            }),
            colliders: self.saves.colliders.save(collider_slots, movable_colliders, |slot| {
                let (collider, handle) = colliders.get_unknown_gen(slot.index() as u32)?;
                let link = links.volume(handle).and_then(|volume| links.collider(volume));
                Some(SavedCollider {
                    handle,
                    collider: collider.clone(),
                    users_hooks: users_flags(links, handle, collider.active_hooks()),
                    has_volumes_shape: link.is_some_and(|link| Arc::ptr_eq(&link.shape.0, &collider.shared_shape().0)),
                })
            }),
        };
        latest.rows.insert(rows).clone()
    }

    /// The slots of the movable bodies and of their colliders, if rapier `may_have_changed` them.
    fn movable_slots(&self, may_have_changed: bool) -> (Vec<RapierIndex>, Vec<RapierIndex>) {
        let handles = || self.movable.iter().take_while(|_| may_have_changed);
        let colliders = handles().filter_map(|handle| self.world.bodies.get(handle)).flat_map(RigidBody::colliders);
        (handles().map(Into::into).collect(), colliders.map(|&handle| handle.into()).collect())
    }
}

fn slot_count<H: Into<RapierIndex>, T>(in_order: impl Iterator<Item = (H, T)>) -> usize {
    in_order.last().map_or(0, |(handle, _)| handle.into().index() + 1)
}

/// All but the bodies and colliders.
fn copy_rest(world: &PhysicsWorld) -> PhysicsWorld {
    // The pipelines hold only scratch memory and caches, which must not outlive the state that they were made for.
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ..PhysicsWorld::default()
    }
}

impl Summed for SavedRows {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.bodies).add(&self.colliders);
    }
}

impl Summed for SavedBody {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.0).add(&self.1);
    }
}

impl Summed for SavedCollider {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.handle).add(&self.collider).add(self.users_hooks.bits());
        sum.add((!self.has_volumes_shape).then(|| self.collider.shared_shape()));
    }
}

impl SavedRow for SavedBody {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        // Only its `Debug` shows every field, and that is slow. A body that is not fixed is saved anew in any case.
        sum.add(self).add(self.1.is_fixed().then(|| format!("{:?}", self.1)).as_deref());
    }
}

impl SavedRow for SavedCollider {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        let Self { handle, collider, users_hooks, has_volumes_shape } = self;
        sum.add(handle).add(collider).add(collider.position()).add(Arc::as_ptr(&collider.shared_shape().0).addr());
        sum.add([collider.active_hooks().bits(), users_hooks.bits()]).add(has_volumes_shape);
    }
}

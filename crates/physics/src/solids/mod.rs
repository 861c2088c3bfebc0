//! The only user of rapier's world. It keeps a body for each actor that needs one, and a collider for each solid.
//!
//! Rapier decides what blocks and where dynamic bodies go. It is never asked what touches, except
//! for the contacts that it has resolved.

mod adopt;
mod collider;
mod filter;
mod hooks;
mod mass;
mod notice;
mod step;

use glamx::{Pose3, Vec3};
use rapier3d::prelude::{
    Collider, ColliderHandle, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType, SharedShape,
};

use crate::group::{Groups, Rules};
use crate::model::{BodyKind, Shape};
use crate::store::{ActorFlags, Store};
use crate::table;
use crate::touches::Pair;

pub use filter::ActorFilter;

pub(crate) use collider::collider_shape;

#[derive(Clone)]
struct BodyLink {
    handle: RigidBodyHandle,
    /// The body's pose as we left it. Any other is the user's doing.
    synced: Pose3,
    /// Whether we have given it mass because its colliders have none.
    padded: bool,
    /// How many colliders it had when we last looked at its mass.
    weighed: usize,
    /// Whether it has continuous collision detection for our swept solids alone.
    bullet: bool,
    /// Whether it is a kinematic body that went by its velocity until it was attached.
    went_by_velocity: bool,
}

#[derive(Clone)]
struct ColliderLink {
    handle: ColliderHandle,
    /// The collider's shape as we left it.
    shape: SharedShape,
    /// Whether its contact filter flag is set for us alone, and not for the user's hooks.
    hooked: bool,
}

/// The links between actors and bodies, and between volumes and colliders.
#[derive(Clone, Default)]
struct Links {
    /// By actor slot and by volume slot.
    bodies: Vec<Option<BodyLink>>,
    colliders: Vec<Option<ColliderLink>>,
    /// By the index of rapier's handle.
    actors: Vec<Option<(RigidBodyHandle, u32)>>,
    volumes: Vec<Option<(ColliderHandle, u32)>>,
}

impl Links {
    fn body(&self, actor: u32) -> Option<&BodyLink> {
        self.bodies.get(actor as usize)?.as_ref()
    }

    fn body_mut(&mut self, actor: u32) -> Option<&mut BodyLink> {
        self.bodies.get_mut(actor as usize)?.as_mut()
    }

    fn collider(&self, volume: u32) -> Option<&ColliderLink> {
        self.colliders.get(volume as usize)?.as_ref()
    }

    fn collider_mut(&mut self, volume: u32) -> Option<&mut ColliderLink> {
        self.colliders.get_mut(volume as usize)?.as_mut()
    }

    fn actor(&self, body: RigidBodyHandle) -> Option<u32> {
        let (known, actor) = (*self.actors.get(body.into_raw_parts().0 as usize)?)?;
        (known == body).then_some(actor)
    }

    fn volume(&self, collider: ColliderHandle) -> Option<u32> {
        let (known, volume) = (*self.volumes.get(collider.into_raw_parts().0 as usize)?)?;
        (known == collider).then_some(volume)
    }
}

/// What the next step has to do about rapier.
#[derive(Clone, Default)]
struct Pending {
    /// Rapier has changes to take in, even if nothing is awake.
    edited: bool,
    /// The actors whose bodies were lent to the user.
    lent: Vec<u32>,
    /// The whole world was lent to the user.
    lent_all: bool,
    /// Some collider may have our hook flag.
    any_hooked: bool,
    /// The actors whose bodies were awake in the last step.
    awake: Vec<u32>,
    /// The whitelisted solids that rapier pushed apart in the last step that it simulated, in order.
    resolved: Vec<Pair>,
    /// Every group that a solid has had.
    solid_groups: Groups,
}

pub(crate) struct Solids {
    rapier: PhysicsWorld,
    links: Links,
    pending: Pending,
}

impl Default for Solids {
    fn default() -> Self {
        // Rapier renumbers its islands in its first step that has a length, and panics there if a
        // body has come and gone in steps of zero. So that step is taken while it is empty.
        let mut rapier = PhysicsWorld::default();
        rapier.step();
        Self { rapier, links: Links::default(), pending: Pending::default() }
    }
}

impl Clone for Solids {
    fn clone(&self) -> Self {
        let rapier = &self.rapier;
        // The pipelines hold only scratch memory and caches, which must not outlive the state that they were made for.
        let rapier = PhysicsWorld {
            gravity: rapier.gravity,
            integration_parameters: rapier.integration_parameters,
            islands: rapier.islands.clone(),
            broad_phase: rapier.broad_phase.clone(),
            narrow_phase: rapier.narrow_phase.clone(),
            bodies: rapier.bodies.clone(),
            colliders: rapier.colliders.clone(),
            impulse_joints: rapier.impulse_joints.clone(),
            multibody_joints: rapier.multibody_joints.clone(),
            soft_bodies: rapier.soft_bodies.clone(),
            ..PhysicsWorld::default()
        };
        Self { rapier, links: self.links.clone(), pending: self.pending.clone() }
    }
}

impl Solids {
    pub fn rapier(&self) -> &PhysicsWorld {
        &self.rapier
    }

    pub fn set_gravity(&mut self, gravity: Vec3) {
        if std::mem::replace(&mut self.rapier.gravity, gravity) != gravity {
            self.rapier.wake_up_all(true);
        }
    }

    pub fn body(&self, actor: u32) -> Option<RigidBodyHandle> {
        self.links.body(actor).map(|link| link.handle)
    }

    pub fn collider(&self, volume: u32) -> Option<ColliderHandle> {
        self.links.collider(volume).map(|link| link.handle)
    }

    pub fn actor_of(&self, body: RigidBodyHandle) -> Option<u32> {
        self.links.actor(body)
    }

    pub fn volume_of(&self, collider: ColliderHandle) -> Option<u32> {
        self.links.volume(collider)
    }

    pub fn resolved(&self) -> &[Pair] {
        &self.pending.resolved
    }

    fn edit_body(&mut self, actor: u32) -> Option<&mut RigidBody> {
        let body = self.rapier.bodies.get_mut(self.links.body(actor)?.handle)?;
        self.pending.edited = true;
        Some(body)
    }

    fn edit_collider(&mut self, volume: u32) -> Option<&mut Collider> {
        let collider = self.rapier.colliders.get_mut(self.links.collider(volume)?.handle)?;
        self.pending.edited = true;
        Some(collider)
    }

    /// The actor's body, which is made if it has none.
    pub fn ensure_body(&mut self, store: &mut Store, actor: u32) -> RigidBodyHandle {
        self.body(actor).unwrap_or_else(|| {
            let row = store.actor(actor);
            let pose = if row.attachment().is_some() { store.pose(actor) } else { row.start };
            let handle = self.rapier.insert_body(RigidBodyBuilder::new(body_type(store, actor)).pose(pose));
            self.link_body(store, actor, handle);
            handle
        })
    }

    pub fn link_body(&mut self, store: &mut Store, actor: u32, handle: RigidBodyHandle) {
        let synced = self.rapier.bodies.get(handle).map_or(Pose3::IDENTITY, |body| *body.position());
        let link = BodyLink { handle, synced, padded: false, weighed: 0, bullet: false, went_by_velocity: false };
        *table::row(&mut self.links.bodies, actor as usize) = Some(link);
        *table::row(&mut self.links.actors, handle.into_raw_parts().0 as usize) = Some((handle, actor));
        store.edit_actor(actor).flags.insert(ActorFlags::HAS_BODY);
        self.pending.edited = true;
    }

    /// Removes an actor's body, with all its colliders and joints.
    pub fn remove_body(&mut self, store: &Store, actor: u32) {
        let Some(link) = self.links.bodies.get_mut(actor as usize).and_then(Option::take) else { return };
        store.volume_slots(actor).for_each(|volume| self.remove_collider(volume));
        self.links.actors[link.handle.into_raw_parts().0 as usize].take_if(|(known, _)| *known == link.handle);
        self.rapier.remove_body(link.handle);
        self.pending.edited = true;
    }

    /// Sets the velocity of a body that rapier moves, and tells whether the actor has one.
    pub fn set_velocity(&mut self, store: &Store, actor: u32, velocity: Vec3) -> bool {
        let moved_by_rapier = self.velocity(store, actor).is_some();
        if let Some(body) = self.edit_body(actor).filter(|_| moved_by_rapier) {
            body.set_linvel(velocity, true);
        }
        moved_by_rapier
    }

    pub fn velocity(&self, store: &Store, actor: u32) -> Option<Vec3> {
        let body = self.rapier.bodies.get(self.body(actor)?)?;
        let moved_by_rapier =
            store.actor(actor).kind == BodyKind::Dynamic || body.body_type() == RigidBodyType::KinematicVelocityBased;
        moved_by_rapier.then(|| body.linvel())
    }

    /// Has a body follow its carrier as a kinematic one, or be itself again, and its solids pass through the assembly's or not.
    pub fn refresh_attachment(&mut self, store: &Store, rules: &Rules, actor: u32) {
        if let Some(link) = self.links.body_mut(actor)
            && let Some(body) = self.rapier.bodies.get_mut(link.handle)
        {
            link.went_by_velocity |= body.body_type() == RigidBodyType::KinematicVelocityBased;
            let by_velocity = store.actor(actor).attachment().is_none() && std::mem::take(&mut link.went_by_velocity);
            let wanted = if by_velocity { RigidBodyType::KinematicVelocityBased } else { body_type(store, actor) };
            body.set_body_type(wanted, true);
            self.pending.edited = true;
        }
        self.refresh_assembly(store, rules, actor);
    }

    fn refresh_assembly(&mut self, store: &Store, rules: &Rules, actor: u32) {
        store.living_volumes(actor).for_each(|volume| self.refresh_blocking(store, rules, volume));
        store.actor(actor).cargo().iter().for_each(|&cargo| self.refresh_assembly(store, rules, cargo));
    }

    /// Removes everything, with the bodies and colliders that belong to no actor.
    pub fn clear(&mut self) {
        let rapier = &mut self.rapier;
        // One by one, so that the user's handles go stale and do not come to name new bodies.
        let soft_bodies: Vec<_> = rapier.soft_bodies().map(|(handle, _)| handle).collect();
        soft_bodies.into_iter().for_each(|handle| drop(rapier.remove_soft_body(handle)));
        let bodies: Vec<_> = rapier.bodies.iter().map(|(handle, _)| handle).collect();
        bodies.into_iter().for_each(|handle| drop(rapier.remove_body(handle)));
        let colliders: Vec<_> = rapier.colliders.iter().map(|(handle, _)| handle).collect();
        colliders.into_iter().for_each(|handle| drop(rapier.remove_collider(handle)));
        self.links = Links::default();
        self.pending = Pending { edited: true, ..Pending::default() };
    }
}

fn body_type(store: &Store, actor: u32) -> RigidBodyType {
    let row = store.actor(actor);
    match row.kind {
        BodyKind::Fixed if row.attachment().is_none() => RigidBodyType::Fixed,
        BodyKind::Dynamic if row.attachment().is_none() => RigidBodyType::Dynamic,
        _ => RigidBodyType::KinematicPositionBased,
    }
}

fn body_kind(body: &RigidBody) -> BodyKind {
    if body.is_fixed() {
        BodyKind::Fixed
    } else if body.is_kinematic() {
        BodyKind::Kinematic
    } else {
        BodyKind::Dynamic
    }
}

/// A collider's shape as a volume's.
fn shape_of(collider: &Collider) -> Shape {
    collider.shared_shape().clone().into()
}

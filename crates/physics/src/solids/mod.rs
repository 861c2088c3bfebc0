//! The only user of rapier's world. It keeps a body for each actor that needs one, and a collider for each solid.
//!
//! Rapier decides what blocks and where dynamic bodies go. It is never asked what touches, except
//! for the contacts that it has resolved. This module reads the store and the poses, and writes neither:
//!
//! - `sync` makes a body and its colliders match them. It runs at once after an edit, because a game may
//!   apply an impulse right after a spawn.
//! - `loans` lends rapier's state to the game, and turns what the game changed into edits. Those are
//!   applied before any other edit of the same actor, so the later of two edits wins whichever way it came.
//! - `step` gives rapier the moves, runs it, and returns its own. Where nothing can be pushed, `coasting` does instead.
//!
//! The rest sets right what rapier 0.36 gets wrong or panics on. `sweeps` stops the fast bodies that it would let
//! through, `dispatcher` gives it the contacts and casts that it lacks, and `platforms` shows its character controller
//! what moves. See also `joints`, `mass`, `refusals` and `repairs`.

mod adopt;
mod casts;
mod checksum;
mod coasting;
mod dispatcher;
mod filter;
mod hooks;
mod joints;
mod links;
mod loans;
mod manifolds;
mod mass;
mod moves;
mod pieces;
mod platforms;
mod refusals;
mod repairs;
mod saved;
mod seams;
mod shape;
mod simulation;
mod sparse;
mod step;
mod sweeps;
mod sync;
#[cfg(feature = "validate")]
mod validate;

use std::collections::BTreeSet;

use glamx::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBody, RigidBodyHandle};

use crate::group::Groups;
use crate::handle::{ActorSlot, Pair, VolumeSlot};
use coasting::Coast;
use links::Links;
use loans::Loans;
use platforms::SpareBodies;
use refusals::Refusals;
use repairs::Repairs;
use simulation::Simulation;
use sweeps::Sweeper;

pub use filter::ActorFilter;

pub(crate) use saved::SavedSolids;
pub(crate) use shape::solid_shapes;
pub(crate) use step::{Callbacks, Stepped};

#[derive(Default)]
pub(crate) struct Solids {
    rapier: Simulation,
    links: Links,
    ledger: Ledger,
    /// These two only save work. No result depends on what is in them.
    sweeper: Sweeper,
    spare_bodies: SpareBodies,
}

/// The lists and flags, which a snapshot copies whole.
#[derive(Clone, Default)]
struct Ledger {
    loans: Loans,
    repairs: Repairs,
    coast: Coast,
    /// Rapier has changes to take in, so it must be stepped even if nothing is awake.
    edited: bool,
    /// Rapier had multibodies or soft bodies at the last step. Not all of their bodies can be moved directly.
    has_rigs: bool,
    /// The attached actors that have bodies.
    carried: BTreeSet<ActorSlot>,
    /// The actors whose bodies have continuous collision detection because of a swept solid, and not by
    /// the game's wish.
    bullets: BTreeSet<ActorSlot>,
    /// The actors whose bodies have many colliders, and have been edited since they were last weighed.
    unweighed: BTreeSet<ActorSlot>,
    /// The actors whose bodies were awake in the last step, or may have been woken since. One may be listed twice.
    awake: Vec<ActorSlot>,
    /// The whitelisted solids that rapier pushed apart in the last step that it simulated, in order.
    resolved: Vec<Pair>,
    /// Every group that a solid has had.
    solid_groups: Groups,
    /// The game's own dynamic bodies. One may have been adopted or removed since.
    strays: Vec<RigidBodyHandle>,
    /// The length of the last step that had one, in seconds.
    last_dt: Option<f32>,
    refusals: Refusals,
}

impl Solids {
    pub fn rapier(&self) -> &PhysicsWorld {
        &self.rapier
    }

    pub fn set_gravity(&mut self, gravity: Vec3) {
        if self.rapier.gravity != gravity {
            self.rapier.set_gravity(gravity);
            self.ledger.edited = true;
        }
    }

    pub fn body_handle(&self, actor: ActorSlot) -> Option<RigidBodyHandle> {
        Some(self.links.body(actor)?.handle)
    }

    pub fn collider_handle(&self, volume: VolumeSlot) -> Option<ColliderHandle> {
        Some(self.links.collider(volume)?.handle)
    }

    pub fn actor_of(&self, body: RigidBodyHandle) -> Option<ActorSlot> {
        self.links.actor(body)
    }

    pub fn volume_of(&self, collider: ColliderHandle) -> Option<VolumeSlot> {
        self.links.volume(collider)
    }

    /// False for an actor whose body is disabled.
    pub fn is_body_enabled(&self, actor: ActorSlot) -> bool {
        self.links.body(actor).is_none_or(|link| link.enabled)
    }

    pub fn resolved(&self) -> &[Pair] {
        &self.ledger.resolved
    }

    /// Whether a move of this actor needs no word with rapier: it can be moved, and has no edits to be read first.
    #[inline(always)]
    pub fn can_move_at_once(&self, actor: ActorSlot) -> bool {
        !(self.ledger.has_rigs || self.ledger.loans.any())
            || (!self.has_unread_edits(actor) && self.obstacle_to_moving(actor).is_none())
    }

    /// Removes everything, with the bodies and colliders that belong to no actor.
    pub fn clear(&mut self) {
        self.mend_multibodies();
        self.rapier.remove_all();
        let ledger = Ledger { edited: true, ..Ledger::default() };
        *self = Self { rapier: std::mem::take(&mut self.rapier), ledger, ..Self::default() };
    }

    /// The actor's body, unless it has none or the game has removed it.
    fn body(&self, actor: ActorSlot) -> Option<&RigidBody> {
        self.rapier.bodies.get(self.links.body(actor)?.handle)
    }

    /// Rapier counts a body as changed once it is borrowed like this, so look with [`body`](Self::body) first.
    fn edit_body(&mut self, actor: ActorSlot) -> Option<&mut RigidBody> {
        let body = self.rapier.body_mut(self.links.body(actor)?.handle)?;
        self.ledger.edited = true;
        Some(body)
    }
}

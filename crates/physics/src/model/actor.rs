//! The description of an actor.

use glamx::{Pose3, Vec3};
use rapier3d::dynamics::RigidBodyHandle;
use smallvec::SmallVec;

use super::{IntoVec3, Placement, Volume};
use crate::handle::ActorId;

/// What moves an actor. It has no bearing on which touches are reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyKind {
    /// Scenery. It can be moved, but such a move is a teleport.
    Fixed,
    /// Moved by the game, or at a constant velocity.
    Kinematic,
    /// Moved by rapier. It always has mass.
    Dynamic,
}

/// Describes an actor: a thing in the world, with a pose and any number of volumes.
///
/// [`HitWorld::spawn`](crate::HitWorld::spawn) checks it, and gives the handle by which it is then known.
///
/// ```
/// # use hitmask_physics::*;
/// # groups! { BODY = 0, ARROW = 1 }
/// # let mut world = HitWorld::inline();
/// let archer = world.spawn(Actor::kinematic().at(Vec3::Y).volume(Volume::capsule(0.5, 0.4, BODY)))?;
/// let arrow = Actor::kinematic().at(Vec3::Y).velocity(Vec3::Z * 60.0).owner(archer);
/// world.spawn(arrow.volume(Volume::sphere(0.02, ARROW).swept()))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Actor {
    pub(crate) kind: BodyKind,
    pub(crate) body: Option<RigidBodyHandle>,
    pub(crate) pose: Pose3,
    pub(crate) velocity: Vec3,
    pub(crate) user_data: u64,
    pub(crate) owner: Option<ActorId>,
    pub(crate) touches_kin: bool,
    pub(crate) volumes: SmallVec<[Volume; 2]>,
}

impl Actor {
    /// An actor at the origin, with no volumes yet.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            body: None,
            pose: Pose3::IDENTITY,
            velocity: Vec3::ZERO,
            user_data: 0,
            owner: None,
            touches_kin: false,
            volumes: SmallVec::new(),
        }
    }

    /// Scenery.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Fixed)
    }

    /// An actor that the game moves.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// An actor that rapier moves.
    ///
    /// It always has mass. Solids have a density of 1, as in rapier, and an actor that would weigh nothing gets 1 kg. A
    /// mass or a density that you give a collider is kept by `set_shape`. With over 32 colliders, the mass is not
    /// updated after each edit, but at the next `body_mut`, `rapier_mut` or step.
    ///
    /// # Fast bodies
    ///
    /// Rapier's cap of 400 m/s is raised to 100 km/s. It still turns a body by at most 45° in a step.
    ///
    /// Rapier's own sweep covers only some pairs of shapes. So after its step each fast body is swept again, and
    /// stopped at what it would have sunk into or crossed. It keeps its velocity, and bounces or comes to rest in the
    /// next step. It never passes through a fixed solid, or a kinematic one that it runs into. For another dynamic
    /// body, or a fast kinematic one that runs into it, either must have a [swept](Volume::swept) solid or rapier's
    /// `ccd_enabled`.
    ///
    /// - A body is fast if it moves by over half its thickness in a step. It may sink by a quarter of that, or by 6 mm,
    ///   before it is stopped, so that the joins of a mesh, a union or voxels do not hold up what slides over them.
    /// - A multibody is held back as a whole, unless its root is not dynamic.
    /// - A mesh or a heightfield with rapier's `FIX_INTERNAL_EDGES` blocks only from the front.
    /// - Setting rapier's `max_ccd_substeps` to zero switches off both sweeps. Its `is_ccd_active()` reads false
    ///   between steps.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// An actor for a body that is already in the world's rapier state.
    ///
    /// The kind, pose and velocity are the body's, whatever is set here. The body's colliders go
    /// on blocking, and report only if given as [`Volume::collider`]. Despawning removes the body.
    pub fn from_body(body: RigidBodyHandle) -> Self {
        Self { body: Some(body), ..Self::kinematic() }
    }

    /// Sets the position, the rotation or both.
    pub fn at(mut self, place: impl Placement) -> Self {
        self.pose = place.applied_to(&self.pose);
        self
    }

    /// Sets the velocity: initial for a dynamic actor, constant for a kinematic one.
    pub fn velocity(mut self, velocity: impl IntoVec3) -> Self {
        self.velocity = velocity.into_vec3();
        self
    }

    /// Sets a number that every event of this actor carries, such as an entity's bits.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.user_data = user_data;
        self
    }

    /// Sets the owner. Actors whose chains of owners end at the same actor are *kin*, and do not touch each other.
    pub fn owner(mut self, owner: ActorId) -> Self {
        self.owner = Some(owner);
        self
    }

    /// Lets this actor touch its kin after all: a grenade that hurts its thrower.
    pub fn touches_kin(mut self) -> Self {
        self.touches_kin = true;
        self
    }

    /// Adds a volume. [`HitWorld::volumes`](crate::HitWorld::volumes) lists their handles in this order.
    pub fn volume(mut self, volume: Volume) -> Self {
        self.volumes.push(volume);
        self
    }
}

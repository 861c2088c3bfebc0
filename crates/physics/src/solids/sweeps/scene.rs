//! Rapier's world after its step, and the way that each body took in that step.

use glamx::{Pose3, Quat, Vec3};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld, RigidBody, RigidBodyHandle};
use rustc_hash::FxHashMap;

use super::path::Path;
use crate::poses::Driver;
use crate::solids::Solids;
use crate::solids::hooks::Hooks;
use crate::solids::pieces::thickness;
use crate::view::View;

/// A body is fast if a point of it moves by more than this share of its thickness, as in rapier.
const FAST: f32 = 0.5;

/// However thin it is, it is not fast unless that is over this many metres.
const LEAST_FAST: f32 = 0.003;

/// Where the game's own dynamic bodies began the step. For an actor's body, its link tells.
pub(super) type Starts = FxHashMap<RigidBodyHandle, Pose3>;

pub(super) struct Scene<'a> {
    pub solids: &'a Solids,
    pub hooks: Hooks<'a>,
    pub starts: &'a Starts,
    pub dt: f32,
}

impl Scene<'_> {
    #[inline]
    pub fn rapier(&self) -> &PhysicsWorld {
        &self.solids.rapier
    }

    #[inline]
    pub fn body(&self, handle: RigidBodyHandle) -> &RigidBody {
        &self.rapier().bodies[handle]
    }

    pub fn path(&self, handle: RigidBodyHandle) -> Path {
        let body = self.body(handle);
        Path::new(&self.start(handle, body), body.position(), body.local_center_of_mass())
    }

    /// The path of a collider's body, or of the collider itself if it has none.
    pub fn path_of(&self, collider: &Collider) -> Path {
        let standing = || Path::new(collider.position(), collider.position(), Vec3::ZERO);
        collider.parent().map_or_else(standing, |parent| self.path(parent))
    }

    #[inline(always)]
    fn start(&self, handle: RigidBodyHandle, body: &RigidBody) -> Pose3 {
        let links = &self.solids.links;
        if !body.is_dynamic() {
            return self.start_by_velocity(body);
        }
        let start = match links.actor(handle) {
            Some(actor) => links.body(actor).map(|link| &link.pose),
            None => self.starts.get(&handle),
        };
        *start.unwrap_or(body.position())
    }

    fn start_by_velocity(&self, body: &RigidBody) -> Pose3 {
        if !(body.is_kinematic() && body.is_moving()) {
            return *body.position();
        }
        let rotation = Quat::from_scaled_axis(body.angvel() * -self.dt) * *body.rotation();
        let centre = body.center_of_mass() - body.linvel() * self.dt;
        Pose3::from_parts(centre - rotation * body.local_center_of_mass(), rotation)
    }

    #[inline(always)]
    pub fn is_fast(&self, handle: RigidBodyHandle, body: &RigidBody) -> bool {
        let (start, end) = (self.start(handle, body), body.position());
        // Two quaternions are apart by about half the angle between their rotations.
        let turn = 2.0 * (end.rotation - start.rotation).length();
        let shift = (end.translation - start.translation).length();
        let way = shift + turn * (body.mass_properties().max_extent() + body.local_center_of_mass().length());
        let is_thinner = |&own: &ColliderHandle| FAST * thickness(self.rapier().colliders[own].shape()) < way;
        way > LEAST_FAST && way.is_finite() && body.colliders().iter().any(is_thinner)
    }

    /// Whether a body is dynamic, and neither held by the game nor part of a multibody whose root is not.
    pub fn is_free(&self, handle: RigidBodyHandle) -> bool {
        let (View { store, poses, .. }, solids) = (self.hooks.view, self.solids);
        let root = solids.multibody_link(handle).map(|link| solids.rapier.multibody_joints[link.multibody].root());
        let handle = root.map_or(handle, |root| root.rigid_body_handle());
        self.body(handle).is_dynamic()
            && solids.actor_of(handle).is_none_or(|actor| poses.driver(store, actor) == Driver::Rapier)
    }

    /// A box around all the way that some of a body's colliders take along a path.
    pub fn way(&self, body: &RigidBody, colliders: &[ColliderHandle], path: &Path) -> Aabb {
        let ends = [0.0, 1.0].map(|time| path.rounded_at(time));
        let boxes = colliders.iter().map(|&own| &self.rapier().colliders[own]).flat_map(|own| {
            ends.map(|pose| own.shape().compute_aabb(&(pose * own.position_wrt_parent().copied().unwrap_or_default())))
        });
        // A path strays from its chord by at most an eighth of its acceleration.
        let stray = (path.acceleration(body.mass_properties().max_extent().into()) / 8.0) as f32;
        let around = boxes.fold(Aabb::new_invalid(), |all, one| all.merged(&one));
        Aabb::new(around.mins - stray, around.maxs + stray)
    }

    /// The colliders that may have ended the step in a box.
    pub fn colliders_in<'a>(&'a self, within: &'a Aabb) -> impl Iterator<Item = (&'a Collider, ColliderHandle)> {
        let slots = self.rapier().query_pipeline().bvh.intersect_aabb(within);
        slots.filter_map(|slot| self.rapier().colliders.get_unknown_gen(slot))
    }
}

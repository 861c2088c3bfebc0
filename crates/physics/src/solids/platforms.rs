//! The moving kinematic solids near a character, as rapier's controller is to see them.
//!
//! Left to itself, the controller meets them where they were, and not where the coming step takes them. It also takes
//! each for a platform, whose speed the character must match from 5 cm further off than it keeps from a wall. Either
//! way he ends the step outside the skin width, and touches nothing. So here:
//!
//! - Its casts find each such solid nearer or further, by as much as it is about to close in or draw away.
//! - It sees the body of only what he stands on, and of what is about to push him, with the very velocity that
//!   leaves him within the skin width. All others are walls to it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use glamx::{DPose3, Pose3, Quat, Vec3};
use parking_lot::Mutex;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{
    ClosestPoints, Contact, NonlinearRigidMotion, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance,
    ShapeIntersection,
};
use rapier3d::parry::shape::Shape;
use rapier3d::prelude::{
    Collider, ColliderHandle, IntegrationParameters, QueryPipeline, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RigidBodySet,
};
use smallvec::SmallVec;

use super::Solids;
use super::dispatcher::{Answer, Dispatcher};
use super::pieces::{Gap, Part, Piece, box_around, visit_parts};
use crate::poses::Driver;
use crate::view::View;

/// How far from an actor a body may be, and still be met in its next move, in metres.
const REACH: f32 = 1.0;

/// The speed, along or about any axis, below which a kinematic body stands still but for rounding.
const STILL: f32 = 1e-3;

/// A character stands on a surface if the cosine between its normal and the way up is above this.
const FLOOR_COSINE: f32 = 0.5;

/// And if it is within this many metres of him.
const FOOTHOLD: f32 = 0.15;

/// A character that is pushed is kept at this share of the skin width: the gap that one of 1.8 m keeps by default.
const PUSHED_GAP: f32 = 0.62;

/// Sets that have a plain fixed body for each of rapier's handles. They are kept, since making one copies every body.
#[derive(Default)]
pub(super) struct SpareBodies(Mutex<Vec<RigidBodySet>>);

/// Bodies as the controller is to see them.
type Shown = SmallVec<[(RigidBodyHandle, RigidBody); 2]>;

/// What the controller is shown for one move of one character.
pub(super) struct Platforms<'a> {
    pub dispatcher: Ahead,
    /// The bodies that are not walls to it. It is empty if there are none.
    pub bodies: RigidBodySet,
    shown: SmallVec<[RigidBodyHandle; 4]>,
    spares: &'a SpareBodies,
}

/// The last collider that a query's filter was asked about. A dispatcher is given only its shape, right after.
#[derive(Clone, Default)]
pub(super) struct Candidate(Arc<AtomicUsize>);

impl Candidate {
    pub fn set(&self, handle: ColliderHandle) {
        self.0.store(handle.into_raw_parts().0 as usize, Relaxed);
    }

    fn is(&self, handle: ColliderHandle) -> bool {
        self.0.load(Relaxed) == handle.into_raw_parts().0 as usize
    }
}

impl Solids {
    /// For a character with this body, among what `queries` finds. `None` if the controller may see things as they are.
    pub(super) fn platforms<'a>(
        &'a self,
        view: View<'_>,
        character: &RigidBody,
        queries: &QueryPipeline<'_>,
        candidate: Candidate,
    ) -> Option<Platforms<'a>> {
        let own = character.colliders().iter().map(|&own| &queries.colliders[own]).filter(|own| !own.is_sensor());
        let own: SmallVec<[&Collider; 2]> = own.collect();
        let around = own.iter().map(|own| own.compute_aabb()).reduce(|a, b| a.merged(&b))?.loosened(REACH);
        let near = queries.intersect_aabb_conservative(around).filter_map(|(handle, collider)| {
            collider.parent().map(|parent| (handle, collider, parent, &queries.bodies[parent]))
        });
        let near: SmallVec<[_; 8]> = near.filter(|(.., body)| !body.is_fixed()).collect();
        near.iter().find(|(.., body)| body.is_kinematic())?;

        let mut ahead =
            Ahead { shifts: SmallVec::new(), floor: None, has_met_floor: AtomicBool::new(false), candidate };
        let (mut shown, mut floors) = (Shown::new(), Shown::new());
        let (up, dt) = ((-self.rapier.gravity).normalize_or(Vec3::Y), self.likely_dt());
        let moving = |way: Vec3| RigidBodyBuilder::kinematic_velocity_based().linvel(way / dt).build();
        for (handle, collider, parent, body) in near {
            if body.is_dynamic() {
                // The controller asks only whether it is.
                shown.push((parent, RigidBodyBuilder::dynamic().build()));
            }
            let Some(next) = self.next_pose(view, parent, body) else { continue };
            let Some(Spot { gap, point, normal, is_floor }) = Spot::on(collider, &own, up) else { continue };
            let way = next.transform_point(body.position().inverse_transform_point(point)) - point;
            let closing = way.dot(normal);
            // A floor that rises lifts him by its velocity, so his casts must not find him sunk into it.
            let shift = normal * if is_floor { closing.min(0.0) } else { closing };
            ahead.shifts.push((handle, collider.position().inverse_transform_vector(shift)));
            let push = PUSHED_GAP * view.rules.skin - (gap - closing);
            if is_floor {
                // He follows one that sinks by himself. Sent down by its velocity, he would get no further.
                floors.push((parent, moving(way - shift)));
                ahead.floor = ahead.floor.or((closing < 0.0 && gap <= view.rules.skin).then_some(handle));
            } else if closing > 0.0 && push > 0.0 {
                shown.push((parent, moving(normal * push)));
            }
        }
        // These come last, so that a lift with walls carries him.
        shown.extend(floors);
        let mut bodies = if shown.is_empty() { RigidBodySet::new() } else { self.blank_bodies(&shown) };
        let handles = shown.iter().map(|&(handle, _)| handle).collect();
        shown.into_iter().for_each(|(handle, body)| bodies[handle] = body);
        Some(Platforms { dispatcher: ahead, bodies, shown: handles, spares: &self.spare_bodies })
    }

    /// Where a kinematic body is likely to end the coming step. `None` if it stands still.
    fn next_pose(&self, view: View<'_>, handle: RigidBodyHandle, body: &RigidBody) -> Option<Pose3> {
        let (View { store, poses, .. }, dt, actor) = (view, self.likely_dt(), self.actor_of(handle));
        if !body.is_kinematic() {
            return None;
        }
        let next = match actor.map(|actor| (actor, poses.driver(store, actor))) {
            Some((actor, _)) if poses.has_jumped(actor) => return None,
            Some((actor, Driver::Velocity)) => poses.end(store, actor).append_translation(poses.velocity(actor) * dt),
            Some((actor, driver)) if driver == Driver::Placed || poses.has_moved(actor) => poses.end(store, actor),
            // Far from the origin, rounding alone gives a turned body more than `STILL`.
            Some((actor, _)) if self.links.body(actor)?.sleep_delay.is_some() => return None,
            _ if body.linvel().abs().max(body.angvel().abs()).max_element() <= STILL => return None,
            // The game has yet to move it, so it is taken to go on as it did.
            _ => {
                let (turn, centre) = (Quat::from_scaled_axis(body.angvel() * dt), body.center_of_mass());
                let arm = turn * (body.translation() - centre);
                Pose3::from_parts(centre + body.linvel() * dt + arm, turn * *body.rotation())
            }
        };
        (next != *body.position() && next.is_finite()).then_some(next)
    }

    /// The coming step is taken to be as long as the last, or else as rapier's default.
    fn likely_dt(&self) -> f32 {
        self.ledger.last_dt.unwrap_or_else(|| IntegrationParameters::default().dt)
    }

    /// A set that has slots for these bodies.
    fn blank_bodies(&self, needed: &[(RigidBodyHandle, RigidBody)]) -> RigidBodySet {
        let spare = self.spare_bodies.0.lock().pop();
        spare.filter(|spare| needed.iter().all(|(handle, _)| spare.contains(*handle))).unwrap_or_else(|| {
            let mut bodies = self.rapier.bodies.clone();
            bodies.iter_mut().for_each(|(_, body)| *body = RigidBodyBuilder::fixed().build());
            bodies
        })
    }
}

impl Drop for Platforms<'_> {
    fn drop(&mut self) {
        if !self.shown.is_empty() {
            self.shown.iter().for_each(|&handle| self.bodies[handle] = RigidBodyBuilder::fixed().build());
            self.spares.0.lock().push(std::mem::take(&mut self.bodies));
        }
    }
}

/// Where a solid is to a character: under his feet if it is there, or else nearest to him.
#[derive(Clone, Copy)]
struct Spot {
    gap: f32,
    point: Vec3,
    /// Out of the solid.
    normal: Vec3,
    is_floor: bool,
}

impl Spot {
    fn on(solid: &Collider, character: &[&Collider], up: Vec3) -> Option<Self> {
        let mut best: Option<Self> = None;
        let mut measure = |theirs: Part<'_>, mine: Part<'_>, own: &Collider| {
            let (a, b) = Piece::of(theirs.shape).zip(Piece::of(mine.shape))?;
            let [frame, pose] =
                [(solid, theirs), (own, mine)].map(|(collider, part)| *collider.position() * part.pose());
            let between = Gap::between(&a, &b, DPose3::from(frame).inverse() * DPose3::from(pose));
            let ([(point, normal), _], gap) = (between.points_and_normals(), between.meeting.gap as f32);
            let (point, normal) = (frame.transform_point(point), frame.rotation * normal);
            let is_floor = gap <= FOOTHOLD && normal.dot(up) > FLOOR_COSINE;
            best.is_none_or(|best| (!is_floor, gap) < (!best.is_floor, best.gap))
                .then(|| best = Some(Self { gap, point, normal, is_floor }))
        };
        for own in character {
            let near = box_around(own.shape(), &solid.position().inv_mul(own.position()), REACH);
            visit_parts(solid.shape(), &near, &mut |theirs| {
                visit_parts(own.shape(), &own.shape().compute_local_aabb(), &mut |mine| _ = measure(theirs, mine, own));
            });
        }
        best
    }
}

/// Our dispatcher, with some colliders shifted to where they are about to be.
pub(super) struct Ahead {
    /// Each in its collider's frame.
    shifts: SmallVec<[(ColliderHandle, Vec3); 4]>,
    /// What he stands on, if that is sinking.
    floor: Option<ColliderHandle>,
    has_met_floor: AtomicBool,
    candidate: Candidate,
}

impl Ahead {
    /// Makes it ready for another move from the same place.
    pub fn rewind(&self) {
        self.has_met_floor.store(false, Relaxed);
    }

    fn shift(&self) -> Vec3 {
        self.shifts.iter().find(|(handle, _)| self.candidate.is(*handle)).map_or(Vec3::ZERO, |&(_, shift)| shift)
    }
}

/// The controller calls only `cast_shapes`, with the collider first, and `contact`, with it second.
impl QueryDispatcher for Ahead {
    fn cast_shapes(
        &self,
        pose: &Pose3,
        velocity: Vec3,
        a: &dyn Shape,
        b: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Answer<Option<ShapeCastHit>> {
        let shift = self.shift();
        let hit = Dispatcher.cast_shapes(&pose.append_translation(-shift), velocity, a, b, options)?;
        // The controller takes on a floor's velocity only after a hit. So one that sinks away is met once where it is.
        if hit.is_none()
            && self.floor.is_some_and(|floor| self.candidate.is(floor))
            && !self.has_met_floor.load(Relaxed)
        {
            let hit = Dispatcher.cast_shapes(pose, velocity, a, b, options)?;
            self.has_met_floor.store(hit.is_some(), Relaxed);
            return Ok(hit);
        }
        Ok(hit.map(|hit| ShapeCastHit { witness1: hit.witness1 + shift, ..hit }))
    }

    fn contact(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape, prediction: f32) -> Answer<Option<Contact>> {
        Dispatcher.contact(&pose.prepend_translation(self.shift()), a, b, prediction)
    }

    fn intersection_test(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeIntersection> {
        Dispatcher.intersection_test(pose, a, b)
    }

    fn distance(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeDistance> {
        Dispatcher.distance(pose, a, b)
    }

    fn closest_points(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape, within: f32) -> Answer<ClosestPoints> {
        Dispatcher.closest_points(pose, a, b, within)
    }

    fn cast_shapes_nonlinear(
        &self,
        motion_a: &NonlinearRigidMotion,
        a: &dyn Shape,
        motion_b: &NonlinearRigidMotion,
        b: &dyn Shape,
        start: f32,
        end: f32,
        stop_at_penetration: bool,
    ) -> Answer<Option<ShapeCastHit>> {
        Dispatcher.cast_shapes_nonlinear(motion_a, a, motion_b, b, start, end, stop_at_penetration)
    }
}

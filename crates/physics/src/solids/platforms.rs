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
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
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
use super::pieces::{Gap, Piece, box_around, visit_parts};
use crate::poses::Driver;
use crate::view::View;

/// How far from an actor a body may be, and still be met in its next move, in metres.
const REACH: f32 = 1.0;

/// The speed, along or about any axis, below which a kinematic body stands still but for rounding.
const STILL: f32 = 1e-3;

/// A character stands on a surface if the cosine between its normal and the way up is above this.
const FLOOR_COSINE: f32 = 0.5;

/// A character that is pushed is kept at this share of the skin width: the gap that one of 1.8 m keeps by default.
const PUSHED_GAP: f32 = 0.62;

/// Sets with the slots of rapier's bodies, in each of which is a plain fixed body. Making one takes a pass over them all.
#[derive(Default)]
pub(super) struct SpareBodies(Mutex<Vec<RigidBodySet>>);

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
    /// For a character with this body, among what `queries` finds.
    pub(super) fn platforms<'a>(
        &'a self,
        view: View<'_>,
        character: Option<&RigidBody>,
        queries: &QueryPipeline<'_>,
        candidate: Candidate,
    ) -> Platforms<'a> {
        let (mut shifts, mut shown) = (SmallVec::new(), SmallVec::<[(RigidBodyHandle, RigidBody); 4]>::new());
        let mut floor = None;
        let own = || character.into_iter().flat_map(RigidBody::colliders).map(|&own| &queries.colliders[own]);
        let around = own().map(Collider::compute_aabb).reduce(|a, b| a.merged(&b)).map(|it| it.loosened(REACH));
        let (up, dt) = ((-self.rapier.gravity).normalize_or(Vec3::Y), self.likely_dt());
        for (handle, collider) in around.iter().flat_map(|around| queries.intersect_aabb_conservative(*around)) {
            let Some((parent, body)) = collider.parent().map(|it| (it, &queries.bodies[it])) else { continue };
            if body.is_dynamic() {
                // The controller asks only whether it is.
                shown.push((parent, RigidBodyBuilder::dynamic().build()));
            } else if let Some(next) = self.next_pose(view, parent, body)
                && let Some((gap, point, normal)) =
                    own().filter_map(|own| nearest(collider, own)).min_by(|a, b| a.0.total_cmp(&b.0))
            {
                let way = next.transform_point(body.position().inverse_transform_point(point)) - point;
                let (closing, is_floor) = (way.dot(normal), normal.dot(up) > FLOOR_COSINE);
                // A floor that rises lifts him by its velocity, so its casts must not find him sunk into it.
                let shift = normal * if is_floor { closing.min(0.0) } else { closing };
                shifts.push((handle, collider.position().inverse_transform_vector(shift)));
                floor = floor.or((is_floor && closing < 0.0 && gap <= view.rules.solid_margin(true)).then_some(handle));
                let push = PUSHED_GAP * view.rules.solid_margin(false) - (gap - closing);
                if is_floor || (closing > 0.0 && push > 0.0) {
                    // He follows a sinking floor by himself. Sent down by its velocity, he would get no further.
                    let way = if is_floor { way - shift } else { normal * push };
                    shown.push((parent, RigidBodyBuilder::kinematic_velocity_based().linvel(way / dt).build()));
                }
            }
        }
        let mut bodies = if shown.is_empty() { RigidBodySet::new() } else { self.blank_bodies(&shown) };
        let shown = shown.into_iter().map(|(handle, body)| (bodies[handle] = body, handle).1).collect();
        Platforms {
            dispatcher: Ahead { shifts, floor, has_met_floor: AtomicBool::new(false), candidate },
            bodies,
            shown,
            spares: &self.spare_bodies,
        }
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

/// The gap from a solid to a character's collider, the solid's nearest point, and the normal out of it there.
fn nearest(solid: &Collider, own: &Collider) -> Option<(f32, Vec3, Vec3)> {
    let (pose, mut best) = (solid.position().inv_mul(own.position()), None::<(f32, Vec3, Vec3)>);
    let all: Aabb = own.shape().compute_local_aabb();
    visit_parts(solid.shape(), &box_around(own.shape(), &pose, REACH), &mut |theirs| {
        visit_parts(own.shape(), &all, &mut |mine| {
            let Some((a, b)) = Piece::of(theirs.shape).zip(Piece::of(mine.shape)) else { return };
            let [frame, offset] = [theirs.offset, mine.offset].map(|it| it.copied().unwrap_or_default());
            let gap = Gap::between(&a, &b, DPose3::from(frame.inv_mul(&(pose * offset))));
            if best.is_none_or(|best| gap.meeting.gap < best.0.into()) {
                let ([(point, normal), _], frame) = (gap.points_and_normals(), *solid.position() * frame);
                best = Some((gap.meeting.gap as f32, frame.transform_point(point), frame.rotation * normal));
            }
        });
    });
    best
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

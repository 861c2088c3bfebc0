//! Parry's own tests between shapes, except where they are missing or inexact, or panic, never return or trip.

use glamx::{Pose3, Vec3};
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher, NonlinearRigidMotion,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection,
    Unsupported,
};
use rapier3d::parry::shape::Shape;
use rapier3d::prelude::{ContactData, ContactManifold, ContactManifoldData};

use super::casts;
use super::manifolds::Pair;

/// The most of their own thicknesses that two overlapping shapes are followed for. Parry takes a step for each.
const MAX_THICKNESSES: f32 = 1000.0;

/// The most cells that a shape is followed through voxels for. Parry visits each, even beyond the last voxel.
const MAX_CELLS: f32 = 1e6;

pub(super) struct Dispatcher;

pub(super) type Answer<T> = Result<T, Unsupported>;

impl QueryDispatcher for Dispatcher {
    fn intersection_test(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeIntersection> {
        DefaultQueryDispatcher.intersection_test(pose, a, b)
    }

    fn distance(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeDistance> {
        DefaultQueryDispatcher.distance(pose, a, b)
    }

    fn contact(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape, prediction: f32) -> Answer<Option<Contact>> {
        casts::contact(pose, a, b, prediction)
    }

    fn closest_points(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape, within: f32) -> Answer<ClosestPoints> {
        DefaultQueryDispatcher.closest_points(pose, a, b, within)
    }

    fn cast_shapes(
        &self,
        pose: &Pose3,
        velocity: Vec3,
        a: &dyn Shape,
        b: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Answer<Option<ShapeCastHit>> {
        casts::cast(pose, velocity, a, b, options)
    }

    /// Parry bisects time down to a microsecond, which an `f32` cannot hold past 16 s. So a longer time counts as 1.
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
        let unit = end.max(1.0);
        let [faster_a, faster_b] = [motion_a, motion_b].map(|motion| NonlinearRigidMotion {
            linvel: motion.linvel * unit,
            angvel: motion.angvel * unit,
            ..*motion
        });
        let travel = motion_a.linvel.distance(motion_b.linvel) * (end - start);
        if [a, b]
            .iter()
            .filter_map(|shape| shape.as_voxels())
            .any(|v| travel > MAX_CELLS * v.voxel_size().min_element())
        {
            return Ok(None);
        }
        let stops = stop_at_penetration || travel > MAX_THICKNESSES * (a.ccd_thickness() + b.ccd_thickness());
        let hit = DefaultQueryDispatcher.cast_shapes_nonlinear(
            &faster_a,
            a,
            &faster_b,
            b,
            start / unit,
            end / unit,
            stops,
        )?;
        Ok(hit.map(|hit| ShapeCastHit { time_of_impact: hit.time_of_impact * unit, ..hit }))
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    fn contact_manifolds(
        &self,
        pose: &Pose3,
        a: &dyn Shape,
        b: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Answer<()> {
        Pair { pose, a, b, prediction }.update(manifolds, workspace);
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose3,
        a: &dyn Shape,
        b: &dyn Shape,
        normals_a: Option<&dyn NormalConstraints>,
        normals_b: Option<&dyn NormalConstraints>,
        prediction: f32,
        manifold: &mut ContactManifold,
    ) -> Answer<()> {
        Pair { pose, a, b, prediction }.update_convex([normals_a, normals_b], manifold)
    }
}

//! Parry's own tests between shapes, except for the cases in which they or rapier panic, never return or trip.

use glamx::{Pose3, Vec3};
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher, NonlinearRigidMotion,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection,
    TrackedContact, TypedWorkspaceData, Unsupported, WorkspaceData,
};
use rapier3d::parry::shape::{HalfSpace, PackedFeatureId, Shape, VoxelType, Voxels};
use rapier3d::prelude::{ContactData, ContactManifold, ContactManifoldData};

use super::seams::smooth;
use crate::model::box_corners;

/// The most of their own thicknesses that two overlapping shapes are followed for. Parry takes a step for each.
const MAX_THICKNESSES: f32 = 1000.0;

/// The most cells that a shape is followed through voxels for. Parry visits each, even beyond the last voxel.
const MAX_CELLS: f32 = 1e6;

pub(super) struct Dispatcher;

/// Tells rapier that a pair's manifolds come and go, which it learns only from the pair's having a workspace.
///
/// Parry makes none for a ball on voxels, and rapier's solver then holds on to manifolds that are gone.
struct ManyManifolds;

impl WorkspaceData for ManyManifolds {
    fn as_typed_workspace_data(&self) -> TypedWorkspaceData<'_> {
        TypedWorkspaceData::Custom
    }

    fn clone_dyn(&self) -> Box<dyn WorkspaceData> {
        Box::new(Self)
    }
}

type Answer<T> = Result<T, Unsupported>;

impl QueryDispatcher for Dispatcher {
    fn intersection_test(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeIntersection> {
        DefaultQueryDispatcher.intersection_test(pose, a, b)
    }

    fn distance(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeDistance> {
        DefaultQueryDispatcher.distance(pose, a, b)
    }

    fn contact(&self, pose: &Pose3, a: &dyn Shape, b: &dyn Shape, prediction: f32) -> Answer<Option<Contact>> {
        DefaultQueryDispatcher.contact(pose, a, b, prediction)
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
        DefaultQueryDispatcher.cast_shapes(pose, velocity, a, b, options)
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
        if (a.as_voxels().is_some() && b.as_ball().is_some()) || (a.as_ball().is_some() && b.as_voxels().is_some()) {
            workspace.get_or_insert_with(|| ManyManifolds.into());
        }
        let (ground, voxels, pose, flipped) = if let Some(ground) = a.as_halfspace()
            && let Some(voxels) = b.as_voxels()
        {
            (ground, voxels, *pose, false)
        } else if let Some(ground) = b.as_halfspace()
            && let Some(voxels) = a.as_voxels()
        {
            (ground, voxels, pose.inverse(), true)
        } else {
            DefaultQueryDispatcher.contact_manifolds(pose, a, b, prediction, manifolds, workspace)?;
            smooth(a, 0, manifolds);
            smooth(b, 1, manifolds);
            return Ok(());
        };
        manifolds.resize_with(1, ContactManifold::new);
        voxels_on_half_space(ground, voxels, &pose, prediction, flipped, &mut manifolds[0]);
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
        DefaultQueryDispatcher.contact_manifold_convex_convex(pose, a, b, normals_a, normals_b, prediction, manifold)
    }
}

/// The corners of voxels at `pose` that are near a half-space.
/// With `flipped`, the voxels are the manifold's first shape.
fn voxels_on_half_space(
    ground: &HalfSpace,
    voxels: &Voxels,
    pose: &Pose3,
    prediction: f32,
    flipped: bool,
    manifold: &mut ContactManifold,
) {
    let earlier = std::mem::take(&mut manifold.points);
    let (half, down) = (voxels.voxel_size() / 2.0, pose.inverse_transform_vector(-ground.normal));
    // The deepest points of any heap of voxels are among its outer corners.
    for (number, voxel) in (0u32..).zip(voxels.voxels().filter(|voxel| voxel.state.voxel_type() == VoxelType::Vertex)) {
        for (corner_number, corner) in
            (0..).zip(box_corners(&Pose3::IDENTITY, voxel.center - half, voxel.center + half))
        {
            let on_ground = pose.transform_point(corner);
            let height = on_ground.dot(ground.normal);
            if height <= prediction {
                let features = (PackedFeatureId::face(0), PackedFeatureId::vertex(number * 8 + corner_number));
                let below = on_ground - ground.normal * height;
                manifold.points.push(TrackedContact::flipped(below, corner, features.0, features.1, height, flipped));
            }
        }
    }
    (manifold.local_n1, manifold.local_n2) = if flipped { (down, ground.normal) } else { (ground.normal, down) };
    manifold.match_contacts(&earlier);
}

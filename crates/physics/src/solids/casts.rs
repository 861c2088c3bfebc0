//! Shape casts for rapier's queries and its character controller, in double precision.
//!
//! Parry's are out by 19 cm beside a box of 1 km, and a character sinks into that. Its walks through meshes are kept.

use glamx::{DPose3, Pose3, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{
    Contact, DefaultQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeCastStatus, details,
};
use rapier3d::parry::shape::Shape;

use super::dispatcher::{Answer, Dispatcher};
use super::pieces::{Gap, Piece, box_around, size, visit_parts};

/// A cast has arrived once it is this near, in metres.
const ARRIVED: f64 = 1e-6;

/// A shape that closes in by less than this for each metre that it goes is only sliding along.
const LEAST_SLOPE: f64 = 1e-6;

/// Two flat faces need one round. Only a graze of a curved surface needs many.
const MAX_ROUNDS: usize = 48;

/// `b` starts at `pose` and moves at `velocity`, both in the frame of `a`.
pub(super) fn cast(
    pose: &Pose3,
    velocity: Vec3,
    a: &dyn Shape,
    b: &dyn Shape,
    options: ShapeCastOptions,
) -> Answer<Option<ShapeCastHit>> {
    let Some(moving) = Piece::of(b).filter(|_| b.as_halfspace().is_none()) else {
        return DefaultQueryDispatcher.cast_shapes(pose, velocity, a, b, options);
    };
    let shift = velocity * options.max_time_of_impact;
    if let Some(standing) = Piece::of(a) {
        Ok(cast_convex(&standing, &moving, pose, velocity, options))
    } else if let Some(composite) = a.as_composite_shape() {
        Ok(details::cast_shapes_composite_shape_shape(&Dispatcher, pose, velocity, composite, b, options))
    } else if shift.length() <= size(b) {
        // Parry's walks through grids can miss a cell that is only within the target distance, as a character's
        // floor is.
        Ok(cast_among_parts(pose, velocity, a, b, options))
    } else if let Some(field) = a.as_heightfield() {
        details::cast_shapes_heightfield_shape(&Dispatcher, pose, velocity, field, b, options)
    } else if let Some(voxels) = a.as_voxels() {
        Ok(details::cast_shapes_voxels_shape(&Dispatcher, pose, velocity, voxels, b, options))
    } else {
        DefaultQueryDispatcher.cast_shapes(pose, velocity, a, b, options)
    }
}

fn cast_among_parts(
    pose: &Pose3,
    velocity: Vec3,
    a: &dyn Shape,
    b: &dyn Shape,
    options: ShapeCastOptions,
) -> Option<ShapeCastHit> {
    let (start, moving) = (box_around(b, pose, options.target_distance), Piece::of(b)?);
    let mut first: Option<ShapeCastHit> = None;
    visit_parts(a, &start.merged(&start.translated(velocity * options.max_time_of_impact)), &mut |part| {
        let offset = part.pose();
        let (pose, velocity) = (offset.inv_mul(pose), offset.inverse_transform_vector(velocity));
        let hit = Piece::of(part.shape).and_then(|piece| cast_convex(&piece, &moving, &pose, velocity, options));
        if let Some(hit) = hit.filter(|hit| first.is_none_or(|first| hit.time_of_impact < first.time_of_impact)) {
            first = Some(ShapeCastHit { subshape1: part.number, ..hit.transform1_by(&offset) });
        }
    });
    first
}

/// The gap is a convex function of time, so each of Newton's steps is a safe advance.
fn cast_convex(
    a: &Piece<'_>,
    b: &Piece<'_>,
    pose: &Pose3,
    velocity: Vec3,
    options: ShapeCastOptions,
) -> Option<ShapeCastHit> {
    let (start, velocity, mut time) = (DPose3::from(*pose), velocity.as_dvec3(), 0.0);
    for round in 1..=MAX_ROUNDS {
        let gap = Gap::between(a, b, start.append_translation(velocity * time));
        let (room, closing) = (gap.meeting.gap - f64::from(options.target_distance), gap.meeting.normal.dot(velocity));
        let is_closing = closing > LEAST_SLOPE * velocity.length();
        if room <= ARRIVED || round == MAX_ROUNDS {
            let [(witness1, normal1), (witness2, normal2)] = gap.points_and_normals();
            let is_within = round == 1 && room < 0.0;
            return (is_closing || options.stop_at_penetration).then_some(ShapeCastHit {
                time_of_impact: time as f32,
                witness1,
                witness2,
                normal1,
                normal2,
                status: if is_within {
                    ShapeCastStatus::PenetratingOrWithinTargetDist
                } else {
                    ShapeCastStatus::Converged
                },
                subshape1: 0,
                subshape2: 0,
            });
        }
        time += room / closing;
        if !(closing > 0.0 && time <= options.max_time_of_impact.into()) {
            break;
        }
    }
    None
}

/// The contact of `a` with `b` at a pose in its frame, if they are within `prediction`.
pub(super) fn contact(pose: &Pose3, a: &dyn Shape, b: &dyn Shape, prediction: f32) -> Answer<Option<Contact>> {
    let are_bounded = a.as_halfspace().is_none() && b.as_halfspace().is_none();
    let Some((a, b)) = Piece::of(a).zip(Piece::of(b)).filter(|_| are_bounded) else {
        return DefaultQueryDispatcher.contact(pose, a, b, prediction);
    };
    let gap = Gap::between(&a, &b, (*pose).into());
    Ok((gap.meeting.gap <= prediction.into()).then(|| {
        let [(point1, normal1), (point2, normal2)] = gap.points_and_normals();
        Contact::new(point1, point2, normal1, normal2, gap.meeting.gap as f32)
    }))
}

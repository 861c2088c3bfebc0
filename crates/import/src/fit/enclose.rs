//! The smallest capsule or box that a local search finds around a cloud of points.

use std::f64::consts::PI;

use glamx::{DPose3, DQuat, DVec3};

use crate::bounds::{Piece, Primitive};
use crate::math::{extent, frame_along, longest_chord};
use crate::portable::sin_cos;

/// The search turns its shape around at most this many of the points. The result encloses them all.
const SEARCH_POINTS: usize = 400;

/// Skin bulges as joints bend, so shapes are grown by this share of the cloud's diagonal.
const MARGIN: f64 = 0.01;

/// A capsule is cheaper to test and has no corners to graze, so it wins unless it is this much larger than the box.
const CAPSULE_FAVOUR: f64 = 1.1;

/// Turning a box around a round body gains little and swings its corners out, so one that is square to the bone
/// or to the model wins unless it is this much larger.
const SQUARE_FAVOUR: f64 = 1.25;

/// Points are in the bone's frame, and `upright` is the model's axes in that frame. `None` if they span nothing.
pub(super) fn tightest(points: &[DVec3], upright: DQuat) -> Option<Piece> {
    let (min, max) = extent(points.iter().copied())?;
    let margin = MARGIN * min.distance(max);
    if margin as f32 <= 0.0 {
        return None;
    }
    let sample = sample(points);
    let starts = [DQuat::IDENTITY, upright, frame_along(longest_chord(&sample), DVec3::X)];
    let upright_axes = |frame: DQuat| DVec3::AXES.map(|axis| frame_along(frame * axis, DVec3::X));
    let best = |around: fn(&[DVec3], DQuat, f64) -> Piece, starts: &[DQuat]| {
        let size = |frame: DQuat| volume(&around(&sample, frame, margin));
        let frames = starts.iter().map(|&start| descend(start, size));
        frames.min_by(|a, b| size(*a).total_cmp(&size(*b))).map(|frame| around(points, frame, margin))
    };
    let turned = best(box_around, &starts)?;
    let square = favoured(box_around(points, DQuat::IDENTITY, margin), 1.0, box_around(points, upright, margin));
    let capsule = best(capsule_around, starts.map(upright_axes).as_flattened())?;
    let is_round = volume(&capsule) <= volume(&turned) * CAPSULE_FAVOUR;
    Some(if is_round { capsule } else { favoured(square, SQUARE_FAVOUR, turned) })
}

/// The first, unless it is more than `favour` times the size of the other.
fn favoured(first: Piece, favour: f64, other: Piece) -> Piece {
    if volume(&first) <= volume(&other) * favour { first } else { other }
}

/// The points that reach furthest in many directions, since those decide the size.
fn sample(points: &[DVec3]) -> Vec<DVec3> {
    if points.len() <= SEARCH_POINTS {
        return points.to_vec();
    }
    let golden_angle = PI * (3.0 - 5f64.sqrt());
    let directions = (0..SEARCH_POINTS).map(|index| {
        let y = 1.0 - (2 * index + 1) as f64 / SEARCH_POINTS as f64;
        let (sin, cos) = sin_cos(golden_angle * index as f64);
        DVec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + DVec3::Y * y
    });
    let thinned = || points.iter().copied().step_by(points.len().div_ceil(20_000));
    directions.filter_map(|way| thinned().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))).collect()
}

/// Turns a frame about its own axes, in ever smaller steps, while that makes the shape smaller.
fn descend(start: DQuat, size: impl Fn(DQuat) -> f64) -> DQuat {
    let mut best = (start, size(start));
    for step in [0.4, 0.4, 0.2, 0.2, 0.1, 0.1, 0.05, 0.025] {
        for turn in DVec3::AXES.into_iter().flat_map(|axis| [axis * step, axis * -step]) {
            let frame = (best.0 * DQuat::from_scaled_axis(turn)).normalize();
            let size = size(frame);
            // A slight gain is not worth a shape that sits askew on its bone.
            if size < best.1 * 0.99 {
                best = (frame, size);
            }
        }
    }
    best.0
}

fn volume(piece: &Piece) -> f64 {
    let Piece { half, radius, .. } = *piece;
    8.0 * half.element_product() + PI * radius * radius * (2.0 * half.y + radius * 4.0 / 3.0)
}

fn box_around(points: &[DVec3], frame: DQuat, margin: f64) -> Piece {
    let (min, max) = extent(points.iter().map(|&point| frame.inverse() * point)).unwrap_or_default();
    let pose = DPose3::from_parts(frame * min.midpoint(max), frame);
    Piece { primitive: Primitive::Box, pose, half: (max - min) / 2.0 + margin, radius: 0.0 }
}

/// The capsule along the frame's Y. A wider one can be shorter, and so smaller: a few radii are tried.
fn capsule_around(points: &[DVec3], frame: DQuat, margin: f64) -> Piece {
    let centre = box_around(points, frame, 0.0).pose;
    let along_and_out = |&point: &DVec3| {
        let local = centre.inverse_transform_point(point);
        (local.y, local.with_y(0.0).length_squared())
    };
    let points: Vec<_> = points.iter().map(along_and_out).collect();
    let narrowest = points.iter().map(|&(_, out)| out).fold(0.0, f64::max).sqrt();
    let with_radius = |radius: f64| {
        let (low, high) = points.iter().fold((f64::MAX, f64::MIN), |(low, high), &(along, out)| {
            let cap = (radius * radius - out).max(0.0).sqrt();
            (low.min(along + cap), high.max(along - cap))
        });
        let pose = DPose3::from_parts(centre.transform_point(DVec3::Y * (low + high) / 2.0), frame);
        Piece {
            primitive: Primitive::Capsule,
            pose,
            half: DVec3::Y * (high - low).max(0.0) / 2.0,
            radius: radius + margin,
        }
    };
    let wider = [1.05, 1.12].map(|factor| with_radius(narrowest * factor));
    wider.into_iter().fold(with_radius(narrowest), |best, next| favoured(best, 1.0, next))
}

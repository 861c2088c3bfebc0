//! Slow, plain geometry in double precision, which shares no code with the library.

use hitmask::rapier3d::glamx::{DPose3, DVec3};
use hitmask::{Shape, ShapeView};

enum Solid {
    /// Everything within the radius of a box with these half sides.
    Rounded(DVec3, f64),
    HalfSpace(DVec3),
}

fn solid(shape: &Shape) -> Solid {
    let rounded = |half: [f32; 3], radius: f32| Solid::Rounded(DVec3::from_array(half.map(f64::from)), radius.into());
    match shape.view() {
        ShapeView::Sphere { radius } => rounded([0.0; 3], radius),
        ShapeView::Capsule { half_length, radius } => rounded([0.0, half_length, 0.0], radius),
        ShapeView::Cuboid { half_sides } => rounded(half_sides.to_array(), 0.0),
        ShapeView::Lozenge { half_x, half_z, radius } => rounded([half_x, 0.0, half_z], radius),
        ShapeView::HalfSpace { normal } => Solid::HalfSpace(normal.as_dvec3()),
        other => panic!("the oracle does not know {other:?}"),
    }
}

/// The distance between two shapes. It is negative where they overlap, by no more than their depth.
pub fn gap(a: &Shape, pose_a: &DPose3, b: &Shape, pose_b: &DPose3) -> f64 {
    let unit = |pose: &DPose3| DPose3::from_parts(pose.translation, pose.rotation.normalize());
    let a_in_b = unit(pose_b).inverse() * unit(pose_a);
    match (solid(a), solid(b)) {
        (Solid::Rounded(half_a, radius_a), Solid::Rounded(half_b, radius_b)) => {
            edges_to_box(half_a, &a_in_b, half_b).min(edges_to_box(half_b, &a_in_b.inverse(), half_a))
                - radius_a
                - radius_b
        }
        (Solid::Rounded(half, radius), Solid::HalfSpace(normal)) => {
            a_in_b.translation.dot(normal) - half.dot((a_in_b.rotation.inverse() * normal).abs()) - radius
        }
        (Solid::HalfSpace(_), Solid::Rounded(..)) => gap(b, pose_b, a, pose_a),
        // Random ones are never parallel.
        (Solid::HalfSpace(_), Solid::HalfSpace(_)) => f64::NEG_INFINITY,
    }
}

/// The tolerance that the manual states: 0.02 mm, and 2 parts in a million of the sizes and coordinates.
pub fn tolerance(a: &Shape, pose_a: &DPose3, b: &Shape, pose_b: &DPose3) -> f64 {
    let size = |shape: &Shape| match solid(shape) {
        Solid::Rounded(half, radius) => half.length() + radius,
        Solid::HalfSpace(_) => 0.0,
    };
    2e-5 + 2e-6 * (size(a) + size(b) + pose_a.translation.length() + pose_b.translation.length())
}

/// The least signed distance from the edges of one box to another, which is at the origin.
fn edges_to_box(half: DVec3, pose: &DPose3, target: DVec3) -> f64 {
    let to_box = |point: DVec3| {
        let beyond = point.abs() - target;
        beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
    };
    let mut least = to_box(pose.transform_point(half));
    for axis in (0..3).filter(|&axis| half[axis] > 0.0) {
        let (u, v) = (DVec3::AXES[(axis + 1) % 3], DVec3::AXES[(axis + 2) % 3]);
        let mut middles = [u + v, u - v, v - u, -u - v].map(|corner| corner * half).to_vec();
        middles.dedup();
        for middle in middles {
            let (middle, arm) = (pose.transform_point(middle), pose.rotation * (DVec3::AXES[axis] * half));
            least = least.min(minimum(|along| to_box(middle + arm * along)));
        }
    }
    least
}

/// The minimum of a convex function from -1 to 1.
fn minimum(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (-1.0, 1.0);
    for _ in 0..40 {
        let (left, right) = (low + (high - low) * 0.45, low + (high - low) * 0.55);
        if function(left) < function(right) {
            high = right;
        } else {
            low = left;
        }
    }
    function(low)
}

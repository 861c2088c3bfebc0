//! A chain's pose at two times at once, one in each lane of a vector.
//!
//! Each round of a sweep needs two, and composing a figure's chain is most of its cost.

use glamx::{DPose3, DQuat, DVec3};
use wide::f64x2;

/// Up to this square of half an angle, the series below are exact in double precision. A bone turns less in a step.
const SERIES_LIMIT: f64 = 1.0 / 16.0;

type Vector = [f64x2; 3];

#[derive(Clone, Copy)]
pub(super) struct TwoPoses {
    axis: Vector,
    w: f64x2,
    position: Vector,
}

#[inline(always)]
fn both(vector: DVec3) -> Vector {
    [f64x2::splat(vector.x), f64x2::splat(vector.y), f64x2::splat(vector.z)]
}

#[inline(always)]
fn each(axis: impl Fn(usize) -> f64x2) -> Vector {
    [axis(0), axis(1), axis(2)]
}

#[inline(always)]
fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The product of two quaternions, each as its axis and its W.
#[inline(always)]
fn product((a, a_w): (Vector, f64x2), (b, b_w): (Vector, f64x2)) -> (Vector, f64x2) {
    let across = cross(a, b);
    (each(|it| (b[it] * a_w + a[it] * b_w) + across[it]), (a_w * b_w - a[0] * b[0]) - (a[1] * b[1] + a[2] * b[2]))
}

impl TwoPoses {
    /// A frame that starts at a pose, and in a whole step moves by `shift` and turns by `turn`.
    #[inline(always)]
    pub fn new(start: &DPose3, shift: DVec3, turn: DVec3, times: f64x2) -> Self {
        let (origin, shift, half_times) = (both(start.translation), both(shift), times * 0.5);
        let position = each(|it| origin[it] + shift[it] * times);
        let rotation = (both(start.rotation.xyz()), f64x2::splat(start.rotation.w));
        let angle_squared = turn.length_squared();
        let (axis, w) = if angle_squared == 0.0 {
            rotation
        } else if angle_squared <= 4.0 * SERIES_LIMIT {
            let x = half_times * half_times * angle_squared;
            let series = |terms: [f64; 5]| terms[1..].iter().fold(f64x2::splat(terms[0]), |sum, &term| sum * x + term);
            let sine = half_times * series([1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0]);
            let cosine = series([-1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5]) * x + 1.0;
            product((each(|it| sine * turn[it]), cosine), rotation)
        } else {
            product(wide_turn(turn, times), rotation)
        };
        Self { axis, w, position }
    }

    /// The poses as seen from outside the frame that they are within.
    #[inline(always)]
    pub fn within(&self, outer: &Self) -> Self {
        let across = cross(each(|it| outer.axis[it] + outer.axis[it]), self.position);
        let inward = cross(outer.axis, across);
        let (axis, w) = product((outer.axis, outer.w), (self.axis, self.w));
        let position = each(|it| (outer.position[it] + self.position[it]) + (across[it] * outer.w + inward[it]));
        Self { axis, w, position }
    }

    #[inline(always)]
    pub fn poses(&self) -> [DPose3; 2] {
        let lane = |lane: usize| {
            let vector = |[x, y, z]: Vector| DVec3::new(x.to_array()[lane], y.to_array()[lane], z.to_array()[lane]);
            let rotation = DQuat::from_vec4(vector(self.axis).extend(self.w.to_array()[lane]));
            DPose3::from_parts(vector(self.position), rotation)
        };
        [lane(0), lane(1)]
    }
}

#[inline(never)]
fn wide_turn(turn: DVec3, times: f64x2) -> (Vector, f64x2) {
    let [first, second] = times.to_array().map(|time| DQuat::from_scaled_axis(turn * time).to_array());
    let lanes = |part: usize| f64x2::from([first[part], second[part]]);
    (each(lanes), lanes(3))
}

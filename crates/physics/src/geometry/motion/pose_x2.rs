//! A chain's pose at two times at once, one in each lane of a vector.
//!
//! Each round of a sweep needs two, and composing a figure's chain is most of its cost.

use glamx::{DPose3, DQuat, DVec3};
use wide::f64x2;

/// Up to this angle, the series below are exact in double precision. A bone turns less in a step.
const SERIES_LIMIT: f64 = 0.5;

/// A steady turn from a start rotation, in the form that is quickest to follow.
///
/// Once it has turned by an angle, the rotation is the start times the cosine of half that, plus
/// `opposite` times the sine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    /// The start, turned half way round the axis.
    opposite: DQuat,
    /// In a whole step.
    pub angle: f64,
}

impl Turn {
    pub const NONE: Self = Self { opposite: DQuat::IDENTITY, angle: 0.0 };

    /// By an axis times an angle.
    #[inline]
    pub fn new(start: DQuat, by: DVec3) -> Self {
        let angle = by.length();
        if angle == 0.0 {
            Self::NONE
        } else {
            Self { opposite: DQuat::from_vec4((by * angle.recip()).extend(0.0)) * start, angle }
        }
    }

    /// How far it has got at two times.
    #[inline(always)]
    pub fn at(&self, times: f64x2) -> Turned {
        let half = times * (0.5 * self.angle);
        let (sine, cosine) = if self.angle == 0.0 {
            (f64x2::ZERO, f64x2::ONE)
        } else if self.angle <= SERIES_LIMIT {
            let x = half * half;
            let series = |terms: [f64; 5]| terms[1..].iter().fold(f64x2::splat(terms[0]), |sum, &term| sum * x + term);
            (
                half * series([1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0]),
                series([-1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5]) * x + 1.0,
            )
        } else {
            sines_and_cosines(half)
        };
        Turned { sine, cosine }
    }

    /// As seen from outside a parent that has this rotation.
    #[inline(always)]
    pub fn within(&self, parent: DQuat) -> Self {
        Self { opposite: parent * self.opposite, ..*self }
    }
}

/// The sine and the cosine of half the angle that a [`Turn`] has reached, at two times.
#[derive(Clone, Copy)]
pub(crate) struct Turned {
    sine: f64x2,
    cosine: f64x2,
}

type Vector = [f64x2; 3];

#[derive(Clone, Copy)]
pub(crate) struct TwoPoses {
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
    /// A frame that starts at a pose, and in a whole step moves by `shift` and turns by `turn`. At these times it
    /// has `turned` so far.
    #[inline(always)]
    pub fn new(start: &DPose3, shift: DVec3, turn: &Turn, times: f64x2, turned: Turned) -> Self {
        let (Turn { opposite, angle }, Turned { sine, cosine }) = (turn, turned);
        let origin = both(start.translation);
        // Most bones only turn.
        let position = if shift == DVec3::ZERO { origin } else { each(|it| origin[it] + both(shift)[it] * times) };
        let (axis, w) = (both(start.rotation.xyz()), f64x2::splat(start.rotation.w));
        if *angle == 0.0 {
            return Self { axis, w, position };
        }
        let across = both(opposite.xyz());
        Self { axis: each(|it| axis[it] * cosine + across[it] * sine), w: w * cosine + sine * opposite.w, position }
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
fn sines_and_cosines(angles: f64x2) -> (f64x2, f64x2) {
    // Simba's are the ones that `enhanced-determinism` makes the same on every platform.
    let [first, second] = angles.to_array().map(rapier3d::na::ComplexField::sin_cos);
    ([first.0, second.0].into(), [first.1, second.1].into())
}

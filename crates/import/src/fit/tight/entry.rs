//! Where parallel shots enter a box or a capsule. A tight fit spends most of its time here, so it takes eight at once.

use glamx::{Mat3, Vec3};
use wide::f32x8;

use super::trial::Trial;

pub(super) const LANES: usize = 8;

/// The X, Y and Z of eight points.
pub(super) type Points = [f32x8; 3];

const MISS: f32x8 = f32x8::splat(f32::INFINITY);

/// A shape, and the way that shots fly at it.
pub(super) struct Entry {
    /// Each of the shape's axes, and how far along it the shape's centre is.
    axes: [([f32x8; 3], f32x8); 3],
    /// The shots' way, in the shape's own frame.
    way: Vec3,
    /// Its reciprocal, kept finite.
    /// Infinity would lead to a NaN, of which `fast_max` makes another thing on each platform.
    per_step: Vec3,
    half: Vec3,
    is_capsule: bool,
}

impl Entry {
    /// `flight` has length 1.
    pub fn new(shape: &Trial, flight: Vec3) -> Self {
        let turn = Mat3::from_quat(shape.rotation);
        let lanes = |axis: Vec3| (axis.to_array().map(f32x8::splat), f32x8::splat(axis.dot(shape.centre)));
        let axes = [turn.x_axis, turn.y_axis, turn.z_axis].map(lanes);
        let way = turn.transpose() * flight;
        let per_step = way.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        Self { axes, way, per_step, half: shape.half, is_capsule: shape.is_capsule }
    }

    /// How far each shot flies from its origin before it enters: infinite if it misses.
    #[inline(always)]
    pub fn of_many(&self, [x, y, z]: &Points) -> f32x8 {
        let along = |([ax, ay, az], centre): &([f32x8; 3], f32x8)| *ax * *x + *ay * *y + *az * *z - *centre;
        let from = [along(&self.axes[0]), along(&self.axes[1]), along(&self.axes[2])];
        if self.is_capsule { self.of_capsule(from) } else { self.of_box(from) }
    }

    pub fn of_one(&self, origin: Vec3) -> f32 {
        self.of_many(&origin.to_array().map(f32x8::splat)).to_array()[0]
    }

    #[inline(always)]
    fn of_box(&self, [x, y, z]: Points) -> f32x8 {
        let per_step = self.per_step;
        let (a, b, c) = (x * -per_step.x, y * -per_step.y, z * -per_step.z);
        let reach = self.half * per_step.abs();
        let enters = (a - reach.x).fast_max(b - reach.y).fast_max(c - reach.z);
        let leaves = (a + reach.x).fast_min(b + reach.y).fast_min(c + reach.z);
        enters.simd_le(leaves).select(enters, MISS)
    }

    /// The capsule is a ball slid along Y. A shot enters the ball at the height where it meets the endless cylinder,
    /// or the ball at the end if that height is beyond it.
    #[inline(always)]
    fn of_capsule(&self, [x, y, z]: Points) -> f32x8 {
        let (way, radius, half_length) = (self.way, self.half.x, f32x8::splat(self.half.y - self.half.x));
        let slant = (way.x * way.x + way.z * way.z).max(1e-12);
        let (toward, outside) = (x * way.x + z * way.z, x * x + z * z - radius * radius);
        let meets = -(toward + (toward * toward - outside * slant).fast_max(f32x8::ZERO).sqrt()) * slant.recip();
        let above = y - (y + meets * way.y).fast_max(-half_length).fast_min(half_length);
        let toward = toward + above * way.y;
        let depth = toward * toward - outside - above * above;
        depth.simd_ge(f32x8::ZERO).select(-toward - depth.sqrt(), MISS)
    }
}

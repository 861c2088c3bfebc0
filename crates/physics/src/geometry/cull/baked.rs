//! Tests against boxes that were worked out ahead of time, as a clip's are. They take four parts at once.

use glamx::{Vec3, Vec3A};
use wide::f32x4;

use super::bounds::Bounds;
use super::longest_side;
use super::rough::RoughPath;
use crate::geometry::motion::rotate::rotate;
use crate::model::Envelope;

/// Four vectors, one in each lane.
pub(super) type Vec3X4 = [f32x4; 3];

#[inline(always)]
pub(super) fn each(axis: impl Fn(usize) -> f32x4) -> Vec3X4 {
    [axis(0), axis(1), axis(2)]
}

#[inline(always)]
pub(super) fn splat(vector: Vec3A) -> Vec3X4 {
    each(|axis| f32x4::splat(vector[axis]))
}

#[inline(always)]
pub(super) fn dot(a: Vec3X4, b: Vec3X4) -> f32x4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Four boxes.
#[derive(Clone, Copy)]
pub(crate) struct BoundsX4 {
    min: Vec3X4,
    max: Vec3X4,
}

impl BoundsX4 {
    /// Of up to four.
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut four = [Bounds::EMPTY; 4];
        four.iter_mut().zip(boxes).for_each(|(lane, bounds)| *lane = bounds);
        Self {
            min: each(|axis| four.map(|it| it.min[axis]).into()),
            max: each(|axis| four.map(|it| it.max[axis]).into()),
        }
    }

    #[inline(always)]
    pub fn merged(self, other: Self) -> Self {
        Self {
            min: each(|it| self.min[it].fast_min(other.min[it])),
            max: each(|it| self.max[it].fast_max(other.max[it])),
        }
    }
}

/// A capsule that holds a shape wherever a clip takes it in some slices, in the space of that clip's volume.
#[derive(Clone, Copy)]
pub(crate) struct BakedCapsule {
    centre: Vec3A,
    /// The way from there to one tip.
    arm: Vec3A,
    radius: f32,
}

impl BakedCapsule {
    /// As that volume takes it through the step, relative to the path's anchor.
    #[inline(always)]
    pub fn moving_with(self, path: &RoughPath) -> LocalProbe {
        let (motion, reach) = (&path.motion, (self.centre.abs() + self.arm.abs()).element_sum());
        LocalProbe {
            centres: [motion.ends[0].point(self.centre), motion.ends[1].point(self.centre)],
            arms: [rotate(motion.ends[0].rotation, self.arm), rotate(motion.ends[1].rotation, self.arm)],
            radius: self.radius + motion.stray_within(reach) + motion.error_within(reach + self.radius) + path.slack(),
        }
    }
}

/// A capsule that holds a moving shape. It is culled in the space of the volume that it is set against.
#[derive(Clone, Copy)]
pub(crate) struct LocalProbe {
    /// At the start of the motion and at its end: the middle, and the way from there to one tip.
    pub(super) centres: [Vec3A; 2],
    pub(super) arms: [Vec3A; 2],
    /// It also covers how far the shape strays in between.
    pub(super) radius: f32,
}

impl LocalProbe {
    #[inline]
    pub fn scaled(&self, by: f32) -> Self {
        Self { centres: self.centres.map(|it| it * by), arms: self.arms.map(|it| it * by), radius: self.radius * by }
    }

    /// Relative to another anchor, with more to spare.
    #[inline(always)]
    pub fn shifted(self, by: Vec3A, slack: f32) -> Self {
        Self { centres: [self.centres[0] + by, self.centres[1] + by], radius: self.radius + slack, ..self }
    }

    /// From being relative to a target's anchor, into the space of that target's last frame.
    #[inline(always)]
    pub fn seen_from(&self, target: &RoughPath) -> Self {
        let (frames, arms) = (&target.motion.ends, &self.arms);
        let apart = [self.centres[0] - frames[0].position, self.centres[1] - frames[1].position];
        let inwards = |end: usize, way: Vec3A| rotate(frames[end].rotation.conjugate(), way);
        // Sums of coordinates bound the lengths, at less cost.
        let distance = (apart[0].abs().max(apart[1].abs()) + arms[0].abs().max(arms[1].abs())).element_sum();
        let shift = ((apart[1] - apart[0]).abs() + (arms[1] - arms[0]).abs()).element_sum();
        Self {
            centres: [inwards(0, apart[0]), inwards(1, apart[1])],
            arms: [inwards(0, arms[0]), inwards(1, arms[1])],
            radius: self.radius + target.motion.stray_seen_within(distance, shift),
        }
    }

    /// A box around it, given the anchor that it is relative to.
    #[inline(always)]
    pub fn bounds(&self, anchor: Vec3A) -> Bounds {
        let (centres, reach) = (self.centres, [self.arms[0].abs() + self.radius, self.arms[1].abs() + self.radius]);
        let (low, high) =
            ((centres[0] - reach[0]).min(centres[1] - reach[1]), (centres[0] + reach[0]).max(centres[1] + reach[1]));
        Bounds::between(anchor + low, anchor + high)
    }

    /// A bit for each box that it may touch. A NaN rules nothing out.
    #[inline(always)]
    pub fn near(&self, BoundsX4 { min, max }: &BoundsX4) -> u32 {
        let Self { centres, arms, radius } = *self;
        let reach = arms.map(|arm| arm.abs() + radius);
        let low = splat((centres[0] - reach[0]).min(centres[1] - reach[1]));
        let high = splat((centres[0] + reach[0]).max(centres[1] + reach[1]));
        let apart = each(|axis| min[axis].simd_gt(high[axis]) | low[axis].simd_gt(max[axis]));
        let apart = apart[0] | apart[1] | apart[2];
        if apart.all() {
            return 0;
        }

        // Look from each box towards the nearest point of the capsule as it is halfway.
        let (middle, arm) = ((centres[0] + centres[1]) * 0.5, (arms[0] + arms[1]) * 0.5);
        let (per_arm, middle, arm) = (splat(arm / (arm.length_squared() + 1e-30)), splat(middle), splat(arm));
        let on_capsule = |near: Vec3X4| {
            let along = dot(each(|it| near[it] - middle[it]), per_arm).fast_max(-f32x4::ONE).fast_min(f32x4::ONE);
            each(|it| middle[it] + arm[it] * along)
        };
        let on_box = |near: Vec3X4| each(|it| near[it].fast_max(min[it]).fast_min(max[it]));
        let (centre, half) = (each(|it| (min[it] + max[it]) * 0.5), each(|it| (max[it] - min[it]) * 0.5));
        let nearest = on_capsule(on_box(on_capsule(centre)));
        let foot = on_box(nearest);
        let way = each(|it| nearest[it] - foot[it]);

        let needed = dot(centre, way) + dot(half, each(|it| way[it].abs())) + (dot(way, way).sqrt() + 1e-15) * radius;
        let clears = |end: usize| (dot(splat(centres[end]), way) - dot(splat(arms[end]), way).abs()).simd_gt(needed);
        !(apart | (clears(0) & clears(1))).to_bitmask() & 0b1111
    }
}

/// Where a moving frame can be: a box around its origin, and one around each of its unit axes.
#[derive(Clone, Copy)]
pub(crate) struct FrameBounds {
    origin: Bounds,
    axes: [Bounds; 3],
}

impl FrameBounds {
    pub const EMPTY: Self = Self { origin: Bounds::EMPTY, axes: [Bounds::EMPTY; 3] };

    /// Of a path's last frame.
    pub fn of(path: &RoughPath) -> Self {
        let axis = |axis: Vec3| {
            let [first, last] = path.motion.ends.map(|frame| frame.rotation * Vec3A::from(axis));
            Bounds { min: first.min(last), max: first.max(last) }.grown(path.motion.direction_stray())
        };
        Self { origin: path.bounds_of(&path.motion.shape(&Envelope::POINT)), axes: Vec3::AXES.map(axis) }
    }

    #[inline(always)]
    pub fn merged(self, other: Self) -> Self {
        Self {
            origin: self.origin.merged(other.origin),
            axes: [0, 1, 2].map(|it| self.axes[it].merged(other.axes[it])),
        }
    }

    /// Around a shape that is fixed in the frame, if the frame's origin is `scale` times as far out.
    #[inline(always)]
    pub fn carry_capsule(&self, Envelope { offset, rounded, .. }: &Envelope, scale: f32) -> BakedCapsule {
        let (half, place) = (Vec3A::from(rounded.half), Vec3A::from(offset.translation));
        let (long, origin) = (longest_side(half), self.origin.scaled(scale));
        let way = rotate(offset.rotation, long);
        // Each is twice the middle of its box, and `spread` is the whole width.
        let (mut centre, mut arm, mut spread) = (origin.max + origin.min, Vec3A::ZERO, origin.max - origin.min);
        for (number, axis) in self.axes.iter().enumerate() {
            centre += (axis.max + axis.min) * place[number];
            arm += (axis.max + axis.min) * way[number];
            spread += (axis.max - axis.min) * (place[number].abs() + way[number].abs());
        }
        let radius = (half - long).length() + rounded.radius + spread.length() / 2.0;
        BakedCapsule { centre: centre / 2.0, arm: arm / 2.0, radius }
    }

    /// Around a box that is fixed in the frame, if the frame's origin is `scale` times as far out.
    #[inline(always)]
    pub fn carry(&self, carried: Bounds, scale: f32) -> Bounds {
        let Bounds { mut min, mut max } = self.origin.scaled(scale);
        for (number, axis) in self.axes.iter().enumerate() {
            let (near, far) = (carried.min[number], carried.max[number]);
            let corners = [axis.min * near, axis.min * far, axis.max * near, axis.max * far];
            min += corners[0].min(corners[1]).min(corners[2].min(corners[3]));
            max += corners[0].max(corners[1]).max(corners[2].max(corners[3]));
        }
        Bounds::between(min, max)
    }
}

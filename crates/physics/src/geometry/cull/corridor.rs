//! A box that slides along a line. It holds a ray or a moving shape, and finds what lies on the way, nearest first.

use glamx::{DMat3, DPose3, DVec3, Vec3A};
use wide::f32x4;

use super::bounds::Bounds;
use crate::bvh::{Aabb, Child, Corners, Tree};
use crate::geometry::motion::{Path, Sweep};
use crate::geometry::volumes::{VolumePath, VolumeShape};
use crate::model::Shape;

/// Places along a corridor are fractions of its shift, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor {
    pub from: DVec3,
    pub shift: DVec3,
    pub half: DVec3,
    per_shift: DVec3,
}

/// Is shown what lies in a corridor, roughly from the nearest to the farthest.
pub(crate) trait Visitor<T> {
    /// The fraction beyond which nothing is of interest any more. It is negative once nothing is.
    fn limit(&self) -> f64;

    /// Whether to look into a box that is in the corridor. `place` gives its pose and its half sides.
    #[inline]
    fn enters(&mut self, _place: impl FnOnce() -> (DPose3, DVec3)) -> bool {
        true
    }

    fn visit(&mut self, item: T);

    /// Visits the items of one leaf.
    #[inline]
    fn visit_leaf(&mut self, items: &[T])
    where
        T: Copy,
    {
        items.iter().for_each(|&item| self.visit(item));
    }
}

/// Stands in for infinity. Times zero, it is zero.
const VAST: f64 = 1e30;

impl Corridor {
    pub const EVERYWHERE: Self =
        Self { from: DVec3::ZERO, shift: DVec3::ZERO, half: DVec3::splat(1e100), per_shift: DVec3::splat(VAST) };

    #[inline]
    pub fn new(from: DVec3, shift: DVec3, half: DVec3) -> Self {
        Self { from, shift, half, per_shift: shift.recip().max(DVec3::splat(-VAST)).min(DVec3::splat(VAST)) }
    }

    /// Holds a shape all along its sweep.
    pub fn around(shape: &Shape, sweep: &Sweep) -> Self {
        let (shift, in_place) = sweep.without_shift();
        let bounds = VolumePath { shape: VolumeShape::Plain(shape), path: Path::new(in_place) }.bounds();
        let Self { from, half, .. } = Self::standing(bounds.unwrap_or_default());
        Self::new(from, shift, half)
    }

    /// A box that goes nowhere.
    pub fn standing(Bounds { min, max }: Bounds) -> Self {
        Self::new((min.as_dvec3() + max.as_dvec3()) / 2.0, DVec3::ZERO, (max.as_dvec3() - min.as_dvec3()) / 2.0)
    }

    /// Holds the same in the frame at `pose`.
    pub fn within(&self, pose: &DPose3) -> Self {
        let into = DMat3::from_quat(pose.rotation.conjugate());
        Self::new(into * (self.from - pose.translation), into * self.shift, into.abs() * self.half)
    }

    /// The stretch along which it meets the box with these corners.
    #[inline]
    pub fn crossing(&self, min: DVec3, max: DVec3) -> Option<(f64, f64)> {
        let low = (min - self.half - self.from) * self.per_shift;
        let high = (max + self.half - self.from) * self.per_shift;
        let (enter, leave) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
        (enter <= leave).then_some((enter, leave))
    }

    /// The corners of a box around a stretch of it.
    #[inline]
    pub fn corners_along(&self, (enter, leave): (f64, f64)) -> (DVec3, DVec3) {
        let (first, last) = (self.from + self.shift * enter, self.from + self.shift * leave);
        (first.min(last) - self.half, first.max(last) + self.half)
    }

    /// Whether it meets a box no later than `limit`.
    #[inline]
    pub fn meets(&self, Aabb { min, max }: Aabb, limit: f64) -> bool {
        self.crossing(min.as_dvec3(), max.as_dvec3()).is_some_and(|(enter, _)| enter <= limit)
    }

    /// Shows the visitor an item, if it meets that item's box soon enough.
    #[inline]
    pub fn visit_if_met(&self, aabb: Aabb, item: u32, visitor: &mut impl Visitor<u32>) {
        if self.meets(aabb, visitor.limit()) {
            visitor.visit(item);
        }
    }

    /// Shows the visitor the items in each leaf of the tree that it meets.
    #[inline]
    pub fn walk(&self, tree: &impl Tree, visitor: &mut impl Visitor<u32>) {
        let Some((root, extent)) = tree.root() else { return };
        let Some((start, _)) = self.crossing(extent.min.as_dvec3(), extent.max.as_dvec3()) else { return };
        // The tree is walked in single precision, so start where it does, and pad the corridor by the rounding.
        let origin = (self.from + self.shift * start).as_vec3a();
        let half = self.half.min(DVec3::splat(f64::from(f32::MAX) / 2.0)).as_vec3a();
        let half = half + (origin.abs() + half) * 4e-7;
        let (per_shift, lanes) = (self.per_shift.as_vec3a(), |vector: Vec3A| vector.to_array().map(f32x4::splat));
        let ahead = half.copysign(per_shift);
        let probe = Probe {
            front: lanes(origin + ahead),
            back: lanes(origin - ahead),
            per_shift: lanes(per_shift),
            backwards: lanes(per_shift).map(|rate| rate.simd_lt(f32x4::ZERO)),
            start,
        };
        probe.descend(tree, root, visitor);
    }
}

/// A corridor, made ready to be tested against four boxes at once.
struct Probe {
    /// Its leading and its trailing corner at `start`.
    front: [f32x4; 3],
    back: [f32x4; 3],
    per_shift: [f32x4; 3],
    /// For each axis, whether it reaches a box's highest corner first.
    backwards: [f32x4; 3],
    start: f64,
}

impl Probe {
    /// Covers the rounding of the fractions.
    const SLACK: f32 = 1.0 + 1e-6;

    #[inline]
    fn limit(&self, visitor: &impl Visitor<u32>) -> f32 {
        (visitor.limit() - self.start) as f32 * Self::SLACK
    }

    fn descend(&self, tree: &impl Tree, mut node: u32, visitor: &mut impl Visitor<u32>) {
        'nodes: loop {
            let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(self.limit(visitor)));
            let corners = tree.corners(node);
            for (axis, backwards) in self.backwards.into_iter().enumerate() {
                let (low, high) = (corners[0][axis], corners[1][axis]);
                let (near, far) = (backwards.select(high, low), backwards.select(low, high));
                enter = enter.fast_max((near - self.front[axis]) * self.per_shift[axis]);
                leave = leave.fast_min((far - self.back[axis]) * self.per_shift[axis]);
            }
            let met = enter.simd_le(leave * Self::SLACK);
            let lanes = met.to_bitmask();
            let (keys, count) = match lanes & lanes.wrapping_sub(1) {
                0 if lanes == 0 => return,
                0 => ([lanes.trailing_zeros(); 4], 1),
                _ => {
                    // Floats that are not negative are in the order of their bits. The two lowest make room for the
                    // lane.
                    let bits = met.select(enter.abs(), f32x4::splat(f32::INFINITY)).to_array().map(f32::to_bits);
                    (
                        sorted([0, 1, 2, 3].map(|lane| bits[lane as usize] & !3 | lane)),
                        COUNTS[lanes as usize % 16].into(),
                    )
                }
            };
            keys.into_iter().take(count).for_each(|key| tree.prefetch(node, (key & 3) as usize));
            for (place, key) in keys.into_iter().enumerate().take(count) {
                let lane = (key & 3) as usize;
                if place > 0 && f32::from_bits(key & !3) > self.limit(visitor) {
                    return;
                }
                match tree.child(node, lane) {
                    Child::Leaf([]) => {}
                    _ if !visitor.enters(|| place_of(&corners, lane)) => {}
                    Child::Leaf(items) => visitor.visit_leaf(items),
                    Child::Node(last) if place + 1 == count => {
                        node = last;
                        continue 'nodes;
                    }
                    Child::Node(child) => self.descend(tree, child, visitor),
                }
            }
            return;
        }
    }
}

/// How many bits each of these numbers has. The oldest x86-64 has no instruction for that.
const COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// Sorts with no branch.
#[inline(always)]
fn sorted([a, b, c, d]: [u32; 4]) -> [u32; 4] {
    let (a, b, c, d) = (a.min(b), a.max(b), c.min(d), c.max(d));
    let (second, third) = (a.max(c), b.min(d));
    [a.min(c), second.min(third), second.max(third), b.max(d)]
}

fn place_of(corners: &Corners, lane: usize) -> (DPose3, DVec3) {
    // A packed corner can be rounded up to infinity.
    let corner =
        |corner: [f32x4; 3]| Vec3A::from(corner.map(|lanes| lanes.to_array()[lane])).min(Vec3A::MAX).as_dvec3();
    place_between(corner(corners[0]), corner(corners[1]))
}

/// The pose and the half sides of the box with these corners.
#[inline]
pub(crate) fn place_between(min: DVec3, max: DVec3) -> (DPose3, DVec3) {
    (DPose3::from_translation((min + max) / 2.0), (max - min) / 2.0)
}

impl Corridor {
    /// Shows the visitor the numbers of a forest's boxes that are in it.
    pub fn walk_forest(&self, forest: &crate::bvh::Forest, visitor: &mut impl Visitor<u32>) {
        forest.trees().iter().for_each(|tree| self.walk(tree, visitor));
        forest.loose().iter().for_each(|item| self.visit_if_met(item.aabb(), item.number(), visitor));
    }
}

/// A [`Visitor`] that is shown everything in a corridor.
pub(crate) struct Each<F>(pub F);

impl<F: FnMut(u32)> Visitor<u32> for Each<F> {
    fn limit(&self) -> f64 {
        1.0
    }

    fn visit(&mut self, number: u32) {
        self.0(number);
    }
}

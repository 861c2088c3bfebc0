//! Rules out the triangles of a leaf that a corridor passes by, four at once and in single precision.
//!
//! Seen along the corridor, its middle is on the same side of all three edges of a triangle that it goes through. So
//! one that is clearly to the left of one edge and to the right of another is a miss. The rest get the exact test.

use glamx::{DPose3, DVec3, Vec3};
use wide::f32x4;

use super::collection::Element;
use crate::geometry::cull::corridor::{Corridor, Visitor};
use crate::model::Triangles;

/// Covers the rounding of all that is worked out here, as a share of the distances involved.
const ROUNDING: f32 = 2e-6;

/// Beyond this a product may have overflowed.
const VAST: f32 = 1e30;

/// A vector for each of four triangles, as its X, Y and Z.
type Four = [f32x4; 3];

/// Turns the numbers in a mesh's tree into triangles.
pub(super) struct Sieve<'a, V> {
    triangles: Triangles<'a>,
    corridor: &'a Corridor,
    visitor: &'a mut V,
}

impl<'a, V> Sieve<'a, V> {
    #[inline]
    pub fn new(triangles: Triangles<'a>, corridor: &'a Corridor, visitor: &'a mut V) -> Self {
        Self { triangles, corridor, visitor }
    }

    /// A bit for each triangle that is surely missed.
    #[inline]
    fn misses(&self, corners: &[[Vec3; 3]; 4]) -> u32 {
        let Corridor { from, shift, half, .. } = self.corridor;
        let (from, way) = (from.as_vec3(), shift.as_vec3());
        let gathered = |corner: usize| {
            let [p, q, r, s] = [corners[0][corner], corners[1][corner], corners[2][corner], corners[3][corner]];
            [[p.x, q.x, r.x, s.x].into(), [p.y, q.y, r.y, s.y].into(), [p.z, q.z, r.z, s.z].into()]
        };
        let (a, b, c, origin) = (gathered(0), gathered(1), gathered(2), splat(from));
        let width = f32x4::splat(half.length() as f32 + ROUNDING * from.abs().element_sum());
        let (mut is_left, mut is_right) = (f32x4::ZERO, f32x4::ZERO);
        for (start, end) in [(a, b), (b, c), (c, a)] {
            let (arm, edge) = (minus(start, origin), minus(end, start));
            let side = volume(splat(way), arm, edge);
            let doubt = (width + size(arm) * ROUNDING) * size(edge) * way.abs().element_sum();
            let is_sound = doubt.simd_lt(f32x4::splat(VAST)) & doubt.simd_gt(f32x4::splat(VAST.recip()));
            (is_left, is_right) =
                (is_left | (side.simd_gt(doubt) & is_sound), is_right | (side.simd_lt(-doubt) & is_sound));
        }
        (is_left & is_right).to_bitmask()
    }
}

impl<'e, V: Visitor<Element<'e>>> Visitor<u32> for Sieve<'_, V> {
    #[inline]
    fn limit(&self) -> f64 {
        self.visitor.limit()
    }

    #[inline]
    fn enters(&mut self, place: impl FnOnce() -> (DPose3, DVec3)) -> bool {
        self.visitor.enters(place)
    }

    #[inline]
    fn visit(&mut self, number: u32) {
        self.visitor.visit(Element::Triangle(self.triangles.corners(number), number));
    }

    #[inline(never)]
    fn visit_leaf(&mut self, numbers: &[u32]) {
        let of = |lane: usize| self.triangles.corners(numbers[lane.min(numbers.len() - 1)]);
        let corners = [of(0), of(1), of(2), of(3)];
        let mut left = !self.misses(&corners) & ((1 << numbers.len()) - 1);
        while left != 0 {
            let lane = left.trailing_zeros() as usize;
            self.visitor.visit(Element::Triangle(corners[lane], numbers[lane]));
            left &= left - 1;
        }
    }
}

#[inline(always)]
fn splat(vector: Vec3) -> Four {
    [f32x4::splat(vector.x), f32x4::splat(vector.y), f32x4::splat(vector.z)]
}

#[inline(always)]
fn minus(a: Four, b: Four) -> Four {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// At least its length.
#[inline(always)]
fn size([x, y, z]: Four) -> f32x4 {
    x.abs() + y.abs() + z.abs()
}

/// The triple product.
#[inline(always)]
fn volume(a: Four, b: Four, c: Four) -> f32x4 {
    a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0])
}

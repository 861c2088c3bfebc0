//! Axis-aligned boxes, as trees are built of them.

use glamx::Vec3A;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Aabb {
    /// A box that holds nothing.
    fn default() -> Self {
        Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY }
    }
}

impl Aabb {
    #[inline]
    pub fn around(points: impl IntoIterator<Item = impl Into<Vec3A>>) -> Self {
        let point = |at: Vec3A| Self { min: at, max: at };
        points.into_iter().fold(Self::default(), |all, at| all.merged(point(at.into())))
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(super) fn half_area(&self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }
}

/// A box and its number, packed so that sorting them moves little.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AabbItem {
    min: [f32; 3],
    number: u32,
    max: [f32; 3],
}

impl AabbItem {
    #[inline]
    pub fn new(number: u32, Aabb { min, max }: Aabb) -> Self {
        Self { min: min.to_array(), number, max: max.to_array() }
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        Aabb { min: self.min.into(), max: self.max.into() }
    }

    /// Twice the centre, along one axis.
    #[inline]
    pub(super) fn place(&self, axis: usize) -> f32 {
        self.min[axis] + self.max[axis]
    }
}

//! Keys over time, and the values between them.

use std::sync::Arc;

use glamx::{Quat, Vec3, Vec4};

use crate::error::{Problem, Result};
use crate::slerp::{slerp, unit};

/// How a [`Track`] goes from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each key holds until the next.
    Step,
    /// A straight line, or the shortest arc for a rotation.
    Linear,
    /// A Hermite spline. Each key has three values: the tangent in, the value, and the tangent out.
    Cubic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

/// Where a time lies among the keys of a track.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Span {
    /// Before the first key or after the last, where this one holds.
    At(usize),
    /// This fraction of the way from the `previous` key to the next, which is so many `seconds` later.
    After { previous: usize, seconds: f32, fraction: f32 },
}

/// The keys of one property of one node in a clip. Times are in seconds, and never go back.
#[derive(Clone, Debug)]
pub struct Track {
    pub(crate) node: usize,
    pub(crate) property: Property,
    pub(crate) interpolation: Interpolation,
    pub(crate) times: Arc<[f32]>,
    /// Four numbers a value for a rotation, and otherwise three.
    pub(crate) numbers: Arc<[f32]>,
}

impl Track {
    /// Keys for a node's position, relative to its parent.
    pub fn translation(node: usize, interpolation: Interpolation, times: &[f32], values: &[Vec3]) -> Self {
        let numbers = values.iter().flat_map(Vec3::to_array).collect();
        Self { node, property: Property::Translation, interpolation, times: times.into(), numbers }
    }

    /// Keys for a node's rotation, relative to its parent.
    pub fn rotation(node: usize, interpolation: Interpolation, times: &[f32], values: &[Quat]) -> Self {
        let numbers = values.iter().flat_map(|value| value.to_array()).collect();
        Self { node, property: Property::Rotation, interpolation, times: times.into(), numbers }
    }

    /// Keys for a node's scale. They are never played, but give a warning if they change it.
    pub fn scale(node: usize, interpolation: Interpolation, times: &[f32], values: &[Vec3]) -> Self {
        Self { property: Property::Scale, ..Self::translation(node, interpolation, times, values) }
    }

    fn width(&self) -> usize {
        if self.property == Property::Rotation { 4 } else { 3 }
    }

    fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    #[inline]
    fn value(&self, index: usize) -> Vec4 {
        let numbers = &self.numbers[index * self.width()..];
        if self.width() == 4 { Vec4::from_slice(numbers) } else { Vec3::from_slice(numbers).extend(0.0) }
    }

    #[inline]
    fn key(&self, key: usize) -> Vec4 {
        self.value(key * self.values_per_key() + self.values_per_key() / 2)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Vec4> {
        (0..self.times.len()).map(|key| self.key(key))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (keys, values) = (self.times.len(), self.numbers.len() / self.width());
        let fault = if keys == 0 || values != keys * self.values_per_key() {
            format!("has {keys} times for {values} values")
        } else if !self.times.iter().chain(&*self.numbers).all(|number| number.is_finite()) {
            "holds a number that is not finite".to_owned()
        } else if !self.times.is_sorted() {
            "has times that go backwards".to_owned()
        } else if self.property == Property::Rotation && self.keys().any(|key| key.try_normalize().is_none()) {
            "holds a rotation with no usable length".to_owned()
        } else {
            return Ok(());
        };
        Err(Problem::malformed(fault))
    }

    /// Its value, if that is the same at all times. A spline's tangents can move it between equal keys.
    pub(crate) fn constant(&self) -> Option<Vec4> {
        let first = self.key(0);
        (self.interpolation != Interpolation::Cubic && self.keys().all(|key| key == first)).then_some(first)
    }

    /// The value at a time, for a track that has been checked. The first and last keys hold beyond the ends.
    pub(crate) fn sample(&self, time: f32) -> Vec4 {
        self.value_in(self.span_at(time))
    }

    pub(crate) fn span_at(&self, time: f32) -> Span {
        let next = self.times.partition_point(|&key| key <= time);
        let previous = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return Span::At(previous);
        }
        let seconds = self.times[next] - self.times[previous];
        Span::After { previous, seconds, fraction: (time - self.times[previous]) / seconds }
    }

    /// The value in a span of its times. A rotation need not have unit length.
    #[inline(always)]
    pub(crate) fn value_in(&self, span: Span) -> Vec4 {
        let (previous, seconds, t) = match span {
            Span::At(key) => return self.key(key),
            Span::After { previous, seconds, fraction } => (previous, seconds, fraction),
        };
        let (from, to) = (self.key(previous), self.key(previous + 1));
        let is_rotation = self.property == Property::Rotation;
        let value = match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if is_rotation => slerp(unit(from), unit(to), t).into(),
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::Cubic => {
                let [leaving, arriving] = [2, 3].map(|tangent| self.value(3 * previous + tangent) * seconds);
                let value =
                    from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t);
                // A spline can pass through the zero quaternion.
                if is_rotation { value.try_normalize().unwrap_or(from) } else { value }
            }
        };
        // Large keys or times can overflow.
        if value.is_finite() { value } else { from }
    }
}

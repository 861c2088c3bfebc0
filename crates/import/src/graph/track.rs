//! Keys over time, and the values between them.

use std::sync::Arc;

use glamx::{Quat, Vec3, Vec4};

use crate::error::{Problem, Result};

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

    fn value(&self, index: usize) -> Vec4 {
        let numbers = &self.numbers[index * self.width()..];
        if self.width() == 4 { Vec4::from_slice(numbers) } else { Vec3::from_slice(numbers).extend(0.0) }
    }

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

    /// The value at a time, for a track that has been checked. The first and last keys hold beyond the ends.
    pub(crate) fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let previous = next.saturating_sub(1);
        let from = self.key(previous);
        if next == 0 || next == self.times.len() {
            return from;
        }
        let span = self.times[next] - self.times[previous];
        let (to, t) = (self.key(next), (time - self.times[previous]) / span);
        let value = match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation => {
                Quat::from_vec4(from.normalize()).slerp(Quat::from_vec4(to.normalize()), t).into()
            }
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.value(3 * previous + 2) * span, self.value(3 * next) * span);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)
            }
        };
        // A spline can pass through the zero quaternion, or overflow.
        let usable = if self.property == Property::Rotation { value.try_normalize() } else { Some(value) };
        usable.filter(|value| value.is_finite()).unwrap_or(from)
    }
}

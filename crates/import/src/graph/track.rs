//! Keys over time, and the values between them.

use std::sync::Arc;

use glamx::{DMat3, Quat, Vec3, Vec4};

use super::SceneNode;
use crate::error::{Problem, Result};
use crate::math::slerp;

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

    /// Keys for a node's scale, which moves the nodes under it and sizes the parts on them all.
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

    /// Whether any key differs from how the node rests.
    pub(crate) fn leaves_rest(&self, node: &SceneNode) -> bool {
        self.keys().any(|key| {
            let vector = key.truncate().as_dvec3();
            let slack = 1e-3 * vector.abs().max_element();
            match self.property {
                Property::Scale => !DMat3::from_diagonal(vector).abs_diff_eq(node.stretch, slack),
                Property::Translation => !vector.abs_diff_eq(node.pose.translation.as_dvec3(), slack + 1e-5),
                Property::Rotation => {
                    Quat::from_vec4(key.normalize()).as_dquat().dot(node.rotation()).abs() < 1.0 - 1e-6
                }
            }
        })
    }

    /// The value at a time, for a track that has been checked. The first and last keys hold beyond the ends.
    /// A rotation need not have unit length.
    pub(crate) fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let previous = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.key(previous);
        }
        let seconds = self.times[next] - self.times[previous];
        let t = (time - self.times[previous]) / seconds;
        let (from, to) = (self.key(previous), self.key(previous + 1));
        let is_rotation = self.property == Property::Rotation;
        let value = match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if is_rotation => slerp(Quat::from_vec4(from), Quat::from_vec4(to), t).into(),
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

//! Joins the motion of single steps into keys. What holds still gets none.

use hitmask_physics::{Pose3, Quat, Vec3};

use super::finite;
use crate::format::{Channels, Keys};

/// Keys that are given in order of time.
pub struct KeyList<T>(pub Vec<(f32, T)>);

#[derive(Default)]
pub struct ChannelLists {
    positions: KeyList<Vec3>,
    rotations: KeyList<Quat>,
    sizes: KeyList<Vec3>,
}

impl<T> Default for KeyList<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + PartialEq> KeyList<T> {
    /// Has it go from one value to another. Until then it holds the last that it was given.
    pub fn add(&mut self, [from, until]: [f32; 2], [first, last]: [T; 2]) {
        let held = self.0.last().copied();
        if first == last && held.is_some_and(|(_, value)| value == first) {
            return;
        }
        self.0.extend(held.filter(|&(time, _)| time < from).map(|(_, value)| (from, value)));
        self.0.extend(held.is_none_or(|(_, value)| value != first).then_some((from, first)));
        self.0.extend((first != last).then_some((until, last)));
    }
}

impl ChannelLists {
    pub fn add(&mut self, times: [f32; 2], poses: [Pose3; 2]) {
        self.positions.add(times, poses.map(|pose| pose.translation));
        self.rotations.add(times, poses.map(|pose| pose.rotation));
    }

    pub fn add_sizes(&mut self, times: [f32; 2], sizes: [Vec3; 2]) {
        self.sizes.add(times, sizes);
    }

    pub fn finish(self) -> Channels {
        channels(&self.positions.0, &self.rotations.0, &self.sizes.0)
    }
}

pub fn channels(positions: &[(f32, Vec3)], rotations: &[(f32, Quat)], sizes: &[(f32, Vec3)]) -> Channels {
    Channels {
        position: keys(positions, Vec3::to_array),
        rotation: keys(rotations, Quat::to_array),
        size: keys(sizes, Vec3::to_array).filter(|_| sizes.iter().any(|key| key.1 != Vec3::ONE)),
    }
}

fn keys<T, const N: usize>(list: &[(f32, T)], numbers: fn(&T) -> [f32; N]) -> Option<Keys> {
    let (times, values) = (list.iter().map(|key| key.0), list.iter().flat_map(|key| numbers(&key.1)));
    (!list.is_empty()).then(|| Keys { times: times.collect(), values: values.map(finite).collect() })
}

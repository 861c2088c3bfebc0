//! Poses that trees pass through within the coming step.
//! Only strokes follow them: all else moves by one arc for each bone.

use glamx::Pose3;

use super::Bones;
use super::track::pose_between;
use crate::checksum::{Checksum, Summed};
use crate::handle::{NodeId, VolumeSlot};

#[derive(Clone, Default)]
pub(crate) struct Keys {
    /// By volume, and then by fraction.
    keys: Vec<Key>,
    poses: Vec<Pose3>,
}

#[derive(Clone, Copy)]
struct Key {
    tree: VolumeSlot,
    fraction: f32,
    /// Where its poses start, and how many there are.
    first: usize,
    count: usize,
}

impl Keys {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.poses.clear();
    }

    /// Follow the last with [`finish`](Self::finish).
    pub fn add(&mut self, tree: VolumeSlot, fraction: f32, poses: &[Pose3]) {
        self.keys.push(Key { tree, fraction, first: self.poses.len(), count: poses.len() });
        self.poses.extend_from_slice(poses);
    }

    pub fn finish(&mut self) {
        self.keys.sort_unstable_by_key(|key| (key.tree, key.fraction.to_bits(), key.first));
    }

    /// A node's poses at two fractions of the step. `None` if its tree has no keys, or has been replaced since.
    pub(super) fn during(&self, bones: &Bones, tree: VolumeSlot, node: NodeId, span: [f32; 2]) -> Option<[Pose3; 2]> {
        let keys = &self.keys
            [self.keys.partition_point(|key| key.tree < tree)..self.keys.partition_point(|key| key.tree <= tree)];
        keys.first().filter(|key| key.count == bones.end().len())?;
        let pose_of = |key: &Key| (key.fraction, self.poses[key.first + node.index()]);
        Some(span.map(|fraction| {
            let next = keys.partition_point(|key| key.fraction < fraction);
            let (from, before) =
                next.checked_sub(1).map_or((0.0, bones.start()[node.index()]), |it| pose_of(&keys[it]));
            let (until, after) = keys.get(next).map_or((1.0, bones.end()[node.index()]), pose_of);
            pose_between(&[before, after], if until > from { (fraction - from) / (until - from) } else { 1.0 })
        }))
    }
}

impl Summed for Keys {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(self.keys.iter().map(|key| (key.tree, key.fraction))).add_all(&self.poses);
    }
}

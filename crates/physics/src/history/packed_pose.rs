//! The poses of one volume at one end of a step, packed: most of a history's memory is these.

use std::sync::Arc;

use glamx::{Pose3, Quat, Vec4};

use crate::model::VolumeTree;

/// Its rows are, in turn: a rotation and a position for each link of the volume's chain; a rotation for each joint of
/// its tree; and, with the node's number in W, the position of each joint that is not where it rests. Clips mostly just
/// turn joints.
#[derive(Clone, PartialEq)]
pub(crate) struct PackedPose(Arc<[Vec4]>);

impl PackedPose {
    /// It shares the memory of `like`, if that is the same. `bones` are a tree, the joints to pack, and each node's
    /// pose. `rows` is scratch memory.
    pub fn new<'a>(
        links: impl Iterator<Item = &'a Pose3>,
        bones: Option<(&VolumeTree, impl Iterator<Item = usize> + Clone, &[Pose3])>,
        like: Option<&Self>,
        rows: &mut Vec<Vec4>,
    ) -> Self {
        rows.clear();
        rows.extend(links.flat_map(|link| [link.rotation.into(), link.translation.extend(0.0)]));
        if let Some((tree, joints, poses)) = bones {
            rows.extend(joints.clone().map(|node| Vec4::from(poses[node].rotation)));
            let shifted = joints.filter(|&node| poses[node].translation != tree.rest_poses()[node].translation);
            rows.extend(shifted.map(|node| poses[node].translation.extend(node as f32)));
        }
        like.filter(|like| *like.0 == **rows).cloned().unwrap_or_else(|| Self(rows.as_slice().into()))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0) + 2 * size_of::<usize>()
    }

    pub fn link(&self, number: usize) -> Pose3 {
        Pose3::from_parts(self.0[2 * number + 1].truncate(), Quat::from_vec4(self.0[2 * number]))
    }

    /// For two that have so many links each.
    pub fn has_same_bones(&self, other: &Self, links: usize) -> bool {
        self.0[2 * links..] == other.0[2 * links..]
    }

    /// Lists the nodes' poses, given how many links come before them and which joints were packed. The rest are at rest.
    pub fn unpack_bones(
        &self,
        links: usize,
        (tree, joints): (&VolumeTree, impl Iterator<Item = usize>),
        poses: &mut Vec<Pose3>,
    ) {
        tree.rest_poses().clone_into(poses);
        let mut rows = self.0[2 * links..].iter();
        joints.zip(&mut rows).for_each(|(node, &turn)| poses[node].rotation = Quat::from_vec4(turn));
        rows.for_each(|shift| poses[shift.w as usize].translation = shift.truncate());
    }
}

//! Turns the `Transform`s of bones into the poses of a tree.

use std::sync::Arc;

use bevy_math::Vec3;
use bevy_transform::components::Transform;
use hitmask::{NodeId, Pose3, mirrored_pose};

use crate::assets::Figure;
use crate::flat::flattened_if;

/// A figure as one entity shows it.
#[derive(Clone)]
pub(crate) struct Skeleton {
    pub figure: Arc<Figure>,
    pub is_mirrored: bool,
    /// Whether it carries 2D shapes, so that its bones stay in the plane.
    pub is_flat: bool,
}

impl Skeleton {
    /// A node's pose under its parent, and how many times its scale at rest it has. `None` if either is not finite.
    #[inline]
    pub fn local(&self, node: NodeId, transform: &Transform) -> Option<(Pose3, Vec3)> {
        let (model, transform) = (&self.figure.model, flattened_if(self.is_flat, transform));
        let pose = self.as_shown(model.local_pose(node, transform.translation, transform.rotation)?);
        let is_finite = pose.translation.is_finite() && pose.rotation.is_finite() && transform.scale.is_finite();
        is_finite.then_some((pose, model.local_scale(node, transform.scale)?))
    }

    pub fn rest(&self, node: NodeId) -> Pose3 {
        self.as_shown(self.figure.model.tree().rest_poses()[node.index()])
    }

    #[inline]
    fn as_shown(&self, pose: Pose3) -> Pose3 {
        if self.is_mirrored { mirrored_pose(&pose) } else { pose }
    }
}

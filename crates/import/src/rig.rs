//! Takes the scale out of a graph.
//!
//! A volume tree's nodes are rigid. So each node's transform into the model is split into a rigid frame, which
//! clips move, and a stretch, which is baked into the node's shapes and its children's positions once.

use glamx::{DAffine3, DMat3, DPose3, DQuat, Mat3, Pose3, Quat, Vec3};

use crate::error::{Problem, Result};
use crate::graph::{SceneGraph, SceneNode};
use crate::limits;
use crate::math::{affine, columns, is_uniform, narrow, nearest_rotation};

/// One node in the rest pose.
#[derive(Clone, Debug)]
pub(crate) struct Rest {
    /// The node's rigid frame in the model.
    pub frame: DPose3,
    /// Takes the node's own space into its rigid frame.
    pub stretch: DMat3,
    pub link: Link,
}

impl Rest {
    /// Takes the node's own space into the model.
    pub fn transform(&self) -> DAffine3 {
        affine(&self.frame) * DAffine3::from_mat3(self.stretch)
    }
}

/// Turns a node's position and rotation as its file has them into a pose in its parent's rigid frame.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub parent_stretch: Mat3,
    /// Under a mirror a node turns the other way. These two wrap its rotation to say so.
    before: Quat,
    after: Quat,
    pub rest: Pose3,
}

impl Link {
    /// Whether the scale above the node differs by direction, so that the node changes shape as it turns.
    pub fn is_uneven(&self) -> bool {
        !is_uniform(&self.parent_stretch.as_dmat3())
    }

    pub fn position(&self, translation: Vec3) -> Vec3 {
        self.parent_stretch * translation
    }

    pub fn rotation(&self, rotation: Quat) -> Quat {
        (self.before * rotation * self.after).normalize()
    }
}

/// The rest pose of every node of a checked graph, with the whole model scaled.
pub(crate) fn rest_pose(graph: &SceneGraph, scale: f64) -> Result<Vec<Rest>> {
    let mut rests: Vec<Rest> = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        let rest = match node.parent {
            Some(parent) => rest_under(node, &rests[parent].frame, &rests[parent].stretch),
            None => rest_under(node, &DPose3::IDENTITY, &(DMat3::IDENTITY * scale)),
        };
        let sizes = columns(&rest.stretch).into_iter().chain([rest.frame.translation]);
        check_reach(sizes.map(|size| size.length()), "its position or scale").map_err(|p| p.in_node(&node.name))?;
        rests.push(rest);
    }
    Ok(rests)
}

fn rest_under(node: &SceneNode, parent_frame: &DPose3, parent_stretch: &DMat3) -> Rest {
    let rotation = node.rotation();
    let local = DPose3::from_parts(*parent_stretch * node.pose.translation.as_dvec3(), rotation);
    let turn = DMat3::from_quat(rotation);
    let mirror: DQuat = nearest_rotation(parent_stretch);
    let link = Link {
        parent_stretch: parent_stretch.as_mat3(),
        before: mirror.as_quat(),
        after: (rotation.inverse() * mirror.inverse() * rotation).as_quat(),
        rest: narrow(&local),
    };
    Rest { frame: *parent_frame * local, stretch: turn.transpose() * *parent_stretch * turn * node.stretch, link }
}

/// Refuses lengths whose squares and products would overflow in the tests for touches.
pub(crate) fn check_reach(lengths: impl IntoIterator<Item = f64>, what: &str) -> Result<()> {
    if lengths.into_iter().all(|length| length.abs() <= limits::METRES) {
        Ok(())
    } else {
        Err(Problem::over_limit(what, format_args!("{:e} metres", limits::METRES)))
    }
}

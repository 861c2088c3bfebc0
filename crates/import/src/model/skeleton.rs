//! The skeleton that clips are played on.
//!
//! A scale that a clip changes, or an uneven one above a bone that turns, *deforms* what is under it: lengths change
//! with time. For those nodes the whole chain of transforms is worked out, which keeps every joint where a renderer
//! draws it.

use std::sync::Arc;

use glamx::{DAffine3, DMat3, DPose3, DQuat, DVec3, Pose3, Quat, Vec3};

use crate::graph::{Property, SceneNode, Track};
use crate::layout::Layout;
use crate::math::{columns, narrow, nearest_rotation};
use crate::rig::Link;

/// A scale of zero leaves a node no rotation, so it is taken as this. That is still too small to be hit.
const LEAST_SCALE: f64 = 1e-6;

/// What turns a clip's keys into the poses of one tree. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Skeleton {
    /// These two have one for each place.
    pub links: Arc<[Link]>,
    joints: Arc<[Joint]>,
}

#[derive(Debug)]
struct Joint {
    /// Its `parent` is a place in the tree.
    node: SceneNode,
    /// Takes the rotation nearest to the node's transform to that of its rigid frame.
    correction: DQuat,
    /// Undoes the stretch that is baked into its shapes.
    unstretch: DMat3,
}

/// A node at one time of a clip.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// Relative to its parent.
    pub pose: Pose3,
    /// How many times as large as at rest its shapes are, along each of its axes.
    pub size: Vec3,
}

impl Skeleton {
    pub fn new(layout: &Layout) -> Self {
        let joint = |place: usize| {
            let (source, rest) = (&layout.graph.nodes[layout.kept[place]], layout.rest(place));
            let node = SceneNode {
                parent: layout.parent(place),
                stretch: source.stretch,
                ..SceneNode::new("").at(source.pose)
            };
            let correction = nearest_rotation(&rest.transform().matrix3).inverse() * rest.frame.rotation;
            Joint { node, correction, unstretch: rest.stretch.try_inverse().unwrap_or(DMat3::NAN) }
        };
        let links = layout.kept.iter().map(|&node| layout.rests[node].link.clone()).collect();
        Self { links, joints: (0..layout.kept.len()).map(joint).collect() }
    }

    /// A node's own scale in its file, without signs.
    pub(super) fn rest_scale(&self, place: usize) -> Option<Vec3> {
        Some(DVec3::from_array(columns(&self.joints.get(place)?.node.stretch).map(DVec3::length)).as_vec3())
    }

    /// For each place, whether these tracks deform it.
    pub(super) fn deformed_by(&self, tracks: &[Track]) -> Vec<bool> {
        let mut is_deformed = vec![false; self.links.len()];
        for track in tracks {
            let is_skewed = track.property == Property::Rotation && self.links[track.node].is_uneven();
            is_deformed[track.node] |= is_skewed || track.property == Property::Scale;
        }
        for (place, joint) in self.joints.iter().enumerate() {
            is_deformed[place] |= joint.node.parent.is_some_and(|parent| is_deformed[parent]);
        }
        is_deformed
    }

    /// Every node at a time of some tracks, which are in the order of their nodes.
    pub(super) fn sample(&self, tracks: &[Track], time: f32) -> Vec<Placed> {
        let mut in_model: Vec<(DAffine3, DPose3)> = Vec::with_capacity(self.joints.len());
        let mut tracks = tracks.iter().peekable();
        let place = |(place, Joint { node, correction, unstretch }): (usize, &Joint)| {
            let (mut translation, mut rotation, mut stretch) =
                (node.pose.translation, node.pose.rotation, node.stretch);
            while let Some(track) = tracks.next_if(|track| track.node == place) {
                let value = track.sample(time);
                match track.property {
                    Property::Translation => translation = value.truncate(),
                    Property::Rotation => rotation = Quat::from_vec4(value),
                    Property::Scale => {
                        let scale = value.truncate().as_dvec3();
                        stretch = DMat3::from_diagonal(scale.abs().max(DVec3::splat(LEAST_SCALE)).copysign(scale));
                    }
                }
            }
            // The importer's scale stands above the roots.
            let above_root = || (DAffine3::from_mat3(self.links[place].parent_stretch.as_dmat3()), DPose3::IDENTITY);
            let (above, parent_frame) = node.parent.map_or_else(above_root, |parent| in_model[parent]);
            let linear = DMat3::from_quat(rotation.as_dquat().normalize()) * stretch;
            let transform = above * DAffine3::from_mat3_translation(linear, translation.as_dvec3());
            let frame = DPose3::from_parts(transform.translation, nearest_rotation(&transform.matrix3) * *correction);
            in_model.push((transform, frame));
            let size = DVec3::from_array(columns(&(transform.matrix3 * *unstretch)).map(DVec3::length)).as_vec3();
            // What is flat at rest has no size to compare with, and rounding is no change.
            let is_changed = size.is_finite() && !size.abs_diff_eq(Vec3::ONE, 1e-5);
            Placed { pose: narrow(&(parent_frame.inverse() * frame)), size: if is_changed { size } else { Vec3::ONE } }
        };
        self.joints.iter().enumerate().map(place).collect()
    }
}

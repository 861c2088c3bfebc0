//! The skeleton that clips are played on.
//!
//! A bone under an uneven scale changes length as it turns, so its children's offsets cannot be baked. The whole chain
//! of transforms is worked out for each sample instead, which keeps every joint where a renderer draws it.

use std::sync::Arc;

use glamx::{DAffine3, DPose3, DQuat, Pose3, Quat};

use crate::graph::{Property, SceneNode, Track};
use crate::layout::Layout;
use crate::math::{narrow, nearest_rotation};
use crate::rig::Link;

/// What turns a clip's keys into the poses of one tree. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skeleton {
    /// One for each place.
    pub links: Arc<[Link]>,
    /// Present if any node is under an uneven scale.
    pub(super) skewed: Option<Arc<Skewed>>,
}

impl Skeleton {
    pub fn new(layout: &Layout) -> Self {
        let links: Arc<[Link]> = layout.kept.iter().map(|&node| layout.rests[node].link.clone()).collect();
        Self { skewed: links.iter().any(Link::is_uneven).then(|| Arc::new(Skewed::new(layout))), links }
    }
}

#[derive(Debug)]
struct Joint {
    /// Its `parent` is a place in the tree.
    node: SceneNode,
    /// Takes the rotation nearest to the node's transform to that of its rigid frame.
    correction: DQuat,
}

#[derive(Debug)]
pub(super) struct Skewed {
    /// The importer's scale, which stands above the roots.
    above_roots: DAffine3,
    joints: Vec<Joint>,
}

impl Skewed {
    fn new(layout: &Layout) -> Self {
        let joint = |place: usize| {
            let (source, rest) = (&layout.graph.nodes[layout.kept[place]], layout.rest(place));
            let node = SceneNode {
                parent: layout.parent(place),
                stretch: source.stretch,
                ..SceneNode::new("").at(source.pose)
            };
            Joint { node, correction: nearest_rotation(&rest.transform().matrix3).inverse() * rest.frame.rotation }
        };
        let above_roots = DAffine3::from_mat3(layout.rest(0).link.parent_stretch.as_dmat3());
        Self { above_roots, joints: (0..layout.kept.len()).map(joint).collect() }
    }

    pub fn sample(&self, tracks: &[Track], time: f32, poses: &mut Vec<Pose3>) {
        let mut placed: Vec<(DAffine3, DPose3)> = Vec::with_capacity(self.joints.len());
        let mut tracks = tracks.iter().peekable();
        for (place, Joint { node, correction }) in self.joints.iter().enumerate() {
            let (mut translation, mut rotation) = (node.pose.translation, node.pose.rotation);
            while let Some(track) = tracks.next_if(|track| track.node == place) {
                match track.property {
                    Property::Translation => translation = track.sample(time).truncate(),
                    Property::Rotation => rotation = Quat::from_vec4(track.sample(time)),
                    Property::Scale => {}
                }
            }
            let (above, parent_frame) = node.parent.map_or((self.above_roots, DPose3::IDENTITY), |up| placed[up]);
            let transform = above * node.transform_at(translation, rotation);
            let frame = DPose3::from_parts(transform.translation, nearest_rotation(&transform.matrix3) * *correction);
            poses.push(narrow(&(parent_frame.inverse() * frame)));
            placed.push((transform, frame));
        }
    }
}

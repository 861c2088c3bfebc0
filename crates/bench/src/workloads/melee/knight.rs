//! A knight made from a seed, of the size of a game's rig: 57 nodes, of which 18 carry parts, the deepest 9 down.
//!
//! The other nodes are fingers, a face, a cape and helpers. It has no gate, and every node turns in every frame.

use std::f32::consts::TAU;

use fastrand::Rng;
use hitmask::{Clip, NodeId, Pose3, Propagation, Quat, Shape, TreeBuilder, TreeNode, Vec3, VolumeTree};

use crate::workloads::walk::{between, direction, seeded};

/// How many different swings there are.
const SWINGS: usize = 8;

/// How one node moves in a swing. Each turn is an axis times an angle in radians.
struct Curve {
    /// The turn at either end of the stroke.
    stroke: Vec3,
    /// A smaller and quicker turn about another axis, so that the node's axis of rotation keeps changing.
    wobble: Vec3,
    wobble_phase: f32,
    /// The metres by which it shifts at either end of the stroke.
    shift: Vec3,
}

/// A looping attack: a slow wind-up, and a quick stroke.
pub struct Swing {
    pub duration: f32,
    /// By node.
    curves: Vec<Curve>,
}

impl Swing {
    /// Replaces `poses` with the rest poses as the swing has moved them at this time.
    pub fn sample(&self, rest: &[Pose3], time: f32, poses: &mut Vec<Pose3>) {
        let phase = TAU * time / self.duration;
        let stroke = (phase - 0.8 * phase.sin()).sin();
        poses.clear();
        poses.extend(self.curves.iter().zip(rest).map(|(curve, rest)| {
            let turn = curve.stroke * stroke + curve.wobble * (2.0 * phase + curve.wobble_phase).sin();
            Pose3::from_parts(rest.translation + curve.shift * stroke, Quat::from_scaled_axis(turn) * rest.rotation)
        }));
    }

    /// The swing as an artist would export it: one second long, with 30 keys a second for every node.
    pub fn as_clip(&self, tree: &VolumeTree) -> Clip {
        let mut poses = Vec::new();
        let keys = (0..=30u8).map(|key| f32::from(key) / 30.0).fold(Clip::builder(tree), |clip, time| {
            self.sample(tree.rest_poses(), time * self.duration, &mut poses);
            clip.poses(time, &poses)
        });
        keys.build().expect("the keys are finite and in order")
    }
}

/// The skeleton as it is built.
#[derive(Default)]
struct Rig {
    nodes: TreeBuilder,
    /// By node: the radians by which it turns to either side in a stroke.
    ranges: Vec<f32>,
}

impl Rig {
    fn add(&mut self, parent: impl Into<Option<NodeId>>, node: TreeNode, range: f32) -> NodeId {
        self.ranges.push(range);
        self.nodes.add(parent, node)
    }

    /// Adds an arm with its fingers, on the left if `side` is 1 and the right if -1. Returns the node that grips.
    fn add_arm(&mut self, chest: NodeId, side: f32, lift: f32, range: f32) -> NodeId {
        let clavicle = self.add(chest, joint("clavicle", [0.05 * side, 0.22, 0.0]), 0.1);
        let upper = limb("upper arm", [0.17 * side, 0.0, 0.0], 0.3, 0.06).at(Quat::from_rotation_x(-lift));
        let upper = self.add(clavicle, upper, range);
        let forearm = limb("forearm", [0.0, -0.3, 0.0], 0.26, 0.05).at(Quat::from_rotation_x(-0.6));
        let forearm = self.add(upper, forearm, range * 0.5);
        let wrist = self.add(forearm, joint("wrist", [0.0, -0.24, 0.0]), range * 0.3);
        let hand = self.add(wrist, limb("hand", [0.0, -0.03, 0.0], 0.12, 0.05), range * 0.2);
        for finger in -2..=2 {
            let knuckle = self.add(hand, joint("knuckle", [0.02 * finger as f32, -0.09, 0.0]), 0.2);
            self.add(knuckle, joint("fingertip", [0.0, -0.04, 0.0]), 0.2);
        }
        self.add(hand, joint("grip", [0.0, -0.06, 0.0]).at(Quat::from_rotation_x(2.6)), 0.05)
    }

    fn add_leg(&mut self, pelvis: NodeId, side: f32) {
        let thigh = self.add(pelvis, limb("thigh", [0.1 * side, -0.06, 0.0], 0.42, 0.08), 0.35);
        let shin = self.add(thigh, limb("shin", [0.0, -0.42, 0.0], 0.4, 0.06), 0.3);
        let foot = self.add(shin, block("foot", [0.0, -0.42, 0.0], [0.05, 0.04, 0.1]), 0.2);
        self.add(foot, block("toes", [0.0, 0.0, 0.14], [0.05, 0.02, 0.04]), 0.15);
    }

    fn swing(&self, pelvis: NodeId, rng: &mut Rng) -> Swing {
        let duration = between(rng, 0.9, 1.3);
        let curve = |(node, &range): (usize, &f32)| Curve {
            stroke: (direction(rng) * Vec3::new(1.0, 1.0, 0.3)).normalize_or(Vec3::X) * range,
            wobble: direction(rng) * range * 0.25,
            wobble_phase: between(rng, 0.0, TAU),
            shift: if node == pelvis.index() { direction(rng) * 0.06 } else { Vec3::ZERO },
        };
        Swing { duration, curves: self.ranges.iter().enumerate().map(curve).collect() }
    }
}

fn joint(name: &str, place: [f32; 3]) -> TreeNode {
    TreeNode::new(name).at(Vec3::from_array(place))
}

/// A joint with a capsule that hangs from it.
fn limb(name: &str, place: [f32; 3], length: f32, radius: f32) -> TreeNode {
    let capsule = Shape::capsule((length - radius) / 2.0, radius);
    joint(name, place).bound_at(Vec3::NEG_Y * length / 2.0, capsule, Propagation::Continue)
}

/// A joint with a box that stands on it.
fn block(name: &str, place: [f32; 3], half_sides: [f32; 3]) -> TreeNode {
    let cuboid = Shape::cuboid(Vec3::from_array(half_sides));
    joint(name, place).bound_at(Vec3::Y * half_sides[1], cuboid, Propagation::Continue)
}

/// The knight's tree, the node that holds its sword, and its swings.
pub fn generate() -> (VolumeTree, NodeId, Vec<Swing>) {
    let mut rig = Rig::default();
    let root = rig.add(None, joint("root", [0.0; 3]), 0.02);
    let pelvis = rig.add(root, limb("pelvis", [0.0, 0.95, 0.0], 0.18, 0.15), 0.2);
    let spine = rig.add(pelvis, limb("spine", [0.0, 0.2, 0.0], 0.2, 0.15), 0.2);
    let chest = rig.add(spine, block("chest", [0.0, 0.05, 0.0], [0.19, 0.14, 0.13]), 0.3);
    let neck = rig.add(chest, joint("neck", [0.0, 0.3, 0.0]), 0.1);
    let head = rig.add(neck, limb("head", [0.0, 0.2, 0.0], 0.2, 0.12), 0.15);
    for place in [[0.0, -0.15, 0.05], [0.03, -0.06, 0.1], [-0.03, -0.06, 0.1]] {
        rig.add(head, joint("face", place), 0.1);
    }
    (0..3).fold(chest, |above, _| rig.add(above, joint("cape", [0.0, -0.2, -0.08]), 0.3));
    rig.add(pelvis, joint("scabbard", [0.2, 0.0, 0.0]), 0.2);
    rig.add_arm(chest, 1.0, 0.4, 0.5);
    let grip = rig.add_arm(chest, -1.0, 1.0, 1.0);
    for side in [1.0, -1.0] {
        rig.add_leg(pelvis, side);
        rig.add(root, joint("knee target", [0.1 * side, 0.5, 0.6]), 0.1);
        rig.add(root, joint("elbow target", [0.4 * side, 1.2, -0.6]), 0.1);
    }
    let mut rng = seeded();
    let swings = (0..SWINGS).map(|_| rig.swing(pelvis, &mut rng)).collect();
    (rig.nodes.build().expect("the knight is a sound tree"), grip, swings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::DT;

    #[test]
    fn the_knight_has_57_nodes_18_parts_9_deep_and_no_gate() {
        let (tree, ..) = generate();
        let depth = |node: NodeId| std::iter::successors(Some(node), |&node| tree.parent(node)).count();
        let deepest = tree.parts().map(|(node, ..)| depth(node)).max();
        assert_eq!((tree.nodes().len(), tree.parts().count(), deepest, tree.gates().count()), (57, 18, Some(9), 0));
    }

    #[test]
    fn every_node_turns_from_one_frame_to_the_next() {
        let (tree, _, swings) = generate();
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for swing in swings {
            swing.sample(tree.rest_poses(), 0.3, &mut before);
            swing.sample(tree.rest_poses(), 0.3 + DT, &mut after);
            assert_eq!(before.iter().zip(&after).filter(|(a, b)| a.rotation != b.rotation).count(), 57);
        }
    }
}

//! What tells how far a tree's shapes can reach in any pose, without composing its bones.
//!
//! The *trunk* is the chain of joints that all else is within, such as a rig's root and hips. The other
//! joints are *limbs*. However they turn, no shape gets further from a joint than the lengths between
//! them add up to. Those are the lengths at rest, plus the pose's *stretch*: how far it shifts the limbs from there.

use glamx::{Pose3, Vec3A};

use super::{Envelope, Item, Role, Skeleton, VolumeTree, padded_position};
use crate::handle::NodeId;

/// A limb acts as a gate if it reaches less than this share as far as the last one above it that does.
const GATE_SHRINKAGE: f32 = 0.7;

/// A limb may be shifted by this share of its length with no stretch, so that rounding in an animation counts as none.
pub(crate) const LIMB_SLACK: f32 = 1e-3;

pub(crate) struct TreeReach {
    /// How many of the tree's first items are the trunk.
    pub trunk: usize,
    /// How far its shapes can get from the trunk's end, with no stretch.
    pub at_rest: f32,
    /// The radius of the widest of the balls around its parts and gates.
    pub widest_ball: f32,
    /// The nodes of all its joints, parents first.
    pub joints: Vec<NodeId>,
    pub skeleton: Option<Skeleton>,
    /// Parents first. Those behind a gate are left out, since nothing is hit outside its gate.
    limbs: Vec<Limb>,
}

#[derive(Clone, Copy)]
struct Limb {
    node: NodeId,
    /// How many limbs it is within.
    above: u8,
    rest: Vec3A,
    slack: f32,
}

impl TreeReach {
    /// Also makes the envelope of some joints the ball that they can reach, so that they act as gates.
    pub fn new(items: &mut [Item], rest: &[Pose3]) -> Self {
        let holds_the_rest = |(number, item): &(usize, &Item)| {
            matches!(item.role, Role::Joint) && number + 1 + item.within == items.len()
        };
        let trunk = items.iter().enumerate().take_while(holds_the_rest).count();
        let widest_ball = items.iter().map(|item| item.envelope.ball).fold(0.0, f32::max);
        let mut limbs = Vec::new();
        let at_rest = measure(&mut items[trunk..], rest, 0, &mut limbs);
        choose_gates(&mut items[trunk..], at_rest);
        let joints = items.iter().filter(|item| matches!(item.role, Role::Joint)).map(|joint| joint.node).collect();
        Self { trunk, at_rest, widest_ball, joints, skeleton: Skeleton::of(items, trunk, rest), limbs }
    }

    pub fn has_limbs(&self) -> bool {
        !self.limbs.is_empty()
    }

    /// The most that these poses shift any chain of limbs from its rest positions, in all.
    pub fn stretch(&self, poses: &[Pose3]) -> f32 {
        let shift = |limb: &Limb| padded_position(&poses[limb.node.index()]) - limb.rest;
        let excess = |limb: &Limb| shift(limb).length() - limb.slack;
        let is_stretched = |limb: &Limb| shift(limb).cmpne(Vec3A::ZERO).any();
        // Most animations only turn their joints, and are done with here.
        let Some(first) = self.limbs.iter().position(is_stretched) else { return 0.0 };
        let (mut by_depth, mut most) = ([0.0; VolumeTree::MAX_DEPTH + 1], 0.0);
        for limb in &self.limbs[first..] {
            let stretch = by_depth[usize::from(limb.above)] + excess(limb).max(0.0);
            by_depth[usize::from(limb.above) + 1] = stretch;
            most = if stretch > most { stretch } else { most };
        }
        most
    }
}

/// Each outermost item of a list, with the items within it.
fn outermost(mut items: &mut [Item]) -> impl Iterator<Item = (&mut Item, &mut [Item])> {
    std::iter::from_fn(move || {
        let (item, rest) = std::mem::take(&mut items).split_first_mut()?;
        let (within, after) = rest.split_at_mut(item.within);
        items = after;
        Some((item, within))
    })
}

/// Lists the limbs among the items of one frame, gives each its ball, and returns how far the items reach.
fn measure(items: &mut [Item], rest: &[Pose3], above: usize, limbs: &mut Vec<Limb>) -> f32 {
    let reaches = outermost(items).map(|(item, within)| {
        let Role::Joint = item.role else { return item.envelope.reach };
        let position = padded_position(&rest[item.node.index()]);
        let (length, slack) = (position.length(), position.length() * LIMB_SLACK);
        limbs.push(Limb { node: item.node, above: above as u8, rest: position, slack });
        item.envelope = Envelope::of_ball(measure(within, rest, above + 1, limbs) * 1.0001);
        length + slack + item.envelope.reach
    });
    reaches.fold(0.0, f32::max)
}

/// Takes the ball from each limb where testing it would cost more than it saves.
fn choose_gates(items: &mut [Item], last_gate: f32) {
    for (joint, within) in outermost(items).filter(|(item, _)| matches!(item.role, Role::Joint)) {
        let is_gate = within.len() > 1 && joint.envelope.ball < GATE_SHRINKAGE * last_gate;
        choose_gates(within, if is_gate { joint.envelope.ball } else { last_gate });
        joint.envelope = if is_gate { joint.envelope } else { Envelope::POINT };
    }
}

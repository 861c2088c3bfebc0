//! What tells how far a tree's shapes can reach in any pose, without composing its bones.
//!
//! The *trunk* is the chain of joints that all else is within, such as a rig's root and hips. The other
//! joints are *limbs*. No shape gets further from the trunk's end than the lengths of its limbs add up to.

use super::{Item, Role};
use crate::handle::NodeId;

pub(crate) struct TreeReach {
    /// How many of the tree's first items are the trunk.
    pub trunk: usize,
    /// How far the shapes on the trunk's last joint reach from it.
    pub trunk_reach: f32,
    /// Parents first. Those behind a gate are left out, since nothing is hit outside its gate.
    pub limbs: Vec<Limb>,
    /// The radius of the widest of the balls around its parts and gates.
    pub widest_ball: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Limb {
    pub node: NodeId,
    /// How many limbs it is within.
    pub above: u8,
    /// How far its own shapes reach from it.
    pub reach: f32,
}

impl TreeReach {
    pub fn new(items: &[Item]) -> Self {
        let holds_the_rest = |(number, item): &(usize, &Item)| {
            matches!(item.role, Role::Joint) && number + 1 + item.within == items.len()
        };
        let trunk = items.iter().enumerate().take_while(holds_the_rest).count();
        let mut limbs = Vec::new();
        let trunk_reach = add_limbs(&items[trunk..], 0, &mut limbs);
        let widest_ball = items.iter().map(|item| item.envelope.ball).fold(0.0, f32::max);
        Self { trunk, trunk_reach, limbs, widest_ball }
    }
}

/// Lists the joints among the items of one frame, and gives how far the shapes among them reach.
fn add_limbs(mut items: &[Item], above: usize, limbs: &mut Vec<Limb>) -> f32 {
    let mut reach = 0.0f32;
    while let Some((item, rest)) = items.split_first() {
        let (within, after) = rest.split_at(item.within);
        if let Role::Joint = item.role {
            let place = limbs.len();
            limbs.push(Limb { node: item.node, above: above as u8, reach: 0.0 });
            limbs[place].reach = add_limbs(within, above + 1, limbs);
        }
        (reach, items) = (reach.max(item.envelope.reach), after);
    }
    reach
}

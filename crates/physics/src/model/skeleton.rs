//! A small tree with no gates, as two flat lists: its [limbs](super::TreeReach) and its parts.

use std::collections::VecDeque;

use glamx::{Pose3, Vec3A};

use super::{Item, Role};
use crate::handle::NodeId;

/// Its *frames* are numbered: 0 is the end of the trunk, and the limbs follow from 1.
#[derive(Default)]
pub(crate) struct Skeleton {
    /// Breadth first, so that the processor can work on one while the last is not yet composed.
    pub limbs: Vec<SkeletonLimb>,
    /// In the order of the tree's items.
    pub parts: Vec<SkeletonPart>,
}

pub(crate) struct SkeletonLimb {
    pub node: NodeId,
    /// The frame that it is within, its position there at rest, and the length of that.
    pub parent: u8,
    pub rest: Vec3A,
    pub length: f32,
}

pub(crate) struct SkeletonPart {
    /// Its number among the tree's items.
    pub item: u32,
    pub frame: u8,
    /// How far it reaches from that frame's origin.
    pub reach: f32,
    /// The ball around it.
    pub centre: Vec3A,
    pub radius: f32,
}

impl Skeleton {
    pub const MOST_FRAMES: usize = 32;

    /// A bit stands for each.
    const MOST_PARTS: usize = u64::BITS as usize;

    /// With fewer limbs, a first pass saves less than it costs.
    const FEWEST_LIMBS: usize = 8;

    /// `None` for a tree that has a gate, or is too large or too small.
    pub fn of(items: &[Item], trunk: usize, rest: &[Pose3]) -> Option<Self> {
        let (mut skeleton, mut frames) = (Self::default(), VecDeque::from([(0, trunk..items.len())]));
        while let Some((frame, mut left)) = frames.pop_front() {
            while !left.is_empty() {
                let (number, Item { node, role, within, envelope }) = (left.start, &items[left.start]);
                left.start += 1 + within;
                match role {
                    Role::Joint if skeleton.limbs.len() + 1 < Self::MOST_FRAMES => {
                        let rest = Vec3A::from(rest[node.index()].translation);
                        skeleton.limbs.push(SkeletonLimb { node: *node, parent: frame, rest, length: rest.length() });
                        frames.push_back((skeleton.limbs.len() as u8, number + 1..left.start));
                    }
                    Role::Part(..) if *within == 0 && skeleton.parts.len() < Self::MOST_PARTS => {
                        let (reach, centre, radius) =
                            (envelope.reach, envelope.offset.translation.into(), envelope.ball);
                        skeleton.parts.push(SkeletonPart { item: number as u32, frame, reach, centre, radius });
                    }
                    _ => return None,
                }
            }
        }
        skeleton.parts.sort_unstable_by_key(|part| part.item);
        (skeleton.limbs.len() >= Self::FEWEST_LIMBS).then_some(skeleton)
    }
}

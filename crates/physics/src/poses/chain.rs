//! The one walk from an actor up through its offsets, bones and carriers to the world.

use glamx::Pose3;
use smallvec::SmallVec;

use super::{Jump, Poses};
use crate::geometry::product;
use crate::handle::{ActorSlot, NodeId, VolumeSlot};
use crate::store::Store;

/// One frame's pose relative to the frame above it, at the two ends of the step.
#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    pub start: &'a Pose3,
    pub end: &'a Pose3,
}

impl<'a> Link<'a> {
    /// The link moves from `start`, unless it `stands` at its end for the whole step.
    pub fn new(start: &'a Pose3, end: &'a Pose3, stands: bool) -> Self {
        Self { start: if stands { end } else { start }, end }
    }
}

/// The frames whose product is an actor's pose.
pub(super) struct Chain<'a> {
    upwards: SmallVec<[Link<'a>; 16]>,
    pub top: ActorSlot,
    /// Whether some actor in it was just picked up, so that all above that one stands still.
    pub picked_up: bool,
}

impl<'a> Chain<'a> {
    /// First its top carrier, and last its own offset.
    #[inline]
    pub fn links(&self) -> impl Iterator<Item = Link<'a>> + Clone {
        self.upwards.iter().rev().copied()
    }

    pub fn len(&self) -> usize {
        self.upwards.len()
    }

    pub fn moves(&self) -> bool {
        self.links().any(|link| link.start != link.end)
    }

    pub fn start(&self) -> Pose3 {
        product(self.links().map(|link| link.start))
    }

    #[inline]
    pub fn end(&self) -> Pose3 {
        product(self.links().map(|link| link.end))
    }
}

/// A node of a tree volume.
type Bone = (VolumeSlot, NodeId);

impl Poses {
    #[inline(always)]
    pub(super) fn chain(&self, store: &Store, actor: ActorSlot) -> Chain<'_> {
        self.chain_to(store, actor, None)
    }

    /// The pose in the world of a node that the volume's tree has, with every edit so far.
    pub fn node_pose(&self, store: &Store, volume: VolumeSlot, node: NodeId) -> Pose3 {
        self.chain_to(store, store.volume(volume).actor(), Some((volume, node))).end()
    }

    /// The end pose of an attached actor, with every edit so far.
    #[inline(never)]
    pub(super) fn end_of_chain(&self, store: &Store, actor: ActorSlot) -> Pose3 {
        self.chain(store, actor).end()
    }

    /// Each tree that an actor hangs from, with the place of its first bone among the chain's links and its last bone.
    pub(super) fn bones_in_chain(
        &self,
        store: &Store,
        actor: ActorSlot,
    ) -> impl Iterator<Item = (VolumeSlot, usize, NodeId)> {
        let mounts = self.carriers(actor).filter_map(|below| Some(self.attachments.of(below)?.mount));
        // The tree's own offset comes between its actor's chain and its bones.
        mounts
            .filter_map(|mount| mount.bone.map(|(tree, node)| (tree, self.chain(store, mount.carrier).len() + 1, node)))
    }

    /// The chain of an actor, or of one of its bones.
    #[inline(always)]
    fn chain_to(&self, store: &Store, mut actor: ActorSlot, mut bone: Option<Bone>) -> Chain<'_> {
        let mut upwards = SmallVec::new();
        let mut picked_up = false;
        loop {
            let jump = self.statuses[actor].jump;
            let stands = picked_up || jump != Jump::None;
            if let Some((volume, node)) = bone
                && let Some((tree, bones)) = store.volume(volume).tree().zip(self.bones(volume))
            {
                let (start, end) = (bones.start(), bones.end());
                let start = if stands { end } else { start };
                let link = |node: NodeId| Link { start: &start[node.index()], end: &end[node.index()] };
                upwards.extend(tree.with_ancestors(node).map(link));
                upwards.push(self.offset_link(volume, stands));
            }
            let Some(attachment) = self.attachments.of(actor) else { break };
            upwards.push(Link::new(&attachment.start_offset, &attachment.offset, stands));
            picked_up |= jump == Jump::PickedUp;
            (actor, bone) = (attachment.mount.carrier, attachment.mount.bone);
        }
        let span = &self.spans[actor];
        upwards.push(Link::new(&span.start, &span.end, picked_up));
        Chain { upwards, top: actor, picked_up }
    }
}

//! The one walk from an actor up through its offsets, bones and carriers to the world.

use glamx::Pose3;
use smallvec::SmallVec;

use super::{Jump, Poses};
use crate::handle::{ActorSlot, NodeId, VolumeSlot};
use crate::model::is_clean;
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

/// The frames whose product is an actor's pose: first its top carrier, and last its own offset.
pub(super) struct Chain<'a> {
    pub links: SmallVec<[Link<'a>; 16]>,
    pub top: ActorSlot,
    /// Whether some actor in it was just picked up, so that all above that one stands still.
    pub picked_up: bool,
}

impl Chain<'_> {
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn moves(&self) -> bool {
        self.links.iter().any(|link| link.start != link.end)
    }

    pub fn start(&self) -> Pose3 {
        product(self.links.iter().map(|link| link.start))
    }

    pub fn end(&self) -> Pose3 {
        product(self.links.iter().map(|link| link.end))
    }
}

/// The pose of the last of these frames, each of which is relative to the one before.
pub(super) fn product<'a>(frames: impl IntoIterator<Item = &'a Pose3>) -> Pose3 {
    let pose = frames.into_iter().copied().reduce(|outer, inner| outer * inner).unwrap_or_default();
    // Rounding builds up along a chain, and a rotation of another length would scale the shapes.
    if is_clean(&pose) { pose } else { Pose3::from_parts(pose.translation, pose.rotation.normalize()) }
}

impl Poses {
    pub(super) fn chain(&self, store: &Store, actor: ActorSlot) -> Chain<'_> {
        self.chain_from(store, actor, None)
    }

    /// The pose in the world of a node that the volume's tree has, with every edit so far.
    pub fn node_pose(&self, store: &Store, volume: VolumeSlot, node: NodeId) -> Pose3 {
        self.chain_from(store, store.volume(volume).actor(), Some((volume, node))).end()
    }

    /// The chain of an actor, or of one of its bones.
    fn chain_from(&self, store: &Store, mut actor: ActorSlot, mut bone: Option<(VolumeSlot, NodeId)>) -> Chain<'_> {
        let (mut links, mut picked_up) = (SmallVec::<[Link<'_>; 16]>::new(), false);
        loop {
            let jump = self.statuses[actor].jump;
            let stands = picked_up || jump != Jump::None;
            if let Some((volume, node)) = bone
                && let Some((tree, bones)) = store.volume(volume).tree().zip(self.bones(volume))
            {
                let nodes = std::iter::successors(Some(node), |&node| tree.parent(node)).map(NodeId::index);
                links.extend(nodes.map(|node| Link::new(&bones.start()[node], &bones.end()[node], stands)));
                links.push(self.offset_link(volume, stands));
            }
            let Some(attachment) = self.attachments.of(actor) else { break };
            links.push(Link::new(&attachment.start_offset, &attachment.offset, stands));
            picked_up |= jump == Jump::PickedUp;
            (actor, bone) = (attachment.mount.carrier, attachment.mount.bone);
        }
        let span = &self.spans[actor];
        links.push(Link::new(&span.start, &span.end, picked_up));
        links.reverse();
        Chain { links, top: actor, picked_up }
    }
}

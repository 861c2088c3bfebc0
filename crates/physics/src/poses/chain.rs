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
pub(super) fn product<'a>(frames: impl IntoIterator<Item = &'a Pose3, IntoIter: DoubleEndedIterator>) -> Pose3 {
    cleaned(frames.into_iter().rfold(Pose3::IDENTITY, |inner, outer| *outer * inner))
}

/// Rounding builds up along a chain, and a rotation of another length would scale the shapes.
fn cleaned(pose: Pose3) -> Pose3 {
    if is_clean(&pose) { pose } else { Pose3::from_parts(pose.translation, pose.rotation.normalize()) }
}

/// A node of a tree volume.
type Bone = (VolumeSlot, NodeId);

impl Poses {
    pub(super) fn chain(&self, store: &Store, actor: ActorSlot) -> Chain<'_> {
        let mut links = SmallVec::<[Link<'_>; 16]>::new();
        let (top, picked_up) = self.walk_up(store, actor, None, |link| links.push(link));
        links.reverse();
        Chain { links, top, picked_up }
    }

    /// The pose in the world of a node that the volume's tree has, with every edit so far.
    pub fn node_pose(&self, store: &Store, volume: VolumeSlot, node: NodeId) -> Pose3 {
        self.end_of_chain(store, store.volume(volume).actor(), Some((volume, node)))
    }

    /// The end pose of an actor, or of one of its bones, without keeping the links.
    pub(super) fn end_of_chain(&self, store: &Store, actor: ActorSlot, bone: Option<Bone>) -> Pose3 {
        let mut pose = Pose3::IDENTITY;
        self.walk_up(store, actor, bone, |link| pose = *link.end * pose);
        cleaned(pose)
    }

    /// Visits each link from an actor, or one of its bones, up to the world. Returns the last two fields of a [`Chain`].
    #[inline(always)]
    fn walk_up<'a>(
        &'a self,
        store: &Store,
        mut actor: ActorSlot,
        mut bone: Option<Bone>,
        mut visit: impl FnMut(Link<'a>),
    ) -> (ActorSlot, bool) {
        let mut picked_up = false;
        loop {
            let jump = self.statuses[actor].jump;
            let stands = picked_up || jump != Jump::None;
            if let Some((volume, node)) = bone
                && let Some((tree, bones)) = store.volume(volume).tree().zip(self.bones(volume))
            {
                let (start, end) = (bones.start(), bones.end());
                for node in std::iter::successors(Some(node), |&node| tree.parent(node)) {
                    visit(Link::new(&start[node.index()], &end[node.index()], stands));
                }
                visit(self.offset_link(volume, stands));
            }
            let Some(attachment) = self.attachments.of(actor) else { break };
            visit(Link::new(&attachment.start_offset, &attachment.offset, stands));
            picked_up |= jump == Jump::PickedUp;
            (actor, bone) = (attachment.mount.carrier, attachment.mount.bone);
        }
        let span = &self.spans[actor];
        visit(Link::new(&span.start, &span.end, picked_up));
        (actor, picked_up)
    }
}

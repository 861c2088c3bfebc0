//! The one walk from an actor up through its offsets, bones and carriers to the world.

use glamx::Pose3;
use smallvec::SmallVec;

use super::Poses;
use crate::animation::ClipSpan;
use crate::geometry::product;
use crate::handle::{ActorSlot, NodeId, VolumeSlot};
use crate::store::Store;

/// How one frame moves relative to the frame above it, as the poses hold that.
#[derive(Clone, Copy)]
pub(super) enum Hinge<'a> {
    /// From its pose at the start of the step to that at the end.
    Posed([&'a Pose3; 2]),
    /// It is a node of a tree that plays a clip. It stands for all the bones from that tree's root down.
    Played(&'a ClipSpan, NodeId),
}

/// A frame's two poses. One that `stands` is at its end for the whole step.
#[inline(always)]
pub(super) fn ends<'a>(start: &'a Pose3, end: &'a Pose3, stands: bool) -> [&'a Pose3; 2] {
    [if stands { end } else { start }, end]
}

impl Hinge<'_> {
    /// The pose at the start of the step, as side 0, or at its end. A played one has none of its own.
    #[inline]
    pub fn given(&self, side: usize) -> &Pose3 {
        if let Self::Posed(ends) = self { ends[side] } else { &Pose3::IDENTITY }
    }
}

/// The frames whose product is an actor's pose.
pub(super) struct Chain<'a> {
    upwards: SmallVec<[Hinge<'a>; 16]>,
    pub top: ActorSlot,
    /// Whether a clip moves any of them.
    pub is_played: bool,
}

impl<'a> Chain<'a> {
    #[inline(always)]
    fn empty(actor: ActorSlot) -> Self {
        Self { upwards: SmallVec::new(), top: actor, is_played: false }
    }

    /// First its top carrier, and last its own offset.
    #[inline]
    pub fn hinges(&self) -> impl Iterator<Item = &Hinge<'a>> + Clone {
        self.upwards.iter().rev()
    }

    pub fn len(&self) -> usize {
        self.upwards.len()
    }

    pub fn start(&self) -> Pose3 {
        self.pose(0)
    }

    #[inline]
    pub fn end(&self) -> Pose3 {
        self.pose(1)
    }

    /// The product with these poses for its frames. Those that a clip moves are as the step starts.
    pub fn pose_from(&self, starts: &[Pose3]) -> Pose3 {
        self.with_bones(starts, 0.0)
    }

    #[inline]
    fn pose(&self, side: usize) -> Pose3 {
        let given = self.hinges().map(|hinge| hinge.given(side));
        if self.is_played { self.with_bones(given, side as f32) } else { product(given) }
    }

    #[inline(never)]
    fn with_bones<'p>(&self, given: impl IntoIterator<Item = &'p Pose3>, fraction: f32) -> Pose3 {
        let mut frames = SmallVec::<[Pose3; 24]>::new();
        for (hinge, given) in self.hinges().zip(given) {
            match *hinge {
                Hinge::Posed(_) => frames.push(*given),
                Hinge::Played(clip, node) => clip.sampler([fraction; 2]).add_chain(node, &mut frames, |[_, end]| end),
            }
        }
        product(&frames)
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
        self.with_chain(store, actor, Chain::end)
    }

    /// Lends an actor's [`chain`](Self::chain), which spares the copy that returning it takes.
    #[inline(always)]
    pub(super) fn with_chain<'a, T>(
        &'a self,
        store: &Store,
        actor: ActorSlot,
        look: impl FnOnce(&Chain<'a>) -> T,
    ) -> T {
        let mut chain = Chain::empty(actor);
        self.climb(store, &mut chain, None);
        look(&chain)
    }

    /// The chain of an actor, or of one of its bones.
    #[inline(always)]
    fn chain_to(&self, store: &Store, actor: ActorSlot, bone: Option<Bone>) -> Chain<'_> {
        let mut chain = Chain::empty(actor);
        self.climb(store, &mut chain, bone);
        chain
    }

    /// Fills an empty chain, from its actor or from that one's bone upwards.
    #[inline(always)]
    fn climb<'a>(&'a self, store: &Store, chain: &mut Chain<'a>, mut bone: Option<Bone>) {
        let (upwards, mut actor) = (&mut chain.upwards, chain.top);
        loop {
            let stands = self.has_jumped(actor);
            if let Some((volume, node)) = bone
                && let Some((tree, bones)) = store.volume(volume).tree().zip(self.bones(volume))
            {
                if let Some(clip) = bones.clip() {
                    upwards.push(Hinge::Played(clip, node));
                    chain.is_played = true;
                } else {
                    let (start, end) = (if stands { bones.end() } else { bones.start() }, bones.end());
                    for joint in tree.with_ancestors(node) {
                        upwards.push(Hinge::Posed([&start[joint.index()], &end[joint.index()]]));
                    }
                }
                upwards.push(Hinge::Posed(self.offset_ends(volume, stands)));
            }
            let Some(attachment) = self.attachments.of(actor) else { break };
            upwards.push(Hinge::Posed(ends(&attachment.start_offset, &attachment.offset, stands)));
            (actor, bone) = (attachment.mount.carrier, attachment.mount.bone);
        }
        let span = &self.spans[actor];
        upwards.push(Hinge::Posed([&span.start, &span.end]));
        chain.top = actor;
    }
}

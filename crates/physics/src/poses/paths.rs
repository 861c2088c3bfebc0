//! Each volume as geometry sees it: standing at its end pose, or along its path through the step.

use std::sync::Arc;

use glamx::{DPose3, Pose3, Vec3};

use super::attachments::{Attachment, Attachments};
use super::chain::{Chain, Hinge};
use super::restarts::Restart;
use super::{Bones, Poses, Span};
use crate::animation::{ClipSpan, Stretch};
use crate::geometry::{Bounds, PosedTree, RoughPath, RoughVolume, Slide, VolumeShape};
use crate::handle::{ActorSlot, NodeId, VolumeSlot};
use crate::store::{Geometry, Store};
use crate::tracks::{Detour, Frames, Link, Links, Track};

/// What a volume's chain can be traced into: a track's links, or at once into a rough path.
pub(super) trait Traced<'a>: Frames {
    /// For the first frame, before any other is added.
    fn take_detour(&mut self, detour: &'a Arc<Detour>);

    fn then_bone(&mut self, clip: &'a ClipSpan, node: NodeId);

    /// An attached actor's path, if it is known already.
    fn kept_in(_: &Attachments, _: &Attachment) -> Option<Self> {
        None
    }
}

impl<'a> Traced<'a> for Links<'a> {
    fn take_detour(&mut self, detour: &'a Arc<Detour>) {
        self.detour = Some(detour);
    }

    #[inline]
    fn then_bone(&mut self, clip: &'a ClipSpan, node: NodeId) {
        self.links.push(Link::Bone(clip, node));
    }
}

impl Traced<'_> for RoughPath {
    fn take_detour(&mut self, detour: &Arc<Detour>) {
        self.stray_by(detour.farthest());
    }

    fn then_bone(&mut self, _: &ClipSpan, _: NodeId) {
        unreachable!("what follows a clip takes more than one arc, and so has a track");
    }

    #[inline]
    fn kept_in(attachments: &Attachments, attachment: &Attachment) -> Option<Self> {
        attachments.kept_path(attachment).copied()
    }
}

impl Poses {
    /// The volume's pose in the world at the end of the step, with every edit so far.
    #[inline]
    pub fn end_of_volume(&self, store: &Store, volume: VolumeSlot) -> DPose3 {
        DPose3::from(self.end(store, store.volume(volume).actor())) * DPose3::from(self.offsets[volume])
    }

    /// The volume, standing at its end pose.
    #[inline]
    pub fn at_end<'a>(&'a self, store: &'a Store, volume: VolumeSlot) -> Track<'a> {
        let (actor, offset) = (&self.end(store, store.volume(volume).actor()), self.offset(volume));
        let mut chain = Links::first(actor, actor, None);
        chain.then(offset, offset);
        Track { shape: self.shape(store, volume, true), clip: self.clip(volume), clip_stands: true, chain }
    }

    /// The volume, along its motion in this step.
    #[inline]
    pub fn track<'a>(&'a self, store: &'a Store, volume: VolumeSlot) -> Track<'a> {
        if !self.has_start(store, volume) {
            return self.at_end(store, volume);
        }
        let shape = self.shape(store, volume, self.stands(store, volume));
        Track { shape, clip: self.clip(volume), clip_stands: false, chain: self.trace(store, volume) }
    }

    /// A box around the volume at its end pose, and along its motion if it is `swept`. No clip is sampled for it.
    #[inline]
    pub fn bounds(&self, store: &Store, volume: VolumeSlot, swept: bool) -> Option<Bounds> {
        if self.hangs_from_clip(store.volume(volume).actor()) {
            self.bounds_on_clip(store, volume, swept)
        } else if let Some(clip) = self.clip(volume) {
            Some(self.rough_path(store, volume).bounds_of_box(clip.bounds()?))
        } else {
            self.rough(store, volume, swept).bounds()
        }
    }

    #[inline(never)]
    fn bounds_on_clip(&self, store: &Store, volume: VolumeSlot, swept: bool) -> Option<Bounds> {
        let stretch = if swept { Stretch::WholeStep } else { Stretch::End };
        self.weapon_bounds(store, volume, stretch).or_else(|| self.track(store, volume).bounds())
    }

    /// The same as [`track`](Self::track) if it is `swept`, or else as [`at_end`](Self::at_end), in rough motion. It is
    /// only for a volume that [follows no clip](Self::follows_clip).
    #[inline(always)]
    pub fn rough<'a>(&'a self, store: &'a Store, volume: VolumeSlot, swept: bool) -> RoughVolume<'a> {
        if swept && self.has_start(store, volume) {
            let shape = self.shape(store, volume, self.stands(store, volume));
            return RoughVolume { shape, path: self.trace(store, volume), moves: true };
        }
        RoughVolume { shape: self.shape(store, volume, true), path: self.rough_end(store, volume), moves: false }
    }

    /// The frame of a volume, standing at its end pose.
    #[inline(always)]
    pub(super) fn rough_end(&self, store: &Store, volume: VolumeSlot) -> RoughPath {
        RoughPath::standing_at(&self.end(store, store.volume(volume).actor()), self.offset(volume))
    }

    /// How the frame of a volume that hangs from no clip moves, or would if the volume had been there all along.
    #[inline(always)]
    pub(super) fn rough_path(&self, store: &Store, volume: VolumeSlot) -> RoughPath {
        self.trace(store, volume)
    }

    /// The volume as a sphere, capsule, box or lozenge that slides without turning, if that is all it
    /// does in this step.
    #[inline(always)]
    pub fn slide<'a>(&'a self, store: &Store, volume: VolumeSlot) -> Option<Slide<'a>> {
        let (row, offset) = (store.volume(volume), &self.offsets[volume]);
        let (actor, shape) = (row.actor(), row.shape()?.rounded()?);
        let span = &self.spans[actor];
        let turns = (span.start.rotation != span.end.rotation || self.spins.value(actor).is_some())
            && (shape.half != Vec3::ZERO || offset.translation != Vec3::ZERO);
        let is_straight = !turns && self.detour(actor).is_none();
        let slides =
            row.was_active() && is_straight && !self.attachments.is_carried(actor) && !self.has_own_motion(volume);
        slides.then_some(Slide { shape, offset, from: span.start.translation, to: &span.end })
    }

    /// The actor whose own motion is the first frame of a volume's [`track`](Self::track), if there is one.
    pub fn first_frame_of(&self, store: &Store, volume: VolumeSlot) -> Option<ActorSlot> {
        let top = self.top_carrier(store.volume(volume).actor());
        (store.volume(volume).was_active() && self.restart_of(volume).is_none() && !self.attachments.is_carried(top))
            .then_some(top)
    }

    /// False for a volume that was only just added or enabled, and so stands at its end pose.
    #[inline]
    fn has_start(&self, store: &Store, volume: VolumeSlot) -> bool {
        store.volume(volume).was_active() || self.restart_of(volume).is_some()
    }

    /// Whether a volume's offset and the bones that the game poses stand at their ends for the whole step.
    #[inline(always)]
    fn stands(&self, store: &Store, volume: VolumeSlot) -> bool {
        self.has_jumped(store.volume(volume).actor()) && self.restart_of(volume).is_none()
    }

    /// The frames from the world down to a volume.
    #[inline(always)]
    fn trace<'a, P: Traced<'a>>(&'a self, store: &Store, volume: VolumeSlot) -> P {
        let (actor, restart) = (store.volume(volume).actor(), self.restart_of(volume));
        let mut path: P = match restart {
            None => match (self.attachments.of(actor), &self.spans[actor]) {
                (None, Span { start, end }) => self.top_frames(actor, [start, end]),
                (Some(attachment), _) => match P::kept_in(&self.attachments, attachment) {
                    Some(path) => path,
                    None => self.path_of_attached(store, actor),
                },
            },
            Some(restart) => self.restarted_path(store, actor, restart),
        };
        let [start, end] = self.offset_ends(volume, self.stands(store, volume));
        path.then(start, end);
        path
    }

    #[inline(never)]
    fn path_of_attached<'a, P: Traced<'a>>(&'a self, store: &Store, actor: ActorSlot) -> P {
        self.with_chain(store, actor, |chain| self.carried_path(chain))
    }

    /// The path of an attached actor's chain.
    #[inline(never)]
    pub(super) fn carried_path<'a, P: Traced<'a>>(&'a self, chain: &Chain<'a>) -> P {
        // The start poses are a step old. Reading them all at once waits for memory once, and not at each link.
        std::hint::black_box(chain.hinges().fold(0, |sum, hinge| sum ^ hinge.given(0).translation.x.to_bits()));
        self.along(chain, |_, start| start)
    }

    #[inline(never)]
    fn restarted_path<'a, P: Traced<'a>>(&'a self, store: &Store, actor: ActorSlot, restart: &'a Restart) -> P {
        match restart {
            Restart::Links(starts) => {
                self.along(&self.chain(store, actor), |place, own| starts.get(place).unwrap_or(own))
            }
            Restart::Pose(from) => P::first(from, &self.end(store, actor), None),
        }
    }

    /// The path of a chain. `start_of` is given each frame's place and its own start, and says where it begins.
    #[inline(always)]
    fn along<'a, P: Traced<'a>>(&'a self, chain: &Chain<'a>, start_of: impl Fn(usize, &'a Pose3) -> &'a Pose3) -> P {
        let mut hinges = chain.hinges().enumerate();
        let top = match hinges.next() {
            Some((place, &Hinge::Posed([start, end]))) => [start_of(place, start), end],
            _ => [&Pose3::IDENTITY; 2],
        };
        let mut path: P = self.top_frames(chain.top, top);
        for (place, hinge) in hinges {
            match *hinge {
                Hinge::Posed([start, end]) => path.then(start_of(place, start), end),
                Hinge::Played(clip, node) => path.then_bone(clip, node),
            }
        }
        path
    }

    /// The path between two poses of an actor that is not attached.
    #[inline(always)]
    pub(super) fn top_frames<'a, P: Traced<'a>>(&'a self, actor: ActorSlot, [start, end]: [&Pose3; 2]) -> P {
        let spin = self.spins.value(actor).copied();
        match self.attachments.release_of(actor).filter(|it| spin.is_none() && it.ends == [*start, *end]) {
            Some(release) => release.frames(),
            None => {
                let mut path = P::first(start, end, spin);
                self.detour(actor).into_iter().for_each(|detour| path.take_detour(detour));
                path
            }
        }
    }

    #[inline(always)]
    fn shape<'a>(&'a self, store: &'a Store, volume: VolumeSlot, stands: bool) -> VolumeShape<'a> {
        match store.volume(volume).geometry() {
            Geometry::Shape(shape) => VolumeShape::Plain(shape),
            Geometry::Tree(switched) => {
                let (tree, off, bones) = (&switched.tree, &switched.off[..], self.bones(volume));
                let (start, end) = bones.map_or((tree.rest_poses(), tree.rest_poses()), |it| (it.start(), it.end()));
                let (start, stretch) = (if stands { end } else { start }, bones.and_then(Bones::stretch));
                VolumeShape::Tree(PosedTree {
                    tree,
                    off,
                    start,
                    end,
                    sizes: bones.and_then(Bones::sizes),
                    stretch,
                    only: None,
                })
            }
        }
    }
}

//! Each volume as geometry sees it: standing at its end pose, or along its path through the step.

use glamx::{DPose3, Pose3, Vec3};

use super::attachments::Attachment;
use super::chain::Chain;
use super::volumes::Restart;
use super::{Bones, Poses, Span};
use crate::geometry::{Path, PosedTree, RoughPath, RoughVolume, Slide, Sweep, VolumePath, VolumeShape, product};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::store::{Geometry, Store};

/// A chain of moving frames, exact or rough, that is built from the world inwards.
pub(super) trait Frames: Sized {
    fn first(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self;
    fn then(&mut self, start: &Pose3, end: &Pose3);

    /// An attached actor's path, if it is known already.
    fn kept_in(_: &Attachment) -> Option<Self> {
        None
    }
}

impl Frames for Path {
    fn first(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self {
        let Some(spin) = spin else { return Self::new(Sweep::between(start, end)) };
        let [spun, rest] = Sweep::spinning(start, end, spin.as_dvec3());
        let mut path = Self::new(spun);
        path.push(rest);
        path
    }

    fn then(&mut self, start: &Pose3, end: &Pose3) {
        if *start != Pose3::IDENTITY || *end != Pose3::IDENTITY {
            self.push(Sweep::between(start, end));
        }
    }
}

impl Frames for RoughPath {
    #[inline]
    fn first(start: &Pose3, end: &Pose3, spin: Option<Vec3>) -> Self {
        Self::new(start, end, spin)
    }

    #[inline(always)]
    fn then(&mut self, start: &Pose3, end: &Pose3) {
        self.push(start, end);
    }

    #[inline]
    fn kept_in(attachment: &Attachment) -> Option<Self> {
        attachment.path
    }
}

impl Poses {
    /// The volume, standing at its end pose.
    #[inline]
    pub fn at_end<'a>(&'a self, store: &'a Store, volume: VolumeSlot) -> VolumePath<'a> {
        let sweep = Sweep::standing(self.end_of_volume(store, volume));
        VolumePath { shape: self.shape(store, volume, true), path: Path::new(sweep) }
    }

    /// The volume's pose in the world at the end of the step, with every edit so far.
    #[inline]
    pub fn end_of_volume(&self, store: &Store, volume: VolumeSlot) -> DPose3 {
        DPose3::from(self.end(store, store.volume(volume).actor())) * DPose3::from(self.offsets[volume])
    }

    /// The volume, along its motion in this step.
    pub fn path<'a>(&'a self, store: &'a Store, volume: VolumeSlot) -> VolumePath<'a> {
        if !self.has_start(store, volume) {
            return self.at_end(store, volume);
        }
        let (path, stands) = self.trace(store, volume);
        VolumePath { shape: self.shape(store, volume, stands), path }
    }

    /// The same as [`path`](Self::path) if it is `swept`, or else as [`at_end`](Self::at_end), in rough motion.
    #[inline]
    pub fn rough<'a>(&'a self, store: &'a Store, volume: VolumeSlot, swept: bool) -> RoughVolume<'a> {
        if swept && self.has_start(store, volume) {
            let (path, stands) = self.trace(store, volume);
            return RoughVolume { shape: self.shape(store, volume, stands), path, moves: true };
        }
        let (mut path, offset) =
            (RoughPath::standing(&self.end(store, store.volume(volume).actor())), self.offset(volume));
        path.push(offset, offset);
        RoughVolume { shape: self.shape(store, volume, true), path, moves: false }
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
        let slides = row.was_active() && !turns && !self.is_attached(actor) && !self.has_own_motion(volume);
        slides.then_some(Slide { shape, offset, from: span.start.translation, to: &span.end })
    }

    /// False for a volume that was only just added or enabled, and so stands at its end pose.
    #[inline]
    pub(super) fn has_start(&self, store: &Store, volume: VolumeSlot) -> bool {
        store.volume(volume).was_active() || self.restart_of(volume).is_some()
    }

    /// The frames from the world down to a volume, and whether its bones stand still.
    #[inline]
    pub(super) fn trace<P: Frames>(&self, store: &Store, volume: VolumeSlot) -> (P, bool) {
        let (row, restart) = (store.volume(volume), self.restart_of(volume));
        let mut path: P = match restart {
            None => match (self.attachments.of(row.actor()), &self.spans[row.actor()]) {
                (None, Span { start, end }) => P::first(start, end, self.spins.value(row.actor()).copied()),
                (Some(attachment), _) => {
                    P::kept_in(attachment).unwrap_or_else(|| self.carried_path(store, row.actor()))
                }
            },
            Some(restart) => self.restarted_path(store, row.actor(), restart),
        };
        let stands = restart.is_none() && self.has_jumped(row.actor());
        let offset = self.offset_link(volume, stands);
        path.then(offset.start, offset.end);
        (path, stands)
    }

    /// The path of an attached actor.
    #[inline(never)]
    pub(super) fn carried_path<P: Frames>(&self, store: &Store, actor: ActorSlot) -> P {
        let chain = self.chain(store, actor);
        // The start poses are a step old. Reading them all at once waits for memory once, and not at each link.
        std::hint::black_box(chain.links().fold(0, |sum, link| sum ^ link.start.translation.x.to_bits()));
        self.along(&chain, chain.links().map(|link| link.start), !chain.picked_up)
    }

    #[inline(never)]
    fn restarted_path<P: Frames>(&self, store: &Store, actor: ActorSlot, restart: &Restart) -> P {
        let chain = self.chain(store, actor);
        match restart {
            Restart::Links(starts) => self.along(&chain, starts, true),
            Restart::Pose(from) => self.along_from(&chain, from),
        }
    }

    /// The path of a chain whose links begin the step at `starts`. With `spins`, its top carrier's spin counts.
    #[inline(always)]
    fn along<'a, P: Frames>(&self, chain: &Chain<'_>, starts: impl IntoIterator<Item = &'a Pose3>, spins: bool) -> P {
        let mut links = starts.into_iter().zip(chain.links().map(|link| link.end));
        let (start, end) = links.next().unwrap_or((&Pose3::IDENTITY, &Pose3::IDENTITY));
        let mut path = P::first(start, end, self.spins.value(chain.top).copied().filter(|_| spins));
        for (start, end) in links {
            path.then(start, end);
        }
        path
    }

    /// The path of a chain whose last frame begins the step at `from`, in the world.
    ///
    /// The frames above it move as they do in this step, and its own offset makes up the difference.
    /// If `from` is nearer to where it ends than to where it began, they stand still instead: the
    /// offset would have to undo most of their motion, and the two together would swing wide.
    fn along_from<P: Frames>(&self, chain: &Chain<'_>, from: &Pose3) -> P {
        let miss = |pose: Pose3| pose.translation.distance(from.translation) - pose.rotation.dot(from.rotation).abs();
        let follows = miss(chain.start()) <= miss(chain.end());
        let above = chain.links().take(chain.len() - 1).map(|link| if follows { link.start } else { link.end });
        let offset = product(above.clone()).inv_mul(from);
        self.along(chain, above.chain([&offset]), follows && !chain.picked_up)
    }

    #[inline]
    pub(super) fn shape<'a>(&'a self, store: &'a Store, volume: VolumeSlot, stands: bool) -> VolumeShape<'a> {
        match store.volume(volume).geometry() {
            Geometry::Shape(shape) => VolumeShape::Plain(shape),
            Geometry::Tree(switched) => {
                let rest = switched.tree.rest_poses();
                let (start, end) = self.bones(volume).map_or((rest, rest), |bones| (bones.start(), bones.end()));
                let start = if stands { end } else { start };
                let stretch = self.bones(volume).and_then(Bones::stretch);
                VolumeShape::Tree(PosedTree {
                    tree: &switched.tree,
                    off: &switched.off,
                    start,
                    end,
                    stretch,
                    only: None,
                })
            }
        }
    }
}

//! Each volume as geometry sees it: standing at its end pose, or along its path through the step.

use glamx::{DPose3, Pose3, Vec3};

use super::Poses;
use super::chain::{Chain, product};
use super::volumes::Restart;
use crate::geometry::{Path, PosedTree, Slide, Sweep, VolumePath, VolumeShape};
use crate::handle::VolumeSlot;
use crate::store::{Geometry, Store};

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
        let (row, restart) = (store.volume(volume), self.restart_of(volume));
        if restart.is_none() && !row.was_active() {
            return self.at_end(store, volume);
        }
        let chain = self.chain(store, row.actor());
        let mut path = match restart {
            None => self.along(&chain, chain.links.iter().map(|link| link.start), !chain.picked_up),
            Some(Restart::Links(starts)) => self.along(&chain, starts, true),
            Some(Restart::Pose(from)) => self.along_from(&chain, from),
        };
        let stands = restart.is_none() && self.has_jumped(row.actor());
        let offset = self.offset_link(volume, stands);
        path.push(Sweep::between(offset.start, offset.end));
        VolumePath { shape: self.shape(store, volume, stands), path }
    }

    /// The volume as a sphere, capsule, box or lozenge that slides without turning, if that is all it does in this step.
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

    /// The path of a chain whose links begin the step at `starts`. With `spins`, its top carrier's spin counts.
    fn along<'a>(&self, chain: &Chain<'_>, starts: impl IntoIterator<Item = &'a Pose3>, spins: bool) -> Path {
        let mut spin = self.spins.value(chain.top).filter(|_| spins);
        let mut path = Path::new(Sweep::REST);
        for (start, link) in starts.into_iter().zip(&chain.links) {
            match spin.take() {
                Some(turn) => Sweep::spinning(start, link.end, turn.as_dvec3()).into_iter().for_each(|s| path.push(s)),
                None => path.push(Sweep::between(start, link.end)),
            }
        }
        path
    }

    /// The path of a chain whose last frame begins the step at `from`, in the world.
    ///
    /// The frames above it move as they do in this step, and its own offset makes up the difference.
    /// If `from` is nearer to where it ends than to where it began, they stand still instead: the
    /// offset would have to undo most of their motion, and the two together would swing wide.
    fn along_from(&self, chain: &Chain<'_>, from: &Pose3) -> Path {
        let miss = |pose: Pose3| pose.translation.distance(from.translation) - pose.rotation.dot(from.rotation).abs();
        let follows = miss(chain.start()) <= miss(chain.end());
        let above = chain.links[..chain.len() - 1].iter().map(|link| if follows { link.start } else { link.end });
        let offset = product(above.clone()).inv_mul(from);
        self.along(chain, above.chain([&offset]), follows && !chain.picked_up)
    }

    #[inline]
    fn shape<'a>(&'a self, store: &'a Store, volume: VolumeSlot, stands: bool) -> VolumeShape<'a> {
        match store.volume(volume).geometry() {
            Geometry::Shape(shape) => VolumeShape::Plain(shape),
            Geometry::Tree(switched) => {
                let rest = switched.tree.rest_poses();
                let (start, end) = self.bones(volume).map_or((rest, rest), |bones| (bones.start(), bones.end()));
                let start = if stands { end } else { start };
                VolumeShape::Tree(PosedTree { tree: &switched.tree, off: &switched.off, start, end })
            }
        }
    }
}

//! A volume that a query is tested against: as it is now, or as the history recalls it.

use glamx::DPose3;

use crate::event::Side;
use crate::geometry::{RoughVolume, VolumePath};
use crate::handle::VolumeSlot;
use crate::history::Record;
use crate::model::{Parts, Shape};
use crate::poses::Track;
use crate::view::View;

pub(super) trait Target {
    /// `None` for a tree.
    fn shape(&self) -> Option<&Shape>;
    /// Where one that stands is.
    fn pose(&self) -> DPose3;
    fn rough(&self) -> RoughVolume<'_>;
    fn path(&self) -> VolumePath<'_>;
    fn side(&self, parts: Parts) -> Side;
}

/// Where it is now, with every edit so far.
#[derive(Clone, Copy)]
pub(super) struct Present<'a> {
    pub view: View<'a>,
    pub volume: VolumeSlot,
}

impl Target for Present<'_> {
    #[inline(always)]
    fn shape(&self) -> Option<&Shape> {
        self.view.store.volume(self.volume).shape()
    }

    #[inline(always)]
    fn pose(&self) -> DPose3 {
        self.view.poses.end_of_volume(self.view.store, self.volume)
    }

    fn rough(&self) -> RoughVolume<'_> {
        self.view.poses.rough(self.view.store, self.volume, false)
    }

    fn path(&self) -> VolumePath<'_> {
        self.view.poses.at_end(self.view.store, self.volume)
    }

    #[inline(always)]
    fn side(&self, parts: Parts) -> Side {
        self.view.store.side(self.volume, parts)
    }
}

/// A record, and a track that it has filled.
#[derive(Clone, Copy)]
pub(super) struct Recalled<'a> {
    pub record: &'a Record,
    pub track: &'a Track,
}

impl Target for Recalled<'_> {
    fn shape(&self) -> Option<&Shape> {
        self.track.shape()
    }

    fn pose(&self) -> DPose3 {
        self.track.end()
    }

    fn rough(&self) -> RoughVolume<'_> {
        self.track.rough()
    }

    fn path(&self) -> VolumePath<'_> {
        self.track.path()
    }

    fn side(&self, parts: Parts) -> Side {
        Side { parts, ..self.record.side().clone() }
    }
}

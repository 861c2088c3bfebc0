//! A volume that a query is tested against: as it is now, or as the history recalls it.

use glamx::DPose3;

use crate::event::Side;
use crate::handle::VolumeSlot;
use crate::history::Record;
use crate::model::{Parts, Shape};
use crate::tracks::{KeptTrack, Segment, Track};
use crate::view::View;

pub(super) trait Target {
    /// The shape and where it stands, unless it is a tree.
    fn plain(&self) -> Option<(&Shape, DPose3)>;
    /// Its track, and the fractions of that between which the query meets it. They have no bend between them.
    fn track(&self) -> (Track<'_>, [f32; 2]);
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
    fn plain(&self) -> Option<(&Shape, DPose3)> {
        let View { store, poses, .. } = self.view;
        Some((store.volume(self.volume).shape()?, poses.end_of_volume(store, self.volume)))
    }

    #[inline]
    fn track(&self) -> (Track<'_>, [f32; 2]) {
        (self.view.poses.at_end(self.view.store, self.volume), [1.0; 2])
    }

    #[inline(always)]
    fn side(&self, parts: Parts) -> Side {
        self.view.store.side(self.volume, parts)
    }
}

/// A record, a track that it has filled, and a segment of that.
#[derive(Clone, Copy)]
pub(super) struct Recalled<'a> {
    pub record: &'a Record,
    pub track: &'a KeptTrack,
    pub span: [f32; 2],
}

impl Target for Recalled<'_> {
    fn plain(&self) -> Option<(&Shape, DPose3)> {
        Some((self.record.shape()?, Segment::new(&self.track.track()).cut(self.span).end()))
    }

    #[inline]
    fn track(&self) -> (Track<'_>, [f32; 2]) {
        (self.track.track(), self.span)
    }

    fn side(&self, parts: Parts) -> Side {
        Side { parts, ..self.record.side().clone() }
    }
}

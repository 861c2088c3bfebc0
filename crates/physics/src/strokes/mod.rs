//! Strokes: sweeps of a volume over only a stretch of the coming step, which `Combat` asks for to play its moves.
//!
//! A stroke changes no touch and sends no event.
//! It finds every part that it meets, whether or not the two touched before.

mod sweep;

use glamx::Pose3;

use crate::checksum::{Checksum, Summed};
use crate::event::Side;
use crate::geometry::Impact;
use crate::handle::VolumeId;
use crate::poses::Keys;

pub(crate) use sweep::Sweeper;

/// What `Combat` asks of the coming step.
#[derive(Clone, Debug, Default)]
pub struct StepPlan {
    /// Trees' poses at fractions of the step. At 0 they are a cut, and at 1 they are where the tree ends.
    pub keys: Vec<(VolumeId, f32, Vec<Pose3>)>,
    /// The strokes, which are numbered in this order.
    pub strokes: Vec<Stroke>,
}

/// A sweep of one volume between two fractions of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// What is swept.
    pub volume: VolumeId,
    /// From when until when.
    pub span: [f32; 2],
}

/// A stroke has met a plain volume, or one part of a tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StrokeHit {
    /// The stroke's number.
    pub stroke: usize,
    /// The volume that was swept, and the one that it met, with that one part.
    pub sides: [Side; 2],
    /// The first and the last fraction of the step at which they touch during the stroke.
    pub span: [f32; 2],
    /// At the first, if the pair is listed with contacts.
    pub impact: Option<Impact>,
}

/// What the strokes of the last step found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Strokes {
    /// In the order of the strokes.
    pub hits: Vec<StrokeHit>,
    /// The strokes that met a group which stops their volume, and at what fraction of the step.
    pub stops: Vec<(usize, f32)>,
}

/// The part of a [`StepPlan`] that waits for the step.
#[derive(Clone, Default)]
pub(crate) struct Planned {
    pub keys: Keys,
    pub strokes: Vec<Stroke>,
}

impl Planned {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.strokes.clear();
    }
}

impl Summed for Planned {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(&self.keys).add_all(self.strokes.iter().map(|stroke| (stroke.volume, stroke.span)));
    }
}

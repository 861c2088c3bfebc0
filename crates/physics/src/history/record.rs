//! What one volume was, and how it moved, in a step that changed it.

use std::sync::Arc;

use glamx::{Vec3, Vec4};

use super::stance::Stance;
use crate::bvh::Aabb;
use crate::event::Side;
use crate::geometry::VolumeShape;
use crate::handle::VolumeSlot;
use crate::model::Parts;
use crate::poses::Track;
use crate::store::Geometry;
use crate::view::View;

#[derive(Clone)]
pub(crate) struct Record {
    step: u64,
    traits: Arc<Traits>,
    /// At the start of that step and at its end.
    stances: [Stance; 2],
    /// How many frames lead from the world down to the volume, and the first one's stated turn.
    links: usize,
    spin: Option<Vec3>,
    /// Around it throughout that step.
    aabb: Aabb,
}

/// All but its poses. Records share these until an edit changes them.
struct Traits {
    side: Side,
    geometry: Geometry,
    is_solid: bool,
}

/// Memory that recording reuses.
#[derive(Default)]
pub(crate) struct Recorder {
    track: Track,
    rows: Vec<Vec4>,
}

impl Recorder {
    /// The volume in the coming step, sharing what it can with its `last` record. `None` for a tree with no shapes.
    pub(super) fn record(
        &mut self,
        view: View<'_>,
        volume: VolumeSlot,
        step: u64,
        last: Option<&Record>,
    ) -> Option<Record> {
        let (View { store, poses, .. }, Self { track, rows }) = (view, self);
        let (row, aabb) = (store.volume(volume), poses.rough(store, volume, true).bounds()?.into());
        let (side, is_solid) = (store.side(volume, Parts::default()), row.is_solid());
        let is_same = |traits: &&Arc<Traits>| {
            traits.side == side && traits.is_solid == is_solid && traits.geometry.is_same(row.geometry())
        };
        let kept = last.map(|last| &last.traits).filter(is_same).cloned();
        let traits = kept.unwrap_or_else(|| Arc::new(Traits { side, geometry: row.geometry().clone(), is_solid }));

        poses.track(store, volume, track);
        let mut stance = |end: usize, like: Option<&Stance>| {
            let bones = match track.volume_shape() {
                VolumeShape::Plain(_) => None,
                VolumeShape::Tree(posed) => Some((posed.tree, [posed.start, posed.end][end])),
            };
            Stance::new(track.links().iter().map(|link| &link[end]), bones, like, rows)
        };
        let start = stance(0, last.map(|last| &last.stances[1]));
        let end = stance(1, Some(&start));
        let (links, spin) = (track.links().len(), track.spin());
        track.release();
        Some(Record { step, traits, stances: [start, end], links, spin, aabb })
    }
}

impl Record {
    #[inline]
    pub fn step(&self) -> u64 {
        self.step
    }

    /// It names no parts.
    #[inline]
    pub fn side(&self) -> &Side {
        &self.traits.side
    }

    pub fn is_solid(&self) -> bool {
        self.traits.is_solid
    }

    pub(super) fn aabb(&self) -> Aabb {
        self.aabb
    }

    /// For a record on one of [a step's shelves](super::History::shelves): whether it had begun by that step.
    #[inline]
    pub fn holds_in(&self, step: u64) -> bool {
        self.step <= step
    }

    /// Whether it only goes on resting where an earlier record has left the volume.
    pub(super) fn rests_at(&self, last: &Self) -> bool {
        Arc::ptr_eq(&self.traits, &last.traits)
            && (self.links, self.spin) == (last.links, None)
            && self.stances.iter().all(|stance| *stance == last.stances[1])
    }

    /// Fills a track with the volume's motion between two fractions of this record's step, or of a later
    /// one in which it rests.
    pub fn recall(&self, step: u64, span: [f32; 2], track: &mut Track) {
        let (rests, [start, end]) = (step > self.step, &self.stances);
        let stances = [if rests { end } else { start }, end];
        let links = (0..self.links).map(|number| stances.map(|stance| stance.link(number)));
        track.refill(&self.traits.geometry, links, self.spin.filter(|_| !rests), |end, tree, poses| {
            stances[end].unpack_bones(self.links, tree, poses);
        });
        if rests || span[0] == span[1] {
            track.freeze(if rests { 1.0 } else { span[0] });
        } else {
            track.cut(span);
        }
    }
}

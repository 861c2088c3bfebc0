//! What one volume was, and how it moved, in a step that changed it.

use std::sync::Arc;

use glamx::{Vec3, Vec4};

use super::packed_pose::PackedPose;
use crate::bvh::Aabb;
use crate::event::Side;
use crate::geometry::VolumeShape;
use crate::handle::VolumeSlot;
use crate::model::{Parts, Shape};
use crate::store::Geometry;
use crate::tracks::{KeptAnimation, KeptTrack};
use crate::view::View;

#[derive(Clone)]
pub(crate) struct Record {
    step: u64,
    traits: Arc<Traits>,
    /// At the start of that step and at its end.
    poses: [PackedPose; 2],
    /// What clips moved, in place of its poses.
    animation: Option<Arc<KeptAnimation>>,
    /// How many arcs lead from the world down to the volume, and the first one's stated turn.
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
pub(crate) struct RecordMaker {
    rows: Vec<Vec4>,
}

impl RecordMaker {
    /// The volume in the coming step, sharing what it can with its `last` record. `None` for a tree with no shapes.
    pub(super) fn record(
        &mut self,
        view: View<'_>,
        volume: VolumeSlot,
        step: u64,
        last: Option<&Record>,
    ) -> Option<Record> {
        let (View { store, poses, .. }, Self { rows }) = (view, self);
        let (row, aabb) = (store.volume(volume), poses.bounds(store, volume, true)?.into());
        let (side, is_solid) = (store.side(volume, Parts::default()), row.is_solid());
        let is_same = |traits: &&Arc<Traits>| {
            traits.side == side && traits.is_solid == is_solid && traits.geometry.is_same(row.geometry())
        };
        let kept = last.map(|last| &last.traits).filter(is_same).cloned();
        let traits = kept.unwrap_or_else(|| Arc::new(Traits { side, geometry: row.geometry().clone(), is_solid }));

        let track = poses.track(store, volume);
        let mut pack = |end: usize, like: Option<&PackedPose>| {
            let bones = match track.shape {
                VolumeShape::Tree(posed) if track.clip.is_none() => {
                    Some((posed.tree, posed.tree.joints(), [posed.start, posed.end][end]))
                }
                _ => None,
            };
            PackedPose::new(track.chain.arcs().map(|arc| &arc[end]), bones, like, rows)
        };
        let start = pack(0, last.map(|last| &last.poses[1]));
        let end = pack(1, Some(&start));
        let animation = Some(KeptAnimation::of(&track)).filter(|animation| !animation.is_empty()).map(Arc::new);
        let (links, spin) = (track.chain.arcs().count(), track.chain.spin);
        Some(Record { step, traits, poses: [start, end], animation, links, spin, aabb })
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

    /// `None` for a tree.
    pub fn shape(&self) -> Option<&Shape> {
        if let Geometry::Shape(shape) = &self.traits.geometry { Some(shape) } else { None }
    }

    pub fn is_solid(&self) -> bool {
        self.traits.is_solid
    }

    pub(super) fn aabb(&self) -> Aabb {
        self.aabb
    }

    /// For a record that has [changed since](super::History::changed_since) a step: whether it had begun by that step.
    #[inline]
    pub fn holds_in(&self, step: u64) -> bool {
        self.step <= step
    }

    /// Whether it only goes on resting where an earlier record has left the volume.
    pub(super) fn rests_at(&self, last: &Self) -> bool {
        Arc::ptr_eq(&self.traits, &last.traits)
            && (self.links, self.spin) == (last.links, None)
            && self.poses.iter().all(|pose| *pose == last.poses[1])
            && self
                .animation
                .as_ref()
                .map_or(last.animation.is_none(), |it| last.animation.as_ref().is_some_and(|last| it.rest_at(last)))
    }

    /// Fills a track with the volume's motion in this record's step. Returns the fractions of that track for a span of
    /// that step, or of a later one in which the volume rests at the track's end.
    pub fn recall(&self, step: u64, span: [f32; 2], track: &mut KeptTrack) -> [f32; 2] {
        let span = if step > self.step { [1.0; 2] } else { span };
        let arcs = (0..self.links).map(|number| self.poses.each_ref().map(|pose| pose.link(number)));
        let animation = self.animation.as_deref().cloned().unwrap_or_default();
        let grows = animation.has_sizes();
        track.refill(&self.traits.geometry, (arcs, self.spin), animation, |tree, [starts, ends]| {
            if span[0] < 1.0 && (grows || !self.poses[0].has_same_bones(&self.poses[1], self.links)) {
                self.poses[0].unpack_bones(self.links, (tree, tree.joints()), starts);
            }
            self.poses[1].unpack_bones(self.links, (tree, tree.joints()), ends);
        });
        span
    }
}

//! The volumes as they stood at the instant of a hit.

use glamx::{Pose3, Vec3};

use super::KeptStep;
use crate::event::Contact;
use crate::geometry::{Ray, StillShape};
use crate::handle::{ActorId, NodeId, VolumeId};
use crate::history::Instant;
use crate::state::State;
use crate::tracks::{KeptTrack, Link, Track};

/// The volumes as they stood at one instant: within the last step, in the history, or now.
///
/// One whose motion was not kept has the pose that it has now, relative to its actor.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    state: &'a State,
    when: When<'a>,
}

#[derive(Clone, Copy)]
enum When<'a> {
    InStep(&'a KeptStep, f32),
    Past(Instant),
    Now,
}

/// A plain volume, or one part of a tree, at a [`Moment`].
pub struct StillPart<'a> {
    /// The node and its name, where the volume is a tree.
    pub node: Option<(NodeId, &'a str)>,
    shape: StillShape,
}

impl<'a> Moment<'a> {
    pub(super) fn in_step(state: &'a State, kept: &'a KeptStep, fraction: f32) -> Self {
        Self { state, when: When::InStep(kept, fraction) }
    }

    pub(super) fn in_past(state: &'a State, step: u64, fraction: f32) -> Self {
        Self { state, when: When::Past(Instant { step, fraction: fraction.clamp(0.0, 1.0) }) }
    }

    /// At a time in steps, or else now.
    pub(crate) fn at(state: &'a State, time: Option<f64>) -> Self {
        let earliest = state.history.earliest().map(|it| it as f64);
        let when = time
            .zip(earliest)
            .map_or(When::Now, |(time, earliest)| When::Past(state.history.instant(time.max(earliest))));
        Self { state, when }
    }

    /// If it is in the history, the world's time then, in seconds.
    pub fn past_time(self) -> Option<f64> {
        let When::Past(instant) = self.when else { return None };
        self.state.history.seconds_at(instant)
    }

    /// Where an actor was. In the history, where it is now.
    pub fn pose(self, actor: ActorId) -> Option<Pose3> {
        let now =
            || self.state.store.find_actor(actor).ok().map(|_| self.state.poses.end(&self.state.store, actor.slot));
        self.pose_in_step(actor).or_else(now)
    }

    /// Visits a plain volume, or each part of a tree. Gates are not tested.
    pub fn parts(self, volume: VolumeId, mut visit: impl FnMut(&StillPart<'_>)) {
        let State { store, poses, history, .. } = self.state;
        let mut show = |track: &Track<'_>, fraction: f32| {
            track.each_part(fraction, |node, shape| {
                let node = node.and_then(|node| Some((node, track.tree()?.name(node)?)));
                visit(&StillPart { node, shape });
            });
        };
        match self.when {
            When::InStep(kept, fraction) => {
                if let Some(track) = kept.track_of(volume) {
                    return show(&track.track(), fraction);
                }
            }
            When::Past(Instant { step, fraction }) => {
                if let Some(record) = history.find(volume.slot, step).filter(|record| record.side().volume == volume) {
                    let mut track = KeptTrack::default();
                    let [fraction, _] = record.recall(step, [fraction; 2], &mut track);
                    return show(&track.track(), fraction);
                }
            }
            When::Now => {}
        }
        if let Some(row) = store.find_volume(volume).ok().filter(|row| row.is_active()) {
            let mut track = poses.at_end(store, volume.slot);
            if let Some(then) = self.pose_in_step(store.actor_id(row.actor())) {
                track.chain.links[0] = Link::Arc([then; 2]);
            }
            show(&track, 1.0);
        }
    }

    fn pose_in_step(self, actor: ActorId) -> Option<Pose3> {
        let When::InStep(kept, fraction) = self.when else { return None };
        Some(kept.track_under(actor)?.track().top_at(fraction))
    }
}

impl StillPart<'_> {
    /// The lowest and the highest corner of a box around it.
    pub fn corners(&self) -> [Vec3; 2] {
        let bounds = self.shape.bounds();
        [bounds.min.into(), bounds.max.into()]
    }

    /// The pose of its bone, or of its volume if that is no tree.
    pub fn bone_pose(&self) -> Pose3 {
        self.shape.bone()
    }

    /// How far a point is outside it, or the negative of how far inside, and the contact that is nearest to the point.
    pub fn nearest(&self, point: Vec3) -> Option<(f32, Contact)> {
        self.shape.gap_from(point.as_dvec3(), f64::INFINITY).map(|(gap, contact)| (gap as f32, contact))
    }

    /// How far along the line from one point to another it is first met.
    pub fn met_along(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (origin, way) = (from.as_dvec3(), to.as_dvec3() - from.as_dvec3());
        Some(self.shape.hit_by(&Ray { origin, direction: way.try_normalize()? }, way.length())?.distance as f32)
    }
}

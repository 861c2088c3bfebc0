//! How some volumes moved in the last step, kept so that a hit or a stop can be looked at closely, and only if asked
//! for.
//!
//! They are the volumes of the stops, and of the tested touches whose pairs are listed with contacts.

use glamx::Pose3;
use rustc_hash::FxHashMap;

use crate::event::{Contact, Side};
use crate::geometry::{Impact, last_clear};
use crate::handle::{NodeId, VolumeId, VolumeSlot};
use crate::model::Parts;
use crate::poses::Track;
use crate::touches::{Findings, Touches};
use crate::view::View;

/// A swept volume has met a group that it is [stopped by](crate::Volume::stopped_by).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stop {
    /// The volume that was stopped.
    pub volume: VolumeId,
    /// The volume that stopped it.
    pub by: Side,
    /// How far through the step, from 0 to 1.
    pub fraction: f32,
    /// The seconds of the step that were left.
    pub time_left: f32,
    /// Where, with the normal pointing out of the volume that stopped it.
    pub contact: Contact,
    /// Its actor's pose just before they touched. Teleport the actor here to send it off in a new direction.
    pub pose: Pose3,
}

#[derive(Default)]
pub(crate) struct LastStep {
    dt: f32,
    /// Each kept volume's place among the tracks, of which the rest are spare.
    places: FxHashMap<VolumeId, usize>,
    tracks: Vec<Track>,
    /// Each stopped volume, what stopped it, and the fraction.
    stops: Vec<(VolumeId, Side, f32)>,
}

impl LastStep {
    pub fn clear(&mut self) {
        // A spare track must not keep a mesh or a tree in memory.
        self.tracks[..self.places.len()].iter_mut().for_each(Track::release);
        self.places.clear();
        self.stops.clear();
    }

    /// Call it with a step's findings, before they are compared with the touches.
    pub fn keep(&mut self, view: View<'_>, touches: &Touches, findings: &Findings, dt: f32) {
        let View { store, rules, .. } = view;
        self.clear();
        self.dt = dt;
        for stop in findings.stops.iter().filter(|stop| findings.stopped.get(&stop.volume) == Some(&stop.fraction)) {
            let volume = store.volume_id(stop.volume);
            if self.stops.last().is_none_or(|last| last.0 != volume) {
                self.stops.push((volume, store.side(stop.by, Parts::default()), stop.fraction));
                [stop.volume, stop.by].into_iter().for_each(|volume| self.keep_volume(view, volume));
            }
        }
        if findings.tests > 0 && !rules.contacts.is_empty() {
            let known = findings.kept.iter().chain(findings.partings.iter().map(|(touch, _)| touch));
            let pairs =
                findings.meetings.iter().map(|meeting| meeting.pair).chain(known.map(|&touch| touches.pair(touch)));
            let with_contacts =
                pairs.filter(|&[a, b]| rules.contacts.lists(store.volume(a).groups(), store.volume(b).groups()));
            with_contacts.flatten().for_each(|volume| self.keep_volume(view, volume));
        }
    }

    fn keep_volume(&mut self, View { store, poses, .. }: View<'_>, volume: VolumeSlot) {
        let next = self.places.len();
        if *self.places.entry(store.volume_id(volume)).or_insert(next) == next {
            self.tracks.resize_with(self.tracks.len().max(next + 1), Track::default);
            poses.track(store, volume, &mut self.tracks[next]);
        }
    }

    /// The stops, earliest first.
    pub fn stops(&self) -> impl Iterator<Item = Stop> {
        self.stops.iter().filter_map(|&(volume, ref by, fraction)| {
            let (mine, theirs) = (self.kept(volume)?, self.kept(by.volume)?);
            let paths = [mine.path(), theirs.path()];
            let contact = Impact::between(&paths[0], &paths[1], fraction, self.dt)?.contact;
            let pose = mine.actor_at(last_clear(&paths[0], &paths[1], fraction, &contact));
            Some(Stop { volume, by: by.clone(), fraction, time_left: (1.0 - fraction) * self.dt, contact, pose })
        })
    }

    /// Between a volume and another, or one node of that, at a fraction of the step. One that was not kept stands where
    /// it is.
    pub fn impact(
        &self,
        view: View<'_>,
        [mine, theirs]: [VolumeId; 2],
        node: Option<NodeId>,
        fraction: f32,
    ) -> Option<Impact> {
        let mut spares = <[Track; 2]>::default();
        let [my_spare, their_spare] = &mut spares;
        let (mine, theirs) = (self.track(view, mine, my_spare)?, self.track(view, theirs, their_spare)?);
        theirs.impact_of(&mine.path(), node, fraction, self.dt)
    }

    fn kept(&self, volume: VolumeId) -> Option<&Track> {
        Some(&self.tracks[*self.places.get(&volume)?])
    }

    fn track<'a>(
        &'a self,
        View { store, poses, .. }: View<'_>,
        volume: VolumeId,
        spare: &'a mut Track,
    ) -> Option<&'a Track> {
        self.kept(volume).or_else(|| {
            store.find_volume(volume).ok()?;
            poses.standing_track(store, volume.slot, spare);
            Some(spare)
        })
    }
}

//! Where and how each volume of the last step was stopped.

use glamx::Pose3;

use super::KeptStep;
use super::kept::KeptStop;
use crate::event::{Contact, Side};
use crate::geometry::{Impact, last_clear};
use crate::handle::VolumeId;
use crate::tracks::TrackPair;

/// A swept volume has moved into a group that it is [stopped by](crate::Volume::stopped_by).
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

impl KeptStep {
    /// The stops, earliest first.
    pub fn stops(&self) -> impl Iterator<Item = Stop> {
        let mut by_volume: Vec<&[KeptStop]> = self.stops.chunk_by(|a, b| a.places[0] == b.places[0]).collect();
        by_volume.sort_by(|a, b| a[0].fraction.total_cmp(&b[0].fraction));
        by_volume.into_iter().filter_map(|walls| {
            let KeptStop { places: [mine, theirs], fraction } = walls[0];
            let (contact, clear) = self.contact_and_last_clear(&walls[0])?;
            // In a corner it is about to meet a second wall, and must be clear of that too.
            let others = walls[1..].iter().filter_map(|wall| self.contact_and_last_clear(wall));
            let clear = others.fold(clear, |clear, (_, other)| clear.min(other));
            Some(Stop {
                volume: self.volumes[mine as usize].side.volume,
                by: self.volumes[theirs as usize].side.clone(),
                fraction,
                time_left: (1.0 - fraction) * self.dt,
                contact: contact.on_near_side(),
                pose: self.tracks[mine as usize].track().actor_at(clear),
            })
        })
    }

    fn contact_and_last_clear(&self, &KeptStop { places, fraction }: &KeptStop) -> Option<(Contact, f32)> {
        let tracks = places.map(|place| self.tracks[place as usize].track());
        TrackPair::new(tracks.each_ref(), 0.0).at(fraction, None, |segment| {
            let (time, [start, end]) = (segment.window.from, segment.span);
            let contact = Impact::between(segment.paths, time, self.dt)?.contact;
            Some((contact, start + (end - start) * last_clear(segment.paths, time, &contact) as f32))
        })
    }
}

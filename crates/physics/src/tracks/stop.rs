//! The one rule for when a wall stops a volume: when the volume moves into it.
//!
//! That is their first touch, unless they overlap from the start. Such a wall is only cover: a fire may touch the
//! floor, and a blade may begin its swing in the wall at its wielder's back. It then stops the volume if the volume
//! gets clear and comes back, or if the volume's middle goes in, other than from behind on the way back to its wielder.

use glamx::Pose3;

use super::{Frames, Links, Track, TrackPair};
use crate::event::Contact;
use crate::geometry::{Impact, VolumeShape};
use crate::model::{Envelope, Shape};

/// How often in a span a volume that starts in a wall is asked whether it has got clear.
const LOOKS: u8 = 4;

/// A middle that is in a wall already is stopped if it heads inwards by this share of its speed.
const INWARDS: f32 = 0.05;

/// A wielder is behind a wall's face if by more than this many metres. His feet are level with the floor's.
const CLEAR: f32 = 0.05;

impl TrackPair<'_, '_> {
    /// The first fraction in a span at which the second side stops the first.
    pub fn stop(&self, span @ [from, until]: [f32; 2]) -> Option<f32> {
        if self.tracks[0].is_still() {
            return None;
        }
        let first = self.first_time(span)?;
        if first > from {
            return Some(first);
        }
        let by_middle = self.stop_of_middle(span);
        let end = by_middle.unwrap_or(until);
        let mut looks = (1..=LOOKS).map(|look| from + (end - from) * f32::from(look) / f32::from(LOOKS + 1));
        let clear = looks.find(|&fraction| self.first_time([fraction; 2]).is_none());
        clear.and_then(|clear| self.first_time([clear, end])).or(by_middle)
    }

    fn stop_of_middle(&self, span @ [from, _]: [f32; 2]) -> Option<f32> {
        let ([volume, wall], point) = (self.tracks, Shape::sphere(0.0));
        let middle = match volume.shape {
            VolumeShape::Plain(shape) => Envelope::new(shape, &Pose3::IDENTITY).offset,
            VolumeShape::Tree(_) => Pose3::IDENTITY,
        };
        let tracks =
            [&volume.carrying(VolumeShape::Plain(&point), middle), &wall.carrying(wall.shape, Pose3::IDENTITY)];
        let pair = TrackPair::new(tracks, 0.0);
        let first = pair.first_time(span)?;
        let impact = pair.at(first, None, |it| Impact::between(it.paths, it.window.from, 1.0));
        let heads_inwards = |Impact { contact, velocities: [mine, theirs], .. }: Impact| {
            (mine - theirs).dot(contact.normal) < -INWARDS * (mine - theirs).length()
        };
        let goes_in = first > from || impact.is_some_and(heads_inwards);
        (goes_in && !impact.is_some_and(|it| self.is_far_side(first, it.contact))).then_some(first)
    }

    /// Whether a place on the wall faces away from the one who swings the volume, who is himself clear of the wall.
    fn is_far_side(&self, fraction: f32, Contact { point, normal, .. }: Contact) -> bool {
        let ([volume, wall], dot) = (self.tracks, Shape::sphere(0.0));
        let (is_swung, wielder) = (volume.chain.links.len() > 2 || volume.tree().is_some(), volume.top_at(fraction));
        let is_in_wall = || {
            let mut chain = Links::first(&wielder, &wielder, None);
            chain.then(&Pose3::IDENTITY, &Pose3::IDENTITY);
            let feet = Track { shape: VolumeShape::Plain(&dot), clip: None, clip_stands: false, chain };
            let wall = wall.carrying(wall.shape, Pose3::IDENTITY);
            TrackPair::new([&feet, &wall], 0.0).first_time([fraction; 2]).is_some()
        };
        is_swung && (wielder.translation - point).dot(normal) < -CLEAR && !is_in_wall()
    }
}

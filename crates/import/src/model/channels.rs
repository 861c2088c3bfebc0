//! A clip's tracks, made quick to sample.
//!
//! Exporters key every property of every bone, though most never change, and give a clip's tracks the same times.
//! So a track that never changes is worked out once, and tracks that share their times share the search of them.

use std::sync::Arc;

use glamx::{Pose3, Quat, Vec3, Vec4};

use crate::graph::{Property, Span, Track};
use crate::rig::Link;
use crate::slerp::unit;

/// What one track gives its node, in the frame of the node's parent.
#[derive(Clone, Debug)]
enum Channel {
    Position(Vec3),
    Rotation(Quat),
    /// Its value changes with time.
    Keyed(Track),
}

/// Each with its node, in the order of the nodes. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub(super) struct Channels(Arc<[(usize, Channel)]>);

impl Channels {
    /// For tracks of positions and rotations, sorted by node.
    pub fn new(tracks: &[Track], links: &[Link]) -> Self {
        let channel = |track: &Track| {
            let (link, value) = (&links[track.node], track.constant()?);
            Some(match track.property {
                Property::Rotation => Channel::Rotation(rotation(link, value)),
                _ => Channel::Position(link.position(value.truncate())),
            })
        };
        Self(tracks.iter().map(|it| (it.node, channel(it).unwrap_or_else(|| Channel::Keyed(it.clone())))).collect())
    }

    /// Changes the rest poses of a whole tree to its poses at this time.
    pub fn apply(&self, links: &[Link], time: f32, poses: &mut [Pose3]) {
        let mut sampler = Sampler::new(time);
        self.0.iter().for_each(|(node, channel)| sampler.apply(channel, &links[*node], &mut poses[*node]));
    }

    /// The same for one node.
    pub fn apply_to_node(&self, links: &[Link], time: f32, node: usize, pose: &mut Pose3) {
        let (mut sampler, first) = (Sampler::new(time), self.0.partition_point(|(other, _)| *other < node));
        let own = self.0[first..].iter().take_while(|(other, _)| *other == node);
        own.for_each(|(_, channel)| sampler.apply(channel, &links[node], pose));
    }
}

struct Sampler<'a> {
    time: f32,
    /// The times of the last track that was sampled, and where `time` lies among them.
    last: Option<(&'a Arc<[f32]>, Span)>,
}

impl<'a> Sampler<'a> {
    fn new(time: f32) -> Self {
        Self { time, last: None }
    }

    #[inline(always)]
    fn apply(&mut self, channel: &'a Channel, link: &Link, pose: &mut Pose3) {
        match channel {
            Channel::Position(position) => pose.translation = *position,
            Channel::Rotation(rotation) => pose.rotation = *rotation,
            Channel::Keyed(track) if track.property == Property::Rotation => {
                pose.rotation = rotation(link, track.value_in(self.span(track)));
            }
            Channel::Keyed(track) => pose.translation = link.position(track.value_in(self.span(track)).truncate()),
        }
    }

    #[inline]
    fn span(&mut self, track: &'a Track) -> Span {
        match self.last {
            Some((times, span)) if Arc::ptr_eq(times, &track.times) => span,
            _ => self.last.insert((&track.times, track.span_at(self.time))).1,
        }
    }
}

#[inline]
fn rotation(link: &Link, value: Vec4) -> Quat {
    link.rotation(unit(value))
}

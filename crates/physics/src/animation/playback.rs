//! How a clip is to be played.

use super::Clip;

/// A clip, and how [`HitWorld::play`](crate::HitWorld::play) is to play it. A `&Clip` converts to it, and plays from
/// its start at its own speed.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Playback<'a> {
    pub(crate) clip: &'a Clip,
    pub(super) time: f32,
    pub(super) speed: f32,
    pub(super) delay: f32,
    pub(super) until: f32,
    pub(super) fade: f32,
}

impl<'a> From<&'a Clip> for Playback<'a> {
    fn from(clip: &'a Clip) -> Self {
        Self { clip, time: 0.0, speed: 1.0, delay: 0.0, until: f32::INFINITY, fade: 0.0 }
    }
}

impl Playback<'_> {
    /// Starts so many seconds into the clip.
    pub fn starting_at(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// Plays it so many times as fast. At zero it stands still.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Holds the first pose for so many of the world's seconds.
    pub fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    /// Stops at this time of the clip, and holds that pose. For a clip that loops, it may be several loops on.
    pub fn until(self, time: f32) -> Self {
        Self { until: time, ..self }
    }

    /// Blends from the tree's present pose over so many of the clip's seconds, in place of a cut. The blend is swept.
    /// [Frame data](crate::FrameData) always cuts.
    #[doc(alias = "crossfade", alias = "blend")]
    pub fn fading_in(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }
}

//! How two volumes stand and move where they meet.

use glamx::{DVec3, Pose3, Vec3};

use super::contact::Nearest;
use super::motion::{Motion, rounded};
use super::volumes::VolumePath;
use crate::event::Contact;

/// Two that were found to touch are within this, in metres, so a mesh need not be searched any further at first.
const TOUCHING: f64 = 0.05;

/// Half the stretch of the step over which a velocity is measured.
const MOMENT: f64 = 1e-6;

/// The contact of two volumes at one instant, and how each side stands and moves there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The normal points out of the second side.
    pub contact: Contact,
    /// The pose of the bone that carries the shape, or of the volume if it is no tree.
    pub frames: [Pose3; 2],
    /// The velocity of each side's point at the contact, in metres a second.
    pub velocities: [Vec3; 2],
}

impl Impact {
    /// Of the nearest or deepest pair of their parts, at this time of a motion that takes so many seconds.
    pub(crate) fn between([a, b]: [&VolumePath<'_>; 2], time: f64, seconds: f32) -> Option<Self> {
        let within = |limit: f64| Self::within(a, b, time, seconds.into(), limit);
        within(TOUCHING).or_else(|| within(f64::INFINITY))
    }

    fn within(a: &VolumePath<'_>, b: &VolumePath<'_>, time: f64, seconds: f64, limit: f64) -> Option<Self> {
        let mut best: Option<(f64, Self)> = None;
        a.walk(&mut |mine| {
            b.walk(&mut |theirs| {
                let pair = (!mine.is_gate && !theirs.is_gate).then(|| [mine.placed(), theirs.placed()]);
                let nearest = pair.and_then(|pair| Nearest::between(pair.each_ref(), time, limit));
                if let Some(nearest) = nearest.filter(|it| best.is_none_or(|(gap, _)| it.distance() < gap)) {
                    let (contact, motions) = (nearest.contact(), [mine.motion, theirs.motion]);
                    let poses = motions.map(|motion| motion.at(time));
                    let local = |side: usize| poses[side].inverse_transform_point(contact.point.as_dvec3());
                    let velocities = [0, 1].map(|side| velocity(motions[side], local(side), time, seconds));
                    let frames = poses.map(rounded);
                    best = Some((nearest.distance(), Self { contact, frames, velocities }));
                }
                !mine.is_gate
            });
            true
        });
        best.map(|(_, impact)| impact)
    }

    /// As the other side sees it.
    #[must_use]
    pub fn reversed(self) -> Self {
        let Self { contact, frames: [a, b], velocities: [of_a, of_b] } = self;
        Self { contact: contact.reversed(), frames: [b, a], velocities: [of_b, of_a] }
    }
}

/// Of a point that is fixed in a frame. Zero for a motion that takes no time.
fn velocity(motion: &Motion<'_>, local: DVec3, time: f64, seconds: f64) -> Vec3 {
    let times = [(time - MOMENT).max(0.0), time + MOMENT];
    let [before, after] = motion.at_both(times).map(|pose| pose.transform_point(local));
    Some(((after - before) / ((times[1] - times[0]) * seconds)).as_vec3())
        .filter(|it| it.is_finite())
        .unwrap_or_default()
}

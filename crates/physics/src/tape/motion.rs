//! A volume's motion on a tape as plain keys, for those who know nothing of tracks.

use glamx::{Pose3, Vec3};

use super::Replay;
use crate::animation::ClipRun;
use crate::geometry::{VolumeShape, pose_between};
use crate::handle::VolumeId;
use crate::model::is_near;
use crate::tracks::{Link, Track};

/// Between two keys, an actor is within this of its line and its arc, in metres and in a quaternion's parts.
const TOLERANCE: f32 = 3e-4;

/// A segment is halved no more often than this, and a spin is cut into no more pieces.
const MOST_HALVINGS: u8 = 5;
const MOST_PIECES: f32 = 64.0;

/// How a volume moved in one step.
#[non_exhaustive]
pub struct StepMotion {
    /// Its actor's poses at fractions from 0 to 1, with a line and the shortest arc from each to the next. For a volume
    /// with a [seat](super::Traits::seat), they are relative to that node.
    pub actor: Vec<(f32, Pose3)>,
    /// Its pose relative to its actor, at the two ends.
    pub offset: [Pose3; 2],
    /// What moved its bones.
    pub posing: Posing,
}

/// What moved a volume's bones in one step.
pub enum Posing {
    /// It is no tree.
    None,
    /// Clips, one after another from fraction 0 to 1.
    Played(Vec<ClipRun>),
    /// The game: each node's pose and size at the two ends.
    Posed(Vec<[(Pose3, Vec3); 2]>),
}

impl Replay<'_> {
    /// `None` if the volume was not in the world. For any step but the `first` that is asked about, also `None` if it
    /// only stayed as the step before had left it.
    pub fn motion(&self, volume: VolumeId, step: usize, first: usize) -> Option<StepMotion> {
        let traits = self.entry(volume, step).filter(|&(moves, _)| moves || step == first)?.1.traits()?;
        if let Some(seat) = traits.seat {
            let actor = vec![(0.0, seat.pose), (1.0, seat.pose)];
            return Some(StepMotion { actor, offset: [traits.offset; 2], posing: Posing::None });
        }
        let kept = self.track(volume, step)?;
        let track = kept.track();
        Some(StepMotion { actor: actor_keys(&track), offset: *track.chain.arcs().last()?, posing: posing(&track) })
    }
}

fn actor_keys(track: &Track<'_>) -> Vec<(f32, Pose3)> {
    if let ([Link::Arc([start, end]), _], None, None) = (&track.chain.links[..], track.chain.spin, track.chain.detour) {
        return vec![(0.0, *start), (1.0, *end)];
    }
    // A whole turn would look like none at all from its middle.
    let pieces = track.chain.spin.map_or(1.0, |spin| spin.length().ceil().clamp(1.0, MOST_PIECES));
    let mut edges = Track::edges(&[track]);
    edges.extend((1..pieces as u8).map(|piece| f32::from(piece) / pieces));
    edges.sort_unstable_by(f32::total_cmp);
    edges.dedup();
    let mut keys = vec![(0.0, track.actor_at(0.0))];
    edges[1..].iter().for_each(|&edge| add_keys(track, (edge, track.actor_at(edge)), MOST_HALVINGS, &mut keys));
    keys
}

/// Adds a key, after as many as the way there from the last one needs.
fn add_keys(track: &Track<'_>, key: (f32, Pose3), halvings: u8, keys: &mut Vec<(f32, Pose3)>) {
    let last = keys[keys.len() - 1];
    let fraction = last.0.midpoint(key.0);
    let middle = (halvings > 0).then(|| track.actor_at(fraction));
    match middle.filter(|middle| !is_near(middle, &pose_between(&[last.1, key.1], 0.5), TOLERANCE)) {
        Some(middle) => [(fraction, middle), key].into_iter().for_each(|key| add_keys(track, key, halvings - 1, keys)),
        None => keys.push(key),
    }
}

fn posing(track: &Track<'_>) -> Posing {
    match (track.clip, track.shape) {
        (Some(clip), _) if track.clip_stands => {
            let mut standing = clip.clone();
            standing.stand();
            Posing::Played(standing.runs())
        }
        (Some(clip), _) => Posing::Played(clip.runs()),
        (None, VolumeShape::Tree(posed)) => {
            let stands = std::ptr::eq(posed.start, posed.end);
            let size = |end: usize, node: usize| posed.sizes.map_or(Vec3::ONE, |sizes| sizes.0[end][node]);
            let ends = |node: usize| [(posed.start[node], size(stands.into(), node)), (posed.end[node], size(1, node))];
            Posing::Posed((0..posed.end.len()).map(ends).collect())
        }
        (None, VolumeShape::Plain(_)) => Posing::None,
    }
}

//! Asks the game's callback how the figure of a move with no clip is posed in a step.

use hitmask_physics::{ActorId, Clip, Error, HitWorld, Pose3, VolumeId};

use super::Cue;
use super::action::{Action, Playing};
use super::clock::Timeline;
use super::edges::{Opening, Step};
use crate::error::Result;

/// A step that covers more of a move than this, in the move's seconds, asks the game for poses at each multiple of it.
const KEY_INTERVAL: f64 = 1.0 / 60.0;

/// These bound the work of a very long step, a very fast move or a move of very many windows.
const MOST_KEYS: f64 = 64.0;
const MOST_EDGES: usize = 16;

/// How the game's callback has a tree move in the coming step.
pub(super) enum Posing {
    /// By one arc for each bone to these poses, after a cut to the first ones if the move is new.
    Arc(Option<Vec<Pose3>>, Vec<Pose3>),
    /// By a clip that lasts for the step.
    Clip(Clip),
}

impl Posing {
    pub fn apply(self, world: &mut HitWorld, volume: VolumeId) -> Result<()> {
        match self {
            Self::Arc(first, last) => {
                first.map(|first| world.teleport_tree(volume, &first)).transpose()?;
                world.pose_tree(volume, &last)
            }
            Self::Clip(clip) => world.play(volume, &clip.once()),
        }
    }
}

/// A move with no clip, whose poses in a step the game is asked for.
pub(super) struct Asking<'a> {
    pub actor: ActorId,
    pub action: &'a Action,
    pub playing: &'a Playing,
    pub timeline: Timeline,
    pub step: Step,
}

impl Asking<'_> {
    /// `None` for a volume that is no tree, or that the game gives no poses.
    pub fn ask(
        &self,
        world: &HitWorld,
        volume: VolumeId,
        animate: &mut impl FnMut(Cue, &mut Vec<Pose3>),
    ) -> Result<Option<Posing>> {
        let (Some(tree), Step { start, end }) = (world.tree(volume), self.step) else { return Ok(None) };
        let mut poses_at = |time: f64| {
            let (mut poses, time) = (Vec::new(), (self.timeline.at(time) as f32).min(self.playing.duration));
            animate(Cue { actor: self.actor, volume, tag: self.playing.tag, time }, &mut poses);
            poses
        };
        let last = poses_at(end);
        if last.is_empty() {
            return Ok(None);
        }
        // The world must not refuse them later, when other figures have been posed already.
        let check = |poses: &[Pose3]| match world.scale(volume) {
            Some(scale) if scale > 1.0 && poses.iter().any(|pose| !(pose.translation * scale).is_finite()) => {
                Err(Error::NotFinite("the pose's position"))
            }
            _ => tree.check_poses(poses),
        };
        check(&last)?;
        let within = self.key_times();
        if within.is_empty() {
            let first = self.playing.is_new.then(|| poses_at(start));
            first.as_deref().map(check).transpose()?;
            return Ok(Some(Posing::Arc(first, last)));
        }
        let keys = [start].into_iter().chain(within);
        let clip = keys.fold(Clip::builder(tree), |clip, time| clip.poses((time - start) as f32, &poses_at(time)));
        Ok(Some(Posing::Clip(clip.poses((end - start) as f32, &last).build()?)))
    }

    /// The world's times, strictly within the step and in order, at which the figure is to be posed.
    fn key_times(&self) -> Vec<f64> {
        let (timeline, step, duration) = (self.timeline, self.step, self.playing.duration);
        let (first, last) = (timeline.origin, timeline.at(step.end).min(duration.into()));
        let interval = KEY_INTERVAL.max((last - first) / MOST_KEYS);
        let count = if last - first > 1.01 * interval { ((last - first) / interval).ceil() as u32 } else { 0 };
        let grid = (1..=count).map(|number| ((first / interval).floor() + f64::from(number)) * interval);
        let bends = grid.chain([duration.into()]).map(|time| timeline.reaches(time, step.start)).chain([timeline.from]);
        let swings = self.action.swings.iter();
        let openings =
            swings.filter_map(|it| Opening::of_window(it.window.as_ref()?, it.has_opened, duration, timeline, step));
        let is_within = |time: &f64| (1e-4..1.0 - 1e-4).contains(&step.fraction(*time));
        let edges = openings.flat_map(|opening| [opening.from, opening.until]).filter(is_within).take(MOST_EDGES);
        let mut times: Vec<f64> = bends.filter(is_within).chain(edges).collect();
        times.sort_unstable_by(f64::total_cmp);
        times.dedup_by_key(|time| step.fraction(*time));
        times
    }
}

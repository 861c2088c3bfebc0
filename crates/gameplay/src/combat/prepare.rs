//! Before a step: tells the world how each move poses its figure, and when each weapon is armed.

use hitmask_physics::encounter::Stroke;
use hitmask_physics::{ActorId, Clip, Error, HitWorld, Playback, Pose3, VolumeId};
use smallvec::SmallVec;

use super::action::{Action, ActionId, Playing};
use super::clock::Timeline;
use super::edges::{Opening, Step};
use super::{Combat, Cue};
use crate::error::{Result, checked_amount};

/// A step that covers more of a move than this, in the move's seconds, asks the game for poses at each multiple of it.
const KEY_INTERVAL: f64 = 1.0 / 60.0;

/// These bound the work of a very long step, a very fast move or a move of very many windows.
const MOST_KEYS: f64 = 64.0;
const MOST_EDGES: usize = 16;

/// How the game's callback has a tree move in the coming step.
enum Posing {
    /// By one arc for each bone to these poses, after a cut to the first ones if the move is new.
    Arc(Option<Vec<Pose3>>, Vec<Pose3>),
    /// By a clip that lasts for the step.
    Clip(Clip),
}

impl Combat {
    /// Readies the world for a step of `dt`: poses the actors that play moves, and arms the weapons that can strike.
    /// Call it last before that step. [`step`](Self::step) does so for you.
    ///
    /// A move that was made [of a clip](crate::Move::of) poses its actor itself. For any other, `animate` is asked for
    /// the poses of each of the actor's trees, at one or more of the move's times. A new move starts in its first pose,
    /// with no sweep from the pose before.
    ///
    /// To pose a figure or move a weapon yourself, leave the list empty, and pose it for
    /// [`move_time`](Self::move_time). The weapon then follows one arc for the whole step, which at a low step rate can
    /// be well off a fast animation.
    ///
    /// # Errors
    ///
    /// If `dt` is negative or not finite, the poses are not one valid pose for each node of their tree, or the world's
    /// last step has had no [`update`](Self::update).
    pub fn prepare(
        &mut self,
        world: &mut HitWorld,
        dt: f32,
        mut animate: impl FnMut(Cue, &mut Vec<Pose3>),
    ) -> Result<()> {
        self.check_lag(world, 0)?;
        let step = Step { start: self.time, end: self.time + f64::from(checked_amount(dt, "the time step")?) };
        // All that can fail comes first.
        let mut posings = Vec::new();
        for (&id, action) in self.actions.iter().rev() {
            let (ActionId::Move(actor), Some(playing)) = (id, &action.playing) else { break };
            if playing.clip.is_none() {
                let asking = Asking { actor, action, playing, timeline: self.timeline_of(actor, playing), step };
                for volume in world.volumes(actor) {
                    posings.extend(asking.ask(world, volume, &mut animate)?.map(|posing| (actor, volume, posing)));
                }
            }
        }

        self.interrupt_the_fallen(world);
        let (clocks, mut posings) = (&self.clocks, posings.into_iter().peekable());
        for (&id, action) in self.actions.iter_mut().rev() {
            let is_cut_off = action.is_cut_off(step.start);
            if let (ActionId::Move(actor), Some(playing)) = (id, &mut action.playing) {
                let mut timeline =
                    clocks.get(&actor).copied().unwrap_or_default().timeline(step.start, playing.time, playing.speed);
                let mut is_posed = playing.clip.is_some();
                while let Some((_, volume, posing)) = posings.next_if(|posing| posing.0 == actor) {
                    is_posed = true;
                    (!is_cut_off).then(|| posing.apply(world, volume)).transpose()?;
                }
                if !is_cut_off {
                    playing.play_clip(world, timeline, step);
                }
                if !is_posed && !action.swings.is_empty() && step.end > step.start {
                    // The game's poses go evenly from one end of the step to the other, whenever a hit stop or the move
                    // ends in it.
                    let reached = timeline.at(step.end).min(playing.duration.into());
                    timeline = Timeline {
                        from: step.start,
                        rate: (reached - playing.time) / (step.end - step.start),
                        ..timeline
                    };
                }
                playing.timeline = Some(timeline);
            }
            if !is_cut_off {
                action.arm(world, step)?;
            }
        }
        self.prepared_until = Some(step.end);
        Ok(())
    }

    /// An error if a move is playing, and the world's last step is not the one that was prepared.
    pub(super) fn check_prepared(&self, world: &HitWorld) -> Result<()> {
        let has_moves = matches!(self.actions.last_key_value(), Some((ActionId::Move(_), _)));
        if has_moves && self.prepared_until != Some(world.time()) { Err(Error::MovesNotPrepared) } else { Ok(()) }
    }
}

impl Playing {
    /// Has its trees play the stretch of its clip that falls in the step. They then hold, in case the move is ended.
    fn play_clip(&mut self, world: &mut HitWorld, timeline: Timeline, step: Step) {
        let Some((clip, trees)) = &mut self.clip else { return };
        let [from, until] = [timeline.origin, timeline.at(step.end)].map(|time| (time as f32).min(self.duration));
        let (speed, delay) =
            ((timeline.rate as f32).min(f32::MAX), ((timeline.from - step.start) as f32).min(f32::MAX));
        let playback = Playback::from(&*clip).starting_at(from).until(until).speed(speed).after(delay);
        // A tree that has been removed, or replaced by one of other nodes, is left out from then on.
        trees.retain(|tree| world.play(*tree, playback).is_ok());
    }
}

impl Action {
    /// Arms the weapons of the swings that are open in the step.
    fn arm(&self, world: &mut HitWorld, step: Step) -> Result<()> {
        for swing in &self.swings {
            let Some(opening) = self.opening(swing, step) else { continue };
            let span = step.fractions(opening.from, opening.until);
            // A hitbox that is switched on for its window has been in its place all along.
            let stroke = Stroke { span, is_new: !swing.has_opened, is_eager: swing.window.is_some() };
            let volumes: SmallVec<[VolumeId; 8]> =
                swing.strikes.iter().flat_map(|strike| strike.volumes(world)).collect();
            volumes.into_iter().try_for_each(|volume| world.arm(volume, stroke.clone()))?;
        }
        Ok(())
    }
}

impl Posing {
    fn apply(self, world: &mut HitWorld, volume: VolumeId) -> Result<()> {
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
struct Asking<'a> {
    actor: ActorId,
    action: &'a Action,
    playing: &'a Playing,
    timeline: Timeline,
    step: Step,
}

impl Asking<'_> {
    /// `None` for a volume that is no tree, or that the game gives no poses.
    fn ask(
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
        tree.check_poses(&last)?;
        let within = self.key_times();
        if within.is_empty() {
            let first = self.playing.is_new.then(|| poses_at(start));
            first.as_deref().map(|first| tree.check_poses(first)).transpose()?;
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

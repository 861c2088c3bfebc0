//! Playing moves: each step is planned ahead, so that the world sweeps a weapon only while its window is open.
//!
//! A step moves each bone by one arc, which at a low rate is far from what a fast animation does. So the game is asked
//! for the poses at each window's edges, and at every sixtieth of a second, and the weapon is swept from one to the
//! next.

use hitmask_physics::{ActorId, Error, HitWorld, Pose3, StepPlan, Stroke, VolumeId};

use super::action::{Action, Playback, Source, SwingId};
use super::clock::Timeline;
use super::{Combat, Cue, Move, MoveProgress, Weapon};
use crate::checksum::Checksum;
use crate::error::{Result, checked_amount};

/// A step that covers more of a move than this, in the move's seconds, is cut at each multiple of it.
const KEY_INTERVAL: f64 = 1.0 / 60.0;

/// Bounds the work of a very long step or a very fast move.
const MOST_KEYS: f64 = 64.0;

/// What the world was asked to do in the coming step.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Prepared {
    /// The world's time at the end of that step.
    pub until: f64,
    /// For each stroke, its swing and the place of its strike.
    pub strokes: Vec<(SwingId, usize)>,
}

impl Prepared {
    pub fn add_to(&self, sum: &mut Checksum) {
        sum.floats([self.until]);
        sum.count(self.strokes.len());
    }
}

/// One move in the step that is being planned.
struct Planner<'a> {
    actor: ActorId,
    action: &'a Action,
    playback: Playback,
    timeline: Timeline,
    /// The world's times at the two ends of the step.
    step: [f64; 2],
    /// The trees for which the game gives poses.
    trees: Vec<VolumeId>,
}

impl Combat {
    /// Plays a move on an actor from the next step on, in place of any that it is playing. The move ends by itself.
    ///
    /// At a `speed` of 2 it takes half as long. While any move is playing, call [`prepare`](Self::prepare) before each
    /// step.
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # use hitmask_physics::*;
    /// # groups! { FIST = 0, ENEMY = 1 }
    /// # let mut world = HitWorld::inline();
    /// # world.report(FIST, ENEMY);
    /// # let mut combat = Combat::new(&world);
    /// # let mut nodes = VolumeTree::builder();
    /// # nodes.add(None, TreeNode::new("Hand").bound(Shape::sphere(0.1), Propagation::None));
    /// # let (boxer, [fist]) = world.spawn_with(Actor::kinematic(), [Volume::tree(&nodes.build()?, FIST)])?;
    /// # let troll = world.spawn(Actor::fixed().at(Vec3::Z).volume(Volume::sphere(0.3, ENEMY)))?;
    /// # combat.add_victim(&world, troll, HitState::new().with_health(100.0)?)?;
    /// # let sample = |time: f32, poses: &mut Vec<Pose3>| poses.push(Pose3::from_translation(Vec3::Z * 4.0 * time));
    /// let punch = Move::new(0.25).window(0.1..0.2, fist, Attack::new(20.0));
    /// combat.play(&world, boxer, &punch, 1.0)?;
    ///
    /// let dt = 1.0 / 60.0;
    /// while combat.move_time_left(boxer).is_some() {
    ///     combat.prepare(&mut world, dt, |cue, poses| sample(cue.time, poses))?;
    ///     world.step(dt)?;
    ///     combat.update(&world)?;
    /// }
    /// assert_eq!(combat.state(troll).and_then(HitState::health), Some(80.0));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::BadNumber`] if a window is reversed or past the move's end, the duration, a window or the speed is
    ///   negative or not finite, or a number of an attack is out of range.
    /// - [`Error::StaleActor`] or [`Error::StaleVolume`] if the actor or a weapon has been removed.
    /// - [`Error::CombatBehind`] or [`Error::CombatAhead`] if the world's last step is not the last that was updated.
    pub fn play(&mut self, world: &HitWorld, actor: ActorId, played: &Move, speed: f32) -> Result<()> {
        self.check_lag(world, 0)?;
        Weapon::Actor(actor).actor(world)?;
        played.check(world)?;
        let speed = checked_amount(speed, "a move's speed")?;
        self.actions.insert(Source::Move(actor), Action::playing(played, actor, speed));
        Ok(())
    }

    /// Ends the actor's move, and tells whether it had one.
    pub fn cancel_move(&mut self, actor: ActorId) -> bool {
        self.actions.remove(&Source::Move(actor)).is_some()
    }

    /// How many seconds into its move the actor will be after a step of `dt`, or is now if `dt` is zero.
    ///
    /// `None` if it plays no move.
    pub fn move_time(&self, actor: ActorId, dt: f32) -> Option<f32> {
        let playback = self.actions.get(&Source::Move(actor))?.playback?;
        Some((self.timeline_of(actor, &playback).at(self.time + f64::from(dt)) as f32).min(playback.duration))
    }

    /// The seconds of its animation that the actor's move has left. `None` if it plays none.
    pub fn move_time_left(&self, actor: ActorId) -> Option<f32> {
        let playback = self.actions.get(&Source::Move(actor))?.playback?;
        Some((f64::from(playback.duration) - playback.time) as f32)
    }

    /// The actor's move at this time of the world's, which is now or within the step that is being played.
    pub(super) fn move_progress(&self, actor: ActorId, time: f64) -> Option<MoveProgress> {
        let action = self.actions.get(&Source::Move(actor)).filter(|action| !action.is_over(time))?;
        let playback = action.playback?;
        let reached = playback.timeline.map_or(playback.time, |timeline| timeline.at(time)) as f32;
        (reached <= playback.duration).then_some(MoveProgress { tag: playback.tag, time: reached })
    }

    /// Poses the actors that play moves for a step of `dt`, and plans their weapons' sweeps. Call it last before that
    /// step.
    ///
    /// `animate` is asked for the poses of each tree volume of each actor that plays a move, at one or more of the
    /// move's times. A new move starts in its first pose, with no sweep from the pose before. The weapons of open
    /// windows are made swept, and stay so. [`play`](Self::play) has an example.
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
        let step = [self.time, self.time + f64::from(checked_amount(dt, "the time step")?)];
        let (mut plan, mut strokes) = (StepPlan::default(), Vec::new());
        let moves = self.actions.iter().rev().map_while(|(source, action)| match source {
            Source::Move(actor) => Some((*actor, action, action.playback?)),
            Source::Attack(_) => None,
        });
        let mut planners: Vec<Planner<'_>> = Vec::new();
        for (actor, action, playback) in moves.collect::<Vec<_>>().into_iter().rev() {
            let timeline = self.timeline_of(actor, &playback);
            let mut planner = Planner { actor, action, playback, timeline, step, trees: Vec::new() };
            planner.pose_ends(world, &mut plan, &mut animate);
            planners.push(planner);
        }
        // A figure that only dodges or parries needs its keys too, if anyone strikes.
        if planners.iter().any(|planner| planner.open_windows().next().is_some()) {
            planners.iter().for_each(|planner| planner.plan_within(world, &mut plan, &mut strokes, &mut animate));
        }
        let timelines: Vec<(ActorId, Timeline)> = planners.iter().map(|it| (it.actor, it.timeline)).collect();

        world.plan_step(plan)?;
        for (actor, timeline) in timelines {
            let playback = self.actions.get_mut(&Source::Move(actor)).and_then(|action| action.playback.as_mut());
            if let Some(playback) = playback {
                playback.timeline = Some(timeline);
            }
        }
        self.prepared = Some(Prepared { until: step[1], strokes });
        Ok(())
    }

    /// An error if a move is playing, and the world's last step is not the one that was prepared.
    pub(super) fn check_prepared(&self, world: &HitWorld) -> Result<()> {
        let has_moves = matches!(self.actions.last_key_value(), Some((Source::Move(_), _)));
        let is_prepared = self.prepared.as_ref().is_some_and(|prepared| prepared.until == world.time());
        if has_moves && !is_prepared { Err(Error::MovesNotPrepared) } else { Ok(()) }
    }

    fn timeline_of(&self, actor: ActorId, playback: &Playback) -> Timeline {
        self.clock(actor).timeline(self.time, playback.time, playback.speed)
    }
}

impl Planner<'_> {
    /// Asks for the poses at the end of the step, and for a new move at its start.
    fn pose_ends(&mut self, world: &HitWorld, plan: &mut StepPlan, animate: &mut impl FnMut(Cue, &mut Vec<Pose3>)) {
        let [start, end] = self.step;
        for volume in world.volumes(self.actor).filter(|&volume| world.tree(volume).is_some()) {
            let last = self.sample(volume, end, animate);
            if !last.is_empty() {
                plan.keys.extend(self.playback.is_new.then(|| (volume, 0.0, self.sample(volume, start, animate))));
                plan.keys.push((volume, 1.0, last));
                self.trees.push(volume);
            }
        }
        if self.trees.is_empty() && !self.action.swings.is_empty() && end > start {
            // The game's poses go evenly from one end of the step to the other, whenever a hit stop or
            // the move ends in it.
            let reached = self.timeline.at(end).min(self.playback.duration.into());
            self.timeline =
                Timeline { from: start, rate: (reached - self.playback.time) / (end - start), ..self.timeline };
        }
    }

    /// Adds the keys within the step, and the strokes from each to the next.
    fn plan_within(
        &self,
        world: &HitWorld,
        plan: &mut StepPlan,
        strokes: &mut Vec<(SwingId, usize)>,
        animate: &mut impl FnMut(Cue, &mut Vec<Pose3>),
    ) {
        let keys = self.key_times();
        for (&volume, &time) in self.trees.iter().flat_map(|volume| keys.iter().map(move |time| (volume, time))) {
            plan.keys.push((volume, self.fraction(time), self.sample(volume, time, animate)));
        }
        for (place, [opens, closes]) in self.open_windows() {
            let within = keys.iter().filter(|&&time| opens < time && time < closes).map(|&time| self.fraction(time));
            // In a step of no length, an open window has all of it.
            let last = if closes < self.step[1] { self.fraction(closes) } else { 1.0 };
            let fractions: Vec<f32> = [self.fraction(opens)].into_iter().chain(within).chain([last]).collect();
            for (strike, weapon) in self.action.swings[place].strikes.iter().map(|strike| strike.weapon).enumerate() {
                for (volume, span) in
                    weapon.volumes(world).flat_map(|it| fractions.array_windows().map(move |&span| (it, span)))
                {
                    plan.strokes.push(Stroke { volume, span });
                    strokes.push((SwingId { source: Source::Move(self.actor), place }, strike));
                }
            }
        }
    }

    /// Each window that is open in the step, by its place, with the world's times between which it is.
    fn open_windows(&self) -> impl Iterator<Item = (usize, [f64; 2])> {
        let playback = Playback { timeline: Some(self.timeline), ..self.playback };
        let live = self.action.swings.iter().enumerate().filter(|(_, swing)| swing.stopped_at.is_none());
        live.filter_map(move |(place, swing)| Some((place, playback.open_span(swing.window.as_ref()?, self.step)?)))
    }

    /// The world's times, strictly within the step and in order, at which the figure is to be posed.
    fn key_times(&self) -> Vec<f64> {
        if self.trees.is_empty() {
            return Vec::new();
        }
        let (timeline, [start, end], duration) = (self.timeline, self.step, f64::from(self.playback.duration));
        let (first, last) = (timeline.origin, timeline.at(end).min(duration));
        let interval = KEY_INTERVAL.max((last - first) / MOST_KEYS);
        let count = if last - first > 1.01 * interval { ((last - first) / interval).ceil() as u32 } else { 0 };
        let grid = (1..=count).map(|number| ((first / interval).floor() + f64::from(number)) * interval);
        let bends = grid.chain([duration]).map(|time| timeline.reaches(time, start)).chain([timeline.from]);
        let mut times: Vec<f64> = bends.chain(self.open_windows().flat_map(|(_, span)| span)).collect();
        times.retain(|&time| 0.0 < self.fraction(time) && self.fraction(time) < 1.0);
        times.sort_unstable_by(f64::total_cmp);
        times.dedup_by_key(|time| self.fraction(*time));
        times
    }

    fn fraction(&self, time: f64) -> f32 {
        let [start, end] = self.step;
        if time > start { ((time - start) / (end - start)).min(1.0) as f32 } else { 0.0 }
    }

    /// A tree's poses at this time of the world's.
    fn sample(&self, volume: VolumeId, time: f64, animate: &mut impl FnMut(Cue, &mut Vec<Pose3>)) -> Vec<Pose3> {
        let (mut poses, time) = (Vec::new(), (self.timeline.at(time) as f32).min(self.playback.duration));
        animate(Cue { actor: self.actor, volume, tag: self.playback.tag, time }, &mut poses);
        poses
    }
}

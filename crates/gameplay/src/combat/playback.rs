//! Starting and ending moves, and how far each has got.

use hitmask_physics::{ActorId, Clip, Error, HitWorld, VolumeId};
use smallvec::SmallVec;

use super::action::{Action, ActionId, Playing};
use super::clock::Timeline;
use super::{Combat, Move, MoveProgress};
use crate::error::{Result, checked_amount};
use crate::hit_state::{HitPhase, HitState};

impl Combat {
    /// Plays a move on an actor from the next step on, in place of any that it is playing. The move ends by itself.
    ///
    /// At a `speed` of 2 it takes half as long. The actor's stun or death ends it. An actor that is stunned or dead
    /// already can play a move with no windows, such as a flinch or a fall.
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # use hitmask_physics::*;
    /// # groups! { FIST = 0, ENEMY = 1 }
    /// # let mut world = HitWorld::inline();
    /// # world.report(FIST, ENEMY);
    /// # let mut combat = Combat::new(&world);
    /// # let mut nodes = VolumeTree::builder();
    /// # let hand = nodes.add(None, TreeNode::new("Hand").bound(Shape::sphere(0.1), Propagation::None));
    /// # let tree = nodes.build()?;
    /// # let (boxer, [fist]) = world.spawn_with(Actor::kinematic(), [Volume::tree(&tree, FIST)])?;
    /// # let troll = world.spawn(Actor::fixed().at(Vec3::Z).volume(Volume::sphere(0.3, ENEMY)))?;
    /// # combat.add_victim(&world, troll, HitState::new().with_health(100.0)?)?;
    /// # let clip = Clip::builder(&tree).keys(hand, [(0.0, Vec3::ZERO), (0.25, Vec3::Z)]).build()?;
    /// let punch = Move::of(&clip).window(0.1..0.2, fist, Attack::new(20.0));
    /// combat.play(&world, boxer, &punch, 1.0)?;
    ///
    /// while combat.move_time_left(boxer).is_some() {
    ///     combat.step(&mut world, 1.0 / 60.0, |_| Verdict::Land)?;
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
    /// - [`Error::NotReported`] if no group is reported with a weapon's.
    /// - [`Error::ClipDoesNotFit`] or [`Error::NothingToPose`] if its clip fits none of the actor's trees.
    /// - [`Error::CombatBehind`] or [`Error::CombatAhead`] if the world's last step is not the last that was updated.
    pub fn play(&mut self, world: &HitWorld, actor: ActorId, played: &Move, speed: f32) -> Result<()> {
        self.check_lag(world, 0)?;
        world.actor_of_weapon(actor.into())?;
        played.check_numbers()?;
        played.windows.iter().flat_map(|window| window.strikes_by(actor)).try_for_each(|strike| strike.check(world))?;
        let fallen =
            self.state(actor).map(HitState::phase).filter(|phase| matches!(phase, HitPhase::Hit | HitPhase::Dead));
        let playing = Playing {
            tag: played.tag,
            duration: played.duration,
            speed: checked_amount(speed, "a move's speed")?,
            clip: played.clip.as_ref().map(|clip| Ok((clip.clone(), trees_for(world, actor, clip)?))).transpose()?,
            time: 0.0,
            is_new: true,
            reacts_to: fallen.filter(|_| played.windows.is_empty()),
            timeline: None,
        };
        self.start(world, ActionId::Move(actor), Action::playing(played, actor, playing));
        Ok(())
    }

    /// Ends the actor's move, and tells whether it had one.
    pub fn cancel_move(&mut self, actor: ActorId) -> bool {
        self.actions.remove(&ActionId::Move(actor)).is_some()
    }

    /// How many seconds into its move the actor will be after a step of `dt`, or is now if `dt` is zero.
    ///
    /// `None` if it plays no move.
    pub fn move_time(&self, actor: ActorId, dt: f32) -> Option<f32> {
        let playing = self.actions.get(&ActionId::Move(actor))?.playing.as_ref()?;
        Some((self.timeline_of(actor, playing).at(self.time + f64::from(dt)) as f32).min(playing.duration))
    }

    /// The seconds of its animation that the actor's move has left. `None` if it plays none.
    pub fn move_time_left(&self, actor: ActorId) -> Option<f32> {
        let playing = self.actions.get(&ActionId::Move(actor))?.playing.as_ref()?;
        Some((f64::from(playing.duration) - playing.time) as f32)
    }

    /// The actor's move at this time of the world's, which is now or within the step that is being played.
    pub(super) fn move_progress(&self, actor: ActorId, time: f64) -> Option<MoveProgress> {
        let action = self.actions.get(&ActionId::Move(actor)).filter(|action| !action.is_cut_off(time))?;
        let playing = action.playing.as_ref()?;
        let reached = playing.timeline.map_or(playing.time, |timeline| timeline.at(time)) as f32;
        (reached <= playing.duration).then_some(MoveProgress { tag: playing.tag, time: reached })
    }

    pub(super) fn timeline_of(&self, actor: ActorId, playing: &Playing) -> Timeline {
        self.clock(actor).timeline(self.time, playing.time, playing.speed)
    }
}

/// The actor's trees that a clip fits. It is an error if there are none.
fn trees_for(world: &HitWorld, actor: ActorId, clip: &Clip) -> Result<SmallVec<[VolumeId; 2]>> {
    let fits = || world.volumes(actor).filter_map(|volume| Some(clip.check_fit(world.tree(volume)?).map(|()| volume)));
    let trees: SmallVec<_> = fits().flatten().collect();
    if trees.is_empty() { Err(fits().find_map(Result::err).unwrap_or(Error::NothingToPose(actor))) } else { Ok(trees) }
}

//! Starting and ending moves, and how far each has got.

use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, Clip, HitWorld};

use super::action::{Action, ActionId, Plan, Playing};
use super::{Combat, Move, MoveProgress};
use crate::error::{Result, checked_amount};

impl Combat {
    /// Plays a move on an actor from the next step on, in place of any that it is playing. The move ends by itself.
    /// For a player's input, [`queue`](Self::queue) it instead.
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
    /// - `BadNumber` if a window, a span or a mark is reversed or outside the move, a guard has no arc, the duration or
    ///   the speed is negative or not finite, or a number of an attack is out of range.
    /// - `StaleActor` or `StaleVolume` if the actor or a weapon has been removed.
    /// - `NotReported` if no group is reported with a weapon's, and `NoSuchPart` if the actor lacks a part that
    ///   strikes.
    /// - `ClipDoesNotFit` or `NothingToPose` if its clip fits none of the actor's trees.
    /// - `CombatBehind` or `CombatAhead` if the world's last step is not the last that was updated.
    pub fn play(&mut self, world: &HitWorld, actor: ActorId, played: &Move, speed: f32) -> Result<()> {
        self.check_lag(world, 0)?;
        let mut action = Action::of_move(world, actor, played, speed)?;
        if let Some(playing) = action.playing.as_mut().filter(|_| played.windows.is_empty()) {
            playing.reacts_to = self.fallen_phase(actor);
        }
        self.cancel_move(actor);
        self.start(world, ActionId::Move(actor), action);
        Ok(())
    }

    /// Ends the actor's move, and tells whether it had one. A move that is [queued](Self::queue) stays so.
    pub fn cancel_move(&mut self, actor: ActorId) -> bool {
        self.agendas.get_mut(&actor).into_iter().for_each(|agenda| agenda.reaction = None);
        self.actions.remove(&ActionId::Move(actor)).inspect(|action| self.note_ended(actor, action)).is_some()
    }

    /// Changes the speed of the move that the actor is playing, if any, from the next step on. At zero it waits, as a
    /// charged blow does. Unlike a [time scale](Self::set_time_scale), it leaves the actor's stun and later moves
    /// alone.
    ///
    /// # Errors
    ///
    /// If the speed is negative or not finite.
    pub fn set_move_speed(&mut self, actor: ActorId, speed: f32) -> Result<()> {
        let speed = checked_amount(speed, "a move's speed")?;
        let playing = self.actions.get_mut(&ActionId::Move(actor)).and_then(|action| action.playing.as_mut());
        playing.into_iter().for_each(|playing| playing.speed = speed);
        Ok(())
    }

    /// Gives the move that the actor is playing another clip from the next step on, if it has one: the same swing,
    /// aimed anew. Its time and its hits are kept, and its figure cuts to the new clip's pose.
    ///
    /// # Errors
    ///
    /// [`Error::ClipDoesNotFit`](hitmask_physics::Error::ClipDoesNotFit) if the clip fits none of its figure's trees.
    pub fn set_move_clip(&mut self, world: &HitWorld, actor: ActorId, clip: &Clip) -> Result<()> {
        let playing = self.actions.get_mut(&ActionId::Move(actor)).and_then(|action| action.playing.as_mut());
        if let Some(playing) = playing.filter(|playing| playing.clip.is_some()) {
            playing.clip = Some((clip.once(), world.trees_for(playing.figure, clip)?));
        }
        Ok(())
    }

    /// Which move the actor is playing, and how far it has got.
    pub fn playing(&self, actor: ActorId) -> Option<MoveProgress> {
        Some(MoveProgress { tag: self.move_of(actor)?.1.tag, time: self.move_time(actor, 0.0)? })
    }

    /// How many seconds into its move the actor will be after a step of `dt`, or is now if `dt` is zero.
    ///
    /// `None` if it plays no move.
    pub fn move_time(&self, actor: ActorId, dt: f32) -> Option<f32> {
        let (_, playing) = self.move_of(actor)?;
        Some(
            (self.plan_from(self.time, actor, playing).timeline.at(self.time + f64::from(dt)) as f32)
                .min(playing.duration),
        )
    }

    /// The seconds of its animation that the actor's move has left. `None` if it plays none.
    pub fn move_time_left(&self, actor: ActorId) -> Option<f32> {
        self.move_of(actor).map(|(_, playing)| (f64::from(playing.duration) - playing.time) as f32)
    }

    pub(super) fn move_of(&self, actor: ActorId) -> Option<(&Action, &Playing)> {
        let action = self.actions.get(&ActionId::Move(actor))?;
        Some((action, action.playing.as_ref()?))
    }

    /// The actor's move at this time of the world's, which is now or within the step that is being played.
    pub(super) fn move_progress(&self, actor: ActorId, time: f64) -> Option<MoveProgress> {
        let (_, playing) = self.move_of(actor).filter(|(action, _)| time <= action.cut_off())?;
        let reached = self.plan_of(actor, playing).timeline.at(time) as f32;
        (reached <= playing.duration).then_some(MoveProgress { tag: playing.tag, time: reached })
    }

    /// A move's plan, or the one that it would be given for the coming step.
    pub(super) fn plan_of(&self, actor: ActorId, playing: &Playing) -> Plan {
        playing.plan.unwrap_or_else(|| self.plan_from(self.time, actor, playing))
    }

    /// A new plan for a move whose time is that of this instant.
    #[inline]
    pub(super) fn plan_from(&self, now: f64, actor: ActorId, playing: &Playing) -> Plan {
        let timeline = self.clock(actor).timeline(self.time, [now, playing.time], playing.speed);
        Plan { timeline, since: now, is_fixed: false }
    }

    /// Has the figure of a move that is over go back to the game's own clip, if one is waiting.
    pub(super) fn note_ended(&mut self, actor: ActorId, action: &Action) {
        if let Some(playing) = action.playing.as_ref().filter(|playing| playing.has_clip_waiting) {
            self.agenda_mut(actor).to_return = Some((playing.figure, playing.fade));
        }
    }
}

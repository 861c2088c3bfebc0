//! What a fight has the world do in a step: see [`Director`].

use std::ops::Range;

use glamx::{Pose3, Vec3};

use super::HitWorld;
use crate::animation::{Beat, InStep, Playback};
use crate::encounter::Stroke;
use crate::error::{Error, Result};
use crate::handle::{ActorId, VolumeId};
use crate::model::{Actor, BodyKind, checked_size};
use crate::poses::{Bones, Cut};
use crate::state::State;

/// Plays moves' clips, arms weapons and launches projectiles, from one instant of a step on.
///
/// From [`Arena::director`](super::Arena::director), that is the start of the coming step. In
/// [`Arena::step_directed`](super::Arena::step_directed) the step is *open*: [`seek`](Self::seek) an instant, make
/// changes, and call [`renew_encounters`](Self::renew_encounters). The step's touches and its history show the final
/// motion.
pub struct Director<'w> {
    world: &'w mut HitWorld,
    /// `None` before a step.
    now: Option<InStep>,
}

impl<'w> Director<'w> {
    pub(super) fn of_coming_step(world: &'w mut HitWorld) -> Self {
        Self { world, now: None }
    }

    pub(super) fn of_open_step(world: &'w mut HitWorld, dt: f32) -> Self {
        Self { world, now: Some(InStep { fraction: 0.0, dt }) }
    }

    /// In an open step, its getters give the poses at the step's end.
    pub fn world(&self) -> &HitWorld {
        self.world
    }

    /// Goes to this fraction of an open step.
    pub fn seek(&mut self, fraction: f32) {
        self.now
            .iter_mut()
            .filter(|_| !fraction.is_nan())
            .for_each(|now| now.fraction = fraction.clamp(0.0, 1.0).abs());
    }

    /// Where an actor is at the present instant.
    pub fn pose(&self, actor: ActorId) -> Option<Pose3> {
        let State { store, poses, .. } = &self.world.state;
        store.find_actor(actor).ok()?;
        Some(match self.now {
            Some(now) => poses.pose_within(store, actor.slot, now.fraction),
            None => poses.start(store, actor.slot),
        })
    }

    /// If an actor plays [frame data](crate::FrameData) in an open step: how far it is into a frame at this fraction.
    pub fn beat(&self, actor: ActorId, fraction: f32) -> Option<Beat> {
        self.now?;
        self.world
            .volumes(actor)
            .find_map(|volume| self.world.state.poses.bones(volume.slot)?.playhead()?.beat(fraction))
    }

    /// Has a tree play a move's clip. The game's own clip waits until the tree is [given back](Self::give_back), and it
    /// tells whether there is such a clip.
    ///
    /// With a `heading`, the clip's root motion is turned to go that way in the actor's frame.
    ///
    /// # Errors
    ///
    /// As for [`HitWorld::play`].
    #[inline]
    pub fn play(&mut self, volume: VolumeId, playback: Playback<'_>, heading: Option<Vec3>) -> Result<bool> {
        self.world.state.store.find_volume(volume)?;
        let (now, State { store, poses, .. }) = (self.now, self.state_to_replay(volume));
        poses.play(store, volume.slot, Cut { playback, is_lent: true, heading }, now)?;
        Ok(poses.bones(volume.slot).is_some_and(Bones::has_clip_waiting))
    }

    /// Ends a move's clip on each of an actor's trees. With a `fade`, which may be zero, the clip that was waiting goes
    /// on, and fades in over so many seconds. Otherwise the tree keeps its pose.
    ///
    /// # Errors
    ///
    /// If the fade is negative or not finite.
    pub fn give_back(&mut self, actor: ActorId, fade: Option<f32>) -> Result<()> {
        fade.map(|seconds| checked_size(seconds, "a clip's fade")).transpose()?;
        for volume in self.trees_of(actor, Bones::is_lent) {
            let (now, State { store, poses, .. }) = (self.now, self.state_to_replay(volume));
            poses.give_back(store, volume.slot, fade, now);
        }
        Ok(())
    }

    /// Holds the game's own clips on an actor's trees still for at least so many seconds.
    ///
    /// # Errors
    ///
    /// If that is negative or not finite.
    pub fn freeze(&mut self, actor: ActorId, seconds: f32) -> Result<()> {
        let seconds = checked_size(seconds, "a clip's delay")?;
        for volume in self.trees_of(actor, |it| !it.is_lent() && it.playhead().is_some()) {
            let (now, State { store, poses, .. }) = (self.now, self.state_to_replay(volume));
            poses.retime(store, volume.slot, now, |playhead| playhead.wait(seconds));
        }
        Ok(())
    }

    /// Sweeps a volume during a stroke, for its touches too, and keeps its [encounters](crate::encounter).
    ///
    /// # Errors
    ///
    /// If the volume has been removed, or the stroke's span is reversed or not within 0 to 1.
    #[inline]
    pub fn arm(&mut self, volume: VolumeId, stroke: Stroke) -> Result<()> {
        let HitWorld { state, scratch, .. } = self.world;
        state.store.find_volume(volume)?;
        for (value, least) in [(stroke.span.start, 0.0), (stroke.span.end, stroke.span.start)] {
            if !(least..=1.0).contains(&value) {
                return Err(Error::BadNumber { what: "an end of a stroke", expected: "in order, from 0 to 1", value });
            }
        }
        let stroke = Stroke { span: stroke.span.start.abs()..stroke.span.end.abs(), ..stroke };
        match self.now {
            Some(_) => state.arm_within(volume.slot, stroke, scratch),
            None => state.arming.arm(volume, stroke),
        }
        Ok(())
    }

    /// Spawns a kinematic actor with no solids, which sets off at its velocity from the present instant.
    ///
    /// # Errors
    ///
    /// As for [`HitWorld::spawn`], and [`Error::UnsupportedShape`] for any other actor.
    pub fn launch(&mut self, actor: Actor) -> Result<ActorId> {
        if actor.kind != BodyKind::Kinematic || actor.body.is_some() || actor.volumes.iter().any(|it| it.solid) {
            return Err(Error::UnsupportedShape("only a kinematic actor with no solids can be launched"));
        }
        let actor = self.world.spawn(actor)?;
        if let Some(InStep { fraction, dt }) = self.now {
            self.world.state.launch(actor.slot, fraction, dt, &mut self.world.scratch);
        }
        Ok(actor)
    }

    /// Has a projectile stand for the rest of an open step. Only a kinematic actor that is not attached can be halted.
    pub fn halt(&mut self, actor: ActorId) {
        let HitWorld { state, scratch, .. } = self.world;
        let is_free = |row: &crate::store::ActorRow| row.kind() == BodyKind::Kinematic && !row.is_simulated();
        if let Some(now) = self.now
            && state.store.find_actor(actor).is_ok_and(is_free)
            && !state.poses.is_attached(actor.slot)
        {
            state.halt(actor.slot, now.fraction, scratch);
        }
    }

    /// Has the encounters of an actor, and of all that it carries, found anew though its motion may be the same.
    pub fn revisit(&mut self, actor: ActorId) {
        if self.now.is_some() && self.world.contains(actor) {
            self.world.scratch.note_revised(actor.slot);
        }
    }

    /// Finds the encounters in the rest of an open step of all that has been changed since the last call. It gives
    /// their places among the step's [encounters](crate::encounter::LastStep::encounter).
    pub fn renew_encounters(&mut self) -> Range<usize> {
        let HitWorld { state, scratch, recent, .. } = self.world;
        self.now.map_or(0..0, |now| state.renew_encounters(now.fraction, recent, scratch))
    }

    /// Takes back every change to the motion of an open step.
    pub fn undo(&mut self) {
        let HitWorld { state, scratch, recent, .. } = self.world;
        self.now.iter().for_each(|_| state.undo_revisions(recent, scratch));
    }

    /// The state, for a change to a tree's clip.
    #[inline]
    fn state_to_replay(&mut self, volume: VolumeId) -> &mut State {
        if self.now.is_some() {
            self.world.scratch.note_replayed(&self.world.state, volume.slot);
        }
        &mut self.world.state
    }

    fn trees_of(&self, actor: ActorId, is_wanted: impl Fn(&Bones) -> bool) -> smallvec::SmallVec<[VolumeId; 2]> {
        self.world
            .volumes(actor)
            .filter(|volume| self.world.state.poses.bones(volume.slot).is_some_and(&is_wanted))
            .collect()
    }
}

/// An open step ends with its director, even if the game's own code has panicked in it.
impl Drop for Director<'_> {
    fn drop(&mut self) {
        if let Some(InStep { dt, .. }) = self.now {
            self.renew_encounters();
            let HitWorld { state, scratch, publisher, tape, .. } = self.world;
            tape.iter_mut().for_each(|tape| tape.add_motion(state, dt));
            state.end_step(scratch, publisher);
            tape.iter_mut().for_each(|tape| tape.add_events(state, publisher.events()));
        }
    }
}

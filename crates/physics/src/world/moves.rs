//! Moving actors.

use glamx::{Pose3, Vec3};
use rapier3d::prelude::RigidBodyType;
use rustc_hash::FxHashMap;

use super::HitWorld;
use crate::edit::ActorEdit;
use crate::error::{Error, Result};
use crate::handle::{ActorId, ActorSlot};
use crate::model::{BodyKind, IntoVec3, Placement, Target, Turn, checked_vector};
use crate::state::State;

/// The moves of a [`HitWorld::move_all`] that could not be undone, and so wait until all are checked. Its memory is
/// reused.
#[derive(Default)]
pub(super) struct DeferredMoves {
    moves: Vec<(ActorSlot, Target)>,
    /// Where they will leave each actor, which a later placement in the list applies to.
    poses: FxHashMap<ActorSlot, Pose3>,
}

impl HitWorld {
    /// The actor's pose, with every move so far.
    pub fn pose(&self, actor: ActorId) -> Option<Pose3> {
        self.contains(actor).then(|| self.state.poses.end(&self.state.store, actor.slot))
    }

    /// The position in the actor's [`pose`](Self::pose).
    pub fn position(&self, actor: ActorId) -> Option<Vec3> {
        Some(self.pose(actor)?.translation)
    }

    /// Sets where the actor is at the end of the next step: a position, a rotation or both.
    ///
    /// Sweeps take it there in a line, turning by the shortest arc. A fixed actor teleports. A dynamic one is held
    /// there for that step, and keeps its velocity. Given only a rotation, the actor's velocity still acts. A later
    /// call before the same step replaces the position or the rotation, whichever it gives.
    ///
    /// ```
    /// # use hitmask_physics::*;
    /// # let mut world = HitWorld::inline();
    /// let door = world.spawn(Actor::kinematic())?;
    /// world.move_to(door, Vec3::X)?;
    /// world.move_to(door, Quat::from_rotation_y(0.5))?; // It keeps the new position.
    /// assert_eq!(world.position(door), Some(Vec3::X));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// A position puts the actor there for that step whatever its velocity, even if it is there already, and whether
    /// [`set_velocity`](Self::set_velocity) is called before or after. Given only a position, it keeps the turn of an
    /// earlier [`spin_to`](Self::spin_to).
    ///
    /// # Errors
    ///
    /// - [`Error::StaleActor`] if it has been removed.
    /// - [`Error::NotFinite`] or [`Error::ZeroLength`] for a bad position or rotation.
    /// - [`Error::Attached`] if it follows a carrier.
    /// - [`Error::CannotMove`] if only rapier can move its body, as with a link of a multibody.
    #[inline]
    pub fn move_to(&mut self, actor: ActorId, place: impl Placement) -> Result<()> {
        let (slot, at_once) = (actor.slot, self.moves_at_once(actor)?);
        let target = Target::new(place, &self.state.poses.span(slot).end)?;
        if at_once {
            self.state.poses.place(slot, &target);
        } else {
            self.state.edit_actor(slot, ActorEdit::Move(target));
        }
        Ok(())
    }

    /// [`move_to`](Self::move_to) for many actors.
    ///
    /// # Errors
    ///
    /// As for [`move_to`](Self::move_to). If any move is bad, none is made.
    pub fn move_all<P: Placement>(
        &mut self,
        moves: impl IntoIterator<Item = (ActorId, P), IntoIter: Clone>,
    ) -> Result<()> {
        let (checkpoint, mut deferred) = (self.state.poses.checkpoint(), std::mem::take(&mut self.deferred_moves));
        let result = moves.into_iter().try_for_each(|(actor, place)| {
            let (slot, at_once) = (actor.slot, self.moves_at_once(actor)?);
            let poses = &mut self.state.poses;
            // Most moves are easy to undo, and so are made as they are checked.
            if at_once && poses.is_untouched(slot) {
                poses.place(slot, &Target::new(place, &poses.span(slot).end)?);
            } else {
                let pose = deferred.poses.entry(slot).or_insert(poses.span(slot).end);
                let target = Target::new(place, pose)?;
                *pose = target.over(pose);
                deferred.moves.push((slot, target));
            }
            Ok(())
        });
        match result {
            Ok(()) => {
                deferred.moves.iter().for_each(|&(slot, target)| self.state.edit_actor(slot, ActorEdit::Move(target)))
            }
            Err(_) => self.state.poses.undo_places(checkpoint),
        }
        deferred.moves.clear();
        deferred.poses.clear();
        self.deferred_moves = deferred;
        result
    }

    /// Like [`move_to`](Self::move_to), but turning by `turn` on the way, which may be over 180°.
    ///
    /// `turn` is an axis in the world times an angle in radians, or in 2D an anticlockwise angle. Given only a
    /// position, the actor ends turned by exactly that from where it starts the step; a given rotation is reached too.
    ///
    /// # Errors
    ///
    /// As for [`move_to`](Self::move_to), and [`Error::NotFinite`] for a bad `turn`.
    pub fn spin_to(&mut self, actor: ActorId, place: impl Placement, turn: impl Turn) -> Result<()> {
        let turn = checked_vector(turn.scaled_axis(), "the turn")?;
        let slot = self.moves_at_once(actor).map(|_| actor.slot)?;
        let target = Target::new(place, &self.state.poses.turned_by(slot, turn))?;
        self.state.edit_actor(slot, ActorEdit::Spin(target, turn));
        Ok(())
    }

    /// Moves the actor, and all that it carries, with no sweep. A later move in the same step sweeps from here.
    ///
    /// Given a position, it ends the step here whatever its velocity, which acts again from the step after.
    ///
    /// # Errors
    ///
    /// As for [`move_to`](Self::move_to).
    pub fn teleport(&mut self, actor: ActorId, place: impl Placement) -> Result<()> {
        let slot = self.moves_at_once(actor).map(|_| actor.slot)?;
        let target = Target::new(place, &self.state.poses.span(slot).end)?;
        self.state.edit_actor(slot, ActorEdit::Teleport(target));
        Ok(())
    }

    /// A dynamic actor's velocity, or the constant velocity of a kinematic one.
    pub fn velocity(&self, actor: ActorId) -> Option<Vec3> {
        let State { poses, solids, .. } = &self.state;
        self.contains(actor)
            .then(|| solids.unread_velocity(self.state.view(), actor.slot).unwrap_or(poses.velocity(actor.slot)))
    }

    /// Sets the actor's velocity. A kinematic actor moves at it in each step for which it is given no position.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleActor`] if it has been removed.
    /// - [`Error::NotFinite`] for a bad velocity, and [`Error::FixedVelocity`] for any but zero on a fixed actor.
    /// - [`Error::CannotMove`] if only rapier can move its body, as with a link of a multibody.
    pub fn set_velocity(&mut self, actor: ActorId, velocity: impl IntoVec3) -> Result<()> {
        let velocity = velocity.into_vec3();
        let known_type = self.state.store.find_actor(actor)?.body_type();
        let body_type = self.state.solids.unread_type(self.state.view(), actor.slot).unwrap_or(known_type);
        if checked_vector(velocity, "the velocity")? != Vec3::ZERO && body_type == RigidBodyType::Fixed {
            return Err(Error::FixedVelocity);
        }
        self.check_movable(actor)?;
        self.state.edit_actor(actor.slot, ActorEdit::Velocity(velocity));
        Ok(())
    }

    pub(super) fn check_movable(&self, actor: ActorId) -> Result<()> {
        self.state.solids.obstacle_to_moving(actor.slot).map_or(Ok(()), |cause| Err(Error::CannotMove(actor, cause)))
    }

    /// An error if the actor cannot be moved. Otherwise whether its pose is all that a move has to change.
    #[inline(always)]
    fn moves_at_once(&self, actor: ActorId) -> Result<bool> {
        let State { store, poses, solids, .. } = &self.state;
        let is_fixed = store.find_actor(actor)?.kind() == BodyKind::Fixed;
        if poses.is_attached(actor.slot) {
            return Err(Error::Attached(actor));
        }
        if solids.can_move_at_once(actor.slot) {
            return Ok(!is_fixed);
        }
        self.check_movable(actor).map(|()| false)
    }
}

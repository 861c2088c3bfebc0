//! Moving actors.

use glamx::{Pose3, Vec3};

use super::{HitWorld, State};
use crate::error::{Error, Result};
use crate::handle::ActorId;
use crate::model::{BodyKind, Placement, checked_pose, checked_vector};
use crate::store::{ActorFlags, Store};

impl HitWorld {
    /// The actor's pose, with every move so far.
    pub fn pose(&self, actor: ActorId) -> Option<Pose3> {
        self.contains(actor).then(|| self.state.store.pose(actor.slot))
    }

    /// The position in the actor's [`pose`](Self::pose).
    pub fn position(&self, actor: ActorId) -> Option<Vec3> {
        Some(self.pose(actor)?.translation)
    }

    /// Sets where the actor is at the end of the next step: a position, a rotation or both.
    ///
    /// Sweeps take it there in a line, turning by the shortest arc. A fixed actor teleports. A
    /// dynamic one is held there for that step, and keeps its velocity.
    #[inline]
    pub fn move_to(&mut self, actor: ActorId, place: impl Placement) -> Result<()> {
        let pose = checked_move(&self.state.store, actor, place)?;
        self.state.store.place(actor.slot, pose);
        Ok(())
    }

    /// [`move_to`](Self::move_to) for many actors. If any move is bad, none is made.
    pub fn move_all<P: Placement>(
        &mut self,
        moves: impl IntoIterator<Item = (ActorId, P), IntoIter: Clone>,
    ) -> Result<()> {
        let (mut moves, store) = (moves.into_iter(), &mut self.state.store);
        // Most moves are easy to take back, and so are made as they are checked.
        let (before, mut all_made) = (store.dirty().len(), true);
        for (actor, place) in moves.clone() {
            match checked_move(store, actor, place) {
                Ok(pose) => all_made &= store.place_undoably(actor.slot, pose),
                Err(error) => {
                    store.undo_places(before);
                    return Err(error);
                }
            }
        }
        if all_made { Ok(()) } else { moves.try_for_each(|(actor, place)| self.move_to(actor, place)) }
    }

    /// Like [`move_to`](Self::move_to), but turning by `turn` on the way, which may be over 180°.
    ///
    /// `turn` is an axis in the world times an angle in radians. Given only a position, the actor
    /// ends turned by exactly that from where it starts the step; a given rotation is reached too.
    pub fn spin_to(&mut self, actor: ActorId, place: impl Placement, turn: Vec3) -> Result<()> {
        let turn = checked_vector(turn, "the turn")?;
        let row = self.state.store.find_actor(actor)?;
        let turned = Pose3::from_parts(row.pose.translation, glamx::Quat::from_scaled_axis(turn) * row.start.rotation);
        let fixed = row.kind == BodyKind::Fixed;
        self.move_to(actor, place.applied_to(&turned))?;
        if !fixed {
            self.state.store.set_spin(actor.slot, turn);
        }
        Ok(())
    }

    /// Moves the actor, and all that it carries, with no sweep. A later move in the same step sweeps from here.
    ///
    /// It ends the step here whatever its velocity, which acts again from the step after.
    pub fn teleport(&mut self, actor: ActorId, place: impl Placement) -> Result<()> {
        let pose = checked_move(&self.state.store, actor, place)?;
        self.state.store.teleport(actor.slot, pose);
        Ok(())
    }

    /// A dynamic actor's velocity, or the constant velocity of a kinematic one.
    pub fn velocity(&self, actor: ActorId) -> Option<Vec3> {
        let State { store, solids, .. } = &self.state;
        let row = store.find_actor(actor).ok()?;
        Some(solids.velocity(store, actor.slot).unwrap_or(row.velocity()))
    }

    /// Sets a dynamic actor's velocity, or the one at which a kinematic actor moves in steps where it is not placed.
    pub fn set_velocity(&mut self, actor: ActorId, velocity: Vec3) -> Result<()> {
        let row = self.state.store.find_actor(actor)?;
        if checked_vector(velocity, "the velocity")? != Vec3::ZERO && row.kind == BodyKind::Fixed {
            return Err(Error::FixedVelocity);
        }
        self.state.set_velocity(actor.slot, velocity);
        Ok(())
    }
}

impl State {
    pub(super) fn set_velocity(&mut self, slot: u32, velocity: Vec3) {
        if !self.solids.set_velocity(&self.store, slot, velocity) {
            self.store.set_velocity(slot, velocity);
        }
    }
}

#[inline]
fn checked_move(store: &Store, actor: ActorId, place: impl Placement) -> Result<Pose3> {
    let row = store.find_actor(actor)?;
    if row.flags.contains(ActorFlags::ATTACHED) {
        return Err(Error::Attached(actor));
    }
    checked_pose(place.applied_to(&row.pose))
}

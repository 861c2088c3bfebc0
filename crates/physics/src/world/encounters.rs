//! What a fight asks of the world: see [`encounter`](crate::encounter).

use smallvec::SmallVec;

use super::{Director, HitWorld};
use crate::animation::Clip;
use crate::encounter::{LastStep, Moment};
use crate::error::{Error, Result};
use crate::group::Groups;
use crate::handle::{ActorId, VolumeId, Weapon};
use crate::query::QueryHit;
use crate::state::State;

/// What `Combat` needs of a [`HitWorld`], and a game does not.
pub trait Arena {
    /// Has the next step keep these weapons' [encounters](crate::encounter) along their whole motion, swept or not.
    /// It changes no touch, and so needs the world only borrowed.
    fn watch(&self, weapons: impl IntoIterator<Item = Weapon>);

    /// Directs the coming step from its start.
    fn director(&mut self) -> Director<'_>;

    /// Like [`step`](HitWorld::step), but calls `direct` once the encounters are known and before any touch is
    /// reported.
    ///
    /// # Errors
    ///
    /// As for [`step`](HitWorld::step).
    fn step_directed<T>(&mut self, dt: f32, direct: impl FnOnce(&mut Director<'_>) -> T) -> Result<T>;

    /// What is kept of the last step: the [encounters](crate::encounter) of the weapons that were watched or armed.
    fn last_step(&self) -> LastStep<'_>;

    /// The volumes as they stood when a query made this hit.
    fn moment_of(&self, hit: &QueryHit) -> Moment<'_>;

    /// The groups that are [reported](HitWorld::report) with any of these.
    fn reported_with(&self, groups: Groups) -> Groups;

    /// The actor that a weapon is, or is a volume of.
    ///
    /// # Errors
    ///
    /// If it has been removed.
    fn actor_of_weapon(&self, weapon: Weapon) -> Result<ActorId>;

    /// The actor's trees that a clip fits.
    ///
    /// # Errors
    ///
    /// [`Error::ClipDoesNotFit`] or [`Error::NothingToPose`] if there are none.
    fn trees_for(&self, actor: ActorId, clip: &Clip) -> Result<SmallVec<[VolumeId; 3]>>;

    /// Whether the game has moved a volume for the coming step, other than by moving `wielder` as a whole. With no
    /// wielder, any move by [`move_to`](HitWorld::move_to) counts. A director cannot change such motion.
    fn is_posed_by_game(&self, volume: VolumeId, wielder: Option<ActorId>) -> bool;
}

impl Arena for HitWorld {
    fn watch(&self, weapons: impl IntoIterator<Item = Weapon>) {
        self.state.arming.watch(weapons);
    }

    fn director(&mut self) -> Director<'_> {
        Director::of_coming_step(self)
    }

    fn step_directed<T>(&mut self, dt: f32, direct: impl FnOnce(&mut Director<'_>) -> T) -> Result<T> {
        let result = self.run_step(dt, (&(), &()), direct)?;
        self.wait();
        Ok(result)
    }

    fn last_step(&self) -> LastStep<'_> {
        self.scratch.last_step(&self.state)
    }

    fn moment_of(&self, hit: &QueryHit) -> Moment<'_> {
        Moment::at(&self.state, hit.past_time())
    }

    fn reported_with(&self, groups: Groups) -> Groups {
        self.state.rules.whitelist.partners(groups)
    }

    fn actor_of_weapon(&self, weapon: Weapon) -> Result<ActorId> {
        let store = &self.state.store;
        match weapon {
            Weapon::Actor(actor) => store.find_actor(actor).map(|_| actor),
            Weapon::Volume(volume) => Ok(store.actor_id(store.find_volume(volume)?.actor())),
        }
    }

    fn trees_for(&self, actor: ActorId, clip: &Clip) -> Result<SmallVec<[VolumeId; 3]>> {
        let fits =
            || self.volumes(actor).filter_map(|volume| Some(clip.check_fit(self.tree(volume)?).map(|()| volume)));
        let trees: SmallVec<_> = fits().flatten().collect();
        if trees.is_empty() {
            Err(fits().find_map(Result::err).unwrap_or(Error::NothingToPose(actor)))
        } else {
            Ok(trees)
        }
    }

    fn is_posed_by_game(&self, volume: VolumeId, wielder: Option<ActorId>) -> bool {
        let State { store, poses, .. } = &self.state;
        store.find_volume(volume).is_ok() && poses.is_posed_apart_from(store, volume.slot, wielder.map(|it| it.slot))
    }
}

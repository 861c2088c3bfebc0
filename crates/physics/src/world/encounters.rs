//! What a fight asks of the world: see [`encounter`](crate::encounter).

use super::{Director, HitWorld};
use crate::encounter::{LastStep, Moment};
use crate::error::Result;
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, Weapon};
use crate::query::QueryHit;

impl HitWorld {
    /// Has the next step keep these weapons' [encounters](crate::encounter) along their whole motion, swept or not.
    /// It changes no touch, and so needs the world only borrowed. `Combat` calls it for its live attacks.
    pub fn watch(&self, weapons: impl IntoIterator<Item = Weapon>) {
        self.state.arming.watch(weapons);
    }

    /// Directs the coming step from its start. `Combat::prepare` does so.
    pub fn director(&mut self) -> Director<'_> {
        Director::of_coming_step(self)
    }

    /// Like [`step`](Self::step), but calls `direct` once the encounters are known and before any touch is reported.
    /// `Combat::step` lands its hits in there.
    ///
    /// # Errors
    ///
    /// As for [`step`](Self::step).
    pub fn step_directed<T>(&mut self, dt: f32, direct: impl FnOnce(&mut Director<'_>) -> T) -> Result<T> {
        let result = self.run_step(dt, (&(), &()), direct)?;
        self.wait();
        Ok(result)
    }

    /// What is kept of the last step: the [encounters](crate::encounter) of the weapons that were watched or armed.
    pub fn last_step(&self) -> LastStep<'_> {
        self.scratch.last_step(&self.state)
    }

    /// The volumes as they stood when a query made this hit.
    pub fn moment_of(&self, hit: &QueryHit) -> Moment<'_> {
        Moment::at(&self.state, hit.past_time())
    }

    /// The groups that are [reported](Self::report) with any of these.
    pub fn reported_with(&self, groups: impl IntoGroups) -> Groups {
        self.state.rules.whitelist.partners(groups.into_groups())
    }

    /// The actor that a weapon is, or is a volume of.
    ///
    /// # Errors
    ///
    /// If it has been removed.
    pub fn actor_of_weapon(&self, weapon: Weapon) -> Result<ActorId> {
        let store = &self.state.store;
        match weapon {
            Weapon::Actor(actor) => store.find_actor(actor).map(|_| actor),
            Weapon::Volume(volume) => Ok(store.actor_id(store.find_volume(volume)?.actor())),
        }
    }

    /// The top of an actor's chain of owners, which is the actor itself if it has no owner.
    pub fn root_owner(&self, actor: ActorId) -> Option<ActorId> {
        self.contains(actor).then(|| self.state.store.root_owner(actor.slot))
    }
}

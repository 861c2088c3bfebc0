//! What a fight asks of the world: see [`encounter`](crate::encounter).

use super::HitWorld;
use crate::encounter::{LastStep, Moment, Stroke};
use crate::error::{Error, Result};
use crate::group::{Groups, IntoGroups};
use crate::handle::{ActorId, VolumeId, Weapon};
use crate::query::QueryHit;

impl HitWorld {
    /// Has the next step keep these weapons' [encounters](crate::encounter) along their whole motion, swept or not.
    /// It changes no touch, and so needs the world only borrowed. `Combat` calls it for its live attacks.
    pub fn watch(&self, weapons: impl IntoIterator<Item = Weapon>) {
        self.state.arming.watch(weapons);
    }

    /// Has the next step sweep a volume during a stroke, for its touches too, and keep its
    /// [encounters](crate::encounter). `Combat::prepare` calls it for each weapon that can strike.
    ///
    /// # Errors
    ///
    /// If the volume has been removed, or the stroke's span is reversed or not within 0 to 1.
    pub fn arm(&mut self, volume: VolumeId, stroke: Stroke) -> Result<()> {
        self.state.store.find_volume(volume)?;
        for (value, least) in [(stroke.span.start, 0.0), (stroke.span.end, stroke.span.start)] {
            if !(least..=1.0).contains(&value) {
                return Err(Error::BadNumber { what: "an end of a stroke", expected: "in order, from 0 to 1", value });
            }
        }
        self.state.arming.arm(volume, Stroke { span: stroke.span.start.abs()..stroke.span.end.abs(), ..stroke });
        Ok(())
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
    /// [`Error::StaleActor`] or [`Error::StaleVolume`] if it has been removed.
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

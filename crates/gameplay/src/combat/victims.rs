//! All the victims of a combat, which share one clock so that an update need not visit them.

use std::collections::{BTreeMap, BTreeSet};

use hitmask_physics::{ActorId, HitWorld, VolumeId};

use super::Victim;
use crate::hit_state::HitState;

/// A victim's own time falls behind the shared clock, and is set whenever the victim is handed out.
#[derive(Clone)]
pub(super) struct Victims {
    by_actor: BTreeMap<ActorId, Victim>,
    /// The victim of each volume that has a rule, since it may be another actor's.
    bearers: BTreeMap<VolumeId, ActorId>,
    time: f64,
    /// Those that the game has added or borrowed since the last update. Each may hold a new state, which counts
    /// its time from zero, so they keep their own time until the next update.
    lent: BTreeSet<ActorId>,
    /// The number of the world's last list of removals that has been read.
    removals_read: Option<u64>,
}

impl Victims {
    pub fn new(time: f64) -> Self {
        Self { by_actor: BTreeMap::new(), bearers: BTreeMap::new(), time, lent: BTreeSet::new(), removals_read: None }
    }

    /// Adds or replaces a victim. It takes over the volumes that it has rules for from any other victim.
    pub fn insert(&mut self, actor: ActorId, victim: Victim) {
        self.remove(actor);
        for &volume in victim.volumes.keys() {
            self.forget_volume(volume);
            self.bearers.insert(volume, actor);
        }
        self.by_actor.insert(actor, victim);
        self.lent.insert(actor);
    }

    pub fn remove(&mut self, actor: ActorId) -> Option<Victim> {
        let victim = self.by_actor.remove(&actor)?;
        self.catch_up(actor, &victim);
        self.lent.remove(&actor);
        for volume in victim.volumes.keys() {
            self.bearers.remove(volume);
        }
        Some(victim)
    }

    fn forget_volume(&mut self, volume: VolumeId) {
        if let Some(victim) = self.bearers.remove(&volume).and_then(|bearer| self.by_actor.get_mut(&bearer)) {
            victim.volumes.remove(&volume);
        }
    }

    /// Forgets the victims and the volumes that are no longer in the world.
    pub fn forget_removed(&mut self, world: &HitWorld) {
        let (serial, actors, volumes) = world.removals();
        if self.removals_read.replace(serial).is_none_or(|read| read + 1 != serial) {
            return self.check_all_handles(world);
        }
        actors.for_each(|actor| drop(self.remove(actor)));
        volumes.for_each(|volume| self.forget_volume(volume));
    }

    /// The same as [`forget_removed`](Self::forget_removed), after steps that were missed or taken back.
    pub fn check_all_handles(&mut self, world: &HitWorld) {
        let actors: Vec<ActorId> = self.by_actor.keys().copied().filter(|&actor| !world.contains(actor)).collect();
        actors.into_iter().for_each(|actor| drop(self.remove(actor)));
        let volumes: Vec<VolumeId> = self.bearers.keys().copied().filter(|&it| world.actor_of(it).is_none()).collect();
        volumes.into_iter().for_each(|volume| self.forget_volume(volume));
    }

    /// The victim that has a rule for this volume.
    pub fn bearer(&self, volume: VolumeId) -> Option<ActorId> {
        self.bearers.get(&volume).copied()
    }

    pub fn get(&self, actor: ActorId) -> Option<&Victim> {
        Some(self.catch_up(actor, self.by_actor.get(&actor)?))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ActorId, &Victim)> {
        self.by_actor.iter().map(|(&actor, victim)| (actor, self.catch_up(actor, victim)))
    }

    /// A victim's state, for the game to change or replace.
    pub fn lend(&mut self, actor: ActorId) -> Option<&mut HitState> {
        self.get(actor)?;
        self.lent.insert(actor);
        Some(&mut self.by_actor.get_mut(&actor)?.state)
    }

    /// A victim's state at a moment within the step that is being played.
    pub fn state_at(&mut self, actor: ActorId, time: f64) -> Option<&mut HitState> {
        let state = &mut self.by_actor.get_mut(&actor)?.state;
        state.advance_to(time);
        Some(state)
    }

    /// Replaces these victims' states with some whose time is the shared clock's.
    pub fn put_back(&mut self, states: impl IntoIterator<Item = (ActorId, HitState)>) {
        for (actor, state) in states {
            self.by_actor.entry(actor).and_modify(|victim| victim.state = state);
        }
    }

    /// Calls the present `time` for every victim, and leaves each phase as long to run as it had.
    pub fn set_clock(&mut self, time: f64) {
        if time != self.time {
            // The shared clock is being set back, which concerns them all.
            self.lent = self.iter().map(|(actor, _)| actor).collect();
            self.time = time;
        }
        while let Some(actor) = self.lent.pop_first() {
            self.by_actor.entry(actor).and_modify(|victim| victim.state.set_clock(time));
        }
    }

    /// Lets time pass for every victim. It must follow [`set_clock`](Self::set_clock), with none lent in between.
    pub fn advance_to(&mut self, time: f64) {
        debug_assert!(self.lent.is_empty());
        self.time = time;
    }

    fn catch_up<'a>(&self, actor: ActorId, victim: &'a Victim) -> &'a Victim {
        if !self.lent.contains(&actor) {
            victim.state.advance_to(self.time);
        }
        victim
    }
}

impl PartialEq for Victims {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl std::fmt::Debug for Victims {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

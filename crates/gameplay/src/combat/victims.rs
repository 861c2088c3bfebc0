//! All the victims of a combat. A step visits only those whose stun, recovery or grant is running.

use std::collections::BTreeMap;

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::encounter::Arena;
use hitmask_physics::{ActorId, HitWorld, VolumeId};

use super::Victim;
use super::past::VictimsPast;
use crate::hit_state::{HitPhase, HitState};

/// A victim from its being added until its removal. If it is added again, it has another number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Life {
    pub actor: ActorId,
    pub number: u64,
}

#[derive(Clone, Default)]
pub(super) struct Victims {
    by_actor: BTreeMap<ActorId, Entry>,
    /// The victim of each volume that has a rule, since it may be another actor's.
    bearers: BTreeMap<VolumeId, ActorId>,
    /// Those with a time that is running, and those that the game has added or borrowed since the last update.
    /// The states of the rest hold no time at all. Some may have been removed, or be here twice.
    running: Vec<ActorId>,
    /// The actors that have been victims, and are still in the world, each with the number of its last life.
    former: BTreeMap<ActorId, u64>,
    /// The number of the world's last list of removals that has been read.
    removals_read: Option<u64>,
}

#[derive(Clone)]
struct Entry {
    victim: Victim,
    life: u64,
    is_running: bool,
    past: VictimsPast,
}

impl Victims {
    /// Adds or replaces a victim at this time. It takes over the volumes that it has rules for from any other victim.
    pub fn insert(&mut self, actor: ActorId, victim: Victim, now: f64) {
        self.lend(actor, now);
        let (life, past) = match self.take(actor) {
            Some(old) => (old.life, old.past),
            None => {
                let last = self.former.remove(&actor);
                (last.map_or(0, |last| last + 1), VictimsPast::new(last.map(|_| now)))
            }
        };
        for &volume in victim.volumes.keys() {
            self.forget_volume(volume);
            self.bearers.insert(volume, actor);
        }
        self.by_actor.insert(actor, Entry { victim, life, is_running: true, past });
        self.running.push(actor);
    }

    pub fn remove(&mut self, actor: ActorId) -> Option<Victim> {
        let Entry { victim, life, .. } = self.take(actor)?;
        self.former.insert(actor, life);
        Some(victim)
    }

    fn take(&mut self, actor: ActorId) -> Option<Entry> {
        let entry = self.by_actor.remove(&actor)?;
        for volume in entry.victim.volumes.keys() {
            self.bearers.remove(volume);
        }
        Some(entry)
    }

    fn forget_volume(&mut self, volume: VolumeId) {
        if let Some(entry) = self.bearers.remove(&volume).and_then(|bearer| self.by_actor.get_mut(&bearer)) {
            entry.victim.volumes.remove(&volume);
        }
    }

    /// Forgets the victims and the volumes that are no longer in the world.
    pub fn forget_removed(&mut self, world: &HitWorld) {
        let (serial, actors, volumes) = world.last_step().removals();
        if self.removals_read.replace(serial).is_none_or(|read| read + 1 != serial) {
            return self.check_all_handles(world);
        }
        for actor in actors {
            self.take(actor);
            self.former.remove(&actor);
        }
        volumes.for_each(|volume| self.forget_volume(volume));
    }

    /// The same as [`forget_removed`](Self::forget_removed), after steps that were missed or taken back.
    pub fn check_all_handles(&mut self, world: &HitWorld) {
        let actors: Vec<ActorId> = self.by_actor.keys().copied().filter(|&actor| !world.contains(actor)).collect();
        actors.into_iter().for_each(|actor| drop(self.take(actor)));
        let volumes: Vec<VolumeId> = self.bearers.keys().copied().filter(|&it| world.actor_of(it).is_none()).collect();
        volumes.into_iter().for_each(|volume| self.forget_volume(volume));
        self.former.retain(|&actor, _| world.contains(actor));
    }

    /// The victim that a hit on this volume of this actor is a hit on: the one with a rule for it, or else the actor.
    #[inline]
    pub fn bearer(&self, volume: VolumeId, actor: ActorId) -> Option<Life> {
        self.life(self.bearers.get(&volume).copied().unwrap_or(actor))
    }

    /// Each volume that has a rule, and its victim.
    pub fn bearers(&self) -> impl ExactSizeIterator<Item = (VolumeId, ActorId)> {
        self.bearers.iter().map(|(&volume, &victim)| (volume, victim))
    }

    pub fn get(&self, actor: ActorId) -> Option<&Victim> {
        Some(&self.by_actor.get(&actor)?.victim)
    }

    pub fn past(&self, actor: ActorId) -> Option<&VictimsPast> {
        Some(&self.by_actor.get(&actor)?.past)
    }

    pub fn note_dodge(&mut self, actor: ActorId, span: std::ops::Range<f64>, horizon: f64) {
        self.by_actor.get_mut(&actor).into_iter().for_each(|entry| entry.past.note_dodge(span.clone(), horizon));
    }

    pub fn life(&self, actor: ActorId) -> Option<Life> {
        Some(Life { actor, number: self.by_actor.get(&actor)?.life })
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ActorId, &Victim)> {
        self.by_actor.iter().map(|(&actor, entry)| (actor, &entry.victim))
    }

    /// A victim's state, to be changed or replaced at this time. It need not count its own time from then.
    pub fn lend(&mut self, actor: ActorId, now: f64) -> Option<&mut HitState> {
        let entry = self.by_actor.get_mut(&actor)?;
        entry.past.note_phase(entry.victim.state.phase(), now);
        if !std::mem::replace(&mut entry.is_running, true) {
            self.running.push(actor);
        }
        Some(&mut entry.victim.state)
    }

    /// Those with a time that is running, or that have been added or borrowed since the last update.
    pub fn running(&self) -> impl Iterator<Item = (ActorId, &HitState)> {
        self.running.iter().filter_map(|&actor| Some((actor, &self.get(actor)?.state)))
    }

    /// Whether any is stunned, or has died since the last update.
    pub fn has_fallen(&self) -> bool {
        self.running().any(|(_, state)| matches!(state.phase(), HitPhase::Hit | HitPhase::Dead))
    }

    /// Resets the running victims' clocks to the time at which a step starts, and has `note` look at each.
    pub fn begin_step(&mut self, start: f64, mut note: impl FnMut(ActorId, &HitState, &mut VictimsPast)) {
        self.running.sort_unstable();
        self.running.dedup();
        self.running.retain(|actor| {
            let Some(Entry { victim, past, .. }) = self.by_actor.get_mut(actor) else { return false };
            victim.state.set_clock(start);
            note(*actor, &victim.state, past);
            true
        });
    }

    /// Lets time pass for the running victims until the step's `end`, which is `own_time` for each of them.
    pub fn end_step(&mut self, end: f64, own_time: impl Fn(ActorId) -> f64) {
        self.running.retain(|&actor| {
            let Some(Entry { victim, is_running, .. }) = self.by_actor.get_mut(&actor) else { return false };
            victim.state.advance_to(own_time(actor));
            victim.state.set_clock(end);
            victim.state.end_stun_within(super::edges::EDGE / 10.0);
            *is_running = !victim.state.forget_time_if_settled();
            *is_running
        });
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

/// Their past is left out, as the world's history is from its checksum.
impl Summed for Victims {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add_all(self.by_actor.iter().map(|(actor, entry)| ((actor, entry.life), &entry.victim)));
    }
}

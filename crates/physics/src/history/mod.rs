//! The last steps of the volumes of chosen groups, so that a query can meet them where they were.
//!
//! A volume gets a [`Record`] in each step that changes it, and rests at that record's end until its next. So in step k
//! it is in one of three places: among the records that step k *began*; among those that a later step *ended*; or, if
//! nothing has changed it since, among the *latest*. The broad phase finds those last ones, since they have not moved.

mod latest;
mod packed_pose;
mod record;
mod step_records;

use std::collections::VecDeque;
use std::sync::Arc;

use crate::bus::Clock;
use crate::group::Groups;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::view::View;
use latest::Latest;
use step_records::StepRecords;

pub(crate) use packed_pose::PackedPose;
pub(crate) use record::{Record, RecordMaker};

/// Cloning shares all that is recorded.
#[derive(Clone, Default)]
pub(crate) struct History {
    groups: Groups,
    /// How many steps back it reaches, once it is full.
    length: u32,
    /// The recorded steps, in order. The last is the world's last.
    steps: Arc<VecDeque<Arc<Step>>>,
    /// Whether any has been dropped.
    has_forgotten: bool,
    latest: Latest,
}

struct Step {
    number: u64,
    /// The world's time at its end, and how long it took.
    end: f64,
    dt: f32,
    begun: StepRecords,
    /// The records at whose ends volumes had rested, for a step or more, until this one changed them.
    ended: StepRecords,
}

/// A time in the history, as a fraction of one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Instant {
    pub step: u64,
    pub fraction: f32,
}

impl History {
    /// What is recorded so far is kept if the groups are the same.
    pub fn configure(&mut self, groups: Groups, length: u32) {
        let groups = if length == 0 { Groups::empty() } else { groups };
        if groups != self.groups {
            *self = Self { groups, ..Self::default() };
        }
        self.length = length;
        self.drop_old_steps();
    }

    /// The same settings, with nothing recorded.
    pub fn emptied(&self) -> Self {
        Self { groups: self.groups, length: self.length, ..Self::default() }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        !self.groups.is_empty()
    }

    /// The groups for which it can answer: none until a step has been recorded.
    pub fn groups(&self) -> Groups {
        if self.steps.is_empty() { Groups::empty() } else { self.groups }
    }

    /// The earliest time that it can answer for, in steps. A young history reaches the start of its first step.
    pub fn earliest(&self) -> Option<u64> {
        let (first, last) = (self.steps.front()?.number, self.steps.back()?.number);
        Some(last.saturating_sub(self.length.into()).max(if self.has_forgotten { first } else { first - 1 }))
    }

    /// The instant of a time that it can answer for. A whole time is the end of its step.
    pub fn instant(&self, time: f64) -> Instant {
        let step = (time.ceil() as u64).max(self.steps.front().map_or(0, |first| first.number));
        Instant { step, fraction: (1.0 - (step as f64 - time)) as f32 }
    }

    /// The world's time at an instant, if its step is recorded.
    pub fn seconds_at(&self, Instant { step, fraction }: Instant) -> Option<f64> {
        let Step { end, dt, .. } = &**self.steps.get(step.checked_sub(self.steps.front()?.number)? as usize)?;
        Some(end - f64::from(1.0 - fraction) * f64::from(*dt))
    }

    /// Records the step that ends at this clock, once all its poses are known.
    #[inline(never)]
    pub fn record(&mut self, view: View<'_>, clock: Clock, dt: f32, maker: &mut RecordMaker) {
        let mut lists = Default::default();
        if self.steps.is_empty() {
            view.store.actors().for_each(|actor| self.record_actor(view, actor, clock.step, maker, &mut lists));
        } else {
            view.changed().for_each(|actor| self.record_actor(view, actor, clock.step, maker, &mut lists));
        }
        let [begun, ended] = lists.map(StepRecords::new);
        Arc::make_mut(&mut self.steps).push_back(Arc::new(Step {
            number: clock.step,
            end: clock.time,
            dt,
            begun,
            ended,
        }));
        self.drop_old_steps();
    }

    /// Records some actors again, whose motion in the last recorded step has been changed. They are in order.
    pub fn revise(&mut self, view: View<'_>, actors: &[ActorSlot], maker: &mut RecordMaker) {
        let Some(old) = Arc::make_mut(&mut self.steps).pop_back() else { return };
        let mut lists = [Vec::new(), old.ended.records().to_vec()];
        actors.iter().for_each(|&actor| self.record_actor(view, actor, old.number, maker, &mut lists));
        let is_unrevised = |record: &&Record| actors.binary_search(&record.side().actor.slot).is_err();
        lists[0].extend(old.begun.records().iter().filter(is_unrevised).cloned());
        let [begun, ended] = lists.map(StepRecords::new);
        Arc::make_mut(&mut self.steps).push_back(Arc::new(Step { begun, ended, ..*old }));
    }

    #[inline]
    fn record_actor(
        &mut self,
        view: View<'_>,
        actor: ActorSlot,
        step: u64,
        maker: &mut RecordMaker,
        [begun, ended]: &mut [Vec<Record>; 2],
    ) {
        for volume in view.store.volume_slots(actor) {
            let (row, last) = (view.store.volume(volume), self.latest.get(volume));
            let is_wanted = row.is_active() && row.groups().intersects(self.groups);
            let next = is_wanted.then(|| maker.record(view, volume, step, last)).flatten();
            let rests = |next: &Record| last.is_some_and(|last| last.step() < step && next.rests_at(last));
            if !next.as_ref().map_or(last.is_none(), rests) {
                begun.extend(next.clone());
                ended.extend(self.latest.replace(volume, next).filter(|last| last.step() + 1 < step));
            }
        }
    }

    /// The recorded step that is so many before the last, or else the first that it has.
    pub fn step_before(&self, lag: u32) -> Option<u64> {
        Some(self.steps.back()?.number.saturating_sub(lag.into()).max(self.steps.front()?.number))
    }

    /// The earliest time is the end of a step, so one more is kept than the length.
    fn drop_old_steps(&mut self) {
        let too_many = self.steps.len().saturating_sub(1).saturating_sub(self.length as usize);
        Arc::make_mut(&mut self.steps).drain(..too_many);
        self.has_forgotten |= too_many > 0;
    }

    /// The records that may hold in some of these steps, apart from those that still rest, each list with the last step
    /// in which its records can hold. A record holds from its own step on.
    pub fn changed_since(&self, first: u64, last: u64) -> impl Iterator<Item = (&StepRecords, u64)> {
        self.steps.range(self.steps.partition_point(|it| it.number < first)..).flat_map(move |it| {
            let begun = (it.number <= last).then_some((&it.begun, it.number));
            begun.into_iter().chain((it.number > first).then(|| (&it.ended, it.number - 1)))
        })
    }

    /// False if every recorded volume changed in the last step, as where all are animated.
    pub fn has_resting(&self) -> bool {
        self.steps.back().is_some_and(|last| last.begun.records().len() < self.latest.len())
    }

    /// The record of a volume that has rested since before this step.
    #[inline]
    pub fn resting(&self, volume: VolumeSlot, step: u64) -> Option<&Record> {
        self.latest.get(volume).filter(|record| record.step() < step)
    }

    /// The record of whatever had this slot in this step.
    pub fn find(&self, volume: VolumeSlot, step: u64) -> Option<&Record> {
        let changed = || {
            self.changed_since(step, step)
                .filter_map(|(records, _)| records.get(volume))
                .find(|record| record.holds_in(step))
        };
        self.resting(volume, step).or_else(changed)
    }

    /// The record of each volume that there was in this step.
    pub fn all(&self, step: u64) -> impl Iterator<Item = &Record> {
        let changed =
            self.changed_since(step, step).flat_map(|(it, _)| it.records()).filter(move |record| record.holds_in(step));
        changed.chain(self.latest.records().filter(move |record| record.step() < step))
    }
}

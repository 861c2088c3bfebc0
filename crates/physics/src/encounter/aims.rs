//! The encounters that no touch leads to: those of one part of a figure, and those with the past. They are searched
//! for.

use smallvec::SmallVec;

use super::KeptStep;
use super::arming::Aim;
use super::kept::KeptEncounter;
use crate::broad::BroadPhase;
use crate::bvh::Forest;
use crate::geometry::{Corridor, Each};
use crate::group::Groups;
use crate::handle::VolumeSlot;
use crate::history::{History, Record};
use crate::tables::Slot;
use crate::touches::Findings;
use crate::view::View;

/// Where volumes are looked for while a step runs.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub view: View<'a>,
    pub broad: &'a BroadPhase,
    /// The boxes of those whose motion has changed since the broad phase had them.
    pub revised: &'a Forest,
    pub history: &'a History,
    pub findings: &'a Findings,
}

impl Surroundings<'_> {
    /// The volumes that may come into a corridor in the step, in order: at least those of the first groups, and those
    /// that look for the second.
    pub fn near(self, corridor: &Corridor, groups: [Groups; 2]) -> SmallVec<[VolumeSlot; 32]> {
        let mut near = SmallVec::<[VolumeSlot; 32]>::new();
        let mut visitor = Each(|slot| near.push(VolumeSlot::new(slot as usize)));
        self.broad.find_near(corridor, groups, &mut visitor);
        corridor.walk_forest(self.revised, &mut visitor);
        near.sort_unstable();
        near.dedup();
        near
    }

    /// The records of these groups that may have been in a corridor in a past step, in the order of their volumes.
    fn recorded(&self, corridor: &Corridor, groups: Groups, step: u64) -> Vec<&Record> {
        let mut found = Vec::new();
        for (records, _) in self.history.changed_since(step, step) {
            records.find_in(corridor, &mut Each(|place| found.extend(records.records().get(place as usize))));
        }
        if self.history.has_resting() {
            let near = self.near(corridor, [groups, Groups::empty()]);
            found.extend(near.into_iter().filter_map(|volume| self.history.resting(volume, step)));
        }
        found.retain(|record| record.holds_in(step) && record.side().groups.intersects(groups));
        found.sort_by_key(|record| record.side().volume);
        found
    }
}

impl KeptStep {
    /// Keeps all that an aim may meet of these groups, from a fraction of the step on.
    pub fn search(&mut self, around: Surroundings<'_>, (aim, groups): (Aim, Groups), from: f32) {
        let Surroundings { view: view @ View { store, poses, .. }, findings, .. } = around;
        let row = store.volume(aim.volume);
        let Some(bounds) = row.is_active().then(|| poses.bounds(store, aim.volume, true)).flatten() else { return };
        let corridor = Corridor::standing(bounds);
        if aim.lag == 0 {
            let near = around.near(&corridor, [groups | row.stopped_by(), Groups::empty()]);
            return near.into_iter().for_each(|other| self.keep_aimed(around, (aim, groups), other, from));
        }
        let Some(step) = around.history.step_before(aim.lag) else { return };
        let is_stranger = |record: &&Record| record.side().root_owner != store.root_owner(row.actor());
        for record in around.recorded(&corridor, groups, step).into_iter().filter(is_stranger) {
            let places = [self.keep_volume(view, findings, aim.volume), self.keep_record(record, step)];
            self.keep_wielders(view, findings, aim.volume);
            self.encounters.push(KeptEncounter {
                part: aim.part,
                lag: aim.lag,
                ..KeptEncounter::new(places, [from, 1.0], true)
            });
        }
    }

    /// Keeps the encounter of a part with a volume of the present, if it can have one.
    pub fn keep_aimed(&mut self, around: Surroundings<'_>, (aim, groups): (Aim, Groups), other: VolumeSlot, from: f32) {
        let Surroundings { view: view @ View { store, .. }, findings, .. } = around;
        let (mine, theirs) = (store.volume(aim.volume), store.volume(other));
        let is_stranger = mine.actor() != theirs.actor() && !store.are_kin(mine.actor(), theirs.actor());
        if is_stranger
            && mine.is_active()
            && theirs.is_active()
            && theirs.groups().intersects(groups | mine.stopped_by())
        {
            let places = [aim.volume, other].map(|volume| self.keep_volume(view, findings, volume));
            self.keep_wielders(view, findings, aim.volume);
            let encounter = KeptEncounter::new(places, [from, 1.0], theirs.groups().intersects(groups));
            self.encounters.push(KeptEncounter { part: aim.part, ..encounter });
        }
    }
}

//! Makes a step's entries. It runs for every volume that moves, so it looks at an edit only where there was one.

use std::sync::Arc;

use glamx::{Pose3, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Step;
use super::entry::{Entry, Seat, SimpleBones, Traits};
use crate::animation::ClipSpan;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::history::PackedPose;
use crate::model::VolumeTree;
use crate::poses::Bones;
use crate::tables::{Slot, Table};
use crate::tracks::KeptTrack;
use crate::view::View;

#[derive(Default)]
pub(super) struct Writer {
    latest: Table<VolumeSlot, Option<Latest>>,
    /// How many restores there have been.
    era: u32,
    /// The clips that the world has let go of, by their addresses, each with the step that it was counted in.
    counted: FxHashMap<usize, u64>,
    rows: Vec<Vec4>,
}

/// What a volume's last entry had.
struct Latest {
    traits: Arc<Traits>,
    /// In an earlier era, that entry may have been taken back.
    era: u32,
    /// The address and the bytes of its clip.
    clip: Option<(usize, usize)>,
    bones: Option<PackedPose>,
}

impl Writer {
    /// For after a restore.
    pub fn distrust(&mut self) {
        self.era = self.era.wrapping_add(1);
    }

    /// Adds these actors' volumes to a step. `oldest` is the serial number of the tape's first step.
    pub fn write(&mut self, view: View<'_>, actors: impl Iterator<Item = ActorSlot>, step: &mut Step, oldest: u64) {
        for actor in actors {
            let is_edited = view.store.actor(actor).is_edited();
            for volume in view.store.volume_slots(actor) {
                if let Some(entry) = self.entry(view, volume, is_edited, step, oldest) {
                    step.entries.push(entry);
                    step.slots.push(volume);
                }
            }
        }
        if self.counted.len() == self.counted.capacity() {
            self.counted.retain(|_, serial| *serial >= oldest);
        }
    }

    /// The same for every volume, whatever the steps before have had.
    pub fn write_all(&mut self, view: View<'_>, step: &mut Step, oldest: u64) {
        self.write(view, view.store.actors(), step, oldest);
        let written: FxHashSet<VolumeSlot> = step.slots.iter().copied().collect();
        for volume in (0..self.latest.len()).map(VolumeSlot::new).filter(|volume| !written.contains(volume)) {
            step.entries.push(Entry::Gone);
            step.slots.push(volume);
        }
    }

    /// `None` for a volume that rides on as before.
    #[inline]
    fn entry(
        &mut self,
        view @ View { store, poses, .. }: View<'_>,
        volume: VolumeSlot,
        is_edited: bool,
        step: &mut Step,
        oldest: u64,
    ) -> Option<Entry> {
        let (row, latest) = (store.volume(volume), self.latest.row(volume));
        if !row.is_alive() {
            step.bytes += latest.take().map_or(0, |it| it.traits.held_bytes() + it.clip.map_or(0, |clip| clip.1));
            return Some(Entry::Gone);
        }
        let seat = poses.seat_of(store, volume);
        let seat = seat.map(|(tree, node, &pose)| Seat { tree: store.volume_id(tree), node, pose });
        let is_current = |it: &Latest| {
            !is_edited && it.era == self.era && it.traits.seat == seat && it.traits.offset == *poses.offset(volume)
        };
        let is_as_before = latest.as_ref().is_some_and(is_current) || renew(latest, self.era, view, volume, seat, step);
        let latest = latest.as_mut()?;
        if seat.is_some() {
            return (!is_as_before).then(|| Entry::Riding(latest.traits.clone()));
        }

        let bones = poses.bones(volume);
        let clip = bones.and_then(Bones::playhead).map(|playhead| playhead.span());
        if latest.clip.map(|it| it.0) != clip.map(ClipSpan::address) {
            let old = std::mem::replace(&mut latest.clip, clip.map(|clip| (clip.address(), clip.clip_bytes())));
            if let Some((address, bytes)) = old
                && self.counted.get(&address).is_none_or(|&serial| serial < oldest)
            {
                self.counted.insert(address, step.serial);
                step.bytes += bytes;
            }
        }
        let traits = latest.traits.clone();
        let Some(ends) = poses.single_arc(store, volume) else {
            let mut track = Box::<KeptTrack>::default();
            track.fill(&poses.track(store, volume));
            step.bytes += track.bytes();
            let may_ride = poses.is_attached(row.actor()) && view.has_changed(row.actor());
            let is_listed = step.unsettled.last() == Some(&row.actor());
            step.unsettled.extend((may_ride && !is_listed).then_some(row.actor()));
            return Some(Entry::Whole(traits, track));
        };
        let bones = match (clip, row.tree()) {
            (Some(clip), _) => SimpleBones::Played(clip.clone()),
            (None, Some(tree)) => {
                let poses = bones.map_or([tree.rest_poses(); 2], |bones| [bones.start(), bones.end()]);
                SimpleBones::Posed(poses.map(|poses| pack(tree, poses, &mut latest.bones, &mut self.rows, step)))
            }
            (None, None) => SimpleBones::None,
        };
        Some(Entry::Simple { traits, ends: ends.map(Into::into), bones })
    }
}

/// Brings a volume's latest traits up to date, and tells whether its last entry has them already.
#[inline(never)]
fn renew(
    latest: &mut Option<Latest>,
    era: u32,
    View { store, poses, .. }: View<'_>,
    volume: VolumeSlot,
    seat: Option<Seat>,
    step: &mut Step,
) -> bool {
    let row = store.volume(volume);
    let traits = Traits {
        volume: store.volume_id(volume),
        actor: store.actor_id(row.actor()),
        root_owner: store.root_owner(row.actor()),
        groups: row.groups(),
        is_enabled: row.is_active(),
        is_solid: row.is_solid(),
        seat,
        offset: *poses.offset(volume),
        geometry: row.geometry().clone(),
    };
    if let Some(same) = latest.as_mut().filter(|it| it.traits.is_same(&traits)) {
        return std::mem::replace(&mut same.era, era) == era;
    }
    let replaced = latest.as_ref().map(|it| &it.traits).filter(|old| !old.has_form_of(&traits));
    step.bytes += size_of::<Traits>() + replaced.map_or(0, |old| old.held_bytes());
    let clip = latest.as_ref().and_then(|it| it.clip);
    *latest = Some(Latest { traits: Arc::new(traits), era, clip, bones: None });
    false
}

/// It shares the memory of the `last` poses that were packed, if they are the same.
fn pack(
    tree: &VolumeTree,
    poses: &[Pose3],
    last: &mut Option<PackedPose>,
    rows: &mut Vec<Vec4>,
    step: &mut Step,
) -> PackedPose {
    let packed = PackedPose::new([].iter(), Some((tree, 0..poses.len(), poses)), last.as_ref(), rows);
    step.bytes += if last.as_ref() == Some(&packed) { 0 } else { packed.bytes() };
    last.insert(packed).clone()
}

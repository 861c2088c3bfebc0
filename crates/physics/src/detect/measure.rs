//! The new boxes of the volumes that have changed.

use super::Scene;
use super::index::Index;
use crate::geometry::Bounds;
use crate::group::{Groups, Rules};
use crate::store::{ActorFlags, Store, VolumeRow};

/// A volume's new box, or `None` if it can touch nothing.
#[derive(Clone, Copy)]
pub(super) struct Change {
    slot: u32,
    edited: bool,
    bounds: Option<Bounds>,
}

impl Change {
    #[inline(always)]
    pub fn apply(self, Scene { store, rules, .. }: Scene<'_>, index: &mut Index) {
        match self.bounds {
            Some(bounds) if !self.edited && index.shift(self.slot, bounds) => {}
            Some(bounds) => {
                let volume = store.volume(self.slot);
                index.file(self.slot, bounds, volume.groups, wants(rules, volume));
            }
            None => index.remove(self.slot),
        }
    }
}

/// Finds the new box of each volume of these actors.
#[inline(always)]
pub(super) fn measure(
    Scene { store, rules, .. }: Scene<'_>,
    swept_against: Groups,
    actors: &[u32],
    mut each: impl FnMut(Change),
) {
    for &actor in actors {
        let edited = store.actor(actor).flags.contains(ActorFlags::EDITED);
        for slot in store.volume_slots(actor) {
            each(Change { slot, edited, bounds: bounds(store, rules, slot, swept_against) });
        }
    }
}

/// The groups that a volume is to be tested against.
pub(super) fn wants(rules: &Rules, volume: &VolumeRow) -> Groups {
    let stopped_by = if volume.is_swept() { volume.stopped_by() } else { Groups::empty() };
    rules.whitelist.partners(volume.groups) | stopped_by
}

/// A box around the volume at its end pose, or along its motion if a sweep needs that.
#[inline(always)]
fn bounds(store: &Store, rules: &Rules, slot: u32, swept_against: Groups) -> Option<Bounds> {
    let volume = store.volume(slot);
    if !volume.is_active() || volume.groups.is_empty() {
        return None;
    }
    let swept = volume.is_swept() || volume.groups.intersects(swept_against);
    let quick = if swept {
        store.slide(volume).map(|slide| Bounds::of_slide(&slide))
    } else {
        let rounded = volume.shape().and_then(|shape| shape.rounded());
        rounded.map(|rounded| Bounds::of_rounded(rounded, &store.actor(volume.actor).pose, &volume.offset))
    };
    let bounds = quick.or_else(|| general_bounds(store, slot, swept))?;
    Some(if volume.is_solid() { bounds.grown(rules.solid_margin(true) / 2.0) } else { bounds })
}

#[inline(never)]
fn general_bounds(store: &Store, slot: u32, swept: bool) -> Option<Bounds> {
    if swept {
        store.moving(slot, |subject| subject.bounds())
    } else {
        store.standing(slot, |subject| subject.bounds())
    }
}

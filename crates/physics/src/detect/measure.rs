//! The new boxes of the volumes that have changed.

use super::Scene;
use super::index::Index;
use crate::geometry::Bounds;
use crate::group::{Groups, Rules};
use crate::store::{ActorFlags, Store, VolumeRow};

/// A volume's new box.
#[derive(Clone, Copy)]
struct Change {
    bounds: Bounds,
    slot: u32,
    edited: bool,
    /// Whether it can touch anything. If not, the box means nothing.
    active: bool,
}

/// Boxes between being measured and being filed. Two short loops keep the processor busier than one long one.
#[derive(Default)]
pub(super) struct Measured(Vec<Change>);

impl Measured {
    /// Finds the new box of each volume of these actors.
    #[inline(never)]
    pub fn measure(&mut self, Scene { store, rules, .. }: Scene<'_>, swept_against: Groups, actors: &[u32]) {
        let mut changes = std::mem::take(&mut self.0);
        for &actor in actors {
            let edited = store.actor(actor).flags.contains(ActorFlags::EDITED);
            for slot in store.volume_slots(actor) {
                let bounds = bounds(store, rules, slot, swept_against);
                changes.push(Change { slot, edited, active: bounds.is_some(), bounds: bounds.unwrap_or_default() });
            }
        }
        self.0 = changes;
    }

    #[inline(never)]
    pub fn file(&mut self, Scene { store, rules, .. }: Scene<'_>, index: &mut Index) {
        for &Change { bounds, slot, edited, active } in &self.0 {
            if !active {
                index.remove(slot);
            } else if edited || !index.shift(slot, bounds) {
                let volume = store.volume(slot);
                index.file(slot, bounds, volume.groups, wants(rules, volume));
            }
        }
        self.0.clear();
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

//! The new boxes of the volumes that have changed.

use super::index::Index;
use crate::geometry::{Bounds, Corridor};
use crate::group::Groups;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::model::Shape;
use crate::rules::Rules;
use crate::store::VolumeRow;
use crate::tables::Slot;
use crate::view::View;

/// One of the two passes over the changed actors.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub view: View<'a>,
    pub swept_against: Groups,
    /// Whether it is for the edited actors, whose volumes may belong in other layers now, or for those that only moved.
    pub edited: bool,
}

/// A volume's new box.
#[derive(Clone, Copy)]
struct Change {
    bounds: Bounds,
    volume: VolumeSlot,
    /// Whether it can touch anything. If not, the box means nothing.
    active: bool,
}

/// Boxes between being measured and being filed. Two short loops keep the processor busier than one long one.
#[derive(Default)]
pub(super) struct Measured(Vec<Change>);

impl Measured {
    /// Finds the new box of each volume of those of these actors that the pass is for.
    #[inline(never)]
    pub fn measure(&mut self, Pass { view, swept_against, edited }: Pass<'_>, actors: &[ActorSlot]) {
        let mut changes = std::mem::take(&mut self.0);
        for &actor in actors.iter().filter(|&&actor| view.store.actor(actor).is_edited() == edited) {
            for volume in view.store.volume_slots(actor) {
                let bounds = bounds(view, volume, swept_against);
                changes.push(Change { volume, active: bounds.is_some(), bounds: bounds.unwrap_or_default() });
            }
        }
        self.0 = changes;
    }

    #[inline(never)]
    pub fn file(&mut self, Pass { view, edited, .. }: Pass<'_>, index: &mut Index) {
        for &Change { bounds, volume, active } in &self.0 {
            let slot = volume.index() as u32;
            if !active {
                index.remove(slot);
            } else if edited || !index.shift(slot, bounds) {
                let row = view.store.volume(volume);
                if let Some(mesh) = row.shape().and_then(Shape::as_mesh) {
                    mesh.prepare();
                }
                index.file(slot, bounds, row.groups(), wants(view.rules, row));
            }
        }
        self.0.clear();
    }
}

/// The groups that a volume is to be tested against.
pub(crate) fn wants(rules: &Rules, volume: &VolumeRow) -> Groups {
    rules.whitelist.partners(volume.groups()) | volume.stopped_by()
}

#[inline(always)]
pub(crate) fn can_touch(volume: &VolumeRow) -> bool {
    volume.is_active() && !volume.groups().is_empty()
}

/// Whether a volume is swept, or may meet one that is.
#[inline(always)]
fn needs_motion(volume: &VolumeRow, swept_against: Groups) -> bool {
    volume.needs_path() || volume.groups().intersects(swept_against)
}

/// A solid's share of the gap within which it touches another.
#[inline(always)]
fn skin(rules: &Rules, solid: &VolumeRow) -> f32 {
    rules.solid_margin(true) / 2.0 + solid.contact_skin()
}

/// A corridor that holds all that the volume's box has to.
pub(super) fn corridor(
    View { store, poses, rules }: View<'_>,
    volume: VolumeSlot,
    swept_against: Groups,
) -> Option<Corridor> {
    let row = Some(store.volume(volume)).filter(|_| !poses.follows_clip(store, volume))?;
    poses.rough(store, volume, needs_motion(row, swept_against)).corridor(if row.is_solid() {
        skin(rules, row)
    } else {
        0.0
    })
}

/// A box around all that a volume can touch along its motion, with a solid's skin.
pub(crate) fn bounds_in_motion(view: View<'_>, volume: VolumeSlot) -> Option<Bounds> {
    Some(with_skin(general_bounds(view, volume, true)?, view.rules, view.store.volume(volume)))
}

#[inline(always)]
fn with_skin(bounds: Bounds, rules: &Rules, volume: &VolumeRow) -> Bounds {
    if volume.is_solid() { bounds.grown(skin(rules, volume)) } else { bounds }
}

/// A box around the volume at its end pose, or along its motion if a sweep needs that.
#[inline(always)]
fn bounds(view: View<'_>, volume: VolumeSlot, swept_against: Groups) -> Option<Bounds> {
    let View { store, poses, rules } = view;
    let row = store.volume(volume);
    if !can_touch(row) {
        return None;
    }
    let swept = needs_motion(row, swept_against);
    let quick = if swept {
        poses.slide(store, volume).map(|slide| Bounds::of_slide(&slide))
    } else {
        let rounded = row.shape().and_then(|shape| shape.rounded());
        rounded.and_then(|it| Some(Bounds::of_rounded(it, poses.span(row.actor()).known_end()?, poses.offset(volume))))
    };
    Some(with_skin(quick.or_else(|| general_bounds(view, volume, swept))?, rules, row))
}

#[inline(never)]
fn general_bounds(View { store, poses, .. }: View<'_>, volume: VolumeSlot, swept: bool) -> Option<Bounds> {
    poses.bounds(store, volume, swept)
}

//! Finds the volumes that have changed since the last step, of which the broad phase knows nothing.
//!
//! A few are simply looked at. The boxes of more are noted in a [`Forest`]. A box that is out of date does no harm,
//! since it only leads to a test of the volume as it is now.

use parking_lot::RwLock;

use crate::bvh::{AabbItem, Forest};
use crate::geometry::{Corridor, Visitor};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::tables::Slot;
use crate::view::View;

#[derive(Default)]
pub(crate) struct Recent(RwLock<Noted>);

#[derive(Default)]
struct Noted {
    /// How much has been read of each list of changes.
    read: [usize; 4],
    boxes: Forest,
}

/// The actors that have moved or been edited, and those that have again. `None` if some have gone unnoted.
fn changes(View { store, poses, .. }: View<'_>) -> Option<[&[ActorSlot]; 4]> {
    Some([poses.moved(), store.edited(), poses.repeats().list()?, store.repeats().list()?])
}

impl Recent {
    /// Shows the visitor at least those changed volumes that are in the corridor, some perhaps twice.
    #[inline]
    pub fn find_in(&self, view: View<'_>, corridor: &Corridor, visitor: &mut impl Visitor<u32>) {
        if view.poses.moved().len() + view.store.edited().len() > Forest::FEW {
            // Another thread, or a filter that asks a query of its own, may hold the lock. Nobody waits for it.
            let current = || self.0.try_read().filter(|noted| noted.is_current(view));
            let noted = current().filter(|noted| noted.boxes.loose().len() <= Forest::FEW).or_else(|| {
                if let Some(mut noted) = self.0.try_write() {
                    noted.catch_up(view);
                }
                current()
            });
            if let Some(noted) = noted {
                return corridor.walk_forest(&noted.boxes, visitor);
            }
        }
        for volume in view.changed().flat_map(|actor| view.store.living_volumes(actor)) {
            boxed(view, volume).into_iter().for_each(|it| corridor.visit_if_met(it.aabb(), it.number(), visitor));
        }
    }
}

impl Noted {
    fn is_current(&self, view: View<'_>) -> bool {
        changes(view).is_some_and(|lists| lists.map(<[_]>::len) == self.read)
    }

    fn catch_up(&mut self, view: View<'_>) {
        if changes(view).is_none() {
            self.boxes.clear();
            self.read = [0; 4];
            view.poses.repeats().watch();
            view.store.repeats().watch();
            let volumes = view.changed().flat_map(|actor| view.store.living_volumes(actor));
            self.boxes.extend(volumes.filter_map(|volume| boxed(view, volume)));
            self.read[..2].copy_from_slice(&[view.poses.moved().len(), view.store.edited().len()]);
        }
        for (number, list) in changes(view).into_iter().flatten().enumerate() {
            let unread = &list[std::mem::replace(&mut self.read[number], list.len())..];
            unread.iter().for_each(|&actor| self.note(view, actor));
        }
        self.boxes.count_search();
    }

    /// Notes the boxes of an actor and of all that it carries.
    fn note(&mut self, view: View<'_>, actor: ActorSlot) {
        self.boxes.extend(view.store.living_volumes(actor).filter_map(|volume| boxed(view, volume)));
        view.poses.attached_to(actor).iter().for_each(|&carried| self.note(view, carried));
    }
}

fn boxed(View { store, poses, .. }: View<'_>, volume: VolumeSlot) -> Option<AabbItem> {
    Some(AabbItem::new(volume.index() as u32, poses.bounds(store, volume, false)?.into()))
}

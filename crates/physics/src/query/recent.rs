//! Finds the volumes that have changed since the last step, of which the broad phase knows nothing.
//!
//! A few are simply looked at. The boxes of more are noted, and put into a tree once looking through
//! them has cost as much as that. Trees of like size are merged. A box that is out of date does no
//! harm, since it only leads to a test of the volume as it is now.

use parking_lot::RwLock;

use crate::bvh::{AabbItem, AabbTree};
use crate::geometry::{Corridor, Visitor};
use crate::handle::{ActorSlot, VolumeSlot};
use crate::tables::Slot;
use crate::view::View;

/// So many actors or boxes are not worth a tree.
const FEW: usize = 32;

/// Putting a box into a tree costs about as much as looking at it this many times.
const LOOKS_PER_BUILD: usize = 16;

#[derive(Default)]
pub(crate) struct Recent(RwLock<Noted>);

#[derive(Default)]
struct Noted {
    /// How much has been read of each list of changes.
    read: [usize; 4],
    boxes: Vec<AabbItem>,
    /// Each tree in use, and where its boxes end. They follow each other in `boxes`, and the rest are loose.
    ends: Vec<usize>,
    trees: Vec<AabbTree>,
    /// How many loose boxes have been looked at since the last tree was built.
    looks: usize,
}

/// The actors that have moved or been edited, and those that have again. `None` if some have gone unnoted.
fn changes(View { store, poses, .. }: View<'_>) -> Option<[&[ActorSlot]; 4]> {
    Some([poses.moved(), store.edited(), poses.repeats().list()?, store.repeats().list()?])
}

impl Recent {
    /// Shows the visitor at least those changed volumes that are in the corridor, some perhaps twice.
    #[inline]
    pub fn find_in(&self, view: View<'_>, corridor: &Corridor, visitor: &mut impl Visitor<u32>) {
        if view.poses.moved().len() + view.store.edited().len() > FEW {
            // Another thread, or a filter that asks a query of its own, may hold the lock. Nobody waits for it.
            let current = || self.0.try_read().filter(|noted| noted.is_current(view));
            let noted = current().filter(|noted| noted.loose().len() <= FEW).or_else(|| {
                if let Some(mut noted) = self.0.try_write() {
                    noted.catch_up(view);
                }
                current()
            });
            if let Some(noted) = noted {
                return noted.find_in(corridor, visitor);
            }
        }
        for volume in view.changed().flat_map(|actor| view.store.living_volumes(actor)) {
            visit_if_met(boxed(view, volume), corridor, visitor);
        }
    }
}

impl Noted {
    fn is_current(&self, view: View<'_>) -> bool {
        changes(view).is_some_and(|lists| lists.map(<[_]>::len) == self.read)
    }

    fn loose(&self) -> &[AabbItem] {
        &self.boxes[last_end(&self.ends)..]
    }

    fn find_in(&self, corridor: &Corridor, visitor: &mut impl Visitor<u32>) {
        self.trees[..self.ends.len()].iter().for_each(|tree| corridor.walk(tree, visitor));
        visit_if_met(self.loose().iter().copied(), corridor, visitor);
    }

    fn catch_up(&mut self, view: View<'_>) {
        if changes(view).is_none() {
            self.boxes.clear();
            self.ends.clear();
            (self.read, self.looks) = ([0; 4], 0);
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
        let loose = self.loose().len();
        self.looks += loose;
        if loose > FEW && self.looks > LOOKS_PER_BUILD * loose {
            self.build_tree();
        }
    }

    /// Notes the boxes of an actor and of all that it carries.
    fn note(&mut self, view: View<'_>, actor: ActorSlot) {
        self.boxes.extend(view.store.living_volumes(actor).filter_map(|volume| boxed(view, volume)));
        view.poses.attached_to(actor).iter().for_each(|&carried| self.note(view, carried));
    }

    /// Makes one tree of the loose boxes, and of those of the last trees that are not much larger.
    fn build_tree(&mut self) {
        while let Some((&end, earlier)) = self.ends.split_last()
            && end - last_end(earlier) <= 2 * (self.boxes.len() - end)
        {
            self.ends.pop();
        }
        self.trees.resize_with(self.trees.len().max(self.ends.len() + 1), AabbTree::default);
        self.trees[self.ends.len()].rebuild(&mut self.boxes[last_end(&self.ends)..], 1);
        self.ends.push(self.boxes.len());
        self.looks = 0;
    }
}

/// Where the boxes of the last of these trees end.
fn last_end(ends: &[usize]) -> usize {
    ends.last().copied().unwrap_or(0)
}

fn boxed(View { store, poses, .. }: View<'_>, volume: VolumeSlot) -> Option<AabbItem> {
    Some(AabbItem::new(volume.index() as u32, poses.bounds(store, volume, false)?.into()))
}

fn visit_if_met(boxes: impl IntoIterator<Item = AabbItem>, corridor: &Corridor, visitor: &mut impl Visitor<u32>) {
    boxes.into_iter().for_each(|item| corridor.visit_if_met(item.aabb(), item.number(), visitor));
}

//! A list of an actor's children, from which any one can be taken at once.

use smallvec::SmallVec;

use crate::handle::ActorSlot;

/// The actors that one actor owns, or carries. Each remembers its place in the list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Children(SmallVec<[ActorSlot; 4]>);

impl Children {
    pub fn as_slice(&self) -> &[ActorSlot] {
        &self.0
    }

    /// Adds a child, and gives its place.
    pub fn add(&mut self, child: ActorSlot) -> usize {
        self.0.push(child);
        self.0.len() - 1
    }

    /// Removes the child at this place, and gives the one that has moved there, if any has.
    pub fn remove(&mut self, place: usize) -> Option<ActorSlot> {
        self.0.swap_remove(place);
        self.0.get(place).copied()
    }
}

/// An actor and all below it, each after its parent.
pub(crate) fn with_descendants<'a>(
    top: ActorSlot,
    children_of: impl Fn(ActorSlot) -> &'a [ActorSlot],
) -> SmallVec<[ActorSlot; 8]> {
    let (mut all, mut visited) = (SmallVec::from_slice(&[top]), 0);
    while let Some(&next) = all.get(visited) {
        all.extend_from_slice(children_of(next));
        visited += 1;
    }
    all
}

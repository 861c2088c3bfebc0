//! What a step changes in one actor's masks.

use crate::group::Groups;
use crate::handle::ActorId;

/// One actor's masks, as a [`Reader`](crate::Reader) takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MaskChange {
    /// The actor. It replaces any earlier one with the same [`ActorId::index`].
    pub actor: ActorId,
    /// The groups of the other actors' volumes that touch it.
    pub touching: Groups,
    /// The groups of both volumes of each of its touches.
    pub combined: Groups,
    /// The groups that some other actor has begun to touch it with, since the last take.
    pub entered: Groups,
    /// The groups that some other actor has ceased to touch it with, since the last take.
    pub exited: Groups,
    /// Whether some of its events did not fit the reader's list.
    pub overflowed: bool,
    /// Whether it has left the world, in which case its masks are empty.
    pub removed: bool,
}

impl MaskChange {
    pub(crate) fn empty(actor: ActorId) -> Self {
        let none = Groups::empty();
        Self { actor, touching: none, combined: none, entered: none, exited: none, overflowed: false, removed: false }
    }
}

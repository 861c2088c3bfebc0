//! Who owns whom.
//!
//! Actors with the same root owner are kin, and removing an owner does not part them. What a removed
//! actor owned is handed to the nearest living owner above it, and so still changes sides with that one.

use smallvec::SmallVec;

use crate::checksum::{Checksum, Summed};
use crate::handle::{ActorId, ActorSlot};
use crate::tables::{Children, SavedRow, SavedTable, Shadow, Table, with_descendants};

#[derive(Default)]
pub(super) struct Owners {
    members: Table<ActorSlot, Option<Box<Member>>>,
    /// A copy of each member's root owner. Every pair that is tested asks for two, and here they lie close together.
    roots: Table<ActorSlot, Option<ActorId>>,
    shadow: Shadow<ActorSlot, Member>,
}

pub(super) type SavedOwners = SavedTable<ActorSlot, Member>;

/// An actor that has an owner, or is one.
#[derive(Clone, Default)]
pub(super) struct Member {
    /// The owner that it was given, and the top of that one's chain. Either may have been removed.
    owner_and_root: Option<[ActorId; 2]>,
    /// The nearest living actor in its chain of owners, and its place among that one's children.
    parent: Option<(ActorSlot, usize)>,
    children: Children,
}

impl Member {
    fn root(&self) -> Option<ActorId> {
        self.owner_and_root.map(|[_, root]| root)
    }

    /// Whether its actor no longer has an owner or is one. That is the same as having no member at all.
    fn is_blank(&self) -> bool {
        self.owner_and_root.is_none() && self.children.as_slice().is_empty()
    }
}

impl Owners {
    #[inline]
    pub fn owner(&self, actor: ActorSlot) -> Option<ActorId> {
        Some(self.members.value(actor)?.owner_and_root?[0])
    }

    #[inline]
    pub fn is_owned(&self, actor: ActorSlot) -> bool {
        self.roots.value(actor).is_some()
    }

    #[inline]
    pub fn root(&self, actor: ActorId) -> ActorId {
        self.roots.value(actor.slot).copied().unwrap_or(actor)
    }

    /// Whether `actor` is `other`, or is above it in its chain of owners.
    pub fn is_at_or_above(&self, actor: ActorSlot, other: ActorSlot) -> bool {
        // Most actors own nothing, which spares the walk up a long chain.
        let mut chain = std::iter::successors(Some(other), |&below| self.parent(below));
        actor == other || (!self.children(actor).is_empty() && chain.any(|above| above == actor))
    }

    /// The actor and all that it owns, at any depth.
    pub fn with_belongings(&self, actor: ActorSlot) -> SmallVec<[ActorSlot; 8]> {
        with_descendants(actor, |parent| self.children(parent))
    }

    /// Gives an actor a living owner that is not below it, or none.
    pub fn set(&mut self, actor: ActorId, owner: Option<ActorId>) {
        self.unlink(actor.slot);
        self.link(actor.slot, owner.map(|owner| owner.slot));
        self.member(actor.slot).owner_and_root = owner.map(|owner| [owner, self.root(owner)]);
        self.roots.set(actor.slot, owner.map(|owner| self.root(owner)));
        let root = self.root(actor);
        for &below in &self.with_belongings(actor.slot)[1..] {
            self.member(below).owner_and_root.iter_mut().for_each(|[_, old_root]| *old_root = root);
            self.roots.set(below, Some(root));
        }
    }

    pub fn remove(&mut self, actor: ActorSlot) {
        let parent = self.parent(actor);
        self.unlink(actor);
        self.roots.take(actor);
        if let Some(removed) = self.members.take(actor) {
            self.shadow.note(actor);
            removed.children.as_slice().iter().for_each(|&child| self.link(child, parent));
        }
    }

    pub fn save(&self) -> SavedOwners {
        self.shadow.save(self.members.len(), [], |actor| {
            self.members.value(actor).filter(|member| !member.is_blank()).map(|member| Member::clone(member))
        })
    }

    pub fn restore(&mut self, saved: &SavedOwners) {
        for (actor, member) in self.shadow.restore(saved, self.members.len(), []) {
            self.roots.set(actor, member.and_then(Member::root));
            self.members.set(actor, member.cloned().map(Box::new));
        }
    }

    fn parent(&self, actor: ActorSlot) -> Option<ActorSlot> {
        Some(self.members.value(actor)?.parent?.0)
    }

    fn children(&self, actor: ActorSlot) -> &[ActorSlot] {
        self.members.value(actor).map_or(&[], |member| member.children.as_slice())
    }

    fn member(&mut self, actor: ActorSlot) -> &mut Member {
        self.shadow.note(actor);
        self.members.row(actor).get_or_insert_default()
    }

    fn link(&mut self, actor: ActorSlot, parent: Option<ActorSlot>) {
        self.member(actor).parent = parent.map(|parent| (parent, self.member(parent).children.add(actor)));
    }

    fn unlink(&mut self, actor: ActorSlot) {
        if self.parent(actor).is_some()
            && let Some((parent, place)) = self.member(actor).parent.take()
            && let Some(moved) = self.member(parent).children.remove(place)
        {
            self.member(moved).parent = Some((parent, place));
        }
    }

    #[cfg(feature = "validate")]
    pub fn validate(&self, store: &super::Store) {
        let roots = self.members.values().filter_map(|(actor, member)| Some((actor, member.root()?)));
        assert!(roots.eq(self.roots.values().map(|(actor, &root)| (actor, root))), "the copy of the roots is stale");
        for (actor, member) in self.members.values().filter(|(_, member)| !member.is_blank()) {
            assert!(store.actor(actor).is_alive(), "{actor:?} is removed, and still has a family");
            let root = self.root(store.actor_id(actor));
            if let Some((parent, place)) = member.parent {
                assert_eq!(self.children(parent).get(place), Some(&actor));
                assert_eq!(root, self.root(store.actor_id(parent)), "{actor:?} has not its owner's root");
            } else if member.owner_and_root.is_some() {
                assert!(store.find_actor(root).is_err(), "{actor:?} has lost its link to its living root");
            }
            assert!(member.children.as_slice().iter().all(|&child| self.parent(child) == Some(actor)));
        }
    }
}

impl Summed for Member {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.owner_and_root).add(self.parent.map(|(parent, _)| parent));
    }
}

impl SavedRow for Member {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        sum.add(self.owner_and_root).add(self.parent).add_all(self.children.as_slice());
    }
}

//! Who owns whom. Each owned actor remembers its root, so that kinship outlives the owners.

use super::{ActorFlags, Store};
use crate::error::{Error, Result};
use crate::handle::ActorId;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ownership {
    pub owner: ActorId,
    pub root: ActorId,
}

impl Store {
    pub fn owner(&self, slot: u32) -> Option<ActorId> {
        self.actor(slot).ownership().map(|ownership| ownership.owner)
    }

    #[inline]
    pub fn root_owner(&self, slot: u32) -> ActorId {
        self.actor(slot).ownership().map_or(self.actor_id(slot), |ownership| ownership.root)
    }

    /// Whether two different actors are kept from touching by a shared root owner.
    #[inline]
    pub fn are_kin(&self, a: u32, b: u32) -> bool {
        let either = self.actor(a).flags | self.actor(b).flags;
        either & (ActorFlags::OWNED | ActorFlags::TOUCHES_KIN) == ActorFlags::OWNED
            && self.root_owner(a) == self.root_owner(b)
    }

    /// Gives an actor a living owner, or none. Returns what it owns, which changes sides with it.
    pub fn set_owner(&mut self, slot: u32, owner: Option<ActorId>) -> Result<Vec<u32>> {
        let id = self.actor_id(slot);
        if owner.is_some_and(|owner| owner == id || self.belongs_to(owner.slot, id)) {
            return Err(Error::OwnsItself(id));
        }
        let is_owner = self.actor(slot).flags.contains(ActorFlags::OWNER);
        let belongings: Vec<u32> =
            if is_owner { self.actors().filter(|&other| self.belongs_to(other, id)).collect() } else { Vec::new() };
        self.link_owner(slot, owner);
        let root = self.root_owner(slot);
        for &other in &belongings {
            if let Some(ownership) = &mut self.edit_actor(other).extra_mut().ownership {
                ownership.root = root;
            }
        }
        Ok(belongings)
    }

    pub(super) fn link_owner(&mut self, slot: u32, owner: Option<ActorId>) {
        let ownership = owner.map(|owner| {
            self.actors[owner.index()].flags.insert(ActorFlags::OWNER);
            Ownership { owner, root: self.root_owner(owner.slot) }
        });
        let row = self.edit_actor(slot);
        row.flags.set(ActorFlags::OWNED, ownership.is_some());
        row.extra_mut().ownership = ownership;
    }

    fn belongs_to(&self, slot: u32, owner: ActorId) -> bool {
        let above = |ownership: &Ownership| self.find_actor(ownership.owner).ok()?.ownership();
        std::iter::successors(self.actor(slot).ownership(), above).any(|link| link.owner == owner || link.root == owner)
    }
}

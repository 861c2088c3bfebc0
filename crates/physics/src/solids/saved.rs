//! The solids in a snapshot. Rapier's world is copied whole, and actors that have no body cost nothing.

use super::Solids;
use super::links::{BodyLink, ColliderLink};
use crate::checksum::Checksum;
use crate::handle::{ActorSlot, VolumeSlot};
use crate::store::SavedStore;

pub(crate) struct SavedSolids {
    /// With no rows by actor or by volume. Those are in the two lists, in order.
    rest: Solids,
    bodies: Vec<(ActorSlot, BodyLink)>,
    colliders: Vec<(VolumeSlot, ColliderLink)>,
}

impl SavedSolids {
    /// Adds what [`Solids::add_to`] did when it was saved.
    pub fn add_to(&self, store: &SavedStore, sum: &mut Checksum) {
        let place = |volume| self.colliders.binary_search_by_key(&volume, |&(volume, _)| volume).ok();
        self.rest.add_with_links_to(store, |volume| Some(&self.colliders[place(volume)?].1), sum);
    }
}

impl Solids {
    pub fn save(&self) -> SavedSolids {
        let (bodies, colliders) = (self.links.bodies.save(), self.links.colliders.save());
        SavedSolids { rest: self.copy_without_rows(), bodies, colliders }
    }

    pub fn restore(&mut self, saved: &SavedSolids) {
        let old = std::mem::replace(self, saved.rest.copy_without_rows()).links;
        (self.links.bodies, self.links.colliders) = (old.bodies, old.colliders);
        self.links.bodies.restore(&saved.bodies);
        self.links.colliders.restore(&saved.colliders);
    }

    fn copy_without_rows(&self) -> Self {
        Self {
            rapier: self.rapier.clone(),
            links: self.links.copy_without_rows(),
            loans: self.loans.clone(),
            repairs: self.repairs.clone(),
            coast: self.coast.clone(),
            edited: self.edited,
            has_rigs: self.has_rigs,
            carried: self.carried.clone(),
            bullets: self.bullets.clone(),
            unweighed: self.unweighed.clone(),
            awake: self.awake.clone(),
            resolved: self.resolved.clone(),
            solid_groups: self.solid_groups,
            bodies_for_controller: self.bodies_for_controller.clone(),
        }
    }
}

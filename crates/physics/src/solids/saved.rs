//! The solids in a snapshot. What is fixed and unchanged is shared with earlier ones.

use std::sync::Arc;

use super::checksum::add_solids;
use super::links::SavedLinks;
use super::simulation::SavedSimulation;
use super::{Ledger, Solids};
use crate::checksum::{Checksum, Summed};

pub(crate) struct SavedSolids {
    rapier: Arc<SavedSimulation>,
    links: SavedLinks,
    ledger: Ledger,
}

impl Solids {
    pub fn save(&self) -> SavedSolids {
        SavedSolids { rapier: self.rapier.save(&self.links), links: self.links.save(), ledger: self.ledger.clone() }
    }

    pub fn restore(&mut self, saved: &SavedSolids) {
        self.rapier.restore(&saved.rapier);
        self.links.restore(&saved.links);
        self.ledger.clone_from(&saved.ledger);
    }
}

impl Summed for Solids {
    fn add_to(&self, sum: &mut Checksum) {
        add_solids(&self.rapier, &self.rapier.save_rows(&self.links), &self.links.save(), &self.ledger, sum);
    }
}

impl Summed for SavedSolids {
    fn add_to(&self, sum: &mut Checksum) {
        add_solids(&self.rapier.rest, &self.rapier.rows, &self.links, &self.ledger, sum);
    }
}

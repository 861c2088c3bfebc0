//! The broad phase in a snapshot: the box that each volume was filed with at the last step, but not how the layers lay.

use glamx::Vec3;

use super::BroadPhase;
use super::index::{Index, Kind};
#[cfg(feature = "validate")]
use crate::checksum::Checksum;
use crate::geometry::Bounds;
use crate::group::Groups;
use crate::handle::VolumeSlot;
use crate::tables::{SavedRow, SavedTable, Slot};

pub(crate) struct SavedBroadPhase {
    boxes: SavedTable<VolumeSlot, SavedBox>,
    swept_against: Groups,
}

pub(super) struct SavedBox {
    corners: [Vec3; 2],
    /// That of the layer that it was in. Layers change, but any that covers this kind is right for it.
    kind: Kind,
}

impl BroadPhase {
    pub fn save(&self) -> SavedBroadPhase {
        let boxes = self.shadow.save(self.index.nodes.len(), [], |volume| save_box(&self.index, volume));
        SavedBroadPhase { boxes, swept_against: self.swept_against }
    }

    /// Files each volume as it was, for a store that now has slots for so many `volumes`.
    pub fn restore(&mut self, saved: &SavedBroadPhase, volumes: usize) {
        self.index.begin();
        for (volume, row) in self.shadow.restore(&saved.boxes, self.index.nodes.len(), []) {
            let slot = volume.index() as u32;
            match row {
                Some(&SavedBox { corners: [min, max], kind }) => {
                    self.index.file_as(slot, Bounds { min: min.into(), max: max.into() }, kind);
                }
                None => self.index.remove(slot),
            }
        }
        self.index.finish();
        self.trees.restore(&self.index, volumes);
        self.swept_against = saved.swept_against;
    }
}

fn save_box(index: &Index, volume: VolumeSlot) -> Option<SavedBox> {
    let (Bounds { min, max }, kind) = index.filed(volume.index() as u32)?;
    Some(SavedBox { corners: [min.into(), max.into()], kind })
}

impl SavedRow for SavedBox {
    #[cfg(feature = "validate")]
    fn add_every_field_to(&self, sum: &mut Checksum) {
        // The index's own validator checks that each volume's layer covers it.
        sum.add(self.corners);
    }
}

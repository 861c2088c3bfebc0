//! The stored forms of the handles.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::Loaded;
use crate::handle::{ActorId, ActorSlot, NodeId, VolumeId, VolumeSlot, Weapon};
use crate::model::VolumeTree;
use crate::stored_as;
use crate::tables::Slot;

macro_rules! stored_handle {
    ($handle:ident, $slot:ident, $form:ident, $name:literal) => {
        stored_as!($handle: $form);

        #[derive(Serialize, Deserialize)]
        #[serde(rename = $name, deny_unknown_fields)]
        struct $form {
            index: u32,
            generation: u32,
        }

        impl $form {
            fn of(handle: &$handle) -> Self {
                Self { index: handle.slot.index() as u32, generation: handle.generation.get() }
            }

            fn load(self) -> Loaded<$handle> {
                let generation = NonZeroU32::new(self.generation);
                let generation = generation.ok_or("a handle's generation must be 1 or more, but is 0")?;
                Ok($handle { slot: $slot::new(self.index as usize), generation })
            }
        }
    };
}

stored_handle!(ActorId, ActorSlot, StoredActorId, "ActorId");
stored_handle!(VolumeId, VolumeSlot, StoredVolumeId, "VolumeId");
stored_as!(NodeId: StoredNodeId);

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct StoredNodeId(u16);

impl StoredNodeId {
    fn of(node: &NodeId) -> Self {
        Self(node.0)
    }

    fn load(self) -> Loaded<NodeId> {
        if usize::from(self.0) >= VolumeTree::MAX_NODES {
            return Err(format!("a node's index must be below {}, but is {}", VolumeTree::MAX_NODES, self.0).into());
        }
        Ok(NodeId(self.0))
    }
}

stored_as!(Weapon: StoredWeapon);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Weapon", rename_all = "snake_case")]
enum StoredWeapon {
    Actor(ActorId),
    Volume(VolumeId),
}

impl StoredWeapon {
    fn of(weapon: &Weapon) -> Self {
        match *weapon {
            Weapon::Actor(actor) => Self::Actor(actor),
            Weapon::Volume(volume) => Self::Volume(volume),
        }
    }

    fn load(self) -> Loaded<Weapon> {
        Ok(match self {
            Self::Actor(actor) => Weapon::Actor(actor),
            Self::Volume(volume) => Weapon::Volume(volume),
        })
    }
}

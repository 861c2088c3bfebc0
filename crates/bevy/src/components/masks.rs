//! What touches an entity, as bits.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use hitmask::{Hits, IntoGroups};

use super::HitGroups;

/// The groups that touch this entity's [`Hitbox`](crate::Hitbox) or [`HitModel`](crate::HitModel), as of the last step.
///
/// Both of those bring it with them.
/// The plugin writes it only when it changes, so `Changed<HitMasks>` finds what is new.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_hitmask::prelude::*};
/// groups! { WATER = 0 }
///
/// fn splash(swimmers: Query<(&Name, &HitMasks), Changed<HitMasks>>) {
///     for (name, _) in swimmers.iter().filter(|(_, masks)| masks.entered(WATER)) {
///         println!("{name} is in the water");
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct HitMasks {
    /// The groups that touch it. A bit stays set until its last toucher has left.
    pub touching: HitGroups,
    /// The groups with which some entity began to touch it in the last step.
    pub entered: HitGroups,
    /// The groups with which some entity ceased to touch it in the last step.
    pub exited: HitGroups,
}

impl HitMasks {
    /// Whether any of these groups touches it.
    pub fn touching(&self, groups: impl IntoGroups) -> bool {
        self.touching.intersects(HitGroups::of(groups))
    }

    /// Whether some entity began to touch it with any of these groups in the last step.
    pub fn entered(&self, groups: impl IntoGroups) -> bool {
        self.entered.intersects(HitGroups::of(groups))
    }

    /// Whether some entity ceased to touch it with any of these groups in the last step.
    pub fn exited(&self, groups: impl IntoGroups) -> bool {
        self.exited.intersects(HitGroups::of(groups))
    }

    pub(crate) fn of(hits: Hits<'_>) -> Self {
        Self {
            touching: hits.touching_mask().into(),
            entered: hits.entered_mask().into(),
            exited: hits.exited_mask().into(),
        }
    }

    pub(crate) fn has_edges(&self) -> bool {
        !(self.entered | self.exited).is_empty()
    }
}

//! Groups in a form that Bevy can reflect.

use bevy_reflect::prelude::*;
use hitmask::{Groups, IntoGroups};

/// [`Groups`] as a component stores them. Calls take either, and a field is set with `.into()`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitmask"]
pub struct HitGroups(u64);

bitflags::bitflags! {
    impl HitGroups: u64 {
        const _ = !0;
    }
}

impl HitGroups {
    pub(crate) fn of(groups: impl IntoGroups) -> Self {
        Self(groups.into_groups().bits())
    }
}

impl From<Groups> for HitGroups {
    fn from(groups: Groups) -> Self {
        Self::of(groups)
    }
}

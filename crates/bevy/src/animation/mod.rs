//! Bevy's animations in the library's terms.

mod baking;
mod casting;
mod players;
mod skeleton;

pub(crate) use baking::{Baked, blend, is_near};
pub(crate) use casting::{Bakery, Unkeyed};
pub(crate) use players::{Tie, is_paused, player_under};
pub(crate) use skeleton::Skeleton;

//! The stored form of a set of groups.

use serde::{Deserialize, Serialize};

use super::Loaded;
use crate::group::Groups;
use crate::stored_as;

stored_as!(Groups: StoredGroups);

/// The numbers of the bits that are set. A mask would be hard to write by hand, and too large a number for JavaScript.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct StoredGroups(Vec<u8>);

impl StoredGroups {
    fn of(groups: &Groups) -> Self {
        Self(groups.indices().map(|bit| bit as u8).collect())
    }

    fn load(self) -> Loaded<Groups> {
        self.0.into_iter().map(|bit| Ok(Groups::bit(bit.into())?)).collect()
    }
}

//! What the game calls things.

use std::collections::BTreeMap;

use hitmask_physics::{ActorId, IntoGroups};

/// The names that a [`Recording`](crate::Recording) shows. What has none is shown by its number.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub(crate) actors: BTreeMap<ActorId, String>,
    pub(crate) groups: BTreeMap<usize, String>,
    pub(crate) moves: BTreeMap<u64, String>,
}

impl Names {
    /// Names an actor, which may have been removed.
    pub fn actor(&mut self, actor: ActorId, name: impl Into<String>) -> &mut Self {
        self.actors.insert(actor, name.into());
        self
    }

    /// Names each of these groups.
    pub fn group(&mut self, groups: impl IntoGroups, name: impl Into<String>) -> &mut Self {
        let name = name.into();
        self.groups.extend(groups.into_groups().indices().map(|bit| (bit, name.clone())));
        self
    }

    /// Names the moves that have this tag. Any other is called after its clip.
    pub fn move_tag(&mut self, tag: u64, name: impl Into<String>) -> &mut Self {
        self.moves.insert(tag, name.into());
        self
    }
}

//! The description of a victim, and of what a hit on each of its parts does.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::{BoxKind, Error, HitWorld, VolumeId, VolumeTree};

use crate::error::{Result, checked_amount};
use crate::hit_state::HitState;

/// What a hit on one part does. A part with no rule has a multiplier of 1 and priority 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct PartRule {
    pub(super) multiplier: f32,
    pub(super) priority: i32,
    pub(super) blocks: bool,
}

impl PartRule {
    /// A part that multiplies the damage.
    pub const fn multiplier(multiplier: f32) -> Self {
        Self { multiplier, priority: 0, blocks: false }
    }

    /// A part that blocks the attack if it is struck first: a shield.
    ///
    /// Struck at once with other parts, it blocks if the line from the attack's source to the body meets it first, and
    /// none of them has a higher priority.
    pub const fn block() -> Self {
        Self { multiplier: 0.0, priority: 0, blocks: true }
    }

    /// Of the parts that an attack touches at once, the one with the highest priority decides the hit.
    pub const fn priority(mut self, priority: i32) -> Self {
        self.priority = priority;
        self
    }

    pub(super) fn check(self) -> Result<()> {
        checked_amount(self.multiplier, "a part's multiplier").map(drop)
    }
}

impl Summed for PartRule {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add(self.multiplier).add(self.priority).add(self.blocks);
    }
}

/// Describes a victim for [`Combat::add_victim`](crate::Combat::add_victim). A plain [`HitState`] converts to it.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Victim {
    pub(super) state: HitState,
    /// Shared, since rollback clones every victim every frame.
    pub(super) parts: Arc<BTreeMap<String, PartRule>>,
    pub(super) volumes: BTreeMap<VolumeId, PartRule>,
}

impl From<HitState> for Victim {
    fn from(state: HitState) -> Self {
        Self::new(state)
    }
}

impl Victim {
    /// A victim whose parts are all alike.
    pub fn new(state: HitState) -> Self {
        Self { state, ..Self::default() }
    }

    /// Sets the rule for the nodes of this name in the victim's volume trees. The name must match exactly:
    /// [`Combat::unmatched_parts`](crate::Combat::unmatched_parts) finds those that do not.
    pub fn part(mut self, name: impl Into<String>, rule: PartRule) -> Self {
        Arc::make_mut(&mut self.parts).insert(name.into(), rule);
        self
    }

    /// Sets the rule for a whole volume. A node's own rule takes precedence.
    ///
    /// The volume may be another actor's, such as a carried shield. A hit on it is then a hit on this victim.
    pub fn volume(mut self, volume: VolumeId, rule: PartRule) -> Self {
        self.volumes.insert(volume, rule);
        self
    }

    pub(super) fn check(&self, world: &HitWorld) -> Result<()> {
        self.parts.values().chain(self.volumes.values()).try_for_each(|rule| rule.check())?;
        let stale = self.volumes.keys().find(|&&volume| world.actor_of(volume).is_none());
        stale.map_or(Ok(()), |&volume| Err(Error::StaleVolume(volume)))
    }

    /// The names that it has rules for.
    pub(super) fn part_names(&self) -> impl Iterator<Item = &str> {
        self.parts.keys().map(String::as_str)
    }

    pub(super) fn rule(&self, volume: VolumeId, part: Option<&str>) -> PartRule {
        let rule = part.and_then(|name| self.parts.get(name)).or_else(|| self.volumes.get(&volume));
        rule.copied().unwrap_or(PartRule::multiplier(1.0))
    }
}

impl Summed for Victim {
    fn add_to(&self, sum: &mut Checksum) {
        let parts = self.parts.iter().map(|(name, rule)| (name.as_str(), rule));
        sum.add(self.state.checksum()).add_all(parts).add_all(&self.volumes);
    }
}

/// False for the hit boxes and the push boxes of frame data, whatever is reported with them.
#[inline]
pub(super) fn can_be_hurt(world: &HitWorld, volume: VolumeId) -> bool {
    world.tree(volume).and_then(VolumeTree::box_kind).is_none_or(|kind| kind == BoxKind::Hurt)
}

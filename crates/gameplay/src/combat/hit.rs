//! The record of one hit.

use hitmask_physics::{ActorId, Contact, NodeId, VolumeId};

use super::Weapon;

/// What came of a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitOutcome {
    /// The victim took the damage and lives.
    Hurt,
    /// A part blocked it: no damage and no stun.
    Blocked,
    /// It took the last of the victim's health.
    Killed,
}

/// An attack has landed on a victim. It is self-contained, and so still of use after either is removed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What the attack was started with.
    pub weapon: Weapon,
    /// The actor that struck: the arrow.
    pub attacker: ActorId,
    /// The top of the attacker's chain of owners, even if removed: the archer. The attacker itself if it has no owner.
    pub owner: ActorId,
    /// The victim.
    pub victim: ActorId,
    /// The volume that decided the hit.
    pub volume: VolumeId,
    /// The node that decided the hit, where that volume is a tree.
    pub node: Option<NodeId>,
    /// That node's name.
    pub part: Option<String>,
    /// Where the weapon met that volume, with the normal pointing out of the victim.
    ///
    /// `None` unless the pair is listed with [`HitWorld::report_contacts`](hitmask_physics::HitWorld::report_contacts).
    pub contact: Option<Contact>,
    /// The attack's damage times the part's multiplier, even where less health was left. Zero for a block.
    pub damage: f32,
    /// What came of it.
    pub outcome: HitOutcome,
    /// When it landed, in simulated seconds. It may lie within the step.
    pub time: f64,
}

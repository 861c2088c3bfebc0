//! The record of one hit, and what a game can say to it.

use hitmask_physics::{ActorId, Contact, NodeId, Pose3, Vec3, VolumeId, Weapon};

use super::MoveProgress;

/// What came of a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitOutcome {
    /// The victim took the damage and lives.
    Hurt,
    /// A shield, a guard or a [`Verdict`] blocked it. It does no damage and no stun, unless a verdict gave it some.
    Blocked,
    /// It took the last of the victim's health.
    Killed,
    /// A guard or a [`Verdict::Parry`] turned it aside, and ended its attack or move.
    Parried,
    /// The victim was invulnerable. Listed only after [`Combat::report_evasions`](crate::Combat::report_evasions).
    Evaded,
    /// The weapon met that of another swing. Listed only after
    /// [`Combat::report_clashes`](crate::Combat::report_clashes).
    Clashed,
}

/// The game's decision on a hit that is about to land, in [`Combat::step`](crate::Combat::step).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It lands as it is now, with its [`damage`](Hit::damage), [`stun`](Hit::stun) and [`outcome`](Hit::outcome). So
    /// a shield or a guard holds, unless the outcome is set to [`Hurt`](HitOutcome::Hurt).
    Land,
    /// Its damage is [`absorbed`](Hit::absorbed), and it does not stun. The swing counts this victim as hit, and goes
    /// on to others.
    Block,
    /// As a block, and the attack or the whole move ends after that instant. In a clash it ends before any hit.
    Parry,
    /// It is not listed, and does not count as a target. The swing does not try this victim again before its re-hit
    /// interval.
    Ignore,
}

/// An attack has landed on a victim. It is self-contained, and so still of use after either is removed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What the attack was started with, or what the move's window names. For a query's hit, the attacker.
    pub weapon: Weapon,
    /// The weapon's volume that struck. `None` for a query's hit.
    pub weapon_volume: Option<VolumeId>,
    /// The velocity of the weapon's point at the contact, in metres a second. Zero for a query's hit.
    pub weapon_velocity: Option<Vec3>,
    /// The attack's [`tag`](crate::Attack::tag).
    pub tag: u64,
    /// The actor that struck: the arrow.
    pub attacker: ActorId,
    /// The top of the attacker's chain of owners, even if removed: the archer. The attacker itself if it has no owner.
    pub owner: ActorId,
    /// The victim. In a clash, the root owner of the other weapon.
    pub victim: ActorId,
    /// The move that the victim was playing at that instant, such as a parry. `None` if it played none, and in a clash.
    pub victim_move: Option<MoveProgress>,
    /// The volume that decided the hit.
    pub volume: VolumeId,
    /// The node that decided the hit, where that volume is a tree.
    pub node: Option<NodeId>,
    /// That node's name.
    pub part: Option<String>,
    /// Where the weapon met that volume or that node, with the normal pointing out of the victim.
    ///
    /// Every hit that combat lands has it, and the three fields that go with it. One that was stored may not.
    pub contact: Option<Contact>,
    /// The same, relative to the [`bone_pose`](Self::bone_pose): where an arrow sticks.
    pub local_contact: Option<Contact>,
    /// The pose of that node, or of that volume if it is no tree, at the instant of the contact.
    pub bone_pose: Option<Pose3>,
    /// The attack's damage times the part's multiplier, even where less health was left. Zero for a block.
    pub damage: f32,
    /// The damage that a block, a parry or an evasion kept from the victim.
    pub absorbed: f32,
    /// For how many seconds it stuns. `None` if it does not, as when it has killed.
    pub stun: Option<f32>,
    /// For how many seconds it freezes its wielder and its victim.
    pub hit_stop: f32,
    /// What came of it.
    pub outcome: HitOutcome,
    /// When it landed, in simulated seconds. It may lie within the step.
    pub time: f64,
}

//! Why a swing did not hit an actor, and the sentence that says so.

use std::fmt;

use hitmask_physics::{Groups, NodeId, Vec3, VolumeId};

use crate::combat::HitOutcome;

/// What decided that a swing did not hit an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MissCause {
    /// The weapon never reached him.
    Short,
    /// It is still on its way to him.
    OnItsWay,
    /// It touched him only before its window opened.
    WindUp,
    /// It touched him only after its window had closed.
    FollowThrough,
    /// A wall stopped the weapon first.
    StoppedByWall,
    /// Its wielder was stunned first.
    WielderStunned,
    /// Its wielder was killed first.
    WielderKilled,
    /// It was parried first.
    Parried,
    /// The game ended or replaced its move or its attack first.
    Cancelled,
    /// It is a projectile or a ray, and came to the end of its range.
    OutOfRange,
    /// It had as many targets as its attack allows, or a block had ended its flight.
    UsedUp,
    /// It did hit him, or was blocked or parried by him. A swing hits each victim once, or once in its re-hit interval.
    AlreadyHit,
    /// He was dodging, recovering, or had been granted invulnerability.
    Invulnerable,
    /// He was dead.
    Dead,
    /// It met an earlier life of his, in the past.
    Reborn,
    /// He is on its team.
    Teammate,
    /// A wall hid him from its source.
    BehindWall,
    /// It touched only a shield, and is an attack that passes shields.
    OnlyShield,
    /// The game's verdict was to ignore the hit.
    Ignored,
    /// He had not been [added](crate::Combat::add_victim) as a victim.
    NoVictim,
    /// The weapon's groups are not [reported](hitmask_physics::HitWorld::report) with his.
    NotReported,
    /// Its attack or its query is only for groups that he does not have.
    NotAgainst,
    /// He holds the weapon, or has the same root owner.
    SameOwner,
    /// The weapon's volume or his was disabled.
    Disabled,
    /// He had no volume that can be hit, or was not in the world.
    NoHurtbox,
    /// The weapon had no volume.
    NoHitbox,
    /// The game's query left him out.
    NotAsked,
    /// The weapon has made no swing in the time that is recorded.
    NoSwing,
}

/// Why a swing did not hit an actor, from [`Combat::why_missed`](crate::Combat::why_missed). It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Miss {
    /// What decided it.
    pub cause: MissCause,
    /// When: in seconds of its move, or else since the attack began. `None` for a shot, and where no time matters.
    pub time: Option<f32>,
    /// The metres between the weapon and the actor then. Zero if they touched, and `None` where that is no matter.
    pub gap: Option<f32>,
    /// The weapon's point and the actor's that were nearest then.
    pub points: Option<[Vec3; 2]>,
    /// The volume that the second is on.
    pub volume: Option<VolumeId>,
    /// Its node, where that volume is a tree.
    pub node: Option<NodeId>,
    /// That node's name.
    pub part: Option<String>,
    /// The weapon's groups or the attack's, and the actor's, where those decided it.
    pub(super) groups: [Groups; 2],
    /// Of the hit that it had.
    pub(super) outcome: Option<HitOutcome>,
    /// A 2D game has units of its own.
    pub(super) is_2d: bool,
}

impl From<MissCause> for Miss {
    /// One with no time and no place.
    fn from(cause: MissCause) -> Self {
        let (time, gap, points, volume, node, part, groups, outcome, is_2d) = Default::default();
        Self { cause, time, gap, points, volume, node, part, groups, outcome, is_2d }
    }
}

impl Miss {
    /// Whether two 2D shapes overlap as they are drawn, and are kept apart by their depths alone.
    fn is_across_planes(&self) -> bool {
        self.is_2d && self.points.is_some_and(|[a, b]| (a - b).truncate().length() < (a.z - b.z).abs() * 0.01)
    }

    /// The gap, with a unit that suits it. `None` for a touch.
    fn distance(&self) -> Option<String> {
        Some(match self.gap.filter(|&gap| gap > 0.0)? {
            gap if self.is_2d && gap < 0.01 => "under 0.01".to_owned(),
            gap if self.is_2d => format!("{}", (gap * 100.0).round() / 100.0),
            gap if gap < 0.00095 => "under 1 mm".to_owned(),
            gap if gap < 0.0095 => format!("{:.0} mm", gap * 1000.0),
            gap if gap < 0.995 => format!("{:.0} cm", gap * 100.0),
            gap => format!("{gap:.1} m"),
        })
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use MissCause::*;
        let at = self.time.map(|seconds| format!(" at {seconds:.2} s")).unwrap_or_default();
        // Debug formatting escapes what a terminal would take for a command.
        let target = self.part.as_ref().map_or("the target".to_owned(), |name| format!("the target's {name:?}"));
        let cut_off = |f: &mut fmt::Formatter<'_>, what: &str| match (self.distance(), self.gap) {
            (Some(gap), _) => write!(f, "{what}{at}, {gap} short of {target}"),
            (None, Some(_)) => write!(f, "it touched {target}{at}, but by then {what}"),
            (None, None) => write!(f, "{what}{at}, before it could strike"),
        };
        let touched = |f: &mut fmt::Formatter<'_>, but: &str| write!(f, "it touched {target}{at}, but {but}");
        let [mine, theirs] = self.groups.map(|groups| groups.indices().collect::<Vec<_>>());
        match self.cause {
            Short => match self.distance() {
                Some(gap) if self.is_across_planes() => {
                    write!(f, "it passed {target}{at} in another plane: their z differs by {gap}")
                }
                Some(gap) if self.time.is_none() => write!(f, "it missed {target} by {gap}"),
                Some(gap) => write!(f, "it fell short of {target} by {gap}{at}"),
                None => write!(f, "it only grazed {target}{at}"),
            },
            OnItsWay => cut_off(f, "it was still on its way"),
            WindUp => write!(f, "it touched {target} only in the wind-up,{at}, before its window opened"),
            FollowThrough => write!(f, "it touched {target} only in the follow-through,{at}, after its window closed"),
            StoppedByWall => cut_off(f, "a wall had stopped it"),
            WielderStunned => cut_off(f, "its wielder was stunned"),
            WielderKilled => cut_off(f, "its wielder was killed"),
            Parried => cut_off(f, "it was parried"),
            Cancelled => cut_off(f, "it was cancelled"),
            OutOfRange => cut_off(f, "its range ran out"),
            UsedUp => cut_off(f, "the attack was used up"),
            AlreadyHit => match self.outcome {
                Some(HitOutcome::Blocked) => write!(f, "it was blocked{at}, as it met {target}"),
                Some(HitOutcome::Parried) => write!(f, "it was parried{at}, as it met {target}"),
                _ => write!(f, "it has already hit {target}{at}"),
            },
            Invulnerable => touched(f, "the target was invulnerable"),
            Dead => touched(f, "the target was dead"),
            Reborn => touched(f, "that was in an earlier life of the target's"),
            Teammate => touched(f, "the target is a teammate"),
            BehindWall => touched(f, "the target was behind a wall"),
            OnlyShield => touched(f, "that is a shield, which this attack passes"),
            Ignored => touched(f, "the game's verdict was to ignore that"),
            NoVictim => touched(f, "the target has not been made a victim"),
            Disabled => touched(f, "its volume or the target's was disabled"),
            NotAsked => touched(f, "the game's query left the target out"),
            SameOwner => write!(f, "the target holds the weapon or has the same owner, and a weapon passes its kin"),
            NotReported => {
                write!(f, "its groups {mine:?} are not reported with the target's {theirs:?}")
            }
            NotAgainst => write!(f, "it is only for the groups {mine:?}, and the target has {theirs:?}"),
            NoHurtbox => write!(f, "the target had no volume that can be hit, or was not in the world"),
            NoHitbox => write!(f, "the weapon had no volume to strike with"),
            NoSwing => {
                write!(f, "it has not swung or shot in the recorded time: a move swings only once it reaches a window")
            }
        }
    }
}

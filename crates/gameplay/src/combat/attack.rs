//! The description of an attack.

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::{Error, Groups, IntoGroups, IntoVec3, Vec3};

use crate::damage::Damage;
use crate::error::{Result, checked_amount, require};

/// What a weapon does to those that it hits, in a [`Move`](crate::Move) or from
/// [`Combat::start_attack`](crate::Combat::start_attack).
///
/// Its numbers are checked where it is used.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Attack {
    pub(super) damage: Damage,
    pub(super) against: Groups,
    /// `None` is one for a shot or a projectile, and else no limit.
    pub(super) max_targets: Option<u32>,
    pub(super) rehit: Option<f32>,
    pub(super) tag: u64,
    pub(super) priority: i32,
    /// For how long it goes on after its wielder is stunned or dies. `None` is no time in a move, and
    /// in a live attack means that a stun does not end it.
    pub(super) trade: Option<f32>,
    pub(super) point: Option<Vec3>,
    pub(super) hit_stop: f32,
    pub(super) is_unblockable: bool,
    pub(super) hits_teammates: bool,
}

impl Attack {
    /// An attack that hits each victim once.
    pub fn new(damage: impl Into<Damage>) -> Self {
        Self {
            damage: damage.into(),
            against: Groups::all(),
            max_targets: None,
            rehit: None,
            tag: 0,
            priority: 0,
            trade: None,
            point: None,
            hit_stop: 0.0,
            is_unblockable: false,
            hits_teammates: false,
        }
    }

    /// Hits no more than this many victims, earliest first. One that blocks counts. The dead, the invulnerable and the
    /// ignored do not.
    ///
    /// A [shot](crate::Combat::shoot) or a [`Projectile`](crate::Projectile) has one target, unless this lets it
    /// pierce. Any other attack has no limit.
    #[doc(alias = "pierce", alias = "penetrate")]
    pub fn max_targets(mut self, count: u32) -> Self {
        self.max_targets = Some(count);
        self
    }

    /// Freezes its wielder and its victim for so many seconds from the instant of each hit, block or parry, as
    /// [`Combat::hit_stop`](crate::Combat::hit_stop) does. A weapon that nobody holds freezes only its victim.
    #[doc(alias = "hitlag")]
    pub fn hit_stop(mut self, seconds: f32) -> Self {
        self.hit_stop = seconds;
        self
    }

    /// Has it pass [guards](crate::Guard) and shields. A verdict can still block it.
    pub fn unblockable(mut self) -> Self {
        self.is_unblockable = true;
        self
    }

    /// Has it hit its own [team](crate::Combat::set_team) too.
    pub fn friendly_fire(mut self) -> Self {
        self.hits_teammates = true;
        self
    }

    /// Hits a victim again after this long, a millisecond or more: a hazard. Leaving and coming back does not shorten
    /// the wait.
    ///
    /// In a move, the interval goes by the time of the move. One victim is hit at most 1,000 times in a step.
    pub fn rehit_every(mut self, seconds: f32) -> Self {
        self.rehit = Some(seconds);
        self
    }

    /// Counts only touches with volumes of these groups, where the weapon is whitelisted with others too.
    pub fn against(mut self, groups: impl IntoGroups) -> Self {
        self.against = groups.into_groups();
        self
    }

    /// Sets a number that each of its hits carries, such as its element or its poise damage.
    pub fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    /// Of a window's weapons that touch a victim at the same moment, the one with the highest priority hits it. The
    /// default is 0.
    pub fn priority(mut self, priority: i32) -> Self {
        self.priority = priority;
        self
    }

    /// Lets it go on for `trade_seconds` after its wielder is stunned or dies, so that two fighters can trade blows.
    ///
    /// A stun or a death ends a move in any case, and a death ends the live attacks of the weapons that the victim
    /// holds. This also ends a live attack at a stun, and at the fall of its nearest owner if nobody holds it. One
    /// who is down already has no such time for an attack that he then begins.
    #[doc(alias = "trade", alias = "flinch")]
    pub fn interruptible(mut self, trade_seconds: f32) -> Self {
        self.trade = Some(trade_seconds);
        self
    }

    /// Sets its *source*: the point in the world that walls and shields must hide a victim from, and that ties are
    /// measured from.
    ///
    /// Without it, that is the middle of the body of whoever holds the weapon, or else the weapon's origin.
    pub fn from_point(mut self, point: impl IntoVec3) -> Self {
        self.point = Some(point.into_vec3());
        self
    }

    /// The same, as a shot or a projectile has it.
    pub(super) fn as_shot(self) -> Self {
        self.max_targets(self.max_targets.unwrap_or(1))
    }

    pub(super) fn has_room_after(&self, targets: u32) -> bool {
        self.max_targets.is_none_or(|most| targets < most)
    }

    /// Whether guards and shields cannot stop it. A hazard is one that nobody holds, with a re-hit interval and no
    /// stated point.
    pub(super) fn passes_blocks(&self, is_held: bool) -> bool {
        self.is_unblockable || (!is_held && self.rehit.is_some() && self.point.is_none())
    }

    pub(super) fn check(&self) -> Result<()> {
        let _ = self.damage.checked()?;
        checked_amount(self.hit_stop, "a hit stop")?;
        if let Some(seconds) = self.rehit {
            require(
                seconds.is_finite() && seconds >= 1e-3,
                seconds,
                "the re-hit interval",
                "finite and at least 0.001",
            )?;
        }
        self.trade.map(|seconds| checked_amount(seconds, "the time for a trade")).transpose()?;
        if self.point.is_none_or(Vec3::is_finite) {
            Ok(())
        } else {
            Err(Error::NotFinite("the point that an attack comes from"))
        }
    }
}

impl Summed for Attack {
    fn add_to(&self, sum: &mut Checksum) {
        let Self {
            damage,
            against,
            max_targets,
            rehit,
            tag,
            priority,
            trade,
            point,
            hit_stop,
            is_unblockable,
            hits_teammates,
        } = self;
        sum.add(damage).add(against).add(max_targets).add([rehit, trade]).add(tag).add(priority).add(point);
        sum.add(hit_stop).add([is_unblockable, hits_teammates]);
    }
}

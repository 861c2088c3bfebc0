//! The description of an attack.

use hitmask_physics::{ActorId, Error, Groups, HitWorld, IntoGroups, Vec3, VolumeId};

use crate::checksum::Checksum;
use crate::damage::Damage;
use crate::error::{Result, checked_amount, require};

/// What an attack strikes with. An `ActorId` or a `VolumeId` converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Weapon {
    /// Every volume of an actor: a sword, an arrow, a blast.
    Actor(ActorId),
    /// One volume: a fist.
    Volume(VolumeId),
}

impl From<ActorId> for Weapon {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

impl From<VolumeId> for Weapon {
    fn from(volume: VolumeId) -> Self {
        Self::Volume(volume)
    }
}

impl Weapon {
    pub(super) fn actor(self, world: &HitWorld) -> Result<ActorId> {
        match self {
            Self::Actor(actor) => world.contains(actor).then_some(actor).ok_or(Error::StaleActor(actor)),
            Self::Volume(volume) => world.actor_of(volume).ok_or(Error::StaleVolume(volume)),
        }
    }

    /// Its volumes that are in the world.
    pub(super) fn volumes(self, world: &HitWorld) -> impl Iterator<Item = VolumeId> {
        let all = self.actor(world).into_iter().flat_map(|actor| world.volumes(actor));
        all.filter(move |&volume| !matches!(self, Self::Volume(only) if only != volume))
    }

    pub(super) fn add_to(self, sum: &mut Checksum) {
        sum.numbers(match self {
            Self::Actor(actor) => [0, actor.to_bits()],
            Self::Volume(volume) => [1, volume.to_bits()],
        });
    }
}

/// What a weapon does to those that it hits, in a [`Move`](crate::Move) or from
/// [`Combat::start_attack`](crate::Combat::start_attack).
///
/// Its numbers are checked where it is used.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Attack {
    pub(super) damage: Damage,
    pub(super) against: Groups,
    pub(super) max_targets: u32,
    pub(super) rehit: Option<f32>,
    pub(super) tag: u64,
    pub(super) priority: i32,
    pub(super) first_part_decides: bool,
    /// For how long it goes on after its wielder is stunned or dies. `None` for one that does not end then.
    pub(super) trade: Option<f32>,
    pub(super) point: Option<Vec3>,
}

impl Attack {
    /// An attack that hits each victim once.
    pub fn new(damage: impl Into<Damage>) -> Self {
        Self {
            damage: damage.into(),
            against: Groups::all(),
            max_targets: u32::MAX,
            rehit: None,
            tag: 0,
            priority: 0,
            first_part_decides: false,
            trade: None,
            point: None,
        }
    }

    /// Hits no more than this many victims, earliest first. One that blocks counts, and one that is vetoed does not.
    pub fn max_targets(mut self, count: u32) -> Self {
        self.max_targets = count;
        self
    }

    /// Hits a victim again after this long, a millisecond or more: a hazard. Leaving and coming back does not shorten
    /// the wait.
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

    /// Lets the first part that it touches decide a hit, so that the part does not depend on the step rate.
    ///
    /// A part's priority then counts only among the parts that are touched at that moment.
    pub fn first_part_decides(mut self) -> Self {
        self.first_part_decides = true;
        self
    }

    /// Ends it `trade_seconds` after its wielder is stunned or dies. Within those seconds it still hits, so two
    /// fighters can trade blows.
    ///
    /// The wielder is the actor that plays the move, or else the weapon's nearest owner or carrier that is a victim.
    /// A move is cancelled once all its attacks have ended like this.
    #[doc(alias = "trade", alias = "flinch")]
    pub fn interruptible(mut self, trade_seconds: f32) -> Self {
        self.trade = Some(trade_seconds);
        self
    }

    /// Sets the point in the world that it comes from, for a blast.
    ///
    /// A shield then blocks it only if it is on the line from that point to the middle of the victim's body, whatever
    /// the priorities.
    pub fn from_point(mut self, point: Vec3) -> Self {
        self.point = Some(point);
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        let _ = self.damage.checked()?;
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

    pub(super) fn add_to(&self, sum: &mut Checksum) {
        self.damage.add_to(sum);
        let flags = [self.first_part_decides, self.point.is_some()].map(u64::from);
        sum.numbers([self.against.bits(), self.max_targets.into(), self.tag, self.priority.cast_unsigned().into()]);
        sum.numbers(flags);
        sum.floats(self.point.unwrap_or_default().to_array());
        [self.rehit, self.trade].into_iter().for_each(|seconds| sum.optional(seconds));
    }
}

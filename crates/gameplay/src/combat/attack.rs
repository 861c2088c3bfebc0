//! The description of an attack, and the memory of one swing.

use std::collections::BTreeMap;

use hitmask_physics::{ActorId, Error, Groups, HitWorld, IntoGroups, VolumeId};

use crate::checksum::Checksum;
use crate::damage::Damage;
use crate::error::{Result, require};
use crate::hit_state::deadline;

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

    pub(super) fn add_to(self, sum: &mut Checksum) {
        sum.numbers(match self {
            Self::Actor(actor) => [0, actor.to_bits()],
            Self::Volume(volume) => [1, volume.to_bits()],
        });
    }
}

/// Describes an attack for [`Combat::start_attack`](crate::Combat::start_attack), which checks its numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Attack {
    pub(super) damage: Damage,
    pub(super) against: Groups,
    max_targets: u32,
    rehit: Option<f32>,
}

impl Attack {
    /// An attack that hits each victim once.
    pub fn new(damage: impl Into<Damage>) -> Self {
        Self { damage: damage.into(), against: Groups::all(), max_targets: u32::MAX, rehit: None }
    }

    /// Hits no more than this many victims, earliest first. One that blocks counts, and one that is vetoed does not.
    pub fn max_targets(mut self, count: u32) -> Self {
        self.max_targets = count;
        self
    }

    /// Hits a victim again after this long, a millisecond or more: a hazard. Leaving and coming back does not hurry it.
    pub fn rehit_every(mut self, seconds: f32) -> Self {
        self.rehit = Some(seconds);
        self
    }

    /// Counts only touches with volumes of these groups, where the weapon is whitelisted with others too.
    pub fn against(mut self, groups: impl IntoGroups) -> Self {
        self.against = groups.into_groups();
        self
    }
}

/// A live attack.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Swing {
    pub attack: Attack,
    /// Not the length of `met`, which forgets removed victims and holds vetoed ones.
    targets: u32,
    met: BTreeMap<ActorId, Met>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Met {
    again_at: f64,
    is_target: bool,
}

impl Swing {
    pub fn new(attack: Attack) -> Result<Self> {
        let _ = attack.damage.checked()?;
        if let Some(seconds) = attack.rehit {
            require(
                seconds.is_finite() && seconds >= 1e-3,
                seconds,
                "the re-hit interval",
                "finite and at least 0.001",
            )?;
        }
        Ok(Self { attack, targets: 0, met: BTreeMap::new() })
    }

    /// The first moment from `time` on at which it may hit this victim.
    pub fn ready_for(&self, victim: ActorId, time: f64) -> Option<f64> {
        let met = self.met.get(&victim);
        let has_room = self.targets < self.attack.max_targets || met.is_some_and(|met| met.is_target);
        let ready = met.map_or(time, |met| met.again_at.max(time));
        (has_room && ready.is_finite()).then_some(ready)
    }

    pub fn note(&mut self, victim: ActorId, time: f64, landed: bool) {
        let met = self.met.entry(victim).or_default();
        met.again_at = self.attack.rehit.map_or(f64::INFINITY, |seconds| deadline(time, seconds));
        if landed && !std::mem::replace(&mut met.is_target, true) {
            self.targets += 1;
        }
    }

    pub fn forget_removed(&mut self, world: &HitWorld) {
        self.met.retain(|&victim, _| world.contains(victim));
    }

    pub fn add_to(&self, sum: &mut Checksum) {
        self.attack.damage.add_to(sum);
        sum.numbers([self.attack.against.bits(), self.attack.max_targets.into(), self.targets.into()]);
        sum.floats([self.attack.rehit.unwrap_or(0.0)]);
        sum.count(self.met.len());
        for (victim, met) in &self.met {
            sum.numbers([victim.to_bits(), met.again_at.to_bits(), met.is_target.into()]);
        }
    }
}

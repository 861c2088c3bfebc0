//! What a weapon does to those that it hits.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use hitmask::{Damage, IntoGroups};

use super::{HitGroups, HitProgress};

/// Has this entity's [`Hitbox`](crate::Hitbox) or [`HitModel`](crate::HitModel) hit each [`Hurtable`](crate::Hurtable)
/// that it touches, once.
///
/// Inserting it starts a swing, and so does enabling the hitbox anew. Removing it ends the swing.
/// A weapon that strikes only during an animation needs a [`Move`](crate::Move) instead.
///
/// ```
/// # use bevy_hitmask::prelude::*;
/// let arrow = Attack::new(20.0).max_targets(1);
/// let fire = Attack::new(2.0).stun(0.0).rehit_every(0.5);
/// ```
///
/// With a number that is negative or not finite, it warns and hits nothing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[component(immutable, on_insert = super::progress::forget_swings)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(HitProgress)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
#[must_use]
pub struct Attack {
    /// The health that it takes, before a part's multiplier.
    pub damage: f32,
    /// For how many seconds it stuns. `None` for the victim's own time, and zero for no stun.
    pub stun: Option<f32>,
    /// The groups of the hurtboxes that it hits.
    pub against: HitGroups,
    /// The most victims that it hits.
    pub max_targets: Option<u32>,
    /// After how many seconds it hits the same victim again.
    pub rehit_every: Option<f32>,
    /// For how many seconds it goes on once its wielder is stunned or dies. `None` if that does not end it.
    pub interruptible: Option<f32>,
    /// A number that each of its hits carries.
    pub tag: u64,
    /// For how many seconds each hit, block or parry freezes its wielder and its victim.
    pub hit_stop: f32,
    /// Whether it passes guards and shields.
    pub unblockable: bool,
    /// Whether it hits its own [team](crate::HitTeam) too.
    pub friendly_fire: bool,
}

impl Default for Attack {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl Attack {
    /// An attack that hits any number of victims, each once.
    pub fn new(damage: f32) -> Self {
        Self {
            damage,
            stun: None,
            against: HitGroups::all(),
            max_targets: None,
            rehit_every: None,
            interruptible: None,
            tag: 0,
            hit_stop: 0.0,
            unblockable: false,
            friendly_fire: false,
        }
    }

    /// Stuns for this long, in place of the victim's own time.
    /// With zero it leaves the victim's phase alone, as poison does.
    pub fn stun(self, seconds: f32) -> Self {
        Self { stun: Some(seconds), ..self }
    }

    /// Hits only hurtboxes of these groups, where the weapon is reported with others too, such as the victim's sword.
    pub fn against(self, groups: impl IntoGroups) -> Self {
        Self { against: HitGroups::of(groups), ..self }
    }

    /// Hits no more than this many victims, earliest first.
    pub fn max_targets(self, count: u32) -> Self {
        Self { max_targets: Some(count), ..self }
    }

    /// Hits a victim again after this long, a millisecond or more: a hazard.
    pub fn rehit_every(self, seconds: f32) -> Self {
        Self { rehit_every: Some(seconds), ..self }
    }

    /// Ends it so many seconds after its wielder is stunned or dies.
    /// Within those it still hits, so fighters can trade blows.
    pub fn interruptible(self, seconds: f32) -> Self {
        Self { interruptible: Some(seconds), ..self }
    }

    /// Sets a number that each of its hits carries, such as its element.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Freezes its wielder and its victim for this long from the instant of each hit, block or parry. Their moves and
    /// stuns stand still, and so do the animations of those moves.
    #[doc(alias = "hitlag")]
    pub fn hit_stop(self, seconds: f32) -> Self {
        Self { hit_stop: seconds, ..self }
    }

    /// Has it pass guards and shields.
    pub fn unblockable(self) -> Self {
        Self { unblockable: true, ..self }
    }

    /// Has it hit its own [team](crate::HitTeam) too.
    pub fn friendly_fire(self) -> Self {
        Self { friendly_fire: true, ..self }
    }

    pub(crate) fn for_combat(&self) -> hitmask::Attack {
        let damage = Damage::new(self.damage);
        let damage = match self.stun {
            None => damage,
            Some(0.0) => damage.without_stun(),
            Some(seconds) => damage.stunning_for(seconds),
        };
        let attack = hitmask::Attack::new(damage).against(self.against).tag(self.tag).hit_stop(self.hit_stop);
        let attack = if self.unblockable { attack.unblockable() } else { attack };
        let attack = if self.friendly_fire { attack.friendly_fire() } else { attack };
        let attack = self.max_targets.map_or(attack, |count| attack.max_targets(count));
        let attack = self.rehit_every.map_or(attack, |seconds| attack.rehit_every(seconds));
        self.interruptible.map_or(attack, |seconds| attack.interruptible(seconds))
    }
}

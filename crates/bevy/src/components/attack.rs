//! Attacks, and the moves that time them.

use std::ops::Range;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use hitmask::{Damage, IntoGroups};

use super::{HitGroups, Tracked};

/// Has this entity's [`Hitbox`](crate::Hitbox) or [`HitModel`](crate::HitModel) hit each [`Hurtable`](crate::Hurtable)
/// that it touches, once.
///
/// Inserting it starts a swing, and so does enabling the hitbox anew. Removing it ends the swing.
/// A weapon that strikes only during an animation needs a [`Move`] instead.
///
/// ```
/// # use bevy_hitmask::prelude::*;
/// let arrow = Attack::new(20.0).max_targets(1);
/// let fire = Attack::new(2.0).stun(0.0).rehit_every(0.5);
/// ```
///
/// With a number that is negative or not finite, it warns and hits nothing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[component(immutable)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Tracked)]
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
}

impl Default for Attack {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl Attack {
    /// An attack that hits any number of victims, each once.
    pub fn new(damage: f32) -> Self {
        let against = HitGroups::all();
        Self { damage, stun: None, against, max_targets: None, rehit_every: None, interruptible: None, tag: 0 }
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

    pub(crate) fn for_combat(&self) -> hitmask::Attack {
        let damage = Damage::new(self.damage);
        let damage = match self.stun {
            None => damage,
            Some(0.0) => damage.without_stun(),
            Some(seconds) => damage.stunning_for(seconds),
        };
        let attack = hitmask::Attack::new(damage).against(self.against).tag(self.tag);
        let attack = self.max_targets.map_or(attack, |count| attack.max_targets(count));
        let attack = self.rehit_every.map_or(attack, |seconds| attack.rehit_every(seconds));
        self.interruptible.map_or(attack, |seconds| attack.interruptible(seconds))
    }
}

/// Says when, during an animation, which weapons strike. Insert it on a fighter in the frame that starts the animation.
///
/// Windows open and close within a step, so one that is shorter than a frame still hits, and the wind-up never does.
/// The plugin removes the move when it ends or is parried. Inserting another replaces it, and removing it cancels it.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_hitmask::prelude::*};
/// fn slash(mut commands: Commands, knight: Entity, sword: Entity) {
///     commands.entity(knight).insert(Move::new(0.9).window(0.2..0.4, sword, Attack::new(15.0)));
/// }
/// ```
///
/// If a window is reversed or past the end, or a weapon has no hitbox or model, it is removed with a warning.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(immutable)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Tracked)]
#[type_path = "bevy_hitmask"]
#[doc(alias = "active frames")]
#[non_exhaustive]
#[must_use]
pub struct Move {
    /// How many seconds of the animation it lasts.
    pub duration: f32,
    /// How fast the animation is played.
    pub speed: f32,
    /// A number that tells a [judge](crate::HitmaskPlugin::judge) which move a victim is playing.
    pub tag: u64,
    /// Each is one swing, and so hits each victim once.
    #[entities]
    pub windows: Vec<MoveWindow>,
}

/// A span of a [`Move`] in which a weapon strikes.
#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct MoveWindow {
    /// The second of the animation at which it opens.
    pub start: f32,
    /// The second at which it closes.
    pub end: f32,
    /// The entity with the hitbox or the model that strikes. It is swept while the window is open.
    #[entities]
    pub weapon: Entity,
    /// What it does.
    pub attack: Attack,
}

impl Default for Move {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl Move {
    /// A move that lasts so many seconds of its animation, with no windows yet: a dodge, or a parry.
    pub fn new(duration: f32) -> Self {
        Self { duration, speed: 1.0, tag: 0, windows: Vec::new() }
    }

    /// Adds a window in which this weapon strikes.
    pub fn window(mut self, seconds: Range<f32>, weapon: Entity, attack: Attack) -> Self {
        self.windows.push(MoveWindow { start: seconds.start, end: seconds.end, weapon, attack });
        self
    }

    /// Plays it so many times as fast. Give the animation the same speed.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the number in [`Hit::victim_move`](crate::Hit::victim_move).
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }
}

/// How fast this entity's [`Move`], stun and recovery run. For hit stop, set it to zero while its animation is paused.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitmask"]
#[doc(alias = "hit stop", alias = "hitlag")]
pub struct HitTimeScale(pub f32);

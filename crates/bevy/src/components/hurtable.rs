//! A victim's health, and the rules for its parts.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use hitmask::{HitPhase, HitState, PartRule};

use super::HitProgress;

/// Lets [`Attack`](crate::Attack)s hit this entity.
/// Its hurtboxes are the hitboxes and models on it and under it, down to the next `Hurtable`, but for its
/// [weapons](crate::HitWeapon).
///
/// The plugin keeps [`health`](field@Self::health) and [`phase`](Self::phase) up to date, and writes them only when
/// they change. The game can change any field: to heal, set the health.
///
/// ```
/// # use bevy_hitmask::prelude::*;
/// let knight = Hurtable::health(100.0).stun(0.3).recovery(0.5).part("Head", 3.0).shield("Shield");
/// ```
///
/// With a number that is NaN, or a time or a multiplier that is negative, it warns and keeps its earlier
/// rules, if it had any.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(HitProgress)]
#[type_path = "bevy_hitmask"]
#[doc(alias = "victim", alias = "health")]
#[non_exhaustive]
#[must_use]
pub struct Hurtable {
    /// What is left. At zero it is dead and nothing hits it, until it is given more. Infinite by default.
    pub health: f32,
    /// For how many seconds a hit stuns it.
    pub stun: f32,
    /// For how many seconds it is invulnerable after a stun.
    pub recovery: f32,
    /// While this is set no hit lands, as in a dodge roll.
    pub invulnerable: bool,
    /// The parts that are not like the rest.
    pub parts: Vec<HurtablePart>,
    #[reflect(ignore, clone, default = "idle")]
    pub(crate) phase: HitPhase,
}

/// What a hit on one part of a [`Hurtable`] does.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitmask"]
#[non_exhaustive]
pub struct HurtablePart {
    /// The name of a model's bone, or the `Name` of an entity under the victim that has a hitbox or a model.
    pub name: String,
    /// What the damage is multiplied by.
    pub multiplier: f32,
    /// Whether it blocks an attack that strikes it first.
    pub blocks: bool,
}

fn idle() -> HitPhase {
    HitPhase::Idle
}

impl Default for Hurtable {
    fn default() -> Self {
        Self::health(f32::INFINITY)
    }
}

impl Hurtable {
    /// A victim with this much health, no stun, and all its parts alike.
    pub fn health(health: f32) -> Self {
        Self { health, stun: 0.0, recovery: 0.0, invulnerable: false, parts: Vec::new(), phase: idle() }
    }

    /// Sets for how many seconds a hit stuns it.
    pub fn stun(self, seconds: f32) -> Self {
        Self { stun: seconds, ..self }
    }

    /// Sets for how many seconds it is invulnerable after a stun.
    pub fn recovery(self, seconds: f32) -> Self {
        Self { recovery: seconds, ..self }
    }

    /// Multiplies the damage of the hits that meet this part first. The first hit warns of a name that no part has.
    pub fn part(mut self, name: impl Into<String>, multiplier: f32) -> Self {
        self.parts.push(HurtablePart { name: name.into(), multiplier, blocks: false });
        self
    }

    /// Has this part block the attacks that meet it first.
    pub fn shield(mut self, name: impl Into<String>) -> Self {
        self.parts.push(HurtablePart { name: name.into(), multiplier: 0.0, blocks: true });
        self
    }

    /// Whether it is idle, stunned, recovering or dead, as of the last step.
    pub fn phase(&self) -> HitPhase {
        self.phase
    }

    /// The library's state with these numbers. The `earlier` one's stun and recovery run on.
    pub(crate) fn state(&self, earlier: Option<&HitState>) -> Result<HitState, hitmask::Error> {
        // A state cannot come back to life, or give up having health.
        let is_mortal = self.health != f32::INFINITY;
        let earlier =
            earlier.filter(|state| state.phase() != HitPhase::Dead && (is_mortal || state.health().is_none()));
        let mut state = earlier.cloned().unwrap_or_default().with_stun(self.stun)?.with_recovery(self.recovery)?;
        state.set_invulnerable_for(if self.invulnerable { f32::INFINITY } else { 0.0 })?;
        if self.health <= 0.0 {
            state.kill();
        } else if is_mortal {
            state = state.with_health(self.health)?;
        }
        Ok(state)
    }

    /// The health and the phase that this state gives it.
    pub(crate) fn outcome_of(state: &HitState) -> (f32, HitPhase) {
        let health = if state.phase() == HitPhase::Dead { 0.0 } else { state.health().unwrap_or(f32::INFINITY) };
        (health, state.phase())
    }
}

impl HurtablePart {
    pub(crate) fn rule(&self) -> PartRule {
        if self.blocks { PartRule::block() } else { PartRule::multiplier(self.multiplier) }
    }
}

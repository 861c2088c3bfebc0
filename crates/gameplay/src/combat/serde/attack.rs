//! The stored forms of an attack and its damage.

use hitmask_physics::serde::{Loaded, Versioned, Versioned2};
use hitmask_physics::{Groups, grown_form, stored_as};
use serde::{Deserialize, Serialize};

use crate::combat::Attack;
use crate::damage::Damage;

stored_as!(Damage: StoredDamage as Versioned);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Damage", deny_unknown_fields)]
struct StoredDamage {
    amount: f32,
    #[serde(default)]
    without_stun: bool,
    stunning_for: Option<f32>,
    #[serde(default)]
    ignoring_invulnerability: bool,
}

impl StoredDamage {
    fn of(&Damage { amount, stuns, stun_seconds, ignores_invulnerability }: &Damage) -> Self {
        Self {
            amount,
            without_stun: !stuns,
            stunning_for: stun_seconds,
            ignoring_invulnerability: ignores_invulnerability,
        }
    }

    fn load(self) -> Loaded<Damage> {
        if self.without_stun && self.stunning_for.is_some() {
            return Err("damage cannot be both `without_stun` and `stunning_for` a time".into());
        }
        let damage = Damage {
            amount: self.amount,
            stuns: !self.without_stun,
            stun_seconds: self.stunning_for,
            ignores_invulnerability: self.ignoring_invulnerability,
        };
        Ok(damage.checked()?)
    }
}

stored_as!(Attack: StoredAttack as Versioned2);

grown_form! {
    struct StoredAttack from FirstAttack as "Attack" {
        damage: Damage,
        /// `None` for all groups.
        against: Option<Groups>,
        /// `None` for the default.
        max_targets: Option<u32>,
        rehit_every: Option<f32>,
        #[serde(default)]
        tag: u64,
        #[serde(default)]
        priority: i32,
        /// Version 1 has this option, which is now the rule. It is read, and has no effect.
        #[serde(default)]
        first_part_decides: bool,
        interruptible: Option<f32>,
        from_point: Option<[f32; 3]>,
    }
    added {
        hit_stop: f32,
        unblockable: bool,
        friendly_fire: bool,
    }
}

impl StoredAttack {
    fn of(attack: &Attack) -> Self {
        let Attack {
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
        } = *attack;
        Self {
            damage,
            against: (against != Groups::all()).then_some(against),
            max_targets,
            rehit_every: rehit,
            tag,
            priority,
            first_part_decides: true,
            interruptible: trade,
            from_point: point.map(Into::into),
            hit_stop,
            unblockable: is_unblockable,
            friendly_fire: hits_teammates,
        }
    }

    fn load(self) -> Loaded<Attack> {
        let attack = Attack {
            damage: self.damage,
            against: self.against.unwrap_or(Groups::all()),
            max_targets: self.max_targets,
            rehit: self.rehit_every,
            tag: self.tag,
            priority: self.priority,
            trade: self.interruptible,
            point: self.from_point.map(Into::into),
            hit_stop: self.hit_stop,
            is_unblockable: self.unblockable,
            hits_teammates: self.friendly_fire,
        };
        attack.check()?;
        Ok(attack)
    }
}

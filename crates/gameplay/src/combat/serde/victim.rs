//! The stored forms of a victim and of the rules for its parts.

use std::collections::BTreeMap;

use hitmask_physics::serde::{Loaded, Versioned};
use hitmask_physics::{VolumeId, stored_as};
use serde::{Deserialize, Serialize};

use crate::combat::{PartRule, Victim};
use crate::hit_state::HitState;

stored_as!(PartRule: StoredPartRule as Versioned);

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "PartRule", default, deny_unknown_fields)]
struct StoredPartRule {
    /// 1 where it is left out. A part that blocks has none.
    multiplier: Option<f32>,
    priority: i32,
    blocks: bool,
}

impl StoredPartRule {
    fn of(&PartRule { multiplier, priority, blocks }: &PartRule) -> Self {
        Self { multiplier: (!blocks).then_some(multiplier), priority, blocks }
    }

    fn load(self) -> Loaded<PartRule> {
        let rule = match (self.blocks, self.multiplier) {
            (true, Some(_)) => return Err("a part that blocks cannot have a multiplier".into()),
            (true, None) => PartRule::block(),
            (false, multiplier) => PartRule::multiplier(multiplier.unwrap_or(1.0)),
        };
        rule.check()?;
        Ok(rule.priority(self.priority))
    }
}

stored_as!(Victim: StoredVictim as Versioned);

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Victim", default, deny_unknown_fields)]
struct StoredVictim {
    state: HitState,
    parts: BTreeMap<String, PartRule>,
    /// A list, since the keys of a map in JSON or TOML can only be text.
    volumes: Vec<StoredVolumeRule>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "VolumeRule", deny_unknown_fields)]
struct StoredVolumeRule {
    volume: VolumeId,
    rule: PartRule,
}

impl StoredVictim {
    fn of(Victim { state, parts, volumes }: &Victim) -> Self {
        let volumes = volumes.iter().map(|(&volume, &rule)| StoredVolumeRule { volume, rule }).collect();
        Self { state: state.clone(), parts: BTreeMap::clone(parts), volumes }
    }

    fn load(self) -> Loaded<Victim> {
        let mut volumes = BTreeMap::new();
        for StoredVolumeRule { volume, rule } in self.volumes {
            if volumes.insert(volume, rule).is_some() {
                return Err(format!("a victim has two rules for {volume}").into());
            }
        }
        Ok(Victim { state: self.state, parts: self.parts.into(), volumes })
    }
}

//! The stored forms of a hit and of its outcome.

use hitmask_physics::serde::{Loaded, StoredPose, Versioned2};
use hitmask_physics::{ActorId, Contact, Error, NodeId, Vec3, VolumeId, Weapon, grown_form, stored_as};
use serde::{Deserialize, Serialize};

use crate::combat::{Hit, HitOutcome, MoveProgress};
use crate::error::checked_amount;

stored_as!(Hit: StoredHit as Versioned2);

grown_form! {
    struct StoredHit from FirstHit as "Hit" {
        weapon: Weapon,
        weapon_volume: Option<VolumeId>,
        weapon_velocity: Option<[f32; 3]>,
        #[serde(default)]
        tag: u64,
        attacker: ActorId,
        owner: ActorId,
        victim: ActorId,
        victim_move: Option<MoveProgress>,
        volume: VolumeId,
        node: Option<NodeId>,
        part: Option<String>,
        contact: Option<Contact>,
        local_contact: Option<Contact>,
        bone_pose: Option<StoredPose>,
        damage: f32,
        #[serde(default)]
        absorbed: f32,
        stun: Option<f32>,
        outcome: HitOutcome,
        time: f64,
    }
    added {
        hit_stop: f32,
    }
}

impl StoredHit {
    fn of(hit: &Hit) -> Self {
        Self {
            weapon: hit.weapon,
            weapon_volume: hit.weapon_volume,
            weapon_velocity: hit.weapon_velocity.map(Into::into),
            tag: hit.tag,
            attacker: hit.attacker,
            owner: hit.owner,
            victim: hit.victim,
            victim_move: hit.victim_move,
            volume: hit.volume,
            node: hit.node,
            part: hit.part.clone(),
            contact: hit.contact,
            local_contact: hit.local_contact,
            bone_pose: hit.bone_pose.as_ref().map(StoredPose::of),
            damage: hit.damage,
            absorbed: hit.absorbed,
            stun: hit.stun,
            outcome: hit.outcome,
            time: hit.time,
            hit_stop: hit.hit_stop,
        }
    }

    fn load(self) -> Loaded<Hit> {
        let weapon_velocity = self.weapon_velocity.map(Vec3::from);
        if !weapon_velocity.is_none_or(Vec3::is_finite) {
            return Err(Error::NotFinite("a hit's weapon velocity").into());
        }
        if !(self.time.is_finite() && self.time >= 0.0) {
            return Err(format!("a hit's time must be finite and not negative, but is {}", self.time).into());
        }
        Ok(Hit {
            weapon: self.weapon,
            weapon_volume: self.weapon_volume,
            weapon_velocity,
            tag: self.tag,
            attacker: self.attacker,
            owner: self.owner,
            victim: self.victim,
            victim_move: self.victim_move,
            volume: self.volume,
            node: self.node,
            part: self.part,
            contact: self.contact,
            local_contact: self.local_contact,
            bone_pose: self.bone_pose.map(StoredPose::load).transpose()?,
            damage: checked_amount(self.damage, "a hit's damage")?,
            absorbed: checked_amount(self.absorbed, "a hit's absorbed damage")?,
            stun: self.stun.map(|seconds| checked_amount(seconds, "a hit's stun")).transpose()?,
            hit_stop: checked_amount(self.hit_stop, "a hit's hit stop")?,
            outcome: self.outcome,
            time: self.time,
        })
    }
}

stored_as!(HitOutcome: StoredHitOutcome);

#[derive(Serialize, Deserialize)]
#[serde(rename = "HitOutcome", rename_all = "snake_case")]
enum StoredHitOutcome {
    Hurt,
    Blocked,
    Killed,
    Parried,
    Evaded,
    Clashed,
}

impl StoredHitOutcome {
    fn of(outcome: &HitOutcome) -> Self {
        match outcome {
            HitOutcome::Hurt => Self::Hurt,
            HitOutcome::Blocked => Self::Blocked,
            HitOutcome::Killed => Self::Killed,
            HitOutcome::Parried => Self::Parried,
            HitOutcome::Evaded => Self::Evaded,
            HitOutcome::Clashed => Self::Clashed,
        }
    }

    fn load(self) -> Loaded<HitOutcome> {
        Ok(match self {
            Self::Hurt => HitOutcome::Hurt,
            Self::Blocked => HitOutcome::Blocked,
            Self::Killed => HitOutcome::Killed,
            Self::Parried => HitOutcome::Parried,
            Self::Evaded => HitOutcome::Evaded,
            Self::Clashed => HitOutcome::Clashed,
        })
    }
}

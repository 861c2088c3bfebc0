//! One hit: its record, and what the game's verdict makes of it.

use hitmask_physics::{ActorId, Contact, Part, Pose3, Side, Vec3, VolumeId};

use super::swing::Strike;
use super::{Hit, HitOutcome, PartRule, Verdict};
use crate::damage::Damage;
use crate::error::{Result, checked_amount};
use crate::hit_state::HitState;

/// Who strikes what, and where.
pub(super) struct Blow<'a> {
    pub strike: Strike,
    /// The actor that strikes, and its root owner.
    pub attacker: [ActorId; 2],
    /// `None` if a query strikes.
    pub weapon_volume: Option<VolumeId>,
    pub victim: ActorId,
    pub struck: &'a Side,
    pub part: Option<Part<'a>>,
    pub place: Option<Place>,
    pub time: f64,
}

/// The contact, the pose of the bone that is struck, and the weapon's velocity there.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub contact: Contact,
    pub bone: Pose3,
    pub velocity: Vec3,
}

impl Blow<'_> {
    /// Its record, if it does nothing.
    pub fn record(&self, outcome: HitOutcome) -> Hit {
        let local_contact = self.place.map(|Place { mut contact, bone, .. }| {
            (contact.point, contact.normal) =
                (bone.inverse_transform_point(contact.point), bone.inverse_transform_vector(contact.normal));
            contact
        });
        Hit {
            weapon: self.strike.weapon,
            weapon_volume: self.weapon_volume,
            weapon_velocity: self.place.map(|place| place.velocity),
            tag: self.strike.attack.tag,
            attacker: self.attacker[0],
            owner: self.attacker[1],
            victim: self.victim,
            victim_move: None,
            volume: self.struck.volume(),
            node: self.part.map(|part| part.node),
            part: self.part.map(|part| part.name.to_owned()),
            contact: self.place.map(|place| place.contact),
            local_contact,
            bone_pose: self.place.map(|place| place.bone),
            damage: 0.0,
            absorbed: 0.0,
            stun: None,
            hit_stop: 0.0,
            outcome,
            time: self.time,
        }
    }

    /// The hit as it would land on a part with this rule, of a victim in this state, before the game has had its say.
    pub fn propose(&self, rule: PartRule, state: &HitState) -> Hit {
        let (damage, blocked) = (
            self.strike.attack.damage,
            Hit { hit_stop: self.strike.attack.hit_stop, ..self.record(HitOutcome::Blocked) },
        );
        if rule.blocks {
            return Hit { absorbed: damage.amount, ..blocked };
        }
        let amount = (damage.amount * rule.multiplier).min(f32::MAX);
        let outcome = if state.would_die_of(amount) { HitOutcome::Killed } else { HitOutcome::Hurt };
        Hit { damage: amount, stun: state.stun_by(damage), outcome, ..blocked }
    }
}

/// The game's say on each hit.
pub(super) type Judge<'a> = dyn FnMut(&mut Hit) -> Verdict + 'a;

/// Turns a hit that would have landed into one that invulnerability evaded. `None` if the game ignores it.
pub(super) fn evade(hit: Hit, judge: &mut Judge<'_>) -> Option<Hit> {
    let evaded = Hit { outcome: HitOutcome::Evaded, hit_stop: 0.0, ..absorbed(hit) };
    (judge(&mut evaded.clone()) != Verdict::Ignore).then_some(evaded)
}

pub(super) fn absorbed(hit: Hit) -> Hit {
    Hit { absorbed: hit.absorbed + hit.damage, damage: 0.0, stun: None, ..hit }
}

/// Has the game judge a proposed hit, and deals what is left of it. `None` if it is ignored.
pub(super) fn settle(mut hit: Hit, state: &mut HitState, judge: &mut Judge<'_>) -> Result<Option<Hit>> {
    let verdict = judge(&mut hit);
    if verdict == Verdict::Ignore {
        return Ok(None);
    }
    checked_amount(hit.damage, "the damage that a verdict leaves")?;
    checked_amount(hit.hit_stop, "the hit stop that a verdict leaves")?;
    hit.stun.map(|seconds| checked_amount(seconds, "the stun that a verdict leaves")).transpose()?;
    Ok(Some(match verdict {
        Verdict::Block => Hit { outcome: HitOutcome::Blocked, ..absorbed(hit) },
        Verdict::Parry => Hit { outcome: HitOutcome::Parried, ..absorbed(hit) },
        Verdict::Land | Verdict::Ignore => {
            let (damage, is_fatal) = (Damage::new(hit.damage), state.would_die_of(hit.damage));
            state.take(hit.stun.map_or(damage.without_stun(), |seconds| damage.stunning_for(seconds)));
            let is_stopped = matches!(hit.outcome, HitOutcome::Blocked | HitOutcome::Parried);
            let survived = if is_stopped { hit.outcome } else { HitOutcome::Hurt };
            if is_fatal {
                Hit { outcome: HitOutcome::Killed, stun: None, ..hit }
            } else {
                Hit { outcome: survived, ..hit }
            }
        }
    }))
}

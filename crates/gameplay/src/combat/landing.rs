//! One hit: the part that decides it, its record, and what the game's verdict makes of it.

use std::cmp::Ordering;

use hitmask_physics::{ActorId, Contact, HitWorld, Impact, Side};

use super::meetings::{Evidence, Meeting};
use super::swing::Strike;
use super::{Attack, Hit, HitOutcome, Verdict};
use crate::damage::Damage;
use crate::error::{Result, checked_amount};
use crate::hit_state::HitState;

/// The part that decides a hit at this time.
/// Only what is touched then can block; what is struck later can raise the priority.
pub(super) fn deciding<'a>(
    met: impl Iterator<Item = Meeting<'a>> + Clone,
    attack: &Attack,
    time: f64,
) -> Option<Meeting<'a>> {
    let open = met.filter(|meeting| meeting.until >= time);
    let first = open.clone().filter(|meeting| meeting.from <= time).min_by(precedence)?;
    if first.rule.blocks || attack.first_part_decides {
        return Some(first);
    }
    open.filter(|meeting| !meeting.rule.blocks).min_by(precedence)
}

/// Highest priority first, then earliest, then a block, then the greater damage.
fn precedence(a: &Meeting, b: &Meeting) -> Ordering {
    (b.rule.priority.cmp(&a.rule.priority))
        .then(a.from.total_cmp(&b.from))
        .then(b.rule.blocks.cmp(&a.rule.blocks))
        .then(b.rule.multiplier.total_cmp(&a.rule.multiplier))
}

/// Who strikes whom, as a hit names them.
pub(super) struct Parties<'a> {
    pub strike: &'a Strike,
    /// The actor that strikes, and its root owner.
    pub attacker: [ActorId; 2],
    /// The weapon's side, unless a query strikes.
    pub mine: Option<&'a Side>,
    pub victim: ActorId,
    pub struck: &'a Side,
}

impl<'a> Parties<'a> {
    pub fn of_sides(strike: &'a Strike, [mine, struck]: [&'a Side; 2], victim: ActorId) -> Self {
        Self { strike, attacker: [mine.actor(), mine.root_owner()], mine: Some(mine), victim, struck }
    }

    /// The record of a meeting that does nothing.
    pub fn record(
        &self,
        meeting: Option<&Meeting<'_>>,
        (contact, impact): Geometry,
        outcome: HitOutcome,
        time: f64,
    ) -> Hit {
        let (part, bone_pose) = (meeting.and_then(|meeting| meeting.part), impact.map(|impact| impact.frames[1]));
        let local_contact = contact.zip(bone_pose).map(|(mut contact, bone)| {
            (contact.point, contact.normal) =
                (bone.inverse_transform_point(contact.point), bone.inverse_transform_vector(contact.normal));
            contact
        });
        Hit {
            weapon: self.strike.weapon,
            weapon_volume: self.mine.map(Side::volume),
            weapon_velocity: self.mine.and(impact).map(|impact| impact.velocities[0]),
            tag: self.strike.attack.tag,
            attacker: self.attacker[0],
            owner: self.attacker[1],
            victim: self.victim,
            victim_move: None,
            volume: self.struck.volume(),
            node: part.map(|part| part.node),
            part: part.map(|part| part.name.to_owned()),
            contact,
            local_contact,
            bone_pose,
            damage: 0.0,
            absorbed: 0.0,
            stun: None,
            outcome,
            time,
        }
    }

    /// The hit as it would land on a victim in this state, before the game has had its say.
    pub fn propose(&self, world: &HitWorld, meeting: &Meeting<'_>, state: &HitState, time: f64) -> Hit {
        let (damage, blocked) = (
            self.strike.attack.damage,
            self.record(Some(meeting), geometry(world, meeting), HitOutcome::Blocked, time),
        );
        if meeting.rule.blocks {
            return Hit { absorbed: damage.amount, ..blocked };
        }
        let amount = (damage.amount * meeting.rule.multiplier).min(f32::MAX);
        let outcome = if state.would_die_of(amount) { HitOutcome::Killed } else { HitOutcome::Hurt };
        Hit { damage: amount, stun: state.stun_by(damage), outcome, ..blocked }
    }
}

/// A meeting's contact, and how the two sides stand and move there.
/// It has neither unless its pair is listed with contacts.
pub(super) type Geometry = (Option<Contact>, Option<Impact>);

pub(super) fn geometry(world: &HitWorld, meeting: &Meeting<'_>) -> Geometry {
    let (volume, node) = (meeting.evidence.struck().volume(), meeting.part.map(|part| part.node));
    // The contact that came with a touch or a query is that of the first or deepest part, which need not be this one.
    let (given, is_of_this_part, impact) = match meeting.evidence {
        Evidence::Stroke(_, impact) => (None, false, impact.copied()),
        Evidence::Touch(touch, fraction) => {
            let impact = touch.contact().and_then(|_| world.impact([touch.mine().volume(), volume], node, fraction));
            (touch.contact(), node.is_none(), impact)
        }
        Evidence::Query(hit) => {
            (Some(hit.contact), hit.side.parts().iter().nth(1).is_none(), world.impact_of(hit, meeting.part))
        }
    };
    (impact.filter(|_| !is_of_this_part).map(|impact| impact.contact).or(given), impact)
}

/// Turns a hit that would have landed into one that invulnerability evaded.
pub(super) fn evaded(hit: Hit) -> Hit {
    Hit { outcome: HitOutcome::Evaded, ..absorbed(hit) }
}

fn absorbed(hit: Hit) -> Hit {
    Hit { absorbed: hit.absorbed + hit.damage, damage: 0.0, stun: None, ..hit }
}

/// The game's say on each hit.
pub(super) type Judge<'a> = dyn FnMut(&mut Hit) -> Verdict + 'a;

/// Has the game judge a proposed hit, and deals what is left of it. `None` if it is ignored.
pub(super) fn settle(mut hit: Hit, state: &mut HitState, judge: &mut Judge<'_>) -> Result<Option<Hit>> {
    let (is_blocked, verdict) = (hit.outcome == HitOutcome::Blocked, judge(&mut hit));
    if verdict == Verdict::Ignore {
        return Ok(None);
    }
    checked_amount(hit.damage, "the damage that a verdict leaves")?;
    hit.stun.map(|seconds| checked_amount(seconds, "the stun that a verdict leaves")).transpose()?;
    Ok(Some(match verdict {
        Verdict::Block => Hit { outcome: HitOutcome::Blocked, ..absorbed(hit) },
        Verdict::Parry => Hit { outcome: HitOutcome::Parried, ..absorbed(hit) },
        Verdict::Land | Verdict::Ignore => {
            let (damage, is_fatal) = (Damage::new(hit.damage), state.would_die_of(hit.damage));
            state.take(hit.stun.map_or(damage.without_stun(), |seconds| damage.stunning_for(seconds)));
            let survived = if is_blocked { HitOutcome::Blocked } else { HitOutcome::Hurt };
            if is_fatal {
                Hit { outcome: HitOutcome::Killed, stun: None, ..hit }
            } else {
                Hit { outcome: survived, ..hit }
            }
        }
    }))
}

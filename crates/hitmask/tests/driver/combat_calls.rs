//! Combat's own calls.

use hitmask::prelude::*;
use hitmask::{Damage, Error, Hit, Query, Reaction, Weapon};

use crate::calls::clip;
use crate::fights::played;
use crate::values::Values;

/// A call's name, how often it is made relative to the others, and the call.
pub type Call = (&'static str, u32, fn(&mut Combat, &mut HitWorld, &mut Values) -> Result<(), Error>);

/// Mostly short, and now and then negative.
fn seconds(values: &mut Values) -> f32 {
    values.dice.between(-0.005, 0.2) * values.scale()
}

fn weapon(world: &HitWorld, values: &mut Values) -> Weapon {
    if values.dice.chance(0.5) { values.actor(world).into() } else { values.volume_id(world).into() }
}

fn attack(values: &mut Values) -> Attack {
    let (damage, time) = (Damage::new(values.pick(&[0.0, 1.0, 1.0, 9.0])), seconds(values));
    let (groups, point) = (values.groups(), values.vector(2.0));
    let options: [&dyn Fn(Attack) -> Attack; 8] = [
        &|it| it.max_targets(2),
        &|it| it.hit_stop(time),
        &|it| it.rehit_every(time + 0.1),
        &|it| it.interruptible(time),
        &|it| it.against(groups),
        &|it| it.from_point(point),
        &Attack::friendly_fire,
        &Attack::unblockable,
    ];
    let attack = Attack::new(values.pick(&[damage, damage, damage.stunning_for(time), damage.without_stun()]));
    options.into_iter().fold(attack, |attack, option| if values.dice.chance(0.15) { option(attack) } else { attack })
}

fn query(values: &mut Values) -> Query {
    let (from, groups) = (values.vector(3.0), values.groups() | values.groups());
    match values.dice.0.u8(..3) {
        0 => Query::ray(from, values.vector(0.5) - from, 20.0 * values.scale(), groups),
        1 => Query::shape(values.shape(), from, groups),
        _ => Query::shape(values.shape(), from, groups).moving_to(-from),
    }
}

fn any_move(world: &HitWorld, actor: ActorId, values: &mut Values) -> Result<Move, Error> {
    let attack = attack(values);
    played(world, actor, attack, values)
}

pub fn judge(values: &mut Values) -> impl FnMut(&mut Hit) -> Verdict {
    |_| values.pick(&[Verdict::Land, Verdict::Land, Verdict::Land, Verdict::Block, Verdict::Parry, Verdict::Ignore])
}

pub const CALLS: &[Call] = &[
    ("add_victim", 14, |c, w, v| {
        let state = HitState::new().with_health(5.0)?.with_stun(seconds(v))?.with_recovery(v.pick(&[0.0, 0.05]))?;
        let mut rule =
            || v.pick(&[PartRule::block(), PartRule::multiplier(2.0), PartRule::multiplier(0.5).priority(1)]);
        let (victim, rule) = (Victim::new(state).part("Bone1", rule()), rule());
        let victim = if v.dice.chance(0.3) { victim.volume(v.volume_id(w), rule) } else { victim };
        c.add_victim(w, v.actor(w), victim)
    }),
    ("remove_victim", 1, |c, w, v| Ok(_ = c.remove_victim(v.actor(w)))),
    ("grant invulnerability", 2, |c, w, v| {
        c.state_mut(v.actor(w)).map_or(Ok(()), |state| state.set_invulnerable_for(seconds(v).abs()))
    }),
    ("play", 10, |c, w, v| {
        let actor = v.actor(w);
        c.play(w, actor, &any_move(w, actor, v)?, v.dice.size(0.5, 10.0) * v.scale())
    }),
    ("queue_after", 14, |c, w, v| {
        let actor = v.actor(w);
        c.queue_after(w, actor, &any_move(w, actor, v)?, v.dice.size(0.5, 10.0), seconds(v) / 4.0)
    }),
    ("set_reaction", 4, |c, w, v| {
        let (actor, cause) = (v.actor(w), v.pick(&[Reaction::Stun, Reaction::Death, Reaction::Parried]));
        c.set_reaction(w, actor, cause, &any_move(w, actor, v)?)
    }),
    ("cancel_move", 1, |c, w, v| Ok(_ = c.cancel_move(v.actor(w)))),
    ("clear_queue", 1, |c, w, v| {
        c.clear_queue(v.actor(w));
        Ok(())
    }),
    ("set_move_speed", 2, |c, w, v| c.set_move_speed(v.actor(w), v.pick(&[0.0, 0.5, 3.0]) * v.scale())),
    ("set_move_clip", 2, |c, w, v| {
        let (volume, _) = v.node(w);
        c.set_move_clip(w, w.actor_of(volume).unwrap_or(v.actor(w)), &clip(w, volume, v)?)
    }),
    ("start_attack", 6, |c, w, v| c.start_attack(w, weapon(w, v), attack(v))),
    ("end_attack", 3, |c, w, v| Ok(_ = c.end_attack(weapon(w, v)))),
    ("shoot", 6, |c, w, v| c.shoot(w, v.actor(w), query(v), attack(v), judge(v)).map(drop)),
    ("deal", 3, |c, w, v| {
        let met = w.past(w.step_count() as f64 - f64::from(v.dice.between(0.0, 3.0)))?.query(&query(v))?;
        c.deal(w, v.actor(w), attack(v), &met, judge(v)).map(drop)
    }),
    ("fire", 6, |c, w, v| {
        let arrow = Projectile::new(attack(v), v.groups(), v.dice.size(1.0, 900.0) * v.scale()).stopped_by(v.groups());
        let (arrow, from) = (arrow.sticks_for(seconds(v)).range(9.0 * v.scale()), v.vector(3.0));
        c.fire(w, v.actor(w), arrow, from, v.vector(0.5) - from).map(drop)
    }),
    ("grab", 4, |c, w, v| {
        let (victim, (volume, node)) = (v.actor(w), v.node(w));
        c.grab(w, victim, volume, node, v.pose(1.0))
    }),
    ("set_team", 4, |c, w, v| c.set_team(w, v.actor(w), v.pick(&[None, Some(1), Some(1), Some(2)]))),
    ("set_lag", 2, |c, w, v| c.set_lag(w, v.actor(w), v.pick(&[0, 1, 3, u32::MAX]))),
    ("set_time_scale", 2, |c, w, v| c.set_time_scale(w, v.actor(w), v.pick(&[0.0, 0.5, 1.0, 2.0]) * v.scale())),
    ("hit_stop", 2, |c, w, v| c.hit_stop(w, v.actor(w), seconds(v))),
    ("what is reported", 1, |c, _, v| {
        c.report_clashes(v.dice.chance(0.5));
        c.report_evasions(v.dice.chance(0.5));
        Ok(())
    }),
    ("why_missed", 3, |c, w, v| c.why_missed(w, weapon(w, v), v.actor(w)).map(|miss| _ = miss.to_string())),
];

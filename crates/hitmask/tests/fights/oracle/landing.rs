//! What comes of a swing that touches a victim.

use hitmask::{HitOutcome, Verdict};

use super::{Candidate, Lean, Oracle};
use crate::Blow;
use crate::plan::{Effect, Tick, verdict};

/// An attack that comes from within so many radians of the edge of a guard is too close to call.
const EDGE_OF_GUARD: f64 = 0.02;

impl Oracle<'_> {
    pub(super) fn land(&mut self, Candidate { swing: number, victim, struck, is_fresh, from }: Candidate) {
        self.doubt_if(struck.is_doubtful);
        let (now, swing, fighter) = (self.now, &mut self.swings[number], &mut self.fighters[victim]);
        let (harm, verdict) = (swing.harm, verdict(swing.harm.tag));
        let mut blow = Blow { attack: harm.tag, victim, outcome: HitOutcome::Blocked, damage: 0.0 };
        // An earlier hit of this tick may have changed either.
        if fighter.is_dead() || !swing.may_hit(victim, now) {
            return;
        }
        let met = &mut swing.met[victim];
        if fighter.is_invulnerable(now) {
            if self.plan.reports_evasions && !std::mem::replace(&mut met.has_evaded, true) {
                self.list(Blow { outcome: HitOutcome::Evaded, ..blow }, struck.parts);
            }
            return;
        }

        // A fresh touch was made at some time since the last tick.
        let time = now - Tick::from(is_fresh && self.lean == Lean::Generous);
        (met.again_at, met.has_evaded) = (harm.rehit.map_or(Tick::MAX, |wait| time + wait), false);
        met.is_target |= verdict != Verdict::Ignore;
        if verdict == Verdict::Ignore {
            return;
        }
        let (weapon, mut blocks, mut parries, mut stuns) = (swing.weapon, struck.rule.blocks(), false, harm.stuns);
        let mut is_at_edge = false;
        for effect in fighter.effects() {
            stuns &= effect != Effect::Armour;
            if let (Effect::Guard { arc, parries: is_parry }, Some(from)) = (effect, from) {
                let beyond = from.x.atan2(from.z).abs() - arc / 2.0;
                is_at_edge |= beyond.abs() < EDGE_OF_GUARD;
                (blocks, parries) = (blocks || beyond <= 0.0, parries || (beyond <= 0.0 && is_parry));
            }
        }
        if verdict == Verdict::Parry || (parries && verdict == Verdict::Land) {
            blow.outcome = HitOutcome::Parried;
            self.parry(number, now + self.lean.grace());
        } else if verdict == Verdict::Land && !blocks {
            blow.damage = harm.damage * struck.rule.multiplier;
            fighter.health -= blow.damage;
            blow.outcome = if fighter.is_dead() { HitOutcome::Killed } else { HitOutcome::Hurt };
            if stuns {
                fighter.stunned_until = fighter.stunned_until.max(time + fighter.plan.stun);
                fighter.recovering_until = fighter.stunned_until + fighter.plan.recovery;
            }
            if fighter.is_dead() || (stuns && fighter.plan.stun > 0) {
                fighter.is_to_flinch = !fighter.is_dead() && fighter.plan.flinch.is_some();
                self.end_if_fallen(victim, now + self.lean.grace(), true);
            }
        }
        for frozen in weapon.wielder().into_iter().chain([victim]) {
            let fighter = &mut self.fighters[frozen];
            fighter.frozen_until = fighter.frozen_until.max(now + harm.hit_stop);
            let has_hit = weapon.is_in_move_of(frozen) && blow.outcome != HitOutcome::Parried;
            fighter.playing.iter_mut().for_each(|playing| playing.has_hit |= has_hit);
        }
        self.doubt_if(is_at_edge);
        self.list(blow, struck.parts);
    }
}

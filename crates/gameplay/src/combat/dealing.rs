//! Deals an attack to what a query has hit: hitscan weapons.

use std::collections::BTreeMap;

use hitmask_physics::{ActorId, Error, HitWorld, QueryHit};

use super::landing::{Parties, deciding, evaded, settle};
use super::meetings::{Evidence, Meeting, parts_of};
use super::swing::Strike;
use super::{Attack, Combat, Hit, HitOutcome, Verdict, Weapon};
use crate::error::Result;
use crate::hit_state::HitState;

impl Combat {
    /// Deals an attack now to the victims among a query's hits, nearest first, with their parts, shields and
    /// invulnerability.
    ///
    /// It is one swing: each victim is hit once, up to [`Attack::max_targets`], and a parry ends it. Whatever is not a
    /// victim is skipped, so for a shot that walls stop, give it only the nearest hit, or those before the first wall.
    /// `judge` is as in [`update_judged`](Self::update_judged).
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # use hitmask_physics::*;
    /// # groups! { ENEMY = 0, WALL = 1 }
    /// # let mut world = HitWorld::inline();
    /// # let mut combat = Combat::new(&world);
    /// # let shooter = world.spawn(Actor::kinematic())?;
    /// # let enemy = world.spawn(Actor::fixed().at(Vec3::Z * 9.0).volume(Volume::sphere(0.5, ENEMY)))?;
    /// # combat.add_victim(&world, enemy, HitState::new().with_health(100.0)?)?;
    /// let shot = Query::ray(Vec3::ZERO, Vec3::Z, 200.0, ENEMY | WALL).ignoring(shooter);
    /// let nearest = world.search(&shot).nearest()?;
    /// let hits = combat.deal(&world, shooter, Attack::new(30.0), &nearest, |_| Verdict::Land)?;
    /// assert_eq!((hits[0].victim, hits[0].damage), (enemy, 30.0));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the attacker is stale, a number of the attack or of a verdict is bad, or a step has had no update yet.
    #[doc(alias = "hitscan", alias = "shoot")]
    pub fn deal<'a>(
        &mut self,
        world: &HitWorld,
        attacker: ActorId,
        attack: Attack,
        hits: impl IntoIterator<Item = &'a QueryHit>,
        mut judge: impl FnMut(&mut Hit) -> Verdict,
    ) -> Result<Vec<Hit>> {
        self.check_lag(world, 0)?;
        let (strike, owner) = (Strike { weapon: Weapon::Actor(attacker), attack }, world.root_owner(attacker));
        let attacker = [attacker, owner.ok_or(Error::StaleActor(attacker))?];
        attack.check()?;

        // The states are changed in copies, so that a verdict that is refused leaves none half changed.
        let (mut dealt, mut states): (Vec<Hit>, Vec<(ActorId, HitState)>) = Default::default();
        for (victim, meeting) in self.deciding_parts(world, &attack, hits) {
            let Some(mut state) = self.state(victim).filter(|_| states.len() < attack.max_targets as usize).cloned()
            else {
                continue;
            };
            state.set_clock(self.time);
            let Some(open) = state.open_to(attack.damage, self.time) else { continue };
            let parties = Parties { strike: &strike, attacker, mine: None, victim, struck: meeting.evidence.struck() };
            let victim_move = self.move_progress(victim, self.time);
            let hit = Hit { victim_move, ..parties.propose(world, &meeting, &state, self.time) };
            if open > self.time {
                dealt.extend(self.reports_evasions.then(|| evaded(hit)));
            } else if let Some(hit) = settle(hit, &mut state, &mut judge)? {
                states.push((victim, state));
                if dealt.push_mut(hit).outcome == HitOutcome::Parried {
                    break;
                }
            }
        }
        self.victims.put_back(states);
        Ok(dealt)
    }

    /// Each victim among a query's hits, nearest first, with the part that decides its hit.
    fn deciding_parts<'a>(
        &self,
        world: &HitWorld,
        attack: &Attack,
        hits: impl IntoIterator<Item = &'a QueryHit>,
    ) -> Vec<(ActorId, Meeting<'a>)> {
        let mut met = BTreeMap::<ActorId, Vec<Meeting<'a>>>::new();
        for hit in hits {
            let Some(victim) = self.victim_on(attack, &hit.side).filter(|&victim| world.contains(victim)) else {
                continue;
            };
            // The way along the query stands in for the time.
            let first = hit.side.parts().iter().next().map_or(hit.fraction, |part| part.fraction);
            for part in parts_of(&hit.side) {
                let Some(rule) = self.rule_for(world, attack, victim, &hit.side, part) else { continue };
                let from = f64::from(hit.fraction) + f64::from(part.map_or(0.0, |part| part.fraction - first));
                let meeting = Meeting { strike: 0, evidence: Evidence::Query(hit), part, rule, from, until: from };
                met.entry(victim).or_default().push(meeting);
            }
        }
        let nearest = |met: &[Meeting<'_>]| met.iter().map(|meeting| meeting.from).fold(f64::INFINITY, f64::min);
        let mut victims: Vec<_> = met.iter().map(|(&victim, met)| (nearest(met), victim, met)).collect();
        victims.sort_by(|a, b| a.0.total_cmp(&b.0));
        victims
            .into_iter()
            .filter_map(|(from, victim, met)| Some((victim, deciding(met.iter().copied(), attack, from)?)))
            .collect()
    }
}

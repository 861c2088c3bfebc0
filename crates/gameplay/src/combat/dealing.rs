//! Deals an attack to what a query has hit: hitscan weapons.

use hitmask_physics::{ActorId, Error, HitWorld, QueryHit, Vec3, Weapon};

use super::action::ActionId;
use super::landing::{Blow, Place, evade, settle};
use super::swing::Strike;
use super::ties::{AtOnce, Scene, Touched};
use super::{Attack, Combat, Hit, HitOutcome, Verdict};
use crate::error::Result;
use crate::hit_state::{HitPhase, HitState};

/// What a query meets within this many metres of each other is met at once.
const AT_ONCE: f32 = 1e-4;

/// A victim, and the hits on those of its volumes that a query met first.
struct Struck<'a> {
    victim: ActorId,
    hits: Vec<&'a QueryHit>,
}

impl Combat {
    /// Deals an attack now to the victims among a query's hits, nearest first, with their parts, shields and
    /// invulnerability.
    ///
    /// It is one swing: each victim is hit once, up to [`Attack::max_targets`], and a parry ends it. A ray or a
    /// cast ends at the first thing that is not a victim, such as a wall. A hit in the [past](HitWorld::past) is evaded
    /// by the invulnerability that its victim had been granted then, and never hurts a later life.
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
        let owner = world.root_owner(attacker).ok_or(Error::StaleActor(attacker))?;
        attack.check()?;

        // The states are changed in copies, so that a verdict that is refused leaves none half changed.
        let (mut dealt, mut states): (Vec<Hit>, Vec<(ActorId, HitState)>) = Default::default();
        let mut parried_at = f32::INFINITY;
        for struck @ Struck { victim, .. } in &self.victims_struck(world, attacker, &attack, hits) {
            let (first, scene) = (struck.hits[0], Scene { world, moment: world.moment_of(struck.hits[0]) });
            if states.len() >= attack.max_targets as usize || first.distance > parried_at + AT_ONCE {
                break;
            }
            let Some((rules, is_invulnerable)) =
                self.victims.get(*victim).zip(self.is_invulnerable(*victim, &attack, scene))
            else {
                continue;
            };
            let source = attack.point.unwrap_or(first.origin());
            let Some(touched) = scene.deciding(self.touched_by(struck), (*victim, rules), || source) else { continue };
            let blow = Blow {
                strike: Strike { weapon: Weapon::Actor(attacker), attack },
                attacker: [attacker, owner],
                weapon_volume: None,
                victim: *victim,
                struck: touched.side,
                part: touched.part,
                place: place_of(scene, struck.hits[touched.meeting], touched, source),
                time: self.time,
            };
            let hit =
                Hit { victim_move: self.move_progress(*victim, self.time), ..blow.propose(touched.rule, &rules.state) };
            let mut state = rules.state.clone();
            if is_invulnerable {
                dealt.extend(self.reports_evasions.then(|| evade(hit, &mut judge)).flatten());
            } else if let Some(hit) = settle(hit, &mut state, &mut judge)? {
                states.push((*victim, state));
                parried_at =
                    if hit.outcome == HitOutcome::Parried { parried_at.min(first.distance) } else { parried_at };
                dealt.push(hit);
            }
        }
        for (victim, state) in states {
            self.victims.lend(victim, self.time).into_iter().for_each(|old| old.clone_from(&state));
        }
        for hit in dealt.iter().filter(|hit| hit.stun.is_some()) {
            // A new stun ends even the flinch from an earlier one.
            let flinch = self.actions.get_mut(&ActionId::Move(hit.victim)).and_then(|action| action.playing.as_mut());
            flinch.into_iter().for_each(|playing| playing.reacts_to = None);
        }
        Ok(dealt)
    }

    /// Each victim among a query's hits up to the first wall, in the order in which they are dealt to.
    fn victims_struck<'a>(
        &self,
        world: &HitWorld,
        attacker: ActorId,
        attack: &Attack,
        hits: impl IntoIterator<Item = &'a QueryHit>,
    ) -> Vec<Struck<'a>> {
        let is_attacker = |actor: ActorId| self.is_in_hand_with(world, attacker, actor);
        let (mut on_victims, mut wall) = (Vec::new(), f32::INFINITY);
        for hit in hits.into_iter().filter(|hit| !is_attacker(hit.side.actor())) {
            match self.victims.bearer(hit.side.volume(), hit.side.actor()).filter(|it| world.contains(it.actor)) {
                Some(victim) if attack.against.intersects(hit.side.groups()) && !is_attacker(victim.actor) => {
                    on_victims.push((victim.actor, hit));
                }
                Some(_) => {}
                None => wall = wall.min(hit.distance),
            }
        }
        on_victims.retain(|(_, hit)| hit.distance <= wall);
        on_victims.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.fraction.total_cmp(&b.1.fraction)));
        let first_hits = |same: &[(ActorId, &'a QueryHit)]| {
            let at_once = same.iter().map(|it| it.1).take_while(|hit| is_at_once(same[0].1, hit));
            Struck { victim: same[0].0, hits: at_once.collect() }
        };
        let mut all: Vec<Struck<'a>> = on_victims.chunk_by(|a, b| a.0 == b.0).map(first_hits).collect();
        all.sort_by(|a, b| a.hits[0].fraction.total_cmp(&b.hits[0].fraction));
        for together in all.chunk_by_mut(|a, b| is_at_once(a.hits[0], b.hits[0])).filter(|it| it.len() > 1) {
            together.sort_by_cached_key(|struck| {
                let (first, touched) = (struck.hits[0], self.touched_by(struck));
                let nearness = Scene { world, moment: world.moment_of(first) }
                    .nearness(touched, attack.point.unwrap_or(first.origin()));
                // A number that sorts as the float does, though that may be negative.
                (f64::from(nearness) * 1e6) as i64
            });
        }
        all
    }

    fn touched_by<'a>(&self, Struck { victim, hits }: &Struck<'a>) -> AtOnce<'a> {
        let mut all = AtOnce::new();
        if let Some(rules) = self.victims.get(*victim) {
            hits.iter()
                .enumerate()
                .for_each(|(place, hit)| Touched::list(rules, place, &hit.side, hit.first_parts(), &mut all));
        }
        all
    }

    /// `None` for a victim that cannot be hit at all: one that is dead, or that has begun another life since.
    fn is_invulnerable(&self, victim: ActorId, attack: &Attack, scene: Scene<'_>) -> Option<bool> {
        let (state, past) =
            (self.state(victim).filter(|state| state.phase() != HitPhase::Dead)?, self.victims.past(victim)?);
        let is_invulnerable = match scene.moment.past_time() {
            Some(then) if past.had_other_life(then, state.phase()) => return None,
            Some(then) => past.was_granted(then) || state.phase() == HitPhase::Recovering,
            None => state.is_invulnerable(),
        };
        Some(is_invulnerable && !attack.damage.ignores_invulnerability)
    }
}

/// Whether a later hit of a query is met at once with the first.
fn is_at_once(first: &QueryHit, later: &QueryHit) -> bool {
    later.distance - first.distance <= AT_ONCE && later.fraction - first.fraction <= AT_ONCE
}

/// Where a query strikes one of the parts that it met first.
fn place_of(scene: Scene<'_>, hit: &QueryHit, touched: Touched<'_>, source: Vec3) -> Option<Place> {
    // The contact that came with the hit is that of the deepest of them, which need not be this one.
    let (is_only, near) =
        (hit.first_parts().nth(1).is_none(), if hit.distance > 0.0 { hit.contact.point } else { source });
    let mut place = None;
    scene.moment.parts(touched.side.volume(), |part| {
        if place.is_none() && part.node.map(|(node, _)| node) == touched.part.map(|part| part.node) {
            let own = (!is_only).then(|| part.nearest(near)).flatten().map(|(gap, mut contact)| {
                contact.point = near - contact.normal * gap;
                contact
            });
            place = Some(Place { contact: own.unwrap_or(hit.contact), bone: part.bone_pose(), velocity: Vec3::ZERO });
        }
    });
    place
}

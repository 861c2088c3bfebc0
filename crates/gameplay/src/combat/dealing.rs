//! Deals an attack to what a query has hit: hitscan weapons.

use hitmask_physics::encounter::Arena;
use hitmask_physics::tape::Tape;
use hitmask_physics::{ActorId, HitWorld, Part, Query, QueryHit, Vec3};

use super::action::ActionId;
use super::chronicle::DealtNote;
use super::landing::{Blow, Judge, Place, evade, settle};
use super::swing::Strike;
use super::ties::{AtOnce, Scene, Touched};
use super::victim::can_be_hurt;
use super::{Attack, Combat, Hit, HitOutcome, MissCause, Verdict, Victim};
use crate::error::Result;
use crate::hit_state::HitPhase;

/// What a query meets within this many metres of each other is met at once.
const AT_ONCE: f32 = 1e-4;

/// Is told of each actor that was met and is not hit, and why.
type Refuse<'a> = dyn FnMut(ActorId, MissCause) + 'a;

/// A victim, and the hits on those of its volumes that a query met first.
struct Struck<'a> {
    victim: ActorId,
    hits: Vec<&'a QueryHit>,
}

impl Combat {
    /// Deals an attack now to the victims among a query's hits, nearest first, with their parts, shields, guards and
    /// invulnerability. For a plain gun, [`shoot`](Self::shoot) runs the query too.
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
    pub fn deal<'a>(
        &mut self,
        world: &HitWorld,
        attacker: ActorId,
        attack: Attack,
        hits: impl IntoIterator<Item = &'a QueryHit>,
        mut judge: impl FnMut(&mut Hit) -> Verdict,
    ) -> Result<Vec<Hit>> {
        self.check_lag(world, 0)?;
        world.actor_of_weapon(attacker.into())?;
        attack.check()?;
        self.deal_and_note(world, (attacker, attack), hits, &[HitOutcome::Parried], &mut judge)
    }

    /// Shoots a ray or a moving shape now, and [deals](Self::deal) an attack to what it meets: a hitscan gun.
    ///
    /// It passes the shooter and his team, and ends at its first victim, at a block, or at anything else that the query
    /// meets, such as a wall. To have it pierce, give the attack [`max_targets`](Attack::max_targets). If the shooter
    /// has a [lag](Self::set_lag), it meets the past.
    ///
    /// The dead hit nothing. But all shots between two steps are at one instant, so two who shoot each other both die.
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
    /// let ray = Query::ray(Vec3::ZERO, Vec3::Z, 200.0, ENEMY | WALL);
    /// let hits = combat.shoot(&world, shooter, ray, Attack::new(30.0), |_| Verdict::Land)?;
    /// assert_eq!((hits[0].victim, hits[0].damage), (enemy, 30.0));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`deal`](Self::deal), and for a query that [cannot be run](hitmask_physics::Search::nearest).
    #[doc(alias = "hitscan")]
    pub fn shoot(
        &mut self,
        world: &HitWorld,
        shooter: ActorId,
        query: Query,
        attack: Attack,
        mut judge: impl FnMut(&mut Hit) -> Verdict,
    ) -> Result<Vec<Hit>> {
        self.check_lag(world, 0)?;
        world.actor_of_weapon(shooter.into())?;
        attack.check()?;
        if self.fallen_phase(shooter) == Some(HitPhase::Dead) && !self.just_felled.contains(&shooter) {
            if let Some(tape) = Tape::of(world) {
                let ((first, hits, refusals), ending) = (Default::default(), MissCause::WielderKilled);
                tape.note(DealtNote { attacker: shooter, against: attack.against, first, hits, refusals, ending });
            }
            return Ok(Vec::new());
        }
        let (query, attack) = (query.ignoring(shooter), attack.as_shot());
        let met = match self.lag_of(ActionId::Move(shooter)) {
            0 => world
                .query(&query)
                .inspect(|met| Tape::of(world).into_iter().for_each(|it| it.note_query(&query, 0.0, met.first())))?,
            lag => world.past(world.step_count().saturating_sub(lag.into()) as f64)?.query(&query)?,
        };
        self.deal_and_note(world, (shooter, attack), &met, &[HitOutcome::Parried, HitOutcome::Blocked], &mut judge)
    }

    fn deal_and_note<'a>(
        &mut self,
        world: &HitWorld,
        (attacker, attack): (ActorId, Attack),
        met: impl IntoIterator<Item = &'a QueryHit>,
        end: &[HitOutcome],
        judge: &mut Judge<'_>,
    ) -> Result<Vec<Hit>> {
        let (tape, mut refusals, mut met) = (Tape::of(world), Vec::new(), met.into_iter().peekable());
        let (first, refuse) = (met.peek().copied(), &mut |actor, cause| refusals.extend(tape.map(|_| (actor, cause))));
        let struck = self.victims_struck(world, (attacker, &attack), met, refuse);
        let hits =
            self.all_or_nothing(|combat| combat.deal_to(world, (attacker, attack), &struck, end, judge, refuse))?;
        let fells = |hit: &&Hit| hit.outcome == HitOutcome::Killed || hit.stun.is_some();
        self.just_felled.extend(hits.iter().filter(fells).map(|hit| hit.victim));
        if let Some(tape) = tape {
            tape.note(DealtNote {
                attacker,
                against: attack.against,
                first: first.cloned(),
                hits: hits.clone(),
                refusals,
                ending: MissCause::Short,
            });
        }
        Ok(hits)
    }

    /// It goes no further than a hit with one of the outcomes that `end` it.
    fn deal_to(
        &mut self,
        world: &HitWorld,
        (attacker, attack): (ActorId, Attack),
        all: &[Struck<'_>],
        end: &[HitOutcome],
        judge: &mut Judge<'_>,
        refuse: &mut Refuse<'_>,
    ) -> Result<Vec<Hit>> {
        let (mut dealt, mut targets, mut ended_at) = (Vec::new(), 0, f32::INFINITY);
        for struck @ &Struck { victim, .. } in all {
            let (first, scene) = (struck.hits[0], Scene { world, moment: world.moment_of(struck.hits[0]) });
            if !attack.has_room_after(targets) || first.distance > ended_at + AT_ONCE {
                refuse(victim, MissCause::UsedUp);
                continue;
            }
            let Ok(is_invulnerable) = self.is_invulnerable(victim, &attack, scene).map_err(|it| refuse(victim, it))
            else {
                continue;
            };
            let source = attack.point.unwrap_or(first.origin());
            let Some(hit) = self.propose_dealt(scene, (attacker, attack), struck, source) else { continue };
            let approach = || world.pose(victim).map(|pose| (pose.rotation, source - pose.translation));
            let hit = self.defend(world, hit, || approach().filter(|_| !attack.is_unblockable));
            if is_invulnerable {
                refuse(victim, MissCause::Invulnerable);
                dealt.extend(self.reports_evasions.then(|| evade(hit, judge)).flatten());
                continue;
            }
            let Some(state) = self.state_at(victim, self.time) else { continue };
            let Some(hit) = settle(hit, state, judge)? else {
                refuse(victim, MissCause::Ignored);
                continue;
            };
            targets += 1;
            ended_at = if end.contains(&hit.outcome) { ended_at.min(first.distance) } else { ended_at };
            if let Some(phase) = self.fallen_phase(victim).filter(|&it| it == HitPhase::Dead || hit.stun.is_some()) {
                // A new stun ends even the flinch from an earlier one.
                let flinch = self.action_mut(ActionId::Move(victim)).and_then(|action| action.playing.as_mut());
                flinch.into_iter().for_each(|playing| playing.reacts_to = None);
                self.react_to_fall(&hit, phase, || approach().map(|(turn, way)| (turn, -way)));
            }
            for actor in [attacker, victim].into_iter().filter(|_| hit.hit_stop > 0.0) {
                let frozen_for = &mut self.agenda_mut(actor).clock.frozen_for;
                *frozen_for = frozen_for.max(hit.hit_stop.into());
            }
            dealt.push(hit);
        }
        Ok(dealt)
    }

    fn propose_dealt(
        &self,
        scene: Scene<'_>,
        (attacker, attack): (ActorId, Attack),
        struck: &Struck<'_>,
        source: Vec3,
    ) -> Option<Hit> {
        let rules = self.victims.get(struck.victim)?;
        let touched = scene.deciding(self.touched_by(struck, &attack), (struck.victim, rules), || source)?;
        let blow = Blow {
            strike: Strike::new(attacker, attack),
            attacker: [attacker, scene.world.root_owner(attacker)?],
            weapon_volume: None,
            victim: struck.victim,
            struck: touched.side,
            part: touched.part,
            place: place_of(scene, struck.hits[touched.meeting], touched, source),
            time: self.time,
        };
        Some(Hit {
            victim_move: self.move_progress(struck.victim, self.time),
            ..blow.propose(touched.rule, &rules.state)
        })
    }

    /// Each victim among a query's hits up to the first wall, in the order in which they are dealt to.
    fn victims_struck<'a>(
        &self,
        world: &HitWorld,
        (attacker, attack): (ActorId, &Attack),
        hits: impl IntoIterator<Item = &'a QueryHit>,
        refuse: &mut Refuse<'_>,
    ) -> Vec<Struck<'a>> {
        let is_attacker = |actor: ActorId| self.is_in_hand_with(world, attacker, actor);
        let team = self.team_of(world, attacker).filter(|_| !attack.hits_teammates);
        let spared_by = |victim: ActorId, hit: &QueryHit| {
            let is_only_shield =
                || self.victims.get(victim).is_some_and(|rules| unshielded(rules, hit).next().is_none());
            if is_attacker(victim) {
                Some(MissCause::SameOwner)
            } else if team.is_some() && self.team_of(world, victim) == team {
                Some(MissCause::Teammate)
            } else {
                (attack.is_unblockable && is_only_shield()).then_some(MissCause::OnlyShield)
            }
        };
        let (mut on_victims, mut wall) = (Vec::new(), f32::INFINITY);
        for hit in
            hits.into_iter().filter(|hit| !is_attacker(hit.side.actor()) && can_be_hurt(world, hit.side.volume()))
        {
            match self.victims.bearer(hit.side.volume(), hit.side.actor()).filter(|it| world.contains(it.actor)) {
                Some(victim) if !attack.against.intersects(hit.side.groups()) => {
                    refuse(victim.actor, MissCause::NotAgainst)
                }
                Some(victim) => match spared_by(victim.actor, hit) {
                    Some(cause) => refuse(victim.actor, cause),
                    None => on_victims.push((victim.actor, hit)),
                },
                None => {
                    refuse(hit.side.actor(), MissCause::NoVictim);
                    wall = wall.min(hit.distance);
                }
            }
        }
        let hidden = on_victims.extract_if(.., |(_, hit)| hit.distance > wall);
        hidden.for_each(|(victim, _)| refuse(victim, MissCause::BehindWall));
        on_victims.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.fraction.total_cmp(&b.1.fraction)));
        let first_hits = |same: &[(ActorId, &'a QueryHit)]| {
            let (victim, first) = same[0];
            let at_once = same[1..].iter().map(|it| it.1).take_while(|hit| is_at_once(first, hit));
            Struck { victim, hits: [first].into_iter().chain(at_once).collect() }
        };
        let mut all: Vec<Struck<'a>> = on_victims.chunk_by(|a, b| a.0 == b.0).map(first_hits).collect();
        all.sort_by(|a, b| a.hits[0].fraction.total_cmp(&b.hits[0].fraction));
        for together in all.chunk_by_mut(|a, b| is_at_once(a.hits[0], b.hits[0])).filter(|it| it.len() > 1) {
            together.sort_by_cached_key(|struck| {
                let (first, touched) = (struck.hits[0], self.touched_by(struck, attack));
                let nearness = Scene { world, moment: world.moment_of(first) }
                    .nearness(touched, attack.point.unwrap_or(first.origin()));
                // A number that sorts as the float does, though that may be negative.
                (f64::from(nearness) * 1e6) as i64
            });
        }
        all
    }

    fn touched_by<'a>(&self, Struck { victim, hits }: &Struck<'a>, attack: &Attack) -> AtOnce<'a> {
        let mut all = AtOnce::new();
        if let Some(rules) = self.victims.get(*victim) {
            for (place, hit) in hits.iter().enumerate() {
                match attack.is_unblockable {
                    true => Touched::list(rules, place, &hit.side, unshielded(rules, hit).take(1).flatten(), &mut all),
                    false => Touched::list(rules, place, &hit.side, hit.first_parts(), &mut all),
                }
            }
        }
        all
    }

    /// An error for a victim that cannot be hit at all: one that is dead, or that has begun another life since.
    fn is_invulnerable(
        &self,
        victim: ActorId,
        attack: &Attack,
        scene: Scene<'_>,
    ) -> std::result::Result<bool, MissCause> {
        let (state, past) = self.state(victim).zip(self.victims.past(victim)).ok_or(MissCause::NoVictim)?;
        let is_invulnerable = match scene.moment.past_time() {
            _ if state.phase() == HitPhase::Dead => return Err(MissCause::Dead),
            Some(then) if past.had_other_life(then, state.phase()) => return Err(MissCause::Reborn),
            Some(then) => past.exposed_from(then) > then || state.phase() == HitPhase::Recovering,
            None => state.is_invulnerable() || self.dodge_ends(victim, self.time) > self.time,
        };
        Ok(is_invulnerable && !attack.damage.ignores_invulnerability)
    }
}

/// The parts of a hit that are no shields, nearest first. A plain shape is `None`.
fn unshielded<'a>(rules: &Victim, hit: &'a QueryHit) -> impl Iterator<Item = Option<Part<'a>>> {
    let parts = hit.side.parts().iter().map(Some).chain(hit.side.parts().is_empty().then_some(None));
    parts.filter(|part| !rules.rule(hit.side.volume(), part.map(|part| part.name)).blocks)
}

/// Whether a later hit of a query is met at once with the first.
fn is_at_once(first: &QueryHit, later: &QueryHit) -> bool {
    later.distance - first.distance <= AT_ONCE && later.fraction - first.fraction <= AT_ONCE
}

/// Where a query strikes one of the parts that it met first.
fn place_of(scene: Scene<'_>, hit: &QueryHit, touched: Touched<'_>, source: Vec3) -> Option<Place> {
    // The contact that came with the hit is that of the deepest of them, which need not be this one.
    let (is_only, near) = (
        hit.first_parts().all(|it| Some(it.node) == touched.part.map(|part| part.node)),
        if hit.distance > 0.0 { hit.contact.point } else { source },
    );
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

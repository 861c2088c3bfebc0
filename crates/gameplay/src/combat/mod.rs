//! Attacks on victims, worked out from each step's events and touches.
//!
//! Before a step, `playback` tells the world when each move's windows are open. After it, `meetings` lists what each
//! swing touched, and when. `resolve` then plays the hits in order of time, so that a long step gives what many short
//! ones would, and `landing` settles each.

mod action;
mod attack;
mod clock;
mod dealing;
mod hit;
mod landing;
mod meetings;
mod moves;
mod playback;
mod resolve;
#[cfg(feature = "serde")]
mod serde;
mod shields;
mod swing;
mod timing;
mod victim;
mod victims;

use std::collections::BTreeMap;

use hitmask_physics::{ActorId, Error, HitWorld};

use crate::checksum::Checksum;
use crate::error::Result;
use crate::hit_state::HitState;
use action::{Action, Source, SwingId};
use clock::Clock;
use playback::Prepared;
use swing::Strike;
use victims::Victims;

pub use attack::{Attack, Weapon};
pub use hit::{Hit, HitOutcome, Verdict};
pub use moves::{Cue, Move, MoveProgress};
pub use victim::{PartRule, Victim};

/// Turns one world's touches into damage. Call [`update`](Self::update) right after every step.
///
/// A *victim* is an actor that can be hit. A *swing* is one use of an [`Attack`], and hits each victim once. Start one
/// with [`play`](Self::play) for an animated [`Move`], [`start_attack`](Self::start_attack) for a projectile or a
/// hazard, or [`deal`](Self::deal) for a hitscan shot.
///
/// ```
/// # use hitmask_gameplay::*;
/// # use hitmask_physics::*;
/// # groups! { ARROW = 0, ENEMY = 1 }
/// # let mut world = HitWorld::inline();
/// world.report(ARROW, ENEMY);
/// let mut combat = Combat::new(&world);
/// let troll = world.spawn(Actor::fixed().at(Vec3::X).volume(Volume::sphere(0.5, ENEMY)))?;
/// combat.add_victim(&world, troll, HitState::new().with_health(100.0)?)?;
///
/// let arrow = world.spawn(Actor::kinematic().velocity(Vec3::X * 90.0).volume(Volume::sphere(0.02, ARROW).swept()))?;
/// combat.start_attack(&world, arrow, Attack::new(20.0))?;
/// world.step(1.0 / 60.0)?;
/// let hits = combat.update(&world)?;
/// assert_eq!((hits[0].victim, hits[0].damage), (troll, 20.0));
/// # Ok::<(), Error>(())
/// ```
///
/// It is plain data, so for rollback a clone is its snapshot. It forgets what is removed from the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Combat {
    step: u64,
    time: f64,
    /// The world's hash of the steps that combat has seen.
    fingerprint: u64,
    victims: Victims,
    /// The attacks come before the moves.
    actions: BTreeMap<Source, Action>,
    prepared: Option<Prepared>,
    /// Of the actors whose time is not the world's.
    clocks: BTreeMap<ActorId, Clock>,
    reports_evasions: bool,
    reports_clashes: bool,
}

impl Combat {
    /// Combat with no victims or attacks, from the world's present step on.
    pub fn new(world: &HitWorld) -> Self {
        Self {
            step: world.step_count(),
            time: world.time(),
            fingerprint: world.fingerprints()[1],
            victims: Victims::new(world.time()),
            actions: BTreeMap::new(),
            prepared: None,
            clocks: BTreeMap::new(),
            reports_evasions: false,
            reports_clashes: false,
        }
    }

    /// Lets attacks hit this actor, or replaces its state and rules. Attacks pass over actors that are not victims.
    ///
    /// # Errors
    ///
    /// If the actor or a volume with a rule has been removed, or a rule's multiplier is negative or not finite.
    pub fn add_victim(&mut self, world: &HitWorld, actor: ActorId, victim: impl Into<Victim>) -> Result<()> {
        let victim = victim.into();
        if !world.contains(actor) {
            return Err(Error::StaleActor(actor));
        }
        victim.check(world)?;
        self.victims.insert(actor, victim);
        Ok(())
    }

    /// Takes an actor out of combat, and gives back its state. A despawned actor needs no such call.
    ///
    /// If it is added again it starts afresh: the swings that have hit it can hit it again, and it has no hit stop or
    /// time scale.
    pub fn remove_victim(&mut self, actor: ActorId) -> Option<HitState> {
        let victim = self.victims.remove(actor)?;
        self.actions.values_mut().flat_map(|action| &mut action.swings).for_each(|swing| swing.forget(actor));
        self.clocks.remove(&actor);
        Some(victim.state)
    }

    /// The names in a victim's [part rules](Victim::part) that match no part of its trees. Use it to catch typing
    /// mistakes.
    pub fn unmatched_parts<'a>(&'a self, world: &HitWorld, actor: ActorId) -> Vec<&'a str> {
        let Some(victim) = self.victims.get(actor) else { return Vec::new() };
        let trees =
            || world.volumes(actor).chain(victim.volumes.keys().copied()).filter_map(|volume| world.tree(volume));
        let is_part = |name: &str| trees().any(|tree| tree.parts().any(|(node, ..)| tree.name(node) == Some(name)));
        victim.part_names().filter(|name| !is_part(name)).collect()
    }

    /// Sets whether a swing that meets an invulnerable victim lists a [`HitOutcome::Evaded`]: a perfect dodge.
    ///
    /// It is listed once, and no verdict is asked for. The swing still lands if it touches when the invulnerability
    /// ends.
    pub fn report_evasions(&mut self, report: bool) {
        self.reports_evasions = report;
    }

    /// Sets whether two swings whose weapons touch each list a [`HitOutcome::Clashed`], once.
    ///
    /// The weapons' groups must be whitelisted with each other. Each swing goes on, unless its verdict is
    /// [`Verdict::Parry`].
    pub fn report_clashes(&mut self, report: bool) {
        self.reports_clashes = report;
    }

    /// A victim's phase and health.
    pub fn state(&self, actor: ActorId) -> Option<&HitState> {
        Some(&self.victims.get(actor)?.state)
    }

    /// A victim's state, to heal it, hurt it or grant it invulnerability.
    pub fn state_mut(&mut self, actor: ActorId) -> Option<&mut HitState> {
        self.victims.lend(actor)
    }

    /// Every victim, in the order of their handles.
    pub fn victims(&self) -> impl ExactSizeIterator<Item = (ActorId, &HitState)> {
        self.victims.iter().map(|(actor, victim)| (actor, &victim.state))
    }

    /// Starts a swing with the next step, in place of any that this weapon has. It lasts until
    /// [`end_attack`](Self::end_attack) or the weapon's removal.
    ///
    /// It hits what the weapon meets, and what the weapon already overlaps. A weapon that is not swept hits only what
    /// it overlaps at the end of a step.
    ///
    /// # Errors
    ///
    /// If the weapon has been removed, a number of the attack is out of range, or the world's last step has had no
    /// [`update`](Self::update).
    pub fn start_attack(&mut self, world: &HitWorld, weapon: impl Into<Weapon>, attack: Attack) -> Result<()> {
        let strike = Strike { weapon: weapon.into(), attack };
        // The new swing would take an unseen step's touches for its own.
        self.check_lag(world, 0)?;
        strike.check(world)?;
        self.actions.insert(Source::Attack(strike.weapon), Action::attack(strike));
        Ok(())
    }

    /// Ends this weapon's swing, and tells whether it had one.
    pub fn end_attack(&mut self, weapon: impl Into<Weapon>) -> bool {
        self.actions.remove(&Source::Attack(weapon.into())).is_some()
    }

    /// Whether this weapon has a swing from [`start_attack`](Self::start_attack).
    pub fn is_attacking(&self, weapon: impl Into<Weapon>) -> bool {
        self.actions.contains_key(&Source::Attack(weapon.into()))
    }

    /// Lands the hits of the world's last step, and lists them, earliest first. A second call for one step lists none.
    ///
    /// # Errors
    ///
    /// - [`Error::CombatBehind`] if an earlier step had no update.
    /// - [`Error::MovesNotPrepared`] if a move is playing, and the step had no [`prepare`](Self::prepare) with its
    ///   `dt`.
    /// - [`Error::CombatAhead`] if the world was restored and this combat was not.
    ///
    /// Call [`skip_to`](Self::skip_to) to carry on after any of them.
    pub fn update(&mut self, world: &HitWorld) -> Result<Vec<Hit>> {
        self.update_judged(world, |_| Verdict::Land)
    }

    /// Like [`update`](Self::update), but asks before each hit lands. Return `false` to veto it.
    ///
    /// A vetoed victim is left as it was, and that swing does not try it again before its re-hit interval.
    ///
    /// # Errors
    ///
    /// As for [`update`](Self::update).
    pub fn update_with(&mut self, world: &HitWorld, mut allow: impl FnMut(&Hit) -> bool) -> Result<Vec<Hit>> {
        self.update_judged(world, |hit| if allow(hit) { Verdict::Land } else { Verdict::Ignore })
    }

    /// Like [`update`](Self::update), but shows each hit to `judge` before it lands, in order of time.
    ///
    /// The closure may change the hit's [`damage`](Hit::damage) and [`stun`](Hit::stun), and gives a [`Verdict`].
    ///
    /// ```
    /// # use hitmask_gameplay::*;
    /// # let mut world = hitmask_physics::HitWorld::inline();
    /// # let mut combat = Combat::new(&world);
    /// # let (is_parrying, has_poise) = (|_| false, |_| true);
    /// const FIRE: u64 = 1;
    /// world.step(1.0 / 60.0)?;
    /// let hits = combat.update_judged(&world, |hit| {
    ///     if hit.tag == FIRE {
    ///         hit.damage *= 0.5;
    ///     }
    ///     if has_poise(hit.victim) {
    ///         hit.stun = None;
    ///     }
    ///     if is_parrying(hit.victim) { Verdict::Parry } else { Verdict::Land }
    /// })?;
    /// # Ok::<(), hitmask_physics::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `update`, and if `judge` leaves a damage or a stun that is negative or not finite. No hit has then
    /// landed.
    pub fn update_judged(&mut self, world: &HitWorld, mut judge: impl FnMut(&mut Hit) -> Verdict) -> Result<Vec<Hit>> {
        self.check_lag(world, 1)?;
        if world.step_count() == self.step {
            return Ok(Vec::new());
        }
        self.check_prepared(world)?;
        self.victims.set_clock(self.time);
        let meetings = self.meetings(world);
        let hits = self.resolve(world, &meetings, &mut judge)?;
        self.finish(world);
        Ok(hits)
    }

    /// Goes on from the world's present step, and gives up the hits of the steps that were missed.
    pub fn skip_to(&mut self, world: &HitWorld) {
        self.time = self.time.min(world.time());
        self.victims.set_clock(self.time);
        self.victims.check_all_handles(world);
        self.finish(world);
    }

    /// A hash of the whole state, the same on every platform, to compare peers by.
    pub fn checksum(&self) -> u64 {
        Checksum::of(|sum| {
            sum.numbers([self.step, self.time.to_bits()]);
            sum.count(self.victims.iter().len());
            for (actor, victim) in self.victims.iter() {
                sum.numbers([actor.to_bits()]);
                victim.add_to(sum);
            }
            sum.count(self.actions.len());
            for (source, action) in &self.actions {
                source.add_to(sum);
                action.add_to(sum);
            }
            sum.numbers([self.reports_evasions, self.reports_clashes, self.prepared.is_some()].map(u64::from));
            if let Some(prepared) = &self.prepared {
                prepared.add_to(sum);
            }
            for (actor, clock) in &self.clocks {
                sum.numbers([actor.to_bits()]);
                clock.add_to(sum);
            }
        })
    }

    fn check_lag(&self, world: &HitWorld, most: u64) -> Result<()> {
        let ([before_last, all], (combat, world)) = (world.fingerprints(), (self.step, world.step_count()));
        match world.checked_sub(combat) {
            Some(lag) if lag > most => Err(Error::CombatBehind { combat, world }),
            Some(0) if self.fingerprint == all => Ok(()),
            Some(1) if self.fingerprint == before_last => Ok(()),
            // The world has gone back, and may have come as far again by other steps.
            _ => Err(Error::CombatAhead { combat, world }),
        }
    }

    /// The swing and the strike that one of the last step's strokes was for, unless its move has been ended or replaced
    /// since.
    fn stroke(&self, number: usize) -> Option<(SwingId, usize)> {
        let (swing, strike) = *self.prepared.as_ref()?.strokes.get(number)?;
        self.actions.get(&swing.source)?.timeline().map(|_| (swing, strike))
    }

    fn finish(&mut self, world: &HitWorld) {
        self.run_clocks(world);
        (self.step, self.time, self.fingerprint) = (world.step_count(), world.time(), world.fingerprints()[1]);
        self.victims.advance_to(self.time);
        self.victims.forget_removed(world);
        self.actions.retain(|source, action| {
            action.swings.iter_mut().for_each(|swing| swing.forget_removed(world));
            source.is_in(world) && !action.is_over(world.time())
        });
    }
}

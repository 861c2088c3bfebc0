//! Attacks on victims, worked out from each step's events and touches.
//!
//! `meetings` lists what each live attack touched in the step, and when. `resolve` then plays the
//! hits in order of time, so that a long step gives what many short ones would.

mod attack;
mod hit;
mod meetings;
mod resolve;
mod victim;
mod victims;

use std::collections::BTreeMap;

use hitmask_physics::{ActorId, Error, HitWorld};

use crate::checksum::Checksum;
use crate::error::Result;
use crate::hit_state::HitState;
use attack::Swing;
use victims::Victims;

pub use attack::{Attack, Weapon};
pub use hit::{Hit, HitOutcome};
pub use victim::{PartRule, Victim};

/// The victims and the live attacks of one world. Call [`update`](Self::update) right after every step.
///
/// It is plain data: a clone is its snapshot. It forgets what is removed from the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Combat {
    step: u64,
    time: f64,
    /// The world's hash of the steps that combat has seen.
    fingerprint: u64,
    victims: Victims,
    swings: BTreeMap<Weapon, Swing>,
}

impl Combat {
    /// Combat with no victims or attacks, from the world's present step on.
    pub fn new(world: &HitWorld) -> Self {
        Self {
            step: world.step_count(),
            time: world.time(),
            fingerprint: world.fingerprints()[1],
            victims: Victims::new(world.time()),
            swings: BTreeMap::new(),
        }
    }

    /// Lets attacks hit this actor, or replaces its state and rules. Attacks pass over actors that are not victims.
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
    pub fn remove_victim(&mut self, actor: ActorId) -> Option<HitState> {
        Some(self.victims.remove(actor)?.state)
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

    /// Starts a swing with the next step, in place of any that this weapon has. It lasts until ended or removed.
    ///
    /// It hits what the weapon meets, and what the weapon is already in. One that is not swept has to
    /// be still in it at the end of the step.
    pub fn start_attack(&mut self, world: &HitWorld, weapon: impl Into<Weapon>, attack: Attack) -> Result<()> {
        let weapon = weapon.into();
        // The new swing would take an unseen step's touches for its own.
        self.check_lag(world, 0)?;
        weapon.actor(world)?;
        self.swings.insert(weapon, Swing::new(attack)?);
        Ok(())
    }

    /// Ends this weapon's swing, and tells whether it had one.
    pub fn end_attack(&mut self, weapon: impl Into<Weapon>) -> bool {
        self.swings.remove(&weapon.into()).is_some()
    }

    /// Whether this weapon has a swing.
    pub fn is_attacking(&self, weapon: impl Into<Weapon>) -> bool {
        self.swings.contains_key(&weapon.into())
    }

    /// Lands the hits of the world's last step, and lists them, earliest first.
    ///
    /// A second call for one step lists none. If a step was missed, or the world alone was
    /// restored, it is an error until [`skip_to`](Self::skip_to) is called.
    pub fn update(&mut self, world: &HitWorld) -> Result<Vec<Hit>> {
        self.update_with(world, |_| true)
    }

    /// Like [`update`](Self::update), but asks before each hit lands. Return `false` to veto it.
    ///
    /// A vetoed victim is left as it was, and that swing does not try it again before its re-hit interval.
    pub fn update_with(&mut self, world: &HitWorld, allow: impl FnMut(&Hit) -> bool) -> Result<Vec<Hit>> {
        self.check_lag(world, 1)?;
        if world.step_count() == self.step {
            return Ok(Vec::new());
        }
        self.victims.set_clock(self.time);
        let meetings = self.meetings(world);
        let hits = self.resolve(&meetings, allow);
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
            for (weapon, swing) in &self.swings {
                weapon.add_to(sum);
                swing.add_to(sum);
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

    fn finish(&mut self, world: &HitWorld) {
        (self.step, self.time, self.fingerprint) = (world.step_count(), world.time(), world.fingerprints()[1]);
        self.victims.advance_to(self.time);
        self.victims.forget_removed(world);
        self.swings.retain(|weapon, swing| {
            swing.forget_removed(world);
            weapon.actor(world).is_ok()
        });
    }
}

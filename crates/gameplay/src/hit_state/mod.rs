//! The hit-state machine: idle, hit, recovering, dead.
//!
//! It keeps the times at which its phases end rather than counting down, so its answers are the
//! same however often it is asked.

#[cfg(feature = "serde")]
mod serde;

use hitmask_physics::checksum::Checksum;
use hitmask_physics::{Groups, IntoGroups};

use crate::damage::Damage;
use crate::error::{Result, checked_amount, require};
use crate::frame::{Frame, Hits};

const LONG_AGO: f64 = f64::NEG_INFINITY;

/// By this share of a duration, the sum of the steps that are meant to fill it can be off.
pub(crate) const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// The share of a duration after which it counts as over.
///
/// Durations and time steps are both rounded to `f32`, so thirty steps of 1/60 may fall a hair
/// short of 0.5. Shortening the duration by more than those roundings ends it on the step that was meant.
const ALMOST_ALL: f64 = 1.0 - ROUNDING;

/// When a duration that starts at `start` is over.
pub(crate) fn deadline(start: f64, seconds: f32) -> f64 {
    start + f64::from(seconds) * ALMOST_ALL
}

/// Where a victim is in its reaction to a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitPhase {
    /// Free to act.
    Idle,
    /// Stunned. A further hit lands, and starts the stun again.
    Hit,
    /// Invulnerable, after a stun.
    Recovering,
    /// Out of health, or killed. Nothing hits it again.
    Dead,
}

impl std::fmt::Display for HitPhase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Idle => "idle",
            Self::Hit => "hit",
            Self::Recovering => "recovering",
            Self::Dead => "dead",
        })
    }
}

/// One victim's phase, health and invulnerability, as plain data. Durations are simulated seconds.
///
/// Drive it from polled masks with [`react`](Self::react), or hand it to [`Combat`](crate::Combat).
///
/// ```
/// # use hitmask_gameplay::*;
/// # use hitmask_physics::*;
/// let mut state = HitState::new().with_health(30.0)?.with_stun(0.3)?.with_recovery(0.5)?;
/// state.hurt(10.0)?;
/// assert_eq!((state.phase(), state.health()), (HitPhase::Hit, Some(20.0)));
/// state.hurt(25.0)?;
/// assert_eq!(state.phase(), HitPhase::Dead);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct HitState {
    health: Option<f32>,
    full_health: f32,
    stun: f32,
    recovery: f32,
    dead: bool,
    now: f64,
    stunned_until: f64,
    recovering_until: f64,
    granted_until: f64,
    /// The step of the last frame, and the groups whose edges have been taken from it.
    seen: Option<(u64, Groups)>,
    /// Groups that entered during invulnerability and have not left.
    waiting: Groups,
}

impl Default for HitState {
    fn default() -> Self {
        Self::new()
    }
}

impl HitState {
    /// An idle victim with no health, stun or recovery: every hit lands, and none kills.
    pub fn new() -> Self {
        Self {
            health: None,
            full_health: 0.0,
            stun: 0.0,
            recovery: 0.0,
            dead: false,
            now: 0.0,
            stunned_until: LONG_AGO,
            recovering_until: LONG_AGO,
            granted_until: LONG_AGO,
            seen: None,
            waiting: Groups::empty(),
        }
    }

    /// Gives it this much health, above zero, which is also the most that it can be healed to.
    ///
    /// # Errors
    ///
    /// If it is not finite and above zero.
    pub fn with_health(self, health: f32) -> Result<Self> {
        require(health.is_finite() && health > 0.0, health, "the health", "finite and above zero")?;
        Ok(Self { health: Some(health), full_health: health, ..self })
    }

    /// Sets how long a hit keeps it in [`HitPhase::Hit`].
    ///
    /// # Errors
    ///
    /// If `seconds` is negative or not finite.
    pub fn with_stun(self, seconds: f32) -> Result<Self> {
        Ok(Self { stun: checked_amount(seconds, "the stun")?, ..self })
    }

    /// Sets how long it is in [`HitPhase::Recovering`] after a stun.
    ///
    /// # Errors
    ///
    /// If `seconds` is negative or not finite.
    pub fn with_recovery(self, seconds: f32) -> Result<Self> {
        Ok(Self { recovery: checked_amount(seconds, "the recovery")?, ..self })
    }

    /// The phase, as of the last update.
    pub fn phase(&self) -> HitPhase {
        if self.dead {
            HitPhase::Dead
        } else if self.now < self.stunned_until {
            HitPhase::Hit
        } else if self.now < self.recovering_until {
            HitPhase::Recovering
        } else {
            HitPhase::Idle
        }
    }

    /// The health that is left, never below zero. `None` for a victim that has none to lose.
    pub fn health(&self) -> Option<f32> {
        self.health
    }

    /// The health that it began with. `None` for a victim that has none to lose.
    #[doc(alias = "max_health")]
    pub fn full_health(&self) -> Option<f32> {
        self.health.map(|_| self.full_health)
    }

    /// The seconds until its stun ends. Zero unless it is in [`HitPhase::Hit`].
    pub fn stun_left(&self) -> f32 {
        if self.dead { 0.0 } else { (self.stunned_until - self.now).max(0.0) as f32 }
    }

    /// The seconds until its recovery and any grant of invulnerability have ended. Zero unless it is invulnerable now.
    pub fn invulnerability_left(&self) -> f32 {
        self.open_to(Damage::new(0.0), self.now).map_or(0.0, |time| (time - self.now) as f32)
    }

    /// Whether it is recovering, or has been granted invulnerability.
    pub fn is_invulnerable(&self) -> bool {
        self.now < self.granted_until || self.phase() == HitPhase::Recovering
    }

    /// Grants invulnerability from the last update on, in any phase: a dodge roll.
    ///
    /// It replaces an earlier grant, so zero ends one. `f32::INFINITY` lasts until it is replaced.
    ///
    /// # Errors
    ///
    /// If `seconds` is negative or NaN.
    pub fn set_invulnerable_for(&mut self, seconds: f32) -> Result<()> {
        let seconds = require(seconds >= 0.0, seconds, "the invulnerability", "zero or more")?;
        self.granted_until = deadline(self.now, seconds);
        Ok(())
    }

    /// Moves on to the frame's time, and takes a hit if any of these groups has entered. Tells whether one landed.
    ///
    /// Groups that enter during invulnerability land when it ends, if they still touch. Call it for
    /// every polled frame, once for each kind of damage; the same frame and groups never hit twice.
    /// Masks do not count, so two arrows between two polls are one hit.
    ///
    /// # Errors
    ///
    /// If the damage or its stun is negative or not finite.
    pub fn react(&mut self, hits: Hits<'_>, groups: impl IntoGroups, damage: impl Into<Damage>) -> Result<bool> {
        let (groups, damage) = (groups.into_groups(), damage.into().checked()?);
        self.update(hits.frame());
        let taken = self.seen.map_or(Groups::empty(), |(_, taken)| taken);
        self.seen = Some((hits.frame().step(), taken | groups));

        let striking = ((hits.entered_mask() - taken) | (self.waiting & hits.touching_mask())) & groups;
        let landed = !striking.is_empty() && self.hurt(damage)?;
        self.waiting -= groups;
        if !landed {
            self.waiting |= striking & hits.touching_mask();
        }
        Ok(landed)
    }

    /// Moves on to the frame's time and takes no hit, for a game that picks or vetoes hits itself and calls
    /// [`hurt`](Self::hurt).
    pub fn update(&mut self, frame: &Frame) {
        if self.seen.is_none() || frame.time() < self.now {
            self.set_clock(frame.time() - frame.elapsed());
        }
        self.advance_to(frame.time());
        if self.seen.is_none_or(|(step, _)| step != frame.step()) {
            self.seen = Some((frame.step(), Groups::empty()));
        }
    }

    /// Deals damage now, as from a fall or a hitscan shot. Tells whether it landed.
    ///
    /// # Errors
    ///
    /// If the damage or its stun is negative or not finite.
    pub fn hurt(&mut self, damage: impl Into<Damage>) -> Result<bool> {
        let damage = damage.into().checked()?;
        let lands = self.open_to(damage, self.now) == Some(self.now);
        if lands {
            self.take(damage);
        }
        Ok(lands)
    }

    /// Gives back health, up to what it began with. The dead stay dead: give them a new state.
    ///
    /// # Errors
    ///
    /// If the amount is negative or not finite.
    pub fn heal(&mut self, amount: f32) -> Result<()> {
        let amount = checked_amount(amount, "the healing")?;
        if !self.dead {
            self.health = self.health.map(|health| (health + amount).min(self.full_health));
        }
        Ok(())
    }

    /// Makes it dead, whatever its health or invulnerability.
    pub fn kill(&mut self) {
        self.dead = true;
        self.health = self.health.map(|_| 0.0);
    }

    /// A hash of the whole state, the same on every platform.
    pub fn checksum(&self) -> u64 {
        Checksum::of(|sum| {
            sum.add(self.health).add([self.full_health, self.stun, self.recovery]);
            sum.add([self.now, self.stunned_until, self.recovering_until, self.granted_until]);
            sum.add(self.dead).add(self.waiting).add(self.seen);
        })
    }

    /// Resets its clock to `time`, and leaves each phase as long to run as it had.
    pub(crate) fn set_clock(&mut self, time: f64) {
        if time != self.now {
            for end in [&mut self.stunned_until, &mut self.recovering_until, &mut self.granted_until] {
                *end = time + (*end - self.now);
            }
            self.now = time;
        }
    }

    pub(crate) fn advance_to(&mut self, time: f64) {
        self.now = time;
    }

    /// Ends a stun that has no more than these seconds left. One that began within a step and is meant to end with a
    /// later one is out by more than its own rounding.
    #[inline]
    pub(crate) fn end_stun_within(&mut self, seconds: f64) {
        let left = self.stunned_until - self.now;
        if 0.0 < left && left <= seconds {
            (self.stunned_until, self.recovering_until) =
                (self.now, self.now + (self.recovering_until - self.stunned_until));
        }
    }

    /// Counts its stun, and the recovery after that, from so many seconds earlier.
    pub(crate) fn backdate_stun(&mut self, seconds: f64) {
        self.stunned_until -= seconds;
        self.recovering_until -= seconds;
    }

    /// If no time of it is running, makes it count from zero as a new state does, and returns true.
    pub(crate) fn forget_time_if_settled(&mut self) -> bool {
        let mut ends = [&mut self.stunned_until, &mut self.recovering_until, &mut self.granted_until];
        let is_settled = ends.iter().all(|end| **end <= self.now || end.is_infinite());
        if is_settled {
            ends.iter_mut().filter(|end| end.is_finite()).for_each(|end| **end = LONG_AGO);
            self.now = 0.0;
        }
        is_settled
    }

    /// When its stun ends, which may be long ago.
    pub(crate) fn stunned_until(&self) -> f64 {
        self.stunned_until
    }

    /// When the recovery after that ends.
    pub(crate) fn recovering_until(&self) -> f64 {
        self.recovering_until
    }

    /// The first moment from `time` on at which it is not recovering.
    pub(crate) fn recovered_from(&self, time: f64) -> f64 {
        if (self.stunned_until..self.recovering_until).contains(&time) { self.recovering_until } else { time }
    }

    /// When its grant of invulnerability ends, which may be long ago.
    pub(crate) fn granted_until(&self) -> f64 {
        self.granted_until
    }

    /// Whether it is recovering, or will be once its stun ends.
    pub(crate) fn has_recovery_ahead(&self) -> bool {
        self.now.max(self.stunned_until) < self.recovering_until
    }

    /// Whether it is recovering at this time, or else when its grant of invulnerability runs out after it.
    fn recovery_delays(&self, time: f64) -> bool {
        (self.stunned_until..self.recovering_until).contains(&time.max(self.granted_until))
    }

    /// For how long this damage would stun it, if it stuns.
    pub(crate) fn stun_by(&self, damage: Damage) -> Option<f32> {
        damage.stuns.then(|| damage.stun_seconds.unwrap_or(self.stun))
    }

    /// The first moment from `time` on at which this damage would land, if nothing else lands before.
    pub(crate) fn open_to(&self, damage: Damage, time: f64) -> Option<f64> {
        if self.dead || damage.ignores_invulnerability {
            return (!self.dead).then_some(time);
        }
        Some(if self.recovery_delays(time) { self.recovering_until } else { time.max(self.granted_until) })
    }

    /// Whether this much would kill. Ten hits of 0.1 take a health of 1, whichever way they round.
    pub(crate) fn would_die_of(&self, amount: f32) -> bool {
        let rounding = (self.full_health * 1e-6).min(amount * 1e-3);
        self.health.is_some_and(|health| health - amount <= rounding)
    }

    pub(crate) fn take(&mut self, damage: Damage) {
        if self.would_die_of(damage.amount) {
            return self.kill();
        }
        self.health = self.health.map(|health| health - damage.amount);
        if let Some(seconds) = self.stun_by(damage) {
            self.stunned_until = deadline(self.now, seconds);
            self.recovering_until = deadline(self.stunned_until, self.recovery);
        }
    }
}

//! The stored form of a hit state.
//!
//! It holds how long each phase has left, and no time of any world. So a loaded state counts from zero, as a new one
//! does, and takes on the clock of the first frame or `Combat` that it meets.

use hitmask_physics::serde::{Loaded, Versioned};
use hitmask_physics::{Groups, stored_as};
use serde::{Deserialize, Serialize};

use super::{ALMOST_ALL, HitState, LONG_AGO};
use crate::error::require;

stored_as!(HitState: StoredHitState as Versioned);

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "HitState", default, deny_unknown_fields)]
struct StoredHitState {
    /// Where only one of these two is given, the health is full.
    health: Option<f32>,
    full_health: Option<f32>,
    stun: f32,
    recovery: f32,
    dead: bool,
    stun_left: f64,
    /// After the stun. Where it is left out, a whole recovery follows a stun.
    recovery_left: Option<f64>,
    /// What is left of a grant of invulnerability.
    invulnerable_for: f64,
    /// A grant with no end, since JSON has no infinity.
    invulnerable_forever: bool,
    /// Groups that entered during invulnerability and have not left.
    waiting: Groups,
}

impl StoredHitState {
    fn of(state: &HitState) -> Self {
        let (now, invulnerable_forever) = (state.now, state.granted_until == f64::INFINITY);
        Self {
            health: state.health(),
            full_health: state.full_health(),
            stun: state.stun,
            recovery: state.recovery,
            dead: state.dead,
            stun_left: duration_between(now, state.stunned_until),
            recovery_left: Some(duration_between(now.max(state.stunned_until), state.recovering_until)),
            invulnerable_for: if invulnerable_forever { 0.0 } else { duration_between(now, state.granted_until) },
            invulnerable_forever,
            waiting: state.waiting,
        }
    }

    fn load(self) -> Loaded<HitState> {
        let mut state = self.load_health()?.with_stun(self.stun)?.with_recovery(self.recovery)?;
        let whole_recovery = if self.stun_left > 0.0 { self.recovery.into() } else { 0.0 };
        let stunned_until = end_of(self.stun_left, "stun_left")?;
        let recovering_until = stunned_until + end_of(self.recovery_left.unwrap_or(whole_recovery), "recovery_left")?;
        let granted_until = end_of(self.invulnerable_for, "invulnerable_for")?;
        let granted_until = if self.invulnerable_forever { f64::INFINITY } else { granted_until };
        // A phase with nothing left is as one that never began.
        [state.stunned_until, state.recovering_until, state.granted_until] =
            [stunned_until, recovering_until, granted_until].map(|end| if end > 0.0 { end } else { LONG_AGO });
        state.waiting = self.waiting;
        Ok(state)
    }

    /// A state that has only its health, and is dead or alive.
    fn load_health(&self) -> Loaded<HitState> {
        let Some(full) = self.full_health.or(self.health) else {
            return Ok(HitState { dead: self.dead, ..HitState::new() });
        };
        let state = HitState::new().with_health(full)?;
        let health = self.health.unwrap_or(if self.dead { 0.0 } else { full });
        if self.dead {
            require(health == 0.0, health, "the health", "zero for the dead")?;
        } else {
            require(health > 0.0, health, "the health", "above zero for the living")?;
            require(health <= full, health, "the health", "no more than the full health")?;
        }
        Ok(HitState { health: Some(health), dead: self.dead, ..state })
    }
}

/// The duration that starts at `start` and is over at `end`, or zero. It undoes [`deadline`](super::deadline).
fn duration_between(start: f64, end: f64) -> f64 {
    (end - start).max(0.0) / ALMOST_ALL
}

/// When a stored duration that starts at time zero is over.
fn end_of(seconds: f64, key: &str) -> Loaded<f64> {
    if seconds.is_finite() && seconds >= 0.0 {
        Ok(seconds * ALMOST_ALL)
    } else {
        Err(format!("`{key}` must be finite and not negative, but is {seconds}").into())
    }
}

//! What a late hit needs to know of its victim: when its present life began, and when it had been granted
//! invulnerability.

use std::ops::Range;

use smallvec::SmallVec;

use crate::hit_state::HitPhase;

/// All its times are the world's.
#[derive(Clone)]
pub(super) struct VictimsPast {
    /// `None` in its first life.
    reborn_at: Option<f64>,
    /// As it was last seen.
    was_dead: bool,
    /// In order. The last may still be running.
    grants: SmallVec<[Range<f64>; 2]>,
}

impl VictimsPast {
    pub fn new(reborn_at: Option<f64>) -> Self {
        Self { reborn_at, was_dead: false, grants: SmallVec::new() }
    }

    /// A victim that was dead and is not has begun a new life.
    pub fn note_phase(&mut self, phase: HitPhase, now: f64) {
        if std::mem::replace(&mut self.was_dead, phase == HitPhase::Dead) && phase != HitPhase::Dead {
            self.reborn_at = Some(now);
        }
    }

    /// Notes when its present grant ends, if it has one. Those that ended before the `horizon` may be forgotten.
    pub fn note_grant(&mut self, now: f64, until: f64, horizon: impl FnOnce() -> f64) {
        match self.grants.last_mut() {
            Some(running) if running.end > now => running.end = until.max(now),
            _ if until > now => {
                let horizon = horizon();
                self.grants.retain(|grant| grant.end >= horizon);
                self.grants.push(now..until);
            }
            _ => {}
        }
    }

    /// Whether the victim that is in this phase now had another life then.
    pub fn had_other_life(&self, then: f64, phase: HitPhase) -> bool {
        (self.was_dead && phase != HitPhase::Dead) || self.reborn_at.is_some_and(|time| then <= time)
    }

    pub fn was_granted(&self, then: f64) -> bool {
        self.grants.iter().any(|grant| grant.contains(&then))
    }
}

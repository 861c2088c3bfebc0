//! What a late hit needs to know of its victim: when its present life began, and when it had been granted
//! invulnerability.

use std::ops::Range;

use hitmask_physics::HitWorld;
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
    /// The invulnerable spans of its moves, as far as they have been played.
    dodges: Vec<Range<f64>>,
}

/// The earliest time that a late hit can be of.
pub(super) fn horizon(world: &HitWorld) -> f64 {
    world.past(0.0).map_or(world.time(), |earliest| earliest.seconds())
}

impl VictimsPast {
    pub fn new(reborn_at: Option<f64>) -> Self {
        Self { reborn_at, was_dead: false, grants: SmallVec::new(), dodges: Vec::new() }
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

    pub fn note_dodge(&mut self, span: Range<f64>, horizon: f64) {
        self.dodges.retain(|dodge| dodge.end >= horizon);
        match self.dodges.last_mut().filter(|last| (last.start..=last.end).contains(&span.start)) {
            Some(last) => last.end = last.end.max(span.end),
            None => self.dodges.push(span),
        }
    }

    /// The first time from `then` on at which neither a grant nor a move made it invulnerable.
    pub fn exposed_from(&self, mut then: f64) -> f64 {
        while let Some(span) = self.grants.iter().chain(&self.dodges).find(|span| span.contains(&then)) {
            then = span.end;
        }
        then
    }
}

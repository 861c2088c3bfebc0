//! The spans of a move: stretches of its time in which its actor evades, guards, has armour or can cancel it.

use std::ops::Range;

use hitmask_physics::checksum::{Checksum, Summed};
use hitmask_physics::rapier3d::na::ComplexField;
use hitmask_physics::{ActorId, HitWorld, IntoVec3, Quat, Vec3};

use super::edges::EDGE;
use super::landing::absorbed;
use super::{Combat, Hit, HitOutcome};
use crate::error::{Result, checked_direction, require};

/// Blocks or parries what comes from within an arc, during a [span of a move](crate::Move::guard).
///
/// The arc lies around the actor's Y axis, and is centred on its +Z. For a [2D](HitWorld::is_2d) actor it lies in the
/// plane, and is centred on its +X. An attack comes from its
/// [source](crate::Attack::from_point), or, if it flies, from where it is flying from. An
/// [unblockable](crate::Attack::unblockable) one passes, and so does a hazard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Guard {
    pub(super) parries: bool,
    pub(super) arc: f32,
    pub(super) facing: Option<Vec3>,
}

impl Guard {
    /// Makes each hit a [block](HitOutcome::Blocked). `arc` is the whole angle in radians, so `PI` is all of the front.
    pub fn block(arc: f32) -> Self {
        Self { parries: false, arc, facing: None }
    }

    /// Makes each hit a [parry](HitOutcome::Parried), which also ends the attacker's move.
    pub fn parry(arc: f32) -> Self {
        Self { parries: true, ..Self::block(arc) }
    }

    /// Centres the arc on this direction in the actor's frame, in place of its front.
    pub fn facing(self, direction: impl IntoVec3) -> Self {
        Self { facing: Some(direction.into_vec3()), ..self }
    }

    pub(super) fn check(self) -> Result<()> {
        let is_arc = self.arc > 0.0 && self.arc <= std::f32::consts::TAU + 1e-3;
        require(is_arc, self.arc, "a guard's arc", "above zero and at most a full turn, in radians")?;
        self.facing.map_or(Ok(()), |facing| checked_direction(facing, "a guard's direction").map(drop))
    }

    /// Its direction must have a part in the plane of its arc, which depends on who guards.
    pub(super) fn check_for(self, world: &HitWorld, actor: ActorId) -> Result<()> {
        let Some(facing) = self.facing else { return Ok(()) };
        checked_direction(in_arcs_plane(facing, world.is_2d(actor)), "the level part of a guard's direction").map(drop)
    }

    /// For a direction in the actor's frame. Only a full turn covers what comes from straight above.
    fn covers(self, direction: Vec3, is_2d: bool) -> bool {
        let facing = self.facing.unwrap_or(if is_2d { Vec3::X } else { Vec3::Z });
        let [facing, direction] = [facing, direction].map(|it| in_arcs_plane(it, is_2d).as_dvec3().try_normalize());
        // Simba's cosine is the one that `enhanced-determinism` makes the same on every platform.
        let least = ComplexField::cos(f64::from(self.arc) / 2.0);
        self.arc >= std::f32::consts::TAU || facing.zip(direction).is_some_and(|(a, b)| a.dot(b) >= least)
    }
}

fn in_arcs_plane(direction: Vec3, is_2d: bool) -> Vec3 {
    if is_2d { direction.with_z(0.0) } else { direction.with_y(0.0) }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Span {
    pub seconds: Range<f32>,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    Invulnerable,
    Guard(Guard),
    Armour,
    /// A queued move may take over.
    Cancel {
        needs_hit: bool,
    },
}

/// Whether a span of the world's time holds an instant. What is a hair before an edge counts as on it.
pub(super) fn holds(span: &Range<f64>, time: f64) -> bool {
    span.contains(&(time + EDGE))
}

impl Combat {
    /// The spans of an actor's move, in the world's time from this step on, if nothing retimes or ends it first.
    pub(super) fn spans(&self, actor: ActorId) -> impl Iterator<Item = (Range<f64>, Effect)> + Clone {
        let scripted =
            self.move_of(actor).and_then(|(action, playing)| Some((action, playing, playing.script.as_ref()?)));
        scripted.into_iter().flat_map(move |(action, playing, script)| {
            let (plan, cut_off) = (self.plan_of(actor, playing), action.cut_off());
            let when = move |time: f32| plan.reaches(time).min(cut_off);
            script.spans.iter().map(move |span| (when(span.seconds.start)..when(span.seconds.end), span.effect))
        })
    }

    /// The first time from this one on at which an actor's move does not make it invulnerable.
    pub(super) fn dodge_ends(&self, actor: ActorId, mut time: f64) -> f64 {
        let dodges = self.spans(actor).filter(|(_, effect)| *effect == Effect::Invulnerable);
        while let Some((span, _)) = dodges.clone().find(|(span, _)| holds(span, time)) {
            time = span.end;
        }
        time
    }

    /// What the guards and the armour of its victim's move make of a hit.
    ///
    /// `approach` gives the victim's rotation and the direction that the attack comes from. It is `None` for an attack
    /// that passes guards.
    pub(super) fn defend(&self, world: &HitWorld, mut hit: Hit, approach: impl Fn() -> Option<(Quat, Vec3)>) -> Hit {
        let (time, victim) = (hit.time, hit.victim);
        let covers = |guard: Guard| {
            approach().is_some_and(|(turn, way)| guard.covers(turn.inverse() * way, world.is_2d(victim)))
        };
        for (_, effect) in self.spans(victim).filter(|(span, _)| holds(span, time)) {
            match effect {
                Effect::Armour => hit.stun = None,
                Effect::Guard(guard) if covers(guard) => {
                    let parries = guard.parries || hit.outcome == HitOutcome::Parried;
                    hit = Hit {
                        outcome: if parries { HitOutcome::Parried } else { HitOutcome::Blocked },
                        ..absorbed(hit)
                    };
                }
                Effect::Guard(_) | Effect::Invulnerable | Effect::Cancel { .. } => {}
            }
        }
        hit
    }
}

impl Summed for Span {
    fn add_to(&self, sum: &mut Checksum) {
        sum.add([self.seconds.start, self.seconds.end]);
        match self.effect {
            Effect::Invulnerable => sum.add(0u8),
            Effect::Guard(Guard { parries, arc, facing }) => sum.add(1u8).add(parries).add(arc).add(facing),
            Effect::Armour => sum.add(2u8),
            Effect::Cancel { needs_hit } => sum.add(3u8).add(needs_hit),
        };
    }
}

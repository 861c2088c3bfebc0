//! What the player and the enemies share: a place, a hit state, and walking.

use hitmask::prelude::*;
use hitmask::rapier3d::control::KinematicCharacterController;
use hitmask::rapier3d::geometry::Capsule;
use hitmask::{Hit, HitOutcome, Hits};

use super::moves::ROLL;
use super::{Blow, Cause, Change, Report, Result, TICK};

/// The capsule that walks, from the feet up.
pub const RADIUS: f32 = 0.35;
pub const HALF_LENGTH: f32 = 0.45;
pub const WAIST: Vec3 = Vec3::new(0.0, RADIUS + HALF_LENGTH, 0.0);

/// How long a hit holds a fighter still, in seconds.
pub const HIT_STOP: f32 = 0.05;

pub struct Fighter {
    pub name: String,
    pub actor: ActorId,
    /// A copy of the one in `Combat`, taken after each step.
    pub state: HitState,
    /// Where its feet are, or its centre if rapier moves it. It faces +Z.
    pub pose: Pose3,
    /// Seconds since the last hit that landed.
    pub since_hit: f32,
    /// The part that it struck.
    pub struck_part: Option<String>,
}

impl Fighter {
    pub fn spawn(world: &mut HitWorld, name: &str, actor: Actor, state: HitState) -> Result<Self> {
        let actor = world.spawn(actor)?;
        let pose = world.pose(actor).unwrap_or_default();
        Ok(Self { name: name.to_owned(), actor, state, pose, since_hit: f32::INFINITY, struck_part: None })
    }

    pub fn place(&self) -> Vec3 {
        self.pose.translation
    }

    pub fn forward(&self) -> Vec3 {
        self.pose.rotation * Vec3::Z
    }

    pub fn health(&self) -> f32 {
        self.state.health().unwrap_or(0.0)
    }

    /// The share of its health that is left, from 0 to 1.
    pub fn health_share(&self) -> f32 {
        self.state.full_health().map_or(0.0, |full| self.health() / full)
    }

    pub fn is_alive(&self) -> bool {
        self.state.phase() != HitPhase::Dead
    }

    pub fn can_act(&self) -> bool {
        matches!(self.state.phase(), HitPhase::Idle | HitPhase::Recovering)
    }

    /// Turns this share of the way towards a direction on the ground.
    pub fn turn(&mut self, direction: Vec3, share: f32) {
        if direction.with_y(0.0) != Vec3::ZERO {
            let wanted = Quat::from_rotation_y(direction.x.atan2(direction.z));
            self.pose.rotation = self.pose.rotation.slerp(wanted, share).normalize();
        }
    }

    /// Moves it with rapier's character controller, sliding along whatever blocks. That takes the root motion of its
    /// `tree` too.
    pub fn walk(&mut self, world: &mut HitWorld, tree: VolumeId, velocity: Vec3) -> Result {
        let wanted = (velocity - Vec3::Y) * TICK + world.root_motion(tree).unwrap_or_default();
        let (blockers, capsule) = (world.query_filter(self.actor)?, Capsule::new_y(HALF_LENGTH, RADIUS));
        let from = Pose3::from_translation(self.place() + WAIST);
        let controller = KinematicCharacterController::default();
        self.pose.translation +=
            controller.move_shape(TICK, &blockers.queries(), &capsule, &from, wanted, |_| {}).translation;
        drop(blockers);
        world.move_to(self.actor, self.pose)
    }

    /// Notes what a tick did to it, and reports a blow or a change of phase with the mask that caused it.
    pub fn note_tick(&mut self, combat: &Combat, landed: &[Hit], hits: Hits<'_>, harmful: Groups) -> Option<Report> {
        let (from, actor) = (self.state.phase(), self.actor);
        self.state = combat.state(actor).unwrap_or(&self.state).clone();
        self.since_hit += TICK;
        // Two hits that land in one step show as one blow. An evasion is told of only if it is a dodge.
        let taken = || {
            landed.iter().filter(|hit| {
                hit.victim == actor
                    && (hit.outcome != HitOutcome::Evaded || hit.victim_move.is_some_and(|it| it.tag == ROLL))
            })
        };
        let blow = taken().next().map(|hit| Blow {
            victim: actor,
            outcome: hit.outcome,
            part: hit.part.clone(),
            point: hit.contact.map_or(self.place(), |contact| contact.point),
            damage: taken().map(|hit| hit.damage).sum(),
            health: self.health(),
        });
        if let Some(blow) = blow.as_ref().filter(|blow| blow.damage > 0.0) {
            (self.since_hit, self.struck_part) = (0.0, blow.part.clone());
        }
        let cause = match blow {
            Some(_) if hits.entered(harmful) => Cause::Entered(hits.entered_mask()),
            Some(_) => Cause::Touching(hits.touching_mask()),
            None => Cause::Timer(hits.touching_mask()),
        };
        let to = self.state.phase();
        (blow.is_some() || to != from).then(|| Report {
            who: self.name.clone(),
            change: Change::Phase { from, to, blow },
            cause,
        })
    }
}

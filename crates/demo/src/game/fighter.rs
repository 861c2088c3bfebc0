//! What the player and the enemies share: a place, a hit state, and walking.

use hitmask::Hits;
use hitmask::prelude::*;
use hitmask::rapier3d::control::KinematicCharacterController;
use hitmask::rapier3d::geometry::Capsule;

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
    /// The player's is driven by polled masks. An enemy's is a copy of the one in `Combat`, taken after each step.
    pub state: HitState,
    /// Where its feet are, or its centre if rapier moves it. It faces +Z.
    pub pose: Pose3,
    /// Seconds since the last hit that landed.
    pub since_hit: f32,
    /// The part that it struck.
    pub struck_part: Option<String>,
    /// The velocity of a stagger, which dies away.
    pub shove: Vec3,
}

impl Fighter {
    pub fn spawn(world: &mut HitWorld, name: &str, actor: Actor, state: HitState) -> Result<Self> {
        let actor = world.spawn(actor)?;
        let pose = world.pose(actor).unwrap_or_default();
        Ok(Self {
            name: name.to_owned(),
            actor,
            state,
            pose,
            since_hit: f32::INFINITY,
            struck_part: None,
            shove: Vec3::ZERO,
        })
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

    /// Moves `pose` with rapier's character controller, sliding along whatever blocks.
    pub fn walk(&mut self, world: &HitWorld, velocity: Vec3) -> Result {
        let wanted = (velocity + self.shove - Vec3::Y) * TICK;
        self.shove *= 0.86;
        let (blockers, capsule) = (world.query_filter(self.actor)?, Capsule::new_y(HALF_LENGTH, RADIUS));
        let from = Pose3::from_translation(self.place() + WAIST);
        let controller = KinematicCharacterController::default();
        self.pose.translation +=
            controller.move_shape(TICK, &blockers.queries(), &capsule, &from, wanted, |_| {}).translation;
        Ok(())
    }

    /// Notes what a tick did to it, and reports a blow or a change of phase with the mask that caused it.
    pub fn note_tick(&mut self, from: HitPhase, blow: Option<Blow>, hits: Hits<'_>, harmful: Groups) -> Option<Report> {
        self.since_hit += TICK;
        if let Some(blow) = &blow {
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

    /// Staggers away from a point.
    pub fn shove_from(&mut self, point: Vec3, speed: f32) {
        self.shove = (self.place() - point).with_y(0.0).normalize_or(-self.forward()) * speed;
    }
}

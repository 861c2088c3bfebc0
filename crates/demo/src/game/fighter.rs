//! What the player and the enemies share: a place, a hit state, and walking.

use hitmask::prelude::*;
use hitmask::rapier3d::control::KinematicCharacterController;
use hitmask::rapier3d::geometry::Capsule;
use hitmask::{Frame, Hits};

use super::{Blow, Cause, Change, Report, Result, TICK};

/// The capsule that walks, from the feet up.
pub const RADIUS: f32 = 0.35;
pub const HALF_LENGTH: f32 = 0.45;
pub const WAIST: Vec3 = Vec3::new(0.0, RADIUS + HALF_LENGTH, 0.0);

/// Longer than a swing, so that a blade which leaves an arm and enters the chest hurts once.
const GRACE: f32 = 0.25;

pub struct Fighter {
    pub name: String,
    pub actor: ActorId,
    pub state: HitState,
    pub full_health: f32,
    /// Where its feet are, or its centre if rapier moves it. It faces +Z.
    pub pose: Pose3,
    /// Seconds since the last hit that landed.
    pub since_hit: f32,
    /// The parts that the last strike met, and where.
    pub struck_parts: Vec<String>,
    pub struck_at: Vec3,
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
            full_health: state.health().unwrap_or(0.0),
            state,
            pose,
            since_hit: f32::INFINITY,
            struck_parts: Vec::new(),
            struck_at: pose.translation,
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

    /// Takes any hit that the polled masks show, double on the head, and tells whether one landed.
    pub fn react(&mut self, frame: &Frame, harmful: Groups, damage: f32, reports: &mut Vec<Report>) -> Result<bool> {
        let (hits, from) = (frame.hits(self.actor), self.state.phase());
        self.note_strike(hits, harmful);
        let head = self.struck_parts.iter().find(|part| part.to_lowercase().contains("head"));
        let (part, damage) =
            (head.or(self.struck_parts.first()).cloned(), if head.is_some() { 2.0 * damage } else { damage });
        let landed = self.state.react(hits, harmful, damage)?;

        self.since_hit = if landed { 0.0 } else { self.since_hit + TICK };
        if landed {
            self.state.set_invulnerable_for(GRACE)?;
        }
        let cause = match landed {
            true if hits.entered(harmful) => Cause::Entered(hits.entered_mask()),
            true => Cause::Touching(hits.touching_mask()),
            false => Cause::Timer(hits.touching_mask()),
        };
        let to = self.state.phase();
        if landed || to != from {
            let blow =
                landed.then(|| Blow { victim: self.actor, part, point: self.struck_at, damage, health: self.health() });
            reports.push(Report { who: self.name.clone(), change: Change::Phase { from, to, blow }, cause });
        }
        Ok(landed)
    }

    /// Staggers away from a point.
    pub fn shove_from(&mut self, point: Vec3, speed: f32) {
        self.shove = (self.place() - point).with_y(0.0).normalize_or(-self.forward()) * speed;
    }

    /// Masks say that it was struck. The frame's events say where.
    fn note_strike(&mut self, hits: Hits<'_>, harmful: Groups) {
        let strike = hits.found().find(|touch| touch.other().groups().intersects(harmful));
        if let Some(touch) = strike.filter(|_| self.since_hit > GRACE) {
            self.struck_parts = touch.mine().parts().names().map(str::to_owned).collect();
            self.struck_at = touch.contact().map_or(self.place(), |contact| contact.point);
        }
    }
}

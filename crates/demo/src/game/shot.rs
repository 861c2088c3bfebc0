//! Arrows and fireballs.

use hitmask::Frame;
use hitmask::prelude::*;

use super::groups::*;
use super::{Result, TICK};

#[derive(Clone, Copy, PartialEq)]
pub enum ShotKind {
    Arrow,
    Fireball,
}

pub struct Shot {
    pub kind: ShotKind,
    pub actor: ActorId,
    seconds_left: f32,
}

impl Shot {
    /// It flies further in a step than a wall is thick, so it has to be swept.
    pub fn arrow(world: &mut HitWorld, archer: ActorId, from: Vec3, target: Vec3) -> Result<Self> {
        let tip = Volume::sphere(0.07, PLAYER_SKILL).stopped_by(OBSTACLE | GROUND | MONSTER_DYNAMIC);
        let actor = Actor::kinematic().at(from).velocity((target - from).normalize_or(Vec3::Z) * 40.0);
        Ok(Self { kind: ShotKind::Arrow, actor: world.spawn(actor.owner(archer).volume(tip))?, seconds_left: 1.0 })
    }

    pub fn fireball(world: &mut HitWorld, plant: ActorId, from: Vec3, target: Vec3) -> Result<Self> {
        let ball = Volume::sphere(0.2, MONSTER_SKILL).stopped_by(OBSTACLE | GROUND | PLAYER_SKILL);
        let actor = Actor::kinematic().at(from).velocity((target - from).normalize_or(Vec3::Z) * 4.5);
        Ok(Self { kind: ShotKind::Fireball, actor: world.spawn(actor.owner(plant).volume(ball))?, seconds_left: 3.0 })
    }

    /// Whether it has met anything, or has flown long enough.
    pub fn is_spent(&mut self, frame: &Frame) -> bool {
        self.seconds_left -= TICK;
        self.seconds_left <= 0.0 || frame.hits(self.actor).entered(Groups::all())
    }
}

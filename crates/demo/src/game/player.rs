//! The player: walking, a swept sword and a bow.

use hitmask::Frame;
use hitmask::prelude::*;

use super::fighter::{Fighter, HALF_LENGTH, RADIUS, WAIST};
use super::groups::*;
use super::level::START;
use super::{Cause, Enemy, Input, Report, Result, Shot, TICK};

const SPEED: f32 = 4.5;
const SWING_SECONDS: f32 = 0.18;
/// From one swing or shot to the next.
const COOLDOWN: f32 = 0.4;
/// Half the angle of a swing.
const SWING_ARC: f32 = 1.4;
/// Where the blade begins and ends, ahead of the pivot that it swings about.
pub const BLADE_SPAN: [f32; 2] = [0.5, 1.75];

/// What the player does on meeting each group, and on leaving it.
const MEETINGS: [(Groups, &str, &str); 5] = [
    (GROUND, "stands on the ground", "leaves the ground"),
    (OBSTACLE, "meets an obstacle", "leaves the obstacle"),
    (GROUND_TRIGGER, "steps on the plate", "steps off the plate"),
    (LEVER_TRIGGER, "reaches the lever", "leaves the lever"),
    (MONSTER_DYNAMIC, "bumps a monster", "is clear of the monster"),
];

pub struct Player {
    pub body: Fighter,
    pub sword: ActorId,
    blade: VolumeId,
    /// The seconds since the swing began, while there is one.
    pub swing: Option<f32>,
    /// Swings go left and right in turn.
    swing_side: f32,
    cooldown: f32,
    pub speed: f32,
}

impl Player {
    pub fn spawn(world: &mut HitWorld) -> Result<Self> {
        let capsule = Volume::capsule(HALF_LENGTH, RADIUS, PLAYER_DYNAMIC).at(WAIST).solid();
        let actor = Actor::kinematic().at(START + Vec3::Y * 0.2).at(Quat::from_rotation_y(std::f32::consts::PI));
        let state = HitState::new().with_health(60.0)?.with_stun(0.25)?.with_recovery(1.0)?;
        let body = Fighter::spawn(world, "player", actor.volume(capsule), state)?;

        let sword = world.spawn(Actor::kinematic().owner(body.actor))?;
        let [hilt, tip] = BLADE_SPAN;
        let blade = Volume::cuboid(Vec3::new(0.04, 0.06, (tip - hilt) / 2.0), PLAYER_SKILL);
        let blade = world.add_volume(sword, blade.at(Vec3::Z * (hilt + tip) / 2.0).swept().disabled())?;
        Ok(Self { body, sword, blade, swing: None, swing_side: 1.0, cooldown: 0.0, speed: 0.0 })
    }

    /// Walks and attacks, and gives the arrow if one is shot.
    pub fn act(&mut self, world: &mut HitWorld, input: Input, enemies: &[Enemy]) -> Result<Option<Shot>> {
        let input = if self.body.can_act() { input } else { Input::default() };
        self.cooldown -= TICK;
        self.swing = self.swing.map(|seconds| seconds + TICK).filter(|&seconds| seconds <= SWING_SECONDS + TICK);
        let mut arrow = None;
        if self.is_ready() && input.swing {
            self.aim(enemies, 2.6, -1.0);
            (self.swing, self.swing_side, self.cooldown) = (Some(0.0), -self.swing_side, COOLDOWN);
        } else if self.is_ready() && input.shoot {
            let from = self.body.place() + Vec3::Y * 1.1;
            let target = self.aim(enemies, 14.0, 0.75).unwrap_or(from + self.body.forward());
            arrow = Some(Shot::arrow(world, self.body.actor, from, target)?);
            self.cooldown = COOLDOWN;
        }

        let pace = if self.swing.is_some() { 0.3 * SPEED } else { SPEED };
        let velocity = input.walk.with_y(0.0).clamp_length_max(1.0) * pace;
        self.speed = velocity.length();
        if self.swing.is_none() {
            self.body.turn(velocity, 0.3);
        }
        self.body.walk(world, velocity)?;
        world.move_to(self.body.actor, self.body.pose)?;
        world.attach(self.sword, self.body.actor, self.sword_offset())?;
        world.set_enabled(self.blade, self.swing.is_some())?;
        Ok(arrow)
    }

    pub fn react(&mut self, frame: &Frame, reports: &mut Vec<Report>) -> Result {
        let hits = frame.hits(self.body.actor);
        for (group, meets, leaves) in MEETINGS {
            if hits.entered(group) {
                reports.push(Report::did(&self.body.name, meets, Cause::Entered(hits.entered_mask())));
            }
            if hits.exited(group) {
                reports.push(Report::did(&self.body.name, leaves, Cause::Exited(hits.exited_mask())));
            }
        }
        if hits.touching(GROUND_TRIGGER) {
            self.body.state.heal(30.0 * TICK)?;
        }
        if self.body.react(frame, MONSTER_DYNAMIC | MONSTER_SKILL, 10.0, reports)? {
            self.body.shove_from(self.body.struck_at, 7.0);
        }
        Ok(())
    }

    /// Whether a swing or a shot would start now.
    pub fn is_ready(&self) -> bool {
        self.cooldown <= 0.0 && self.body.can_act()
    }

    /// Faces the nearest enemy within this range and this cosine of straight ahead, and gives the point to aim at.
    fn aim(&mut self, enemies: &[Enemy], range: f32, cosine: f32) -> Option<Vec3> {
        let (here, forward) = (self.body.place(), self.body.forward());
        let way = |point: &Vec3| (point - here).with_y(0.0);
        let target = (enemies.iter().filter(|enemy| enemy.body.is_alive()).map(Enemy::target))
            .filter(|point| way(point).length() < range && way(point).normalize_or_zero().dot(forward) >= cosine)
            .min_by(|a, b| way(a).length().total_cmp(&way(b).length()))?;
        self.body.turn(way(&target), 1.0);
        Some(target)
    }

    fn sword_offset(&self) -> Pose3 {
        let Some(seconds) = self.swing else {
            let raised = Quat::from_rotation_y(-0.35) * Quat::from_rotation_x(-0.9);
            return Pose3::from_parts(Vec3::new(-0.42, 0.75, 0.2) - raised * Vec3::Z * (BLADE_SPAN[0] - 0.1), raised);
        };
        let progress = (seconds / SWING_SECONDS).min(1.0);
        let yaw = Quat::from_rotation_y(self.swing_side * SWING_ARC * (2.0 * progress - 1.0));
        Pose3::from_parts(WAIST, yaw * Quat::from_rotation_x(0.2 * progress - 0.1))
    }
}

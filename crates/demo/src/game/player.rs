//! The player: walking, a sword whose swing is a move, and a bow.

use std::ops::Range;

use hitmask::prelude::*;
use hitmask::{Frame, Move};

use super::fighter::{Fighter, HALF_LENGTH, RADIUS, WAIST};
use super::groups::*;
use super::level::START;
use super::{Blow, Cause, Enemy, Input, Report, Result, Shot, TICK};

const SPEED: f32 = 4.5;
/// The seconds of a swing in which the blade crosses its arc, and strikes. The move ends with them.
const WINDOW: Range<f32> = 0.04..0.22;
/// The damage of every hit, whether the player deals it or takes it.
const DAMAGE: f32 = 10.0;
/// How long a hit stuns the player. Nothing else hurts him meanwhile.
const STUN: f32 = 0.25;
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
    /// Swings go left and right in turn.
    swing_side: f32,
    cooldown: f32,
    /// Where something harmful last touched him.
    struck_at: Vec3,
    pub speed: f32,
}

impl Player {
    pub fn spawn(world: &mut HitWorld) -> Result<Self> {
        let capsule = Volume::capsule(HALF_LENGTH, RADIUS, PLAYER_DYNAMIC).at(WAIST).solid();
        let actor = Actor::kinematic().at(START + Vec3::Y * 0.2).at(Quat::from_rotation_y(std::f32::consts::PI));
        let state = HitState::new().with_health(60.0)?.with_stun(STUN)?.with_recovery(1.0)?;
        let body = Fighter::spawn(world, "player", actor.volume(capsule), state)?;

        let [hilt, tip] = BLADE_SPAN;
        let blade = Volume::cuboid(Vec3::new(0.04, 0.06, (tip - hilt) / 2.0), PLAYER_SKILL);
        let blade = blade.at(Vec3::Z * (hilt + tip) / 2.0).swept().disabled();
        let (sword, [blade]) = world.spawn_with(Actor::kinematic().owner(body.actor), [blade])?;
        Ok(Self { body, sword, blade, swing_side: 1.0, cooldown: 0.0, struck_at: START, speed: 0.0 })
    }

    /// Walks and attacks, and gives the arrow if one is shot.
    pub fn act(
        &mut self,
        world: &mut HitWorld,
        combat: &mut Combat,
        input: Input,
        enemies: &[Enemy],
    ) -> Result<Option<Shot>> {
        let input = if self.body.can_act() { input } else { Input::default() };
        self.cooldown -= TICK;
        let mut arrow = None;
        if self.is_ready() && input.swing {
            self.aim(enemies, 2.6, -1.0);
            let slash = Move::new(WINDOW.end).window(WINDOW, self.blade, Attack::new(DAMAGE));
            combat.play(world, self.body.actor, &slash, 1.0)?;
            (self.swing_side, self.cooldown) = (-self.swing_side, COOLDOWN);
        } else if self.is_ready() && input.shoot {
            let from = self.body.place() + Vec3::Y * 1.1;
            let target = self.aim(enemies, 14.0, 0.75).unwrap_or(from + self.body.forward());
            let shot = arrow.insert(Shot::arrow(world, self.body.actor, from, target)?);
            combat.start_attack(world, shot.actor, Attack::new(DAMAGE).max_targets(1))?;
            self.cooldown = COOLDOWN;
        }

        let swing = combat.move_time(self.body.actor, TICK);
        let pace = if swing.is_some() { 0.3 * SPEED } else { SPEED };
        let velocity = input.walk.with_y(0.0).clamp_length_max(1.0) * pace;
        self.speed = velocity.length();
        if swing.is_none() {
            self.body.turn(velocity, 0.3);
        }
        self.body.walk(world, velocity)?;
        world.move_to(self.body.actor, self.body.pose)?;
        world.attach(self.sword, self.body.actor, self.sword_offset(swing))?;
        // The move decides what the blade hurts. This keeps a blade at rest from setting masks or stopping fireballs.
        world.set_enabled(self.blade, swing.is_some_and(|seconds| seconds > WINDOW.start))?;
        Ok(arrow)
    }

    /// Reads the player's masks, and tells whether he was hurt.
    pub fn react(&mut self, frame: &Frame, reports: &mut Vec<Report>) -> Result<bool> {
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

        let (harmful, from) = (MONSTER_DYNAMIC | MONSTER_SKILL, self.body.state.phase());
        // The masks say that he was struck. The frame's events say where.
        let strike = hits.found().find(|touch| touch.other().groups().intersects(harmful));
        if let Some(contact) = strike.and_then(|touch| touch.contact()) {
            self.struck_at = contact.point;
        }
        let is_hurt = self.body.state.react(hits, harmful, DAMAGE)?;
        if is_hurt {
            self.body.state.set_invulnerable_for(STUN)?;
            self.body.shove_from(self.struck_at, 7.0);
        }
        let (victim, point, health) = (self.body.actor, self.struck_at, self.body.health());
        let blow = is_hurt.then_some(Blow { victim, part: None, point, damage: DAMAGE, health });
        reports.extend(self.body.note_tick(from, blow, hits, harmful));
        Ok(is_hurt)
    }

    /// Whether the blade is crossing its arc.
    pub fn is_striking(&self, world: &HitWorld) -> bool {
        world.is_enabled(self.blade) == Some(true)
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

    /// Where the sword is held, this many seconds into a swing or else at rest.
    fn sword_offset(&self, swing: Option<f32>) -> Pose3 {
        let Some(seconds) = swing else {
            let raised = Quat::from_rotation_y(-0.35) * Quat::from_rotation_x(-0.9);
            return Pose3::from_parts(Vec3::new(-0.42, 0.75, 0.2) - raised * Vec3::Z * (BLADE_SPAN[0] - 0.1), raised);
        };
        let progress = ((seconds - WINDOW.start) / (WINDOW.end - WINDOW.start)).max(0.0);
        let yaw = Quat::from_rotation_y(self.swing_side * SWING_ARC * (2.0 * progress - 1.0));
        Pose3::from_parts(WAIST, yaw * Quat::from_rotation_x(0.2 * progress - 0.1))
    }
}

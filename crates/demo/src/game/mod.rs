//! The game's logic. It knows nothing of how it is shown.
//!
//! Each tick has three parts: everyone acts, the world steps, and everyone reacts. `Combat` lands the player's sword
//! and arrows on the enemies. All else, with the harm that the player takes, is read from polled masks.

pub mod enemy;
pub mod fighter;
pub mod groups;
pub mod level;
pub mod player;
mod report;
mod shot;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use hitmask::prelude::*;
use hitmask::{Error, Frame};

use crate::figure::Figure;
pub use enemy::{Enemy, EnemyKind};
use fighter::HIT_STOP;
use level::Level;
use player::Player;
pub use report::{Blow, Cause, Change, Report};
pub use shot::{Shot, ShotKind};

pub const TICK: f32 = 1.0 / 60.0;

pub type Result<T = ()> = std::result::Result<T, Error>;

/// What the player wants in one tick.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub walk: Vec3,
    pub swing: bool,
    pub shoot: bool,
    pub pull: bool,
}

pub struct Game {
    pub world: HitWorld,
    poller: Poller,
    combat: Combat,
    pub figure: Rc<Figure>,
    pub level: Level,
    pub player: Player,
    pub enemies: Vec<Enemy>,
    pub shots: Vec<Shot>,
}

impl Game {
    pub fn new(figure: Rc<Figure>) -> Result<Self> {
        let mut world = HitWorld::new();
        groups::whitelist(&mut world);
        let level = Level::spawn(&mut world)?;
        let player = Player::spawn(&mut world)?;
        let enemies = vec![
            Enemy::slime(&mut world, Vec3::new(-3.6, 0.0, 0.0))?,
            Enemy::plant(&mut world, "fire plant", Vec3::new(-3.0, 0.0, -7.0))?,
            Enemy::plant(&mut world, "east fire plant", Vec3::new(4.6, 0.0, -8.5))?,
            Enemy::plant(&mut world, "north fire plant", Vec3::new(-1.0, 0.0, -13.6))?,
            Enemy::soldier(&mut world, &figure, Vec3::new(0.0, 0.0, -11.0))?,
        ];
        let mut combat = Combat::new(&world);
        enemies.iter().try_for_each(|enemy| combat.add_victim(&world, enemy.body.actor, enemy.victim(&world)))?;
        Ok(Self { poller: Poller::new(&world), combat, world, figure, level, player, enemies, shots: Vec::new() })
    }

    /// Plays one tick, and lists what changed.
    pub fn tick(&mut self, input: Input) -> Result<Vec<Report>> {
        self.act(input)?;
        // The player places the sword himself, so the move needs no poses.
        self.combat.prepare(&mut self.world, TICK, |_, _| {})?;
        self.world.step(TICK)?;
        self.react(input)
    }

    /// The masks after the last tick.
    pub fn frame(&self) -> &Frame {
        self.poller.frame()
    }

    pub fn living_enemies(&self) -> impl Iterator<Item = &Enemy> {
        self.enemies.iter().filter(|enemy| enemy.body.is_alive())
    }

    pub fn nearest_enemy(&self) -> Option<&Enemy> {
        let distance = |enemy: &Enemy| enemy.body.place().distance(self.player.body.place());
        self.enemies.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn act(&mut self, input: Input) -> Result {
        let Self { world, combat, figure, level, player, enemies, shots, .. } = self;
        level.act(world)?;
        // Hit stop holds a fighter's move and stun. Holding the rest of him still is the game's job.
        if combat.hit_stop_left(player.body.actor) == 0.0 {
            shots.extend(player.act(world, combat, input, enemies)?);
        }
        for enemy in enemies.iter_mut().filter(|enemy| combat.hit_stop_left(enemy.body.actor) == 0.0) {
            shots.extend(enemy.act(world, figure, &player.body)?);
        }
        Ok(())
    }

    fn react(&mut self, input: Input) -> Result<Vec<Report>> {
        let Self { world, poller, combat, level, player, enemies, shots, .. } = self;
        let (frame, mut reports) = (poller.poll(), Vec::new());
        let hits = combat.update(world)?;
        hits.iter().try_for_each(|hit| combat.hit_stop(world, hit.victim, HIT_STOP))?;
        let is_hurt = player.react(frame, &mut reports)?;
        if is_hurt || hits.iter().any(|hit| hit.attacker == player.sword) {
            combat.hit_stop(world, player.body.actor, HIT_STOP)?;
        }
        level.react(frame, input.pull && player.body.can_act(), &mut reports);
        for enemy in enemies.iter_mut() {
            reports.extend(enemy.react(frame, world, combat, &hits, &player.body)?);
        }
        enemies.extract_if(.., |enemy| enemy.is_gone()).try_for_each(|enemy| world.despawn(enemy.body.actor))?;
        shots.extract_if(.., |shot| shot.is_spent(frame)).try_for_each(|shot| world.despawn(shot.actor))?;
        Ok(reports)
    }
}

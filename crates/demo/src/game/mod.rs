//! The game's logic. It learns of touches by polling only, and knows nothing of how it is shown.
//!
//! Each tick has three parts: everyone acts, the world steps, and everyone reacts to the polled masks.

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
        Ok(Self { poller: Poller::new(&world), world, figure, level, player, enemies, shots: Vec::new() })
    }

    /// Plays one tick, and lists what changed.
    pub fn tick(&mut self, input: Input) -> Result<Vec<Report>> {
        self.act(input)?;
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
        let Self { world, figure, level, player, enemies, shots, .. } = self;
        level.act(world)?;
        shots.extend(player.act(world, input, enemies)?);
        for enemy in enemies {
            shots.extend(enemy.act(world, figure, &player.body)?);
        }
        Ok(())
    }

    fn react(&mut self, input: Input) -> Result<Vec<Report>> {
        let Self { world, poller, level, player, enemies, shots, .. } = self;
        let (frame, mut reports) = (poller.poll(), Vec::new());
        player.react(frame, &mut reports)?;
        level.react(frame, input.pull && player.body.can_act(), &mut reports);
        enemies.iter_mut().try_for_each(|enemy| enemy.react(frame, world, &player.body, &mut reports))?;
        enemies.extract_if(.., |enemy| enemy.is_gone()).try_for_each(|enemy| world.despawn(enemy.body.actor))?;
        shots.extract_if(.., |shot| shot.is_spent(frame)).try_for_each(|shot| world.despawn(shot.actor))?;
        Ok(reports)
    }
}

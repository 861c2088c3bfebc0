//! The game's logic. It knows nothing of how it is shown.
//!
//! Each tick has three parts: everyone acts, `Combat` steps the world, and everyone reacts. All fighting is in moves.
//! The plate and the lever are read from polled masks.

mod clips;
pub mod enemy;
pub mod fighter;
pub mod groups;
pub mod level;
pub mod moves;
pub mod player;
mod recording;
mod report;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use hitmask::prelude::*;
use hitmask::record::Names;
use hitmask::{Error, Frame, Recorder, Verdict};

use crate::figure::Figure;
pub use enemy::{Enemy, EnemyKind};
use level::Level;
use player::Player;
pub use report::{Blow, Cause, Change, Report};

pub const TICK: f32 = 1.0 / 60.0;

/// The damage of a usual hit, whether the player deals it or takes it.
const DAMAGE: f32 = 10.0;

pub type Result<T = ()> = std::result::Result<T, Error>;

/// What the player wants in one tick.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub walk: Vec3,
    /// It is queued until he is free.
    pub deed: Option<Deed>,
    pub pull: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Deed {
    Slash,
    Kick,
    Shoot,
    Roll,
    Guard,
}

pub struct Game {
    pub world: HitWorld,
    poller: Poller,
    pub combat: Combat,
    pub figure: Rc<Figure>,
    pub level: Level,
    pub player: Player,
    pub enemies: Vec<Enemy>,
    names: Names,
}

impl Game {
    pub fn new(figure: Rc<Figure>) -> Result<Self> {
        let mut world = HitWorld::new();
        groups::whitelist(&mut world);
        world.record(Recorder::last(10.0))?;
        let level = Level::spawn(&mut world)?;
        let mut combat = Combat::new(&world);
        combat.report_evasions(true);
        let player = Player::spawn(&mut world, &mut combat)?;
        let enemies = vec![
            Enemy::slime(&mut world, &mut combat, Vec3::new(-3.6, 0.0, 0.0))?,
            Enemy::plant(&mut world, &mut combat, "fire plant", Vec3::new(-3.0, 0.0, -7.0))?,
            Enemy::plant(&mut world, &mut combat, "east fire plant", Vec3::new(4.6, 0.0, -8.5))?,
            Enemy::plant(&mut world, &mut combat, "north fire plant", Vec3::new(-1.0, 0.0, -13.6))?,
            Enemy::soldier(&mut world, &mut combat, &figure, Vec3::new(0.0, 0.0, -11.0))?,
        ];
        let names = recording::names(&player, &enemies);
        Ok(Self { poller: Poller::new(&world), combat, world, figure, level, player, enemies, names })
    }

    /// Plays one tick, and lists what changed.
    pub fn tick(&mut self, input: Input) -> Result<Vec<Report>> {
        self.act(input)?;
        let Self { world, poller, combat, level, player, enemies, .. } = self;
        let (hits, mut reports) = (combat.step(world, TICK, |_| Verdict::Land)?, Vec::new());
        let frame = poller.poll();
        player.react(frame, combat, &hits, &mut reports)?;
        level.react(frame, input.pull && player.body.can_act(), &mut reports);
        for enemy in enemies.iter_mut() {
            reports.extend(enemy.react(frame, world, combat, &hits)?);
        }
        enemies.extract_if(.., |enemy| enemy.is_gone()).try_for_each(|enemy| world.despawn(enemy.body.actor))?;
        Ok(reports)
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
        let Self { world, combat, level, player, enemies, .. } = self;
        level.act(world)?;
        player.act(world, combat, input, enemies)?;
        enemies.iter_mut().try_for_each(|enemy| enemy.act(world, combat, &player.body))
    }
}

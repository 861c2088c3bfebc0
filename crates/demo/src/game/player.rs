//! The player: he walks, and his input queues his moves.

use hitmask::prelude::*;
use hitmask::{Frame, Hit, RootMotion};

use super::fighter::{Fighter, HALF_LENGTH, RADIUS, WAIST};
use super::groups::*;
use super::level::START;
use super::moves::{BACKSLASH, BLADE_SPAN, BOW, Hero, SLASH, WINDOW};
use super::{Cause, Deed, Enemy, Input, Report, Result, TICK};

const SPEED: f32 = 4.5;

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
    pub hero: Hero,
    pub tree: VolumeId,
    pub sword: ActorId,
    blade: VolumeId,
    pub speed: f32,
}

impl Player {
    pub fn spawn(world: &mut HitWorld, combat: &mut Combat) -> Result<Self> {
        let capsule = Volume::capsule(HALF_LENGTH, RADIUS, PLAYER_DYNAMIC).at(WAIST).solid();
        let actor = Actor::kinematic().at(START + Vec3::Y * 0.2).at(Quat::from_rotation_y(std::f32::consts::PI));
        let state = HitState::new().with_health(60.0)?.with_stun(0.25)?.with_recovery(1.0)?;
        let (body, hero) = (Fighter::spawn(world, "player", actor.volume(capsule), state)?, Hero::new()?);
        // The capsule is his hurtbox. The tree only holds the sword, and kicks.
        let tree = world.add_volume(body.actor, Volume::tree(&hero.tree, Groups::empty()))?;
        world.set_root_motion(tree, RootMotion::Reported)?;
        world.play(tree, &hero.puppet.clip(&[(0.8, 0.0, 0.04), (1.6, 0.0, 0.0)])?)?;
        combat.add_victim(world, body.actor, body.state.clone())?;
        hero.puppet.react(world, combat, body.actor, 0.8)?;

        let [hilt, tip] = BLADE_SPAN;
        let blade = Volume::cuboid(Vec3::new(0.04, 0.06, (tip - hilt) / 2.0), PLAYER_SKILL);
        let blade = blade.at(Vec3::Z * (hilt + tip) / 2.0).disabled();
        let (sword, [blade]) = world.spawn_with(Actor::kinematic().owner(body.actor), [blade])?;
        world.attach_to_node(sword, tree, hero.hand, Vec3::ZERO)?;
        Ok(Self { body, hero, tree, sword, blade, speed: 0.0 })
    }

    pub fn act(&mut self, world: &mut HitWorld, combat: &mut Combat, input: Input, enemies: &[Enemy]) -> Result {
        let (actor, playing) = (self.body.actor, combat.playing(self.body.actor));
        let input = if self.body.is_alive() { input } else { Input::default() };
        // He turns at once only between moves.
        let aims = playing.is_none() && self.body.can_act();
        let next = match input.deed {
            None => None,
            Some(deed @ (Deed::Slash | Deed::Kick)) => {
                self.aim(enemies, 2.6, -1.0, aims);
                let tag = if playing.is_some_and(|it| it.tag == SLASH) { BACKSLASH } else { SLASH };
                Some(if deed == Deed::Kick { self.hero.kick()? } else { self.hero.slash(self.blade, tag)? })
            }
            Some(Deed::Shoot) => {
                let target = self.aim(enemies, 14.0, 0.75, aims);
                Some(self.hero.bow(target.map_or(Vec3::Z, |it| self.body.pose.inverse_transform_point(it) - BOW))?)
            }
            Some(Deed::Roll) => Some(self.hero.roll()?),
            Some(Deed::Guard) => Some(self.hero.guard()?),
        };
        next.map(|next| combat.queue(world, actor, &next, 1.0)).transpose()?;

        let is_free = aims && combat.hit_stop_left(actor) == 0.0;
        let velocity = if is_free { input.walk.with_y(0.0).clamp_length_max(1.0) * SPEED } else { Vec3::ZERO };
        self.speed = velocity.length();
        if input.deed.is_none_or(|deed| deed == Deed::Roll) {
            self.body.turn(velocity, if input.deed.is_some() { 1.0 } else { 0.3 });
        }
        self.body.walk(world, self.tree, velocity)?;
        // The move decides what the blade hurts. This keeps a blade at rest from setting masks or stopping fireballs.
        let slash = playing.filter(|it| [SLASH, BACKSLASH].contains(&it.tag));
        world.set_enabled(self.blade, slash.is_some_and(|it| (WINDOW.start - TICK..WINDOW.end).contains(&it.time)))
    }

    /// Reads the player's masks, and the hits that he has taken.
    pub fn react(&mut self, frame: &Frame, combat: &mut Combat, landed: &[Hit], reports: &mut Vec<Report>) -> Result {
        let hits = frame.hits(self.body.actor);
        for (group, meets, leaves) in MEETINGS {
            if hits.entered(group) {
                reports.push(Report::did(&self.body.name, meets, Cause::Entered(hits.entered_mask())));
            }
            if hits.exited(group) {
                reports.push(Report::did(&self.body.name, leaves, Cause::Exited(hits.exited_mask())));
            }
        }
        if let Some(state) = combat.state_mut(self.body.actor).filter(|_| hits.touching(GROUND_TRIGGER)) {
            state.heal(30.0 * TICK)?;
        }
        reports.extend(self.body.note_tick(combat, landed, hits, MONSTER_DYNAMIC | MONSTER_SKILL));
        Ok(())
    }

    /// Whether the blade is crossing its arc.
    pub fn is_striking(&self, world: &HitWorld) -> bool {
        world.is_enabled(self.blade) == Some(true)
    }

    /// The point to aim at on the nearest enemy within this range and this cosine of straight ahead. He may face it.
    fn aim(&mut self, enemies: &[Enemy], range: f32, cosine: f32, turns: bool) -> Option<Vec3> {
        let (here, forward) = (self.body.place(), self.body.forward());
        let way = |point: &Vec3| (point - here).with_y(0.0);
        let target = (enemies.iter().filter(|enemy| enemy.body.is_alive()).map(Enemy::target))
            .filter(|point| way(point).length() < range && way(point).normalize_or_zero().dot(forward) >= cosine)
            .min_by(|a, b| way(a).length().total_cmp(&way(b).length()))?;
        self.body.turn(way(&target), turns.into());
        Some(target)
    }
}

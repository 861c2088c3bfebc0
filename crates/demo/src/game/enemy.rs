//! Fire plants that spit, a slime that hops, and a soldier that patrols, gives chase and charges.

use hitmask::prelude::*;
use hitmask::{
    Clip, Error, Frame, Guard, Hit, Move, Playback, Projectile, Propagation, RootMotion, Shape, TreeNode, VolumeTree,
};

use super::clips::Puppet;
use super::fighter::{Fighter, HIT_STOP, WAIST};
use super::groups::*;
use super::level::GATE;
use super::moves::FIREBALL;
use super::{DAMAGE, Report, Result, TICK};
use crate::figure::Figure;

pub const SLIME_RADIUS: f32 = 0.5;
/// How long the dead lie before they are removed.
pub const CORPSE_SECONDS: f32 = 1.6;
const SPIT_SECONDS: f32 = 2.6;
const PLANT_HEAD: Vec3 = Vec3::new(0.0, 1.4, 0.05);
const PATROL_REACH: f32 = 3.5;
const MONSTERS: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum EnemyKind {
    Plant,
    Slime,
    Soldier,
}

pub struct Enemy {
    pub kind: EnemyKind,
    pub body: Fighter,
    pub volume: VolumeId,
    /// The clip of its attack, and that of a soldier's walk.
    attack: Option<Clip>,
    walk: Option<Clip>,
    /// Seconds until its next hop or charge.
    pause: f32,
    /// How high an arrow is aimed.
    aim_height: f32,
    /// Where it hops or walks to when left alone.
    post: Vec3,
}

impl Enemy {
    pub fn plant(world: &mut HitWorld, combat: &mut Combat, name: &str, place: Vec3) -> Result<Self> {
        let mut nodes = VolumeTree::builder();
        let stem = TreeNode::new("Stem").bound_at(Vec3::Y * 0.55, Shape::capsule(0.4, 0.15), Propagation::Continue);
        let stem = nodes.add(None, stem);
        nodes.add(stem, TreeNode::new("Head").at(PLANT_HEAD).bound(Shape::sphere(0.38), Propagation::None));
        let tree = nodes.build()?;
        let actor = Actor::kinematic().at(place).volume(Volume::tree(&tree, MONSTER_DYNAMIC));
        let plant = Self::spawn(world, combat, (EnemyKind::Plant, name), actor, 30.0, PLANT_HEAD.y)?;

        let puppet = Puppet::new(&tree, tree.rest_poses()).ok_or(Error::NothingToPose(plant.body.actor))?;
        let sway = puppet.clip(&[(0.8, 0.0, 0.08), (2.3, 0.0, -0.08), (3.1, 0.0, 0.0)])?;
        // Their places put them out of step with each other.
        world.play(plant.volume, Playback::from(&sway).starting_at(place.x.rem_euclid(1.5)))?;
        puppet.react(world, combat, plant.body.actor, 0.0)?;
        let spit = [(1.6, 0.0, -0.05), (SPIT_SECONDS - 0.1, 0.0, -0.3), (SPIT_SECONDS, 0.0, 0.1), (2.9, 0.0, 0.0)];
        Ok(Self { attack: Some(puppet.clip(&spit)?), ..plant })
    }

    pub fn slime(world: &mut HitWorld, combat: &mut Combat, place: Vec3) -> Result<Self> {
        let actor = Actor::dynamic().at(place + Vec3::Y).volume(Volume::sphere(SLIME_RADIUS, MONSTER_DYNAMIC).solid());
        let slime = Self::spawn(world, combat, (EnemyKind::Slime, "slime"), actor, 20.0, 0.0)?;
        combat.start_attack(world, slime.volume, Attack::new(DAMAGE).hit_stop(HIT_STOP).rehit_every(0.5))?;
        Ok(slime)
    }

    pub fn soldier(world: &mut HitWorld, combat: &mut Combat, figure: &Figure, place: Vec3) -> Result<Self> {
        let (tree, kind) = (figure.model.tree(), (EnemyKind::Soldier, figure.name.as_str()));
        let actor =
            Actor::kinematic().at(place + Vec3::Y * 0.02).volume(Volume::tree(tree, MONSTER_DYNAMIC).at(figure.offset));
        let soldier = Self::spawn(world, combat, kind, actor, 50.0, 0.7 * figure.height)?;

        let puppet = Puppet::new(tree, &figure.stance()).ok_or(Error::NothingToPose(soldier.body.actor))?;
        world.set_root_motion(soldier.volume, RootMotion::Reported)?;
        puppet.react(world, combat, soldier.body.actor, 0.7)?;
        let attack = Some(puppet.clip(&[(0.5, -0.2, -0.25), (0.8, 1.8, 0.45), (1.4, 1.9, 0.0)])?);
        Ok(Self { attack, walk: figure.walk.clone(), post: place.with_x(PATROL_REACH), ..soldier })
    }

    /// The actor has one volume. A hit on any part of it with "head" in its name does double damage.
    fn spawn(
        world: &mut HitWorld,
        combat: &mut Combat,
        (kind, name): (EnemyKind, &str),
        actor: Actor,
        health: f32,
        aim_height: f32,
    ) -> Result<Self> {
        let state = HitState::new().with_health(health)?.with_stun(0.3)?.with_recovery(0.15)?;
        let body = Fighter::spawn(world, name, actor, state.clone())?;
        let volume = world.volumes(body.actor).next().ok_or(Error::NothingToPose(body.actor))?;
        let names = world.tree(volume).into_iter().flat_map(|tree| tree.nodes().filter_map(|node| tree.name(node)));
        let (heads, double) =
            (names.filter(|name| name.to_lowercase().contains("head")), PartRule::multiplier(2.0).priority(1));
        combat.add_victim(
            world,
            body.actor,
            heads.fold(Victim::new(state), |victim, head| victim.part(head, double)),
        )?;
        combat.set_team(world, body.actor, MONSTERS)?;
        Ok(Self { kind, volume, attack: None, walk: None, pause: 1.0, aim_height, post: body.place(), body })
    }

    pub fn target(&self) -> Vec3 {
        self.body.place() + Vec3::Y * self.aim_height
    }

    /// How near a plant is to spitting, from 0 to 1.
    pub fn charge(&self, combat: &Combat) -> f32 {
        let spit = combat.playing(self.body.actor).filter(|it| it.tag == FIREBALL && it.time < SPIT_SECONDS);
        spit.map_or(0.0, |spit| spit.time / SPIT_SECONDS)
    }

    pub fn act(&mut self, world: &mut HitWorld, combat: &mut Combat, player: &Fighter) -> Result {
        let same_yard = (player.place().z < GATE.z) == (self.body.place().z < GATE.z);
        let prey = (same_yard && player.is_alive() && self.body.can_act()).then(|| player.place());
        let prey = prey.filter(|prey| prey.distance(self.body.place()) < 6.5);
        self.pause -= TICK;
        match self.kind {
            EnemyKind::Plant => prey.map_or(Ok(()), |prey| self.spit(world, combat, prey)),
            EnemyKind::Slime => self.hop(world),
            EnemyKind::Soldier => self.march(world, combat, prey),
        }
    }

    /// Takes note of the step's hits on it. A slime has no clips, and is shoved instead.
    pub fn react(
        &mut self,
        frame: &Frame,
        world: &mut HitWorld,
        combat: &Combat,
        hits: &[Hit],
    ) -> Result<Option<Report>> {
        let actor = self.body.actor;
        let report = self.body.note_tick(combat, hits, frame.hits(actor), PLAYER_SKILL);
        let contact = hits.iter().find(|hit| hit.victim == actor && hit.damage > 0.0).and_then(|hit| hit.contact);
        if let Some(contact) = contact.filter(|_| self.kind == EnemyKind::Slime) {
            world.set_velocity(actor, contact.normal.with_y(0.0) * -3.6 + Vec3::Y * 2.5)?;
        }
        if contact.is_some() && !self.body.is_alive() {
            // With no group it reports nothing, and the slime still rests on the ground.
            world.set_groups(self.volume, Groups::empty())?;
        }
        Ok(report)
    }

    pub fn is_gone(&self) -> bool {
        !self.body.is_alive() && self.body.since_hit > CORPSE_SECONDS
    }

    /// It goes on turning as it rears, so only the height of its aim is fixed beforehand.
    fn spit(&mut self, world: &mut HitWorld, combat: &mut Combat, prey: Vec3) -> Result {
        self.body.turn(prey - self.body.place(), 0.08);
        world.move_to(self.body.actor, self.body.pose)?;
        let Some(clip) = self.attack.as_ref().filter(|_| combat.playing(self.body.actor).is_none()) else {
            return Ok(());
        };
        let fireball = Projectile::new(Attack::new(DAMAGE).tag(FIREBALL).hit_stop(HIT_STOP), MONSTER_SKILL, 4.5);
        let fireball = fireball.radius(0.2).range(13.0).stopped_by(OBSTACLE | GROUND | PLAYER_SKILL);
        let aim = WAIST + Vec3::Z * prey.distance(self.body.place()).max(2.0) - PLANT_HEAD;
        let spit = Move::of(clip).tag(FIREBALL).fade(0.2).fires(SPIT_SECONDS, fireball, PLANT_HEAD, aim);
        combat.queue(world, self.body.actor, &spit, 1.0)
    }

    fn hop(&mut self, world: &mut HitWorld) -> Result {
        self.body.pose.translation = world.pose(self.body.actor).unwrap_or_default().translation;
        if self.pause <= 0.0 && self.body.can_act() {
            self.pause = 1.3;
            let homeward = (self.post - self.body.place()).with_y(0.0).clamp_length_max(1.5);
            world.set_velocity(self.body.actor, homeward + Vec3::Y * 3.0)?;
        }
        if let Some(body) = world.body_mut(self.body.actor) {
            body.lock_rotations(true, false);
        }
        Ok(())
    }

    fn march(&mut self, world: &mut HitWorld, combat: &mut Combat, prey: Option<Vec3>) -> Result {
        let (actor, distance) = (self.body.actor, prey.map_or(f32::INFINITY, |it| it.distance(self.body.place())));
        if self.post.distance(self.body.place()) < 0.3 {
            self.post.x = -self.post.x;
        }
        let is_free = self.body.can_act() && combat.playing(actor).is_none() && combat.hit_stop_left(actor) == 0.0;
        let pace = if is_free && distance > 1.2 { prey.map_or(1.0, |_| 1.7) } else { 0.0 };
        self.body.turn(prey.unwrap_or(self.post) - self.body.place(), if is_free { 0.08 } else { 0.0 });
        self.body.walk(world, self.volume, self.body.forward() * pace)?;
        if let Some(walk) = self.walk.as_ref().filter(|_| is_free) {
            world.play(
                self.volume,
                Playback::from(walk).starting_at(world.clip_time(self.volume).unwrap_or(0.0)).speed(pace),
            )?;
        }
        if let Some(clip) = self.attack.as_ref().filter(|_| is_free && distance < 2.0 && self.pause <= 0.0) {
            // He guards as he draws back, and then his whole body is the weapon.
            let charge = Move::of(clip).fade(0.15).guard(0.15..0.5, Guard::block(2.5)).armour(0.5..0.8);
            combat.queue(
                world,
                actor,
                &charge.window(0.5..0.8, self.volume, Attack::new(DAMAGE).hit_stop(HIT_STOP)),
                1.0,
            )?;
            self.pause = 2.5;
        }
        Ok(())
    }
}

//! Fire plants that spit, a slime that hops, and a soldier that patrols and gives chase.

use std::f32::consts::FRAC_PI_2;

use hitmask::prelude::*;
use hitmask::{Frame, Hit, Propagation, Shape, TreeNode, VolumeTree};

use super::fighter::{Fighter, WAIST};
use super::groups::*;
use super::level::GATE;
use super::{Blow, Report, Result, Shot, TICK};
use crate::figure::Figure;

pub const SLIME_RADIUS: f32 = 0.5;
/// How long the dead lie before they are removed.
pub const CORPSE_SECONDS: f32 = 1.6;
const SPIT_SECONDS: f32 = 2.6;
const PLANT_HEAD: Vec3 = Vec3::new(0.0, 1.4, 0.05);
const PATROL_REACH: f32 = 3.5;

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
    /// Seconds into its routine: the next spit, the next hop, or the walk clip.
    pub clock: f32,
    /// How high an arrow is aimed.
    aim_height: f32,
    /// Where it hops or walks to when left alone.
    post: Vec3,
}

impl Enemy {
    pub fn plant(world: &mut HitWorld, name: &str, place: Vec3) -> Result<Self> {
        let mut nodes = VolumeTree::builder();
        let stem = TreeNode::new("Stem").bound_at(Vec3::Y * 0.55, Shape::capsule(0.4, 0.15), Propagation::Continue);
        let stem = nodes.add(None, stem);
        nodes.add(stem, TreeNode::new("Head").at(PLANT_HEAD).bound(Shape::sphere(0.38), Propagation::None));
        let volume = Volume::tree(&nodes.build()?, MONSTER_DYNAMIC);
        Self::spawn(world, EnemyKind::Plant, name, Actor::kinematic().at(place), volume, 30.0, PLANT_HEAD.y)
    }

    pub fn slime(world: &mut HitWorld, place: Vec3) -> Result<Self> {
        let (actor, ball) = (Actor::dynamic().at(place + Vec3::Y), Volume::sphere(SLIME_RADIUS, MONSTER_DYNAMIC));
        Self::spawn(world, EnemyKind::Slime, "slime", actor, ball.solid(), 20.0, 0.0)
    }

    pub fn soldier(world: &mut HitWorld, figure: &Figure, place: Vec3) -> Result<Self> {
        let actor = Actor::kinematic().at(place + Vec3::Y * 0.02);
        let volume = Volume::tree(figure.model.tree(), MONSTER_DYNAMIC).at(figure.offset);
        let soldier = Self::spawn(world, EnemyKind::Soldier, &figure.name, actor, volume, 50.0, 0.7 * figure.height)?;
        Ok(Self { post: place.with_x(PATROL_REACH), ..soldier })
    }

    fn spawn(
        world: &mut HitWorld,
        kind: EnemyKind,
        name: &str,
        actor: Actor,
        volume: Volume,
        health: f32,
        aim_height: f32,
    ) -> Result<Self> {
        let state = HitState::new().with_health(health)?.with_stun(0.3)?.with_recovery(0.45)?;
        let body = Fighter::spawn(world, name, actor, state)?;
        let (volume, post) = (world.add_volume(body.actor, volume)?, body.place());
        // Their places put them out of step with each other.
        Ok(Self { kind, volume, clock: post.x.rem_euclid(1.5), aim_height, post, body })
    }

    /// Describes it to `Combat`. A hit on any part with "head" in its name does double damage.
    pub fn victim(&self, world: &HitWorld) -> Victim {
        let names =
            world.tree(self.volume).into_iter().flat_map(|tree| tree.nodes().filter_map(|node| tree.name(node)));
        let heads = names.filter(|name| name.to_lowercase().contains("head"));
        let double = PartRule::multiplier(2.0).priority(1);
        heads.fold(Victim::new(self.body.state.clone()), |victim, head| victim.part(head, double))
    }

    pub fn target(&self) -> Vec3 {
        self.body.place() + Vec3::Y * self.aim_height
    }

    /// How near a plant is to spitting, from 0 to 1.
    pub fn charge(&self) -> f32 {
        self.clock / SPIT_SECONDS
    }

    /// Moves and attacks, and gives the fireball if one is spat.
    pub fn act(&mut self, world: &mut HitWorld, figure: &Figure, player: &Fighter) -> Result<Option<Shot>> {
        let same_yard = (player.place().z < GATE.z) == (self.body.place().z < GATE.z);
        let prey = (same_yard && player.is_alive()).then(|| player.place());
        let prey = prey.filter(|prey| prey.distance(self.body.place()) < 6.5);
        match self.kind {
            EnemyKind::Plant => return self.spit(world, prey),
            EnemyKind::Slime => self.hop(world)?,
            EnemyKind::Soldier => self.march(world, figure, prey)?,
        }
        Ok(None)
    }

    /// Takes its state from `Combat`, and staggers if any of the step's hits was on it.
    pub fn react(
        &mut self,
        frame: &Frame,
        world: &mut HitWorld,
        combat: &Combat,
        hits: &[Hit],
        player: &Fighter,
    ) -> Result<Option<Report>> {
        let (actor, from) = (self.body.actor, self.body.state.phase());
        if let Some(state) = combat.state(actor) {
            self.body.state = state.clone();
        }
        // A sword and an arrow that land in one step show as one blow.
        let taken = || hits.iter().filter(|hit| hit.victim == actor);
        let blow = taken().next().map(|hit| Blow {
            victim: actor,
            part: hit.part.clone(),
            point: hit.contact.map_or(self.target(), |contact| contact.point),
            damage: taken().map(|hit| hit.damage).sum(),
            health: self.body.health(),
        });
        if blow.is_some() {
            self.body.shove_from(player.place(), 6.0);
            if self.kind == EnemyKind::Slime {
                world.set_velocity(self.body.actor, self.body.shove * 0.6 + Vec3::Y * 2.5)?;
            }
            if !self.body.is_alive() {
                // With no group it reports nothing, and the slime still rests on the ground.
                world.set_groups(self.volume, Groups::empty())?;
            }
        }
        Ok(self.body.note_tick(from, blow, frame.hits(actor), PLAYER_SKILL))
    }

    pub fn is_gone(&self) -> bool {
        !self.body.is_alive() && self.body.since_hit > CORPSE_SECONDS
    }

    fn spit(&mut self, world: &mut HitWorld, prey: Option<Vec3>) -> Result<Option<Shot>> {
        let prey = prey.filter(|_| self.body.can_act());
        self.clock = if prey.is_some() { self.clock + TICK } else { (self.clock - TICK).max(0.0) };
        if let Some(prey) = prey {
            self.body.turn(prey - self.body.place(), 0.08);
        }
        let sway = Quat::from_rotation_z(0.08 * (2.0 * world.time() as f32 + self.post.x).sin());
        let rearing = Quat::from_rotation_x(-0.3 * self.charge().powi(4));
        world.move_to(self.body.actor, self.staggered() * Pose3::from_rotation(sway * rearing))?;

        let Some(prey) = prey.filter(|_| self.clock >= SPIT_SECONDS) else { return Ok(None) };
        self.clock = 0.0;
        Shot::fireball(world, self.body.actor, self.body.pose * PLANT_HEAD, prey + WAIST).map(Some)
    }

    fn hop(&mut self, world: &mut HitWorld) -> Result {
        self.body.pose.translation = world.pose(self.body.actor).unwrap_or_default().translation;
        self.clock += TICK;
        if self.clock > 1.3 && self.body.can_act() {
            self.clock = 0.0;
            let homeward = (self.post - self.body.place()).with_y(0.0).clamp_length_max(1.5);
            world.set_velocity(self.body.actor, homeward + Vec3::Y * 3.0)?;
        }
        if let Some(body) = world.body_mut(self.body.actor) {
            body.lock_rotations(true, false);
        }
        Ok(())
    }

    fn march(&mut self, world: &mut HitWorld, figure: &Figure, prey: Option<Vec3>) -> Result {
        if self.post.distance(self.body.place()) < 0.3 {
            self.post.x = -self.post.x;
        }
        let pace = if self.body.can_act() { prey.map_or(1.0, |_| 1.7) } else { 0.0 };
        self.body.turn(prey.unwrap_or(self.post) - self.body.place(), 0.05 * pace);
        self.body.walk(world, self.body.forward() * pace)?;
        self.clock += TICK * pace;
        world.move_to(self.body.actor, self.staggered())?;
        world.pose_tree(self.volume, &figure.poses(self.clock))
    }

    /// Its pose, leaning away from the last hit, or falling over if that killed it.
    fn staggered(&self) -> Pose3 {
        let seconds = self.body.since_hit.min(10.0);
        let angle = if self.body.is_alive() {
            0.6 * (seconds * 11.0).sin() * (-seconds * 5.0).exp()
        } else {
            (seconds * 2.2).powi(2).min(1.0) * 0.95 * FRAC_PI_2
        };
        let axis = Vec3::Y.cross(self.body.shove.normalize_or(-self.body.forward()));
        Pose3::from_parts(self.body.place(), Quat::from_scaled_axis(axis * angle) * self.body.pose.rotation)
    }
}

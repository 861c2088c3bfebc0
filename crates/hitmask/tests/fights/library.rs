//! Plays a plan through the library, as a game would.

use std::ops::Range;

use hitmask::prelude::*;
use hitmask::rapier3d::glamx::DPose3;
use hitmask::{
    Clip, Damage, Guard, HitOutcome, Move, NodeId, PartRule, Propagation, Reaction, Shape, TreeNode, Victim, VolumeTree,
};

use crate::Blow;
use crate::bodies::{Animation, BLADE, BONES, GRIP, HAND};
use crate::plan::{self, Effect, HALF_WALL, Harm, Input, LENGTH, Plan, Slash, Tick};
use crate::solids::Form;

groups! { BODY = 0, SWORD = 1, LOOSE = 2, WALL = 3 }

#[derive(Debug)]
pub struct Found {
    pub blow: Blow,
    pub part: Option<String>,
    pub time: f64,
}

fn seconds(ticks: Tick) -> f32 {
    plan::seconds(ticks) as f32
}

pub fn pose(pose: DPose3) -> Pose3 {
    Pose3::from_parts(pose.translation.as_vec3(), pose.rotation.as_quat())
}

pub fn shape(form: Form) -> Shape {
    match form {
        Form::Capsule { half_length: 0.0, radius } => Shape::sphere(radius as f32),
        Form::Capsule { half_length, radius } => Shape::capsule(half_length as f32, radius as f32),
        Form::Box { half_sides } => Shape::cuboid(half_sides.as_vec3()),
    }
}

/// In a move, the re-hit interval is in the move's own time.
fn attack(harm: Harm, speed: Tick) -> Attack {
    let damage = if harm.stuns { Damage::new(harm.damage) } else { Damage::new(harm.damage).without_stun() };
    let attack = Attack::new(damage).tag(harm.tag).max_targets(harm.max_targets);
    let attack = if harm.is_unblockable { attack.unblockable() } else { attack }.hit_stop(seconds(harm.hit_stop));
    let attack = harm.rehit.map(|wait| seconds(wait * speed)).into_iter().fold(attack, Attack::rehit_every);
    harm.trade.map(seconds).into_iter().fold(attack, Attack::interruptible)
}

pub fn figure() -> Result<(VolumeTree, Vec<NodeId>), hitmask::Error> {
    let (mut builder, mut nodes) = (VolumeTree::builder(), Vec::new());
    for bone in &BONES {
        let node = TreeNode::new(bone.name).bound_at(bone.offset.as_vec3(), shape(bone.form), Propagation::Continue);
        nodes.push(builder.add(bone.parent.map(|parent| nodes[parent]), node));
    }
    Ok((builder.build()?, nodes))
}

pub fn clip(tree: &VolumeTree, animation: &Animation) -> Result<Clip, hitmask::Error> {
    let nodes: Vec<NodeId> = tree.nodes().collect();
    let clip = nodes.iter().zip(&animation.keys).fold(Clip::builder(tree), |clip, (&node, keys)| {
        clip.keys(node, keys.iter().map(|&(time, key)| (time as f32, pose(key))))
    });
    if animation.travels { clip.build()?.with_root_motion(nodes[0]) } else { clip.build() }
}

pub struct Game {
    pub world: HitWorld,
    pub combat: Combat,
    tree: VolumeTree,
    nodes: Vec<NodeId>,
    /// Each fighter, and his sword.
    pub fighters: Vec<[ActorId; 2]>,
}

impl Game {
    fn new(plan: &Plan) -> Result<Self, hitmask::Error> {
        let (tree, nodes) = figure()?;
        let mut world = HitWorld::inline();
        world.report(SWORD, BODY | SWORD);
        world.report(LOOSE, BODY);
        if plan.has_wall {
            world.spawn(Actor::fixed().volume(Volume::cuboid(Vec3::new(HALF_WALL as f32, 30.0, 30.0), WALL)))?;
        }
        let mut combat = Combat::new(&world);
        combat.report_clashes(true);
        combat.report_evasions(plan.reports_evasions);
        let mut game = Self { world, combat, tree, nodes, fighters: Vec::new() };
        plan.fighters.iter().try_for_each(|fighter| game.spawn(fighter))?;
        Ok(game)
    }

    fn spawn(&mut self, fighter: &plan::Fighter) -> Result<(), hitmask::Error> {
        let (idle, Self { world, combat, tree, nodes, fighters }) = (clip(&self.tree, &fighter.idle)?, &mut *self);
        let (actor, [body]) =
            world.spawn_with(Actor::kinematic().at(pose(fighter.pose(0))), [Volume::tree(tree, BODY)])?;
        world.play(body, &idle)?;
        let blade = Volume::new(shape(BLADE), SWORD).stopped_by(WALL);
        let sword = world.spawn(Actor::kinematic().owner(actor).volume(if fighter.is_swept {
            blade.swept()
        } else {
            blade
        }))?;
        world.attach_to_node(sword, body, nodes[HAND], GRIP.as_vec3())?;
        let state = HitState::new().with_health(fighter.health)?.with_stun(seconds(fighter.stun))?;
        let victim = BONES.iter().fold(Victim::new(state.with_recovery(seconds(fighter.recovery))?), |victim, bone| {
            let rule = if bone.rule.blocks() { PartRule::block() } else { PartRule::multiplier(bone.rule.multiplier) };
            victim.part(bone.name, rule.priority(bone.rule.priority))
        });
        fighters.push([actor, sword]);
        combat.set_team(world, actor, fighter.team)?;
        combat.add_victim(world, actor, victim)?;
        let flinch = fighter.flinch.as_ref().map(|flinch| self.move_of(flinch, sword)).transpose()?;
        self.combat.set_reaction(&self.world, actor, Reaction::Stun, flinch.as_ref())
    }

    fn move_of(&self, slash: &Slash, sword: ActorId) -> Result<Move, hitmask::Error> {
        let own = |span: &Range<Tick>| seconds(span.start * slash.speed)..seconds(span.end * slash.speed);
        let window =
            |played: Move, (span, harm): &(_, Harm)| played.window(own(span), sword, attack(*harm, slash.speed));
        let span = |played: Move, (span, effect): &(_, Effect)| match *effect {
            Effect::Invulnerable => played.invulnerable(own(span)),
            Effect::Guard { arc, parries: false } => played.guard(own(span), Guard::block(arc as f32)),
            Effect::Guard { arc, parries: true } => played.guard(own(span), Guard::parry(arc as f32)),
            Effect::Armour => played.armour(own(span)),
            Effect::Cancel { needs_hit: false } => played.cancellable(own(span)),
            Effect::Cancel { needs_hit: true } => played.cancellable_after_hit(own(span)),
        };
        Ok(slash
            .spans
            .iter()
            .fold(slash.windows.iter().fold(Move::of(&clip(&self.tree, &slash.animation)?), window), span))
    }

    /// It comes so many ticks into the next step.
    fn give(&mut self, input: &Input, delay: Tick) -> Result<(), hitmask::Error> {
        match input {
            Input::Slash(fighter, slash) => {
                let [actor, sword] = self.fighters[*fighter];
                self.combat.play(&self.world, actor, &self.move_of(slash, sword)?, slash.speed as f32)
            }
            Input::Queue(fighter, slash) => {
                let ([actor, sword], speed) = (self.fighters[*fighter], slash.speed as f32);
                self.combat.queue_after(&self.world, actor, &self.move_of(slash, sword)?, speed, seconds(delay))
            }
            Input::Brandish(fighter, harm) => {
                self.combat.start_attack(&self.world, self.fighters[*fighter][1], attack(*harm, 1))
            }
            Input::Dodge(fighter, length) => {
                let state = self.combat.state_mut(self.fighters[*fighter][0]).expect("every fighter is a victim");
                state.set_invulnerable_for(seconds(*length))
            }
            Input::Release(loose) => {
                let actor = Actor::kinematic().at(loose.start.as_vec3()).velocity(loose.velocity.as_vec3());
                let actor =
                    self.world.spawn(actor.volume(Volume::sphere(loose.radius as f32, LOOSE).stopped_by(WALL)))?;
                self.combat.start_attack(&self.world, actor, attack(loose.harm, 1))
            }
        }
    }
}

pub fn play(plan: &Plan, recorder: Option<Recorder>) -> (Game, Vec<Found>) {
    let (mut game, mut found) = (Game::new(plan).unwrap(), Vec::new());
    game.world.record(recorder).unwrap();
    for tick in (0..LENGTH).step_by(plan.step as usize) {
        plan.inputs
            .iter()
            .filter(|input| (tick..tick + plan.step).contains(&input.0))
            .try_for_each(|(at, input)| game.give(input, at - tick))
            .unwrap();
        for (fighter, [actor, _]) in plan.fighters.iter().zip(&game.fighters) {
            let ([from, to], here) =
                ([tick, tick + plan.step].map(|it| pose(fighter.pose(it))), game.world.position(*actor).unwrap());
            game.world
                .move_to(*actor, Pose3::from_parts(here + (to.translation - from.translation), to.rotation))
                .unwrap();
        }
        let hits = game.combat.step(&mut game.world, seconds(plan.step), |hit| plan::verdict(hit.tag)).unwrap();
        found.extend(hits.into_iter().map(|hit| {
            assert!(hit.contact.is_some() && hit.bone_pose.is_some() && hit.weapon_velocity.is_some(), "{hit:?}");
            let victim = game.fighters.iter().position(|fighter| fighter[0] == hit.victim).unwrap();
            let blow = Blow { attack: hit.tag, victim, outcome: hit.outcome, damage: hit.damage };
            Found { blow, part: hit.part, time: hit.time }
        }));
    }
    // The two sides of a clash come in no stated order.
    let is_one_clash =
        |a: &Found, b: &Found| a.time == b.time && [a, b].iter().all(|it| it.blow.outcome == HitOutcome::Clashed);
    found.chunk_by_mut(is_one_clash).for_each(|sides| sides.sort_by_key(|side| side.blow.attack));
    (game, found)
}

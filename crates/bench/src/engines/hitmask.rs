//! hitmask, through its public API, with default settings and one poller.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;

use hitmask::rapier3d::prelude::RigidBodyActivation;
use hitmask::{
    Actor, ActorId, Attack, BodyKind, Combat, Event, Frame, Groups, HitState, HitWorld, Move, Poller, Pose3, Query,
    Recorder, Shape, Verdict, Volume, VolumeId,
};

use super::{Engine, Outcome};
use crate::Result;
use crate::scene::{
    DAMAGE, DT, Form, HEALTH, Input, Kit, Netcode, RECORDED_SECONDS, RED, Scene, Slashes, VolumeSpec, in_plane,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// By the callback thread, which is the default.
    Threaded,
    Inline,
}

pub struct Hitmask {
    world: HitWorld,
    poller: Poller,
    /// By the actor's place in the scene. One that is not in the world has a stale handle.
    ids: Vec<ActorId>,
    /// The actors that are spawned later, in order.
    waiting: Vec<(usize, Actor)>,
    /// The volumes that are trees, with how many nodes each has.
    trees: Vec<(VolumeId, usize)>,
    moves_singly: bool,
    is_2d: bool,
    netcode: Netcode,
    combat: Option<Combat>,
    /// By figure, if the scene has slashes.
    slashes: Vec<Move>,
    dt: f32,
    /// What the rays and the swings have hit since the last reading, as it counts in an [`Outcome`].
    hits: u64,
}

fn volume(spec: &VolumeSpec) -> Volume {
    let volume = match &spec.form {
        Form::Sphere(radius) => Volume::new(Shape::sphere(*radius), spec.group),
        Form::Capsule { half_length, radius } => Volume::capsule(*half_length, *radius, spec.group),
        Form::Cuboid(half_sides) => Volume::cuboid(*half_sides, spec.group),
        Form::Circle(radius) => Volume::circle(*radius, spec.group),
        Form::Rectangle(half_sides) => Volume::rectangle(*half_sides, spec.group),
        Form::Mesh(vertices, triangles) => Volume::new(Shape::mesh(&**vertices, &**triangles), spec.group),
        Form::Tree(tree) => Volume::tree(tree, spec.group),
    };
    let volume = if spec.solid { volume.solid() } else { volume };
    if spec.swept { volume.swept() } else { volume }.at(spec.offset)
}

fn actor(kit: &Kit, pose: Pose3) -> Actor {
    kit.volumes.iter().map(volume).fold(Actor::new(kit.kind).at(pose), Actor::volume)
}

impl Hitmask {
    pub fn new(scene: &Scene, delivery: Delivery) -> Result<Self> {
        let mut world = if delivery == Delivery::Inline { HitWorld::inline() } else { HitWorld::new() };
        for &(a, b) in &scene.reported {
            if scene.combat && scene.slashes.is_none() { world.report_contacts(a, b) } else { world.report(a, b) }
        }
        if let Netcode::Rewinds(_) = scene.netcode {
            world.record_history(RED, DT.recip().round() as u32);
        }
        world.record(scene.records.then_some(Recorder::last(RECORDED_SECONDS)))?;
        let mut combat = scene.combat.then(|| Combat::new(&world));
        let poller = Poller::new(&world);
        let stale = ActorId::from_bits(u64::MAX).ok_or("no handle has all its bits set")?;
        let (mut ids, mut waiting, mut trees) = (vec![stale; scene.actors.len()], Vec::new(), Vec::new());
        for (index, spec) in scene.actors.iter().enumerate() {
            let kit = &scene.kits[spec.kit];
            if !spec.present {
                waiting.push((index, actor(kit, spec.pose)));
                continue;
            }
            let id = world.spawn(actor(kit, spec.pose))?;
            ids[index] = id;
            trees.extend(world.volumes(id).filter_map(|volume| Some((volume, world.tree(volume)?.nodes().len()))));
            if let Some((carrier, node)) = spec.held_by {
                let tree = world.volumes(ids[carrier]).next().ok_or("a carrier has no volume")?;
                world.set_owner(id, ids[carrier])?;
                world.attach_to_node(id, tree, node, spec.pose)?;
            } else if let Some(combat) = &mut combat {
                combat.add_victim(&world, id, HitState::new().with_health(HEALTH)?)?;
            }
            if kit.kind == BodyKind::Dynamic {
                let body = world.body_mut(id).ok_or("a dynamic actor has no body")?;
                *body.activation_mut() = RigidBodyActivation::cannot_sleep();
            }
        }
        let slash = |(clip, sword)| Move::of(clip).window(Slashes::window(clip), sword, Attack::new(DAMAGE));
        let swords = ids.iter().copied().skip(1).step_by(2);
        Ok(Self {
            slashes: scene.slashes.iter().flat_map(|slashes| &slashes.clips).zip(swords).map(slash).collect(),
            dt: scene.slashes.as_ref().map_or(DT, |slashes| slashes.dt),
            world,
            poller,
            ids,
            waiting,
            trees,
            moves_singly: scene.moves_singly,
            is_2d: scene.is_2d,
            netcode: scene.netcode,
            combat,
            hits: 0,
        })
    }

    pub fn world(&mut self) -> &mut HitWorld {
        &mut self.world
    }

    pub fn poll(&mut self) -> &Frame {
        self.poller.poll()
    }

    /// Starts these swords' swings, and steps.
    fn step(&mut self, swings: &[usize]) -> Result<()> {
        let Some(combat) = &mut self.combat else { return Ok(self.world.step(self.dt)?) };
        let hits = if self.slashes.is_empty() {
            for &sword in swings {
                combat.start_attack(&self.world, self.ids[sword], Attack::new(DAMAGE))?;
            }
            self.world.step(self.dt)?;
            combat.update(&self.world)?
        } else {
            for &sword in swings {
                combat.play(&self.world, self.ids[sword - 1], &self.slashes[sword / 2], 1.0)?;
            }
            combat.step(&mut self.world, self.dt, |_| Verdict::Land)?
        };
        self.hits += hits.len() as u64;
        Ok(())
    }

    fn pose_trees(&mut self, mut joints: &[Pose3]) -> Result<()> {
        for &(tree, nodes) in &self.trees {
            let Some((mine, rest)) = joints.split_at_checked(nodes) else { break };
            self.world.pose_tree(tree, mine)?;
            joints = rest;
        }
        Ok(())
    }
}

fn digest(events: &[Event]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (event, touch) in events.iter().filter_map(|event| Some((event, event.touch()?))) {
        let reason = if let Event::Lost(_, reason) = event { Some(reason) } else { None };
        let sides = touch.sides().each_ref().map(|side| (side.actor(), side.volume(), side.groups()));
        (reason, touch.step(), touch.fraction().to_bits(), sides).hash(&mut hasher);
    }
    hasher.finish()
}

impl Engine for Hitmask {
    fn frame(&mut self, input: &Input) -> Result<()> {
        if self.netcode == Netcode::RollsBack {
            let snapshot = self.world.snapshot();
            black_box(self.world.checksum());
            self.world.restore(&snapshot);
        }
        for &(index, pose) in &input.spawns {
            // They are the scene's last actors, with no gaps.
            let (_, actor) = &self.waiting[index - self.waiting[0].0];
            self.ids[index] = self.world.spawn(actor.clone().at(pose))?;
        }
        input.removals.iter().try_for_each(|&index| self.world.despawn(self.ids[index]))?;
        let mut moves = input.moves().map(|(index, pose)| (self.ids[index], *pose));
        if self.moves_singly {
            moves.try_for_each(|(actor, pose)| self.world.move_to(actor, pose))?;
        } else if self.is_2d {
            self.world.move_all(moves.map(|(actor, pose)| (actor, in_plane(&pose))))?;
        } else {
            self.world.move_all(moves)?;
        }
        self.pose_trees(&input.joints)?;
        self.step(&input.swings)?;
        for ray in &input.rays {
            let query = Query::ray(ray.origin, ray.direction, ray.length, Groups::all());
            let hit = match self.netcode {
                Netcode::Rewinds(steps) => {
                    self.world.past(self.world.step_count() as f64 - steps)?.search(&query).nearest()?
                }
                Netcode::None | Netcode::RollsBack => self.world.search(&query).nearest()?,
            };
            self.hits += black_box(hit).map_or(0, |hit| Outcome::of_ray(hit.distance));
        }
        Ok(())
    }

    fn read(&mut self) -> Outcome {
        self.poll();
        let touches = if self.slashes.is_empty() { self.world.events().len() as u64 } else { 0 };
        let events = touches + std::mem::take(&mut self.hits);
        Outcome { events, digest: Some(digest(self.world.events())) }
    }
}

/// hitmask with a rayon pool of its own in place of the global one.
#[cfg(feature = "parallel")]
pub struct InPool(Hitmask, rayon::ThreadPool);

#[cfg(feature = "parallel")]
impl InPool {
    pub fn new(scene: &Scene, delivery: Delivery, threads: usize) -> Result<Self> {
        Ok(Self(Hitmask::new(scene, delivery)?, rayon::ThreadPoolBuilder::new().num_threads(threads).build()?))
    }
}

#[cfg(feature = "parallel")]
impl Engine for InPool {
    fn frame(&mut self, input: &Input) -> Result<()> {
        self.timed_frame(input).map(drop)
    }

    fn read(&mut self) -> Outcome {
        self.0.read()
    }

    /// The clock runs inside the pool, since getting into it is the benchmark's cost and not the library's.
    fn timed_frame(&mut self, input: &Input) -> Result<std::time::Duration> {
        self.1.install(|| self.0.timed_frame(input))
    }
}

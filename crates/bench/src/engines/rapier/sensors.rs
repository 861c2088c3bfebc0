//! Rapier's own sensors: on bodies, as its manual shows, and at their best, with no bodies and no solver.

use std::sync::Mutex;

use hitmask::{BodyKind, Groups, Pose3};

use super::rapier::dynamics::SoftBodyTearEvent;
use super::rapier::prelude::*;
use super::{position, shape, vector};
use crate::Result;
use crate::engines::masks::{Masks, Tag};
use crate::engines::{Engine, Outcome};
use crate::scene::{Input, Scene, VolumeSpec};

pub fn interaction_groups(member_of: Groups, meets: Groups) -> InteractionGroups {
    let [member_of, meets] = [member_of, meets].map(|groups| Group::from_bits_retain(groups.bits() as u32));
    InteractionGroups::new(member_of, meets, InteractionTestMode::And)
}

/// Collision groups stand for the whitelist: rapier's broad phase drops the other pairs, sooner than a hook could.
fn collider(scene: &Scene, spec: &VolumeSpec) -> ColliderBuilder {
    let solids = if spec.solid { Groups::from_bits_retain(1 << 31) } else { Groups::empty() };
    let groups = interaction_groups(spec.group | solids, scene.partners(spec.group) | solids);
    let collider = ColliderBuilder::new(shape(&spec.form)).translation(vector(spec.offset)).collision_groups(groups);
    if spec.solid {
        return collider;
    }
    // One side's flags are enough, so solids raise no events among themselves.
    let collider = collider.sensor(true).density(0.0).active_events(ActiveEvents::COLLISION_EVENTS);
    collider.active_collision_types(ActiveCollisionTypes::all())
}

/// A kit's colliders, built once so that its actors share their shapes.
type Colliders = Vec<(VolumeSpec, ColliderBuilder)>;

/// Collects a step's events. It is lighter than rapier's collector, which sends each down a channel.
#[derive(Default)]
struct Collector(Mutex<Vec<CollisionEvent>>);

impl EventHandler for Collector {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.lock().expect("nothing panics with the lock held").push(event);
    }

    fn handle_contact_force_event(&self, _: Real, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: Real) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

/// What both set-ups have.
struct Common {
    world: PhysicsWorld,
    kits: Vec<(BodyKind, Colliders)>,
    /// Each actor's kit, and whose masks it goes to.
    actors: Vec<(usize, usize)>,
    /// By collider index, since a removed collider's user data is gone by the time of its last event.
    /// Spawns come before removals, so no index is used twice in a step.
    tags: Vec<Tag>,
    collector: Collector,
    masks: Masks,
}

impl Common {
    fn new(scene: &Scene, triggers: bool) -> Self {
        let kits = scene.kits.iter().map(|kit| {
            let volumes = kit.volumes.iter().filter(|spec| triggers || spec.solid);
            (kit.kind, volumes.map(|spec| (spec.clone(), collider(scene, spec))).collect())
        });
        Self {
            world: PhysicsWorld::new(),
            kits: kits.collect(),
            actors: scene.actors.iter().map(|actor| (actor.kit, actor.whole)).collect(),
            tags: Vec::new(),
            collector: Collector::default(),
            masks: Masks::new(scene),
        }
    }

    /// Adds one of an actor's colliders: to its body, or else at its place in the world.
    fn add(&mut self, actor: usize, volume: usize, pose: &Pose3, body: Option<RigidBodyHandle>) -> ColliderHandle {
        let (kit, whole) = self.actors[actor];
        let (spec, collider) = &self.kits[kit].1[volume];
        let collider =
            if body.is_some() { collider.clone() } else { collider.clone().position(position(&spec.pose(pose))) };
        let handle = self.world.insert_collider(collider, body);
        let index = handle.into_raw_parts().0 as usize;
        self.tags.resize(self.tags.len().max(index + 1), Tag::default());
        self.tags[index] = Tag::new(whole, spec.group);
        handle
    }

    fn deliver(&mut self) {
        for event in self.collector.0.get_mut().expect("nothing panics with the lock held").drain(..) {
            let [a, b] = [event.collider1(), event.collider2()].map(|it| self.tags[it.into_raw_parts().0 as usize]);
            self.masks.note(a, b, event.started());
        }
        self.masks.deliver();
    }
}

/// Sensors on kinematic bodies in the full pipeline. Fixed actors are colliders with no body, which is cheaper.
///
/// Rapier finds touches before it moves the bodies, so each step reports the poses of the step before. Spawns and
/// removals are put off by a step to match: the work is the same, and the events can be compared.
pub struct Sensors {
    common: Common,
    bodies: Vec<RigidBodyHandle>,
    late: Input,
}

impl Sensors {
    pub fn new(scene: &Scene, triggers: bool) -> Self {
        let bodies = vec![RigidBodyHandle::invalid(); scene.actors.len()];
        let mut sensors = Self { common: Common::new(scene, triggers), bodies, late: Input::default() };
        scene.present().for_each(|(index, actor)| sensors.spawn(index, actor.pose));
        sensors
    }

    fn spawn(&mut self, actor: usize, pose: Pose3) {
        let (kind, colliders) = &self.common.kits[self.common.actors[actor].0];
        let body = match kind {
            BodyKind::Fixed => None,
            BodyKind::Kinematic => Some(RigidBodyBuilder::kinematic_position_based()),
            BodyKind::Dynamic => Some(RigidBodyBuilder::dynamic().can_sleep(false)),
        };
        let body = body.map(|body| self.common.world.insert_body(body.pose(position(&pose))));
        for volume in 0..colliders.len() {
            self.common.add(actor, volume, &pose, body);
        }
        self.bodies[actor] = body.unwrap_or(RigidBodyHandle::invalid());
    }
}

impl Engine for Sensors {
    fn frame(&mut self, input: &Input) -> Result<()> {
        let mut late = std::mem::take(&mut self.late);
        late.spawns.iter().for_each(|&(actor, pose)| self.spawn(actor, pose));
        let Common { world, collector, .. } = &mut self.common;
        late.removals.iter().for_each(|&actor| drop(world.remove_body(self.bodies[actor])));
        late.spawns.clone_from(&input.spawns);
        late.removals.clone_from(&input.removals);
        self.late = late;

        input
            .moves()
            .for_each(|(actor, pose)| world.bodies[self.bodies[actor]].set_next_kinematic_position(position(pose)));
        world.step_with_events(&(), collector);
        self.common.deliver();
        Ok(())
    }

    fn read(&mut self) -> Outcome {
        self.common.masks.read()
    }
}

/// Rapier's `CollisionPipeline` over colliders with no bodies.
///
/// It skips the islands, the solver and integration, and has no lag. The prediction distance is zero, since
/// sensors need no contacts ahead of time and it only swells their boxes. The broad phase's adaptive margin
/// made no clear difference, and is left off.
pub struct Collision {
    common: Common,
    /// Each actor's colliders, of which there are at most two.
    colliders: Vec<[ColliderHandle; 2]>,
}

impl Collision {
    pub fn new(scene: &Scene) -> Self {
        let colliders = vec![[ColliderHandle::invalid(); 2]; scene.actors.len()];
        let mut collision = Self { common: Common::new(scene, true), colliders };
        collision.common.world.integration_parameters.normalized_prediction_distance = 0.0;
        scene.present().for_each(|(index, actor)| collision.spawn(index, &actor.pose));
        collision
    }

    fn spawn(&mut self, actor: usize, pose: &Pose3) {
        for volume in 0..self.common.kits[self.common.actors[actor].0].1.len() {
            self.colliders[actor][volume] = self.common.add(actor, volume, pose, None);
        }
    }
}

impl Engine for Collision {
    fn frame(&mut self, input: &Input) -> Result<()> {
        input.spawns.iter().for_each(|(actor, pose)| self.spawn(*actor, pose));
        let Common { world, kits, actors, collector, .. } = &mut self.common;
        let colliders_of = |actor: usize| kits[actors[actor].0].1.iter().zip(self.colliders[actor]);
        for (_, handle) in input.removals.iter().flat_map(|&actor| colliders_of(actor)) {
            world.remove_collider(handle);
        }
        for (actor, pose) in input.moves() {
            colliders_of(actor)
                .for_each(|((spec, _), handle)| world.colliders[handle].set_position(position(&spec.pose(pose))));
        }
        world.detect_collisions(&(), collector);
        self.common.deliver();
        Ok(())
    }

    fn read(&mut self) -> Outcome {
        self.common.masks.read()
    }
}

//! Rapier's ray casts. It is never stepped: its tree is built at once, and only the movers are put in again.

use std::hint::black_box;

use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

use super::in_3d::shape;
use crate::Result;
use crate::engines::{Engine, Outcome};
use crate::scene::{ActorSpec, Input, Scene};

pub struct RapierRays {
    colliders: ColliderSet,
    no_bodies: RigidBodySet,
    /// By actor. Each has one volume.
    handles: Vec<ColliderHandle>,
    tree: Bvh,
    hits: u64,
}

impl RapierRays {
    pub fn new(scene: &Scene) -> Self {
        let mut colliders = ColliderSet::new();
        let add = |actor: &ActorSpec| {
            let volume = &scene.kits[actor.kit].volumes[0];
            colliders.insert(ColliderBuilder::new(shape(&volume.form)).position(volume.pose(&actor.pose)))
        };
        let handles = scene.actors.iter().map(add).collect();
        let leaves = colliders.iter().map(|(handle, it)| (handle.into_raw_parts().0 as usize, it.compute_aabb()));
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        Self { colliders, no_bodies: RigidBodySet::new(), handles, tree, hits: 0 }
    }
}

impl Engine for RapierRays {
    fn frame(&mut self, input: &Input) -> Result<()> {
        for (actor, pose) in input.moves() {
            let collider = &mut self.colliders[self.handles[actor]];
            collider.set_position(*pose);
            self.tree.insert(collider.compute_aabb(), self.handles[actor].into_raw_parts().0);
        }
        let pipeline = QueryPipeline {
            dispatcher: &DefaultQueryDispatcher,
            bvh: &self.tree,
            bodies: &self.no_bodies,
            colliders: &self.colliders,
            filter: QueryFilter::new(),
        };
        for ray in &input.rays {
            let hit = pipeline.cast_ray_and_get_normal(&Ray::new(ray.origin, ray.direction), ray.length, true);
            self.hits += black_box(hit).map_or(0, |(_, hit)| Outcome::of_ray(hit.time_of_impact));
        }
        Ok(())
    }

    fn read(&mut self) -> Outcome {
        Outcome { events: std::mem::take(&mut self.hits), digest: None }
    }
}

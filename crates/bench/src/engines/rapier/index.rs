//! Rapier's `QueryPipeline`, as an index for hand-made triggers.
//!
//! The pipeline is lent a tree that is kept here. The one in rapier's broad phase can only be brought up to date by
//! a search for pairs within it, which these queries have no use for.

use hitmask::Pose3;

use super::rapier::parry::bounding_volume::BoundingVolume;
use super::rapier::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use super::rapier::parry::query::{DefaultQueryDispatcher, QueryDispatcher, ShapeCastOptions};
use super::rapier::prelude::*;
use super::sensors::interaction_groups;
use super::{position, shape, vector};
use crate::engines::queries::{Index, Placed, Prototype};

pub struct RapierIndex {
    /// Each shape, with its groups as a member of the index and as an asker.
    shapes: Vec<(SharedShape, InteractionGroups)>,
    colliders: ColliderSet,
    no_bodies: RigidBodySet,
    /// By volume.
    handles: Vec<ColliderHandle>,
    moved: Vec<(usize, Aabb)>,
    tree: Bvh,
    workspace: BvhWorkspace,
}

/// The farthest that a box may move, in its own widths, for the tree to be worth keeping.
const REBUILD_BEYOND: f32 = 8.0;

impl RapierIndex {
    fn pipeline(&self, asker: &Placed) -> QueryPipeline<'_> {
        QueryPipeline {
            dispatcher: &DefaultQueryDispatcher,
            bvh: &self.tree,
            bodies: &self.no_bodies,
            colliders: &self.colliders,
            filter: QueryFilter::new().groups(self.shapes[asker.shape].1),
        }
    }

    fn shape(&self, volume: &Placed) -> &dyn Shape {
        &*self.shapes[volume.shape].0
    }

    /// Whether the first of the moves is a teleport, which is taken to go for them all.
    fn is_scattered(&self) -> bool {
        self.moved.first().is_some_and(|(leaf, now)| {
            let before = self.tree.leaf_node(*leaf as u32).map_or(*now, |node| node.aabb());
            before.center().distance(now.center()) > REBUILD_BEYOND * now.extents().max_element()
        })
    }
}

fn start(volume: &Placed) -> Pose {
    position(&volume.pose.append_translation(-volume.travel))
}

fn end(volume: &Placed) -> Pose {
    position(&volume.pose)
}

const ONE_FRAME: ShapeCastOptions = ShapeCastOptions {
    max_time_of_impact: 1.0,
    target_distance: 0.0,
    stop_at_penetration: true,
    compute_impact_geometry_on_penetration: false,
};

impl Index for RapierIndex {
    fn new(shapes: &[Prototype]) -> Self {
        let groups = |it: &Prototype| interaction_groups(it.spec.group, it.partners);
        Self {
            shapes: shapes.iter().map(|it| (shape(&it.spec.form), groups(it))).collect(),
            colliders: ColliderSet::new(),
            no_bodies: RigidBodySet::new(),
            handles: Vec::new(),
            moved: Vec::new(),
            tree: Bvh::new(),
            workspace: BvhWorkspace::default(),
        }
    }

    fn add(&mut self, id: u32, volume: &Placed) {
        let (shape, groups) = self.shapes[volume.shape].clone();
        let collider = ColliderBuilder::new(shape).position(end(volume)).collision_groups(groups).user_data(id.into());
        self.handles.resize(id as usize, ColliderHandle::invalid());
        self.handles.push(self.colliders.insert(collider));
    }

    fn set_pose(&mut self, id: u32, pose: &Pose3) {
        let handle = self.handles[id as usize];
        let collider = &mut self.colliders[handle];
        collider.set_position(position(pose));
        self.moved.push((handle.into_raw_parts().0 as usize, collider.compute_aabb()));
    }

    /// As in rapier's broad phase, a few moves are reinserted and many are refitted. Teleports get a new tree.
    fn commit(&mut self) {
        let few = self.moved.len() * 16 < self.colliders.len();
        if self.tree.is_empty() || (!few && self.is_scattered()) {
            let leaves =
                self.colliders.iter().map(|(handle, it)| (handle.into_raw_parts().0 as usize, it.compute_aabb()));
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        } else if few {
            for &(leaf, aabb) in &self.moved {
                self.tree.reinsert_or_update_with_change_detection(aabb, leaf as u32, 0.2);
            }
        } else {
            for &(leaf, aabb) in &self.moved {
                self.tree.insert_or_update_partially(aabb, leaf as u32, 0.0);
            }
            self.tree.optimize_incremental(&mut self.workspace);
            self.tree.refit(&mut self.workspace);
        }
        self.moved.clear();
    }

    fn overlapping(&mut self, asker: &Placed, found: &mut Vec<u32>) {
        let pipeline = self.pipeline(asker);
        found.extend(pipeline.intersect_shape(end(asker), self.shape(asker)).map(|(_, it)| it.user_data as u32));
    }

    /// `cast_shape` gives only the first hit, on a target that stands still. So the path's box is looked up, and each
    /// collider in it is cast against.
    fn near_path(&mut self, asker: &Placed, slack: f32, found: &mut Vec<u32>) {
        let path = self.shape(asker).compute_swept_aabb(&start(asker), &end(asker)).loosened(slack);
        found.extend(self.pipeline(asker).intersect_aabb_conservative(path).map(|(_, it)| it.user_data as u32));
    }

    fn meet(&self, asker: &Placed, other: &Placed) -> bool {
        let from = start(asker);
        let travel = from.rotation.inverse() * vector(other.travel - asker.travel);
        let (mine, theirs) = (self.shape(asker), self.shape(other));
        let hit = DefaultQueryDispatcher.cast_shapes(&from.inv_mul(&start(other)), travel, mine, theirs, ONE_FRAME);
        hit.is_ok_and(|hit| hit.is_some())
    }

    fn overlap(&self, asker: &Placed, other: &Placed) -> bool {
        let between = end(asker).inv_mul(&end(other));
        let test = DefaultQueryDispatcher.intersection_test(&between, self.shape(asker), self.shape(other));
        test.is_ok_and(|test| test.intersecting)
    }
}

/// One `cast_shape` for each asker, which is how sweeps are usually done with rapier.
///
/// It does less: it misses every hit after the first, and the target's own motion.
pub struct OneCast(RapierIndex);

impl Index for OneCast {
    fn new(shapes: &[Prototype]) -> Self {
        Self(RapierIndex::new(shapes))
    }

    fn add(&mut self, id: u32, volume: &Placed) {
        self.0.add(id, volume);
    }

    fn set_pose(&mut self, id: u32, pose: &Pose3) {
        self.0.set_pose(id, pose);
    }

    fn commit(&mut self) {
        self.0.commit();
    }

    fn overlapping(&mut self, asker: &Placed, found: &mut Vec<u32>) {
        self.0.overlapping(asker, found);
    }

    fn near_path(&mut self, asker: &Placed, _: f32, found: &mut Vec<u32>) {
        let hit =
            self.0.pipeline(asker).cast_shape(&start(asker), vector(asker.travel), self.0.shape(asker), ONE_FRAME);
        found.extend(hit.map(|(handle, _)| self.0.colliders[handle].user_data as u32));
    }

    fn meet(&self, _: &Placed, _: &Placed) -> bool {
        true
    }

    fn overlap(&self, asker: &Placed, other: &Placed) -> bool {
        self.0.overlap(asker, other)
    }
}

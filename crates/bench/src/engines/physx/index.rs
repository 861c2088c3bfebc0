//! PhysX's scene queries, as an index for hand-made triggers.
//!
//! The scene holds only query shapes and is never simulated. Groups are matched by PhysX's built-in filter, so there
//! is no callback.

use std::ptr::{null, null_mut};

use hitmask::{BodyKind, Groups, Pose3, Quat, Vec3};
use physx_sys::*;

use super::{Stage, filter_data, transform, upright, vector};
use crate::engines::queries::{Index, Placed, Prototype};
use crate::scene::Form;

/// The most hits that one query can have.
const MOST_HITS: usize = 4096;

/// What a query with one of the shapes needs.
struct Probe {
    geometry: *const PxGeometry,
    upright: Quat,
    /// Of a sphere that holds it.
    radius: f32,
    filter: PxQueryFilterData,
}

pub struct PhysxIndex {
    stage: Stage,
    probes: Vec<Probe>,
    /// By volume. Null for those that are not indexed.
    actors: Vec<*mut PxRigidActor>,
    /// Empty: PhysX writes into its spare room.
    hits: Vec<PxOverlapHit>,
}

impl PhysxIndex {
    fn placed(&self, volume: &Placed, position: Vec3) -> (*const PxGeometry, PxTransform) {
        let probe = &self.probes[volume.shape];
        (probe.geometry, transform(&Pose3::from_parts(position, volume.pose.rotation * probe.upright)))
    }

    fn query(&mut self, asker: &Placed, geometry: *const PxGeometry, pose: &PxTransform, found: &mut Vec<u32>) {
        let (hits, filter) = (self.hits.as_mut_ptr(), &self.probes[asker.shape].filter);
        // SAFETY: the buffer has that much room, and only the hits that PhysX wrote are read.
        unsafe {
            let room = MOST_HITS as u32;
            let count =
                PxSceneQueryExt_overlapMultiple(self.stage.scene, geometry, pose, hits, room, filter, null_mut());
            let count = usize::try_from(count).expect("a query's hits fit the buffer");
            found.extend((0..count).map(|hit| (*(*hits.add(hit)).actor).userData.addr() as u32));
        }
    }
}

impl Index for PhysxIndex {
    fn new(shapes: &[Prototype]) -> Self {
        let mut stage = Stage::new(|_| {});
        let probe = |Prototype { spec, partners, .. }: &Prototype| {
            let shape = stage.add_shape(spec, Vec3::ZERO, PxShapeFlags::SceneQueryShape);
            let radius = match spec.form {
                Form::Sphere(radius) => radius,
                Form::Capsule { half_length, radius } => half_length + radius,
                Form::Cuboid(half_sides) => half_sides.length(),
                _ => unreachable!("PhysX is given no mesh or 2D shape, and parts in place of trees"),
            };
            let [mine, wanted] = [spec.group, *partners].map(|groups| filter_data(groups, Groups::empty(), false));
            // SAFETY: no actor has the shape yet, and its geometry lives as long as it does.
            unsafe {
                PxShape_setQueryFilterData_mut(shape, &mine);
                let filter = PxQueryFilterData_new_1(&wanted, PxQueryFlags::Dynamic);
                Probe { geometry: PxShape_getGeometry(shape), upright: upright(&spec.form), radius, filter }
            }
        };
        let probes = shapes.iter().map(probe).collect();
        Self { stage, probes, actors: Vec::new(), hits: Vec::with_capacity(MOST_HITS) }
    }

    fn add(&mut self, id: u32, volume: &Placed) {
        let actor =
            self.stage.make_actor(BodyKind::Kinematic, &volume.pose, volume.shape..volume.shape + 1, id as usize);
        // SAFETY: the actor is new.
        unsafe { PxScene_addActor_mut(self.stage.scene, actor.cast(), null()) };
        self.actors.resize(id as usize, null_mut());
        self.actors.push(actor);
    }

    fn set_pose(&mut self, id: u32, pose: &Pose3) {
        let actor = self.actors[id as usize];
        assert!(!actor.is_null(), "only indexed volumes are posed");
        // SAFETY: the actor lives as long as the stage.
        unsafe { PxRigidActor_setGlobalPose_mut(actor, &transform(pose), false) }
    }

    /// Refits the tree and does a step of its gradual rebuild, as a simulated frame would.
    fn commit(&mut self) {
        // SAFETY: the update is waited for at once.
        unsafe {
            PxSceneSQSystem_sceneQueriesUpdate_mut(self.stage.scene.cast(), null_mut(), true);
            PxSceneSQSystem_fetchQueries_mut(self.stage.scene.cast(), true);
        }
    }

    fn overlapping(&mut self, asker: &Placed, found: &mut Vec<u32>) {
        let (geometry, pose) = self.placed(asker, asker.pose.translation);
        self.query(asker, geometry, &pose, found);
    }

    /// A scene sweep would take the targets to stand still. So a sphere about the path is looked up, and each shape in
    /// it is swept against.
    fn near_path(&mut self, asker: &Placed, slack: f32, found: &mut Vec<u32>) {
        // SAFETY: it only fills in a value.
        let ball =
            unsafe { PxSphereGeometry_new(self.probes[asker.shape].radius + asker.travel.length() / 2.0 + slack) };
        let middle = Pose3::from_translation(asker.pose.translation - asker.travel / 2.0);
        self.query(asker, std::ptr::from_ref(&ball).cast(), &transform(&middle), found);
    }

    fn meet(&self, asker: &Placed, other: &Placed) -> bool {
        let [(mine, from), (theirs, at)] = [asker, other].map(|it| self.placed(it, it.pose.translation - it.travel));
        let (direction, distance) = (asker.travel - other.travel).normalize_and_length();
        let (details, guard) = (PxHitFlags::empty(), PxGeometryQueryFlags::empty());
        // SAFETY: the geometries live as long as the stage.
        unsafe {
            let (direction, hit) = (&vector(direction), &mut PxGeomSweepHit_new());
            PxGeometryQuery_sweep(direction, distance, mine, &from, theirs, &at, hit, details, 0.0, guard, null_mut())
        }
    }

    fn overlap(&self, asker: &Placed, other: &Placed) -> bool {
        let [(mine, here), (theirs, there)] = [asker, other].map(|it| self.placed(it, it.pose.translation));
        // SAFETY: the geometries live as long as the stage.
        unsafe { PxGeometryQuery_overlap(mine, &here, theirs, &there, PxGeometryQueryFlags::empty(), null_mut()) }
    }
}

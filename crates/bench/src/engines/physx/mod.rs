//! NVIDIA PhysX 5, through its C bindings.
//!
//! Every pointer here comes from PhysX and lives until its [`Stage`] drops. A stage stays on the thread that made it.

#![allow(unsafe_code)]

mod index;
mod sdk;
mod triggers;

use std::f32::consts::FRAC_1_SQRT_2;
use std::ptr::null;

use hitmask::{BodyKind, Groups, Pose3, Quat, Vec3};
use physx_sys::*;

pub use index::PhysxIndex;
pub use sdk::is_checked;
pub use triggers::Triggers;

use self::sdk::start;
use crate::scene::{Form, VolumeSpec};

fn vector(Vec3 { x, y, z }: Vec3) -> PxVec3 {
    PxVec3 { x, y, z }
}

#[inline]
fn transform(pose: &Pose3) -> PxTransform {
    let [x, y, z, w] = pose.rotation.to_array();
    PxTransform { q: PxQuat { x, y, z, w }, p: vector(pose.translation) }
}

/// The turn that stands a form upright, since PhysX's capsules lie along X.
fn upright(form: &Form) -> Quat {
    match form {
        Form::Capsule { .. } => Quat::from_xyzw(0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2),
        _ => Quat::IDENTITY,
    }
}

/// The first word is the shape's group, the second its partners, and the third whether it is solid.
fn filter_data(group: Groups, partners: Groups, solid: bool) -> PxFilterData {
    PxFilterData { word0: group.bits() as u32, word1: partners.bits() as u32, word2: solid.into(), word3: 0 }
}

/// A PhysX scene, with all that was made for it.
struct Stage {
    scene: *mut PxScene,
    shapes: Vec<*mut PxShape>,
    actors: Vec<*mut PxRigidActor>,
    aggregates: Vec<*mut PxAggregate>,
}

impl Stage {
    fn new(adjust: impl FnOnce(&mut PxSceneDesc)) -> Self {
        let sdk = start();
        // SAFETY: the description is whole, and PhysX copies it.
        let scene = unsafe {
            let mut description = PxSceneDesc_new(PxPhysics_getTolerancesScale(sdk.physics));
            description.gravity = vector(Vec3::NEG_Y * 9.81);
            description.cpuDispatcher = sdk.dispatcher;
            description.filterShader = get_default_simulation_filter_shader();
            adjust(&mut description);
            PxPhysics_createScene_mut(sdk.physics, &description)
        };
        assert!(!scene.is_null(), "PhysX refused the scene");
        Self { scene, shapes: Vec::new(), actors: Vec::new(), aggregates: Vec::new() }
    }

    /// Adds a shape that any number of actors can share.
    fn add_shape(&mut self, spec: &VolumeSpec, offset: Vec3, flags: PxShapeFlags) -> *mut PxShape {
        let sdk = start();
        // SAFETY: each geometry starts with its base class, and is copied before the call returns.
        let shape = unsafe {
            let create = |geometry| PxPhysics_createShape_mut(sdk.physics, geometry, sdk.material, false, flags);
            let shape = match spec.form {
                Form::Sphere(radius) => create(std::ptr::from_ref(&PxSphereGeometry_new(radius)).cast()),
                Form::Capsule { half_length, radius } => {
                    create(std::ptr::from_ref(&PxCapsuleGeometry_new(radius, half_length)).cast())
                }
                Form::Cuboid(half) => create(std::ptr::from_ref(&PxBoxGeometry_new(half.x, half.y, half.z)).cast()),
                _ => unreachable!("PhysX is given no mesh or 2D shape, and parts in place of trees"),
            };
            assert!(!shape.is_null(), "PhysX refused a shape");
            PxShape_setLocalPose_mut(shape, &transform(&Pose3::from_parts(offset, upright(&spec.form))));
            shape
        };
        self.shapes.push(shape);
        shape
    }

    /// Makes an actor of some of the stage's shapes. It is not yet in the scene.
    fn make_actor(
        &mut self,
        kind: BodyKind,
        pose: &Pose3,
        shapes: std::ops::Range<usize>,
        user_data: usize,
    ) -> *mut PxRigidActor {
        let (physics, pose) = (start().physics, transform(pose));
        // SAFETY: the casts are between a class and its first base, and only a dynamic actor is cast to a body.
        let actor = unsafe {
            let actor: *mut PxRigidActor = match kind {
                BodyKind::Fixed => PxPhysics_createRigidStatic_mut(physics, &pose).cast(),
                _ => PxPhysics_createRigidDynamic_mut(physics, &pose).cast(),
            };
            assert!(!actor.is_null(), "PhysX refused an actor");
            (*actor).userData = std::ptr::without_provenance_mut(user_data);
            for &shape in &self.shapes[shapes] {
                assert!(PxRigidActor_attachShape_mut(actor, shape), "PhysX refused to attach a shape");
            }
            match kind {
                BodyKind::Fixed => {}
                BodyKind::Kinematic => PxRigidBody_setRigidBodyFlag_mut(actor.cast(), PxRigidBodyFlag::Kinematic, true),
                BodyKind::Dynamic => {
                    PxRigidBodyExt_updateMassAndInertia_1(actor.cast(), 1.0, null(), false);
                    PxRigidDynamic_setSleepThreshold_mut(actor.cast(), 0.0);
                }
            }
            actor
        };
        self.actors.push(actor);
        actor
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        // SAFETY: each is released once, and no step is running.
        unsafe {
            PxScene_release_mut(self.scene);
            self.aggregates.iter().for_each(|&aggregate| PxAggregate_release_mut(aggregate));
            self.actors.iter().for_each(|&actor| PxRigidActor_release_mut(actor));
            self.shapes.iter().for_each(|&shape| PxShape_release_mut(shape));
        }
    }
}

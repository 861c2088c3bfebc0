//! PhysX's trigger shapes, set up for speed.
//!
//! - The ABP broad phase, which is meant for one thread, and needs no regions to be laid out.
//! - `setGlobalPose`, which wakes nothing for the solver and has no lag, unlike a kinematic target.
//! - A filter shader that kills unlisted pairs, so that none is kept.
//! - Shared shapes with no scene-query flag, so that no query tree is kept up.
//! - An aggregate for each figure, which keeps its parts from pairing with each other. It about halves `soldiers`.
//! - Actors that come and go are pooled, and are added and removed in batches.
//!
//! Where hitmask's movers are solid, they push bodies and answer rays. To match, a `pushing` scene gives its movers
//! kinematic targets, and their solid shapes the scene-query flag.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

use hitmask::{BodyKind, Groups};
use physx_sys::*;

use super::{Stage, filter_data, transform};
use crate::Result;
use crate::engines::masks::{Masks, Tag};
use crate::engines::{Engine, Outcome};
use crate::scene::{BODIES, DT, Input, Scene};

pub struct Triggers {
    /// Declared first, so that the scene is gone before what it calls back into.
    stage: Stage,
    _callbacks: Callbacks,
    masks: Box<RefCell<Masks>>,
    batch: Vec<*mut PxActor>,
    pushing: bool,
}

struct Callbacks(*mut PxSimulationEventCallback);

impl Drop for Callbacks {
    fn drop(&mut self) {
        // SAFETY: the scene that used them has been released.
        unsafe { destroy_simulation_event_callbacks(self.0) }
    }
}

unsafe extern "C" fn filter(pair: *mut FilterShaderCallbackInfo) -> PxFilterFlags {
    // SAFETY: the bindings pass a valid pair, whose flags are ours to write.
    unsafe {
        let (a, b) = (&(*pair).filterData0, &(*pair).filterData1);
        *(*pair).pairFlags = match (a.word0 & b.word1, a.word2 & b.word2) {
            (0, 0) => return PxFilterFlags::Kill,
            (0, _) => PxPairFlags::ContactDefault,
            _ => PxPairFlags::TriggerDefault,
        };
    }
    PxFilterFlags::empty()
}

unsafe extern "C" fn on_trigger(masks: *mut c_void, pairs: *const PxTriggerPair, count: u32) {
    // SAFETY: the masks outlive the scene. Removed actors are pooled and not released, so their pointers hold.
    unsafe {
        let mut masks = (*masks.cast::<RefCell<Masks>>()).borrow_mut();
        let tag = |actor: *mut PxActor, shape: *mut PxShape| {
            Tag::new((*actor).userData.addr(), Groups::from_bits_retain((*shape).userData.addr() as u64))
        };
        for pair in (0..count as usize).map(|index| &*pairs.add(index)) {
            let found = pair.status == PxPairFlag::NotifyTouchFound;
            masks.note(tag(pair.triggerActor, pair.triggerShape), tag(pair.otherActor, pair.otherShape), found);
        }
    }
}

impl Triggers {
    pub fn new(scene: &Scene, pushing: bool) -> Self {
        let masks = Box::new(RefCell::new(Masks::new(scene)));
        let info = SimulationEventCallbackInfo {
            trigger_callback: Some(on_trigger),
            trigger_user_data: std::ptr::from_ref(&*masks).cast_mut().cast(),
            ..Default::default()
        };
        // SAFETY: the bindings copy the callbacks, and `filter` keeps a shader's contract.
        let callbacks = Callbacks(unsafe { create_simulation_event_callbacks(&info) });
        let stage = Stage::new(|description| {
            description.broadPhaseType = PxBroadPhaseType::Abp;
            description.simulationEventCallback = callbacks.0;
            unsafe { enable_custom_filter_shader(description, filter, 0) };
        });
        let mut triggers = Self { stage, _callbacks: callbacks, masks, batch: Vec::new(), pushing };
        triggers.make_actors(scene);
        triggers.populate(scene);
        triggers
    }

    fn make_actors(&mut self, scene: &Scene) {
        let mut kits = Vec::new();
        for kit in &scene.kits {
            kits.push(self.stage.shapes.len()..self.stage.shapes.len() + kit.volumes.len());
            for spec in &kit.volumes {
                // A trigger sees only simulation shapes. Kinematic ones do not block each other, so nothing is solved.
                let simulated = spec.solid || BODIES.contains(spec.group);
                let mut flags = if simulated { PxShapeFlags::SimulationShape } else { PxShapeFlags::TriggerShape };
                flags.set(PxShapeFlags::SceneQueryShape, self.pushing && spec.solid);
                let shape = self.stage.add_shape(spec, spec.offset, flags);
                let blocks = spec.solid && kit.kind != BodyKind::Kinematic;
                // SAFETY: no actor has the shape yet, so it can be written.
                unsafe {
                    PxShape_setSimulationFilterData_mut(
                        shape,
                        &filter_data(spec.group, scene.partners(spec.group), blocks),
                    );
                    (*shape).userData = std::ptr::without_provenance_mut(spec.group.bits() as usize);
                }
            }
        }
        for actor in &scene.actors {
            self.stage.make_actor(scene.kits[actor.kit].kind, &actor.pose, kits[actor.kit].clone(), actor.whole);
        }
    }

    /// Adds the actors that are there from the start.
    fn populate(&mut self, scene: &Scene) {
        let present: Vec<_> = scene.present().map(|(index, spec)| (spec.whole, self.stage.actors[index])).collect();
        for figure in present.chunk_by(|a, b| a.0 == b.0) {
            // SAFETY: each actor is added once, and an aggregate has room for all of its own.
            unsafe {
                if let [(_, actor)] = figure {
                    PxScene_addActor_mut(self.stage.scene, actor.cast(), null());
                    continue;
                }
                let (size, hint) =
                    (figure.len() as u32, phys_PxGetAggregateFilterHint(PxAggregateType::Generic, false));
                let aggregate = PxPhysics_createAggregate_mut(super::start().physics, size, size, hint);
                for (_, part) in figure {
                    PxAggregate_addActor_mut(aggregate, part.cast(), null());
                }
                PxScene_addAggregate_mut(self.stage.scene, aggregate);
                self.stage.aggregates.push(aggregate);
            }
        }
    }
}

impl Engine for Triggers {
    fn frame(&mut self, input: &Input) -> Result<()> {
        let (Stage { scene, actors, .. }, batch) = (&self.stage, &mut self.batch);
        let mut error = 0;
        // SAFETY: a script spawns only actors that are out of the scene, and removes only those that are in it.
        // It moves only kinematic actors.
        unsafe {
            for (actor, pose) in &input.spawns {
                PxRigidActor_setGlobalPose_mut(actors[*actor], &transform(pose), false);
            }
            for (actor, pose) in input.moves() {
                if self.pushing {
                    PxRigidDynamic_setKinematicTarget_mut(actors[actor].cast(), &transform(pose));
                } else {
                    PxRigidActor_setGlobalPose_mut(actors[actor], &transform(pose), false);
                }
            }
            batch.extend(input.spawns.iter().map(|&(actor, _)| actors[actor].cast()));
            if !batch.is_empty() {
                PxScene_addActors_mut(*scene, batch.as_ptr(), batch.len() as u32);
            }
            batch.clear();
            batch.extend(input.removals.iter().map(|&actor| actors[actor].cast()));
            if !batch.is_empty() {
                PxScene_removeActors_mut(*scene, batch.as_ptr(), batch.len() as u32, false);
            }
            batch.clear();
            PxScene_simulate_mut(*scene, DT, null_mut(), null_mut(), 0, true);
            PxScene_fetchResults_mut(*scene, true, &mut error);
        }
        self.masks.borrow_mut().deliver();
        if error == 0 { Ok(()) } else { Err(format!("PhysX failed a step with error {error}").into()) }
    }

    fn read(&mut self) -> Outcome {
        self.masks.borrow_mut().read()
    }
}

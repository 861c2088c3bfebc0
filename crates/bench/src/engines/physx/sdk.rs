//! The objects that PhysX allows once in a process, with its memory sent through the counting allocator.

use std::alloc::{Layout, alloc, dealloc};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::LazyLock;

use physx_sys::*;

pub struct Sdk {
    pub(super) physics: *mut PxPhysics,
    pub(super) dispatcher: *mut PxCpuDispatcher,
    pub(super) material: *mut PxMaterial,
}

// SAFETY: the pointers never change and are never released, and PhysX locks its own creation of objects.
unsafe impl Send for Sdk {}
unsafe impl Sync for Sdk {}

/// The alignment that PhysX needs, and so the room before each block in which its size is kept.
const HEADER: usize = 16;

unsafe extern "C" fn allocate(size: u64, _: *const c_void, _: *const c_void, _: u32, _: *const c_void) -> *mut c_void {
    let Ok(layout) = Layout::from_size_align(size as usize + HEADER, HEADER) else { return null_mut() };
    // SAFETY: the block is not empty, and its header has the room and alignment for a layout.
    unsafe {
        let block = alloc(layout);
        if block.is_null() {
            return null_mut();
        }
        block.cast::<Layout>().write(layout);
        block.add(HEADER).cast()
    }
}

unsafe extern "C" fn free(memory: *const c_void, _: *const c_void) {
    if !memory.is_null() {
        // SAFETY: PhysX frees only what `allocate` gave it.
        unsafe {
            let block = memory.cast::<u8>().cast_mut().sub(HEADER);
            dealloc(block, block.cast::<Layout>().read());
        }
    }
}

/// Starts PhysX if it has not been started.
pub fn start() -> &'static Sdk {
    // SAFETY: this runs once, and the callbacks keep PhysX's contract for an allocator.
    static SDK: LazyLock<Sdk> = LazyLock::new(|| unsafe {
        let foundation = physx_create_foundation_with_alloc(create_alloc_callback(allocate, free, null_mut()).cast());
        assert!(!foundation.is_null(), "PhysX did not start");
        // Not the bindings' `physx_create_physics`, which turns on the tracking of allocations.
        let scale = PxTolerancesScale_new(1.0, 10.0);
        let physics = phys_PxCreatePhysics(version(5, 1, 3), foundation, &scale, false, null_mut(), null_mut());
        assert!(!physics.is_null(), "PhysX did not start");
        // With no workers, tasks run on the caller's thread: one core, like the others, and no waking of threads.
        let wait = PxDefaultCpuDispatcherWaitForWorkMode::WaitForWork;
        let dispatcher = phys_PxDefaultCpuDispatcherCreate(0, null_mut(), wait, 0).cast();
        // Rapier's default friction and restitution.
        Sdk { physics, dispatcher, material: PxPhysics_createMaterial_mut(physics, 0.5, 0.5, 0.0) }
    });
    &SDK
}

/// Whether PhysX checks its arguments, which slows it. physx-sys builds it so in any profile that has debug info.
pub fn is_checked() -> bool {
    // SAFETY: a negative friction is refused or merely stored, and no shape is ever given this material.
    unsafe {
        let material = PxPhysics_createMaterial_mut(start().physics, -1.0, 0.5, 0.0);
        if !material.is_null() {
            PxRefCounted_release_mut(material.cast());
        }
        material.is_null()
    }
}

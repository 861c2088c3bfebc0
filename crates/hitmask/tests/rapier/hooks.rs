//! The user's own hooks and event handler.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use crate::kit::*;

/// Refuses each pair that it is asked about.
#[derive(Default)]
struct Refuse(AtomicUsize);

impl PhysicsHooks for Refuse {
    fn filter_contact_pair(&self, _: &PairFilterContext) -> Option<SolverFlags> {
        self.0.fetch_add(1, Ordering::Relaxed);
        None
    }
}

/// Whether the actor falls through the floor under hooks that refuse all, which they are asked exactly if it does.
fn is_refused(world: &mut HitWorld, actor: ActorId) -> bool {
    let hooks = Refuse::default();
    (0..60).for_each(|_| world.step_with(DT, &hooks, &()).unwrap());
    let fell = position(world, actor).y < 0.0;
    assert_eq!(fell, hooks.0.into_inner() > 0);
    fell
}

fn ask_for_hook(world: &mut HitWorld, actor: ActorId) {
    let handle = collider(world, actor);
    world.rapier_mut().colliders[handle].set_active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
}

#[test]
fn the_users_filter_runs_for_the_colliders_that_ask_and_for_no_others() {
    for (asks, passes_something) in [(false, false), (false, true), (true, false), (true, true)] {
        let (mut world, _) = with_floor();
        let falling = world.spawn(crate_at(Vec3::Y)).unwrap();
        if passes_something {
            world.pass_through(CRATE, MONSTER);
        }
        if asks {
            ask_for_hook(&mut world, falling);
        }
        assert_eq!(is_refused(&mut world, falling), asks);
    }
}

#[test]
fn the_users_flag_is_theirs_however_it_is_mixed_with_changes_of_pass_through() {
    let (mut world, _) = with_floor();
    let falling = world.spawn(crate_at(Vec3::Y)).unwrap();
    world.rapier_mut();
    world.pass_through(CRATE, MONSTER);
    ask_for_hook(&mut world, falling);
    run(&mut world, 1);
    world.block(CRATE, MONSTER);
    assert!(is_refused(&mut world, falling));
}

#[test]
fn pass_through_holds_while_the_user_has_the_world_in_each_step() {
    let (mut world, _) = with_floor();
    world.pass_through(CRATE, GROUND);
    let falling = world.spawn(crate_at(Vec3::Y)).unwrap();
    for _ in 0..60 {
        world.rapier_mut();
        run(&mut world, 1);
    }
    assert!(position(&world, falling).y < -3.0);
}

#[test]
fn the_users_hook_can_change_contacts() {
    struct Trapdoor;
    impl PhysicsHooks for Trapdoor {
        fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
            context.rigid_mut().unwrap().solver_contacts.clear();
        }
    }
    let (mut world, floor) = with_floor();
    let (falling, slab) = (world.spawn(crate_at(Vec3::Y * 0.5)).unwrap(), collider(&world, floor));
    world.rapier_mut().colliders[slab].set_active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
    (0..20).for_each(|_| world.step_with(DT, &Trapdoor, &()).unwrap());
    assert!(position(&world, falling).y < 0.1);
}

#[test]
fn the_users_event_handler_hears_rapiers_collisions() {
    let (mut world, _) = with_floor();
    let falling = world.spawn(crate_at(Vec3::Y)).unwrap();
    let handle = collider(&world, falling);
    world.rapier_mut().colliders[handle].set_active_events(ActiveEvents::COLLISION_EVENTS);
    let (sender, collisions) = mpsc::channel();
    let handler = ChannelEventCollector::new(sender, mpsc::channel().0, mpsc::channel().0);
    (0..60).for_each(|_| world.step_with(DT, &(), &handler).unwrap());
    assert_eq!(collisions.try_iter().map(|event| event.started()).collect::<Vec<_>>(), [true]);
}

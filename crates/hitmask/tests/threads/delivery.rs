//! The callback thread, inline delivery, and steps that do not wait.

use std::cell::RefCell;

use crate::kit::*;

#[test]
fn listeners_run_on_the_callback_thread_or_inline_on_the_stepping_one() {
    for (mut rig, inline) in Rig::both().into_iter().zip([false, true]) {
        let (sender, threads) = channel();
        let _listener = rig.world.bus().listen(Filter::all(), move |_| sender.send(thread::current().id()).unwrap());
        rig.swings(1);
        assert_eq!(threads.try_recv().unwrap() == thread::current().id(), inline);
    }
}

#[test]
fn when_step_returns_the_masks_show_it_and_its_listeners_have_run() {
    for mut rig in Rig::both() {
        let (mask, (_listener, events)) = (rig.world.mask(rig.monster), record(&rig.world, Filter::all()));
        for step in 1..=500 {
            rig.swings(1);
            assert_eq!(mask.touching(), if step % 2 == 1 { SKILL } else { NONE });
            assert_eq!(events.try_iter().collect::<Vec<_>>(), rig.world.events());
        }
    }
}

#[test]
fn every_form_of_delivery_gives_the_same_events_in_the_same_order() {
    let play = |mut world: HitWorld, waits: bool| {
        world.report(SKILL | MONSTER, MONSTER);
        let (_listener, heard) = record(&world, Filter::all().persists());
        let mut random = fastrand::Rng::with_seed(7);
        let mut actors: Vec<_> = (0..40).map(|_| world.spawn(ball(MONSTER)).unwrap()).collect();
        for _ in 0..100 {
            world.despawn(actors.swap_remove(random.usize(..40))).unwrap();
            actors.push(world.spawn(ball([SKILL, MONSTER][random.usize(..2)])).unwrap());
            world.move_to(actors[random.usize(..40)], Vec3::X * random.f32() * 9.0).unwrap();
            if waits { world.step(DT) } else { world.step_no_wait(DT) }.unwrap();
        }
        world.wait();
        (
            heard.try_iter().collect::<Vec<_>>(),
            actors.iter().map(|&actor| world.mask(actor).touching()).collect::<Vec<_>>(),
        )
    };
    let inline = play(HitWorld::inline(), true);
    assert!(inline.0.len() > 1000);
    assert!(inline == play(HitWorld::new(), true) && inline == play(HitWorld::new(), false));
}

#[test]
fn two_batches_can_be_in_flight_and_a_third_waits_for_the_first() {
    let mut rig = Rig::threaded();
    let (gate, mask) = (gate(&rig.world), rig.world.mask(rig.monster));
    let (_behind_the_gate, served) = record(&rig.world, Filter::all());
    rig.swing().step_no_wait(DT).unwrap();
    soon(&gate.arrived);
    rig.swing().step_no_wait(DT).unwrap();
    assert_eq!((mask.touching(), told(rig.world.events().to_vec()).as_str()), (SKILL, "lost 2"));

    let (starts, started) = channel();
    let stepper = thread::spawn(move || {
        starts.send(()).unwrap();
        rig.swing().step_no_wait(DT).unwrap();
        (told(served.try_iter()), served, rig)
    });
    soon(&started);
    gate.go_on.send(()).unwrap();
    let (served_by_then, served, mut rig) = stepper.join().unwrap();
    assert_eq!(served_by_then, "found 1");
    drop(gate.go_on);
    rig.world.wait();
    assert_eq!((told(served.try_iter()).as_str(), mask.touching()), ("lost 2, found 3", SKILL));
}

#[test]
fn a_quiet_step_does_not_go_by_the_callback_thread_nor_overtake_a_batch() {
    let mut rig = Rig::threaded();
    let (gate, mut poller) = (gate(&rig.world), Poller::new(&rig.world));
    rig.swing().step_no_wait(DT).unwrap();
    soon(&gate.arrived);
    rig.swing().step_no_wait(DT).unwrap();
    // The thread is held and both places in flight are taken, so a step that needed either would wait.
    (0..10).for_each(|_| rig.world.step_no_wait(DT).unwrap());
    assert_eq!((poller.poll().step(), gate.arrived.try_iter().count()), (1, 0));
    drop(gate.go_on);
    rig.world.wait();
    assert_eq!(poller.poll().step(), 12);
}

#[test]
fn a_slow_listener_slows_the_steps_and_loses_nothing() {
    let mut rig = Rig::threaded();
    let (gate, (finishes, finished)) = (gate(&rig.world), channel());
    let stepper = thread::spawn(move || {
        for _ in 0..50 {
            rig.swings(1);
            finishes.send(()).unwrap();
        }
    });
    for step in 1..=50 {
        assert_eq!(soon(&gate.arrived).touch().unwrap().step(), step);
        assert!(finished.try_recv().is_err());
        gate.go_on.send(()).unwrap();
        soon(&finished);
    }
    stepper.join().unwrap();
}

#[test]
fn dropping_the_world_publishes_what_is_in_flight_and_joins_the_thread() {
    thread_local!(static UNTIL_THE_THREAD_ENDS: RefCell<Option<Arc<()>>> = const { RefCell::new(None) });
    let (mut rig, token) = (Rig::threaded(), Arc::new(()));
    let held = Arc::clone(&token);
    let _marker = rig.world.bus().listen(Filter::all(), move |_| UNTIL_THE_THREAD_ENDS.set(Some(Arc::clone(&held))));
    let (_listener, events) = record(&rig.world, Filter::all());
    (0..3).for_each(|_| rig.swing().step_no_wait(DT).unwrap());
    drop(rig);
    assert_eq!((told(events.try_iter()).as_str(), Arc::strong_count(&token)), ("found 1, lost 2, found 3", 1));
}

#[test]
fn a_listener_may_drop_the_world() {
    let mut rig = Rig::threaded();
    let ((hands_over, handed), (finishes, finished)) = (channel::<Rig>(), channel());
    let _listener = rig.world.bus().listen(Filter::all(), move |_| {
        drop(soon(&handed));
        finishes.send(()).unwrap();
    });
    rig.swing().step_no_wait(DT).unwrap();
    hands_over.send(rig).unwrap();
    assert_eq!(finished.iter().count(), 1);
}

#[test]
fn clearing_publishes_every_lost_at_once_and_keeps_tables_pollers_and_subscriptions() {
    for mut rig in Rig::both() {
        let (mut poller, events) = (Poller::new(&rig.world), rig.world.bus().subscribe(Filter::all()));
        let mask = rig.world.mask(rig.monster);
        rig.swing().step_no_wait(DT).unwrap();
        rig.world.clear();
        assert_eq!((told(events.try_iter()).as_str(), mask.touching()), ("found 1, lost 1", NONE));
        assert_eq!((poller.poll().events().len(), poller.frame().changed().len()), (2, 0));

        let [monster, _] = [MONSTER, SKILL].map(|groups| rig.world.spawn(ball(groups)).unwrap());
        rig.world.step(DT).unwrap();
        assert_eq!((told(events.try_iter()).as_str(), poller.poll().hits(monster).entered_mask()), ("found 2", SKILL));
    }
}

/// This only has to compile.
const _: fn() = || {
    fn shared<T: Send + Sync>() {}
    shared::<(HitWorld, hitmask::Bus, hitmask::Mask, Poller, hitmask::Frame, Listener, hitmask::Subscription, Event)>();
};

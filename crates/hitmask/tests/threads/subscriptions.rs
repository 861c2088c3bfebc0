//! Subscriptions: bounded channels that never hold up a step.

use std::time::Duration;

use crate::kit::*;

#[test]
fn a_stalled_subscriber_never_blocks_a_step_and_is_told_how_many_events_it_missed() {
    for mut rig in Rig::both() {
        let stalled = rig.world.bus().subscribe_with_capacity(Filter::all(), 3);
        let roomy = rig.world.bus().subscribe(Filter::all());
        rig.swings(1000);
        assert_eq!((told(stalled.try_iter()).as_str(), stalled.missed()), ("found 1, lost 2, found 3", 997));
        assert_eq!((roomy.try_iter().count(), roomy.missed()), (1000, 0));
        rig.swings(1);
        assert_eq!((told(stalled.try_iter()).as_str(), stalled.missed()), ("found 1001", 997));
    }
}

#[test]
fn any_capacity_can_be_asked_for() {
    let mut rig = Rig::threaded();
    let subscriptions = [0, usize::MAX].map(|room| rig.world.bus().subscribe_with_capacity(Filter::all(), room));
    let mut poller = Poller::with_event_capacity(&rig.world, usize::MAX);
    rig.swings(2);
    assert_eq!(subscriptions.map(|events| (events.try_iter().count(), events.missed())), [(1, 1), (2, 0)]);
    assert_eq!(poller.poll().events().len(), 2);
}

#[test]
fn events_that_the_filter_leaves_out_take_no_room() {
    let mut rig = Rig::threaded();
    let arrows = rig.world.bus().subscribe_with_capacity(Filter::all().pair(ARROW, MONSTER).persists(), 2);
    rig.swings(10);
    rig.world.spawn(ball(ARROW)).unwrap();
    rig.swings(2);
    assert_eq!((told(arrows.try_iter()).as_str(), arrows.missed()), ("found 11, persists 12", 0));
}

#[test]
fn a_subscriber_on_another_thread_reads_to_the_end_of_the_world() {
    for mut rig in Rig::both() {
        let (bus, events) = (rig.world.bus().clone(), rig.world.bus().subscribe(Filter::all()));
        assert_eq!(events.recv_timeout(Duration::ZERO), None);
        let reader = thread::spawn(move || told(std::iter::from_fn(|| events.recv())));
        rig.swings(3);
        drop(rig);
        assert_eq!(reader.join().unwrap(), "found 1, lost 2, found 3");
        assert_eq!(bus.subscribe(Filter::all()).recv(), None);
    }
}

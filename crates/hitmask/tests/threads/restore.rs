//! What a restore does to masks, pollers and subscribers.

use crate::kit::*;

#[test]
fn a_restore_drains_the_bus_and_tells_listeners_which_touches_hold() {
    for mut rig in Rig::both() {
        rig.swings(1);
        let snapshot = rig.world.snapshot();
        let (_listener, events) = record(&rig.world, Filter::all());
        let arrows = rig.world.bus().subscribe(Filter::all().pair(ARROW, MONSTER));
        (0..3).for_each(|_| rig.swing().step_no_wait(DT).unwrap());
        rig.world.restore(&snapshot);
        assert_eq!(told(events.try_iter()), "lost 2, found 3, lost 4, restored 1 with 1");
        assert_eq!((told(arrows.try_iter()).as_str(), rig.world.events()), ("restored 1 with 0", &[][..]));
        rig.swings(2);
        assert_eq!(told(events.try_iter()), "lost 2, found 3");
    }
}

#[test]
fn a_restore_clears_pending_edges_and_masks_show_the_restored_state() {
    for (steps_before, touching) in [(0, NONE), (1, SKILL)] {
        for mut rig in Rig::both() {
            let (mask, mut poller) = (rig.world.mask(rig.monster), Poller::with_event_capacity(&rig.world, 1));
            rig.swings(steps_before);
            let snapshot = rig.world.snapshot();
            rig.swings(1);
            poller.poll();
            rig.swings(2);
            rig.world.restore(&snapshot);

            let frame = poller.poll();
            let hits = frame.hits(rig.monster);
            assert_eq!(
                [mask.touching(), hits.touching_mask(), hits.entered_mask() | hits.exited_mask()],
                [touching, touching, NONE]
            );
            assert!(frame.restored() && !frame.overflowed() && frame.events().is_empty());
            assert_eq!((frame.step(), frame.elapsed()), (steps_before as u64, 0.0));
            assert!(frame.changed().any(|hits| hits.actor() == rig.monster), "{steps_before}");
            assert!(!poller.poll().restored());
        }
    }
}

#[test]
fn edges_after_a_restore_start_from_the_restored_touches() {
    let mut rig = Rig::threaded();
    let mut poller = Poller::new(&rig.world);
    rig.swings(1);
    let snapshot = rig.world.snapshot();
    rig.swings(2);
    rig.world.restore(&snapshot);
    rig.swings(1);
    let frame = poller.poll();
    assert_eq!((frame.hits(rig.monster).entered_mask(), frame.hits(rig.monster).exited_mask()), (NONE, SKILL));
    assert_eq!((frame.restored(), told(frame.events().to_vec()).as_str()), (true, "lost 2"));
}

#[test]
fn a_handle_may_be_issued_again_but_its_old_mask_stays_empty() {
    for mut rig in Rig::both() {
        let (snapshot, mut poller) = (rig.world.snapshot(), Poller::new(&rig.world));
        let arrow = rig.world.spawn(ball(ARROW)).unwrap();
        let old = rig.world.mask(arrow);
        rig.world.step(DT).unwrap();
        assert_eq!((old.touching(), poller.poll().hits(arrow).touching_mask()), (MONSTER, MONSTER));
        rig.world.restore(&snapshot);
        assert_eq!((old.touching(), poller.poll().hits(arrow).touching_mask()), (NONE, NONE));
        assert_eq!(rig.world.spawn(ball(ARROW)), Ok(arrow));
        rig.world.step(DT).unwrap();
        assert_eq!((old.touching(), rig.world.mask(arrow).touching()), (NONE, MONSTER));
        assert!(poller.poll().hits(arrow).entered(MONSTER));
    }
}

#[test]
fn an_actor_that_a_restore_brings_back_has_its_masks_again() {
    let mut rig = Rig::threaded();
    let (mask, mut poller) = (rig.world.mask(rig.monster), Poller::new(&rig.world));
    rig.swings(1);
    let snapshot = rig.world.snapshot();
    rig.world.despawn(rig.monster).unwrap();
    rig.world.step(DT).unwrap();
    let heir = rig.world.spawn(ball(MONSTER)).unwrap();
    let heirs = rig.world.mask(heir);
    rig.world.step(DT).unwrap();
    poller.poll();
    rig.world.restore(&snapshot);
    let frame = poller.poll();
    assert_eq!([mask.touching(), frame.hits(rig.monster).touching_mask()], [SKILL; 2]);
    assert_eq!([heirs.touching(), frame.hits(heir).touching_mask()], [NONE; 2]);
}

#[test]
fn a_full_subscription_still_hears_of_a_restore() {
    let mut rig = Rig::threaded();
    let (snapshot, events) = (rig.world.snapshot(), rig.world.bus().subscribe_with_capacity(Filter::all(), 2));
    rig.swings(3);
    rig.world.restore(&snapshot);
    assert_eq!((told(events.try_iter()).as_str(), events.missed()), ("lost 2, restored 0 with 0", 2));
}

#[test]
fn a_world_restored_from_anothers_snapshot_shares_no_mask_with_it() {
    let [mut first, mut second] = Rig::both();
    first.swings(1);
    second.world.restore(&first.world.snapshot());
    assert_eq!(second.world.mask(second.monster).touching(), SKILL);
    second.swings(1);
    assert_eq!([&first, &second].map(|rig| rig.world.mask(rig.monster).touching()), [SKILL, NONE]);
}

#[test]
fn a_mask_follows_its_actor_through_every_restore_from_another_world_and_back() {
    let [mut server, mut client] = Rig::both();
    let on_the_server = server.world.mask(server.monster);
    server.swings(1);
    let touching = server.world.snapshot();
    client.world.restore(&touching);
    let mask = client.world.mask(server.monster);
    server.swings(1);
    client.world.restore(&server.world.snapshot());
    assert_eq!(mask.touching(), NONE);
    client.world.despawn(server.monster).unwrap();
    client.world.step(DT).unwrap();
    client.world.restore(&touching);
    assert_eq!([mask.touching(), on_the_server.touching()], [SKILL, NONE]);
    server.world.restore(&client.world.snapshot());
    assert_eq!([mask.touching(), on_the_server.touching()], [SKILL; 2]);
}

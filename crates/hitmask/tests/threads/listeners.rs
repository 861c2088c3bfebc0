//! Listeners: their filters, their guards, and what they may do.

use crate::kit::*;

#[test]
fn a_filter_limits_events_to_an_actor_a_pair_of_groups_or_both() {
    for mut rig in Rig::both() {
        let bystander = rig.world.spawn(ball(MONSTER).at(Vec3::X * 9.0)).unwrap();
        let filters = [
            (Filter::all(), "found 1, found 2, found 3"),
            (Filter::all().actor(rig.monster), "found 1, found 2"),
            (Filter::all().actor(rig.skill), "found 1"),
            (Filter::all().pair(ARROW, MONSTER), "found 2, found 3"),
            (Filter::all().pair(MONSTER, ARROW), "found 2, found 3"),
            (Filter::all().pair(MONSTER, MONSTER), ""),
            (Filter::all().pair(ARROW | SKILL, MONSTER).actor(bystander), "found 3"),
        ];
        let heard = filters.map(|(filter, expected)| (record(&rig.world, filter), expected));
        rig.swings(1);
        for x in [0.0, 9.0] {
            rig.world.spawn(ball(ARROW).at(Vec3::X * x)).unwrap();
            rig.world.step(DT).unwrap();
        }
        heard.iter().for_each(|((_, events), expected)| assert_eq!(told(events.try_iter()), *expected));
    }
}

#[test]
fn persists_goes_to_those_who_ask_in_each_step_between_found_and_lost() {
    for mut rig in Rig::both() {
        let filters = [Filter::all().persists(), Filter::all(), Filter::all().persists().pair(ARROW, MONSTER)];
        let (heard, mut poller) = (filters.map(|filter| record(&rig.world, filter)), Poller::new(&rig.world));
        rig.swings(1);
        for dt in [DT, 0.0] {
            rig.world.step(dt).unwrap();
            assert_eq!(rig.world.events(), []);
        }
        rig.swings(1);
        let heard = heard.map(|(_listener, events)| told(events.try_iter()));
        assert_eq!(heard, ["found 1, persists 2, persists 3, lost 4", "found 1, lost 4", ""]);
        assert_eq!(poller.poll().events().len(), 2);
    }
}

#[test]
fn a_listener_ends_and_its_closure_is_dropped_when_its_guard_drops() {
    for mut rig in Rig::both() {
        let (listener, events) = record(&rig.world, Filter::all());
        rig.swings(1);
        drop(listener);
        rig.swings(1);
        assert_eq!(told(events.iter()), "found 1");
    }
}

#[test]
fn a_listener_may_read_masks_poll_and_subscribe() {
    for mut rig in Rig::both() {
        let (bus, mask, monster) = (rig.world.bus().clone(), rig.world.mask(rig.monster), rig.monster);
        let (mut poller, (sender, seen)) = (Poller::new(&bus), channel());
        let _listener = rig.world.bus().listen(Filter::all(), move |_| {
            let fresh = Poller::new(&bus).poll().hits(monster).touching_mask();
            let masks = [mask.touching(), poller.poll().hits(monster).entered_mask(), fresh];
            sender.send((masks, bus.subscribe(Filter::all()))).unwrap();
        });
        rig.swings(2);
        let (masks, subscription) = seen.try_recv().unwrap();
        assert_eq!((masks, told(subscription.try_iter()).as_str()), ([SKILL; 3], "lost 2"));
    }
}

#[test]
fn a_listener_may_drop_its_own_guard_and_anothers_and_neither_hears_more() {
    for mut rig in Rig::both() {
        let (guards, (sender, own)) = (Arc::<Mutex<Vec<Listener>>>::default(), channel());
        let held = Arc::clone(&guards);
        let quitter = rig.world.bus().listen(Filter::all(), move |event| {
            sender.send(event.clone()).unwrap();
            held.lock().unwrap().clear();
        });
        let (later, others) = record(&rig.world, Filter::all());
        guards.lock().unwrap().extend([quitter, later]);
        rig.world.spawn(ball(ARROW)).unwrap();
        rig.swings(1);
        assert_eq!(rig.world.events().len(), 2);
        assert_eq!([told(own.iter()), told(others.iter())], ["found 1", ""]);
    }
}

#[test]
fn dropping_a_guard_never_waits_for_a_call_that_has_begun() {
    let mut rig = Rig::threaded();
    let gate = gate(&rig.world);
    rig.swing().step_no_wait(DT).unwrap();
    rig.swing().step_no_wait(DT).unwrap();
    soon(&gate.arrived);
    drop(gate.listener);
    // The call is still waiting for this, or else its closure would be gone and the send would fail.
    gate.go_on.send(()).unwrap();
    rig.world.wait();
    assert_eq!(gate.arrived.iter().count(), 0);
}

#[test]
fn closures_are_dropped_with_no_lock_held() {
    for ending in ["guard", "panic", "world", "too late"] {
        for mut rig in Rig::both() {
            let (bus, (sender, dropped)) = (rig.world.bus().clone(), channel());
            let inner = bus.clone();
            let takes_every_lock = OnDrop(move || {
                drop(inner.subscribe(Filter::all()));
                sender.send(Poller::new(&inner).poll().step()).unwrap();
            });
            let closure = move |_: &Event| {
                let _held = &takes_every_lock;
                panic!("on purpose");
            };
            if ending == "too late" {
                drop(rig);
                let _listener = bus.listen(Filter::all(), closure);
                assert_eq!(dropped.try_recv(), Ok(0));
                continue;
            }
            let listener = bus.listen(Filter::all(), closure);
            match ending {
                "guard" => drop(listener),
                "panic" => rig.swings(1),
                _ => drop(rig),
            }
            assert_eq!(dropped.try_recv(), Ok(u64::from(ending == "panic")), "{ending}");
        }
    }
}

#[test]
fn a_panicking_listener_is_removed_and_reported_and_the_bus_goes_on() {
    for mut rig in Rig::both() {
        let (before, (sender, calls)) = (record(&rig.world, Filter::all()), channel());
        let faulty = rig.world.bus().listen(Filter::all(), move |event| {
            sender.send(()).unwrap();
            panic!("bad step {}", event.touch().unwrap().step());
        });
        let after = record(&rig.world, Filter::all());
        assert_eq!(faulty.panic(), None);
        rig.swings(3);
        assert_eq!((faulty.panic(), calls.iter().count()), (Some("bad step 1"), 1));
        for (listener, events) in [before, after] {
            assert_eq!((listener.panic(), told(events.try_iter()).as_str()), (None, "found 1, lost 2, found 3"));
        }
        assert_eq!(rig.world.mask(rig.monster).touching(), SKILL);
    }
}

#[test]
fn the_bus_outlives_a_closure_or_a_payload_that_panics_when_it_is_dropped() {
    for mut rig in Rig::both() {
        let bomb = || OnDrop(|| panic!("on purpose"));
        let held = bomb();
        let faulty = rig.world.bus().listen(Filter::all(), move |_| {
            let _held = &held;
            std::panic::panic_any(bomb());
        });
        let (_listener, events) = record(&rig.world, Filter::all());
        rig.swings(2);
        assert_eq!((faulty.panic().is_some(), told(events.try_iter()).as_str()), (true, "found 1, lost 2"));
    }
}

#[test]
fn listeners_are_served_oldest_first_and_each_hears_its_events_in_order_whatever_their_filters() {
    for mut rig in Rig::both() {
        let arrows = [(); 2].map(|()| rig.world.spawn(ball(ARROW)).unwrap());
        // Its two volumes overlap, and are of groups that are reported with each other.
        let both = rig.world.spawn(ball(MONSTER).volume(Volume::sphere(0.5, ARROW)).touches_kin()).unwrap();
        let named = [Some(arrows[1]), None, Some(rig.monster), Some(both), None, Some(rig.skill), Some(arrows[1])];
        let (sender, heard) = channel();
        let listen = |(number, actor): (usize, &Option<ActorId>)| {
            let (filter, sender) = (actor.map_or(Filter::all(), |actor| Filter::all().actor(actor)), sender.clone());
            rig.world.bus().listen(filter.persists(), move |event| sender.send((number, event.clone())).unwrap())
        };
        let _guards: Vec<Listener> = named.iter().enumerate().map(listen).collect();
        for _ in 0..3 {
            rig.swings(1);
            let heard: Vec<(usize, Event)> = heard.try_iter().collect();
            let all: Vec<&Event> = heard.iter().filter(|(number, _)| *number == 1).map(|(_, event)| event).collect();
            let share = |(number, &actor): (usize, &Option<ActorId>)| {
                let names = move |event: &&&Event| actor.is_none_or(|it| event.touch().unwrap().seen_by(it).is_some());
                all.iter().filter(names).map(move |&event| (number, event.clone()))
            };
            assert!(all.len() >= 5 && all.iter().copied().take(rig.world.events().len()).eq(rig.world.events()));
            assert_eq!(heard, named.iter().enumerate().flat_map(share).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_listener_for_an_actor_hears_of_every_restore_with_only_that_actors_touches() {
    for mut rig in Rig::both() {
        let arrows = [(); 2].map(|()| rig.world.spawn(ball(ARROW)).unwrap());
        rig.world.step(DT).unwrap();
        let heard = [rig.monster, arrows[1], rig.skill].map(|actor| record(&rig.world, Filter::all().actor(actor)));
        rig.world.restore(&rig.world.snapshot());
        let heard = heard.map(|(_listener, events)| told(events.try_iter()));
        assert_eq!(heard, ["restored 1 with 2", "restored 1 with 1", "restored 1 with 0"]);
    }
}

#[test]
fn a_listener_for_an_actor_with_no_events_is_dropped_by_the_step_in_which_its_guard_is() {
    for mut rig in Rig::both() {
        let bystander = rig.world.spawn(ball(MONSTER).at(Vec3::X * 9.0)).unwrap();
        let (guard, events) = record(&rig.world, Filter::all().actor(bystander));
        let mut guard = Some(guard);
        let _dropper = rig.world.bus().listen(Filter::all(), move |_| drop(guard.take()));
        rig.swings(1);
        assert_eq!(events.try_recv(), Err(std::sync::mpsc::TryRecvError::Disconnected));
    }
}

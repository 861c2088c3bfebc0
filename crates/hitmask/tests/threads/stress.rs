//! One stepping thread against several pollers, a mask reader, and listeners that come and go.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};

use hitmask::{Bus, Frame};

use crate::kit::*;

const STEPS: u64 = 6000;
const TARGETS: usize = 16;
const TARGET: Groups = Groups::from_bits_retain(1 << 63);

/// The group that the probe has after a step. It stays for every third step, which is then a quiet one.
fn probe_group(step: u64) -> Groups {
    if step == 0 { NONE } else { Groups::bit(((step - step / 3) % 61) as u32).unwrap() }
}

/// Checks a frame against all that the steps since the frame before must have done to every target.
fn check(frame: &Frame, since: u64, targets: &[ActorId]) {
    assert!(frame.step() >= since);
    let changes = || (since + 1..=frame.step()).filter(|&step| probe_group(step) != probe_group(step - 1));
    let expected: [Groups; 3] = [
        probe_group(frame.step()),
        changes().map(probe_group).collect(),
        changes().map(|step| probe_group(step - 1)).collect(),
    ];
    for &target in targets {
        let hits = frame.hits(target);
        assert_eq!([hits.touching_mask(), hits.entered_mask(), hits.exited_mask()], expected, "since {since}");
        if !hits.overflowed() {
            assert!(hits.found().map(|view| view.touch().step()).eq(changes()));
        }
    }
}

/// Polls until the steps are done, and gives the number of frames that had something new.
fn poll_to_the_end(mut poller: Poller, pace: usize, targets: &[ActorId], done: &AtomicBool) -> usize {
    let (mut since, mut frames) = (0, 0);
    loop {
        let last = done.load(Ordering::Acquire);
        let frame = poller.poll();
        check(frame, since, targets);
        frames += usize::from(std::mem::replace(&mut since, frame.step()) != since);
        if last {
            assert_eq!(since, STEPS);
            return frames;
        }
        (0..pace).for_each(|_| thread::yield_now());
    }
}

fn come_and_go(bus: &Bus, targets: &[ActorId], done: &AtomicBool) {
    while !done.load(Ordering::Acquire) {
        let _subscription = bus.subscribe_with_capacity(Filter::all().persists(), 4);
        let mut poller = Poller::new(bus);
        let first = poller.poll();
        assert!(targets.iter().all(|&target| first.hits(target).touching_mask() == probe_group(first.step())));
        let since = first.step();
        thread::yield_now();
        check(poller.poll(), since, targets);
    }
}

#[test]
fn no_frame_is_torn_and_no_edge_is_lost_or_repeated() {
    for mut world in [HitWorld::new(), HitWorld::inline()] {
        world.report(TARGET, !TARGET);
        let targets: Vec<_> = (0..TARGETS).map(|_| world.spawn(ball(TARGET)).unwrap()).collect();
        let probe = world.spawn(ball(NONE)).unwrap();
        let volume = world.volumes(probe).next().unwrap();
        let (bus, mask) = (world.bus().clone(), world.mask(targets[0]));
        let (done, start, targets) = (&AtomicBool::new(false), &Barrier::new(4), &targets);
        thread::scope(|scope| {
            let pollers = [(1, usize::MAX), (3, 40), (20, 0)].map(|(pace, capacity)| {
                let poller = Poller::with_event_capacity(&bus, capacity);
                scope.spawn(move || {
                    start.wait();
                    poll_to_the_end(poller, pace, targets, done)
                })
            });
            scope.spawn(|| come_and_go(&bus, targets, done));
            scope.spawn(|| {
                let mut touched = false;
                while !done.load(Ordering::Acquire) {
                    let bits = mask.touching().bits().count_ones();
                    touched |= bits > 0;
                    assert_eq!(bits, u32::from(touched));
                    thread::yield_now();
                }
            });
            let finish = OnDrop(|| done.store(true, Ordering::Release));
            start.wait();
            for step in 1..=STEPS {
                world.set_groups(volume, probe_group(step)).unwrap();
                if step % 50 == 0 { world.step(DT) } else { world.step_no_wait(DT) }.unwrap();
                // With few cores, an inline world would run to its end before any poller had a turn.
                thread::yield_now();
            }
            world.wait();
            drop(finish);
            println!("frames with news: {:?}", pollers.map(|poller| poller.join().unwrap()));
        });
    }
}

//! Pollers: their own edges, their frames, and the bounds on what they hold.

use hitmask::Hits;
use hitmask_physics::Changes;

use crate::kit::*;

fn masks(hits: Hits) -> [Groups; 3] {
    [hits.touching_mask(), hits.entered_mask(), hits.exited_mask()]
}

#[test]
fn pollers_never_take_edges_from_each_other_and_each_sees_an_edge_once() {
    for mut rig in Rig::both() {
        let [mut fast, mut slow] = [(); 2].map(|()| Poller::new(&rig.world));
        rig.swings(1);
        assert_eq!(masks(fast.poll().hits(rig.monster)), [SKILL, SKILL, NONE]);
        assert_eq!(masks(fast.poll().hits(rig.monster)), [SKILL, NONE, NONE]);
        rig.swings(1);
        assert_eq!(masks(fast.poll().hits(rig.monster)), [NONE, NONE, SKILL]);
        assert_eq!(masks(slow.poll().hits(rig.monster)), [NONE, SKILL, SKILL]);
        assert_eq!(masks(slow.poll().hits(rig.monster)), [NONE; 3]);
    }
}

#[test]
fn a_late_poller_starts_with_what_touches_and_none_of_an_earlier_ones_edges() {
    let mut rig = Rig::threaded();
    let earlier = Poller::new(&rig.world);
    rig.swings(1);
    drop(earlier);
    let mut late = Poller::new(&rig.world);
    assert_eq!((masks(late.poll().hits(rig.monster)), late.frame().events().len()), ([SKILL, NONE, NONE], 0));
}

#[test]
fn a_frame_stays_as_it_is_while_the_world_steps_and_many_threads_read_it() {
    let mut rig = Rig::threaded();
    let (mut poller, monster) = (Poller::new(&rig.world), rig.monster);
    rig.swings(1);
    let frame = poller.poll();
    rig.swings(1);
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                assert_eq!((masks(frame.hits(monster)), frame.hits(monster).found().count()), ([SKILL, SKILL, NONE], 1))
            });
        }
    });
}

#[test]
fn a_frame_lists_only_the_living_actors_that_changed() {
    let mut rig = Rig::threaded();
    for groups in [MONSTER, ARROW] {
        rig.world.spawn(ball(groups).at(Vec3::X * 9.0)).unwrap();
    }
    let mut poller = Poller::new(&rig.world);
    let mut changed = || poller.poll().changed().map(|hits| hits.actor()).collect::<Vec<_>>();
    rig.world.step(DT).unwrap();
    assert_eq!(changed().len(), 2);
    rig.swings(1);
    assert_eq!(changed(), [rig.monster, rig.skill]);
    rig.world.despawn(rig.skill).unwrap();
    rig.world.step(DT).unwrap();
    assert_eq!((changed(), changed()), (vec![rig.monster], vec![]));
}

#[test]
fn an_heir_to_a_slot_has_none_of_the_removed_actors_edges() {
    let mut rig = Rig::threaded();
    let mut poller = Poller::new(&rig.world);
    rig.swings(1);
    rig.world.despawn(rig.monster).unwrap();
    rig.world.step(DT).unwrap();
    let [heir, _] = [MONSTER, ARROW].map(|groups| rig.world.spawn(ball(groups).at(Vec3::X * 9.0)).unwrap());
    rig.world.step(DT).unwrap();
    let frame = poller.poll();
    assert_eq!(heir.index(), rig.monster.index());
    assert_eq!((masks(frame.hits(heir)), masks(frame.hits(rig.monster))), ([ARROW, ARROW, NONE], [NONE; 3]));
    assert_eq!(frame.hits(heir).events().count(), 1);
}

#[test]
fn a_full_list_of_events_flags_whom_it_failed_and_the_masks_lose_nothing() {
    for mut rig in Rig::both() {
        let mut poller = Poller::with_event_capacity(&rig.world, 2);
        rig.swings(2);
        assert!(!poller.poll().overflowed());
        rig.swings(2);
        let arrow = rig.world.spawn(ball(ARROW)).unwrap();
        rig.world.step(DT).unwrap();
        let frame = poller.poll();
        assert_eq!((told(frame.events().to_vec()).as_str(), frame.overflowed()), ("found 3, lost 4", true));
        assert_eq!([rig.monster, arrow, rig.skill].map(|actor| frame.hits(actor).overflowed()), [true, true, false]);
        assert_eq!(masks(frame.hits(rig.monster)), [ARROW, ARROW | SKILL, SKILL]);
        rig.swings(1);
        let frame = poller.poll();
        assert!(!frame.overflowed() && !frame.hits(rig.monster).overflowed());
        assert_eq!(frame.hits(rig.monster).found().map(|touch| touch.other().actor()).collect::<Vec<_>>(), [rig.skill]);
    }
}

#[test]
fn what_is_kept_for_one_that_never_polls_is_bounded() {
    let mut rig = Rig::threaded();
    let mut reader = rig.world.bus().reader(100);
    for _ in 0..5000 {
        let arrow = rig.world.spawn(ball(ARROW)).unwrap();
        rig.swings(1);
        rig.world.despawn(arrow).unwrap();
    }
    let mut changes = Changes::default();
    reader.take(&mut changes);
    assert_eq!((changes.masks().len(), changes.events().len(), changes.overflowed()), (4, 100, true));
}

#[test]
fn a_frame_keeps_time_through_steps_with_no_events() {
    let mut rig = Rig::threaded();
    let mut poller = Poller::new(&rig.world);
    poller.poll();
    [0.25, 0.0, 0.5].into_iter().for_each(|dt| rig.world.step(dt).unwrap());
    let frame = poller.poll();
    assert_eq!((frame.step(), frame.time(), frame.elapsed()), (3, 0.75, 0.75));
}

//! Clips that the world plays.

use hitmask::prelude::*;
use hitmask::{Clip, Error, Event, NodeId, Playback, Propagation, Query, Shape, TreeNode, VolumeTree};

use crate::support::{ATTACK, DT, ENEMY, FOUND, SEPARATED, arena, kind, put, step};

fn x(x: f32) -> Vec3 {
    Vec3::X * x
}

/// A bare shoulder, with a fist of 0.1 m on it.
fn arm() -> (VolumeTree, [NodeId; 2]) {
    let mut nodes = VolumeTree::builder();
    let shoulder = nodes.add(None, TreeNode::new("Shoulder"));
    let fist = nodes.add(shoulder, TreeNode::new("Fist").bound(Shape::sphere(0.1), Propagation::None));
    (nodes.build().unwrap(), [shoulder, fist])
}

/// The fist goes through these places along X.
fn reaching<const N: usize>(keys: [(f32, f32); N]) -> Clip {
    let (tree, [_, fist]) = arm();
    Clip::builder(&tree).keys(fist, keys.map(|(time, place)| (time, x(place)))).build().unwrap()
}

/// Out to 1 m and back, in 0.2 s.
fn jab() -> Clip {
    reaching([(0.0, 0.0), (0.1, 1.0), (0.2, 0.0)])
}

/// A world with a swept arm, and a target that the fist touches from 0.8 m to 1.2 m.
fn gym<'a>(playback: impl Into<Playback<'a>>) -> (HitWorld, VolumeId) {
    let mut world = arena();
    let (_, volume) = put(&mut world, x(0.0), Volume::tree(&arm().0, ATTACK).swept());
    put(&mut world, x(1.0), Volume::sphere(0.1, ENEMY));
    world.play(volume, playback).unwrap();
    (world, volume)
}

fn reach(world: &HitWorld, volume: VolumeId) -> f32 {
    (world.node_pose(volume, arm().1[1]).unwrap().translation.x * 1e3).round() / 1e3
}

/// The milliseconds at which touches are found in one second.
fn found_at(mut world: HitWorld, rate: u16) -> Vec<u32> {
    let mut times = Vec::new();
    for step in 0..rate {
        world.step(1.0 / f32::from(rate)).unwrap();
        let found = world.events().iter().filter_map(Event::found);
        times.extend(found.map(|touch| ((f32::from(step) + touch.fraction()) / f32::from(rate) * 1e3).round() as u32));
    }
    times
}

#[test]
fn a_clip_touches_at_the_same_times_at_any_rate_in_a_loop_or_once() {
    for rate in [7, 15, 30, 60, 144] {
        assert_eq!(found_at(gym(&jab()).0, rate), [80, 280, 480, 680, 880], "at {rate}");
        assert_eq!(found_at(gym(&jab().once()).0, rate), [80], "at {rate}");
        let clip = jab();
        let playback = Playback::from(&clip).starting_at(0.05).speed(0.5).after(0.1).until(0.35);
        assert_eq!(found_at(gym(playback).0, rate), [160, 560], "at {rate}");
    }
}

#[test]
fn a_cut_or_the_jump_at_the_end_of_a_loop_sweeps_nothing() {
    for rate in [7, 15, 60] {
        for clip in [reaching([(0.0, 0.0), (0.11, 0.5), (0.11, 1.5), (0.23, 2.0)]), reaching([(0.0, 2.0), (0.1, 3.0)])]
        {
            assert_eq!(found_at(gym(&clip).0, rate), [0; 0], "at {rate}");
        }
    }
}

#[test]
fn a_clip_that_plays_once_holds_its_end_and_a_pose_takes_over_from_there() {
    let (mut world, volume) = gym(&reaching([(0.0, 0.0), (0.1, 0.5)]).once());
    world.step(0.5).unwrap();
    assert_eq!((reach(&world, volume), world.clip_time(volume)), (0.5, Some(0.1)));
    world.pose_node(volume, arm().1[1], x(2.0)).unwrap();
    assert_eq!(step(&mut world), [FOUND, SEPARATED]);
    assert_eq!((reach(&world, volume), world.clip_time(volume)), (2.0, None));
}

#[test]
fn what_is_attached_to_a_bone_follows_the_clip_from_key_to_key() {
    let mut world = arena();
    let (tree, [shoulder, _]) = arm();
    let (_, body) = put(&mut world, x(0.0), Volume::tree(&tree, Groups::empty()));
    let (sword, _) = put(&mut world, x(0.0), Volume::sphere(0.05, ATTACK).swept());
    world.attach_to_node(sword, body, shoulder, x(2.0)).unwrap();
    put(&mut world, Quat::from_rotation_y(1.5) * x(2.0), Volume::sphere(0.05, ENEMY));
    let keys = [(0.0, 0.0), (0.02, 2.0), (0.04, -0.5)].map(|(time, angle)| (time, Quat::from_rotation_y(angle)));
    world.play(body, &Clip::builder(&tree).keys(shoulder, keys).build().unwrap().once()).unwrap();
    world.step(0.05).unwrap();
    assert_eq!(world.events().iter().map(kind).collect::<Vec<_>>(), [FOUND, SEPARATED]);
    assert!(world.position(sword).unwrap().abs_diff_eq(Quat::from_rotation_y(-0.5) * x(2.0), 1e-5));
}

#[test]
fn queries_of_the_present_and_of_the_past_see_the_clip() {
    let (mut world, _) = gym(&jab());
    world.record_history(ATTACK, 10);
    (0..4).for_each(|_| world.step(0.2 / 3.0).unwrap());
    let shot = |place: f32| Query::ray(Vec3::new(place, 0.0, -5.0), Vec3::Z, 10.0, ATTACK);
    assert_eq!([0.0, 0.66].map(|place| world.search(&shot(place)).any().unwrap()), [false, true]);
    assert_eq!([0.66, 1.0].map(|place| world.past(1.5).unwrap().search(&shot(place)).any().unwrap()), [false, true]);
}

#[test]
fn a_snapshot_holds_the_clip_and_its_time_and_a_checksum_its_keys() {
    let (mut world, volume) = gym(&jab());
    world.step(0.05).unwrap();
    let (saved, mut other) = (world.snapshot(), HitWorld::inline());
    other.restore(&saved);
    for _ in 0..20 {
        assert_eq!((step(&mut world), world.checksum()), (step(&mut other), other.checksum()));
    }
    other.restore(&saved);
    assert_eq!(reach(&other, volume), 0.5);

    let sum = |clip: &Clip| gym(clip).0.checksum();
    assert_eq!(sum(&jab()), sum(&jab()));
    assert_ne!(sum(&jab()), sum(&jab().once()));
    assert_ne!(sum(&jab()), sum(&reaching([(0.0, 0.0), (0.1, 1.001), (0.2, 0.0)])));
}

#[test]
fn a_trimmed_clip_starts_at_zero_and_keeps_the_windows_that_fall_in_it() {
    let (tree, [_, fist]) = arm();
    let take = Clip::builder(&tree).keys(fist, [(0.0, x(0.0)), (4.0, x(4.0))]).attack_windows([0.0..0.5, 0.75..1.5]);
    let (take, mut poses) = (take.build().unwrap(), Vec::new());
    let cut = take.trimmed(1.0..3.0).unwrap();
    cut.sample(0.5, &mut poses);
    assert_eq!((cut.duration(), poses[1].translation), (2.0, x(1.5)));
    assert_eq!(cut.attack_windows(), std::slice::from_ref(&(0.0..0.5)));
    assert!([-1.0..2.0, 1.0..5.0, f32::NAN..1.0].into_iter().all(|range| take.trimmed(range).is_err()));
}

#[test]
fn bad_keys_are_refused_with_their_node_and_cause() {
    let (tree, [_, fist]) = arm();
    let cases = [
        ([(0.2, x(0.0)), (0.1, x(1.0))], "no earlier"),
        ([(0.0, x(0.0)), (f32::NAN, x(1.0))], "finite"),
        ([(0.0, x(0.0)), (0.1, x(f32::INFINITY))], "finite"),
    ];
    for (keys, cause) in cases {
        let error = Clip::builder(&tree).keys(fist, keys).build().unwrap_err().to_string();
        assert!(error.contains("Fist") && error.contains(cause), "{error}");
    }
    assert!(matches!(Clip::builder(&tree).poses(0.0, &[]).build(), Err(Error::WrongPoseCount { .. })));
    assert!(matches!(Clip::builder(&tree).duration(-1.0).build(), Err(Error::BadNumber { .. })));
}

#[test]
fn a_clip_for_another_tree_or_a_bad_playback_is_refused_and_changes_nothing() {
    let (mut world, volume) = gym(&jab());
    world.step(DT).unwrap();
    let (before, clip) = (world.checksum(), jab());
    for (roots, cause) in [(1, "1 nodes"), (2, "another parent")] {
        let mut nodes = VolumeTree::builder();
        (0..roots).for_each(|_| _ = nodes.add(None, TreeNode::new("Root")));
        let error = world.play(volume, &Clip::builder(&nodes.build().unwrap()).build().unwrap()).unwrap_err();
        assert!(matches!(error, Error::ClipDoesNotFit { .. }) && error.to_string().contains(cause), "{error}");
    }
    let playback = Playback::from(&clip);
    for bad in [playback.speed(-1.0), playback.starting_at(f32::NAN), playback.starting_at(0.1).until(0.05)] {
        assert!(matches!(world.play(volume, bad), Err(Error::BadNumber { .. })));
    }
    assert_eq!(world.checksum(), before);
}

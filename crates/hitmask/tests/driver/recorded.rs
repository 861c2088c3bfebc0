//! What the world has recorded, beside what it is.

use hitmask::prelude::*;
use hitmask::{Error, Event};
use hitmask_physics::tape::{Posing, Replay, Striker};
use hitmask_record::{Names, Recording};

fn assert_near(taped: Pose3, real: Pose3, what: impl std::fmt::Debug) {
    let slack = 1e-3 * (1.0 + real.translation.length());
    let is_near =
        taped.translation.distance(real.translation) < slack && taped.rotation.dot(real.rotation).abs() > 0.9999;
    assert!(is_near, "{what:?} is at {real:?}, and the tape has {taped:?}");
}

/// For just after a step: its tape ends where every volume is, and has a touch wherever the step found one.
pub fn check_last_step(world: &HitWorld) {
    let Ok(replay) = Replay::of(world) else { return };
    let last = replay.step_count() - 1;
    let on_tape = replay.actors().flat_map(|actor| replay.volumes(actor)).filter(|life| life.1.contains(&last));
    let volumes = || world.actors().flat_map(|actor| world.volumes(actor).map(move |volume| (actor, volume)));
    assert_eq!(on_tape.count(), volumes().count());
    for (actor, volume) in volumes() {
        let (traits, motion) = (replay.traits(volume, last).unwrap(), replay.motion(volume, last, last).unwrap());
        let real = (actor, world.root_owner(actor), world.groups(volume));
        assert_eq!((traits.actor, Some(traits.root_owner), Some(traits.groups)), real);
        let seat = traits.seat.map_or(Pose3::IDENTITY, |seat| world.node_pose(seat.tree, seat.node).unwrap());
        let end = seat * motion.actor.last().unwrap().1 * motion.offset[1];
        assert_near(end, world.volume_pose(volume).unwrap(), volume);
        if let Posing::Posed(nodes) = motion.posing {
            let mut poses = Vec::new();
            world.tree_poses(volume, &mut poses).unwrap();
            poses.iter_mut().for_each(|pose| pose.translation *= traits.scale());
            nodes.iter().zip(poses).for_each(|([_, end], pose)| assert_near(end.0, pose, volume));
        }
    }
    for touch in world.events().iter().filter_map(Event::found) {
        let [mine, theirs] = touch.sides().each_ref().map(|side| side.volume());
        let is_solid = |volume| replay.traits(volume, last).is_some_and(|traits| traits.is_solid);
        let (striker, instant) =
            (Striker { volume: mine, node: None, lag: 0 }, last as f64 + f64::from(touch.fraction()));
        let whole_step = [last as f64, last as f64 + 1.0];
        let gap = || replay.nearest(striker, theirs, [instant; 2]).map_or(f32::INFINITY, |it| it.gap);
        let is_far_out = world.volume_pose(mine).is_none_or(|pose| pose.translation.length() > 100.0);
        let is_there = replay.first_touch(striker, theirs, whole_step).is_some() || gap() < 1e-3;
        assert!(is_there || is_far_out || (is_solid(mine) && is_solid(theirs)), "the tape lacks {touch:?}");
    }
}

/// Whatever the world has been through, its recording can be read back.
pub fn check_file(world: &HitWorld) {
    let recording = match Recording::of(world, &Names::default()) {
        Err(Error::NothingRecorded) => return,
        recording => recording.unwrap(),
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    recording.save(&file).unwrap();
    Recording::load(&file).unwrap();
}

//! Snapshots that share a level: a restore puts back only what differs, and must leave no trace of the rest.

use std::collections::VecDeque;

use hitmask::prelude::*;
use hitmask::{Event, Mask, Query, Snapshot};

use crate::support::*;

const BOXES: usize = 300;
const MOVERS: usize = 8;

/// A field of fixed trigger boxes with movers on it, after its first step.
fn level() -> HitWorld {
    let (mut world, mut dice) = (HitWorld::inline(), Dice::new(7));
    world.report(ATTACK, ENEMY | WALL);
    world.report(ENEMY, WALL);
    for _ in 0..BOXES {
        let volume = Volume::cuboid(Vec3::splat(0.4), WALL);
        world.spawn(Actor::fixed().at(dice.vector(10.0).with_y(0.0)).volume(volume)).unwrap();
    }
    (0..MOVERS).for_each(|_| _ = enemy(&mut world, Vec3::ZERO));
    world.step(DT).unwrap();
    world
}

/// Plays a step in which the movers move and shoot, and a box is changed. `input` decides how.
fn advance(world: &mut HitWorld, input: u64) {
    let (mut dice, actors) = (Dice::new(input), world.actors().collect::<Vec<_>>());
    let (movers, shots) = actors[BOXES..].split_at(MOVERS);
    movers.iter().for_each(|&mover| world.move_to(mover, dice.vector(10.0).with_y(0.0)).unwrap());
    shots.iter().filter(|_| dice.chance(0.2)).for_each(|&shot| world.despawn(shot).unwrap());
    let (owner, shot) = (movers[dice.0.usize(..MOVERS)], Volume::sphere(0.1, ATTACK).swept().stopped_by(WALL));
    world.spawn(Actor::kinematic().owner(owner).velocity(dice.vector(90.0).with_y(0.0)).volume(shot)).unwrap();
    let changed = actors[dice.0.usize(..BOXES)];
    match dice.0.u8(..3) {
        0 => world.set_user_data(changed, input).unwrap(),
        1 => world.teleport(changed, dice.vector(10.0).with_y(0.0)).unwrap(),
        _ => world.set_enabled(world.volumes(changed).collect::<Vec<_>>()[0], dice.chance(0.5)).unwrap(),
    }
    world.step(DT).unwrap();
}

/// The last step's events, every actor's mask, and what some rays hit.
fn observe(world: &HitWorld) -> (Vec<Event>, Vec<(ActorId, Groups)>, Vec<VolumeId>) {
    let masks = world.actors().map(|actor| (actor, world.mask(actor).touching()));
    (world.events().to_vec(), masks.collect(), hit_by_rays(world))
}

fn hit_by_rays(world: &HitWorld) -> Vec<VolumeId> {
    let rays = (-10..10).map(|z| Query::ray(Vec3::new(-20.0, 0.0, z as f32), Vec3::X, 40.0, Groups::all()));
    rays.flat_map(|ray| world.query(&ray).unwrap()).map(|hit| hit.side.volume()).collect()
}

#[test]
fn a_world_that_mispredicts_and_rolls_back_ends_each_frame_like_one_that_never_does() {
    let (mut steady, mut rolled) = (level(), level());
    let mut ring: VecDeque<Snapshot> = VecDeque::new();
    for frame in 0..40 {
        advance(&mut steady, frame);
        ring.push_back(rolled.snapshot());
        advance(&mut rolled, frame + 1000);
        if ring.len() > 7 {
            ring.pop_front();
        }
        let first = frame + 1 - ring.len() as u64;
        rolled.restore(&ring[0]);
        for (input, snapshot) in (first..).zip(&mut ring) {
            assert_eq!(rolled.checksum(), snapshot.checksum());
            *snapshot = rolled.snapshot();
            advance(&mut rolled, input);
        }
        assert!(observe(&rolled) == observe(&steady), "frame {frame} differs");
    }
    // This is the first checksum that the steady world takes.
    assert_eq!(rolled.checksum(), steady.checksum());
}

#[test]
fn a_world_follows_another_through_its_snapshots_and_keeps_its_masks() {
    let (mut confirmed, mut predicted) = (level(), HitWorld::new());
    predicted.restore(&confirmed.snapshot());
    let masks: Vec<(ActorId, Mask)> = predicted.actors().map(|actor| (actor, predicted.mask(actor))).collect();
    for frame in 0..30 {
        advance(&mut confirmed, frame);
        (0..3).for_each(|ahead| advance(&mut predicted, 1000 + frame + ahead));
        predicted.restore(&confirmed.snapshot());
        assert_eq!((predicted.checksum(), hit_by_rays(&predicted)), (confirmed.checksum(), hit_by_rays(&confirmed)));
        assert!(masks.iter().all(|(actor, mask)| mask.touching() == confirmed.mask(*actor).touching()));
    }
}

#[test]
fn a_poller_sees_the_restored_masks_and_none_of_the_edges_from_before() {
    let (mut world, mut dice) = (level(), Dice::new(1));
    let (mut poller, mut snapshots) = (Poller::new(&world), vec![world.snapshot()]);
    for round in 0..40 {
        for ahead in 0..4 {
            advance(&mut world, 4 * round + ahead);
            snapshots.push(world.snapshot());
            if dice.chance(0.3) {
                poller.poll();
            }
        }
        world.restore(&snapshots[dice.0.usize(..snapshots.len())]);
        let frame = poller.poll();
        assert!(frame.restored());
        for actor in world.actors() {
            let (hits, touching) = (frame.hits(actor), world.touches(actor).map(|it| it.other().groups()).collect());
            assert_eq!((hits.touching_mask(), hits.entered_mask() | hits.exited_mask()), (touching, Groups::empty()));
        }
    }
}

#[test]
fn queries_meet_nothing_of_a_larger_level_after_a_restore_of_a_smaller_one() {
    let mut small = arena();
    let (_, volume) = put(&mut small, Vec3::ZERO, Volume::sphere(0.5, WALL));
    small.step(DT).unwrap();
    let mut world = level();
    let (large, hits) = (world.snapshot(), hit_by_rays(&world));
    world.restore(&small.snapshot());
    assert_eq!(hit_by_rays(&world), [volume]);
    world.restore(&large);
    assert_eq!(hit_by_rays(&world), hits);
}

#[test]
fn a_snapshot_from_before_a_clear_replays_exactly() {
    let mut world = level();
    let snapshot = world.snapshot();
    advance(&mut world, 0);
    let first = (observe(&world), world.checksum());
    world.clear();
    enemy(&mut world, Vec3::ZERO);
    world.restore(&snapshot);
    advance(&mut world, 0);
    assert!((observe(&world), world.checksum()) == first);
}

#[test]
fn threads_that_save_one_world_at_once_agree_with_a_world_that_was_never_saved() {
    let mut world = level();
    for frames in 1..6 {
        advance(&mut world, frames);
        let mut fresh = level();
        (1..=frames).for_each(|input| advance(&mut fresh, input));
        let (world, expected) = (&world, fresh.checksum());
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(move || assert_eq!([world.snapshot().checksum(), world.checksum()], [expected; 2]));
            }
        });
    }
}

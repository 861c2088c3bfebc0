//! Snapshots, checksums and determinism.

use hitmask::Event;
use hitmask::prelude::*;

use crate::support::*;

/// A floor, a zone and an animated arm, on which balls and boxes rain.
fn playground(mut world: HitWorld) -> HitWorld {
    world.report_contacts(ATTACK, ENEMY | WALL | ATTACK);
    put(&mut world, Vec3::ZERO, Volume::tree(&arm(), ENEMY).swept().at(Vec3::Y * 0.3));
    put(&mut world, Vec3::Y, Volume::cuboid(Vec3::ONE, ENEMY));
    world.spawn(Actor::fixed().volume(Volume::half_space(Vec3::Y, WALL).solid())).unwrap();
    world
}

/// Plays steps whose input depends on the step's number alone, and gives the events and the checksum of each.
fn play(world: &mut HitWorld, steps: usize) -> Vec<(Vec<Event>, u64)> {
    let mut one = || {
        let mut dice = Dice::new(world.step_count());
        let actors: Vec<_> = world.actors().collect();
        let skeleton = world.volumes(actors[0]).next().unwrap();
        world.pose_node(skeleton, arm().find("Shoulder").unwrap(), yaw(dice.between(0.0, 360.0))).unwrap();
        let body = Volume::new(dice.bounded_shape(0.1, 0.4), ATTACK).solid().swept();
        world
            .spawn(Actor::dynamic().at(dice.vector(1.5) + Vec3::Y * 2.0).velocity(dice.vector(9.0)).volume(body))
            .unwrap();
        if actors.len() > 25 {
            world.despawn(actors[dice.0.usize(3..actors.len())]).unwrap();
        }
        world.step(DT).unwrap();
        (world.events().to_vec(), world.checksum())
    };
    (0..steps).map(|_| one()).collect()
}

#[test]
fn the_same_calls_give_the_same_events_threaded_and_inline() {
    let [threaded, inline] = [HitWorld::new(), HitWorld::inline()].map(|world| play(&mut playground(world), 100));
    assert!(threaded.iter().map(|(events, _)| events.len()).sum::<usize>() > 200);
    assert!(threaded == inline);
}

#[test]
fn steps_replay_exactly_after_a_restore_into_this_world_or_another() {
    let mut world = playground(HitWorld::new());
    play(&mut world, 60);
    let snapshot = world.snapshot();
    let first = play(&mut world, 60);
    world.unreport(ATTACK, WALL);
    for mut world in [world, HitWorld::inline()] {
        world.restore(&snapshot);
        assert_eq!((world.checksum(), world.step_count(), world.events().len()), (snapshot.checksum(), 60, 0));
        assert!(play(&mut world, 60) == first);
    }
}

#[test]
fn a_snapshot_holds_the_edits_that_no_step_has_seen() {
    let mut world = arena();
    let victim = enemy(&mut world, Vec3::X);
    let (shot, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ATTACK).swept());
    world.move_to(shot, Vec3::X * 2.0).unwrap();
    let snapshot = world.snapshot();
    for _ in 0..2 {
        assert_eq!(step_hits(&mut world, shot), [victim]);
        world.restore(&snapshot);
    }
}

#[test]
fn a_copy_in_another_world_never_writes_the_first_worlds_masks() {
    let mut world = arena();
    let victim = enemy(&mut world, Vec3::ZERO);
    let mut copy = HitWorld::inline();
    copy.restore(&world.snapshot());
    put(&mut copy, Vec3::ZERO, Volume::sphere(1.0, ATTACK));
    copy.step(DT).unwrap();
    assert_eq!((world.mask(victim).touching(), copy.mask(victim).touching()), (Groups::empty(), ATTACK));
}

#[test]
fn the_checksum_tells_of_each_kind_of_difference() {
    let mut world = arena();
    let (actor, volume) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ATTACK));
    let (snapshot, mut sums) = (world.snapshot(), vec![world.checksum()]);
    let edits: [&dyn Fn(&mut HitWorld); 7] = [
        &|world| world.move_to(actor, Vec3::X * 1e-6).unwrap(),
        &|world| world.set_velocity(actor, Vec3::X).unwrap(),
        &|world| world.set_groups(volume, GHOST).unwrap(),
        &|world| world.set_enabled(volume, false).unwrap(),
        &|world| world.set_shape(volume, hitmask::Shape::cuboid(Vec3::ONE)).unwrap(),
        &|world| world.report(WALL, WALL),
        &|world| world.step(DT).unwrap(),
    ];
    for edit in edits {
        edit(&mut world);
        assert!(!sums.contains(&world.checksum()));
        sums.push(world.checksum());
        world.restore(&snapshot);
    }
}

#[test]
fn handles_from_before_a_clear_stay_stale_however_many_levels_follow() {
    let (mut world, mut old) = (arena(), Vec::new());
    for level in [5, 1, 0, 8, 3] {
        let new: Vec<_> = (0..level).map(|_| put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ENEMY))).collect();
        assert!(old.iter().all(|&(actor, volume)| !world.contains(actor) && world.actor_of(volume).is_none()));
        assert!(new.iter().all(|&(actor, _)| actor.index() < level), "a new level starts from the first slot");
        old.extend(new);
        world.step(DT).unwrap();
        world.clear();
    }
}

//! Actors that are carried.

use hitmask::LostReason;
use hitmask::prelude::*;

use crate::support::*;

#[test]
fn a_chain_of_attached_actors_follows_in_the_same_step_and_is_removed_with_its_carrier() {
    let mut world = arena();
    let (gem, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ATTACK));
    let [sword, hero] = [(); 2].map(|()| world.spawn(Actor::kinematic()).unwrap());
    world.attach(gem, sword, Vec3::X).unwrap();
    world.attach(sword, hero, Vec3::X).unwrap();
    let victim = enemy(&mut world, Vec3::new(5.0, 0.0, -2.0));
    assert_eq!(step(&mut world), []);
    world.move_to(hero, Pose3::from_parts(Vec3::X * 5.0, yaw(90.0))).unwrap();
    assert!(world.pose(gem).unwrap().translation.abs_diff_eq(Vec3::new(5.0, 0.0, -2.0), 1e-5));
    assert_eq!(step_hits(&mut world, gem), [victim]);
    world.despawn(hero).unwrap();
    assert_eq!(step(&mut world), [Kind::Lost(LostReason::Removed)]);
    assert_eq!(world.actors().collect::<Vec<_>>(), [victim]);
}

#[test]
fn a_trigger_on_a_falling_body_does_not_lag() {
    let mut world = arena();
    let body = world.spawn(Actor::dynamic().velocity(Vec3::X * 60.0)).unwrap();
    let (lamp, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ATTACK));
    world.attach(lamp, body, Vec3::Z).unwrap();
    let victim = enemy(&mut world, Vec3::new(2.0, 0.0, 1.0));
    assert_eq!(step_hits(&mut world, lamp), []);
    assert_eq!(step_hits(&mut world, lamp), [victim]);
}

#[test]
fn a_sword_in_a_hand_sweeps_the_arc_of_the_arm_but_not_its_teleports() {
    let (mut world, arm) = (arena(), arm());
    let (hero, skeleton) = put(&mut world, Vec3::ZERO, Volume::tree(&arm, GHOST));
    let (sword, _) = put(&mut world, Vec3::Z * 9.0, Volume::sphere(0.1, ATTACK).swept());
    let on_the_arc = enemy(&mut world, yaw(60.0) * Vec3::X * 3.0);
    let _on_the_chord = enemy(&mut world, yaw(60.0) * Vec3::X * 1.5);
    let _on_the_way_to_the_hand = enemy(&mut world, Vec3::new(1.5, 0.0, 4.5));
    world.attach_to_node(sword, skeleton, arm.find("Hand").unwrap(), Vec3::X).unwrap();
    assert_eq!(step_hits(&mut world, sword), []);
    let shoulder = arm.find("Shoulder").unwrap();
    world.pose_node(skeleton, shoulder, yaw(120.0)).unwrap();
    assert_eq!(step_hits(&mut world, sword), [on_the_arc]);
    world.teleport(hero, Vec3::Y * 0.01).unwrap();
    world.pose_node(skeleton, shoulder, yaw(0.0)).unwrap();
    assert_eq!(step_hits(&mut world, sword), []);
    world.remove_volume(skeleton).unwrap();
    assert!(!world.contains(sword));
}

#[test]
fn a_detached_actor_stays_where_it_was_carried_to() {
    let mut world = arena();
    let [hero, torch] = [(); 2].map(|()| enemy(&mut world, Vec3::ZERO));
    world.attach(torch, hero, Vec3::Y).unwrap();
    world.move_to(hero, Vec3::X).unwrap();
    world.detach(torch).unwrap();
    world.despawn(hero).unwrap();
    world.step(DT).unwrap();
    assert_eq!((world.pose(torch).unwrap().translation, world.carrier(torch)), (Vec3::X + Vec3::Y, None));
}

#[test]
fn a_held_sword_that_is_restarted_sweeps_the_arc_of_its_new_swing_alone() {
    let (mut world, arm) = (arena(), arm());
    let (_, skeleton) = put(&mut world, Vec3::ZERO, Volume::tree(&arm, GHOST));
    let (sword, blade) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ATTACK).swept());
    world.attach_to_node(sword, skeleton, arm.find("Hand").unwrap(), Vec3::X).unwrap();
    let [first, _between_swings, second] =
        [60.0, 150.0, 240.0].map(|degrees| enemy(&mut world, yaw(degrees) * Vec3::X * 3.0));
    let shoulder = arm.find("Shoulder").unwrap();
    world.step(DT).unwrap();

    let start = world.pose(sword).unwrap();
    world.pose_node(skeleton, shoulder, yaw(120.0)).unwrap();
    world.restart(blade, start).unwrap();
    assert_eq!(step_hits(&mut world, sword), [first]);

    world.pose_node(skeleton, shoulder, yaw(180.0)).unwrap();
    world.restart_here(blade).unwrap();
    world.pose_node(skeleton, shoulder, yaw(300.0)).unwrap();
    assert_eq!(step_hits(&mut world, sword), [second]);
}

#[test]
fn what_is_let_go_after_a_teleport_and_a_move_sweeps_that_move() {
    let mut world = arena();
    let hero = world.spawn(Actor::kinematic()).unwrap();
    let (axe, _) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ATTACK).swept());
    world.attach(axe, hero, Vec3::Y).unwrap();
    let [_skipped, crossed] = [5.0, 15.0].map(|x| enemy(&mut world, Vec3::new(x, 1.0, 0.0)));
    world.step(DT).unwrap();
    world.teleport(hero, Vec3::X * 10.0).unwrap();
    world.move_to(hero, Vec3::X * 20.0).unwrap();
    world.detach(axe).unwrap();
    assert_eq!(step_hits(&mut world, axe), [crossed]);
}

//! Swept volumes: what is swept, what is not, stops and restarts.

use std::f32::consts::TAU;

use hitmask::prelude::*;
use hitmask::{LostReason, Propagation, Shape, TreeNode, VolumeTree};

use crate::support::*;

fn arrow(world: &mut HitWorld) -> (ActorId, VolumeId) {
    put(world, Vec3::ZERO, Volume::sphere(0.05, ATTACK).stopped_by(WALL))
}

fn blade() -> Volume {
    Volume::cuboid(Vec3::new(0.5, 0.002, 0.02), ATTACK).at(Vec3::X).swept()
}

#[test]
fn a_pass_is_found_and_lost_in_one_step_earliest_first_with_its_time_and_place() {
    let mut world = arena();
    world.report_contacts(ATTACK, ENEMY);
    let mut poller = Poller::new(&world);
    let [far, near] = [7.25, 2.25].map(|x| enemy(&mut world, Vec3::X * x));
    let (shot, _) = arrow(&mut world);
    world.move_to(shot, Vec3::X * 10.0).unwrap();
    assert_eq!(step(&mut world), [FOUND, FOUND, SEPARATED, SEPARATED]);
    for (event, (victim, fraction)) in world.events().iter().zip([(near, 0.2), (far, 0.7)]) {
        let touch = event.found().unwrap().seen_by(shot).unwrap();
        let contact = touch.contact().unwrap();
        assert!(touch.other().actor() == victim && (touch.touch().fraction() - fraction).abs() < 1e-5);
        assert!(
            contact.point.abs_diff_eq(Vec3::X * (fraction * 10.0 + 0.05), 1e-4)
                && contact.normal.abs_diff_eq(Vec3::NEG_X, 1e-4)
        );
    }
    let hits = poller.poll().hits(near);
    assert_eq!([hits.touching_mask(), hits.entered_mask(), hits.exited_mask()], [Groups::empty(), ATTACK, ATTACK]);
}

#[test]
fn a_pass_is_no_edge_for_an_actor_that_the_same_group_of_the_same_actor_already_touches() {
    let mut world = arena();
    let mut poller = Poller::new(&world);
    let victim = enemy(&mut world, Vec3::X);
    let swinger =
        world.spawn(Actor::kinematic().at(yaw(-60.0)).volume(Volume::sphere(2.0, ATTACK)).volume(blade())).unwrap();
    world.step(DT).unwrap();
    poller.poll();
    world.move_to(swinger, yaw(60.0)).unwrap();
    assert_eq!(step(&mut world), [FOUND, SEPARATED]);
    assert!(poller.poll().hits(victim).touching(ATTACK) && poller.frame().changed().len() == 0);
}

#[test]
fn a_touch_that_is_leaving_is_only_lost() {
    let mut world = arena();
    enemy(&mut world, Vec3::ZERO);
    let (shot, _) = arrow(&mut world);
    assert_eq!(step(&mut world), [FOUND]);
    world.move_to(shot, Vec3::X * 0.25001).unwrap();
    assert_eq!(step(&mut world), [SEPARATED]);
    world.move_to(shot, Vec3::X * 5.0).unwrap();
    assert_eq!(step(&mut world), []);
}

#[test]
fn a_plain_volume_that_crosses_a_swept_one_at_rest_is_found_unless_it_is_fixed() {
    let mut world = arena();
    arrow(&mut world);
    let ball = Volume::sphere(0.2, ENEMY);
    let movers = [Actor::kinematic(), Actor::fixed()]
        .map(|actor| world.spawn(actor.at(Vec3::Z * -5.0).volume(ball.clone())).unwrap());
    world.step(DT).unwrap();
    for (mover, expected) in movers.into_iter().zip([&[FOUND, SEPARATED][..], &[]]) {
        world.move_to(mover, Vec3::Z * 5.0).unwrap();
        assert_eq!(step(&mut world), expected);
    }
}

#[test]
fn a_dynamic_bullet_is_swept() {
    let mut world = arena();
    let victim = enemy(&mut world, Vec3::X * 2.0);
    let bullet =
        world.spawn(Actor::dynamic().velocity(Vec3::X * 300.0).volume(Volume::sphere(0.01, ATTACK).swept())).unwrap();
    assert_eq!(step_hits(&mut world, bullet), [victim]);
}

#[test]
fn a_move_after_a_teleport_sweeps_from_the_teleport() {
    let mut world = arena();
    let [_skipped, crossed] = [5.0, 15.0].map(|x| enemy(&mut world, Vec3::X * x));
    let (shot, _) = arrow(&mut world);
    world.teleport(shot, Vec3::X * 10.0).unwrap();
    world.move_to(shot, Vec3::X * 20.0).unwrap();
    assert_eq!(step_hits(&mut world, shot), [crossed]);
}

#[test]
fn nothing_past_a_stop_is_found_at_any_speed_until_the_volume_is_used_anew() {
    for (steps, reported) in [(1, false), (1, true), (7, false), (200, true)] {
        let mut world = arena();
        if reported {
            world.report(ATTACK, WALL);
        }
        let [before, behind, _at_the_end] = [2.0, 6.0, 10.0].map(|x| enemy(&mut world, Vec3::X * x));
        let (wall, _) = put(&mut world, Vec3::X * 4.0, Volume::cuboid(Vec3::new(0.01, 2.0, 2.0), WALL));
        let (shot, _) = arrow(&mut world);
        world.set_velocity(shot, Vec3::X * 10.0 / DT / steps as f32).unwrap();
        let hits: Vec<_> = (0..steps).flat_map(|_| step_hits(&mut world, shot)).collect();
        assert_eq!(hits, if reported { vec![before, wall] } else { vec![before] });
        world.teleport(shot, Vec3::X * 6.0).unwrap();
        assert_eq!(step_hits(&mut world, shot), [behind]);
    }
}

#[test]
fn a_restart_loses_a_touch_finds_it_anew_and_sweeps_from_the_given_pose() {
    let mut world = arena();
    let mut poller = Poller::new(&world);
    let (sword, volume) = put(&mut world, Vec3::ZERO, blade());
    let [stuck, on_the_way] = [0.0, -45.0].map(|degrees| enemy(&mut world, yaw(degrees) * Vec3::X));
    assert_eq!(step_hits(&mut world, sword), [stuck]);
    poller.poll();
    world.restart(volume, yaw(-90.0)).unwrap();
    assert_eq!(step_hits(&mut world, sword), [on_the_way, stuck]);
    assert_eq!(kind(&world.events()[0]), Kind::Lost(LostReason::Disabled));
    let hits = poller.poll().hits(stuck);
    assert!(hits.entered(ATTACK) && hits.touching(ATTACK));
}

#[test]
fn a_stated_spin_sweeps_the_long_way_and_the_whole_circle() {
    for (turns, expected) in [(0.7, 3), (1.0, 4), (-0.2, 1), (3.0, 4)] {
        let mut world = arena();
        let (sword, _) = put(&mut world, Vec3::ZERO, blade());
        [45.0, 135.0, 225.0, 315.0].into_iter().for_each(|degrees| _ = enemy(&mut world, yaw(degrees) * Vec3::X));
        world.spin_to(sword, Vec3::ZERO, Vec3::Y * TAU * turns).unwrap();
        assert_eq!(step_hits(&mut world, sword).len(), expected, "{turns} turns");
    }
}

#[test]
fn a_blade_that_skims_a_floor_by_a_millimetre_never_touches_it() {
    for floor in [Volume::half_space(Vec3::Y, ENEMY), Volume::cuboid(Vec3::new(50.0, 1.0, 50.0), ENEMY).at(Vec3::NEG_Y)]
    {
        let mut world = arena();
        put(&mut world, Vec3::NEG_Y * 0.003, floor);
        let (sword, _) = put(&mut world, Vec3::ZERO, blade());
        world.spin_to(sword, Vec3::X * 3.0, Vec3::Y * 10.0).unwrap();
        assert_eq!(step(&mut world), []);
    }
}

#[test]
fn a_sweep_names_the_parts_in_the_order_that_it_met_them_and_only_inside_their_gate() {
    let mut nodes = VolumeTree::builder();
    let gate = nodes.add(None, TreeNode::new("Gate").bound(Shape::sphere(1.0), Propagation::UseObbs));
    for (name, x) in [("Back", 0.5), ("Front", -0.5), ("Outside", -3.0)] {
        nodes.add(gate, TreeNode::new(name).at(Vec3::X * x).bound(Shape::sphere(0.1), Propagation::None));
    }
    let mut world = arena();
    put(&mut world, Vec3::X * 5.0, Volume::tree(&nodes.build().unwrap(), ENEMY));
    let (shot, _) = arrow(&mut world);
    world.move_to(shot, Vec3::X * 10.0).unwrap();
    world.step(DT).unwrap();
    let parts = world.events()[0].touch().unwrap().seen_by(shot).unwrap().other().parts();
    assert_eq!(
        parts.iter().map(|part| (part.name, (part.fraction * 1e3).round())).collect::<Vec<_>>(),
        [("Front", 435.0), ("Back", 535.0)]
    );
}

#[test]
fn a_lost_event_tells_when_a_swept_pair_parted() {
    for target in
        [Shape::sphere(0.95), Shape::cuboid(Vec3::splat(0.95)), Shape::union([(Pose3::IDENTITY, Shape::sphere(0.95))])]
    {
        let mut world = arena();
        put(&mut world, Vec3::X * 5.0, Volume::new(target, ENEMY));
        let (shot, _) = arrow(&mut world);
        world.step(DT).unwrap();
        for (x, parted) in [(10.0, Some(0.6)), (5.0, None), (0.0, Some(0.2))] {
            world.move_to(shot, Vec3::X * x).unwrap();
            world.step(DT).unwrap();
            let lost = world.events().iter().find_map(|event| event.lost());
            assert_eq!(lost.map(|touch| (touch.parting_fraction() * 1e3).round() / 1e3), parted);
        }
    }
}

#[test]
fn a_stop_hides_the_parts_behind_it_even_where_the_volume_ends_in_one() {
    let mut world = arena();
    let (model, _) = put(&mut world, Vec3::ZERO, Volume::tree(&arm(), ENEMY));
    put(&mut world, Vec3::X * 1.5, Volume::cuboid(Vec3::new(0.01, 1.0, 1.0), WALL));
    let (shot, volume) = arrow(&mut world);
    for x in [2.0, 2.01] {
        world.move_to(shot, Vec3::X * x).unwrap();
        world.step(DT).unwrap();
        assert_eq!((touching_parts(&world, model), world.is_stopped(volume)), (vec!["Elbow".to_owned()], Some(true)));
    }
}

#[test]
fn what_was_stopped_earlier_in_the_step_stops_nothing_later() {
    let mut world = arena();
    let victim = enemy(&mut world, Vec3::X * 9.0);
    put(&mut world, Vec3::new(5.0, 0.0, -3.0), Volume::sphere(0.5, GHOST));
    let (interceptor, _) = put(&mut world, Vec3::new(5.0, 0.0, -5.0), Volume::sphere(0.1, WALL).stopped_by(GHOST));
    let (shot, _) = arrow(&mut world);
    world.move_all([(interceptor, Vec3::new(5.0, 0.0, 5.0)), (shot, Vec3::X * 10.0)]).unwrap();
    assert_eq!(step_hits(&mut world, shot), [victim]);
}

#[test]
fn an_arrow_that_is_stuck_is_found_again_when_its_victim_changes_groups() {
    let mut world = arena();
    let (_, body) = put(&mut world, Vec3::ZERO, Volume::sphere(1.0, ENEMY | WALL));
    arrow(&mut world);
    assert_eq!(step(&mut world), [FOUND]);
    world.set_groups(body, ENEMY | WALL | GHOST).unwrap();
    assert_eq!(step(&mut world), [Kind::Lost(LostReason::Filtered), FOUND]);
}

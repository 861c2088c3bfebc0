//! Volumes that start across a stopper, and what a stop says.

use hitmask::prelude::*;
use hitmask::{Propagation, Shape, TreeNode, VolumeTree};

use crate::support::*;

/// A wall from z = 0.9 to 1.1, whose top is at this height.
fn wall(world: &mut HitWorld, top: f32, velocity: Vec3) -> ActorId {
    let slab = Volume::cuboid(Vec3::new(5.0, 5.0, 0.1), WALL).at(Vec3::Y * (top - 5.0));
    world.spawn(Actor::kinematic().at(Vec3::Z).velocity(velocity).volume(slab)).unwrap()
}

fn blast(world: &mut HitWorld, at: Vec3) -> ActorId {
    world.spawn(Actor::fixed().at(at).volume(Volume::sphere(3.0, ATTACK).stopped_by(WALL))).unwrap()
}

#[test]
fn a_blast_hits_its_own_side_and_not_what_is_behind_a_wall_whichever_of_them_moves() {
    for (wall_moves, enemies_move) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut world = arena();
        wall(&mut world, 5.0, Vec3::X * f32::from(wall_moves));
        let [near, _] = [Vec3::X * 2.5, Vec3::Z * 2.0].map(|at| {
            world
                .spawn(
                    Actor::kinematic()
                        .at(at)
                        .velocity(Vec3::Y * f32::from(enemies_move))
                        .volume(Volume::sphere(0.4, ENEMY)),
                )
                .unwrap()
        });
        let blast = blast(&mut world, Vec3::ZERO);
        assert_eq!(step_hits(&mut world, blast), [near], "{wall_moves}, {enemies_move}");
        assert_eq!(step_hits(&mut world, blast), []);
    }
}

#[test]
fn a_blast_names_only_the_parts_that_show_above_a_low_wall() {
    let mut nodes = VolumeTree::builder();
    for (name, height) in [("Legs", -0.6), ("Chest", -0.15), ("Head", 0.5)] {
        nodes.add(None, TreeNode::new(name).at(Vec3::Y * height).bound(Shape::sphere(0.2), Propagation::None));
    }
    let (mut world, figure) = (arena(), nodes.build().unwrap());
    wall(&mut world, 0.0, Vec3::ZERO);
    let (crouching, _) = put(&mut world, Vec3::Z * 2.0, Volume::tree(&figure, ENEMY));
    blast(&mut world, Vec3::ZERO);
    step(&mut world);
    assert_eq!(touching_parts(&world, crouching), ["Chest", "Head"]);
}

#[test]
fn a_spear_through_a_low_wall_does_not_hit_an_enemy_whose_head_shows_at_rest_or_moving() {
    for speed in [0.0, 10.0] {
        let mut world = arena();
        wall(&mut world, 0.3, Vec3::ZERO);
        let [near, _] = [0.5, 1.6].map(|at| put(&mut world, Vec3::Z * at, Volume::capsule(1.0, 0.2, ENEMY)).0);
        let shaft = Volume::cuboid(Vec3::new(0.02, 0.02, 1.0), ATTACK).at(Vec3::Z).stopped_by(WALL);
        let spear = world.spawn(Actor::kinematic().velocity(Vec3::Z * speed).volume(shaft)).unwrap();
        assert_eq!(step_hits(&mut world, spear), [near], "{speed} m/s");
    }
}

#[test]
fn a_blast_on_a_walls_surface_hits_that_side_and_the_wall_and_one_deep_inside_hits_only_the_wall() {
    for (z, hits_near_side) in [(0.9, true), (0.905, true), (0.99, false)] {
        let mut world = arena();
        world.report(ATTACK, WALL);
        let wall = wall(&mut world, 5.0, Vec3::ZERO);
        let [near, _] = [0.0, 2.0].map(|at| enemy(&mut world, Vec3::new(1.0, 0.0, at)));
        let blast = blast(&mut world, Vec3::Z * z);
        assert_eq!(step_hits(&mut world, blast), [wall, near][..1 + usize::from(hits_near_side)], "{z}");
    }
}

#[test]
fn a_mesh_hides_what_is_behind_it_and_a_floor_hides_nothing_that_stands_on_it() {
    let mut world = arena();
    let (vertices, triangles) = grid(10, |_, _| 0.0);
    world.spawn(Actor::fixed().volume(Volume::new(Shape::mesh(vertices, triangles), WALL))).unwrap();
    let [above, _] = [0.2, -0.2].map(|height| enemy(&mut world, Vec3::new(2.0, height, 0.0)));
    let blast = blast(&mut world, Vec3::Y * 0.05);
    assert_eq!(step_hits(&mut world, blast), [above]);
}

#[test]
fn a_ricochet_from_each_stop_ends_in_the_same_place_at_any_rate() {
    for rate in [15u8, 30, 60, 144] {
        let (mut world, dt, mut velocity) = (arena(), 1.0 / f32::from(rate), Vec3::new(3.0, 0.0, 4.0));
        let wall = wall(&mut world, 5.0, Vec3::ZERO);
        let (ball, volume) = put(&mut world, Vec3::ZERO, Volume::sphere(0.1, ATTACK).stopped_by(WALL));
        let (mut from, mut time_left, mut stops) = (Vec3::ZERO, 0.0, 0);
        for _ in 0..rate {
            world.move_to(ball, from + velocity * (time_left + dt)).unwrap();
            world.step(dt).unwrap();
            (from, time_left) = (world.position(ball).unwrap(), 0.0);
            for stop in world.stops().collect::<Vec<_>>() {
                assert_eq!((stop.volume, stop.by.actor()), (volume, wall));
                assert!(stop.contact.point.distance(Vec3::new(0.6, 0.0, 0.9)) < 1e-3, "{stop:?}");
                world.teleport(ball, stop.pose).unwrap();
                (from, time_left, velocity) =
                    (stop.pose.translation, stop.time_left, velocity.reflect(stop.contact.normal));
                stops += 1;
            }
        }
        assert!(stops == 1 && from.distance(Vec3::new(3.0, 0.0, -2.4)) < 2e-3, "{rate} Hz: {stops} stops, at {from}");
    }
}

#[test]
fn what_a_wall_hides_is_explained_and_is_found_in_the_step_that_brings_it_into_sight() {
    let mut world = arena();
    put(&mut world, Vec3::Z, Volume::cuboid(Vec3::new(0.5, 2.0, 0.1), WALL));
    let (fire, flames) = put(&mut world, Vec3::ZERO, Volume::sphere(5.0, ATTACK).stopped_by(WALL));
    let (hidden, runner) = (enemy(&mut world, Vec3::Z * 3.0), enemy(&mut world, Vec3::Z * 6.0));
    assert_eq!(step_hits(&mut world, fire), []);
    assert_eq!(world.explain(fire, hidden), Ok(hitmask::Explanation::Hidden(flames)));
    world.move_to(runner, Vec3::new(2.0, 0.0, 1.5)).unwrap();
    assert_eq!(step_hits(&mut world, fire), [runner]);
}

/// A pole that starts across a low wall, and slides first into a figure's hidden shin and then into its head.
fn sweep_past_a_shin_to_a_head(is_stopped_between: bool) -> Vec<hitmask::Event> {
    let mut nodes = VolumeTree::builder();
    for (name, at) in [("Shin", Vec3::new(1.0, -1.0, 0.0)), ("Head", Vec3::new(3.0, 1.0, 0.0))] {
        nodes.add(None, TreeNode::new(name).at(at).bound(Shape::sphere(0.2), Propagation::None));
    }
    let mut world = arena();
    world.report_contacts(ATTACK, ENEMY);
    wall(&mut world, 0.0, Vec3::ZERO);
    if is_stopped_between {
        put(&mut world, Vec3::new(2.0, 1.3, 2.4), Volume::sphere(0.05, WALL));
    }
    put(&mut world, Vec3::Z * 2.0, Volume::tree(&nodes.build().unwrap(), ENEMY));
    let pole = Volume::cuboid(Vec3::new(0.1, 1.5, 0.8), ATTACK).at(Vec3::Z * 1.8).stopped_by(WALL);
    let (actor, _) = put(&mut world, Vec3::ZERO, pole);
    step(&mut world);
    world.move_to(actor, Vec3::X * 4.0).unwrap();
    step(&mut world);
    world.events().to_vec()
}

#[test]
fn a_touch_begins_with_the_first_part_that_is_in_sight() {
    let events = sweep_past_a_shin_to_a_head(false);
    let (found, contact) =
        (events[0].found().unwrap(), events[0].found().and_then(|it| it.seen_by_group(ATTACK)?.contact()).unwrap());
    assert_eq!(found.sides().iter().flat_map(|side| side.parts().names()).collect::<Vec<_>>(), ["Head"]);
    assert!((found.fraction() - 2.7 / 4.0).abs() < 1e-3, "{found:?}");
    assert!(contact.point.distance(Vec3::new(2.8, 1.0, 2.0)) < 0.01, "{contact:?}");
}

#[test]
fn what_is_stopped_before_it_reaches_a_part_in_sight_touches_nothing() {
    assert_eq!(sweep_past_a_shin_to_a_head(true), []);
}

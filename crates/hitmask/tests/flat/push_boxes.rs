//! How far two fighters are parted.

use hitmask::prelude::*;
use hitmask::{Error, Facing, Shape, Vec2};

use crate::{PUSH, WALL, arena, put, xy};

fn fighter(world: &mut HitWorld, at: Vec2) -> ActorId {
    put(world, at, Volume::rectangle(xy(10, 30), PUSH).at(xy(0, 30)))
}

fn apart(world: &HitWorld, actors: [ActorId; 2]) -> [f32; 2] {
    world.push_apart(actors, Vec2::X, PUSH, WALL).unwrap()
}

#[test]
fn each_goes_half_the_way_along_the_axis_whichever_was_spawned_or_named_first() {
    for (x, is_left_first) in [(0, true), (0, false), (99_000, true)] {
        let mut world = arena();
        // One is all but on top of the other, so the shortest way out would be upwards.
        let places = [xy(x, 0), xy(x + 6, 59)];
        let [first, second] =
            if is_left_first { places } else { [places[1], places[0]] }.map(|at| fighter(&mut world, at));
        let [left, right] = if is_left_first { [first, second] } else { [second, first] };
        assert_eq!((apart(&world, [left, right]), apart(&world, [right, left])), ([-7.0, 7.0], [7.0, -7.0]));
        assert_eq!(world.push_apart([left, right], Vec2::Y * -2.0, PUSH, WALL), Ok([0.25, -0.25]));
    }
}

#[test]
fn boxes_that_only_abut_or_are_apart_are_not_pushed() {
    for at in [xy(20, 0), xy(3, 60), xy(50, 0)] {
        let mut world = arena();
        let both = [Vec2::ZERO, at].map(|at| fighter(&mut world, at));
        assert_eq!((apart(&world, both), apart(&world, [both[0]; 2])), ([0.0; 2], [0.0; 2]));
    }
}

#[test]
fn one_at_a_wall_stays_and_the_other_makes_it_up_though_both_stand_on_the_same_tiles() {
    let room = (-1..9).map(|x| [x, -1]).chain((0..9).map(|y| [-1, y]));
    let line = Shape::chain([xy(0, 200), xy(0, 0), xy(16, 0), xy(24, 0), xy(200, 0)]);
    for level in [Shape::tiles(xy(16, 16), room), line] {
        for (x, sunk, parted) in
            [(10, 0.0, [0.0, 12.0]), (12, 0.0, [-2.0, 10.0]), (8, 0.5, [0.0, 12.0]), (40, 0.5, [-6.0, 6.0])]
        {
            let mut world = arena();
            world.spawn(Actor::fixed().volume(Volume::new(level.clone(), WALL))).unwrap();
            let [cornered, other] = [x, x + 8].map(|x| fighter(&mut world, xy(x, -sunk)));
            assert_eq!(apart(&world, [cornered, other]), parted, "at {x}");
            assert_eq!(apart(&world, [other, cornered]), [parted[1], parted[0]], "at {x}");
        }
    }
}

#[test]
fn between_two_walls_they_part_only_as_far_as_there_is_room() {
    let mut world = arena();
    for (x, normal) in [(-11, Vec2::X), (17, Vec2::NEG_X)] {
        world.spawn(Actor::fixed().at(xy(x, 0)).volume(Volume::half_space(normal, WALL))).unwrap();
    }
    let both = [0, 4].map(|x| fighter(&mut world, xy(x, 0)));
    assert_eq!(apart(&world, both), [-1.0, 3.0]);
}

#[test]
fn two_at_one_place_back_away_from_where_they_face() {
    let mut world = arena();
    let [a, b] = [(); 2].map(|()| fighter(&mut world, Vec2::ZERO));
    assert_eq!(apart(&world, [b, a]), [-10.0, 10.0]);
    world.set_facing(b, Facing::Left).unwrap();
    assert_eq!((apart(&world, [a, b]), apart(&world, [b, a])), ([-10.0, 10.0], [10.0, -10.0]));
}

#[test]
fn several_boxes_round_ones_and_3d_ones_are_all_cleared() {
    let mut world = arena();
    let comb = [0, 22].map(|x| Volume::rectangle(xy(5, 5), PUSH).at(xy(x, 0)));
    let (comb, _) = world.spawn_with(Actor::kinematic(), comb).unwrap();
    let wide = put(&mut world, xy(1, 0), Volume::rectangle(xy(8, 5), PUSH));
    assert_eq!(apart(&world, [comb, wide]), [-17.0, 17.0]);

    let balls = [Vec3::ZERO, Vec3::new(0.0, 0.6, 0.2)];
    let balls = balls.map(|at| world.spawn(Actor::kinematic().at(at).volume(Volume::sphere(0.5, PUSH))).unwrap());
    let [back, forth] = world.push_apart(balls, Vec3::Z, PUSH, WALL).unwrap();
    assert!((back + 0.3).abs() < 1e-5 && (forth - 0.3).abs() < 1e-5, "{back}, {forth}");
}

#[test]
fn a_bad_axis_a_removed_actor_and_an_endless_box_are_refused() {
    let mut world = arena();
    let [a, b] = [(); 2].map(|()| fighter(&mut world, Vec2::ZERO));
    let endless = put(&mut world, Vec2::ZERO, Volume::half_space(Vec2::X, PUSH));
    assert_eq!(world.push_apart([a, b], Vec2::ZERO, PUSH, WALL), Err(Error::ZeroLength("the axis of a push")));
    assert!(matches!(world.push_apart([a, endless], Vec2::X, PUSH, WALL), Err(Error::UnsupportedShape(_))));
    world.despawn(b).unwrap();
    assert_eq!(world.push_apart([a, b], Vec2::X, PUSH, WALL), Err(Error::StaleActor(b)));
}

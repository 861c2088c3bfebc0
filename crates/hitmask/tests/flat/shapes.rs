//! Tiles, chains, cover and bad input in 2D.

use hitmask::prelude::*;
use hitmask::{Error, Pose2, Query, Rot2, Shape, Vec2};

use crate::{DT, HIT, HURT, WALL, arena, put, xy};

/// A floor of 16-pixel tiles, 100,000 wide and three deep, whose top is at zero.
fn floor() -> Shape {
    Shape::tiles(Vec2::splat(16.0), (0..6250).flat_map(|x| (-3..0).map(move |y| [x, y])))
}

fn floors() -> [Shape; 2] {
    [floor(), Shape::chain((0..=6250).map(|x| xy(16 * x, 0)).collect::<Vec<_>>())]
}

/// Every quarter of a pixel across two seams, near each end of the floor.
fn places() -> impl Iterator<Item = f32> {
    [64.0, 99_904.0].into_iter().flat_map(|start| (0..128u8).map(move |step| start + f32::from(step) / 4.0))
}

fn bodies() -> [Shape; 4] {
    let wedge = Shape::polygon([xy(-6, -6), xy(6, -6), xy(0, 9)]);
    [Shape::rectangle(xy(6, 6)), Shape::circle(6.0), Shape::capsule_2d(2.0, 4.0), wedge]
}

#[test]
fn what_stands_on_a_floor_or_has_sunk_into_it_gets_its_normal_at_every_seam() {
    for (floor, body) in floors().iter().flat_map(|floor| bodies().map(|body| (floor, body))) {
        let mut world = arena();
        world.spawn(Actor::fixed().volume(Volume::new(floor.clone(), HURT))).unwrap();
        let walker = put(&mut world, Vec2::ZERO, Volume::new(body.clone(), HIT));
        for (x, sunk) in places().flat_map(|x| [0.0, 0.5, 3.0].map(|sunk| (x, sunk))) {
            world.move_to(walker, xy(x, 6.0 - sunk)).unwrap();
            world.step(DT).unwrap();
            let contact = world.touches(walker).next().and_then(|touch| touch.contact()).unwrap();
            let is_right = contact.normal.abs_diff_eq(Vec3::Y, 1e-6) && (contact.depth - sunk).abs() < 1e-5;
            assert!(is_right, "{contact:?} of {body:?} at {x}, {sunk} deep in {:?}", floor.view());
        }
    }
}

#[test]
fn a_ray_or_a_cast_that_comes_down_on_a_seam_gets_the_floors_normal_and_a_point_above_it() {
    for floor in floors() {
        let mut world = arena();
        world.spawn(Actor::fixed().volume(Volume::new(floor, WALL))).unwrap();
        for (x, slant) in places().flat_map(|x| [-20.0, 0.0, 20.0].map(|slant| (x, slant))) {
            let (from, way) = (xy(x - slant, 20), xy(slant, -20));
            let casts =
                bodies().map(|body| Query::shape(body, from + xy(0, 6), WALL).moving_to(from + way * 2.0 + xy(0, 6)));
            for query in casts.into_iter().chain([Query::ray(from, way, 99.0, WALL)]) {
                let hit = world.search(&query).nearest().unwrap().unwrap();
                assert!(hit.contact.normal.abs_diff_eq(Vec3::Y, 1e-4), "{hit:?} for {query:?}");
                assert!((hit.distance - way.length()).abs() < 0.05 && hit.contact.point.y >= 0.0, "{hit:?}");
            }
        }
    }
}

#[test]
fn a_chain_names_its_segment_and_no_ray_slips_through_a_joint() {
    let (mut world, points) = (arena(), [xy(0, 0), xy(10.1, 3.3), xy(17.7, -2.9), xy(30, 0)]);
    world.spawn(Actor::fixed().volume(Volume::new(Shape::chain(points), WALL))).unwrap();
    let down_to = |point: Vec2, slant: f32| {
        world.search(&Query::ray(point + xy(slant, 20), -xy(slant, 20), 99.0, WALL)).nearest().unwrap()
    };
    assert_eq!([5, 15, 25].map(|x| down_to(xy(x, 0), 0.0).unwrap().contact.triangle()), [0, 1, 2].map(Some));
    assert!((-9..9i8).all(|slant| points[1..3].iter().all(|&joint| down_to(joint, slant.into()).is_some())));
}

#[test]
fn a_push_boxs_depth_stays_in_the_plane_however_deep_the_overlap() {
    for shape in [Shape::rectangle(xy(10, 30)), Shape::capsule_2d(20.0, 10.0)] {
        let mut world = arena();
        let first = put(&mut world, xy(1, 0), Volume::new(shape.clone(), HIT));
        put(&mut world, Vec2::ZERO, Volume::new(shape, HURT));
        world.step(DT).unwrap();
        let contact = world.touches(first).next().unwrap().contact().unwrap();
        assert_eq!((contact.normal, contact.depth), (Vec3::X, 19.0));
    }
}

#[test]
fn a_wall_of_tiles_or_a_line_hides_what_is_behind_it_from_a_blast() {
    let tiles = Shape::tiles(xy(16, 16), (-9..9).map(|y| [2, y]));
    for (wall, x) in [tiles, Shape::chain([xy(40, -150), xy(40, 150)])].iter().flat_map(|it| [(it, 0), (it, 99_000)]) {
        let mut world = arena();
        world.spawn(Actor::fixed().at(xy(x, 0)).volume(Volume::new(wall.clone(), WALL))).unwrap();
        let [near, _] = [-60, 70].map(|offset| put(&mut world, xy(x + offset, 0), Volume::circle(12.0, HURT)));
        let blast = put(&mut world, xy(x, 0), Volume::circle(100.0, HIT).stopped_by(WALL));
        world.step(DT).unwrap();
        assert_eq!(world.touches(blast).map(|touch| touch.other().actor()).collect::<Vec<_>>(), [near]);
    }
}

#[test]
fn a_bullet_of_thousands_of_pixels_a_frame_is_stopped_by_one_tile() {
    let mut world = arena();
    world.spawn(Actor::fixed().volume(Volume::new(Shape::tiles(xy(16, 16), [[6000, 0]]), WALL))).unwrap();
    let [near, _] = [95_000, 97_000].map(|x| put(&mut world, xy(x, 8), Volume::rectangle(xy(1, 20), HURT)));
    let bullet = Actor::kinematic().at(xy(90_000, 8)).velocity(xy(9000 * 60, 0));
    let bullet = world.spawn(bullet.volume(Volume::circle(1.0, HIT).stopped_by(WALL))).unwrap();
    world.step(DT).unwrap();
    let found = world.events().iter().filter_map(|event| Some(event.found()?.seen_by(bullet)?.other().actor()));
    assert_eq!(found.collect::<Vec<_>>(), [near]);
    let stop = world.stops().next().unwrap();
    assert!(stop.contact.normal == Vec3::NEG_X && (stop.pose.translation.x - 95_999.0).abs() < 0.05, "{stop:?}");
}

#[test]
fn angles_go_anticlockwise_and_a_spin_can_be_of_more_than_half_a_turn() {
    let mut world = arena();
    let blade = put(&mut world, Vec2::ZERO, Volume::rectangle(xy(20, 1), HIT).at(xy(20, 0)).swept());
    let [above, below] = [30, -30].map(|y| put(&mut world, xy(0, y), Volume::circle(2.0, HURT)));
    world.spin_to(blade, Vec2::ZERO, 5.0).unwrap();
    world.step(DT).unwrap();
    let found = world.events().iter().filter_map(|event| Some(event.found()?.seen_by(blade)?.other().actor()));
    assert_eq!(found.collect::<Vec<_>>(), [above, below]);
    assert!(world.pose_2d(blade).unwrap().rotation.angle_between(&Rot2::new(5.0)).abs() < 1e-5);
}

#[test]
fn the_past_and_a_snapshot_have_2d_shapes_as_they_were() {
    let mut world = arena();
    world.record_history(HURT, 30);
    let star = Shape::polygon([xy(-9, -9), xy(0, -3), xy(9, -9), xy(0, 9)]);
    let runner = world.spawn(Actor::kinematic().velocity(xy(600, 0)).volume(Volume::new(star, HURT))).unwrap();
    (0..3).for_each(|_| world.step(DT).unwrap());
    let snapshot = world.snapshot();
    (0..7).for_each(|_| world.step(DT).unwrap());
    let (shot, checksum) = (Query::ray(xy(30, -50), Vec2::Y, 99.0, HURT), world.checksum());
    let hit = world.past(3.0).unwrap().search(&shot).nearest().unwrap().unwrap();
    assert!(hit.side.actor() == runner && (hit.distance - 47.0).abs() < 1e-3, "{hit:?}");
    world.restore(&snapshot);
    (0..7).for_each(|_| world.step(DT).unwrap());
    assert_eq!(world.checksum(), checksum);
}

#[test]
fn tiles_are_drawn_without_their_seams_and_every_line_is_in_the_plane() {
    let count = |shape: &Shape| {
        let mut lines = Vec::new();
        shape.outline(&Pose3::IDENTITY, |from, to| lines.push([from, to]));
        assert!(lines.as_flattened().iter().all(|end| end.z == 0.0));
        lines.len()
    };
    assert_eq!(count(&Shape::tiles(Vec2::ONE, [[-1, 0], [0, 0], [0, 1]])), 8);
    assert_eq!(bodies().each_ref().map(count).map(|lines| lines.min(5)), [4, 5, 5, 3]);
}

#[test]
fn bad_2d_input_is_refused_with_its_cause() {
    let far = [[0, 0], [20_000, 20_000]];
    for (shape, cause) in [
        (Shape::circle(-1.0), "a circle's radius"),
        (Shape::capsule_2d(f32::NAN, 1.0), "a capsule's half length"),
        (Shape::rectangle(xy(1, -1)), "a rectangle's half side"),
        (Shape::polygon([]), "three corners"),
        (Shape::polygon([xy(0, 0), xy(1, 1), xy(2, 2)]), "three corners"),
        (Shape::polygon([xy(0, 0), xy(4, 4), xy(4, 0), xy(0, 3)]), "must not cross"),
        (Shape::polygon([0, 2, 4, 1, 3].map(|it: u8| Vec2::from_angle(f32::from(it) * 1.2566))), "must not cross"),
        (Shape::polygon([xy(0, 0), xy(1, f32::INFINITY), xy(2, 0)]), "a polygon's corner"),
        (Shape::polygon(vec![Vec2::ZERO; 20_000]), "limit of 16384"),
        (Shape::chain([]), "two different points"),
        (Shape::chain([Vec2::ONE; 2]), "two different points"),
        (Shape::tiles(xy(0, 1), [[0, 0]]), "a tile's side"),
        (Shape::tiles(Vec2::ONE, far), "the number of tiles"),
        (Shape::tiles(Vec2::ONE, [[i32::MAX, i32::MIN]]), "the column or the row"),
    ] {
        let error = shape.check().expect_err(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mut world = arena();
    let solid = world.spawn(Actor::dynamic().volume(Volume::circle(1.0, HURT).solid()));
    assert!(solid.unwrap_err().to_string().contains("nothing is simulated in 2D"));
    let turned = |rotation| Actor::fixed().at(Pose2::from_rotation(rotation));
    assert!(matches!(world.spawn(turned(Rot2::new(f32::NAN))), Err(Error::NotFinite(_))));
    assert!(matches!(world.spawn(turned(Rot2::from_cos_sin_unchecked(0.0, 0.0))), Err(Error::ZeroLength(_))));
    assert_eq!(Shape::tiles(Vec2::ONE, [[0; 2]; 0]).check(), Ok(()));
}

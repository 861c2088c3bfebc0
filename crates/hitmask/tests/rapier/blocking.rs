//! Blocking and passing through, and what wakes a sleeping body.

use crate::kit::*;

#[test]
fn solids_block_whether_or_not_they_are_whitelisted() {
    let (mut world, _) = with_floor();
    world.unreport(Groups::all(), Groups::all());
    let falling = world.spawn(crate_at(Vec3::Y * 2.0)).unwrap();
    assert_eq!(run(&mut world, 120), []);
    assert!((position(&world, falling).y - 0.5).abs() < 0.01);
}

#[test]
fn any_edit_that_takes_away_its_support_drops_a_sleeping_body() {
    type Edit = fn(&mut HitWorld, ActorId, ActorId) -> Result<(), Error>;
    let edits: [(&str, Edit); 10] = [
        ("pass-through", |world, _, _| {
            world.pass_through(CRATE, GROUND);
            Ok(())
        }),
        ("regroup the floor", |world, floor, _| world.set_groups(volume(world, floor), ZONE)),
        ("regroup the body", |world, _, sleeper| world.set_groups(volume(world, sleeper), PLAYER)),
        ("disable the floor", |world, floor, _| world.set_enabled(volume(world, floor), false)),
        ("disable the body's volume", |world, _, sleeper| world.set_enabled(volume(world, sleeper), false)),
        ("shrink the floor", |world, floor, _| world.set_shape(volume(world, floor), Shape::sphere(0.0))),
        ("shift the floor's volume", |world, floor, _| world.set_offset(volume(world, floor), Vec3::X * 200.0)),
        ("move the floor", |world, floor, _| world.move_to(floor, Vec3::X * 200.0)),
        ("remove the floor's volume", |world, floor, _| world.remove_volume(volume(world, floor))),
        ("despawn the floor", |world, floor, _| world.despawn(floor)),
    ];
    for ((name, edit), paused) in edits.into_iter().flat_map(|edit| [(edit, false), (edit, true)]) {
        let (mut world, floor, sleeper) = asleep();
        world.pass_through(ZONE, CRATE);
        world.pass_through(PLAYER, GROUND);
        run(&mut world, 200);
        edit(&mut world, floor, sleeper).unwrap();
        if paused {
            world.step(0.0).unwrap();
        }
        run(&mut world, 30);
        assert!(position(&world, sleeper).y < 0.1, "{name}, paused: {paused}");
    }
}

#[test]
fn blocking_again_parts_solids_that_fell_asleep_inside_each_other() {
    let (mut world, _, sleeper) = asleep();
    world.pass_through(CRATE, WALL);
    let post = Volume::cuboid(Vec3::splat(0.5), WALL).solid();
    world.spawn(Actor::fixed().at(Vec3::new(0.7, 0.5, 0.0)).volume(post)).unwrap();
    run(&mut world, 200);
    assert!(body(&world, sleeper).is_sleeping() && position(&world, sleeper).x.abs() < 1e-3);
    world.block(CRATE, WALL);
    run(&mut world, 120);
    assert!(position(&world, sleeper).x < -0.28);
}

#[test]
fn a_change_of_gravity_wakes_a_sleeping_body() {
    let (mut world, _, _) = asleep();
    world.set_gravity(Vec3::Y * 9.81).unwrap();
    assert_eq!(run(&mut world, 30), [SEPARATED]);
}

#[test]
fn a_bullet_goes_through_what_it_passes_through_and_stops_at_the_rest() {
    let mut world = weightless();
    world.pass_through(PLAYER, MONSTER);
    for (x, groups) in [(1.0, MONSTER), (2.0, WALL)] {
        let sheet = Volume::cuboid(Vec3::new(0.01, 5.0, 5.0), groups).solid();
        world.spawn(Actor::fixed().at(Vec3::X * x).volume(sheet)).unwrap();
    }
    let tip = Volume::sphere(0.05, PLAYER).solid().swept();
    let bullet = world.spawn(Actor::dynamic().velocity(Vec3::X * 300.0).volume(tip)).unwrap();
    assert_eq!(run(&mut world, 1), [FOUND, FOUND, SEPARATED]);
    assert_eq!(world.mask(bullet).touching(), WALL);
    run(&mut world, 10);
    assert!((1.5..2.0).contains(&position(&world, bullet).x));
}

#[test]
fn a_solid_added_later_blocks_from_where_its_actor_is() {
    let (mut world, _) = with_floor();
    let table = world.spawn(Actor::kinematic().at(Vec3::X * 9.0)).unwrap();
    let falling = world.spawn(crate_at(Vec3::Y * 4.0)).unwrap();
    run(&mut world, 1);
    world.move_to(table, Vec3::Y * 2.0).unwrap();
    world.add_volume(table, Volume::cuboid(Vec3::splat(0.5), WALL).solid()).unwrap();
    assert_eq!(run(&mut world, 120), [FOUND]);
    assert!((position(&world, falling).y - 3.0).abs() < 0.01);
}

#[test]
fn a_dynamic_actor_that_is_placed_in_each_step_keeps_its_velocity() {
    let mut world = HitWorld::new();
    let held = world.spawn(crate_at(Vec3::ZERO).velocity(Vec3::X)).unwrap();
    for _ in 0..60 {
        world.move_to(held, Vec3::Y).unwrap();
        run(&mut world, 1);
    }
    assert_eq!((position(&world, held), world.velocity(held)), (Vec3::Y, Some(Vec3::X)));
    run(&mut world, 30);
    assert!(position(&world, held).y < 0.0);
}

#[test]
fn a_dynamic_actor_that_is_held_for_long_still_falls_when_let_go() {
    let mut world = HitWorld::new();
    let held = world.spawn(crate_at(Vec3::ZERO)).unwrap();
    for _ in 0..300 {
        world.move_to(held, Vec3::Y).unwrap();
        run(&mut world, 1);
    }
    run(&mut world, 30);
    assert!((position(&world, held).y + 0.23).abs() < 0.05);
}

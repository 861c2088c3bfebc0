//! What the user changes through rapier is noticed by the next step.

use crate::kit::*;

#[test]
fn a_body_moved_through_rapier_teleports_its_actor() {
    for kind in [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic] {
        for (whole_world, dt) in [(false, DT), (true, DT), (false, 0.0)] {
            let mut world = weightless();
            let [_on_the_way, goal] = [5.0, 10.0].map(|x| world.spawn(zone_at(Vec3::X * x)).unwrap());
            let actor = world.spawn(Actor::new(kind).volume(Volume::sphere(0.5, CRATE).solid().swept())).unwrap();
            run(&mut world, 200);
            let handle = world.body_handle(actor).unwrap();
            let lent =
                if whole_world { &mut world.rapier_mut().bodies[handle] } else { world.body_mut(actor).unwrap() };
            lent.set_translation(Vec3::X * 10.0, false);
            world.step(dt).unwrap();
            assert_eq!((world.events().len(), world.mask(goal).touching()), (1, CRATE), "{kind:?}");
        }
    }
}

#[test]
fn a_body_removed_through_rapier_despawns_its_actor_even_if_its_handle_is_reused() {
    let (mut world, _, sleeper) = asleep();
    let old = world.body_handle(sleeper).unwrap();
    world.rapier_mut().remove_body(old);
    let heir = world.spawn(crate_at(Vec3::Y * 9.0)).unwrap();
    let new = world.body_handle(heir).unwrap();
    assert_eq!(new.into_raw_parts().0, old.into_raw_parts().0);
    assert_eq!(run(&mut world, 1), [REMOVED]);
    assert_eq!((world.contains(sleeper), world.actor_of_body(new)), (false, Some(heir)));
}

#[test]
fn an_actor_whose_body_is_gone_takes_any_edit_until_the_step_removes_it() {
    let (mut world, floor, sleeper) = asleep();
    let (its_body, its_volume) = (world.body_handle(sleeper).unwrap(), volume(&world, sleeper));
    world.rapier_mut().remove_body(its_body);
    world.add_volume(sleeper, Volume::sphere(1.0, CRATE).solid().swept()).unwrap();
    world.set_shape(its_volume, Shape::sphere(1.0)).unwrap();
    world.set_groups(its_volume, PLAYER).unwrap();
    world.set_velocity(sleeper, Vec3::X).unwrap();
    world.move_to(sleeper, Vec3::X).unwrap();
    world.attach(sleeper, floor, Vec3::Y).unwrap();
    assert_eq!(run(&mut world, 2), [REMOVED]);
    assert_eq!(world.rapier().colliders.len(), 1);
}

#[test]
fn a_collider_removed_through_rapier_removes_its_volume() {
    let (mut world, _, sleeper) = asleep();
    let handle = collider(&world, sleeper);
    world.rapier_mut().remove_collider(handle);
    assert_eq!(run(&mut world, 30), [REMOVED]);
    assert_eq!(world.volumes(sleeper).count(), 0);
    assert!(position(&world, sleeper).y < 0.0);
}

#[test]
fn a_collider_changed_through_rapier_changes_its_volume() {
    let mut world = weightless();
    world.spawn(zone_at(Vec3::X * 3.0)).unwrap();
    let actor = world.spawn(crate_at(Vec3::ZERO)).unwrap();
    let handle = collider(&world, actor);
    let mut change = |edit: fn(&mut Collider)| {
        edit(&mut world.rapier_mut().colliders[handle]);
        run(&mut world, 1)
    };
    assert_eq!(change(|collider| collider.set_shape(SharedShape::ball(3.0))), [FOUND]);
    assert_eq!(change(|collider| collider.shape_mut().as_ball_mut().unwrap().radius = 1.0), [SEPARATED]);
    assert_eq!(change(|collider| collider.set_translation_wrt_parent(Vec3::X * 2.0)), [FOUND]);
    assert_eq!(change(|collider| collider.set_enabled(false)), [DISABLED]);
    assert_eq!(change(|collider| collider.set_enabled(true)), [FOUND]);
}

#[test]
fn a_body_disabled_through_rapier_reports_nothing_and_keeps_which_volumes_were_enabled() {
    let mut world = weightless();
    world.spawn(zone_at(Vec3::ZERO)).unwrap();
    let extras = [Volume::sphere(1.0, PLAYER), Volume::sphere(1.0, WALL).solid().disabled()];
    let actor = world.spawn(extras.into_iter().fold(crate_at(Vec3::ZERO), Actor::volume)).unwrap();
    assert_eq!(run(&mut world, 1), [FOUND; 2]);
    for _ in 0..2 {
        world.body_mut(actor).unwrap().set_enabled(false);
        assert_eq!(run(&mut world, 2), [DISABLED; 2]);
        world.rapier_mut();
        assert_eq!(run(&mut world, 1), []);
        world.body_mut(actor).unwrap().set_enabled(true);
        assert_eq!(run(&mut world, 1), [FOUND; 2]);
    }
}

#[test]
fn a_body_made_dynamic_through_rapier_falls() {
    let (mut world, _) = with_floor();
    let ledge = world.spawn(Actor::fixed().at(Vec3::Y * 2.0).volume(Volume::sphere(0.5, WALL).solid())).unwrap();
    run(&mut world, 1);
    world.body_mut(ledge).unwrap().set_body_type(RigidBodyType::Dynamic, true);
    assert_eq!(run(&mut world, 60), [FOUND]);
    assert_eq!(world.body_kind(ledge), Some(BodyKind::Dynamic));
}

#[test]
fn looking_at_the_whole_world_wakes_nothing_and_tests_nothing_again() {
    let (mut world, _, sleeper) = asleep();
    world.pass_through(CRATE, MONSTER);
    run(&mut world, 200);
    let quiet = world.stats();
    world.rapier_mut();
    assert_eq!(run(&mut world, 1), []);
    assert!(body(&world, sleeper).is_sleeping());
    assert_eq!(world.stats(), quiet);
}

#[test]
fn a_collider_made_a_sensor_through_rapier_is_a_trigger_with_no_skin() {
    let (mut world, _) = with_floor();
    let hovering =
        world.spawn(Actor::kinematic().at(Vec3::Y * 0.51).volume(Volume::sphere(0.5, WALL).solid())).unwrap();
    let handle = collider(&world, hovering);
    for (sensor, event) in [(false, FOUND), (true, SEPARATED), (false, FOUND)] {
        world.rapier_mut().colliders[handle].set_sensor(sensor);
        assert_eq!(run(&mut world, 1), [event]);
    }
}

#[test]
fn of_a_move_through_rapier_and_one_through_the_world_the_later_wins() {
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut world = weightless();
        let [_skipped, crossed] = [5.0, 15.0].map(|x| world.spawn(zone_at(Vec3::X * x)).unwrap());
        let actor = world.spawn(Actor::new(kind).volume(Volume::sphere(0.1, CRATE).solid().swept())).unwrap();
        run(&mut world, 1);
        world.body_mut(actor).unwrap().set_translation(Vec3::X * 10.0, true);
        world.move_to(actor, Vec3::X * 20.0).unwrap();
        assert_eq!(run(&mut world, 1), [FOUND, SEPARATED], "{kind:?}");
        assert!(world.events()[0].touch().unwrap().seen_by(crossed).is_some());

        world.move_to(actor, Vec3::ZERO).unwrap();
        world.body_mut(actor).unwrap().set_translation(Vec3::Y, true);
        assert_eq!((run(&mut world, 1), position(&world, actor)), (vec![], Vec3::Y), "{kind:?}");
    }
}

#[test]
fn an_edit_of_the_world_keeps_what_was_changed_through_rapier_before_it() {
    let mut world = weightless();
    let rock = world.spawn(Actor::fixed().volume(Volume::cuboid(Vec3::splat(0.5), WALL).solid())).unwrap();
    let handle = collider(&world, rock);
    world.rapier_mut().colliders[handle].set_translation_wrt_parent(Vec3::Y);
    world.body_mut(rock).unwrap().set_body_type(RigidBodyType::Dynamic, true);
    world.set_velocity(rock, Vec3::X * 60.0).unwrap();
    world.body_mut(rock).unwrap().apply_impulse(Vec3::Z * 60.0, true);
    assert_eq!(world.velocity(rock), Some(Vec3::new(60.0, 0.0, 60.0)));
    world.set_groups(volume(&world, rock), CRATE).unwrap();
    run(&mut world, 1);
    assert!(world.volume_pose(volume(&world, rock)).unwrap().translation.abs_diff_eq(Vec3::ONE, 1e-4));
}

#[test]
fn no_solid_of_a_disabled_body_blocks_or_reports_until_the_body_is_enabled() {
    type Edit = fn(&mut HitWorld, ActorId) -> Result<(), Error>;
    let edits: [Edit; 3] = [
        |world, floor| [false, true].into_iter().try_for_each(|on| world.set_enabled(volume(world, floor), on)),
        |world, floor| world.add_volume(floor, Volume::cuboid(Vec3::new(5.0, 0.5, 5.0), WALL).solid()).map(drop),
        |world, floor| world.set_shape(volume(world, floor), Shape::cuboid(Vec3::new(5.0, 0.5, 5.0))),
    ];
    for edit in edits {
        let (mut world, floor) = with_floor();
        world.body_mut(floor).unwrap().set_enabled(false);
        run(&mut world, 1);
        edit(&mut world, floor).unwrap();
        let falling = world.spawn(crate_at(Vec3::Y)).unwrap();
        assert!(run(&mut world, 60).is_empty() && position(&world, falling).y < -3.0);
        world.body_mut(floor).unwrap().set_enabled(true);
        let landing = world.spawn(crate_at(Vec3::Y)).unwrap();
        assert!(run(&mut world, 60).contains(&FOUND) && position(&world, landing).y > 0.4);
    }
}

#[test]
fn a_body_that_rapier_quarantines_loses_its_touches_in_that_step() {
    let poisons: [fn(&mut RigidBody); 2] =
        [|body| body.apply_impulse(Vec3::NAN, true), |body| body.add_force(Vec3::NAN, true)];
    for poison in poisons {
        let mut world = weightless();
        world.spawn(zone_at(Vec3::ZERO)).unwrap();
        let actor = world.spawn(crate_at(Vec3::ZERO)).unwrap();
        assert_eq!(run(&mut world, 1), [FOUND]);
        poison(world.body_mut(actor).unwrap());
        assert_eq!((run(&mut world, 1), world.is_enabled(volume(&world, actor))), (vec![DISABLED], Some(false)));
        world.body_mut(actor).unwrap().set_enabled(true);
        assert_eq!(run(&mut world, 2), [FOUND]);
    }
}

#[test]
fn a_body_can_be_removed_without_its_colliders() {
    let (mut world, _, sleeper) = asleep();
    let (its_body, its_collider) = (world.body_handle(sleeper).unwrap(), collider(&world, sleeper));
    world.rapier_mut().remove_body_with_colliders(its_body, false);
    assert_eq!(run(&mut world, 1), [REMOVED]);
    assert!(world.rapier().colliders.contains(its_collider) && world.volume_of_collider(its_collider).is_none());
}

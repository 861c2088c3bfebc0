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

use hitmask_physics::Error;

use super::*;

#[test]
fn an_arrow_that_does_not_say_that_it_is_swept_never_tunnels_with_or_without_prepare() {
    for (mut bout, prepares) in [true, false].into_iter().flat_map(|it| bouts().map(move |bout| (bout, it))) {
        for lane in 0..20u8 {
            let (start, arrow) = (Vec3::Z * f32::from(lane), Volume::sphere(0.02, BLADE));
            let target = Actor::fixed().at(start + x(10.0 + 0.37 * start.z)).volume(Volume::sphere(0.02, BODY));
            let arrow = Actor::kinematic().at(start).velocity(x(40.0)).volume(arrow);
            bout.both(|it| it.victim(target, healthy()), |it| it.weapon(arrow, Attack::new(1.0)));
        }
        let rate = bout.rate;
        assert_eq!(if prepares { bout.second() } else { bout.run(rate, rate) }.len(), 20);
    }
}

#[test]
fn a_weapon_is_swept_only_while_it_is_armed() {
    for mut bout in bouts() {
        let arrow = Actor::kinematic().volume(Volume::sphere(0.02, BLADE));
        let (arrow, _) = bout.both(|it| it.weapon(arrow, Attack::new(1.0)), |it| it.enemy(x(2.0)));
        for (place, events) in [(4.0, 2), (0.0, 0)] {
            bout.world.move_to(arrow, x(place)).unwrap();
            bout.steps(1);
            assert_eq!(bout.world.events().len(), events);
            bout.combat.end_attack(arrow);
            bout.steps(1);
        }
    }
}

#[test]
fn a_new_swing_frees_a_weapon_that_a_wall_has_stopped() {
    for mut bout in bouts() {
        bout.wall(x(-1.0), [0.5; 3]);
        let (sword, _) = bout.both(|it| it.ball(x(0.0), x(0.0), 0.1, Attack::new(1.0)), |it| it.enemy(x(2.0)));
        for place in [-0.45, 0.0, 2.0, 0.0] {
            bout.world.move_to(sword, x(place)).unwrap();
            assert_eq!(bout.steps(1), []);
        }
        bout.start(sword, Attack::new(1.0));
        bout.world.move_to(sword, x(2.0)).unwrap();
        assert_eq!(bout.steps(1).len(), 1);
    }
}

#[test]
fn a_hit_has_its_contact_its_bone_and_its_weapons_velocity_though_no_contacts_are_reported() {
    for mut bout in bouts() {
        let (red, _) = bout.boxers(healthy());
        bout.begin(red.actor, &red.punch(0.1, 1.0, Attack::new(1.0)));
        let hit = bout.second().remove(0);
        assert!(hit.contact.unwrap().point.abs_diff_eq(x(0.7), 1e-3), "{hit:?}");
        assert!(hit.bone_pose.unwrap().translation.abs_diff_eq(x(1.0), 1e-6), "{hit:?}");
        assert!(hit.weapon_velocity.unwrap().abs_diff_eq(x(5.0), 1e-2), "{hit:?}");
    }
}

#[test]
fn a_weapon_that_is_reported_with_nothing_is_refused() {
    let Fight { mut world, mut combat } = Fight::new();
    let wand = world.spawn(Actor::kinematic().volume(Volume::sphere(0.5, SENSOR))).unwrap();
    let before = combat.clone();
    let played = combat.play(&world, wand, &Move::new(0.5).window(0.1..0.3, wand, Attack::new(1.0)), 1.0);
    for error in [played, combat.start_attack(&world, wand, Attack::new(1.0))].map(Result::unwrap_err) {
        assert!(matches!(error, Error::NotReported { .. }) && error.to_string().contains("report"), "{error}");
    }
    assert_eq!(combat, before);
}

#[test]
fn a_weapon_that_is_attached_as_a_dash_begins_is_swept_with_its_carrier() {
    for mut bout in bouts() {
        let (hero, _) = bout.both(|it| it.world.spawn(Actor::kinematic()).unwrap(), |it| it.enemy(x(0.8)));
        bout.steps(1);
        let blade = bout.world.spawn(Actor::kinematic().volume(Volume::sphere(0.1, BLADE))).unwrap();
        bout.world.attach(blade, hero, Vec3::ZERO).unwrap();
        bout.begin(hero, &Move::new(0.5).window(0.0..0.5, blade, Attack::new(1.0)));
        bout.world.set_velocity(hero, x(300.0)).unwrap();
        assert_eq!(bout.second().len(), 1);
    }
}

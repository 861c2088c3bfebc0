//! What is swept, from where, and what is not.

use crate::game::*;

/// Enemies on the X axis.
fn row<const N: usize>(game: &mut Game, places: [f32; N]) -> [Entity; N] {
    places.map(|x| game.add((at(x, 0.0, 0.0), enemy(), Hurtable::default())))
}

#[test]
fn a_swept_hitbox_meets_all_on_its_way_in_order_and_a_plain_one_only_what_it_ends_in() {
    let mut game = Game::new();
    let [far, near, last] = row(&mut game, [60.0, 20.0, 100.0]);
    let [swept, plain] = [arrow(), Hitbox::new(Sphere::new(0.02), WEAPON)].map(|it| game.add((at(0.0, 0.0, 0.0), it)));
    game.frame();
    game.put(swept, 100.0, 0.0, 0.0);
    game.put(plain, 100.0, 0.0, 0.0);
    let frame = game.frame();
    assert_eq!((frame.found_by(swept), frame.found_by(plain)), (vec![near, far, last], vec![last]));
    assert!((frame.found[0].fraction - 0.1948).abs() < 1e-4);
}

#[test]
fn a_new_entity_does_not_sweep_from_the_origin() {
    let spawns: [fn(&mut Game) -> Entity; 6] = [
        |game| game.add((at(10.0, 0.0, 0.0), arrow())),
        |game| game.spawn(arrow()).insert(at(10.0, 0.0, 0.0)).id(),
        |game| game.spawn(at(10.0, 0.0, 0.0)).insert(arrow()).id(),
        |game| {
            let shot = game.add(arrow());
            game.put(shot, 10.0, 0.0, 0.0);
            shot
        },
        |game| {
            let bow = game.add(at(10.0, 0.0, 0.0));
            game.add((arrow(), ChildOf(bow)))
        },
        |game| {
            let shot = game.add((Transform::IDENTITY, arrow()));
            game.spawn(at(10.0, 0.0, 0.0)).add_child(shot);
            shot
        },
    ];
    for (case, spawn) in spawns.into_iter().enumerate() {
        let mut game = Game::new();
        let [_, _, there] = row(&mut game, [0.0, 5.0, 10.0]);
        let shot = spawn(&mut game);
        assert_eq!(game.frame().found_by(shot), [there], "case {case}");
    }
}

#[test]
fn the_flight_of_a_first_frame_is_swept() {
    for are_targets_new in [true, false] {
        for is_child in [true, false] {
            let mut game = Game::new();
            let [_, on_the_way] = row(&mut game, [0.0, 15.0]);
            game.frames(u32::from(!are_targets_new));
            let flier = game.add(at(10.0, 0.0, 0.0));
            let shot = if is_child { game.add(ChildOf(flier)) } else { flier };
            game.insert(shot, (arrow(), Attack::new(1.0)));
            game.put(flier, 20.0, 0.0, 0.0);
            let frame = game.frame();
            assert_eq!((frame.found_by(shot), frame.victims()), (vec![on_the_way], vec![on_the_way]));
        }
    }
}

#[test]
fn an_arrow_that_one_system_spawns_and_the_next_moves_is_swept() {
    let mut game = Game::new();
    let [troll] = row(&mut game, [0.0]);
    let shoot = |mut commands: Commands| _ = commands.spawn((at(-0.8, 0.0, 0.0), arrow(), Attack::new(1.0)));
    let fly =
        |arrows: Query<&mut Transform, With<Attack>>| arrows.into_iter().for_each(|mut it| it.translation.x += 5.0);
    game.app.add_systems(Update, (shoot, fly).chain());
    assert_eq!(game.frames(3).victims(), [troll; 3]);
}

#[test]
fn a_teleport_leaves_no_trail_for_the_entity_or_what_is_under_it() {
    let mut game = Game::new();
    let [_, there] = row(&mut game, [5.0, 10.0]);
    let knight = game.add(arrow());
    let sword = game.add((arrow(), ChildOf(knight)));
    game.frame();

    game.insert(knight, (at(10.0, 0.0, 0.0), Teleport));
    assert_eq!(sorted(game.frame().found_by(there)), sorted([knight, sword]));
    assert!(game.get::<Teleport>(knight).is_none());

    // It may also be inserted before the transform is set, or after.
    game.insert(knight, Teleport);
    game.put(knight, 0.0, 0.0, 0.0);
    assert_eq!(game.frame().found, []);
    game.put(knight, 8.0, 0.0, 0.0);
    game.insert(knight, Teleport);
    assert_eq!(game.frame().found, []);

    game.put(knight, 0.0, 0.0, 0.0);
    assert_eq!(game.frame().found.len(), 4, "the next move is swept again");
}

#[test]
fn a_teleport_cuts_the_pose_of_what_is_under_it() {
    for teleported in 0..2 {
        let mut game = Game::new();
        game.add(post(45.0));
        let knight = game.add(Transform::IDENTITY);
        let arm = game.add((Transform::IDENTITY, ChildOf(knight)));
        game.add((blade(), ChildOf(arm)));
        game.frame();
        game.turn(arm, 90.0);
        game.insert([knight, arm][teleported], Teleport);
        game.frame().assert_quiet();
    }
}

#[test]
fn a_move_after_a_teleport_is_swept_from_where_it_led() {
    for has_parent in [false, true] {
        let mut game = Game::new();
        let [_, on_the_way] = row(&mut game, [5.0, 15.0]);
        let shot = game.add(arrow());
        if has_parent {
            game.spawn(Transform::IDENTITY).add_child(shot);
        }
        game.frame();
        game.insert(shot, (at(10.0, 0.0, 0.0), Teleport));
        game.put(shot, 20.0, 0.0, 0.0);
        assert_eq!(game.frame().found_by(shot), [on_the_way], "with a parent: {has_parent}");
    }
}

#[test]
fn a_pooled_arrow_is_swept_from_the_bow_and_hits_anew() {
    let mut game = Game::new();
    let [_, troll] = row(&mut game, [25.0, 15.0]);
    let shot = game.add((at(30.0, 0.0, 0.0), arrow(), Attack::new(1.0)));
    for _ in 0..3 {
        game.insert(shot, Disabled);
        game.frame();
        game.entity_mut(shot).insert(at(10.0, 0.0, 0.0)).remove::<Disabled>();
        game.put(shot, 20.0, 0.0, 0.0);
        assert_eq!(game.frame().victims(), [troll]);
    }
}

#[test]
fn a_teleported_target_is_not_hit_on_its_way() {
    let mut game = Game::new();
    let [troll] = row(&mut game, [-5.0]);
    game.add(arrow());
    game.frame();
    game.insert(troll, (at(5.0, 0.0, 0.0), Teleport));
    game.frame().assert_quiet();
    game.put(troll, -5.0, 0.0, 0.0);
    assert_eq!(game.frame().found.len(), 2);
}

#[test]
fn a_hitbox_under_a_joint_sweeps_the_arc_of_that_joint() {
    let mut game = Game::new();
    let on_the_arc = game.add(post(60.0));
    // Halfway along the straight line between the tip's two ends.
    game.add((
        Transform::from_translation(Quat::from_rotation_y(60f32.to_radians()) * Vec3::X * 0.95),
        Hitbox::new(Sphere::new(0.1), ENEMY),
    ));
    let shoulder = game.add(Transform::IDENTITY);
    let hand = game.add((at(1.0, 0.0, 0.0), ChildOf(shoulder)));
    let tip = game.add((at(0.9, 0.0, 0.0), arrow(), ChildOf(hand)));
    game.frame();
    game.turn(shoulder, 120.0);
    assert_eq!(game.frame().found_by(tip), [on_the_arc]);
}

#[test]
fn picking_a_weapon_up_or_dropping_it_is_no_sweep() {
    let mut game = Game::new();
    row(&mut game, [5.0]);
    let (knight, sword) = (game.add(at(10.0, 0.0, 0.0)), game.add(arrow()));
    game.frame();
    game.insert(sword, ChildOf(knight));
    game.frame().assert_quiet();
    game.entity_mut(sword).remove::<ChildOf>();
    game.frame().assert_quiet();
}

#[test]
fn a_thrown_weapon_is_swept_from_the_hand_that_let_it_go() {
    for is_teleported in [false, true] {
        let mut game = Game::new();
        let [_, on_the_way] = row(&mut game, [5.0, 15.0]);
        let knight = game.add(at(10.0, 0.0, 0.0));
        let spear = game.add((arrow(), ChildOf(knight)));
        let tip = game.add((arrow(), ChildOf(spear)));
        game.frame();
        game.entity_mut(spear).remove_parent_in_place();
        game.put(spear, 20.0, 0.0, 0.0);
        if is_teleported {
            game.insert(spear, Teleport);
        }
        let expected = if is_teleported { Vec::new() } else { sorted([spear, tip]) };
        assert_eq!(sorted(game.frame().found_by(on_the_way)), expected);
        game.frame().assert_quiet();
    }
}

#[test]
fn a_wall_stops_an_arrow_until_it_is_teleported() {
    let mut game = Game::new();
    let [before, behind] = row(&mut game, [2.0, 8.0]);
    let wall = game.add((at(5.5, 0.0, 0.0), Hitbox::new(Cuboid::new(1.0, 9.0, 9.0), WALL)));
    let shot = game.add((at(0.0, 0.0, 0.0), arrow().stopped_by(WALL)));
    game.put(shot, 10.0, 0.0, 0.0);

    let frame = game.frame();
    let [stop] = &frame.stops[..] else { panic!("{frame:?}") };
    assert_eq!((frame.found_by(shot), stop.entity, stop.by.entity), (vec![before], shot, wall));
    assert!(stop.position.abs_diff_eq(Vec3::X * 4.98, 1e-2) && stop.contact.normal.abs_diff_eq(Vec3::NEG_X, 1e-4));
    assert!((stop.time_left * 60.0 - 0.502).abs() < 1e-2);
    assert_eq!(game.get::<Transform>(shot).unwrap().translation.x, 10.0);

    game.put(shot, 7.0, 0.0, 0.0);
    game.frame().assert_quiet();
    game.insert(shot, (at(10.0, 0.0, 0.0), Teleport));
    game.put(shot, 7.0, 0.0, 0.0);
    assert_eq!(game.frame().found_by(shot), [behind]);
}

#[test]
fn in_a_fixed_schedule_it_steps_with_each_fixed_step_at_any_frame_rate() {
    for rate in [15, 64, 144] {
        let mut game = Game::with(HitmaskPlugin::new(FixedPostUpdate).report(WEAPON, ENEMY)).at_rate(rate);
        // Two steps make a bend round the second enemy, which one sweep over both would go through.
        let [troll, _] = [(1.0, 2.0), (2.0, 0.0)].map(|(x, y)| game.add((at(x, y, 0.0), enemy())));
        let parent = game.add(Transform::IDENTITY);
        let shot = game.add((arrow(), ChildOf(parent)));
        let mut path = [Vec3::new(2.0, 4.0, 0.0), Vec3::X * 4.0].into_iter();
        game.app.add_systems(FixedUpdate, move |mut places: Query<&mut Transform>| {
            path.next().into_iter().for_each(|next| places.get_mut(parent).unwrap().translation = next);
        });
        assert_eq!(game.frames(rate / 4).found_by(shot), [troll], "at {rate}");
    }
}

#[test]
fn it_sweeps_while_time_is_paused() {
    let mut game = Game::new();
    let [troll] = row(&mut game, [5.0]);
    let shot = game.add((arrow(), Attack::new(1.0)));
    game.resource_mut::<Time<Virtual>>().pause();
    game.frame();
    game.put(shot, 10.0, 0.0, 0.0);
    let frame = game.frame();
    assert_eq!(frame.victims(), [troll]);
    assert!(frame.hits[0].weapon_velocity.is_none_or(Vec3::is_finite));
}

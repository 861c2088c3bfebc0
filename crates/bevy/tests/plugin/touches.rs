//! Touches and masks, and entities that come and go.

use bevy_hitmask::HitGroups;

use crate::game::*;

/// An enemy, and an arrow that touches it.
fn touching_pair(game: &mut Game) -> [Entity; 2] {
    let pair = [game.add(enemy()), game.add(arrow())];
    assert_eq!(game.frame().found_by(pair[0]), [pair[1]]);
    pair
}

#[derive(Resource, Default)]
struct Observed(Frame);

#[test]
fn both_sides_are_told_of_a_touch_by_message_and_by_observer() {
    let mut game = Game::new();
    game.init_resource::<Observed>();
    let [troll, shot] = [game.add(enemy()), game.add((at(0.0, 0.51, 0.0), arrow()))];
    for entity in [troll, shot] {
        game.entity_mut(entity)
            .observe(|on: On<TouchFound>, mut seen: ResMut<Observed>| seen.0.found.push(on.event().clone()))
            .observe(|on: On<TouchLost>, mut seen: ResMut<Observed>| seen.0.lost.push(on.event().clone()));
    }

    let frame = game.frame();
    assert_eq!((frame.found_by(troll), frame.found_by(shot)), (vec![shot], vec![troll]));
    for touch in &frame.found {
        let (groups, normal) = if touch.entity == shot { (ENEMY, Vec3::Y) } else { (WEAPON, Vec3::NEG_Y) };
        assert_eq!((touch.mine.entity, touch.other.groups), (touch.entity, groups));
        assert!(touch.contact.unwrap().normal.abs_diff_eq(normal, 1e-4));
    }
    assert_eq!(std::mem::take(&mut game.resource_mut::<Observed>().0), frame);

    game.put(shot, 0.0, 3.0, 0.0);
    let frame = game.frame();
    assert_eq!(frame.lost_by(troll), [(shot, LostReason::Separated)]);
    assert_eq!(frame.lost_by(shot), [(troll, LostReason::Separated)]);
    assert_eq!(game.resource::<Observed>().0, frame);
}

#[test]
fn groups_that_are_not_reported_do_not_touch() {
    let mut game = Game::new();
    game.spawn_batch([enemy(), enemy(), Hitbox::new(Sphere::new(1.0), WALL)]);
    game.frame().assert_quiet();
}

#[test]
fn a_bit_stays_until_its_last_toucher_has_left_and_an_edge_lasts_one_step() {
    let mut game = Game::new();
    let [troll, first] = touching_pair(&mut game);
    let bits = |game: &Game| {
        [HitMasks::touching, HitMasks::entered, HitMasks::exited].map(|it| it(&game.masks(troll), WEAPON))
    };
    assert_eq!(bits(&game), [true, true, false]);
    game.frame();
    assert_eq!(bits(&game), [true, false, false]);

    let second = game.add(arrow());
    game.despawn(first);
    game.frame();
    assert_eq!(bits(&game), [true, true, true]);
    game.despawn(second);
    game.frame();
    assert_eq!(bits(&game), [false, false, true]);
    game.frame();
    assert_eq!(game.masks(troll), HitMasks::default());
}

#[test]
fn a_despawned_entity_gives_the_survivor_its_end_event() {
    let mut game = Game::new();
    let [troll, shot] = touching_pair(&mut game);
    game.despawn(shot);
    assert_eq!(game.frame().lost_by(troll), [(shot, LostReason::Removed)]);
    assert!(!game.masks(troll).touching(WEAPON));
    assert_eq!(game.ask(|query| query.stats()).actors, 1);
}

#[test]
fn an_entity_that_is_despawned_before_its_first_step_touches_nothing() {
    let mut game = Game::new();
    game.add(enemy());
    let shot = game.add((arrow(), Attack::new(1.0), Teleport));
    game.despawn(shot);
    game.frame().assert_quiet();
}

#[derive(Component, Default)]
struct Pooled;

#[test]
fn a_disabled_entity_gives_the_survivor_its_end_event_and_comes_back_with_no_sweep() {
    fn check<Off: Component + Default>(mut game: Game) {
        let [troll, shot] = touching_pair(&mut game);
        let [on_the_way, at_the_end] = [5.0, 10.0].map(|x| game.add((at(x, 0.0, 0.0), enemy())));
        game.insert(shot, Off::default());
        assert_eq!(game.frame().lost_by(troll), [(shot, LostReason::Disabled)]);
        assert!(!game.masks(troll).touching(WEAPON) && !game.masks(shot).touching(ENEMY));

        game.put(shot, 10.0, 0.0, 0.0);
        game.frame().assert_quiet();
        game.entity_mut(shot).remove::<Off>();
        assert_eq!(game.frame().found_by(shot), [at_the_end], "not {on_the_way}");
    }
    check::<Disabled>(Game::new());
    let mut game = Game::new();
    game.register_disabling_component::<Pooled>();
    check::<Pooled>(game);
}

#[test]
fn an_entity_that_is_spawned_disabled_touches_once_it_is_enabled() {
    let mut game = Game::new();
    let (troll, shot) = (game.add(enemy()), game.add((arrow(), Disabled)));
    game.frames(2).assert_quiet();
    game.entity_mut(shot).remove::<Disabled>();
    assert_eq!(game.frame().found_by(troll), [shot]);
}

#[test]
fn a_disabled_or_despawned_ancestor_takes_its_hitboxes_with_it() {
    let mut game = Game::new();
    let (troll, knight) = (game.add(enemy()), game.add(Transform::IDENTITY));
    let sword = game.add((arrow(), ChildOf(knight)));
    game.frame();
    game.insert(knight, Disabled);
    assert_eq!(game.frame().lost_by(troll), [(sword, LostReason::Disabled)]);
    game.entity_mut(knight).remove::<Disabled>();
    assert_eq!(game.frame().found_by(troll), [sword]);
    game.despawn(knight);
    assert_eq!(game.frame().lost_by(troll), [(sword, LostReason::Removed)]);
    assert_eq!(game.ask(|query| query.stats()).actors, 1);
}

#[test]
fn each_field_of_a_hitbox_can_be_changed_and_changed_back() {
    type Edit = fn(&mut Hitbox);
    let edits: [(Edit, LostReason); 4] = [
        (|it| it.enabled = false, LostReason::Disabled),
        (|it| it.groups = WALL.into(), LostReason::Filtered),
        (|it| it.offset = (Vec3::Y * 9.0).into(), LostReason::Separated),
        (|it| it.shape = Sphere::new(0.1).into(), LostReason::Separated),
    ];
    for (edit, reason) in edits {
        let mut game = Game::new();
        let (troll, shot) = (game.add(enemy()), game.add((at(0.4, 0.0, 0.0), arrow())));
        game.frame();
        edit(&mut game.edit(troll));
        assert_eq!(game.frame().lost_by(shot), [(troll, reason)]);
        *game.edit(troll) = enemy();
        assert_eq!(game.frame().found_by(shot), [troll]);
    }
}

#[test]
fn a_removed_hitbox_ends_its_touches_and_clears_its_masks() {
    let mut game = Game::new();
    let [troll, shot] = touching_pair(&mut game);
    game.entity_mut(shot).remove::<Hitbox>();
    assert_eq!(game.frame().lost_by(troll), [(shot, LostReason::Removed)]);
    assert_eq!(game.masks(shot).touching, HitGroups::empty());
    game.insert(shot, arrow());
    assert_eq!(game.frame().found_by(troll), [shot]);
}

#[test]
fn writing_the_same_values_again_tells_of_nothing() {
    let mut game = Game::new();
    let [troll, shot] = touching_pair(&mut game);
    game.insert(troll, (enemy(), Transform::IDENTITY, Name::new("troll")));
    game.insert(shot, (arrow(), Teleport));
    game.frame().assert_quiet();
}

#[test]
fn an_observer_may_despawn_anything() {
    fn despawn_all(mut commands: Commands, hitboxes: Query<Entity, With<Hitbox>>) {
        hitboxes.iter().for_each(|entity| commands.entity(entity).despawn());
    }
    let observers: [fn() -> Observer; 5] = [
        || Observer::new(|_: On<TouchFound>, a: Commands, b: Query<Entity, With<Hitbox>>| despawn_all(a, b)),
        || Observer::new(|_: On<TouchLost>, a: Commands, b: Query<Entity, With<Hitbox>>| despawn_all(a, b)),
        || Observer::new(|_: On<Hit>, a: Commands, b: Query<Entity, With<Hitbox>>| despawn_all(a, b)),
        || Observer::new(|_: On<SweepStopped>, a: Commands, b: Query<Entity, With<Hitbox>>| despawn_all(a, b)),
        || Observer::new(|_: On<Discard<Teleport>>, a: Commands, b: Query<Entity, With<Hitbox>>| despawn_all(a, b)),
    ];
    for observer in observers {
        let mut game = Game::new();
        game.spawn(observer());
        game.spawn_batch([1.0, 3.0, 5.0].map(|x| (at(x, 0.0, 0.0), enemy(), Hurtable::health(5.0), Teleport)));
        game.add((at(5.3, 0.0, 0.0), Hitbox::new(Cuboid::new(0.1, 9.0, 9.0), WALL)));
        let shot = game.add((at(-1.0, 0.0, 0.0), arrow().stopped_by(WALL), Attack::new(1.0)));
        game.put(shot, 9.0, 0.0, 0.0);

        let all = game.frames(3);
        assert_eq!((all.found.len(), all.lost.len(), all.hits.len(), all.warnings.len()), (6, 6, 3, 0));
        assert_eq!(game.ask(|query| query.stats()).actors, 0);
    }
}

#[test]
fn an_observer_is_not_told_about_a_target_that_another_has_despawned() {
    let mut game = Game::new();
    let coin = game.add(enemy());
    // This would panic the second time.
    game.entity_mut(coin).observe(|on: On<TouchFound>, mut commands: Commands| {
        commands.entity(on.entity).insert(Name::new("taken")).despawn();
    });
    game.add_observer(|on: On<TouchFound>, present: Query<()>| assert!(present.contains(on.entity)));
    let players = [game.add(arrow()), game.add(arrow())];
    assert_eq!(sorted(game.frame().found_by(coin)), sorted(players));
    assert!(game.get_entity(coin).is_err());
}

#[test]
fn what_an_observer_spawns_and_moves_is_seen_in_the_next_step() {
    let mut game = Game::new();
    let (troll, shot) = (game.add(enemy()), game.add(arrow()));
    game.entity_mut(shot).observe(|on: On<TouchFound>, mut places: Query<&mut Transform>, mut commands: Commands| {
        places.get_mut(on.entity).unwrap().translation.y += 9.0;
        commands.spawn(arrow());
    });
    game.frame();
    let frame = game.frame();
    assert_eq!((frame.lost_by(troll), frame.found_by(troll).len()), (vec![(shot, LostReason::Separated)], 1));
}

#[test]
fn it_needs_no_other_plugin() {
    let mut app = App::new();
    app.add_plugins(HitmaskPlugin::default().report(WEAPON, ENEMY));
    let troll = app.world_mut().spawn(enemy()).id();
    app.world_mut().spawn(arrow());
    app.update();
    assert!(app.world().get::<HitMasks>(troll).unwrap().entered(WEAPON));
}

#[test]
fn hitboxes_that_were_spawned_before_the_plugin_was_added_are_found() {
    let mut app = App::new();
    let troll = app.world_mut().spawn((enemy(), Hurtable::health(5.0))).id();
    app.world_mut().spawn((arrow(), Attack::new(2.0)));
    app.add_plugins(HitmaskPlugin::default().report(WEAPON, ENEMY)).update();
    assert_eq!(app.world().get::<Hurtable>(troll).unwrap().health, 3.0);
}

//! What a game does between two steps, or within one's observers.

use crate::fencer::*;
use crate::game::*;

#[test]
fn systems_of_both_clocks_see_each_edge_once() {
    #[derive(Resource, Default)]
    struct Seen([[u32; 2]; 2]);
    let count = |clock: usize| {
        move |masks: Single<&HitMasks, With<Hurtable>>, mut seen: ResMut<Seen>| {
            seen.0[clock][0] += u32::from(masks.entered(WEAPON));
            seen.0[clock][1] += u32::from(masks.exited(WEAPON));
        }
    };
    for (is_fixed, rate) in each_schedule_and_rate() {
        let mut game = animated(is_fixed, rate);
        game.app.init_resource::<Seen>().add_systems(Update, count(0)).add_systems(FixedUpdate, count(1));
        game.add((enemy(), Hurtable::default()));
        let shot = game.add((at(9.0, 0.0, 0.0), arrow()));
        for x in [0.0, 9.0].repeat(7) {
            game.put(shot, x, 0.0, 0.0);
            game.frames(7);
        }
        assert_eq!(game.resource::<Seen>().0, [[7; 2]; 2], "{is_fixed} at {rate}");
    }
}

#[test]
fn a_hitbox_that_is_on_or_off_for_one_frame_between_fixed_steps_counts() {
    for usual in [false, true] {
        let mut game = animated(true, 200);
        game.add((enemy(), Hurtable::default()));
        let fist = game.add((arrow().disabled(), Attack::new(1.0)));
        game.edit::<Hitbox>(fist).enabled = usual;
        game.frames(9);
        let mut hits = 0;
        for (enabled, frames) in [(!usual, 1), (usual, 9)].repeat(20) {
            game.edit::<Hitbox>(fist).enabled = enabled;
            hits += game.frames(frames).hits.len();
        }
        assert_eq!(hits, 20, "usually on: {usual}");
    }
}

#[test]
fn an_arrow_that_leaves_its_pool_before_a_step_has_seen_it_there_starts_a_new_swing() {
    let mut game = Game::new();
    let victim = game.add((enemy(), Hurtable::health(100.0)));
    let shot = game.add((at(-2.0, 0.0, 0.0), children![(arrow(), Attack::new(1.0).max_targets(1))]));
    game.frame();
    for _ in 0..5 {
        game.entity_mut(shot).insert(Disabled).remove::<Disabled>().insert(at(-2.0, 0.0, 0.0));
        game.put(shot, 2.0, 0.0, 0.0);
        game.frame();
    }
    assert_eq!(game.health(victim), 95.0);
}

#[test]
fn a_hitbox_that_is_switched_on_sweeps_its_swing_but_not_its_way_from_a_pool() {
    let mut game = Game::new();
    let near = game.add(post(20.0));
    game.add((at(0.0, 5.0, 0.0), enemy(), Hurtable::default()));
    let [sword, shot] = [blade(), arrow()].map(|it| game.add((Transform::IDENTITY, it.disabled(), Attack::new(1.0))));
    game.frame();
    game.turn(sword, 40.0);
    game.put(shot, 0.0, 9.0, 0.0);
    [sword, shot].into_iter().for_each(|it| game.edit::<Hitbox>(it).enabled = true);
    assert_eq!(game.frame().victims(), [near]);
}

#[test]
fn of_the_moves_before_and_after_a_teleport_the_longer_is_the_jump() {
    for (places, hits) in [([0.2, 20.0], 0), ([9.0, 11.0], 1)] {
        let mut game = Game::new();
        [5.0, 10.0].into_iter().for_each(|x| _ = game.add((at(x, 0.0, 0.0), enemy(), Hurtable::default())));
        let shot = game.add((Transform::IDENTITY, arrow(), Attack::new(1.0)));
        game.frame();
        game.put(shot, places[0], 0.0, 0.0);
        game.insert(shot, Teleport);
        game.put(shot, places[1], 0.0, 0.0);
        assert_eq!(game.frame().hits.len(), hits);
    }
}

#[test]
fn a_3d_flip_sweeps_neither_a_child_nor_an_offset() {
    for scale in [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.0, 1.0, -1.0)] {
        let mut game = Game::new();
        let weapon = |hitbox: Hitbox| (hitbox, Attack::new(1.0));
        let hero = game.add((Transform::IDENTITY, weapon(arrow().at(Vec3::new(2.0, 0.0, 2.0)))));
        game.add((at(2.0, 0.0, 1.0), weapon(arrow().at(Vec3::Z)), ChildOf(hero)));
        game.add((Hitbox::new(Cuboid::new(99.0, 1.0, 1.0), ENEMY), Hurtable::default()));
        game.add((Hitbox::new(Cuboid::new(1.0, 1.0, 99.0), ENEMY), Hurtable::default()));
        let there =
            game.add((Transform::from_translation(Vec3::new(2.0, 0.0, 2.0) * scale), enemy(), Hurtable::default()));
        game.frame().assert_quiet();
        game.edit::<Transform>(hero).scale = scale;
        assert_eq!(game.frame().victims(), [there; 2], "{scale}");
    }
}

#[test]
fn what_an_observer_spawns_or_moves_is_drawn_there_in_that_frame() {
    let mut game = Game::new();
    let victim = game.add((at(4.0, 0.0, 0.0), enemy(), Hurtable::default()));
    game.add((at(4.0, 0.0, 0.0), arrow(), Attack::new(1.0)));
    game.add_observer(|hit: On<Hit>, mut commands: Commands| {
        commands.entity(hit.victim).with_child((at(0.0, 1.0, 0.0), children![(Name::new("spark"), at(0.0, 0.0, 2.0))]));
    });
    game.frame();
    let spark = crate::scene::named(&game, victim, "spark");
    assert_eq!(game.get::<GlobalTransform>(spark).unwrap().translation(), Vec3::new(4.0, 1.0, 2.0));
}

#[test]
fn a_stunned_victim_that_is_healed_while_disabled_keeps_that_health() {
    let mut game = Game::new();
    let victim = game.add((enemy(), Hurtable::health(50.0).stun(1.0)));
    let shot = game.add((arrow(), Attack::new(20.0)));
    game.frame();
    game.despawn(shot);
    game.insert(victim, Disabled);
    game.frame();
    game.edit::<Hurtable>(victim).health = 80.0;
    game.frames(3);
    assert_eq!(game.health(victim), 80.0);
}

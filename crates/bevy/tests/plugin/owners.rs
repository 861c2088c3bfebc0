//! Who belongs to whom, and which hitboxes are hurtboxes.

use crate::fencer::*;
use crate::game::*;
use crate::scene::{named, spawn_soldier};

/// Enemies hurt by touch, and so do weapons.
fn game() -> Game {
    Game::with(HitmaskPlugin::default().report(WEAPON | ENEMY, ENEMY))
}

fn spikes(place: Vec3) -> impl Bundle {
    (Transform::from_translation(place), Hitbox::new(Sphere::new(0.1), ENEMY), Attack::new(10.0))
}

#[test]
fn nothing_hurts_a_fighter_through_his_weapon_unless_it_is_his_own_limb() {
    type Arm = fn(&mut Game, &Fencer);
    let cases: [(Arm, f32); 6] = [
        (|game, it| game.insert(it.knight, Move::new(0.0).window(0.0..0.0, it.sword, Attack::new(1.0))), 100.0),
        (|game, it| game.insert(it.sword, Attack::new(1.0)), 100.0),
        (|game, it| game.insert(it.sword, HitWeapon), 100.0),
        (|game, it| game.insert(it.sword, (HitWeapon, Hitbox::new(Cuboid::from_length(4.0), WEAPON | ENEMY))), 90.0),
        (|game, it| game.insert(it.sword, (HitWeapon, Name::new("Claw"))), 95.0),
        (|_, _| {}, 90.0),
    ];
    for (case, (arm, health)) in cases.into_iter().enumerate() {
        let mut game = game();
        let fencer = Fencer::new(&mut game, STEADY);
        game.insert(fencer.knight, (enemy(), Hurtable::health(100.0).part("Claw", 0.5)));
        arm(&mut game, &fencer);
        game.frames(3);
        game.add(spikes(Vec3::X * 1.5));
        game.frames(2);
        assert_eq!(game.health(fencer.knight), health, "case {case}");
    }
}

#[test]
fn what_a_models_hand_holds_is_no_hurtbox_even_before_its_first_swing() {
    let mut game = game();
    let soldier = spawn_soldier(&mut game, Hurtable::health(100.0));
    let hand = named(&game, soldier, "Hand.R");
    let sword = game.add((at(0.0, 0.0, 3.0), arrow(), ChildOf(hand)));
    game.frame();
    let place = game.get::<GlobalTransform>(sword).unwrap().translation();
    let trap = game.add(spikes(place));
    assert_eq!((game.frame().found_by(trap), game.health(soldier)), (vec![sword], 100.0));
}

#[test]
fn an_owner_is_kin_to_its_one_body_but_a_level_is_not_to_its_crowd() {
    for (bodies, hits) in [(1, 0), (2, 2)] {
        let mut game = Game::new();
        let root = game.add(Transform::IDENTITY);
        game.spawn_batch((0..bodies).map(|_| (enemy(), Hurtable::default(), ChildOf(root))).collect::<Vec<_>>());
        let other = game.add((at(5.0, 0.0, 0.0), enemy(), Hurtable::default()));
        let shot = game.add((Transform::IDENTITY, arrow(), Attack::new(1.0), OwnedBy(root)));
        assert_eq!(game.frame().hits.len(), hits);
        game.put(shot, 9.0, 0.0, 0.0);
        let frame = game.frame();
        assert_eq!((frame.victims(), frame.hits[0].owner), (vec![other], root));
        assert!(frame.found.iter().all(|touch| touch.entity != other || touch.other.owner == root));
    }
}

#[test]
fn a_thrown_weapon_is_its_throwers_until_its_attack_ends_and_a_pooled_one_is_nobodys() {
    let mut game = Game::new();
    let thrower = game.add((Transform::IDENTITY, enemy(), Hurtable::default()));
    let [spear, pooled] = [(); 2].map(|()| game.add((at(0.1, 0.0, 0.0), arrow(), ChildOf(thrower))));
    game.frame();
    game.entity_mut(spear).remove::<ChildOf>().insert((at(0.2, 0.0, 0.0), Attack::new(1.0)));
    game.frames(2).assert_quiet();
    game.entity_mut(spear).remove::<Attack>();
    assert_eq!(game.frame().found_by(thrower), [spear]);
    game.entity_mut(pooled).remove::<ChildOf>().insert((at(0.2, 0.0, 0.0), Teleport, Attack::new(1.0)));
    assert_eq!(game.frame().victims(), [thrower]);
}

#[test]
fn a_ray_that_ignores_an_entity_passes_all_under_it() {
    let mut game = Game::new();
    let tank = game.add((Transform::IDENTITY, children![(Transform::IDENTITY, children![enemy()])]));
    game.frame();
    let is_hit =
        |it: &HitQuery, ignored| it.ray(Ray3d::new(Vec3::ZERO, Dir3::X), 9.0, ENEMY).ignoring(ignored).any().unwrap();
    let other = game.add(());
    assert_eq!(game.ask(move |it| [is_hit(it, tank), is_hit(it, other)]), [false, true]);
}

#[test]
fn an_arrow_names_its_owner_after_he_is_despawned_with_his_body() {
    let mut game = Game::new();
    let archer = game.add((Transform::IDENTITY, children![(enemy(), Hurtable::default())]));
    game.add((at(5.0, 0.0, 0.0), enemy(), Hurtable::default()));
    let shot = game.add((Transform::IDENTITY, arrow(), Attack::new(1.0), OwnedBy(archer)));
    game.frame();
    game.despawn(archer);
    game.frames(2);
    game.put(shot, 9.0, 0.0, 0.0);
    assert_eq!(game.frame().hits[0].owner, archer);
    game.despawn(shot);
    game.frame();
    assert_eq!(game.ask(|it| it.stats().actors), 1);
}

//! Rays, shapes and explanations.

use crate::game::*;

const ALONG_X: Ray3d = Ray3d::new(Vec3::ZERO, Dir3::X);

#[test]
fn a_ray_meets_its_groups_nearest_first_and_passes_over_what_it_is_told_to() {
    let mut game = Game::new();
    let shooter = game.add((enemy(), Hurtable::default()));
    let gun = game.add((Transform::IDENTITY, enemy(), ChildOf(shooter)));
    let [far, near] = [9.0, 4.0].map(|x| game.add((at(x, 0.0, 0.0), enemy())));
    game.add((at(2.0, 0.0, 0.0), Hitbox::new(Sphere::new(0.5), WALL)));
    game.frame();

    let all = game.ask(move |query| query.ray(ALONG_X, 20.0, ENEMY).ignoring(gun).all().unwrap());
    assert_eq!(Vec::from_iter(all.iter().map(|hit| (hit.side.entity, hit.distance))), [(near, 3.5), (far, 8.5)]);
    assert_eq!((all[0].contact.point, all[0].contact.normal), (Vec3::X * 3.5, Vec3::NEG_X));
    let kept = game.ask(move |query| query.ray(ALONG_X, 20.0, ENEMY).filter(|it| it == far).nearest().unwrap());
    assert_eq!(kept.unwrap().side.entity, far);
    assert!(!game.ask(move |query| query.ray(ALONG_X, 3.0, ENEMY).ignoring(shooter).any().unwrap()));
}

#[test]
fn a_ray_can_ignore_a_gun_that_has_no_hitbox() {
    let mut game = Game::new();
    let shooter = game.add((enemy(), Hurtable::default()));
    let held = game.add((Transform::IDENTITY, ChildOf(shooter)));
    let drone = game.add(OwnedBy(held));
    game.frame();
    for gun in [held, drone] {
        assert!(!game.ask(move |query| query.ray(ALONG_X, 3.0, ENEMY).ignoring(gun).any().unwrap()));
    }
}

#[test]
fn a_shape_finds_what_it_overlaps_or_meets_on_its_way() {
    let mut game = Game::new();
    let troll = game.add((at(5.0, 1.0, 0.0), enemy()));
    game.frame();
    assert!(!game.ask(|query| query.shape(Sphere::new(1.0), Vec3::ZERO, ENEMY).any().unwrap()));
    let hit =
        game.ask(|query| query.shape(Cuboid::from_length(2.0), Vec3::ZERO, ENEMY).moving_to(Vec3::X * 9.0).nearest());
    let hit = hit.unwrap().unwrap();
    assert!(hit.side.entity == troll && (hit.distance - 3.5).abs() < 1e-2, "{hit:?}");
}

#[test]
fn a_query_never_names_an_entity_that_is_despawned_or_disabled() {
    let mut game = Game::new();
    let [despawned, disabled, left] = [(); 3].map(|()| game.add(enemy()));
    let shot = game.add(arrow());
    game.frame();
    game.despawn(despawned);
    game.insert(disabled, Disabled);
    assert_eq!(game.enemies_at(Vec3::ZERO), [left]);
    assert_eq!(game.ask(move |query| sorted(query.touching(shot).map(|side| side.entity))), [left]);
}

#[test]
fn a_system_can_ask_while_it_changes_hitboxes_and_transforms() {
    let mut game = Game::new();
    let troll = game.add(enemy());
    game.frame();
    game.app.add_systems(Update, |hits: HitQuery, mut all: Query<(&mut Hitbox, &mut Transform)>| {
        let hit = hits.ray(ALONG_X, 1.0, ENEMY).nearest().unwrap().unwrap();
        all.get_mut(hit.side.entity).unwrap().0.enabled = false;
    });
    game.frame();
    assert!(!game.get::<Hitbox>(troll).unwrap().enabled);
}

#[test]
fn a_bad_query_is_an_error() {
    let mut game = Game::new();
    assert!(game.ask(|query| query.ray(ALONG_X, f32::NAN, ENEMY).any().is_err()));
    assert!(game.ask(|query| query.shape(Sphere::new(-1.0), Vec3::ZERO, ENEMY).all().is_err()));
    assert!(game.ask(|query| query.shape(Cylinder::new(-1.0, 1.0), Vec3::ZERO, ENEMY).all().is_err()));
    assert!(game.ask(|query| query.shape(Sphere::new(1.0), Vec3::NAN, ENEMY).nearest().is_err()));
}

#[test]
fn an_explanation_gives_the_cause_in_the_games_names() {
    type SpawnOther = fn(&mut Game, Entity) -> Entity;
    let cases: [(SpawnOther, &str); 8] = [
        (|game, _| game.add((at(2.52, 0.0, 0.0), arrow())), "2.0"),
        (|game, _| game.add(Hitbox::new(Sphere::new(1.0), WALL)), "reports no pair of groups [1] and [2]"),
        (|game, troll| game.add((arrow(), OwnedBy(troll))), "both belong to \"troll\""),
        (|game, _| game.add((Name::new("axe"), arrow().disabled())), "is not enabled"),
        (|game, _| game.add((arrow(), Disabled)), "is despawned or disabled"),
        (|game, _| game.add(Transform::IDENTITY), "has no Hitbox or HitModel"),
        (|game, _| game.add((at(f32::NAN, 0.0, 0.0), arrow())), "not finite"),
        (|game, _| game.add(HitModel::default()), "has not loaded"),
    ];
    for (spawn, cause) in cases {
        let mut game = Game::new();
        let troll = game.add((Name::new("troll"), enemy()));
        let other = spawn(&mut game, troll);
        game.frame();
        let explanation = game.ask(move |query| query.explain(troll, other));
        assert!(explanation.contains(cause), "expected {cause} in: {explanation}");
    }
}

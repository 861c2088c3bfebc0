//! Bad input warns once, by the entity's name, and harms nothing else.

use crate::game::*;

#[test]
fn a_transform_that_is_not_finite_warns_once_by_name_and_is_off_until_it_is_mended() {
    let faults: [fn(&mut Transform); 6] = [
        |it| it.translation.x = f32::NAN,
        |it| it.translation.y = f32::INFINITY,
        |it| it.rotation = Quat::NAN,
        |it| it.rotation = Quat::from_array([0.0; 4]),
        |it| it.scale.z = f32::NAN,
        |it| it.scale = Vec3::INFINITY,
    ];
    for (case, fault) in faults.into_iter().enumerate() {
        for (is_on_parent, is_from_the_start) in [(false, false), (false, true), (true, false), (true, true)] {
            let mut game = Game::new();
            let [here, _, there] = [0.0, 5.0, 10.0].map(|x| game.add((at(x, 0.0, 0.0), enemy())));
            let culprit = game.add((Name::new("Ötzi"), Transform::IDENTITY));
            let shot = if is_on_parent { game.add(ChildOf(culprit)) } else { culprit };
            game.insert(shot, arrow());
            game.frames(u32::from(!is_from_the_start));

            fault(&mut game.edit(culprit));
            let frame = game.frame();
            frame.assert_warns_once(&["\"Ötzi\"", "Transform"]);
            assert!(!game.masks(here).touching(WEAPON), "case {case}");
            fault(&mut game.edit(culprit));
            game.frame().assert_quiet();

            *game.edit(culprit) = at(10.0, 0.0, 0.0);
            assert_eq!(game.frame().found_by(shot), [there], "case {case}");
        }
    }
}

#[test]
fn an_entity_with_no_name_is_warned_of_by_its_id() {
    let mut game = Game::new();
    let troll = game.add((at(f32::NAN, 0.0, 0.0), enemy()));
    game.frames(3).assert_warns_once(&[&format!("entity {troll}"), "NaN"]);
}

#[test]
fn a_bad_shape_warns_once_and_is_off_until_it_is_mended() {
    let shapes: [HitShape; 8] = [
        Sphere::new(-1.0).into(),
        Capsule3d::new(f32::NAN, 1.0).into(),
        Cuboid::new(1.0, f32::INFINITY, 1.0).into(),
        Cylinder::new(-1.0, 1.0).into(),
        Cone::new(1.0, f32::NAN).into(),
        HitShape::Hull(Vec::new()),
        HitShape::Hull(vec![Vec3::NAN; 4]),
        HitShape::Mesh { vertices: vec![Vec3::X, Vec3::Y], triangles: vec![[0, 1, 2]], filled: false },
    ];
    for shape in shapes {
        for is_from_the_start in [false, true] {
            let mut game = Game::new();
            let (troll, shot) = (game.add((Name::new("troll"), enemy())), game.add(arrow()));
            game.frames(u32::from(!is_from_the_start));
            game.edit::<Hitbox>(troll).shape = shape.clone();
            game.frames(2).assert_warns_once(&["\"troll\"", "Hitbox touches nothing"]);
            assert!(!game.masks(shot).touching(ENEMY), "{shape:?}");
            *game.edit(troll) = enemy();
            assert_eq!(game.frame().found_by(shot), [troll], "{shape:?}");
        }
    }
}

#[test]
fn a_bad_offset_warns() {
    let mut game = Game::new();
    game.spawn_batch([enemy().at(Vec3::NAN), arrow()]);
    let frame = game.frames(2);
    frame.assert_warns_once(&["Hitbox touches nothing"]);
    assert_eq!(frame.found, []);
}

#[test]
fn a_bad_attack_warns_and_hits_nothing() {
    for attack in
        [Attack::new(f32::NAN), Attack::new(-1.0), Attack::new(1.0).stun(-1.0), Attack::new(1.0).rehit_every(0.0)]
    {
        let mut game = Game::new();
        game.add((enemy(), Hurtable::health(5.0)));
        game.add((Name::new("axe"), arrow(), attack));
        let frame = game.frames(2);
        frame.assert_warns_once(&["\"axe\"", "Attack hits nothing"]);
        assert_eq!(frame.hits, []);
    }
}

#[test]
fn an_attack_with_no_hitbox_says_what_it_needs() {
    let mut game = Game::new();
    game.add(Attack::new(1.0));
    game.frames(2).assert_warns_once(&["needs a Hitbox, a HitModel"]);
}

#[test]
fn a_bad_hurtable_warns_and_keeps_its_earlier_rules() {
    let faults: [fn(&mut Hurtable); 3] =
        [|it| it.health = f32::NAN, |it| it.stun = -1.0, |it| *it = it.clone().part("Head", -1.0)];
    for fault in faults {
        let mut game = Game::new();
        let troll = game.add((Name::new("troll"), enemy(), Hurtable::health(5.0)));
        game.frame();
        fault(&mut game.edit(troll));
        game.add((arrow(), Attack::new(2.0)));
        game.frames(2).assert_warns_once(&["\"troll\"", "Hurtable is not used"]);
        assert_eq!(game.health(troll), 3.0);
    }
}

#[test]
fn a_bad_move_warns_and_is_removed() {
    let moves: [fn(Entity, Entity) -> Move; 4] = [
        |_, sword| Move::new(1.0).window(0.5..2.0, sword, Attack::new(1.0)),
        |_, sword| Move::new(1.0).window(f32::NAN..0.5, sword, Attack::new(1.0)),
        |knight, _| Move::new(1.0).window(0.0..0.5, knight, Attack::new(1.0)),
        |_, _| Move::new(1.0).speed(-1.0),
    ];
    for bad in moves {
        let mut game = Game::new();
        let (knight, sword) = (game.add(Name::new("knight")), game.add(blade()));
        game.insert(knight, bad(knight, sword));
        game.frame().assert_warns_once(&["\"knight\"", "Move is not played"]);
        assert!(game.get::<Move>(knight).is_none());
    }
}

#[test]
fn a_bad_time_scale_warns() {
    let mut game = Game::new();
    game.add((Hurtable::default(), HitTimeScale(-1.0)));
    game.frames(2).assert_warns_once(&["HitTimeScale is not used"]);
}

#[test]
fn a_judge_that_gives_nan_warns_and_does_no_damage() {
    let mut game = Game::with(HitmaskPlugin::default().report(WEAPON, ENEMY).judge(|hit, _| {
        hit.damage = f32::NAN;
        Verdict::Land
    }));
    let troll = game.add((enemy(), Hurtable::health(5.0)));
    game.add((arrow(), Attack::new(2.0)));
    game.frame().assert_warns_once(&["judge", "NaN"]);
    assert_eq!(game.health(troll), 5.0);
}

#[test]
fn owners_in_a_ring_warn_and_hold_again_once_it_is_broken() {
    for freed in 0..2 {
        let mut game = Game::new();
        let ring = [game.add(enemy()), game.add(arrow())];
        game.insert(ring[0], OwnedBy(ring[1]));
        game.insert(ring[1], OwnedBy(ring[0]));
        game.frames(2).assert_warns_once(&["its own owner"]);
        game.entity_mut(ring[freed]).remove::<OwnedBy>();
        game.frames(2).assert_quiet();
    }
}

#[test]
fn owners_in_a_ring_can_be_despawned() {
    let mut game = Game::new();
    let [a, b] = [game.add(enemy()), game.add(arrow())];
    game.insert(a, OwnedBy(b));
    game.insert(b, OwnedBy(a));
    game.frames(2).assert_warns_once(&["its own owner"]);
    game.despawn(a);
    game.despawn(b);
    game.frame();
    assert_eq!(game.ask(|query| query.stats()).actors, 0);
}

#[test]
fn parents_in_a_ring_warn_and_can_be_mended() {
    let mut game = Game::new();
    let [a, b] = [game.add((at(9.0, 0.0, 0.0), enemy())), game.add(enemy())];
    game.frame();
    game.insert(a, ChildOf(b));
    game.insert(b, ChildOf(a));
    let warnings = game.frames(2).warnings;
    assert!(!warnings.is_empty() && warnings.iter().all(|it| it.contains("cycle")), "{warnings:?}");
    game.entity_mut(a).remove::<ChildOf>();
    game.frame();
    assert_eq!(game.enemies_at(Vec3::X * 9.0), sorted([a, b]));
}

//! 2D shapes, flips and frame data.

use std::f32::consts::PI;

use bevy_hitmask::{HitSpriteAsset, HitSpriteSettings};

use crate::game::*;
use crate::scene::wait_for;

groups! { PUSH = 3 }

fn is_enemy_at(game: &mut Game, x: f32, y: f32) -> bool {
    game.ask(move |it| it.shape(Circle::new(1e-3), Vec3::new(x, y, 77.0), ENEMY).any().unwrap())
}

#[test]
fn sprites_touch_whatever_their_z_order_and_that_of_their_parents() {
    let mut game = Game::new();
    let layer = game.add(at(0.0, 0.0, 500.0).with_scale(Vec3::new(2.0, 2.0, 1.0)));
    game.add((Hitbox::new(Sphere::new(1.0), WALL), ChildOf(layer)));
    game.frame();
    let slime =
        game.add((at(50.0, 0.0, -3.0), Hitbox::new(Circle::new(8.0), ENEMY), Hurtable::default(), ChildOf(layer)));
    let bullet =
        game.add((at(0.0, 15.0, 9.0), Hitbox::new(Rectangle::new(1.0, 1.0), WEAPON).swept(), Attack::new(1.0)));
    game.frame().assert_quiet();
    game.put(bullet, 900.0, 15.0, -40.0);
    let frame = game.frame();
    assert_eq!((frame.victims(), frame.hits[0].contact.unwrap().normal.z, frame.warnings.len()), (vec![slime], 0.0, 0));
    let hit = game.ask(|it| it.ray_2d(Ray2d::new(Vec2::ZERO, Dir2::X), 500.0, ENEMY).nearest().unwrap());
    assert_eq!(hit.map(|hit| hit.distance), Some(84.0));
}

#[test]
fn each_2d_shape_is_where_bevy_draws_it_however_it_is_turned_flipped_or_scaled() {
    let corners = [Vec2::new(2.0, -1.0), Vec2::new(5.0, -1.0), Vec2::new(3.0, 2.0)];
    let hitboxes = [
        Hitbox::new(Circle::new(1.0), ENEMY).at_2d(Vec2::X * 3.0),
        Hitbox::new(Rectangle::new(2.0, 1.0), ENEMY).at_2d(Isometry2d::new(Vec2::X * 3.0, Rot2::degrees(30.0))),
        Hitbox::new(Capsule2d::new(0.5, 1.0), ENEMY).at(Vec3::new(3.0, 0.0, 5.0)),
        Hitbox::new(RegularPolygon::new(1.0, 5), ENEMY).at_2d(Vec2::X * 3.0),
        Hitbox::new(Rhombus::new(2.0, 1.0), ENEMY).at_2d(Vec2::X * 3.0),
        Hitbox::new(Triangle2d::new(corners[0], corners[1], corners[2]), ENEMY),
        Hitbox::new(Polygon::new(corners), ENEMY),
        Hitbox::new(Segment2d::new(Vec2::X * 2.0, Vec2::X * 4.0), ENEMY),
        Hitbox::new(Polyline2d::new([Vec2::X * 2.0, Vec2::X * 4.0, Vec2::splat(4.0)]), ENEMY),
        Hitbox::new(Plane2d::new(Vec2::NEG_X), ENEMY).at_2d(Vec2::X * 2.0),
        Hitbox::new(
            HitShape::Tiles { size: Vec2::splat(2.0), filled: vec![IVec2::new(1, 0), IVec2::new(1, -1)] },
            ENEMY,
        ),
    ];
    let turn = Quat::from_rotation_z(0.7);
    let places = [
        (Quat::IDENTITY, Vec3::ONE),
        (turn, Vec3::new(-3.0, 3.0, 1.0)),
        (turn, Vec3::new(2.0, -2.0, 0.0)),
        (turn * Quat::from_rotation_y(PI), Vec3::ONE),
        (turn, Vec3::new(-1.0, -1.0, 1.0)),
    ];
    let mut game = Game::new();
    for hitbox in hitboxes {
        let figure = game.add((Transform::IDENTITY, children![(at(1.0, 1.0, 4.0), hitbox.clone())]));
        for (rotation, scale) in places {
            let place = Transform { translation: Vec3::new(100.0, -7.0, 3.0), rotation, scale };
            game.insert(figure, place);
            game.frame().assert_quiet();
            let [inside, outside] = [4.0, -2.0].map(|x| place.transform_point(Vec3::new(x, 1.0, 0.0)));
            assert!(
                is_enemy_at(&mut game, inside.x, inside.y) && !is_enemy_at(&mut game, outside.x, outside.y),
                "{hitbox:?} {place:?}"
            );
        }
        game.despawn(figure);
    }
}

#[test]
fn a_flip_sweeps_nothing_though_the_way_that_the_figure_has_come_is_swept() {
    let flips: [fn(&mut Transform); 3] = [|it| it.scale.x = -1.0, |it| it.rotate_y(PI), |it| it.scale = -it.scale];
    for flip in flips {
        let mut game = Game::new();
        let spear = Hitbox::new(Circle::new(2.0), WEAPON).at_2d(Vec2::X * 30.0).swept();
        let hero = game.add((Transform::IDENTITY, children![(spear, Attack::new(1.0))]));
        let places = [at(0.0, 0.0, 0.0), at(0.0, 30.0, 0.0), at(0.0, -30.0, 0.0), at(-60.0, 0.0, 0.0)];
        let [.., behind] =
            places.map(|place| game.add((place, Hitbox::new(Circle::new(3.0), ENEMY), Hurtable::default())));
        game.frame().assert_quiet();
        flip(&mut game.edit::<Transform>(hero));
        game.edit::<Transform>(hero).translation.x = -70.0;
        assert_eq!(game.frame().victims(), [behind]);
    }
}

fn boxers(game: &mut Game, places: [f32; 2]) -> [Entity; 2] {
    let mut settings = HitSpriteSettings::default();
    settings.frame_rate = Some(60);
    let frames: Handle<HitSpriteAsset> = settings.load(game.resource::<AssetServer>(), "boxer.aseprite");
    wait_for(game, &frames);
    let boxer = (HitSprite::new(frames, ENEMY, WEAPON, PUSH), Hurtable::health(100.0).part("Head", 2.0));
    let [left, right] = places;
    [at(left, 0.0, 1.0), at(right, 0.0, 2.0).with_scale(Vec3::new(-1.0, 1.0, 1.0))]
        .map(|place| game.add((place, boxer.clone())))
}

#[test]
fn an_aseprite_files_jab_lands_in_its_own_frame_and_its_pictures_follow() {
    let mut game = Game::new();
    let [left, right] = boxers(&mut game, [0.0, 50.0]);
    game.insert(right, Move::of("jab").striking([Attack::new(5.0).hit_stop(2.0 / 60.0)]));
    let (mut landed, mut pictures) = (Vec::new(), Vec::new());
    for frame in 0..16 {
        landed.extend(game.frame().hits.into_iter().map(|hit| (frame, hit.victim, hit.part.unwrap())));
        pictures.push(game.get::<HitSpriteFrame>(right).unwrap().0);
    }
    assert_eq!(landed, [(3, left, "Body".into())]);
    assert_eq!(pictures, [1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 0, 0]);
}

#[test]
fn a_sprite_plays_the_clip_that_it_names_is_scaled_and_is_pushed_apart() {
    let mut game = Game::new();
    let [left, right] = boxers(&mut game, [0.0, 20.0]);
    game.frame();
    assert_eq!(game.ask(move |it| it.push_apart([left, right], Vec2::X, PUSH, WALL).unwrap()), [-4.0, 4.0]);
    game.despawn(right);
    game.edit::<HitSprite>(left).clip = Some("sweep".into());
    game.edit::<Transform>(left).scale = Vec3::new(2.0, 2.0, 1.0);
    game.frames(2);
    assert_eq!([70.0, 75.0].map(|y| is_enemy_at(&mut game, 6.0, y)), [true, false]);
    game.edit::<HitSprite>(left).clip = Some("swep".into());
    game.frames(2).assert_warns_once(&["swep"]);
    game.insert(left, Move::of("hook"));
    game.frames(2).assert_warns_once(&["not played", "hook"]);
}

#[test]
fn a_move_waits_for_its_file() {
    let mut game = Game::new();
    let frames = game.resource::<AssetServer>().load("boxer.aseprite");
    let victim = game.add((at(40.0, 40.0, 0.0), Hitbox::new(Circle::new(3.0), ENEMY), Hurtable::health(9.0)));
    game.add((HitSprite::new(frames.clone(), ENEMY, WEAPON, PUSH), Move::of("jab").striking([Attack::new(5.0)])));
    wait_for(&mut game, &frames);
    assert_eq!((game.frames(20).warnings.len(), game.health(victim)), (0, 4.0));
}

//! Models: their files, their bones and their proxies.

use bevy_animation::prelude::*;
use bevy_animation::{AnimationTargetId, animated_field};
use bevy_camera::visibility::Visibility;
use bevy_hitmask::HitModelAsset;
use bevy_hitmask::hitmask::import::Model;

use crate::game::*;
use crate::scene::*;

/// The middle of the head of a soldier who is at rest at the origin.
const HEAD: Vec3 = Vec3::new(0.0, 1.69, 0.0);

fn animated_game() -> Game {
    Game::build(HitmaskPlugin::default().report_contacts(WEAPON, ENEMY), MODELS, AnimationPlugin)
}

fn has_part_at(game: &mut Game, part: &'static str, point: Vec3) -> bool {
    let hits = game.ask(move |query| query.shape(Sphere::new(1e-3), point, ENEMY).all().unwrap());
    hits.iter().any(|hit| hit.side.parts.contains(part))
}

/// Bevy places each proxy by itself. The volume that was made of it must be there too.
#[track_caller]
fn assert_parts_are_at_their_proxies(game: &mut Game, soldier: Entity) {
    for (part, proxy) in [("Head", "ABV SnN"), ("Hand.R", "ABV SnN.002"), ("Foot.L", "ABV BnN")] {
        let place = *game.get::<GlobalTransform>(named(game, soldier, proxy)).unwrap();
        for way in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
            assert!(has_part_at(game, part, place.transform_point(way * 0.9)), "{part} is not inside its proxy");
            assert!(!has_part_at(game, part, place.transform_point(way * 1.15)), "{part} is outside its proxy");
        }
    }
}

fn hidden_names(game: &Game, top: Entity) -> Vec<String> {
    let hidden = family(game, top).into_iter().filter(|&it| game.get(it) == Some(&Visibility::Hidden));
    hidden.map(|it| game.get::<Name>(it).unwrap().to_string()).collect()
}

#[test]
fn an_arrow_to_the_head_of_a_model_does_triple_damage() {
    let mut game = Game::new();
    let soldier = spawn_soldier(&mut game, Hurtable::health(100.0).part("Head", 3.0));
    let shot = game.add((at(-50.0, 1.6, 0.0), arrow(), Attack::new(20.0)));
    game.put(shot, 50.0, 1.6, 0.0);
    let frame = game.frame();
    assert_eq!((frame.hits[0].part.as_deref(), frame.warnings.len()), (Some("Head"), 0));
    assert!(frame.found.iter().any(|touch| touch.entity == shot && touch.other.parts.contains("Head")));
    assert_eq!(game.health(soldier), 40.0);
}

#[test]
fn the_volumes_follow_the_bones_that_bevy_animates_in_the_same_frame() {
    let mut game = animated_game().at_rate(15);
    let soldier = spawn_soldier(&mut game, at(3.0, 0.0, 1.0).with_scale(Vec3::splat(2.0)));
    play(&mut game, soldier, first_clip("soldier.glb"));
    let foot = |game: &Game| game.get::<GlobalTransform>(named(game, soldier, "Foot.L")).unwrap().translation();
    let (start, mut stride) = (foot(&game), 0.0f32);
    for _ in 0..15 {
        game.frame().assert_quiet();
        assert_parts_are_at_their_proxies(&mut game, soldier);
        stride = stride.max(foot(&game).distance(start));
    }
    assert!(stride > 0.3, "the clip must move the foot");
}

#[test]
fn a_hitbox_under_a_bone_sweeps_the_arc_that_bevy_animates() {
    for rate in [5, 15, 60] {
        let mut game = animated_game().at_rate(rate);
        let soldier = spawn_soldier(&mut game, (at(0.0, -1.1, 0.0), Hurtable::default()));
        let torso = named(&game, soldier, "Torso");
        game.add((at(1.9, 0.0, 0.0), arrow(), Attack::new(1.0), ChildOf(torso)));
        let posts = [25.0, 70.0, 115.0].map(|degrees| game.add(post(degrees)));

        let keys = [(0.0, Quat::IDENTITY), (0.2, Quat::from_rotation_y(140f32.to_radians()))];
        let twist =
            AnimatableCurve::new(animated_field!(Transform::rotation), AnimatableKeyframeCurve::new(keys).unwrap());
        let mut clip = AnimationClip::default();
        clip.add_curve_to_target(AnimationTargetId::from_name(&Name::new("Torso")), twist);
        play(&mut game, soldier, clip);
        let frames = game.frames(rate);
        assert_eq!(frames.victims(), posts, "at {rate}");
        assert!(frames.hits.iter().all(|hit| hit.owner == soldier));
    }
}

#[test]
fn the_proxies_are_hidden_and_nothing_else() {
    let mut game = Game::new();
    let soldier = spawn_soldier(&mut game, ());
    let hidden = hidden_names(&game, soldier);
    assert!(hidden.len() == 16 && hidden.iter().all(|name| name.starts_with("ABV")), "{hidden:?}");
}

#[test]
fn a_model_is_bound_whether_its_file_or_its_scene_comes_first() {
    let model = Model::load(format!("{MODELS}/soldier.glb")).unwrap();
    for is_file_first in [true, false] {
        let mut game = Game::new();
        let handle = game.resource::<Assets<HitModelAsset>>().reserve_handle();
        let soldier = game.add((at(9.0, 0.0, 0.0), HitModel::new(handle.clone(), ENEMY)));
        game.add((at(4.0, 1.0, 0.0), arrow()));
        for is_file in [is_file_first, !is_file_first] {
            game.frames(2).assert_quiet();
            match is_file {
                true => game.resource_mut::<Assets<HitModelAsset>>().insert(&handle, model.clone().into()).unwrap(),
                false => spawn_scene(&mut game, "soldier.glb", soldier),
            }
        }
        let torso = named(&game, soldier, "Torso");
        game.edit::<Transform>(torso).rotate_x(1.0);
        game.frame().assert_quiet();
        assert_parts_are_at_their_proxies(&mut game, soldier);
        assert_eq!(hidden_names(&game, soldier).len(), 16);
    }
}

#[test]
fn each_of_two_soldiers_follows_his_own_bones_even_on_the_others_shoulders() {
    let mut game = Game::new();
    let [lower, upper] = [(); 2].map(|()| spawn_soldier(&mut game, ()));
    let [lower_torso, upper_torso] = [lower, upper].map(|it| named(&game, it, "Torso"));
    game.insert(upper, (at(0.0, 2.0, 0.0), ChildOf(lower_torso)));
    game.edit::<Transform>(lower_torso).rotate_x(0.5);
    game.edit::<Transform>(upper_torso).rotate_z(-1.0);
    game.frame().assert_quiet();
    assert_parts_are_at_their_proxies(&mut game, lower);
    assert_parts_are_at_their_proxies(&mut game, upper);
}

#[test]
fn a_scene_may_be_deeper_under_the_model_and_may_be_moved_and_spawned_anew() {
    let mut game = Game::new();
    let model = load(&mut game, "soldier.glb");
    let soldier = game.add(HitModel::new(model, ENEMY));
    for x in [2.0, 5.0] {
        game.entity_mut(soldier).despawn_children();
        let visual = game.add((at(x, 0.0, 0.0).with_scale(Vec3::splat(0.5)), ChildOf(soldier)));
        spawn_scene(&mut game, "soldier.glb", visual);
        game.frame().assert_quiet();
        assert_parts_are_at_their_proxies(&mut game, soldier);
        game.turn(visual, 70.0);
        game.frame().assert_quiet();
        assert_parts_are_at_their_proxies(&mut game, soldier);
    }
}

#[test]
fn a_limb_is_off_while_its_bone_is_disabled_shrunk_nan_or_gone() {
    let cuts: [fn(EntityWorldMut<'_>); 3] = [
        |mut bone| _ = bone.insert(Disabled),
        |mut bone| bone.get_mut::<Transform>().unwrap().scale = Vec3::ZERO,
        |mut bone| bone.get_mut::<Transform>().unwrap().translation.x = f32::NAN,
    ];
    let mut game = Game::new();
    let soldier = spawn_soldier(&mut game, Name::new("Ann"));
    let torso = named(&game, soldier, "Torso");
    let sound = *game.get::<Transform>(torso).unwrap();
    let parts = |game: &mut Game| [has_part_at(game, "Head", HEAD), has_part_at(game, "Pelvis", Vec3::Y)];
    for (case, cut) in cuts.into_iter().enumerate() {
        cut(game.entity_mut(torso));
        let frames = game.frames(2);
        if case == 2 {
            frames.assert_warns_once(&["\"Ann\"", "bone \"Torso\""])
        } else {
            frames.assert_quiet()
        }
        assert_eq!(parts(&mut game), [false, true], "case {case}");
        game.entity_mut(torso).remove::<Disabled>().insert(sound);
        game.frame().assert_quiet();
        assert_eq!(parts(&mut game), [true, true], "case {case}");
    }
    game.despawn(torso);
    game.frame().assert_quiet();
    assert_eq!(parts(&mut game), [false, true]);
}

#[test]
fn a_bone_is_swept_past_an_arrow_unless_its_model_is_teleported() {
    for is_cut in [false, true] {
        let mut game = Game::new();
        let soldier = spawn_soldier(&mut game, ());
        let torso = named(&game, soldier, "Torso");
        game.edit::<Transform>(torso).rotation = Quat::from_rotation_x(-1.2);
        game.frame();
        let shot = game.add((Transform::from_translation(HEAD), arrow()));
        game.frame().assert_quiet();
        game.edit::<Transform>(torso).rotation = Quat::from_rotation_x(1.2);
        if is_cut {
            game.insert(soldier, Teleport);
        }
        assert_eq!(game.frame().found_by(shot).is_empty(), is_cut);
    }
}

#[test]
fn a_bone_keeps_its_pose_when_it_moves_in_the_frame_that_gives_it_a_sword() {
    let mut game = Game::new();
    let soldier = spawn_soldier(&mut game, ());
    let arm = named(&game, soldier, "UpperArm.R");
    for _ in 0..2 {
        let sword = game.add((arrow(), ChildOf(named(&game, soldier, "Hand.R"))));
        game.edit::<Transform>(arm).rotate_x(1.0);
        game.frame().assert_quiet();
        assert_parts_are_at_their_proxies(&mut game, soldier);
        game.despawn(sword);
    }
}

#[test]
fn a_model_with_no_scene_is_at_rest_and_one_with_no_proxies_is_fitted() {
    let mut game = Game::new();
    for (x, file) in [(0.0, "soldier.glb"), (5.0, "dummy.glb")] {
        let model = load(&mut game, file);
        game.add((at(x, 0.0, 0.0), HitModel::new(model, ENEMY)));
        game.frame();
        assert!(has_part_at(&mut game, "Head", Vec3::new(x, 1.65, 0.0)), "{file}");
    }
}

#[test]
fn a_gltf_file_is_loaded_with_the_buffer_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let models = folder.path().join("my models");
    std::fs::create_dir(&models).unwrap();
    let text = std::fs::read_to_string(format!("{MODELS}/propagation.gltf")).unwrap();
    std::fs::write(models.join("a.gltf"), text.replace("propagation.bin", "the%20data.bin")).unwrap();
    std::fs::write(models.join("lost.gltf"), text).unwrap();
    std::fs::copy(format!("{MODELS}/propagation.bin"), models.join("the data.bin")).unwrap();

    let mut game = Game::build(HitmaskPlugin::default(), folder.path().to_str().unwrap(), ());
    let handle = load(&mut game, "my models/a.gltf");
    let expected = Model::load(format!("{MODELS}/propagation.gltf")).unwrap();
    assert_eq!(
        game.resource::<Assets<HitModelAsset>>().get(&handle).unwrap().model().proxies().len(),
        expected.proxies().len()
    );

    assert_eq!(game.frame().warnings.len(), expected.warnings().len());

    load(&mut game, "my models/lost.gltf");
    game.frame().assert_warns_once(&["lost.gltf", "propagation.bin"]);
}

#[test]
fn a_bad_file_fails_to_load_with_the_importers_words() {
    let mut game = Game::new();
    let model = load(&mut game, "bad-letter.glb");
    game.add(HitModel::new(model, ENEMY));
    game.frames(2).assert_warns_once(&["bad-letter.glb", "ABV"]);
}

#[test]
fn a_model_that_is_reloaded_or_swapped_takes_the_new_volumes_and_stays_a_victim() {
    let mut game = Game::new();
    let soldier = spawn_soldier(&mut game, Hurtable::health(100.0).part("Head", 3.0));
    let handle = game.get::<HitModel>(soldier).unwrap().model.clone();
    let dummy = load(&mut game, "dummy.glb");
    let mut assets = game.resource_mut::<Assets<HitModelAsset>>();
    let (first, second) = (assets.get(&handle).unwrap().clone(), assets.get(&dummy).unwrap().clone());
    assets.insert(&handle, second).unwrap();
    game.frame();
    assert!(has_part_at(&mut game, "Hips", Vec3::Y));

    game.edit::<HitModel>(soldier).model = game.resource_mut::<Assets<HitModelAsset>>().add(first);
    game.add((Transform::from_translation(HEAD), arrow(), Attack::new(10.0)));
    game.frame();
    assert_eq!(game.health(soldier), 70.0);
}

#[test]
fn a_model_under_an_uneven_scale_warns() {
    let mut game = Game::new();
    let soldier = spawn_soldier(&mut game, Name::new("Ann"));
    game.edit::<Transform>(soldier).scale.y = 2.0;
    game.frames(2).assert_warns_once(&["\"Ann\"", "uneven scale"]);
    assert!(has_part_at(&mut game, "Head", HEAD * 2.0));
}

#[test]
fn a_mirrored_or_swollen_model_is_hit_where_it_is_drawn_and_so_is_what_it_holds() {
    let mut game = animated_game().at_rate(15);
    let soldier = spawn_soldier(&mut game, at(3.0, 0.0, 1.0));
    let (hand, arm) = (named(&game, soldier, "Hand.R"), named(&game, soldier, "UpperArm.R"));
    let held = game.add((at(0.3, -0.5, 0.8), arrow(), ChildOf(hand)));
    play(&mut game, soldier, first_clip("soldier.glb"));
    for (whole, of_arm) in
        [([-1.0, 1.0, 1.0], 1.0), ([2.0, 2.0, -2.0], 1.5), ([1.0; 3], 0.5), ([-1.0; 3], 1.0), ([1.0; 3], 1.0)]
    {
        game.edit::<Transform>(soldier).scale = whole.into();
        game.edit::<Transform>(arm).scale = Vec3::splat(of_arm);
        for _ in 0..2 {
            game.frame().assert_quiet();
            assert_parts_are_at_their_proxies(&mut game, soldier);
            let drawn = game.get::<GlobalTransform>(held).unwrap().translation();
            assert!(game.ask(move |it| it.shape(Sphere::new(1e-3), drawn, WEAPON).any().unwrap()), "{whole:?}");
        }
    }
}

//! Moves that play Bevy's clips.

use bevy_animation::{AnimationTargetId, animated_field};

use crate::fencer::*;
use crate::game::*;
use crate::scene::{family, load, named, spawn_soldier};

const THERE_AND_BACK: &[(f32, f32)] = &[(0.0, 0.0), (0.3, 0.0), (0.34, 100.0), (0.38, 0.0), (1.0, 0.0)];

#[test]
fn a_swing_between_two_frames_hits_at_the_same_instant_in_any_schedule() {
    for (is_fixed, rate) in each_schedule_and_rate().chain([(false, 4)]) {
        let mut game = animated(is_fixed, rate);
        let [near, _] = [80.0, 105.0].map(|degrees| game.add(post(degrees)));
        let fencer = Fencer::new(&mut game, THERE_AND_BACK);
        game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
        let played = game.frames(rate + 3);
        assert_eq!((played.victims(), &played.warnings[..]), (vec![near], &[][..]), "{is_fixed} at {rate}");
        assert!((played.hits[0].time - 0.3315).abs() < 2e-4, "{} in {is_fixed} at {rate}", played.hits[0].time);
        assert!(game.get::<Move>(fencer.knight).is_none());
    }
}

#[test]
fn a_server_with_no_animation_plugin_swings_as_exactly() {
    let mut game = Game::new().at_rate(5);
    let near = game.add(post(80.0));
    let fencer = Fencer::new(&mut game, THERE_AND_BACK);
    game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
    assert_eq!(game.frames(5).victims(), [near]);
}

#[test]
fn an_animation_that_starts_with_a_move_is_its_clip() {
    for (is_fixed, rate) in each_schedule_and_rate() {
        let mut game = animated(is_fixed, rate);
        let near = game.add(post(80.0));
        let fencer = Fencer::new(&mut game, THERE_AND_BACK);
        let node = fencer.add_player(&mut game, &fencer.clip);
        game.edit::<AnimationPlayer>(fencer.knight).start(node);
        game.insert(fencer.knight, Move::new(1.0).window(0.3..0.5, fencer.sword, Attack::new(1.0)));
        assert_eq!(game.frames(rate).victims(), [near], "{is_fixed} at {rate}");
    }
}

#[test]
fn what_is_drawn_is_what_hits_through_a_hit_stop_a_pause_and_a_time_scale() {
    for (is_tied, rate) in each_schedule_and_rate() {
        let mut game = animated(false, rate);
        game.add(post(70.0));
        let fencer = Fencer::new(&mut game, STEADY);
        let idle = turning(&mut game, target("arm"), &[(0.0, -30.0), (1.0, -40.0)]);
        let node = fencer.add_player(&mut game, if is_tied { &fencer.clip } else { &idle });
        game.edit::<AnimationPlayer>(fencer.knight).start(node);
        game.insert(fencer.knight, fencer.slash(Attack::new(1.0).hit_stop(0.2)));
        let play = |game: &mut Game, seconds: f32| {
            for _ in 0..(seconds * rate as f32).round() as u32 {
                game.frame();
                assert!(fencer.is_as_drawn(game), "{is_tied} at {rate}: {}", fencer.drawn(game));
            }
            fencer.drawn(game)
        };
        let frozen = play(&mut game, 0.5);
        assert!((frozen - 68.8).abs() < 0.1, "{frozen}");
        let resumed = play(&mut game, 0.2);
        game.edit::<AnimationPlayer>(fencer.knight).pause_all();
        assert!((play(&mut game, 0.2) - resumed).abs() < 0.05 && resumed > 85.0, "{resumed}");
        game.edit::<AnimationPlayer>(fencer.knight).resume_all();
        game.insert(fencer.knight, HitTimeScale(0.5));
        let slowed = play(&mut game, 1.0 / 3.0);
        assert!((slowed - resumed - 30.0).abs() < 0.1, "{slowed} after {resumed}");
    }
}

#[test]
fn a_speed_counts_once_whether_the_move_or_its_animation_or_both_have_it() {
    for [of_move, of_animation] in [[2.0, 1.0], [1.0, 2.0], [2.0, 2.0]] {
        let mut game = animated(false, 60);
        let fencer = Fencer::new(&mut game, STEADY);
        let node = fencer.add_player(&mut game, &fencer.clip);
        game.edit::<AnimationPlayer>(fencer.knight).start(node).set_speed(of_animation);
        game.insert(fencer.knight, Move::new(1.0).speed(of_move));
        game.frames(15);
        assert!((fencer.drawn(&game) - 90.0).abs() < 0.1 && fencer.is_as_drawn(&mut game), "{of_move}, {of_animation}");
    }
}

#[test]
fn stopping_its_animation_cancels_a_move_and_a_walk_is_not_taken_for_one() {
    for is_walk in [false, true] {
        let mut game = animated(false, 60);
        let fencer = Fencer::new(&mut game, STEADY);
        let node = fencer.add_player(&mut game, &fencer.clip);
        let mut player = game.edit::<AnimationPlayer>(fencer.knight);
        if is_walk {
            player.start(node).repeat()
        } else {
            player.start(node)
        };
        game.insert(fencer.knight, Move::new(1.0));
        game.frames(5);
        game.edit::<AnimationPlayer>(fencer.knight).stop_all();
        game.frame();
        assert_eq!(game.get::<Move>(fencer.knight).is_some(), is_walk);
    }
}

#[test]
fn an_animations_event_comes_once_though_a_hit_stop_holds_it_there() {
    #[derive(Component)]
    struct Rung;
    let mut game = animated(false, 60);
    game.add(post(70.0));
    let fencer = Fencer::new(&mut game, STEADY);
    let mut clips = game.resource_mut::<Assets<AnimationClip>>();
    clips.get_mut(&fencer.clip).unwrap().add_event_fn(0.39, |commands, _, _, _| _ = commands.spawn(Rung));
    let node = fencer.add_player(&mut game, &fencer.clip);
    game.edit::<AnimationPlayer>(fencer.knight).start(node);
    game.insert(fencer.knight, fencer.slash(Attack::new(1.0).hit_stop(0.3)));
    game.frames(90);
    assert_eq!(game.query::<&Rung>().iter(&game).count(), 1);
}

#[test]
fn a_figure_goes_back_to_its_own_animation_by_a_cut_or_by_a_fade() {
    for (is_fixed, fade) in [(false, 0.0), (true, 0.0), (false, 0.2), (true, 0.2)] {
        let mut game = animated(is_fixed, 64);
        let fencer = Fencer::new(&mut game, &[(0.0, 100.0), (0.5, 150.0)]);
        let idle = turning(&mut game, target("arm"), &[(0.0, 0.0), (1.0, 0.0)]);
        let node = fencer.add_player(&mut game, &idle);
        game.edit::<AnimationPlayer>(fencer.knight).start(node).repeat();
        let between = game.add(post(50.0));
        game.frames(2);
        game.insert(fencer.knight, Move::of(fencer.clip.clone()).fade(fade));
        let mut found = 0;
        for frame in 0..64 {
            found += game.frame().found_by(between).len();
            assert!(is_fixed || fencer.is_as_drawn(&mut game), "frame {frame} of a fade of {fade}");
        }
        assert_eq!((found, fencer.drawn(&game).round()), (if fade > 0.0 { 2 } else { 0 }, 0.0), "{is_fixed}, {fade}");
        assert!(fencer.is_as_drawn(&mut game));
    }
}

#[test]
fn a_stun_leaves_the_sword_where_it_was_at_that_instant() {
    for (is_fixed, rate) in each_schedule_and_rate() {
        let mut game = animated(is_fixed, rate);
        let fencer = Fencer::new(&mut game, STEADY);
        game.add((at(0.0, 5.0, 0.0), enemy(), ChildOf(fencer.knight)));
        let archer = game.add(at(-10.52, 5.0, 0.0));
        game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
        let arrow = Projectile::new(Attack::new(1.0).stun(5.0), WEAPON, 40.0);
        game.commands().entity(archer).fire(arrow, Vec3::new(-10.52, 5.0, 0.0), Vec3::X);
        game.flush();
        game.frames(rate);
        assert!((fencer.drawn(&game) - 45.0).abs() < 0.1 && fencer.is_as_drawn(&mut game), "{is_fixed} at {rate}");
    }
}

#[test]
fn a_bone_that_the_clip_leaves_alone_follows_the_game_and_a_flip_sweeps_nothing() {
    let mut game = animated(false, 60);
    let fencer = Fencer::new(&mut game, STEADY);
    let hips = game.add((at(0.0, 0.0, 0.05), target("hips"), ChildOf(fencer.knight)));
    game.insert(fencer.arm, ChildOf(hips));
    let posts = [-20.0, 90.0, 180.0].map(|degrees| game.add(post(degrees)));
    game.insert(fencer.knight, Move::of(fencer.clip.clone()).window(0.0..1.0, fencer.sword, Attack::new(1.0)));
    for frame in 0..20 {
        game.edit::<Transform>(hips).translation.y += 0.02;
        if frame == 10 {
            game.edit::<Transform>(fencer.knight).scale.x = -1.0;
        }
        assert_eq!(game.frame().hits, [], "frame {frame} of {posts:?}");
        assert!(fencer.is_as_drawn(&mut game), "frame {frame}");
    }
    assert_eq!(game.frames(20).victims(), [posts[1]]);
}

#[test]
fn a_clip_that_jumps_sweeps_nothing_there_and_one_that_scales_reaches_farther() {
    let mut game = animated(false, 15);
    let fencer = Fencer::new(&mut game, STEADY);
    let hand = game.add((at(1.0, 0.0, 0.0), target("hand"), ChildOf(fencer.arm)));
    game.insert(fencer.sword, (arrow(), ChildOf(hand)));
    let mut clip = AnimationClip::default();
    let quarter = Quat::from_rotation_y(90f32.to_radians());
    add_turns(
        &mut clip,
        target("arm"),
        [(0.0, Quat::IDENTITY), (0.313, Quat::IDENTITY), (0.313_001, quarter), (1.0, quarter)],
    );
    let swell =
        AnimatableKeyframeCurve::new([(0.0, Vec3::ONE), (0.5, Vec3::ONE), (0.52, Vec3::splat(3.0)), (0.54, Vec3::ONE)]);
    clip.add_curve_to_target(target("arm"), AnimatableCurve::new(animated_field!(Transform::scale), swell.unwrap()));
    let clip = game.resource_mut::<Assets<AnimationClip>>().add(clip);
    let [_, far] =
        [at(0.7, 0.0, -0.7), at(0.0, 0.0, -3.3)].map(|place| game.add((place, enemy(), Hurtable::default())));
    game.insert(fencer.knight, Move::of(clip).window(0.0..1.0, fencer.sword, Attack::new(1.0)));
    assert_eq!(game.frames(15).victims(), [far]);
}

#[test]
fn a_model_under_its_fighter_swings_what_it_holds_and_is_hit_in_its_moves_pose() {
    for (is_fixed, rate) in each_schedule_and_rate() {
        let mut game = animated(is_fixed, rate);
        let body = game.add((Transform::IDENTITY, Hurtable::default()));
        let soldier = spawn_soldier(&mut game, (at(0.0, -1.1, 0.0), ChildOf(body)));
        game.frames(3);
        let torso = named(&game, soldier, "Torso");
        game.insert(torso, target("Torso"));
        let tip = game.add((at(1.9, 0.0, 0.0), arrow(), ChildOf(torso)));
        let [near, _] = [80.0, 105.0].map(|degrees| game.add(post(degrees)));
        let clip = turning(&mut game, target("Torso"), THERE_AND_BACK);
        game.insert(body, Move::of(clip).window(0.3..0.5, tip, Attack::new(1.0)));
        let played = game.frames(rate);
        assert_eq!((played.victims(), played.hits[0].owner, played.warnings.len()), (vec![near], body, 0), "at {rate}");
    }
}

#[test]
fn a_model_with_no_scene_kicks_by_the_names_in_its_file() {
    let mut game = Game::new().at_rate(5);
    let model = load(&mut game, "soldier.glb");
    let tree = game.resource::<Assets<bevy_hitmask::HitModelAsset>>().get(&model).unwrap().model().tree().clone();
    let path: Vec<_> = std::iter::successors(tree.find("Torso"), |&node| tree.parent(node)).collect();
    let torso: AnimationTargetId = path.iter().rev().map(|&node| tree.name(node).unwrap()).collect();
    let mut clip = AnimationClip::default();
    add_turns(
        &mut clip,
        torso,
        [(0.0, 0.0), (0.25, 0.0), (0.3, 1.5), (0.35, 0.0)].map(|(at, it)| (at, Quat::from_rotation_x(it))),
    );
    let clip = game.get_resource_or_init::<Assets<AnimationClip>>().add(clip);
    let victim = game.add((at(0.0, 1.3, 1.0), enemy(), Hurtable::default()));
    game.add((HitModel::new(model, ENEMY), Move::of(clip).strike_with(0.0..0.35, "Head", Attack::new(1.0))));
    assert_eq!(game.frames(5).victims(), [victim]);
}

#[test]
fn a_queued_move_takes_over_at_its_own_instant_and_marks_tell_theirs() {
    for (is_fixed, rate) in each_schedule_and_rate() {
        let mut game = animated(is_fixed, rate);
        game.add(post(70.0));
        let fencer = Fencer::new(&mut game, STEADY);
        let combo = fencer.slash(Attack::new(1.0)).cancellable_after_hit(0.45..1.0).mark(0.9, 1);
        game.insert(fencer.knight, (combo, QueuedMove::new(fencer.slash(Attack::new(2.0)).tag(7).mark(0.1, 2))));
        let played = game.frames(rate);
        assert_eq!(played.hits.iter().map(|hit| hit.damage).collect::<Vec<_>>(), [1.0, 2.0]);
        let [mark] = played.marks[..] else { panic!("{:?}", played.marks) };
        assert!((mark.entity, mark.tag) == (fencer.knight, 2) && (mark.time - 0.55).abs() < 1e-3, "{mark:?}");
        assert_eq!(
            (game.get::<Move>(fencer.knight).map(|it| it.tag), game.get::<QueuedMove>(fencer.knight)),
            (Some(7), None)
        );
    }
}

#[test]
fn a_clip_that_cannot_be_played_says_why_and_a_changed_one_is_baked_anew() {
    let mut game = animated(false, 60);
    let other = turning(&mut game, target("tail"), STEADY);
    let broken = turning(&mut game, target("arm"), &[(0.0, 0.0), (1.0, f32::NAN)]);
    for (clip, words) in [(other, "animates no entity"), (broken, "not finite"), (Handle::default(), "has not loaded")]
    {
        let fencer = Fencer::new(&mut game, STEADY);
        game.insert(fencer.knight, Move::of(clip));
        game.frames(2).assert_warns_once(&[words]);
        assert!(game.get::<Move>(fencer.knight).is_none());
    }

    let (fencer, near) = (Fencer::new(&mut game, STEADY), game.add(post(-70.0)));
    game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
    assert_eq!(game.frames(61).hits, []);
    let backwards = turning(&mut game, target("arm"), &[(0.0, 0.0), (0.5, -90.0)]);
    let mut clips = game.resource_mut::<Assets<AnimationClip>>();
    let backwards = clips.get(&backwards).unwrap().clone();
    clips.insert(&fencer.clip, backwards).unwrap();
    game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
    assert_eq!(game.frames(61).victims(), [near]);
}

#[test]
fn a_cloned_fighter_strikes_with_his_own_sword_however_deep_it_is() {
    let mut game = animated(false, 60);
    let fencer = Fencer::new(&mut game, STEADY);
    game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
    let clone = game.entity_mut(fencer.knight).clone_and_spawn_with_opt_out(|it| _ = it.linked_cloning(true));
    game.put(fencer.knight, 50.0, 0.0, 0.0);
    game.add(post(70.0));
    let hits = game.frames(60).hits;
    assert_eq!(hits.iter().map(|hit| [hit.owner, hit.weapon]).collect::<Vec<_>>(), [[clone, family(&game, clone)[2]]]);
}

#[test]
fn a_fighter_who_is_despawned_in_or_after_a_move_leaves_nothing_behind() {
    for (is_fixed, frames) in [(false, 20), (true, 20), (false, 70), (true, 70)] {
        let mut game = animated(is_fixed, 60);
        let fencer = Fencer::new(&mut game, STEADY);
        game.insert(fencer.knight, (fencer.slash(Attack::new(1.0)).fade(0.5), QueuedMove::new(Move::new(0.1))));
        game.frames(frames);
        game.despawn(fencer.knight);
        game.frames(3).assert_quiet();
        assert_eq!(game.ask(|it| it.stats().actors), 0);
    }
}

#[test]
fn a_move_with_no_clip_that_cuts_one_short_leaves_the_sword_where_it_was() {
    for (is_fixed, rate) in each_schedule_and_rate() {
        let mut game = animated(is_fixed, rate);
        let fencer = Fencer::new(&mut game, STEADY);
        game.insert(
            fencer.knight,
            (Move::of(fencer.clip.clone()).cancellable(0.41..1.0), QueuedMove::new(Move::new(5.0))),
        );
        game.frames(rate);
        assert!((fencer.drawn(&game) - 73.8).abs() < 0.1 && fencer.is_as_drawn(&mut game), "{is_fixed} at {rate}");
    }
}

#[test]
fn a_figure_cut_out_of_sprites_swings_in_the_plane_whatever_their_order_and_its_facing() {
    for side in [1.0, -1.0] {
        let mut game = animated(false, 5);
        let fencer = Fencer::new(&mut game, STEADY);
        game.insert(fencer.knight, at(0.0, 0.0, 3.0).with_scale(Vec3::new(2.0 * side, 2.0, 1.0)));
        game.put(fencer.arm, 5.0, 0.0, 0.5);
        game.insert(fencer.sword, Hitbox::new(Rectangle::new(20.0, 1.0), WEAPON).at_2d(Vec2::X * 10.0));
        let mut clip = AnimationClip::default();
        add_turns(
            &mut clip,
            target("arm"),
            [(0.0, 0.0), (0.3, 0.0), (0.34, 1.0), (0.38, 0.0)].map(|(at, it)| (at, Quat::from_rotation_z(it))),
        );
        let clip = game.resource_mut::<Assets<AnimationClip>>().add(clip);
        let [near, _] = [side, -side]
            .map(|it| game.add((at(35.0 * it, 25.0, -8.0), Hitbox::new(Circle::new(1.0), ENEMY), Hurtable::default())));
        game.insert(fencer.knight, Move::of(clip).window(0.0..0.38, fencer.sword, Attack::new(1.0)));
        let played = game.frames(3);
        assert_eq!((played.victims(), played.warnings), (vec![near], vec![]));
    }
}

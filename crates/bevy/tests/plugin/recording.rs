//! Why a swing missed, and recordings.

use std::io::Read;

use bevy_hitmask::hitmask::{Error, MissCause};

use crate::fencer::*;
use crate::game::*;

fn recorded(is_fixed: bool, rate: u32) -> Game {
    let plugin = if is_fixed { HitmaskPlugin::new(FixedPostUpdate) } else { HitmaskPlugin::default() };
    Game::build(plugin.report(WEAPON, ENEMY).record(Recorder::last(10.0)), MODELS, AnimationPlugin).at_rate(rate)
}

fn recorded_json(game: &mut Game) -> String {
    let (recording, mut json) = (game.ask(|hits| hits.recording(&[(ENEMY, "enemies")])).unwrap(), String::new());
    let packed = recording.as_bytes().strip_prefix(b"hitmask recording 1\n").unwrap();
    flate2::read::GzDecoder::new(packed).read_to_string(&mut json).unwrap();
    json
}

/// A ball whose middle is at this angle from the origin, and so far from it.
fn ball(degrees: f32, reach: f32) -> (Hitbox, Transform) {
    let place = Quat::from_rotation_y(degrees.to_radians()) * Vec3::X * reach;
    (Hitbox::new(Sphere::new(0.1), ENEMY), Transform::from_translation(place))
}

#[test]
fn a_slash_says_why_it_missed_each_entity_at_any_frame_rate() {
    for (is_fixed, rate) in each_schedule_and_rate() {
        let mut game = recorded(is_fixed, rate);
        let fencer = Fencer::new(&mut game, STEADY);
        let [far, early, hit] = [(72.0, 2.14), (20.0, 1.0), (72.0, 1.0)]
            .map(|(degrees, reach)| game.add((ball(degrees, reach), Hurtable::health(10.0))));
        let [dodger, prop] = [(); 2].map(|()| game.add(Transform::IDENTITY));
        game.insert(dodger, (Hurtable::health(10.0), Move::new(9.0).invulnerable(0.0..9.0)));
        let [dodgers_head, _] = [dodger, prop].map(|parent| game.add((ball(72.0, 1.5), ChildOf(parent))));
        game.frames(3);
        game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
        assert_eq!(game.frames(rate).victims(), [hit]);
        game.despawn(early);
        game.frames(3);

        use MissCause::*;
        for swinger in [fencer.knight, fencer.sword] {
            let targets = [far, early, hit, dodger, dodgers_head, prop];
            let misses = game.ask(move |hits| targets.map(|target| hits.why_missed(swinger, target).unwrap()));
            let causes = misses.each_ref().map(|miss| miss.cause);
            assert_eq!(causes, [Short, WindUp, AlreadyHit, Invulnerable, Invulnerable, NoVictim], "{is_fixed} {rate}");
            assert_eq!(misses[0].to_string(), "it fell short of the target by 4 cm at 0.40 s");
        }
    }
}

#[test]
fn entities_that_the_plugin_does_not_know_have_an_answer_too() {
    let mut game = recorded(false, 60);
    let (stranger, blast) = (game.add(Transform::IDENTITY), game.add((arrow(), Attack::new(1.0))));
    game.frames(2);
    let causes =
        game.ask(move |hits| [(stranger, blast), (blast, stranger)].map(|(a, b)| hits.why_missed(a, b).unwrap().cause));
    assert_eq!(causes, [MissCause::NoSwing, MissCause::NoHurtbox]);
}

#[test]
fn asking_a_plugin_that_does_not_record_is_an_error() {
    let mut game = Game::new();
    let blast = game.add((arrow(), Attack::new(1.0)));
    game.frame();
    assert_eq!(game.ask(move |hits| hits.why_missed(blast, blast)), Err(Error::NothingRecorded));
    assert_eq!(game.ask(|hits| hits.recording(&[])), Err(Error::NothingRecorded));
}

#[test]
fn a_recording_has_the_names_of_entities_that_are_gone_and_of_the_groups() {
    let mut game = recorded(false, 60);
    let [troll, imp] = ["Troll", "Imp"].map(|name| game.add((enemy(), Name::new(name))));
    game.frames(2);
    game.despawn(imp);
    game.insert(troll, Name::new("Angry troll"));
    game.frames(3);

    let json = recorded_json(&mut game);
    assert!(["\"Angry troll\"", "\"Imp\"", "\"enemies\""].iter().all(|name| json.contains(name)), "{json}");
}

#[test]
fn a_recording_calls_a_move_after_the_path_of_its_clip() {
    let mut game = recorded(false, 60);
    let mut fencer = Fencer::new(&mut game, STEADY);
    let clip = game.resource::<Assets<AnimationClip>>().get(&fencer.clip).unwrap().clone();
    // Nothing here loads animations, so the clip is put where a loader would put it.
    fencer.clip = game.resource::<AssetServer>().load("knight.glb#Animation3");
    game.resource_mut::<Assets<AnimationClip>>().insert(&fencer.clip, clip).unwrap();
    game.insert(fencer.knight, fencer.slash(Attack::new(1.0)));
    game.frames(9);

    // Once for the clip, and once for the move.
    assert_eq!(recorded_json(&mut game).matches("\"knight.glb#Animation3\"").count(), 2);
}

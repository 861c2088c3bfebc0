//! What a recording says of a fight.

use hitmask_physics::rapier3d::prelude::SharedShape;
use hitmask_physics::{Query, Vec2};

use crate::*;

fn name_of<'a>(content: &'a Value, actor: &Value) -> &'a str {
    content["actors"][actor.as_u64().unwrap() as usize]["name"].as_str().unwrap()
}

#[test]
fn the_timeline_has_each_fighters_bars_at_their_instants() {
    let content = bout().content();
    let bar = |bar: &Value| {
        let kind = bar["name"].as_str().or(bar["kind"].as_str()).unwrap();
        format!("{} {kind} {}..{}", name_of(&content, &bar["actor"]), rounded(&bar["from"]), rounded(&bar["until"]))
    };
    let mut bars: Vec<String> = list(&content["bars"]).iter().map(bar).collect();
    bars.sort();
    let expected = [
        "boxer 0 Punch 0..11",
        "boxer 0 hitStop 3.5..4.5",
        "boxer 0 parry 9..10.5",
        "boxer 1 hitStop 3.5..4.5",
        "boxer 1 invulnerable 7..8",
        "boxer 1 stun 3.5..7",
        "boxer 2 Punch 0..10",
        "boxer 2 parry 8..9.5",
    ];
    assert_eq!(bars, expected);
    let healths = list(&content["healths"]);
    assert_eq!((healths.len(), rounded(&healths[4]["at"]), rounded(&healths[4]["health"])), (5, 4.0, 20.0));
}

#[test]
fn a_swing_has_its_hit_or_else_its_nearest_miss() {
    let content = bout().content();
    let [landed, missed] = list(&content["swings"]) else { panic!("{}", content["swings"]) };
    let spans =
        [landed, missed].map(|it| (name_of(&content, &it["actor"]), rounded(&it["from"]), rounded(&it["until"])));
    assert_eq!(spans, [("boxer 0", 1.0, 6.0), ("boxer 2", 1.0, 5.0)]);

    let ([hit], []) = (list(&landed["hits"]), list(&landed["misses"])) else { panic!("{landed}") };
    assert_eq!(
        (name_of(&content, &hit["victim"]), rounded(&hit["at"]), rounded(&hit["point"][0])),
        ("boxer 1", 3.5, 0.8)
    );
    let ([], [miss]) = (list(&missed["hits"]), list(&missed["misses"])) else { panic!("{missed}") };
    assert_eq!(name_of(&content, &miss["target"]), "boxer 3");
    assert_eq!(miss["sentence"], "it fell short of the target's \"Torso\" by 10 cm at 0.50 s");

    let touch = &content["touches"][0];
    assert_eq!((rounded(&touch["from"]), touch["until"].is_null()), (3.5, false));
}

#[test]
fn a_death_lasts_from_the_blow_to_the_end() {
    let mut ring = Ring::new(&[0.0, 1.1], Recorder::last(10.0));
    ring.punch(0, Attack::new(99.0));
    ring.steps(20);
    let content = ring.content();
    let deaths: Vec<_> = list(&content["bars"]).iter().filter(|bar| bar["kind"] == "dead").collect();
    assert_eq!(
        deaths.iter().map(|it| [rounded(&it["from"]), rounded(&it["until"])]).collect::<Vec<_>>(),
        [[3.5, 20.0]]
    );
}

#[test]
fn what_is_alike_is_stored_once_and_what_rides_or_rests_has_no_keys_of_its_own() {
    let content = bout().content();
    assert_eq!(["shapes", "trees", "clips"].map(|it| list(&content[it]).len()), [2, 1, 1]);
    for volume in list(&content["volumes"]).iter().skip(1).step_by(2) {
        assert!(list(&volume["states"]).last().unwrap()["hangsFrom"].is_object());
        assert!(floats(&volume["frame"]["position"]["times"]).iter().all(|&instant| instant <= 1.0), "{volume}");
    }
}

#[test]
fn a_clips_time_holds_through_a_hit_stop() {
    let play = &bout().content()["volumes"][0]["play"];
    let keys: Vec<_> = floats(&play["instants"]).into_iter().zip(floats(&play["times"])).collect();
    let held: Vec<f32> =
        keys.iter().filter(|key| (key.1 - 0.35).abs() < 1e-3).map(|key| (key.0 * 10.0).round()).collect();
    assert_eq!((held.first(), held.last()), (Some(&35.0), Some(&45.0)), "{keys:?}");
}

#[test]
fn a_rewound_shot_has_its_line_its_lag_and_its_hit_once() {
    let mut ring = Ring::new(&[0.0, 5.0], Recorder::last(10.0));
    let [[shooter, _], [runner, _]] = ring.boxers[..] else { unreachable!() };
    ring.world.record_history(BODY, 9);
    ring.world.set_velocity(runner, Vec3::Z * 10.0).unwrap();
    ring.steps(6);
    for (time, deals) in [(2.0, true), (2.1, false), (2.5, false)] {
        let ray = Query::ray(Vec3::Z * 2.0, Vec3::X, 50.0, BODY).ignoring(shooter);
        let met = ring.world.past(time).unwrap().search(&ray).nearest().unwrap();
        deals.then(|| ring.combat.deal(&ring.world, shooter, Attack::new(1.0), &met, |_| Verdict::Land).unwrap());
    }
    let content = ring.content();
    let told = |it: &Value| (rounded(&it["lag"]), rounded(&it["shot"]["end"][0]), it["hits"][0]["outcome"].clone());
    let shots: Vec<_> = list(&content["swings"]).iter().map(told).collect();
    assert_eq!(shots, [(4.0, 4.7, json!("hurt")), (3.9, 4.72, json!("met")), (3.5, 50.0, Value::Null)]);
    assert_eq!(content["swings"][2]["misses"][0]["sentence"], "it missed the target's \"Torso\" by 20 cm");
}

#[test]
fn every_kind_of_shape_has_a_surface_that_reaches_as_far_as_it_does() {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::new(1.0, 2.0), Vec2::new(0.5, 0.5), Vec2::Y];
    let shapes = [
        (SharedShape::cylinder(2.0, 0.5).into(), 2.0),
        (SharedShape::round_cone(1.5, 0.5, 0.5).into(), 2.0),
        (SharedShape::convex_hull(&[Vec3::ZERO, Vec3::X, Vec3::Y * 2.0, Vec3::Z]).unwrap().into(), 2.0),
        (SharedShape::voxels_from_points(Vec3::ONE, &[Vec3::splat(1.5)]).into(), 2.0),
        (Shape::mesh([Vec3::ZERO, Vec3::X, Vec3::Y * 2.0], [[0, 1, 2]]), 2.0),
        (Shape::polygon(corners), 2.0),
        (Shape::polygon(&corners[..3]), 2.0),
        (Shape::chain(corners), 2.0),
        (Shape::tiles(Vec2::splat(0.5), [[0, 0], [3, 3]]), 2.0),
    ];
    for (shape, top) in shapes {
        let mut ring = Ring::new(&[], Recorder::last(1.0));
        ring.world.spawn(Actor::fixed().volume(Volume::new(Shape::clone(&shape), WALL))).unwrap();
        ring.steps(1);
        let content = ring.content();
        let stored = &content["shapes"][0];
        let points = floats(stored.get("vertices").unwrap_or(&stored["points"]));
        let highest = points.iter().skip(1).step_by(3).copied().fold(f32::MIN, f32::max);
        assert!((highest - top).abs() < 1e-3 && content["isFlat"] == shape.is_2d(), "{highest} for {shape:?}");
    }
}

#[test]
fn a_rollback_leaves_the_recording_of_a_game_that_had_none() {
    let mut ring = Ring::new(&[0.0, 1.1, 10.0, 11.5], Recorder::last(10.0));
    ring.punch(0, Attack::new(10.0).hit_stop(0.1));
    ring.punch(2, Attack::new(10.0));
    for _ in 0..12 {
        ring.steps(1);
        let saved = (ring.world.snapshot(), ring.combat.clone());
        ring.world.despawn(ring.boxers[3][1]).unwrap();
        ring.world.attach(ring.boxers[0][1], ring.boxers[2][0], Vec3::Y).unwrap();
        ring.steps(3);
        ring.world.restore(&saved.0);
        ring.combat = saved.1;
    }
    assert_eq!(ring.content(), bout().content());
}

#[test]
fn a_snapshot_whose_step_has_been_played_again_since_keeps_the_recording() {
    let mut ring = Ring::new(&[0.0, 1.1, 10.0, 11.5], Recorder::last(10.0));
    ring.punch(0, Attack::new(10.0).hit_stop(0.1));
    ring.punch(2, Attack::new(10.0));
    let mut saves = Vec::new();
    for step in 1..=12 {
        ring.steps(1);
        saves.push((ring.world.snapshot(), ring.combat.clone()));
        if step > 3 {
            ring.world.restore(&saves[step - 4].0);
            ring.combat = saves[step - 4].1.clone();
            ring.steps(3);
        }
    }
    assert_eq!(ring.content(), bout().content());
}

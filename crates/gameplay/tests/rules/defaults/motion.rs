//! A move is one motion, which every hit, mask and query sees.

use hitmask_gameplay::Cue;
use hitmask_physics::{Error, Pose3};

use super::*;

/// A ball of 0.1 m that goes out to a place and back in a fifteenth of a second.
fn darting(to: Vec3) -> (VolumeTree, Clip) {
    let tree = balls([("Head", x(0.0), 0.1)]);
    let keys = [(0.0, x(0.0)), (1.0 / 30.0, to), (1.0 / 15.0, x(0.0))];
    let clip = Clip::builder(&tree).keys(tree.find("Head").unwrap(), keys).duration(1.0).build().unwrap();
    (tree, clip)
}

/// Plays a second in which the victim's move is posed by its clip, or else by the game from that clip.
fn dart(bout: &mut Bout, victim: ActorId, clip: &Clip, is_posed_by_game: bool) -> Vec<Hit> {
    bout.begin(victim, &if is_posed_by_game { Move::new(1.0) } else { Move::of(clip) });
    let animate = |cue: Cue, poses: &mut Vec<Pose3>| clip.sample(cue.time, poses);
    let (dt, rate, Fight { world, combat }) = (bout.dt(), bout.rate, &mut **bout);
    let frame = |_| {
        combat.prepare(world, dt, animate).unwrap();
        world.step(dt).unwrap();
        combat.update(world).unwrap()
    };
    (0..rate).flat_map(frame).collect()
}

#[test]
fn one_who_lunges_into_a_slow_fist_and_draws_back_within_a_step_is_hit() {
    for (mut bout, by_game) in [false, true].into_iter().flat_map(|it| bouts().map(move |bout| (bout, it))) {
        let (tree, clip) = darting(x(0.3));
        let (victim, boxer) = bout.both(|it| it.figure(x(0.0), &tree, healthy()), |it| it.boxer(x(1.0), healthy()));
        let (held_out, Fight { world, combat }) = (boxer.reaching([(0.0, -0.62)]), &mut *bout);
        combat.play(world, boxer.actor, &held_out.window(0.0..1.0, boxer.fist, Attack::new(1.0)), 0.25).unwrap();
        assert_eq!(struck(&dart(&mut bout, victim, &clip, by_game)), [("Head", 20)]);
    }
}

#[test]
fn one_who_ducks_within_a_step_avoids_an_arrow() {
    for (mut bout, by_game) in [false, true].into_iter().flat_map(|it| bouts().map(move |bout| (bout, it))) {
        let (tree, clip) = darting(Vec3::NEG_Y * 0.3);
        let arrow = |it: &mut Bout| it.ball(x(-2.0), x(60.0), 0.01, Attack::new(1.0));
        let (victim, _) = bout.both(|it| it.figure(x(0.0), &tree, healthy()), arrow);
        assert_eq!(dart(&mut bout, victim, &clip, by_game), []);
    }
}

#[test]
fn the_past_has_a_part_where_its_move_put_it_within_a_step() {
    for (mut bout, by_game) in [false, true].into_iter().flat_map(|it| bouts().map(move |bout| (bout, it))) {
        let (tree, clip) = darting(x(0.5));
        bout.world.record_history(BODY, 150);
        let victim = bout.figure(x(0.0), &tree, healthy());
        dart(&mut bout, victim, &clip, by_game);
        let shot = Query::ray(Vec3::new(0.5, 0.0, -5.0), Vec3::Z, 50.0, BODY);
        assert!(bout.world.past(f64::from(bout.rate) / 30.0).unwrap().search(&shot).any().unwrap());
    }
}

#[test]
fn two_combats_on_one_world_each_land_their_own_hits() {
    for mut bout in bouts() {
        let (red, blue) = bout.boxers(healthy());
        let (dt, rate, Fight { world, combat }) = (bout.dt(), bout.rate, &mut *bout);
        let mut other = Combat::new(world);
        other.add_victim(world, red.actor, healthy()).unwrap();
        combat.play(world, red.actor, &red.punch(0.1, 1.0, Attack::new(1.0)), 1.0).unwrap();
        other.play(world, blue.actor, &blue.punch(0.15, -1.0, Attack::new(1.0)), 1.0).unwrap();
        let (mut mine, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..rate {
            other.prepare(world, dt, |_, _| {}).unwrap();
            mine.extend(combat.step(world, dt, land).unwrap());
            theirs.extend(other.update(world).unwrap());
        }
        assert_eq!([struck(&mine), struck(&theirs)], [[("Torso", 220)], [("Torso", 270)]]);
    }
}

#[test]
fn a_move_whose_clip_fits_none_of_the_actors_trees_is_refused() {
    let mut bout = bouts().next().unwrap();
    let (boxer, ball) = (bout.boxer(x(0.0), healthy()), bout.enemy(x(2.0)));
    let (played, Fight { world, combat }) = (Move::of(&darting(x(1.0)).1), &mut *bout);
    let before = combat.clone();
    assert!(matches!(combat.play(world, boxer.actor, &played, 1.0), Err(Error::ClipDoesNotFit { .. })));
    assert_eq!(combat.play(world, ball, &played, 1.0), Err(Error::NothingToPose(ball)));
    assert_eq!(*combat, before);
}

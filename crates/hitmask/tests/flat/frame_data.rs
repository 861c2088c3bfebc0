//! Boxes for each frame: what masks, queries, the past and combat make of them.

use hitmask::prelude::*;
use hitmask::{
    BoxKind, Boxes, Error, Facing, FrameData, FrameRate, HitOutcome, Move, Projectile, Query, Reaction, Shape, Vec2,
    Verdict,
};

use crate::{DT, FPS, HIT, HURT, PUSH, arena, fight, put, xy};

fn standing() -> Boxes {
    Boxes::new().hurt(xy(-10, 0), xy(10, 40)).hurt(xy(-5, 40), xy(5, 50)).named("Head").push(xy(-8, 0), xy(8, 40))
}

/// The jab strikes in frames 3 and 4, high and then low, and again in frame 6.
fn boxer() -> FrameData {
    let fist = |y: i32| standing().hit(xy(10, y), xy(40, y + 4));
    let jab = vec![(3, standing()), (1, fist(44)), (1, fist(20)), (1, standing()), (1, fist(20)), (5, standing())];
    FrameData::new(FPS, [("idle", vec![(2, standing().sprite(70)), (1, standing().sprite(71))]), ("jab", jab)]).unwrap()
}

struct Bout {
    world: HitWorld,
    combat: Combat,
    fighters: [ActorId; 2],
}

/// Two who face each other from so far apart.
fn bout(data: &FrameData, apart: f32) -> Bout {
    let mut world = arena();
    let mut combat = Combat::new(&world);
    let fighters = [(0.0, Facing::Right), (apart, Facing::Left)].map(|(x, facing)| {
        let (actor, _) = world.spawn_with(Actor::kinematic().at(xy(x, 0)), data.volumes(HURT, HIT, PUSH)).unwrap();
        world.set_facing(actor, facing).unwrap();
        combat.add_victim(&world, actor, Victim::new(HitState::new()).part("Head", PartRule::multiplier(2.0))).unwrap();
        actor
    });
    Bout { world, combat, fighters }
}

fn jab(attacks: impl IntoIterator<Item = Attack>) -> Move {
    Move::of(boxer().clip("jab").unwrap()).striking(attacks)
}

#[test]
fn each_unbroken_run_of_hit_boxes_is_one_swing_with_its_own_attack() {
    let Bout { mut world, mut combat, fighters: [me, _] } = bout(&boxer(), 40.0);
    combat.queue(&world, me, &jab([Attack::new(1.0), Attack::new(5.0)]), 1.0).unwrap();
    let hits =
        fight(&mut world, &mut combat, 20).into_iter().map(|(frame, hit)| (frame, hit.part.unwrap(), hit.damage));
    assert_eq!(hits.collect::<Vec<_>>(), [(3, "Head".into(), 2.0), (6, "hurt".into(), 5.0)]);
}

#[test]
fn boxes_that_abut_do_not_hit_and_a_pixel_more_does() {
    for (apart, hits) in [(50.0, 0), (49.0, 2)] {
        let Bout { mut world, mut combat, fighters: [me, _] } = bout(&boxer(), apart);
        combat.queue(&world, me, &jab([Attack::new(1.0)]), 1.0).unwrap();
        assert_eq!(fight(&mut world, &mut combat, 20).len(), hits);
    }
}

#[test]
fn masks_queries_the_past_and_the_sprite_have_the_frame_that_a_step_played_for_as_long_as_a_clip_loops() {
    let (data, mut world) = (boxer(), arena());
    let mut poller = Poller::new(&world);
    world.record_history(HIT, 5);
    let (me, _) = world.spawn_with(Actor::kinematic(), data.volumes(HURT, HIT, PUSH)).unwrap();
    // Only a box that slid from high to low would touch the second.
    let [low, between] = [22, 34].map(|y| put(&mut world, xy(30, y), Volume::circle(1.0, HURT)));
    world.play(me, data.clip("jab").unwrap()).unwrap();
    let ray = Query::ray(xy(30, 99), Vec2::NEG_Y, 99.0, HIT);
    for step in 0..12_000u32 {
        world.step(DT).unwrap();
        let (frame, polled) = ((step % 12) as usize, poller.poll());
        let top = [None, None, None, Some(48.0), Some(24.0), None, Some(24.0), None, None, None, None, None];
        assert_eq!(world.sprite(me), Some([0, 0, 0, 1, 2, 3, 4, 5, 5, 5, 5, 5][frame]), "in step {step}");
        assert_eq!(polled.hits(low).touching(HIT), top[frame] == Some(24.0), "in step {step}");
        assert_eq!(polled.hits(low).entered(HIT), top[frame] == Some(24.0), "in step {step}");
        assert!(!polled.hits(between).entered(HIT));
        assert_eq!(world.search(&ray).nearest().unwrap().map(|hit| hit.contact.point.y.round()), top[frame]);
        let then = world.past(f64::from(step.max(1))).unwrap().search(&ray).nearest().unwrap();
        assert_eq!(then.map(|hit| hit.contact.point.y.round()), top[(frame + 11) % 12], "in step {step}");
    }
}

#[test]
fn a_fighters_own_motion_is_swept_in_3d_too() {
    let body = Boxes::new().hurt(Vec3::splat(-0.3), Vec3::splat(0.3));
    let kick = body.clone().shape(BoxKind::Hit, Vec3::Z * 0.5, Shape::capsule(0.1, 0.1)).moving(Vec3::Z * 9.0);
    let data = FrameData::new(FPS, [("idle", [(1, body)]), ("kick", [(1, kick)])]).unwrap();
    let Bout { mut world, mut combat, fighters: [me, other] } = bout(&data, 0.0);
    world.teleport(other, Vec3::Z * 5.4).unwrap();
    combat.queue(&world, me, &Move::of(data.clip("kick").unwrap()).striking([Attack::new(1.0)]), 1.0).unwrap();
    let hits = fight(&mut world, &mut combat, 3);
    assert!(matches!(&hits[..], [(0, hit)] if (hit.time / f64::from(DT) - 0.5).abs() < 1e-3), "{hits:?}");
}

#[test]
fn hit_boxes_and_push_boxes_are_never_hurt_though_they_clash_or_are_reported() {
    let Bout { mut world, mut combat, fighters } = bout(&boxer(), 70.0);
    world.report(HIT, HIT | PUSH);
    combat.report_clashes(true);
    fighters.into_iter().for_each(|it| combat.queue(&world, it, &jab([Attack::new(1.0)]), 1.0).unwrap());
    let hits = fight(&mut world, &mut combat, 5);
    assert_eq!(
        hits.iter().map(|(frame, hit)| (*frame, hit.outcome)).collect::<Vec<_>>(),
        [(3, HitOutcome::Clashed); 2]
    );
    let shot = Query::ray(xy(0, 22), Vec2::X, 99.0, HURT | HIT | PUSH);
    let hits = combat.shoot(&world, fighters[0], shot, Attack::new(1.0), |_| Verdict::Land).unwrap();
    assert_eq!(hits[0].contact.map(|it| it.point.x.round()), Some(60.0));
}

#[test]
fn the_advantage_that_a_move_tells_is_the_one_that_it_has() {
    for (stun, hit_stop) in [(3, 0), (6, 4), (11, 9)] {
        let blow = Attack::new(Damage::new(1.0).stunning_for(FPS.seconds(stun))).hit_stop(FPS.seconds(hit_stop));
        let (jab, Bout { mut world, mut combat, fighters }) = (jab([blow]), bout(&boxer(), 40.0));
        let frames = jab.frames(FPS).unwrap();
        assert_eq!((frames.startup, frames.active, frames.recovery), (3, 4, 5));
        combat.play(&world, fighters[0], &jab, 1.0).unwrap();
        let (mut hits, mut free_in) = (0, [None; 2]);
        for frame in 0..60 {
            hits += fight(&mut world, &mut combat, 1).len();
            for (actor, free_in) in fighters.into_iter().zip(&mut free_in).filter(|(_, it)| hits == 2 && it.is_none()) {
                *free_in = combat.playing(actor).filter(|it| it.tag == 7).map(|_| frame);
                combat.queue(&world, actor, &Move::new(9.0).tag(7), 1.0).unwrap();
            }
        }
        assert_eq!(frames.advantage, Some(free_in[1].unwrap() - free_in[0].unwrap()));
    }
    assert_eq!(jab([Attack::new(1.0)]).frames(FPS).unwrap().advantage, None);
    assert_eq!(Move::new(1.0).frames(FPS), None);
}

#[test]
fn a_fireball_that_arrives_within_a_frame_leaves_its_victim_on_whole_frames() {
    for from in [100.0, 103.0, 106.0, 109.0] {
        let Bout { mut world, mut combat, fighters: [me, other] } = bout(&boxer(), 300.0);
        let flinch = Move::of(boxer().clip("idle").unwrap());
        combat.set_reaction(&world, me, Reaction::Stun, &flinch).unwrap();
        let blow = Attack::new(Damage::new(1.0).stunning_for(FPS.seconds(5))).hit_stop(FPS.seconds(2));
        combat
            .fire(&mut world, other, Projectile::new(blow, HIT, 600.0).radius(0.5), xy(from + 1.0, 20), Vec2::NEG_X)
            .unwrap();
        assert!(matches!(fight(&mut world, &mut combat, 10)[..], [(9, _)]));
        world.teleport(other, xy(40, 0)).unwrap();
        combat.queue(&world, me, &jab([Attack::new(1.0)]), 1.0).unwrap();
        // It landed in frame 9. Then come 2 of hit stop, 5 of stun and 3 of start-up.
        let first = &fight(&mut world, &mut combat, 20)[0].1;
        assert!((first.time / f64::from(DT) - 19.0).abs() < 1e-3, "{first:?}");
    }
}

#[test]
fn a_weapon_follows_a_point_from_frame_to_frame() {
    let frames = [(1, standing().point("Hand", xy(9, 30))), (1, standing()), (1, standing().point("Hand", xy(20, 35)))];
    let Bout { mut world, fighters: [_, me], .. } = bout(&FrameData::new(FPS, [("wave", frames)]).unwrap(), 100.0);
    let (torch, body) = (world.spawn(Actor::kinematic()).unwrap(), world.volumes(me).next().unwrap());
    world.attach_to_node(torch, body, world.tree(body).unwrap().find("Hand").unwrap(), Vec2::ZERO).unwrap();
    let places = [(); 4].map(|()| world.step(DT).map(|()| world.pose_2d(torch).unwrap().translation).unwrap());
    assert_eq!(places, [xy(91, 30), xy(91, 30), xy(80, 35), xy(91, 30)]);
}

#[test]
fn a_trimmed_clip_keeps_its_frames_and_a_fade_is_a_cut() {
    let Bout { mut world, mut combat, fighters: [me, _] } = bout(&boxer(), 40.0);
    let late = boxer().clip("jab").unwrap().trimmed(FPS.span(2..6)).unwrap();
    combat.play(&world, me, &Move::of(&late).fade(0.5).striking([Attack::new(1.0)]), 1.0).unwrap();
    let frames = [(); 5].map(|()| (fight(&mut world, &mut combat, 1).len(), world.sprite(me).unwrap()));
    assert_eq!(frames, [(0, 0), (1, 1), (0, 2), (0, 3), (0, 70)]);
}

#[test]
fn bad_frame_data_is_refused_with_the_clip_and_the_cause() {
    let refusal =
        |rate, clips: Vec<(&str, Vec<(u32, Boxes)>)>| FrameData::new(FrameRate(rate), clips).unwrap_err().to_string();
    let one = |boxes| vec![("jab", vec![(1, boxes)])];
    let crowded = (0..2000).fold(Boxes::new(), |boxes, _| boxes.hurt(Vec2::ZERO, Vec2::ONE));
    for (error, cause) in [
        (refusal(0, one(standing())), "a frame rate must be from 1 to 1,000"),
        (refusal(60, vec![]), "the number of clips"),
        (refusal(60, vec![("jab", vec![(0, standing())])]), "clip \"jab\": its number of frames must be above zero"),
        (refusal(60, vec![("jab", vec![(u32::MAX, standing()); 2])]), "its length in seconds is over the limit of 600"),
        (refusal(60, [one(standing()), one(standing())].concat()), "clip \"jab\": another clip has the same name"),
        (refusal(60, one(standing().hit(Vec2::NAN, Vec2::ONE).named("Fist"))), "clip \"jab\": node \"Fist\""),
        (refusal(60, one(standing().point("Hand", Vec2::INFINITY))), "node \"Hand\""),
        (refusal(60, one(standing().moving(Vec2::NAN))), "its root motion is not finite"),
        (refusal(60, one(crowded)), "limit of 1024"),
        (boxer().clip("Jab").unwrap_err().to_string(), "no clip called \"Jab\", only [\"idle\", \"jab\"]"),
    ] {
        assert!(error.contains(cause), "{error}");
    }
    let mut world = arena();
    let ball = put(&mut world, Vec2::ZERO, Volume::circle(1.0, HURT));
    assert_eq!(world.play(ball, boxer().clip("jab").unwrap()), Err(Error::NothingToPose(ball)));
    assert!(world.add_volume(ball, Volume::circle(1.0, HURT).playing(boxer().clip("jab").unwrap())).is_err());
}

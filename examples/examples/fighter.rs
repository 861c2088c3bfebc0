//! A 2D fighting game in pixels and frames: a jab, a sweep, a block, a fireball and push boxes, under rollback.
//!
//! Ggrs's `SyncTestSession` goes back seven frames on every frame, plays them again, and fails if a checksum differs.

use std::f32::consts::PI;

use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};
use hitmask::prelude::*;
use hitmask::{
    Boxes, Error, Facing, FrameData, FrameRate, Guard, HitOutcome, Move, Projectile, Snapshot, Vec2, Verdict,
};

groups! { HURT = 0, HIT = 1, PUSH = 2, WALL = 3 }

const FPS: FrameRate = FrameRate(60);
const MOVES: [&str; 4] = ["jab", "sweep", "block", "fireball"];

struct Netcode;

impl Config for Netcode {
    /// The place of a move among [`MOVES`]. With none, the player walks forwards.
    type Input = Option<u8>;
    type InputPredictor = PredictRepeatLast;
    type State = (Snapshot, Combat);
    type Address = ();
}

/// The origin is between his feet, and he faces right.
fn boxer() -> Result<(FrameData, [Move; 4]), Error> {
    let at = Vec2::new;
    let standing = Boxes::new().hurt(at(-12.0, 0.0), at(12.0, 60.0)).push(at(-14.0, 0.0), at(14.0, 50.0));
    let crouching = Boxes::new().hurt(at(-14.0, 0.0), at(18.0, 32.0)).push(at(-14.0, 0.0), at(14.0, 30.0));
    let (fist, foot) =
        (standing.clone().hit(at(12.0, 42.0), at(44.0, 50.0)), crouching.clone().hit(at(18.0, 0.0), at(56.0, 10.0)));
    let data = FrameData::new(
        FPS,
        [
            ("idle", vec![(1, standing.clone())]),
            ("jab", vec![(3, standing.clone()), (2, fist), (7, standing.clone())]),
            ("sweep", vec![(7, crouching.clone().moving(at(7.0, 0.0))), (3, foot), (18, crouching)]),
            ("block", vec![(20, standing.clone())]),
            ("fireball", vec![(36, standing)]),
        ],
    )?;
    let blow = |damage, stun| Attack::new(Damage::new(damage).stunning_for(FPS.seconds(stun))).hit_stop(FPS.seconds(6));
    let fireball = Projectile::new(blow(8.0, 16).tag(3), HIT, 240.0).radius(8.0).stopped_by(WALL);
    let moves = [
        Move::of(data.clip("jab")?).striking([blow(4.0, 12).tag(0)]),
        Move::of(data.clip("sweep")?).striking([blow(10.0, 24).tag(1)]),
        Move::of(data.clip("block")?).guard(FPS.span(0..18), Guard::block(PI)),
        Move::of(data.clip("fireball")?).fires(FPS.seconds(12), fireball, at(20.0, 44.0), Vec2::X),
    ];
    Ok((data, moves))
}

/// Before a step: a player who is free faces the other, and starts a move or walks.
fn act(world: &mut HitWorld, combat: &mut Combat, [me, other]: [ActorId; 2], next: Option<&Move>) -> Result<(), Error> {
    let [here, there] = [me, other].map(|it| world.pose_2d(it).unwrap_or_default().translation);
    let is_free = combat.playing(me).is_none() && combat.state(me).is_some_and(|it| it.phase() == HitPhase::Idle);
    if is_free {
        world.set_facing(me, if there.x < here.x { Facing::Left } else { Facing::Right })?;
    }
    match next {
        Some(next) => combat.queue(world, me, next, 1.0),
        None if is_free => world.move_to(me, here + Vec2::X * 2f32.copysign(there.x - here.x)),
        None => Ok(()),
    }
}

/// After a step: parts the two, and gives how far apart they then are.
fn part(world: &mut HitWorld, players: [ActorId; 2]) -> Result<f32, Error> {
    let (distances, mut places) = (world.push_apart(players, Vec2::X, PUSH, WALL)?, [Vec2::ZERO; 2]);
    for ((player, distance), place) in players.into_iter().zip(distances).zip(&mut places) {
        *place = world.pose_2d(player).unwrap_or_default().translation + Vec2::X * distance;
        world.teleport(player, *place)?;
    }
    Ok(places[1].x - places[0].x)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ((data, moves), mut world) = (boxer()?, HitWorld::inline());
    world.report(HIT, HURT);
    let stage = (-11..11).map(|x| [x, -1]).chain((0..9).flat_map(|y| [[-11, y], [10, y]]));
    world.spawn(Actor::fixed().volume(Volume::new(hitmask::Shape::tiles(Vec2::splat(16.0), stage), WALL)))?;
    let (mut combat, mut players) = (Combat::new(&world), Vec::new());
    for x in [-146.0, 40.0] {
        players.push(world.spawn_with(Actor::kinematic().at(Vec2::X * x), data.volumes(HURT, HIT, PUSH))?.0);
        combat.add_victim(&world, players[players.len() - 1], HitState::new().with_health(999.0)?)?;
    }
    let players = [players[0], players[1]];
    for (name, frames) in MOVES.iter().zip(&moves).filter_map(|(name, it)| Some((name, it.frames(FPS)?))) {
        println!("{name}: {frames:?}");
    }

    let mut session = SessionBuilder::<Netcode>::new().with_check_distance(7).start_synctest_session()?;
    let (mut landed, mut newest) = ([0; MOVES.len()], 0);
    for frame in 0..1200u32 {
        for (player, period) in [(0, 31), (1, 43)] {
            session.add_local_input(player, (frame % period == 0).then_some((frame / period % 4) as u8))?;
        }
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = u128::from(world.checksum()) << 64 | u128::from(combat.checksum());
                    cell.save(frame, Some((world.snapshot(), combat.clone())), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let (snapshot, saved) = cell.load().ok_or("ggrs asked for a frame that was never saved")?;
                    world.restore(&snapshot);
                    combat = saved;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    for (side, (input, _)) in inputs.into_iter().enumerate() {
                        let next = input.map(|place| &moves[usize::from(place)]);
                        act(&mut world, &mut combat, [players[side], players[1 - side]], next)?;
                    }
                    let hits = combat.step(&mut world, FPS.seconds(1), |_| Verdict::Land)?;
                    assert!(part(&mut world, players)? > 27.99, "their push boxes overlap");
                    // A frame that is played again has been shown already.
                    for hit in hits.iter().filter(|_| world.step_count() > newest) {
                        landed[if hit.outcome == HitOutcome::Blocked { 2 } else { hit.tag as usize }] += 1;
                    }
                    newest = newest.max(world.step_count());
                }
            }
        }
    }
    println!("1200 frames in sync: {:?}", MOVES.iter().zip(landed).collect::<Vec<_>>());
    assert!(landed.iter().all(|&count| count > 0));
    Ok(())
}

//! Random exchanges between two fighters with random frame data, beside the integer `model`.
//!
//! They walk, jump, flip, dodge, block, flinch and trade, anywhere in a level that is 100,000 pixels wide. In every
//! frame the hits, the sprites and the stuns must be the same. `EXCHANGES` asks for a longer run, and `EXCHANGE_SEED`
//! for one.

mod model;

use std::f32::consts::TAU;

use fastrand::Rng;
use hitmask::prelude::*;
use hitmask::{Boxes, Facing, FrameData, Guard, HitOutcome, Move, Reaction, Verdict};

use crate::{DT, FPS, HIT, HURT, PUSH, arena, asked, xy};
use model::{Action, Fighter, Input, Kit, Picture, Rectangle, Seen, play_frame};

const FRAMES: usize = 48;

/// On a coarse grid, so that many boxes abut.
fn rectangle(rng: &mut Rng, xs: std::ops::Range<i32>) -> Rectangle {
    [rng.i32(xs), rng.i32(0..8)].map(|low| 4 * low..4 * (low + rng.i32(1..6)))
}

fn action(rng: &mut Rng, strikes: bool, sprites: &mut std::ops::RangeFrom<u32>) -> Action {
    let picture = |sprite| Picture {
        sprite,
        frames: rng.u32(1..4),
        hurt: (0..rng.u8(1..4)).map(|_| rectangle(rng, -3..1)).collect(),
        hit: (0..rng.u8(..3)).filter(|_| strikes).map(|_| rectangle(rng, -1..7)).collect(),
    };
    let plain = Action { pictures: sprites.take(5).map(picture).collect(), ..Action::default() };
    let (stun, hit_stop, length) = (rng.u32(1..12), rng.u32(..8).saturating_sub(2), plain.length());
    let [dodges, blocks] = [(); 2].map(|()| {
        let start = rng.u32(..length);
        start..if strikes && rng.u8(..3) == 0 { rng.u32(start..=length) } else { start }
    });
    Action { stun, hit_stop, dodges, blocks, ..plain }
}

fn kit(rng: &mut Rng) -> Kit {
    let sprites = &mut (0..);
    let flinch = rng.bool().then(|| action(rng, false, sprites));
    Kit { idle: action(rng, false, sprites), flinch, moves: (0..3).map(|_| action(rng, true, sprites)).collect() }
}

/// The same game, played by the library.
struct Game {
    world: HitWorld,
    combat: Combat,
    /// Each with his moves.
    players: [(ActorId, Vec<Move>); 2],
}

impl Game {
    fn new(kits: &[Kit; 2], positions: [[i32; 2]; 2]) -> Self {
        let mut world = arena();
        let mut combat = Combat::new(&world);
        let players = [0, 1].map(|side| {
            let (Kit { idle, flinch, moves }, [x, y]) = (&kits[side], positions[side]);
            let actions = || [idle].into_iter().chain(moves).chain(flinch);
            let data = FrameData::new(FPS, actions().enumerate().map(|(place, it)| (place.to_string(), frames_of(it))))
                .unwrap();
            let (actor, _) = world.spawn_with(Actor::kinematic().at(xy(x, y)), data.volumes(HURT, HIT, PUSH)).unwrap();
            let mut all: Vec<Move> =
                actions().zip(data.clips()).skip(1).map(|(it, (clip, _))| as_move(it, Move::of(clip))).collect();
            combat.add_victim(&world, actor, HitState::new()).unwrap();
            combat
                .set_reaction(&world, actor, Reaction::Stun, flinch.as_ref().and_then(|_| all.pop()).as_ref())
                .unwrap();
            (actor, all)
        });
        Self { world, combat, players }
    }

    /// A step of so many frames, with the players' presses if it is the first of its frame. It gives each blow with
    /// its time in frames.
    fn step(&mut self, inputs: [Input; 2], frames: f32, takes_presses: bool) -> Vec<(f64, usize, bool)> {
        let Self { world, combat, players } = self;
        for ((actor, moves), Input { walk: [x, y], faces_left, press }) in players.iter().zip(inputs) {
            world.move_to(*actor, world.pose_2d(*actor).unwrap().translation + xy(x, y) * frames).unwrap();
            world.set_facing(*actor, if faces_left { Facing::Left } else { Facing::Right }).unwrap();
            press
                .filter(|_| takes_presses)
                .into_iter()
                .for_each(|it| combat.queue(world, *actor, &moves[it], 1.0).unwrap());
        }
        let hits = combat.step(world, DT * frames, |_| Verdict::Land).unwrap().into_iter();
        hits.map(|it| {
            (it.time / f64::from(DT), usize::from(it.attacker == players[1].0), it.outcome == HitOutcome::Blocked)
        })
        .collect()
    }

    fn seen(&self, blows: [Option<bool>; 2]) -> Seen {
        let actors = self.players.each_ref().map(|player| player.0);
        let are_stunned = actors.map(|actor| self.combat.state(actor).unwrap().phase() == HitPhase::Hit);
        Seen { blows, sprites: actors.map(|actor| self.world.sprite(actor).unwrap()), are_stunned }
    }
}

fn frames_of(action: &Action) -> Vec<(u32, Boxes)> {
    let corners = |[x, y]: &Rectangle| [xy(x.start, y.start), xy(x.end, y.end)];
    let boxes = |picture: &Picture| {
        let hurt = picture.hurt.iter().map(corners).fold(Boxes::new(), |boxes, [a, b]| boxes.hurt(a, b));
        picture.hit.iter().map(corners).fold(hurt, |boxes, [a, b]| boxes.hit(a, b)).sprite(picture.sprite)
    };
    action.pictures.iter().map(|picture| (picture.frames, boxes(picture))).collect()
}

fn as_move(action: &Action, plain: Move) -> Move {
    let blow =
        Attack::new(Damage::new(1.0).stunning_for(FPS.seconds(action.stun))).hit_stop(FPS.seconds(action.hit_stop));
    plain
        .striking([blow])
        .invulnerable(FPS.span(action.dodges.clone()))
        .guard(FPS.span(action.blocks.clone()), Guard::block(TAU))
}

/// Plays one exchange both ways, with steps of so many frames, and gives its blows.
fn compare(seed: u64, frames_in_a_step: f32) -> Vec<[Option<bool>; 2]> {
    let rng = &mut Rng::with_seed(seed);
    let (kits, x, walks) = ([kit(rng), kit(rng)], if rng.bool() { 0 } else { rng.i32(0..100_000) }, rng.u8(..4) > 0);
    let positions = [[x, 0], [x + 4 * rng.i32(2..10), 0]];
    let (mut game, mut fighters) =
        (Game::new(&kits, positions), [0, 1].map(|it| Fighter::new(&kits[it], positions[it])));
    let (mut all, mut frozen, mut inputs, mut blows) = (Vec::new(), [false; 2], [Input::default(); 2], Vec::new());
    let (steps, stride) = ((1.0 / frames_in_a_step).ceil() as usize, frames_in_a_step.ceil() as usize);
    for frame in 0..FRAMES {
        inputs.iter_mut().for_each(|input| input.press = None);
        if frame % stride == 0 {
            let gap = fighters[1].position[0] - fighters[0].position[0];
            inputs = [(0, gap), (1, -gap)].map(|(side, gap): (usize, i32)| Input {
                walk: [rng.i32(-6..=6) + gap / 16, rng.i32(-3..=3) - fighters[side].position[1] / 8]
                    .map(|it| it * i32::from(walks && rng.bool())),
                faces_left: (gap < 0) != (rng.u8(..20) == 0),
                press: (rng.u8(..5) == 0).then(|| rng.usize(..3)),
            });
            (0..steps).for_each(|step| blows.extend(game.step(inputs, frames_in_a_step, step == 0)));
        }
        let expected = play_frame(&mut fighters, inputs, &mut frozen);
        let mut landed = [None; 2];
        for (_, side, is_blocked) in blows.extract_if(.., |blow| blow.0 + 1e-3 < (frame + 1) as f64) {
            assert_eq!(landed[side].replace(is_blocked), None, "EXCHANGE_SEED={seed}: two hits in frame {frame}");
        }
        if (frame + 1) % stride == 0 {
            assert_eq!(game.seen(landed), expected, "EXCHANGE_SEED={seed}, frame {frame}");
        }
        assert_eq!(landed, expected.blows, "EXCHANGE_SEED={seed}, frame {frame}");
        all.push(landed);
    }
    all
}

fn compare_all(count: u64, frames_in_a_step: f32) {
    if let Some(seed) = asked("EXCHANGE_SEED") {
        return drop(compare(seed, frames_in_a_step));
    }
    let count = asked("EXCHANGES").unwrap_or(count);
    let frames: Vec<_> = (0..count).flat_map(|seed| compare(seed, frames_in_a_step)).collect();
    let blows = |is_blocked| frames.as_flattened().iter().filter(|&&blow| blow == Some(is_blocked)).count() as u64;
    let trades = frames.iter().filter(|blows| **blows == [Some(false); 2]).count() as u64;
    println!("{count} exchanges had {} hits, {} blocks and {trades} trades", blows(false), blows(true));
    assert!(blows(false) > 2 * count && blows(true) > count / 20 && trades > count / 20);
}

#[test]
fn two_thousand_exchanges_have_the_hits_and_the_frames_of_an_integer_model() {
    compare_all(2000, 1.0);
}

#[test]
fn so_do_steps_of_two_frames() {
    compare_all(300, 2.0);
}

#[test]
fn so_do_steps_of_half_a_frame() {
    compare_all(300, 0.5);
}

//! The same inputs give the same fight at any frame rate, with hitches, in either schedule.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use bevy_time::TimeUpdateStrategy;
use fastrand::Rng;

use crate::fencer::*;
use crate::game::*;
use crate::scene::{named, spawn_soldier};

const SECONDS: f64 = 6.0;

/// Longer than any move with its hit stops and stuns, and a hitch. So an input never replaces another.
const BETWEEN_INPUTS: f64 = 1.2;

/// Who struck whom, where, with what outcome and damage; and when.
type Blow = ((usize, usize, Option<String>, HitOutcome, u32), f64);

struct Brawler {
    entity: Entity,
    /// Latest first.
    inputs: Vec<(f64, Move)>,
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

/// Half a second of twisting and leaning.
fn random_clip(game: &mut Game, rng: &mut Rng) -> Handle<AnimationClip> {
    let mut clip = AnimationClip::default();
    for (bone, reach) in [("Torso", Vec3::new(0.3, 1.5, 0.3)), ("UpperArm.R", Vec3::new(0.9, 0.6, 0.6))] {
        let times = [0.0, between(rng, 0.05, 0.2), between(rng, 0.22, 0.4), 0.5];
        let mut turn = || Quat::from_scaled_axis(reach * Vec3::from_array([(); 3].map(|()| between(rng, -1.0, 1.0))));
        add_turns(&mut clip, target(bone), times.map(|time| (time, turn())));
    }
    game.resource_mut::<Assets<AnimationClip>>().add(clip)
}

fn random_move(game: &mut Game, rng: &mut Rng, sword: Entity) -> Move {
    let (played, opens) = (Move::of(random_clip(game, rng)), between(rng, 0.0, 0.15));
    let attack = Attack::new(rng.u8(5..20).into()).hit_stop(if rng.bool() { 0.06 } else { 0.0 });
    match rng.u8(..8) {
        0 => played.invulnerable(opens..0.4),
        1 => played.block(opens..0.5, Vec3::Z, PI),
        2 => played.parry(opens..0.4, Vec3::Z, PI),
        3 => played.fires(0.2, Projectile::new(attack, WEAPON, 12.0).range(5.0), Vec3::new(0.1, 1.3, 0.3), Vec3::Z),
        4 => played.window(opens..0.5, sword, attack).armour(0.0..0.3),
        _ => played.window(opens..0.45, sword, attack).speed(between(rng, 1.0, 1.5)),
    }
}

/// Four soldiers with swords face one another.
fn brawl(seed: u64, is_fixed: bool, mut frame: impl FnMut() -> f64) -> Vec<Blow> {
    let (mut game, rng) = (animated(is_fixed, 64), &mut Rng::with_seed(seed));
    let mut brawlers: Vec<_> = (0..4)
        .map(|number| {
            let facing = Quat::from_rotation_y(FRAC_PI_2 * number as f32);
            let place = Transform::from_translation(facing * Vec3::Z * -between(rng, 0.5, 0.8)).with_rotation(facing);
            let hurtable = Hurtable::health(120.0).stun(0.15).recovery(0.05).part("Head", 2.0);
            let entity = spawn_soldier(&mut game, (place, hurtable, HitTeam(number % 3)));
            ["Torso", "UpperArm.R"].into_iter().for_each(|bone| game.insert(named(&game, entity, bone), target(bone)));
            let hand = named(&game, entity, "Hand.R");
            let sword = game.add((Hitbox::new(Cuboid::new(0.04, 0.04, 1.4), WEAPON).at(Vec3::Z * 0.7), ChildOf(hand)));
            let times = (0..5).rev().map(|round| f64::from(round) * BETWEEN_INPUTS);
            Brawler {
                entity,
                inputs: times.map(|time| (time + rng.f64() * 0.2, random_move(&mut game, rng, sword))).collect(),
            }
        })
        .collect();
    game.frames(3);

    let stepped = |game: &Game| match is_fixed {
        true => game.resource::<Time<Fixed>>().elapsed_secs_f64(),
        false => game.resource::<Time<Virtual>>().elapsed_secs_f64(),
    };
    let (start, mut hits) = (stepped(&game), Vec::new());
    while stepped(&game) < start + SECONDS + 0.3 {
        let (now, dt) = (stepped(&game) - start, frame());
        for Brawler { entity, inputs } in &mut brawlers {
            if let Some((time, next)) = inputs.pop_if(|(time, _)| *time < now + dt + 0.02) {
                game.insert(*entity, QueuedMove::new(next).after((time - now) as f32));
            }
        }
        game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(dt)));
        let frame = game.frame();
        assert_eq!(frame.warnings, [""; 0]);
        hits.extend(frame.hits);
    }
    let number = |entity| brawlers.iter().position(|it| it.entity == entity).unwrap();
    let blows = hits
        .into_iter()
        .map(|it| ((number(it.owner), number(it.victim), it.part, it.outcome, it.damage as u32), it.time - start));
    blows.filter(|blow| blow.1 < SECONDS).collect()
}

/// `BRAWLS` asks for more of them.
#[test]
fn a_brawl_has_the_same_hits_at_any_frame_rate_and_with_hitches_in_both_schedules() {
    let (count, mut total) = (std::env::var("BRAWLS").map_or(2, |it| it.parse().unwrap()), 0);
    let mut differing = Vec::new();
    for seed in 0..count {
        let expected = brawl(seed, false, || 1.0 / 60.0);
        total += expected.len();
        for (is_fixed, rate) in each_schedule_and_rate().chain([(false, 0), (true, 0)]) {
            let mut rng = Rng::with_seed(seed);
            let with_hitches = |rng: &mut Rng| if rng.u8(..12) == 0 { 0.25 } else { 0.004 + rng.f64() * 0.03 };
            let found =
                brawl(seed, is_fixed, || if rate == 0 { with_hitches(&mut rng) } else { 1.0 / f64::from(rate) });
            let is_same = |(a, b): (&Blow, &Blow)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-3;
            if found.len() != expected.len() || !found.iter().zip(&expected).all(is_same) {
                let first = found.iter().zip(&expected).find(|&pair| !is_same(pair));
                differing.push(format!("brawl {seed}, fixed: {is_fixed}, at {rate}: {first:?}"));
            }
        }
    }
    println!("{count} brawls had {total} hits");
    assert!(differing.is_empty() && total as u64 > 5 * count, "{total} hits: {differing:#?}");
}

//! 2D fights in pixels and frames.

use std::f32::consts::PI;

use hitmask::prelude::*;
use hitmask::record::{Names, Recording};
use hitmask::{Boxes, Facing, FrameData, FrameRate, Guard, Move, Projectile, Recorder, Shape, Vec2, Verdict};

use crate::Result;

groups! { HURT = 0, HIT = 1, PUSH = 2, WALL = 3 }

const FPS: FrameRate = FrameRate(60);

#[derive(Clone, Copy, PartialEq)]
pub enum Bout {
    /// A jab that lands, a fireball that is blocked, and a jab that a sweep ducks.
    Scripted,
    /// Every move against every other, while one fighter teleports in and out of reach.
    Brawl,
}

fn boxer() -> Result<FrameData> {
    let at = Vec2::new;
    let body = |height: f32| {
        let trunk = Boxes::new().hurt(at(-12.0, 0.0), at(12.0, height - 14.0)).named("Body");
        let head = trunk.hurt(at(-5.0, height - 14.0), at(9.0, height)).named("Head");
        head.push(at(-14.0, 0.0), at(14.0, height - 10.0))
    };
    let fist = body(60.0).hit(at(12.0, 47.0), at(44.0, 55.0));
    let foot = body(38.0).hit(at(12.0, 0.0), at(56.0, 10.0));
    let clips = [
        ("idle", vec![(1, body(60.0))]),
        ("jab", vec![(3, body(60.0)), (2, fist), (7, body(60.0))]),
        ("sweep", vec![(7, body(38.0).moving(at(7.0, 0.0))), (3, foot), (18, body(38.0))]),
        ("block", vec![(24, body(60.0))]),
        ("fireball", vec![(30, body(60.0))]),
    ];
    Ok(FrameData::new(FPS, clips)?)
}

/// The recorder keeps the last so many seconds.
pub fn record(bout: Bout, kept: f32) -> Result<Recording> {
    let (data, mut world, mut names) = (boxer()?, HitWorld::inline(), Names::default());
    world.record(Recorder::last(kept))?;
    world.report(HIT, HURT);
    for (group, name) in [(HURT, "HURT"), (HIT, "HIT"), (PUSH, "PUSH"), (WALL, "WALL")] {
        names.group(group, name);
    }
    let tiles = (-6..6).map(|x| [x, -1]).chain((0..6).flat_map(|y| [[-6, y], [5, y]]));
    names
        .actor(world.spawn(Actor::fixed().volume(Volume::new(Shape::tiles(Vec2::splat(16.0), tiles), WALL)))?, "Stage");
    let mut combat = Combat::new(&world);
    let mut spawn = |x: f32, name: &str| -> Result<ActorId> {
        let (actor, _) = world.spawn_with(Actor::kinematic().at(Vec2::X * x), data.volumes(HURT, HIT, PUSH))?;
        combat.add_victim(&world, actor, HitState::new().with_health(999.0)?)?;
        names.actor(actor, name);
        Ok(actor)
    };
    let (left, right) = (spawn(-24.0, "Ada")?, spawn(24.0, "Bo")?);
    world.set_facing(right, Facing::Left)?;

    let blow = |damage, stun| Attack::new(Damage::new(damage).stunning_for(FPS.seconds(stun))).hit_stop(FPS.seconds(6));
    let jab = Move::of(data.clip("jab")?).striking([blow(4.0, 12)]);
    let sweep = Move::of(data.clip("sweep")?).striking([blow(10.0, 24)]);
    let block = Move::of(data.clip("block")?).guard(FPS.span(0..22), Guard::block(PI));
    let flame = Projectile::new(blow(8.0, 16), HIT, 120.0).radius(5.0).stopped_by(WALL);
    let fireball = Move::of(data.clip("fireball")?).fires(FPS.seconds(12), flame, Vec2::new(14.0, 36.0), Vec2::X);
    let moves = [&jab, &sweep, &block, &fireball];
    let every = |period: u16, fighter| (1..100).map(move |turn| (turn * period, fighter, moves[usize::from(turn % 4)]));
    let inputs = match bout {
        Bout::Scripted => {
            vec![(10, left, &jab), (50, left, &fireball), (58, right, &block), (110, right, &sweep), (111, left, &jab)]
        }
        Bout::Brawl => every(31, left).chain(every(43, right)).collect(),
    };
    for step in 1..=if bout == Bout::Brawl { 1500 } else { 170 } {
        if bout == Bout::Brawl && step % 3 == 0 {
            let from = world.pose_2d(left).ok_or("no such actor")?.translation;
            world.teleport(right, from + Vec2::X * f32::from(35 + step * 7 % 55))?;
        }
        for (_, fighter, next) in inputs.iter().filter(|(when, ..)| *when == step) {
            combat.queue(&world, *fighter, next, 1.0)?;
        }
        combat.step(&mut world, FPS.seconds(1), |_| Verdict::Land)?;
    }
    Ok(Recording::of(&world, &names)?)
}

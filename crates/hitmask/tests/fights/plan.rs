//! A random fight as plain data: who stands where, and what the game does when.

use std::f64::consts::TAU;
use std::ops::Range;

use fastrand::Rng;
use hitmask::Verdict;
use hitmask::rapier3d::glamx::{DPose3, DQuat, DVec3};

use crate::bodies::Animation;

/// The oracle's step. Every span in a plan is a whole number of them.
pub type Tick = i64;

pub const SECOND: Tick = 28_800;

/// The game acts at multiples of this, at which a step ends at every rate.
pub const BEAT: Tick = SECOND / 3;
pub const LENGTH: Tick = 6 * BEAT;

/// A wall has its middle at x = 0, and is too wide and high for anything to pass.
pub const HALF_WALL: f64 = 0.05;

pub fn seconds(ticks: Tick) -> f64 {
    ticks as f64 / SECOND as f64
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

pub fn direction(rng: &mut Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| between(rng, -1.0, 1.0))).normalize_or(DVec3::X)
}

fn span(rng: &mut Rng, low: f64, high: f64) -> Tick {
    (between(rng, low, high) * SECOND as f64) as Tick
}

fn maybe_span(rng: &mut Rng, chance: f64, low: f64, high: f64) -> Option<Tick> {
    (rng.f64() < chance).then(|| span(rng, low, high))
}

pub struct Fighter {
    start: DVec3,
    facing: f64,
    velocity: DVec3,
    /// In radians a second.
    turning: f64,
    /// What it plays in a loop between its moves.
    pub idle: Animation,
    /// What a stun has it play.
    pub flinch: Option<Slash>,
    pub team: Option<u32>,
    pub health: f32,
    pub stun: Tick,
    pub recovery: Tick,
    /// Whether its sword's volume says so, which must change no hit.
    pub is_swept: bool,
}

impl Fighter {
    /// Before any root motion.
    pub fn pose(&self, tick: Tick) -> DPose3 {
        let time = seconds(tick);
        DPose3::from_parts(self.start + self.velocity * time, DQuat::from_rotation_y(self.facing + self.turning * time))
    }
}

#[derive(Clone, Copy)]
pub struct Harm {
    /// Its number in the plan.
    pub tag: u64,
    pub damage: f32,
    pub stuns: bool,
    pub max_targets: u32,
    pub rehit: Option<Tick>,
    pub trade: Option<Tick>,
    pub hit_stop: Tick,
    pub is_unblockable: bool,
}

/// The game's verdict on the hits of the attack with this number.
pub fn verdict(tag: u64) -> Verdict {
    match tag % 13 {
        3 | 9 => Verdict::Parry,
        5 => Verdict::Block,
        7 => Verdict::Ignore,
        _ => Verdict::Land,
    }
}

/// An arrow, a blast or a fire: a ball that nobody holds.
pub struct Loose {
    pub start: DVec3,
    pub velocity: DVec3,
    pub radius: f64,
    pub harm: Harm,
}

pub struct Slash {
    pub animation: Animation,
    /// How many times as fast it is played.
    pub speed: Tick,
    /// In the world's ticks from its start.
    pub windows: Vec<(Range<Tick>, Harm)>,
    pub spans: Vec<(Range<Tick>, Effect)>,
}

impl Slash {
    /// In the world's ticks.
    pub fn length(&self) -> Tick {
        self.animation.length / self.speed
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Invulnerable,
    Guard { arc: f64, parries: bool },
    Armour,
    Cancel { needs_hit: bool },
}

pub enum Input {
    Slash(usize, Slash),
    /// The only input that can come at any tick.
    Queue(usize, Slash),
    /// A live attack with the fighter's sword.
    Brandish(usize, Harm),
    /// A grant of invulnerability.
    Dodge(usize, Tick),
    Release(Loose),
}

pub struct Plan {
    /// The length of the library's steps.
    pub step: Tick,
    pub has_wall: bool,
    pub reports_evasions: bool,
    pub fighters: Vec<Fighter>,
    /// In order of time.
    pub inputs: Vec<(Tick, Input)>,
}

impl Plan {
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (count, has_wall) = (rng.usize(2..=4), rng.f64() < 0.3);
        let turn = if has_wall { TAU / 8.0 } else { between(rng, 0.0, TAU) };
        let mut fighters: Vec<_> = (0..count).map(|it| fighter(rng, turn + TAU * it as f64 / count as f64)).collect();
        rng.shuffle(&mut fighters);
        let brandishes: Vec<bool> = fighters.iter().map(|_| rng.f64() < 0.2).collect();
        let (mut inputs, mut tags) = (Vec::new(), seed % 13..);
        let mut harm = |rng: &mut Rng| harm(rng, tags.next().unwrap_or_default());
        for beat in (0..LENGTH).step_by(BEAT as usize) {
            for (number, &brandishes) in brandishes.iter().enumerate() {
                match rng.u8(..10) {
                    0..4 if brandishes => inputs.push((beat, Input::Brandish(number, harm(rng)))),
                    0..2 => inputs.push((beat, Input::Slash(number, slash(rng, &mut harm)))),
                    2..4 | 5..7 if !brandishes => {
                        inputs.push((beat + rng.i64(0..BEAT), Input::Queue(number, slash(rng, &mut harm))));
                    }
                    4 => inputs.push((beat, Input::Dodge(number, span(rng, 0.05, 0.4)))),
                    _ => {}
                }
            }
            if rng.f64() < 0.4 {
                let (target, harm) = (fighters[rng.usize(..count)].pose(beat).translation, harm(rng));
                inputs.push((beat, Input::Release(loose(rng, target, Harm { trade: None, ..harm }))));
            }
        }
        inputs.sort_by_key(|input| input.0);
        let step = SECOND / [15, 30, 60, 144][(seed % 4) as usize];
        Self { step, has_wall, reports_evasions: rng.bool(), fighters, inputs }
    }
}

/// One who stands at this angle on a ring, and faces its middle.
fn fighter(rng: &mut Rng, angle: f64) -> Fighter {
    let (length, flinch) = (span(rng, 0.5, 1.2), maybe_span(rng, 0.5, 0.2, 0.4));
    let flinch = flinch.map(|length| Animation::random(rng, length));
    Fighter {
        start: DQuat::from_rotation_y(angle) * DVec3::NEG_Z * between(rng, 0.6, 1.0),
        facing: angle,
        velocity: direction(rng) * DVec3::new(0.15, 0.0, 0.15),
        turning: between(rng, -0.4, 0.4),
        idle: Animation::random(rng, length),
        flinch: flinch.map(|animation| Slash { animation, speed: 1, windows: Vec::new(), spans: Vec::new() }),
        team: (rng.f64() < 0.3).then_some(0),
        health: f32::from(rng.u8(20..120)),
        stun: maybe_span(rng, 0.7, 0.02, 0.25).unwrap_or(0),
        recovery: maybe_span(rng, 0.4, 0.02, 0.2).unwrap_or(0),
        is_swept: rng.bool(),
    }
}

fn harm(rng: &mut Rng, tag: u64) -> Harm {
    Harm {
        tag,
        damage: f32::from(rng.u8(5..20)),
        stuns: rng.f64() < 0.7,
        max_targets: rng.u32(1..=4),
        rehit: maybe_span(rng, 0.25, 0.03, 0.4),
        trade: maybe_span(rng, 0.2, 0.02, 0.1),
        hit_stop: maybe_span(rng, 0.5, 0.01, 0.12).unwrap_or(0),
        is_unblockable: rng.f64() < 0.1,
    }
}

fn slash(rng: &mut Rng, harm: &mut impl FnMut(&mut Rng) -> Harm) -> Slash {
    let (length, speed) = (span(rng, 0.4, 0.7), rng.i64(1..=2));
    let mut edges = [(); 4].map(|()| rng.i64(0..length));
    edges.sort_unstable();
    let spans = if rng.bool() { vec![[edges[0], edges[3]]] } else { vec![[0, edges[1]], [edges[2], length]] };
    let windows = spans.into_iter().map(|[from, until]| (from..until, harm(rng))).collect();
    let spans = (0..rng.u8(..3)).map(|_| {
        let [a, b] = [(); 2].map(|()| rng.i64(0..length));
        let guard = Effect::Guard { arc: between(rng, 0.5, 4.0), parries: rng.bool() };
        let effects = [Effect::Invulnerable, guard, Effect::Armour, Effect::Cancel { needs_hit: rng.bool() }];
        (a.min(b)..a.max(b), effects[rng.usize(..4)])
    });
    let (spans, animation) = (spans.collect(), Animation::random(rng, length * speed));
    Slash { animation: if rng.bool() { animation.travelling(rng, 0.12) } else { animation }, speed, windows, spans }
}

fn loose(rng: &mut Rng, feet: DVec3, harm: Harm) -> Loose {
    let (aim, way) = (feet + DVec3::Y * between(rng, 0.3, 1.7), direction(rng) * DVec3::new(1.0, 0.3, 1.0));
    if rng.bool() {
        Loose { start: aim - way * 3.0, velocity: way * between(rng, 5.0, 30.0), radius: 0.02, harm }
    } else {
        Loose { start: aim - way * between(rng, 0.5, 1.0), velocity: DVec3::ZERO, radius: between(rng, 0.4, 1.5), harm }
    }
}

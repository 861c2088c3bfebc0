//! Duels of animated figures with swept swords.

mod figure;
mod knight;

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use hitmask::{BodyKind, Pose3, Quat, Vec3};

pub use self::figure::Figure;
use super::walk::{between, seeded};
use crate::scene::{DT, Form, RED, RED_ATTACK, Scene, Slashes, VolumeSpec};

const BLADE: Form = Form::Capsule { half_length: 0.45, radius: 0.03 };

/// The middle of the blade, from the node that holds it.
const GRIP: Vec3 = Vec3::new(0.0, 0.55, 0.0);

/// The metres from one duel to the next, which no sword spans.
const SPACING: f32 = 8.0;

/// How far each of a pair steps forward and back.
const FOOTWORK: f32 = 0.1;

struct Fighter {
    /// Its body's actor. The sword is the next.
    actor: usize,
    /// The middle of its footwork, facing along its own +Z.
    stance: Pose3,
    stride: f32,
    attack: usize,
    /// The seconds since the attack began.
    time: f32,
}

impl Fighter {
    fn pose(&self) -> Pose3 {
        let (sin, cos) = self.stride.sin_cos();
        self.stance * Pose3::from_parts(Vec3::Z * FOOTWORK * sin, Quat::from_rotation_y(0.15 * cos))
    }

    /// Moves on by `dt` in an attack of this duration, and tells whether it has begun again.
    fn advance(&mut self, dt: f32, duration: f32) -> bool {
        let before = self.time;
        self.stride = (self.stride + 3.0 * dt) % TAU;
        self.time = (self.time + dt) % duration.max(dt);
        self.time <= before
    }
}

/// Pairs that face each other, and that the game poses.
pub fn melee(count: usize, figure: &Figure) -> Scene {
    let mut rng = seeded();
    let stances = pairs(count, &mut rng);
    posed_by_the_game(stances, figure.clone(), rng)
}

/// The same figures and attacks, with nobody in reach of anybody.
pub fn apart(count: usize, figure: &Figure) -> Scene {
    let mut rng = seeded();
    let stances = places(count, &mut rng).collect();
    posed_by_the_game(stances, figure.clone(), rng)
}

/// The same pairs, each playing a slash as a move, again and again.
pub fn duel(count: usize, figure: &Figure, dt: f32) -> Scene {
    let mut rng = seeded();
    let stances = pairs(count, &mut rng);
    let (mut scene, mut fighters) = cast(stances, figure, VolumeSpec::trigger(BLADE, RED_ATTACK), rng);
    let slashes = figure.slashes();
    let clips: Vec<_> = fighters.iter().map(|fighter| slashes[fighter.attack % slashes.len()].clone()).collect();
    scene.slashes = Some(Slashes { clips: clips.clone(), dt });
    scene.scripts.push(Box::new(move |input| {
        for (fighter, clip) in fighters.iter_mut().zip(&clips) {
            if fighter.advance(dt, clip.duration()) {
                input.swings.push(fighter.actor + 1);
            }
            input.place(fighter.actor, fighter.pose());
        }
    }));
    scene
}

/// The stances of pairs that face each other. Their footwork keeps them from 1.3 to 1.7 m apart.
fn pairs(count: usize, rng: &mut Rng) -> Vec<Pose3> {
    let pair = |place: Pose3| {
        [0.0, PI].map(|turn| {
            (place * Pose3::from_rotation(Quat::from_rotation_y(turn))).prepend_translation(Vec3::Z * -0.75)
        })
    };
    places(count.div_ceil(2), rng).flat_map(pair).take(count).collect()
}

/// Places on a square grid, each turned at random.
fn places(count: usize, rng: &mut Rng) -> impl Iterator<Item = Pose3> {
    let columns = count.isqrt().max(1);
    (0..count).map(move |index| {
        let cell = Vec3::new((index % columns) as f32, 0.0, (index / columns) as f32);
        Pose3::from_parts(cell * SPACING, Quat::from_rotation_y(between(rng, 0.0, TAU)))
    })
}

/// A scene with a figure and its sword at each stance, and no script yet.
fn cast(stances: Vec<Pose3>, figure: &Figure, sword: VolumeSpec, mut rng: Rng) -> (Scene, Vec<Fighter>) {
    // There are no teams: only its owner keeps a sword from hitting the figure that holds it.
    let mut scene = Scene { reported: vec![(RED_ATTACK, RED)], combat: true, ..Scene::default() };
    let body = scene.add_kit(BodyKind::Kinematic, [VolumeSpec::trigger(Form::Tree(figure.tree.clone()), RED)]);
    let sword = scene.add_kit(BodyKind::Kinematic, [sword]);
    let mut fighters = Vec::new();
    for stance in stances {
        let attack = rng.usize(..figure.attack_count());
        let (stride, time) = (between(&mut rng, 0.0, TAU), between(&mut rng, 0.0, figure.duration(attack)));
        let fighter = Fighter { actor: scene.actors.len(), stance, stride, attack, time };
        scene.add_actor(body, fighter.pose());
        let sword = scene.add_actor(sword, Pose3::from_translation(GRIP));
        scene.actors[sword].held_by = Some((fighter.actor, figure.hand));
        fighters.push(fighter);
    }
    (scene, fighters)
}

fn posed_by_the_game(stances: Vec<Pose3>, figure: Figure, rng: Rng) -> Scene {
    let sword = VolumeSpec { swept: true, ..VolumeSpec::trigger(BLADE, RED_ATTACK) };
    let (mut scene, mut fighters) = cast(stances, &figure, sword, rng);
    let mut joints = Vec::new();
    scene.scripts.push(Box::new(move |input| {
        for fighter in &mut fighters {
            if fighter.advance(DT, figure.duration(fighter.attack)) {
                input.swings.push(fighter.actor + 1);
            }
            input.place(fighter.actor, fighter.pose());
            figure.sample(fighter.attack, fighter.time, &mut joints);
            input.joints.extend_from_slice(&joints);
        }
    }));
    scene
}

//! Duels of animated figures with swept swords.

mod figure;
mod knight;

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use hitmask::{BodyKind, Pose3, Quat, Vec3};

pub use self::figure::Figure;
use super::walk::{between, seeded};
use crate::scene::{DT, Form, RED, RED_ATTACK, Scene, VolumeSpec};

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

    /// Moves on by a frame, and tells whether its attack has begun again.
    fn advance(&mut self, figure: &Figure) -> bool {
        let before = self.time;
        self.stride = (self.stride + 3.0 * DT) % TAU;
        self.time = (self.time + DT) % figure.duration(self.attack).max(DT);
        self.time <= before
    }
}

/// Pairs that face each other from 1.3 to 1.7 m apart.
pub fn melee(count: usize, figure: &Figure) -> Scene {
    let mut rng = seeded();
    let pair = |place: Pose3| {
        [0.0, PI].map(|turn| {
            (place * Pose3::from_rotation(Quat::from_rotation_y(turn))).prepend_translation(Vec3::Z * -0.75)
        })
    };
    let stances = places(count.div_ceil(2), &mut rng).flat_map(pair).take(count).collect();
    fight(stances, figure.clone(), rng)
}

/// The same figures and attacks, with nobody in reach of anybody.
pub fn apart(count: usize, figure: &Figure) -> Scene {
    let mut rng = seeded();
    let stances = places(count, &mut rng).collect();
    fight(stances, figure.clone(), rng)
}

/// Places on a square grid, each turned at random.
fn places(count: usize, rng: &mut Rng) -> impl Iterator<Item = Pose3> {
    let columns = count.isqrt().max(1);
    (0..count).map(move |index| {
        let cell = Vec3::new((index % columns) as f32, 0.0, (index / columns) as f32);
        Pose3::from_parts(cell * SPACING, Quat::from_rotation_y(between(rng, 0.0, TAU)))
    })
}

fn fight(stances: Vec<Pose3>, figure: Figure, mut rng: Rng) -> Scene {
    // There are no teams: only its owner keeps a sword from hitting the figure that holds it.
    let mut scene = Scene { reported: vec![(RED_ATTACK, RED)], combat: true, ..Scene::default() };
    let body = scene.add_kit(BodyKind::Kinematic, [VolumeSpec::trigger(Form::Tree(figure.tree.clone()), RED)]);
    let sword =
        scene.add_kit(BodyKind::Kinematic, [VolumeSpec { swept: true, ..VolumeSpec::trigger(BLADE, RED_ATTACK) }]);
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
    let mut joints = Vec::new();
    scene.scripts.push(Box::new(move |input| {
        for fighter in &mut fighters {
            if fighter.advance(&figure) {
                input.swings.push(fighter.actor + 1);
            }
            input.place(fighter.actor, fighter.pose());
            figure.sample(fighter.attack, fighter.time, &mut joints);
            input.joints.extend_from_slice(&joints);
        }
    }));
    scene
}

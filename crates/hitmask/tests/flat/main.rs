//! 2D shapes, facing, push boxes and frame data, through the public API.

mod brute_force;
mod exchanges;
mod facing;
mod frame_data;
mod push_boxes;
mod random_shapes;
mod shapes;

use hitmask::prelude::*;
use hitmask::{FrameRate, Hit, Vec2, Verdict};

groups! { HURT = 0, HIT = 1, PUSH = 2, WALL = 3 }

const FPS: FrameRate = FrameRate(60);
const DT: f32 = FPS.seconds(1);

fn xy(x: impl Into<f64>, y: impl Into<f64>) -> Vec2 {
    Vec2::new(x.into() as f32, y.into() as f32)
}

/// A world in which hit boxes touch hurt boxes, with contacts.
fn arena() -> HitWorld {
    let mut world = HitWorld::inline();
    world.report_contacts(HIT, HURT);
    world
}

fn put(world: &mut HitWorld, at: Vec2, volume: Volume) -> ActorId {
    world.spawn(Actor::kinematic().at(at).volume(volume)).unwrap()
}

/// The hits of so many frames, each with its frame from 0.
fn fight(world: &mut HitWorld, combat: &mut Combat, frames: u32) -> Vec<(u32, Hit)> {
    let mut step = |frame| combat.step(world, DT, |_| Verdict::Land).unwrap().into_iter().map(move |hit| (frame, hit));
    (0..frames).flat_map(&mut step).collect()
}

/// The number in an environment variable, if that is set.
fn asked(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|it| it.parse().expect("it is a number"))
}

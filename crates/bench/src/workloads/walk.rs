//! Walkers, and the random numbers that scenes are made of.

use std::f32::consts::TAU;

use fastrand::Rng;
use hitmask::{Pose3, Quat, Vec3};

use crate::scene::{DT, Script};

/// The source of every scene's numbers, so that all engines and all runs are given the same.
pub fn seeded() -> Rng {
    Rng::with_seed(0x6869_746d_6173_6b21)
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

/// A point in the cube of this half side about the origin.
pub fn in_cube(rng: &mut Rng, half_side: f32) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| between(rng, -half_side, half_side)))
}

/// A unit vector, any as likely as another.
pub fn direction(rng: &mut Rng) -> Vec3 {
    let (y, (sin, cos)) = (between(rng, -1.0, 1.0), between(rng, 0.0, TAU).sin_cos());
    let ring = (1.0 - y * y).sqrt();
    Vec3::new(ring * cos, y, ring * sin)
}

/// A level square of ground.
#[derive(Clone, Copy)]
pub struct Field {
    pub centre: Vec3,
    pub half_side: f32,
}

impl Field {
    /// The field about the origin that gives each of `count` things this many square metres.
    pub fn holding(count: usize, area_each: f32) -> Self {
        Self { centre: Vec3::ZERO, half_side: (count as f32 * area_each).sqrt() / 2.0 }
    }

    pub fn point(&self, rng: &mut Rng) -> Vec3 {
        self.centre + in_cube(rng, self.half_side).with_y(0.0)
    }

    fn holds(&self, point: Vec3) -> bool {
        (point - self.centre).abs().max_element() <= self.half_side
    }
}

/// Walks along its own +Z at 2 to 6 m/s, turns at random, and turns back at the edge of its field.
pub struct Walker {
    field: Field,
    position: Vec3,
    heading: f32,
    speed: f32,
}

impl Walker {
    pub fn new(field: Field, rng: &mut Rng) -> Self {
        Self { field, position: field.point(rng), heading: between(rng, 0.0, TAU), speed: between(rng, 2.0, 6.0) }
    }

    pub fn pose(&self) -> Pose3 {
        Pose3::from_parts(self.position, Quat::from_rotation_y(self.heading))
    }

    pub fn walk(&mut self, rng: &mut Rng) {
        self.heading += between(rng, -0.1, 0.1);
        let (sin, cos) = self.heading.sin_cos();
        let next = self.position + Vec3::new(sin, 0.0, cos) * (self.speed * DT);
        if self.field.holds(next) {
            self.position = next;
        } else {
            self.heading = (self.heading + TAU / 2.0) % TAU;
        }
    }

    /// Appears anywhere in its field.
    pub fn teleport(&mut self, rng: &mut Rng) {
        *self = Self::new(self.field, rng);
    }
}

/// How a walker gets to its next pose.
pub type Gait = fn(&mut Walker, &mut Rng);

/// Moves each actor with its walker, every frame.
pub fn script(mut walkers: Vec<(usize, Walker)>, gait: Gait, mut rng: Rng) -> Script {
    Box::new(move |input| {
        for (actor, walker) in &mut walkers {
            gait(walker, &mut rng);
            input.place(*actor, walker.pose());
        }
    })
}

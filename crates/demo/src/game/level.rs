//! The arena: a courtyard with a healing plate and a lever, and a garden behind a gate.

use hitmask::Frame;
use hitmask::prelude::*;

use super::groups::*;
use super::{Cause, Report, Result, TICK};

pub const START: Vec3 = Vec3::new(0.0, 0.0, 6.0);
pub const PLATE: Vec3 = Vec3::new(0.0, 0.0, 3.5);
pub const PLATE_HALF: Vec3 = Vec3::new(0.8, 0.06, 0.8);
pub const CRATE: Vec3 = Vec3::new(0.0, 0.5, 0.6);
pub const LEVER: Vec3 = Vec3::new(3.6, 0.0, -1.7);
pub const GATE: Vec3 = Vec3::new(0.0, 0.9, -3.0);
pub const GATE_HALF: Vec3 = Vec3::new(1.5, 0.9, 0.1);
/// The corners of the ground inside the walls.
pub const BOUNDS: [Vec3; 2] = [Vec3::new(-8.0, 0.0, -15.0), Vec3::new(8.0, 0.0, 8.0)];

#[derive(Clone, Copy, PartialEq)]
pub enum Material {
    Wall,
    Pillar,
    Crate,
}

/// A box that stands on the ground.
#[derive(Clone, Copy)]
pub struct Block {
    pub centre: Vec3,
    pub half: Vec3,
    pub material: Material,
}

const fn block(material: Material, [x, z]: [f32; 2], half: [f32; 3]) -> Block {
    Block { centre: Vec3::new(x, half[1], z), half: Vec3::from_array(half), material }
}

pub const BLOCKS: [Block; 14] = [
    block(Material::Wall, [-8.3, -3.5], [0.3, 0.65, 12.1]),
    block(Material::Wall, [8.3, -3.5], [0.3, 0.65, 12.1]),
    block(Material::Wall, [0.0, -15.3], [8.0, 0.65, 0.3]),
    block(Material::Wall, [0.0, 8.3], [8.0, 0.65, 0.3]),
    block(Material::Wall, [-5.15, -3.0], [2.85, 0.65, 0.3]),
    block(Material::Wall, [5.15, -3.0], [2.85, 0.65, 0.3]),
    block(Material::Pillar, [-1.9, -3.0], [0.4, 1.1, 0.4]),
    block(Material::Pillar, [1.9, -3.0], [0.4, 1.1, 0.4]),
    block(Material::Pillar, [-6.0, -13.0], [0.4, 1.1, 0.4]),
    block(Material::Pillar, [6.0, -13.0], [0.4, 1.1, 0.4]),
    block(Material::Crate, [CRATE.x, CRATE.z], [0.5, 0.5, 0.5]),
    block(Material::Crate, [6.6, 2.2], [0.6, 0.6, 0.6]),
    block(Material::Crate, [6.8, 3.4], [0.4, 0.4, 0.4]),
    block(Material::Crate, [-6.7, -5.0], [0.55, 0.55, 0.55]),
];

pub struct Level {
    plate: ActorId,
    lever: ActorId,
    gate: ActorId,
    pub plate_pressed: bool,
    pub lever_in_reach: bool,
    pub lever_pulled: bool,
    /// How far the gate has sunk, from 0 to 1.
    pub opening: f32,
}

impl Level {
    pub fn spawn(world: &mut HitWorld) -> Result<Self> {
        world.spawn(Actor::fixed().volume(Volume::half_space(Vec3::Y, GROUND).solid()))?;
        for Block { centre, half, .. } in BLOCKS {
            world.spawn(Actor::fixed().at(centre).volume(Volume::cuboid(half, OBSTACLE).solid()))?;
        }
        Ok(Self {
            plate: world
                .spawn(Actor::fixed().at(PLATE).volume(Volume::cuboid(PLATE_HALF.with_y(0.3), GROUND_TRIGGER)))?,
            lever: world.spawn(Actor::fixed().at(LEVER + Vec3::Y * 0.6).volume(Volume::sphere(0.9, LEVER_TRIGGER)))?,
            gate: world.spawn(Actor::kinematic().at(GATE).volume(Volume::cuboid(GATE_HALF, OBSTACLE).solid()))?,
            plate_pressed: false,
            lever_in_reach: false,
            lever_pulled: false,
            opening: 0.0,
        })
    }

    pub fn gate_centre(&self) -> Vec3 {
        GATE - Vec3::Y * self.opening * (2.0 * GATE_HALF.y + 0.1)
    }

    pub fn act(&mut self, world: &mut HitWorld) -> Result {
        if self.lever_pulled && self.opening < 1.0 {
            self.opening = (self.opening + TICK).min(1.0);
            world.move_to(self.gate, self.gate_centre())?;
        }
        Ok(())
    }

    pub fn react(&mut self, frame: &Frame, pull: bool, reports: &mut Vec<Report>) {
        let plate = frame.hits(self.plate);
        self.plate_pressed = plate.touching(PLAYER_DYNAMIC);
        if plate.entered(PLAYER_DYNAMIC) {
            reports.push(Report::did("plate", "is pressed", Cause::Entered(plate.entered_mask())));
        }
        if plate.exited(PLAYER_DYNAMIC) {
            reports.push(Report::did("plate", "is released", Cause::Exited(plate.exited_mask())));
        }

        let lever = frame.hits(self.lever);
        self.lever_in_reach = lever.touching(PLAYER_DYNAMIC);
        if pull && self.lever_in_reach && !self.lever_pulled {
            self.lever_pulled = true;
            reports.push(Report::did("lever", "is pulled, and opens the gate", Cause::Touching(lever.touching_mask())));
        }
    }
}

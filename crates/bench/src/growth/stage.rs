//! The worlds that the growth cases start from.

use fastrand::Rng;
use hitmask::{Actor, ActorId, Error, HitWorld, Vec3, Volume};

use crate::engines::{Delivery, Kind};
use crate::scene::{DT, RED, ZONE};
use crate::workloads::arena::AREA_EACH;
use crate::workloads::walk::{Field, seeded};

pub const ENGINE: &str = Kind::Hitmask(Delivery::Inline).name();

/// An empty world that reports `ZONE` with `RED`.
pub fn world() -> HitWorld {
    let mut world = HitWorld::inline();
    world.report(ZONE, RED);
    world
}

/// Standing `RED` capsules, as far apart as in the arena.
pub struct Crowd {
    pub world: HitWorld,
    pub actors: Vec<ActorId>,
    pub field: Field,
    pub rng: Rng,
}

impl Crowd {
    pub fn new(count: usize) -> Result<Self, Error> {
        Self::join(world(), count)
    }

    /// Adds the crowd to a world, and steps it once.
    pub fn join(mut world: HitWorld, count: usize) -> Result<Self, Error> {
        let (field, mut rng) = (Field::holding(count, AREA_EACH), seeded());
        let capsule = Actor::kinematic().volume(Volume::capsule(0.5, 0.4, RED));
        let actors =
            (0..count).map(|_| world.spawn(capsule.clone().at(field.point(&mut rng)))).collect::<Result<_, _>>()?;
        world.step(DT)?;
        Ok(Self { world, actors, field, rng })
    }

    /// A random point in the middle half of the field, along each axis.
    pub fn inner_point(&mut self) -> Vec3 {
        self.field.point(&mut self.rng) / 2.0
    }

    pub fn start_walking(&mut self) -> Result<(), Error> {
        self.actors.iter().try_for_each(|&actor| self.world.set_velocity(actor, Vec3::X))
    }
}

pub fn steps(world: &mut HitWorld, count: usize) -> Result<(), Error> {
    (0..count).try_for_each(|_| world.step(DT))
}

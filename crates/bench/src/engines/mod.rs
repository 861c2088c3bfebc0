//! The engines that run a scene: hitmask, and its peers in each way that a good user might set them up.

mod by_hand;
mod hitmask;
mod masks;
#[cfg(feature = "physx")]
mod physx;
mod queries;
mod rapier;

use std::time::{Duration, Instant};

use self::by_hand::ByHand;
pub use self::hitmask::{Delivery, Hitmask};
use self::queries::ByQueries;
use self::rapier::in_2d;
use self::rapier::in_3d::index::{OneCast, RapierIndex};
use self::rapier::in_3d::sensors::{Collision, Sensors};
use self::rapier::rays::RapierRays;
use crate::Result;
use crate::scene::{Input, Scene};

/// What an engine reported in one frame.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// Touches found and touches lost, the hits of swings, and the whole metres that rays went to their hits.
    pub events: u64,
    /// A hash of those events in order, from hitmask alone.
    pub digest: Option<u64>,
}

impl Outcome {
    /// What a ray's hit counts for, so that engines agree only if they hit the same things.
    fn of_ray(distance: f32) -> u64 {
        distance as u64 + 1
    }
}

pub trait Engine {
    /// Sets the poses, steps, and delivers to the masks.
    fn frame(&mut self, input: &Input) -> Result<()>;

    /// Reads the frame's results and takes its edges, as gameplay would. This is not timed.
    fn read(&mut self) -> Outcome;

    fn timed_frame(&mut self, input: &Input) -> Result<Duration> {
        let start = Instant::now();
        self.frame(input)?;
        Ok(start.elapsed())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Hitmask(Delivery),
    /// Stepped within a rayon pool of this many threads.
    #[cfg(feature = "parallel")]
    HitmaskInPool(Delivery, usize),
    RapierSensors,
    RapierNoTriggers,
    RapierCollision,
    RapierQueries,
    RapierOneCast,
    RapierRays,
    Rapier2dSensors,
    Rapier2dCollision,
    Rapier2dQueries,
    ParryByHand,
    Physx,
    /// PhysX's triggers, on kinematic actors that would push bodies and answer rays.
    PhysxPushing,
    PhysxQueries,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hitmask(Delivery::Threaded) => "hitmask",
            Self::Hitmask(Delivery::Inline) => "hitmask-inline",
            #[cfg(feature = "parallel")]
            Self::HitmaskInPool(..) => "hitmask-in-pool",
            Self::RapierSensors => "rapier-sensors",
            Self::RapierNoTriggers => "rapier-no-triggers",
            Self::RapierCollision => "rapier-collision",
            Self::RapierQueries => "rapier-queries",
            Self::RapierOneCast => "rapier-one-cast",
            Self::RapierRays => "rapier-rays",
            Self::Rapier2dSensors => "rapier2d-sensors",
            Self::Rapier2dCollision => "rapier2d-collision",
            Self::Rapier2dQueries => "rapier2d-queries",
            Self::ParryByHand => "parry-by-hand",
            Self::Physx | Self::PhysxPushing => "physx",
            Self::PhysxQueries => "physx-queries",
        }
    }

    /// Whether this build has the engine.
    pub fn is_built(self) -> bool {
        cfg!(feature = "physx") || !matches!(self, Self::Physx | Self::PhysxPushing | Self::PhysxQueries)
    }

    /// Whether it finds every touch, so that its events must agree with the others'.
    pub fn finds_all(self) -> bool {
        !matches!(self, Self::RapierNoTriggers | Self::RapierOneCast)
    }

    /// The share by which its count of events may differ from another engine's.
    pub fn tolerance(self) -> f64 {
        // Four poses of a blade against a victim at its end pose miss some grazes, and find others that never happen.
        // That is most at 30 steps a second.
        if self == Self::ParryByHand { 0.1 } else { 0.005 }
    }

    /// How many frames late its events are.
    pub fn lag(self) -> usize {
        usize::from(matches!(self, Self::RapierSensors | Self::Rapier2dSensors | Self::PhysxPushing))
    }

    pub fn start(self, scene: &Scene) -> Result<Box<dyn Engine>> {
        Ok(match self {
            Self::Hitmask(delivery) => Box::new(Hitmask::new(scene, delivery)?),
            #[cfg(feature = "parallel")]
            Self::HitmaskInPool(delivery, threads) => Box::new(hitmask::InPool::new(scene, delivery, threads)?),
            Self::RapierSensors => Box::new(Sensors::new(scene, true)),
            Self::RapierNoTriggers => Box::new(Sensors::new(scene, false)),
            Self::RapierCollision => Box::new(Collision::new(scene)),
            Self::RapierQueries => Box::new(ByQueries::<RapierIndex>::new(scene)),
            Self::RapierOneCast => Box::new(ByQueries::<OneCast>::new(scene)),
            Self::RapierRays => Box::new(RapierRays::new(scene)),
            Self::Rapier2dSensors => Box::new(in_2d::sensors::Sensors::new(scene, true)),
            Self::Rapier2dCollision => Box::new(in_2d::sensors::Collision::new(scene)),
            Self::Rapier2dQueries => Box::new(ByQueries::<in_2d::index::RapierIndex>::new(scene)),
            Self::ParryByHand => Box::new(ByHand::new(scene)?),
            #[cfg(feature = "physx")]
            Self::Physx | Self::PhysxPushing | Self::PhysxQueries if physx::is_checked() => {
                return Err(
                    "this PhysX is its slow, checked build: turn off `debug` in the profile of physx-sys".into()
                );
            }
            #[cfg(feature = "physx")]
            Self::Physx | Self::PhysxPushing => Box::new(physx::Triggers::new(scene, self == Self::PhysxPushing)),
            #[cfg(feature = "physx")]
            Self::PhysxQueries => Box::new(ByQueries::<physx::PhysxIndex>::new(scene)),
            #[cfg(not(feature = "physx"))]
            Self::Physx | Self::PhysxPushing | Self::PhysxQueries => {
                return Err("PhysX needs `--features physx`".into());
            }
        })
    }
}

//! The stored format of the `serde` feature.

mod authoring;
mod clocks;
mod fighters;
mod refusals;
mod round_trips;
mod samples;

use std::fmt::Debug;

use hitmask::prelude::*;
use hitmask::{Hit, Move, NodeId, Propagation, Shape, TreeNode, VolumeTree};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

groups! { BLADE = 0, BODY = 1, LAST = 63 }

const TICK: f32 = 1.0 / 60.0;

trait Stored: Serialize + DeserializeOwned + PartialEq + Debug {}

impl<T: Serialize + DeserializeOwned + PartialEq + Debug> Stored for T {}

/// A TOML document is a table, so anything else needs a key.
#[derive(Serialize, Deserialize)]
struct Document<T> {
    value: T,
}

/// The value after saving and loading it as JSON, as TOML and with bincode.
fn reloaded<T: Stored>(value: &T) -> [T; 3] {
    [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        toml::from_str::<Document<T>>(&toml::to_string(&Document { value }).unwrap()).unwrap().value,
        bincode::deserialize(&bincode::serialize(value).unwrap()).unwrap(),
    ]
}

/// Loads one TOML value, such as `{ amount = 10 }`.
fn load<T: Stored>(text: &str) -> Result<T, String> {
    let document = toml::from_str::<Document<T>>(&format!("value = {text}"));
    document.map(|document| document.value).map_err(|error| error.message().to_owned())
}

fn actor(index: u32, generation: u32) -> ActorId {
    ActorId::from_bits(u64::from(generation) << 32 | u64::from(index)).unwrap()
}

fn volume(index: u32, generation: u32) -> VolumeId {
    VolumeId::from_bits(actor(index, generation).to_bits()).unwrap()
}

/// 100 health, a stun of 0.5 s and a recovery of 0.25 s.
fn healthy() -> HitState {
    HitState::new().with_health(100.0).unwrap().with_stun(0.5).unwrap().with_recovery(0.25).unwrap()
}

/// A knight at the origin whose head is inside a sword.
struct Duel {
    world: HitWorld,
    combat: Combat,
    knight: ActorId,
    head: NodeId,
    sword: ActorId,
}

impl Duel {
    fn new(victim: impl Into<Victim>) -> Self {
        let mut world = HitWorld::inline();
        world.report_contacts(BLADE, BODY);
        let mut nodes = VolumeTree::builder();
        let neck = nodes.add(None, TreeNode::new("Neck").at(Pose3::from_rotation(Quat::from_rotation_z(0.3))));
        let head = nodes.add(neck, TreeNode::new("Head").bound(Shape::sphere(0.2), Propagation::None));
        let knight = world.spawn(Actor::kinematic().volume(Volume::tree(&nodes.build().unwrap(), BODY))).unwrap();
        let blade = Shape::mesh([Vec3::X * 0.1, Vec3::new(1.0, 0.1, 0.0), Vec3::new(1.0, -0.1, 0.0)], [[0, 1, 2]]);
        let sword = world.spawn(Actor::kinematic().volume(Volume::new(blade, BLADE))).unwrap();
        let mut combat = Combat::new(&world);
        combat.add_victim(&world, knight, victim).unwrap();
        Self { world, combat, knight, head, sword }
    }

    fn play(&mut self, player: ActorId, played: &Move) {
        self.combat.play(&self.world, player, played, 1.0).unwrap();
    }

    fn run(&mut self, steps: u32) -> Vec<Hit> {
        let step = |_| {
            self.combat.prepare(&mut self.world, TICK, |_, _| {}).unwrap();
            self.world.step(TICK).unwrap();
            self.combat.update(&self.world).unwrap()
        };
        (0..steps).flat_map(step).collect()
    }

    fn state(&self) -> &HitState {
        self.combat.state(self.knight).unwrap()
    }
}

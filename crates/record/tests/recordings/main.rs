//! What a recording holds, how much memory it takes, and its file.

mod content;
mod files;
mod limits;

use std::io::Read;

use base64::Engine;
use hitmask_gameplay::{Attack, Combat, Guard, HitState, Move, Verdict};
use hitmask_physics::{
    Actor, ActorId, Clip, HitWorld, Propagation, Recorder, Shape, TreeNode, Vec3, Volume, VolumeTree, groups,
};
use hitmask_record::{Names, Recording};
use serde_json::{Value, json};

groups! { BODY = 0, FIST = 1, WALL = 2 }

const TICK: f32 = 0.1;
const HEADING: &[u8] = b"hitmask recording 1\n";

/// Boxers along X, who punch towards +X.
struct Ring {
    world: HitWorld,
    combat: Combat,
    names: Names,
    tree: VolumeTree,
    /// Each boxer, and his fist.
    boxers: Vec<[ActorId; 2]>,
}

impl Ring {
    fn new(places: &[f32], recorder: Recorder) -> Self {
        let (mut world, mut nodes, mut names) = (HitWorld::inline(), VolumeTree::builder(), Names::default());
        world.record(recorder).unwrap();
        world.report(FIST, BODY);
        nodes.add(None, TreeNode::new("Torso").bound(Shape::sphere(0.3), Propagation::None));
        let hand = nodes.add(None, TreeNode::new("Hand"));
        let (tree, mut combat) = (nodes.build().unwrap(), Combat::new(&world));
        let spawn = |(number, &place): (usize, &f32)| {
            let (boxer, [body]) =
                world.spawn_with(Actor::kinematic().at(Vec3::X * place), [Volume::tree(&tree, BODY)]).unwrap();
            let fist = world.spawn(Actor::kinematic().owner(boxer).volume(Volume::sphere(0.1, FIST))).unwrap();
            world.attach_to_node(fist, body, hand, Vec3::ZERO).unwrap();
            let state = HitState::new().with_health(30.0).unwrap().with_stun(0.25).unwrap();
            combat.add_victim(&world, boxer, state.with_recovery(0.1).unwrap()).unwrap();
            names.actor(boxer, format!("boxer {number}"));
            [boxer, fist]
        };
        let boxers = places.iter().enumerate().map(spawn).collect();
        Self { world, combat, names, tree, boxers }
    }

    /// His fist goes a metre in the first half of a second, and strikes from 0.1 s to the end of that.
    fn punch(&mut self, boxer: usize, attack: Attack) {
        let keys = [(0.0, Vec3::ZERO), (0.5, Vec3::X), (1.0, Vec3::ZERO)];
        let clip = Clip::builder(&self.tree).name("Punch").keys(self.tree.find("Hand").unwrap(), keys).build().unwrap();
        let [actor, fist] = self.boxers[boxer];
        let punch = Move::of(&clip).window(0.1..0.5, fist, attack).guard(0.8..0.95, Guard::parry(1.0));
        self.combat.play(&self.world, actor, &punch, 1.0).unwrap();
    }

    fn steps(&mut self, count: u32) {
        (0..count).for_each(|_| _ = self.combat.step(&mut self.world, TICK, |_| Verdict::Land).unwrap());
    }

    fn recording(&self) -> Recording {
        Recording::of(&self.world, &self.names).unwrap()
    }

    fn content(&self) -> Value {
        content(&self.recording())
    }
}

/// The first hits the second at 0.35 s, and the third misses the fourth by 10 cm.
fn bout() -> Ring {
    let mut ring = Ring::new(&[0.0, 1.1, 10.0, 11.5], Recorder::last(10.0));
    ring.punch(0, Attack::new(10.0).hit_stop(0.1));
    ring.punch(2, Attack::new(10.0));
    ring.steps(12);
    ring
}

fn content(recording: &Recording) -> Value {
    let mut json = Vec::new();
    flate2::read::GzDecoder::new(recording.as_bytes().strip_prefix(HEADING).unwrap()).read_to_end(&mut json).unwrap();
    serde_json::from_slice(&json).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn floats(packed: &Value) -> Vec<f32> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(packed.as_str().unwrap()).unwrap();
    bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect()
}

/// To two decimals.
fn rounded(value: &Value) -> f64 {
    (value.as_f64().unwrap() * 100.0).round() / 100.0
}

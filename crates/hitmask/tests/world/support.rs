//! What the tests share.

use hitmask::prelude::*;
use hitmask::{Event, LostReason, Propagation, Shape, TreeNode, VolumeTree};
use proptest::test_runner::{Config, RngSeed};

groups! { pub ATTACK = 0, pub ENEMY = 1, pub WALL = 2, pub GHOST = 63 }

pub const DT: f32 = 1.0 / 60.0;

/// A world in which attacks touch enemies.
pub fn arena() -> HitWorld {
    let mut world = HitWorld::inline();
    world.report(ATTACK, ENEMY);
    world
}

/// Spawns a kinematic actor with one volume.
pub fn put(world: &mut HitWorld, at: Vec3, volume: Volume) -> (ActorId, VolumeId) {
    let actor = world.spawn(Actor::kinematic().at(at).volume(volume)).unwrap();
    (actor, world.volumes(actor).next().unwrap())
}

pub fn enemy(world: &mut HitWorld, at: Vec3) -> ActorId {
    put(world, at, Volume::sphere(0.2, ENEMY)).0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Found,
    Lost(LostReason),
}

pub const FOUND: Kind = Kind::Found;
pub const SEPARATED: Kind = Kind::Lost(LostReason::Separated);

pub fn kind(event: &Event) -> Kind {
    match event {
        Event::Found(_) => Kind::Found,
        Event::Lost(_, reason) => Kind::Lost(*reason),
        other => panic!("a step listed {other:?}"),
    }
}

/// Steps, and gives the kind of each event.
pub fn step(world: &mut HitWorld) -> Vec<Kind> {
    world.step(DT).unwrap();
    world.events().iter().map(kind).collect()
}

/// Steps, and gives the actors that `attacker` found, in order.
pub fn step_hits(world: &mut HitWorld, attacker: ActorId) -> Vec<ActorId> {
    world.step(DT).unwrap();
    world.events().iter().filter_map(|event| Some(event.found()?.seen_by(attacker)?.other().actor())).collect()
}

/// The names of the parts with which an actor is touching anything.
pub fn touching_parts(world: &HitWorld, actor: ActorId) -> Vec<String> {
    world.touches(actor).flat_map(|touch| touch.mine().parts().names().map(String::from)).collect()
}

/// A shoulder at the origin, an elbow 1 m along X and a hand 1 m further, with a ball at the last two.
pub fn arm() -> VolumeTree {
    let ball = |name: &str| TreeNode::new(name).at(Vec3::X).bound(Shape::sphere(0.1), Propagation::Continue);
    let mut nodes = VolumeTree::builder();
    let shoulder = nodes.add(None, TreeNode::new("Shoulder"));
    let elbow = nodes.add(shoulder, ball("Elbow"));
    nodes.add(elbow, ball("Hand"));
    nodes.build().unwrap()
}

pub fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// The same cases in every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for others.
pub fn seeded(cases: u32) -> Config {
    let asked = Config::default();
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() { asked.cases } else { cases },
        rng_seed: if asked.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { asked.rng_seed },
        failure_persistence: None,
        max_shrink_iters: 0,
        ..asked
    }
}

/// Random numbers, poses and shapes from one seed.
#[derive(Clone)]
pub struct Dice(pub fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn chance(&mut self, chance: f32) -> bool {
        self.0.f32() < chance
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// Each order of magnitude is as likely as any other.
    pub fn size(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(-reach, reach)))
    }

    /// Often square to the axes, or all but, where parallel edges and faces make trouble.
    pub fn rotation(&mut self) -> Quat {
        let quarter_turns = Vec3::AXES[self.0.usize(..3)] * (self.0.u8(..4) as f32 * std::f32::consts::FRAC_PI_2);
        match self.0.u8(..6) {
            0 => Quat::IDENTITY,
            1 => Quat::from_scaled_axis(quarter_turns),
            2 => Quat::from_scaled_axis(quarter_turns + self.vector(1e-3)),
            _ => Quat::from_scaled_axis(self.vector(3.0)),
        }
    }

    pub fn pose(&mut self, reach: f32) -> Pose3 {
        Pose3::from_parts(self.vector(reach), self.rotation())
    }

    /// A sphere, capsule, box or lozenge, each of whose sizes is in the range.
    pub fn bounded_shape(&mut self, low: f32, high: f32) -> Shape {
        let [a, b, c] = [(); 3].map(|()| self.size(low, high));
        match self.0.u8(..4) {
            0 => Shape::sphere(a),
            1 => Shape::capsule(a, b),
            2 => Shape::cuboid(Vec3::new(a, b, c)),
            _ => Shape::lozenge(a, b, c),
        }
    }

    pub fn shape(&mut self, low: f32, high: f32) -> Shape {
        if self.chance(0.05) { Shape::half_space(self.vector(1.0)) } else { self.bounded_shape(low, high) }
    }
}

/// A square of cells a metre wide about the origin, with these heights by row and column.
pub fn grid(side: u32, mut height: impl FnMut(u32, u32) -> f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let place = |index: u32| index as f32 - side as f32 / 2.0;
    let square = |count: u32| (0..count).flat_map(move |row| (0..count).map(move |column| (row, column)));
    let vertices = square(side + 1).map(|(row, column)| Vec3::new(place(column), height(row, column), place(row)));
    let corners = square(side).map(|(row, column)| row * (side + 1) + column);
    (
        vertices.collect(),
        corners.flat_map(|at| [[at, at + side + 1, at + 1], [at + 1, at + side + 1, at + side + 2]]).collect(),
    )
}
